"""The forms that a rule can take, and the policy that each builds."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ....formulas.arrays import function_of, with_values
from ....formulas.printer import text
from ...bandits.arms import Rewards
from ..interface import Policy
from ..kinds import SamplingPolicy
from ..sealing import sealed
from .general import EliminationPolicy, NormalPolicy, ScorePolicy, WeightPolicy
from .splitting import as_index_policy
from .terms import Constant, Estimating, OfArm, OfCounts, OfRound, Terms


@sealed
@dataclass(frozen=True)
class Index(Estimating):
    """Pull an arm with the highest index. An untried arm whose index has no value comes first."""

    index: OfArm
    _: KW_ONLY
    warm_start: Constant = 1
    commit: bool = False
    """Choose once after the warm start, and keep that arm."""

    def __str__(self) -> str:
        """The bare index, if it has no options."""
        call, index = self.as_call(), text(self.index)
        return index if call == f"Index({index!r})" else call

    def _policy(self, values: Mapping[str, float], common: dict[str, Any]) -> Policy:
        general = ScorePolicy(rule=self, index=self.index, commit=self.commit, constants=values, **common)
        return as_index_policy(general, common) or general


@sealed
@dataclass(frozen=True)
class Weights(Estimating):
    """Pull each arm with a chance in proportion to its weight."""

    weight: OfArm
    _: KW_ONLY
    initial: Constant = 0

    def _policy(self, values: Mapping[str, float], common: dict[str, Any]) -> Policy:
        return WeightPolicy(rule=self, weight=self.weight, constants=values, **common)


@sealed
@dataclass(frozen=True)
class BetaDraws(Terms):
    """Draw from each arm's Beta(alpha, beta), and pull the highest."""

    alpha: OfCounts
    beta: OfCounts
    _: KW_ONLY
    rewards: Rewards = Rewards.UNIT

    def _policy(self, values: Mapping[str, float], common: dict[str, Any]) -> Policy:
        alpha, beta = (function_of(term, ("S", "N"), values) for term in (self.alpha, self.beta))
        return SamplingPolicy(alpha=alpha, beta=beta, **common)


@sealed
@dataclass(frozen=True)
class NormalDraws(Estimating):
    """Draw from each arm's Normal(mean, variance), and pull the highest."""

    mean: OfArm
    variance: OfArm
    _: KW_ONLY
    initial: Constant = 0

    def _policy(self, values: Mapping[str, float], common: dict[str, Any]) -> Policy:
        return NormalPolicy(rule=self, mean=self.mean, variance=self.variance, constants=values, **common)


@sealed
@dataclass(frozen=True)
class Elimination(Terms):
    """Pull the active arms in turn. After each round, drop those whose interval lies below another's."""

    radius: OfRound

    def _policy(self, values: Mapping[str, float], common: dict[str, Any]) -> Policy:
        return EliminationPolicy(radius=with_values(self.radius, values), **common)
