"""What is true of every run of a bandit. Outside its range a letter is 0."""

from fractions import Fraction
from math import isfinite
from typing import TYPE_CHECKING

from ....formulas.parser import parse
from ....formulas.terms import Formula, build, var
from ..setting import Setting

if TYPE_CHECKING:
    from ....reference import Range

EVERY_BANDIT = {
    "sizes": "K >= 1 and T >= 1",
    "best": "1 <= a_star <= K and mu[a_star] == mu_star",
    "gaps": "Delta[a] == mu_star - mu[a] and Delta[a] >= 0 for a in 1..K",
    "expected": "E[X[a, n]] == mu[a] for a in 1..K, n in 1..T",
    "average": "Xbar[a, n] == Sum(X[a, i], (i, 1, n))/n for a in 1..K, n in 1..T",
    "unpulled": "Xbar[a, 0] == 0 for a in 1..K",
    "pulls": "1 <= I[t] <= K for t in 0..T-1",
    "start": "N[0, a] == 0 for a in 1..K",
    "counts": "N[t+1, a] == N[t, a] + ind(I[t] == a) for t in 0..T-1, a in 1..K",
    "tally": "N[t, a] == Sum(ind(I[j] == a), (j, 0, t-1)) for t in 0..T, a in 1..K",
    "counted": "0 <= N[t, a] <= t for t in 0..T, a in 1..K",
    "paid": "Y[t] == X[I[t], N[t, I[t]] + 1] for t in 0..T-1",
    "regret": "R == Sum(Delta[I[t]], (t, 0, T-1))",
    "loss": "R >= 0",
}
UNIT_REWARDS = {
    "means": "0 <= mu[a] <= 1 for a in 1..K",
    "top": "0 <= mu_star <= 1",
    "range": "Delta[a] <= 1 for a in 1..K",
    "rewards": "0 <= X[a, n] <= 1 for a in 1..K, n in 1..T",
    "averages": "0 <= Xbar[a, n] <= 1 for a in 1..K, n in 1..T",
    "payments": "0 <= Y[t] <= 1 for t in 0..T-1",
    "worst": "R <= T",
}


def model(setting: Setting) -> dict[str, Formula]:
    """The facts of the setting's bandit by name, with the ranges of its policy's parameters."""
    if not setting.bandit:
        return {}
    facts = EVERY_BANDIT | ({} if "X" in setting.subgaussian else UNIT_REWARDS)
    ranges = {name: limit for name, each in setting.parameters.items() if (limit := _range(name, each))}
    return {name: parse(fact) for name, fact in facts.items()} | ranges


def fixed_letters(setting: Setting) -> frozenset[str]:
    """The letters that make up the bandit, and so cannot be replaced in a lemma."""
    return frozenset({*setting.bandit_letters, *setting.parameters})


def _range(name: str, allowed: "Range") -> Formula | None:
    op = "<" if allowed.open else "<="
    low = [build(op, Fraction(repr(allowed.low)), var(name))] if isfinite(allowed.low) else []
    ends = low + ([build(op, var(name), Fraction(repr(allowed.high)))] if isfinite(allowed.high) else [])
    return build("and", *ends) if ends[1:] else next(iter(ends), None)
