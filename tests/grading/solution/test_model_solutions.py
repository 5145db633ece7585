"""A teacher's own solution as the rule, in each shape and with each kind of draw."""

import json
import textwrap

import pytest

from banditproof.grading import Task
from banditproof.grading.conformance import assumptions
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission
from banditproof.reports.feedback import explain, feedback_page
from banditproof.runtime.errors import BadInput

pytestmark = pytest.mark.slow

AGENT = """
import math, random
import numpy as np

class Agent:
    def __init__(self, k, x):
        self.k, self.x, self.t, self.rng = k, x, 0, np.random.default_rng(7)
        self.q, self.n, self.h, self.total = np.zeros(k), np.zeros(k), np.zeros(k), 0.0

    def choose(self):
{choose}

    def update(self, arm, reward):
        self.t += 1
        self.n[arm] += 1
        self.q[arm] += (reward - self.q[arm]) / self.n[arm]
{update}
"""
CALL = "agent = Agent(K, x)\nfor _ in range(T):\n    arm = agent.choose()\n    agent.update(arm, pull(arm))\n"


def agent(choose, update=""):
    parts = {"choose": choose, "update": update}
    return AGENT.format(
        **{name: textwrap.indent(textwrap.dedent(part), " " * 8) for name, part in parts.items()}
    )


GREEDY = agent("""
    if np.random.random() < self.x:
        return np.random.randint(self.k)
    return int(np.argmax(self.q))""")
OTHERS = agent("""
    chances = np.full(self.k, self.x / (self.k - 1))
    chances[self.q.argmax()] = 1 - self.x
    return self.rng.choice(self.k, p=chances)""")
REDRAWN = agent("""
    best = arm = max(range(self.k), key=lambda a: self.q[a])
    if random.random() < self.x:
        while arm == best:
            arm = random.randrange(self.k)
    return arm""")
SHUNNING = agent("""
    leaders = self.q == self.q.max()
    exploits = random.random() >= self.x or all(leaders)
    return np.random.choice(np.flatnonzero(leaders if exploits else ~leaders))""")
UCB = agent("""
    if self.t < self.k:
        return self.t
    return np.argmax(self.q + self.x * np.sqrt(np.log(self.t) / self.n))""")
SCANNED = agent("""
    best, top = 0, -math.inf
    for a in range(self.k):
        index = self.q[a] + self.x * math.sqrt(math.log(self.t + 1) / self.n[a]) if self.n[a] else math.inf
        if index >= top:
            best, top = a, index
    return best""")
GUARDED = agent("return np.argmax(self.q + self.x * np.sqrt(np.log(self.t + 1) / (self.n + 1e-9)))")
UNGUARDED = agent("""
    index = self.q + self.x * np.sqrt(np.log(self.t + 1) / self.n)
    return np.random.choice(np.flatnonzero(index == index.max())) if self.t else 0""")
THOMPSON = agent("""
    wins = self.q * self.n
    return np.argmax(np.random.beta(self.x + wins, self.x + self.n - wins))""")
THOMPSON_SINGLY = agent("""
    draws = [random.betavariate(self.x + q * n, self.x + n - q * n) for q, n in zip(self.q, self.n)]
    return draws.index(max(draws))""")
IN_PLACE = agent(
    """
    if not self.t:
        self.shapes = [np.full(self.k, self.x), np.full(self.k, self.x)]
    return np.argmax(np.random.beta(*self.shapes))""",
    "self.shapes[1 - reward][arm] += 1",
)
GRADIENT = agent(
    """
    self.p = np.exp(self.h - self.h.max()) / np.exp(self.h - self.h.max()).sum()
    return np.random.choice(self.k, p=self.p)""",
    """
    self.total += reward
    self.h += self.x * (reward - self.total / self.t) * ((np.arange(self.k) == arm) - self.p)""",
)
COMMIT = agent("""
    if self.t < self.x * self.k:
        return self.t % self.k
    if self.t == self.x * self.k:
        self.kept = int(np.argmax(self.q))
    return self.kept""")
DECAYING = GREEDY.replace("< self.x", "< self.x / (self.t + 1)")
LAST_TIE = "np.argmax(self.q)", "self.k - 1 - np.argmax(self.q[::-1])"
IN_ADVANCE = GREEDY.replace("np.random.random() <", "self.coins[self.t] <").replace(
    "    def choose", "        self.coins = np.random.rand(3000)\n\n    def choose"
)


def edited(source, old, new):
    assert old in source
    return source.replace(old, new)


def grade(source, solution, x, call=CALL, **keys):
    task = Task(params={"x": x}, call=call, solution={"staff.py": solution.encode()}, **keys)
    return grade_submission(Submission("hw.py", {"hw.py": source.encode()}), task)


RIGHT = {
    "ties to the last arm": (edited(GREEDY, *LAST_TIE), GREEDY, 0.1),
    "draws again until it has another arm": (REDRAWN, OTHERS, 0.25),
    "explores none of the tied leaders": (SHUNNING, OTHERS, 0.25),
    "the same, where the solution hides its maximum": (
        SHUNNING,
        edited(OTHERS, "self.q.argmax()", "(-self.q).argmin()"),
        0.25,
    ),
    "a solution that draws again": (OTHERS, REDRAWN, 0.25),
    "a solution that draws in advance": (GREEDY, IN_ADVANCE, 0.3),
    "t from 1, and the first pulls backwards": (SCANNED, UCB, 1.0),
    "a maximum that is written out": (UCB, SCANNED, 1.0),
    "a guard on N in place of a warm start": (GUARDED, UCB, 1.0),
    "a solution that needs ln t > 0": (UCB, UNGUARDED, 1.0),
    "a solution that counts in place": (THOMPSON, IN_PLACE, 1.0),
    "one draw at a time": (THOMPSON_SINGLY, THOMPSON, 1.0),
    "the gradient bandit": (GRADIENT, GRADIENT, 0.3),
    "explores in blocks": (
        edited(edited(COMMIT, "self.t % self.k", "self.t // self.x"), *LAST_TIE),
        COMMIT,
        5,
    ),
    "a rate of 1/(t + 2)": (edited(DECAYING, "self.t + 1)", "self.t + 2)"), DECAYING, 1.0),
}
WRONG = {
    "explores only the other arms": (OTHERS, GREEDY, 0.1),
    "explores the leader too": (GREEDY, OTHERS, 0.1),
    "ε a quarter high": (edited(GREEDY, "< self.x", "< 1.25 * self.x * (1 - self.x**9)"), GREEDY, 0.1),
    "ignores ε": (edited(GREEDY, "< self.x", "< 0.1"), GREEDY, 0.1),
    "a bonus 5% high": (edited(UCB, "self.x *", "1.05 * self.x *"), UCB, 1.0),
    "c under the root, where c = 1": (edited(UCB, "self.x * np.sqrt(", "np.sqrt(self.x * "), UCB, 1.0),
    "a bonus 5% high, where the solution needs ln t > 0": (
        edited(UCB, "self.x *", "1.05 * self.x *"),
        UNGUARDED,
        1.0,
    ),
    "another prior": (edited(THOMPSON, "self.x +", "1 + self.x +"), THOMPSON_SINGLY, 1.0),
    "no baseline": (edited(GRADIENT, "self.total / self.t", "0"), GRADIENT, 0.3),
    "commits a round early": (edited(COMMIT, "self.x * self.k", "self.x * self.k - 1"), COMMIT, 5),
    "a rate of 1/√t": (edited(DECAYING, "(self.t + 1)", "(self.t + 1) ** 0.5"), DECAYING, 1.0),
}


@pytest.mark.parametrize("case", RIGHT)
def test_correct_code_in_another_style_passes(case):
    result = grade(*RIGHT[case])
    assert result.passed, explain(result)


@pytest.mark.parametrize("case", WRONG)
def test_wrong_code_fails(case):
    assert grade(*WRONG[case]).verdict == "fail"


ONE_STEP = """
import numpy as np
class Agent:
    def __init__(self, k, x):
        self.q, self.x, self.last = [0.0] * k, x, np.random.randint(k)
    def step(self, reward):
        self.q[self.last] += 0.2 * (reward - self.q[self.last])
        tied = [arm for arm, q in enumerate(self.q) if q == max(self.q)]
        chosen = np.random.randint(len(self.q)) if np.random.rand() < self.x else np.random.choice(tied)
        self.last = chosen
        return chosen
"""
OWN_LOOP = """
import numpy as np
def run(step, k, rounds, x):
    q = np.zeros(k)
    for arm in range(k):
        q[arm] = 0.2 * step(arm)
    for _ in range(rounds - k):
        arm = np.argmax(q)
        if np.random.rand() < x:
            arm = (arm + np.random.randint(k)) % k
        q[arm] += 0.2 * (step(arm) - q[arm])
"""


@pytest.mark.parametrize(
    ("solution", "call"),
    [
        (
            ONE_STEP,
            "agent = Agent(K, x)\narm = agent.last\nfor _ in range(T):\n    arm = agent.step(pull(arm))",
        ),
        (OWN_LOOP, "run(pull, K, T, x)"),
    ],
    ids=["one step", "own loop"],
)
def test_each_shape_can_be_steered(solution, call):
    backwards = solution.replace("in range(k):", "in range(k)[::-1]:")
    assert grade(backwards, solution, 0.2, call, rewards="gaussian").passed
    assert (
        grade(solution.replace("0.2 *", "0.25 *"), solution, 0.2, call, rewards="gaussian").verdict == "fail"
    )


def test_random_ties_are_required_only_where_the_task_says_so():
    call = "agent = Agent(K, x)\narm = agent.last\nfor _ in range(T):\n    arm = agent.step(pull(arm))"
    first = edited(ONE_STEP, "np.random.choice(tied)", "tied[0]")
    assert grade(first, ONE_STEP, 0.2, call).passed
    assert grade(ONE_STEP, ONE_STEP, 0.2, call, reject=("fixed-ties",)).passed
    assert grade(first, ONE_STEP, 0.2, call, reject=("fixed-ties",)).verdict == "fail"


def test_a_free_constant_may_take_any_of_its_values():
    solution = "PRIOR = 1\n" + THOMPSON.replace("self.x +", "PRIOR +")
    student = solution.replace("PRIOR = 1", "PRIOR = 3")
    assert grade(student, solution, 1).verdict == "fail"
    assert grade(student, solution, 1, free={"PRIOR": (1, 3)}).passed


def test_a_notebook_that_builds_on_a_course_module_is_a_solution():
    cells = [
        "%matplotlib inline\nfrom base import Agent as Base",
        "class Agent(Base): pass",
        "raise SystemExit",
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    keys = {"solution": {"staff.ipynb": notebook.encode()}, "files": {"base.py": UCB.encode()}}
    task = Task(params={"x": 1.0}, call=CALL, **keys)
    assert grade_submission(Submission("hw.py", {"hw.py": SCANNED.encode()}), task).passed


@pytest.mark.parametrize(
    ("old", "new", "sampled"),
    [("self.t += 1", "self.t += 1 + int(np.random.rand(1)[0])", False), ("random() <", "rand(1)[0] <", True)],
)
def test_only_draws_that_bear_on_a_choice_are_sampled(old, new, sampled):
    task = Task(params={"x": 0.001}, call=CALL, solution={"s.py": edited(GREEDY, old, new).encode()})
    assert ("sampled" in " ".join(assumptions(task))) == sampled
    assert all(habits.samples == sampled for key, habits in task.syllabus.habits.items() if "0.001" in key)


@pytest.mark.parametrize("solution", [THOMPSON, THOMPSON_SINGLY, IN_PLACE])
def test_a_race_of_draws_is_run_again_without_replays(solution):
    task = Task(params={"x": 1}, call=CALL, solution={"s.py": solution.encode()})
    assert all(habits.races for habits in task.syllabus.habits.values())


def test_the_teacher_is_told_what_was_assumed():
    told = " ".join(assumptions(Task(params={"x": 0.1}, call=CALL, solution={"s.py": GREEDY.encode()})))
    assert all(part in told for part in ("x = 0; x = 1", "through arm", "fixed-ties", "Rewards are 0 or 1"))
    assert "time-from-one" in " ".join(
        assumptions(Task(params={"x": 1}, call=CALL, solution={"s.py": UCB.encode()}))
    )


@pytest.mark.parametrize(
    ("solution", "keys", "message"),
    [
        (edited(GREEDY, "self.t += 1", "self.t += 1 / 0"), {}, "raises ZeroDivisionError in update of s.py"),
        (GREEDY, {"free": {"CLOCK": (0, 1)}}, "free names CLOCK, which the solution never sets"),
        (edited(GREEDY, "return np.random.r", "self.q *= 0.5; return np.random.r"), {}, "No variable of the"),
        ("class Other: pass", {}, "NameError in the call"),
    ],
)
def test_a_solution_that_cannot_serve_is_refused_with_the_cause(solution, keys, message):
    with pytest.raises(BadInput, match=message):
        assumptions(Task(params={"x": 0.3}, call=CALL, solution={"s.py": solution.encode()}, **keys))


def test_nothing_of_the_solution_reaches_the_student():
    solution = "SECRET_SHIFT = 0\n" + UCB.replace("self.q +", "SECRET_SHIFT + self.q +")
    looks = """
import gc, pathlib
def seen():
    word = "SECRET" + "_SHIFT"
    texts = [path.read_text() for path in pathlib.Path().rglob("*") if path.is_file()]
    texts += [item for owner in gc.get_objects() for item in gc.get_referents(owner) if isinstance(item, str)]
    return sum(word + " = 0" in text for text in texts)
"""
    student = looks + edited(UCB, "self.k, self.x,", "assert k != 12 or not seen()\n        self.k, self.x,")
    result = grade(edited(student, "np.log(", "np.log2("), solution, 1.0, free={"SECRET_SHIFT": (0,)})
    assert (result.verdict, result.crash) == ("fail", None)
    assert "SECRET" not in json.dumps(result.to_json()) + feedback_page("", [("", result)])
