import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.dummy import DummyRegressor
from sklearn.neighbors import KNeighborsClassifier

from likelier import LikelierError
from likelier.evaluation import bias_variance, bootstrap

SKEWED = np.random.default_rng(0).exponential(size=30)


@pytest.mark.parametrize("method", ["bca", "percentile"])
def test_interval_agrees_with_scipy(method):
    found = bootstrap(np.var, SKEWED, method=method, resamples=3000)
    peer = stats.bootstrap([SKEWED], np.var, method=method, n_resamples=3000, rng=0)
    assert (found.low, found.high) == pytest.approx(peer.confidence_interval, rel=0.01)
    assert found.standard_error == pytest.approx(peer.standard_error, rel=0.01)


def test_bias_and_variance_match_their_formulas():
    assert bootstrap(np.mean, SKEWED).variance == pytest.approx(SKEWED.var() / 30, rel=0.1)
    assert bootstrap(np.var, range(8)).bias == pytest.approx(-np.var(range(8)) / 8, rel=0.15)


def test_rows_and_groups_are_resampled_whole():
    paired = bootstrap(lambda a, b: (a - b).max(), pd.Series(SKEWED), SKEWED, resamples=50)
    assert (paired.low, paired.high) == (0, 0)
    assert "same value" in paired.notes[0]
    copies = np.arange(30).repeat(5)
    once = bootstrap(np.mean, SKEWED, resamples=200)
    often = bootstrap(np.mean, SKEWED[copies], groups=copies, resamples=200)
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_undefined_resamples_are_counted_and_left_out():
    found = bootstrap(lambda x: 1 / int(x.sum()), [1, 1, 0, 0, 0, 0], resamples=200)
    assert f"undefined on {200 - found.resamples} of" in found.notes[0]
    assert np.isfinite([found.low, found.high]).all()


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ((), "columns too"),
        (([],), "no rows"),
        (([1],), "two rows"),
        (([1, 2], [1]), "lengths differ"),
        (([1, np.nan],), "gaps"),
        ((["a", "b"],), "one number"),
    ],
)
def test_bad_samples_are_refused(columns, message):
    with pytest.raises(LikelierError, match=message):
        bootstrap(np.mean, *columns)


def test_squared_loss_of_a_mean_splits_as_theory_says():
    found = bias_variance(DummyRegressor(), SKEWED[:, None], SKEWED, loss="squared", resamples=400)
    assert found.variance == pytest.approx(SKEWED.var() / 30, rel=0.2)
    assert found.bias == pytest.approx(SKEWED.var() * (30 / 29) ** 2, rel=0.03)
    assert found.net_variance == pytest.approx(found.variance)


def test_more_neighbours_lower_the_variance():
    X, y = load_iris(return_X_y=True)
    few, many = (
        bias_variance(KNeighborsClassifier(k), X[50:, :2], y[50:], resamples=20) for k in (1, 25)
    )
    assert few.variance > many.variance > 0
    assert abs(few.net_variance) <= few.variance
