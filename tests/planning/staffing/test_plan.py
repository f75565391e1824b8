import json
import pickle
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

import likelier as lk
from likelier.core import Table
from likelier.planning import StaffingGoals, fit_queue, plan_staffing
from likelier.planning._queues import CALL_CENTRE
from likelier.planning._staffing.history import answered_slots, talk_by_hour
from likelier.traffic import measure_traffic

MONDAY = datetime(2024, 1, 15)


@pytest.fixture(scope="module")
def centre():
    return lk.simulate(kind="centre", days=14)


@pytest.fixture(scope="module")
def traffic(centre):
    return measure_traffic(centre.log)


@pytest.fixture(scope="module")
def queue(traffic):
    return fit_queue(traffic, CALL_CENTRE)


@pytest.fixture(scope="module")
def even_talk(centre):
    return measure_traffic(centre.log.with_columns(talk=180 * pl.col("talk").sign()))


@pytest.fixture
def plan(traffic, even_talk):
    """Plan for 100 calls of 180 s in every half hour."""

    def make(queue=None, days=7, deviation=0.0, minutes=30, traffic=traffic, **options):
        end = MONDAY + timedelta(days=days)
        starts = pl.datetime_range(MONDAY, end, f"{minutes}m", closed="left", eager=True)
        ahead = pl.DataFrame({"start": starts}).with_columns(
            calls=100.0 * minutes / 30, deviation=deviation, handle_time=180.0
        )
        goals = StaffingGoals.read(**options)
        return plan_staffing(
            ahead, traffic if queue else even_talk, queue, CALL_CENTRE, goals, minutes
        )

    return make


def said(staffing):
    summary = staffing.summary()
    return {line.key.partition(".")[2]: line.facts for line in (*summary.findings, *summary.notes)}


def test_a_sure_forecast_without_a_fit_gives_the_calculators_answer(plan):
    staffing = plan(shrinkage="30%")
    answers = staffing.intervals.select("agents", "rostered", pl.col("level").round(3)).unique()
    assert answers.rows() == [(14, 20, 0.888)]
    assert staffing.open == "Mon-Fri 08:00-20:00, Sat 09:00-14:00"
    assert (staffing.peak, staffing.agent_hours, staffing.rostered_hours) == (14, 14 * 65, 20 * 65)
    assert {"no_waits", "unrecorded_would_cost", "calls_while_closed"} <= said(staffing).keys()


def test_the_agents_are_the_fewest_that_meet_the_goal_over_the_forecasts_error(plan, queue):
    intervals = plan(queue, deviation=25.0).intervals
    agents, level, seconds = intervals.select("agents", "level", "handle_time").row(0)
    sigma = np.sqrt(np.log1p(0.25**2))
    calls = np.random.default_rng(0).lognormal(np.log(100) - sigma**2 / 2, sigma, 20_000)

    def drawn(agents):
        found = queue.predict(calls=calls, handle_time=seconds, agents=agents, interval="30m")
        return np.average(found.level, weights=calls)

    assert level == pytest.approx(drawn(agents), abs=0.01)
    assert level >= 0.8 > drawn(agents - 1)
    assert agents > plan(queue).intervals["agents"][0]


def test_hang_ups_are_allowed_for_only_where_the_wrap_up_is_known(centre, plan):
    def staffed(log):
        traffic = measure_traffic(log)
        return plan(fit_queue(traffic, CALL_CENTRE), traffic=traffic)

    without_ids = staffed(centre.log.drop("agent"))
    assert (without_ids.model, without_ids.checked) == ("Erlang C", False)
    assert "patience_unused" in said(without_ids)
    assert staffed(centre.log.drop("agent").with_columns(wrap=30)).model == "Erlang A"


def test_a_limit_on_occupancy_adds_agents(plan):
    assert plan(max_occupancy="60%").peak == 17


def test_an_interval_that_is_half_open_counts_half(plan):
    staffing = plan(minutes=60, open="Mon 08:30-10:00", shift="1h")
    assert staffing.intervals.select("calls", "agents", "hours").rows() == [
        (100, 14, 0.5),
        (200, 14, 1),
    ]
    assert staffing.shifts["start"].min() == MONDAY.replace(hour=8, minute=30)


def test_shifts_cover_the_roster_and_the_sentence_adds_them_up(plan):
    staffing = plan(shrinkage=0.3, shift="8h,4h")
    assert (staffing.intervals["scheduled"] >= 20).all()
    facts = said(staffing)["shifts"]
    assert (facts["count"], facts["paid"], facts["gap"]) == (20 * 12, 20 * (5 * 12 + 8), 0)
    assert said(plan(shift="8h"))["overrun"]["hours"] == 14 * 3


def test_shifts_with_breaks_are_chosen_for_five_weeks_at_most(plan):
    staffing = plan(days=42, open="Mon 9-12", shift={"length": [2], "break": [30]})
    assert staffing.intervals["scheduled"].is_null().to_list() == [False] * 30 + [True] * 6
    assert said(staffing)["shifts"]["needed"] == 5 * 3 * 14


def test_a_roster_is_judged_after_shrinkage(plan):
    roster = {"time": [f"{hour}:00" for hour in range(8, 20)], "agents": [20] * 11 + [10]}
    staffing = plan(shrinkage="30%", staffing=roster)
    levels = staffing.roster.select("given", "needed", pl.col("level").round(3)).unique()
    assert sorted(levels.rows()) == [(10, 20, 0), (20, 20, 0.888)]
    assert said(staffing)["roster"]["verdict"].short == 10
    assert "roster_fails" in said(plan(shrinkage="40%", staffing=roster))


def test_the_true_roster_gives_the_logs_own_service(plan, centre, traffic, queue):
    roster = plan(queue, minutes=60, staffing=centre.staffing).roster
    level = np.average(roster["level"], weights=roster["calls"])
    assert level == pytest.approx(traffic.service().level, abs=0.02)


def test_last_weeks_hours_are_the_true_rosters(plan, centre, queue):
    hours = centre.staffing.filter(pl.col("start") >= MONDAY - timedelta(days=7))["agents"].sum()
    assert said(plan(queue))["last_week"]["hours"] == pytest.approx(hours, rel=0.02)


def test_an_hour_whose_calls_are_longer_gets_the_longer_handle_time(centre):
    longer = pl.col("talk") * (1 + (pl.col("start").dt.hour() == 9))
    excess = talk_by_hour(answered_slots(measure_traffic(centre.log.with_columns(longer)).load))
    assert excess[9] - excess[14] == pytest.approx(180, rel=0.1)
    assert excess[3] == 0


def test_a_roster_for_other_dates_is_refused(plan):
    with pytest.raises(lk.LikelierError, match="runs from 2031-01-01"):
        plan(staffing={"start": [datetime(2031, 1, 1, 9)], "agents": [5]})


def test_the_totals_are_of_the_first_week_however_far_it_looks(plan):
    staffing = plan(days=21)
    assert staffing.agent_hours == plan().agent_hours == staffing.days["agent_hours"].sum() / 3


def test_the_table_of_days_by_time_holds_each_interval(plan):
    staffing = plan(open="Mon 9-10, Tue 9:30-11")
    grid = next(
        b for b in staffing.summary().blocks if isinstance(b, Table) and "From" in b.columns
    )
    assert grid.rows[:3] == [("09:00", 14, None), ("09:30", 14, 14), ("10:00", None, 14)]


def test_it_can_be_pickled_drawn_and_written_as_json(plan, queue, centre):
    staffing = plan(queue, shrinkage=0.2, shift="8h,4h", staffing=centre.staffing)
    assert str(pickle.loads(pickle.dumps(staffing))) == str(staffing)
    assert json.loads(json.dumps(staffing.to_dict(), allow_nan=False))["peak"] == staffing.peak
    assert staffing.plot().to_dict()["layer"]


def test_a_studys_plan_meets_its_goal_on_fresh_weeks():
    centre = lk.simulate(kind="centre", seed=1)
    staffing = lk.study(centre.log.drop("queue"), interval="30m").staffing
    wait, talk = pl.col("wait"), pl.col("talk")
    weeks = pl.concat(centre.play(staffing.intervals, seed=seed) for seed in range(2, 8))
    level = weeks.filter((wait > 0) | (talk > 0)).select(((talk > 0) & (wait <= 20)).mean()).item()
    assert level > 0.8
    assert level == pytest.approx(staffing.level, abs=0.03)


def test_other_calls_need_what_the_calculator_says_and_strain_the_plan(plan):
    rows = plan().sensitivity.rows_by_key("change", named=True, unique=True)
    for change, row in rows.items():
        erlangs = 10 * (1 + change)
        assert row["peak"] == CALL_CENTRE.channels(erlangs, 180) == row["agent_hours"] / 65
        assert row["kept_level"] == pytest.approx(CALL_CENTRE.served(14, erlangs, 180), abs=1e-6)
