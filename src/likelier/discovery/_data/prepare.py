"""From a raw table to a sample: which columns count as categories, and how numbers are cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from likelier.core import LikelierError, counted, listed, option
from likelier.tables import (
    Binning,
    Encoded,
    Loaded,
    asked_cuts,
    discretise,
    encode,
    holds_categories,
)

from . import _text
from .order import canonical_order
from .sample import Floats, Indices, Sample

MOST_COLUMNS = 2_000
FEWEST_ROWS = 5


@dataclass(frozen=True)
class Prepared:
    """A table made ready.

    Attributes:
        names: The sample's columns.
        rows: The table's row behind each of the sample's.
        table: Those columns as they came, in their own order.
        bins: The edges of each column that was cut into ranges.
    """

    sample: Sample
    names: tuple[str, ...]
    rows: Indices
    table: Loaded
    bins: Mapping[str, Sequence[float]]
    notes: tuple[str, ...]


def prepare(
    loaded: Loaded, bins: Binning, needs: str | None, adjusted: Mapping[str, Floats] | None
) -> Prepared:
    """Encode a table.

    Args:
        loaded: The table.
        bins: How to cut numbers into ranges.
        needs: The one kind of column, "category" or "number", that the score or test takes.
        adjusted: For a table unrolled in time, the numbers that stand for its uncut columns.
    """
    encoded = encode(loaded, keep=() if adjusted is None else loaded.frame.columns)
    _check_shape(encoded, loaded.name)
    columns = dict(zip(encoded.names, encoded.values.T, strict=True))
    sizes = {column.name: len(column.states) for column in encoded.columns}
    table = usable_table(loaded, encoded)
    numbers = [name for name in columns if not sizes[name]]
    as_numbers = numbers if needs == "number" else (adjusted or {}) if needs is None else ()
    whole = [column.name for column in encoded.columns if column.precision == 1]
    coded = [n for n in whole if n not in as_numbers and holds_categories(table, n, ways=2)]
    amounts = [name for name in numbers if name not in coded]
    cuts = asked_cuts(bins, columns, amounts)
    if needs == "category":
        cuts = {**dict.fromkeys(amounts, min(max(round(len(table.frame) ** 0.2), 2), 5)), **cuts}
    edges = {}
    for name in dict.fromkeys([*cuts, *coded]):
        if name in cuts and (ranges := discretise(table.frame[name], cuts[name]).bins):
            edges[name] = ranges.edges
            columns[name] = np.where(np.isnan(columns[name]), np.nan, ranges.assign(columns[name]))
        columns[name], sizes[name] = _numbered(columns[name])
    if needs == "number":
        _check_numbers(sizes)
        sizes = dict.fromkeys(sizes, 0)
    for name, values in (adjusted or {}).items():
        if needs != "category" and name not in cuts:
            columns[name], sizes[name] = values, 0
    names, states = list(columns), np.array(list(sizes.values()))
    order, rows = canonical_order(Sample(np.array(list(columns.values())), states), names)
    sample = Sample(np.array([columns[names[at]][rows] for at in order]), states[order])
    notes = list(encoded.notes)
    if several := sorted(name for name in coded if name not in cuts and sizes[name] > 2):
        notes.append(_text.codes_as_categories(several))
    return Prepared(sample, tuple(names[at] for at in order), rows, table, edges, tuple(notes))


def _check_shape(encoded: Encoded, name: str) -> None:
    rows, width = encoded.values.shape
    if rows < FEWEST_ROWS:
        raise LikelierError(
            f"A graph needs at least {FEWEST_ROWS} rows, but {name} has {counted(rows, 'row')}."
        )
    if width < 2:
        reasons = "".join(f" Left out {n!r}: {why}." for n, why in encoded.left_out.items())
        raise LikelierError(f"A graph needs two usable columns, but {name} has {width}.{reasons}")
    if width > MOST_COLUMNS:
        raise LikelierError(
            f"A graph takes at most {MOST_COLUMNS:,} columns, but {name} has {width:,}. "
            f"Choose fewer with {option('columns', of='read_table')}."
        )


def usable_table(loaded: Loaded, encoded: Encoded) -> Loaded:
    """Keep the columns that were encoded, with durations and times of day as seconds."""
    kept = [
        loaded.frame[column.name]
        if column.kind == "category" or loaded.frame[column.name].dtype.is_numeric()
        else pl.Series(column.name, values, nan_to_null=True)
        for column, values in zip(encoded.columns, encoded.values.T, strict=True)
    ]
    return replace(loaded, frame=pl.DataFrame(kept), notes=())


def _numbered(values: Floats) -> tuple[Floats, int]:
    levels = np.unique(values[~np.isnan(values)])
    return np.where(np.isnan(values), np.nan, np.searchsorted(levels, values)), len(levels)


def _check_numbers(sizes: Mapping[str, int]) -> None:
    if wide := sorted(repr(name) for name, size in sizes.items() if size > 2):
        raise LikelierError(
            f"A Gaussian score or test takes numbers, but there are categories or bins in "
            f"{listed(wide, most=6)}. Use 'mixed', or leave them out with "
            f"{option('ignore', of='read_table')}."
        )
