"""The shortest history after which the code makes a choice that no legitimate rule permits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..harness.messages import Episode, Run
from ..results import ArmRow, Counterexample
from . import rewards
from .assessment import Assessment
from .examination import Exam
from .history import Mask, PlayHistory
from .rule import ChoiceRule
from .traits import Trait

MOST_RULES = 24
REPETITIONS = 12  # a coin that sends the code another way is then missed once in 4,000 times
SEARCHES = 3
STEPS_A_SEARCH = 600
SETTINGS = {"again": "in a second run of the same program", "reset": "after a run and a reset"}


@dataclass(frozen=True)
class _Slip:
    """The decision at which the last of the rules falls."""

    history: PlayHistory
    row: int
    rule: ChoiceRule

    @property
    def length(self) -> int:
        return int(self.history.t[self.row])


def shortest(examination: Exam, closest: Assessment) -> Counterexample | None:
    rules = [closest.rule, *examination.rules[:MOST_RULES]]
    suspects = sorted(closest.forbidden, key=lambda history: history.t[closest.forbidden[history]].min())[:3]
    openings = [
        history.opening(int(history.t[closest.forbidden[history]].min()) + 30) for history in suspects
    ]
    # Code can follow one convention in one run and another in the next, so that no run shows it alone.
    slip = _earliest(openings, rules) or _earliest(openings, rules := [closest.rule])
    if slip is None:
        return None
    for search in range(SEARCHES):
        slip = _shorter(examination, slip, rules, search) or slip
    return _describe(examination, slip)


def _earliest(histories: Iterable[PlayHistory], rules: Sequence[ChoiceRule]) -> _Slip | None:
    slips: list[_Slip] = []
    for history in filter(len, histories):
        forbidden = np.array([rule.expect(history).forbidden(history) for rule in rules])
        for span in history.spans():
            if forbidden[:, span].any(axis=1).all():
                falls = forbidden[:, span].argmax(axis=1)
                slips.append(_Slip(history, span.start + int(falls.max()), rules[falls.argmax()]))
    return min(slips, key=lambda slip: slip.length, default=None)


def _shorter(examination: Exam, slip: _Slip, rules: Sequence[ChoiceRule], search: int) -> _Slip | None:
    """Try many brief runs, with as few arms as the code allows."""
    trial = slip.history.trial
    plan = replace(examination.plan, given=trial.given)
    if slip.length <= trial.episode.arms + 1 or trial.episode.start != "fresh" or trial.imposed:
        return None
    steps = min(slip.length, 10 * 3**search)
    episode = trial.episode
    if search == 1 and not plan.traits & Trait.COMMIT:
        episode = replace(plan.trial(trial.check, trial.design, steps, arms=2).episode, params=episode.params)
    brief = replace(
        trial,
        episode=replace(episode, steps=steps),
        design=(rewards.scattered, rewards.shuffled, trial.design)[search],
        kind=plan.fine if trial.check == "choices" and search else trial.kind,
        runs=min(15, STEPS_A_SEARCH // steps),
    )
    return _earliest([examination.play(brief)], rules)


def _describe(examination: Exam, slip: _Slip) -> Counterexample:
    history, row = slip.history, slip.row
    expected = slip.rule.expect(history)
    before = slice(row - slip.length, row)
    pulls, paid = history.chosen[before].tolist(), history.rewards[before].tolist()
    table = tuple(
        ArmRow(
            int(count), float(total / count) if count else None, float(index) if np.isfinite(index) else None
        )
        for total, count, index in zip(
            history.totals[row], history.pulls[row], expected.indices[row], strict=True
        )
    )
    episode, earlier = history.episode, _earlier_run(slip)
    repeats = _repeats(examination, slip, earlier)
    return Counterexample(
        horizon=history.horizon,
        params=slip.rule.params(history),
        pulls=tuple(pulls),
        rewards=tuple(paid),
        table=table,
        chosen=int(history.chosen[row]),
        required=tuple(np.flatnonzero(expected.best[row] | (expected.others[row] > 0)).tolist()),
        setting=SETTINGS.get(episode.start, ""),
        replay=examination.player.snippet(examination.candidate, episode, pulls, paid, earlier)
        if repeats
        else "",
        shows_chances=not slip.rule.model and not slip.rule.traits & Trait.INDEX,
        because=_because(slip.rule, history, expected.starting[before.start : row + 1]),
    )


def _because(rule: ChoiceRule, history: PlayHistory, starting: Mask) -> str:
    """Why the last of these rounds, of which some are `starting`, does not go by the table."""
    if starting[-1] and not rule.model and rule.built(history).forced_pulls:
        return ", since it has not finished its first pulls"
    if rule.traits & Trait.COMMIT and (explored := int(starting.sum())) < len(starting) - 1:
        return f", since pull {explored + 1} came after the exploration, and so is kept"
    return ""


def _earlier_run(slip: _Slip) -> Run | None:
    """The run before the slip's, without its last pull, whose reward the code was never given."""
    history = slip.history
    if not history.earlier_runs:
        return None
    run = history.earlier_runs[np.count_nonzero(history.t[1 : slip.row + 1] == 0)]
    return Run(run.arms[:-1], run.rewards[:-1])


def _repeats(examination: Exam, slip: _Slip, earlier: Run | None) -> bool:
    """Whether the code makes the same choices on the same rewards, whatever its own random draws."""
    history, rows = slip.history, slice(slip.row - slip.length, slip.row + 1)

    def makes(run: Run, episode: Episode, steps: int) -> bool:
        table = np.zeros((history.arms, steps))
        for arm in range(history.arms):
            paid = np.compress(np.equal(run.arms, arm), run.rewards)
            table[arm, : len(paid)] = paid
        (played,) = examination.player.play_all(
            examination.candidate, [replace(episode, steps=steps)], [table]
        )
        return played.arms[: len(run.arms)] == run.arms

    last = Run(history.chosen[rows].tolist(), history.rewards[rows].tolist())
    for episode in (replace(history.episode, seed=seed) for seed in range(REPETITIONS)):
        if earlier and not makes(earlier, replace(episode, start="fresh"), len(earlier.arms) + 1):
            return False
        if not makes(last, episode, len(last.arms)):
            return False
    return True
