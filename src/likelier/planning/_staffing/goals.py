"""What a planner asks of a staffing plan."""

import os
from dataclasses import dataclass
from typing import Self

from likelier.planning._queues import read_occupancy, read_shrinkage
from likelier.tables import TableLike

from .opening_hours import OpeningHours
from .roster import Roster
from .shifts import Shifts


@dataclass(frozen=True)
class StaffingGoals:
    """The options of a staffing plan, checked before any log is read.

    Attributes:
        shrinkage: The share of paid time that agents are away from the phones.
        max_occupancy: The highest share of their time that agents may be busy.
        hours: The opening hours, if they are not to be found from the log.
        shifts: The kinds of shift with which to cover them.
        roster: A roster to judge.
        files: The files that were read for these.
        seats: The most agents who can be on the phones at once, if that is known.
    """

    shrinkage: float = 0.0
    max_occupancy: float = 1.0
    hours: OpeningHours | None = None
    shifts: Shifts | None = None
    roster: Roster | None = None
    files: tuple[str, ...] = ()
    seats: int | None = None

    @classmethod
    def read(
        cls,
        *,
        shrinkage: str | float | None = None,
        max_occupancy: str | float | None = None,
        open: str | None = None,
        shift: str | TableLike | None = None,
        staffing: TableLike | None = None,
    ) -> Self:
        """Read the options as people type them.

        Example:
            >>> StaffingGoals.read(shrinkage="30%", open="mon-fri 8-18").shrinkage
            0.3
        """
        paths = [given for given in (shift, staffing) if isinstance(given, str | os.PathLike)]
        return cls(
            read_shrinkage(shrinkage),
            read_occupancy(max_occupancy),
            None if open is None else OpeningHours.read(open),
            None if shift is None else Shifts.read(shift),
            None if staffing is None else Roster.read(staffing),
            tuple(map(str, filter(os.path.isfile, paths))),
        )

    @property
    def asked(self) -> bool:
        """Whether any option was given."""
        return self != StaffingGoals()
