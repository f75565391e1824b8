"""Where traffic meets forecasts: incidents, load, channels and what-if."""

from ._capacity import Capacity, plan_capacity
from ._erlang import erlang_b, erlang_c
from ._goals import Goals
from ._incidents import Incidents, find_incidents
from ._scenarios import Change, Scenarios
from ._what_if import WhatIf

__all__ = [
    "Capacity",
    "Change",
    "Goals",
    "Incidents",
    "Scenarios",
    "WhatIf",
    "erlang_b",
    "erlang_c",
    "find_incidents",
    "plan_capacity",
]
