"""Holidays, recurring dates, opening hours, totals and long horizons."""

import pickle
from datetime import date, datetime
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import stats

import likelier as lk
from likelier.core import Table
from likelier.forecasting import Holidays, forecast_hours, forecast_sum
from likelier.forecasting._input.reading import read
from likelier.forecasting._structural.kalman import kalman_filter

CASES = Path(__file__).with_name("cases")
MONDAY = datetime(2024, 1, 1)
WEEK = np.array([100, 100, 100, 100, 100, 50, 40.0])


def table(values, step="D", start="2024-01-01"):
    times = np.datetime64(start, step) + np.arange(len(values))
    return pl.DataFrame({"time": times.astype("M8[us]"), "calls": values})


def day(number):
    return (np.datetime64("2024-01-01") + number).item()


def notes(found):
    return {note.key.removeprefix("forecasting."): note.facts for note in found.notes}


def test_the_filter_is_the_dense_conditional(rng):
    design, lags = np.c_[np.ones(12), rng.normal(size=12)], np.arange(12)
    y = np.where(lags == 4, np.nan, 0.3 * rng.normal(size=12))
    prior, model = np.diag([1 / 0.64, 2]), (np.full(12, 0.5), np.array([0.6]), np.ones(1))
    _, states, _ = kalman_filter(y, design, *model, np.zeros(2), prior)
    dense = 0.6 ** abs(lags[:, None] - lags) / 0.64 + 2 * np.outer(design[:, 1], design[:, 1])
    seen = np.flatnonzero(lags[:11] != 4)
    weights = np.linalg.solve(dense[np.ix_(seen, seen)] + 0.5 * np.eye(10), dense[seen, 11])
    assert design[11] @ states[11] == pytest.approx(weights @ y[seen])


def test_holidays_multiply_with_their_neighbours_and_spare_a_quiet_day(rng):
    feasts, rate = (
        [16, 44, 79, 107, 142, 170, 184, 195],
        np.resize(WEEK, 203) * 1.004 ** np.arange(203),
    )
    for at in feasts:  # all on Wednesdays but the last, which is a Sunday
        rate[at - 1 : at + 2] *= [0.8, 0.4 if at % 7 < 6 else 1, 1.2]
    y = (rate * rng.normal(1, 0.02, 203))[:180]
    found = lk.forecast(table(y), horizon=23, holidays={day(at): "Feast" for at in feasts})
    assert found.mean == pytest.approx(rate[180:], rel=0.1)
    assert notes(found)["holidays_learnt"] == {"names": ["Feast"]}
    listed = {row["day"]: row["factor"] for row in found.to_dict()["holidays"]}
    assert listed[str(day(184))] == pytest.approx(0.4, abs=0.03)


@pytest.mark.parametrize("share", [0, 0.2])
def test_an_unseen_holiday_is_like_the_seen_ones_but_less_sure(share, rng):
    rate = np.full((49, 24), 70.0)
    rate[[9, 30]] *= share
    named = {day(9): "Fair", day(30): "Fair", day(44): "Parade", day(47): "Fair"}
    found = forecast_hours(rng.poisson(rate[:42]).ravel(), start=MONDAY, holidays=named)
    days = found.totals("1d")
    parade = 0.8 * share + 0.2  # one in five, that it passes as a usual day
    assert (days["mean"] / 1680).to_list() == pytest.approx(
        [1, 1, parade, 1, 1, share, 1], abs=0.08
    )
    assert days["high95"][2] > 0.8 * 1680 > 2 * days["high95"][5]


def test_a_holiday_changes_the_shape_of_the_day(rng):
    rate = np.tile(np.r_[np.full(8, 5.0), np.full(16, 80.0)], (56, 1))
    rate[[8, 24, 37, 51], 13:] = 5
    named = [day(at) for at in (8, 24, 37, 51)]
    found = forecast_hours(rng.poisson(rate[:49]).ravel(), start=MONDAY, holidays=named)
    half_day = found.mean.reshape(7, 24)[2]
    assert half_day[8:13].mean() > 55 > 25 > half_day[13:].mean()


def test_what_recurs_on_a_date_is_learnt_and_the_option_suggested(rng):
    rows = table(np.resize(WEEK, 1085) * rng.normal(1, 0.03, 1085), start="2018-01-01")
    christmas = pl.col("time").dt.strftime("%m%d") == "1225"
    found = lk.forecast(rows.with_columns(pl.col("calls") * (1 - 0.7 * christmas)), horizon=7)
    assert found.mean[3:5] == pytest.approx([100, 30], abs=8)
    assert notes(found)["dates_recur"] == {"names": ["25 December"], "named": False}


def test_holidays_are_read_from_places_and_tables(tmp_path):
    (path := tmp_path / "days.csv").write_text("Event;Date\nCup;05/11/2024\nFair;25/12/2024\n")
    days = [date(2024, 11, 5), date(2024, 11, 6)]
    assert Holidays.read(str(path)).named(days) == {days[0]: "Cup"}
    assert Holidays.read("au-vic").named(days) == {days[0]: "Melbourne Cup Day"}
    assert Holidays.read(["2024-11-06"]).named(days) == {days[1]: "Holiday"}
    for given, message in [("Narnia", "ISO code"), ("AU-VIX", "Did you mean 'VIC'")]:
        with pytest.raises(lk.LikelierError, match=message):
            Holidays.read(given)


def test_holidays_that_cannot_be_used_get_a_note(rng):
    assert "holidays_unused" in notes(lk.forecast(table(rng.random(30), "M"), holidays="US"))


def test_a_logs_silence_on_a_holiday_is_no_outage(rng):
    counts = rng.poisson(12, 24 * 35) * (np.arange(24 * 35) // 24 != 16)
    log = table(counts, "h").select(pl.col("time").repeat_by("calls").explode()).drop_nulls()
    assert np.isnan(read(log).series[""].values[16 * 24 : 17 * 24]).all()
    given = read(log, holidays=Holidays.read([day(16)]))
    assert (given.series[""].values == counts).all()


def test_a_saved_forecast_keeps_its_holidays(rng, tmp_path):
    rows = table(np.resize(WEEK, 140) * rng.normal(1, 0.02, 140))
    lk.save(found := lk.forecast(rows[:130], holidays="US", horizon=20), tmp_path / "model.json")
    loaded = pickle.loads(pickle.dumps(lk.load(tmp_path / "model.json")))
    assert loaded.to_dict()["holidays"] == found.to_dict()["holidays"] != []
    assert (loaded.paths(3) == found.paths(3)).all()
    assert "Memorial Day" in [x["event"] for x in loaded.update(rows).to_dict()["holidays"]]


def test_hours_without_rows_are_closed():
    found = lk.forecast(CASES / "closed-hours.csv", horizon=24)
    is_open = found.to_frame()["time"].dt.hour().is_between(9, 16).to_numpy()
    assert found.mean[is_open] == pytest.approx(60, abs=12)
    assert not found.paths(50)[:, ~is_open].any()
    assert notes(found)["closed"]["hours"] == ("17:00", "09:00")
    assert "skipped_steps" not in notes(found)
    days = read(CASES / "closed-hours.csv", every="1d").series[""].values
    assert (len(days), days[0]) == (7, 479)


def test_hours_without_calls_are_closed_only_where_calls_were_due(rng):
    hours = np.arange(672)
    office = rng.poisson(30.0 * np.isin(hours % 24, range(8, 17)) * (hours % 168 < 120))
    found = forecast_sum({"Office": office}, start=MONDAY)
    assert (found.quantile(0.999) > 0).tolist() == (office[:168] > 0).tolist()
    assert notes(found)["closed"]["weekdays"] == ["Saturdays", "Sundays"]
    days = found.summary().lead(Table)
    assert [row[4] is None for row in days.rows] == [False] * 5 + [True] * 2
    assert forecast_hours(rng.poisson(0.2, 672), start=MONDAY).mean.min() > 0


@pytest.mark.parametrize("silence", [0, np.nan])
def test_one_silent_sunday_is_closed_but_one_silent_tuesday_is_not(silence, rng):
    calls = rng.poisson(20, (8, 24)).astype(float)
    calls[[1, 6]] = silence
    days = forecast_sum({"Office": calls.ravel()}, start=MONDAY).totals("1d")
    assert (days["mean"] > 300).to_list() == [True] * 5 + [False, True]
    assert days["high95"][5] == 0


def test_levels_that_are_read_by_day_get_no_forecast_at_night(rng):
    rows = table(rng.normal(15, 1, 240), "h").filter(pl.col("time").dt.hour().is_between(8, 17))
    found = lk.forecast(rows, every="1h", average=True, horizon=24)
    assert found.to_frame()["mean"].is_null().to_list() == [True] * 14 + [False] * 10
    assert np.isnan(found.interval()[0][:14]).all()
    assert found.summary().findings[0].facts["total"].mean == pytest.approx(15, abs=0.5)
    assert "get no forecast" in found.notes[-1]
    with pytest.raises(lk.LikelierError, match="longer horizon"):
        found.update(rows[-1:], horizon=3)


def test_a_lone_surge_is_not_repeated_but_a_weekly_one_is(call_rate, rng):
    rate = call_rate(672)
    rate[34::168] *= 3
    calls = rng.poisson(rate)
    calls[504 + 60] *= 6
    found = forecast_hours(calls, start=MONDAY).mean
    assert found[60] == pytest.approx(rate[60], rel=0.2)
    assert found[34] > 0.6 * rate[34]


def test_the_summarys_claims_are_true_of_the_rows(rng):
    sales = rng.poisson(np.resize(WEEK, 73) * np.where(np.isin(np.arange(73), [16, 44]), 5, 10))
    fairs = {day(at): "Fair" for at in (16, 44, 79)}
    found = lk.forecast(table(sales), horizon=10, holidays=fairs)
    total, earlier, peak, holiday, *_ = found.summary().findings
    assert total.startswith("In the 10 days from Thu 14 Mar 2024, expect a total")
    assert f"the {sales[59:69].sum():,} of the 10 days from Thu 29 Feb 2024" in earlier
    assert f"{abs(found.mean.sum() / sales[59:69].sum() - 1):.0%} below" in earlier
    assert f"{day(73 + found.mean.argmax()).day} Mar 2024" in peak
    assert holiday.facts["changes"] == [(day(79), "Fair", pytest.approx(-0.5, abs=0.04))]


def test_many_series_name_the_clear_changes(rng):
    rates = {"steady": np.resize(WEEK, 70), "growing": np.resize(WEEK, 70) * 1.03 ** np.arange(70)}
    rows = pl.concat(
        table(rate * rng.normal(1, 0.02, 70)).with_columns(shop=pl.lit(shop))
        for shop, rate in rates.items()
    )
    found = lk.forecast(rows, by="shop", horizon=7)
    before = rows.filter(shop="growing")["calls"].tail(7).sum()
    change = pytest.approx(found["growing"].mean.sum() / before - 1)
    assert found.summary().findings[1].facts["changes"] == {"growing": change}


def test_uneven_dates_are_refused_and_a_dying_series_gets_a_note():
    with pytest.raises(lk.LikelierError, match="not evenly spaced"):
        lk.forecast(CASES / "semi-monthly.csv", horizon=3)
    found = lk.forecast(CASES / "dying-series.csv", horizon=2)
    assert found.paths().any() or "no_width" in notes(found)
    assert np.isfinite(found.paths()).all()


@pytest.mark.parametrize("shift", [1, 1.3])
def test_totals_hold_their_level_also_after_a_shift(shift, rng):
    rate, ranks = np.resize(WEEK, 133) * np.where(np.arange(133) < 95, 1, shift), []
    for y in rng.poisson(rate * rng.gamma(200, 1 / 200, (10, 133))):
        paths = lk.forecast(y[:105], horizon=28, seasons=7).paths(400).reshape(400, 4, 7)
        ranks += [*np.mean(paths.sum(axis=2) < y[105:].reshape(4, 7).sum(axis=1), axis=0)]
    assert np.mean(np.abs(np.array(ranks) - 0.5) < 0.475) > 0.87
    assert shift > 1 or stats.kstest(ranks, "uniform").statistic < 0.25


@pytest.mark.parametrize("pattern", [[0], [7], [200] + [0] * 23, range(1, 25)])
def test_exact_patterns_have_exact_totals_from_a_later_start(pattern):
    calls = np.resize(pattern, 400)
    found = forecast_sum({"Calls": calls}, start=MONDAY, skip=8)
    assert found.totals().row(0)[2:] == pytest.approx([7 * calls[:24].sum()] * 6, rel=0.02)
    assert "Calls expected" in str(found)


def test_totals_agree_with_the_steps(call_rate, rng):
    found = forecast_hours(rng.poisson(call_rate(510)), start=MONDAY, horizon=60, skip=24)
    days = found.totals("1d")
    assert days.select("time", "steps").rows() == [(day(22), 18), (day(23), 24), (day(24), 18)]
    assert days["mean"][1] == pytest.approx(found.mean[18:42].sum())
    assert days["median"].sum() == pytest.approx(found.totals()["mean"][0], rel=0.03)
    with pytest.raises(lk.LikelierError, match="shorter than a step"):
        found.totals("15m")


@pytest.mark.parametrize(
    ("weekly", "given", "low", "high"),
    [(1, None, 0.9, 1.1), (1.015, None, 1.3, 1.9), (1.015, 0.2, 1.15, 1.25)],
)
def test_a_year_ahead_grows_as_found_or_as_given(weekly, given, low, high, call_rate, rng):
    calls = rng.poisson(call_rate(12 * 168) * weekly ** (np.arange(12 * 168) / 168))
    found = forecast_hours(calls, start=MONDAY, horizon=52 * 168, growth=given)
    weeks = found.totals("1w")
    assert low < weeks["mean"][-1] / weeks["mean"][0] < high
    widths = (weeks["high95"] - weeks["low95"]) / weeks["mean"]
    assert widths[-1] > 2 * widths[0]


def test_a_short_log_says_what_it_cannot_tell_of_a_year(call_rate, rng):
    parts = {"Day": rng.poisson(call_rate(504)), "Silent": np.zeros(504)}
    found = forecast_sum(parts, start=MONDAY, horizon=2400)
    assert notes(found)["no_year_seen"] == {"days": 21}
    assert found.scaled(np.full(2400, 2.0)).mean == pytest.approx(2 * found.mean)
    assert found.summary().blocks[0].title == "Calls a day"


def test_a_new_series_borrows_seasons_and_holidays(rng):
    rate = np.resize(WEEK, 120) * np.where(np.isin(np.arange(120), [23, 58, 115]), 1.8, 1)
    old = table((rate * rng.normal(1, 0.02, 120))[:112]).with_columns(shop=pl.lit("old"))
    new = old[92:].with_columns(pl.col("calls") * rng.normal(0.5, 0.01, 20), shop=pl.lit("new"))
    fairs = {day(at): "Fair" for at in (23, 58, 115)}
    found = lk.forecast(pl.concat([old, new]), by="shop", horizon=8, holidays=fairs)["new"]
    assert found.mean == pytest.approx(rate[112:] / 2, rel=0.15)
    assert any("other series" in name for name in found.models)


@pytest.mark.parametrize("days", [2, 8, 14])
def test_a_few_days_do_not_promise_a_years_total(days):
    hours = pl.datetime_range(datetime(2024, 1, 1), datetime(2024, 1, 15), "1h", eager=True)
    hours = hours[: 24 * days]
    calls = np.random.default_rng(0).poisson(30 + 20 * np.sin(np.arange(len(hours)) * np.pi / 12))
    totals = (
        lk.forecast(pl.DataFrame({"t": hours, "n": calls}), horizon=8760).paths(200).sum(axis=1)
    )
    assert totals.std() / totals.mean() > 0.08
