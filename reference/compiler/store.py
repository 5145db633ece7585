"""Machine code on disk, under the digest of everything that it was made from.

Loading it takes llvmlite alone, so a process with a warm cache never imports Numba.
"""

import contextlib
import functools
import hashlib
import math
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from ...runtime.cache import cache_folder
from ...runtime.files import write_atomically
from .layout import BLOCK, LANE_STATE, PLAN

# Numba's own wrapper reports an exception through Python. This one only returns 0.
# LLVM 15 needs the types of the pointers, and later versions ignore them.
ENTRY = """
declare i32 @"{inner}"(i64*, {raised}, {named})

define i64 @entry({named}) {{
  %result = alloca i64
  %slot = alloca i8*
  %exception = bitcast i8** %slot to {raised}
  %status = call i32 @"{inner}"(i64* %result, {raised} %exception, {named})
  %value = load i64, i64* %result
  %returned = icmp eq i32 %status, 0
  %answer = select i1 %returned, i64 %value, i64 0
  ret i64 %answer
}}
"""
CHECKSUM_BYTES = 32
SOURCES = [
    Path(__file__).parents[1] / name for name in ("compiler", "rules", "simulator/choosers", "simulator/loop")
]

_lock = threading.Lock()
_loaded: dict[str, tuple[int, object]] = {}  # each address, with the object that owns its code


def machine_code(fingerprint: str, compile: Callable[[], Any]) -> int:
    """The address of the Numba `cfunc` that `compile` returns. It is called only if no copy is stored."""
    with _lock:
        if fingerprint not in _loaded:
            _loaded[fingerprint] = _fetch(_path(fingerprint), compile)
        return _loaded[fingerprint][0]


def is_stored(fingerprint: str) -> bool:
    return fingerprint in _loaded or os.access(_path(fingerprint), os.R_OK)


def _path(fingerprint: str) -> Path:
    name = hashlib.sha256(f"{_toolchain()}{fingerprint}".encode()).hexdigest()
    return cache_folder() / "simulator" / f"{name}.o"


def _fetch(path: Path, compile: Callable[[], Any]) -> tuple[int, object]:
    with contextlib.suppress(Exception):
        stored = path.read_bytes()
        if hashlib.sha256(stored[CHECKSUM_BYTES:]).digest() == stored[:CHECKSUM_BYTES]:
            return _link(stored[CHECKSUM_BYTES:])
    function = compile()
    try:
        code = _standalone(function)
        linked = _link(code)
    except Exception:  # Numba's public address serves as well, but only in this process
        return function.address, function
    with contextlib.suppress(OSError):  # without a cache we are slower, and as right
        if _toolchain() == _toolchain.__wrapped__():  # or else the package changed under this process
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, hashlib.sha256(code).digest() + code)
    return linked


def _standalone(compiled: Any) -> bytes:
    """Its object code. This rests on Numba's private calling convention, and fails if that has changed."""
    module, machine = llvm.parse_assembly(compiled.inspect_llvm()), _machine()
    outer = module.get_function(compiled.native_name)
    inner = module.get_function(compiled.native_name.removeprefix("cfunc."))
    _, raised, *types = (str(argument.type) for argument in inner.arguments)
    returned = str(next(iter(inner.global_value_type.elements)))
    if returned != "i32" or types != [str(argument.type) for argument in outer.arguments]:
        raise TypeError("Numba calls its functions in a new way")
    named = ", ".join(f"{kind} %x{at}" for at, kind in enumerate(types))
    module.link_in(llvm.parse_assembly(ENTRY.format(inner=inner.name, raised=raised, named=named)))
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name != "entry" and not symbol.is_declaration:
            symbol.linkage = "internal"
    _drop_unused(module, machine)
    needed = [s.name for s in (*module.functions, *module.global_variables) if s.is_declaration]
    if not all(name.startswith(("llvm.", "sqrt")) or hasattr(math, name) for name in needed):
        raise LookupError("it calls on Numba's runtime, as allocating an array does")
    return machine.emit_object(module)


def _drop_unused(module: Any, machine: Any) -> None:
    binding: Any = llvm
    if hasattr(binding, "create_module_pass_manager"):  # llvmlite 0.44
        passes = binding.create_module_pass_manager()
        passes.add_global_dce_pass()
        passes.run(module)
    else:
        passes = binding.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))


def _link(code: bytes) -> tuple[int, object]:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine.get_function_address("entry"), engine


def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu, features, opt=3, jit=True)


@functools.cache
def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


@functools.cache
def _toolchain() -> str:
    """All else that compiled code depends on: the processor, Python, LLVM and the simulator's source."""
    digest = hashlib.sha256(repr((_processor(), sys.platform, sys.version, llvmlite.__version__)).encode())
    digest.update(repr((BLOCK, PLAN, LANE_STATE)).encode())
    for source in sorted(file for folder in SOURCES for file in folder.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()
