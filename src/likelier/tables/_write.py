"""Writing a frame as CSV or Parquet."""

import os

import polars as pl

from likelier.core import replacing


def write_table(frame: pl.DataFrame | pl.LazyFrame, path: str | os.PathLike[str]) -> None:
    """Write a frame whole or not at all, in the format that the path's ending names."""
    with replacing(path) as draft:
        if draft.suffix == ".parquet":
            frame.lazy().sink_parquet(draft)
        else:
            frame.lazy().sink_csv(draft)
