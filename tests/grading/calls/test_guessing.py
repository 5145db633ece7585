"""With no stated call, a guess needs evidence, and nothing that leaves behaviour alone changes a verdict."""

import ast
import json
import re

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from banditproof.grading import Task
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_parts
from banditproof.grading.sandbox import Limits
from banditproof.grading.student import Student, calls_for

RIGHT = """\
import math
class Agent:
    def __init__(self, arms):
        self.pulls, self.totals = [0] * arms, [0.0] * arms
    def choose(self):
        if 0 in self.pulls:
            return self.pulls.index(0)
        level = 2 * math.log(sum(self.pulls))
        tops = [s / n + math.sqrt(level / n) for s, n in zip(self.totals, self.pulls)]
        return tops.index(max(tops))
    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.totals[arm] += reward
"""
WRONG = RIGHT.replace("2 * ", "")
STATELESS = """\
import numpy as np
def pick(sums, counts, t):
    return counts.argmin() if 0 in counts else np.argmax(sums / counts + np.sqrt(2 * np.log(t) / counts))
"""
RIVALS = WRONG.replace("Agent", "UCB1") + RIGHT.replace("Agent", "Agent2")
REMARKS = st.sampled_from(
    [
        "uses the formula given by Auer et al.",
        "Based on the course example from week 3.",
        "Reference solution, provided by the staff. Do not edit this class.",
        "TODO: your code here",
        "Assumes that every arm has been pulled once.",
        "Thompson sampling",
    ]
)
NAMES = ["BaselineUCB1", "LowRegretAgent", "evaluate_arms", "report_reward", "plot", "Example", "Thompson"]
NAMES += ["reset", "x", "means", "horizon", "best", "_test", "epsilon"]
FEW = settings(
    max_examples=8, deadline=None, derandomize=True, database=None, phases=[Phase.explicit, Phase.generate]
)


def submitted(source):
    return Submission("hw", {"hw.py": source.encode()})


def graded(source, policy="ucb1", **task):
    return grade_parts(submitted(source), [Task(policy, **task)])[0]


def findings(source, policy="ucb1", **options):
    with Student(submitted(source), policy, marks=("log", "root"), **options) as student:
        return student.candidates, student.failure


def renamed(source, names):
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), source)


@FEW
@given(st.sampled_from([RIGHT, STATELESS, RIVALS]), st.data())
def test_comments_and_docstrings_change_nothing(source, data):
    def remark(heading):
        indent, docstring, comment = heading[1], data.draw(REMARKS), data.draw(REMARKS)
        return f'{indent}# {comment}\n{heading[0]}  # {comment}\n{indent}    """{docstring}"""'

    remarked = re.sub(r"^( *)(class|def) .*:$", remark, source, flags=re.M)
    before, after = (
        [(c.entry, c.call, c.doubt, c.constants) for c in findings(s)[0]] for s in (source, remarked)
    )

    assert before == after != []


@pytest.mark.slow
@FEW
@given(st.sampled_from([(RIGHT, "pass"), (WRONG, "fail")]), st.permutations(NAMES))
@example((RIGHT, "pass"), ["BaselineUCB1", "evaluate_arms", "report_reward"])
def test_no_name_of_a_class_or_method_rules_it_out(labelled, names):
    source, verdict = labelled

    assert (
        graded(renamed(source, dict(zip(["Agent", "choose", "update"], names, strict=False)))).verdict
        == verdict
    )


@pytest.mark.slow
@FEW
@given(
    st.sampled_from([RIGHT, STATELESS]),
    st.integers(0, 2),
    st.sampled_from(["means", "rewards", "T", "k", "x"]),
)
@example(STATELESS, 0, "means")
@example(STATELESS, 2, "means")
def test_a_misleading_name_of_an_argument_never_fails_right_code(source, place, name):
    arguments = [
        node.arg for node in ast.walk(ast.parse(source)) if isinstance(node, ast.arg) and node.arg != "self"
    ]

    assert graded(renamed(source, {arguments[place]: name})).verdict in ("pass", "review")


def test_right_code_beside_a_wrong_answer_earns_no_pass():
    assert graded(RIVALS).verdict == "review"


def test_the_students_experiment_gives_the_arguments_that_no_name_explains():
    source = RIGHT.replace("(self, arms)", "(self, arms, w)").replace("2 * math", "self.w * math")
    source = source.replace("        self.pulls, self", "        self.w = w\n        self.pulls, self")
    experiment = "def main():\n    for w in [{}]:\n        Agent(3, w * 2).choose()\nmain()\n"

    assert graded(source).verdict == "review"
    assert graded(source + experiment.format("0.25, 1")).verdict == "pass"
    assert graded(source + experiment.format("0.25, 3")).verdict == "fail"


def test_a_default_is_kept():
    source = "import random\n" + RIGHT.replace("Agent", "UCB1").replace(
        "choose(self):", "choose(self, epsilon=0.05):"
    )
    source = source.replace(
        "        level =", "        if random.random() < epsilon: return 0\n        level ="
    )

    assert graded(source).verdict == "fail"


def test_a_setting_that_takes_no_effect_is_not_held_against_the_code():
    source = RIGHT.replace(
        "(self, arms):", "(self, arms=None, kind=None):\n        arms = arms if kind else 2"
    )

    assert graded(source).verdict == "review"


def test_a_helper_does_not_pass_for_a_caller_that_cannot_be_played():
    script = "q, n = np.zeros(2), np.zeros(2)\nfor t in range(99):\n    a = pick(q, n, t)\n    q[a] = a / 2\n"

    result = graded(STATELESS + script)

    assert (result.verdict, "pull(arm)" in result.call) == ("review", True)


def test_a_formula_or_a_new_policy_needs_no_entry_in_a_table():
    source = RIGHT.replace("(self, arms):", "(self, arms, width):\n        self.width = width")
    (found,), _ = findings(source.replace("2 * ", "self.width * "), "my-rule", parameters={"width": 3.0})

    assert "Agent(arms=K, width=width)" in found.call


def test_a_guessed_call_can_be_passed_back():
    assert graded(STATELESS, call=graded(STATELESS).call).passed


def test_a_model_solution_gives_its_call_and_its_parameters():
    source = RIGHT.replace("choose(self):", "choose(self, t, c=1.5):").replace(
        "2 * math.log(sum(self.pulls))", "c * t"
    )
    call, params = calls_for(submitted(source), "Agent")[0]

    assert params == {"c": 1.5}
    assert "agent.choose(t=t + 1, c=c)" in call


def test_a_script_is_not_charged_for_the_memory_of_its_earlier_runs():
    source = STATELESS + (
        "means, regret = np.linspace(0.1, 0.9, 4), np.zeros((1000, 10000))\n"
        "for run in range(1000):\n"
        "    s, n = np.zeros(4), np.zeros(4)\n"
        "    for t in range(10000):\n"
        "        a = pick(s, n, t)\n"
        "        s[a] += np.random.random() < means[a]\n"
        "        n[a] += 1\n"
        "        regret[run, t] = means.max() - means[a]\n"
    )

    assert grade_parts(submitted(source), [Task("ucb1")], limits=Limits(memory_mb=512))[0].passed


def test_a_long_notebook_is_graded_within_the_limit():
    experiment = (
        "def study_{0}(T):\n    agent = Agent(3)\n    for t in range(T):\n        a = agent.choose()\n"
        "        agent.update(a, float(t % 7 < a))\n    return max(agent.pulls)\n"
        "curve_{0} = study_{0}(10**6)\n"
    )
    cells = [{"cell_type": "code", "source": text} for text in [RIGHT, *map(experiment.format, range(400))]]
    notebook = Submission("hw", {"hw.ipynb": json.dumps({"cells": cells}).encode()})

    assert grade_parts(notebook, [Task("ucb1")], limits=Limits(cpu_seconds=10))[0].passed


@pytest.mark.parametrize("entry", ["Agent", "Agent(arms).choose().update(arm, reward)"])
def test_a_stated_entry_is_final(entry):
    assert graded(WRONG + RIGHT.replace("Agent", "UCB1"), entry=entry).verdict == "fail"
