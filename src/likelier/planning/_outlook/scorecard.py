"""How an earlier study's forecast did against what then happened."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from likelier.core import Chart, Figure, LikelierError, Result, Section, Table, listed, option
from likelier.planning._incidents import Incidents
from likelier.planning._units import HOURS_A_WEEK
from likelier.tables import load_table

from . import _plot, _text

_COLUMNS = ("time", "mean", "low80", "high80", "low95", "high95")
_CALLS, _MEAN = pl.col("calls"), pl.col("mean")
# A closed hour's sure zero would flatter both the error and the coverage.
_OPEN = (_MEAN > 0) | (_CALLS > 0)
_SCORES = {
    "hours": pl.len(),
    "forecast": _MEAN.sum(),
    "calls": _CALLS.sum(),
    "bias": pl.when(_CALLS.sum() > 0).then(_MEAN.sum() / _CALLS.sum() - 1),
    "error": (_MEAN - _CALLS).abs().filter(_OPEN).mean().fill_null(0),
    "coverage80": _CALLS.is_between("low80", "high80").filter(_OPEN).mean().fill_null(1),
    "coverage95": _CALLS.is_between("low95", "high95").filter(_OPEN).mean().fill_null(1),
}


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard(Result):
    """An earlier forecast beside the calls that came. Hours that the log lacks do not count.

    Nor do closed hours, in the errors and the coverage.

    Attributes:
        hours: How many hours were compared.
        error: The mean absolute error, in calls an hour.
        bias: By what fraction the forecast's total was too high.
        coverage80: The share of the hours that lay within their 80% intervals.
        coverage95: The same for the 95% intervals.
        baseline_error: The error of repeating the week before the forecast, if the log has it.
        days: The same for each ``day``, with its ``forecast`` and its ``calls``.
    """

    hours: int
    error: float
    bias: float | None
    coverage80: float
    coverage95: float
    baseline_error: float | None
    days: pl.DataFrame
    _hourly: pl.DataFrame

    def plot(self) -> Chart:
        """Chart the calls that came over the forecast and its 95% interval."""
        daily = self._dates_only
        return _plot.scorecard(self._hourly.filter(_OPEN | (not daily)), daily=daily)

    @property
    def _dates_only(self) -> bool:
        """Whether the calls have no times of day, so that each day's stand in its first hour."""
        return not self._hourly.filter(_OPEN)["time"].dt.hour().sum()

    def summary(self) -> Section:
        """Say how far off the forecast was, in all and day by day."""
        days, unit = self.days, "day" if self._dates_only else "hour"
        shares = dict.fromkeys(("In the 80% interval", "In the 95% interval"), ".0%")
        table = Table(
            "The earlier forecast, day by day",
            ("Day", "Hours", "Forecast", "Calls", "Off by", "Usual miss", *shares),
            self.days.rows(),
            {
                "Day": "%a %-d %b",
                "Forecast": ",.0f",
                "Calls": ",.0f",
                "Off by": "+z.0%",
                "Usual miss": ",.1f",
            }
            | shares,
            f"A plus means too high. The last three columns are of single open {unit}s.",
            name="Scorecard",
        )
        worst = days.sort((pl.col("forecast") - _CALLS).abs(), descending=True, maintain_order=True)
        findings = [
            _text.scored(days["day"][0], days["day"][-1], float(days["calls"].sum()), self.bias),
            *[_text.worst_day(*worst.select("day", "forecast", "calls").row(0))] * (len(days) > 1),
            _text.hourly_scores(
                self.error, self.baseline_error, self.coverage80, self.coverage95, unit
            ),
        ]
        figure = Figure(
            "The earlier forecast, and what came", self.plot, "The band is the 95% interval."
        )
        return Section("Scorecard", findings, [figure, table], self.notes)


def read_previous(folder: str | os.PathLike[str]) -> pl.DataFrame:
    """Read the forecast among an earlier study's tables."""
    path = Path(folder).expanduser()
    path = path if path.is_file() else path / "forecast.csv"
    if not path.is_file():
        raise LikelierError(
            f"{option('previous')} takes the folder into which an earlier study wrote its tables, "
            f"but there is no {path}."
        )
    frame = load_table(path).frame
    usable = frame.select(pl.col(pl.Datetime), pl.selectors.numeric())
    if lacking := [name for name in _COLUMNS if name not in usable]:
        raise LikelierError(f"{path} is not a study's forecast: it lacks {listed(lacking)}.")
    return frame.select(_COLUMNS).drop_nulls().sort("time")


def score_previous(previous: pl.DataFrame, incidents: Incidents) -> Scorecard | None:
    """Hold a forecast against the log's hourly calls, unless they have no hour in common."""
    calls, hours = (
        incidents._calls,
        (previous["time"] - incidents.start).dt.total_hours().to_numpy(),
    )

    def at(index: np.ndarray[tuple[int], np.dtype[np.int64]]) -> pl.Series:
        inside = (index >= 0) & (index < len(calls))
        return pl.Series(np.where(inside, calls[index * inside], np.nan), nan_to_null=True)

    week_before = hours[:1] - HOURS_A_WEEK + (hours - hours[:1]) % HOURS_A_WEEK
    hourly = previous.with_columns(calls=at(hours), repeat=at(week_before)).drop_nulls("calls")
    if hourly.is_empty():
        return None
    total = hourly.select(**_SCORES).drop("forecast", "calls").row(0, named=True)
    repeat = (pl.col("repeat") - _CALLS).abs().filter(_OPEN).mean()
    return Scorecard(
        **total,
        baseline_error=None if hourly["repeat"].has_nulls() else hourly.select(repeat).item(),
        days=hourly.group_by(day=pl.col("time").dt.date(), maintain_order=True).agg(**_SCORES),
        _hourly=hourly,
    )
