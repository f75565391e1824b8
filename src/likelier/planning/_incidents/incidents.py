"""Outages and unusual hours: the parts of a log that say nothing about an ordinary week."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.core import Chart, Figure, Result, Section, Table, plain
from likelier.forecasting import Holidays
from likelier.planning._queues import Floats
from likelier.planning._units import HOUR, HOURS_A_DAY, HOURS_A_WEEK
from likelier.traffic import Traffic

from . import _plot, _text
from .spells import FEWEST_OTHER_WEEKS, unusual_spells, usual_calls

_SPELLS: dict[str, Any] = {
    "kind": pl.String,
    "start": pl.Datetime("us"),
    "end": pl.Datetime("us"),
    "calls": pl.Float64,
    "usual": pl.Float64,
    "holiday": pl.String,
}
_DAY = timedelta(days=1)
_FEWEST_WEEKS = FEWEST_OTHER_WEEKS + 1


@dataclass(frozen=True, eq=False, repr=False)
class Incidents(Result):
    """The spells that are left out of clusters, forecasts and sizing.

    Attributes:
        spells: Each one's ``kind`` (outage, surge, lull or holiday), ``start``, ``end``, ``calls``,
            the ``usual`` calls for those hours, and the name of the ``holiday``.
        start: The first hour of the log.
        ordinary: For each hour of the log, whether it is whole and lies in no spell.
    """

    spells: pl.DataFrame
    start: datetime
    ordinary: NDArray[np.bool_]
    _calls: Floats  # NaN in the hours that the log does not cover whole
    _counted: Floats  # every call, also in those hours
    _daily: bool  # whether the log has dates only

    def to_dict(self) -> dict[str, Any]:
        """Return the spells as JSON-ready data."""
        return {"spells": plain(self.spells), "notes": plain(self.notes)}

    def plot(self) -> Chart:
        """Chart the calls over the whole log beside the usual ones, with the spells shaded."""
        usual = usual_calls(self._calls)
        return _plot.history(self.start, self._counted, usual, self.spells, daily=self._daily)

    def summary(self) -> Section:
        """List the spells in order of time."""
        hours = (pl.col("end") - pl.col("start")).dt.total_minutes() / 60
        kind = pl.coalesce("holiday", "kind")
        table = Table(
            "Outages and unusual hours",
            ("What", "From", "To", "Hours", "Calls", "Usual calls"),
            self.spells.select(kind, "start", "end", hours.alias("hours"), "calls", "usual").rows(),
            {"Hours": ".1f", "Calls": ",.0f", "Usual calls": ",.0f"},
            _text.ON_OUTAGES * ("outage" in self.spells["kind"]),
            name="Incidents",
            spans=("From", "To"),
        )
        chart = [Figure("Calls over time", self.plot)] if np.isfinite(self._calls).any() else []
        findings = list(_text.findings(self.spells, short=_too_short(self._calls)))
        return Section("Incidents", findings, [*chart, table], self.notes)


def find_incidents(traffic: Traffic, holidays: Holidays) -> Incidents:
    """Add the surges and lulls in the total of calls to the outages, and name the holidays."""
    grid = traffic.grid
    calls = grid.calls.sum(axis=0)
    ordinary = np.isfinite(calls)
    rows = [("outage", s.start, s.end, 0.0, s.expected) for s in grid.silences]
    for spell in unusual_spells(calls):
        ordinary[spell.first : spell.stop] = False
        kind = "surge" if spell.calls > spell.usual else "lull"
        start, end = (grid.start + hour * HOUR for hour in (spell.first, spell.stop))
        rows.append((kind, start, end, spell.calls, spell.usual))
    named = [
        (
            "holiday" if (name := _holiday(kind, start, end, holidays)) else kind,
            start,
            end,
            *rest,
            name,
        )
        for kind, start, end, *rest in rows
    ]
    hourly = traffic.behaviour.hourly
    hours = (hourly["hour"] - grid.start).dt.total_hours().to_numpy()
    return Incidents(
        pl.DataFrame(named, _SPELLS, orient="row").sort("start"),
        grid.start,
        ordinary,
        calls,
        np.bincount(hours, hourly["calls"].fill_null(0).to_numpy(), len(calls)).astype(float),
        traffic.reading.only_dates,
        notes=(_text.too_short(_FEWEST_WEEKS),) if _too_short(calls) else (),
    )


def without_incidents(hourly: Floats, incidents: Incidents) -> Floats:
    """Put gaps in hourly series where a forecast must not learn from them.

    Holidays keep their values, since they come again. One without any call has zeros.
    """
    holiday = np.zeros(len(incidents.ordinary), bool)
    for start, end in incidents.spells.filter(kind="holiday").select("start", "end").rows():
        holiday[-((incidents.start - start) // HOUR) : (end - incidents.start) // HOUR] = True
    hourly = hourly[..., : len(holiday)]
    return np.select([incidents.ordinary, holiday], [hourly, np.nan_to_num(hourly)], np.nan)


def _too_short(hourly: Floats) -> bool:
    return len(hourly) < _FEWEST_WEEKS * HOURS_A_WEEK - HOURS_A_DAY


def _holiday(kind: str, start: datetime, end: datetime, holidays: Holidays) -> str | None:
    """Name the holidays that a spell touches, if it lies mostly within a day of them.

    A lull on a holiday's eve is put down to it too.
    """
    last = end + _DAY if kind == "lull" else end
    days = pl.date_range(start.date(), (last - timedelta.resolution).date(), eager=True)
    if not (names := holidays.named(days.to_list())):
        return None
    near = {day + shift * _DAY for day in names for shift in (-1, 0, 1)}
    midnights = (datetime.combine(day, time()) for day in near)
    overlaps = (min(end, midnight + _DAY) - max(start, midnight) for midnight in midnights)
    within = sum((max(overlap, timedelta()) for overlap in overlaps), timedelta())
    return ", ".join(dict.fromkeys(names.values())) if 2 * within >= end - start else None
