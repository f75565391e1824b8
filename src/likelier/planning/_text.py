"""Times, places and loads as a planner would say them."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, TypeAlias

from likelier.core import Sentence, counted, day, rounded

Row: TypeAlias = Mapping[str, Any]
"""A row of one of a plan's tables."""

_MOST_NAMED = 30


def place(row: Row) -> str:
    """Name a row's pool of channels within a sentence."""
    return "the whole system" if row["kind"] == "total" else f"{row['kind']} {row['label']}"


def amount(number: int, row: Row) -> str:
    """Count a row's channels, lines or agents."""
    return counted(number, row["resource"].removesuffix("s"))


def period(minutes: int) -> str:
    """Name the interval over which load is averaged."""
    return "hour" if minutes == 60 else f"{minutes}-minute interval"


def erlangs(load: float) -> str:
    """Write a load as a person would.

    Example:
        >>> erlangs(12.345), erlangs(0.284), erlangs(1234.5)
        ('12.3', '0.28', '1,230')
    """
    return rounded(load, 3 if load >= 10 else 2)


def run_out_day(when: date, earliest: date | None, latest: date | None) -> str:
    """Give the day on which channels run out, with its interval unless that is the same day."""
    if earliest is None or earliest == latest:
        return day(when)
    last = day(latest) if latest else "after the plan ends"
    return f"{day(when)} (95% interval: {day(earliest)} to {last})"


def each(cases: Iterable[str]) -> str:
    """Join clauses about pools, and count those that would make the sentence too long."""
    named = list(cases)
    rest = [f"and {len(named) - _MOST_NAMED:,} more"] * (len(named) > _MOST_NAMED)
    return "; ".join([*named[:_MOST_NAMED], *rest])


def unranked(said: Sentence) -> Sentence:
    """Keep a finding off the first screen."""
    return Sentence(said, said.key, said.facts)
