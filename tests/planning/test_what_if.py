import numpy as np
import polars as pl
import pytest

import likelier as lk
from likelier.core import Widget
from likelier.planning._what_if.newcomers import Cluster


@pytest.fixture(scope="module")
def found():
    return lk.study(lk.simulate(days=4, n_groups=24).log, channels=4)


def test_growth_scales_the_load_and_its_interval(found):
    now, then = (found.what_if(growth=growth).needs for growth in (0, "20%"))
    assert now["erlangs"].to_numpy() == pytest.approx(now["today_erlangs"].to_numpy())
    for column in ("erlangs", "low_erlangs", "high_erlangs"):
        assert then[column].to_numpy() == pytest.approx(1.2 * now[column].to_numpy())
    assert (then["served"] < now["served"]).any()


def test_more_groups_bring_more_load_within_ordered_intervals(found):
    few, many = (found.what_if(add={1: count}).needs for count in (2, 40))
    assert many["erlangs"].sum() > 2 * few["erlangs"].sum()
    for measure in ("erlangs", "channels"):
        assert many.select(
            pl.col(measure).is_between(f"low_{measure}", f"high_{measure}").all()
        ).item()


def test_a_what_if_is_the_same_each_time_and_however_a_cluster_is_named(found):
    one, other = found.what_if(add={1: 5, 2: 3}), found.what_if(add={"2": 3, "1": 5})
    assert one.needs.equals(other.needs)


def test_the_sliders_give_what_python_gives(found):
    (widget,) = [b for b in found.summary().walk() if isinstance(b, Widget) and b.kind == "what-if"]
    data, asked = widget.data(), found.what_if(add={2: 40}, growth=0.5).needs
    for row, need in zip(data["rows"], asked.rows(named=True), strict=True):
        load = 1.5 * row["loads"][1][data["steps"].index(40)][0]
        assert load == pytest.approx(need["erlangs"], abs=1e-3)
        assert np.searchsorted(row["limits"], load) == need["channels"]


def test_an_unknown_cluster_is_refused_with_those_that_exist(found):
    with pytest.raises(lk.LikelierError, match="Choose from '1', '2'"):
        found.what_if(add={9: 1})


def test_newcomers_keep_the_usual_size_and_their_interval_covers_fresh_groups():
    rng, covered, middles = np.random.default_rng(0), [], []
    for _ in range(300):
        members = rng.lognormal(0, 1, (30, 1))
        drawn = Cluster(30, members, np.ones(168)).draw(20, 1000, rng)
        low, high = np.quantile(drawn, [0.025, 0.975])
        covered.append(low <= rng.lognormal(0, 1, 20).sum() <= high)
        middles.append(np.median(drawn))
    assert 0.9 <= np.mean(covered) <= 0.98
    assert np.mean(middles) == pytest.approx(20 * np.exp(0.5), rel=0.1)
