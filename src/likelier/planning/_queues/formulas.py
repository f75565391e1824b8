"""Erlang's formulas as public functions of numbers or arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from likelier.core import LikelierError

from .erlang_a import ErlangA
from .erlang_b import ErlangB
from .erlang_c import ErlangC
from .model import MOST_CHANNELS, Floats, Integers

_MOST_PATIENCE = 1e6  # handle times; past this, Erlang A's logarithms lose their digits


def erlang_b(channels: ArrayLike, erlangs: ArrayLike) -> Any:
    """Give the share of calls that find every channel busy and are lost.

    Numbers give a float, and arrays an array.

    Args:
        channels: How many channels, lines or agents there are.
        erlangs: The offered load: calls per second times their mean length in seconds.

    Example:
        >>> round(erlang_b(10, 5.53), 3)
        0.03
    """
    return _plain(ErlangB().lost(*_checked("Channels", channels, erlangs)))


def erlang_c(channels: ArrayLike, erlangs: ArrayLike) -> Any:
    """Give the share of calls that find every channel busy and must wait.

    Numbers give a float, and arrays an array. A load that the channels cannot carry gives 1.

    Args:
        channels: How many channels, lines or agents there are.
        erlangs: The offered load: calls per second times their mean length in seconds.

    Example:
        >>> round(erlang_c(14, 10), 4)
        0.1741
    """
    return _plain(ErlangC().busy(*_checked("Channels", channels, erlangs)))


def erlang_a(agents: ArrayLike, erlangs: ArrayLike, patience: ArrayLike) -> Any:
    """Give the share of callers who hang up before an agent answers.

    Numbers give a float, and arrays an array.

    Args:
        agents: How many answer calls.
        erlangs: The offered load: calls per second times their mean handle time in seconds.
        patience: How long callers will wait on average, in mean handle times. With 0, they are
            lost at once, as in Erlang B.

    Example:
        >>> round(erlang_a(10, 10, patience=1), 4)
        0.1251
    """
    servers, loads, patiences = _checked("Agents", agents, erlangs, patience)
    if (bad := patiences[~(patiences >= 0)]).size:
        raise LikelierError(f"The patience must be 0 handle times or more, not {bad[0]:g}.")
    holding = 1 / np.clip(patiences, 1e-300, _MOST_PATIENCE)
    return _plain(ErlangA(1.0).lost(servers, loads, holding))


def _checked(
    what: str, servers: ArrayLike, erlangs: ArrayLike, time: ArrayLike = 1.0
) -> tuple[Integers, Floats, Floats]:
    try:
        arrays = [np.asarray(given, float) for given in (servers, erlangs, time)]
        counts, loads, times = np.broadcast_arrays(*arrays)
    except (TypeError, ValueError) as error:
        raise LikelierError(
            "The arguments must be numbers, or arrays of numbers of one shape."
        ) from error
    if (bad := counts[(counts < 0) | (counts > MOST_CHANNELS) | (counts != counts.round())]).size:
        raise LikelierError(
            f"{what} must be a whole number from 0 to {MOST_CHANNELS:,}, not {bad[0]:g}. "
            f"The {what.lower()} come first, then the load."
        )
    if (bad := loads[~np.isfinite(loads) | (loads < 0)]).size:
        raise LikelierError(f"The load must be 0 Erlangs or more, not {bad[0]:g}.")
    return counts.astype(np.int64), loads, times


def _plain(shares: Floats) -> Any:
    return shares if shares.ndim else float(shares)
