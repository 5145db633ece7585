"""A stage is one formula compiled into a loop over lanes, which the kernel calls by its address.

So the kernel is compiled once, and each formula once, whatever they are combined with.
"""

import ctypes
import functools
import importlib
import inspect
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ParamSpec

import numpy as np
from numpy.typing import NDArray

from ...runtime.errors import BadInput
from ...runtime.progress import Progress, silent
from ..rules.kinds import Formula
from .constants import Form, is_data, pack
from .fingerprint import fingerprint
from .layout import Arguments

Parameters = ParamSpec("Parameters")

STAGE = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6, ctypes.c_double)  # (constants, count, out, a, b, c)

_loading = threading.local()


@dataclass(frozen=True)
class Stage:
    code: int
    constants: NDArray[np.int64]
    arrays: list[NDArray[Any]]
    """Kept alive for as long as their addresses are in use."""

    @property
    def addresses(self) -> tuple[int, int]:
        return self.code, self.constants.ctypes.data

    def tabulate(self, inputs: NDArray[np.float64]) -> NDArray[np.float64] | None:
        """The values of a formula of one argument, unless one of them is undefined."""
        values, at = np.empty_like(inputs), inputs.ctypes.data
        defined = STAGE(self.code)(self.constants.ctypes.data, len(inputs), values.ctypes.data, at, at, 0.0)
        return values if defined else None


def kernel(module: str, function: str, progress: Progress) -> int:
    """The address of the compiled player or chooser in this module of the simulator."""

    def compile() -> Any:
        progress("Compiling the simulator, only this once", 0, 1)
        from .machine import entry

        return entry(getattr(importlib.import_module(f"..simulator.{module}", __package__), function))

    return _load(module, compile)


def has_kernel(module: str) -> bool:
    """Whether `kernel` will find it compiled."""
    from .store import is_stored

    return is_stored(module)


def stage(formula: Formula, arguments: Arguments, progress: Progress) -> Stage:
    """Numbers and arrays that are bound by keyword are read at run time, and cost no new compilation."""
    bound = partial(formula)
    data = {name: value for name, value in bound.keywords.items() if is_data(value)}
    fixed = {name: value for name, value in bound.keywords.items() if name not in data}
    forms, constants, arrays = pack(data)
    try:
        code = _code(partial(bound.func, *bound.args, **fixed), arguments, forms, progress)
    except Exception as error:  # Numba fails with many kinds of error
        lines = (line.strip() for line in str(error).splitlines())
        cause = next((line for line in lines if line and not line.startswith("Failed in")), repr(error))
        raise BadInput(
            f"The formula {getattr(bound.func, '__qualname__', bound.func)} cannot be compiled "
            f"({cause.rstrip('.:')}); keep to arithmetic, `math` and NumPy's scalar functions."
        ) from error
    return Stage(code, constants, arrays)


def compiled(function: Callable[Parameters, Any]) -> Callable[Parameters, float]:
    """Compile a function of numbers, C-contiguous arrays and named tuples of them, through our cache.

    It may write to the arrays, but allocate none. What it returns arrives as a float, or NaN for None.
    """
    signature = inspect.signature(function)

    @functools.cache
    def entry(forms: tuple[tuple[str, Form], ...]) -> Callable[..., int]:
        return STAGE(_code(partial(function), Arguments.NONE, forms, silent))

    def call(*args: Parameters.args, **keywords: Parameters.kwargs) -> float:
        forms, constants, _arrays = pack(signature.bind(*args, **keywords).arguments)
        result = ctypes.c_double()
        if not entry(forms)(constants.ctypes.data, 1, ctypes.addressof(result), 0, 0, 0.0):
            raise RuntimeError(f"{function.__qualname__} raised an exception")
        return result.value

    return call


def _code(
    formula: partial[Any], arguments: Arguments, forms: tuple[tuple[str, Form], ...], progress: Progress
) -> int:
    def compile() -> Any:
        progress("Compiling the policy", 0, 1)
        from .lifting import lift

        return lift(formula, arguments, forms)

    return _load(f"{fingerprint(formula)}{arguments.name}{forms}", compile)


def _load(fingerprint: str, compile: Callable[[], Any]) -> int:
    before = working_clock()
    from .store import machine_code

    code = machine_code(fingerprint, compile)
    _loading.seconds = time.perf_counter() - before
    return code


def working_clock() -> float:
    """A wall clock that stands still while this thread compiles or loads code."""
    return time.perf_counter() - getattr(_loading, "seconds", 0.0)
