"""Reading CSV, TSV and their kin."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.core import counted

from ._formulas import unshielded
from ._layout import Layout, Row, find_layout, is_footer, shorten
from ._limits import check_width
from ._options import ReadOptions
from ._records import Records, whole_records
from ._source import Batch, EmptyFile, Piece, Source, ragged_rows, trimmed
from ._text import Block, Lines, Text

# In order of preference: a comma is the likeliest to be part of a cell.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(rb'"?sep=([^"\n])"?\n')
_ONE_NUMBER = re.compile(rb"-?\d*(,\d+)?")
_HEAD_ROWS = 200
_HEAD_CELLS = 100_000
_MOST_FOOTERS = 10
_SMALLEST_LAST_BLOCK = 1 << 16


@dataclass(frozen=True, kw_only=True)
class Delimited(Source):
    """Rows of cells with a separator between them.

    Attributes:
        mark: The separator in ``text``, which for a sheet is of our own choosing.
    """

    text: Lines
    mark: str
    layout: Layout

    def pieces(self, columns: Sequence[str], *, typed: bool = False) -> Iterator[Piece]:
        """Cut the file between records."""
        position = {name: at for at, name in enumerate(self.names)}
        wanted = {name: position[name] for name in columns}
        parser = _Parser(self.name, self.mark, self.layout, self.options.gaps, wanted, self.unit)
        line = 1
        for block, last in _marking_last(whole_records(self.text.blocks(), self.mark)):
            # An encoding may be guessed late, where the text first stops being ASCII.
            notes = self.text.notes if last and isinstance(self.text, Text) else ()
            yield partial(parser.parse, block, line, last, notes)
            line += block.text.count(b"\n")

    def headerless(self, names: Sequence[str], *, fewest: int | None = None) -> Source:
        """Read every row as data under these names; a row may stop after ``fewest`` cells."""
        least = fewest or len(names)
        # What was skipped as a title stays skipped, unless it is as wide as a row.
        titles = next((at for at, row in enumerate(self.head) if _is_wide(row, least)), 0)
        layout = Layout(tuple(names), (), titles + 1, least, self.layout.typed)
        return replace(self, names=layout.names, headed=False, layout=layout, notes=())


def open_delimited(
    name: str, text: Lines, options: ReadOptions, *, sheet: bool = False
) -> Delimited:
    """Find the separator and the header from the first rows."""
    most = _HEAD_ROWS + (options.header or 0)
    start = _first_lines(text, most)
    hint = _EXCEL_HINT.match(start)
    hinted = hint[1].decode() if hint else None
    mark = "," if sheet else options.separator or hinted or _find_separator(start, options)
    head = _head(start, mark, most, by_row=sheet)[bool(hint) :]
    if not any(row.filled for row in head):
        raise EmptyFile(name)
    check_width(max(len(row.cells) for row in head), name)
    layout = find_layout(head, options.gaps, options.header)
    return Delimited(
        name=name,
        names=layout.names,
        unnamed=tuple(n for n, cell in zip(layout.names, layout.header, strict=False) if not cell),
        options=options,
        notes=layout.notes,
        headed=bool(layout.header),
        head=[row.cells for row in head],
        separator=None if sheet else mark,
        unit="row" if sheet else "line",
        text=text,
        mark=mark,
        layout=layout,
    )


def _first_lines(text: Lines, count: int) -> bytes:
    lines: list[bytes] = []
    for block in islice(text.blocks(), 2):
        lines += block.text.split(b"\n", count)[:-1]
        if len(lines) >= count:
            break
    return b"".join(line + b"\n" for line in lines[:count])


def _records(text: bytes, mark: str) -> Records:
    return Records(b"".join(block.text for block in whole_records([Block(text, 1)], mark)), mark)


def _head(start: bytes, mark: str, most: int, *, by_row: bool = False) -> list[Row]:
    records = _records(start, mark)
    count = min(len(records), most, 5 + int(np.searchsorted(records.widths.cumsum(), _HEAD_CELLS)))
    return [
        Row(1 + (at if by_row else int(records.lines[at])), records.cells(at))
        for at in range(count)
    ]


def _find_separator(start: bytes, options: ReadOptions) -> str:
    """Choose the separator that gives most rows one width, and a header of that width."""
    lines = start.split()
    if lines and b"," not in lines[0] and all(map(_ONE_NUMBER.fullmatch, lines[1:])):
        if len(lines) == len([line for line in start.split(b"\n") if line.strip()]):
            return ";"
    shares = {mark: _evenness(start, mark) for mark in _SEPARATORS if mark.encode() in start}
    best = max(shares.values(), default=0)
    if best < 0.5 and _evenness(start, " ") > 0.9 and _has_numbers(start, " ", options):
        return " "
    close = [mark for mark, share in shares.items() if share and share >= 0.8 * best]
    if len(close) > 1:
        close.sort(key=lambda mark: not _is_headed(start, mark, options))
    return close[0] if close else ","


def _evenness(start: bytes, mark: str) -> float:
    """Return the share of rows that have the commonest width above 1."""
    records = _records(start, mark)
    widths = records.widths[np.diff(records.bounds) > 1]
    return max(Counter(widths[widths > 1].tolist()).values(), default=0) / max(len(widths), 1)


def _trial(start: bytes, mark: str, options: ReadOptions) -> Layout | None:
    head = _head(start, mark, _HEAD_ROWS)
    return find_layout(head, options.gaps) if any(row.filled for row in head) else None


def _is_headed(start: bytes, mark: str, options: ReadOptions) -> bool:
    layout = _trial(start, mark, options)
    widths = Counter(_records(start, mark).widths.tolist())
    return layout is not None and len(layout.header) == widths.most_common(1)[0][0]


def _has_numbers(start: bytes, mark: str, options: ReadOptions) -> bool:
    layout = _trial(start, mark, options)
    return layout is not None and bool(layout.typed) and not any("above" in n for n in layout.notes)


def _is_wide(cells: Sequence[str], fewest: int) -> bool:
    return len(cells) >= fewest and sum(map(bool, cells)) > 2


def _marking_last(blocks: Iterator[Block]) -> Iterator[tuple[Block, bool]]:
    """Tell which block is the last, and see that it is long enough to hold all footers."""
    held = next(blocks, Block(b"", 1.0))
    for block in blocks:
        if len(block.text) < _SMALLEST_LAST_BLOCK and block.done == 1:
            held = Block(held.text + block.text, block.done)
        else:
            yield held, False
            held = block
    yield held, True


@dataclass(frozen=True)
class _Parser:
    """What it takes to parse any block of one file."""

    name: str
    mark: str
    layout: Layout
    gaps: frozenset[str]
    wanted: dict[str, int]
    unit: str

    def parse(self, block: Block, first_line: int, last: bool, notes: tuple[str, ...]) -> Batch:
        records = Records(block.text, self.mark)
        lines = first_line + (np.arange(len(records)) if self.unit == "row" else records.lines)
        data = lines >= self.layout.first_line
        for at in self._footers(records, data) if last and self.layout.footers else ():
            data[at] = False
            footer = str(Row(0, records.cells(at)))
            notes += (f"Skipped {self.unit} {lines[at]}, which looks like a footer: {footer!r}.",)
        fits = (records.widths >= self.layout.fewest) & (records.widths <= len(self.layout.names))
        misfits = np.flatnonzero(data & ~fits)
        ragged = [
            (int(lines[at]), self._problem(records.widths[at]), shorten(text.decode(), 500))
            for at in misfits[~records.blank(misfits)]
            if not (text := records.raw(at)).startswith(b"#")
        ]
        kept = np.flatnonzero(data & fits)
        frame = self._read(records.only(data & fits))
        if len(spare := self._not_data(frame, records, kept)):
            real = np.ones(len(kept), bool)
            real[spare] = False
            frame, kept = frame.filter(real), kept[real]
        return Batch(frame, pl.Series("line", lines[kept]), block.done, ragged_rows(ragged), notes)

    def _read(self, text: bytes) -> pl.DataFrame:
        if not text:
            return pl.DataFrame(schema=dict.fromkeys(self.wanted, pl.String))
        frame = pl.read_csv(
            text,
            has_header=False,
            separator=self.mark,
            schema={str(at): pl.String for at in range(len(self.layout.names))},
            columns=list(self.wanted.values()),
            missing_columns="insert",
            null_values=sorted(self.gaps),
        )
        frame.columns = list(self.wanted)
        if self._may_be_padded(text):
            frame = trimmed(frame, self.gaps)
        return frame.select(unshielded(pl.all())) if b"'" in text else frame

    def _may_be_padded(self, text: bytes) -> bool:
        spaces = [space for space in " \t" if space != self.mark]
        return b'"' in text or not text.isascii() or any(s.encode() in text for s in spaces)

    def _problem(self, width: int) -> str:
        fewest, most = self.layout.fewest, len(self.layout.names)
        expected = f"{fewest} to {most}" if fewest < most else most
        return f"has {counted(int(width), 'cell')}, not {expected}"

    def _footers(self, records: Records, data: NDArray[np.bool_]) -> list[int]:
        tail = np.flatnonzero(data)[-_HEAD_ROWS:]
        filled = tail[~records.blank(tail)].tolist()
        rows = {at: records.cells(at) for at in filled[-_MOST_FOOTERS - 1 :]}
        footers: list[int] = []
        for at in reversed(list(rows)[1:]):
            apart = filled[filled.index(at) - 1] < at - 1 or any(
                b - a > 1 for a, b in zip(filled[-4:], filled[-3:], strict=False) if b <= at
            )
            if not any(rows[at]) or not is_footer(rows[at], self.layout, after_blank=apart):
                break
            footers.append(at)
        return footers[::-1]

    def _not_data(
        self, frame: pl.DataFrame, records: Records, kept: NDArray[np.intp]
    ) -> NDArray[np.intp]:
        """Find the blank rows, and the headers that joining two files leaves."""
        first, header = frame.to_series(), self.layout.header
        empty = (
            first.is_null().arg_true().to_numpy().astype(np.intp) if first.has_nulls() else kept[:0]
        )
        spare = empty[records.blank(kept[empty])]
        if len(header) > 1 and (name := header[self.wanted[first.name]]):
            same = (first == name).arg_true().to_list()
            again = [at for at in same if tuple(records.cells(kept[at])) == header]
            spare = np.append(spare, np.array(again, np.intp))
        return spare
