import json

import numpy as np
import pytest

import likelier as lk
from likelier.core import Figure
from likelier.forecasting._input.seasons import detect_seasons


def held(found, actual, level=0.95):
    low, high = found.interval(level)
    return (low <= actual) & (actual <= high)


def test_two_seasons_are_found_and_followed(call_rate, rng):
    rate = call_rate(1008)
    found = lk.forecast(rng.poisson(rate[:840]), horizon=168)
    assert found.seasons == (24, 168)
    assert np.abs(found.mean - rate[840:]).mean() < 0.08 * rate.mean()
    assert 0.93 < held(found, rng.poisson(rate[840:], (50, 168))).mean() < 0.99
    assert sum(found.models.values()) == pytest.approx(1)


@pytest.mark.parametrize("period", [4, 7, 12, 17, 52])
def test_a_period_is_detected(period, rng):
    y = 10 + np.resize(rng.normal(size=period), 12 * period) + 0.3 * rng.normal(size=12 * period)
    assert detect_seasons(y) == (period,)


def test_noise_seldom_gets_a_season(rng):
    assert sum(bool(detect_seasons(rng.normal(size=120).cumsum())) for _ in range(60)) <= 9


def test_ten_monthly_points_fit_without_the_season(rng):
    found = lk.forecast(50 + rng.normal(size=10), horizon=3, seasons=[12])
    assert found.seasons == ()
    assert "left out: learning it takes 24 values, and the series has 10" in found.notes[0]
    assert found.mean == pytest.approx(50, abs=2)


@pytest.mark.parametrize("period", [336, 365])
def test_long_periods_work(period, rng):
    wave = 100 + 20 * np.sin(2 * np.pi * np.arange(4 * period) / period)
    found = lk.forecast(wave[:-90] + rng.normal(size=len(wave) - 90), horizon=90, seasons=period)
    assert np.abs(found.mean - wave[-90:]).mean() < 1


@pytest.mark.parametrize("rate", [0.05, 0.5, 3])
def test_counts_near_zero_stay_whole_and_never_negative(rate, rng):
    found = lk.forecast(rng.poisson(rate, 500), horizon=24, seasons=24)
    paths = found.paths(500)
    assert min(paths.min(), found.mean.min(), found.quantile(0.001).min()) >= 0
    assert (paths % 1 == 0).all()
    assert found.mean.mean() == pytest.approx(rate, rel=0.15, abs=0.04)


def test_a_load_that_is_often_zero_is_covered(rng):
    y = rng.gamma(rng.poisson(1, 1200) + 1e-300)
    assert held(lk.forecast(y[:600], horizon=600, seasons=[]), y[600:]).mean() > 0.93


@pytest.mark.parametrize("closed", [slice(6, None, 7), 50], ids=["Sundays", "one day"])
def test_closed_days_do_not_narrow_the_intervals_of_open_ones(closed, rng):
    takings = rng.normal(500, 50, (12, 140))
    takings[:, closed] = 0
    hits = [held(lk.forecast(y[:112], horizon=28, seasons=7), y[112:]) for y in takings]
    assert np.mean(hits) > 0.92


def test_intervals_of_random_walks_hold_their_share(rng):
    walks = rng.normal(size=(60, 110)).cumsum(axis=1)
    hits = [held(lk.forecast(y[:100], horizon=10, seasons=[]), y[100:]) for y in walks]
    assert 0.9 < np.mean(hits) < 0.99


def test_quantiles_and_paths_agree(rng):
    y = np.exp(3 + 0.05 * rng.normal(size=200).cumsum())
    found = lk.forecast(y, horizon=6)
    paths = found.paths(20_000)
    assert np.quantile(paths, 0.9, axis=0) == pytest.approx(found.quantile(0.9), rel=0.01)
    assert paths.mean(axis=0) == pytest.approx(found.mean, rel=0.01)
    assert (found.paths(5) == lk.forecast(y, horizon=6).paths(5)).all()
    assert (found.paths(5) != lk.forecast(y, horizon=6, seed=1).paths(5)).all()


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_units_do_not_matter(scale, rng):
    y = 30 + np.arange(72) % 12 + rng.normal(size=72)
    plain, scaled = (lk.forecast(x, horizon=12, seasons=12) for x in (y, scale * y))
    assert np.divide(scaled.interval(), scale) == pytest.approx(np.array(plain.interval()), 0.01)


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        ([7], [7, 7]),
        ([0] * 30, [0, 0]),
        ([-3, -1, 1, 3, 5], [7, 9]),
        ([1, 5, 2] * 12, [1, 5]),
        ([4, np.nan, 4, 4, None], [4, 4]),
    ],
)
def test_exact_patterns_continue(y, expected):
    found = lk.forecast(y, horizon=2)
    assert found.mean == pytest.approx(expected, abs=1e-4)
    assert json.dumps(found.to_dict(), allow_nan=False)


def test_gaps_do_not_bend_the_forecast(call_rate, rng):
    y = rng.poisson(call_rate(840)).astype(float)
    whole = lk.forecast(y, horizon=168, seasons=[24, 168])
    y[:5] = y[240:288] = y[-7:] = np.nan
    holed = lk.forecast(y, horizon=168, seasons=[24, 168])
    assert np.abs(holed.mean - whole.mean).mean() < 0.04 * whole.mean.mean()


def test_a_typing_error_is_set_aside_but_a_yearly_peak_is_not(rng):
    y = 10 + rng.normal(size=30)
    found = lk.forecast(np.r_[y, 10_000], horizon=3)
    assert found.mean == pytest.approx(10, abs=1.5)
    assert "10,000 at 30" in found.notes[0]
    y[[11, 23]] = 200
    assert lk.forecast(y, horizon=6, seasons=12).mean[5] > 150


def test_a_regressor_acts_on_the_future(rng):
    holiday = np.isin(np.arange(210), [9, 48, 80, 133, 170, 204]).astype(float)
    y = (100 - 40 * holiday + rng.normal(size=210))[:200]
    found = lk.forecast(y, horizon=10, regressors={"holiday": holiday})
    assert found.mean == pytest.approx(100 - 40 * holiday[200:], abs=2)
    with pytest.raises(lk.LikelierError, match="known for 10 of the 11 steps"):
        lk.forecast(y, horizon=11, regressors={"holiday": holiday})
    unseen = lk.forecast(y, horizon=10, regressors={"strike": np.arange(210) == 205})
    assert "'strike' is left out" in unseen.notes[-1]


def test_saving_and_updating(call_rate, rng, tmp_path):
    y = rng.poisson(call_rate(720))
    found = lk.forecast(y[:672], horizon=24, seasons=[24, 168])
    lk.save(found, tmp_path / "model.json")
    loaded = lk.load(tmp_path / "model.json")
    assert (loaded.paths(3) == found.paths(3)).all()
    later = loaded.update(2 * y[672:], horizon=12)
    assert later.times.tolist() == list(range(720, 732))
    assert later.models.keys() == found.models.keys()
    assert later.mean.sum() > 1.2 * found.mean[:12].sum()


def test_an_update_survives_values_that_its_transform_cannot_take(rng):
    found = lk.forecast(np.exp(0.03 * np.arange(80) + 0.05 * rng.normal(size=80)), horizon=4)
    assert np.isfinite(found.update([0, -1]).interval()).all()


@pytest.mark.parametrize("key", ["point", "slopes", "order"])
def test_a_damaged_model_is_refused(key, rng, tmp_path):
    lk.save(lk.forecast(rng.normal(size=40), horizon=2), path := tmp_path / "model.json")
    saved = json.loads(path.read_text())
    saved["model"]["models"] = [one for one in saved["model"]["models"] if key in one]
    saved["model"]["models"][0][key] += [1] * 4
    path.write_text(json.dumps(saved))
    with pytest.raises(lk.LikelierError, match="damaged"):
        lk.load(path)


def test_every_chart_is_valid(rng):
    y = rng.normal(size=60)
    for result in (lk.forecast(y, horizon=1), lk.fit_sarima(y), lk.fit_sarima(y).forecast(3)):
        figures = [block for block in result.summary().walk() if isinstance(block, Figure)]
        assert figures
        assert all("$schema" in figure.draw().to_dict() for figure in figures)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([], {}, "no values"),
        ([np.nan] * 3, {}, "no values"),
        (["a", "b"], {}, "Expected numbers"),
        ([1, np.inf], {}, "Position 1"),
        (np.ones((5, 3)), {}, "shape is"),
        ([1, 2], {"horizon": 0}, "horizon must be"),
        ([1, 2], {"seasons": "weekly"}, "Seasons are lengths"),
        ([1, 2], {"seed": -1}, "seed must be"),
    ],
)
def test_bad_input_is_refused(y, options, message):
    with pytest.raises(lk.LikelierError, match=message):
        lk.forecast(y, **options)


def test_one_new_value_needs_no_list(rng):
    found = lk.forecast(rng.normal(size=30), horizon=2)
    assert np.array_equal(found.update(0.5).mean, found.update([0.5]).mean)
    assert "is position 3" in found.update(0.5).summary().findings[1]


def test_a_forecast_leads_with_its_total_and_its_peak():
    found = lk.forecast([120, 150, 190, 300, 130, 150, 200, 320] * 3, horizon=4, seasons=4)
    summary = found.summary()
    total, peak = (line.facts for line in summary.headlines)
    assert total["total"].low < total["total"].mean == pytest.approx(found.mean.sum())
    assert (peak["when"], peak["peak"].mean) == ("position 27", found.mean.max())
    assert [stat.label for stat in summary.stats[:2]] == ["Total of 4 steps", "Highest step"]
    assert summary.blocks[0].lead
