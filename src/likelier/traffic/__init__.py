"""Call logs: reading, merging, behaviour and load."""

from ._behaviour import Behaviour
from ._grid import Grid
from ._load import Load
from ._options import LogOptions
from ._reading import Reading, SetAside
from ._roles import Role
from ._silences import Silence
from ._simulate import Simulation, simulate
from ._sources import LogLike, find_files
from ._terms import ALL, NONE, OTHER
from ._traffic import Traffic, measure_traffic
from ._views import BehaviourView, CallsView

__all__ = [
    "ALL",
    "NONE",
    "OTHER",
    "Behaviour",
    "BehaviourView",
    "CallsView",
    "Grid",
    "Load",
    "LogLike",
    "LogOptions",
    "Reading",
    "Role",
    "SetAside",
    "Silence",
    "Simulation",
    "Traffic",
    "find_files",
    "measure_traffic",
    "simulate",
]
