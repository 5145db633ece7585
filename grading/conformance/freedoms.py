"""The ways in which correct code may differ, and the grey areas on which a teacher may rule."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ...formulas.parser import parse_term
from ...formulas.terms import substitute
from ...reference import IndexPolicy
from ...reference.policies.explore_then_commit import best_length
from ...reference.rules.written.terms import Estimating
from . import variants
from .rule import ChoiceRule
from .syllabus import Syllabus
from .traits import EXPLORES, Trait

Ways = Callable[[ChoiceRule, Sequence[float]], Iterable[ChoiceRule]]

SEARCH_TOLERANCE = 0.01
NEEDS_ONE = ("start", "clock")  # in every other matter, code may simply follow the definition


@dataclass(frozen=True)
class Freedom:
    """`ways` gives the rules that take this freedom, from a rule and the numbers written in the code."""

    name: str
    meaning: str
    accepted: bool
    traits: Trait
    matter: str
    ways: Ways

    def applies_to(self, syllabus: Syllabus) -> bool:
        return bool(self.traits & syllabus.traits)


def _warm_start(rule: ChoiceRule, _: Sequence[float]) -> Iterator[ChoiceRule]:
    yield variants.warm_started(rule)
    if rule.traits & EXPLORES and rule.traits & Trait.INDEX:
        yield variants.starting_from(rule, math.inf)


def _optimistic_start(rule: ChoiceRule, constants: Sequence[float]) -> Iterator[ChoiceRule]:
    written = [value for value in constants if 0 < value <= 10][:8]
    return (variants.starting_from(rule, value) for value in dict.fromkeys([1.0, 0.5, *written]))


def _clock(first: int) -> Ways:
    return lambda rule, _: [replace(rule, clock=first)]


def _early_repeat(rule: ChoiceRule, _: Sequence[float]) -> list[ChoiceRule]:
    return [replace(rule if rule.model else variants.starting_from(rule, math.inf), judged_from=2)]


def _earlier_baseline(rule: ChoiceRule, _: Sequence[float]) -> Iterator[ChoiceRule]:
    """The average of the earlier rewards alone. In the first round it is 0, or that round's reward."""
    terms = rule.terms
    assert isinstance(terms, Estimating)
    for first in ("0", "reward"):
        earlier = {"average": parse_term(f"((t + 1)*average - reward)/max(t, 1) + max(1 - t, 0)*{first}")}
        yield rule.edited(memory={name: substitute(term, earlier) for name, term in terms.memory.items()})


def _rounded_length(rule: ChoiceRule, _: Sequence[float]) -> Iterator[ChoiceRule]:
    def rounded(by: Callable[[float], int]) -> Callable[[IndexPolicy], IndexPolicy]:
        def change(policy: IndexPolicy) -> IndexPolicy:
            if policy.name != "explore-then-commit" or "delta" not in policy.params:
                return policy
            length = by(best_length(policy.arms, policy.horizon, policy.params["delta"]))
            return policy.relabelled(warm_start=max(1, min(length, policy.forced_pulls)))

        return change

    return (rule.changed(rounded(by)) for by in (math.floor, round))


def _constant_step(rule: ChoiceRule, constants: Sequence[float]) -> Iterator[ChoiceRule]:
    steps = dict.fromkeys([0.1, *(value for value in constants if 0 < value < 1)])
    return (variants.with_step_size(rule, step) for step in steps)


def _any_bonus_constant(rule: ChoiceRule, constants: Sequence[float]) -> Iterator[ChoiceRule]:
    """A number in the code may stand outside the root or inside it, with UCB1's 2 or in its place."""
    written = [value for value in (1.0, 2.0, *constants) if 0 < value <= 10]
    scales = [scale / root for c in written for scale in (c, math.sqrt(c)) for root in (1, math.sqrt(2))]
    return (variants.with_bonus_scale(rule, scale) for scale in dict.fromkeys(scales))


def _bonus_count_plus_one(rule: ChoiceRule, _: Sequence[float]) -> list[ChoiceRule]:
    shifted = variants.with_bonus_count(rule, 1)
    return [shifted, variants.without_warm_start(shifted)]


_ALL = (
    Freedom(
        "prior-start", "Thompson sampling starts from its prior", True, Trait.PRIOR, "start",
        lambda rule, _: [rule],
    ),
    Freedom(
        "warm-start", "Each arm is tried once first, in any order", True,
        Trait.FREE_START | Trait.PRIOR, "start", _warm_start,
    ),
    Freedom(
        "zero-start", "Estimates start at 0, with no warm start", True, Trait.FREE_START, "start",
        lambda rule, _: [variants.starting_from(rule, 0.0)],
    ),
    Freedom(
        "optimistic-start", "Estimates start at some positive value, with no warm start", True,
        Trait.FREE_START, "start", _optimistic_start,
    ),
    Freedom("time-from-zero", "t is the number of completed pulls", True, Trait.CLOCK, "clock", _clock(0)),
    Freedom("time-from-one", "t is the number of the round", True, Trait.CLOCK, "clock", _clock(1)),
    Freedom(
        "time-plus-one", "t counts from 1, and the formula adds 1", True, Trait.CLOCK, "clock", _clock(2),
    ),
    Freedom(
        "log-horizon", "ln T stands in place of ln t", False, Trait.LOG_TIME, "clock",
        lambda rule, _: [rule.timed(lambda _, history: history.horizon)],
    ),
    Freedom(
        "early-repeat", "Round 2 may repeat an arm, since ln 1 = 0 leaves no bonus", True,
        Trait.EARLY_REPEAT, "first-rounds", _early_repeat,
    ),
    Freedom(
        "untried-index-one", "An untried arm has the index 1, the most that KL-UCB gives", True,
        Trait.SEARCH, "first-rounds",
        lambda rule, _: [replace(variants.starting_from(rule, 1.0), judged_from=2)],
    ),
    Freedom(
        "bonus-count-plus-one", "The bonus divides by N + 1", False, Trait.BONUS, "count",
        _bonus_count_plus_one,
    ),
    Freedom(
        "any-bonus-constant", "The bonus has a constant of the student's choice", False,
        Trait.BONUS, "constant", _any_bonus_constant,
    ),
    Freedom(
        "optimism-as-sample", "The optimistic start counts as one sample", False, Trait.OPTIMISM, "estimate",
        lambda rule, _: [rule.fixing(n0=1.0)] if "n0" in rule.syllabus.parameters else [],
    ),
    Freedom(
        "constant-step", "Estimates move by a constant step size", False, Trait.MEANS, "estimate",
        _constant_step,
    ),
    Freedom(
        "earlier-baseline", "The baseline averages the earlier rewards, without the latest", True,
        Trait.BASELINE, "baseline", _earlier_baseline,
    ),
    Freedom(
        "rounded-length", "The lecture's N is rounded down or to the nearest, not up", True,
        Trait.COMMIT, "length", _rounded_length,
    ),
    Freedom(
        "commit-redraws-ties", "Each committed round draws again among the tied arms", False,
        Trait.COMMIT, "commit", lambda rule, _: [replace(rule, redraws_ties=True)],
    ),
    Freedom(
        "search-tolerance", f"KL-UCB's search stops within {SEARCH_TOLERANCE} of the index", True,
        Trait.SEARCH, "search", lambda rule, _: [replace(rule, slack=SEARCH_TOLERANCE)],
    ),
    Freedom(
        "fixed-ties", "Ties are broken in any way, such as by the first index", True, Trait.TIES, "ties",
        lambda rule, _: [replace(rule, random_ties=False)],
    ),
)  # fmt: skip
FREEDOMS = {freedom.name: freedom for freedom in _ALL}


def legitimate(
    rules: Sequence[ChoiceRule], accepted: Collection[str], constants: Sequence[float]
) -> list[ChoiceRule]:
    """Every combination of the accepted freedoms, plainest first. One of them must explain everything."""
    has_ties = FREEDOMS["fixed-ties"].applies_to(rules[0].syllabus)
    combined = [replace(rule, random_ties=has_ties and "fixed-ties" not in accepted) for rule in rules]
    taken = [freedom for freedom in _ALL if freedom.name in accepted and freedom.matter != "ties"]
    for matter, freedoms in groupby(taken, key=lambda freedom: freedom.matter):
        combined = ([] if matter in NEEDS_ONE else combined) + [
            replace(way, conventions=(*rule.conventions, freedom.name))
            for freedom in freedoms
            for rule in combined
            for way in freedom.ways(rule, constants)
        ]
    return combined
