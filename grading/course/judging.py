"""One student's submission against every part. Whatever goes wrong on our side is a review."""

from dataclasses import dataclass

from ...runtime.errors import BadInput
from ...runtime.killable import killable
from ..conformance import Task
from ..intake import Submission
from ..parts import grade_parts
from ..results import CodeVerdict, Result
from ..sandbox import Confinement, Limits

MOST_SECONDS = 1800  # for each part, as a last resort: students' code has much tighter limits of its own


@dataclass(frozen=True)
class Job:
    submission: Submission
    tasks: tuple[Task, ...]
    seed: int
    confinement: Confinement
    limits: Limits | None
    apart: bool  # from the grader's process, so that a crash or a leak costs no other student


@dataclass(frozen=True)
class Judged:
    results: tuple[Result, ...]
    settled: bool = True  # false if it is worth trying again


def judge(job: Job) -> Judged:
    try:
        return Judged(
            killable(_judge, job, seconds=MOST_SECONDS * len(job.tasks)) if job.apart else _judge(job)
        )
    except Exception as error:
        reason = f"The grader failed, through no fault of the code ({type(error).__name__}: {error})."
        if isinstance(error, BadInput):
            reason = f"The code was not judged, through no fault of its own. {error}"
        return Judged(
            tuple(Result("", task.name, CodeVerdict.REVIEW, reason) for task in job.tasks), settled=False
        )


def _judge(job: Job) -> tuple[Result, ...]:
    return grade_parts(
        job.submission, job.tasks, seed=job.seed, confinement=job.confinement, limits=job.limits
    )
