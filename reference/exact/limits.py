"""What an exact computation may cost, and the early refusal of one that would cost more."""

import bisect
import math

from ...runtime.errors import BadInput
from ..rules.interface import Policy

MOST_NUMBERS = 1 << 25  # states of one time × arms, or horizon × arms: a little over 1 GB in all
MOST_WORK = 2e10  # in units of one arm of one state in compiled code, which takes about a nanosecond
BLOCK_WORK = 20  # for each arm of a block
CALL_WORK = 100_000  # a return to Python
LISTED_WORK = 40  # for each arm of a state that an event's test looks at,
ASKED_WORK = 25  # that the policy is asked about,
RACE_WORK = 10  # or that is in a sampler's race
MERGED_WORK = 80  # for each number of a state that has a memory
SETTLED = 3e7  # growth is judged once this much work is done
OVERRUN = 2  # a job that its forecasts admitted may finish, up to this multiple of the limit


def too_large(policy: Policy) -> BadInput:
    return BadInput(
        f"An exact answer for {policy.name} on {policy.arms:,} arms up to horizon {policy.horizon:,} needs "
        "too much memory or time; shorten the horizon, use fewer arms, or simulate instead."
    )


class WorkLimit:
    """How many states a policy reaches is known only by running it, so we extrapolate their growth."""

    def __init__(self, policy: Policy) -> None:
        if policy.horizon * policy.arms > MOST_NUMBERS:
            raise too_large(policy)
        self._policy = policy
        self._spent = 0.0
        self._times: list[int] = []
        self._sizes: list[int] = []

    def spend(self, work: float, steps: int, t: int, states: int) -> None:
        """Record that `steps` steps led to time t, which holds this many states."""
        policy = self._policy
        self._spent += work
        forced = policy.forced_pulls * policy.arms
        free = t - forced
        self._times.append(free)
        self._sizes.append(states)
        if self._spent > OVERRUN * MOST_WORK:
            raise too_large(policy)
        if self._spent < SETTLED or free < 2:
            return
        half = bisect.bisect_left(self._times, free / 2)
        if self._times[half] == free:
            return
        power = math.log(max(states / self._sizes[half], 1)) / math.log(free / self._times[half])
        power = min(power, 2 * policy.arms - 1) if states > 1000 else 0
        # Logarithms keep a high power of a long horizon finite.
        growth = math.exp(min(power * math.log((policy.horizon - forced) / free), 100))
        to_come = work / steps * ((policy.horizon - forced) * growth - free) / (power + 1)
        if states * growth * policy.arms > MOST_NUMBERS or to_come > MOST_WORK:
            raise too_large(policy)
