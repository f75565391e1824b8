"""From a typed frame to the one matrix that every learner takes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.core import LikelierError, choose

from ._load import TableLike, load_table


@dataclass(frozen=True)
class Column:
    """How one column is encoded.

    Attributes:
        states: A category's labels, sorted; its codes index them.
        precision: The step in which a number was recorded: 1 for whole numbers.
    """

    name: str
    kind: Literal["category", "number"]
    states: tuple[str, ...] = ()
    precision: float = 0.0


@dataclass(frozen=True)
class Encoded:
    """A table as numbers.

    Attributes:
        values: Rows by columns, column-major. A category is its code and a gap is NaN.
        notes: What was guessed in reading, and which columns were left out.
    """

    columns: tuple[Column, ...]
    values: NDArray[np.float64]
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names."""
        return tuple(column.name for column in self.columns)

    def codes(self, at: int) -> NDArray[np.int32]:
        """Return a category's codes, with -1 for a gap."""
        return np.nan_to_num(self.values[:, at], nan=-1).astype(np.int32)


def encode(table: TableLike, *, keep: Collection[str] = ()) -> Encoded:
    """Encode a table for learning, in its own column order.

    Empty, constant, id, free-text and time columns are left out with a note, unless named in
    ``keep``.
    """
    loaded = load_table(table)
    columns, notes = [], list(loaded.notes)
    for series in loaded.frame:
        if series.name not in keep and (reason := _useless(series)):
            notes.append(f"Left out {series.name!r}: {reason}.")
        else:
            columns.append(_describe(series))
    return Encoded(tuple(columns), encode_like(loaded, columns).values, tuple(notes))


def encode_like(table: TableLike, columns: Sequence[Column]) -> Encoded:
    """Encode new rows as a model's own were encoded; a label not seen then is a gap."""
    loaded = load_table(table)
    values = np.empty((loaded.frame.height, len(columns)), order="F")
    for at, column in enumerate(columns):
        series = loaded.frame[choose(column.name, loaded.frame.columns, "column")]
        if column.kind == "category":
            series = labels(series).cast(pl.Enum(column.states), strict=False).to_physical()
        try:
            values[:, at] = series.cast(pl.Float64).to_numpy()
        except pl.exceptions.InvalidOperationError as error:
            raise LikelierError(f"Column {column.name!r} should hold numbers.") from error
    return Encoded(tuple(columns), values, loaded.notes)


def labels(series: pl.Series) -> pl.Series:
    """Write values as labels, so that ``1``, ``1.0`` and ``"1"`` are one state."""
    if series.dtype.is_float():
        return series.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return series.cast(pl.String)


def _useless(series: pl.Series) -> str | None:
    present = labels(series).drop_nulls()
    distinct = present.n_unique()
    if distinct < 2:
        return "it has one value" if distinct else "it is empty"
    if series.dtype.is_temporal():
        return "it holds times"
    if series.dtype == pl.String and distinct > max(20, len(present) / 2):
        return "it looks like an id or free text"
    return None


def _describe(series: pl.Series) -> Column:
    if not series.dtype.is_numeric():
        return Column(series.name, "category", tuple(labels(series).drop_nulls().unique().sort()))
    steps = np.diff(series.cast(pl.Float64).drop_nulls().drop_nans().unique().sort().to_numpy())
    return Column(series.name, "number", precision=float(steps.min()) if len(steps) else 1.0)
