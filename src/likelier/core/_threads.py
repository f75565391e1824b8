"""Spreading work over the cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ._progress import step

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_WORKER = "likelier-worker"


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
