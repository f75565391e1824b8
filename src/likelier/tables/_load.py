"""From a path, a data frame or an array to one typed Polars frame."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, TypeAlias

import polars as pl

from likelier.core import LikelierError, check_not_forked, choose, listed, option

from . import _text
from ._limits import LONGEST_CELL, check_cells, check_width
from ._options import DateOrder, TableOptions
from ._parse.infer import ColumnParser
from ._parse.labels import labels
from ._read.detect import open_source
from ._read.frames import to_frame
from ._read.parquet import Parquet
from ._read.source import Batch, Source, without_gaps
from ._text import shorten

TableLike: TypeAlias = Any
"""A path, any data frame, a mapping of columns, a list of rows, a matrix or a :class:`Loaded`."""


@dataclass(frozen=True)
class Loaded:
    """A typed frame, with where it came from and what was guessed in reading it.

    Attributes:
        declared: The columns whose kind the user gave, which are never taken for ids.
        written: The original text of columns such as dates and prices.
        encodings: The columns that have been encoded, so that no later learner does it again.
    """

    frame: pl.DataFrame
    name: str = "the table"
    notes: tuple[str, ...] = ()
    declared: frozenset[str] = frozenset()
    written: Mapping[str, pl.Series] = field(default_factory=dict, repr=False)
    encodings: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def file_name(self) -> str:
        """The name without its folders, for a title."""
        return PurePath(self.name).name

    def without(self, *names: str) -> "Loaded":
        """Leave some columns out, and keep what is known of the others."""
        kept = [name for name in self.frame.columns if name not in names]
        rest = replace(self, frame=_taken(self.frame, kept))
        rest.encodings.update({n: self.encodings[n] for n in kept if n in self.encodings})
        return rest


def read_table(
    path: str | os.PathLike[str],
    *,
    query: str | None = None,
    columns: Sequence[str] = (),
    ignore: Sequence[str] = (),
    categories: Sequence[str] = (),
    numbers: Sequence[str] = (),
    times: Sequence[str] = (),
    missing: Sequence[str] = (),
    not_missing: Sequence[str] = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    date_order: DateOrder | None = None,
    header: int | None = None,
    footer: int | None = None,
) -> pl.DataFrame:
    r"""Read a table as it was saved, typing each column by all of its cells.

    What had to be guessed comes as warnings, and an option overrides each guess.

    Args:
        path: CSV, TSV, xlsx, Parquet, JSON Lines or ARFF, plain, gzip or zip; ``"-"`` is
            standard input. Or a database: a SQLite file or a SQLAlchemy URL.
        query: The SELECT to run on a database, or the name of the table to read.
        columns: Read only these columns.
        ignore: Leave these columns out.
        categories: Read these columns as text, whatever they look like.
        numbers: Read these columns as numbers; other text in them becomes a gap.
        times: Read these columns as times, such as 20240131 or seconds since 1970.
        missing: Further spellings of a gap.
        not_missing: Usual spellings of a gap, such as ``"NA"``, that are values here.
        sheet: A workbook's sheet, by name or by number from 1, or a file within a zip.
        encoding: The text's encoding, such as ``"cp1252"``.
        separator: The character between cells.
        decimal: The decimal mark, ``"."`` or ``","``.
        date_order: How to read 01/02/03: ``"dmy"``, ``"mdy"`` or ``"ymd"``.
        header: The line that names the columns, from 1, or 0 if none does.
        footer: How many rows at the end are totals or remarks, blank rows aside.

    Raises:
        LikelierError: If the file is damaged, ambiguous or past a limit.

    Example:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "agents.csv")
        ...     _ = path.write_text("agent;height\n007;1,83\n008;NA\n")
        ...     read_table(path, decimal=",").rows()
        [('007', 1.83), ('008', None)]
    """
    options = TableOptions(
        query=query,
        columns=columns,
        ignore=ignore,
        categories=categories,
        numbers=numbers,
        times=times,
        missing=missing,
        not_missing=not_missing,
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        date_order=date_order,
        header=header,
        footer=footer,
    )
    loaded = load_table(path, options)
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    return loaded.frame


def load_table(
    table: TableLike,
    options: TableOptions | None = None,
    *,
    query: str | None = None,
    needed: Sequence[str] = (),
) -> Loaded:
    """Read or convert whatever a user calls a table.

    A file's text is typed; a table in memory keeps the types that it has. ``query`` stands for
    the option of that name, and the ``needed`` columns stay whatever the options select.

    Example:
        >>> load_table([{"size": 1.5, "kind": "a"}, {"kind": "b"}]).frame.rows()
        [(1.5, 'a'), (None, 'b')]
    """
    check_not_forked()
    if query is not None:
        options = replace(options or TableOptions(), query=query)
    if isinstance(table, str | os.PathLike):
        options = options or TableOptions()
        return _from_source(open_source(table, options), options, needed)
    if options is not None:
        options.refuse_query("a table in memory")
    if isinstance(table, Loaded):
        return table
    frame = to_frame(table)
    check_width(frame.width, "The table")
    if options is None:
        return Loaded(frame)
    frame = _taken(frame, _selected(frame.columns, options, needed, "the table"))
    return _typed(frame, options, ColumnParser("the table", options), guess=())


def _from_source(source: Source, options: TableOptions, needed: Sequence[str]) -> Loaded:
    names = _selected(source.names, options, needed, source.name)
    parser = ColumnParser(
        source.name, options, source.separator, None, source.unit, list(source.notes)
    )
    if isinstance(source, Parquet):
        check_cells(source.height * len(names), source.name)
        return _typed(without_gaps(source.read(names), options.gaps), options, parser, guess=())
    batches = _whole(source, names)
    text = pl.concat([batch.frame for batch in batches], rechunk=True)
    parser.lines = pl.concat([batch.lines for batch in batches])
    parser.notes += [note for batch in batches for note in batch.notes if note not in parser.notes]
    if empty := sum(batch.empty for batch in batches):
        parser.notes.append(_text.skipped_empty_rows(empty))
    # A separator at either end of each line makes a column with no name and no values.
    spare = [name for name in source.unnamed if name in names and not text[name].count()]
    text = _taken(text, [name for name in names if name not in spare])
    return _typed(text, options, parser, guess=set(names) - source.categories)


def _whole(source: Source, names: Sequence[str]) -> list[Batch]:
    """Read every batch, stopping at the first bad row or as soon as the size is seen."""
    batches, rows = [], 0
    for batch in source.batches(names):
        if len(batch.ragged):
            line, problem, text = batch.ragged.row(0)
            for note in batch.notes:
                if note.key == "tables.cut_last_line" and note.facts["line"] == line:
                    raise LikelierError(note)
            fix = "Correct that line"
            if source.separator:
                flags = map(source.options.option, ("separator", "header", "footer"))
                fix += (
                    ": a cell that holds the separator needs quotes. If the file's layout was "
                    f"misjudged, pass {listed(flags, last='or')}"
                )
            raise LikelierError(
                f"{source.name}, {source.unit} {line} {problem}: {shorten(text)!r}. {fix}."
            )
        _check_lengths(batch, source)
        rows += batch.frame.height
        check_cells(rows * len(names) / max(batch.done, 0.001), source.name)
        batches.append(batch)
    return batches


def _check_lengths(batch: Batch, source: Source) -> None:
    if batch.frame.estimated_size() <= LONGEST_CELL:
        return
    for longest in batch.frame.select(pl.all().str.len_bytes().max()):
        if (longest[0] or 0) > LONGEST_CELL:
            line = batch.lines[batch.frame[longest.name].str.len_bytes().arg_max() or 0]
            raise LikelierError(
                f"{source.name}, {source.unit} {line}, column {shorten(longest.name)!r} has a cell "
                f"of {longest[0]:,} bytes, and the limit is {LONGEST_CELL:,}. Look for a stray "
                f"quote, or leave the column out with {source.options.option('ignore')}."
            )


def _typed(
    frame: pl.DataFrame, options: TableOptions, parser: ColumnParser, guess: set[str] | tuple[()]
) -> Loaded:
    """Give columns the kinds that the user declared, and guess those of the others in ``guess``."""
    if not guess and options.missing:
        frame = _without(frame, options.missing)
    readers = {"categories": labels, "numbers": parser.numbers, "times": parser.times}
    declared: dict[str, str] = {}
    for kind in readers:
        for name in _resolved(getattr(options, kind), frame.columns, parser.name):
            if declared.setdefault(name, kind) != kind:
                both = f"{option(declared[name])} and {option(kind)}"
                raise LikelierError(f"Column {name!r} is in both {both}. Take it out of one.")
    columns = {column.name: column for column in frame}
    text = _taken(frame, [name for name in columns if name in guess and name not in declared])
    columns |= {column.name: column for column in parser.guess(text)}
    columns |= {name: readers[kind](columns[name]) for name, kind in declared.items()}
    kept = frozenset(name for name, kind in declared.items() if kind != "times")
    typed = pl.DataFrame(list(columns.values()))
    return Loaded(typed, parser.name, tuple(parser.notes), kept, parser.written)


def _without(frame: pl.DataFrame, missing: Sequence[str]) -> pl.DataFrame:
    """Make gaps of some values, such as -999, in columns that already have their types."""
    return pl.DataFrame(
        [column.clone().scatter(labels(column).is_in(missing).arg_true(), None) for column in frame]
    )


def _taken(frame: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    # From a generator, Polars would stack each thousand columns below the last.
    return pl.DataFrame([frame[name] for name in names])


def _selected(
    names: Sequence[str], options: TableOptions, needed: Sequence[str], table: str
) -> list[str]:
    required = set(_resolved(needed, names, table))
    ignored = set(_resolved(options.ignore, names, table))
    if clash := required & ignored:
        raise LikelierError(f"Column {min(clash)!r} is needed. Take it out of {option('ignore')}.")
    wanted = required.union(_resolved(options.columns, names, table) or names)
    wanted.update(_resolved((*options.categories, *options.numbers, *options.times), names, table))
    if not (selected := [name for name in names if name in wanted and name not in ignored]):
        raise LikelierError(
            f"No column of {table} is left. Check {option('columns')} and {option('ignore')}."
        )
    return selected


def _resolved(given: Sequence[str], names: Sequence[str], table: str) -> list[str]:
    """Match names as a user types them; ``a,b`` is two, unless a column has that very name."""
    known = {name.casefold() for name in names} if given else set()
    parts = [[item] if item.strip().casefold() in known else item.split(",") for item in given]
    return [choose(name, names, f"column of {table}") for part in parts for name in part if name]
