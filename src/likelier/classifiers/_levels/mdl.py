"""Where to cut ordered levels into bins."""

import math

import numpy as np

from likelier.core import kernel, subroutine

from .._arrays import Flags, Floats

# An edge lies just short of halfway. Rounded measurements often fall exactly halfway, where
# their bin would depend on the units.
_NEARLY_HALF = 0.4999


def edges_between(levels: Floats) -> Floats:
    """Return the edges that part each level from the next."""
    low, high = levels[:-1], levels[1:]
    return np.maximum((1 - _NEARLY_HALF) * low + _NEARLY_HALF * high, np.nextafter(low, high))


@kernel
def cut_by_class(counts: Floats, opens: Flags) -> None:
    """Split bins while a split pays for its own description (Fayyad and Irani 1993).

    Args:
        counts: Levels by classes.
        opens: Whether each level is the first of a bin. The splits are added to it.
    """
    low = 0
    while low < len(counts):
        high = low + 1
        while high < len(counts) and not opens[high]:
            high += 1
        cut = _best_cut(counts, low, high) if high - low > 1 else 0
        if cut and _passes_mdl(counts, low, cut, high):
            opens[cut] = True
        else:
            low = high


@subroutine
def _xlogx(count: float) -> float:
    return count * math.log(count) if count > 0 else 0.0


@kernel
def _best_cut(counts: Floats, low: int, high: int) -> int:
    """Return the level before which a cut leaves the least entropy, or 0 if none lessens it."""
    left, right = np.zeros(counts.shape[1]), np.zeros(counts.shape[1])
    rows_left = rows = 0.0
    for level in range(low, high):
        for c in range(len(right)):
            right[c] += counts[level, c]
            rows += counts[level, c]
    best, best_gain, within = 0, 1e-9, _xlogx(rows)
    for level in range(low, high - 1):
        for c in range(len(right)):
            moved = counts[level, c]
            if moved > 0:
                within -= _xlogx(left[c]) + _xlogx(right[c])
                left[c] += moved
                right[c] -= moved
                within += _xlogx(left[c]) + _xlogx(right[c])
                rows_left += moved
        gain = within - _xlogx(rows_left) - _xlogx(rows - rows_left)
        if gain > best_gain + 1e-9:
            best, best_gain = level + 1, gain
    return best


@subroutine
def _entropy(counts: Floats, low: int, high: int) -> tuple[float, float, int]:
    """Return a range's rows, their entropy in nats, and the number of classes among them."""
    rows, total, present = 0.0, 0.0, 0
    for c in range(counts.shape[1]):
        count = 0.0
        for level in range(low, high):
            count += counts[level, c]
        rows, total, present = rows + count, total + _xlogx(count), present + (count > 0)
    return rows, (_xlogx(rows) - total) / rows, present


@subroutine
def _passes_mdl(counts: Floats, low: int, cut: int, high: int) -> bool:
    n, entropy, k = _entropy(counts, low, high)
    n_1, entropy_1, k_1 = _entropy(counts, low, cut)
    n_2, entropy_2, k_2 = _entropy(counts, cut, high)
    gain = n * entropy - n_1 * entropy_1 - n_2 * entropy_2
    delta = math.log(3.0**k - 2) - k * entropy + k_1 * entropy_1 + k_2 * entropy_2
    return gain > math.log(high - low - 1) + delta
