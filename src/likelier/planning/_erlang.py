"""Erlang's formulas (1917) for calls that arrive at random: B if lost, C if they queue."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from likelier.core import LikelierError, kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MOST_CHANNELS = 1_000_000


def erlang_b(channels: ArrayLike, erlangs: ArrayLike) -> Any:
    """Give the share of calls that find every channel busy and are lost.

    Numbers give a float, and arrays an array.

    Example:
        >>> round(erlang_b(10, 5.53), 3)
        0.03
    """
    return _checked(blocked, channels, erlangs)


def erlang_c(channels: ArrayLike, erlangs: ArrayLike) -> Any:
    """Give the share of calls that find every channel busy and must wait.

    Numbers give a float, and arrays an array. A load that the channels cannot carry gives 1.

    Example:
        >>> round(erlang_c(14, 10), 4)
        0.1741
    """
    return _checked(delayed, channels, erlangs)


def blocked(channels: Integers, erlangs: Floats) -> Floats:
    """Apply Erlang B to arrays of one shape."""
    return _recur(channels.flatten(), erlangs.flatten()).reshape(erlangs.shape)


def delayed(channels: Integers, erlangs: Floats) -> Floats:
    """Apply Erlang C to arrays of one shape."""
    lost = blocked(channels, erlangs)
    waiting = np.where(erlangs > 0, 1.0, 0.0)
    stable = erlangs < channels
    return np.divide(channels * lost, channels - erlangs * (1 - lost), out=waiting, where=stable)


@kernel
def _recur(channels: Integers, erlangs: Floats) -> Floats:
    """Add one channel at a time, by 1 / B(n) = 1 + n / (a B(n - 1)), which needs no factorial."""
    lost = erlangs.copy()
    for i in range(len(erlangs)):
        a, inverse = erlangs[i], 1.0
        if a > 0:
            # The recursion forgets a start that lies nine standard deviations below the load.
            first = int(max(min(float(channels[i]), a) - 9 * a**0.5, 0.0))
            for n in range(first + 1, channels[i] + 1):
                inverse = 1 + n / a * inverse
            lost[i] = 1 / inverse
    return lost


def _checked(
    formula: Callable[[Integers, Floats], Floats], channels: ArrayLike, erlangs: ArrayLike
) -> Any:
    try:
        counts, loads = np.broadcast_arrays(np.asarray(channels, float), np.asarray(erlangs, float))
    except (TypeError, ValueError) as error:
        raise LikelierError(
            "Channels and Erlangs must be numbers, or arrays of numbers of one shape."
        ) from error
    if (bad := counts[(counts < 0) | (counts > MOST_CHANNELS) | (counts != counts.round())]).size:
        raise LikelierError(
            f"Channels must be a whole number from 0 to {MOST_CHANNELS:,}, not {bad[0]:g}. "
            "The channels come first, then the load."
        )
    if (bad := loads[~np.isfinite(loads) | (loads < 0)]).size:
        raise LikelierError(f"The load must be 0 Erlangs or more, not {bad[0]:g}.")
    shares = formula(counts.astype(np.int64), loads)
    return shares if shares.ndim else float(shares)
