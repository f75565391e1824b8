"""The channels, lines or agents that each pool needs."""

from .capacity import Capacity, beside_staffing
from .needs import Need
from .plan import offered_ahead, plan_capacity
from .room import Room

__all__ = ["Capacity", "Need", "Room", "beside_staffing", "offered_ahead", "plan_capacity"]
