"""The passes over a log's calls and legs, on whichever engine holds them."""

from dataclasses import dataclass

import narwhals as nw
import polars as pl

from ._behaviour import tally_hours
from ._clock import Clock, as_seconds, as_times
from ._engine import Engine
from ._frames import Frame, Tallies, Tally, Totals, combine, tally
from ._load import (
    Load,
    build_load,
    busiest_hours,
    occupancy,
    tally_busiest,
    tally_load,
    tally_peaks,
)
from ._merge import Merged
from ._recipe import Recipe
from ._silences import tally_pulse
from ._span import Span
from ._terms import ALL, HOUR, NONE, OTHER, SECOND


@dataclass(frozen=True, kw_only=True)
class Survey:
    """A log that has been read, ready to be measured.

    Attributes:
        apart: The groups that are measured on their own, or ``None`` if all are.
        overlaid: Whether the times cannot tell the two passes of a repeated hour apart.
    """

    engine: Engine
    recipe: Recipe
    span: Span
    clock: Clock
    apart: list[str] | None
    overlaid: bool

    @property
    def assumed_duration(self) -> int | None:
        """The milliseconds that each leg is taken to last, in a log that does not say."""
        seconds = self.recipe.options.mean_duration
        return None if seconds is None or self.recipe.timed else round(seconds * SECOND)

    def totals(self, *, load: bool) -> Totals:
        """Merge the rows, and tally the calls; with ``load``, the legs too."""
        per = self.recipe.options.per
        apart = [self.engine.code(group) for group in self.apart or ()]
        none, other = self.engine.code(NONE), self.engine.code(OTHER)
        group = nw.col("group").fill_null(none)
        if apart:
            group = nw.when(group.is_in(apart)).then(group).otherwise(nw.lit(other)).alias("group")

        def measure(part: Merged) -> Tallies:
            calls = part.calls.with_columns(group, local=self.clock.local(nw.col("start")))
            copies = part.copies.with_columns(every=nw.col("row") * 0)
            tallies = {
                "group": tally_hours(calls, "group"),
                "pulse": tally_pulse(calls),
                "copies": tally(copies, ["every"], rows=nw.len(), min_row=nw.col("row").min()),
            }
            if per == "caller":
                tallies["caller"] = tally_hours(calls, "caller")
                tallies["members"] = tally(calls, ["caller", "group"], calls=nw.len())
            if not load:
                return tallies
            legs = part.legs.with_columns(group)
            if self.assumed_duration:
                legs = legs.with_columns(duration=nw.lit(self.assumed_duration, nw.Int64))
            self.engine.keep(legs)
            return tallies | tally_load(legs, self._pools[-1])

        return self.engine.measure(self.span, self.recipe.rules, measure, callers=per == "caller")

    def load(self, totals: Totals) -> Load:
        """Go over the legs again, for the peaks and, now that they are known, the busiest hours."""
        slots = {self._pools[-1]: occupancy(totals, self._pools[-1])}
        if "site" not in slots:
            whole = slots["group"].select(pl.lit(ALL).alias("site"), pl.exclude("group"))
            slots = {"site": combine(whole, ["site", "slot"])} | slots
        hours = busiest_hours(slots["site"], self.clock)

        def measure(begun: Frame, up: Frame, time: Span) -> Tallies:
            near = hours.filter(pl.col("opening").is_between(time.start - HOUR, time.end))
            tallies = {"busiest": tally_busiest(begun, self.engine.frame(near))}
            if self.recipe.timed:
                tallies |= {pool: tally_peaks(self._in_order(up), pool) for pool in self._pools}
            return tallies

        peaks = self.engine.revisit(self.span, measure)
        busiest = peaks.pop("busiest")
        sited = "site" in self.recipe.roles
        return build_load(slots, peaks, totals["shares"], busiest, self.clock, sited=sited)

    def copies(self) -> pl.Series:
        """Give the number of each row that repeats another."""
        found = self.engine.measure(
            self.span, self.recipe.rules, lambda part: {"rows": Tally(part.copies)}, callers=False
        )
        return found["rows"]["row"]

    def described(self, calls: pl.DataFrame) -> pl.DataFrame:
        """Give calls the columns and units that users see; what the log lacks is a gap."""
        roles, timed = self.recipe.roles, self.recipe.timed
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
        """The columns that name pools. Without sites, the one site stands for the total."""
        roles = self.recipe.roles
        return ["site", "group"] if "group" in roles and "site" not in roles else ["site"]

    def _in_order(self, legs: Frame) -> Frame:
        """Leave out the legs of two hours that lie on top of each other, which would overlap."""
        for at, step in self.clock.changes if self.overlaid else ():
            if step < 0:
                legs = legs.filter(~nw.col("start").is_between(at + step, at, "left"))
        return legs
