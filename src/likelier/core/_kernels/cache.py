"""Keeping a kernel's machine code on disk, for as long as all that went into it is unchanged.

Numba's own cache watches only the kernel's file. But the code of the kernels that it calls, and the
values of the constants that it reads, are compiled into it too, from whichever file they come.
"""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_awaiting_a_miss: dict[object, Callable[[], None]] = {}


def keep_on_disk(compiled: Any) -> None:
    """Give a Numba function a cache, unless no folder can be written: then each run compiles."""
    with suppress(RuntimeError):
        compiled._cache = _Cache(compiled.py_func)


@contextmanager
def on_first_miss(action: Callable[[], None]) -> Iterator[None]:
    """Act once, if any thread is about to compile a kernel for the disk during this block."""
    _awaiting_a_miss[key := object()] = action
    try:
        yield
    finally:
        _awaiting_a_miss.pop(key, None)


class _Cache(FunctionCache):  # type: ignore[misc]
    """A cache whose faults cost only the time to compile again."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it can compile, which takes half a second. Machine
        # code needs only its allocator.
        rtsys.initialize(context)
        try:
            found = self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file may raise anything
            found = None
            with suppress(OSError):
                self.flush()
        if found is None:
            _announce()
            while _awaiting_a_miss:
                _awaiting_a_miss.popitem()[1]()
        return found

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(signature, code)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[object, ...]:
        digest = hashlib.sha256(b"".join(_ingredients(self._py_func, set())))
        return (*super()._index_key(signature, codegen), digest.hexdigest())


def _ingredients(function: FunctionType, seen: set[FunctionType]) -> Iterator[bytes]:
    """Yield the source and the constants of a kernel, and of each kernel that it calls."""
    seen.add(function)
    yield _source(function.__code__.co_filename)
    for value in (*_globals_read(function), *(function.__defaults__ or ())):
        if isinstance(value, np.ndarray):
            yield value.tobytes()
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield repr(value).encode()
        elif isinstance(callee := getattr(value, "__wrapped__", value), FunctionType):
            yield from () if callee in seen else _ingredients(callee, seen)


def _globals_read(function: FunctionType) -> list[object]:
    """Find what the names in a function stand for, looking into its own package's modules."""
    names, package = sorted(set(_names(function.__code__))), function.__module__.partition(".")[0]
    values = [function.__globals__.get(name) for name in names]
    modules = [m for m in values if isinstance(m, ModuleType) and m.__name__.startswith(package)]
    return values + [vars(module).get(name) for module in modules for name in names]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


@cache
def _source(path: str) -> bytes:
    return Path(path).read_bytes()


@cache
def _announce() -> None:
    logging.getLogger("likelier").info("Compiling for this machine; later runs are faster.")
