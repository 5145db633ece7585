"""Judge cases side by side, and keep each finding while the case and our own code stay the same."""

import hashlib
import pickle
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from pathlib import Path

from ....formulas.printer import text
from ....formulas.terms import Node
from ....runtime.cache import cache_folder
from ....runtime.executor import Executor
from ....runtime.files import write_atomically
from ....runtime.killable import Crashed, TimedOut, killable
from ....runtime.progress import Progress
from .cases import StepCase
from .findings import Finding
from .theorems import RegretTheorem, simulated

Job = StepCase | RegretTheorem
MOST_SECONDS = 600  # counted work ends a job long before the clock does
_text = lru_cache(maxsize=2_000)(text)  # neighbouring cases share their facts


class Bench:
    def __init__(self, executor: Executor, progress: Progress) -> None:
        self._executor, self._progress = executor, progress
        self._known: dict[str, Finding] = {}

    def findings(self, jobs: Mapping[int, Job], doing: str) -> dict[int, Finding]:
        keys, known = {k: _key(job) for k, job in jobs.items()}, self._known
        known |= {key: kept for key in keys.values() if key not in known and (kept := _kept(key))}
        waiting = {key: jobs[k] for k, key in keys.items() if key not in known}
        order, finished = list(waiting), self._executor.as_finished(_judged_apart, waiting.values())
        for done, (position, (finding, is_final)) in enumerate(finished, 1):
            known[order[position]] = finding
            if is_final:
                _keep(order[position], finding)
            self._progress(doing, done, len(waiting))
        return {k: known[key] for k, key in keys.items()}


def _judged_apart(case: Job) -> tuple[Finding, bool]:
    """The finding, and whether another run would give the same."""
    try:
        return killable(_judged, case, seconds=MOST_SECONDS), True
    except (TimedOut, Crashed, MemoryError):
        reason = "The check ran out of time or memory; split the step."
        return Finding("undecided", reason=reason), False


def _judged(case: Job) -> Finding:
    from ...kernel.trusted.smt import end_sessions  # the solver, which a run with nothing new never needs
    from .verdicts import judge

    end_sessions()
    return simulated(case) if isinstance(case, RegretTheorem) else judge(case)


def _key(case: Job) -> str:
    return hashlib.sha256(_own_source() + _canonical(case).encode()).hexdigest()


def _canonical(value: object) -> str:
    """Like `repr`, but the same in every process, and without the places of the facts."""
    if isinstance(value, Node):
        return _text(value)
    if is_dataclass(value):
        return _canonical(tuple(getattr(value, field.name) for field in fields(value) if field.compare))
    if isinstance(value, tuple | frozenset):
        parts = [_canonical(each) for each in value]
        return f"({';'.join(parts if isinstance(value, tuple) else sorted(parts))})"
    return repr(value)


@cache
def _own_source() -> bytes:
    root = Path(__file__).parents[3]
    files = sorted(
        path for layer in ("formulas", "reference", "theory") for path in (root / layer).rglob("*.py")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def _kept(key: str) -> Finding | None:
    with suppress(OSError, pickle.UnpicklingError, EOFError):
        return pickle.loads((cache_folder() / "notes" / key).read_bytes())
    return None


def _keep(key: str, finding: Finding) -> None:
    with suppress(OSError):
        (folder := cache_folder() / "notes").mkdir(parents=True, exist_ok=True)
        write_atomically(folder / key, pickle.dumps(finding))
