"""Constraints as SMT-LIB text, and the one question that we ask z3. Only `unsat` is believed."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NewType
from weakref import WeakKeyDictionary

import z3

from .budget import Budget
from .ratio import monomials

# A constraint that holds at every point where the goal's facts hold. Only trusted code makes one.
Truth = NewType("Truth", str)

PRICE_OF_A_CALL = 10_000
# Some of z3's algebra counts no resources, so a call also ends after this much processor time.
BACKSTOP_SECONDS, PRICE_OF_THE_BACKSTOP = 3, 6_000_000


def call(function: str, *args: str) -> str:
    return f"({function} {' '.join(args)})"


def number(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return call("-", size) if value < 0 else size


@lru_cache(maxsize=4096)
def polynomial(value: str) -> str:
    """The polynomial, given as FLINT prints it."""
    terms = (
        call("*", number(coefficient), *(f"a{atom}" for atom, power in powers.items() for _ in range(power)))
        if powers
        else number(coefficient)
        for coefficient, powers in monomials(value)
    )
    return call("+", "0.0", *terms)


def script(atoms: int, constraints: Iterable[str]) -> str:
    declarations = (f"(declare-const a{atom} Real)" for atom in range(atoms))
    return "\n".join([*declarations, *(call("assert", constraint) for constraint in constraints)])


@dataclass(frozen=True)
class SolverAnswer:
    unsatisfiable: bool
    model: Any = None  # a suggestion, since logs and sums are free variables in it


class _Session:
    """z3's state for one budget, so that no answer depends on what another proof asked before."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.counted = 0  # z3's resource count only grows
        self.answers: dict[tuple[str, int], SolverAnswer] = {}
        self.tactics: dict[int, Any] = {}

    def solver(self, strategy: int) -> Any:
        """Strategy 1 linearises step by step. The others decompose cylindrically, each in its own order."""
        if strategy == 1:
            solver: Any = z3.SimpleSolver(self.context)
            solver.set("arith.nl.nra", False)
            return solver
        if strategy not in self.tactics:
            nlsat = z3.With(z3.Tactic("qfnra-nlsat", self.context), seed=strategy, shuffle_vars=strategy > 1)
            self.tactics[strategy] = z3.Then("simplify", "solve-eqs", nlsat, ctx=self.context)
        return self.tactics[strategy].solver()

    def ask(self, text: str, effort: int, strategy: int, seconds: float = 4) -> tuple[SolverAnswer, int]:
        """The answer, and the resources that it took."""
        if (text, strategy) in self.answers:
            return self.answers[text, strategy], 0
        solver, began, worked = self.solver(strategy), time.monotonic(), time.thread_time()
        solver.set(rlimit=effort, timeout=int(1000 * seconds), ctrl_c=False)
        solver.from_string(text)
        try:
            outcome = solver.check()
        except z3.Z3Exception:
            outcome = z3.unknown
        before, self.counted = self.counted, solver.statistics().get_key_value("rlimit count")
        waited, worked = time.monotonic() - began, time.thread_time() - worked
        if outcome == z3.unknown and waited >= seconds and worked < BACKSTOP_SECONDS:
            # z3's clock runs on while other programs have the processor, so ask again with more of it.
            return self.ask(
                text, effort, strategy, BACKSTOP_SECONDS * 1.5 * waited / max(worked, waited / 50)
            )
        if outcome == z3.unknown and worked < BACKSTOP_SECONDS:
            return SolverAnswer(False), effort
        answer = SolverAnswer(outcome == z3.unsat, solver.model() if outcome == z3.sat else None)
        self.answers[text, strategy] = answer
        return answer, PRICE_OF_THE_BACKSTOP if outcome == z3.unknown else (self.counted - before) % 2**32


_sessions = WeakKeyDictionary[Budget, _Session]()


def end_sessions() -> None:
    """Free z3's memory between jobs. Each session holds 17 MB, and its budget waits for the collector."""
    _sessions.clear()


def check(
    atoms: int, constraints: Iterable[str], budget: Budget, effort: int, strategy: int = 0
) -> SolverAnswer:
    if budget not in _sessions:
        _sessions[budget] = _Session()
    text = script(atoms, constraints)
    answer, used = _sessions[budget].ask(text, max(1, min(effort, budget.left)), strategy)
    budget.spend(PRICE_OF_A_CALL + len(text) + used)
    return answer
