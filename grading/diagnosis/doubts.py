"""Reasons to hold back a pass or a fail, and send the code to review."""

import math

from ..conformance import rewards
from ..conformance.assessment import STRAYS, Assessment
from ..conformance.examination import Exam
from ..conformance.own_values import missing
from ..conformance.rule import ChoiceRule
from ..conformance.tallies import ChoiceTally
from ..conformance.traits import EXPLORES, RANDOM, Trait
from .case import CaseFile
from .misconception import Finding, Tier

SCHEDULE_SCALES = [1.1**power for power in range(-50, 100)]  # finer than a run can tell apart
MOST_UNFOLLOWED = 0.25  # as a share of the decisions
SELDOM = 0.01  # as a share of the decisions
ONE_LONG_RUN = 30_000
LEAST_EVIDENCE = 20  # decisions at which the policy favoured some arm


def reservation_about(examination: Exam, survivor: Assessment) -> str | None:
    """Why choices that are all permitted might still not show that the code is right."""
    task = examination.task
    if survivor.constrained < LEAST_EVIDENCE:
        return "The code made no wrong choice, but too few in which one was possible."
    if examination.candidate.told_horizon and (short := _stops_short(examination)):
        return short
    if _unfollowed(examination, survivor.rule) > MOST_UNFOLLOWED * examination.decisions:
        return "The code made no wrong choice, but the model solution could not follow many of its runs."
    strays = survivor.tallies.get(STRAYS, ChoiceTally())
    is_open = task.usual_params.keys() - task.given.keys()
    explores = task.syllabus.traits & EXPLORES and (strays.expected or is_open)
    if explores and not strays.hits:
        return "The code made no wrong choice, but it never explored."
    for name, own in examination.candidate.parameters.items() if explores else ():
        given = task.given.get(name)
        if given and own.value and not own.settable and not math.isclose(given, own.value):
            return f"The code sets {name} = {own.value:g}, and its choices cannot tell that from {given:g}."
    if _fails_below_zero(examination, survivor.rule):
        return (
            "Greedy with estimates from 0 never leaves an arm that has paid, so rewards in [0, 1] cannot "
            "show whether the code keeps its estimates. "
            "It made no wrong choice on those, but did on negative ones."
        )
    return None


def _stops_short(examination: Exam) -> str | None:
    """A reservation, if the code ended some run by itself with less than half of its rounds played."""
    for history in (history for history in examination.histories if not history.trial.imposed):
        pulls, asked = min(len(run.arms) for run in history.runs), history.trial.episode.length
        if 2 * (pulls + history.arms) < asked:
            return f"The code made no wrong choice, but it stopped after {pulls} of {history.horizon} rounds."
    return None


def _unfollowed(examination: Exam, rule: ChoiceRule) -> int:
    """The decisions that went unjudged because the model solution crashed, or could not be steered."""
    if rule.model is None:
        return 0
    replays = (rule.model.replayed(each, rule.own, rule.clock) for each in filter(len, examination.histories))
    return sum(int((~replay.known).sum()) for replay in replays)


def _fails_below_zero(examination: Exam, rule: ChoiceRule) -> bool:
    if rule.model or rule.traits & (RANDOM | Trait.BONUS) or examination.plan.fine != "unit":
        return False
    if (policy := rule.built(examination.usual)).forced_pulls or getattr(policy, "initial", None) != 0:
        return False
    history = examination.play(examination.plan.trial("choices", rewards.fading, 200, runs=3, kind="signed"))
    return not history.failure and bool(Assessment(rule, [history]).forbidden)


def doubt_about(case: CaseFile, finding: Finding) -> str | None:
    """Why a deviation might not be the student's fault."""
    examination, known = case.examination, finding[0] if finding else None
    task, candidate = examination.task, examination.candidate
    # Code that is right in every first or short run was called in the right way.
    if candidate.doubt and not (known and known.check in ("second-instance", "long-run")):
        return candidate.doubt
    if _may_be_hidden_ties(case):
        return "It seldom differs from the model solution, whose ties and rounding we cannot see."
    if (unknown := missing(task, candidate, examination.delivered)) and (not known or known.of_value):
        if _no_schedule_fits(case):
            return None
        return f"We could not find the code's own value of {' and '.join(unknown)}; give it as a parameter."
    if needs_binary_rewards(case, finding):
        return "The submission's own bandit pays only 0 or 1, and on such rewards the code is right."
    if known and known.id == "commit-keeps-updating" and candidate.stateless:
        return "The function keeps no state, and its caller may be meant to freeze the estimates."
    if task.syllabus.traits & Trait.COMMIT and "n" in task.given and "delta" in candidate.parameters:
        return None if "n" in candidate.parameters else "The code derives its own n from δ."
    if examination.survivor() and any(h.failure and h.failure.our_guess for h in examination.crashed):
        return "The cause may be the way in which we called it."
    is_plain = known and known.tier <= Tier.PATTERN
    if not is_plain and not case.closest.forbidden and case.closest.alarms() and examination.repeats_itself():
        steps = ONE_LONG_RUN // (10 if task.syllabus.traits & Trait.SAMPLING else 1)
        history = examination.play(examination.plan.trial("choices", rewards.fading, steps))
        if any(Assessment(rule, [history]).stands() for rule in case.rules):
            return "Its random numbers are the same in every run, and one run alone shows no fault."
    return None


def _no_schedule_fits(case: CaseFile) -> bool:
    """Whether some runs refute every multiple of a decaying ε, so that its constants do not matter."""
    if case.examination.task.name != "decaying-epsilon":
        return False
    history = case.examination.play(case.examination.plan.trial("choices", rewards.shuffled, 1000, runs=5))
    multiples = (case.closest.rule.fixing(c=c, d=1.0) for c in SCHEDULE_SCALES)
    return not history.failure and not any(Assessment(rule, [history]).stands() for rule in multiples)


def _may_be_hidden_ties(case: CaseFile) -> bool:
    hidden = any(habits.hides_index for habits in case.examination.task.syllabus.habits.values())
    return (
        hidden and not case.closest.alarms() and case.closest.violations < SELDOM * case.examination.decisions
    )


def needs_binary_rewards(case: CaseFile, finding: Finding) -> bool:
    """Whether code whose own bandit pays only 0 or 1 went wrong on other rewards, and on those alone."""
    examination = case.examination
    if not examination.candidate.own_rewards_binary or examination.plan.fine == "binary":
        return False
    crashes = {history.trial.kind for history in examination.crashed}
    if crashes and "binary" not in crashes:
        return True
    return finding is not None and finding[0].check == "reward-values"
