"""Statistics of conditional independence, each with its degrees of freedom as a chi-square.

A test is a row of columns: those given, then the two in question. It uses the rows that have no
gap in any of them. Where nothing can be tested, the statistic is NaN.
"""

import math
from typing import NamedTuple

import numpy as np

from likelier.core import kernel

from ._compile import inner
from ._sample import Flags, Floats, Indices
from ._tally import NOT_SPLIT, Tally, count

CONSTANT, STATE, LINE, BEND = range(4)
_NOTHING_LEFT = 1e-10


@kernel
def g_squared(tally: Tally, states: Indices, n_log_n: Floats, tests: Indices) -> Floats:
    """Compute G², with no degrees of freedom for a stratum's empty rows and columns.

    A code of ``states[column]`` or more is a gap.
    """
    results = np.zeros((len(tests), 2))
    sizes, table, across = tally.sizes, tally.table, np.empty(states.max(), np.int64)
    for at, test in enumerate(tests):
        a, b, cells = test[-2], test[-1], 1.0
        for place, column in enumerate(test):
            tally.members[place] = column
            cells *= sizes[column]
        if cells > len(table):
            results[at, 0] = np.nan
            continue
        count(tally, len(test) - 1, b, NOT_SPLIT)
        for stratum in range(int(cells) // (sizes[a] * sizes[b])):
            rest, whole = stratum, True
            for place in range(len(test) - 3, -1, -1):
                whole &= rest % sizes[test[place]] < states[test[place]]
                rest //= sizes[test[place]]
            if not whole:
                continue
            half, total, height, width = 0.0, 0, 0, 0
            for j in range(states[b]):
                across[j] = 0
            for i in range(states[a]):
                row = 0
                for j in range(states[b]):
                    found = table[(stratum * sizes[a] + i) * sizes[b] + j]
                    half, row, across[j] = half + n_log_n[found], row + found, across[j] + found
                half, total, height = half - n_log_n[row], total + row, height + (row > 0)
            for j in range(states[b]):
                half, width = half - n_log_n[across[j]], width + (across[j] > 0)
            if total:
                results[at, 0] += 2 * (half + n_log_n[total])
                results[at, 1] += (height - 1) * (width - 1)
    return results


class Design(NamedTuple):
    """Columns as terms of a linear model.

    Attributes:
        values: Columns by rows, with numbers standardised.
        gappy: Whether each column has gaps.
        spans: For each column: its first term, the end of its plain terms, and that of its bends.
        columns: Each term's column. Term 0 is the constant.
        kinds: Each term's kind.
        knots: The state that a term marks, or the value at which it bends.
        products: Each pair of terms' sum of products, or NaN until it is needed.
    """

    values: Floats
    gappy: Flags
    spans: Indices
    columns: Indices
    kinds: Indices
    knots: Floats
    products: Floats


@kernel
def wilks(design: Design, tests: Indices) -> Floats:
    """Test the partial canonical correlation: by Fisher's z if it has one degree, or Bartlett's.

    Where both columns are categories, the numbers given may bend, since no straight line would
    explain a probability.
    """
    results, rows = np.empty((len(tests), 2)), design.values.shape[1]
    everyone, holed = np.arange(rows), np.empty(rows, np.int64)
    picked = np.zeros(len(design.kinds), np.int64)
    for at, test in enumerate(tests):
        spans = design.spans
        bent = design.kinds[spans[test[-2], 0]] == design.kinds[spans[test[-1], 0]] == STATE
        width, first_a, first_b, holes, gappy = 1, 0, 0, 0, False
        for place, column in enumerate(test):
            first_a, first_b, gappy = first_b, width, gappy | design.gappy[column]
            for term in range(
                spans[column, 0], spans[column, 1 + (bent and place < len(test) - 2)]
            ):
                picked[width], width = term, width + 1
        for row in range(rows if gappy else 0):
            total = 0.0
            for column in test:
                total += design.values[column, row]
            holed[holes], holes = row, holes + math.isnan(total)
        sums = np.empty((2, width, width))
        for i in range(width):
            for j in range(i + 1):
                one, other = picked[i], picked[j]
                if math.isnan(design.products[one, other]):
                    design.products[one, other] = _product(design, one, other, everyone)
                product = design.products[one, other] - _product(design, one, other, holed[:holes])
                sums[0, i, j] = sums[1, i, j] = product
        floor = _NOTHING_LEFT * rows
        given, _ = _eliminate(sums[0], 0, first_a, floor)
        _eliminate(sums[1], 0, first_a, floor)
        of_a, _ = _eliminate(sums[1], first_a, first_b, floor)
        of_b, before = _eliminate(sums[0], first_b, width, floor)
        left, after = _eliminate(sums[1], first_b, width, floor)
        free, loss = rows - holes - given, max(before - after, 0.0) if left == of_b else np.inf
        if not (of_a and of_b and free > of_a + of_b):
            statistic = np.nan
        elif of_a == of_b == 1:
            statistic = (free - 2) * np.arctanh(math.sqrt(-math.expm1(-loss))) ** 2
        else:
            statistic = (free - (of_a + of_b + 1) / 2) * loss
        results[at, 0], results[at, 1] = statistic, of_a * of_b
    return results


@inner
def _product(design: Design, one: int, other: int, rows: Indices) -> float:
    ones, others = design.values[design.columns[one]], design.values[design.columns[other]]
    kinds, knots, total = design.kinds, design.knots, 0.0
    for row in rows:
        first = _term(ones[row], kinds[one], knots[one])
        total += first * _term(others[row], kinds[other], knots[other])
    return total


@inner
def _term(value: float, kind: int, knot: float) -> float:
    if kind == CONSTANT or (kind == STATE and value == knot):
        return 1.0
    if (kind == LINE and not math.isnan(value)) or (kind == BEND and value > knot):
        return value - knot
    return 0.0


@inner
def _eliminate(sums: Floats, start: int, end: int, floor: float) -> tuple[int, float]:
    """Regress later terms on some, in a lower triangle; return their rank and log determinant."""
    rank, log = 0, 0.0
    for k in range(start, end):
        if sums[k, k] > floor:
            rank, log = rank + 1, log + math.log(sums[k, k])
            for i in range(k + 1, len(sums)):
                for j in range(k + 1, i + 1):
                    sums[i, j] -= sums[i, k] * sums[j, k] / sums[k, k]
    return rank, log
