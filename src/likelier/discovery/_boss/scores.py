"""BIC and BDeu, as scores of sets of columns that may all depend on each other.

Every score here gives a family ``s(parents and child) - s(parents)``. So one cached number
serves all the families in a set, and since it is a whole number of tiny units, equivalent graphs
tie exactly and no thread's rounding can change an answer.
"""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likelier.core import lean_kernel, subroutine

from .._data.sample import Flags, Floats, Sample, standardised
from .._kernels.bitsets import (
    UNKNOWN,
    Words,
    cache_get,
    cache_put,
    contains,
    first_from,
    flip,
    packed,
)
from .._kernels.counts import MOST_CELLS, NOT_SPLIT, CountIndex, count, split_rows

UNIT = 1 << 20
TOO_LARGE = -(1 << 52)
LARGEST_SET = 31
# Keeps the score finite when some columns determine another.
RIDGE = 1e-8
_SCATTER = 0x9E3779B97F4
_EQUIVALENT_SAMPLE_SIZE = 1.0
_ROOM = 1 << 20


class ScoreTerms(NamedTuple):
    """What a score is made of.

    Attributes:
        parameter: The cost of one parameter, in nats.
        inflation: For each column, how many rows there are to each that was not a gap. Drawn
            values are no evidence, so a set's parameters cost more by the largest of these.
        equivalent_sample_size: The weight of BDeu's prior, or 0 for a penalised likelihood.
        most_cells: The size of the largest table that is worth counting.
        n_log_n: That function of each count, in units.
        keys: A random word for each column; a set's key is the XOR of its members'.
        cache: Scores by key.
        gammas: A cache of BDeu's term for a cell, by its count and its table's size.
    """

    parameter: float
    inflation: Floats
    equivalent_sample_size: float
    most_cells: int
    n_log_n: Words
    keys: Words
    cache: Words
    gammas: Words


class Moments(NamedTuple):
    """Columns of numbers, and one thread's cache of their sums in the cells of categories.

    Attributes:
        values: The standardised numbers, as columns by rows.
        covariance: Of those.
        places: Each column's place among them.
        sums: The cells' weights for some sets of categories, and their sums of some numbers.
        directory: For each of those, its key, its start in ``sums`` and the categories' score.
            The last row holds how much of ``sums`` is in use, and the key of ``row_cells``.
        row_cells: Each row's cell, among those of the categories that were last summed by.
        picked: The places of a set's numbers, and where their sums start.
        within: Their covariance within the cells.
    """

    values: Floats
    covariance: Floats
    places: Words
    sums: Floats
    directory: Words
    row_cells: NDArray[np.uint32]
    picked: Words
    within: Floats


class Scorer(NamedTuple):
    """What one thread needs to score families."""

    counter: CountIndex
    numbers: Moments
    terms: ScoreTerms

    @classmethod
    def of(
        cls, sample: Sample, score: str, penalty: float, seen: Floats, pairs: Flags | None = None
    ) -> "Scorer":
        """Index a sample with no gaps; ``seen`` is the share of each column that was not drawn.

        A search among few ``pairs`` gets a small cache, which stays near the processor.
        """
        columns, rows = sample.values.shape
        room = 400 * (columns**2 if pairs is None else columns + int(pairs.sum()))
        counts = np.arange(rows + 1.0)
        terms = ScoreTerms(
            parameter=penalty * math.log(rows) / 2,
            inflation=1 / seen.clip(1 / rows),
            equivalent_sample_size=_EQUIVALENT_SAMPLE_SIZE if score == "bdeu" else 0.0,
            most_cells=min(max(4 * rows, 1024), MOST_CELLS),
            n_log_n=np.rint(UNIT * counts * np.log(counts.clip(1))).astype(np.int64),
            keys=np.random.default_rng(0).integers(-(2**63), 2**63, 2 * columns + 1),
            cache=np.zeros(1 << min(columns + 5, room.bit_length(), 22), np.int64),
            gammas=np.zeros(1 << 16, np.int64),
        )
        return cls(CountIndex.of(sample.codes(), sample.sizes), _moments(sample), terms)

    def fork(self) -> "Scorer":
        """Give another thread room of its own, and the same cache."""
        room: list[Any] = [np.zeros(array.shape, array.dtype) for array in self.numbers[3:]]
        return Scorer(self.counter.fork(), Moments(*self.numbers[:3], *room), self.terms)

    def units(self, child: int, parents: Collection[int]) -> int:
        """Score a family as the search does, but for the cost of its edges."""
        whole, part = self._set_score({child, *parents}), self._set_score(parents)
        return TOO_LARGE if whole == TOO_LARGE else whole - part

    def family(self, child: int, parents: Collection[int]) -> float:
        """Score a family in nats: -inf if it is too large for the rows."""
        units = self.units(child, parents)
        return -math.inf if units == TOO_LARGE else units / UNIT

    def with_each(self, child: int, parents: Flags) -> Words:
        """Score a family, in units, with each column put in or taken out."""
        others = np.arange(len(parents)) != child
        part, whole, wanted = packed(np.array([parents, parents | ~others, others]))
        scores = np.zeros((2, len(parents)), np.int64)
        _score_toggled(*self, whole, wanted, scores[0])
        _score_toggled(*self, part, wanted, scores[1])
        return np.where(scores[0] == TOO_LARGE, TOO_LARGE, scores[0] - scores[1])

    def _set_score(self, members: Collection[int]) -> int:
        flags = np.zeros((2, len(self.counter.sizes)), np.bool_)
        flags[0, list(members)] = True
        flags[:, 0] ^= True
        scores, (others, first) = np.empty(1, np.int64), packed(flags)
        _score_toggled(*self, others, first, scores)
        return int(scores[0])


def _moments(sample: Sample) -> Moments:
    measured = sample.sizes == 0
    unit = standardised(sample.values[measured])
    rows, mixed = sample.rows, measured.any() and not measured.all()
    entries = 1 << min(len(measured) + 2, (50 * len(measured) ** 2).bit_length(), 17)
    return Moments(
        values=np.ascontiguousarray(unit) if mixed else np.empty((0, rows)),
        covariance=unit @ unit.T / rows,
        places=np.cumsum(measured) - 1,
        sums=np.empty(max(_ROOM, 4 * rows) if mixed else 0),
        directory=np.zeros((1 + (entries if mixed else 0), 3), np.int64),
        row_cells=np.empty(rows, np.uint32),
        picked=np.empty((2, LARGEST_SET), np.int64),
        within=np.empty((LARGEST_SET, LARGEST_SET)),
    )


@lean_kernel
def _score_toggled(
    counter: CountIndex,
    numbers: Moments,
    terms: ScoreTerms,
    members: Words,
    wanted: Words,
    scores: Words,
) -> None:
    """Let Python call :func:`score_toggled`, which the search calls as a subroutine."""
    score_toggled(counter, numbers, terms, members, wanted, scores)


@subroutine
def score_toggled(
    counter: CountIndex,
    numbers: Moments,
    terms: ScoreTerms,
    members: Words,
    wanted: Words,
    scores: Words,
) -> None:
    """Set ``scores[x]``, for each wanted column, to a set's score with ``x`` toggled."""
    keys, cache, sizes = terms.keys, terms.cache, counter.sizes
    key, length, cells, inflation = keys[-1], 0, 1.0, 1.0
    member = first_from(members, 0)
    while member >= 0:
        counter.members[length] = member
        key, length, cells = key ^ keys[member], length + 1, cells * sizes[member]
        inflation = max(inflation, terms.inflation[member])
        member = first_from(members, member + 1)
    # Further categories come first, since they all use one split of the rows.
    split = NOT_SPLIT
    for sharing in (True, False):
        x = first_from(wanted, 0)
        while x >= 0:
            larger = cells * sizes[x]
            if sharing == (0 < larger <= terms.most_cells and not contains(members, x)):
                scores[x] = cache_get(cache, key ^ keys[x])
                if scores[x] == UNKNOWN:
                    if sharing:
                        split = count(counter, length, x, split)
                        scores[x] = _table_score(counter.table, int(larger), terms)
                        scores[x] -= _gap_penalty(
                            terms, max(inflation, terms.inflation[x]), larger - 1
                        )
                    else:
                        scores[x] = _set_score(counter, numbers, terms, members, x)
                    cache_put(cache, key ^ keys[x], scores[x])
            x = first_from(wanted, x + 1)


@subroutine
def _set_score(
    counter: CountIndex, numbers: Moments, terms: ScoreTerms, members: Words, toggled: int
) -> int:
    """Score any set: numbers are normal within the categories' cells, with one covariance.

    This is the homogeneous conditional Gaussian model. With only categories it is a table of
    counts, and with only numbers a multivariate normal.
    """
    key, length, width, cells, rows = terms.keys[-1], 0, 0, 1.0, len(counter.row_cells)
    inflation = 1.0
    flip(members, toggled)
    column = first_from(members, 0)
    while column >= 0:
        inflation = max(inflation, terms.inflation[column])
        if counter.sizes[column]:
            counter.members[length] = column
            key, length, cells = key ^ terms.keys[column], length + 1, cells * counter.sizes[column]
        else:
            numbers.picked[0, min(width, LARGEST_SET - 1)] = numbers.places[column]
            width += 1
        column = first_from(members, column + 1)
    flip(members, toggled)
    if cells > terms.most_cells or length + width > LARGEST_SET:
        return TOO_LARGE
    if width and cells * (width + 1) + width > rows:
        return TOO_LARGE
    parameters = cells * width + width * (width + 1) / 2
    gap_penalty = _gap_penalty(terms, inflation, cells - 1 + parameters)
    if not width:
        counter.table[0] = rows
        if length:
            count(counter, length - 1, counter.members[length - 1], NOT_SPLIT)
        return _table_score(counter.table, int(cells), terms) - gap_penalty
    for i in range(width):
        for j in range(i + 1):
            numbers.within[i, j] = numbers.covariance[numbers.picked[0, i], numbers.picked[0, j]]
    if length:
        categories = _pool(counter, numbers, terms, key, length, int(cells), width)
    else:
        counter.table[0] = rows
        categories = _table_score(counter.table, 1, terms)
    total = -rows / 2 * _log_determinant(numbers.within, width) - terms.parameter * parameters
    return int(categories + int(UNIT * total) - gap_penalty)


@subroutine
def _gap_penalty(terms: ScoreTerms, inflation: float, parameters: float) -> int:
    return int(UNIT * terms.parameter * (inflation - 1) * parameters)


@subroutine
def _table_score(table: NDArray[np.int32], cells: int, terms: ScoreTerms) -> int:
    """Score counts by penalised likelihood (Schwarz 1978) or by BDeu (Heckerman et al. 1995)."""
    total = 0
    if terms.equivalent_sample_size:
        prior = terms.equivalent_sample_size / cells
        for cell in range(cells):
            if table[cell]:
                key = cells * _SCATTER + 2 * table[cell]
                term = cache_get(terms.gammas, key)
                if term == UNKNOWN:
                    term = int(UNIT * (math.lgamma(table[cell] + prior) - math.lgamma(prior)))
                    cache_put(terms.gammas, key, term)
                total += term
        return total
    for cell in range(cells):
        total += terms.n_log_n[table[cell]]
    return total - int(UNIT * terms.parameter) * cells


@subroutine
def _pool(
    counter: CountIndex,
    numbers: Moments,
    terms: ScoreTerms,
    key: int,
    length: int,
    cells: int,
    width: int,
) -> int:
    """Take the spread between some categories' cells out of ``within``, and score their counts."""
    values, _, _, sums, directory, row_cells, picked, within = numbers
    rows, mask = len(row_cells), len(directory) - 2
    if directory[-1, 0] + cells * (1 + width) > len(sums):
        for slot in range(len(directory)):
            directory[slot, 0] = 0
    slot = key & mask
    if directory[slot, 0] != key:
        start = directory[-1, 0]
        count(counter, length - 1, counter.members[length - 1], NOT_SPLIT)
        for cell in range(cells):
            sums[start + cell] = 1 / (max(counter.table[cell], 1) * rows)
        directory[slot, 0], directory[slot, 1], directory[-1, 0] = key, start, start + cells
        directory[slot, 2] = _table_score(counter.table, cells, terms)
    weights, score = np.uint64(directory[slot, 1]), directory[slot, 2]
    for i in range(width):
        place = picked[0, i]
        sums_key = key + (1 + place) * (_SCATTER + 1)
        slot = sums_key & mask
        if directory[slot, 0] != sums_key:
            if directory[-1, 1] != key:
                split_rows(counter, length, row_cells)
            start = directory[-1, 0]
            directory[slot, 0], directory[slot, 1] = sums_key, start
            directory[-1, 0], directory[-1, 1] = start + cells, key
            for cell in range(cells):
                sums[start + cell] = 0.0
            for row in range(rows):
                sums[np.uint64(start + row_cells[row])] += values[place, row]
        picked[1, i] = directory[slot, 1]
        for j in range(i + 1):
            one, other, between = np.uint64(picked[1, i]), np.uint64(picked[1, j]), 0.0
            for cell in range(np.uint64(cells)):
                between += sums[weights + cell] * sums[one + cell] * sums[other + cell]
            within[i, j] -= between
    return int(score)


@subroutine
def _log_determinant(matrix: Floats, width: int) -> float:
    """Factor a covariance matrix in place as L D L', from its first ``width`` rows' lower part."""
    product = 1.0
    for i in range(width):
        pivot = matrix[i, i] + RIDGE
        for j in range(i):
            entry = matrix[i, j]
            for k in range(j):
                entry -= matrix[k, i] * matrix[j, k]
            matrix[j, i], matrix[i, j] = entry, entry * matrix[j, j]
            pivot -= entry * matrix[i, j]
        pivot = max(pivot, RIDGE)
        matrix[i, i] = 1 / pivot
        product *= pivot
    return math.log(product)
