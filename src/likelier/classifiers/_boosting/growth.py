"""Stochastic gradient boosting (Friedman 2002), with trees that grow best leaf first.

One tree serves all classes. Its splits follow one class's gradients, each class in turn, and its
leaves hold a Newton step for every class (Iosipoi and Vakhrushev 2022).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likelier.core import kernel, subroutine

from .._arrays import Flags, Floats, Indices
from .splits import GAP, L2_PENALTY, BinnedRows, Candidates, Places, best_split, fill_histogram

LEAVES = 15
# What each tree sees: some rows, and some columns, though of many only a few times their root.
_ROW_SHARE, _COLUMN_SHARE, _COLUMN_ROOTS = 0.7, 0.8, 3.5


class Settings(NamedTuple):
    """How trees are grown.

    Attributes:
        logistic: Whether the loss is the log-loss, of one column of targets for two classes and
            of one for each class otherwise. If not, it is the squared error.
        least_hessian: The least weight of a leaf.
    """

    logistic: bool
    rate: float
    least_hessian: float


class Splits(NamedTuple):
    """The splits of some trees, in the order in which they were made.

    A tree's root is node 0, and its split number s makes nodes 2s + 1 (left) and 2s + 2. A node's
    value is the mean of its rows' leaves.

    Attributes:
        nodes: The node that is split; each 0 starts a tree.
        left: Splits by bins: whether the bin goes left.
        shares: The share of the node's rows that went left.
        steps: Splits by outputs: the left node's value minus the right one's.
    """

    nodes: Indices
    columns: Indices
    left: Flags
    shares: Floats
    steps: Floats


class _Tree(NamedTuple):
    """A tree in the making, by node. A node's rows are ``rows[low:high]``; a leaf's child is 0."""

    low: Indices
    high: Indices
    child: Indices
    column: Indices
    left: Flags
    gain: Floats


@kernel
def boost(
    table: BinnedRows,
    targets: Floats,
    weights: Floats,
    settings: Settings,
    seed: int,
    scores: Floats,
    made: Splits,
    roots: Floats,
    gains: Floats,
) -> int:
    """Add as many trees as ``made`` has room for, and return the number of their splits.

    ``scores`` is kept up to date for all rows, even those of no weight. The roots' values are
    added to ``roots``, and each column's gains to ``gains``.
    """
    np.random.seed(seed)
    (height, width), outputs, nodes = table.bins.shape, targets.shape[1], 2 * LEAVES - 1
    drawn = math.ceil(min(_COLUMN_SHARE * width, _COLUMN_ROOTS * math.sqrt(width)))
    shuffled, rows = np.empty(width, np.uint32), np.empty(height, np.uint32)
    for column in range(width):
        shuffled[column] = column
    derivatives, values = np.zeros((outputs, height, 2)), np.zeros((nodes, outputs))
    # With exactly 256 bins, every column would compete for the same lines of the cache.
    histograms = np.zeros((LEAVES, width, GAP + 5, 2))
    links = np.zeros((4, nodes), np.int64)
    tree = _Tree(
        links[0],
        links[1],
        links[2],
        links[3],
        np.zeros((nodes, GAP + 1), np.bool_),
        np.zeros(nodes),
    )
    total = 0
    for turn in range(len(made.nodes) // (LEAVES - 1)):
        count = _sample(targets, weights, scores, settings, rows, derivatives)
        leading = derivatives[(seed + turn) % outputs]
        for at in range(drawn):
            other = at + int(np.random.random() * (width - at))
            shuffled[at], shuffled[other] = shuffled[other], shuffled[at]
        squares, hessian = 0.0, 1e-300
        for row in rows[:count]:
            squares, hessian = squares + leading[row, 0] ** 2, hessian + leading[row, 1]
        choice = Candidates(shuffled[:drawn], squares / hessian, settings.least_hessian)
        size = _grow(table, rows[:count], leading, choice, histograms, tree)
        _fill_values(tree, size, rows, derivatives, settings.rate, values)
        _add_leaves(table.bins, tree, size, values, scores)
        for k in range(outputs):
            roots[k] += values[0, k]
        _record(tree, size, table.sizes, values, made, total, gains)
        total += size // 2
    return total


@kernel
def _sample(
    targets: Floats,
    weights: Floats,
    scores: Floats,
    settings: Settings,
    rows: Places,
    derivatives: Floats,
) -> int:
    """Draw rows, fill in their negative gradients and Hessians, and count them."""
    count, odds = 0, np.zeros(targets.shape[1])
    for row, weight in enumerate(weights):
        if not weight or np.random.random() > _ROW_SHARE:
            continue
        rows[count], count = row, count + 1
        total = 1.0 if len(odds) == 1 else 0.0
        for k in range(len(odds) * settings.logistic):
            odds[k] = math.exp(min(scores[row, k], 500))
            total += odds[k]
        for k in range(len(odds)):
            mean = odds[k] / total if settings.logistic else scores[row, k]
            derivatives[k, row, 0] = weight * (targets[row, k] - mean)
            derivatives[k, row, 1] = weight * mean * (1 - mean) if settings.logistic else weight
    return count


@kernel
def _grow(
    table: BinnedRows,
    rows: Places,
    derivatives: Floats,
    choice: Candidates,
    histograms: Floats,
    tree: _Tree,
) -> int:
    """Split the leaf of greatest gain until the tree is full, and return its number of nodes."""
    low, high, child, column, left, gain = tree
    slots, spare = np.zeros(len(low), np.int64), np.empty(len(rows), np.uint32)
    low[0], high[0], child[0] = 0, len(rows), 0
    # The root has no parent, so the last histogram, which is not yet in use, stands in.
    fill_histogram(table, choice.columns, rows, derivatives, histograms[0], histograms[-1])
    for size in range(1, len(low), 2):
        node = 0
        for other in range(size):
            if other >= size - 2:
                cells = histograms[slots[other]]
                gain[other], column[other] = best_split(cells, table, choice, left[other])
            if not child[other] and (child[node] or gain[other] > gain[node]):
                node = other
        if gain[node] <= 0:
            return size
        middle, moved, sides, bins = low[node], 0, left[node], table.bins[:, column[node]]
        for row in rows[low[node] : high[node]]:
            goes_left = sides[bins[row]]
            rows[middle] = spare[moved] = (
                row  # writing both spares a branch that cannot be predicted
            )
            middle, moved = middle + goes_left, moved + 1 - goes_left
        for at in range(moved):
            rows[middle + at] = spare[at]
        child[node], child[size], child[size + 1] = size, 0, 0
        low[size], high[size], low[size + 1], high[size + 1] = low[node], middle, middle, high[node]
        if size + 2 < len(low):
            # Only the smaller child is counted. The larger is what is left of the parent.
            small = size + (middle - low[node] > moved)
            slots[small], slots[2 * size + 1 - small] = (size + 1) // 2, slots[node]
            part, rest = histograms[slots[small]], histograms[slots[node]]
            own = rows[low[small] : high[small]]
            fill_histogram(table, choice.columns, own, derivatives, part, rest)
    return len(low)


@subroutine
def _fill_values(
    tree: _Tree, size: int, rows: Places, derivatives: Floats, rate: float, values: Floats
) -> None:
    """Give each leaf its Newton step, and each other node the mean of its rows' leaves."""
    for node in range(size - 1, -1, -1):
        child, own = tree.child[node], rows[tree.low[node] : tree.high[node]]
        for k in range(values.shape[1]):
            if child:
                share = _left_share(tree, node)
                values[node, k] = share * values[child, k] + (1 - share) * values[child + 1, k]
            else:
                gradient, hessian = 0.0, L2_PENALTY
                for row in own:
                    gradient += derivatives[k, row, 0]
                    hessian += derivatives[k, row, 1]
                values[node, k] = rate * gradient / hessian


@kernel
def _add_leaves(
    bins: NDArray[np.uint8], tree: _Tree, size: int, values: Floats, scores: Floats
) -> None:
    """Add each row's leaf to its scores. Rows descend together, which leaves no branch to guess."""
    count, waiting, nodes = len(bins), np.empty(len(bins), np.uint32), np.zeros(len(bins), np.uint8)
    child, column, left = tree.child, tree.column, tree.left
    for row in range(count):
        waiting[row] = row
    while count and size > 1:
        rows, count = waiting[:count], 0
        for row in rows:
            node = nodes[row]
            nodes[row] = child[node] + 1 - left[node, bins[row, column[node]]]
            waiting[count] = row
            count += child[nodes[row]] > 0
    for k in range(scores.shape[1]):
        for row in range(len(bins)):
            scores[row, k] += values[nodes[row], k]


@subroutine
def _left_share(tree: _Tree, node: int) -> float:
    return float(tree.high[tree.child[node]] - tree.low[node]) / float(
        tree.high[node] - tree.low[node]
    )


@subroutine
def _record(
    tree: _Tree, size: int, sizes: Indices, values: Floats, made: Splits, first: int, gains: Floats
) -> None:
    for node in range(size):
        child = tree.child[node]
        if child:
            at = first + child // 2
            made.nodes[at], made.columns[at] = node, tree.column[node]
            made.shares[at] = _left_share(tree, node)
            gains[tree.column[node]] += tree.gain[node]
            made.left[at, GAP] = tree.left[node, GAP]
            for b in range(sizes[tree.column[node]]):
                made.left[at, b] = tree.left[node, b]
            for k in range(values.shape[1]):
                made.steps[at, k] = values[child, k] - values[child + 1, k]
