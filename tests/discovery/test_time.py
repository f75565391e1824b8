from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

import likelier as lk

SHOPS = {
    ("ads[-1]", "-->", "ads"),
    ("ads[-2]", "-->", "sales"),
    ("sales[-1]", "-->", "sales"),
    ("sales", "-->", "returns"),
}


def facts(found):
    return {note.key.removeprefix("discovery."): note.facts for note in found.notes}


def linked_series(found):
    pairs = {frozenset(end.partition("[")[0] for end in edge[::2]) for edge in found.graph.edges}
    return [pair for pair in pairs if len(pair) == 2]


@pytest.fixture(scope="module")
def shops():
    """Six shops, whose sizes, growth and weekends move every column."""
    rng, days = np.random.default_rng(0), np.arange(210)
    ads, sales, returns, staff = rng.normal(size=(4, 6, 210))
    for day in days[2:]:
        ads[:, day] += 0.5 * ads[:, day - 1]
        sales[:, day] += 0.4 * sales[:, day - 1] + 0.5 * ads[:, day - 2]
    returns += 0.6 * sales
    shared = rng.uniform(1, 3, (6, 1)) * (10 + days / 50 + 2 * (days % 7 > 4))
    columns = {"ads": ads, "sales": sales, "returns": returns, "staff": staff}
    return pl.DataFrame(
        {
            "shop": np.repeat(list("ABCDEF"), 210),
            "day": [date(2024, 1, 1) + timedelta(int(day)) for day in days] * 6,
            **{name: (values + shared).ravel() for name, values in columns.items()},
        }
    )


@pytest.mark.parametrize("method", ["search", "pc"])
def test_lagged_and_same_time_links_are_found_in_a_panel(shops, method):
    found = lk.discover(shops, time="day", lags=2, unit="shop", method=method, resamples=5)
    assert set(found.graph.edges) == SHOPS
    assert (found.rows, found.settings["lags"]) == (6 * 208, 2)
    assert facts(found)["adjusted_for"]["period"] == pytest.approx(7, abs=0.1)
    assert found.explain("ads[-2]", "sales").startswith(
        "sales depends directly on ads 2 days earlier"
    )
    said = {line.key: line.facts for line in found.summary().findings}
    assert ("ads 2 days earlier", "sales") in said["discovery.foretold"]["pairs"]
    drawn = next(x for x in found.summary().walk() if getattr(x, "kind", "") == "graph").data()
    assert [node for node in drawn["nodes"] if "staff" in node] == ["staff"]
    assert said["discovery.isolated"] == {"columns": ["staff"]}
    assert found.explain("ads", "staff") == "No direct link found between ads and staff."


def test_shuffled_rows_and_a_saved_copy_say_the_same(shops, tmp_path):
    first, second = (
        lk.discover(rows, time="day", unit="shop", resamples=3)
        for rows in (shops, shops.sample(fraction=1, shuffle=True, seed=0))
    )
    lk.save(first, tmp_path / "found.json")
    assert "sales[-1]" in first.graph.nodes
    assert str(first) == str(second) == str(lk.load(tmp_path / "found.json"))


def test_a_lag_never_reaches_into_another_unit_or_across_a_missing_day(shops):
    holed = shops.filter(pl.col("day") != date(2024, 3, 1))
    found = lk.discover(holed, time="day", lags=2, unit="shop", resamples=0)
    assert found.rows == 6 * 205
    assert facts(found)["rows_without_lags"] == {"rows": 12}


def test_a_units_level_alone_can_be_allowed_for():
    rng, unit = np.random.default_rng(0), np.repeat(np.arange(40), 10)
    a, b = rng.normal(size=(2, 400)) + unit
    table = {"a": a, "b": b, "unit": unit, "size": unit % 7 * 1.5}
    found = lk.discover(table, unit="unit", resamples=0)
    assert (found.graph.nodes, found.graph.edges) == (("a", "b"), ())
    assert facts(found)["fixed_columns"] == {"columns": ["size"]}


def test_a_cause_that_the_calendar_fixes_keeps_its_links(shops):
    table = shops.with_columns(weekend=pl.col("day").dt.weekday() > 5)
    known = lk.Knowledge(causes="weekend")
    found = lk.discover(table, time="day", unit="shop", knowledge=known, resamples=0)
    assert "staff" in found.graph.children("weekend")
    assert "weekend[-1]" not in found.graph.nodes


@pytest.mark.parametrize("kind", ["walks", "waves"])
def test_unrelated_series_are_seldom_linked_and_get_a_warning_without_time(kind):
    links = 0
    for seed in range(5):
        rng = np.random.default_rng(seed)
        noise, angles = rng.normal(size=(6, 300)), np.arange(300) / 3 + 6 * rng.random((6, 1))
        values = noise.cumsum(axis=1) if kind == "walks" else 4 * np.sin(angles) + noise
        table = pl.DataFrame(values.T, orient="row")
        links += len(linked_series(lk.discover(table.with_row_index(), time="index", lags=2)))
    assert links <= 0.05 * 5 * 15
    assert "ordered_in_time" in facts(lk.discover(table))
    dated = table.with_columns(day=pl.int_range(300).cast(pl.Date))
    shuffled = lk.discover(dated.sample(fraction=1, shuffle=True, seed=0))
    assert 'time="day"' in shuffled.notes[-1]


def test_opening_hours_have_their_season_found_and_nothing_else():
    hours = np.flatnonzero(np.arange(24 * 60) % 24 < 8)
    a, b = np.random.default_rng(0).normal(size=(2, len(hours))) + hours % 24
    found = lk.discover({"hour": hours, "a": a, "b": b}, time="hour")
    assert found.graph.edges == ()


@pytest.mark.parametrize("column", ["day", "sales"])
def test_a_table_sorted_by_a_column_gets_no_warning(shop, column):
    apart = shop.with_columns(pl.col("ads", "visits") + 5 * (pl.col("day") == "sun"))
    assert "ordered_in_time" not in facts(lk.discover(apart.sort(column)))


@pytest.mark.parametrize(
    ("times", "note"),
    [
        ([date(2000 + at // 12, 1 + at % 12, 1) for at in range(60)], None),
        ([f"{2000 + at // 4}-{1 + at % 4 * 3:02}-01" for at in range(60)], None),
        ([datetime(2024, 1, 1) + timedelta(minutes=15 * at) for at in range(60)], None),
        ([200001 + at // 12 * 100 + at % 12 for at in range(60)], None),
        (np.arange(60) / 10, None),
        ([date(2024, 1, 1) + timedelta(at // 5 * 7 + at % 5) for at in range(60)], "steps_skipped"),
        (np.arange(60) ** 1.7, "uneven_times"),
    ],
    ids=["months", "quarters as text", "quarter hours", "202401", "tenths", "weekdays", "uneven"],
)
def test_each_kind_of_time_gives_every_later_row_its_lag(times, note):
    a, b = np.random.default_rng(0).normal(size=(2, 60))
    found = lk.discover({"t": times, "a": a, "b": b + 2 * np.roll(a, 1)}, time="t")
    assert (found.rows, found.graph.edges) == (59, (("a[-1]", "-->", "b"),))
    assert facts(found).keys() & {"steps_skipped", "uneven_times"} == {note} - {None}


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, {"time": "day"}, "Rows 1 and 211 .* same day, 2024-01-01.* unit="),
        (lambda t: pl.concat([t, t[300]]), {"time": "day", "unit": "shop"}, "301 and 1,261 .* 'B'"),
        (lambda t: t.with_columns(pl.col("day").shift()), {"time": "day"}, "Row 1 has no day"),
        (lambda t: t.rename({"ads": "staff[-1]"}), {"lags": 1}, "would be named 'staff"),
        (lambda t: t.head(6), {"time": "day", "lags": 3}, "there are 3. Lower lags="),
        (None, {"time": "dya"}, "Did you mean 'day'"),
        (None, {"time": "day", "unit": "day"}, "both the time and the unit"),
        (None, {"lags": -1}, "lags must be a whole number"),
        (None, {"lags": 1, "knowledge": lk.Knowledge(required=[("ads", "ads[-1]")])}, "the past"),
    ],
)
def test_bad_times_are_refused(shops, change, options, message):
    with pytest.raises(lk.LikelierError, match=message):
        lk.discover(change(shops) if change else shops, **options)
