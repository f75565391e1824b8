"""From rows with times to a series with a value or a gap at every step."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from likelier.core import LikelierError, option
from likelier.tables import find_silences

from .._arrays import Floats, Integers, Mask
from . import _text
from .columns import TimedRows
from .days import Days
from .holidays import Holidays
from .opening_hours import closed_phases
from .series import Series, check_length
from .time_grid import US_PER_WEEK, TimeGrid, Times

# Clocks go back once a year, which repeats one reading in 8,766.
_RARE_REPEATS = 2000


def repeats(rows: TimedRows) -> int:
    """Count the rows that share a time with an earlier one."""
    return int(np.count_nonzero(rows.times[1:] == rows.times[:-1]))


def clock_went_back(rows: TimedRows) -> bool:
    """Tell whether the only repeated times are the few that a change of the clocks explains."""
    twice = rows.times[1:][rows.times[1:] == rows.times[:-1]]
    if rows.times.dtype.kind != "M" or not len(twice):
        return not len(twice)
    hours, days = np.unique(twice.astype("M8[h]")), rows.times.astype("M8[D]")
    within_days = len(np.unique(days)) * 12 <= len(days)
    at_night = (hours.astype(int) % 24 < 4).all()
    return bool(within_days and at_night and len(hours) <= 1 + len(days) // _RARE_REPEATS)


def readings(rows: TimedRows, grid: TimeGrid, name: str) -> Series:
    """Put each row on its step. A step without a row is a gap."""
    return _placed(rows, grid, grid.nearest(rows.times), name)


def _placed(rows: TimedRows, grid: TimeGrid, steps: Integers, name: str) -> Series:
    grid, steps = grid.shifted(int(steps[0])), steps - steps[0]
    check_length(length := int(steps[-1]) + 1, grid)
    regressors = {key: _means(steps, column, length) for key, column in rows.regressors.items()}
    return Series(_means(steps, rows.values, length), grid, regressors, name)


def closed_steps(series: Series, first: int, stop: int) -> Mask:
    """Tell which of some steps lie outside the series' opening hours."""
    days = Days.of(series)
    closed = closed_phases(series, days) if days and len(series.seen) else np.zeros(1, bool)
    return closed[np.arange(first, stop) % len(closed)]


def averaged(rows: TimedRows, grid: TimeGrid, name: str) -> Series:
    """Average the rows in each step. A step without a row is a gap."""
    return replace(_placed(rows, grid, grid.within(rows.times), name), averaged=True)


def coarsened(series: Series, grid: TimeGrid) -> Series:
    """Add a series up into longer steps. One whose open steps are not all covered is a gap."""
    steps = grid.within(series.grid.times(np.arange(-1, len(series) + 1)))
    if (np.diff(steps) > 1).any() and series.grid.unit != "weekday":
        raise LikelierError(
            f"The rows are {series.grid.span(1)} apart, which is more than the step of "
            f"{grid.span(1)}. Give a longer {option('every')}, or leave it out."
        )
    start, steps = int(steps[0]), steps - steps[0]
    values = np.pad(series.values, 1, constant_values=np.nan)
    sums = _sums(steps, np.where(closed_steps(series, -1, len(series) + 1), 0, values))
    sums[np.bincount(steps) == 0] = np.nan
    inner = slice(int(steps[1]), int(steps[-2]) + 1)
    regressors = {
        key: _means(steps[1:-1], column, len(sums))[inner]
        for key, column in series.regressors.items()
    }
    grid = grid.shifted(start + inner.start)
    return replace(series, values=sums[inner], grid=grid, regressors=regressors)


def event_counts(
    groups: Mapping[str, TimedRows], grid: TimeGrid, name: str, holidays: Holidays
) -> tuple[dict[str, Series], list[str]]:
    """Add up the rows in each step. A step without a row is zero, unless all series fell silent."""
    times = np.concatenate([rows.times for rows in groups.values()])
    grid = grid.shifted(int(grid.within(times).min()))
    steps, distinct = grid.within(times), np.unique(times)
    check_length((length := int(steps.max()) + 1) * len(groups), grid)
    values = np.nan_to_num(np.concatenate([rows.values for rows in groups.values()]))
    # Where each series has one row in a step, that row is a count; otherwise it is one event.
    counts = not any(map(repeats, groups.values())) and grid.holds(distinct)
    missing = _outages(_sums(steps, values if counts else np.ones(len(steps))), grid)
    missing &= ~_on_holidays(missing, grid, holidays)
    starts = np.flatnonzero(np.diff(missing.astype(int), prepend=0) == 1)
    first = grid.label(int(starts[0])) if len(starts) else ""
    notes: list[str] = [_text.empty_steps(len(starts), grid.span(int(missing.sum())), first)]
    if not grid.holds(distinct) or len(distinct) > len(np.unique(steps)):
        missing = np.convolve(missing, np.ones(3))[1:-1] > 0
        missing[[0, -1]] |= _partial_ends(distinct, grid, length)
    series = {}
    for key, rows in groups.items():
        own, blank = grid.within(rows.times), np.isnan(rows.values)
        sums = _sums(own, np.nan_to_num(rows.values), length)
        sums[missing | ((np.bincount(own, blank, length) > 0) & (sums == 0))] = np.nan
        extra = {x: np.nan_to_num(_means(own, c, length)) for x, c in rows.regressors.items()}
        series[key] = Series(sums, grid, extra, name)
    return series, notes


def _outages(counts: Floats, grid: TimeGrid) -> Mask:
    """Find the steps within silences in which many rows were due. Only clocks can tell."""
    busy, lost = np.flatnonzero(counts > 0), np.zeros(len(counts), bool)
    if grid.unit == "microsecond" and grid.step < US_PER_WEEK and len(busy) > 1:
        firsts, lasts = (grid.times(busy + x).astype("M8[ms]").astype(np.int64) for x in (0, 1))
        starts, *_ = find_silences(firsts, lasts - 1, counts[busy])
        for at in np.searchsorted(lasts - 1, starts):
            lost[busy[at] + 1 : busy[at + 1]] = True
    return lost


def _on_holidays(missing: Mask, grid: TimeGrid, holidays: Holidays) -> Mask:
    """Find the silences that a holiday explains, with at most a weekend beside it."""
    named, runs = holidays.falls_on(grid.times(np.arange(len(missing)))), np.cumsum(~missing)
    others = np.bincount(runs, missing & ~named)
    explained = (np.bincount(runs, missing & named) > 0) & (others <= 3 * grid.steps_a_day)
    return missing & explained[runs]


def _partial_ends(distinct: Times, grid: TimeGrid, length: int) -> tuple[bool, bool]:
    """Tell whether the rows start after the first step does, and stop before the last does."""
    own = TimeGrid.infer(distinct) if len(distinct) > 1 else None
    if own is None:
        return True, True
    before, after = grid.within(own.times(np.array([-1, own.nearest(distinct[-1:])[0] + 1])))
    return bool(before == 0), bool(after == length - 1)


def _sums(steps: Integers, values: Floats, length: int = 0) -> Floats:
    return np.bincount(steps, values, length).astype(np.float64, copy=False)


def _means(steps: Integers, values: Floats, length: int) -> Floats:
    known = ~np.isnan(values)
    counts = np.bincount(steps[known], minlength=length)
    return _sums(steps[known], values[known], length) / np.where(counts, counts, np.nan)
