"""From a raw table to a sample whose columns stand in an order that their names do not affect."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from likelier.core import LikelierError, choose, counted, listed
from likelier.graphs import Graph
from likelier.networks import Network
from likelier.tables import Encoded, Loaded, encode

from ._sample import Floats, Sample, standardised

Binning: TypeAlias = int | Mapping[str, int | Sequence[float]] | None

MOST_COLUMNS = 2_000
_FEWEST_ROWS = 5
_MOST_LEVELS = 10
_ROWS_PER_CELL = 5


@dataclass(frozen=True)
class Prepared:
    """A table made ready.

    Attributes:
        names: The sample's columns.
        table: Those columns as they came, in their own order.
        bins: The edges of each column that was cut into ranges.
    """

    sample: Sample
    names: tuple[str, ...]
    table: Loaded
    bins: Mapping[str, Sequence[float]]
    notes: tuple[str, ...]


def prepare(loaded: Loaded, bins: Binning, needs: str | None) -> Prepared:
    """Encode a table.

    Args:
        loaded: The table.
        bins: How to cut numbers into ranges.
        needs: The one kind of column, "category" or "number", that the score or test takes.
    """
    encoded = encode(loaded)
    _check_shape(encoded, loaded.name)
    columns = dict(zip(encoded.names, encoded.values.T, strict=True))
    sizes = {column.name: len(column.states) for column in encoded.columns}
    table = _in_use(loaded, columns, sizes)
    numbers = [name for name in columns if not sizes[name]]
    coded = [] if needs == "number" else [n for n in numbers if _is_code(columns[n], n, loaded)]
    edges = _edges(table, [name for name in numbers if name not in coded], bins, needs)
    coded = [name for name in coded if name not in edges]
    for name in (*coded, *edges):
        values = columns[name]
        ranges = np.searchsorted(edges[name], values, side="right") if name in edges else values
        columns[name], sizes[name] = _numbered(np.where(np.isnan(values), np.nan, ranges))
    if needs == "number":
        _check_numbers(sizes)
        sizes = dict.fromkeys(sizes, 0)
    names = _canonical(columns, sizes)
    sample = Sample(np.array([columns[n] for n in names]), np.array([sizes[n] for n in names]))
    notes = list(encoded.notes)
    if several := sorted(name for name in coded if sizes[name] > 2):
        notes.append(
            f"A few whole numbers count as categories in {listed(several, most=6)} "
            "(--numbers keeps them as amounts)."
        )
    return Prepared(sample, tuple(names), table, edges, tuple(notes))


def _check_shape(encoded: Encoded, name: str) -> None:
    rows, width = encoded.values.shape
    if rows < _FEWEST_ROWS:
        raise LikelierError(
            f"A graph needs at least {_FEWEST_ROWS} rows, but {name} has {counted(rows, 'row')}."
        )
    if width < 2:
        reasons = "".join(f" Left out {n!r}: {why}." for n, why in encoded.left_out.items())
        raise LikelierError(f"A graph needs two usable columns, but {name} has {width}.{reasons}")
    if width > MOST_COLUMNS:
        raise LikelierError(
            f"A graph takes at most {MOST_COLUMNS:,} columns, but {name} has {width:,}. "
            "Choose fewer with --columns."
        )


def _in_use(loaded: Loaded, columns: Mapping[str, Floats], sizes: Mapping[str, int]) -> Loaded:
    """Keep the usable columns, with durations and times of day as seconds."""
    kept = [
        series
        if sizes[series.name] or series.dtype.is_numeric()
        else pl.Series(series.name, columns[series.name], nan_to_null=True)
        for series in loaded.frame.get_columns()
        if series.name in columns
    ]
    return replace(loaded, frame=pl.DataFrame(kept), notes=())


def _is_code(values: Floats, name: str, loaded: Loaded) -> bool:
    """Tell whether numbers are whole and so few that the rows can fill a table of two such."""
    known = values[~np.isnan(values)]
    if name in loaded.declared or (known != np.floor(known)).any():
        return False
    levels = len(np.unique(known))
    return levels <= 2 or (levels <= _MOST_LEVELS and len(known) >= _ROWS_PER_CELL * levels**2)


def _edges(
    table: Loaded, amounts: Sequence[str], bins: Binning, needs: str | None
) -> dict[str, Sequence[float]]:
    """Cut columns as a network would."""
    asked: dict[str, Any] = {}
    if isinstance(bins, Mapping):
        asked = {choose(name, table.frame.columns, "column in bins"): bins[name] for name in bins}
    elif bins is not None:
        asked = dict.fromkeys(amounts, bins)
    if needs == "category":
        count = min(max(round(len(table.frame) ** 0.2), 2), 5)
        asked = dict.fromkeys(amounts, count) | asked
    if not asked:
        return {}
    variables = Network.fit(Graph(asked), table, bins=asked).variables
    return {name: found.bins.edges for name, found in variables.items() if found.bins}


def _numbered(values: Floats) -> tuple[Floats, int]:
    levels = np.unique(values[~np.isnan(values)])
    return np.where(np.isnan(values), np.nan, np.searchsorted(levels, values)), len(levels)


def _check_numbers(sizes: Mapping[str, int]) -> None:
    if wide := sorted(repr(name) for name, size in sizes.items() if size > 2):
        raise LikelierError(
            f"A Gaussian score or test takes numbers, but there are categories or bins in "
            f"{listed(wide, most=6)}. Use 'mixed', or leave them out with --ignore."
        )


def _canonical(columns: Mapping[str, Floats], sizes: Mapping[str, int]) -> list[str]:
    """Sort columns by what they hold, so that no tie is ever broken by a name or a position."""
    shapes = {name: _shape(values, sizes[name]) for name, values in columns.items()}
    sharing = Counter(shapes.values())

    def key(name: str) -> tuple[Any, ...]:
        tied = sharing[shapes[name]] > 1
        return shapes[name], _pattern(columns[name], sizes[name]) if tied else b"", name

    return sorted(columns, key=key)


def _shape(values: Floats, size: int) -> tuple[float, ...]:
    """Describe a column in a way that its labels, its units and the order of rows leave alone."""
    known = values[~np.isnan(values)]
    if size:
        return size, *np.sort(np.bincount(known.astype(np.int64))).tolist()
    return size, len(known), round(float(np.abs(standardised(known[None])).mean()), 9)


def _pattern(values: Floats, size: int) -> bytes:
    """Describe a column's rows in a way that its labels and its units leave alone."""
    _, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    return bytes((firsts[codes] if size else codes).tobytes())
