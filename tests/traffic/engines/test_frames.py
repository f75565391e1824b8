import narwhals as nw
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from likelier.traffic._engines import frames
from likelier.traffic._engines.grouping import grouped


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    columns = {"key": 30, "start": 40, "fingerprint": 3, "site": 4}
    table = pl.DataFrame({name: rng.integers(size, size=2000) for name, size in columns.items()})
    return table.with_columns(row=rng.permutation(2000))


@pytest.mark.parametrize("spread", [frames._GOLDEN, 1])  # with 1, all keys share their high bits
def test_each_keys_rows_come_together_and_in_order(rows, monkeypatch, spread):
    monkeypatch.setattr(frames, "_GOLDEN", spread)
    order = ("start", "fingerprint", "row")
    found = frames.Ordered(nw.from_native(rows), "key", order).frame.to_native()
    assert len(found["key"].rle()) == rows["key"].n_unique()
    assert found.sort("key", maintain_order=True).equals(rows.sort("key", *order))


@pytest.mark.parametrize("keys", [["key"], ["key", "gap", "fingerprint"]])
@pytest.mark.parametrize("spread", [1, 10**9])  # far apart, keys cannot number an array's cells
def test_groups_are_reduced_as_polars_reduces_them(rows, keys, spread):
    rows = rows.with_columns(
        pl.col("site").cast(pl.UInt32),
        key=(pl.col("key") - 9) * spread,
        start=pl.col("start") - 50,
        gap=pl.lit(None, pl.Int64),
        name=pl.col("key").cast(pl.String),
    )
    ways = {way: ("start", way) for way in ("min", "max", "sum", "len")}
    ways |= {"sites": ("site", "n_unique"), "name": ("name", "any_value")}
    found = grouped(nw.from_native(rows), keys, ways).to_native()
    expected = rows.group_by(keys).agg(
        **{way: getattr(pl.col("start"), way)().cast(pl.Int64) for way in list(ways)[:4]},
        sites=pl.col("site").n_unique().cast(pl.Int64),
        name=pl.first("name"),
    )
    assert_frame_equal(found, expected, check_row_order=False)
