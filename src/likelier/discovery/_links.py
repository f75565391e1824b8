"""The edges of a learned graph, and the evidence for them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from likelier.graphs import Edge

from . import _text

# The share of resamples from which a link, or its direction, is called firm.
FIRM = 0.8
MAJORITY = 0.5

Known: TypeAlias = Literal["ordered", "required"]
"""What knowledge or time says of an arrow: that it can run only this way, or that it must exist."""
Say: TypeAlias = Callable[[str], str]
"""Gives a node's name as a reader would say it."""


def is_firm(share: float | None) -> bool:
    """Tell whether resamples were run, and enough of them agree."""
    return share is not None and share >= FIRM


@dataclass(frozen=True)
class Link:
    """One edge of a learned graph. A figure that was not measured is ``None``.

    Attributes:
        mark: Tetrad's mark, such as ``-->``.
        sentence: What the edge says. It speaks of a cause only if 80% of resamples have the link,
            and knowledge or time gives its direction.
        confidence: The share of resamples that link the two columns in any way.
        direction: The share of resamples that have this very mark.
        strength: After a search: without this edge the model is ``10 ** strength`` times less
            probable.
        p_value: After tests: the largest that any test gave the pair.
    """

    a: str
    mark: str
    b: str
    sentence: str
    confidence: float | None
    direction: float | None
    strength: float | None
    p_value: float | None


def wording(edge: Edge, method: str, counts: "EdgeCounts", known: Known | None, say: Say) -> str:
    """Say as much of an edge as its evidence earns.

    To speak of a cause takes a firm link whose direction knowledge or time gives. From the data
    alone an arrow follows only if no common cause is hidden, and most tables hide some.
    """
    a, mark, b = say(edge[0]), edge[1], say(edge[2])
    if known == "required":
        return _text.required_link(a, b)
    if not counts.count:
        return _text.unchecked_link(a, b)
    if not is_firm(counts.confidence(edge[0], edge[2])):
        return _text.unsure_link(a, b)
    if known:
        return _text.ordered_link(a, b)
    if mark == ("o-o" if method == "fci" else "---") or not is_firm(counts.direction(edge)):
        return _text.open_link(a, b)
    return _text.tested_mark(a, mark, b) if method == "fci" else _text.suggested_arrow(a, b)


@dataclass(frozen=True)
class EdgeCounts:
    """What the resamples found.

    Attributes:
        count: How many were finished.
        edges: How many of them had each edge.
    """

    count: int
    edges: Counter[Edge]

    def confidence(self, a: str, b: str) -> float | None:
        """Give the share of resamples that link a pair in any way, if any were run."""
        return self.shares.get(frozenset((a, b)), 0.0) if self.count else None

    def direction(self, edge: Edge) -> float | None:
        """Give the share of resamples that have an edge with its very mark, if any were run."""
        return self.edges[edge] / self.count if self.count else None

    @cached_property
    def shares(self) -> dict[frozenset[str], float]:
        """The confidence of each pair that any resample links."""
        pairs: Counter[frozenset[str]] = Counter()
        for (a, _, b), count in self.edges.items():
            pairs[frozenset((a, b))] += count
        return {pair: count / self.count for pair, count in pairs.items()}
