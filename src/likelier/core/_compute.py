"""Compiled kernels, and the threads that run them."""

import logging
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar, cast

from ._progress import step

Function = TypeVar("Function", bound=Callable[..., object])
Item = TypeVar("Item")
Answer = TypeVar("Answer")

_WORKER = "likelier-worker"


def kernel(function: Function) -> Function:
    """Compile a function of arrays on first use, and keep the machine code on disk.

    A kernel releases the interpreter lock, so :func:`thread_map` spreads it over the cores.
    Division by zero gives infinity or NaN, as in NumPy.
    """
    import numba

    _log_compiling()
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written, so each run compiles anew
        compiled.enable_caching()
    return cast(Function, compiled)


@cache
def _log_compiling() -> None:
    """Have the first kernel that is not found on disk say so on the ``likelier`` logger."""
    from numba.core import event

    @cache
    def say() -> None:
        logging.getLogger("likelier").info("Compiling for this machine; later runs are faster.")

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            say()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Announcer())


def thread_count() -> int:
    """Count the threads to use: ``LIKELIER_THREADS``, or else one per available core."""
    if (wanted := os.environ.get("LIKELIER_THREADS", "")).isdecimal():
        return max(int(wanted), 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_map(
    function: Callable[[Item], Answer], items: Iterable[Item], *, title: str | None = None
) -> list[Answer]:
    """Apply a function to each item on all cores, and return the answers in order.

    A map inside a map runs in its caller's thread, since the cores are taken. With a
    ``title``, progress is announced.
    """
    work = list(items)
    nested = threading.current_thread().name.startswith(_WORKER)
    threads = 1 if nested else min(thread_count(), len(work))
    pool = ThreadPoolExecutor(max(threads, 1), _WORKER)
    try:
        answers = pool.map(function, work) if threads > 1 else map(function, work)
        if title is None:
            return list(answers)
        done = []
        with step(title, len(work)) as advance:
            for answer in answers:
                done.append(answer)
                advance()
        return done
    finally:
        pool.shutdown(cancel_futures=True)
