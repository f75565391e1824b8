"""Service as it was given: who was answered, how soon, by how many agents."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from likelier.core import (
    Block,
    Chart,
    Figure,
    Result,
    Section,
    Stat,
    Table,
    percent,
    plain,
    rounded,
)

from .._plot import plot_service
from .._units import DAY, HOUR, MINUTE, SECOND
from . import _text
from .local_time import Floats, Ints, as_times
from .outages import Coverage

SUMS = ("offered", "answered", "abandoned", "in_time", "waited", "handled", "talk", "handle")
"""What service adds up from. Lengths are in milliseconds, and what is unknown is a gap."""

_SURELY_PRESENT, _PERHAPS_PRESENT = 5 * MINUTE, 15 * MINUTE  # before a call
_NO_AGENT = r"(?i)^\W*(none|no.?(server|agent)|unknown|unassigned)?\W*$"
_FEWEST_UNANSWERED = 20
_HEADS = {
    "offered": ("Offered", ","),
    "answered": ("Answered", ","),
    "level": ("Service level", ".1%"),
    "abandoned": ("Abandoned", ".1%"),
    "speed_of_answer": ("Speed of answer (s)", ".0f"),
    "handle_time": ("Handle time (s)", ".0f"),
    "agents": ("Agents", ".1f"),
    "agent_hours": ("Agent-hours", ",.0f"),
    "occupancy": ("Occupancy", ".0%"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Service(Result):
    """The service that callers got. Times are in seconds; what the log cannot tell is ``None``.

    Attributes:
        within: The wait by which ``level`` is judged; ``None`` for a report, which has its own.
        goal: The level that was aimed for, if one was given.
        minutes: The length of an interval.
        offered: The calls that asked for an agent.
        answered: Those that got one.
        unoffered: The calls with neither wait nor talk.
        level: The share of offered calls that were answered in time.
        abandoned: The share of them that were never answered.
        speed_of_answer: The mean wait of answered calls.
        talk: Their mean talk.
        handle_time: Their mean talk and wrap-up.
        occupancy: The share of the agents' time present that went on calls.
        intervals: These figures for each interval's ``start``, with the mean number of ``agents``
            present, and whether the log is ``complete`` there. A call counts where it starts.
        days: The same for each day, with ``agent_hours``.
        queues: The same for each ``group``.
    """

    within: float | None
    goal: float | None
    minutes: int
    offered: int
    answered: int | None
    unoffered: int
    level: float | None
    abandoned: float | None
    speed_of_answer: float | None
    talk: float | None
    handle_time: float | None
    occupancy: float | None
    intervals: pl.DataFrame
    days: pl.DataFrame
    queues: pl.DataFrame

    def summary(self) -> Section:
        """Give the whole log's figures, then each queue's and each day's."""
        findings = []
        level, within, goal = self.level, self.within, self.goal
        if level is not None and within is not None and goal and level < goal:
            findings.append(_text.goal_missed(self.offered, level, within, self.abandoned, goal))
        elif level is not None or self.abandoned is not None:
            findings.append(_text.service_given(self.offered, level, within, self.abandoned, goal))
        if self.handle_time is not None:
            wrap = self.talk not in (None, self.handle_time)
            findings.append(_text.service_times(self.speed_of_answer, self.handle_time, wrap))
        caption = _text.AGENTS_PRESENT if self.occupancy is not None else ""
        days = self.days.filter(pl.col("offered") > 0).with_columns(pl.col("start").dt.date())
        busy = self.intervals.filter(pl.col("offered") > 0).drop("complete")
        blocks: list[Block] = [
            *[Figure("Service day by day", self.plot)] * (len(days) > 1 and bool(self._shares())),
            _table("Service by queue", "Queue", self.queues, caption, detail=False),
            _table("Service by day", "Day", days, "", detail=True),
            _table("Service by interval", "From", busy, "", detail=True),
        ]
        return Section("Service given", findings, blocks, self.notes, stats=self._stats())

    def plot(self) -> Chart:
        """Draw each day's service level and share abandoned."""
        days = self.days.filter(pl.col("offered") > 0)
        shares = {_HEADS[name][0]: days[name].to_list() for name in self._shares()}
        return plot_service(days["start"].to_list(), shares, self.goal if self.within else None)

    def to_dict(self) -> dict[str, Any]:
        """Return the totals, days and queues; the long table of intervals stays a frame."""
        figures = {name: value for name, value in vars(self).items() if name != "intervals"}
        found: dict[str, Any] = plain(figures)
        return found

    def _shares(self) -> list[str]:
        return [name for name in ("level", "abandoned") if getattr(self, name) is not None]

    def _stats(self) -> list[Stat]:
        if not self._shares():
            return []
        stats = []
        measured = _text.measured(*self.days["start"].gather([0, -1]))
        if self.level is not None:
            label = f"Answered within {self.within:g} s" if self.within else "Service level"
            goal = self.goal if self.within else None
            caption = f"{measured}; goal {100 * goal:g}%" if goal else measured
            stats.append(Stat(label, percent(self.level, goal=goal), caption))
        if self.abandoned is not None:
            stats.append(Stat("Abandoned", percent(self.abandoned), "of the calls offered"))
        stats.append(Stat("Calls offered", f"{self.offered:,}", measured))
        if self.speed_of_answer is not None:
            wait = f"{rounded(self.speed_of_answer)} s"
            stats.append(Stat("Speed of answer", wait, "mean wait of answered calls"))
        return stats


def _table(title: str, key: str, frame: pl.DataFrame, caption: str, *, detail: bool) -> Table:
    known = [name for name in _HEADS if name in frame and frame[name].count()]
    heads = dict(_HEADS[name] for name in known)
    rows = frame.select(frame.columns[0], *known).rows()
    return Table(title, [key, *heads], rows, heads, caption, detail=detail)


def without_placeholders(calls: pl.DataFrame) -> pl.Series:
    """Keep the ``agent`` of answered calls, unless it is what the log writes for no agent."""
    agent, answered = calls["agent"], calls["talk"] > 0
    names = agent.drop_nulls().unique()
    placeholders = names.filter(names.str.contains(_NO_AGENT)).to_list()
    for name, count in agent.filter(~answered).drop_nulls().value_counts().rows():
        nearly_all = count >= max(0.9 * int((~answered).sum()), _FEWEST_UNANSWERED)
        if nearly_all and 2 * (agent.filter(answered) == name).sum() < answered.sum():
            placeholders.append(name)
    return agent.set((~answered | agent.is_in(placeholders)).fill_null(True), None)


def sums_of_calls(calls: pl.DataFrame, within: float) -> pl.DataFrame:
    """Give each offered call's part in the :data:`SUMS`."""
    answered, wait, talk = pl.col("talk") > 0, pl.col("wait"), pl.col("talk")
    return calls.select(
        "start",
        "group",
        offered=pl.lit(1),
        answered=answered,
        abandoned=~answered,
        in_time=answered & (wait <= round(within * SECOND)),
        waited=wait * answered,
        handled=answered,
        talk=talk,
        handle=talk + pl.col("wrap").fill_null(0) * answered,
    ).cast(dict.fromkeys(SUMS, pl.Int64))


def presence(calls: pl.DataFrame) -> pl.DataFrame:
    """Give the spans of agents: present ``since``, and on a call from ``begin`` to ``end``.

    Only ids and talk are used, so that a model of the waits can be checked against the waits.
    """
    begin, end, free = pl.col("begin"), pl.col("end"), pl.col("free")
    spans = (
        calls.drop_nulls("agent")
        .select("agent", "group", "talk", "wrap", begin=pl.col("arrival") + pl.col("wait"))
        .with_columns(end=begin + pl.col("talk") + pl.col("wrap").fill_null(0))
        .sort("begin", "end", "agent", "group")
        .with_columns(free=end.cum_max().shift().over("agent"))
    )
    # An agent was away until a colleague who came free later was served first.
    passed_over = free.cum_max().shift().fill_null(begin - _PERHAPS_PRESENT)
    idle = pl.min_horizontal(passed_over, begin - _SURELY_PRESENT)
    since = pl.max_horizontal(free, begin - _PERHAPS_PRESENT, idle)
    return spans.select(
        "group",
        since=since,
        begin=pl.max_horizontal(since, begin),
        end=pl.max_horizontal(since, end),
    )


class Terms(NamedTuple):
    """How service is judged, and over intervals of how many milliseconds."""

    within: float | None
    goal: float | None
    width: int


def build_service(
    sums: pl.DataFrame, spans: pl.DataFrame | None, coverage: Coverage, terms: Terms, calls: int
) -> Service:
    """Add up service by interval, day and queue.

    Args:
        sums: The :data:`SUMS` of calls or of a report's rows, by local ``start`` and ``group``.
        spans: What :func:`presence` gave, if agents are known.
        coverage: Which times the log speaks for.
        terms: How service is judged.
        calls: All of the log's calls.
    """
    within, goal, width = terms
    unknown = pl.lit(None, pl.Float64)
    whole = sums.select(*_figures(), _mean("talk", "handled", SECOND).alias("talk"))
    figures = whole.row(0, named=True)
    queues = sums.group_by("group").agg(_figures())
    if spans is None:
        queues, occupancy = queues.with_columns(agent_hours=unknown, occupancy=unknown), None
    else:
        present, busy = ((pl.col("end") - pl.col(name)).sum() for name in ("since", "begin"))
        times = spans.group_by("group").agg(agent_hours=present / HOUR, occupancy=busy / present)
        queues = queues.join(times.fill_nan(None), on="group", how="left")
        occupancy = spans.select((busy / present).fill_nan(None)).item()
    days = _by_time(sums, spans, coverage.starts(DAY), DAY).rename({"agents": "agent_hours"})
    intervals = _by_time(sums, spans, coverage.starts(width), width)
    unoffered = max(calls - figures["offered"], 0)
    return Service(
        within=within,
        goal=goal,
        minutes=width // MINUTE,
        unoffered=unoffered,
        occupancy=occupancy,
        intervals=intervals.with_columns(complete=coverage.complete(width)),
        days=days.with_columns(pl.col("agent_hours") * (DAY / HOUR)),
        queues=queues.sort("offered", "group", descending=[True, False]),
        notes=(_text.never_offered(unoffered),) if unoffered else (),
        **figures,
    )


def whole_steps(minutes: int, step: int) -> int:
    """Give the shortest interval of so many minutes, or a multiple, that a report's rows fill."""
    return math.lcm(minutes * MINUTE, step)


def _mean(total: str, count: str, unit: int = 1) -> pl.Expr:
    """Divide one sum by another, over the rows that know the first."""
    known = pl.col(count).filter(pl.col(total).is_not_null()).sum()
    return pl.when(known > 0).then((pl.col(total).sum() / known / unit).round(9))


def _figures() -> list[pl.Expr]:
    answered = pl.when(pl.col("answered").count() > 0).then(pl.sum("answered"))
    return [
        pl.sum("offered").cast(pl.Int64),
        _mean("handle", "handled", SECOND).alias("handle_time"),
        _mean("in_time", "offered").alias("level"),
        _mean("abandoned", "offered").alias("abandoned"),
        answered.round().cast(pl.Int64).alias("answered"),
        _mean("waited", "answered", SECOND).alias("speed_of_answer"),
    ]


def _by_time(
    sums: pl.DataFrame, spans: pl.DataFrame | None, starts: Ints, width: int
) -> pl.DataFrame:
    present = busy = np.full(len(starts), np.nan)
    if spans is not None:
        edges, ends = np.append(starts, starts[-1] + width), spans["end"].to_numpy()
        present, busy = (_time_in(edges, spans[at].to_numpy(), ends) for at in ("since", "begin"))
    grid = pl.DataFrame({"start": starts, "present": present, "busy": busy})
    figures = sums.group_by(pl.col("start") // width * width).agg(_figures())
    quiet = pl.when(pl.col("offered").is_null() & (sums["answered"].count() > 0)).then(0)
    return grid.join(figures, on="start", how="left", maintain_order="left").select(
        as_times(pl.col("start")),
        pl.col("offered").fill_null(0),
        "handle_time",
        (pl.col("present") / width).fill_nan(None).alias("agents"),
        "level",
        "abandoned",
        pl.col("answered").fill_null(quiet),
        "speed_of_answer",
        occupancy=(pl.col("busy") / pl.col("present")).fill_nan(None),
    )


def _time_in(edges: Ints, begins: Ints, ends: Ints) -> Floats:
    """Add up how much of some spans lies between each edge and the next."""

    def since(moments: Ints) -> Ints:
        ordered = np.sort(moments) - edges[0]
        before = np.searchsorted(ordered, edges - edges[0])
        total: Ints = before * (edges - edges[0]) - np.append(0, ordered.cumsum())[before]
        return total

    return np.diff(since(begins) - since(ends)).astype(float)
