"""Placing each row of a table in its unit and on a grid of time."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from likelier.core import LikelierError, format_cell, option
from likelier.tables import Loaded, as_times, labels

from .._data.sample import Indices

# Times may stray so far from the grid, in steps, as days do when the clocks change.
_SLACK = 0.25
# A grid of weekdays or of opening hours is emptier than this, and its empty steps are skipped.
_FULL = 0.8
# Times that fill less of a grid than this are not on one.
_SPARSE = 0.05
_SHORTEST_MONTH = 28 * 86_400
_SECONDS = {"second": 1.0, "minute": 60, "hour": 3_600, "day": 86_400, "week": 7 * 86_400}
_SECONDS |= {"month": 30.4 * 86_400, "quarter": 91.3 * 86_400, "year": 365.25 * 86_400}


@dataclass(frozen=True)
class Timeline:
    """Where the rows stand, once they are sorted by unit and time.

    Attributes:
        rows: Their places in the table.
        units: The number of each one's unit.
        positions: Its time, in steps from the first.
        steps: The same, or the rank of its time if the grid's empty steps are skipped.
        hours: Its hour of the week, if the times are dates.
        even: Whether the times lie on a grid. If not, positions are ranks.
        step: The length of one of the grid's steps, if it has a name such as "hour".
    """

    rows: Indices
    units: Indices
    positions: Indices
    steps: Indices
    hours: Indices | None
    even: bool
    step: str | None

    @classmethod
    def of(cls, loaded: Loaded, time: str | None, unit: str | None) -> "Timeline":
        """Read the columns of time and unit. Without a time, the rows' own order counts."""
        frame = loaded.frame
        names = pl.repeat("", len(frame), eager=True) if unit is None else labels(frame[unit])
        units = _whole(names).rank("dense").to_numpy().astype(np.int64) - 1
        if time is None:
            times = names.to_frame("unit").select(pl.int_range(pl.len()).over("unit")).to_series()
        else:
            times = _times(frame[time], loaded.name)
        positions, even = _positions(times)
        rows = np.lexsort((positions, units))
        units, positions = units[rows], positions[rows]
        if len(repeats := np.flatnonzero((np.diff(units) == 0) & (np.diff(positions) == 0))):
            first, second = rows[repeats[0] : repeats[0] + 2].tolist()
            own = "" if unit is None else f" and the same {unit}, {names[first]!r}"
            fix = f", or name each row's series with {option('unit')}" if unit is None else ""
            raise LikelierError(
                f"Rows {first + 1:,} and {second + 1:,} of {loaded.name} have the same {time}, "
                f"{format_cell(times[first])}{own}. Keep one row for each time{fix}."
            )
        seen, ranks = np.unique(positions, return_inverse=True)
        hours = step = None
        if times.dtype in (pl.Date, pl.Datetime):
            clock = (times if times.dtype == pl.Datetime else times.cast(pl.Datetime)).dt
            hours = (clock.weekday().cast(pl.Int64) * 24 + clock.hour()).to_numpy()[rows]
            span = np.ptp(clock.epoch("s").to_numpy())
            step = _step_name(span / seen[-1]) if even and span else None
        steps = positions if len(seen) >= _FULL * (seen[-1] + 1) else ranks
        return cls(rows, units, positions, steps, hours, even, step)

    @property
    def skips(self) -> bool:
        """Whether the grid's empty steps are skipped."""
        return bool((self.steps != self.positions).any())

    def earlier(self, lag: int) -> Indices:
        """Find each row's unit's row ``lag`` steps before it, or -1."""
        keys = self.units * (self.steps.max() + lag + 1) + self.steps
        found = np.searchsorted(keys, keys - lag)
        return np.where(keys[found] == keys - lag, found, -1)

    def blocks(self, lags: int) -> Indices:
        """Number the blocks to resample: runs of steps, or the units if those are more.

        A run's length grows with the cube root of the series' (Hall, Horowitz and Jing 1995).
        """
        length = max(round(float(self.steps.max() + 1) ** (1 / 3)), lags + 1)
        runs = self.steps // length
        return self.units if self.units.max() > runs.max() else runs


def _step_name(seconds: float) -> str | None:
    return next((name for name, own in _SECONDS.items() if abs(seconds / own - 1) < 0.05), None)


def _whole(column: pl.Series) -> pl.Series:
    if column.has_nulls():
        row = column.is_null().arg_true()[0] + 1
        raise LikelierError(f"Row {row:,} has no {column.name}. Give every row one.")
    return column


def _times(column: pl.Series, table: str) -> pl.Series:
    if column.dtype.is_float():
        column = column.set(~column.is_finite().fill_null(True), None)
    if not (column.dtype.is_numeric() or column.dtype.is_temporal()):
        column = as_times(column, name=table).alias(column.name)
    column = _whole(column)
    if column.dtype.is_integer():  # 20240131, or 202401 for a month
        digits = column.cast(pl.String)
        for text in (digits, digits + "01"):
            dates = text.str.to_date("%Y%m%d", strict=False)
            if text.str.contains(r"^(19|20)\d{6}$").all() and not dates.has_nulls():
                return dates
    return column


def _positions(times: pl.Series) -> tuple[Indices, bool]:
    """Count steps of the median length, or of calendar months; failing both, rank the times."""
    if times.dtype in (pl.Date, pl.Datetime):
        ticks = times.dt.epoch("ms").to_numpy() / 1e3
        if np.diff(np.unique(ticks)).min(initial=np.inf) >= _SHORTEST_MONTH - 3_600:
            months = (times.dt.year() * 12 + times.dt.month()).to_numpy().astype(float)
            ticks = months if len(np.unique(months)) == len(np.unique(ticks)) else ticks
    else:
        ticks = (times if times.dtype.is_numeric() else times.to_physical()).cast(float).to_numpy()
    distinct, ranks = np.unique(ticks, return_inverse=True)
    if len(distinct) < 2:
        return ranks, True
    gaps = np.diff(distinct)
    counts = np.rint(gaps / np.quantile(gaps, 0.5, method="lower")).clip(1)
    exact = (distinct - distinct[0]) * counts.sum() / gaps.sum()
    grid = np.append(0, np.cumsum(counts))
    if np.abs(exact - grid).max() > _SLACK or len(distinct) < _SPARSE * grid[-1]:
        return ranks, False
    return grid.astype(np.int64)[ranks], True
