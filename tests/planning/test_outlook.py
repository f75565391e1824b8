"""Looking as far as the planner does: horizons, growth, holidays, volumes and the scorecard."""

from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

import likelier as lk
from likelier.planning._queues import TRUNKS

DAY = 10 + 190 * np.exp(-0.5 * ((np.arange(24) - 12) / 3) ** 2)
LINES = {"blocking": "1%"}


@pytest.fixture(scope="module")
def steady(poisson_log):
    """Five weeks, up to Sunday 4 February 2024."""
    return poisson_log(np.tile(DAY, 35))


def test_calls_and_needs_follow_the_horizon_its_start_and_the_interval(steady):
    found = lk.study(steady, ahead="3w", start="2024-03-01", interval="15m", **LINES)
    schedule, calls = found.capacity.schedule(), found.calls_ahead()
    assert (len(found.forecast.mean), len(schedule)) == (21 * 24, 21 * 96)
    assert schedule["start"].equals(calls["start"])
    assert schedule["start"][0] == found.forecast.times[0] == datetime(2024, 3, 1)
    assert schedule["calls"].to_numpy() == pytest.approx(calls["expected_calls"].to_numpy())
    hourly = calls["expected_calls"].to_numpy().reshape(-1, 4).sum(axis=1)
    assert hourly == pytest.approx(found.forecast.mean)
    assert schedule["erlangs"].mean() == pytest.approx(DAY.mean() / 20, rel=0.05)


def test_a_plan_starts_on_the_first_whole_open_day(poisson_log):
    rate = np.tile(DAY, 19) * (np.arange(19 * 24) % 168 < 120)
    found = lk.study(poisson_log(rate[:-9]), **LINES)  # up to Friday at 15:00
    assert found.forecast.times[0] == found.capacity.schedule()["start"][0] == datetime(2024, 1, 22)
    assert found.forecast.totals("1d")["steps"].to_list() == [24] * 7
    assert found.capacity.schedule()["erlangs"][:24].arg_max() == 12


def test_calls_that_come_early_in_the_hour_are_forecast_so(calls_at):
    hours = np.repeat(np.arange(24 * 14), 30)
    log = calls_at(3600 * hours + np.resize([60, 120, 180, 2000, 3590], len(hours)))
    quarters = lk.study(log, interval="15m").calls_ahead()["expected_calls"]
    assert quarters[:4].to_list() == pytest.approx([18, 0, 6, 6], abs=0.3)


def test_a_given_growth_runs_a_pool_out_when_its_peak_reaches_the_limit(steady):
    now = lk.study(steady, **LINES).capacity.needs.row(0, named=True)
    channels = now["ahead_channels"] + 3
    found = lk.study(steady, ahead="12mo", yearly_growth="50%", channels=channels, **LINES)
    need = found.capacity.needs.row(0, named=True)
    years = np.log(TRUNKS.most_load(channels, 180) / now["ahead_erlangs"]) / np.log(1.5)
    assert abs(need["runs_out"] - date(2024, 2, 5) - timedelta(365 * years)) < timedelta(21)
    assert need["runs_out_earliest"] < need["runs_out"] < (need["runs_out_latest"] or date.max)
    months = found.capacity.months()
    over = months.filter(pl.col("channels") > channels)["month"][0]
    assert (len(months), over) == (13, need["runs_out"].replace(day=1))
    assert "planning.runs_out" in [line.key for line in found.summary().findings]


def test_growth_is_found_in_a_growing_log_and_not_in_a_steady_one(poisson_log):
    def runs_out(weekly):
        log = poisson_log(np.tile(DAY, 112) * weekly ** (np.arange(-112 * 24, 0) / 168))
        return lk.study(log, ahead="12mo", channels=23, **LINES).capacity.needs["runs_out"].item()

    assert runs_out(1.0) is None
    assert date(2024, 5, 15) < runs_out(1.02) < date(2025, 1, 1)


def test_a_past_holiday_is_named_and_a_coming_one_needs_less(poisson_log):
    rates = np.tile(DAY, 42)
    rates[9 * 24 : 10 * 24] = rates[30 * 24 : 31 * 24] = rates[22 * 24 + 8 : 22 * 24 + 16] = 0
    days = [date(2024, 1, 10), date(2024, 1, 31), date(2024, 2, 14)]
    holidays = pl.DataFrame({"date": days, "name": ["Founders' Day", "Fair", "Parade"]})
    found = lk.study(poisson_log(rates), holidays=holidays, **LINES)
    assert found.incidents.spells.select("kind", "holiday").rows() == [
        ("holiday", "Founders' Day"),
        ("outage", None),
        ("holiday", "Fair"),
    ]
    load = found.capacity.schedule()["erlangs"].to_numpy().reshape(7, 24).sum(axis=1)
    assert load[2] < 0.5 * load[0]
    usual = lk.study(poisson_log(np.tile(DAY, 42)), **LINES).capacity.needs["ahead_erlangs"].item()
    assert found.capacity.needs["ahead_erlangs"].item() == pytest.approx(usual, rel=0.12)


def test_the_planners_volumes_replace_ours_and_flow_into_the_sizing(steady):
    days = pl.DataFrame({"day": [date(2024, 2, 5), date(2024, 2, 6)], "calls": [5000, 100]})
    ours, theirs = (lk.study(steady, volumes=table, **LINES) for table in (None, days))
    before, after = (s.forecast.mean.reshape(7, 24).sum(axis=1) for s in (ours, theirs))
    assert after == pytest.approx([5000, 100, *before[2:]])
    low, high = (s.capacity.needs["ahead_erlangs"].item() for s in (ours, theirs))
    assert high / low == pytest.approx(5000 / before[0], rel=0.05)
    assert [note.facts["kept"] for note in theirs.notes] == [120]


def test_a_month_of_volumes_that_the_plan_cuts_is_shared_out(steady, tmp_path):
    (tmp_path / "v.csv").write_text("Month;Budget\n2024-02-01;58000\n2024-03-01;93000\n")
    found = lk.study(steady.select("time"), volumes=tmp_path / "v.csv", ahead="4w")
    days = found.forecast.mean.reshape(28, 24).sum(axis=1)
    assert days == pytest.approx([2000] * 25 + [3000] * 3, rel=0.06)


def test_the_scorecard_equals_a_count_by_hand(steady, tmp_path):
    earlier = lk.study(steady.filter(pl.col("time") < datetime(2024, 1, 29)).select("time"))
    earlier.write_tables(tmp_path)
    card = lk.study(steady.select("time"), previous=tmp_path).scorecard
    hours = steady.group_by(pl.col("time").dt.truncate("1h")).len().sort("time")["len"].to_numpy()
    calls, mean = hours[-168:][: card.hours].astype(float), earlier.forecast.mean[: card.hours]
    low, high = (bound[: card.hours] for bound in earlier.forecast.interval(0.8))
    assert card.hours >= 167
    assert card.error == pytest.approx(np.abs(mean - calls).mean())
    assert card.bias == pytest.approx(mean.sum() / calls.sum() - 1)
    assert card.coverage80 == pytest.approx(np.mean((low <= calls) & (calls <= high)))
    assert card.baseline_error == pytest.approx(np.abs(hours[-336:][: card.hours] - calls).mean())
    assert card.days["calls"][:6].to_list() == calls[:144].reshape(6, 24).sum(axis=1).tolist()
    worst = np.abs(np.add.reduceat(mean - calls, np.arange(0, 168, 24))).argmax()
    assert card.summary().findings[1].facts["when"] == date(2024, 1, 29) + timedelta(int(worst))
    stale = lk.study(steady.select("time").head(5000), previous=tmp_path)
    assert (stale.scorecard, stale.notes[-1].key) == (None, "studies.no_scorecard")


def test_calls_without_times_of_day_are_scored_by_the_day(steady, tmp_path):
    dated = steady.select(pl.col("time").dt.date())
    lk.study(dated.filter(pl.col("time") < date(2024, 1, 29))).write_tables(tmp_path)
    card = lk.study(dated, previous=tmp_path).scorecard
    assert card.error == pytest.approx((card.days["forecast"] - card.days["calls"]).abs().mean())
    assert "calls an open day on average" in card.summary().findings[-1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ahead": "3"}, "is not a length"),
        ({"ahead": "12m"}, "as in 10d, 3w, 12mo"),
        ({"ahead": "9999mo"}, "within 3 years"),
        ({"start": "03/04/2024"}, "is not a date"),
        ({"start": "2024-01-02"}, "Give 2024-01-04 or later"),
        ({"yearly_growth": "20"}, "is unclear"),
        ({"previous": "absent"}, "there is no absent"),
        ({"volumes": {"day": [date(2030, 1, 1)], "calls": [5]}}, "covers 1 Jan 2030, but"),
        ({"volumes": {"day": [date(2024, 1, 5)] * 2, "calls": [5, 6]}}, "each time once"),
        ({"volumes": {"day": [date(2024, 1, 5)], "calls": [-5]}}, "0 calls or more"),
        ({"volumes": {"day": [date(2024, 1, 5)], "a": [5], "b": [6]}}, "one named calls"),
    ],
)
def test_bad_horizons_are_refused(poisson_log, options, cause):
    with pytest.raises(lk.LikelierError, match=cause):
        lk.study(poisson_log(np.full(72, 20)).select("time"), **options)
