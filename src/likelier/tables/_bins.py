"""Cutting numbers into labelled ranges."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Bins:
    """Ranges that cover all numbers; a number on an edge belongs to the range above it.

    Example:
        >>> bins = Bins((2.0, 5.0))
        >>> bins.labels, bins.assign([1, 2, 9, np.nan]).tolist()
        (('< 2', '2 to 5', '>= 5'), [0, 1, 2, -1])
    """

    edges: tuple[float, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        """One name per range."""
        marks = [f"{edge:.15g}" for edge in self.edges]
        if not marks:
            return ("any",)
        middle = (f"{low} to {high}" for low, high in pairwise(marks))
        return (f"< {marks[0]}", *middle, f">= {marks[-1]}")

    def assign(self, values: ArrayLike) -> NDArray[np.int32]:
        """Return each value's range, or -1 for a gap."""
        numbers = np.asarray(values, dtype=float)
        codes = np.searchsorted(self.edges, numbers, side="right")
        return np.where(np.isnan(numbers), -1, codes).astype(np.int32)


def quantile_bins(values: NDArray[np.float64], count: int) -> Bins:
    """Cut into at most ``count`` ranges of about equal frequency, never splitting a tie."""
    distinct, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    below = np.cumsum(sizes)[:-1]
    cuts = np.arange(len(below))
    if len(distinct) > count:
        wanted = sizes.sum() * np.arange(1, count) / count
        cuts = np.unique(np.abs(below[:, None] - wanted).argmin(axis=0))
    return Bins(tuple(roundest(distinct[cut], distinct[cut + 1]) for cut in cuts))


def roundest(low: float, high: float) -> float:
    """Find an edge of few digits that is above ``low`` and at most ``high``.

    Example:
        >>> roundest(2.37, 2.61), roundest(1, 2)
        (2.5, 2.0)
    """
    for digits in range(1, 16):
        for near in ((low + high) / 2, high):
            if low < (edge := float(f"{near:.{digits}g}")) <= high:
                return edge
    return float(high)
