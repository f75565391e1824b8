"""A staffing plan, as a result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import polars as pl

from likelier.core import Block, Chart, Figure, Result, Section, Stat, Table, percent
from likelier.planning._queues import Grade
from likelier.planning._units import SLOTS_AN_HOUR

from . import _plot, _text, tables
from .cover import Cover
from .goals import StaffingGoals
from .tables import agent_hours, per_call

_LEVEL = per_call("level").fill_null(1.0)


@dataclass(frozen=True, eq=False, repr=False)
class Staffing(Result):
    """The agents that meet a service goal in each open interval ahead.

    The totals are of the first seven days, however far the plan looks.

    Attributes:
        goal: The service to give, such as ``80%/20s``.
        minutes: The length of an interval.
        model: The queue model's name.
        checked: Whether that model was held against the service that the log shows.
        open: The opening hours, as the option ``open`` takes them.
        shrinkage: The share of paid time that agents are away from the phones.
        peak: The most agents on the phones at once.
        agent_hours: Their hours on the phones.
        rostered_hours: The hours to roster for that, given the shrinkage.
        level: The share of calls that they are expected to answer in time.
        intervals: For the open interval from each ``start``: the expected ``calls``; the
            ``agents`` on the phones; the people ``rostered`` for that; those whom the shifts have
            ``scheduled``; the service ``level``, share ``abandoned`` and ``occupancy`` to expect
            of the ``agents``; the recorded ``handle_time``; and the ``hours`` that it is open.
        shifts: If they were asked for, the number of ``agents`` on each ``shift`` from ``start`` to
            ``end``, with its ``break_start``, ``break_end`` and their ``cost`` in all.
        gap: The most, as a share of the shifts' cost, that any other cover could save.
        roster: If one was given, for each ``start``: the ``calls``, the people ``given`` and
            ``needed``, and the ``level``, ``abandoned`` and ``occupancy`` to expect of those given.
        sensitivity: For a ``change`` of the first week's calls: the ``peak``, ``agent_hours`` and
            ``rostered_hours`` that they would need, and the ``kept_level`` of service if the plan
            stayed as it is.
    """

    goal: str
    minutes: int
    model: str
    checked: bool
    open: str
    shrinkage: float
    peak: int
    agent_hours: float
    rostered_hours: float
    level: float
    intervals: pl.DataFrame
    shifts: pl.DataFrame | None
    gap: float | None
    roster: pl.DataFrame | None
    sensitivity: pl.DataFrame
    _week: pl.DataFrame
    _grade: Grade
    _goals: StaffingGoals
    _overrun: float

    @classmethod
    def of(
        cls,
        intervals: pl.DataFrame,
        *,
        week: pl.DataFrame,
        minutes: int,
        grade: Grade,
        goals: StaffingGoals,
        model: str,
        checked: bool,
        open: str,
        cover: Cover | None,
        roster: pl.DataFrame | None,
        sensitivity: pl.DataFrame,
        notes: Sequence[str],
    ) -> Self:
        """Sum up the first ``week`` of the intervals."""
        totals = week.select(
            peak=pl.max("agents"),
            agent_hours=agent_hours("agents"),
            rostered_hours=agent_hours("rostered"),
            level=_LEVEL,
        )
        return cls(
            goal=str(grade),
            minutes=minutes,
            model=model,
            checked=checked,
            open=open,
            shrinkage=goals.shrinkage,
            **totals.row(0, named=True),
            intervals=intervals,
            shifts=cover.shifts if cover else None,
            gap=cover.gap if cover else None,
            roster=roster,
            sensitivity=sensitivity,
            _week=week,
            _grade=grade,
            _goals=goals,
            _overrun=cover.overrun / SLOTS_AN_HOUR if cover else 0.0,
            notes=tuple(notes),
        )

    @property
    def days(self) -> pl.DataFrame:
        """For each open ``day``: its ``calls``, ``peak``, hours and expected ``level``."""
        return tables.totals(self.intervals, "1d").rename({"start": "day"})

    @property
    def roster_level(self) -> float | None:
        """The share of calls that the roster, if one was given, is expected to answer in time."""
        return None if self.roster is None else float(self.roster.select(_LEVEL).item())

    def plot(self) -> Chart:
        """Chart the first week's agents, beside the roster that was given or else last week's."""
        week, lines = self._week, ["agents", *["rostered"] * bool(self.shrinkage)]
        if self.roster is not None and self.roster["start"].is_in(week["start"].implode()).any():
            week = week.join(self.roster.select("start", "given"), on="start", how="left")
            lines.append("given")
        elif "last_week" in week:
            lines.append("last_week")
        return _plot.steps(week, lines, self.minutes)

    def summary(self) -> Section:
        """Lead with the week's peak and hours, then give the agents by day and time."""
        findings, blocks, stats = list(self._findings()), list(self._blocks()), list(self._stats())
        return Section("Staffing", findings, blocks, self.notes, stats)

    def _stats(self) -> Iterator[Stat]:
        top = _peak(self._week)
        ties = len(self._week.filter(agents=self.peak)) - 1
        peak = f"on the phones, {_text.when_peak(top['start'], ties, self.minutes)}"
        hours = f"on the phones, for {self.goal}"
        if self.shrinkage:
            peak += f"; {top['rostered']:,} to roster"
            hours += f"; {self.rostered_hours:,.0f} to roster"
        how = "modelled" if self.checked else "modelled, unchecked"
        yield Stat("Agents at next week's peak", f"{self.peak:,}", f"{how}; {peak}")
        yield Stat("Agent-hours next week", f"{self.agent_hours:,.0f}", f"{how}; {hours}")
        if (level := self.roster_level) is not None:
            caption = f"{how}; answered within {self._grade.wait:g} s"
            yield Stat("Service with your roster", percent(level, goal=self._grade.share), caption)

    def _findings(self) -> Iterator[str]:
        week, top = self._week, _peak(self._week)
        yield _text.needed(
            self._grade.share,
            self._grade.wait,
            week["start"][0].date(),
            week["start"][-1].date(),
            self.agent_hours,
            self.peak,
        )
        if self.shrinkage:
            yield _text.to_roster(self.shrinkage, self.rostered_hours, top["rostered"])
        shares = week.select(pl.sum("calls"), per_call("abandoned")).row(0)
        occupancy = week.select(agent_hours("agents", "occupancy")).item() / self.agent_hours
        yield _text.expected(self.model, self._grade.wait, self.level, occupancy, *shares)
        if seats := self._goals.seats:
            short = len(week.filter(pl.col("agents") > seats))
            level = week.select(per_call("seated_level")).item()
            yield (
                _text.too_few_seats(
                    seats, short, len(week), level, self._grade.share, self._grade.wait
                )
                if short
                else _text.enough_seats(seats)
            )
        if self.roster is not None:
            yield self._roster_finding(self.roster)
        elif "last_week" in week:
            hours, level = week.select(agent_hours("last_week"), per_call("last_week_level")).row(0)
            yield _text.last_week(hours, level, self._grade.wait)
        if self.shifts is not None and self.gap is not None:
            yield from self._shift_findings(self.shifts, self.gap)
        if len(self.intervals) > len(week):
            later = _peak(self.intervals)
            yield _text.later_peak(
                self.intervals["start"][-1].date(), later["agents"], later["start"]
            )
        yield _text.opening_hours(self.open, given=self._goals.hours is not None)

    def _roster_finding(self, roster: pl.DataFrame) -> str:
        level, abandoned = roster.select(_LEVEL, per_call("abandoned")).row(0)
        lacking = pl.col("needed") - pl.col("given")
        short = roster.filter(lacking > 0).sort(lacking, descending=True, maintain_order=True)
        worst = short.select("start", "given", "needed").row(0) if len(short) else None
        say = _text.roster_fails if level < self._grade.share else _text.roster
        days = roster["start"].dt.date()
        empty = len(roster.filter(given=0))
        return say(
            _text.Verdict(
                days[0],
                days[-1],
                self._grade.share,
                self._grade.wait,
                level,
                abandoned,
                len(roster),
                len(short),
                empty,
                worst,
                self.shrinkage,
            )
        )

    def _shift_findings(self, shifts: pl.DataFrame, gap: float) -> Iterator[str]:
        hours = (pl.col("end") - pl.col("start")).dt.total_minutes() / 60
        count, paid, cost = shifts.select(
            pl.sum("agents"), hours.dot("agents"), pl.sum("cost")
        ).row(0)
        covered = self.intervals.drop_nulls("scheduled")
        needed = covered.select(agent_hours("rostered")).item()
        priced = self._goals.shifts and self._goals.shifts.priced
        last = covered["start"][-1].date()
        yield _text.shifts(last, count, paid, needed, cost if priced else None, gap)
        if self._overrun:
            yield _text.overrun(self._overrun)

    def _by_day(self, *, lead: bool) -> Table:
        return tables.by_period(self._week, "1d", self.shrinkage, lead=lead)

    def _blocks(self) -> Iterator[Block]:
        yield Figure("Agents needed next week", self.plot, _text.CHART, lead=True)
        yield self._by_day(lead=True)
        yield tables.grid(self._week, "agents", "Agents on the phones", self.minutes)
        if self.shrinkage:
            yield tables.grid(self._week, "rostered", "People to roster", self.minutes)
        yield tables.sensitivity(self.sensitivity, self.shrinkage)
        if len(self.intervals) > len(self._week):
            yield tables.by_period(self.intervals, "1w", self.shrinkage, lead=False)
        if self.roster is not None:
            yield from tables.roster(self.roster)
        if self.shifts is not None:
            draw = partial(_plot.steps, self._week, ["rostered", "scheduled"], self.minutes)
            yield Figure("How the shifts cover next week", draw)
            yield tables.shifts(self.shifts, bool(self._goals.shifts and self._goals.shifts.priced))
        yield tables.intervals(self.intervals)


def _peak(intervals: pl.DataFrame) -> dict[str, Any]:
    """Give the interval with the most agents; of several, the one with the most calls."""
    return intervals.sort("agents", "calls", descending=True, maintain_order=True).row(
        0, named=True
    )
