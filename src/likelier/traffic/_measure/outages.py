"""Which times a log speaks for: not those before it, after it, or in an outage."""

from dataclasses import dataclass
from datetime import datetime

import narwhals as nw
import numpy as np
import polars as pl

from likelier.tables import find_silences

from .._engines.frames import COUNT, Aggregate, Frame, aggregate
from .._units import DAY, HOUR, SLOT
from .local_time import Clock, Floats, Ints, as_datetime, covered


@dataclass(frozen=True)
class Silence:
    """A time without any call, in local time.

    Attributes:
        start: The last call before it or, in a log of dates, the end of that call's day.
        end: The first call after it.
        expected: How many calls such a time usually has.
    """

    start: datetime
    end: datetime
    expected: float


@dataclass(frozen=True)
class Coverage:
    """Which local times the log speaks for.

    Attributes:
        first: The first call, in local milliseconds.
        last: The last call.
        lost: The silences' spans.
        only_dates: Whether the calls have no time of day, and so all count at midnight.
    """

    clock: Clock
    first: int
    last: int
    lost: list[tuple[int, int]]
    silences: tuple[Silence, ...]
    only_dates: bool

    def starts(self, width: int = HOUR) -> Ints:
        """Give the start of each local interval from the first call to the last."""
        return np.arange(self.first // width * width, self.last + 1, width)

    def passes(self, width: int = HOUR) -> Floats:
        """Tell how often each of the intervals came."""
        return self.clock.passes(self.starts(width), width)

    def missed(self, width: int = HOUR) -> Floats:
        """Give the share of each interval that was silent, skipped, or outside the log."""
        outside = [(self.first - width, self.first), (self.last, self.last + width)]
        share = covered(self.starts(width), width, self.lost + outside)
        return np.where(self.passes(width) == 0, 1.0, share)

    def complete(self, width: int = HOUR) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
        """Tell which intervals the log covers, give or take five minutes in an hour."""
        return self.missed(width) <= SLOT / HOUR


def aggregate_arrivals(calls: Frame) -> Aggregate:
    """Count calls, which have a ``local`` start, per five minutes; note the first and last."""
    slots = calls.select("local", slot=nw.col("local") // SLOT)
    return aggregate(slots, ["slot"], calls=COUNT, min_local="local", max_local="local")


def find_coverage(arrivals: pl.DataFrame, clock: Clock) -> Coverage:
    """Find the first call, the last, and the silences between them."""
    columns = arrivals.sort("slot")["min_local", "max_local", "calls"]
    firsts, lasts, calls = (column.to_numpy() for column in columns)
    starts, ends, expected = find_silences(firsts, lasts, calls, clock.skipped())
    only_dates = len(lasts) > 1 and bool((lasts % DAY == 0).all())
    if only_dates:  # the calls before a silence may have come at any time of their day
        starts = np.minimum(starts + DAY, ends)
    lost = list(zip(starts.tolist(), ends.tolist(), strict=True))
    silences = tuple(
        Silence(as_datetime(start), as_datetime(end), float(round(usual)))
        for (start, end), usual in zip(lost, expected, strict=True)
    )
    return Coverage(clock, int(firsts[0]), int(lasts[-1]), lost, silences, only_dates)
