"""All that was measured of a log."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from likelier.core import LikelierError
from likelier.tables import write_table

from ._engines.frames import Totals
from ._measure.behaviour import Behaviour, build_behaviour, measure_names
from ._measure.grid import HourlyGrid, build_grid
from ._measure.load import Load
from ._measure.local_time import as_seconds, as_times
from ._measure.outages import Coverage, Silence
from ._measure.passes import Passes
from ._measure.report import Report
from ._measure.service import (
    Service,
    Terms,
    build_service,
    presence,
    sums_of_calls,
    whole_steps,
    without_placeholders,
)
from ._read.reading import Reading
from ._schema.schema import Schema
from ._units import HOUR, MINUTE, NONE, SECOND, SLOT

_CALLS = {
    "start": pl.Datetime("us"),
    "group": pl.String(),
    "caller": pl.String(),
    "duration": pl.Float64(),
    "sites": pl.Int64(),
    "channel_time": pl.Float64(),
}


@dataclass(frozen=True, eq=False, repr=False)
class Traffic:
    """A log's calls, behaviour, load and service. Times are local; lengths are in seconds.

    Attributes:
        reading: How the log was read, and what became of each row.
        groups: Each ``group`` with its ``label``, ``calls`` and attributes, the busiest first.
            ``(none)`` has the calls that lack a group, and ``(all)`` those of a log without any.
        load: What was held where; ``None`` without durations, or if it was not asked for.
    """

    reading: Reading
    groups: pl.DataFrame
    load: Load | None
    _schema: Schema
    _rows: Passes | Report
    _totals: Totals
    _coverage: Coverage
    _urgent_groups: tuple[str, ...] | None  # those whose attributes give their calls priority

    @property
    def silences(self) -> tuple[Silence, ...]:
        """The times without calls in which many were expected."""
        return self._coverage.silences

    @cached_property
    def behaviour(self) -> Behaviour:
        """Each group's or caller's calls, hour by hour."""
        per, info = self._schema.options.per, self.groups.drop("calls")
        if per == "caller":
            members = self._totals["members"].with_columns(pl.col("caller").fill_null(NONE))
            ranked = members.sort("calls", "group", descending=[True, False])
            usual = ranked.unique("caller", keep="first").drop("calls")
            info = usual.join(info, on="group").drop("group", "label")
        elif info["label"].equals(info["group"]):
            info = info.drop("label")
        measures = measure_names(self._schema.facts)
        return build_behaviour(self._totals[per], per, measures, self._coverage, info)

    @cached_property
    def grid(self) -> HourlyGrid:
        """Each group's calls and channel time in every local hour, in the order of ``groups``."""
        held = pl.col("channel_time") if self._schema.timed else None
        if assumed := self._schema.assumed_duration:
            held = pl.col("sites") * assumed
        return build_grid(self._totals["group"], self.groups["group"], self._coverage, held)

    def counts(self, minutes: int = 15) -> pl.DataFrame:
        """Count all ``calls`` by each interval's ``start``; a gap where the log misses some."""
        width, coverage, arrivals = minutes * MINUTE, self._coverage, self._totals["arrivals"]
        starts = coverage.starts(width)
        at = (arrivals["slot"].to_numpy() * SLOT - starts[0]) // width
        calls = np.bincount(at, arrivals["calls"].to_numpy(), len(starts)).round(9)
        passes = np.where(coverage.complete(width), coverage.passes(width), np.nan)
        counts = pl.DataFrame({"start": starts, "calls": calls / passes}).fill_nan(None)
        return counts.with_columns(as_times(pl.col("start")))

    def service(
        self, *, within: float = 20.0, minutes: int = 60, goal: float | None = None
    ) -> Service | None:
        """Measure the service given, if the log has waits or a report has figures for it.

        Args:
            within: The seconds in which a call should be answered.
            minutes: The length of an interval. A report's longer step takes its place.
            goal: The share of calls that should be answered so soon.
        """
        facts, rows, spans = self._schema.facts, self._rows, None
        if isinstance(rows, Report):
            if not facts & {"handle_time", "answered", "abandoned", "service_level"}:
                return None
            sums, terms = rows.sums(), Terms(None, goal, whole_steps(minutes, rows.step))
        elif "wait" in facts and len(calls := self._offered):
            sums, terms = sums_of_calls(calls, within), Terms(within, goal, minutes * MINUTE)
            spans = presence(calls) if calls["agent"].count() else None
        else:
            return None
        return build_service(sums, spans, self._coverage, terms, self.reading.calls)

    def offered_calls(self) -> pl.DataFrame | None:
        """Return each call that had a wait or talk, in order; ``None`` if talk is unknown.

        The columns are ``start``, the ``arrival`` in the queue, ``group``, ``wait``, ``talk``,
        ``wrap``, ``agent``, and whether it was ``answered`` and had ``priority``.
        """
        if isinstance(self._rows, Report) or "talk" not in self._schema.facts:
            return None
        return self._offered.select(
            as_times(pl.col("start", "arrival")),
            "group",
            as_seconds(pl.col("wait", "talk", "wrap")),
            "agent",
            answered=pl.col("talk") > 0,
            priority="priority",
        )

    def legs(self, spans: Sequence[tuple[datetime, datetime]] | None = None) -> pl.DataFrame | None:
        """Return a row for each site of each call; ``None`` if durations were not measured.

        The columns are the number of the ``call``, ``start``, ``site``, ``duration``, ``group``
        and ``priority``.

        Args:
            spans: Keep only the calls that start from one of these times up to the other.
        """
        if isinstance(rows := self._rows, Report) or not self._schema.timed:
            return None
        edges = np.array(spans or [], "M8[ms]").astype(np.int64).reshape(-1, 2)
        hours = {*chain.from_iterable(range(a // HOUR, (b - 1) // HOUR + 1) for a, b in edges)}
        legs = rows.legs(None if spans is None else sorted(hours) or [0])
        if spans is not None:
            begun, ended = (np.sort(at).searchsorted(legs["first"], "right") for at in edges.T)
            legs = legs.filter(begun > ended)
        # Calls are put in order by their content, whatever the order of the log's rows.
        length, site = pl.sum("duration").over("call"), pl.min("site").over("call")
        legs = legs.with_columns(rows.clock.shown(legs["start"]), self._priority(legs))
        legs = legs.with_columns(pl.col("priority").any().over("call"))
        return legs.sort("first", "group", length, site, "priority", "call", "site").select(
            pl.col("call").rle_id().cast(pl.Int64),
            as_times(pl.col("start")),
            "site",
            as_seconds(pl.col("duration")),
            "group",
            "priority",
        )

    def calls(self) -> pl.DataFrame:
        """Return every call, in order of time.

        The columns are the ``start``, ``group``, ``caller``, ``duration``, the number of
        ``sites``, and ``channel_time`` over all of them.
        """
        return pl.concat(self._calls())

    def write_calls(self, path: str | os.PathLike[str]) -> None:
        """Write every call as CSV or Parquet, without holding them all."""
        parts, coverage = self._calls(), self._coverage
        as_text = not os.fspath(path).lower().endswith(".parquet")
        if as_text and (coverage.first % SECOND or coverage.last % SECOND):
            # Readers such as pandas want one format, also for a start on the full second.
            start = pl.col("start").dt.to_string("%Y-%m-%dT%H:%M:%S%.3f")
            parts = (part.with_columns(start) for part in parts)
        write_table(parts, path)

    def first_calls(self, count: int = 20) -> pl.DataFrame:
        """Return the earliest calls, without merging the rest of the log; a report has none."""
        if isinstance(self._rows, Report):
            return pl.DataFrame(schema=_CALLS)
        parts: list[pl.DataFrame] = []
        for part in self._calls():
            parts.append(part)
            if sum(map(len, parts)) >= count:
                break
        return pl.concat(parts).head(count)

    def _calls(self) -> Iterator[pl.DataFrame]:
        if isinstance(self._rows, Report):
            raise LikelierError(
                "A report counts the calls of each interval, so it has no single calls to list. "
                "The hourly table of behaviour has its counts."
            )
        return self._rows.calls()

    @cached_property
    def _offered(self) -> pl.DataFrame:
        """The calls that asked for an agent, in local milliseconds; what is unknown is a gap."""
        assert isinstance(self._rows, Passes)
        calls = self._rows.offered()
        kinds = {"wait": pl.Int64, "wrap": pl.Int64, "agent": pl.String}
        gaps = {name: pl.lit(None, kind) for name, kind in kinds.items() if name not in calls}
        calls = calls.with_columns(self._rows.clock.shown(calls["start"]), **gaps)
        before = pl.col("duration") - pl.col("talk") - pl.col("wait").fill_null(0)
        return calls.select(
            "start",
            (pl.col("start") + before.clip(lower_bound=0)).alias("arrival"),
            *("group", "wait", "talk", "wrap"),
            without_placeholders(calls),
            self._priority(calls),
        ).sort(pl.all())

    def _priority(self, legs: pl.DataFrame) -> pl.Expr:
        tests = [pl.col("priority") > 0] if "priority" in legs else []
        if self._urgent_groups is not None:
            tests.append(pl.col("group").is_in(self._urgent_groups))
        return (pl.all_horizontal(tests) if tests else pl.repeat(False, pl.len())).alias("priority")
