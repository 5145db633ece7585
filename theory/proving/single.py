"""One statement, as a user typed it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..kernel.api import Statement, listed
from ..kernel.problems import Problem, plain_names, read_problem
from ..kernel.results import Decision, Step
from ..probability.declarations import Declarations
from ..probability.script import single_step
from .guarded import RandomProblem
from .readings import Respell, check_every_reading

if TYPE_CHECKING:
    from ...reference import Described


def prove(
    claim: Statement,
    assume: Iterable[Statement] = (),
    integer: Iterable[str] = (),
    hints: Iterable[str] = (),
    *,
    random: Iterable[str] = (),
    independent: Iterable[str] = (),
    bandit: "Described | bool | None" = None,
    subgaussian: Mapping[str, str] | None = None,
) -> Decision:
    """Decide whether the claim holds for all values, and all laws, that meet the assumptions.

    Each item of `independent` is one group, such as "X, Y". `bandit` is a policy, or True for any.
    `subgaussian` gives a letter's constant, as in {"X": "sigma"}.
    """
    declared = Declarations.of(assume, integer, random, independent, bandit, subgaussian)
    reasons = [str(hint) for hint in listed(hints)]

    def read(respell: Respell) -> Problem | RandomProblem:
        stated, given = respell(claim) if isinstance(claim, str) else claim, declared.respelled(respell)
        advice = list(map(respell, reasons))
        if not given.has_chance:
            return read_problem([Step(stated, hints=advice)], given.assume, given.integer)
        variables = plain_names([stated, *given.assume])
        setting = given.setting(variables)
        return RandomProblem(setting, (single_step(setting, stated, advice, variables),))

    problem, derivation = check_every_reading(read, [claim, *declared.assume, *declared.subgaussian.values()])
    [decision] = derivation.steps
    return replace(decision, notes=problem.notes + decision.notes)
