"""What the log step needs beyond narwhals: rows in order, and sums in parts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

import narwhals as nw
import numpy as np
import polars as pl

from .grouping import Way, grouped

Frame: TypeAlias = Any
"""A narwhals frame: an eager one on the default engine, a lazy one on Spark."""

_SPARE_ROWS = 1_000_000
_TIMES = 1 << 41  # half milliseconds in 34 years
_GOLDEN = -0x61C8_8646_80B5_83EB  # 2**64 over the golden ratio, which spreads close keys apart
_EXTREMES: dict[str, Way] = {"min_": "min", "max_": "max"}

COUNT = "(count)"
"""What :func:`aggregate` takes for a column of ones."""


class Ordered:
    """Rows in order within each value of a key, and expressions that look back along them.

    Spark has no row order, so there each expression is a window. An eager frame is sorted
    once, which is several times as fast.
    """

    def __init__(self, frame: Frame, key: str, order: Sequence[str]) -> None:
        self._key, self._order = key, list(order)
        self._sorted = isinstance(frame, nw.DataFrame)
        self.frame = nw.from_native(_sort(frame.to_native(), key, order)) if self._sorted else frame

    def previous(self, name: str) -> nw.Expr:
        """Give a column's value in the row before; it means nothing in a key's first row."""
        return self._along(nw.col(name).shift(1))

    def changes(self, *names: str) -> nw.Expr:
        """Mark a key's first row, and each row where one of these columns changes."""
        differs = [(nw.col(n) != self.previous(n)).fill_null(True) for n in (self._key, *names)]
        return nw.any_horizontal(*differs, ignore_nulls=False)

    def running_sum(self, name: str) -> nw.Expr:
        """Sum up to each row. The sum may run on from the key before."""
        return self._along(nw.col(name).cast(nw.Int64).cum_sum())

    def running_max(self, name: str) -> nw.Expr:
        """Give the key's largest value up to each row."""
        largest = nw.col(name).cum_max()
        return largest.over(self._key) if self._sorted else self._along(largest)

    def position(self) -> nw.Expr:
        """Give numbers that rise by one from row to row."""
        return self._along(nw.col(self._key).cum_count()).cast(nw.Int64)

    def _along(self, expression: nw.Expr) -> nw.Expr:
        return expression if self._sorted else expression.over(self._key, order_by=self._order)


def _sort(frame: pl.DataFrame, key: str, order: Sequence[str]) -> pl.DataFrame:
    """Bring each key's rows together, in order. Grouping is quicker than sorting the keys too."""
    if frame.width == 2 and frame[key].dtype == pl.UInt32:
        # A code and a time fit into one word, and words alone sort fastest of all.
        time, word = frame[order[0]], pl.col("word")
        least = cast(int, time.min() or 0)
        words = (frame[key].cast(pl.Int64) * _TIMES + (time - least)).sort().to_frame("word")
        code = (word // _TIMES).cast(pl.UInt32)
        return words.select(code.alias(key), ((word & (_TIMES - 1)) + least).alias(time.name))
    frame = frame.rechunk()  # gathering from several chunks takes four times as long
    if (ordered := _sort_by_words(frame, key, order)) is not None:
        return ordered
    within = frame.select(at=pl.arg_sort_by(order))
    by_key = within.group_by(frame[key].gather(within["at"])).all()
    return frame[by_key["at"].explode(empty_as_null=False)]


def _sort_by_words(frame: pl.DataFrame, key: str, order: Sequence[str]) -> pl.DataFrame | None:
    """Sort rows by a hashed key and a time, with two sorts of plain words; ``None`` if it cannot.

    Each word holds a row's place in its low bits, so no indirect sort is needed.
    """
    if order[0] != "start" or frame.is_empty():
        return None
    bits, times, keys = len(frame).bit_length(), frame["start"].to_numpy(), frame[key].to_numpy()
    mask, numbers, least = (1 << bits) - 1, np.arange(len(frame)), times.min()
    if int(times.max() - least).bit_length() + bits > 62:
        return None
    by_time = np.sort(times - least << bits | numbers) & mask
    words = np.sort(keys.take(by_time) * _GOLDEN & ~mask | numbers)
    places = by_time.take(words & mask)
    keys, times = keys.take(places), times.take(places)
    same = keys[1:] == keys[:-1]
    if not np.array_equal(same, words[1:] ^ words[:-1] | mask == mask):
        return None  # two keys share their high bits
    tied = same & (times[1:] == times[:-1])
    at = np.flatnonzero(np.append(tied, False) | np.append(False, tied))
    ties = frame[places[at], list(order[1:])].with_columns(
        run=np.cumsum(~np.append(False, tied)[at])
    )
    places[at] = places[at][ties.select(pl.arg_sort_by("run", *order[1:])).to_series().to_numpy()]
    rest: pl.DataFrame = frame.drop(key, "start")[places]
    return rest.with_columns(pl.Series(key, keys), start=times).select(frame.columns)


@dataclass(frozen=True)
class Aggregate:
    """Aggregates of a part of the log, which combine with those of other parts by ``keys``.

    Columns named ``min_...`` and ``max_...`` combine as they say, and all others are summed.
    Without keys, the parts' rows are put end to end.
    """

    frame: Frame
    keys: tuple[str, ...] = ()


Aggregates: TypeAlias = Mapping[str, Aggregate]
Totals: TypeAlias = dict[str, pl.DataFrame]


def aggregate(frame: Frame, keys: Sequence[str], **columns: str) -> Aggregate:
    """Aggregate some columns of one part of the log, each as its new name says."""
    ways = {new: (old, "len" if old == COUNT else _way(new)) for new, old in columns.items()}
    return Aggregate(grouped(frame, keys, ways), tuple(keys))


def add_up(parts: Iterable[Aggregates]) -> Totals:
    """Combine the parts' eager aggregates, in memory that follows the size of the answer."""
    piles: dict[str, list[pl.DataFrame]] = {}
    keys: dict[str, tuple[str, ...]] = {}
    for part in parts:
        for name, piece in part.items():
            keys[name] = piece.keys
            pile = piles.setdefault(name, [])
            pile.append(piece.frame.to_native().cast({pl.UInt32: pl.Int64}))
            if sum(map(len, pile)) > 3 * len(pile[0]) + _SPARE_ROWS:
                pile[:] = [combine(pl.concat(pile), piece.keys)]
    return {name: combine(pl.concat(piles.pop(name)), keys[name]) for name in keys}


def combine(frame: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Combine aggregates, by the rule of :class:`Aggregate`."""
    if not keys:
        return frame
    ways = {name: (name, _way(name)) for name in frame.columns if name not in keys}
    return cast(pl.DataFrame, grouped(nw.from_native(frame), keys, ways).to_native())


def _way(name: str) -> Way:
    return _EXTREMES.get(name[:4], "sum")
