"""From a forecast of calls to a staffing plan."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
import polars as pl

from likelier.core import LikelierError, option, step
from likelier.planning._calibration import Centre, Queue
from likelier.planning._queues import ErlangC, Grade, Integers, rostered
from likelier.planning._units import SLOT
from likelier.traffic import Traffic

from . import _text
from .clock import SLOT_MINUTES, as_slots, as_times
from .cover import Cover, cheapest_cover
from .demand import UncertainDemand
from .goals import StaffingGoals
from .history import answered_slots, last_week_agents, talk_by_hour
from .opening_hours import OpeningHours
from .roster import Roster
from .staffing import Staffing
from .tables import agent_hours, per_call

_SHIFTS_WITH_BREAKS = timedelta(weeks=5)  # a longer programme outgrows the time limit
_NOTABLE_SHARE = 0.005  # of the calls
_TYPICAL_WRAP = 30.0  # seconds, to show what unrecorded work would cost
_CHANGES = (-0.2, -0.1, 0.0, 0.1, 0.2, 0.5)


@dataclass(frozen=True, eq=False)
class _Calendar:
    """Intervals of so many ``slots``, the ``usual`` opening hours, and the ``planned`` ones."""

    slots: int
    usual: OpeningHours
    planned: OpeningHours

    def within(self, intervals: pl.DataFrame) -> Integers:
        """Give the slots of each interval, as its row."""
        return as_slots(intervals["start"])[:, None] + np.arange(self.slots)

    def open_part(self, intervals: pl.DataFrame) -> pl.DataFrame:
        """Keep the open intervals, with the ``seconds`` that they are open and the calls in those.

        An interval's calls came while the centre was open, which may be only part of it.
        """
        slots = self.within(intervals)
        usual, planned = (hours.at(slots).sum(axis=1) for hours in (self.usual, self.planned))
        kept = np.minimum(planned / np.where(usual, usual, self.slots), 1)
        return intervals.with_columns(
            pl.col("calls", "deviation") * pl.Series(kept), seconds=planned * SLOT.total_seconds()
        ).filter(pl.col("seconds") > 0)


def plan_staffing(
    ahead: pl.DataFrame,
    traffic: Traffic,
    queue: Queue | None,
    grade: Grade,
    goals: StaffingGoals,
    minutes: int,
) -> Staffing | None:
    """Staff each open interval ahead, or give ``None`` if no call was ever answered.

    Args:
        ahead: Each interval's ``start``, expected ``calls``, the standard ``deviation`` of that
            expectation, and the mean ``handle_time`` in seconds, which is varied by the hour here.
        traffic: The log, for its opening hours and its past agents.
        queue: The model that was fitted to the log; without one, Erlang C stands in.
        grade: The service to give.
        goals: The other options.
        minutes: The length of an interval.
    """
    if traffic.load is None or (answered := answered_slots(traffic.load)).is_empty():
        return None
    usual = OpeningHours.of(as_slots(answered["slot"]))
    longer = talk_by_hour(answered)[ahead["start"].dt.hour().to_numpy()]
    ahead = ahead.with_columns(pl.col("handle_time") + pl.Series(longer))
    calendar = _Calendar(minutes // SLOT_MINUTES, usual, goals.hours or usual)
    # A day with no calls at all in the forecast, such as a holiday, is closed.
    expected = pl.col("calls").sum().over(pl.col("start").dt.date()) > 0
    future = calendar.open_part(ahead if goals.hours else ahead.filter(expected))
    if future.is_empty():
        return None
    centre = Centre(ErlangC(), grade.wait)
    # Hang-ups lower the need and unrecorded work raises it, so the first alone would understaff.
    if queue and (queue.unrecorded is not None or traffic.reading.has("wrap")):
        centre = queue._centre
    demand = UncertainDemand.of(future, centre)
    agents = demand.agents(grade.share, goals.max_occupancy)
    intervals = future.with_columns(
        agents=agents,
        rostered=rostered(agents, goals.shrinkage),
        scheduled=pl.lit(None, pl.Int64),
        **_outcome(demand, agents),
        hours=pl.col("seconds") / 3600,
    )
    cover = None
    if goals.shifts:
        with step("Choosing shifts"):
            cover, intervals = _schedule(intervals, calendar, goals)
    service = traffic.service(within=grade.wait, minutes=minutes)
    past = None if service is None else service.intervals.filter("complete")
    roster = None
    if goals.roster:
        roster = _judge(goals.roster, future, past, calendar, centre, grade, goals)
    begins = max(ahead["start"][0], intervals["start"][0] - timedelta(days=6))
    week = intervals.filter(pl.col("start") < begins + timedelta(days=7))
    if goals.seats:
        seated = np.minimum(week["agents"].to_numpy(), goals.seats)
        week = week.with_columns(
            seated_level=UncertainDemand.of(week, centre).outcome(seated).level
        )
    notes = [
        *_assumptions(week, centre, queue, grade, goals),
        *_closed_calls(ahead, future, goals),
        *(goals.shifts.notes if goals.shifts else ()),
        *(goals.roster.notes if goals.roster else ()),
    ]
    columns = "start calls agents rostered scheduled level abandoned occupancy handle_time hours"
    return Staffing.of(
        intervals.select(columns.split()),
        week=_with_last_week(week, past, centre, minutes),
        checked=bool(queue and queue.check),
        minutes=minutes,
        grade=grade,
        goals=goals,
        model=centre.model.name,
        open=str(calendar.planned),
        cover=cover,
        roster=roster,
        sensitivity=_sensitivity(week, centre, grade, goals),
        notes=notes,
    )


def _outcome(demand: UncertainDemand, agents: Integers) -> dict[str, pl.Series]:
    shares = {name: pl.Series(share) for name, share in demand.outcome(agents)._asdict().items()}
    if isinstance(demand.centre.model, ErlangC):  # which knows nothing of hanging up
        shares["abandoned"] = shares["abandoned"].clear(len(agents))
    return {name: share.fill_nan(None) for name, share in shares.items()}


def _schedule(
    intervals: pl.DataFrame, calendar: _Calendar, goals: StaffingGoals
) -> tuple[Cover, pl.DataFrame]:
    """Choose shifts, and note the fewest people that they have on duty within each interval."""
    assert goals.shifts
    covered = intervals
    if any(kind.rest for kind in goals.shifts.kinds):
        day = pl.col("start").dt.date()
        covered = intervals.filter(day < day.min() + _SHIFTS_WITH_BREAKS)
    slots = calendar.within(covered)
    first, is_open = int(slots.min()), calendar.planned.at(slots)
    need = np.zeros(slots.max() - first + 1, np.int64)
    need[slots - first] = covered["rostered"].to_numpy()[:, None] * is_open
    cover = cheapest_cover(need, first, calendar.slots, goals.shifts.kinds)
    on_duty = cover.on_duty[slots - first]
    least = on_duty.min(axis=1, where=is_open, initial=on_duty.max())
    scheduled = pl.Series(least).extend_constant(None, len(intervals) - len(covered))
    return cover, intervals.with_columns(scheduled=scheduled)


def _judge(
    roster: Roster,
    future: pl.DataFrame,
    past: pl.DataFrame | None,
    calendar: _Calendar,
    centre: Centre,
    grade: Grade,
    goals: StaffingGoals,
) -> pl.DataFrame:
    """Predict a roster's service: from the forecast, or, for days of the log, from their calls."""
    known = future
    if past is not None and not roster.period:
        handle_time = pl.col("handle_time").fill_null(future["handle_time"].mean())
        real = past.select("start", handle_time, calls=pl.col("offered") * 1.0, deviation=0.0)
        real = calendar.open_part(real.filter(pl.col("start") < future["start"][0]))
        known = pl.concat([real, future], how="diagonal_relaxed")
    judged = known.filter(roster.has_day_of(as_slots(known["start"])))
    if judged.is_empty():
        first, last = as_times(roster.starts[[0, -1]])
        raise LikelierError(
            f"The roster in {roster.name} runs from {first:%Y-%m-%d} to {last:%Y-%m-%d}, but calls "
            f"are known only from {known['start'][0]:%Y-%m-%d} to {known['start'][-1]:%Y-%m-%d}. "
            f"Look further with {option('ahead')}, or give weekdays in place of the dates."
        )
    slots = calendar.within(judged)
    people = roster.at(slots).mean(axis=1, where=calendar.planned.at(slots))
    demand = UncertainDemand.of(judged, centre)
    return judged.select(
        "start",
        "calls",
        given=people,
        needed=rostered(demand.agents(grade.share, goals.max_occupancy), goals.shrinkage),
        **_outcome(demand, people * (1 - goals.shrinkage)),
        hours=pl.col("seconds") / 3600,
    )


def _with_last_week(
    week: pl.DataFrame, past: pl.DataFrame | None, centre: Centre, minutes: int
) -> pl.DataFrame:
    """Add the agents of the log's ``last_week``, and the ``last_week_level`` that they give.

    Erlang C cannot say: it takes an hour that is short of agents for one that answers nobody.
    """
    agents = last_week_agents(past, as_slots(week["start"]))
    if agents is None or isinstance(centre.model, ErlangC):
        return week
    agents = agents * minutes / 60 / week["hours"].to_numpy()
    level = UncertainDemand.of(week, centre).outcome(agents).level
    return week.with_columns(last_week=agents, last_week_level=level)


def _sensitivity(
    week: pl.DataFrame, centre: Centre, grade: Grade, goals: StaffingGoals
) -> pl.DataFrame:
    """Staff the week again for more and for fewer calls, and try its own agents on them too."""
    changed = pl.DataFrame({"change": _CHANGES}).join(week, how="cross", maintain_order="left")
    changed = changed.with_columns(pl.col("calls", "deviation") * (1 + pl.col("change")))
    demand = UncertainDemand.of(changed, centre)
    agents = demand.agents(grade.share, goals.max_occupancy)
    changed = changed.with_columns(
        agents=agents,
        rostered=rostered(agents, goals.shrinkage),
        level=demand.outcome(changed["agents"].to_numpy()).level,
    )
    return changed.group_by("change", maintain_order=True).agg(
        peak=pl.max("agents"),
        agent_hours=agent_hours("agents"),
        rostered_hours=agent_hours("rostered"),
        kept_level=per_call("level"),
    )


def _assumptions(
    week: pl.DataFrame, centre: Centre, queue: Queue | None, grade: Grade, goals: StaffingGoals
) -> Iterator[str]:
    if queue is None:
        yield _text.no_waits()
    elif queue.model != centre.model.name:
        yield _text.patience_unused()
    if queue is None or queue.unrecorded is None:
        slower = replace(queue._centre if queue else centre, unrecorded=_TYPICAL_WRAP)
        agents = UncertainDemand.of(week, slower).agents(grade.share, goals.max_occupancy)
        hours = float(agents @ week["hours"].to_numpy())
        yield _text.unrecorded_would_cost(_TYPICAL_WRAP, slower.model.name, hours)


def _closed_calls(ahead: pl.DataFrame, future: pl.DataFrame, goals: StaffingGoals) -> Iterator[str]:
    total, staffed = float(ahead["calls"].sum()), float(future["calls"].sum())
    if total - staffed > _NOTABLE_SHARE * total:
        yield _text.calls_while_closed(1 - staffed / total)
