"""Sentences about the planner's volumes and an earlier forecast."""

from collections.abc import Iterator
from datetime import date

from likelier.core import (
    Sentence,
    counted,
    dates,
    day,
    headline,
    option,
    percent,
    rounded,
    sentence,
)


def volume_notes(kept: int, hours: int, unplaced: float) -> Iterator[Sentence]:
    """Say where the planner's volumes could not be used."""
    if kept:
        yield volumes_partial(kept, hours)
    if unplaced:
        yield volumes_unplaced(unplaced)


@sentence
def volumes_partial(kept: int, hours: int) -> str:
    """Say that the volumes cover only a part of the plan."""
    return (
        f"{option('volumes')} has no row for {kept:,} of the plan's {hours:,} hours, which keep "
        "the study's own forecast."
    )


@sentence
def volumes_unplaced(calls: float) -> str:
    """Say that some volumes fall when the log never has a call."""
    return (
        f"{counted(round(calls), 'call')} in {option('volumes')} are left out of the plan: they "
        "fall at times when the log has none, so their hours are unknown."
    )


@headline
def scored(first: date, last: date, calls: float, bias: float | None) -> str:
    """Say how far off the total was."""
    start = f"The earlier forecast for {dates(first, last)}"
    if bias is None:
        return f"{start} cannot be scored in percent: no call came."
    way = "high" if bias > 0 else "low"
    return (
        f"{start} was {percent(abs(bias))} too {way} in all: {counted(round(calls), 'call')} came."
    )


@sentence
def worst_day(when: date, forecast: float, calls: float) -> str:
    """Name the day that was furthest off."""
    return (
        f"It was furthest off on {day(when)}: {counted(round(calls), 'call')} came, against "
        f"{forecast:,.0f} forecast."
    )


@sentence
def hourly_scores(
    error: float, baseline: float | None, within80: float, within95: float, unit: str
) -> str:
    """Say how far off the hours were, or the days of a log without times."""
    against = (
        "" if baseline is None else f", against {rounded(baseline)} for repeating the week before"
    )
    return (
        f"It missed by {rounded(error)} calls an open {unit} on average{against}. Its 80% "
        f"intervals held {percent(within80)} of those {unit}s, and its 95% intervals "
        f"{percent(within95)}."
    )
