"""Evenly spaced times."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.core import LikelierError, counted, day, format_cell, moment

from .._arrays import Integers

Times = NDArray[Any]
Unit = Literal["number", "microsecond", "weekday", "month", "month end"]

US_PER_SECOND = 1_000_000
US_PER_HOUR = 3600 * US_PER_SECOND
US_PER_DAY = 24 * US_PER_HOUR
US_PER_WEEK = 7 * US_PER_DAY

_SPANS = {
    "week": US_PER_WEEK,
    "day": US_PER_DAY,
    "hour": US_PER_HOUR,
    "minute": 60 * US_PER_SECOND,
    "second": US_PER_SECOND,
}
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_SHORT = {"s": "second", "m": "minute", "min": "minute", "h": "hour", "d": "day", "w": "week"}
_SHORT |= {"mo": "month", "q": "quarter", "y": "year"}
_DAY = "%a %-d %b %Y"
_MONDAY = np.datetime64("1970-01-05")


@dataclass(frozen=True)
class TimeGrid:
    """The times ``start``, ``start + step`` and so on, counted in units since 1970."""

    unit: Unit = "number"
    start: int = 0
    step: int = 1

    @classmethod
    def every(cls, text: str, first: np.datetime64) -> Self:
        """Make the grid of a step such as "15m", whose first step holds the time ``first``."""
        if first.dtype.kind != "M":
            raise LikelierError("A step such as 1d needs dates or times, but these are numbers.")
        match = re.fullmatch(r"([1-9]\d{0,3})? ?([a-z]+?)s?", str(text).strip().lower())
        count, word = (int(match[1] or 1), _SHORT.get(match[2], match[2])) if match else (0, "")
        if word in _MONTHS:
            step = count * _MONTHS[word]
            return cls("month", int(first.astype("M8[M]").astype(int)) // step * step, step)
        if word not in _SPANS or text.strip().endswith(("M", "ms")):
            raise LikelierError(
                f"Cannot read the step {text!r}. Write it like 30s, 15m, 1h, 1d, 1w, 1mo, 1q or 1y."
            )
        step, monday = count * _SPANS[word], 4 * US_PER_DAY * (word == "week")
        moment = int(first.astype("M8[us]").astype(int))
        return cls("microsecond", (moment - monday) // step * step + monday, step)

    @classmethod
    def infer(cls, times: Times) -> Self | None:
        """Find the grid that two or more sorted, distinct times lie on, if there is one."""
        if times.dtype.kind != "M":
            return cls("number", int(times[0]), int(np.gcd.reduce(np.diff(times))))
        days, months = times.astype("M8[D]"), times.astype("M8[M]")
        if (apart := np.diff(months.astype(int))).min() > 0:
            ends = (days + 3).astype("M8[M]") > months
            if ends.all() or np.ptp((days - months).astype(int)) < 4:
                unit: Unit = "month end" if ends.all() else "month"
                return cls(unit, int(months[0].astype(int)), int(np.gcd.reduce(apart)))
        ticks = times.astype("M8[us]").astype(int)
        steps, counts = np.unique(np.diff(ticks), return_counts=True)
        usual, common = int(steps[counts.argmax()]), int(np.gcd.reduce(steps))
        if usual == common == US_PER_DAY and len(times) > 10 and np.is_busday(days).all():
            return cls("weekday", int(np.busday_count(_MONDAY, days[0])), 1)
        dense = usual <= 4 * common and ticks[-1] - ticks[0] < 10 * common * len(ticks)
        if dense or (common in (US_PER_HOUR, US_PER_DAY, US_PER_WEEK) and common in steps):
            return cls("microsecond", int(ticks[0]), common)
        # A logger's clock jitters around a round step.
        middle = float(np.median(np.diff(ticks)))
        span = next((span for span in _SPANS.values() if span < 1.1 * middle), 1)
        grid = cls("microsecond", int(ticks[0]), round(middle / span) * span)
        return grid if grid.holds(times) else None

    @property
    def steps_a_day(self) -> int:
        """The steps in a day, or 0 if a day is not a whole number of them."""
        divides = self.unit == "microsecond" and US_PER_DAY % self.step == 0
        return US_PER_DAY // self.step if divides else 0

    def times(self, steps: Integers) -> Times:
        """Return the times of some steps."""
        ticks = self.start + self.step * steps
        match self.unit:
            case "number":
                return ticks
            case "weekday":
                return np.busday_offset(_MONDAY, ticks).astype("M8[us]")
            case "month":
                return ticks.astype("M8[M]").astype("M8[us]")
            case "month end":
                firsts: Times = (ticks + 1).astype("M8[M]").astype("M8[D]")
                return (firsts - 1).astype("M8[us]")
        return ticks.astype("M8[us]")

    def shifted(self, steps: int) -> Self:
        """Return the same grid, starting some steps later."""
        return replace(self, start=self.start + steps * self.step)

    def column(self, times: Times) -> pl.Series:
        """Make a column of times, or of dates if no step has a time of day."""
        timed = self.unit == "microsecond" and (self.start % US_PER_DAY or self.step % US_PER_DAY)
        return pl.Series(times if timed or self.unit == "number" else times.astype("M8[D]"))

    def _ticks(self, times: Times) -> Integers:
        if self.unit == "weekday":
            return np.busday_count(_MONDAY, times.astype("M8[D]")) - self.start
        kind = {"number": "i8", "microsecond": "M8[us]"}.get(self.unit, "M8[M]")
        return times.astype(kind).astype(np.int64) - self.start

    def within(self, times: Times) -> Integers:
        """Return the step that each time falls in."""
        return self._ticks(times) // self.step

    def nearest(self, times: Times) -> Integers:
        """Return the step that each time is nearest to."""
        return (self._ticks(times) + self.step // 2) // self.step

    def holds(self, times: Times) -> bool:
        """Tell whether all the times lie on the grid, give or take a tenth of a step."""
        if self.unit == "weekday":
            return bool(np.is_busday(times.astype("M8[D]")).all())
        off = np.abs(self._ticks(times) - self.nearest(times) * self.step)
        return bool((off <= self.step // 10 * (self.unit == "microsecond")).all())

    def span(self, steps: int) -> str:
        """Say how long some steps last: "48 hours"."""
        if self.unit in ("number", "weekday"):
            return counted(steps, "step" if self.unit == "number" else "weekday")
        sizes = _SPANS | {"microsecond": 1} if self.unit == "microsecond" else _MONTHS
        word = next(word for word, size in sizes.items() if self.step % size == 0)
        if self.steps_a_day and steps > self.steps_a_day and steps % self.steps_a_day == 0:
            word = "day"
        return counted(steps * self.step // sizes[word], word)

    def label(self, step: int) -> str:
        """Write one step's time for a sentence."""
        time = self.times(np.array([step])).item()
        write = {_DAY: day, f"{_DAY} %H:%M": moment}.get(self.format)
        return write(time) if write else format_cell(time, self.format)

    @property
    def format(self) -> str:
        """The format spec that tells a step from its neighbours in a table."""
        if self.unit != "microsecond":
            months = "%b %Y" if self.step % 12 else "%Y"
            return {"number": "d", "weekday": _DAY}.get(self.unit, months)
        clocks = {US_PER_DAY: "", 60 * US_PER_SECOND: " %H:%M", US_PER_SECOND: " %H:%M:%S"}
        clock = next((text for size, text in clocks.items() if self.step % size == 0), None)
        return _DAY + (" %H:%M:%S.%f" if clock is None else clock)

    @property
    def noun(self) -> str:
        """What one step is called: "hour", or "step" if it has no word of its own."""
        count, word = self.span(1).split()
        return word if count == "1" else "step"

    def seasons(self) -> tuple[float, ...] | None:
        """Return the calendar's periods in steps, or ``None`` where it suggests none."""
        if self.unit == "number":
            return None
        if self.unit == "weekday":
            return (5, 260.9)
        if self.unit != "microsecond":
            return (12 // self.step,) if self.step in (1, 2, 3, 4, 6) else ()
        cycles = [
            cycle // self.step for cycle in (US_PER_DAY, US_PER_WEEK) if cycle % self.step == 0
        ]
        year = (
            [round(365.25 * US_PER_DAY / self.step, 2)]
            if US_PER_DAY <= self.step <= 4 * US_PER_WEEK
            else []
        )
        return tuple(period for period in cycles + year if 1 < period <= 2016) or None
