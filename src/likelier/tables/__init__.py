"""Reading, typing, encoding and binning tables."""

from ._bins import Bins, quantile_bins, roundest
from ._encode import Column, Encoded, encode, encode_like, labels
from ._load import Loaded, TableLike, load_table, read_table
from ._write import write_table

__all__ = [
    "Bins",
    "Column",
    "Encoded",
    "Loaded",
    "TableLike",
    "encode",
    "encode_like",
    "labels",
    "load_table",
    "quantile_bins",
    "read_table",
    "roundest",
    "write_table",
]
