"""A capacity plan as a chapter of the report: what is said and shown, and in which order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from likelier.core import Block, Chart, Figure, Section, Sentence, Stat, Table, capital
from likelier.planning import _plot as shared_plot
from likelier.planning._demand import AGENTS
from likelier.planning._outlook import Future
from likelier.planning._queues import Grade
from likelier.planning._tables import SHARED, leading, pool_table, table, what
from likelier.planning._text import Row, period, place, unranked

from . import _plot, _text
from .needs import PLANNED, Need, worst_first

_MOST_CHARTED_MONTHS = 4
_JUDGED = "^(installed|served|headroom|runs_out.*)$"


@dataclass(frozen=True, kw_only=True)
class Chapter:
    """The parts of a :class:`Capacity` that its summary needs.

    Attributes:
        leading: The grades whose findings go on the first screen.
        staffed: Whether agents have a plan of their own, which then takes the place of this one's.
    """

    minutes: int
    load: pl.DataFrame
    needs: pl.DataFrame
    replays: pl.DataFrame
    sized: Sequence[Need]
    leading: Sequence[Grade]
    future: Future
    measured: bool
    staffed: bool

    def section(self, notes: Sequence[str]) -> Section:
        """Put the chapter together."""
        title = "Load and channels"
        if not self.sized:
            findings = list(_text.unsized(self.load, self.minutes))
            return Section(title, findings, [self._load_table()], notes)
        title = f"Load and {self._top['resource']}"
        return Section(title, list(self._findings()), list(self._blocks()), notes, self._stats())

    def plot_pools(self) -> Chart:
        """Chart the first grade's needs in each pool."""
        pools = worst_first(self.needs.filter(grade=str(self._grades[0])))
        names = [capital(place(row)) for row in pools.rows(named=True)]
        bars = pools.select(PLANNED.alias("needed"), pl.col("installed").alias("in place"))
        return shared_plot.needs(names, bars, capital(self._top["resource"]))

    @cached_property
    def _grades(self) -> list[Grade]:
        """All grades, with the one that the charts show first."""
        resources = {need.grade: need.demand.resource for need in self.sized}

        def rank(grade: Grade) -> tuple[bool, bool]:
            return self._has_own_plan(resources[grade]), grade not in self.leading

        return sorted(resources, key=rank)

    @cached_property
    def _pools(self) -> pl.DataFrame:
        """The shared pools' needs for the first grade, the busiest first."""
        return self.needs.filter(SHARED, grade=str(self._grades[0]))

    @cached_property
    def _top(self) -> Row:
        """The busiest pool's load."""
        load = self.load.filter(SHARED, resource=self._pools["resource"][0])
        return load.row(0, named=True)

    def _has_own_plan(self, resource: str) -> bool:
        return self.staffed and resource == AGENTS

    def _schedule(self, grade: Grade) -> pl.DataFrame | None:
        """Give the busiest pool's intervals ahead."""
        return next(need for need in self.sized if need.grade == grade).schedule(self.future)

    def _findings(self) -> Iterator[Sentence]:
        span = self.future.span
        for grade in self._grades:
            pools = self.needs.filter(grade=str(grade))
            shared = pools.filter(SHARED)
            if self._has_own_plan(pools["resource"][0]):
                continue
            findings = [
                *_text.needed(shared, grade, span, self._schedule(grade), self.minutes),
                *_text.judged(worst_first(pools), span, self.minutes),
            ]
            yield from findings if grade in self.leading else map(unranked, findings)
        for load in self.load.filter(SHARED).partition_by("resource"):
            yield from _text.peaks(load, self.minutes, measured=self.measured)
        yield from _text.unserved(self.load.filter(SHARED))
        yield from _text.replayed(self.replays)

    def _stats(self) -> list[Stat]:
        if self._has_own_plan(self._top["resource"]):
            return []
        return [
            _text.needed_stat(self._pools, self.future.span),
            *_text.room_stat(worst_first(self._pools), self.future.span),
            _text.load_stat(self._top, self.minutes, measured=self.measured),
        ]

    def _blocks(self) -> Iterator[Block]:
        if not self._has_own_plan(self._top["resource"]):
            yield from self._first_screen()
        ahead = "next week" if self.future.span.is_next_week else "ahead"
        busiest = f"busiest {period(self.minutes)}"
        headings = {
            "ahead_channels": f"Needed {ahead}",
            "upper_channels": "Needed at most",
            "ahead_erlangs": f"Peak {ahead} (Erlangs)",
            "channels": f"Needed in the log's {busiest}",
            "installed": "In place",
            "served": "Served then (modelled)",
            "headroom": "Room to grow from then",
            "runs_out": "Runs out",
            "runs_out_earliest": "At the earliest",
            "runs_out_latest": "At the latest",
        }
        caption = _text.needs_caption(self.minutes, staffed=self.staffed)
        shared = self.needs.filter(SHARED)
        if self.staffed:  # the staffing judges the agents in place
            shared = shared.with_columns(
                pl.when(pl.col("resource") != AGENTS).then(pl.col(_JUDGED))
            )
        yield pool_table("Needed", shared, headings, caption)
        yield self._load_table()
        yield self._standards_table()
        if not self.replays.is_empty():
            yield pool_table("Formula and replay", self.replays, _text.REPLAYS, _text.ON_REPLAYS)
        if not (groups := self.needs.filter(~SHARED)).is_empty():
            alone = pool_table("Needed by each group", groups, headings, _text.ON_GROUPS)
            yield replace(alone, detail=True)

    def _first_screen(self) -> Iterator[Block]:
        """Show a long plan by month, several sites side by side, and one pool through its days."""
        span, grade, pools = self.future.span, self._grades[0], worst_first(self._pools)
        title, promise = capital(self._top["resource"]), f"So that {grade.promise}."
        if span.is_long and not pools["ahead_channels"].has_nulls():
            by_pool = {need.demand.pool: need for need in self.sized if need.grade == grade}
            each = [by_pool[pool].months(span) for pool in pools["pool"][:_MOST_CHARTED_MONTHS]]
            months = pl.concat(frame for frame in each if frame is not None)
            caption = f"{promise} {_text.months_caption(len(each), len(pools))}"
            yield Figure(f"{title} by month", lambda: _plot.months(months, title), caption, True)
            first = months.filter(pool=pools["pool"][0])
            where = capital(place(pools.row(0, named=True)))
            by_month = table(f"{where}: {title.lower()} by month", first, _text.MONTHS)
            yield replace(by_month, lead=len(pools) == 1, name="Needed by month")
        if len(pools) > 1:
            caption = f"{promise} {shared_plot.cut_caption(len(pools))}"
            yield Figure(f"{title} that each site needs alone", self.plot_pools, caption, lead=True)
            rows = pools.with_columns(planned=PLANNED)
            whole = table(what(self._top["resource"], str(grade)), rows, _text.SITES)
            yield leading(whole)
        if not span.is_long and (schedule := self._schedule(grade)) is not None:
            top = self._pools.row(0, named=True)
            title = f"{capital(place(top))}: {what(top['resource'], top['grade']).lower()}"
            caption, alone = _text.schedule_caption(self.minutes), len(pools) == 1
            yield Figure(title, lambda: _plot.schedule(schedule, top), caption, lead=alone)
            yield replace(self._days_table(title, schedule), lead=alone, name="Needed by day")

    def _days_table(self, title: str, schedule: pl.DataFrame) -> Table:
        peak = pl.col("erlangs").arg_max()
        days = schedule.group_by(day=pl.col("start").dt.date(), maintain_order=True).agg(
            pl.col("start").get(peak).dt.strftime("%H:%M"),
            pl.max("erlangs", "channels", "upper_channels"),
        )
        return table(f"{title}, day by day", days, _text.days_headings(self.minutes))

    def _load_table(self) -> Table:
        load = self.load.filter(SHARED)
        if not load["imputed_erlangs"].sum():
            load = load.drop("carried_erlangs", "imputed_erlangs")
        return pool_table("Load", load, _text.load_headings(self.minutes), _text.ON_LOAD)

    def _standards_table(self) -> Table:
        both = self.needs.filter(SHARED).join(
            self.load, on=["pool", "resource"], maintain_order="left"
        )
        known = both.drop_nulls("consistent_start")
        return pool_table("Standard busy hours", known, _text.STANDARDS, _text.ON_STANDARDS)
