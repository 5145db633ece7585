"""A hypothesis about what some code does: the task's rule, perhaps with a few things changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from ...formulas.terms import var
from ...reference import IndexPolicy, Policy, State, Terms
from ...reference.rules.written.general import EliminationPolicy, WeightPolicy
from .expectation import IMPOSSIBLE, TINY_COUNT, Permitted, by_chances, by_solution, highest
from .history import Mask, PlayHistory
from .model import RunningModel
from .rewards import Reals
from .syllabus import Edits, Syllabus, edited_terms
from .traits import RANDOM, Trait

Value = Any  # a parameter's value, a function from the history to one, or None for its default
Change = Callable[[Any], Policy]
Recall = Callable[[PlayHistory], tuple[Reals, Reals]]
Distortion = Callable[[Reals, PlayHistory], Reals]
TieBreak = Literal["first", "last", "uniform"]
Spread = Callable[[PlayHistory], Reals]
Time = Callable[[Reals, PlayHistory], Reals | float]


@dataclass(frozen=True, eq=False)
class ChoiceRule:
    syllabus: Syllabus
    own: Mapping[str, Value] = field(default_factory=dict[str, Value])
    """Parameters that the code fixes, whatever it is given."""
    model: RunningModel | None = None
    edits: Edits = ()
    changes: tuple[Change, ...] = ()
    """What is then done to the built policy."""
    recall: Recall | None = None
    """The totals and counts that the code believes in."""
    clock: int | None = None
    """What the code adds to the number of completed pulls, if that may differ from the rule."""
    time: Time | None = None
    """What the code takes for t, given the t that it should take. It may differ between arms."""
    rank: Distortion | None = None
    """What the code maximises, given the indices, or the chances if there are none."""
    rate: Distortion | None = None
    """How often the code explores, given how often it should."""
    spread: Spread | None = None
    """The chance of each arm when exploring, unless it is the greedy one."""
    never_draws: bool = False
    """It maximises where it should draw by chances."""
    untried_first: bool = False
    judged_from: int = 0
    slack: float = 0.0
    redraws_ties: bool = False
    random_ties: bool = False
    tie_break: TieBreak | None = None
    """Pins down exact ties, so that a rule under which all arms tie does not explain just anything."""
    conventions: tuple[str, ...] = ()

    def edited(self, **terms: Any) -> Self:
        frozen = {name: tuple(new.items()) if isinstance(new, dict) else new for name, new in terms.items()}
        return replace(self, edits=tuple((dict(self.edits) | frozen).items()))

    def changed(self, change: Change) -> Self:
        return replace(self, changes=(*self.changes, change))

    def ranking(self, rank: Distortion) -> Self:
        return replace(self, rank=rank)

    def recalling(self, recall: Recall) -> Self:
        return replace(self, recall=recall)

    def timed(self, time: Time) -> Self:
        return replace(self, time=time)

    def exploring(self, rate: Distortion) -> Self:
        return replace(self, rate=rate)

    def spreading(self, spread: Spread) -> Self:
        return replace(self, spread=spread)

    def fixing(self, **own: Value) -> Self:
        return replace(self, own={**self.own, **own})

    @property
    def traits(self) -> Trait:
        return self.syllabus.traits

    @property
    def terms(self) -> Terms | None:
        return edited_terms(terms, self.edits) if (terms := self.syllabus.terms) and self.edits else terms

    def params(self, history: PlayHistory) -> dict[str, Any]:
        """The values of the parameters. The constants of a model solution are not shown."""
        own: dict[str, Any] = {
            name: value(history) if callable(value) else value for name, value in self.own.items()
        }
        params = {**history.params, **({} if self.model else own)}
        if self._sets_length(params):
            return {"n": max(1, int(params["n"]))}
        return {name: value for name, value in params.items() if value is not None}

    def _sets_length(self, params: Mapping[str, Any]) -> bool:
        return "n" in params and self.syllabus.name == "explore-then-commit"

    def built(self, history: PlayHistory) -> Policy:
        params = self.params(history)
        key = history.arms, history.horizon, repr(params)
        if key not in self._policies:
            # The code's own n may outlast the horizon, which the definition refuses.
            length = params["n"] if self._sets_length(params) else None
            values = {"n": 1} if length else params
            policy = self.syllabus.policy(history.arms, history.horizon, values, self.edits)
            policy = policy.relabelled(warm_start=length) if length else policy
            for change in self.changes:
                policy = change(policy)
            self._policies[key] = policy
        return self._policies[key]

    @cached_property
    def _policies(self) -> dict[object, Policy]:
        return {}

    def expect(self, history: PlayHistory) -> Permitted:
        with np.errstate(all="ignore"):
            if self.model:
                replayed = self.model.replayed(history, self.own, self.clock)
                habits, warm_start = self.model.habits(history, self.own), replayed.warm_start
                indices, best, others = by_solution(replayed, habits, history, self._tolerance)
            else:
                policy = self.built(history)
                indices, best, others = self._by_policy(policy, history)
                warm_start = policy.forced_pulls
        starting = history.t < warm_start * history.arms
        if self.model and not self.model.habits(history, self.own).commits:
            starting = history.pulls.min(axis=1) < warm_start
        best[starting] = history.pulls[starting] < warm_start  # in any order
        unjudged = (history.t < max(self.judged_from, self.syllabus.grace)) | ~history.judged
        best[unjudged] = True
        others = np.where(best | starting[:, None], 0.0, others)
        opening = starting if warm_start else history.t < history.arms
        return Permitted(indices, best, others, opening, unjudged | starting)

    @property
    def _tolerance(self) -> float:
        return self.slack + self.syllabus.tolerance

    def _by_policy(self, policy: Policy, history: PlayHistory) -> tuple[Reals, Mask, Reals]:
        state = history.state_of(policy)
        if self.recall:
            totals, pulls = self.recall(history)
            state = replace(state, totals=totals, pulls=pulls)
        t = state.t + (0 if self.clock is None else self.clock - self.syllabus.clock)
        if self.time:
            t = np.asarray(self.time(t, history), np.float64)
            t = t if t.ndim else np.full(len(history), t)
        state = replace(state, t=t)
        if (scores := _scores(policy, state)) is not None:
            return self._by_index(policy, history, state, scores)
        if isinstance(policy, EliminationPolicy):
            return np.full(state.pulls.shape, np.nan), policy.due(state), np.zeros(state.pulls.shape)
        chances = (policy.relabelled(warm_start=0) if policy.forced_pulls else policy).chances(state)
        if self.never_draws:
            return self._by_index(policy, history, state, chances)
        if not self.traits & RANDOM:
            return chances, chances > 0, np.zeros(chances.shape)
        if self.traits & Trait.TIES and isinstance(policy, WeightPolicy):
            means = np.nan_to_num(policy.value(var("mean"), state), nan=np.inf)
            return chances, *by_chances(chances, highest(means, state.pulls, history, self._tolerance))
        return chances, *by_chances(chances)

    def _by_index(
        self, policy: Policy, history: PlayHistory, state: State, scores: Reals
    ) -> tuple[Reals, Mask, Reals]:
        untried = (
            np.inf if self.untried_first else policy.initial if isinstance(policy, IndexPolicy) else scores
        )
        indices = np.where(state.pulls == 0, untried, scores)
        indices = np.where(np.isnan(indices), np.inf, indices)  # as `numpy.argmax` sees it
        if self.rank:
            indices = self.rank(indices, history)
        divides = not self.traits & Trait.STEP or self.traits & Trait.BONUS  # by a count, which needs a guard
        pulls = state.memory.get("N", state.pulls)
        best = highest(indices, pulls, history, self._tolerance, TINY_COUNT if divides else 0.0)
        if policy.keeps_its_choice:
            since = np.maximum(history.t - policy.forced_pulls * history.arms, 0)
            moment = history.rows - since
            indices, best = indices[moment], best[moment]
            if not self.redraws_ties:
                best[since > 0] = history.picked[moment[since > 0]]
        rate = np.fmin(policy.exploration(state.t if state.t.ndim == 1 else history.t), 1)  # 0/0 counts as 1
        rate = np.clip(self.rate(rate, history) if self.rate else rate, 0, 1)[:, None]
        spread = self.spread(history) if self.spread else 1 / history.arms
        others = np.where(rate < IMPOSSIBLE, 0.0, rate) * spread
        if self.tie_break:
            # Other ties may be broken by rounding, in a way that follows no pattern.
            whole = indices == np.floor(indices)
            exact = (indices == indices.max(axis=1, keepdims=True)) & ((state.totals == 0) | whole)
            best, others = self._break_ties(history, best & exact, best, others, 1 - rate)
        return indices, best, others

    def _break_ties(
        self, history: PlayHistory, tied: Mask, best: Mask, others: Reals, exploiting: Reals
    ) -> tuple[Mask, Reals]:
        assert self.tie_break
        arms = np.arange(history.arms)
        order = {"first": -arms, "last": arms, "uniform": history.means}
        losers = tied & (arms != np.where(tied, order[self.tie_break], -np.inf).argmax(axis=1)[:, None])
        if self.tie_break == "uniform":
            others = others + losers * exploiting / np.maximum(tied.sum(axis=1, keepdims=True), 1)
        return best & ~losers, others


def _scores(policy: Policy, state: State) -> Reals | None:
    """The policy's indices. Where each arm has a t of its own, it is scored as a bandit of one arm."""
    if state.t.ndim == 1:
        return policy.scores(state)
    memory = {name: values.reshape(-1, 1) for name, values in state.memory.items()}
    apart = State(state.t.ravel(), state.totals.reshape(-1, 1), state.pulls.reshape(-1, 1), memory)
    scores = policy.scores(apart)
    return None if scores is None else scores.reshape(state.t.shape)
