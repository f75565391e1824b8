"""Checks of a graph's assumptions: copies, formulas, curves and rows in order of time."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from likelier.graphs import EndpointGraph

from ._data import _text
from ._data.sample import Floats, Sample, residuals, standardised
from ._knowledge.constraints import Constraints

_FEWEST_ROWS = 20
# Two series with this autocorrelation inflate a chi-square by two thirds.
_SERIAL = 0.5
_MOST_LAG = 60
_EXACT = 1e-9
_RANGES = 6
_MOST_ROWS = 5_000
_LEAST_SHARE = 0.1
_BEYOND_CHANCE = 50  # a chi-square of five degrees passes this about once in a billion pairs


def set_copies_aside(
    sample: Sample, names: Sequence[str], constraints: Constraints
) -> tuple[Constraints, list[str]]:
    """Let a column that repeats another link to that one alone.

    Otherwise the two would share their neighbours at random, or screen each other off from all.
    """
    allowed, linkable = constraints.allowed.copy(), constraints.linkable.copy()
    notes: list[str] = []
    for first, *copies in _alike(sample):
        for copy in copies:
            others = np.ones(len(names), np.bool_)
            others[[first, copy]] = False
            # Where knowledge tells the two apart, neither can stand for the other.
            both = np.array([constraints.allowed, constraints.allowed.T])[:, :, others]
            required = constraints.required[copy].any() or constraints.required[:, copy].any()
            if aside := not required and (both[:, first] == both[:, copy]).all():
                for flags in (allowed, allowed.T, linkable, linkable.T):
                    flags[copy, others] = False
            notes.append(_text.copy(names[copy], names[first], bool(aside)))
    return replace(constraints, allowed=allowed, linkable=linkable), notes


def formulas(sample: Sample, names: Sequence[str], sketch: EndpointGraph) -> Iterator[str]:
    """Name the columns that follow from others by a rule: a lookup, a sum or a product."""
    for a, b in sketch.pairs():
        if sample.sizes[a] > sample.sizes[b] > 1 and _determines(sample, a, b):
            yield _text.determined(names[b], [names[a]])
    # Yes-or-no columns count as 0 and 1, since the indicators of one category sum to 1.
    columns = np.flatnonzero(np.isin(sample.sizes, (0, 2)))
    values = sample.values[columns]
    whole = values[:, ~np.isnan(values).any(axis=0)][:, :_MOST_ROWS]
    varied = np.flatnonzero((whole != whole[:, :1]).any(axis=1))
    positive = varied[(whole[varied] > 0).all(axis=1)]
    groups = [columns[varied[group]] for group in _exact_sums(whole[varied])]
    groups += [columns[positive[group]] for group in _exact_sums(np.log(whole[positive]))]
    for group in sorted({tuple(sorted(names[at] for at in g)) for g in groups if len(g) > 2}):
        yield _text.formula(group)


def serially_dependent(sample: Sample, sketch: EndpointGraph) -> list[int]:
    """Find the linked numbers whose rows, in the order given, resemble the rows before them.

    Only a pair of such columns makes a correlation seem surer than it is (Bartlett 1935). A table
    sorted by a column is not in order of time, so that column's part is taken out first.
    """
    first = sample.take(np.arange(min(sample.rows, _MOST_ROWS)))
    steps = np.diff(first.values)
    sorting = (np.nan_to_num(steps) >= 0).all(axis=1) | (np.nan_to_num(steps) <= 0).all(axis=1)
    # A table sorted by a category has one run of each state, in whatever order.
    sorting |= (steps != 0).sum(axis=1) < 2 * first.sizes
    numbers = np.flatnonzero((first.sizes == 0) & ~sorting)
    keys = zip(first.values[sorting], first.sizes[sorting], strict=True)
    parts = [
        row == np.arange(size)[:, None] if size else standardised(row[None]) for row, size in keys
    ]
    terms = np.nan_to_num(np.vstack([np.ones(first.rows), *parts]))
    unit = np.nan_to_num(standardised(residuals(first.values[numbers], terms)))
    products = np.fft.irfft(np.abs(np.fft.rfft(unit, 2 * first.rows)) ** 2)
    correlation = products[:, 1 : 1 + min(_MOST_LAG, first.rows // 2)].max(axis=1) / first.rows
    serial = set(numbers[correlation > max(_SERIAL, 5 / math.sqrt(first.rows))].tolist())
    return [a for a in serial if serial & sketch.ends[a].keys()]


def missed_curves(sample: Sample, names: Sequence[str], sketch: EndpointGraph) -> Iterator[str]:
    """Name the distant pairs in which ranges of one explain the other far better than a line."""
    numbers = np.flatnonzero(sample.sizes == 0).tolist()
    unit = standardised(sample.values[numbers, :: -(-sample.rows // _MOST_ROWS)])
    by_line, by_ranges = _explained(unit)
    least = max(_LEAST_SHARE, _BEYOND_CHANCE / unit.shape[1])
    curved = (by_ranges - by_line > least) & (by_ranges > 4 * by_line)
    pairs = ((numbers[x], numbers[y]) for x, y in np.argwhere(curved & (by_ranges >= by_ranges.T)))
    # A neighbour of both, such as a category that moves each, can account for a curve.
    near = [{at, *others} for at, others in enumerate(sketch.ends)]
    if missed := sorted((names[y], names[x]) for x, y in pairs if not near[x] & near[y]):
        yield _text.missed_curves(missed)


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


def _alike(sample: Sample) -> Iterator[list[int]]:
    """Group the columns that are the same but for their labels or units."""
    if sample.rows < _FEWEST_ROWS:
        return
    groups = defaultdict(list)
    for at, (values, size) in enumerate(zip(sample.values, sample.sizes, strict=True)):
        if size:
            codes = np.fmin(values, size).astype(np.int64)
            firsts = np.zeros(size + 1, np.int32)
            firsts[codes[::-1]] = np.arange(sample.rows)[::-1]
            firsts[size] = -1
            form = firsts[codes]
        else:
            form = np.nan_to_num(standardised(values[None])[0], nan=0)
            form = np.rint(form * np.sign(form[np.argmax(np.abs(form) > 0.1)]) * 1e5) + 0.0
        groups[form.tobytes()].append(at)
    yield from groups.values()


def _determines(sample: Sample, a: int, b: int) -> bool:
    cells = sample.values[a] * sample.sizes[b] + sample.values[b]
    known = cells[~np.isnan(cells)].astype(np.int64)
    if len(known) < _FEWEST_ROWS * sample.sizes[a]:
        return False
    occupied = np.flatnonzero(np.bincount(known))
    return len(occupied) == len(np.unique(occupied // sample.sizes[b]))


def _exact_sums(values: Floats) -> Iterator[list[int]]:
    """Yield small groups of rows of a matrix in which one is a weighted sum of the others."""
    width, rows = values.shape
    if width < 3 or rows < width + _FEWEST_ROWS:
        return
    unit = standardised(values)
    sweep = unit @ unit.T / rows
    kept: list[int] = []
    # Gauss-Jordan elimination leaves in each column its regression on the kept ones before it.
    for at in range(width):
        if sweep[at, at] < _EXACT:
            yield [at, *(other for other in kept if abs(sweep[other, at]) > 1e-4)]
        else:
            pivot = sweep[at] / sweep[at, at]
            sweep -= np.outer(sweep[:, at], pivot)
            sweep[at] = pivot
            kept.append(at)
