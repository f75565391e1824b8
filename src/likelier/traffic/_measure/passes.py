"""The passes over a log's calls and legs, on whichever engine holds them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

import narwhals as nw
import polars as pl

from .._engines.engine import Engine
from .._engines.frames import COUNT, Aggregate, Aggregates, Frame, Totals, aggregate, combine
from .._schema.schema import Schema
from .._units import ALL, HOUR, NONE, OTHER, SECOND
from .behaviour import aggregate_hours
from .load import (
    Load,
    aggregate_busiest,
    aggregate_load,
    aggregate_peaks,
    build_load,
    busiest_hours,
    occupancy,
    pool_columns,
)
from .local_time import Clock, as_seconds, as_times
from .merge import Merged
from .outages import aggregate_arrivals
from .span import Span


@dataclass(frozen=True, kw_only=True)
class Passes:
    """A log that has been read, ready to be measured.

    Attributes:
        apart: The groups that are measured on their own, or ``None`` if all are.
        overlaid: Whether the times cannot tell the two passes of a repeated hour apart.
    """

    engine: Engine
    schema: Schema
    span: Span
    clock: Clock
    apart: list[str] | None
    overlaid: bool

    def totals(self, *, load: bool) -> Totals:
        """Merge the rows, and aggregate the calls; with ``load``, the legs too."""
        per, group = self.schema.options.per, self._group()

        def measure(part: Merged) -> Aggregates:
            calls = part.calls.with_columns(group, local=self.clock.local(nw.col("start")))
            copies = part.copies.with_columns(every=nw.col("row") * 0)
            aggregates = {
                "group": aggregate_hours(calls, "group"),
                "arrivals": aggregate_arrivals(calls),
                "copies": aggregate(copies, ["every"], rows=COUNT, min_row="row"),
            }
            if per == "caller":
                aggregates["caller"] = aggregate_hours(calls, "caller")
                aggregates["members"] = aggregate(calls, ["caller", "group"], calls=COUNT)
            if not load:
                return aggregates
            legs = part.legs.with_columns(group)
            if self.schema.assumed_duration:
                legs = legs.with_columns(duration=nw.lit(self.schema.assumed_duration, nw.Int64))
            self.engine.keep(legs.drop("wait", "wrap", "agent", "priority", strict=False))
            return aggregates | aggregate_load(legs, self._pools[-1])

        return self.engine.measure(self.span, self.schema.rules, measure, callers=per == "caller")

    def load(self, totals: Totals) -> Load:
        """Go over the legs again, for the peaks and, now that they are known, the busiest hours."""
        slots = {self._pools[-1]: occupancy(totals, self._pools[-1])}
        if "site" not in slots:
            whole = slots["group"].select(pl.lit(ALL).alias("site"), pl.exclude("group"))
            slots = {"site": combine(whole, ["site", "slot"])} | slots
        hours = busiest_hours(slots["site"], self.clock)

        def measure(begun: Frame, up: Frame, time: Span) -> Aggregates:
            near = hours.filter(pl.col("opening").is_between(time.start - HOUR, time.end))
            aggregates = {"busiest": aggregate_busiest(begun, self.engine.frame(near))}
            if self.schema.timed:
                aggregates |= {
                    pool: aggregate_peaks(self._surely_up(up), pool) for pool in self._pools
                }
            return aggregates

        peaks = self.engine.revisit(self.span, measure)
        busiest = peaks.pop("busiest")
        sited = "site" in self.schema.roles
        return build_load(slots, peaks, totals["shares"], busiest, self.clock, sited=sited)

    def late(self) -> Mapping[str, pl.Series]:
        """Give the rows that merging sets aside, by the key of the reason."""
        return {"copy": self._fetched(lambda part: part.copies)["row"]}

    def offered(self) -> pl.DataFrame:
        """Give each leg that had a wait or talk, with its details."""
        asked = nw.col("talk") + (nw.col("wait") if "wait" in self.schema.facts else 0) > 0
        return self._fetched(lambda part: part.legs.filter(asked).with_columns(self._group()))

    def legs(self, hours: Collection[int] | None) -> pl.DataFrame:
        """Give the legs of all calls, or of those whose ``first`` start is in some local hours."""
        first = self.clock.local(nw.col("first"))

        def chosen(part: Merged) -> Frame:
            legs = part.legs_by_call().with_columns(self._group(), first=first)
            return legs if hours is None else legs.filter((nw.col("first") // HOUR).is_in(hours))

        return self._fetched(chosen)

    def calls(self) -> Iterator[pl.DataFrame]:
        """Yield the calls in order, a part at a time."""
        return map(self._described, self.engine.calls(self.span, self.schema.rules))

    def _fetched(self, choose: Callable[[Merged], Frame]) -> pl.DataFrame:
        def measure(part: Merged) -> Aggregates:
            return {"rows": Aggregate(choose(part))}

        return self.engine.measure(self.span, self.schema.rules, measure, callers=False)["rows"]

    def _group(self) -> nw.Expr:
        """Give each row's group, with a name for none and one for all the rare ones."""
        group = nw.col("group").fill_null(self.engine.code(NONE))
        if apart := [self.engine.code(name) for name in self.apart or ()]:
            other = nw.lit(self.engine.code(OTHER))
            return nw.when(group.is_in(apart)).then(group).otherwise(other).alias("group")
        return group

    def _described(self, calls: pl.DataFrame) -> pl.DataFrame:
        """Give calls the columns and units that users see; what the log lacks is a gap."""
        roles, timed = self.schema.roles, self.schema.timed
        no_text, no_number = pl.lit(None, pl.String), pl.lit(None, pl.Float64)
        calls = calls.with_columns(
            group="group" if "group" in roles else no_text,
            caller="caller" if "caller" in roles else no_text,
        ).sort("start", "group", "caller", "duration", "sites", "channel_time")
        return calls.with_columns(self.clock.shown(calls["start"])).select(
            as_times(pl.col("start")),
            "group",
            "caller",
            duration=as_seconds(pl.col("duration")) if timed else no_number,
            sites="sites",
            channel_time=as_seconds(pl.col("channel_time")) if timed else no_number,
        )

    @property
    def _pools(self) -> list[str]:
        return pool_columns(self.schema.facts)

    def _surely_up(self, legs: Frame) -> Frame:
        """Trim the legs that only seem to overlap, for want of finer times."""
        for at, step in self.clock.changes if self.overlaid else ():
            if step < 0:  # two hours lie on top of each other
                legs = legs.filter(~nw.col("start").is_between(at + step, at, "left"))
        if self.schema.form.cut_starts:
            duration = nw.col("duration")
            cut = nw.max_horizontal(duration // SECOND * SECOND, duration.clip(upper_bound=1))
            return legs.with_columns(duration=cut)
        return legs
