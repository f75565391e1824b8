"""Marking the functions that are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function of arrays on first use, and keep the machine code on disk.

    A kernel releases the interpreter lock, so :func:`thread_map` spreads it over the cores.
    Division by zero gives infinity or NaN, as in NumPy.
    """
    import numba

    from .cache import keep_on_disk

    compiled = numba.njit(**_OPTIONS)(function)
    keep_on_disk(compiled)
    return cast(Function, compiled)


def lean_kernel(function: Function) -> Function:
    """Make a kernel that allocates nothing, and so counts no references to its arrays.

    With dozens of arrays, counting takes a third of the time to run, and more of that to compile.
    """
    compiled: Any = kernel(function)
    compiled.targetoptions["_nrt"] = False
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Make a lean helper that only kernels call. It compiles much sooner than a kernel would."""
    from numba.extending import register_jitable

    from .link_only import LinkOnly

    register = register_jitable(pipeline_class=LinkOnly, _nrt=False, **_OPTIONS)
    return cast(Function, register(function))
