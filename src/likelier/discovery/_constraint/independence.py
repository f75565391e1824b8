"""Tests of conditional independence, whose statistics are chi-squares.

A test is a row of columns: those given, then the two in question. It uses the rows that have no
gap in any of them. Where nothing can be tested, the statistic is NaN.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from likelier.core import kernel, subroutine

from .._data.sample import Flags, Floats, Indices, Sample, standardised
from .._kernels.counts import NOT_SPLIT, CountIndex, count

CONSTANT, STATE, LINE, HINGE = range(4)
_NOTHING_LEFT = 1e-10
MOST_STATES = 50
_SMALLEST_P_VALUE = 1e-300
_KNOTS = (0.1, 0.3, 0.5, 0.7, 0.9)


class IndependenceTest:
    """G² where all columns of a test are categories, and otherwise a linear model."""

    def __init__(self, sample: Sample) -> None:
        self._sample = _pooled(sample)

    def __call__(self, tests: Sequence[tuple[int, ...]]) -> Floats:
        """Return the p-values, or NaN, of tests ``(*given, a, b)`` that are all of one length."""
        from scipy.special import chdtrc

        rows, states = np.array(tests, np.int64), self._sample.sizes
        counted, results = states[rows].all(axis=1), np.empty((len(rows), 2))
        if counted.any():
            results[counted] = g_squared(self._counter, states, self._n_log_n, rows[counted])
        if not counted.all():
            results[~counted] = wilks(self._model, rows[~counted])
        statistic, degrees = results.T
        if rows.shape[1] == 2:  # columns that never vary together show no dependence
            statistic[np.isnan(statistic)] = 0
        return np.asarray(chdtrc(degrees.clip(1), statistic.clip(0)).clip(_SMALLEST_P_VALUE))

    @cached_property
    def _counter(self) -> CountIndex:
        sizes = self._sample.sizes
        return CountIndex.of(
            self._sample.codes(), sizes + (sizes > 0) * self._sample.gaps.any(axis=1)
        )

    @cached_property
    def _n_log_n(self) -> Floats:
        counts = np.arange(self._sample.rows + 1.0)
        return np.asarray(counts * np.log(counts.clip(1)))

    @cached_property
    def _model(self) -> "LinearModel":
        sizes, values = self._sample.sizes, self._sample.values.copy()
        values[sizes == 0] = standardised(values[sizes == 0])
        terms, spans = [(0, CONSTANT, 0.0)], []
        for column, (size, cells) in enumerate(zip(sizes, values, strict=True)):
            first, known = len(terms), cells[~np.isnan(cells)]
            terms += [(column, STATE, s) for s in range(1, size)] or [(column, LINE, 0.0)]
            plain = len(terms)
            if sizes.any() and not size and len(known):
                terms += [(column, HINGE, knot) for knot in np.quantile(known, _KNOTS)]
            spans.append((first, plain, len(terms)))
        columns, kinds, knots = map(np.array, zip(*terms, strict=True))
        products = np.full((len(terms), len(terms)), np.nan)
        gappy = np.asarray(self._sample.gaps.any(axis=1))
        return LinearModel(values, gappy, np.array(spans), columns, kinds, knots, products)


def _pooled(sample: Sample) -> Sample:
    """Merge the rarest labels of any column that has too many for a test."""
    wide = np.flatnonzero(sample.sizes > MOST_STATES)
    values = sample.values.copy() if len(wide) else sample.values
    for column in wide:
        known = ~np.isnan(values[column])
        codes = values[column, known].astype(np.int64)
        ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
        values[column, known] = ranks[codes].clip(max=MOST_STATES - 1)
    return Sample(values, sample.sizes.clip(max=MOST_STATES))


@kernel
def g_squared(counter: CountIndex, states: Indices, n_log_n: Floats, tests: Indices) -> Floats:
    """Compute G², with no degrees of freedom for a stratum's empty rows and columns.

    A code of ``states[column]`` or more is a gap.
    """
    results = np.zeros((len(tests), 2))
    sizes, table, across = counter.sizes, counter.table, np.empty(states.max(), np.int64)
    for at, test in enumerate(tests):
        a, b, cells = test[-2], test[-1], 1.0
        for place, column in enumerate(test):
            counter.members[place] = column
            cells *= sizes[column]
        if cells > len(table):
            results[at, 0] = np.nan
            continue
        count(counter, len(test) - 1, b, NOT_SPLIT)
        for stratum in range(int(cells) // (sizes[a] * sizes[b])):
            rest, whole = stratum, True
            for place in range(len(test) - 3, -1, -1):
                whole &= rest % sizes[test[place]] < states[test[place]]
                rest //= sizes[test[place]]
            if not whole:
                continue
            half, total, height, width = 0.0, 0, 0, 0
            for j in range(states[b]):
                across[j] = 0
            for i in range(states[a]):
                row = 0
                for j in range(states[b]):
                    found = table[(stratum * sizes[a] + i) * sizes[b] + j]
                    half, row, across[j] = half + n_log_n[found], row + found, across[j] + found
                half, total, height = half - n_log_n[row], total + row, height + (row > 0)
            for j in range(states[b]):
                half, width = half - n_log_n[across[j]], width + (across[j] > 0)
            if total:
                results[at, 0] += 2 * (half + n_log_n[total])
                results[at, 1] += (height - 1) * (width - 1)
    return results


class LinearModel(NamedTuple):
    """Columns as terms of a linear model.

    Attributes:
        values: Columns by rows, with numbers standardised.
        gappy: Whether each column has gaps.
        spans: For each column: its first term, the end of its plain terms, and that of its hinges.
        columns: Each term's column. Term 0 is the constant.
        kinds: Each term's kind.
        knots: The state that a term marks, or the value at which it bends.
        products: Each pair of terms' sum of products, or NaN until it is needed.
    """

    values: Floats
    gappy: Flags
    spans: Indices
    columns: Indices
    kinds: Indices
    knots: Floats
    products: Floats


@kernel
def wilks(model: LinearModel, tests: Indices) -> Floats:
    """Test the partial canonical correlation: by Fisher's z if it has one degree, or Bartlett's.

    Where both columns are categories, the numbers given enter as splines, since no straight line
    would explain a probability.
    """
    results, rows = np.empty((len(tests), 2)), model.values.shape[1]
    everyone, holed = np.arange(rows), np.empty(rows, np.int64)
    picked = np.zeros(len(model.kinds), np.int64)
    for at, test in enumerate(tests):
        spans = model.spans
        splined = model.kinds[spans[test[-2], 0]] == model.kinds[spans[test[-1], 0]] == STATE
        width, first_a, first_b, holes, gappy = 1, 0, 0, 0, False
        for place, column in enumerate(test):
            first_a, first_b, gappy = first_b, width, gappy | model.gappy[column]
            for term in range(
                spans[column, 0], spans[column, 1 + (splined and place < len(test) - 2)]
            ):
                picked[width], width = term, width + 1
        for row in range(rows if gappy else 0):
            total = 0.0
            for column in test:
                total += model.values[column, row]
            holed[holes], holes = row, holes + math.isnan(total)
        sums = np.empty((2, width, width))
        for i in range(width):
            for j in range(i + 1):
                one, other = picked[i], picked[j]
                if math.isnan(model.products[one, other]):
                    model.products[one, other] = _product(model, one, other, everyone)
                product = model.products[one, other] - _product(model, one, other, holed[:holes])
                sums[0, i, j] = sums[1, i, j] = product
        floor = _NOTHING_LEFT * rows
        given, _ = _eliminate(sums[0], 0, first_a, floor)
        _eliminate(sums[1], 0, first_a, floor)
        of_a, _ = _eliminate(sums[1], first_a, first_b, floor)
        of_b, before = _eliminate(sums[0], first_b, width, floor)
        left, after = _eliminate(sums[1], first_b, width, floor)
        free, loss = rows - holes - given, max(before - after, 0.0) if left == of_b else np.inf
        if not (of_a and of_b and free > of_a + of_b):
            statistic = np.nan
        elif of_a == of_b == 1:
            statistic = (free - 2) * np.arctanh(math.sqrt(-math.expm1(-loss))) ** 2
        else:
            statistic = (free - (of_a + of_b + 1) / 2) * loss
        results[at, 0], results[at, 1] = statistic, of_a * of_b
    return results


@subroutine
def _product(model: LinearModel, one: int, other: int, rows: Indices) -> float:
    ones, others = model.values[model.columns[one]], model.values[model.columns[other]]
    kinds, knots, total = model.kinds, model.knots, 0.0
    for row in rows:
        first = _term(ones[row], kinds[one], knots[one])
        total += first * _term(others[row], kinds[other], knots[other])
    return total


@subroutine
def _term(value: float, kind: int, knot: float) -> float:
    if kind == CONSTANT or (kind == STATE and value == knot):
        return 1.0
    if (kind == LINE and not math.isnan(value)) or (kind == HINGE and value > knot):
        return value - knot
    return 0.0


@subroutine
def _eliminate(sums: Floats, start: int, end: int, floor: float) -> tuple[int, float]:
    """Regress later terms on some, in a lower triangle; return their rank and log determinant."""
    rank, log = 0, 0.0
    for k in range(start, end):
        if sums[k, k] > floor:
            rank, log = rank + 1, log + math.log(sums[k, k])
            for i in range(k + 1, len(sums)):
                for j in range(k + 1, i + 1):
                    sums[i, j] -= sums[i, k] * sums[j, k] / sums[k, k]
    return rank, log
