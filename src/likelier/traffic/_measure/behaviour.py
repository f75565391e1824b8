"""Behaviour: each group's or caller's calls, hour by hour."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl

from likelier.core import Chart, Figure, Result, Section, Table, plain

from .._engines.frames import COUNT, Aggregate, Frame, aggregate
from .._plot import plot_week
from .._units import HOUR, MOST_DENSE_ROWS, NONE, OTHER
from . import _text
from .local_time import as_seconds, as_times
from .outages import Coverage

_COUNTS = ("calls", "multi_site_calls")
_SIZES = ("duration", "sites", "channel_time")
_MOST_SHOWN = 10
_FEWEST_WEEKS = 3  # for a median to pass over one surge
_HEADINGS = {
    "mean_duration": "Mean duration (s)",
    "mean_sites": "Mean sites",
    "usual_peak": "Usual peak",
}


def aggregate_hours(calls: Frame, per: str) -> Aggregate:
    """Sum calls, which have a ``local`` start, per group or caller and hour."""
    calls = calls.with_columns(
        hour=nw.col("local") // HOUR, spread=(nw.col("sites") > 1).cast(nw.Int64)
    )
    return aggregate(
        calls,
        [per, "hour"],
        calls=COUNT,
        multi_site_calls="spread",
        **{way + size: size for way in ("", "max_") for size in _SIZES},
    )


@dataclass(frozen=True, eq=False, repr=False)
class Behaviour(Result):
    """How each group or caller used the network, hour by hour.

    Attributes:
        per: ``"group"`` or ``"caller"``, which is also the name of both tables' first column.
        measures: The columns that the log allows, of ``calls``, ``multi_site_calls``, and the
            ``mean_`` and ``max_`` of ``duration``, ``sites`` and ``channel_time``, in seconds.
        attributes: The columns joined from the group information.
        hourly: A row for each one and local ``hour``. An hour without calls has counts of zero
            and no means or maxima; in a silence the counts are missing too. ``complete`` is
            false where the log covers only a part of the hour.
        peaks: The row of each one's busiest hour on each day that it has calls.
        dense: Whether ``hourly`` has the hours without calls, as it does up to 5 million rows.
    """

    per: str
    measures: tuple[str, ...]
    attributes: tuple[str, ...]
    hourly: pl.DataFrame
    peaks: pl.DataFrame
    dense: bool

    def summary(self) -> Section:
        """Say which hour is usually the busiest, which had the most calls, and who calls most."""
        hours, week, totals = self._hours(), self._week(), self._totals()
        record, calls, _ = hours.sort(-pl.col("calls"), "hour", nulls_last=True).row(0)
        busy = hours.filter(pl.col("calls") > 0)["hour"]
        daily = len(busy) > 1 and (busy.dt.hour() == 0).all()
        findings = [(_text.record_day if daily else _text.record_hour)(record, calls)]
        usual = week.filter(pl.col("weeks") >= _FEWEST_WEEKS, pl.col("calls") > 0)
        if len(usual) > 0 and min(week["weeks"]) >= _FEWEST_WEEKS - 1 and not daily:
            peak = usual.sort("calls", descending=True, maintain_order=True).row(0)
            findings.insert(0, _text.usual_busiest_hour(*peak))
        if "label" in self.attributes:
            labels = self.peaks.select("group", "label").unique()
            totals = totals.with_columns(pl.col("group").replace(*labels))
        if len(named := totals.filter(~pl.col(self.per).is_in([NONE, OTHER]))) > 1:
            name, _, share = named.row(0)[:3]
            half = int((named["share"].cum_sum() < 0.5).sum()) + 1
            findings.append(_text.busiest_party(self.per, len(named), name, share, half))
        totals = totals.drop("usual_peak") if daily else totals
        table = Table(
            f"The busiest {self.per}s",
            [_HEADINGS.get(name, name.capitalize()) for name in totals.columns],
            totals.head(_MOST_SHOWN).rows(),
            {
                "Share": ".1%",
                "Mean duration (s)": ".1f",
                "Mean sites": ".2f",
                "Usual peak": "%H:%M",
            },
            _text.totals_caption(daily=daily),
        )
        caption = _text.week_caption(max(week["weeks"]))
        figure = Figure("Calls in each hour of a usual week", self.plot, caption)
        return Section("Behaviour", findings, [table] if daily else [figure, table], self.notes)

    def plot(self) -> Chart:
        """Draw the median number of calls in each hour of the week."""
        return plot_week(self._week().drop("weeks").rows())

    def to_dict(self) -> dict[str, Any]:
        """Return each one's totals; the two long tables stay frames."""
        return {
            "per": self.per,
            "measures": list(self.measures),
            "hourly_rows": len(self.hourly),
            "peak_rows": len(self.peaks),
            "totals": plain(self._totals().with_columns(pl.col("usual_peak").dt.hour())),
            "notes": list(self.notes),
        }

    def _hours(self) -> pl.DataFrame:
        return self.hourly.group_by("hour").agg(pl.sum("calls"), pl.first("complete"))

    def _week(self) -> pl.DataFrame:
        """Give the median ``calls`` of each weekday and hour, and of how many ``weeks``."""
        hours, hour = self._hours(), pl.col("hour").dt
        usable = hours.filter("complete") if hours["complete"].any() else hours
        week = usable.group_by(day=hour.weekday(), at=hour.hour())
        return week.agg(pl.median("calls"), weeks=pl.len()).sort("day", "at")

    def _totals(self) -> pl.DataFrame:
        calls = pl.col("calls")
        means = [
            ((pl.col(name) * calls).sum() / calls.sum()).round(3)
            for name in ("mean_duration", "mean_sites")
            if name in self.measures
        ]
        usual = pl.col("hour").dt.time().mode().min().alias("usual_peak")
        return (
            self.hourly.group_by(self.per)
            .agg(calls.sum(), calls.sum().alias("share"), *means)
            .with_columns(share=calls / calls.sum())
            .join(self.peaks.group_by(self.per).agg(usual), on=self.per)
            .sort("calls", self.per, descending=[True, False])
        )


def measure_names(facts: Collection[str]) -> tuple[str, ...]:
    """Name the measures that a log allows. A report has no single calls to take maxima of."""
    timed, sited = "duration" in facts, "site" in facts
    if "count" in facts:
        return ("calls", "mean_duration")[: 1 + timed]
    allowed = {"duration": timed, "sites": sited, "channel_time": timed and sited}
    sizes = [f"{way}_{size}" for size in _SIZES if allowed[size] for way in ("mean", "max")]
    return (*_COUNTS[: 1 + sited], *sizes)


def build_behaviour(
    sums: pl.DataFrame, per: str, measures: tuple[str, ...], coverage: Coverage, info: pl.DataFrame
) -> Behaviour:
    """Turn hourly sums into the two tables.

    Args:
        sums: What :func:`aggregate_hours` gave.
        per: Whose hours they are.
        measures: The columns to give.
        coverage: Which hours the log speaks for.
        info: A row for each of ``per``, with its attributes.
    """
    hours = pl.DataFrame(
        {
            "hour": coverage.starts() // HOUR,
            "passes": np.maximum(coverage.passes(), 1),
            "silent": coverage.missed() == 1,
            "complete": coverage.complete(),
        }
    )
    sums = sums.with_columns(pl.col(per).fill_null(NONE))
    names = sums.select(pl.col(per).unique().sort())
    dense = len(names) * len(hours) <= MOST_DENSE_ROWS
    if dense:
        cells = names.join(hours, how="cross", maintain_order="left_right").lazy()
        cells = cells.join(sums.lazy(), on=[per, "hour"], how="left", maintain_order="left")
    else:
        cells = sums.lazy().sort(per, "hour").join(hours.lazy(), on="hour", maintain_order="left")
    hourly = (
        cells.select(per, as_times(pl.col("hour") * HOUR), *map(_measure, measures), "complete")
        .join(info.lazy(), on=per, how="left", maintain_order="left")
        .collect()
    )
    day = [per, pl.col("hour").dt.date()]
    busiest = hourly.filter(pl.col("calls") > 0, pl.col("calls") == pl.max("calls").over(day))
    peaks = busiest.filter(pl.struct(day).is_first_distinct())
    notes = [] if dense else [_text.quiet_hours_left_out(per)]
    if hours["passes"].max() != 1:
        notes.append(_text.repeated_hour())
    attributes = tuple(info.columns[1:])
    return Behaviour(per, measures, attributes, hourly, peaks, dense, notes=tuple(notes))


def _measure(name: str) -> pl.Expr:
    if name in _COUNTS:
        count = (pl.col(name) / pl.col("passes")).ceil().cast(pl.Int64)
        return pl.coalesce(count, pl.when(~pl.col("silent")).then(0)).alias(name)
    way, size = name.split("_", 1)
    value = pl.col(size) / pl.col("calls") if way == "mean" else pl.col(name)
    return (value if size == "sites" else as_seconds(value)).alias(name)
