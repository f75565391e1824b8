"""Discretising a column: into its labels, or into labelled ranges of numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from likelier.core import LikelierError, choose

from .._limits import MOST_CATEGORIES
from .._parse.labels import labels

Cuts: TypeAlias = int | Sequence[float]
"""A count of ranges of about equal frequency, or their edges."""

Binning: TypeAlias = int | Mapping[str, Cuts] | None
"""What a user passes as ``bins``: one count for all amounts, or cuts for some columns."""


@dataclass(frozen=True)
class Bins:
    """Ranges that cover all numbers; a number on an edge belongs to the range above it.

    Example:
        >>> bins = Bins((2.0, 5.0))
        >>> bins.labels, bins.assign([1, 2, 9, float("nan")]).tolist()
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


@dataclass(frozen=True)
class Discrete:
    """A column as states.

    Attributes:
        codes: Each row's state, or -1 for a gap.
        bins: The ranges that the states stand for, if the column was cut.
        medians: A typical number for each range.
    """

    states: tuple[str, ...]
    codes: NDArray[np.int32]
    bins: Bins | None = None
    medians: tuple[float, ...] = ()


def asked_cuts(bins: Binning, names: Iterable[str], amounts: Iterable[str]) -> dict[str, Cuts]:
    """Say how a user's ``bins`` cuts each column; a bare count applies to all the ``amounts``.

    Example:
        >>> asked_cuts({"Age": [18, 65]}, ["age", "fare"], []), asked_cuts(3, [], ["fare"])
        ({'age': [18, 65]}, {'fare': 3})
    """
    if not isinstance(bins, Mapping):
        return {} if bins is None else dict.fromkeys(amounts, bins)
    known = list(names)
    return {choose(name, known, "column in bins"): cuts for name, cuts in bins.items()}


def discretise(column: pl.Series, cuts: Cuts | None = None) -> Discrete:
    """Give each value of a column a state of its own, or with ``cuts``, each range of numbers.

    Example:
        >>> sizes = pl.Series([10, 2, None, 2])
        >>> discretise(sizes).states, discretise(sizes, [5]).codes.tolist()
        (('2', '10'), [1, 0, -1, 0])
    """
    if column.dtype.is_float():
        column = column.set(~column.is_finite().fill_null(True), None)
    return _labelled(column) if cuts is None else _binned(column, cuts)


def _labelled(column: pl.Series) -> Discrete:
    # Sorting before labelling keeps 2 ahead of 10, and an Enum in its own order.
    ordered = column.cast(pl.String) if column.dtype == pl.Categorical else column
    states = tuple(labels(ordered.drop_nulls().unique().sort()).unique(maintain_order=True))
    codes = labels(column).cast(pl.Enum(states)).to_physical().cast(pl.Int32).fill_null(-1)
    return Discrete(states, codes.to_numpy())


def _binned(column: pl.Series, cuts: Cuts) -> Discrete:
    if not column.dtype.is_numeric():
        raise LikelierError(f"Column {column.name!r} holds no numbers, so it cannot have bins.")
    values = column.cast(pl.Float64).to_numpy()
    bins = _bins(column.name, values, cuts)
    codes = bins.assign(values)
    # A range that no row falls in is stood for by its nearest edge.
    ends = [np.nextafter(bins.edges[0], -np.inf), *bins.edges] if bins.edges else [0.0]
    medians = [
        float(np.quantile(inside, 0.5, method="lower") if len(inside) else end)
        for inside, end in ((values[codes == code], end) for code, end in enumerate(ends))
    ]
    return Discrete(bins.labels, codes, bins, tuple(medians))


def _bins(name: str, values: NDArray[np.float64], cuts: Cuts) -> Bins:
    if isinstance(cuts, Integral) and 2 <= int(cuts) <= MOST_CATEGORIES:
        return quantile_bins(values, int(cuts))
    edges = np.array(cuts)
    numeric = edges.ndim == 1 and 0 < len(edges) < MOST_CATEGORIES and edges.dtype.kind in "iuf"
    if numeric and np.isfinite(edges).all() and (edges[1:] > edges[:-1]).all():
        return Bins(tuple(map(float, edges)))
    raise LikelierError(
        f"The bins of {name!r} must be a count from 2 to {MOST_CATEGORIES:,} or a list of rising "
        f"edges, but are {cuts!r:.200}."
    )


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
        >>> roundest(2.37, 2.61), roundest(1, 2), roundest(0, 1)
        (2.5, 2.0, 1.0)
    """
    whole = low % 1 == high % 1 == 0
    for digits in range(1, 16):
        for near in ((low + high) / 2, high):
            if low < (edge := float(f"{near:.{digits}g}")) <= high and not (whole and edge % 1):
                return edge
    return float(high)
