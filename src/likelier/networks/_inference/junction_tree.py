"""Compiling a binary join tree (Shenoy 1997): a junction tree that joins two tables at a time.

Each join multiplies two tables and sums out the variables that nothing else mentions, so only
separators are ever stored, never a clique.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .elimination import eliminate
from .model import Codes, Model, strides_of

MOST_CLIQUE_CELLS = 1_000_000_000
MOST_STORED_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class JoinTree:
    """A program of joins. Its nodes are a constant 1, the leaves, and then each join's result.

    A result has rows, the kept axes of the smaller table, and columns, the other kept axes.

    Attributes:
        leaves: The variables whose tables are multiplied.
        strides: Those of each leaf's table.
        joins: For each join: its smaller and its larger node, where its result starts, and the
            four bounds in ``axes`` of its row axes, its summed axes and its column axes.
        axes: For each axis: its variable, its length, and its stride in each of the two nodes.
        root: The axes of the last result.
        cells: The total size of the results.
        widest: The most rows, terms or columns of any join.
    """

    model: Model
    leaves: tuple[int, ...]
    strides: Sequence[dict[int, int]]
    joins: NDArray[np.int64]
    axes: NDArray[np.int64]
    root: tuple[int, ...]
    cells: int
    widest: int

    def locate(self, codes: Codes) -> NDArray[np.int64]:
        """Find where each leaf starts once each row's known states have sliced its table."""
        members = [member for table in self.strides for member in table]
        strides = np.array([step for table in self.strides for step in table.values()], np.int64)
        firsts = [0, *accumulate(map(len, self.strides))][:-1]
        moves = np.add.reduceat(np.maximum(codes[:, members], 0) * strides, firsts, axis=1)
        return np.ascontiguousarray(moves + [self.model.starts[leaf] for leaf in self.leaves], int)


def compile_tree(
    model: Model, leaves: Iterable[int], hidden: Collection[int], keep: Collection[int] = ()
) -> JoinTree | None:
    """Plan the sum, over what is hidden and not kept, of the product of the leaves' tables.

    Returns:
        The tree, or ``None`` if it would be too large.
    """
    leaves = tuple(sorted(leaves))
    strides = list(map(model.strides, leaves))
    scopes = [{v: stride for v, stride in table.items() if v in hidden} for table in strides]
    if (elimination := eliminate(scopes, model.sizes, MOST_CLIQUE_CELLS, keep)) is None:
        return None
    builder = _Builder(scopes, model.sizes, keep)
    for variable in elimination.cliques:
        if bucket := builder.holders[variable]:
            builder.merge(bucket)
    root = builder.merge(builder.open)
    if builder.cells > MOST_STORED_CELLS:
        return None
    joins = np.array(builder.joins, np.int64)
    axes = np.array(builder.axes, np.int64).reshape(-1, 4)
    order = tuple(reversed(root.strides))
    return JoinTree(model, leaves, strides, joins, axes, order, builder.cells, builder.widest)


class _Node(NamedTuple):
    size: int
    number: int
    strides: dict[int, int]


_ONE = _Node(1, 0, {})


class _Builder:
    """Records joins, and tracks which of the nodes that are still open hold each variable."""

    def __init__(
        self, scopes: Iterable[dict[int, int]], sizes: Sequence[int], keep: Collection[int]
    ) -> None:
        self.sizes, self.keep = sizes, keep
        self.nodes = [_ONE]
        self.open: set[int] = set()
        self.holders: defaultdict[int, set[int]] = defaultdict(set)
        self.joins: list[tuple[int, ...]] = []
        self.axes: list[tuple[int, int, int, int]] = []
        self.cells, self.widest = 0, 1
        for strides in scopes:
            self._add(math.prod([sizes[variable] for variable in strides]), strides)

    def merge(self, numbers: Iterable[int]) -> _Node:
        """Join nodes into one new node, the smallest two first."""
        queue = sorted(self.nodes[number] for number in numbers)
        queue[:0] = [_ONE] * (2 - len(queue))
        while len(queue) > 1:
            heapq.heappush(queue, self._join(heapq.heappop(queue), heapq.heappop(queue)))
        return queue[0]

    def _join(self, small: _Node, large: _Node) -> _Node:
        pair = {small.number, large.number}
        self.open -= pair
        rows, terms, columns = groups = list[int](), list[int](), list[int]()
        for variable in reversed(large.strides | small.strides):
            self.holders[variable] -= pair
            if self.holders[variable] or variable in self.keep:
                (rows if variable in small.strides else columns).append(variable)
            else:
                terms.append(variable)
        bounds, lengths = [len(self.axes)], []
        for group in groups:
            length = 1
            for v in group:
                self.axes.append(
                    (v, self.sizes[v], small.strides.get(v, 0), large.strides.get(v, 0))
                )
                length *= self.sizes[v]
            bounds.append(len(self.axes))
            lengths.append(length)
        self.joins.append((small.number, large.number, self.cells, *bounds))
        self.widest = max(self.widest, *lengths)
        self.cells += lengths[0] * lengths[2]
        return self._add(lengths[0] * lengths[2], strides_of(rows + columns, self.sizes))

    def _add(self, size: int, strides: dict[int, int]) -> _Node:
        node = _Node(size, len(self.nodes), strides)
        self.nodes.append(node)
        self.open.add(node.number)
        for variable in strides:
            self.holders[variable].add(node.number)
        return node
