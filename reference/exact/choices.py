"""How each kind of policy moves a sweep on: the quick way where it has one, else state by state."""

import math

import numpy as np

from ..bandits.arms import Floats
from ..rules.checked import checked_chances
from ..rules.interface import Policy, State
from ..rules.kinds import IndexPolicy, SamplingPolicy, one
from .advancing import TINY, Indices
from .limits import ASKED_WORK, RACE_WORK
from .race import Race
from .states import Ints, States
from .sweep import Sweep

TABLE_SIZE = 1 << 16
ROUNDING = 2.0**-44


def finish(sweep: Sweep) -> None:
    """Carry the sweep to its horizon."""
    policy = sweep.policy
    race = Race(policy, sweep) if isinstance(policy, SamplingPolicy) else None
    while sweep.t < policy.horizon:
        if len(sweep.mass) == 1 and _repeat_certain_pulls(sweep):
            continue
        if isinstance(policy, IndexPolicy) and (indices := _tabulate(policy, sweep)):
            sweep.follow(indices)
        elif race and sweep.t >= policy.forced_pulls * policy.arms:
            sweep.move(slice(None), flows_of(sweep.mass, race.chances()), listed=RACE_WORK)
        else:
            cells, states = sweep.states()
            sweep.move(cells, flows_from(policy, states), listed=ASKED_WORK)


def flows_from(policy: Policy, states: States) -> Floats:
    """By (arm, state), the probability of being in the state and pulling the arm."""
    flows, size = np.empty((policy.arms, len(states))), 1 + TABLE_SIZE // policy.arms
    for first in range(0, len(states), size):
        part = slice(first, first + size)
        chances = checked_chances(policy, State.of(states.totals[part], states.pulls[part]))
        flows[:, part] = flows_of(states.chance[part], chances.T)
    return flows


def flows_of(mass: Floats, chances: Floats) -> Floats:
    return np.maximum(mass * chances, TINY * ((mass > 0) & (chances > 0)))


def _repeat_certain_pulls(sweep: Sweep) -> bool:
    """From a single state, guess that one sure arm is pulled again and again, and keep what is so."""
    policy, (_, state) = sweep.policy, sweep.states()
    arm = int(checked_chances(policy, State.of(state.totals, state.pulls)).argmax())
    start, length = sweep.t, 64
    while not sweep.odds.varies[arm] and sweep.t < policy.horizon:
        ahead = np.arange(min(length, policy.horizon - sweep.t))
        pulls = (sweep.counts.T + np.outer(np.arange(policy.arms) == arm, ahead)).T
        try:
            chances = checked_chances(policy, State.of(pulls * sweep.odds.wins, pulls))
        except (ArithmeticError, LookupError, ValueError):  # perhaps only on a wrong guess
            return False
        certain = (chances[:, arm] > 0) & ((chances > 0).sum(axis=1) == 1)
        sweep.repeat(arm, len(ahead) if certain.all() else int(certain.argmin()))
        if not certain.all():
            break
        length = min(4 * length, max(64, TABLE_SIZE // policy.arms))
    return sweep.t - start >= 64 or sweep.t == policy.horizon


def _statistics(sweep: Sweep, arm: int, fewest: int, most: int) -> tuple[Ints, Ints]:
    """Every (S, N) that the arm can have with N in this range, in the order of the kernel's columns."""
    counts = np.arange(fewest, most + 1)
    if not sweep.odds.varies[arm]:
        return counts * int(sweep.odds.wins[arm]), counts
    pulls = counts.repeat(counts + 1)
    return np.arange(len(pulls)) + _column(sweep, arm, fewest) - pulls * (pulls + 1) // 2, pulls


def _column(sweep: Sweep, arm: int, pulls: int) -> int:
    return pulls * (pulls + 1) // 2 if sweep.odds.varies[arm] else pulls


def _with_true_ties(indices: Floats) -> Floats:
    """Indices that only rounding tells apart, such as 1/3 + 1/3 and 1 − 1/3, made equal."""
    order = np.argsort(indices)
    ranked = indices[order]
    sizes = abs(np.nan_to_num(ranked, posinf=0, neginf=0))
    sizes = np.maximum(sizes, min(1, np.median(sizes)))  # a value near 0 has the rounding of its terms
    with np.errstate(invalid="ignore"):
        is_tied = np.diff(ranked, prepend=np.nan) <= ROUNDING * sizes
    firsts = np.maximum.accumulate(np.where(is_tied, 0, np.arange(len(ranked))))
    return ranked[firsts][np.argsort(order)]


def _tabulate(policy: IndexPolicy, sweep: Sweep) -> Indices | None:
    """The indices for the next steps, unless one is undefined: then only reachable states may be asked."""
    arms = range(policy.arms)
    fewest, most = sweep.counts.min(axis=0).tolist(), sweep.counts.max(axis=0).tolist()

    def widths(steps: int) -> list[int]:
        return [_column(sweep, a, most[a] + steps) - _column(sweep, a, fewest[a]) for a in arms]

    steps = min(policy.horizon - sweep.t, max(1, math.isqrt(TABLE_SIZE // policy.arms)))
    while steps > 1 and steps * sum(widths(steps)) > TABLE_SIZE:
        steps = steps * 2 // 3
    totals, pulls = np.hstack([_statistics(sweep, a, fewest[a], most[a] + steps - 1) for a in arms])
    t = np.arange(sweep.t, sweep.t + steps)
    values = np.array(policy.indices(totals, pulls, t[:, None]), order="C")
    if policy.level is one:
        values[:] = _with_true_ties(values[0])
    rates = np.array(policy.exploration(t))
    if (forced := t < policy.forced_pulls * policy.arms).any():
        values[forced] = np.repeat(arms, widths(steps)) == t[forced, None] // policy.forced_pulls
        rates[forced] = 0
    if np.isnan(rates).any() or (np.isnan(values).any() and np.isnan(values[pulls <= t[:, None]]).any()):
        return None
    origins = np.cumsum([0, *widths(steps)[:-1]]) - [_column(sweep, a, fewest[a]) for a in arms]
    return Indices(rates, values, origins.astype(np.int64))
