"""Stopping early, at a time limit or at Ctrl-C, with the best answer so far."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Clock:
    """A store of seconds that runs down only during work.

    Attributes:
        stopped: What cut the work short, if anything has.
    """

    seconds: float = math.inf
    stopped: str | None = None
    _deadline: float = math.inf

    def expired(self) -> bool:
        """Tell whether to stop. Ask only if there is more to do."""
        if not self.stopped and time.monotonic() > self._deadline:
            self.stopped = "the time limit"
        return self.stopped is not None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run down during a block."""
        self._deadline = time.monotonic() + self.seconds
        yield
        self.seconds = self._deadline - time.monotonic()

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C end a block quietly, and all later work with it."""
        try:
            yield
        except KeyboardInterrupt:
            self.stopped = "Ctrl-C"
