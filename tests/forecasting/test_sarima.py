import tracemalloc

import numpy as np
import polars as pl
import pytest
from scipy import signal
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.tsa.statespace.sarimax import SARIMAX

import likelier as lk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def arma(rng, n, ar=(1,), ma=(1,)):
    return signal.lfilter(ma, ar, rng.normal(size=n + 200))[200:]


def airline(rng, n=144):
    ar = np.convolve([1, -1], np.r_[1, np.zeros(11), -1])
    return arma(rng, n, ar, np.convolve([1, -0.4], np.r_[1, np.zeros(11), -0.6]))


@pytest.mark.parametrize(
    ("period", "loglik", "coefficients"),
    [
        (24, -12354.952, [1.3664, -0.4012, 0.4616, -0.8479]),
        (168, -10400.738, [0.6790, 0.2354, 0.4585, -0.2781]),
    ],
)
def test_reference_likelihoods(data, period, loglik, coefficients):
    y = pl.read_csv(data / "series" / "demand-hourly.csv")["demand"]
    model = lk.fit_sarima(y, order=(2, 0, 1), seasonal_order=(0, 1, 1, period))
    assert model.loglik == pytest.approx(loglik, abs=0.01)
    assert list(model.coefficients.values()) == pytest.approx(coefficients, abs=0.001)


@pytest.mark.parametrize("gaps", [[], [2, 30, 31, 32, 77, 143]], ids=["whole", "gaps"])
@pytest.mark.parametrize(
    ("make", "order", "seasonal"),
    [
        (lambda rng: arma(rng, 300, [1, -0.9, 0.3], [1, 0.4]), (2, 0, 1), (0, 0, 0, 0)),
        (lambda rng: arma(rng, 200, [1, -0.6], [1, 0.3]).cumsum(), (1, 1, 1), (0, 0, 0, 0)),
        (lambda rng: arma(rng, 200, [1, -0.5, 0, 0, -0.6, 0.3]), (1, 0, 0), (1, 0, 0, 4)),
        (airline, (0, 1, 1), (0, 1, 1, 12)),
    ],
    ids=["arma", "integrated", "seasonal", "airline"],
)
def test_agrees_with_statsmodels(make, order, seasonal, gaps, rng):
    y = make(rng)
    y[gaps] = np.nan
    ours = lk.fit_sarima(y, order=order, seasonal_order=seasonal, constant=False)
    peer = SARIMAX(y, order=order, seasonal_order=seasonal, use_exact_diffuse=True)
    peer = peer.fit(disp=False, cov_type="approx")
    assert [*ours.coefficients.values(), ours.variance] == pytest.approx(peer.params, abs=2e-3)
    assert list(ours.standard_errors.values()) == pytest.approx(peer.bse[:-1], rel=0.03)
    ahead, theirs = ours.forecast(24), peer.get_forecast(24)
    assert ahead.mean == pytest.approx(theirs.predicted_mean, abs=0.01)
    assert np.transpose(ahead.interval(0.95)) == pytest.approx(theirs.conf_int(0.05), abs=0.02)


def test_mean_regressors_and_checks_agree_with_statsmodels(rng):
    event = (rng.random(310) < 0.1).astype(float)
    y = 20 + 3 * event[:300] + arma(rng, 300, [1, -0.6])
    ours = lk.fit_sarima(y, order=(1, 0, 0), regressors={"event": event[:300]})
    known = np.c_[np.ones(310), event]
    peer = SARIMAX(y, known[:300], order=(1, 0, 0)).fit(disp=False, cov_type="approx")
    names = ["mean", "event", "ar1"]
    assert [ours.coefficients[x] for x in names] == pytest.approx(peer.params[:3], abs=2e-3)
    assert [ours.standard_errors[x] for x in names] == pytest.approx(peer.bse[:3], rel=0.03)
    assert (ours.loglik, ours.aicc) == pytest.approx((peer.llf, peer.aicc), abs=0.01)
    ahead = ours.forecast(10, regressors={"event": event[300:]})
    assert ahead.mean == pytest.approx(peer.forecast(10, exog=known[300:]), abs=0.01)
    test = acorr_ljungbox(ours.residuals, [ours.ljung_box.lags], model_df=1)
    assert ours.ljung_box[1:] == pytest.approx(tuple(test.iloc[0]))


def test_a_constant_with_one_difference_is_a_drift(rng):
    y = (0.5 + rng.normal(size=200)).cumsum()
    model = lk.fit_sarima(y, order=(0, 1, 0), constant=True)
    assert model.coefficients == pytest.approx({"drift": np.diff(y).mean()})
    assert model.forecast(3).mean == pytest.approx(y[-1] + np.diff(y).mean() * np.arange(1, 4))


def test_two_seasons_at_once_are_recovered(rng):
    ma = np.convolve(np.r_[1, np.zeros(23), -0.5], np.r_[1, np.zeros(167), 0.3])
    y = arma(rng, 4000, [1, -0.7], ma)
    model = lk.fit_sarima(y, order=(1, 0, 0), seasonal_order=[(0, 0, 1, 24), (0, 0, 1, 168)])
    truth = {"ar1": 0.7, "sma1[24]": -0.5, "sma1[168]": 0.3, "mean": 0}
    assert model.coefficients == pytest.approx(truth, abs=0.06)
    assert "look like noise" in str(model)


@pytest.mark.parametrize("period", [168, 336, 365])
def test_memory_does_not_grow_with_the_period_squared(period, rng):
    y = rng.normal(size=1500)
    y[[400, 900]] = np.nan
    lk.fit_sarima(y[:50], order=(1, 0, 0))
    tracemalloc.start()
    lk.fit_sarima(y, order=(1, 0, 0), seasonal_order=(0, 1, 1, period))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 365**2 / 2


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_units_do_not_matter(scale, shift, rng):
    y = arma(rng, 200, [1, -0.5], [1, 0.4])
    plain, moved = (lk.fit_sarima(x, order=(1, 0, 1)) for x in (y, scale * y + shift))
    assert moved.coefficients["ar1"] == pytest.approx(plain.coefficients["ar1"], abs=2e-3)
    assert moved.loglik + 200 * np.log(scale) == pytest.approx(plain.loglik, abs=0.01)


def test_update_and_saving_keep_the_coefficients(rng, tmp_path):
    y = airline(rng)
    model = lk.fit_sarima(y[:120], order=(0, 1, 1), seasonal_order=(0, 1, 1, 12))
    lk.save(model, tmp_path / "model.json")
    later = lk.load(tmp_path / "model.json").update(y[120:])
    peer = SARIMAX(y, order=(0, 1, 1), seasonal_order=(0, 1, 1, 12), use_exact_diffuse=True)
    peer = peer.filter([*model.coefficients.values(), model.variance])
    assert later.coefficients == model.coefficients
    assert later.forecast(12).mean == pytest.approx(peer.forecast(12))


def test_paths_have_the_models_correlation(rng):
    model = lk.fit_sarima(rng.normal(size=100).cumsum(), order=(0, 1, 0))
    steps = np.diff(model.forecast(5).paths(8000), axis=1)
    assert np.cov(steps.T) == pytest.approx(model.variance * np.eye(4), abs=0.07)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": (1, 0)}, "Cannot read order"),
        ({"order": (-1, 0, 0)}, "AR order must be"),
        ({"seasonal_order": (0, 1, 1, 168)}, "needs at least 171 values"),
        ({"order": (0, 2, 0), "constant": True}, "remove a drift"),
        ({"regressors": {"flat": np.ones(50)}}, "'flat' adds nothing"),
        ({"regressors": {"short": np.arange(9)}}, "'short' has 9 values"),
    ],
)
def test_bad_models_are_refused(options, message, rng):
    with pytest.raises(lk.LikelierError, match=message):
        lk.fit_sarima(rng.normal(size=50), **options)


def test_an_exact_fit_is_flagged(rng):
    assert "exactly" in lk.fit_sarima([5.0] * 30, order=(1, 0, 1)).notes[0]
    assert not lk.fit_sarima(1e9 + rng.normal(size=60), order=(1, 0, 0)).notes
