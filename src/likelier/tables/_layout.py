"""Telling titles, the header, a row of units and footers from the data."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from likelier.core import LikelierError, counted

from ._formulas import unshielded_names
from ._spellings import looks_like_time

_Kind = Literal["gap", "number", "time", "text"]
_NUMBER = re.compile(r"[-+−(]?[$€£]?(\d[\d.,' ]*|[.,]\d+)([eE][-+]?\d+)?[)%]?")
_CLOCK = re.compile(r"\d+:\d\d(:\d\d([.,]\d+)?)?( ?[AP]M)?")
_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|totale|totaal|totalt|sum|summe|somme|gesamt|итого|合计|合計)\b", re.I
)
_MOST_TITLES = 60
_SAMPLE_ROWS = 20


class Row(NamedTuple):
    """A row of a file's head."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many cells hold something."""
        return len(self.cells) - self.cells.count("")

    def __str__(self) -> str:
        return shorten(", ".join(filter(None, self.cells)))


@dataclass(frozen=True)
class Layout:
    """Where the data of a file start, and what its columns are called.

    Attributes:
        header: The header as it is written, or nothing if the file has none.
        first_line: The first line that may hold data.
        fewest: The fewest cells that a row may have.
        typed: The columns that hold numbers or times, by position.
        footers: Whether remarks or totals may follow the data.
    """

    names: tuple[str, ...]
    header: tuple[str, ...]
    first_line: int
    fewest: int
    typed: frozenset[int] = frozenset()
    notes: tuple[str, ...] = ()
    footers: bool = True


def find_layout(head: Sequence[Row], gaps: Collection[str], header: int | None = None) -> Layout:
    """Find the header among a file's first rows, unless ``header`` gives its line."""
    rows = [row for row in head if row.filled and row.line >= (header or 0)]
    if not rows or (header and rows[0].line != header):
        raise LikelierError(f"--header names line {header}, which holds no names.")
    body = _Body(rows, gaps)
    at, named = body.find_start(head) if header is None else (0, header > 0)
    notes = []
    if at:
        notes.append(f"Skipped {counted(at, 'line')} above the table, starting {str(rows[0])!r}.")
    if not named:
        if header is None:
            notes.append(
                f"Line {rows[at].line} looks like data, so the columns are named column_1 and so "
                f"on. If it is the header, pass --header {rows[at].line}."
            )
        names = unique_names([""] * body.width)
        return Layout(names, (), rows[at].line, body.width, body.typed, tuple(notes))
    cells, last = body.aligned(rows[at].cells), rows[at]
    if at + 2 < len(rows) and header is None and body.is_units(rows[at + 1]):
        last = rows[at + 1]
        notes.append(
            f"Skipped line {last.line}, which looks like units: {str(last)!r}. "
            f"If it is data, pass --header {rows[at].line}."
        )
    names = unique_names(unshielded_names(cells))
    return Layout(names, tuple(cells), last.line + 1, len(names), body.typed, tuple(notes))


def unique_names(header: Iterable[str]) -> tuple[str, ...]:
    """Name unnamed columns by position, and number the names that repeat."""
    wanted = [name or f"column_{at}" for at, name in enumerate(header, 1)]
    taken, copies, names = set(wanted), Counter[str](), []
    for name in wanted:
        copies[name] += 1
        if copies[name] > 1:
            while f"{name}_{copies[name]}" in taken:
                copies[name] += 1
            name = f"{name}_{copies[name]}"
            taken.add(name)
        names.append(name)
    return tuple(names)


def is_footer(cells: Sequence[str], layout: Layout, *, after_blank: bool) -> bool:
    """Tell whether one of a file's last rows is a remark or a total, rather than data."""
    filled = [(at, cell) for at, cell in enumerate(cells) if cell]
    at, first = filled[0]
    if len(layout.names) == 1:
        return first.startswith("```")
    if _kind(first) != "text":
        return False
    short = len(cells) < layout.fewest
    if len(filled) == 1 and at == 0:
        return short or (len(cells) > 2 and (" " in first or after_blank))
    if _TOTAL.match(first):
        sums = all(_kind(cell) != "text" for _, cell in filled[1:])
        return short or (sums and (at in layout.typed or bool(_TOTAL.fullmatch(first.strip(":")))))
    return after_blank and len(filled) <= 2 and (short or at in layout.typed)


def shorten(text: str, most: int = 60) -> str:
    """Cut text to a length that a message can quote."""
    return text if len(text) <= most else f"{text[: most - 3]}..."


class _Body:
    """What the data of a file look like, judged from the later rows of its head."""

    def __init__(self, rows: Sequence[Row], gaps: Collection[str]) -> None:
        self.rows, self.gaps = rows, gaps
        widths = Counter(len(row.cells) for row in rows[len(rows) // 3 :])
        self.width = max(widths, key=lambda width: (widths[width], width))
        fitting = [row.cells for row in rows if len(row.cells) == self.width]
        self.sample = fitting[len(fitting) // 3 :] if len(fitting) != 2 else fitting[1:]
        self.used = [at for at in range(self.width) if any(row[at] for row in self.sample)]
        self.kinds: dict[int, _Kind] = {}
        for at in self.used:
            cells = [row[at] for row in self.sample[-_SAMPLE_ROWS:] if row[at] not in gaps]
            for kind, count in Counter(map(_kind, cells)).most_common(1):
                if kind != "text" and count > 0.6 * len(cells):
                    self.kinds[at] = kind
        self.typed = frozenset(self.kinds)

    def find_start(self, head: Sequence[Row]) -> tuple[int, bool]:
        """Return the row at which the table starts, and whether that row is a header."""
        if (at := self._after_preamble(head)) is not None:
            return at, True
        likely = None
        for at, row in enumerate(self.rows[:_MOST_TITLES]):
            if 2 * row.filled <= len(self.used) and not self._is_full(row):
                if row.filled > 1 and len(row.cells) == self.width and self._is_data(row):
                    return (at, False) if likely is None else (likely, True)
                likely = at if row.filled > 1 and likely is None and not at else likely
            elif self._is_data(row):
                return (at, False) if likely is None else (likely, True)
            elif self._is_full(row):
                sure = likely is None or self._contrasts(row) or self._is_title(self.rows[likely])
                return (at, True) if sure or likely is None else (likely, True)
            else:
                likely = at
        return likely or 0, True

    def aligned(self, header: list[str]) -> list[str]:
        """Allow for a separator that ends only the header, or only the rows."""
        if not any(header[self.width :]):
            header = header[: self.width]
        if len(header) > max(self.used, default=0):
            header = header + [""] * (self.width - len(header))
        return header

    def is_units(self, row: Row) -> bool:
        """Tell whether the row below the header describes the columns, as "kg" or "INTEGER" do."""
        cells = [(at, cell) for at, cell in enumerate(row.cells) if cell not in self.gaps]
        if len(row.cells) != self.width or any(_kind(cell) != "text" for _, cell in cells):
            return False
        over_numbers = [cell for at, cell in cells if at in self.kinds]
        if any(self._recurs(row, at) for at, _ in cells) or not over_numbers:
            return False
        return len(over_numbers) > 1 or len(cells) == 1 < self.width or over_numbers[0][0] in "[("

    def _after_preamble(self, head: Sequence[Row]) -> int | None:
        """Find a clear header below a blank line: export details above it can look like data."""
        for above, row in pairwise(head[:_MOST_TITLES]):
            if not above.filled and row.filled and self._is_full(row) and self._contrasts(row):
                at = self.rows.index(row)
                earlier = self.rows[:at]
                headed = any(self._is_full(r) and self._contrasts(r) for r in earlier)
                if not headed or (self.width == 2 and all(r.cells != row.cells for r in earlier)):
                    return at if at + 1 < len(self.rows) else None
        return None

    def _is_full(self, row: Row) -> bool:
        """Tell whether a row could name all columns; a data frame's index is often unnamed."""
        cells = self.aligned(row.cells)
        named = self.used[1:] or self.used
        return len(cells) == self.width and all(cells[at] for at in named)

    def _is_title(self, row: Row) -> bool:
        return 2 * row.filled <= len(self.used) or row.cells[0].startswith("#")

    def _contrasts(self, row: Row) -> bool:
        """Tell whether a row has words above most columns of numbers and times."""
        return 2 * len(self._misfits(row)) > len(self.kinds)

    def _misfits(self, row: Row) -> list[int]:
        return [
            at
            for at, cell in enumerate(row.cells)
            if at in self.kinds and cell not in self.gaps and _kind(cell) != self.kinds[at]
        ]

    def _is_data(self, row: Row) -> bool:
        if len(self.rows) == 1 or self._misfits(row):
            return len(self.rows) == 1 and 3 * _count_values(row) > row.filled > 2
        cells = {at: cell for at, cell in enumerate(row.cells[: self.width]) if cell}
        values = [cell for at, cell in cells.items() if at in self.kinds and cell not in self.gaps]
        words = [at for at in cells if at not in self.kinds]
        if words and 2 * sum(self._recurs(row, at) for at in words) > len(words) > 2 - len(values):
            return True
        # Years, or the 0, 1, 2 of a data frame, do name columns.
        counting = all(map(str.isdecimal, values)) and len(set(map(_step, pairwise(values)))) == 1
        return bool(values) and not (counting and _step((values[0], values[1])) > 0)

    def _recurs(self, row: Row, at: int) -> bool:
        return any(other[at] == row.cells[at] and other != row.cells for other in self.sample)


def _step(pair: tuple[str, str]) -> float:
    return float(pair[1]) - float(pair[0])


def _count_values(row: Row) -> int:
    return sum(_kind(cell) in ("number", "time") for cell in row.cells)


def _kind(cell: str) -> _Kind:
    if not cell:
        return "gap"
    if len(cell) > 50:
        return "text"
    if _NUMBER.fullmatch(cell):
        return "number"
    return "time" if _CLOCK.fullmatch(cell) or looks_like_time(cell) else "text"
