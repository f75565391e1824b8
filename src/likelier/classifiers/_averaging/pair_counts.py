"""Kernels on the table of how often two states came together with each class.

States are numbered through all the columns, and the columns that may be parents come first.
``starts`` holds each column's first state, and last the number of states.
"""

import math
from typing import NamedTuple

import numpy as np

from likelier.core import kernel, subroutine
from likelier.distributions import count_cells

from .._arrays import Codes, Evidence, Floats, Indices

# How many rows the class's own estimate is worth in one state of a parent.
PARENT_PRIOR_ROWS = 4.0


class TrainingRows(NamedTuple):
    """Rows to learn from: their levels or states as columns by rows, their classes and weights."""

    codes: Codes
    classes: Indices
    weights: Floats
    class_count: int

    def take(self, rows: Indices) -> "TrainingRows":
        """Pick some rows."""
        picked = self.codes.take(rows, axis=1), self.classes[rows], self.weights[rows]
        return TrainingRows(*picked, self.class_count)


def count_singles(rows: TrainingRows, state_count: int) -> Floats:
    """Count states by classes."""
    singles = np.zeros((state_count, rows.class_count))
    _count(*_with_class(rows, state_count), rows.weights, 0, singles.reshape(-1))
    return singles


def count_pairs(rows: TrainingRows, starts: Indices, parents: int) -> Floats:
    """Count the parents' states by all states by classes."""
    pairs = np.zeros((starts[parents], starts[-1], rows.class_count))
    if parents:
        _count(*_with_class(rows, starts[-1]), rows.weights, parents, pairs.reshape(-1))
        among_parents = pairs[:, : len(pairs)]
        among_parents += among_parents.transpose(1, 0, 2)
    return pairs


def _with_class(rows: TrainingRows, state_count: int) -> tuple[Codes, Indices]:
    sizes = np.array([state_count] * len(rows.codes) + [rows.class_count])
    return np.concatenate([rows.codes, rows.classes[None]], dtype=np.int32), sizes


@kernel
def _count(states: Codes, sizes: Indices, weights: Floats, parents: int, table: Floats) -> None:
    """Count each column with the class, which comes last, and with each earlier parent if any."""
    axes = np.full(3, len(states) - 1)
    for child in range(len(states) - 1):
        axes[1] = child
        if not parents:
            count_cells(states, sizes, axes[1:], weights, table)
        for parent in range(min(child, parents)):
            axes[0] = parent
            count_cells(states, sizes, axes, weights, table)


@kernel
def score_links(
    pairs: Floats,
    rows: Floats,
    naive: Floats,
    starts: Indices,
    support: Floats,
    information: Floats,
) -> None:
    """Score each link against the child's depending on the class alone.

    The two directions of a link score nearly the same, so the one from the earlier column serves.

    Args:
        pairs: The counts.
        rows: Their totals: the parents' states by columns by classes.
        naive: P(state | class).
        starts: Each column's first state.
        support: Receives the log Bayes factors, parents by columns.
        information: Receives the rows times the conditional mutual informations.
    """
    for parent in range(len(support)):
        for a in range(starts[parent], starts[parent + 1]):
            for child in range(parent + 1, len(starts) - 1):
                for c in range(naive.shape[1]):
                    total = rows[a, child, c]
                    if total == 0:
                        continue
                    support[parent, child] -= _log_rising_factorial(PARENT_PRIOR_ROWS, total, 1.0)
                    for b in range(starts[child], starts[child + 1]):
                        count = pairs[a, b, c]
                        if count > 0:
                            alone = naive[b, c]
                            support[parent, child] += _log_rising_factorial(
                                PARENT_PRIOR_ROWS * alone, count, alone
                            )
                            information[parent, child] += count * math.log(count / total / alone)
        for child in range(parent + 1, len(support)):
            support[child, parent] = support[parent, child]
            information[child, parent] = information[parent, child]


@subroutine
def _log_rising_factorial(start: float, count: float, unit: float) -> float:
    """Return the log of start (start + 1) ... (start + count - 1), each factor over ``unit``."""
    if count > 16 or count % 1:
        return math.lgamma(start + count) - math.lgamma(start) - count * math.log(unit)
    product, scale = 1.0, 1 / unit
    for step in range(int(count)):
        product *= (start + step) * scale
    return math.log(product)


@kernel
def look_up(
    states: Codes,
    pairs: Floats,
    rows: Floats,
    naive: Floats,
    parents: Indices,
    shares: Floats,
    order: Indices,
    found: Evidence,
) -> None:
    """Fill in one member's P(state | class, parent), averaged over each column's parents.

    ``parents`` and ``shares`` are links by columns. Where a parent is a gap, or the shares add up
    to less than one, the class stands alone.
    """
    mixed = np.empty(naive.shape[1])
    for child in range(len(states)):
        for row in range(states.shape[1]):
            b = states[child, row]
            if b < 0:
                continue
            for c in range(len(mixed)):
                mixed[c] = naive[b, c]
            for link in range(len(parents)):
                share, a = shares[link, child], states[parents[link, child], row]
                if share > 0 and a >= 0:
                    for c in range(len(mixed)):
                        surplus = pairs[a, b, c] - rows[a, child, c] * naive[b, c]
                        mixed[c] += share * surplus / (rows[a, child, c] + PARENT_PRIOR_ROWS)
            for c in range(len(mixed)):
                found[order[child], c, row] = mixed[c]
