"""Values so far from the others that models should not learn from them."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .._arrays import Floats, Integers, Mask
from . import _text
from .days import Days
from .holidays import Holidays
from .series import Series

_FEWEST = 12
_FAR = 4
# In mean absolute deviations, so four standard ones.
SPIKE = 5.0


def without_outliers(series: Series, holidays: Holidays) -> tuple[Series, list[str]]:
    """Make gaps of the rare values that lie several ranges beyond the range of the rest.

    A series that is mostly one value lives by its spikes, and a regressor may explain them, so
    those are left alone. So are spikes that come at even intervals, or on holidays.
    """
    ranked, rare = np.sort(series.seen), max(len(series.seen) // 200, 2)
    quarter = len(ranked) // 4
    if len(ranked) < _FEWEST or series.regressors or ranked[quarter] == ranked[-1 - quarter]:
        return series, []
    low, high = ranked[rare], ranked[-1 - rare]
    margin = _FAR * (high - low)
    steps = np.flatnonzero((series.values < low - margin) | (series.values > high + margin))
    steps = steps[~holidays.falls_on(series.grid.times(steps))]
    starts = steps[np.diff(steps, prepend=-2) > 1]
    if not len(steps) or _recur(np.diff(starts), series):
        return series, []
    values = series.values.copy()
    values[steps] = np.nan
    found = [(float(series.values[at]), series.grid.label(at)) for at in steps.tolist()]
    return replace(series, values=values), [_text.outliers(found)]


def spikes(values: Floats, days: Days) -> Mask:
    """Find the lone surges within days, which a seasonal model would repeat a week later.

    This is Hampel's filter on the square roots, less the median week.
    """
    roots, week = np.sqrt(values), days.size * days.week
    weeks = np.pad(roots, (0, -len(roots) % week), constant_values=np.nan).reshape(-1, week)
    usual = np.sort(weeks, axis=0)[np.isfinite(weeks).sum(axis=0) // 2, np.arange(week)]
    excess = np.nan_to_num(roots - np.resize(usual, len(roots)))
    reach = max(days.size // 8, 3)
    excess -= np.median(sliding_window_view(np.pad(excess, reach), 2 * reach + 1), axis=1)
    # Empty steps would shrink the deviation until every call of a sparse series stood out.
    phases, busy = np.arange(len(roots)) % days.size, roots > 0
    own = np.bincount(phases, abs(excess) * busy) / np.maximum(np.bincount(phases, busy), 1)
    found: Mask = excess > SPIKE * (own[phases] + abs(excess[busy]).mean()) / 2
    return found


def _recur(intervals: Integers, series: Series) -> bool:
    """Tell whether spikes keep a rhythm of their own, or that of a season."""
    periods = [*(series.grid.seasons() or (4, 7, 12, 24, 52)), *intervals[1:2]]
    return bool(len(intervals)) and any((np.abs(intervals - p) < 1.5).all() for p in periods)
