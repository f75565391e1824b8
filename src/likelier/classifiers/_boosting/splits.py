"""Finding a leaf's best split from histograms of its gradients (Ke and others 2017)."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from likelier.core import kernel, subroutine

from .._arrays import Flags, Floats, Indices

GAP = 255
"""The bin of a gap. Values have the bins below it."""

L2_PENALTY = 3.0
# Half of the columns offer one cut at random and not their best, which smooths the average of the
# trees (Geurts, Ernst and Wehenkel 2006).
RANDOM_CUTS = 0.5
# Sorting labels by their gradients finds gain in pure noise, in proportion to their number.
LABEL_PENALTY = 0.4
_LABEL_SMOOTHING = 5.0
# Histograms are subtracted, which leaves rounding errors where there should be nothing.
_EMPTY = 1e-9


# Unsigned indices spare the compiled loops a test for negative ones.
Places: TypeAlias = NDArray[np.uint32]


class BinnedRows(NamedTuple):
    """A table as bins, rows by columns, with each column's number of bins."""

    bins: NDArray[np.uint8]
    sizes: Indices
    nominal: Flags


class Candidates(NamedTuple):
    """What the splits of one tree are chosen from.

    Attributes:
        columns: The columns that this tree may use.
        dispersion: The variance of a row's gradient for each unit of its Hessian.
    """

    columns: Places
    dispersion: float
    least_hessian: float


@kernel
def fill_histogram(
    table: BinnedRows,
    columns: Places,
    rows: Places,
    derivatives: Floats,
    cells: Floats,
    parent: Floats,
) -> None:
    """Add up some rows' gradients and Hessians, columns by bins, and take them from a parent's."""
    bins = table.bins
    for column in columns:
        cells[column, GAP, 0] = cells[column, GAP, 1] = 0.0
        for b in range(table.sizes[column]):
            cells[column, b, 0] = cells[column, b, 1] = 0.0
    for row in rows:
        gradient, hessian = derivatives[row, 0], derivatives[row, 1]
        for column in columns:
            cell = bins[row, column]
            cells[column, cell, 0] += gradient
            cells[column, cell, 1] += hessian
    for column in columns:
        for part in range(2):
            parent[column, GAP, part] -= cells[column, GAP, part]
            for b in range(table.sizes[column]):
                parent[column, b, part] -= cells[column, b, part]


@kernel
def best_split(
    cells: Floats, table: BinnedRows, choice: Candidates, left: Flags
) -> tuple[float, int]:
    """Return the best split's gain and column, and mark the bins that it sends left.

    The gain is that of a Newton step (Chen and Guestrin 2016). Gaps are tried on both sides. A bin
    that no row of the leaf has goes with its neighbours, or with the heavier side.
    """
    G, H = cells[choice.columns[0], GAP, 0], cells[choice.columns[0], GAP, 1]
    for b in range(table.sizes[choice.columns[0]]):
        G, H = G + cells[choice.columns[0], b, 0], H + cells[choice.columns[0], b, 1]
    order, means, least = np.empty(GAP + 1, np.uint8), np.empty(GAP), choice.least_hessian
    best_gain, best_column = 0.0, -1
    for column in choice.columns[: len(choice.columns) * (2 * least <= H)]:
        nominal, count = table.nominal[column], 0
        for b in range(table.sizes[column]):
            order[count] = b
            count += cells[column, b, 1] > _EMPTY
        cost = G * G / (H + L2_PENALTY)
        if nominal and count > 2:
            _sort_labels(cells[column], order[:count], means)
            cost += LABEL_PENALTY * choice.dispersion * (count - 2)
        first, end, has_gaps = 0, count, cells[column, GAP, 1] > _EMPTY
        if count > 2 and np.random.random() < RANDOM_CUTS:
            first = int(np.random.random() * (count - 1))
            end = first + 1
        cut, gaps_left, heavier_left = -1, False, False
        for with_gaps in range(1 + has_gaps):
            G_L, H_L = with_gaps * cells[column, GAP, 0], with_gaps * cells[column, GAP, 1]
            for place in range(end):
                G_L, H_L = (
                    G_L + cells[column, order[place], 0],
                    H_L + cells[column, order[place], 1],
                )
                if place < first:
                    continue
                # The two sides' G² / (H + λ), over one denominator: division is the slowest step.
                D_L, D_R = H_L + L2_PENALTY, H - H_L + L2_PENALTY
                numerator = G_L * G_L * D_R + (G - G_L) * (G - G_L) * D_L
                if (
                    numerator > (best_gain + cost + _EMPTY) * D_L * D_R
                    and least <= H_L <= H - least
                ):
                    best_gain, best_column, cut = numerator / (D_L * D_R) - cost, int(column), place
                    gaps_left, heavier_left = with_gaps == 1, 2 * H_L > H
        if cut >= 0:
            last = (order[cut] + order[cut + 1]) // 2 if cut + 1 < count else GAP
            for b in range(table.sizes[column]):
                left[b] = heavier_left if nominal else b <= last
            for place in range(count * nominal):
                left[order[place]] = place <= cut
            left[GAP] = gaps_left if has_gaps else heavier_left
    return best_gain, best_column


@subroutine
def _sort_labels(cells: Floats, order: NDArray[np.uint8], means: Floats) -> None:
    """Sort bins by their mean gradients, in which order the best split lies (Fisher 1958)."""
    for end in range(len(order)):
        label, place = order[end], end
        mean = cells[label, 0] / (cells[label, 1] + _LABEL_SMOOTHING)
        while place and means[place - 1] > mean + _EMPTY:
            order[place], means[place], place = order[place - 1], means[place - 1], place - 1
        order[place], means[place] = label, mean
