"""Mistakes in explore-then-commit."""

from dataclasses import replace

import numpy as np

from ...conformance.history import Ints, PlayHistory
from ...conformance.rule import ChoiceRule
from ...conformance.traits import Trait
from ..case import CaseFile
from ..misconception import Misconception, Suspects, Tier


def _lengths(history: PlayHistory) -> Ints | None:
    """How often each arm is explored, if that is the same in every run. -1 where no run shows it."""
    counts = np.array([np.bincount(run.arms, minlength=history.arms) for run in history.runs])
    left = np.array([run.arms[-1:] or [0] for run in history.runs]) != np.arange(history.arms)
    lengths = np.where(left, counts, -1).max(axis=0)
    return lengths if (counts == lengths)[left].all() else None


@Misconception(
    "commit-redraws-ties",
    Trait.COMMIT,
    "After exploring, it draws again among the tied arms in every round.",
    "Choose once, store that arm, and pull it to the end.",
    tier=Tier.PATTERN,
).modelled_by
def commit_redraws_ties(rule: ChoiceRule, _: CaseFile) -> Suspects:
    yield replace(rule, redraws_ties=True), "It moves between arms that were tied when exploration ended."


_WAVERS = Misconception(
    "commit-keeps-updating",
    Trait.COMMIT,
    "It changes arm after it should have committed.",
    "Choose once when exploration ends, store that arm, and pull it to the end.",
)


@replace(_WAVERS, tier=Tier.FITTED).detected_by
def commitment_left(case: CaseFile) -> str | None:
    rule, faults = case.closest.rule, case.closest.forbidden
    late = all(h.t[rows].min() > rule.built(h).forced_pulls * h.arms for h, rows in faults.items())
    return "It explores and commits as it should, and later leaves that arm." if faults and late else None


@_WAVERS.modelled_by
def commit_keeps_updating(rule: ChoiceRule, _: CaseFile) -> Suspects:
    greedy = rule.changed(lambda policy: policy.relabelled(commit=False))
    yield greedy, "After exploring, it follows the running means as greedy does."


@Misconception(
    "explore-misses-last-arm",
    Trait.COMMIT,
    "The last arm is never explored.",
    "Python's range leaves out its upper end already.",
    tier=Tier.SCOPE,
).detected_by
def last_arm_unexplored(case: CaseFile) -> str | None:
    unexplored = all(
        not history.picked[:, -1].any() and history.picked[:, -2].any() for history in case.evidence
    )
    return "No run ever pulled the last arm." if unexplored else None


@Misconception(
    "explore-length",
    Trait.COMMIT,
    "The exploration phase is too long or too short.",
    "Count the pulls of each arm before the commitment. Check where your rounds start, and < against <=.",
    tier=Tier.FITTED,
).detected_by
def explore_length(case: CaseFile) -> str | None:
    found: list[str] = []
    for history in case.examination.histories:
        if (lengths := _lengths(history)) is None:
            return None
        required, seen = case.closest.rule.built(history).forced_pulls, sorted(set(lengths.tolist()) - {-1})
        if seen != [required]:
            found.append(
                f"With {history.arms} arms and horizon {history.horizon}, it explores an arm "
                f"{' or '.join(map(str, seen))} times, where {required} are required."
            )
    return found[0] if found else None


@Misconception(
    "explore-not-uniform",
    Trait.COMMIT,
    "Exploration does not give every arm the same number of pulls.",
    "Go through the arms in turn. Drawing them at random gives some more pulls than others.",
    tier=Tier.BROAD,
).detected_by
def explores_at_random(case: CaseFile) -> str | None:
    history = case.examination.histories[0]
    end = case.closest.rule.built(history).forced_pulls * history.arms
    counts = {tuple(np.bincount(run.arms[:end], minlength=history.arms).tolist()) for run in history.runs}
    committed = all(len(set(run.arms[end:])) == 1 for run in history.runs)
    return (
        "The arms' counts at the commitment differ from run to run."
        if committed and len(counts) > 1
        else None
    )
