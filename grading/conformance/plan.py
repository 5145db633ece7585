"""Which episodes to play against some code."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import numpy as np

from ..harness.messages import Candidate, Episode
from . import rewards
from .history import Params, PlannedTrial
from .rewards import Design, Kind
from .task import Task
from .traits import EXPLORES, RANDOM, Trait

USUAL_ARMS = 3
MANY_ARMS = 12  # more than fit in arrays that were sized for the ten-armed testbed
SHORT_RUN = 60
LONG_RUN = 2600
DECISIVE_RUNS = 4  # since a tie that is broken at random can hide a lost reward
MOST_REPEATED_RUNS = 200
LONGEST_RUN = 50_000
MOST_CELLS = 1_000_000  # decisions times arms in a trial, which bounds its memory


@dataclass(frozen=True)
class ExamPlan:
    """The episodes under one of the task's stated settings, which is `given`."""

    task: Task
    candidate: Candidate
    given: Params

    @property
    def traits(self) -> Trait:
        return self.task.syllabus.traits

    @property
    def commits(self) -> bool:
        return bool(self.traits & Trait.COMMIT) or any(h.commits for h in self.task.syllabus.habits.values())

    @property
    def fine(self) -> Kind:
        """The richest rewards that both the task and the code allow."""
        return "binary" if self.candidate.rewards == "binary" else self.task.paid

    @property
    def plain(self) -> Kind:
        return "gaussian" if self.fine == "gaussian" else "binary"

    def trials(self) -> Iterator[PlannedTrial]:
        """The trials that all code gets, the cheapest evidence first."""
        yield from self._choices()
        for setting in self.task.syllabus.stated[1:]:
            yield from replace(self, given=setting)._other_setting()
        yield from self._extremes()
        if self.fine != "binary":
            yield self.trial("reward-values", rewards.scattered, 12, runs=5, kind=self.fine, calm=True)
            yield self.trial("reward-values", rewards.fading, 400, kind=self.fine)
            yield self.trial("reward-values", rewards.shuffled, 300, kind=self.fine)
        check = "choices" if self.candidate.arms else "arm-counts"
        yield self.trial(check, rewards.scattered, 25, runs=4, arms=2, calm=True)
        yield self.trial(check, rewards.fading, 300, arms=2)
        yield self.trial(check, rewards.fading, 150, runs=2, arms=5)
        yield self.trial(check, rewards.shuffled, 200, runs=2, arms=MANY_ARMS)
        played = {self._size(arms) for arms in (2, USUAL_ARMS, 5, MANY_ARMS)}
        for arms in sorted(set(self.task.arms) - played):
            yield self.trial(check, rewards.fading, 150, arms=arms)
        for setting in self.task.syllabus.settings[1:]:
            if self.delivered(setting) != self.delivered():
                yield replace(
                    self.trial("parameters", rewards.fading, 250, 2, setting=setting), optional=True
                )
        if (self.candidate.horizon or LONG_RUN) >= 500:
            length = LONG_RUN // 2 if self.traits & Trait.SAMPLING or self._is_slow else LONG_RUN
            yield self.trial("long-run", rewards.fading, length, arms=2, kind=self.fine)
        yield from self._repetitions()

    @property
    def _is_slow(self) -> bool:
        """Whether the rule must be followed round by round, and not for a whole run at once."""
        return not self.traits & Trait.MEANS

    def _other_setting(self) -> Iterator[PlannedTrial]:
        yield self.trial("choices", rewards.scattered, 20, runs=8)
        yield self.trial("choices", rewards.steady, 300, runs=1 if self._is_slow else 3)
        yield self.trial("choices", rewards.fading, 200, runs=2, arms=2)
        if self.fine != "binary":
            yield self.trial("reward-values", rewards.fading, 200, kind=self.fine)

    def _extremes(self) -> Iterator[PlannedTrial]:
        """Settings and rewards at which a slip that is small elsewhere is large."""
        if eager := self.eager():
            yield self._departing(self.trial("choices", rewards.shuffled, 100, runs=6), eager)
        for nearby in filter(self._takes, self.task.syllabus.nearby) if self.task.tries_extremes else ():
            yield self._departing(self.trial("parameters", rewards.fading, 200, runs=2), nearby)
        if self.fine == "gaussian" and (self.task.tries_extremes or self.traits & Trait.BASELINE):
            yield self.trial("choices", rewards.lofty, 60, runs=5)
        if self.traits & Trait.ELIMINATION or (self.task.solution and not self.traits & RANDOM):
            yield self.trial("choices", rewards.stark, 300, arms=2)
        if self.traits & Trait.ELIMINATION:
            yield self.trial("choices", rewards.apart, 900, runs=6, kind=self.fine)

    def _departing(self, trial: PlannedTrial, values: Params) -> PlannedTrial:
        """The trial with values that nobody asked for, which the code may therefore refuse."""
        episode = replace(trial.episode, params={**trial.episode.params, **values})
        return replace(trial, episode=episode, optional=True)

    def again(self, trial: PlannedTrial, arms: int, times: int) -> PlannedTrial:
        """So many times the trial's runs, under its own parameters, on this number of arms."""
        resized = self.trial(trial.check, trial.design, trial.episode.length, arms=arms).episode
        episode = replace(resized, params=trial.episode.params)
        return replace(trial, episode=episode, runs=min(times * trial.runs, MOST_REPEATED_RUNS))

    def decisive(self, usual: PlannedTrial, length: int) -> Iterator[PlannedTrial]:
        """Runs in which one reward, at either end of an exploration this long, decides the commitment."""
        episode = replace(usual.episode, steps=usual.episode.arms * length + 2)
        for arm, pull, high in product((0, -1), {0, length - 1}, (0, 1)):
            trial = replace(usual, episode=episode, runs=DECISIVE_RUNS, kind="binary")
            yield replace(trial, design=rewards.one_pull_apart(arm, pull, high))
            if self.fine != "binary":
                design = rewards.photo_finish(arm, pull, length - 1 - pull, 0.8 + 0.2 * high)
                yield replace(trial, check="reward-values", design=design, kind="exact", runs=1)

    def _choices(self) -> Iterator[PlannedTrial]:
        yield self.trial("choices", rewards.scattered, 20, runs=8, kind="binary", calm=True)
        yield self.trial("choices", rewards.steady, 300, runs=3)
        yield self.trial("choices", rewards.fading, 200, runs=3)
        if self.traits & Trait.COMMIT:  # a run makes one decision only
            yield self.trial("choices", rewards.scattered, 20, runs=10)
            check = "choices" if self.candidate.arms else "arm-counts"
            yield self.trial(check, rewards.shuffled, 20, runs=20, arms=5, kind=self.fine)
        if self.traits & Trait.CHANCES:  # what a rule remembers matters most early in a run
            yield self.trial("choices", rewards.shuffled, 30, runs=20)
        if self.traits & Trait.SAMPLING:
            yield self.trial("choices", rewards.stark, 25, runs=60, arms=6)
        if self.calm() is not None:
            yield self.trial("choices", rewards.fading, 200, runs=2, calm=True)
        if self.candidate.stateless and self.traits & Trait.FREE_START:
            yield replace(self.trial("choices", rewards.scattered, 12, runs=40, calm=True), imposed=True)

    def _repetitions(self) -> Iterator[PlannedTrial]:
        """Each of these runs follows a first one that goes unjudged."""
        starts: list[tuple[str, Literal["again", "reset"], bool]] = [
            ("second-instance", "again", self.candidate.repeatable),
            ("reset", "reset", self.candidate.resettable),
        ]
        for check, start, possible in starts:
            sizes = ((rewards.contrary, 40, 3), (rewards.fading, 250 if self.task.is_random else 60, 1))
            for trial in (self.trial(check, *size) for size in sizes if possible):
                yield replace(trial, episode=replace(trial.episode, start=start))

    def follow_up(self) -> Iterator[PlannedTrial]:
        """More exploration at two numbers of arms, to tell one wrong rate from another."""
        if self.traits & EXPLORES:
            for arms in (2, 6):
                eager = self.task.syllabus.settings[1:2]
                yield self.trial(
                    "choices", rewards.shuffled, 300, runs=4, arms=arms, setting=next(iter(eager), None)
                )
        if (
            self.task.name == "decaying-epsilon"
        ):  # ε starts below 1 here, so that a clock that stands still shows
            yield self.trial("choices", rewards.shuffled, 300, setting={"c": 0.02, "d": 0.5})

    def more(self, steps: int, turn: int) -> PlannedTrial:
        """About so many further steps, for a rate that is not yet pinned down."""
        arms, design = (5, USUAL_ARMS)[turn % 2], (rewards.shuffled, rewards.fading)[turn % 2]
        arms, length = self._size(arms), min(steps, 2000 if self.traits & Trait.MEANS else 200)
        if self.task.name == "decaying-epsilon":
            values = {"c": 1.0, "d": 0.2, **self._known(), **self.delivered()}
            length = math.ceil(np.clip(6 * values["c"] * arms / values["d"] ** 2, 50, LONGEST_RUN))
        elif self.traits & Trait.CLOCK and self.traits & RANDOM:
            length = 20 * arms  # a rate that decays is highest at first
        elif self.traits & Trait.SAMPLING:
            design, length = rewards.stark, 4 * arms
        trial = self.trial("choices", design, length, arms=arms)
        return replace(trial, runs=math.ceil(min(steps, MOST_CELLS / arms) / trial.episode.length))

    def trial(
        self,
        check: str,
        design: Design,
        steps: int,
        runs: int = 1,
        *,
        arms: int = USUAL_ARMS,
        kind: Kind | None = None,
        setting: Params | None = None,
        calm: bool = False,
    ) -> PlannedTrial:
        """The nearest trial to this one that the code allows."""
        quiet = self.calm() if calm else None
        params = {**self.delivered(setting), **(quiet or {})}
        arms = self._size(self._arms_with_room(arms, params))
        short = max(SHORT_RUN, 10 * arms)
        if self.traits & Trait.MEMORY and steps > short:  # its runs are followed side by side, step by step
            steps, runs = (
                (steps // 3, runs) if check == "long-run" else (short, runs * math.ceil(steps / short))
            )
        steps = max(steps, 3 * arms)
        horizon = self.candidate.horizon or max(steps, 20)
        if self.task.name == "explore-then-commit":
            horizon, steps, params = self._around_commitment(arms, horizon, steps, params)
        steps = min(steps, horizon, LONGEST_RUN, max(3 * arms, MOST_CELLS // arms))
        runs = min(runs, max(1, MOST_CELLS // (steps * arms)))
        decoys = tuple(round(0.2 + 0.6 * ((arm + 1) % arms) / (arms - 1), 4) for arm in range(arms))
        episode = Episode(arms, horizon, params, steps=steps, means=decoys)
        return PlannedTrial(
            check, episode, design, kind or self.plain, runs, self.given, optional=quiet is not None
        )

    def delivered(self, setting: Params | None = None) -> dict[str, Any]:
        """The values that we hand to the code."""
        wanted = {**(setting or self.task.syllabus.settings[0]), **self.given}
        commits = self.task.name == "explore-then-commit"  # either of its parameters settles the other
        if commits and self.given:
            wanted = dict(self.given)
        passed = {name: value for name, value in wanted.items() if self._takes([name])}
        return {"n": passed["n"]} if commits and "n" in passed and not self.task.call else passed

    def calm(self) -> Params | None:
        calm = self.task.syllabus.calm
        if calm is None or (self.given and not self.task.tries_extremes) or not self._takes(calm):
            return None
        return calm

    def eager(self) -> Params | None:
        eager = self.task.syllabus.eager
        return eager if eager and self.task.tries_extremes and self._takes(eager) else None

    def _takes(self, names: Iterable[str]) -> bool:
        takes = self.candidate.parameters
        return all(name in takes and takes[name].settable for name in names)

    def _size(self, arms: int) -> int:
        """The nearest number of arms that both the code and the task allow."""
        return self.candidate.arms or min(self.task.arms or [arms], key=lambda size: abs(size - arms))

    def _known(self) -> dict[str, float]:
        own = {name: known.value for name, known in self.candidate.parameters.items() if known.value}
        return {**own, **self.given}

    def _arms_with_room(self, arms: int, params: Params) -> int:
        """Fewer arms if a horizon that the code fixes would end before it has explored them all."""
        each = {**self._known(), **params}.get("n", 1)
        horizon = self.candidate.horizon
        return arms if horizon is None else max(2, min(arms, int(horizon // (2 * max(each, 1)))))

    def _around_commitment(
        self, arms: int, horizon: int, steps: int, params: Params
    ) -> tuple[int, int, Params]:
        """A horizon and a number of steps that reach well past the exploration."""
        if "n" in params and "n" not in self.given and self.candidate.horizon:
            params = {"n": max(1, min(params["n"], horizon // (2 * arms)))}
        values = params or self.given or self._known()
        if "n" not in values and "delta" in values and 0 < values["delta"] < 1:
            horizon = self.candidate.horizon or max(horizon, 30 * arms)
            n = self.task.syllabus.policy(arms, horizon, {"delta": values["delta"]}).forced_pulls
            takes_n = "n" in self.candidate.parameters and self.candidate.parameters["n"].settable
            return horizon, max(steps, 2 * arms * n + 10), {"n": n} if takes_n and not params else params
        written = [value for value in self.candidate.constants if value <= 200 and value % 1 == 0]
        steps = max(steps, 2 * arms * int(values.get("n") or max([10, *written])) + 10)
        return self.candidate.horizon or max(horizon, steps), steps, params
