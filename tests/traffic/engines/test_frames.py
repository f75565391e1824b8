import narwhals as nw
import numpy as np
import polars as pl
import pytest

from likelier.traffic._engines import frames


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


def test_runs_are_reduced_as_groups_are(rows):
    ways = {way: ("site", way) for way in ("min", "max", "sum", "len", "n_unique")}
    grouped, reduced = (
        frames.by_run(nw.from_native(some), ["key"], **ways).to_native().sort("key")
        for some in (rows, rows.sort("key"))
    )
    assert reduced.equals(grouped)
