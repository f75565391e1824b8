"""Compiling on a second core. Numba compiles one kernel at a time in each process."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from .._progress import step
from .._threads import thread_count


@contextmanager
def compiling_ahead(example: Callable[[], object]) -> Iterator[None]:
    """If this block has to compile, let another process compile the kernels of a later one.

    Args:
        example: A function at the top of a module, which calls those kernels on a tiny input.
            Should it fail, they are compiled on first use as usual.
    """
    from .cache import on_first_miss

    script = f"from {example.__module__} import {example.__name__} as run; run()"
    others: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        if thread_count() > 1:
            quiet = subprocess.DEVNULL
            with suppress(OSError):
                command = [sys.executable, "-P", "-c", script]
                others.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))

    try:
        with on_first_miss(start):
            yield
        for other in others:
            with step("Compiling"):
                other.wait()
    finally:
        for other in others:
            other.kill()
            other.wait()
