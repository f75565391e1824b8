"""What is said of behaviour, service, groups and clocks."""

from collections.abc import Sequence
from datetime import datetime

from likelier.core import (
    alert,
    counted,
    dates,
    day,
    headline,
    listed,
    option,
    percent,
    rounded,
    sentence,
)

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
AGENTS_PRESENT = (
    "Agents are inferred from who talked when. An agent counts as present during each call and "
    "for up to 5 minutes before it; up to 15 if no colleague who came free later was given a "
    "call first. Occupancy is the share of that time spent on calls."
)


@headline
def usual_busiest_hour(weekday: int, hour: int, calls: float, weeks: int) -> str:
    return (
        f"The usual busiest hour of the week is {DAYS[weekday - 1]} from {hour:02}:00, with "
        f"{calls:,.0f} calls (the median of {weeks} weeks)."
    )


@sentence
def record_hour(start: datetime, calls: int) -> str:
    return f"The most calls in one hour, {calls:,}, came on {day(start)} from {start:%H:%M}."


@sentence
def record_day(start: datetime, calls: int) -> str:
    return f"The most calls in one day, {calls:,}, came on {day(start)}."


@sentence
def busiest_party(per: str, count: int, name: str, share: float, half: int) -> str:
    many = f" The busiest {half:,} make half of them." if 1 < half <= count else ""
    return (
        f"The busiest of {counted(count, per)} is {name}, with {percent(share)} of the calls.{many}"
    )


def totals_caption(*, daily: bool) -> str:
    peak = " The usual peak is the hour that is most often the busiest of its day."
    return "Calls are those of the whole log, unusual hours included." + peak * (not daily)


def week_caption(weeks: int) -> str:
    if weeks > 2:
        return f"The median of up to {weeks} weeks, so that one surge does not show."
    return "The log is too short to tell a usual week from a surge."


@sentence
def quiet_hours_left_out(per: str) -> str:
    return f"With so many {per}s, the hours without calls are left out."


@sentence
def repeated_hour() -> str:
    return "An hour that came twice as clocks changed has half its calls, rounded up."


def measured(first: datetime, last: datetime) -> str:
    return f"measured, {dates(first, last)}"


@headline
def service_given(
    offered: int,
    level: float | None,
    within: float | None,
    abandoned: float | None,
    goal: float | None,
) -> str:
    wait = "the report's own time" if within is None else f"{within:g} s"
    goal = None if within is None else goal
    against = f", against a goal of {100 * goal:g}%" if goal else ""
    parts = []
    if level is not None:
        parts.append(f"{percent(level, goal=goal)} were answered within {wait}{against}")
    parts += [] if abandoned is None else [f"{percent(abandoned)} hung up unanswered"]
    return f"Of {counted(offered, 'call')} offered, {'; '.join(parts)} (measured)."


@alert
def goal_missed(
    offered: int, level: float, within: float, abandoned: float | None, goal: float
) -> str:
    return f"Service missed the goal. {service_given(offered, level, within, abandoned, goal)}"


@sentence
def service_times(speed_of_answer: float | None, handle_time: float, wrap: bool) -> str:
    took = f"took {handle_time:,.0f} s of an agent's time{', wrap-up included' * wrap}"
    waited = "" if speed_of_answer is None else f"waited {rounded(speed_of_answer)} s and "
    return f"On average, an answered call {waited}{took}."


@sentence
def never_offered(calls: int) -> str:
    return (
        f"Service leaves out {counted(calls, 'call')} with neither wait nor talk, as when a caller "
        "leaves in the menu."
    )


@sentence
def rare_groups(groups: int, apart: int, other: str) -> str:
    return (
        f"Of {groups:,} groups, the {apart:,} largest are measured apart, and the rest together "
        f"as {other}. A coarser {option('group')} may say more."
    )


@sentence
def groups_alike(names: Sequence[str], others: int) -> str:
    more = f", as are {counted(others, 'other such set')}" if others else ""
    return (
        f"The groups {listed(map(repr, names), most=3)} are spelt nearly alike, but are counted "
        f"apart{more}."
    )


@sentence
def groups_matched(column: str, table: str, lacking: int) -> str:
    lacks = f", which lacks {counted(lacking, 'group')}" if lacking > 0 else ""
    return f"Groups were matched to column {column!r} of {table}{lacks}."


@sentence
def zone_assumed(zone: str) -> str:
    return (
        f"The times state no zone, and are read as local to {zone}. "
        f"If they are in UTC, add {option('log_timezone', 'UTC')}."
    )


@sentence
def hours_in_utc(mixed: bool) -> str:
    lead = "Only some times state a zone; all are" if mixed else "Hours are"
    return f"{lead} counted in UTC. For the users' own hours, give {option('timezone')}."
