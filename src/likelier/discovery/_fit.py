"""How well a set of columns fits the rows when all of them may depend on each other.

Every score here gives a family ``fit(parents and child) - fit(parents)``. So one cached number
serves all the families in a set, and since it is a whole number of tiny units, equivalent graphs
tie exactly and no thread's rounding can change an answer.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._bits import UNKNOWN, Words, first_from, flip, holds, recall, remember
from ._compile import inner, lean
from ._sample import Floats
from ._tally import NOT_SPLIT, Tally, count, split_rows

UNIT = 1 << 20
TOO_LARGE = -(1 << 52)
LARGEST_SET = 31
# Keeps the fit finite when some columns determine another.
RIDGE = 1e-8
_SCATTER = 0x9E3779B97F4


class Terms(NamedTuple):
    """What a fit is made of.

    Attributes:
        parameter: The cost of one parameter, in nats.
        inflation: For each column, how many rows there are to each that was not a gap. Drawn
            values are no evidence, so a set's parameters cost more by the largest of these.
        imagined_rows: The weight of BDeu's prior, or 0 for a penalised likelihood.
        most_cells: The size of the largest table that is worth counting.
        n_log_n: That function of each count, in units.
        keys: A random word for each column; a set's key is the XOR of its members'.
        cache: Fits by key.
        gammas: A cache of BDeu's term for a cell, by its count and its table's size.
    """

    parameter: float
    inflation: Floats
    imagined_rows: float
    most_cells: int
    n_log_n: Words
    keys: Words
    cache: Words
    gammas: Words


class Numbers(NamedTuple):
    """Columns of numbers, and one thread's room to work on them.

    Attributes:
        values: Rows by numbers, standardised.
        covariance: Of those.
        places: Each column's place among them.
        within: Their covariance within the cells of some recent sets of categories.
        owners: The key and the fit of each of those sets.
        sums: Each cell's sums.
        picked: The places of a set's numbers.
        factor: Their Cholesky factor.
    """

    values: Floats
    covariance: Floats
    places: Words
    within: Floats
    owners: Words
    sums: Floats
    picked: Words
    factor: Floats


@lean
def fit_toggled(
    tally: Tally, numbers: Numbers, terms: Terms, members: Words, wanted: Words, fits: Words
) -> None:
    """Set ``fits[x]``, for each wanted column, to a set's fit with ``x`` put in or taken out."""
    keys, cache, sizes = terms.keys, terms.cache, tally.sizes
    key, length, cells, inflation = keys[-1], 0, 1.0, 1.0
    member = first_from(members, 0)
    while member >= 0:
        tally.members[length] = member
        key, length, cells = key ^ keys[member], length + 1, cells * sizes[member]
        inflation = max(inflation, terms.inflation[member])
        member = first_from(members, member + 1)
    # Further categories come first, since they all use one split of the rows.
    split = NOT_SPLIT
    for sharing in (True, False):
        x = first_from(wanted, 0)
        while x >= 0:
            larger = cells * sizes[x]
            if sharing == (0 < larger <= terms.most_cells and not holds(members, x)):
                fits[x] = recall(cache, key ^ keys[x])
                if fits[x] == UNKNOWN:
                    if sharing:
                        split = count(tally, length, x, split)
                        fits[x] = _table_fit(tally.table, int(larger), terms)
                        fits[x] -= _surcharge(terms, max(inflation, terms.inflation[x]), larger - 1)
                    else:
                        fits[x] = _fit(tally, numbers, terms, members, x)
                    remember(cache, key ^ keys[x], fits[x])
            x = first_from(wanted, x + 1)


@inner
def _fit(tally: Tally, numbers: Numbers, terms: Terms, members: Words, toggled: int) -> int:
    """Fit any set: numbers are normal within the categories' cells, with one covariance.

    This is the homogeneous conditional Gaussian model. With only categories it is a table of
    counts, and with only numbers a multivariate normal.
    """
    key, length, width, cells, rows = terms.keys[-1], 0, 0, 1.0, len(tally.row_cells)
    inflation = 1.0
    flip(members, toggled)
    column = first_from(members, 0)
    while column >= 0:
        inflation = max(inflation, terms.inflation[column])
        if tally.sizes[column]:
            tally.members[length] = column
            key, length, cells = key ^ terms.keys[column], length + 1, cells * tally.sizes[column]
        else:
            numbers.picked[width] = numbers.places[column]
            width += 1
        column = first_from(members, column + 1)
    flip(members, toggled)
    if cells > terms.most_cells or length + width > LARGEST_SET:
        return TOO_LARGE
    if width and (cells > len(numbers.sums) or cells * (width + 1) + width > rows):
        return TOO_LARGE
    parameters = cells * width + width * (width + 1) / 2
    surcharge = _surcharge(terms, inflation, cells - 1 + parameters)
    if not width:
        tally.table[0] = rows
        if length:
            count(tally, length - 1, tally.members[length - 1], NOT_SPLIT)
        return _table_fit(tally.table, int(cells), terms) - surcharge
    slot = key & (len(numbers.owners) - 1)
    if numbers.owners[slot, 0] != key:
        _pool(tally, numbers, length, int(cells), slot)
        numbers.owners[slot, 0] = key
        numbers.owners[slot, 1] = _table_fit(tally.table, int(cells), terms)
    spread = _log_determinant(numbers.within[slot], numbers.picked, width, numbers.factor)
    fit = -rows / 2 * spread - terms.parameter * parameters
    return int(numbers.owners[slot, 1] + int(UNIT * fit) - surcharge)


@inner
def _surcharge(terms: Terms, inflation: float, parameters: float) -> int:
    return int(UNIT * terms.parameter * (inflation - 1) * parameters)


@inner
def _table_fit(table: NDArray[np.int32], cells: int, terms: Terms) -> int:
    """Score counts by penalised likelihood (Schwarz 1978) or by BDeu (Heckerman et al. 1995)."""
    fit = 0
    if terms.imagined_rows:
        prior = terms.imagined_rows / cells
        for cell in range(cells):
            if table[cell]:
                key = cells * _SCATTER + 2 * table[cell]
                term = recall(terms.gammas, key)
                if term == UNKNOWN:
                    term = int(UNIT * (math.lgamma(table[cell] + prior) - math.lgamma(prior)))
                    remember(terms.gammas, key, term)
                fit += term
        return fit
    for cell in range(cells):
        fit += terms.n_log_n[table[cell]]
    return fit - int(UNIT * terms.parameter) * cells


@inner
def _pool(tally: Tally, numbers: Numbers, length: int, cells: int, slot: int) -> None:
    """Count the members' cells, and take the spread between them out of the covariance."""
    values, sums, table, within = numbers.values, numbers.sums, tally.table, numbers.within
    rows, width = values.shape
    split_rows(tally, length)
    for cell in range(cells):
        table[cell] = 0
        for i in range(width):
            sums[cell, i] = 0.0
    for row in range(rows):
        cell = tally.row_cells[row]
        table[cell] += 1
        for i in range(width):
            sums[cell, i] += values[row, i]
    for i in range(width):
        for j in range(width):
            within[slot, i, j] = numbers.covariance[i, j]
        for cell in range(cells):
            share = sums[cell, i] / max(table[cell], 1) / rows
            for j in range(width):
                within[slot, i, j] -= share * sums[cell, j]


@inner
def _log_determinant(matrix: Floats, picked: Words, width: int, factor: Floats) -> float:
    """Factor the first ``width`` picked rows and columns of a covariance matrix, as L D L'."""
    product = 1.0
    for i in range(width):
        pivot = matrix[picked[i], picked[i]] + RIDGE
        for j in range(i):
            entry = matrix[picked[i], picked[j]]
            for k in range(j):
                entry -= factor[k, i] * factor[j, k]
            factor[j, i], factor[i, j] = entry, entry * factor[j, j]
            pivot -= entry * factor[i, j]
        pivot = max(pivot, RIDGE)
        factor[i, i] = 1 / pivot
        product *= pivot
    return math.log(product)
