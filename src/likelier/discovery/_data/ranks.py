"""Replacing numbers by their normal scores, where that lets a linear model see more.

Normal scores undo any monotone curve and any long tail: this is the nonparanormal of Liu, Lafferty
and Wasserman (2009). But they bend what was straight if a column is not normal, as when a category
splits it in two. So each column takes the form in which it depends more on the others, as in
Breiman and Friedman's (1985) alternating conditional expectations.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._deadline import Deadline
from .sample import Floats, Indices, Sample, standardised

_MOST_ROWS = 5_000
# An exponential has a kurtosis of 9. Well past that, a few rows decide each correlation.
_MOST_KURTOSIS = 15
_TAIL = 0.005
_BATCH = 64


def ranked_where_better(
    sample: Sample, series: Sequence[str], deadline: Deadline
) -> tuple[Sample, list[int]]:
    """Return the sample with some columns as normal scores, and which those are.

    Columns of one ``series``, which are its lags, are treated alike.
    """
    if not len(numbers := np.flatnonzero(sample.sizes == 0)):
        return sample, []
    step = -(-sample.rows // _MOST_ROWS)
    few = replace(sample, values=sample.values[:, ::step])
    long_tailed, forms = np.empty(len(numbers), bool), np.empty((2, len(numbers), few.rows))
    for at, column in deadline.racing(enumerate(numbers)):
        long_tailed[at] = _kurtosis(sample.values[column]) > _MOST_KURTOSIS
        forms[:, at] = _forms(few.values[column], long_tailed=long_tailed[at])
    as_raw, as_ranks = _information(forms, few, deadline)
    # Without clear evidence, a long-tailed column takes ranks and any other stays as it is.
    gains = as_ranks - as_raw + np.where(long_tailed, 1, -1) * math.log(few.rows)
    groups = np.unique(np.array(series)[numbers], return_inverse=True)[1]
    ranked = numbers[np.bincount(groups, gains)[groups] > 0].tolist()
    values = sample.values.copy()
    for at in deadline.racing(ranked):
        values[at] = normal_scores(values[at])
    return replace(sample, values=values), ranked


def normal_scores(values: Floats) -> Floats:
    """Give each value the normal quantile of its rank. Ties share theirs, and gaps stay."""
    from scipy.special import ndtri

    known, scores = ~np.isnan(values), values.copy()
    _, levels, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    scores[known] = ndtri((np.cumsum(counts) - counts / 2) / known.sum())[levels]
    return scores


def _kurtosis(values: Floats) -> float:
    squares = standardised(values[None, ~np.isnan(values)])[0] ** 2
    return float(squares @ squares / max(len(squares), 1))


def _forms(values: Floats, *, long_tailed: bool) -> Floats:
    """Standardise a column as it is and as normal scores, with zeros for gaps."""
    forms = np.array([values, normal_scores(values)])
    # A few extreme rows that happen to meet must not speak for the raw numbers.
    if long_tailed and not np.isnan(values).all():
        forms[0] = values.clip(*np.nanquantile(values, [_TAIL, 1 - _TAIL]))
    return np.nan_to_num(standardised(forms))


def _information(forms: Floats, sample: Sample, deadline: Deadline) -> Floats:
    """Give the nats by which its best other column, in either form, explains each form."""
    width, both = forms.shape[1], forms.reshape(-1, sample.rows)
    best = np.zeros(len(both))
    for own in deadline.racing(_batches(np.arange(len(both)))):
        shares = (both[own] @ both.T / sample.rows) ** 2
        best[own] = np.where(own[:, None] % width == np.arange(len(both)) % width, 0, shares).max(1)
    categories = np.flatnonzero((sample.sizes > 0) & (sample.sizes <= math.sqrt(sample.rows)))
    for own in deadline.racing(_batches(categories)):
        states = np.vstack(
            [sample.values[at] == np.arange(sample.sizes[at])[:, None] for at in own]
        )
        between = (both @ states.T.astype(float)) ** 2 / states.sum(axis=1).clip(1) / sample.rows
        firsts = np.cumsum(sample.sizes[own]) - sample.sizes[own]
        best = np.maximum(best, np.add.reduceat(between, firsts, axis=1).max(axis=1))
    return np.reshape(-sample.rows / 2 * np.log1p(-best.clip(max=1 - 1e-12)), (2, width))


def _batches(columns: Indices) -> list[Indices]:
    return [columns[start : start + _BATCH] for start in range(0, len(columns), _BATCH)]
