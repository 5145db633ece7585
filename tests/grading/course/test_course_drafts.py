"""A course whose functions take a bandit, from its drafted assignment to the verdicts."""

import pytest

from banditproof.grading.conformance import Task
from banditproof.grading.course.drafting import draft_parts
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission

pytestmark = pytest.mark.slow

GIVEN = """
import numpy as np

class Testbed:
    def __init__(self, k=10):
        self.k, self.q = k, np.random.randn(k)

    def step(self, a):
        return np.random.randn() + self.q[a]

def explore_first(env, T, m):
"""
BODY = """
    totals = np.zeros(env.k)
    for t in range(T):
        if t < m * env.k:
            a = t % env.k
            totals[a] += env.step(a)
        else:
            a = int(np.argmax(totals))
            env.step(a)
"""
EXPERIMENT = "\nexplore_first(Testbed(), 1000, 12)\n"


def drafted(experiment):
    handout, solution = GIVEN + "    pass\n", GIVEN + BODY + experiment
    [part], _ = draft_parts({"lab.py": handout.encode()}, {"lab.py": solution.encode()})
    return part.task


@pytest.fixture(scope="module")
def task():
    return drafted(EXPERIMENT)


def test_a_parameter_takes_the_value_that_the_solution_gives_it(task):
    assert [setting["m"] for setting in task.settings] == [12, 24]


def test_a_guessed_count_is_a_whole_number_above_0():
    assert [setting["m"] for setting in drafted("").settings] == [5, 10]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("t % env.k", "t // m", "pass"),  # even where the run ends before the exploration does
        ("    totals =", "    import copy; env = copy.deepcopy(env)\n    totals =", "pass"),
        ("    totals =", "    assert isinstance(env, Testbed)\n    totals =", "review"),
        ("    totals =", "    assert m < 0\n    totals =", "error"),
        ("    totals =", "    np.random.default_rng(m / 10)\n    totals =", "error"),  # as in NumPy itself
        ("t < m * env.k", "t < (m - 1) * env.k", "fail"),
    ],
)
def test_only_the_students_own_fault_costs_points(task, old, new, verdict):
    code = GIVEN + BODY.replace(old, new)
    assert grade_submission(Submission("student", {"lab.py": code.encode()}), task).verdict == verdict


GREEDY = """
class Greedy:
    def __init__(self, arms):
        self.totals, self.counts = [0.0] * arms, [0] * arms

    def choose(self):
        if 0 in self.counts:
            return self.counts.index(0)
        return max(range(len(self.counts)), key=lambda a: self.totals[a] / self.counts[a])

    def update(self, arm, reward):
        self.counts[arm] += 1
        self.totals[arm] += reward
"""


@pytest.mark.parametrize(
    ("words", "verdict"), [("Each arm pays a share.", "fail"), ("Bernoulli arms.", "pass")]
)
def test_code_may_count_on_0_and_1_only_if_the_handout_does(words, verdict):
    handout = f"# {words}\nclass Greedy:\n    pass\n"
    [part], _ = draft_parts({"lab.py": handout.encode()}, {"lab.py": GREEDY.encode()})
    code = GREEDY.replace("+= reward", "+= reward > 0")
    assert grade_submission(Submission("student", {"lab.py": code.encode()}), part.task).verdict == verdict


def test_an_optimistic_start_is_not_blamed_on_a_warm_start():
    start = "        if 0 in self.counts:\n            return self.counts.index(0)\n"
    code = GREEDY.replace(start, "        self.unseen = [1.0] * len(self.counts)\n").replace(
        "self.totals[a] / self.counts[a]",
        "self.totals[a] / self.counts[a] if self.counts[a] else self.unseen[a]",
    )
    result = grade_submission(
        Submission("student", {"lab.py": code.encode()}), Task(index="mean", initial="0")
    )
    assert result.verdict == "fail" and not result.counterexample.because


def test_a_mistake_that_two_arms_hide_is_not_called_a_fixed_number_of_arms(task):
    code = GIVEN + BODY.replace("t < m * env.k", "t < m * env.k - (env.k > len('ab'))")
    result = grade_submission(Submission("student", {"lab.py": code.encode()}), task)
    assert not result.passed and result.misconception is None
