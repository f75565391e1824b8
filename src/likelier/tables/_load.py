"""From a path, a data frame or an array to one typed Polars frame."""

import os
import warnings
from dataclasses import dataclass
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
import polars as pl

TableLike: TypeAlias = Any
"""A path, any data frame, a mapping of columns, a 2-D array, or a :class:`Loaded`."""


@dataclass(frozen=True)
class Loaded:
    """A typed frame, with where it came from and what was guessed in reading it."""

    frame: pl.DataFrame
    name: str = "the table"
    notes: tuple[str, ...] = ()


def load_table(table: TableLike) -> Loaded:
    """Read or convert whatever a user calls a table."""
    if isinstance(table, Loaded):
        return table
    if isinstance(table, str | os.PathLike):
        gaps = ["", "NA", "N/A", "NaN", "NULL", "?"]
        text = pl.read_csv(os.fspath(table), infer_schema=False, null_values=gaps)
        return Loaded(pl.DataFrame([_typed(column) for column in text]), os.fspath(table))
    if isinstance(table, dict | np.ndarray):
        return Loaded(pl.DataFrame(table, strict=False))
    return Loaded(nw.from_native(table, eager_only=True).to_polars())


def read_table(path: str | os.PathLike[str]) -> pl.DataFrame:
    """Read a table; what was guessed comes as warnings."""
    loaded = load_table(path)
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    return loaded.frame


def _typed(text: pl.Series) -> pl.Series:
    for dtype in (pl.Int64, pl.Float64, pl.Datetime):
        try:
            return text.str.to_datetime() if dtype is pl.Datetime else text.cast(dtype)
        except pl.exceptions.PolarsError:
            continue
    return text
