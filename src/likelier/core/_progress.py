"""Progress of long work. The library only announces it; the command shows it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def step(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Announce a piece of work; call what this yields after each of its ``total`` parts.

    Example:
        >>> with step("Fitting folds", total=2) as advance:
        ...     for fold in range(2):
        ...         advance()
    """
    listener = _listener.get()
    return listener(title, total) if listener else nullcontext(lambda: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the steps that this thread announces to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
