"""A named policy's exact chances, read from the formulas of its one definition."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from flint import fmpq

from ....formulas.terms import ZERO, Term, substitute
from ....runtime.errors import BadInput
from ...kernel.trusted.budget import Budget
from ...kernel.trusted.evaluate import Evaluation, Number, Undefined, Unsure, compare
from ...kernel.trusted.ratio import exact
from ..setting import NamedPolicy
from .model import History, LetterAt, SmallModel

if TYPE_CHECKING:
    from ....reference import Elimination, Index, Policy, Rewards, Weights

ArmLaw = list[tuple[Number, int]]


def built(policy: NamedPolicy, constants: Mapping[LetterAt, Fraction]) -> "Policy":
    """The policy at these constants. Raises `Unsure` if it refuses them."""
    try:
        params = {name: float(constants[LetterAt(name)]) for name in policy.parameters}
        return policy.definition(int(constants[LetterAt("K")]), int(constants[LetterAt("T")]), **params)
    except (BadInput, KeyError) as error:
        raise Unsure from error


class NamedRule:
    """Only a rule that the proofs can read is followed. Any other leaves a run in doubt."""

    def __init__(self, policy: NamedPolicy, model: SmallModel, budget: Budget) -> None:
        self._policy, self._budget = policy, budget
        if _rewards(model) > built(policy, model.constants).rewards:
            raise Unsure
        self._arms = range(1, len(model.arms) + 1)
        self._letters = {x: model.constants[LetterAt(x)] for x in ("K", "T", *policy.parameters)}
        self._laws: dict[History, ArmLaw] = {}

    @cached_property
    def _rule(self) -> "Index | Weights | Elimination":
        if (rule := self._policy.rule) is None:
            raise Unsure
        return rule

    @cached_property
    def _warm_start(self) -> int:
        """How many pulls each arm gets first."""
        return whole(self._value(self._rule.warm_start))

    def coin(self, t: int) -> list[tuple[Number, int]]:
        """The positive chances of not exploring (0) and of exploring (1) after t pulls."""
        begun = t >= self._warm_start * len(self._arms)
        rate = self._value(getattr(self._rule, "explore", ZERO), t=t) if begun else fmpq(0)
        if compare("<", rate) or compare(">", rate - 1):
            raise Unsure
        return [(chance, side) for side, chance in enumerate((1 - rate, rate)) if compare(">", chance)]

    def law(self, history: History) -> ArmLaw:
        """The arms that the policy may pull when it does not explore, each after its positive chance."""
        from ....reference import Index, Weights

        if history not in self._laws:
            if isinstance(rule := self._rule, Weights):
                self._laws[history] = self._by_weights(rule, history)
            else:
                arms = self._highest(rule, history) if isinstance(rule, Index) else self._due(rule, history)
                self._laws[history] = [(fmpq(1, len(arms)), arm) for arm in arms]
        return self._laws[history]

    def _highest(self, rule: "Index", history: History) -> list[int]:
        t, forced = len(history), self._warm_start * len(self._arms)
        if t < forced:
            return [1 + t // self._warm_start]
        if rule.commit and t > forced:
            return [history[-1][0]]
        seen = {a: _tally(history, a) for a in self._arms}
        index = {pair: self._index(rule, t, *pair) for pair in seen.values()}
        return [
            a
            for a, own in seen.items()
            if all(other == own or compare(">=", index[own] - index[other]) for other in index)
        ]

    def _index(self, rule: "Index", t: int, pulls: int, total: Fraction) -> Number:
        if pulls:
            return self._value(rule.index, t=t, N=pulls, S=total, mean=total / pulls)
        if rule.initial is None:
            raise Unsure
        return self._value(substitute(rule.index, {"mean": rule.initial}), t=t, N=0, S=0)

    def _by_weights(self, rule: "Weights", history: History) -> ArmLaw:
        def weight(a: int) -> Number:
            memory: dict[str, Number] = dict.fromkeys(rule.memory, fmpq(0))
            for t, (arm, reward) in enumerate(history):
                pull = {"pulled": int(arm == a), "reward": reward, "chance": self.law(history[:t])[a - 1][0]}
                memory = {name: self._value(term, **memory, **pull) for name, term in rule.memory.items()}
            return self._value(rule.weight, **memory)

        weights = [weight(a) for a in self._arms]
        return [(each / sum(weights), a) for a, each in enumerate(weights, 1)]

    def _due(self, rule: "Elimination", history: History) -> list[int]:
        """The next arm of the round, among those that no round has dropped."""
        active, start = list(self._arms), 0
        while (end := start + len(active)) <= len(history):
            tallies = [_tally(history[:end], a) for a in active]
            means = [exact(total / pulls) for pulls, total in tallies]
            radii = [self._value(rule.radius, N=n, S=total, mean=total / n) for n, total in tallies]
            active, start = (
                [
                    a
                    for a, mean, radius in zip(active, means, radii, strict=True)
                    if not any(
                        compare("<", mean + radius - (m - r)) for m, r in zip(means, radii, strict=True)
                    )
                ],
                end,
            )
        return [active[len(history) - start]]

    def _value(self, term: Term, **letters: Fraction | int | Number) -> Number:
        evaluation = Evaluation({}, self._budget)
        known = self._letters | letters
        evaluation.scope |= {
            name: exact(x) if isinstance(x, Fraction | int) else x for name, x in known.items()
        }
        try:
            return evaluation.value(term)
        except (KeyError, Undefined) as error:  # a fault of the policy, and not of the statement
            raise Unsure from error


def _rewards(model: SmallModel) -> "Rewards":
    from ....reference import Rewards

    paid = {reward for law in model.arms for _, reward in law}
    return (
        Rewards.BINARY
        if paid <= {0, 1}
        else Rewards.UNIT
        if 0 <= min(paid) <= max(paid) <= 1
        else Rewards.REAL
    )


def _tally(history: History, arm: int) -> tuple[int, Fraction]:
    """The arm's count and total."""
    paid = [reward for pulled, reward in history if pulled == arm]
    return len(paid), sum(paid, Fraction(0))


def whole(value: Number) -> int:
    if not isinstance(value, fmpq) or value.q != 1:
        raise Unsure
    return int(value.p)
