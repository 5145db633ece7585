"""Mistakes in recording a pull."""

import ast
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from ...conformance import variants
from ...conformance.history import PlayHistory
from ...conformance.rewards import Reals
from ...conformance.rule import ChoiceRule
from ...conformance.traits import EXPLORES, Trait
from ..case import CaseFile
from ..misconception import Misconception, Suspects, Tier

_UNCOUNTED = Misconception(
    "count-not-updated",
    Trait.MEANS,
    "A pull is not counted.",
    "Raise the pulled arm's count in every round, on every path through the code. If the count does rise, "
    "check that an arm with a count of 0 comes first.",
    clue=r"(?s)^(?!.*(\] \+= 1|= [^\n]*\] \+ 1|\blen\([^\n]*\[|\.append\())",
)


@replace(_UNCOUNTED, traits=Trait.BONUS | Trait.COMMIT, tier=Tier.PATTERN).modelled_by
def for_ever_untried(rule: ChoiceRule, _: CaseFile) -> Suspects:
    stuck = variants.picking(variants.warm_started(rule, 0), lambda _, h: np.zeros(len(h), np.int64))
    yield stuck, "Arm 0 is pulled for ever, as if it were still untried."


@_UNCOUNTED.modelled_by
def count_not_updated(rule: ChoiceRule, case: CaseFile) -> Suspects:
    def once(history: PlayHistory, sums: bool) -> tuple[Reals, Reals]:
        counted = np.minimum(history.pulls, 1)
        return (history.totals if sums else history.latest_rewards * counted), counted

    if _UNCOUNTED.has_clue(case.source):  # or else it may be the total that is not kept
        yield (
            rule.recalling(partial(once, sums=False)),
            "Each estimate is the latest reward, as if N stayed at 1.",
        )
    if case.traits & Trait.BONUS:
        yield (
            rule.recalling(partial(once, sums=True)),
            "The choices are those of counts that stay at 1.",
        )
    paid = rule.recalling(
        lambda h: (
            h.totals,
            np.maximum(h.accumulated(np.where(h.rewards[:, None] > 0, h.picked, 0.0)), h.pulls > 0),
        )
    )
    yield paid, "Only pulls that paid something are counted."
    behind = rule.recalling(lambda h: (h.totals, np.where(h.pulls > 1, h.pulls - 1, h.pulls)))
    yield behind, "The choices are those of counts that miss each arm's first pull."


@replace(
    _UNCOUNTED, clue=r"(?s)^(?!.*(\] \+= 1|\+ 1|\blen\([^\n]*\[|\.append\())", needs_clue=True
).modelled_by
def never_counted(rule: ChoiceRule, _: CaseFile) -> Suspects:
    """Dividing by a count of 0 gives infinity or NaN, which wins for good."""
    says = "No line raises a count, and an arm that has been tried wins for good."
    yield rule.ranking(lambda indices, h: np.where(h.pulls > 0, np.inf, indices)), says


@replace(_UNCOUNTED, tier=Tier.SCOPE).detected_by
def counted_on_one_path(case: CaseFile) -> str | None:
    """Read from the source, since a hidden coin may decide which pulls are counted."""
    nodes = list(ast.walk(case.tree))
    divisions = (node for node in nodes if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div))
    divisors = " ".join(ast.unparse(division.right) for division in divisions)
    raises = [
        match[0] for match in re.finditer(r"([\w.]+)\[.*\] \+= 1\b", case.source) if match[1] in divisors
    ]
    for choice in (node for node in nodes if isinstance(node, ast.If) and len(raises) == 1):
        for branch in (choice.body, choice.orelse):
            stores = [line for line in map(ast.unparse, branch) if re.search(r"\] [-+]?= |\.append\(", line)]
            if stores == raises:
                return f"{raises[0]} runs on only one side of: if {ast.unparse(choice.test)}."
    return None


@Misconception(
    "wrong-arm-updated",
    Trait.MEANS | Trait.PRIOR,
    "The reward is credited to another arm than the one that earned it.",
    "Update the arm that was pulled, before choosing the next one.",
    tier=Tier.SCOPE,
    clue=r"\[\w+ [-+] 1\]( \+?= |\.append)",
).modelled_by
def wrong_arm_updated(rule: ChoiceRule, case: CaseFile) -> Suspects:
    def crediting(
        history: PlayHistory, arm: Callable[[PlayHistory], Reals], counts: bool, spared: bool
    ) -> tuple[Reals, Reals]:
        starting = history.t < rule.built(history).forced_pulls * history.arms * spared
        credited = np.where(starting[:, None], history.picked, arm(history))
        totals = history.accumulated(credited * history.rewards[:, None])
        return totals, history.accumulated(credited) if counts else history.pulls

    def late(history: PlayHistory) -> tuple[Reals, Reals]:
        credited = history.picked * (history.t > 0)[:, None] * 1.0
        return history.accumulated(credited * history.earlier(history.rewards)[:, None]), history.accumulated(
            credited
        )

    def greediest(history: PlayHistory) -> Reals:
        """The arm that leads, if each reward after the warm start goes to the arm that then led."""
        credited, opening = np.zeros(history.pulls.shape), rule.built(history).forced_pulls * history.arms
        for span in history.spans():
            counts, means = [0] * history.arms, [0.0] * history.arms
            for row in range(span.start, span.stop):
                arm = int(history.chosen[row]) if history.t[row] < opening else means.index(max(means))
                counts[arm] += 1
                means[arm] += (float(history.rewards[row]) - means[arm]) / counts[arm]
                credited[row, arm] = 1
        return credited

    if case.traits & EXPLORES:
        greedy = rule.recalling(partial(crediting, arm=greediest, counts=True, spared=True))
        yield greedy, "Each reward goes to the greedy arm, even when another was explored."
    shifted = variants.with_rewards(rule, lambda h: h.earlier(h.rewards))
    for following in (rule.recalling(late), shifted):
        yield following, "Each reward goes to the arm that is chosen next."
    others: dict[str, Callable[[PlayHistory], Reals]] = {
        "the arm of the round before": lambda h: h.earlier(h.picked),
        "the arm of the round before, or at first arm 0": lambda h: np.eye(h.arms)[
            h.earlier(h.chosen).astype(int)
        ],
        "the arm numbered one lower": lambda h: np.roll(h.picked, -1, axis=1) * 1.0,
        "the arm numbered one higher": lambda h: np.roll(h.picked, 1, axis=1) * 1.0,
        "the last arm": lambda h: np.zeros(h.pulls.shape) + (np.arange(h.arms) == h.arms - 1),
        "arm 0": lambda h: np.zeros(h.pulls.shape) + (np.arange(h.arms) == 0),
    }
    for name, arm in others.items():
        for counts, spared in product((True, False), repeat=2):
            yield (
                rule.recalling(partial(crediting, arm=arm, counts=counts, spared=spared)),
                f"Each reward goes to {name}.",
            )
