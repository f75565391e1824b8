import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import likelier as lk


def test_the_log_has_about_the_rows_asked_for():
    assert len(lk.simulate(days=9, rows=60_000).log) == pytest.approx(60_000, rel=0.04)


def test_the_seed_fixes_the_log():
    first, again, other = (lk.simulate(days=2, n_groups=8, seed=seed).log for seed in (1, 1, 2))
    assert_frame_equal(first, again)
    assert not first.equals(other)


def test_calls_have_several_sites_skewed_durations_and_unequal_groups():
    calls = lk.simulate(days=7).calls
    assert 0.3 < (calls["sites"] > 1).mean() < 0.95
    assert calls["duration"].skew() > 1.5
    assert abs(np.log(calls["duration"]).skew()) < 0.3
    sizes = calls["group"].value_counts()["count"]
    assert sizes.max() > 5 * sizes.median()


def test_clusters_keep_different_hours_and_days():
    network = lk.simulate(days=7)
    start = pl.col("start")
    habits = (
        network.calls.join(network.groups, on="group")
        .group_by("agency")
        .agg(night=(start.dt.hour() < 5).mean(), weekend=(start.dt.weekday() > 5).mean())
        .rows_by_key("agency", unique=True)
    )
    assert all(
        police > 3 * works for police, works in zip(habits["Police"], habits["Works"], strict=True)
    )


@pytest.mark.parametrize("size", [{"days": 0}, {"n_groups": 10**6}, {"rows": -1}])
def test_sizes_out_of_range_are_refused(size):
    with pytest.raises(lk.LikelierError, match="must be from 1 to"):
        lk.simulate(**size)
