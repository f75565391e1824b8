"""A centre's staffing before and after a change of its calls."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from likelier.planning._calibration import Queue
from likelier.planning._queues import Floats, Grade
from likelier.traffic import Traffic

from .goals import StaffingGoals
from .plan import plan_staffing
from .staffing import Staffing


@dataclass(frozen=True, eq=False)
class StaffingModel:
    """All that a staffing plan rests on, as :func:`plan_staffing` takes it."""

    ahead: pl.DataFrame
    traffic: Traffic
    queue: Queue | None
    grade: Grade
    goals: StaffingGoals
    minutes: int

    @cached_property
    def unchanged(self) -> Staffing | None:
        """The plan for the forecast's own calls."""
        return self.plan(1.0)

    def plan(self, factors: Floats | float) -> Staffing | None:
        """Staff the intervals ahead, each with its calls multiplied by a factor."""
        ahead = self.ahead.with_columns(pl.col("calls", "deviation") * factors)
        return plan_staffing(ahead, self.traffic, self.queue, self.grade, self.goals, self.minutes)
