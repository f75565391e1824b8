"""What a network says of itself."""

from collections.abc import Mapping, Sequence
from typing import Any

from likelier.core import Block, Section, Table, Widget, counted, listed
from likelier.graphs import Graph

from ._variable import Variable

_MOST_DRAWN_EDGES = 600


def describe(
    variables: Mapping[str, Variable], graph: Graph, playground: Widget, notes: Sequence[str]
) -> Section:
    """Summarise a network's size, graph and variables."""
    free = sum(v.table.size - v.table.size // len(v.states) for v in variables.values())
    findings = [
        f"The network has {counted(len(variables), 'variable')}, "
        f"{counted(len(graph.edges), 'edge')} and "
        f"{counted(free, 'free probability', 'free probabilities')}."
    ]
    if undirected := sum(mark == "---" for _, mark, _ in graph.edges):
        findings.append(
            f"The data left the direction of {counted(undirected, 'edge')} open. That matters to "
            "interventions, but not to evidence."
        )
    blocks: list[Block] = []
    if len(graph.edges) > _MOST_DRAWN_EDGES:
        blocks.append(f"A graph of over {_MOST_DRAWN_EDGES} edges is too tangled to draw here.")
    elif variables:
        blocks.append(Widget("graph", "What depends on what", lambda: _graph_data(graph)))
    rows = [
        [
            name,
            "; ".join(variable.states[:12]) + ("; ..." if variable.states[12:] else ""),
            listed(variable.parents),
        ]
        for name, variable in variables.items()
    ]
    if variables:
        blocks += [playground, Table("Variables", ["variable", "states", "parents"], rows)]
    return Section("Bayesian network", findings, blocks, notes)


def _graph_data(graph: Graph) -> dict[str, Any]:
    sentences = {
        "-->": "The probabilities of {b} depend directly on {a}.",
        "---": "{a} and {b} depend on each other directly, and the direction is open.",
    }
    edges = [
        {
            "from": a,
            "mark": mark,
            "to": b,
            "sentence": sentences[mark].format(a=a, b=b),
            "confidence": None,
            "strength": None,
        }
        for a, mark, b in graph.edges
    ]
    return {"svg": graph.to_svg(), "nodes": graph.nodes, "edges": edges}
