"""Counting one set of categories against many further ones.

The rows are split by the set once. While its cells are few, each is a set of rows in bits, and a
count is an AND and a population count of 64 rows at a time. Past that, each row holds the number
of its cell.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likelier.core import subroutine

from .bitsets import Words, packed, popcount

MOST_CELLS = 1 << 18
NOT_SPLIT = 0
_IN_BITS, _IN_ROWS = 1, 2
_MOST_PASSES = 256
_MOST_BIT_STATES = 32
_VECTOR = 16


class CountIndex(NamedTuple):
    """Columns of categories, and one thread's room to count them.

    Attributes:
        codes: Columns by rows.
        sizes: Each column's number of states, or 0 if it holds numbers.
        bits: The rows of each state of each column of few states, and lastly all rows.
        starts: Where each column's states start in ``bits``.
        members: The columns of the set.
        cell_bits: The rows of each of its cells.
        cell_sizes: How many those are.
        row_cells: The cell of each row.
        table: The counts, with the last column changing fastest.
    """

    codes: NDArray[np.uint16]
    sizes: Words
    bits: Words
    starts: Words
    members: Words
    cell_bits: Words
    cell_sizes: Words
    row_cells: NDArray[np.uint32]
    table: NDArray[np.int32]

    @classmethod
    def of(cls, codes: NDArray[np.uint16], sizes: Words) -> "CountIndex":
        """Index some columns."""
        rows = codes.shape[1]
        indexed = np.where(sizes <= _MOST_BIT_STATES, sizes, 0)
        starts = np.cumsum(indexed) - indexed
        # Whole vectors of words leave the counting loop no slow remainder.
        bits = np.zeros((indexed.sum() + 1, -(-rows // (64 * _VECTOR)) * _VECTOR), np.int64)
        words = -(-rows // 64)
        for column, start, size in zip(codes, starts, indexed, strict=True):
            states = np.arange(size, dtype=np.uint16)[:, None]
            bits[start : start + size, :words] = packed(column == states)
        bits[-1, :words] = packed(np.ones(rows, np.bool_))
        return cls(
            codes,
            sizes,
            bits,
            starts,
            np.empty(len(sizes), np.int64),
            np.empty((_MOST_PASSES, bits.shape[1]), np.int64),
            np.empty(_MOST_PASSES, np.int64),
            np.empty(rows, np.uint32),
            np.empty(MOST_CELLS, np.int32),
        )

    def fork(self) -> "CountIndex":
        """Give another thread room of its own."""
        return CountIndex(*self[:4], *map(np.empty_like, self[4:]))


@subroutine
def count(counter: CountIndex, length: int, added: int, split: int) -> int:
    """Count the first ``length`` members and one more column into the table.

    Args:
        counter: Holds the members.
        length: How many of them to take.
        added: The further column.
        split: ``NOT_SPLIT``, or what the last call returned if the members are the same.
    """
    sizes, table, size = counter.sizes, counter.table, counter.sizes[added]
    cells, widest = 1, size
    for at in range(length):
        cells *= sizes[counter.members[at]]
        widest = max(widest, sizes[counter.members[at]])
    if cells * max(size - 1, 1) <= _MOST_PASSES and widest <= _MOST_BIT_STATES:
        if not split & _IN_BITS:
            _split_bits(counter, length)
        bits, cell_bits, start = counter.bits, counter.cell_bits, counter.starts[added]
        for cell in range(cells):
            left = counter.cell_sizes[cell]
            for state in range(size - 1):
                found = 0
                for word in range(bits.shape[1] if left else 0):
                    found += popcount(cell_bits[cell, word] & bits[start + state, word])
                table[cell * size + state] = found
                left -= found
            table[cell * size + size - 1] = left
        return split | _IN_BITS
    if not split & _IN_ROWS:
        split_rows(counter, length, counter.row_cells)
    codes, row_cells = counter.codes, counter.row_cells
    for cell in range(cells * size):
        table[cell] = 0
    for row in range(len(row_cells)):
        table[row_cells[row] * np.uint64(size) + codes[added, row]] += 1
    return split | _IN_ROWS


@subroutine
def split_rows(counter: CountIndex, length: int, row_cells: NDArray[np.uint32]) -> None:
    """Number each row's cell among those of the first ``length`` members."""
    codes = counter.codes
    for row in range(len(row_cells)):
        row_cells[row] = 0
    for at in range(length):
        member = counter.members[at]
        size = np.uint32(counter.sizes[member])
        for row in range(len(row_cells)):
            row_cells[row] = row_cells[row] * size + codes[member, row]


@subroutine
def _split_bits(counter: CountIndex, length: int) -> None:
    bits, cell_bits, cell_sizes = counter.bits, counter.cell_bits, counter.cell_sizes
    for word in range(bits.shape[1]):
        cell_bits[0, word] = bits[-1, word]
    cells, cell_sizes[0] = 1, len(counter.row_cells)
    for at in range(length):
        start, size = counter.starts[counter.members[at]], counter.sizes[counter.members[at]]
        cells *= size
        # Going down, no cell is overwritten before its parts are made.
        for part in range(cells - 1, -1, -1):
            whole, state, found = part // size, start + part % size, 0
            for word in range(bits.shape[1]):
                rows = cell_bits[whole, word] & bits[state, word]
                cell_bits[part, word] = rows
                found += popcount(rows)
            cell_sizes[part] = found
