"""A staffing plan in sentences."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from likelier.core import (
    alert,
    counted,
    day,
    headline,
    listed,
    moment,
    option,
    percent,
    rounded,
    sentence,
)

CHART = (
    "Each open interval has the fewest agents whose expected service meets the goal, allowing for "
    "the forecast's error."
)

SENSITIVITY = (
    "Modelled for next week, with every interval's calls changed by the same share. The last "
    "column keeps the agents that are planned for the forecast."
)


class Verdict(NamedTuple):
    """What a roster delivers. The ``worst`` interval is its start, and people given and needed."""

    first: date
    last: date
    goal: float
    within: float
    level: float
    abandoned: float | None
    intervals: int
    short: int
    empty: int
    worst: tuple[datetime, float, int] | None
    shrinkage: float


def when_peak(start: datetime, ties: int, minutes: int) -> str:
    """Name the peak, and count the other intervals that need as many agents."""
    others = counted(ties, "other hour" if minutes == 60 else "other interval")
    return moment(start) + f" and {others}" * (ties > 0)


@headline
def needed(share: float, within: float, first: date, last: date, hours: float, peak: int) -> str:
    return (
        f"To answer {100 * share:g}% of calls within {within:g} s from {_span(first, last)}, plan "
        f"{hours:,.0f} agent-hours on the phones, with {counted(peak, 'agent')} at the peak."
    )


@headline
def last_week(hours: float, level: float, within: float) -> str:
    return (
        f"In the log's last week, agents were on the phones for about {hours:,.0f} hours "
        f"(estimated from their calls). Staffed the same way, next week would have "
        f"{percent(level)} answered within {within:g} s (modelled)."
    )


@alert
def too_few_seats(
    seats: int, short: int, intervals: int, level: float, goal: float, within: float
) -> str:
    return (
        f"The plan needs more than the {counted(seats, 'agent')} that you gave in {short:,} of "
        f"next week's {intervals:,} open intervals. With no more than that on the phones, "
        f"{percent(level, goal=goal)} of the week's calls would be answered within {within:g} s "
        "(modelled)."
    )


@headline
def enough_seats(seats: int) -> str:
    return f"Next week's plan never needs more than the {counted(seats, 'agent')} that you gave."


@sentence
def to_roster(shrinkage: float, hours: float, peak: int) -> str:
    return (
        f"With {100 * shrinkage:g}% shrinkage (paid time away from the phones), that means "
        f"rostering {hours:,.0f} hours, and {counted(peak, 'person', 'people')} at the peak. Each "
        "interval is rounded up to whole people."
    )


@sentence
def expected(
    model: str, within: float, level: float, occupancy: float, calls: float, abandoned: float | None
) -> str:
    hang_up = "" if abandoned is None else f" {percent(abandoned)} to hang up,"
    return (
        f"About {rounded(calls, 3)} of that week's calls should ask for an agent in open hours. "
        f"Of these, the model ({model}) expects "
        f"{percent(level)} to be answered within {within:g} s,{hang_up} and agents to be busy "
        f"{percent(occupancy)} of the time. Every interval meets the goal with whole agents, so "
        "the week as a whole exceeds it."
    )


@sentence
def later_peak(last: date, agents: int, start: datetime) -> str:
    return (
        f"Up to {day(last)}, the highest need is {counted(agents, 'agent')} on the "
        f"phones, on {moment(start)}."
    )


@sentence
def opening_hours(hours: str, given: bool) -> str:
    if given:
        return f"The opening hours are as given: {hours}."
    return (
        f"The opening hours are taken from when calls were answered: {hours}. Change them with "
        f"{option('open')}."
    )


@headline
def shifts(
    last: date, count: int, paid: float, needed: float, cost: float | None, gap: float
) -> str:
    proof = (
        f"The search was cut short, and a cover up to {100 * gap:.2g}% cheaper may exist."
        if gap
        else "No other choice of these shifts is cheaper."
    )
    return (
        f"Up to {day(last, year=False)}, {counted(count, 'shift')} of {paid:,.0f} paid hours in all"
        f"{'' if cost is None else f', costing {cost:,.2f},'} cover the {needed:,.0f} hours to "
        f"roster. {proof}"
    )


@alert
def overrun(hours: float) -> str:
    return (
        "The shifts cannot cover the opening hours exactly: on some days none is short enough, so "
        f"{hours:,.0f} paid hours fall while the centre is closed. Add a shorter one to "
        f"{option('shift')}."
    )


@headline
def roster(verdict: Verdict) -> str:
    return f"Your roster meets the goal overall. {_delivers(verdict)}"


@alert
def roster_fails(verdict: Verdict) -> str:
    return f"Your roster misses the goal. {_delivers(verdict)}"


def _delivers(verdict: Verdict) -> str:
    text = f"From {_span(verdict.first, verdict.last)}"
    if verdict.shrinkage:
        text += f", less {100 * verdict.shrinkage:g}% shrinkage,"
    text += (
        f" the model expects it to answer {percent(verdict.level, goal=verdict.goal)} of calls "
        f"within {verdict.within:g} s"
    )
    text += "." if verdict.abandoned is None else f", and {percent(verdict.abandoned)} to hang up."
    if verdict.worst:
        start, given, wanted = verdict.worst
        text += (
            f" It is short in {verdict.short:,} of {counted(verdict.intervals, 'open interval')}, "
            f"most of all on {moment(start)}, with {rounded(given, 3)} for a need of {wanted:,}."
        )
    return text + (f" It has nobody in {verdict.empty:,} of them." if verdict.empty else "")


@sentence
def no_waits() -> str:
    return (
        "The input has no waits of single calls, so the staffing is unchecked. It assumes Erlang "
        "C: no caller hangs up, and agents do no work beyond the handle time. A log of calls with "
        f"{option('wait')} and {option('agent')} would replace both assumptions with a fit."
    )


@sentence
def patience_unused() -> str:
    return (
        "The staffing is by Erlang C, which leaves out both hang-ups and unrecorded work. The log "
        "shows the first but not the second, and allowing for hang-ups alone would understaff."
    )


@sentence
def unrecorded_would_cost(seconds: float, model: str, hours: float) -> str:
    return (
        f"If each call took {seconds:g} s of work that is not recorded, such as wrap-up, next week "
        f"would need {hours:,.0f} agent-hours ({model})."
    )


@sentence
def calls_while_closed(share: float) -> str:
    return (
        f"No agents are planned for the {percent(share)} of calls that are expected while the "
        "centre is closed."
    )


@sentence
def unused_columns(table: str, columns: Sequence[str]) -> str:
    return (
        f"The shifts in {table} were read without {listed(map(repr, columns), last='or', most=5)}."
    )


@sentence
def roster_column(table: str, column: str) -> str:
    return f"The roster's people were taken from column {column!r} of {table}."


@sentence
def roster_summed(table: str) -> str:
    return f"Rows of {table} that have the same start were added up."


def _span(first: date, last: date) -> str:
    return f"{day(first, year=False)} to {day(last, year=False)}"
