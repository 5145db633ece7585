"""Mechanical mutants of correct code. benchmarks/mutants.py makes them for every policy."""

import ast
import copy
from pathlib import Path

import pytest

from banditproof.grading.conformance import Task
from banditproof.grading.intake import Submission
from banditproof.grading.parts import grade_submission

SAMPLES = Path(__file__).parents[1] / "diagnosis" / "samples"
SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult}


def mutants(source):
    """Each with one arithmetic operator exchanged, or one number raised by 1."""
    tree = ast.parse(source)
    for place in range(len(list(ast.walk(tree)))):
        node = list(ast.walk(mutant := copy.deepcopy(tree)))[place]
        if type(getattr(node, "op", None)) in SWAPS:
            node.op = SWAPS[type(node.op)]()
        elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
            node.value += 1
        else:
            continue
        yield ast.unparse(mutant)


def graded_mutants(policy):
    """Each mutant's changed line, with its verdict."""
    source = (SAMPLES / f"{policy.replace('-', '_')}.py").read_text(encoding="utf-8")
    original = ast.unparse(ast.parse(source)).splitlines()
    for mutant in mutants(source):
        line = next(new for old, new in zip(original, mutant.splitlines(), strict=True) if new != old)
        result = grade_submission(Submission("hw.py", {"hw.py": mutant.encode()}), Task(policy))
        yield line.strip(), result.verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("policy", "equivalent"),
    [
        ("ucb1", {"self.t = 1"}),  # t from 1
        ("ucb", {"for _ in range(horizon + env.k):"}),  # the same choices, for longer
    ],
)
def test_mechanical_mutants_fail_unless_equivalent(policy, equivalent):
    assert {line for line, verdict in graded_mutants(policy) if verdict == "pass"} == equivalent
