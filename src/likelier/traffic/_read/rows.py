"""Reading a log piece by piece, and accounting for each row. Spark's workers run this code too."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import narwhals as nw
import polars as pl

from likelier.tables import Batch, Piece, Source, labels

from .._engines.frames import COUNT, Aggregates, Frame, aggregate
from .._formats import FILE
from .._measure.merge import DETAILS
from .._schema.schema import Input, Schema
from .._units import DAY
from ._text import Reason, reason
from .adapters import locate
from .cells import FINGERPRINT, ROW, Fault, hashed, parse_cells

Bundle: TypeAlias = list[tuple[Input, Piece]]
"""Pieces that are typed together, so that many small files cost little more than one."""

Batches: TypeAlias = Sequence[tuple[Input, Batch]]

LINES = 1 << 40  # a row's number is its source's times this, plus its line
RANK_DIGITS = 19

_BUNDLE_BYTES = 4_000_000
_SHOWN_CHARACTERS = 60
_REASON = {"why": pl.String, "reason": pl.String, "used": pl.Boolean}
_REMARKS = {"row": pl.Int64, "value": pl.String} | _REASON
_DIGEST = _REASON | {"rows": pl.Int64, "min_example": pl.String, "min_value": pl.String}


class Typed(NamedTuple):
    """What came of some batches.

    Attributes:
        rows: The rows that can be used.
        remarks: The ``row`` and ``value`` of each row with a fault, its ``reason`` in words and
            as the key ``why``, and whether it is ``used`` even so.
    """

    rows: pl.DataFrame
    remarks: pl.DataFrame


@dataclass(frozen=True)
class RowReader:
    """Types the pieces of a log, on any thread or machine."""

    schema: Schema

    def columns(self, *, callers: bool) -> list[str]:
        """Name the columns that merging needs, with the callers' names or if possible without."""
        schema = self.schema
        facts = schema.facts - (set() if schema.priority else {"priority"})
        parties = ("event", "caller") if callers or "event" in facts else ()
        more = [name for name in (*DETAILS, *parties) if name in facts]
        return ["start", "duration", "group", "site", "row", "key", "fingerprint", *more]

    def wanted(self, each: Input) -> Sequence[str]:
        """Name the columns to read from a source."""
        return each.source.names if self._whole_rows else list(dict.fromkeys(each.names.values()))

    def bundles(self, inputs: Iterable[Input]) -> Iterator[Bundle]:
        """Cut large sources into pieces, and put small ones together."""
        bundle: Bundle = []
        weight = 0
        for each in inputs:
            small = each.source.separator and 0 < each.size < _BUNDLE_BYTES / 20
            for piece in each.source.pieces(self.wanted(each), typed=True):
                if not small:
                    yield [(each, piece)]
                    continue
                bundle.append((each, piece))
                weight += each.size
                if weight > _BUNDLE_BYTES:
                    yield bundle
                    bundle, weight = [], 0
        if bundle:
            yield bundle

    def read(self, bundle: Bundle) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return a bundle's usable rows, and a digest of the remarks on it."""
        batches = [(each, piece()) for each, piece in bundle]
        rows, remarks = self.typed(batches)
        return rows, _digest(remarks, batches)

    def typed(self, batches: Batches) -> Typed:
        """Type some batches, and account for each of their rows."""
        cells = pl.concat([self._cells(*pair) for pair in batches]).rechunk()
        form = self.schema.form
        cells = cells if form.not_rows is None else cells.filter(~form.not_rows)
        cells = cells.with_columns(**form.derived)
        rows, faults = parse_cells(cells, self.schema)
        remarks = [pl.DataFrame(schema=_REMARKS)]
        remarks += [_ragged(each, batch) for each, batch in batches if len(batch.ragged)]
        usable = pl.repeat(True, len(rows), eager=True)
        for fault in faults:
            if fault.rows.any():
                failing = fault.rows.fill_null(False) & usable
                usable = usable if fault.used else usable & ~failing
                remarks.append(_remarks(cells.filter(failing), fault))
        return Typed(rows if usable.all() else rows.filter(usable), pl.concat(remarks))

    @property
    def _whole_rows(self) -> bool:
        """Whether every cell is needed, to tell a copy of a row from a like one."""
        return self.schema.form.whole_rows and self.schema.rules.by is not None

    def _cells(self, each: Input, batch: Batch) -> pl.DataFrame:
        """Give a batch the columns and names of the schema."""
        frame, form = batch.frame, self.schema.form
        blank = partial(pl.Series(dtype=pl.String).clear, len(frame))
        cells = {n: frame[each.names[n]] if n in each.names else blank() for n in self.schema.cells}
        if form.derived or form.not_calls or form.doubtful:
            cells = {name: labels(column) for name, column in cells.items()}
        if form.derived or self.schema.is_report:
            cells[FILE] = locate(each.source, batch.lines)[0]
        cells[ROW] = batch.lines.cast(pl.Int64) + each.number * LINES
        if self._whole_rows:
            plain = [name for name, dtype in frame.schema.items() if not dtype.is_nested()]
            cells[FINGERPRINT] = hashed(*(frame[name] for name in sorted(plain, key=str.casefold)))
        return pl.DataFrame(cells)


def census(rows: Frame, digest: Frame, schema: Schema) -> Aggregates:
    """Count what must be known before merging: the days, groups and sites, and the remarks."""
    marked = {"wait": "wait" in schema.facts, "priority": bool(schema.priority)}
    marks = {name: (nw.col(name) > 0).cast(nw.Int64) for name, has in marked.items() if has}
    days = rows.select("start", "offset", day=nw.col("start") // DAY, **marks)
    daily = {"min_start": "start", "max_start": "start"} | {name: name for name in marks}
    remarked = {name: name for name in _DIGEST if name not in _REASON}
    return {
        "days": aggregate(days, ["day", "offset"], rows=COUNT, **daily),
        "groups": aggregate(rows, ["group", *{"label"} & schema.facts], rows=COUNT),
        "sites": aggregate(rows, ["site"], rows=COUNT),
        "remarks": aggregate(digest, list(_REASON), **remarked),
    }


def place(source: Source, number: int) -> str:
    """Say where a row stands."""
    (file,), (line,) = locate(source, pl.Series([number]))
    return str(file) if line is None else f"{file}, {source.unit} {line}"


def _ragged(each: Input, batch: Batch) -> pl.DataFrame:
    why = reason("ragged") if each.source.separator else reason("unreadable_row", each.source.unit)
    row = pl.col("line") + each.number * LINES
    return batch.ragged.select(row=row, value="text", **_as_columns(why), used=False)


def _remarks(failing: pl.DataFrame, fault: Fault) -> pl.DataFrame:
    shown = [pl.lit(labels(failing[name])) for name in fault.columns] or [pl.lit("")]
    value = pl.concat_str(shown, separator=" ", ignore_nulls=True)
    return failing.select(row=ROW, value=value, **_as_columns(fault.reason), used=fault.used)


def _as_columns(why: Reason) -> dict[str, pl.Expr]:
    return {"why": pl.lit(why.key), "reason": pl.lit(why.words)}


def _digest(remarks: pl.DataFrame, batches: Batches) -> pl.DataFrame:
    """Count the rows of each reason, and give an example that sorts by its row's number.

    A batch's notes come as reasons that have no rows.
    """
    entries = [("", note, True, 0, "", "") for _, batch in batches for note in batch.notes]
    sources = {each.number: each.source for each, _ in batches}
    firsts = remarks.group_by(*_REASON).agg(pl.len(), pl.first("row", "value"))
    for key, words, used, rows, row, value in firsts.rows():
        shown = value[:_SHOWN_CHARACTERS] + "..." * (len(value) > _SHOWN_CHARACTERS)
        example = place(sources[row // LINES], row % LINES) + (f": {shown!r}" if shown else "")
        rank = f"{row:0{RANK_DIGITS}}"
        entries.append((key, words, used, rows, rank + example, rank + shown))
    return pl.DataFrame(entries, _DIGEST, orient="row")
