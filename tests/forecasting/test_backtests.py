import json
from datetime import datetime

import numpy as np
import polars as pl
import pytest
from scipy import stats

import likelier as lk
from likelier.forecasting import forecast_hours, forecast_sum
from likelier.forecasting._backtest.scores import diebold_mariano
from likelier.forecasting._calendar.adjustment import Adjustment
from likelier.forecasting._ensemble.combination import Ensemble, added
from likelier.forecasting._ensemble.profiles import Baseline
from likelier.forecasting._input.series import Series
from likelier.forecasting._intervals.calibration import Calibration
from likelier.forecasting._intervals.distributions import interval
from likelier.forecasting._text import rivals

MONDAY = datetime(2024, 3, 4)


def test_scores_are_the_textbook_ones(rng):
    y = 0.2 * np.arange(140) + np.arange(140) % 7 + rng.normal(size=140) - 9
    tried = lk.backtest(y, horizon=7, origins=5, seasons=7)
    naive = tried.scores.filter(method="seasonal naive").row(0, named=True)
    errors = y[105:] - y[98:-7]
    assert naive["mae"] == pytest.approx(np.abs(errors).mean())
    assert naive["mase"] == pytest.approx(naive["mae"] / np.abs(y[7:105] - y[:98]).mean())
    assert naive["nmse"] == pytest.approx((errors**2).mean() / y[105:].var())
    assert tried.scores["method"].to_list() == ["forecast", "seasonal naive", "seasonal mean"]
    assert tried.scores["p_value"][2] < 0.001


def test_a_backtest_scores_what_forecast_would_have_said(rng):
    y = rng.normal(size=100).cumsum()
    ours = lk.backtest(y, horizon=10, origins=1).scores.filter(method="forecast")
    assert ours["mae"][0] == pytest.approx(
        np.abs(lk.forecast(y[:90], horizon=10).mean - y[90:]).mean()
    )


def test_too_many_origins_are_refused(rng):
    with pytest.raises(lk.LikelierError, match="fewer origins"):
        lk.backtest(rng.normal(size=40), horizon=10, origins=5)


def test_diebold_mariano_without_overlap_is_students_t(rng):
    differences = rng.normal(0.3, size=25)
    assert diebold_mariano(differences, 1) == pytest.approx(
        stats.ttest_1samp(differences, 0).pvalue
    )
    assert diebold_mariano(np.zeros(9), 1) == 1


def test_diebold_mariano_allows_for_overlap(rng):
    trials = (np.convolve(rng.normal(size=63), np.ones(4), "valid") for _ in range(1000))
    assert np.mean([diebold_mariano(losses, 4) < 0.05 for losses in trials]) < 0.09


@pytest.mark.parametrize(("correlation", "deviation"), [(-0.8, 0.4**0.5), (0, 2**0.5), (1, 2)])
def test_a_sums_interval_follows_its_parts_correlation(correlation, deviation, rng):
    parts = rng.multivariate_normal([-5, -5], [[1, correlation], [correlation, 1]], 600).T
    mean = Ensemble([Baseline(1, average=True)], ())
    forecast = added([mean.forecast(Series(part), 1) for part in parts])
    total = Series(parts.sum(axis=0))
    found = Calibration(total, forecast.past, forecast.future, Adjustment.of_hours(total, (), 601))
    low, high = interval(found.marginals, 0.8)
    assert high - low == pytest.approx(2 * 1.28 * deviation, rel=0.15)


def test_the_sum_holds_four_methods_and_follows_the_best(call_rate, rng):
    rate = call_rate(1008)
    parts = {"Day": rng.poisson(rate[:840]).astype(float), "Flat": rng.poisson(5, 840)}
    parts["Day"][300:348] = np.nan
    found = forecast_sum(parts, start=MONDAY)
    assert len(found.backtest.scores) == 4
    assert found.winner == found.backtest.scores.sort("mae")["method"][0] != "repeat of last week"
    assert found.parts["Flat"].mean() == pytest.approx(5, rel=0.1)
    low, high = np.quantile(found.paths().sum(axis=1), [0.025, 0.975])
    assert low < rate[840:].sum() + 5 * 168 < high < 1.25 * low
    assert found.to_frame()["time"][0] == datetime(2024, 4, 8)
    expected, last_week = found.summary().findings[0], sum(parts.values())[-168:].sum()
    assert "in the week from Mon 8 Apr (" in expected
    assert expected.endswith(f"the 7 days from Mon 1 Apr 2024 had {last_week:,.0f}.")
    assert json.dumps(found.to_dict(), allow_nan=False)


def test_one_week_that_ends_in_a_quiet_weekend_gives_as_many_calls_next_week(call_rate, rng):
    calls = rng.poisson(call_rate(168))
    total = forecast_sum({"Day": calls}, start=MONDAY)
    for mean in (total.mean, total.parts["Day"], forecast_hours(calls, start=MONDAY).mean):
        assert mean.sum() == pytest.approx(calls.sum(), rel=0.1)


@pytest.mark.parametrize("hours", [48, 100, 150, 215, 257, 260])
def test_the_sum_works_from_two_days(hours, call_rate, rng):
    parts = {"Day": rng.poisson(call_rate(hours)), "Silent": np.zeros(hours)}
    found = forecast_sum(parts, start=MONDAY)
    assert found.mean.mean() == pytest.approx(parts["Day"].mean(), rel=0.3)
    assert found.interval()[0].min() >= 0
    assert (found.backtest is None) == (hours < 144)
    assert any("rough" in line for line in found.summary().findings) == (hours < 258)
    assert bool(found.notes) == (hours < 210)
    assert any(line.rank == "alert" for line in found.summary().headlines) == (hours < 210)
    assert found.summary().findings[0].startswith("If all open days are alike") == (hours < 210)


@pytest.mark.parametrize("seed", range(2))
def test_rare_calls_are_judged_by_squared_error(seed):
    calls = np.random.default_rng(seed).poisson(0.1, 840)
    found = forecast_sum({"Rare": calls}, start=MONDAY)
    assert found.backtest.measure == "rmse"
    assert found.backtest.scores["rmse"].is_sorted()
    assert np.sqrt(np.mean((found.mean - 0.1) ** 2)) < 0.07  # the hour-of-week mean has 0.14
    assert found.paths().mean() == pytest.approx(found.mean.mean(), rel=0.1)
    assert found.summary().findings[-1].facts["squared"]


def test_a_few_calls_a_week_have_no_busiest_hour(rng):
    found = forecast_sum({"Rare": rng.poisson(0.03, 840)}, start=MONDAY)
    assert found.summary().findings[1].endswith("more likely to have no call than to have one.")


@pytest.mark.parametrize("seed", range(2))
def test_closed_hours_do_not_double_a_growing_offices_intervals(seed):
    hours = np.arange(9 * 168)
    rate = np.isin(hours % 24, range(8, 17)) * (hours % 168 < 120) * (40 + hours / 84)
    calls = np.random.default_rng(seed).poisson(rate[:-168])
    paths, ahead = forecast_sum({"Office": calls}, start=MONDAY).paths(), rate[-168:]
    assert 1 < paths.std(axis=0).sum() / np.sqrt(ahead).sum() < 2


def test_parts_of_unequal_length_are_refused():
    with pytest.raises(lk.LikelierError, match="same hours"):
        forecast_sum({"a": [1, 2], "b": [1]}, start=MONDAY)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("late", [0, -1])
def test_a_late_value_with_no_logarithm_does_not_spoil_the_trial(late, rng):
    values = np.exp(np.resize([1, 2, 3, 4, 3, 2, 1], 210) + rng.normal(0, 0.2, 210))
    before = lk.backtest(values, horizon=7, seasons=7).scores
    values[168] = late
    after = lk.backtest(values, horizon=7, seasons=7).scores
    own = [scores.filter(method="forecast")["mae"].item() for scores in (before, after)]
    assert own[1] == pytest.approx(own[0], rel=0.15)


def test_the_verdict_claims_no_lead_and_no_reach_that_was_not_seen():
    found = lk.forecast([7.0] * 30, horizon=500)
    verdict = found.backtest.verdict()
    assert verdict.startswith("In 10 trials on the past, up to 10 steps ahead")
    assert verdict.endswith("did just as well.")
    assert "never vary" in found.notes[0]


def test_closed_hours_flatter_neither_the_miss_nor_the_coverage(rng):
    calls = rng.poisson(50.0 * np.isin(np.arange(504) % 24, range(9, 17)))
    tried = lk.backtest(calls, horizon=24, origins=3, seasons=[24, 168])
    misses = np.abs(calls[-72:] - calls[-240:-168])[calls[-72:] > 0]
    assert tried.scores.filter(method="seasonal naive")["mae"].item() == pytest.approx(
        misses.mean()
    )
    own, share = tried.scores.filter(method="forecast")["mae"].item(), calls[-72:].sum() / 24
    assert f"{own:.2g} an open step on average, or {own / share:.0%} of the mean" in tried.verdict()


@pytest.mark.parametrize(
    ("errors", "unsure", "said"),
    [
        ({"a": 1, "b": 2, "c": 4}, [], "It missed by 50% less than the b and 75% less than the c."),
        ({"a": 1, "b": 2, "c": 4}, ["b"], "no worse than the b, but any lead may be chance."),
        ({"b": 3, "a": 4, "c": 5}, ["c"], "It did worse than the b, whose error was 25% less."),
    ],
)
def test_the_verdict_says_who_did_better(errors, unsure, said):
    assert rivals("a", errors, unsure, squared=False).endswith(said)


def test_many_sparse_series_are_ranked_by_squared_error(rng):
    rows = {"t": np.tile(np.arange(90), 4), "item": np.repeat(list("abcd"), 90)}
    rows["sold"] = 9.0 * rng.poisson(0.1, 360)
    tried = lk.backtest(rows, time="t", by="item", horizon=5, seasons=[])
    ratios = tried.scores.with_columns(pl.col("rmse") / pl.mean("rmse").over("series"))
    last = tried.overall.row(-1, named=True)
    assert last["method"] == "last value"
    assert last["relative"] == pytest.approx(ratios.filter(method="last value")["rmse"].mean())
