"""Grouping rows by keys, without a hash table where the keys can number an array's cells."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, cast

import narwhals as nw
import numpy as np
import polars as pl
from numpy.typing import NDArray

Way: TypeAlias = Literal["min", "max", "sum", "any_value", "len", "n_unique"]

_REDUCERS = {"min": np.minimum, "max": np.maximum, "sum": np.add}
_MOST_CELLS_A_ROW = 2


def grouped(frame: Any, keys: Sequence[str], ways: Mapping[str, tuple[str, Way]]) -> Any:
    """Aggregate a narwhals frame, each new column as an old one and a way. Counts are Int64."""
    rows = frame.to_native()
    if isinstance(rows, pl.DataFrame) and (cells := _cells(rows, keys)) is not None:
        reduced = (rows[column] for column, way in ways.values() if way not in ("any_value", "len"))
        if all(map(_is_whole, reduced)):
            return nw.from_native(_by_cell(rows, keys, ways, cells))
    aggregates = {
        name: nw.len() if way == "len" else getattr(nw.col(column), way)()
        for name, (column, way) in ways.items()
    }
    counts = [name for name, (_, way) in ways.items() if way in ("len", "n_unique")]
    groups = frame.group_by(*keys).agg(**aggregates)
    return groups.with_columns(nw.col(counts).cast(nw.Int64)) if counts else groups


def _is_whole(column: pl.Series) -> bool:
    return column.dtype in (pl.Int64, pl.UInt32) and not column.has_nulls()


def _cells(rows: pl.DataFrame, keys: Sequence[str]) -> NDArray[np.int64] | None:
    """Number each row's combination of keys, if they are whole numbers that lie close together."""
    cells, count = np.zeros(len(rows), np.int64), 1
    for key in filter(pl.Series.count, map(rows.get_column, keys)):
        if not _is_whole(key):
            return None
        least = cast(int, key.min())
        width = cast(int, key.max()) - least + 1
        if (count := count * width) > _MOST_CELLS_A_ROW * len(rows):
            return None
        cells *= width
        cells += key.to_numpy()
        cells -= least
    return cells


def _by_cell(
    rows: pl.DataFrame,
    keys: Sequence[str],
    ways: Mapping[str, tuple[str, Way]],
    cells: NDArray[np.int64],
) -> pl.DataFrame:
    sizes = np.bincount(cells)
    filled, members = np.flatnonzero(sizes), np.zeros(len(sizes), np.uint32)
    members[cells] = np.arange(len(cells), dtype=np.uint32)

    def reduced(name: str, way: Way) -> pl.Series:
        if way == "any_value":
            return rows[name][members[filled]]
        if way == "len":
            return pl.Series(sizes[filled])
        values = rows[name].to_numpy()
        if way == "n_unique":  # of codes, which fit into 32 bits
            words = np.sort(cells << 32 | values)
            repeats = np.bincount(words[1:][words[1:] == words[:-1]] >> 32, minlength=len(sizes))
            return pl.Series((sizes - repeats)[filled])
        totals = np.zeros(len(sizes), values.dtype) if way == "sum" else values.take(members)
        _REDUCERS[way].at(totals, cells, values)
        return pl.Series(totals[filled])

    columns = {key: reduced(key, "any_value") for key in keys}
    return pl.DataFrame(columns | {name: reduced(*how) for name, how in ways.items()})
