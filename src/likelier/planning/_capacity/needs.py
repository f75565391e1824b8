"""What one pool needs in order to meet one grade of service."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from likelier.planning._demand import Demand
from likelier.planning._outlook import Future, Outlook, Span
from likelier.planning._queues import Floats, Grade, Integers
from likelier.planning._tables import LABELS
from likelier.planning._units import HOURS_A_DAY

from .busy_hours import BusyHours
from .room import Room

STANDARDS = ("consistent", "e500_normal", "e500_high")
_RUNS_OUT = ("runs_out", "runs_out_earliest", "runs_out_latest")
NEEDS = {
    **LABELS,
    "erlangs": pl.Float64,
    "channels": pl.Int64,
    "upper_erlangs": pl.Float64,
    "upper_channels": pl.Int64,
    "installed": pl.Int64,
    "served": pl.Float64,
    "headroom": pl.Float64,
    "ahead_erlangs": pl.Float64,
    "ahead_channels": pl.Int64,
    **dict.fromkeys(_RUNS_OUT, pl.Date),
    **{f"{name}_channels": pl.Int64 for name in STANDARDS},
}
PLANNED = pl.coalesce("ahead_channels", "channels")
"""What a pool should have: what lies ahead needs or, without a forecast, what the log needed."""


@dataclass(frozen=True, eq=False)
class Need:
    """A demand, the grade at which to serve it, its outlook, and the channels that it has."""

    demand: Demand
    grade: Grade
    outlook: Outlook | None
    installed: int | None

    @property
    def labels(self) -> dict[str, Any]:
        """The first columns of any table about this need."""
        demand = self.demand
        values = (demand.pool, demand.label, demand.kind, demand.resource, str(self.grade))
        return dict(zip(LABELS, values, strict=True))

    def channels(self, erlangs: ArrayLike) -> Integers:
        """Find the fewest channels that meet the grade at each load."""
        return self.grade.channels(erlangs, self.demand.holding)

    def served(self, channels: int, erlangs: float) -> float:
        """Give the share of calls that so many channels serve in time."""
        return float(self.grade.served(channels, erlangs, self.demand.holding))

    @property
    def courses(self) -> tuple[Floats, ...]:
        """The usual peak in each hour ahead, then the top and the bottom of its interval."""
        return (self.outlook.peaks, *reversed(self.outlook.band())) if self.outlook else ()

    def room(self, span: Span) -> Room:
        """Judge the channels in place, if they are known."""
        if not self.installed:
            return Room()
        most = float(self.grade.most_load(self.installed, self.demand.holding))
        return Room.under(most, self.demand.busy.erlangs, self.courses, span)

    def row(self, standard: BusyHours, span: Span) -> dict[str, Any]:
        """Size the pool for its past peaks and those ahead, and judge what it has."""
        busy, outlook = self.demand.busy.erlangs, self.outlook
        loads = {f"{name}_": getattr(standard, f"{name}_erlangs") for name in STANDARDS}
        loads = {"": busy} | {prefix: load for prefix, load in loads.items() if load is not None}
        loads |= {"ahead_": outlook.peak, "upper_": outlook.highest} if outlook else {}
        row = self.labels | {f"{prefix}erlangs": load for prefix, load in loads.items()}
        counts = self.channels(list(loads.values())).tolist()
        row |= {f"{prefix}channels": count for prefix, count in zip(loads, counts, strict=True)}
        if self.installed:
            row |= {"installed": self.installed, "served": self.served(self.installed, busy)}
        return row | self.room(span)._asdict()

    def history(self) -> pl.DataFrame:
        """Size the pool for each interval of the log."""
        loads = self.demand.by_interval()
        return self._sized({"start": self.demand.timeline.times(0, len(loads))}, {"": loads})

    def schedule(self, future: Future) -> pl.DataFrame | None:
        """Size the pool for each interval ahead, if it has a forecast of its own."""
        demand, outlook, timeline = self.demand, self.outlook, self.demand.timeline
        if not outlook or outlook.mean is None or outlook.upper is None:
            return None
        first = len(timeline.ordinary) + future.span.skip
        split = demand.within_the_hour()[(first + np.arange(future.span.hours)) % HOURS_A_DAY]
        mean, upper = ((load[:, None] * split).ravel() for load in (outlook.mean, outlook.upper))
        # What bounds the week's peak bounds each interval too.
        loads = {"": mean, "upper_": upper.clip(max=outlook.highest).clip(min=mean)}
        sized = self._sized({"start": timeline.times(first, len(mean))}, loads)
        calls = future.share_out(demand.offered_calls(), timeline.minutes)
        return sized.with_columns(calls=None if calls is None else calls["calls"])

    def months(self, span: Span) -> pl.DataFrame | None:
        """Size the pool for the usual weekly peak of each month ahead."""
        if not self.outlook:
            return None
        months = span.times.dt.truncate("1mo").dt.date()
        firsts = months.arg_unique().to_numpy()
        courses = zip(
            ("", "low_", "high_"), (self.outlook.peaks, *self.outlook.band()), strict=True
        )
        loads = {prefix: np.maximum.reduceat(peaks, firsts) for prefix, peaks in courses}
        sized = self._sized({"month": months.gather(firsts)}, loads)
        return sized.with_columns(installed=pl.lit(self.installed, pl.Int64))

    def _sized(self, columns: dict[str, Any], loads: dict[str, Floats]) -> pl.DataFrame:
        for prefix, erlangs in loads.items():
            columns |= {f"{prefix}erlangs": erlangs, f"{prefix}channels": self.channels(erlangs)}
        labels = [pl.lit(label).alias(name) for name, label in self.labels.items()]
        return pl.DataFrame(columns).select(*labels, pl.all())


def worst_first(needs: pl.DataFrame) -> pl.DataFrame:
    """Order pools by how soon they run out and how little room they have, then as they were."""
    return needs.sort("runs_out", "headroom", nulls_last=True, maintain_order=True)
