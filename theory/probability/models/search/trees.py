"""Every history of a small bandit whose arms pay one of two rewards."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .....runtime.errors import BadInput
from ....kernel.trusted.budget import GiveUp
from ...setting import NamedPolicy
from ..model import LetterAt
from ..named import built
from .genes import Array

MOST_LEAVES, MOST_PATHS = 1300, 6000

Path: TypeAlias = tuple[tuple[int, int], ...]  # each pull's arm from 0, and whether it paid its higher reward
Integers: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True)
class Tree:
    """For each time, the paths so far, and where each arm and reward leads: -1 if it cannot happen."""

    paths: list[list[Path]]
    children: list[Integers]
    rates: list[float]
    """A named policy's chance of exploring at each time."""
    chances: list[Array]
    """A named policy's chance of each arm after each path."""
    ordered: bool
    """If not, paths that differ only in their order are one, so only final counts and totals are known."""
    arms: Integers
    """The arm of each pull of each whole path."""
    pulls: Integers
    """Each arm's count at each time on each whole path."""
    paid: Integers
    """For each whole path, arm and count from 1, whether that reward was the higher one; -1 if never seen."""

    def chances_along(self, t: int) -> Array:
        """For each whole path, a named policy's chance of each arm after t pulls."""
        places = {path: place for place, path in enumerate(self.paths[t])}
        return self.chances[t][[places[path[:t]] for path in self.paths[-1]]]

    def explored(self, t: int) -> Array:
        """For each whole path, the chance that its pull after t others was an exploration."""
        chances = self.chances_along(t)[np.arange(len(self.arms)), self.arms[:, t]]
        return np.minimum(self.rates[t] / self.pulls.shape[-1] / chances, 1)[:, None]

    @cached_property
    def cues(self) -> list[Integers]:
        """For each time but the last, a number for each path's first pull and for its latest."""
        numbers = (1 + 2 * arms + high for arms, high in map(_columns, self.paths[1:-1]))
        return [np.zeros((2, 1), np.int64), *(each[:, [0, -1]].T for each in numbers)]


@lru_cache(maxsize=64)
def grow(
    rewards: tuple[tuple[Fraction, Fraction], ...],
    horizon: int,
    policy: NamedPolicy | None,
    constants: tuple[tuple[str, Fraction], ...],
    ordered: bool,
) -> Tree | None:
    """The tree of a named policy at these constants, or of all policies. None if it is too large."""
    count = len(rewards)
    if ordered and not policy and sum(len(set(pair)) for pair in rewards) ** min(horizon, 20) > MOST_LEAVES:
        return None
    paths: list[list[Path]] = [[()]]
    children, chances = list[Integers](), list[Array]()
    for _ in range(horizon):
        if policy:
            chances.append(_chances(policy, constants, rewards, paths[-1]))
        places: dict[Path, int] = {}
        children.append(np.full((len(paths[-1]), count, 2), -1))
        for k, arm, high in np.ndindex(*children[-1].shape):
            if not policy or chances[-1][k, arm] > 0:
                path = (*paths[-1][k], (arm, high * (rewards[arm][0] != rewards[arm][1])))
                children[-1][k, arm, high] = places.setdefault(
                    path if ordered else tuple(sorted(path)), len(places)
                )
        if len(places) > MOST_LEAVES or sum(map(len, paths)) > MOST_PATHS:
            return None
        paths.append(list(places))
    arms, high = _columns(paths[-1])
    pulls = np.pad((arms[..., None] == np.arange(count)).cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    paid, leaf = np.full((len(arms), count, horizon + 1), -1), np.arange(len(arms))[:, None]
    paid[leaf, arms, pulls[leaf, np.arange(1, horizon + 1), arms]] = high
    rates = _rates(policy, constants, horizon) if policy and horizon else []
    return Tree(paths, children, rates, chances, ordered, arms, pulls, paid)


def _columns(paths: list[Path]) -> Integers:
    """The arm of each pull of each path, and whether it paid its higher reward."""
    return np.moveaxis(np.array(paths, np.int64).reshape(len(paths), len(paths[0]), 2), -1, 0)


def _rates(policy: NamedPolicy, constants: tuple[tuple[str, Fraction], ...], horizon: int) -> list[float]:
    rule = built(policy, {LetterAt(name): x for name, x in constants})
    exploration = getattr(rule, "exploration", np.zeros_like)
    return [float(exploration(t)) * (t >= rule.forced_pulls * rule.arms) for t in range(horizon)]


def _chances(
    policy: NamedPolicy,
    constants: tuple[tuple[str, Fraction], ...],
    rewards: tuple[tuple[Fraction, Fraction], ...],
    paths: list[Path],
) -> Array:
    rule = built(policy, {LetterAt(name): x for name, x in constants})
    arms, high = _columns(paths)
    paid = np.array(rewards, float)[arms, high]
    if policy.rule is None:
        raise GiveUp
    try:
        if not rule.by_counts:  # `states` gives those before each pull, so one more pull is made up
            return rule.chances(rule.states(*(np.pad(x, ((0, 0), (0, 1))) for x in (arms, paid))))[:, -1]
        pulled = arms[..., None] == np.arange(len(rewards))
        return rule.probabilities((pulled * paid[..., None]).sum(axis=1), pulled.sum(axis=1))
    except BadInput as error:
        raise GiveUp from error
