"""What every policy is: a state, the chance of each arm in that state, and an update with a reward.

All three work on many runs at once. Arrays have the runs along their first axes, and then the arms.
"""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...runtime.errors import BadInput
from ..bandits.arms import Floats, Rewards
from ..checks import HORIZON, Range

Arms = NDArray[np.int64]

SHOWN_ARMS = 10


@dataclass(frozen=True, eq=False)
class State:
    """What a policy knows before a pull."""

    t: Floats
    """The number of completed pulls."""
    totals: Floats
    pulls: Floats
    memory: Mapping[str, NDArray[Any]] = field(default_factory=dict[str, NDArray[Any]])
    """Whatever else the policy keeps."""
    context: Floats | None = None
    """The features of the coming round, if the bandit has any."""
    recent: tuple[tuple[Arms, Floats], ...] = ()
    """The latest arms and rewards, for a policy that will have to forget them."""

    @classmethod
    def of(cls, totals: ArrayLike, pulls: ArrayLike) -> Self:
        pulls = np.asarray(pulls, np.float64)
        return cls(np.asarray(pulls.sum(axis=-1)), np.asarray(totals, np.float64), pulls)

    def __getitem__(self, rows: Any) -> State:
        return State(
            np.asarray(self.t[rows]),
            self.totals[rows],
            self.pulls[rows],
            {name: values[rows] for name, values in self.memory.items()},
            None if self.context is None else self.context[rows],
            tuple((arm[rows], reward[rows]) for arm, reward in self.recent),
        )

    def remembering(self, **memory: NDArray[Any]) -> State:
        return replace(self, memory={**self.memory, **memory})

    def described(self, where: ArrayLike = True) -> str:
        """The first run in which `where` holds, in words."""
        first = np.unravel_index(np.broadcast_to(where, self.t.shape).argmax(), self.t.shape)
        t, pulls, totals = int(self.t[first]), listed(self.pulls[first]), listed(self.totals[first])
        return f"after {t:,} pull{'s' * (t != 1)}, with counts {pulls} and reward totals {totals}"


class Sampler(Protocol):
    """Draws as NumPy's `Generator` makes them, or any numbers that have their order within a run."""

    def beta(self, a: Floats, b: Floats, /) -> Floats: ...
    def normal(self, loc: Floats, scale: Floats, /) -> Floats: ...


@dataclass(frozen=True, kw_only=True)
class Policy(ABC):
    """A rule for one number of arms and one horizon. Fitting it to a bandit fills in the first fields.

    A subclass gives `chances`. If totals and counts are not enough, it extends `start` and `update`.
    """

    name: str = "custom"
    arms: int = 0
    horizon: int = 0
    params: Mapping[str, float] = field(default_factory=dict[str, float], hash=False)
    features: int = 0
    """The length of a context."""
    rewards: Rewards = Rewards.REAL
    """The widest set of rewards for which the rule is defined."""
    terms: Any = field(default=None, init=False, repr=False, compare=False)
    """The `Terms` that it was built from, or None. `dataclasses.replace` drops them, so they never age."""

    when_undefined = "a formula gave NaN; look for 0/0, or the root or logarithm of a negative number"

    def __str__(self) -> str:
        params = ", ".join(f"{name}={value:.12g}" for name, value in self.params.items())
        return f"{self.name} ({params})" if params else self.name

    def start(self, runs: int) -> State:
        """The state of this many runs before their first pull."""
        return State.of(*np.zeros((2, self.arms, runs)).mT)  # so that sums over the arms are quick

    @abstractmethod
    def chances(self, state: State) -> Floats:
        """The chance that each arm is pulled next. An arm is permitted if its chance is positive."""

    def update(self, state: State, arm: Arms, reward: Floats) -> State:
        """The state after each run has pulled its arm. The old state is left as it was."""
        pulled = (np.arange(self.arms)[:, None] == arm).T
        totals, pulls = state.totals + pulled * reward[:, None], state.pulls + pulled
        return State(state.t + 1, totals, pulls, state.memory, None, state.recent)

    def scores(self, state: State) -> Floats | None:
        """Each arm's index, if the policy pulls the highest whenever it does not explore."""
        return None

    def exploration(self, t: ArrayLike) -> Floats:
        """The chance of a uniform arm, in place of the rule's."""
        return np.zeros(np.shape(t))

    def samples(self, state: State, sampler: Sampler) -> Floats | None:
        """A draw for each arm, if the policy pulls the highest. That is quicker than `chances`."""
        return None

    @property
    def forced_pulls(self) -> int:
        """How many pulls of each arm, in turn, an engine may make without asking for the chances."""
        return 0

    @property
    def keeps_its_choice(self) -> bool:
        """Whether the first arm after those pulls is kept to the end."""
        return False

    @property
    def by_counts(self) -> bool:
        """Whether each arm's total and count are all that the policy knows."""
        return type(self).start is Policy.start and type(self).update is Policy.update

    def probabilities(self, totals: ArrayLike, pulls: ArrayLike) -> Floats:
        """The chances, given each arm's reward total and count along the last axis."""
        if not self.by_counts:
            raise BadInput(f"The policy {self} depends on the order of the pulls; give `states` a history.")
        return self.chances(State.of(totals, pulls))

    def states(self, chosen: ArrayLike, rewards: ArrayLike, contexts: ArrayLike | None = None) -> State:
        """The state before every step of some histories, whose steps lie along their last axis."""
        chosen, rewards = np.asarray(chosen, np.int64), np.asarray(rewards, np.float64)
        seen = None if contexts is None else np.asarray(contexts, np.float64)
        counted = replace(State.of(*statistics_before(chosen, rewards, self.arms)), context=seen)
        if self.by_counts or not chosen.size:
            return counted
        policy = self if seen is None else self.relabelled(features=seen.shape[-1])
        return counted.remembering(**policy._memories(counted, chosen, rewards))

    def _memories(self, counted: State, chosen: Arms, rewards: Floats) -> dict[str, NDArray[Any]]:
        """The memory before every step, by folding `update` over all the histories together."""
        steps, seen = chosen.shape[-1], counted.context
        arms, paid = chosen.reshape(-1, steps), rewards.reshape(-1, steps)
        state = self.start(len(arms))
        memories: list[Mapping[str, NDArray[Any]]] = []
        for t in range(steps):
            memories.append({name: np.array(values) for name, values in state.memory.items()})
            if t == steps - 1:
                break
            if seen is not None:
                state = replace(state, context=seen[..., t, :].reshape(len(arms), -1))
            state = self.update(state, arms[:, t], paid[:, t])
        stacked = {name: np.stack([each[name] for each in memories], axis=1) for name in memories[0]}
        return {name: values.reshape(chosen.shape + values.shape[2:]) for name, values in stacked.items()}

    @property
    def values(self) -> dict[str, float]:
        """The number that each constant letter of the terms stands for."""
        return {"K": self.arms, "T": self.horizon, **self.params, **(self.terms.values if self.terms else {})}

    def edited(self, **terms: Any) -> Policy:
        """The policy with these of its terms changed, as in `ucb.edited(index="mean + 1/N")`."""
        if self.terms is None:
            raise BadInput(f"The policy {self} is written in Python, and has no terms to edit.")
        edited = replace(self.terms, **terms)
        known = {name: value for name, value in self.params.items() if name in edited.parameters}
        built = edited.build(self.arms, self.horizon, **known)
        return built.relabelled(name=self.name, params=self.params, features=self.features)

    def relabelled(self, **fields: Any) -> Self:
        """A copy with these fields changed and its terms kept, for changes that leave the rule as it is."""
        changed = copy.copy(self)
        vars(changed).update(fields)
        return changed


@dataclass(frozen=True, kw_only=True)
class WarmStarted(Policy):
    """A policy whose rule applies once every arm has had its forced pulls."""

    warm_start: int = 0
    """Begin with this many pulls of arm 0, then of arm 1, and so on."""

    def __post_init__(self) -> None:
        Range(0, HORIZON.high, whole=True).check("warm_start", self.warm_start)

    @property
    def forced_pulls(self) -> int:
        return self.warm_start

    @property
    def keeps_its_choice(self) -> bool:
        return getattr(self, "commit", False)

    def chances(self, state: State) -> Floats:
        arms = np.arange(state.pulls.shape[-1])
        forced = state.t < self.warm_start * len(arms)
        if not forced.any():
            return self._after_warm_start(state)
        chances = (np.asarray(state.t // self.warm_start)[..., None] == arms).astype(np.float64)
        if not forced.all():
            chances[~forced] = self._after_warm_start(state[~forced])
        return chances

    @abstractmethod
    def _after_warm_start(self, state: State) -> Floats: ...


def chances_by_score(policy: Policy, state: State, scores: Floats) -> Floats:
    """Uniform over the arms with the highest score, unless the policy explores."""
    best = scores == scores.max(axis=-1, keepdims=True)
    with np.errstate(invalid="ignore"):
        return exploring(policy, state, best / best.sum(axis=-1, keepdims=True))


def exploring(policy: Policy, state: State, chances: Floats) -> Floats:
    """These chances mixed with the policy's uniform exploration. NaN is refused."""
    rate = policy.exploration(state.t[..., None])
    mixed = rate / chances.shape[-1] + (1 - rate) * chances
    if np.isnan(mixed).any():
        raise undefined(policy, state.described(np.isnan(mixed).any(axis=-1)))
    return mixed


def statistics_before(chosen: ArrayLike, rewards: ArrayLike, arms: int) -> tuple[Floats, Floats]:
    """Each arm's total and count before every step of a history, as two arrays of (…, steps, arms).

    `policy.probabilities(*statistics_before(…))` then judges all the choices at once.
    """
    pulled = np.asarray(chosen)[..., :-1, None] == np.arange(arms)
    totals, pulls = np.zeros((2, *np.shape(chosen), arms))
    np.cumsum(pulled * np.asarray(rewards, np.float64)[..., :-1, None], axis=-2, out=totals[..., 1:, :])
    np.cumsum(pulled, axis=-2, out=pulls[..., 1:, :])
    return totals, pulls


def listed(values: Floats) -> str:
    shown = [f"{value:.6g}" for value in values[:SHOWN_ARMS]]
    return f"({', '.join(shown)}{', …' * (len(values) > SHOWN_ARMS)})"


def undefined(policy: Policy, when: str = "after some history") -> BadInput:
    return BadInput(f"The policy {policy} has no choice {when}, because {policy.when_undefined}.")
