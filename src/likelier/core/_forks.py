"""Failing with the remedy in a forked worker, which inherits Polars' pool without its threads."""

import os
from functools import cache, partial
from typing import Any

from ._errors import LikelierError


def check_not_forked() -> None:
    """Refuse to use Polars in the fork of a process that has done so."""
    if _first_process() != os.getpid():
        raise LikelierError(
            "This process is a fork of one that has used likelier, and would hang. Start workers "
            'with multiprocessing.get_context("spawn").Pool(), or with joblib.'
        )


def guard_in_forks(kind: type) -> None:
    """Have a class's public methods and properties check, in forks only, unless ``_forkable``."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(setattr, kind, "__getattribute__", _guarded))


def _guarded(self: Any, name: str) -> Any:
    if not (name.startswith("_") or self._forkable or name in vars(self)):
        check_not_forked()
    return object.__getattribute__(self, name)


@cache
def _first_process() -> int:
    return os.getpid()
