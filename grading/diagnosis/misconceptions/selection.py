"""Mistakes in picking an arm from the indices."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...conformance import variants
from ...conformance.history import Ints, Mask, PlayHistory
from ...conformance.rewards import Reals
from ...conformance.rule import ChoiceRule
from ...conformance.traits import Trait
from ..case import CaseFile
from ..misconception import Misconception, Suspects, Tier


def _either_start(rule: ChoiceRule) -> tuple[ChoiceRule, ChoiceRule]:
    """With the warm start apart from the faulty scan, or going through it."""
    return rule, rule if rule.traits & Trait.COMMIT else rule.changed(
        lambda policy: policy.relabelled(warm_start=0)
    )


def _last(where: Mask) -> Ints:
    """The last arm for which this holds, or arm 0."""
    return (where * np.arange(where.shape[1])).max(axis=1)


def _blind(rule: ChoiceRule, case: CaseFile) -> Iterator[tuple[ChoiceRule, str]]:
    """Rules whose estimates are the same for all arms."""
    if case.traits & Trait.BONUS:
        yield rule.recalling(lambda h: (0 * h.totals, h.pulls)), "only the bonus counts"
    yield variants.picking(rule, lambda indices, _: np.zeros(len(indices), np.int64)), "arm 0 always wins"
    yield rule.exploring(lambda rate, _: np.ones(len(rate))), "the arm is drawn at random"


@Misconception(
    "true-means-peek",
    Trait.INDEX,
    "The choice depends on the true means.",
    "The policy may use only the rewards that it has seen. The true means are for measuring regret.",
    tier=Tier.DECISIVE,
    check="true-means",
).modelled_by
def true_means_peek(rule: ChoiceRule, case: CaseFile) -> Suspects:
    def shown(history: PlayHistory) -> Reals:
        return np.zeros(history.pulls.shape) + (history.trial.episode.means or 0.0)

    if case.examination.candidate.sees_means:
        says = "We showed the code true means that had nothing to do with its rewards, and it followed them."
        yield rule.ranking(lambda _, h: shown(h)), says
        yield rule.recalling(lambda h: (shown(h) * h.pulls, h.pulls)), says
        seeded = rule.ranking(lambda indices, h: np.where(h.pulls > 0, indices, shown(h)))
        yield variants.warm_started(seeded, 0), says


_ALIASED = Misconception(
    "aliased-arm-state",
    Trait.ANY,
    "All arms share one object, so each reward is credited to every arm.",
    "[[]] * k repeats one list k times. Build a new one for each arm.",
    clue=r"\[\s*(\[[^\]\n]*\]|\{[^}\n]*\}|(?!float|int)[\w.]+\([^\n]*\))\s*\]\s*\*|fromkeys\([^\n]*,\s*[\[{]",
    needs_clue=True,
    tier=Tier.PATTERN,
)


@replace(_ALIASED, traits=Trait.PRIOR).modelled_by
def aliased_posteriors(rule: ChoiceRule, _: CaseFile) -> Suspects:
    yield rule.recalling(lambda h: (0 * h.totals, 0 * h.pulls)), "Every arm is equally likely in every round."


@replace(_ALIASED, traits=Trait.MEANS).modelled_by
def aliased_arm_state(rule: ChoiceRule, case: CaseFile) -> Suspects:
    def pooled(history: PlayHistory) -> tuple[Reals, Reals]:
        everything = (history.totals.sum(axis=1) + history.rewards) / (history.t + 1)
        return everything[history.latest] * history.pulls, history.pulls

    yield rule.recalling(pooled), "The pulled arm's estimate becomes the mean of all arms' rewards."
    for started in _either_start(rule) if case.traits & Trait.INDEX else ():
        for blind, effect in _blind(started, case):
            yield blind, f"The arms cannot be told apart: {effect}."
        last = variants.picking(started, lambda indices, h: np.full(len(indices), h.arms - 1))
        yield last, "The arms cannot be told apart: the last always wins."


_SCAN = Misconception(
    "argmax-scan-broken",
    Trait.INDEX,
    "The search for the highest index does not find it.",
    "Keep both the best value so far and its arm, start them afresh each round, and visit every arm.",
    # A loop that compares with a best value, and does not go on to raise it.
    clue=r"for [^\n]*\n(?:[^\n]*\n){0,5}\s*if (?![^\n]*(?:rand|eps))[^\n]* >=? ([A-Za-z_][\w.]*):\n"
    r"(?!(?:[^\n]*\n){0,2}[^\n]*\b\1\b[^\n=]*= )",
)


@replace(_SCAN, tier=Tier.PATTERN).modelled_by
def always_the_last_arm(rule: ChoiceRule, _: CaseFile) -> Suspects:
    for started in _either_start(rule):
        last = variants.picking(started, lambda _, h: np.full(len(h), h.arms - 1))
        yield last, "The scan always ends on the last arm."


@_SCAN.modelled_by
def argmax_scan_broken(rule: ChoiceRule, _: CaseFile) -> Suspects:
    def record_holder(indices: Reals, history: PlayHistory) -> Ints:
        holder = indices.argmax(axis=1)
        top = np.where(history.t < history.arms, -np.inf, indices.max(axis=1))
        for span in history.spans():
            record = top[span] > np.append(-np.inf, np.maximum.accumulate(top[span])[:-1])
            holder[span] = holder[span][np.maximum.accumulate(record * np.arange(len(record)))]
        return holder

    picks: dict[str, variants.Pick] = {
        "ends on the last arm with a positive index": lambda x, _: _last(x > 0),
        "ends on the last arm that beats arm 0": lambda x, _: _last(x > x[:, :1]),
        "ends on the last arm that is no worse than arm 0": lambda x, _: _last(x >= x[:, :1]),
        "stops at the first arm that beats arm 0": lambda x, _: (x > x[:, :1]).argmax(axis=1),
        "stops at the first arm with a positive index": lambda x, _: (x > 0).argmax(axis=1),
        "compares each arm with its neighbour only": lambda x, _: _last(x > np.roll(x, 1, axis=1)),
        "keeps its best value from earlier rounds": record_holder,
        "returns the arm before the best one": lambda x, h: (x.argmax(axis=1) - 1) % h.arms,
    }
    for started in _either_start(rule):
        for name, pick in picks.items():
            yield variants.picking(started, pick), f"The scan {name}."
        for name, arm in (("last", -1), ("first", 0)):

            def skipping(indices: Reals, history: PlayHistory, arm: int = arm) -> Reals:
                return np.where(np.arange(history.arms) == arm % history.arms, -np.inf, indices)

            yield started.ranking(skipping), f"The scan never looks at the {name} arm."
    yield rule.ranking(lambda x, _: -x), "Every choice is of an arm with the lowest index."
    floored = rule.ranking(lambda x, _: np.where((x > 0).any(axis=1, keepdims=True), x, 0.0))
    yield floored, "The scan starts from a best value of 0, and so fails when every index is negative."


_CONFUSED = Misconception(
    "index-value-confusion",
    Trait.INDEX,
    "The position of the maximum is used as if it were its value, or the reverse.",
    "argmax gives an arm, and max gives a value. Compare estimates with the value.",
    clue=r"==\s*[\w.]*argmax\(|int\(\s*[\w.]*\bmax\(|(?s:(\w+) = [\w.]*argmax\(.*\] [>=]= \1\b)"
    r"|for (\w+) in range[^\n]*\n(?:[^\n]*\n){0,2}\s*if [^\n]*>=? (\w+):\n\s+\3 = \2\b",
)


@_CONFUSED.modelled_by
def index_value_confusion(rule: ChoiceRule, case: CaseFile) -> Suspects:
    def against_position(indices: Reals, _: PlayHistory, compare: np.ufunc) -> Reals:
        kept = compare(indices, indices.argmax(axis=1)[:, None])
        return np.where(kept.any(axis=1, keepdims=True), variants.any_of(kept), indices)

    def scan(indices: Reals, history: PlayHistory) -> Ints:
        best = np.zeros(len(indices), np.int64)
        for arm in range(history.arms):
            best[indices[:, arm] > best] = arm
        return best

    # The second permits nearly every arm, so it would fit many another mistake.
    comparisons = (("equals", np.equal), ("reaches", np.greater_equal))
    for verb, compare in comparisons[: 1 + _CONFUSED.has_clue(case.source)]:
        compared = rule.ranking(partial(against_position, compare=compare))
        yield compared, f"It picks an arm whose estimate {verb} the best arm's number."
    yield (
        variants.picking(rule, scan),
        "The scan compares each estimate with the number of the best arm so far.",
    )
    if "max(" in case.source:
        as_arm = variants.picking(rule, lambda x, h: np.minimum(x.max(axis=1), h.arms - 1).astype(np.int64))
        yield as_arm, "The highest value itself is used as the arm."


_UNUSED = Misconception(
    "estimates-unused",
    Trait.INDEX,
    "The choice reads something other than the estimates.",
    "Check that the array you update is the one that you maximise.",
    tier=Tier.SCOPE,
)


@replace(_UNUSED, traits=Trait.FREE_START | Trait.COMMIT, tier=Tier.PATTERN).modelled_by
def always_the_first_arm(rule: ChoiceRule, _: CaseFile) -> Suspects:
    first = variants.picking(rule, lambda _, h: np.zeros(len(h), np.int64))
    yield first, "The rewards make no difference: the greedy choice is always arm 0."


@_UNUSED.modelled_by
def estimates_unused(rule: ChoiceRule, case: CaseFile) -> Suspects:
    for blind, effect in _blind(rule, case):
        yield blind, f"The rewards make no difference: {effect}."
    # An estimate that only grows has the same effect as a count.
    maximises_counts = any(
        f"max({n}" in case.source for n in re.findall(r"([\w.]+)\[.*\] \+= 1$", case.source, re.M)
    )
    if maximises_counts and not case.traits & Trait.COMMIT:  # whose counts are all equal
        yield rule.ranking(lambda _, h: h.pulls.copy()), "The arm that was pulled most always wins."
    if case.traits & Trait.BONUS:
        yield (
            rule.recalling(lambda h: (h.latest_rewards * h.pulls, h.pulls)),
            "The latest reward stands for the mean.",
        )
