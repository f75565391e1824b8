"""What a manager reads first must be true, and one name must mean one figure."""

import re
from datetime import date

import polars as pl
import pytest

import likelier as lk
from likelier.core import Figure, Table


def sentences(section):
    parts = [section, *(part for part in section.walk() if hasattr(part, "findings"))]
    return [line for part in parts for line in part.findings]


def test_the_first_screen_names_the_input_and_leads_with_the_decision(tmp_path):
    lk.simulate(days=4, n_groups=12).write(tmp_path / "radio.tsv")
    found = lk.study(tmp_path / "radio.tsv", channels={1: 4, 2: 3})
    page = found.summary()
    assert page.title == "Traffic study of radio.tsv, 1 Jan to 4 Jan 2024"
    assert page.stats[0].value == str(found.network.sites["planned"].sum())
    assert (len(page.stats), len(page.findings) <= 5) == (5, True)
    assert page.lead(Figure).title == "Voice channels that each site needs"
    assert page.lead(Table).title in str(found)
    words = " ".join(sentences(page))
    assert "today" not in words.lower()
    (room,) = [
        line for line in sentences(page) if getattr(line, "key", "") == "planning.least_room"
    ]
    unknown = found.capacity.needs["installed"].null_count()
    assert f"of the 2 whose channels you gave. The channels of {unknown} sites are not" in room


def test_one_pools_headline_gives_the_peak_of_its_schedule():
    found = lk.study(lk.simulate(days=7, n_groups=12).calls.drop("sites"), blocking="1%")
    peak = found.capacity.schedule().filter(kind="total")["channels"].max()
    assert f"The schedule peaks at {peak} on" in found.summary().findings[0]
    assert max(row[3] for row in found.summary().lead(Table).rows) == peak


def test_the_bank_gets_one_figure_for_its_agents_and_none_at_night(bank):
    page, plan = bank.summary(), bank.staffing.intervals
    level, peak, *_ = (stat.value for stat in page.stats)
    assert (level, peak) == (f"{bank.service.level:.0%}", str(plan["agents"].max()))
    assert not [line for line in sentences(page) if re.search(r"needs \d+ agents", line)]
    agents = bank.capacity.schedule().filter(resource="agents")
    assert agents.filter(pl.col("start").dt.hour().is_between(1, 5))["upper_channels"].sum() == 0
    load = bank.capacity.load.filter(resource="agents", kind="total")
    assert load["unoffered"].item() == 3400  # rows with neither wait nor talk


def test_the_banks_peaks_have_distinct_names_and_its_surge_is_no_weekly_peak(bank):
    words = " ".join([*sentences(bank.summary()), *(stat.label for stat in bank.summary().stats)])
    assert "upper bound" not in words.lower()
    names = re.findall(r"(\S+) busiest hour", words)
    assert len(names) == len(set(names))
    week = pl.DataFrame(next(iter(bank.behaviour.plot().to_dict()["datasets"].values())))
    hours = bank.behaviour.hourly.filter("complete").group_by("hour").agg(pl.sum("calls"))
    usual = hours.group_by(pl.col("hour").dt.strftime("%a %H")).agg(pl.median("calls"))
    assert week["calls"].max() == pytest.approx(usual["calls"].max(), abs=0.5)


def test_the_banks_half_hours_give_the_agents_that_its_calls_give(bank):
    rows = bank.service.intervals.filter(pl.col("offered") > 0)
    report = rows.select("start", Offered="offered", AHT="handle_time")
    found = lk.study(report, time="start", count="Offered", handle_time="AHT", interval="30m")
    assert found.reading.calls == 61_025
    assert "traffic.report_limits" in [note.key for note in found.reading.notes]
    both = bank.staffing.intervals.join(found.staffing.intervals, on="start", how="full")
    gap = both["agents"].fill_null(0) - both["agents_right"].fill_null(0)
    assert (gap.abs() <= 1).mean() >= 0.95
    with pytest.raises(lk.LikelierError, match='interval="30m"'):
        lk.study(report, time="start", count="Offered", handle_time="AHT", interval="15m")


def test_the_dispatch_log_has_one_count_of_its_groups_and_of_each_ones_calls(dispatch):
    page = dispatch.summary()
    words = " ".join([*sentences(page), *(stat.caption for stat in page.stats)])
    assert "68 groups" in words
    assert not re.search(r"(?<!not )\b69 groups", words)
    tables = [part for part in page.walk() if isinstance(part, Table) and "Calls" in part.columns]
    rows = [(table, row) for table in tables for row in table.rows if row[0] == "LOWER MERION"]
    assert {row[list(table.columns).index("Calls")] for table, row in rows} == {8443}


def test_a_daily_report_is_forecast_by_day_and_claims_no_busy_hour():
    days = pl.date_range(date(2024, 1, 1), date(2024, 1, 21), eager=True)
    report = pl.DataFrame({"day": days, "Offered": [900, 950, 920, 880, 700, 300, 200] * 3})
    found = lk.study(report, time="day", count="Offered")
    assert found.forecast.mean.sum() == pytest.approx(4850, rel=0.1)
    assert not re.search("busiest hour|in an hour", str(found).lower())
    assert "studies.too_coarse" in [note.key for note in found.notes]


@pytest.fixture(scope="module")
def centre():
    return lk.study(lk.simulate(kind="centre", days=14).log, channels=5, growth="20%")


def facts(result, key):
    (line,) = [line for line in result.summary().findings if line.key == key]
    return line.facts


def test_a_centres_what_if_is_its_staffing_plan_with_more_calls(centre):
    before, after = centre.staffing, centre.scenario.staffing
    assert after.intervals["calls"].to_numpy() == pytest.approx(1.2 * before.intervals["calls"])
    assert after.agent_hours == before.sensitivity.filter(change=0.2)["agent_hours"].item()
    said = facts(centre, "planning.restaffed")
    assert (said["before"], said["after"]) == tuple(
        (p.agent_hours, p.peak) for p in (before, after)
    )
    assert not [
        line for line in sentences(centre.summary()) if re.search(r"needs \d+ agents", line)
    ]


def test_twenty_times_a_centres_groups_bring_about_twenty_times_its_calls(bank):
    joining = dict(bank.groups.filter(pl.col("calls") > 2)["cluster"].value_counts().rows())
    after = bank.what_if(add={name: 20 * count for name, count in joining.items()}).staffing
    # A few groups tell little of their kind, so the median newcomer is only roughly their mean.
    assert 15 < after.intervals["calls"].sum() / bank.staffing.intervals["calls"].sum() < 35


def test_the_agents_in_place_are_held_against_the_staffing_plan(centre):
    week, said = centre.staffing.intervals, facts(centre, "planning.too_few_seats")
    assert (said["short"], said["intervals"]) == ((week["agents"] > 5).sum(), len(week))
    assert said["level"] < centre.staffing.level


def test_a_goal_that_nobody_gave_is_called_assumed_and_is_never_missed(centre, bank):
    assert "studies.assumed_grade" in [note.key for note in centre.notes]
    assert bank.service.level < 0.8
    assert "goal" not in " ".join(bank.service.summary().findings)


def test_a_networks_what_if_compares_the_network_with_itself(found):
    same, grown = (facts(found.what_if(growth=g), "planning.after_change") for g in (0, 2))
    assert same["after"] == same["before"] == grown["before"]
    assert grown["after"] == found.what_if(growth=2).network.sites["planned"].sum() > same["after"]


def test_a_long_plans_table_adds_up_to_its_figure():
    log = lk.simulate(days=7, n_groups=12).log
    page = lk.study(log, channels=3, ahead="3mo").summary()
    table = page.lead(Table)
    needed = [row[table.columns.index("Needed in the network")] for row in table.rows]
    assert page.stats[0].value == str(sum(needed))
    assert "Channels by month" in [getattr(part, "title", "") for part in page.walk()]


def test_a_networks_room_agrees_with_its_what_ifs_and_its_plan():
    log = lk.simulate(days=7, n_groups=24).log
    found = lk.study(log, channels=3, ahead="12mo", yearly_growth="900%")
    network, alone = found.network, found.capacity.needs

    def short(growth):
        return (found.what_if(growth=growth).network.sites["planned"] > 3).any()

    assert 0 < network.headroom <= alone["headroom"].min()
    assert (short(0.9 * network.headroom), short(1.2 * network.headroom)) == (False, True)
    assert (network.sites["planned"] > 3).any()
    assert network.runs_out_earliest <= network.runs_out <= alone["runs_out"].min()
    assert facts(found, "planning.network_runs_out")["when"] == network.runs_out


def test_spare_channels_at_one_site_do_not_hide_what_another_lacks():
    found = lk.study(lk.simulate(days=7, n_groups=16).log, channels={1: 1, 6: 9})
    needed = dict(found.network.sites.select("site", "planned").rows())
    figures = {stat.label: stat.value for stat in found.summary().stats}
    assert figures["Channels to add"] == str(needed["1"] - 1) != "0"


def test_a_log_of_dates_has_an_outage_of_its_missing_days_and_no_word_of_hours():
    days = pl.date_range(date(2024, 1, 1), date(2024, 2, 4), eager=True)
    days = days.filter(~days.is_between(date(2024, 1, 16), date(2024, 1, 17)))
    found = lk.study(
        pl.DataFrame({"date": days.sample(200 * len(days), with_replacement=True, seed=0)})
    )
    (outage,) = found.incidents.spells.rows(named=True)
    assert (outage["start"].day, outage["end"].day, outage["usual"]) == (
        16,
        18,
        pytest.approx(400, rel=0.2),
    )
    assert not re.search(r"closed|Usual peak", f"{found} {found.behaviour}")
