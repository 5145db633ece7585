"""Grading one submission against each of its tasks."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from ..reference import PolicyLike
from .briefing import briefing
from .conformance import Task
from .diagnosis import conforms, judge
from .diagnosis.errors import could_not_run
from .harness.messages import Candidate
from .intake import Submission
from .replies import Garbled
from .results import CodeVerdict, Result, Status
from .sandbox import Confinement, Ended, Limits
from .student import Student

_MAIN_CHECKS = {"start", "choices", "randomness", "parameters"}


def check(
    implementation: object,
    policy: PolicyLike,
    *,
    seed: int = 0,
    entry: str | None = None,
    rewards: str | None = None,
    accept: Iterable[str] = (),
    reject: Iterable[str] = (),
    mine: bool = False,
    **params: float,
) -> Result:
    """Check one's own class, function, file or folder against a policy, such as `check(UCB, "ucb1")`.

    Where code cannot be confined, a file or folder is run only with `mine`, which says that you wrote it.
    """
    task = Task(policy, params, rewards, tuple(accept), tuple(reject), entry, own_file=True)
    if isinstance(implementation, str | os.PathLike):
        submission = Submission.read(os.fspath(implementation))
    else:
        submission, mine = Submission.of(implementation), True  # it is already running here
    confinement = Confinement.BEST if mine else Confinement.REQUIRED
    result = grade_submission(submission, task, seed=seed, confinement=confinement)
    if not result.may_be_located:
        return result
    from .locating.finding import locate

    try:
        repair = locate(submission, task, call=result.call, seed=seed, confinement=confinement)
    except (Ended, Garbled) as error:
        return replace(result, found=f"{result.found} The search for the line was cut short. {error}".strip())
    return replace(result, repair=repair and repair.for_student(with_edit=False))


def grade_submission(
    submission: Submission, task: Task, *, seed: int = 0, confinement: Confinement = Confinement.REQUIRED
) -> Result:
    """The result depends on the files, the task and the seed alone. No fault of the student's is raised."""
    return grade_parts(submission, [task], seed=seed, confinement=confinement)[0]


def grade_parts(
    submission: Submission,
    tasks: Sequence[Task],
    *,
    seed: int = 0,
    confinement: Confinement = Confinement.REQUIRED,
    limits: Limits | None = None,
) -> tuple[Result, ...]:
    """The result of each part of an assignment. Knowing all of them shows which parts were left out."""
    results: list[Result] = []
    student = None
    with ExitStack() as running:
        for task in tasks:
            options = briefing(task, tasks)
            student = Student(submission, **options, confinement=confinement, limits=limits, after=student)
            result = _result(running.enter_context(student), task, seed)
            results.append(replace(result, name=submission.name))
    return tuple(results)


def _result(student: Student, task: Task, seed: int) -> Result:
    if student.failure:
        result = could_not_run(task, student.failure)
    else:
        results = [_judge(student, candidate, task, seed) for candidate in student.candidates]
        result = _on_second_thoughts(student, task, seed, _agreed(results, student.candidates))
    guessed = student.failure.call if student.failure else student.candidates[0].call
    result = replace(result, call=task.call or result.call or guessed, is_stated=bool(task.call))
    if student.unread and result.verdict in (CodeVerdict.FAIL, CodeVerdict.ERROR):
        reason = f"{result.reason} The answer may be elsewhere: {student.unread.message}"
        result = replace(result, verdict=CodeVerdict.REVIEW, reason=reason)
    if student.passed_over:
        result = replace(
            result, found=f"{result.found} Passed over: {'; '.join(student.passed_over)}.".strip()
        )
    return result


def _judge(student: Student, candidate: Candidate, task: Task, seed: int) -> Result:
    if candidate.library and not task.own_file:
        reason = (
            f"The code only calls the library {candidate.library}, so a person must say whether that counts."
        )
        return Result("", task.name, CodeVerdict.REVIEW, reason, candidate.description)
    return judge(student, candidate, task, seed)


def _on_second_thoughts(student: Student, task: Task, seed: int, result: Result) -> Result:
    """The result, or a review if code fails at its main work and a less likely reading conforms."""
    failed = {check.name for check in result.checks if check.status is Status.FAILED}
    if result.verdict is not CodeVerdict.FAIL or not failed & _MAIN_CHECKS:
        return result
    others = student.second_thoughts()
    conforming = (other for other in others or () if conforms(student, other, task, seed))
    if other := next(conforming, None):
        doubt = f"Read in another way, the submission conforms. {other.description}"
    elif others is None:
        doubt = "We could not try the other ways to read the submission."
    else:
        return result
    return replace(
        result, verdict=CodeVerdict.REVIEW, reason=f"{result.reason} We cannot be sure of this. {doubt}"
    )


def _agreed(results: list[Result], candidates: tuple[Candidate, ...]) -> Result:
    """Several pieces of code may each be the student's answer. Only if they agree is there a verdict."""
    if len({result.verdict for result in results}) == 1:
        return results[0]
    verdicts = ", ".join(f"{c.entry}: {r.verdict}" for c, r in zip(candidates, results, strict=True))
    reason = (
        f"More than one part of the code could be the answer ({verdicts}); name the right one as the entry."
    )
    telling = next((result for result in results if not result.passed), results[0])
    return replace(telling, verdict=CodeVerdict.REVIEW, reason=reason)
