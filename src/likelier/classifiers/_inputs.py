"""Turning whatever scikit-learn or a user passes as ``X`` and ``y`` into a frame and labels."""

import math
import os
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl
from narwhals.dependencies import is_into_dataframe
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array, column_or_1d

from likelier.core import LikelierError, counted
from likelier.tables import Loaded, load_table

from ._arrays import Indices

MOST_CLASSES = 500
_MOST_SPARSE_CELLS = 200_000_000


def read_rows(rows: Any) -> tuple[Loaded, bool]:
    """Return ``X`` as a table, and whether it came with names for its columns."""
    if issparse(rows):
        if math.prod(rows.shape) > _MOST_SPARSE_CELLS:
            raise LikelierError(
                f"X is a sparse matrix of shape {rows.shape}, past the limit of "
                f"{_MOST_SPARSE_CELLS:,} cells. Give categories as they are, without encoding them."
            )
        rows = rows.toarray()
    if isinstance(rows, Loaded | str | os.PathLike | Mapping):
        return load_table(rows), True
    if is_into_dataframe(rows) or isinstance(rows, pl.LazyFrame):
        # A pandas frame that was made from an array has its columns' places for names.
        numbered = hasattr(rows, "iloc") and all(isinstance(n, Integral) for n in rows.columns)
        return load_table(rows), not numbered
    if isinstance(rows, list | tuple) and rows and isinstance(rows[0], Mapping):
        return load_table(rows), True
    try:
        # Without `object`, NumPy would turn the numbers of a mixed list into text.
        array = np.array(rows, dtype=object) if isinstance(rows, list | tuple) else rows
        array = check_array(array, dtype=None, ensure_all_finite=False, input_name="X")
    except ValueError as error:
        raise LikelierError(str(error)) from error
    return load_table(array), False


def read_labels(target: Any, rows: int) -> tuple[NDArray[Any], Indices]:
    """Return the distinct classes of ``y`` in order, and each row's place among them."""
    if target is None:
        raise LikelierError("A classifier requires y to be passed, but the target y is None.")
    if isinstance(target, str):
        raise LikelierError(f"y is the text {target!r}. Give the labels themselves, one per row.")
    try:
        labels = column_or_1d(target, warn=True)
    except ValueError as error:
        raise LikelierError(str(error)) from error
    if len(labels) != rows or not rows:
        raise LikelierError(
            f"X has {counted(rows, 'row')} and y has {counted(len(labels), 'label')}. "
            "Give at least one row, and one label for each."
        )
    if labels.dtype == object:
        labels = _typed(labels)
    if labels.dtype.kind == "f":
        _check_whole(labels)
    classes, places = np.unique(labels, return_inverse=True)
    if len(classes) > MOST_CLASSES:
        raise LikelierError(
            f"y has {len(classes):,} classes, past the limit of {MOST_CLASSES}. If it is a "
            "measurement, cut it into ranges; if it is an id, predict another column."
        )
    return classes, places.astype(np.int64)


def _typed(labels: NDArray[Any]) -> NDArray[Any]:
    """Give Python objects the one type that they share."""
    try:
        series = pl.Series(labels.tolist())
    except (TypeError, OverflowError, pl.exceptions.PolarsError):
        series = pl.Series([None])
    if series.has_nulls() or series.dtype == pl.Object or series.dtype.is_nested():
        raise LikelierError(
            "Unknown label type: y has gaps, or mixes text with other values. Leave out the rows "
            "that have no class, and give all classes one type."
        )
    return np.array(series.to_list())


def _check_whole(labels: NDArray[Any]) -> None:
    if gaps := np.count_nonzero(~np.isfinite(labels)):
        raise LikelierError(
            f"Input y contains NaN or infinity, in {counted(int(gaps), 'row')}. Leave out the rows "
            "that have no class."
        )
    if len(fractions := labels[labels != np.round(labels)]):
        raise LikelierError(
            f"Unknown label type: continuous. y holds measurements such as {fractions[0]:g}, but a "
            "classifier needs classes. Cut them into ranges, or give them as text."
        )
