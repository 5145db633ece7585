"""A policy played one step at a time from plain Python."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...runtime.errors import BadInput
from ..bandits.arms import Floats, Rewards
from ..checks import as_written, check_size
from ..rules.checked import checked_chances, checked_start, checked_update
from ..rules.interface import Arms, Policy
from ..rules.kinds import IndexPolicy, TablePolicy
from ..rules.written.general import ScorePolicy


class Stepper:
    """Call `choose` for an arm, and `update` with the reward that it paid."""

    def __init__(
        self,
        policy: Policy,
        seed: int | np.random.Generator | None = None,
        history: Iterable[tuple[int, float]] = (),
    ) -> None:
        check_size(policy.arms, policy.horizon)
        self.policy = policy
        self.state = checked_start(policy, 1)
        self._rng = np.random.default_rng(seed)
        for arm, reward in history:
            self.update(arm, reward)

    @property
    def t(self) -> int:
        return int(self.state.t[0])

    @property
    def pulls(self) -> Arms:
        return self.state.pulls[0].astype(np.int64)

    @property
    def totals(self) -> Floats:
        return self.state.totals[0]

    def see(self, context: ArrayLike) -> None:
        """Learn the features of the coming round."""
        features = np.asarray(context, np.float64).reshape(1, -1)
        if self.t == 0:
            self.policy = self.policy.relabelled(features=features.size)
            self.state = checked_start(self.policy, 1)
        if features.size != self.policy.features or not np.isfinite(features).all():
            raise BadInput(f"{context} is no context here; give {self.policy.features} finite numbers.")
        self.state = replace(self.state, context=features)

    def probabilities(self) -> Floats:
        """The chance that `choose` returns each arm."""
        if isinstance(self.policy, TablePolicy) and self.t >= self.policy.horizon:
            raise BadInput(f"The policy {self.policy} has planned only {self.policy.horizon} pulls.")
        return checked_chances(self.policy, self.state)[0]

    def permitted(self) -> list[int]:
        """The arms that `choose` can return."""
        return np.flatnonzero(self.probabilities()).tolist()

    def choose(self, context: ArrayLike | None = None) -> int:
        if context is not None:
            self.see(context)
        is_free = self.t >= self.policy.forced_pulls * self.policy.arms
        if is_free and (samples := self.policy.samples(self.state, self._rng)) is not None:
            highest = np.flatnonzero(samples == samples.max())  # tiny shapes give draws that round to 0 or 1
            return int(highest[0] if len(highest) == 1 else self._rng.choice(highest))
        cumulative = self.probabilities().cumsum()
        return int(cumulative.searchsorted(self._rng.random() * cumulative[-1], side="right"))

    def update(self, arm: int, reward: float) -> None:
        if not 0 <= arm < self.policy.arms:
            raise BadInput(f"There is no arm {arm}; arms are numbered from 0 to {self.policy.arms - 1}.")
        kind = Rewards.BINARY if reward in (0, 1) else Rewards.UNIT if 0 < reward < 1 else Rewards.REAL
        if kind > self.policy.rewards or not math.isfinite(reward):
            raise BadInput(f"The policy {self.policy.name} is not defined for a reward of {reward}.")
        self.state = checked_update(self.policy, self.state, np.array([arm]), np.array([reward], np.float64))
        if isinstance(self.policy, IndexPolicy | ScorePolicy) and kind != Rewards.BINARY:
            parts = math.lcm(self.policy.parts, as_written(reward).denominator)
            self.policy = self.policy.relabelled(parts=parts)
