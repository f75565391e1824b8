"""The steps of the day or the week at which a series is closed."""

import numpy as np

from .._arrays import Floats, Mask
from .days import Days
from .series import Series

# Steps that should have had this many calls, at their neighbours' rate, have none by chance once
# in 22,000 times.
_CALLS_DUE = 10


def closed_phases(series: Series, days: Days) -> Mask:
    """Tell, for each step of a week that starts with the series, whether it is closed.

    A step is closed if in two cycles or more it never had a row, or never had a call where the
    steps around it say that calls were due. For a whole Saturday or Sunday, once is enough.
    """
    closed = np.zeros(days.size * days.week, bool)
    if not series.seen.any():
        return closed
    values = series.values[: np.flatnonzero(~np.isnan(series.values))[-1] + 1]
    for period in (days.size, len(closed)):
        if 1 < period <= len(values):
            repeated = np.arange(period) < len(values) - period
            closed |= np.resize(_closed(values, period) & repeated, len(closed))
    if 3 * days.size <= len(values) < 2 * len(closed) and series.grid.unit == "microsecond":
        closed |= _weekend(series, days, _closed(values, min(len(closed), len(values))))
    return closed


def unread(series: Series, steps: int) -> Mask:
    """Tell the coming steps at which a series of levels is never read, and so is not 0 either."""
    if not (series.levels and (days := Days.of(series))):
        return np.zeros(steps, bool)
    week = days.size * days.week
    rows = np.bincount(np.arange(len(series)) % week, ~np.isnan(series.values), week)
    never: Mask = closed_phases(series, days) & (rows == 0)
    return never[np.arange(len(series), len(series) + steps) % week]


def _weekend(series: Series, days: Days, silent: Mask) -> Mask:
    """Keep the silent steps that make up a whole Saturday or Sunday."""
    week = np.pad(silent, (0, 7 * days.size - len(silent)))
    whole = np.roll(week, days.offset).reshape(7, -1).all(axis=1)
    whole &= ~np.is_busday(days.dates(series, 7))
    return np.roll(whole.repeat(days.size), -days.offset)


def _closed(values: Floats, period: int) -> Mask:
    phases = np.arange(len(values)) % period
    sums, rows = (
        np.bincount(phases, np.nan_to_num(abs(values))),
        np.bincount(phases, values == values),
    )
    silent = sums == 0
    # The smallest value stands for one call, where the values are loads or amounts.
    unit = 1 if np.nanmax(values % 1) == 0 else np.quantile(abs(values[abs(values) > 0]), 0.1)
    rates = (sums / np.maximum(rows, 1))[~silent] / unit
    runs = np.cumsum(~silent) % len(rates)
    due = np.bincount(runs, rows * silent) * np.sqrt(rates * np.roll(rates, 1))
    closed: Mask = silent & ((rows == 0) | (due[runs] > _CALLS_DUE))
    return closed
