"""A table's cells as the page needs them: text to show, and a value to sort and export by."""

import math
from collections.abc import Iterator
from datetime import date
from numbers import Integral, Real
from typing import NamedTuple

from likelier.core import Table

MOST_ROWS = 5000
# A column with a longer cell is prose, which wraps; any other stays on one line.
_LONGEST_LABEL = 32


class Cell(NamedTuple):
    """What is shown, and the full value behind it: a number as JavaScript reads it, or a time."""

    text: str
    number: str | None = None
    time: str | None = None
    share: float | None = None
    prose: bool = False


def table_cells(table: Table) -> Iterator[list[Cell]]:
    """Yield the rows that a page holds."""
    texts = table.cells(MOST_ROWS)
    prose = [max(map(len, column)) > _LONGEST_LABEL for column in zip(*texts, strict=True)]
    columns = list(zip(table.columns, table.numeric(), prose, strict=True))
    for row, line in zip(table.rows, texts, strict=False):
        cells = []
        for (name, numeric, wraps), value, text in zip(columns, row, line, strict=True):
            if numeric and text:
                share = float(value) if name == table.bars else None
                cells.append(Cell(text, number=_number(value), share=share))
            else:
                time = value.isoformat() if isinstance(value, date) else None
                cells.append(Cell(text, time=time, prose=wraps))
        yield cells


def _number(value: Real) -> str:
    if isinstance(value, Integral):
        return str(int(value))
    number = float(value)
    return f"{number:.12g}" if math.isfinite(number) else f"{number}".replace("inf", "Infinity")
