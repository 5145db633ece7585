"""Check claims side by side. Nothing is remembered from one run to the next."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import Any, Literal

from ...reference import policy_ids
from ...reference.rules.checked import describe_error
from ...runtime.errors import BadInput
from ...runtime.executor import Executor, Local
from ...runtime.killable import killable
from ...runtime.progress import Progress, silent
from ..catalogue import claim_ids, is_built_in, lemmas_of
from ..claim import Claim
from ..evidence.checks import Evidence
from ..evidence.statistics import RUN_BUDGET
from ..instruments import instruments
from ..instruments.known_regrets import KNOWN_REGRETS
from ..results import InstrumentResult, Verification
from ..statement import Statement
from .examination import examine
from .proofs import check_proof, read_through
from .selection import Selected, Target, select
from .weighing import Scales

TIMEOUT = 900.0
"""Seconds for one proof, or for one claim's evidence. It only stops hangs, so it is far above their needs."""


@dataclass(frozen=True)
class _VerifyingJob:
    part: Literal["proof", "evidence", "instrument"]
    subject: Any
    """The claim, or what an instrument holds to be so."""
    work: Callable[[], Any]
    size: int
    """A guess at its cost, so that no long job is left to run alone at the end."""


def verify(
    *targets: Target,
    seed: int = 0,
    thorough: bool = False,
    timeout: float = TIMEOUT,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Verification:
    """Check claims, given as ids, Python files or `Claim` objects. With none, check the whole catalogue."""
    return check(prepare(targets, timeout), seed, thorough, timeout, executor or Local(), progress)


def prepare(targets: Sequence[Target], timeout: float) -> list[Selected]:
    """The claims to check. Whatever can be refused without work is refused here."""
    if not 0 < timeout < math.inf:
        raise BadInput(f"timeout={timeout} is not a time limit; use a positive number of seconds.")
    chosen = select(targets)
    for claim in _with_twins_and_lemmas([one for one in chosen if not one.built_in]):
        try:
            Statement(claim)
            read_through(claim)
        except (BadInput, TypeError, AttributeError) as error:  # the last two, from a field of the wrong type
            raise BadInput(f"In the claim {claim}: {describe_error(error)}") from None
    return chosen


def check(
    chosen: Sequence[Selected],
    seed: int,
    thorough: bool,
    timeout: float,
    executor: Executor,
    progress: Progress,
) -> Verification:
    started = time.perf_counter()
    jobs = sorted(_jobs(chosen, seed, thorough), key=lambda job: -job.size)
    errands = [partial(_run, job.work, job.part, _owner(job), timeout) for job in jobs]
    outcomes: dict[int, tuple[Any, float]] = {}
    progress("Verifying", 0, len(jobs))
    for position, outcome in executor.as_finished(call, errands):
        outcomes[position] = outcome
        label = "the instruments" if jobs[position].part == "instrument" else jobs[position].subject
        progress(f"Verifying {label}", len(outcomes), len(jobs))

    def done(part: str) -> dict[Any, Any]:
        return {job.subject: outcomes[place][0] for place, job in enumerate(jobs) if job.part == part}

    def seconds(claim: Claim) -> float:
        return sum(outcomes[place][1] for place, job in enumerate(jobs) if job.subject is claim)

    checked = tuple(InstrumentResult(*each) for each in done("instrument").items())
    scales = Scales(seed, thorough, done("proof"), done("evidence"), not any(each.fault for each in checked))
    results = tuple(replace(scales.weigh(one), seconds=seconds(one.claim)) for one in chosen)
    return Verification(results, seed, thorough, RUN_BUDGET, time.perf_counter() - started, checked)


def _jobs(chosen: Sequence[Selected], seed: int, thorough: bool) -> Iterator[_VerifyingJob]:
    """Each proof comes once, however many claims use it as a lemma."""
    for claim in (one.claim for one in chosen):
        size = sum(15 if it.kind == "measured" else 3 for it in claim.evidence if isinstance(it, Evidence))
        yield _VerifyingJob("evidence", claim, partial(examine, claim, seed, thorough), size)
    claims = _with_twins_and_lemmas(chosen)
    ours = set(_with_twins_and_lemmas([one for one in chosen if one.built_in]))
    cited = {lemma for claim in claims for lemma in lemmas_of(claim).values()}
    for claim in claims:
        # With no proof written, plain algebra is tried as evidence, and a twin is expected to be false.
        worth_a_try = claim in cited or (claim.setting.random and not claim.is_twin)
        if claim.proof or claim.disproof or worth_a_try:
            size = 2 * len((claim.disproof or claim.proof).splitlines())
            yield _VerifyingJob("proof", claim, partial(check_proof, claim, wary=claim not in ours), size)
    if policies := _policies(chosen):
        for holds, instrument in instruments(policies, seed).items():
            yield _VerifyingJob("instrument", holds, instrument, 0)


def _with_twins_and_lemmas(chosen: Sequence[Selected]) -> list[Claim]:
    found = [each for one in chosen for each in (one.claim, *one.claim.false_statements.values())]
    for claim in found:  # which grows
        found += [each for each in lemmas_of(claim).values() if isinstance(each, Claim) and each not in found]
    return list(dict.fromkeys(found))


def _policies(chosen: Sequence[Selected]) -> set[str]:
    """The built-in policies that the evidence plays. The whole catalogue checks every one that it can."""
    if sum(one.built_in for one in chosen) >= len(claim_ids()):
        return {known.policy for known in KNOWN_REGRETS}
    return {
        policy
        for one in chosen
        for claim in (one.claim, *one.claim.false_statements.values())
        for check in claim.evidence
        if isinstance(check, Evidence)
        for policy in (*check.policies, claim.bandit)
        if isinstance(policy, str) and policy in policy_ids()
    }


def _owner(job: _VerifyingJob) -> str | None:
    """The id of the user's claim that the job is for, and None if it is for one of ours."""
    return job.subject.id if isinstance(job.subject, Claim) and not is_built_in(job.subject) else None


def _run(work: Callable[[], Any], part: str, owner: str | None, timeout: float) -> tuple[Any, float]:
    """The work's result, or why there is none, and the seconds that it took."""
    started = time.perf_counter()
    try:
        result = killable(work, seconds=timeout)
    except Exception as error:
        if isinstance(error, BadInput) and owner:
            raise BadInput(f"In the claim {owner}: {error}") from None
        result = f"The check of its {part} did not finish. {describe_error(error)}"
    return result, time.perf_counter() - started
