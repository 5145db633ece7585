"""Run trusted code in another process, so that a hang or a crash costs only that call.

Processes stay warm between calls and end with their parent. They are started afresh, never forked,
so callers need no `if __name__ == "__main__"` guard. Student code does not belong here.
"""

import atexit
import inspect
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

from .errors import BanditproofError

Result = TypeVar("Result")


class TimedOut(BanditproofError):
    """The call was stopped at its time limit."""


class Crashed(BanditproofError):
    """The call's process ended without an answer."""


class _Worker:
    def __init__(self) -> None:
        self.overdue = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def ask(self, call: bytes, seconds: float | None) -> tuple[bool, Any]:
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers
        alarm = threading.Timer(seconds or threading.TIMEOUT_MAX, self._expire)
        alarm.daemon = True
        alarm.start()
        try:
            pickle.dump((sys.path, Path.cwd(), call), requests)
            requests.flush()
            return pickle.loads(pickle.load(answers))
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            if self.overdue:
                raise TimedOut(f"It was stopped after {seconds:g} s.") from None
            raise Crashed(f"Its process ended with status {self.process.returncode}.") from None
        finally:
            alarm.cancel()

    def _expire(self) -> None:
        self.overdue = True
        self.process.kill()

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes and waits
            pass


_idle: list[_Worker] = []
_busy: set[_Worker] = set()


def killable(function: Callable[..., Result], *args: Any, seconds: float | None = None) -> Result:
    """`function(*args)` in another process. Raises what it raises, `TimedOut` or `Crashed`."""
    call = cloudpickle.dumps((function, args))
    worker = _borrow()
    _busy.add(worker)
    try:
        succeeded, answer = worker.ask(call, seconds)
    except BaseException:
        worker.stop()
        raise
    finally:
        _busy.discard(worker)
    _idle.append(worker)
    if not succeeded:
        raise answer
    return answer


def send_by_value(code: object) -> None:
    """Let a class or function travel whole if other processes cannot import it, as from some test modules."""
    module = inspect.getmodule(code) if inspect.isclass(code) or inspect.isfunction(code) else None
    package = module.__name__.partition(".")[0] if module else None
    if module and package and package != __name__.partition(".")[0] and not PathFinder.find_spec(package):
        cloudpickle.register_pickle_by_value(module)


def _borrow() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).overdue or worker.process.poll() is not None:
            worker.stop()
        return worker
    return _Worker()


@atexit.register
def stop_all() -> None:
    """End every process that `killable` started. Calls in progress raise `Crashed`."""
    for worker in list(_busy):
        worker.process.kill()
    while _idle:
        _idle.pop().stop()
