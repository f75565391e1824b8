"""Reports with a column for each interval, read as if they had a row for each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from likelier.tables import Batch, Piece, Source, labels, parse_numbers

from .._options import LogOptions
from .._schema.values import are_clocks, are_times, first_of_range, is_range, mostly
from .adapters import PART, Composite

COUNTS = "(calls)"
"""The column that the cells of the intervals become."""

_FEWEST_INTERVALS = 3
_FEWEST_HOURS = 6


@dataclass(frozen=True, kw_only=True)
class Unpivoted(Composite):
    """A row for each cell of the interval columns. The last two names are its time and its calls.

    Attributes:
        intervals: The time that each such column stands for.
    """

    wide: Source
    intervals: Mapping[str, str]

    def pieces(self, columns: Sequence[str], *, typed: bool = False) -> Iterator[Piece]:
        """Turn each piece of the wide source."""
        pieces = self.wide.pieces(self.wide.names, typed=typed)
        return (partial(self._batch, piece, columns) for piece in pieces)

    def locate(self, numbers: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Give the line on which each cell stands."""
        return pl.repeat(self.name, len(numbers), eager=True), numbers // PART

    def _batch(self, piece: Piece, columns: Sequence[str]) -> Batch:
        batch, width = piece(), len(self.intervals)
        cell = pl.int_range(len(batch.frame) * width, eager=True)
        row, column = cell // width, cell % width
        counts = pl.concat([labels(batch.frame[name]) for name in self.intervals])
        long = batch.frame.select(self.names[:-2])[row].with_columns(
            pl.Series(self.names[-2], list(self.intervals.values())).gather(column),
            counts.gather(column * len(batch.frame) + row).alias(COUNTS),
        )
        return replace(
            batch,
            frame=long.select(columns),
            lines=batch.lines.cast(pl.Int64).gather(row) * PART + column,
            ragged=batch.ragged.with_columns(pl.col("line") * PART),
        )


def as_long(source: Source, options: LogOptions) -> Source:
    """Turn a source if most of its columns are named by times and hold numbers."""
    intervals = _named_by_times(source.names)
    others = [name for name in source.names if name not in intervals]
    wide = others and len(intervals) >= max(_FEWEST_INTERVALS, len(others) - 2)
    if not wide or options.count or isinstance(source, Composite):
        return source
    cells = next(source.batches(list(intervals), typed=True)).frame
    if not mostly(parse_numbers(pl.concat(map(labels, cells)).drop_nulls())):
        return source
    time = "(interval)" if are_clocks(pl.Series(list(intervals.values()))) else "(date)"
    return Unpivoted(
        name=source.name,
        names=(*others, time, COUNTS),
        options=options,
        notes=source.notes,
        separator=source.separator,
        unit=source.unit,
        wide=source,
        intervals=intervals,
    )


def _named_by_times(names: Sequence[str]) -> dict[str, str]:
    """Find the names that are dates, times of day, ranges of these, or a run of hours."""
    hours = {name: int(name) for name in names if re.fullmatch(r"[0-9]{1,2}", name)}
    first, last = min(hours.values(), default=0), max(hours.values(), default=0)
    if _FEWEST_HOURS <= len(hours) == last - first + 1 and last <= 24:
        # Hours that run up to 24 are named by their ends.
        return {name: f"{hour - (last == 24):02}:00" for name, hour in hours.items()}
    timed = pl.Series(
        [n for n in names if re.search(r"(?i)\d[-:/. ]\w|\d ?[ap]m", n)], dtype=pl.String
    )
    times = first_of_range(timed) if is_range(timed) else timed
    if len(timed) < _FEWEST_INTERVALS or not (are_times(times) or are_clocks(times)):
        return {}
    return dict(zip(timed, times, strict=True))
