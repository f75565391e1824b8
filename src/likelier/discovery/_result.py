"""A learned graph, with its network and the grounds for trusting it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from likelier.core import LikelierError, Result, Section, choose, listed, percent, plain
from likelier.graphs import Graph
from likelier.networks import Network

from ._links import Link, sentence
from ._resample import Votes
from ._summary import describe

METHODS = ("search", "pc", "fci")
_WORTH_MENTION = 0.25


@dataclass(frozen=True, eq=False, repr=False)
class Discovery(Result):
    """What depends on what in a table.

    The resamples behind :attr:`links` and :meth:`summary` are run when they are first needed, and
    so is the fit of :attr:`network`.

    Attributes:
        graph: A pattern, or after "fci" a partial ancestral graph.
        method: "search", "pc" or "fci".
        settings: The score or the test, with the numbers that it was given.
        rows: How many rows it was learned from.
        log_score: After a search, the graph's BIC or BDeu in nats, without the cost of its edges.
        bins: The edges at which numbers were cut before learning, if any were.
    """

    graph: Graph
    method: str
    settings: Mapping[str, Any]
    rows: int
    log_score: float | None
    bins: Mapping[str, Sequence[float]]
    _evidence: Mapping[frozenset[str], float]
    _ruled_out: frozenset[frozenset[str]]
    _resample: Callable[[], Votes]
    _fit: Callable[[], Network]

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The graph's edges, each with its sentence, confidence and strength."""
        votes, searched = self._votes, self.method == "search"
        links = []
        for a, mark, b in self.graph.edges:
            evidence = self._evidence.get(frozenset((a, b)))
            links.append(
                Link(
                    a,
                    mark,
                    b,
                    sentence(a, mark, b, self.method),
                    confidence=self.confidence(a, b),
                    direction=votes.edges[a, mark, b] / votes.count if votes.count else None,
                    strength=evidence if searched else None,
                    p_value=None if searched else evidence,
                )
            )
        return tuple(links)

    @cached_property
    def network(self) -> Network:
        """The graph with probabilities fitted to the table, ready for questions."""
        if self.method == "fci":
            raise LikelierError(
                "FCI's graph allows hidden causes, so no network stands for it. "
                "Use method 'search' or 'pc' for a network."
            )
        return self._fit()

    def confidence(self, a: str, b: str) -> float | None:
        """Return the share of resamples that link two columns, or ``None`` if none were run."""
        pair = self._pair(a, b)
        return self._shares.get(frozenset(pair), 0.0) if self._votes.count else None

    def explain(self, a: str, b: str) -> str:
        """Say in plain words how two columns are related."""
        a, b = self._pair(a, b)
        share = self.confidence(a, b)
        for link in self.links:
            if {link.a, link.b} == {a, b}:
                found = "" if share is None else f" The link is in {percent(share)} of resamples."
                return link.sentence + found
        if frozenset((a, b)) in self._ruled_out:
            return f"A direct link between {a} and {b} was ruled out beforehand."
        given = self.graph.separator(a, b)
        if given is None:
            said = f"No direct link found between {a} and {b}."
        elif given:
            verb = "is" if len(given) == 1 else "are"
            said = f"No dependence found between {a} and {b} once {listed(given)} {verb} known."
        else:
            said = f"No dependence found between {a} and {b}."
        if share is not None and share >= _WORTH_MENTION:
            said += f" But {percent(share)} of resamples link them."
        return said

    def summary(self) -> Section:
        """Show the findings, the graph, each edge in words, the assumptions and the network."""
        return describe(self, self._votes)

    def to_dict(self) -> dict[str, Any]:
        """Return the graph, the links with their figures, and the notes as JSON-ready data."""
        figures = super().to_dict() | {"graph": self.graph.to_state()}
        notes = [*figures.pop("notes"), *self._votes.notes]
        return figures | {
            "resamples": self._votes.count,
            "links": plain(self.links),
            "notes": notes,
        }

    def to_state(self) -> dict[str, Any]:
        """Return all that :meth:`from_state` needs. The rows are not kept."""
        try:
            network: Any = self.network.to_state()
        except LikelierError as refusal:
            network = str(refusal)
        state = self.to_dict()
        del state["links"]
        return state | {
            "evidence": sorted([*sorted(pair), value] for pair, value in self._evidence.items()),
            "ruled_out": sorted(map(sorted, self._ruled_out)),
            "votes": [[*edge, count] for edge, count in self._votes.edges.items()],
            "network": network,
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Discovery":
        """Rebuild a discovery from :meth:`to_state`."""
        network, score = state["network"], state["log_score"]
        edges = Counter({(a, mark, b): int(count) for a, mark, b, count in state["votes"]})
        found = cls(
            Graph.from_state(state["graph"]),
            choose(state["method"], METHODS, "method"),
            dict(state["settings"]),
            int(state["rows"]),
            None if score is None else float(score),
            {name: tuple(map(float, cuts)) for name, cuts in state["bins"].items()},
            {frozenset((a, b)): float(value) for a, b, value in state["evidence"]},
            frozenset(map(frozenset, state["ruled_out"])),
            partial(Votes, int(state["resamples"]), edges),
            partial(_kept, network if isinstance(network, str) else Network.from_state(network)),
            notes=tuple(map(str, state["notes"])),
        )
        found.summary()  # a damaged state fails here, not at a later question
        return found

    def __repr__(self) -> str:
        return f"<Discovery by {self.method}: {self.graph!r}>"

    @cached_property
    def _votes(self) -> Votes:
        return self._resample()

    @cached_property
    def _shares(self) -> dict[frozenset[str], float]:
        return self._votes.shares()

    def _pair(self, a: str, b: str) -> tuple[str, str]:
        a, b = (choose(name, self.graph.nodes, "column") for name in (a, b))
        if a == b:
            raise LikelierError(f"Name two different columns, not {a!r} twice.")
        return a, b


def _kept(network: Network | str) -> Network:
    if isinstance(network, str):
        raise LikelierError(network)
    return network
