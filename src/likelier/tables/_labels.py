"""Writing any value as a label."""

import polars as pl

from likelier.core import LikelierError


def labels(series: pl.Series) -> pl.Series:
    """Write values as labels, so that ``1``, ``1.0`` and ``"1"`` are one state.

    Example:
        >>> labels(pl.Series([1.0, 2.5, float("nan")])).to_list()
        ['1', '2.5', None]
    """
    dtype = series.dtype
    if dtype == pl.String:
        return series
    if dtype == pl.Duration:
        series = series.dt.total_seconds(fractional=True)
    if series.dtype.is_float() or dtype.is_decimal():
        number = series if series.dtype.is_float() else series.cast(pl.Float64)
        return (number.fill_nan(None) + 0.0).cast(pl.String).str.strip_suffix(".0")
    try:
        return series.cast(pl.String)
    except pl.exceptions.PolarsError as error:
        raise LikelierError(
            f"Column {series.name!r} holds {dtype}, not one plain value in each cell. "
            "Leave it out with --ignore."
        ) from error
