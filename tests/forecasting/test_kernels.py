"""The kernels against dense linear algebra and SciPy."""

import numpy as np
import pytest
from scipy import linalg, signal, stats
from statsmodels.tsa.arima_process import arma_acovf

from likelier.forecasting._ensemble.profiles import Baseline, PooledProfile
from likelier.forecasting._ensemble.search import KINDS, search
from likelier.forecasting._input.series import Series
from likelier.forecasting._intervals.copula import Copula
from likelier.forecasting._intervals.dependence import persistent_shares
from likelier.forecasting._intervals.distributions import KNOTS, LocationScale, quantile
from likelier.forecasting._intervals.errors import PastForecasts
from likelier.forecasting._method import Context
from likelier.forecasting._sarima.kalman import autocovariances, divide, multiply, predict
from likelier.forecasting._sarima.likelihood import NO_ORIGINS, SarimaLikelihood
from likelier.forecasting._sarima.orders import Orders

MODELS = [
    Orders((2, 0, 1)),
    Orders((0, 0, 3)),
    Orders((1, 1, 1)),
    Orders((0, 1, 1), ((0, 1, 1, 4),)),
    Orders((1, 0, 1), ((1, 0, 1, 3), (1, 1, 1, 7))),
    Orders((1, 0, 0), profile=5),
]


def covariance(orders, point, n):
    """The covariance of a series whose first values, which differencing consumes, are zero."""
    d = len(orders.delta) - 1
    stationary = linalg.toeplitz(arma_acovf(*orders.polynomials(point), n - d))
    summing = signal.lfilter([1], orders.delta, np.eye(n - d), axis=0)
    return summing @ stationary @ summing.T


def test_polynomials_multiply_and_divide(rng):
    a, b = np.r_[1, 0, 0, -0.5], rng.normal(size=6)
    product = multiply(a, b, 9)
    assert product == pytest.approx(np.convolve(a, b))
    divide(product[None], a)
    assert product == pytest.approx(np.r_[b, 0, 0, 0])


@pytest.mark.parametrize("orders", MODELS, ids=str)
def test_autocovariances_match_statsmodels(orders, rng):
    ar, ma = orders.polynomials(rng.normal(size=orders.size) * 0.6)
    assert autocovariances(ar, ma, 30) == pytest.approx(arma_acovf(ar, ma, 30), abs=1e-9)


@pytest.mark.parametrize("missing", [0, 0.1, 0.6])
@pytest.mark.parametrize("orders", MODELS, ids=str)
def test_likelihood_is_the_dense_gaussians(orders, missing, rng):
    point, d = rng.normal(size=orders.size) * 0.6, len(orders.delta) - 1
    y, seen = rng.normal(size=150 - d), rng.random(150 - d) >= missing
    data = np.r_[np.zeros(d), np.where(seen, y, np.nan)]
    fit = SarimaLikelihood(orders, data[None], exact=True).at(point)
    dense = fit.variance * covariance(orders, point, 150)[np.ix_(seen, seen)]
    assert fit.loglik == pytest.approx(stats.multivariate_normal(cov=dense).logpdf(y[seen]))


@pytest.mark.parametrize("orders", MODELS, ids=str)
def test_predictions_are_the_dense_conditionals(orders, rng):
    point, d = rng.normal(size=orders.size) * 0.6, len(orders.delta) - 1
    y, seen = rng.normal(size=60), np.r_[rng.random(50) > 0.2, np.zeros(10, bool)]
    data = np.r_[np.zeros(d), np.where(seen, y, np.nan)][None]
    mean, spread, _ = predict(data, *orders.polynomials(point), orders.delta, True, NO_ORIGINS)
    dense = covariance(orders, point, 60 + d)
    gain = np.linalg.solve(dense[np.ix_(seen, seen)], dense[seen, 50:]).T
    assert mean[0, -10:] == pytest.approx(gain @ y[seen], abs=1e-7)
    assert spread[-10:] ** 2 == pytest.approx(np.diag(dense[50:, 50:] - gain @ dense[seen, 50:]))


def test_no_member_sees_past_its_origin(call_rate, rng):
    y = rng.poisson(call_rate(600)).astype(float)
    y[[3, 200, 470]] = np.nan
    changed, origins = np.r_[y[:500], y[500:] + 99], np.array([400, 471, 500])
    adjustment = Context().adjustment(Series(y), (24, 168), 600)
    members = [*search(Series(y), (24, 168), adjustment, np.ones(24)), Baseline(168, True)]
    assert {member.kind for member in members} == {*KINDS, "baseline"}
    for member in members:
        one, other = (member.roll(Series(x), origins, 48).forecasts for x in (y, changed))
        assert one == pytest.approx(other), member


def test_baselines_are_the_plain_ones(rng):
    y = rng.normal(size=30)
    y[24] = np.nan
    naive, mean = (Baseline(7, x).roll(Series(y), np.array([30]), 9)[0][0] for x in (False, True))
    assert naive == pytest.approx(y[[23, 17, 25, 26, 27, 28, 29, 23, 17]])
    assert mean == pytest.approx([np.nanmean(y[t % 7 :: 7]) for t in range(30, 39)])


def test_pooling_days_beats_the_mean_and_keeps_the_weekend(call_rate, rng):
    rate, end = call_rate(840), np.array([672])
    series = Series(rng.poisson(rate[:672]).astype(float))
    pooled, plain = (
        member.roll(series, end, 168).forecasts[0] - rate[672:]
        for member in (PooledProfile(24, 168, 24), Baseline(168, True))
    )
    assert np.abs(pooled).mean() < 0.75 * np.abs(plain).mean()
    assert abs(pooled[120:].mean()) < 0.5


def near_zero(mean, variance, support, zeros=0.0):
    skewed = np.ones(len(mean), bool)
    return LocationScale(mean, np.sqrt(variance), KNOTS, support, skewed, zeros * skewed)


def test_count_quantiles_are_the_negative_binomials():
    mean, variance = np.array([0.05, 3, 40]), np.array([0.2, 4, 300])
    peer = stats.nbinom(mean**2 / (variance - mean), mean / variance)
    for q in (0.001, 0.3, 0.975, 0.9999):
        assert quantile(near_zero(mean, variance, "counts"), q).tolist() == peer.ppf(q).tolist()


@pytest.mark.parametrize("variance", [3.0, 5.0, 12.0])
def test_a_load_with_zeros_keeps_its_moments(variance, rng):
    load = near_zero(np.array([2.0]), np.array([variance]), "non-negative", 0.3)
    draws = load.at_scores(rng.normal(size=(40_000, 1)))
    found = [draws.mean(), draws.var(), (draws == 0).mean()]
    assert found == pytest.approx([2, variance, 0.3], rel=0.05)


def test_the_copula_gives_totals_the_pasts_spread(rng):
    errors = 0.92 * rng.normal(size=(3000, 24)) + 0.39 * rng.normal(size=(3000, 1))
    steps, ones, white = np.arange(errors.size), np.ones(errors.size), np.eye(24)[0]
    past = PastForecasts(0 * ones, errors.ravel(), steps, steps % 24, ones)
    shares = persistent_shares(errors.ravel(), ones, past, white, shifts=True)
    rows = np.array(shares)[:, :, None] * np.ones(24)
    scores = Copula(white, *rows).scores(5000, 0)
    assert scores.std(axis=0) == pytest.approx(1, abs=0.05)
    assert scores.sum(axis=1).std() == pytest.approx(errors.sum(axis=1).std(), rel=0.05)
