"""Dependence between numbers that a graph of straight lines has missed."""

from collections.abc import Iterator, Sequence

import numpy as np

from likelier.core import listed
from likelier.graphs import Sketch

from ._sample import Floats, Sample, standardised

_RANGES = 6
_MOST_ROWS = 5_000
_LEAST_SHARE = 0.1
_BEYOND_CHANCE = 50  # a chi-square of five degrees passes this about once in a billion pairs


def missed_curves(sample: Sample, names: Sequence[str], sketch: Sketch) -> Iterator[str]:
    """Name the distant pairs in which ranges of one explain the other far better than a line."""
    numbers = np.flatnonzero(sample.sizes == 0).tolist()
    unit = standardised(sample.values[numbers, :: -(-sample.rows // _MOST_ROWS)])
    by_line, by_ranges = _explained(unit)
    least = max(_LEAST_SHARE, _BEYOND_CHANCE / unit.shape[1])
    curved = (by_ranges - by_line > least) & (by_ranges > 4 * by_line)
    pairs = ((numbers[x], numbers[y]) for x, y in np.argwhere(curved & (by_ranges >= by_ranges.T)))
    # A neighbour of both, such as a category that moves each, can account for a curve.
    near = [{at, *others} for at, others in enumerate(sketch.ends)]
    if missed := sorted(f"{names[y]} on {names[x]}" for x, y in pairs if not near[x] & near[y]):
        yield (
            "The graph takes numbers to act in straight lines, and misses the curved dependence of "
            f"{listed(missed, most=6)}. To include curves, run likelier graph with --bins 5."
        )


def _explained(unit: Floats) -> tuple[Floats, Floats]:
    """Give the share of each column's variance that each explains, by a line and by its ranges."""
    rows, filled = unit.shape[1], np.nan_to_num(unit)
    by_line = (filled @ filled.T / rows) ** 2
    edges = np.quantile(filled, np.arange(1, _RANGES) / _RANGES, axis=1, keepdims=True)
    ranges, by_ranges = (filled > edges).sum(axis=0), np.zeros_like(by_line)
    for at in range(_RANGES):
        inside = (ranges == at) & ~np.isnan(unit)
        by_ranges += (inside @ filled.T) ** 2 / inside.sum(axis=1, keepdims=True).clip(1) / rows
    return by_line, by_ranges
