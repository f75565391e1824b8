"""How far a plan looks, and what its planner knows of that time."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, Self

import polars as pl

from likelier.core import LikelierError, dates, day, moment, option
from likelier.forecasting import Holidays
from likelier.planning._queues import read_share
from likelier.planning._units import HOUR, HOURS_A_WEEK
from likelier.tables import TableLike

from .volumes import Volumes

_UNITS = {"d": "days?", "w": "wk|weeks?", "mo": "months?", "y": "yr|years?"}
_MOST_YEARS = 3
_MOST_DAYS_BY_DAY = 42
_MOST_IDLE = 72  # hours: the rest of a Friday, and a weekend


@dataclass(frozen=True)
class Span:
    """The hours that are planned for: so many, from ``skip`` hours after the end of the log."""

    log_end: datetime
    skip: int
    hours: int

    @cached_property
    def times(self) -> pl.Series:
        """The start of each hour."""
        first = self.log_end + self.skip * HOUR
        last = first + (self.hours - 1) * HOUR
        return pl.datetime_range(first, last, "1h", time_unit="us", eager=True)

    @property
    def is_next_week(self) -> bool:
        """Whether it is the week that follows the log."""
        return self.hours == HOURS_A_WEEK and self.skip <= _MOST_IDLE

    @property
    def is_long(self) -> bool:
        """Whether it is better told by month than by day."""
        return self.hours * HOUR > timedelta(days=_MOST_DAYS_BY_DAY)

    def __str__(self) -> str:
        if self.hours == HOURS_A_WEEK:
            return f"in the week from {day(self.times[0])}"
        return f"from {dates(self.times[0], self.times[-1])}"


@dataclass(frozen=True, eq=False)
class Horizon:
    """The planner's questions about the future, checked before any log is read.

    Attributes:
        ahead: The length of the plan, as Polars spells it: ``3w``, ``12mo``.
        start: Its first hour, if that does not begin the first whole open day after the log.
        holidays: The holidays, past and coming.
        yearly_growth: The growth of calls in a year, if it is not to be estimated.
        volumes: The planner's own forecast of calls.
    """

    ahead: str
    start: datetime | None
    holidays: Holidays
    yearly_growth: float | None
    volumes: Volumes | None

    @classmethod
    def read(
        cls,
        *,
        ahead: str = "1w",
        start: str | date | None = None,
        holidays: Any = None,
        yearly_growth: str | float | None = None,
        volumes: TableLike = None,
    ) -> Self:
        """Read the options as people type them.

        Example:
            >>> str(Horizon.read(ahead="2 months", start="2024-03-01").span(datetime(2024, 2, 1)))
            'from 1 Mar to 30 Apr 2024'
        """
        if yearly_growth is not None:
            yearly_growth = read_share(yearly_growth, "yearly_growth", low=-1, high=10)
        return cls(
            _length(ahead),
            None if start is None else _first_hour(start),
            Holidays.read(holidays),
            yearly_growth,
            None if volumes is None else Volumes.read(volumes),
        )

    @property
    def asked(self) -> bool:
        """Whether the planner asked for more than the usual forecast, and so must get one."""
        given = (self.start, self.yearly_growth, self.volumes)
        return self.ahead != "1w" or any(value is not None for value in given)

    def span(self, log_end: datetime, closed: Collection[int] = ()) -> Span:
        """Lay the plan out after a log's last hour; the ``closed`` weekdays count from Monday."""
        earliest = (log_end - timedelta.resolution).date() + timedelta(days=1)
        days = [earliest + timedelta(days=idle) for idle in range(3)]
        opening = next((one for one in days if one.weekday() not in closed), earliest)
        first = self.start or datetime.combine(opening, datetime.min.time())
        if first < log_end:
            raise LikelierError(
                f"{option('start', f'{first:%Y-%m-%d}')} lies before the end of the log, "
                f"{moment(log_end)}. Give {earliest} or later, or cut the log short with "
                f"{option('where')}."
            )
        end = _after(first, self.ahead)
        if end > _after(log_end if self.start else first, f"{_MOST_YEARS}y"):
            raise LikelierError(
                f"A plan must end within {_MOST_YEARS} years of the log, which ends on "
                f"{day(log_end)}. This one would end on {day(end)}: change "
                f"{option('start' if self.start else 'ahead')}."
            )
        return Span(log_end, (first - log_end) // HOUR, (end - first) // HOUR)


def _after(time: datetime, length: str) -> datetime:
    later: datetime = pl.Series([time]).dt.offset_by(length).item()
    return later


def _length(ahead: str) -> str:
    for unit, spellings in _UNITS.items():
        match = re.fullmatch(rf"\s*([1-9]\d{{0,3}})\s*({unit}|{spellings})\s*", str(ahead).lower())
        if match and (unit != "y" or int(match[1]) <= _MOST_YEARS):
            return match[1] + unit
    raise LikelierError(
        f"{option('ahead', ahead)} is not a length of up to {_MOST_YEARS} years. Give days, "
        "weeks, months or years, as in 10d, 3w, 12mo or 2y."
    )


def _first_hour(start: str | date) -> datetime:
    try:
        time = datetime.fromisoformat(str(start).strip())
    except ValueError:
        raise LikelierError(
            f"{option('start', start)} is not a date. Give year, month and day, as in 2025-03-31."
        ) from None
    return time.replace(minute=0, second=0, microsecond=0, tzinfo=None)
