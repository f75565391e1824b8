"""Stopping early, at a time limit or at Ctrl-C, with the best answer so far."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, Self, TypeVar

from numba.core import event

Stop = Literal["time limit", "Ctrl-C"]
Item = TypeVar("Item")


class _Expired(Exception):
    """The time ran out during work that is of no use unfinished."""


class Deadline:
    """A time limit on a ``with`` block, which does not count the time spent compiling.

    Attributes:
        stopped: What cut the work short, if anything has.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.stopped: Stop | None = None
        self._end = time.monotonic() + (math.inf if seconds is None else seconds)
        self._compiling = event.TimingListener()

    def __enter__(self) -> Self:
        event.register("numba:compiler_lock", self._compiling)
        return self

    def __exit__(self, *_: object) -> None:
        event.unregister("numba:compiler_lock", self._compiling)

    def expired(self) -> bool:
        """Tell whether to stop. Ask only if there is more to do."""
        compiling = self._compiling.duration if self._compiling.done else 0.0
        if not self.stopped and time.monotonic() - compiling > self._end:
            self.stopped = "time limit"
        return self.stopped is not None

    def racing(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yield items until the time is up, and then leave the :meth:`interruptible` block."""
        for item in items:
            if self.expired():
                raise _Expired
            yield item

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C end a block quietly, and all later work with it."""
        try:
            with suppress(_Expired):
                yield
        except KeyboardInterrupt:
            self.stopped = "Ctrl-C"
