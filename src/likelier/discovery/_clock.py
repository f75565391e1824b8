"""Stopping early, at a time limit or at Ctrl-C, with the best answer so far."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from numba.core import event

_alone = ContextVar("alone", default=True)


@contextmanager
def within_a_job() -> Iterator[None]:
    """Have Ctrl-C stop the larger job that a discovery begun here is a part of."""
    token = _alone.set(False)
    try:
        yield
    finally:
        _alone.reset(token)


@dataclass
class Clock:
    """A store of seconds that runs down only during work, which compiling is not.

    Attributes:
        stopped: What cut the work short, if anything has.
    """

    seconds: float = math.inf
    stopped: str | None = None
    _alone: bool = field(default_factory=_alone.get)
    _start: float = 0.0
    _compiling: event.TimingListener = field(default_factory=event.TimingListener)

    def expired(self) -> bool:
        """Tell whether to stop. Ask only if there is more to do."""
        if not self.stopped and self._spent() > self.seconds:
            self.stopped = "the time limit"
        return self.stopped is not None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run down during a block."""
        self._start, self._compiling = time.monotonic(), event.TimingListener()
        with event.install_listener("numba:compiler_lock", self._compiling):
            yield
        self.seconds -= self._spent()

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C end a block quietly, and all later work with it."""
        try:
            yield
        except KeyboardInterrupt:
            self.stopped = "Ctrl-C"
            if not self._alone:
                raise

    def _spent(self) -> float:
        compiling: float = self._compiling.duration if self._compiling.done else 0.0
        return time.monotonic() - self._start - compiling
