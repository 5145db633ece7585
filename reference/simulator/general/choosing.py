"""The pulls of a policy that gives its chances, for many runs at once."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....runtime.errors import BadInput
from ...bandits.arms import Floats
from ...rules.checked import checked_chances, checked_start, checked_update
from ...rules.interface import Arms, Policy, State, undefined
from ...rules.kinds import IndexPolicy, TablePolicy
from ...rules.linear import LinearPolicy
from ...rules.written.general import EliminationPolicy, ScorePolicy
from .races import Races
from .streams import Streams
from .worlds import Round

Played = tuple[Round, Arms, Floats]


def pulls_of_policy(policy: Policy, world: Iterator[Round], streams: Streams) -> Iterator[Played]:
    """Each round, with every run's arm and reward."""
    runs, forced = len(streams.rows), policy.forced_pulls * policy.arms
    last_choice = forced if policy.keeps_its_choice else policy.horizon
    state, arm = checked_start(policy, runs), streams.rows
    for t, now in enumerate(world):
        if now.context is not None:
            state = replace(state, context=now.context)
        if t < forced:
            arm = np.full(runs, t // policy.forced_pulls)
        elif t <= last_choice:
            if t == max(forced, policy.arms):
                _refuse_randomness(policy, state)
            arm = _choice(policy, state, streams)
        reward = now.payouts.draw(streams, arm, now.means[streams.rows, arm])
        yield now, arm, reward
        if t < last_choice:
            state = checked_update(policy, state, arm, reward)


def _choice(policy: Policy, state: State, streams: Streams) -> Arms:
    if isinstance(policy, IndexPolicy | ScorePolicy | LinearPolicy):
        return _by_score(policy, state, policy.scores(state), streams)
    if isinstance(policy, TablePolicy | EliminationPolicy):
        return streams.among(policy.chances(state) > 0)
    if (samples := policy.samples(state, Races(streams))) is not None:
        return _by_score(policy, state, samples, streams)
    cumulative = checked_chances(policy, state).cumsum(axis=1)
    return (cumulative <= (streams.uniform() * cumulative[:, -1])[:, None]).sum(axis=1)


def _by_score(policy: Policy, state: State, scores: Floats, streams: Streams) -> Arms:
    rate, highest = float(policy.exploration(state.t[0])), scores.max(axis=1, keepdims=True)
    if (improper := np.isnan(highest[:, 0] + rate)).any():
        raise undefined(policy, state.described(improper))
    coin = streams.uniform() if rate > 0 else None
    arm = streams.among(scores == highest)
    if coin is None:
        return arm
    explored = np.minimum(
        coin * (policy.arms / max(rate, 1e-300)), policy.arms - 1
    )  # a low coin is uniform there
    return np.where(coin < rate, explored.astype(np.int64), arm)


def _refuse_randomness(policy: Policy, state: State) -> None:
    def answers() -> Floats:
        scores = policy.scores(state)
        return np.append(
            checked_chances(policy, state[:1]) if scores is None else scores, policy.exploration(state.t[0])
        )

    if type(policy).samples is Policy.samples and not np.array_equal(answers(), answers(), equal_nan=True):
        raise BadInput(
            f"The policy {policy} answers differently in one state, as if it draws random numbers, so no "
            "seed could repeat its runs; give the chance of each arm, or write a class that chooses."
        )
