"""The three kinds of policy that know only totals and counts. The quick engines are written for these.

Each is a few pure functions of floats, called formulas. Bind their constants by keyword with
`functools.partial`, and one compilation serves every value. A formula that uses NumPy's functions and
no `if` also takes whole arrays, which is quicker outside the simulator.

In the methods, `totals` and `pulls` hold each arm's reward total S and count N along their last axis.
The number t of completed pulls is the sum of the counts.
"""

from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ...formulas.arrays import TermFunction
from ...runtime.errors import BadInput
from ..bandits.arms import Floats, Rewards
from .beta_race import chance_of_highest
from .calling import Formula as Formula
from .calling import evaluate as evaluate
from .calling import masks
from .interface import Sampler, State, WarmStarted, chances_by_score, undefined
from .sealing import sealed

MASK_ARMS = 63
MOST_PARTS = 10**6  # rewards with more decimals count as continuous


def sample_mean(total: float, pulls: float) -> float:
    return total / pulls  # one correctly rounded division, so that 1/3 and 2/6 tie


def decimal_mean(total: Any, pulls: Any, parts: int) -> Any:
    """The sample mean of rewards that are multiples of 1/parts, so that 0.1 + 0.2 ties with 0.3 + 0."""
    return np.rint(parts * total) / (parts * pulls)


def are_decimals(parts: int) -> bool:
    """Whether multiples of 1/parts need `decimal_mean`, and have few enough digits for it."""
    return parts.bit_count() > 1 and parts <= MOST_PARTS


def upper_bound(estimate: float, width: float, level: float) -> float:
    return estimate + level * width


def zero(_: float) -> float:
    return 0.0


def one(_: float) -> float:
    return 1.0


def constant(_: float, value: float) -> float:
    return value


def _called(formula: Formula, *arguments: Any) -> Any:
    """As `evaluate`, but our own formulas need none of its care, and may give a bare number."""
    is_ours = isinstance(formula, TermFunction) or formula in (sample_mean, upper_bound, zero, one)
    return formula(*arguments) if is_ours else evaluate(formula, *arguments)


@dataclass(frozen=True, kw_only=True)
class _OfFormulas(WarmStarted):
    def __post_init__(self) -> None:
        super().__post_init__()
        for each in fields(self):
            if each.type is Formula and not callable(value := getattr(self, each.name)):
                raise BadInput(f"{each.name}={value!r} is no formula; give a function that returns it.")


@sealed
@dataclass(frozen=True, kw_only=True)
class IndexPolicy(_OfFormulas):
    """With probability explore(t) pull a uniform arm, and otherwise one whose index is highest.

    An arm's index is index(estimate(S, N), width(N), level(t)). The defaults make the greedy policy.
    """

    estimate: Formula = sample_mean
    width: Formula = zero
    level: Formula = one
    index: Formula = upper_bound
    explore: Formula = zero
    warm_start: int = 1
    initial: float = np.inf
    """The estimate of an arm that was never pulled. Its width is 0."""
    commit: bool = False
    """Choose once after the warm start, and keep that arm."""
    parts: int = 1
    """Rewards are multiples of 1/parts. Fitting the policy to a bandit sets this, and so does a stepper."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if np.isnan(self.initial):
            raise BadInput("initial=nan is no estimate; use a number, or inf to try every arm first.")

    def from_estimates(self, initial: float = 0.0) -> Self:
        """This policy without its warm start, as on Sutton and Barto's testbed."""
        return replace(self, warm_start=0, initial=initial)

    @property
    def estimator(self) -> Formula:
        """`estimate`, but for decimal rewards a sample mean that is free of their totals' rounding."""
        is_rounded = are_decimals(self.parts) and self.estimate is sample_mean
        return partial(decimal_mean, parts=self.parts) if is_rounded else self.estimate

    def indices(self, totals: ArrayLike, pulls: ArrayLike, t: ArrayLike | None = None) -> Floats:
        totals, pulls = np.asarray(totals, np.float64), np.asarray(pulls, np.float64)
        tried, counts = pulls > 0, np.maximum(pulls, 1)
        times = pulls.sum(axis=-1, keepdims=True) if t is None else np.asarray(t, np.float64)
        times = np.maximum(times, 1)  # all arms tie at t = 0, where ln t fails
        with np.errstate(all="ignore"):
            estimates, widths = _called(self.estimator, totals, counts), _called(self.width, counts)
            if not tried.all():
                estimates, widths = np.where(tried, estimates, self.initial), np.where(tried, widths, 0)
            indices = _called(self.index, estimates, widths, _called(self.level, times))
        shape = np.broadcast(totals, pulls, times).shape
        return indices if np.shape(indices) == shape else np.broadcast_to(indices, shape)

    def exploration(self, t: ArrayLike) -> Floats:
        if self.explore is zero:
            return np.zeros(np.shape(t))
        return np.minimum(np.maximum(evaluate(self.explore, t), 0), 1)

    def scores(self, state: State) -> Floats:
        return self.indices(state.totals, state.pulls, state.t[..., None])

    def _after_warm_start(self, state: State) -> Floats:
        chances = chances_by_score(self, state, self.scores(state))
        if self.commit:
            chosen = state.pulls > self.warm_start
            return np.where(chosen.any(axis=-1, keepdims=True), chosen, chances)
        return chances


@sealed
@dataclass(frozen=True, kw_only=True)
class SamplingPolicy(_OfFormulas):
    """Draw from each arm's Beta(alpha(S, N), beta(S, N)), and pull the arm whose draw is highest."""

    alpha: Formula
    beta: Formula
    rewards: Rewards = Rewards.UNIT

    when_undefined = "the shapes of a Beta distribution must be finite numbers above 0"

    def shapes(self, totals: ArrayLike, pulls: ArrayLike) -> tuple[Floats, Floats]:
        totals, pulls = np.asarray(totals, np.float64), np.asarray(pulls, np.float64)
        zeros = np.zeros_like(totals + pulls)  # for a formula that gives a bare number
        with np.errstate(all="ignore"):
            alpha, beta = (zeros + _called(shape, totals, pulls) for shape in (self.alpha, self.beta))
        if not (proper := (alpha > 0) & (beta > 0) & np.isfinite(alpha + beta)).all():
            total, count = (np.broadcast_to(each, proper.shape)[~proper][0] for each in (totals, pulls))
            raise undefined(self, f"once an arm has had {count:g} pulls with a reward total of {total:g}")
        return alpha, beta

    def samples(self, state: State, sampler: Sampler) -> Floats:
        return sampler.beta(*self.shapes(state.totals, state.pulls))

    def _after_warm_start(self, state: State) -> Floats:
        return chance_of_highest(*self.shapes(state.totals, state.pulls))


@sealed
@dataclass(frozen=True, kw_only=True)
class TablePolicy(_OfFormulas):
    """Pull one of the arms whose bit is set in best(successes, pulls), for at most 63 arms.

    `best` takes integer arrays with the arms along their first axis, and may look at all of them.
    """

    best: Formula
    rewards: Rewards = Rewards.BINARY

    when_undefined = "its table failed there, or set the bit of no arm"

    def _after_warm_start(self, state: State) -> Floats:
        if (arms := state.pulls.shape[-1]) > MASK_ARMS:
            raise BadInput(f"A table's bit mask holds at most {MASK_ARMS} arms; write a subclass of Policy.")
        permitted = masks(self.best, state.totals, state.pulls, self.horizon)
        best = np.array([permitted >> arm & 1 for arm in range(arms)], np.float64)
        if not (ties := best.sum(axis=0)).all():
            raise undefined(self, state.described(ties == 0))
        return np.moveaxis(best / ties, 0, -1)
