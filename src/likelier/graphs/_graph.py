"""The graph that users hold."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, ClassVar, Literal

from likelier.core import LikelierError, choose, counted, listed

from ._drawing import as_dot, as_svg
from ._endpoints import ARROW, CIRCLE, TAIL, Edge, EndpointGraph
from ._meek import extend, pattern_of
from ._tetrad import parse_tetrad, readable_text, tetrad_text

_Shares = Sequence[float] | None

_MIRRORED = {"<--": "-->", "<-o": "o->", "--o": "o--"}
_SYMMETRIC = ("---", "<->", "o-o")
_MARKS = (*_MIRRORED.values(), *_SYMMETRIC)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Graph:
    """A DAG, a pattern (the DAGs that data cannot tell apart) or a partial ancestral graph.

    Two graphs are equal if they have the same nodes and edges, in whatever order. A networkx graph
    may stand for both arguments; an edge that runs both ways in it is read as ``---``.

    Attributes:
        nodes: The names, in the order given.
        edges: Sorted triples ``(a, mark, b)`` with Tetrad's marks: ``-->`` a direction, ``---``
            none decided, ``<->`` a hidden common cause, and ``o->``, ``o-o`` and ``o--``, where
            a circle is an end left open. A pair ``(a, b)`` may be given for ``a --> b``.

    Example:
        >>> graph = Graph(["Rain", "Hose", "Wet"], [("Rain", "Wet"), ("Hose", "-->", "Wet")])
        >>> graph.d_separated("Rain", "Hose"), graph.d_separated("Rain", "Hose", given=["Wet"])
        (True, False)
    """

    saved_kind: ClassVar[str] = "graph"

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]

    def __init__(self, nodes: Iterable[str], edges: Iterable[Sequence[str]] = ()) -> None:
        if hasattr(nodes, "is_directed"):
            edges = [*_networkx_edges(nodes), *edges]
        given, edges = list(nodes), list(edges)
        if given and not edges and all(isinstance(node, tuple | list) for node in given):
            raise LikelierError("These look like edges. Give the nodes first: Graph(nodes, edges).")
        names = tuple(map(str, given))
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise LikelierError(f"The graph has two nodes named {repeated[0]!r}. Rename one.")
        known = dict.fromkeys(names)
        object.__setattr__(self, "nodes", names)
        object.__setattr__(self, "edges", tuple(sorted({_edge(edge, known) for edge in edges})))
        self._check_edges()

    @property
    def kind(self) -> Literal["dag", "pattern", "pag"]:
        """The narrowest kind of graph that has these marks."""
        marks = {mark for _, mark, _ in self.edges}
        return "dag" if marks <= {"-->"} else "pattern" if marks <= {"-->", "---"} else "pag"

    def parents(self, node: str) -> tuple[str, ...]:
        """Return the nodes with an edge ``-->`` this one."""
        node = choose(node, self.nodes, "node")
        return self._in_order({a for a, mark, b in self.edges if (mark, b) == ("-->", node)})

    def children(self, node: str) -> tuple[str, ...]:
        """Return the nodes that this one has an edge ``-->`` to."""
        node = choose(node, self.nodes, "node")
        return self._in_order({b for a, mark, b in self.edges if (a, mark) == (node, "-->")})

    def neighbours(self, node: str) -> tuple[str, ...]:
        """Return the nodes joined to this one by an edge of any kind."""
        node = choose(node, self.nodes, "node")
        return self._in_order({b if a == node else a for a, _, b in self.edges if node in (a, b)})

    def d_separated(self, a: str, b: str, given: str | Iterable[str] = ()) -> bool:
        """Tell whether the graph makes ``a`` and ``b`` independent once ``given`` is known."""
        import networkx as nx

        a, b = choose(a, self.nodes, "node"), choose(b, self.nodes, "node")
        names = [given] if isinstance(given, str) else given
        known = {choose(name, self.nodes, "node") for name in names}
        if a == b or known & {a, b}:
            raise LikelierError(
                f"Name two different nodes that are not given, not {a!r} and {b!r}."
            )
        dag, selectors = canonical_dag(self)
        return bool(nx.is_d_separator(dag, {a}, {b}, known | selectors))

    def separator(self, a: str, b: str) -> tuple[str, ...] | None:
        """Find a minimal set of nodes that makes two others independent, or else ``None``."""
        import networkx as nx

        a, b = choose(a, self.nodes, "node"), choose(b, self.nodes, "node")
        if a == b:
            raise LikelierError(f"Name two different nodes, not {a!r} twice.")
        dag, selectors = canonical_dag(self)
        # A set is searched for from one end, so the ends are put in order.
        found = nx.find_minimal_d_separator(
            dag, *sorted((a, b)), included=selectors, restricted={*self.nodes, *selectors}
        )
        return None if found is None else self._in_order(found)

    def markov_blanket(self, node: str) -> tuple[str, ...]:
        """Return the fewest nodes that, once known, make all others irrelevant to this one."""
        import networkx as nx

        node = choose(node, self.nodes, "node")
        dag, selectors = canonical_dag(self)
        moral = nx.moral_graph(dag)
        hidden = moral.nodes - set(self.nodes) - selectors
        inside = nx.node_connected_component(moral.subgraph({node, *hidden}), node)
        return self._in_order(nx.node_boundary(moral, inside))

    def add_edge(self, a: str, b: str) -> "Graph":
        """Return this graph with ``a --> b``, in place of any edge between the two."""
        arrow = _edge((a, b), dict.fromkeys(self.nodes))
        return Graph(self.nodes, [*self._edges_but(arrow[0], arrow[2]), arrow])

    def remove_edge(self, a: str, b: str) -> "Graph":
        """Return this graph without the edge between two nodes."""
        a, b = choose(a, self.nodes, "node"), choose(b, self.nodes, "node")
        if b not in self.neighbours(a):
            raise LikelierError(f"No edge joins {a!r} and {b!r}.")
        return Graph(self.nodes, self._edges_but(a, b))

    def reverse_edge(self, a: str, b: str) -> "Graph":
        """Return this graph with ``b --> a`` in place of the edge between the two."""
        return self.remove_edge(a, b).add_edge(b, a)

    def pattern(self) -> "Graph":
        """Undirect the arrows that observation alone could not tell from their reverse."""
        endpoints = EndpointGraph.from_edges(self.nodes, self.dag().edges)
        parents = [endpoints.parents(node) for node in range(len(self.nodes))]
        return Graph(self.nodes, pattern_of(parents).edges(self.nodes))

    def dag(self) -> "Graph":
        """Pick one DAG of a pattern: the same one whatever the order of the nodes."""
        if self.kind == "pag":
            raise LikelierError(
                "This graph allows hidden causes, so no one DAG or network stands for it. "
                "Use a graph whose edges are all '-->' or '---', as from method 'search' or 'pc'."
            )
        names = sorted(self.nodes)
        endpoints = EndpointGraph.from_edges(names, self.edges)
        extend(endpoints)
        return Graph(self.nodes, endpoints.edges(names))

    def to_dot(self, *, confidence: _Shares = None, direction: _Shares = None) -> str:
        """Write Graphviz's DOT; see :meth:`to_svg`."""
        return as_dot(self.nodes, self.edges, confidence, direction)

    def to_svg(self, *, confidence: _Shares = None, direction: _Shares = None) -> str:
        """Draw the graph.

        Args:
            confidence: For each edge, the share of resamples with its link. Under 0.8 is dashed.
            direction: For each edge, the share with its mark. Under 0.8 has a hollow head.
        """
        return as_svg(self.to_dot(confidence=confidence, direction=direction))

    def to_networkx(self) -> Any:
        """Return a ``DiGraph`` whose edges have a ``mark``; symmetric ones go both ways."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        for a, mark, b in self.edges:
            graph.add_edges_from([(a, b), (b, a)] if mark in _SYMMETRIC else [(a, b)], mark=mark)
        return graph

    def to_tetrad(self) -> str:
        """Write Tetrad's graph text. Spaces and separators in a name become underscores."""
        return tetrad_text(self.nodes, self.edges)

    @classmethod
    def from_tetrad(cls, text: str) -> "Graph":
        """Read Tetrad's graph text."""
        return cls(*parse_tetrad(text))

    def to_state(self) -> dict[str, Any]:
        """Return the graph as JSON-ready data."""
        return {"nodes": list(self.nodes), "edges": [list(edge) for edge in self.edges]}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Graph":
        """Rebuild a graph from :meth:`to_state`."""
        return cls(state["nodes"], state["edges"])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        return self.edges == other.edges and set(self.nodes) == set(other.nodes)

    def __hash__(self) -> int:
        return hash(self.edges)

    def __str__(self) -> str:
        return readable_text(self.nodes, self.edges)

    def __repr__(self) -> str:
        return f"<Graph: {counted(len(self.nodes), 'node')}, {counted(len(self.edges), 'edge')}>"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _in_order(self, names: set[str]) -> tuple[str, ...]:
        return tuple(node for node in self.nodes if node in names)

    def _edges_but(self, a: str, b: str) -> list[Edge]:
        return [edge for edge in self.edges if {edge[0], edge[2]} != {a, b}]

    def _check_edges(self) -> None:
        pairs = Counter(frozenset((a, b)) for a, _, b in self.edges)
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for a, mark, b in self.edges:
            if mark == "-->":
                sorter.add(b, a)
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = " --> ".join(error.args[1])
            raise LikelierError(f"The edges form a cycle: {cycle}. Remove one.") from None
        for a, _, b in self.edges:
            if pairs[frozenset((a, b))] > 1:
                raise LikelierError(f"Two edges join {a!r} and {b!r}. Keep one.")


def canonical_dag(graph: Graph) -> tuple[Any, set[Any]]:
    """Build a DAG with a graph's independences, and name the nodes that select rows.

    Circles are settled as in Zhang's (2008) Theorem 2. Then ``<->`` stands for a hidden
    parent of both ends, and ``---`` for a child of both that is always given. Each such node is
    the frozenset of those two names.
    """
    import networkx as nx

    names = sorted(graph.nodes)
    endpoints = EndpointGraph.from_edges(names, graph.edges)
    for a, b in endpoints.pairs():
        settled = endpoints.has(a, b, CIRCLE, ARROW) or endpoints.has(a, b, TAIL, CIRCLE)
        if settled and not endpoints.leads(b, a):
            endpoints.join(a, b)
    extend(endpoints, CIRCLE if graph.kind == "pag" else TAIL)
    dag, selectors = nx.empty_graph(names, nx.DiGraph), set()
    for a, b in endpoints.pairs():
        extra = frozenset((names[a], names[b]))
        if endpoints.has(a, b):
            dag.add_edge(names[a], names[b])
        elif endpoints.has(a, b, TAIL, TAIL):
            dag.add_edge(names[a], extra)
            selectors.add(extra)
        elif not endpoints.has(b, a):
            dag.add_edge(extra, names[a])
    return dag, selectors


def _networkx_edges(graph: Any) -> list[Edge]:
    """Read the marks that :meth:`Graph.to_networkx` writes, or else infer them."""
    return [
        (str(a), mark or ("---" if graph.has_edge(b, a) else "-->"), str(b))
        for a, b, mark in graph.to_directed().edges(data="mark")
    ]


def _edge(edge: Sequence[str], nodes: Mapping[str, None]) -> Edge:
    """Check an edge, and write it the one way round that it is kept."""
    if isinstance(edge, str) or len(edge) not in (2, 3):
        raise LikelierError(f"An edge is (a, b) or (a, mark, b), not {edge!r}.")
    a, b = (name if name in nodes else choose(name, nodes, "node") for name in (edge[0], edge[-1]))
    mark = edge[1] if len(edge) == 3 else "-->"
    if mark in _MIRRORED:
        a, mark, b = b, _MIRRORED[mark], a
    if mark not in _MARKS:
        marks = listed(map(repr, _MARKS), last="or")
        raise LikelierError(f"The edge from {a!r} to {b!r} has the mark {mark!r}. Use {marks}.")
    if a == b:
        raise LikelierError(f"An edge joins {a!r} to itself. Remove it.")
    return (b, mark, a) if mark in _SYMMETRIC and b < a else (a, mark, b)
