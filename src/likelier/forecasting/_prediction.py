"""What every kind of forecast offers."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from likelier.core import (
    Chart,
    Figure,
    LikelierError,
    Result,
    Section,
    Table,
    capital,
    check_fraction,
    day,
    plain,
)

from . import _plot
from ._arrays import Floats
from ._input.opening_hours import unread
from ._input.resampling import closed_steps
from ._input.series import Series, check_count
from ._input.time_grid import TimeGrid, Times
from ._intervals.copula import Copula
from ._intervals.distributions import Marginals, interval, quantile
from ._text import Earlier, Estimate, stretch

_MOST_DRAWN = 50_000_000
_LEVELS = {"median": 0.5, "low80": 0.1, "high80": 0.9, "low95": 0.025, "high95": 0.975}
# A chart of more steps than this shows totals.
_MOST_CHARTED = 1100


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Result):
    """The distribution of a series' coming values."""

    _series: Series
    _marginals: Marginals
    _copula: Copula
    _seed: int

    @property
    def horizon(self) -> int:
        """The number of steps forecast."""
        return len(self._marginals.mean)

    @property
    def times(self) -> Times:
        """The time of each step, or its position if the series came without times."""
        return self._series.future_times(self.horizon)

    @property
    def mean(self) -> Floats:
        """The expected value at each step."""
        return self._marginals.mean + self._blank

    @cached_property
    def _blank(self) -> Floats:
        """NaN at the steps that have no forecast, and 0 at the others."""
        return np.where(unread(self._series, self.horizon), np.nan, 0.0)

    @property
    def median(self) -> Floats:
        """The value that each step is as likely to exceed as not."""
        return self.quantile(0.5)

    def quantile(self, q: float) -> Floats:
        """Return the value that each step stays under with probability ``q``."""
        check_fraction(q, "A quantile")
        return quantile(self._marginals, q) + self._blank

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """Return the low and high bounds of each step's central interval."""
        check_fraction(level, "The level")
        low, high = interval(self._marginals, level)
        return low + self._blank, high + self._blank

    def paths(self, n: int = 1000) -> Floats:
        """Draw ``n`` futures, a row for each. Totals and peaks get their intervals from these."""
        check_count(n, "The number of paths", most=_MOST_DRAWN // self.horizon)
        return self._marginals.at_scores(self._copula.scores(n, self._seed)) + self._blank

    @cached_property
    def _draws(self) -> Floats:
        return np.nan_to_num(self.paths(int(np.clip(2_000_000 // self.horizon, 300, 2000))))

    def totals(self, every: str | None = None) -> pl.DataFrame:
        """Add the forecast up, whole or by a longer step such as ``"1d"``, ``"1w"`` or ``"1mo"``.

        Returns:
            The columns of :meth:`to_frame`, and ``steps``: how many steps each total covers, which
            may be fewer in the first and the last. Weeks start on Monday.
        """
        times, grid, firsts = self.times, self._series.grid, np.zeros(1, dtype=np.int64)
        if every is not None:
            grid = TimeGrid.every(every, times[0])
            within = grid.within(times)
            if self._series.grid.unit != "weekday" and (np.diff(within) > 1).any():
                raise LikelierError(f"Totals of {every} are shorter than a step. Give longer ones.")
            firsts = np.flatnonzero(np.diff(within, prepend=-1))
            times = grid.times(within)
        sums = np.add.reduceat(self._draws, firsts, axis=1)
        return pl.DataFrame(
            {
                "time": grid.column(times[firsts]),
                "steps": np.diff(firsts, append=self.horizon),
                "mean": np.add.reduceat(self._marginals.mean, firsts),
                **dict(
                    zip(_LEVELS, np.quantile(sums, list(_LEVELS.values()), axis=0), strict=True)
                ),
            }
        )

    def summary(self) -> Section:
        """Show the forecast step by step."""
        blocks: list[Figure | Table] = [self._chart(self._series.name), self._steps(detail=False)]
        return Section(f"Forecast of {self._series.name}", blocks=blocks, notes=self.notes)

    def to_frame(self) -> pl.DataFrame:
        """Return each step's time, mean, median, and 80% and 95% bounds."""
        quantiles = {name: self.quantile(level) for name, level in _LEVELS.items()}
        time = self._series.grid.column(self.times)
        return pl.DataFrame({"time": time, "mean": self.mean, **quantiles}, nan_to_null=True)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON-ready data, with a row for each step."""
        return {"forecast": plain(self.to_frame())} | super().to_dict()

    def plot(self) -> Chart:
        """Draw the recent past, and the forecast with its 80% and 95% intervals.

        Many steps within days are drawn as daily totals.
        """
        series = self._series
        end = int(np.flatnonzero(~np.isnan(series.values))[-1]) + 1
        steps = np.arange(max(end - max(3 * self.horizon, 60), 0), end)
        past = pl.DataFrame({"time": series.grid.times(steps), "value": series.values[steps]})
        if not (size := self._charted_day):
            return _plot.fan(past, self.to_frame(), series.name)
        days = past.group_by_dynamic("time", every="1d").agg(pl.sum("value"), pl.len())
        whole = self.totals("1d").filter(steps=size).drop("steps")
        return _plot.fan(days.filter(len=size).drop("len"), whole, f"{series.name} a day")

    @property
    def _charted_day(self) -> int:
        """The steps in a day if the chart shows daily totals, or else 0."""
        size = self._series.grid.steps_a_day
        long = size > 1 and self.horizon > max(_MOST_CHARTED, 14 * size)
        return size if long and not self._series.levels else 0

    def _chart(self, title: str, caption: str = "") -> Figure:
        return Figure(title, self.plot, f"The bands are 80% and 95% intervals.{caption}", lead=True)

    def _total(self) -> Estimate:
        if self.horizon == 1:
            return self._peak()[1]
        return Estimate(*self.totals().select("mean", "low95", "high95").row(0))

    def _figure(self, *, levels: bool) -> Estimate:
        """Give the total or, of levels, the average."""
        steps = max(np.isfinite(self._blank).sum(), 1) if levels else 1
        return Estimate(*np.divide(self._total(), steps).tolist())

    def _stretch(self, first: int) -> str:
        """Name as many steps as the horizon's."""
        grid = self._series.grid
        start = None if grid.unit == "number" else grid.label(first)
        if grid.steps_a_day and self.horizon % grid.steps_a_day == 0:
            time = grid.times(np.array([first])).item()
            start = start if time.hour or time.minute else day(time)
        return stretch(grid.span(self.horizon), start)

    def _earlier(self, period: int) -> Earlier | None:
        """Add up the latest whole stretch of the past that lies alike in a season."""
        series, steps = self._series, self.horizon
        end = int(np.flatnonzero(~np.isnan(series.values))[-1]) + 1
        first = len(series) + (end - steps - len(series)) // period * period
        if first < 0 or series.levels or series.grid.unit == "number":
            return None
        values = series.values[first : first + steps]
        total = float(values[~closed_steps(series, first, first + steps)].sum())
        return Earlier(total, self._stretch(first)) if total > 0 else None

    def _peak(self) -> tuple[int, Estimate]:
        """Give the step of the highest expected value, and its estimate."""
        at = int(np.nan_to_num(self.mean, nan=-np.inf).argmax())
        return at, Estimate(*(float(values[at]) for values in (self.mean, *self.interval())))

    def _steps(self, *, detail: bool) -> Table:
        """Tabulate the forecast."""
        grid = self._series.grid
        columns = (grid.column(self.times).to_list(), self.mean, *self.interval())
        names = ("Time", "Expected", "Low (95%)", "High (95%)")
        rows = [row for row in zip(*columns, strict=True) if not math.isnan(row[1])]
        formats = {"Time": grid.format} | dict.fromkeys(names[1:], self._spec(self._marginals.mean))
        return Table(
            f"{capital(grid.noun)} by {grid.noun}",
            names,
            rows,
            formats,
            detail=detail,
            lead=not detail,
            name=f"Forecast by {grid.noun}",
        )

    def _spec(self, figures: Floats) -> str:
        """Give a column of figures as many decimals as the largest, or the intervals, call for."""
        low, high = interval(self._marginals, 0.95)
        size = min(np.abs(figures).max() / 2, 10 * (high - low).max() or np.inf)
        return f"z,.{max(1 - math.floor(math.log10(size or 10)), 0)}f"
