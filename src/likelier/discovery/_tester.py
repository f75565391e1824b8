"""Tests of conditional independence, set up for one sample."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ._sample import Floats, Sample, standardised
from ._statistics import BEND, CONSTANT, LINE, STATE, Design, g_squared, wilks
from ._tally import Tally

MOST_STATES = 50
_SMALLEST_P_VALUE = 1e-300
_BENDS = (0.1, 0.3, 0.5, 0.7, 0.9)


class Tester:
    """G² where all columns of a test are categories, and otherwise a linear model."""

    def __init__(self, sample: Sample) -> None:
        self._sample = _pooled(sample)

    def __call__(self, tests: Sequence[tuple[int, ...]]) -> Floats:
        """Return the p-values, or NaN, of tests ``(*given, a, b)`` that are all of one length."""
        from scipy.special import chdtrc

        rows, states = np.array(tests, np.int64), self._sample.sizes
        counted, results = states[rows].all(axis=1), np.empty((len(rows), 2))
        if counted.any():
            results[counted] = g_squared(self._tally, states, self._n_log_n, rows[counted])
        if not counted.all():
            results[~counted] = wilks(self._design, rows[~counted])
        statistic, degrees = results.T
        if rows.shape[1] == 2:  # columns that never vary together show no dependence
            statistic[np.isnan(statistic)] = 0
        return np.asarray(chdtrc(degrees.clip(1), statistic.clip(0)).clip(_SMALLEST_P_VALUE))

    @cached_property
    def _tally(self) -> Tally:
        sizes = self._sample.sizes
        return Tally.of(self._sample.codes(), sizes + (sizes > 0) * self._sample.gaps.any(axis=1))

    @cached_property
    def _n_log_n(self) -> Floats:
        counts = np.arange(self._sample.rows + 1.0)
        return np.asarray(counts * np.log(counts.clip(1)))

    @cached_property
    def _design(self) -> Design:
        sizes, values = self._sample.sizes, self._sample.values.copy()
        values[sizes == 0] = standardised(values[sizes == 0])
        terms, spans = [(0, CONSTANT, 0.0)], []
        for column, (size, cells) in enumerate(zip(sizes, values, strict=True)):
            first, known = len(terms), cells[~np.isnan(cells)]
            terms += [(column, STATE, s) for s in range(1, size)] or [(column, LINE, 0.0)]
            plain = len(terms)
            if sizes.any() and not size and len(known):
                terms += [(column, BEND, knot) for knot in np.quantile(known, _BENDS)]
            spans.append((first, plain, len(terms)))
        columns, kinds, knots = map(np.array, zip(*terms, strict=True))
        products = np.full((len(terms), len(terms)), np.nan)
        gappy = np.asarray(self._sample.gaps.any(axis=1))
        return Design(values, gappy, np.array(spans), columns, kinds, knots, products)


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
