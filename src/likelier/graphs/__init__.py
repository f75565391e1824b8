"""Graphs of what depends on what: their orientation rules, pictures and text."""

from ._graph import Graph
from ._meek import apply_meek_rules, pattern_of
from ._sketch import ARROW, CIRCLE, TAIL, Edge, Sketch
from ._zhang import apply_zhang_rules

__all__ = [
    "ARROW",
    "CIRCLE",
    "TAIL",
    "Edge",
    "Graph",
    "Sketch",
    "apply_meek_rules",
    "apply_zhang_rules",
    "pattern_of",
]
