"""From a forecast of calls to the agents, rosters and shifts that meet a service goal."""

from .goals import StaffingGoals
from .model import StaffingModel
from .plan import plan_staffing
from .staffing import Staffing

__all__ = ["Staffing", "StaffingGoals", "StaffingModel", "plan_staffing"]
