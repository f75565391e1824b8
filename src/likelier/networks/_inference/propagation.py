"""Running a join tree: collect toward the root, then distribute belief or trace states back.

One array holds the network's tables, a constant 1 and every join's result; a second, laid out
alike, holds beliefs. A join visits the smaller table's cells and skips its zeros, which saves
most of the work where relations are deterministic. Offsets are unsigned, to spare Numba its
check for negative indices in the inner loops.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from likelier.core import lean_kernel, subroutine

from .junction_tree import JoinTree
from .model import Codes, Floats

Integers = NDArray[np.int64]
Offsets = NDArray[np.uint32]

# Below this, dividing a belief by a value could overflow.
_NEGLIGIBLE = 1e-300


class Workspace:
    """The memory in which some trees run, on one set of tables.

    ``starts`` comes from :meth:`JoinTree.locate`, and has one row for each case.
    """

    def __init__(self, tables: Floats, trees: Iterable[JoinTree]) -> None:
        needs = [(tree.cells, tree.widest, len(tree.leaves) + len(tree.joins)) for tree in trees]
        cells, widest, nodes = np.max([(1, 1, 1), *needs], axis=0)
        self._one = len(tables)
        self._values = np.empty(self._one + 1 + cells)
        self._values[: self._one], self._values[self._one] = tables, 1
        self._beliefs = np.zeros(len(self._values))
        self._offsets = np.empty((3, 2, widest), np.uint32)
        self._where = np.full(nodes + 1, self._one, np.uint32)
        self._scales = np.ones(nodes + 1)

    @property
    def counts(self) -> Floats:
        """The posterior of each table's cells, weighted and summed over all cases so far."""
        return self._beliefs[: self._one]

    def root(self, tree: JoinTree) -> Floats:
        """Return the distribution of the kept variables, in the last case that was run."""
        result = self._values[self._one + 1 :][tree.joins[-1, 2] : tree.cells]
        return np.reshape(result / result.sum(), [tree.model.sizes[v] for v in tree.root])

    def propagate(
        self,
        tree: JoinTree,
        starts: Integers,
        weights: Floats | None = None,
        *,
        maximise: bool = False,
    ) -> Floats:
        """Return each case's log-probability; with weights, add its posteriors to the counts.

        With ``maximise``, the probability is that of the case's most probable completion.
        """
        logs = np.empty(len(starts))
        weights = np.zeros(len(starts)) if weights is None else weights
        memory = self._values, self._offsets, self._where, self._scales
        _propagate(tree.joins, tree.axes, *memory, self._beliefs, starts, weights, maximise, logs)
        return logs

    def trace(self, tree: JoinTree, codes: Codes, rng: np.random.Generator | None = None) -> None:
        """Complete the last case in each row of ``codes``: at random, or else with the best."""
        memory = self._values, self._offsets, self._where
        for join in range(len(tree.joins) - 1, -1, -1):
            if tree.joins[join, 4] < tree.joins[join, 5]:
                draws = np.empty(0) if rng is None else rng.random(len(codes))
                _trace(tree.joins[join], tree.axes, *memory, draws, codes)


@subroutine
def _lay_out(axes: Integers, first: int, last: int, offsets: Offsets) -> int:
    """List, in C order, where each combination of some axes lies in each of the two nodes."""
    offsets[0, 0] = offsets[1, 0] = 0
    length = 1
    for axis in range(last - 1, first - 1, -1):
        for at in range(length * (axes[axis, 1] - 1)):
            offsets[0, at + length] = offsets[0, at] + axes[axis, 2]
            offsets[1, at + length] = offsets[1, at] + axes[axis, 3]
        length *= axes[axis, 1]
    return length


@lean_kernel
def _propagate(
    joins: Integers,
    axes: Integers,
    values: Floats,
    offsets: Offsets,
    where: Offsets,
    scales: Floats,
    beliefs: Floats,
    starts: Integers,
    weights: Floats,
    maximise: bool,
    logs: Floats,
) -> None:
    """Run each case. A node's values times its scale sum to 1, so that nothing underflows."""
    first = 1 + starts.shape[1]
    for join in range(len(joins)):
        where[first + join] = where[0] + 1 + joins[join, 2]
    for case in range(len(starts)):
        for leaf in range(1, first):
            where[leaf], scales[leaf] = starts[case, leaf - 1], 1.0
        logs[case] = 0.0
        for join in range(len(joins)):
            out = where[first + join]
            total = _collect(joins[join], axes, values, offsets, where, scales, out, maximise)
            logs[case] += np.log(total)
            if total == 0:
                break
            scales[first + join] = 1 / total
        if weights[case] == 0 or logs[case] == -np.inf:
            continue
        beliefs[where[first + len(joins) - 1]] = weights[case]
        for join in range(len(joins) - 1, -1, -1):
            out = where[first + join]
            _distribute(joins[join], axes, values, offsets, where, scales, out, beliefs)


@subroutine
def _collect(
    join: Integers,
    axes: Integers,
    values: Floats,
    offsets: Offsets,
    where: Offsets,
    scales: Floats,
    out: int,
    maximise: bool,
) -> float:
    """Multiply two nodes, sum or maximise over the terms, and return the result's total."""
    rows = _lay_out(axes, join[3], join[4], offsets[0])
    terms = _lay_out(axes, join[4], join[5], offsets[1])
    columns = np.uint32(_lay_out(axes, join[5], join[6], offsets[2]))
    small, large = join[0], join[1]
    total = 0.0
    for row in range(rows):
        line = np.uint64(out + row * columns)
        for column in range(columns):
            values[line + column] = 0.0
        for term in range(terms):
            factor = values[where[small] + offsets[0, 0, row] + offsets[1, 0, term]]
            if factor == 0:
                continue
            factor = factor * scales[small] * scales[large]
            base = where[large] + offsets[0, 1, row] + offsets[1, 1, term]
            for column in range(columns):
                part, held = factor * values[base + offsets[2, 1, column]], values[line + column]
                values[line + column] = max(held, part) if maximise else held + part
        for column in range(columns):
            if values[line + column] < _NEGLIGIBLE:
                values[line + column] = 0.0
            total += values[line + column]
    return total


@subroutine
def _distribute(
    join: Integers,
    axes: Integers,
    values: Floats,
    offsets: Offsets,
    where: Offsets,
    scales: Floats,
    out: int,
    beliefs: Floats,
) -> None:
    """Hand a result's belief back to the two nodes, in proportion to what each cell put in."""
    rows = _lay_out(axes, join[3], join[4], offsets[0])
    terms = _lay_out(axes, join[4], join[5], offsets[1])
    columns = np.uint32(_lay_out(axes, join[5], join[6], offsets[2]))
    small, large = join[0], join[1]
    for row in range(rows):
        line = np.uint64(out + row * columns)
        for column in range(columns):
            beliefs[line + column] /= max(values[line + column], _NEGLIGIBLE)
        for term in range(terms):
            cell = where[small] + offsets[0, 0, row] + offsets[1, 0, term]
            if values[cell] == 0:
                continue
            factor = values[cell] * scales[small] * scales[large]
            base = where[large] + offsets[0, 1, row] + offsets[1, 1, term]
            total = 0.0
            for column in range(columns):
                other = base + offsets[2, 1, column]
                share = factor * values[other] * beliefs[line + column]
                beliefs[other] += share
                total += share
            beliefs[cell] += total
        # Left clean for the next case.
        for column in range(columns):
            beliefs[line + column] = 0.0


@lean_kernel
def _trace(
    join: Integers,
    axes: Integers,
    values: Floats,
    offsets: Offsets,
    where: Offsets,
    draws: Floats,
    codes: Codes,
) -> None:
    """Choose the states that a join summed out, given those that it kept (Dawid 1992)."""
    terms = _lay_out(axes, join[4], join[5], offsets[1])
    for row in range(len(codes)):
        small, large = np.int64(where[join[0]]), np.int64(where[join[1]])
        for axis in range(join[3], join[6]):
            if not join[4] <= axis < join[5]:
                small += codes[row, axes[axis, 0]] * axes[axis, 2]
                large += codes[row, axes[axis, 0]] * axes[axis, 3]
        chosen, best, total = 0, 0.0, 0.0
        for term in range(terms):
            part = values[small + offsets[1, 0, term]] * values[large + offsets[1, 1, term]]
            total += part
            if part > best:
                chosen, best = term, part
        if len(draws):
            left = draws[row] * total
            for term in range(terms):
                left -= values[small + offsets[1, 0, term]] * values[large + offsets[1, 1, term]]
                if left < 0:
                    chosen = term
                    break
        for axis in range(join[5] - 1, join[4] - 1, -1):
            codes[row, axes[axis, 0]] = chosen % axes[axis, 1]
            chosen //= axes[axis, 1]
