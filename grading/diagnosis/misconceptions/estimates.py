"""Mistakes in keeping each arm's count and mean."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ...conformance import variants
from ...conformance.history import PlayHistory
from ...conformance.rewards import Reals
from ...conformance.rule import ChoiceRule
from ...conformance.traits import Trait
from ..case import CaseFile
from ..misconception import Misconception, Suspects, Tier


def _believing(rule: ChoiceRule, mean: Callable[[PlayHistory], Reals]) -> ChoiceRule:
    return rule.recalling(lambda h: (mean(h) * h.pulls, h.pulls))


@Misconception(
    "mean-count-plus-one",
    Trait.MEANS,
    "The mean divides by N + 1.",
    "After an arm's first reward, its mean should equal that reward. Is the count raised twice?",
    clue=r"/ \([^\n]* \+ 1(\.0)?\)",
).modelled_by
def mean_count_plus_one(rule: ChoiceRule, _: CaseFile) -> Suspects:
    shrunk = _believing(rule, lambda h: h.totals / (h.pulls + 1))
    yield shrunk, "The choices follow the estimate sum / (N + 1)."
    if "n0" in rule.syllabus.parameters:
        yield rule.fixing(n0=1.0), "The estimate moves by a step of 1/(N + 1)."


_PHANTOM = Misconception(
    "phantom-first-pull",
    Trait.MEANS,
    "Each arm starts with a count, but with no real reward to go with it.",
    "Start the counts at 0, and count a pull only when its reward is recorded.",
    clue=r"(?i)(count|cnt|pull|play|visit|tri|times|num|select|\b[nk]\w?\b|_[nk]\b|\b[nk]_)\w* = "
    r"([\w.]*ones(_like)?\([^\n*]*\)\n|\[\s*1\.?0?\s*\]\s*\*|\[\s*1\.?0?\s+for\b)",
)


@_PHANTOM.modelled_by
def phantom_first_pull(rule: ChoiceRule, case: CaseFile) -> Suspects:
    if "n0" in rule.syllabus.parameters:
        yield rule.fixing(n0=1.0), "The optimistic start stays in the mean, as if it were a reward."
    for reward in (0.0, 1.0, 0.5):
        padded = rule.recalling(lambda h, reward=reward: (h.totals + reward, h.pulls + 1))
        says = f"The choices are those of arms that each begin with one pull that paid {reward:g}."
        for started in (variants.warm_started(padded, 0), padded):
            yield started, says
            if case.traits & Trait.LOG_TIME:
                yield started.timed(lambda t, h: t + h.arms), says


@replace(_PHANTOM, tier=Tier.BROAD, needs_clue=True).modelled_by
def first_reward_invented(rule: ChoiceRule, _: CaseFile) -> Suspects:
    def possible(indices: Reals, history: PlayHistory) -> Reals:
        reach = 0.5 / (history.pulls + 1)
        return variants.any_of(indices + reach >= (indices - reach).max(axis=1, keepdims=True) - 1e-9)

    padded = variants.warm_started(rule, 0).recalling(lambda h: (h.totals + 0.5, h.pulls + 1))
    says = "The choices are those of arms that each begin with a made-up reward."
    yield padded.timed(lambda t, h: t + h.arms).ranking(possible), says


@replace(_PHANTOM, tier=Tier.FITTED).modelled_by
def first_reward_lost(rule: ChoiceRule, _: CaseFile) -> Suspects:
    """Tried late: greedy code that loses these rewards looks like any other that never changes arm."""
    forgetful = variants.with_rewards(rule, lambda h: h.rewards * (h.pulls[h.picked] > 0))
    yield forgetful, "Each arm's first pull is counted, but its reward is not recorded."


@Misconception(
    "sum-not-mean",
    Trait.MEANS,
    "Arms are ranked by their total reward.",
    "Divide each arm's total by its count, or the arm that is pulled most will always look best.",
    clue=r"(?s)^(?!.*(/|mean\(|average\()).*\] \+= [A-Za-z]",
).modelled_by
def sum_not_mean(rule: ChoiceRule, case: CaseFile) -> Suspects:
    yield _believing(rule, lambda h: h.totals), "The choices follow each arm's sum of rewards."
    if case.traits & Trait.OPTIMISM:
        piled = _believing(rule, lambda h: h.totals + getattr(rule.built(h), "initial", 0.0))
        yield piled, "The choices follow the optimistic value plus each arm's sum of rewards."


@Misconception(
    "mean-over-total-time",
    Trait.MEANS,
    "The mean divides by the round number, not by the arm's own count.",
    "An arm's mean depends only on its own rewards and on how often that arm was pulled.",
    clue=r"/=?\s*(max|float)?\(?\s*(1, )?(self\.)?_?"
    r"([ti]|\w*(step|time|round|clock|total|iter|trial)\w*)\b(?!\[)|/ [\w.]*\bsum\(",
).modelled_by
def mean_over_total_time(rule: ChoiceRule, _: CaseFile) -> Suspects:
    def stepping(
        history: PlayHistory, first: int, update: Callable[[float, float, float, int], float]
    ) -> Reals:
        start = getattr(rule.built(history), "initial", 0.0)
        means, now = np.empty(history.pulls.shape), [0.0]
        rows = zip(history.t.tolist(), history.chosen.tolist(), history.rewards.tolist(), strict=True)
        for row, (t, arm, reward) in enumerate(rows):
            now = now if t else [start if np.isfinite(start) else 0.0] * history.arms
            means[row] = now
            now[arm] = update(now[arm], reward, history.totals[row, arm] + reward, t + first)
        return means

    for first in (0, 1):
        yield (
            _believing(rule, lambda h, first=first: h.totals / (h.t[:, None] + first)),
            "The estimate is sum / t.",
        )
    for first in (1, 2):
        stepped = partial(stepping, first=first, update=lambda mean, reward, _, t: mean + (reward - mean) / t)
        yield _believing(rule, stepped), "The estimate moves by a step of 1/t."
    stored = partial(stepping, first=1, update=lambda _, __, total, t: total / t)
    yield _believing(rule, stored), "The estimate is set to sum / t whenever the arm is pulled."


@Misconception(
    "cumulative-reward-update",
    Trait.MEANS,
    "The running total is fed to the update in place of the reward.",
    "Update the arm with the reward of this round alone.",
    tier=Tier.SCOPE,
    clue=r"(?s)\s([\w.]+) \+= [A-Za-z].*(\(\1 - |\] \+= \1\b|update\w*\([^\n]*\b\1\)|append\(\1\))",
).modelled_by
def cumulative_reward_update(rule: ChoiceRule, _: CaseFile) -> Suspects:
    overall = variants.with_rewards(rule, lambda h: h.totals.sum(axis=1) + h.rewards)
    yield overall, "Each update uses the total of all rewards so far."
    yield (
        variants.with_rewards(rule, lambda h: h.totals[h.picked] + h.rewards),
        "Each update uses the arm's total so far.",
    )


@Misconception(
    "binary-reward-assumed",
    Trait.MEANS,
    "Rewards are collapsed to 0 or 1.",
    "Add the reward itself to the arm's total: a reward can be 0.3.",
    check="reward-values",
    clue=r"(?i)\bif\s+(r|x|\w*rew\w*)\s*(:|==|>)|\b(r|\w*rew\w*) (==|>=?) [01]",
).modelled_by
def binary_reward_assumed(rule: ChoiceRule, _: CaseFile) -> Suspects:
    yield (
        variants.with_rewards(rule, lambda h: 1.0 * (h.rewards == 1)),
        "Only a reward of exactly 1 is counted.",
    )
    yield variants.with_rewards(rule, lambda h: 1.0 * (h.rewards != 0)), "Any reward but 0 is counted as 1."
    yield variants.with_rewards(rule, lambda h: 1.0 * (h.rewards > 0)), "Any positive reward is counted as 1."
    yield variants.with_rewards(rule, lambda h: 1.0 * (h.rewards > 0.5)), "Rewards are rounded to 0 or 1."
    yield variants.with_rewards(rule, lambda h: 1.0 * (h.rewards >= 0.5)), "Rewards are rounded to 0 or 1."


@Misconception(
    "integer-truncation",
    Trait.MEANS,
    "Sums or means are cut down to whole numbers.",
    "Look for an array of integers, or for //. NumPy drops the fraction of whatever is stored in one.",
    tier=Tier.SCOPE,
    clue=r"(dtype\s*=|astype\()\s*['\"]?(np\.|numpy\.)?int|,\s*int\)|\.full\(|_like\(|array\(\s*\[\s*\w+\s*(\]|for)"
    r"|\.repeat\(|//|\] \+?= int\(",
).modelled_by
def integer_truncation(rule: ChoiceRule, _: CaseFile) -> Suspects:
    running = variants.with_update(rule, lambda mean, reward, count: int(mean + (reward - mean) / count))
    yield running, "The running mean loses its fraction at every update."
    yield _believing(rule, lambda h: np.trunc(h.totals / h.pulls)), "The mean loses its fraction."
    yield (
        variants.with_rewards(rule, lambda h: np.trunc(h.rewards)),
        "The sum loses the fraction of each reward.",
    )
    yield rule.ranking(lambda indices, _: np.trunc(indices)), "The index loses its fraction."


_TRUNCATED = Misconception(
    "history-truncated",
    Trait.MEANS,
    "Old rewards are dropped from the mean.",
    "The mean covers every reward that the arm has paid. A total and a count are all that you need to keep.",
    check="long-run",
    clue=r"maxlen|\.pop\(0\)|popleft|\[-[\w.]+:\]|\bdel ",
)


@replace(_TRUNCATED, tier=Tier.BROAD, needs_clue=True).detected_by
def history_cut_somehow(case: CaseFile) -> str | None:
    sizes = (int(value) for value in sorted(case.constants, reverse=True) if 50 <= value <= 2000)
    size = next(filter(case.begins_right, sizes), None)
    return (
        f"The first {size} rounds are always right, and the code drops entries of a list." if size else None
    )


@_TRUNCATED.modelled_by
def history_truncated(rule: ChoiceRule, case: CaseFile) -> Suspects:
    for size in sorted({int(value) for value in case.constants if 5 <= value <= 2000}):
        recent = partial(variants.recent_rewards, size=lambda _, size=size: size)
        says = f"The mean covers only an arm's last {size} rewards."
        yield _believing(rule, lambda h, recent=recent: np.nan_to_num(np.divide(*recent(h)))), says
        if case.traits & Trait.BONUS:
            short = rule.recalling(recent)
            yield short, says
            yield short.timed(lambda t, h, size=size: t - np.maximum(h.pulls - size, 0).sum(axis=1)), says


@Misconception(
    "constant-step-size",
    Trait.MEANS,
    "The estimate moves by a constant step, so it is not the sample mean.",
    "For the sample mean, the step is one over the arm's count.",
    tier=Tier.SCOPE,
).modelled_by
def constant_step_size(rule: ChoiceRule, case: CaseFile) -> Suspects:
    for step in sorted({0.1, *(value for value in case.constants if 0.001 <= value < 1)}):
        yield variants.with_step_size(rule, step), f"The estimate moves by a step of {step:g}."


@Misconception(
    "optimism-lost",
    Trait.OPTIMISM,
    "The optimistic start never reaches the estimates.",
    "Print the estimates before the first pull: each should equal the optimistic value.",
    tier=Tier.PATTERN,
).modelled_by
def optimism_lost(rule: ChoiceRule, _: CaseFile) -> Suspects:
    yield variants.starting_from(rule, 0.0), "The choices are those of greedy with estimates that start at 0."
