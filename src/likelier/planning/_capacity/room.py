"""How much more load the channels in place can take, and for how long."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple, Self

import numpy as np

from likelier.planning._outlook import Span
from likelier.planning._queues import Floats


class Room(NamedTuple):
    """The growth that is left from the log's peak, and the day on which the usual peak uses it up.

    The day has a 95% interval. A day that lies beyond the plan is ``None``.
    """

    headroom: float | None = None
    runs_out: date | None = None
    runs_out_earliest: date | None = None
    runs_out_latest: date | None = None

    @classmethod
    def under(cls, most: float, busy: float, courses: Sequence[Floats], span: Span) -> Self:
        """Hold the ``most`` load against the log's, and any usual, high and low peaks ahead."""
        overs = (np.flatnonzero(peaks > most) for peaks in courses)
        days = (span.times[int(over[0])].date() if len(over) else None for over in overs)
        return cls(most / busy - 1 if busy else None, *days)

    @classmethod
    def least(cls, rooms: Iterable[Self]) -> Self:
        """Give what is left when the first of several limits is reached."""
        fields = zip(*rooms, strict=True)
        return cls(*(min((v for v in values if v is not None), default=None) for values in fields))
