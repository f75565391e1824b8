"""Graphs of what depends on what: their orientation rules, pictures and text."""

from ._drawing import MAJORITY, SURE
from ._endpoints import ARROW, CIRCLE, TAIL, Edge, EndpointGraph
from ._graph import Graph, canonical_dag
from ._meek import apply_meek_rules, pattern_of
from ._widget import MOST_DRAWN_EDGES, EdgeFacts, graph_widget
from ._zhang import apply_zhang_rules

__all__ = [
    "ARROW",
    "CIRCLE",
    "MAJORITY",
    "MOST_DRAWN_EDGES",
    "SURE",
    "TAIL",
    "Edge",
    "EdgeFacts",
    "EndpointGraph",
    "Graph",
    "apply_meek_rules",
    "apply_zhang_rules",
    "canonical_dag",
    "graph_widget",
    "pattern_of",
]
