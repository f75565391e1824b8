"""From tables to series on a grid."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

import likelier as lk
from likelier.forecasting._input.reading import read

START = np.datetime64("2024-03-04T00", "us")
HOUR = np.timedelta64(3600 * 10**6, "us")


def only(table, **options):
    given = read(table, **options)
    return given.series[""], " ".join(given.notes)


@pytest.fixture
def shops(rng):
    days = pl.date_range(date(2024, 1, 1), date(2024, 3, 10), eager=True)
    week = np.resize([0, 0, 0, 0, 10, 30, 20], 70)
    return pl.concat(
        pl.DataFrame({"day": days, "shop": shop, "sales": level + week + rng.normal(size=70)})
        for shop, level in (("north", 100), ("south", 40))
    )


@pytest.mark.parametrize(
    ("step", "seasons"),
    [
        ("15min", (96, 672)),
        ("h", (24, 168)),
        ("D", (7, 365.25)),
        ("B", (5, 260.9)),
        ("W", (52.18,)),
        ("MS", (12,)),
        ("ME", (12,)),
        ("QS", (4,)),
        ("YE", ()),
    ],
)
def test_the_calendar_continues_past_a_skipped_row(step, seasons, rng):
    times = pd.date_range("2001-01-01", periods=43, freq=step)
    series, notes = only(pd.Series(rng.normal(size=40), times[:40]).drop(times[7]))
    assert np.flatnonzero(np.isnan(series.values)).tolist() == [7]
    assert (series.future_times(3) == times[40:].to_numpy()).all()
    assert series.grid.seasons() == seasons
    assert "1 step without a row" in notes


@pytest.mark.parametrize(
    ("times", "following"),
    [
        ([2019, 2020, 2021], 2022),
        ([202311, 202312, 202401], date(2024, 2, 1)),
        ([20240130, 20240131, 20240201], date(2024, 2, 2)),
        (["2023-11", "2023-12", "2024-01"], date(2024, 2, 1)),
        (["2023Q3", "2023Q4", "2024Q1"], date(2024, 4, 1)),
        ([1704067200, 1704070800, 1704074400], datetime(2024, 1, 1, 3)),
    ],
)
def test_times_as_people_write_them(times, following):
    found = lk.forecast({"t": times, "v": [5.5, 6, 7]}, time="t", horizon=1)
    assert found.to_frame()["time"].to_list() == [following]


def test_an_hour_without_calls_is_zero_but_an_outage_and_partial_hours_are_missing(call_rate, rng):
    counts = rng.poisson(call_rate(672, peak=12))
    counts[[0, -1]], counts[26], counts[178:186] = 1, 0, 0
    hours = np.repeat(np.arange(672), counts) + rng.uniform(0.01, 0.99, counts.sum())
    series, notes = only({"time": START + hours * HOUR})
    gaps = np.isnan(series.values)
    assert np.flatnonzero(gaps).tolist() == [0, *range(177, 187), 671][: gaps.sum()]
    assert gaps.sum() >= 11
    assert (series.values[~gaps] == counts[: len(gaps)][~gaps]).all()
    assert "1 silence" in notes


def test_skipped_hours_of_a_count_are_zero_only_if_zeros_are_never_written(rng):
    counts = rng.poisson(1.5, 200)
    counts[[0, -1]] = 1
    table = pl.DataFrame({"time": START + np.arange(200) * HOUR, "calls": counts})
    assert (only(table.filter(pl.col("calls") > 0))[0].values == counts).all()
    assert np.isnan(only(pl.concat([table[:50], table[51:]]))[0].values[50])


def test_every_adds_up_whole_steps_only():
    table = {"time": START + np.arange(12, 110) * HOUR, "v": np.full(98, 2.5)}
    series, _ = only(table, every="1d")
    assert series.values == pytest.approx([np.nan, 60, 60, 60], nan_ok=True)
    with pytest.raises(lk.LikelierError, match="more than the step"):
        only(table, every="15m")


def test_every_adds_up_transactions():
    days = [date(2024, 1, day) for day in (1, 1, 2, 4, 4, 5)]
    series, _ = only({"day": days, "paid": [1.5, 2, 3, 4, 5, 6]}, value="paid", every="1d")
    assert series.values.tolist() == [3.5, 3, 0, 9, 6]


@pytest.mark.parametrize(("first", "gaps"), [("2024-03-25", 1), ("2024-10-21", 0)])
def test_the_nights_when_clocks_change(first, gaps):
    times = pd.date_range(first, periods=240, freq="h", tz="Europe/Berlin")
    series, _ = only(pd.Series(times.hour + 0.5, times))
    assert np.isnan(series.values).sum() == gaps
    assert np.nanmax(np.abs(series.values - np.arange(len(series)) % 24 - 0.5)) == 0


def test_a_jittering_clock_still_makes_a_grid(rng):
    times = START + (np.arange(50) + rng.uniform(0, 0.01, 50)) * HOUR
    assert only({"time": times, "v": np.arange(50.0)})[0].values.tolist() == list(range(50))


def test_many_series_match_their_own_forecasts_in_any_order_and_on_any_cores(shops, monkeypatch):
    monkeypatch.setenv("LIKELIER_THREADS", "2")
    many = lk.forecast(shops, by="shop", horizon=7)
    monkeypatch.setenv("LIKELIER_THREADS", "1")
    shuffled = shops.sample(fraction=1, shuffle=True, seed=0).select("sales", "shop", "day")
    assert many.to_frame().equals(lk.forecast(shuffled, by="shop", horizon=7).to_frame())
    alone = lk.forecast(shops.filter(shop="south"), horizon=7)
    assert many["south"].mean == pytest.approx(alone.mean, rel=0.01)
    assert alone.mean == pytest.approx([40, 40, 40, 40, 50, 70, 60], abs=1.5)
    assert len(lk.backtest(shops, by="shop", horizon=7).scores) == 6


def test_an_update_reads_overlapping_rows_as_before(shops):
    first = lk.forecast(shops.filter(pl.col("day") < date(2024, 3, 1)), by="shop", horizon=3)
    later = first.update(shops.tail(20))
    assert later["south"].to_frame()["time"][0] == date(2024, 3, 11)
    assert (later["north"].mean == first["north"].mean).all()
    one = lk.forecast(shops.filter(shop="south")[:-1], horizon=3).update(shops[-1:])
    assert one.to_frame()["time"][0] == date(2024, 3, 11)


def test_empty_last_rows_set_the_horizon_and_labels_become_regressors(rng):
    feast = [{20: "fair", 55: "fair", 71: "fair", 96: "fair"}.get(day) for day in range(100)]
    sales = [*(50 + 25 * (name == "fair") + rng.normal() for name in feast[:95]), *[None] * 5]
    days = [date(2024, 1, 1) + timedelta(day) for day in range(100)]
    found = lk.forecast({"day": days, "sales": sales, "feast": feast}, regressors="feast")
    assert found.mean == pytest.approx([50, 75, 50, 50, 50], abs=2.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "has 2024-01-01 more than once|by="),
        ({"value": "sales"}, "has 2024-01-01 more than once"),
        ({"value": "sale"}, "Did you mean 'sales'"),
        ({"value": "shop"}, "holds text such as 'north'"),
        ({"time": "shop"}, "is not a time"),
        ({"time": "sales"}, "holds fractions"),
        ({"value": "sales", "by": "sales"}, "two roles"),
        ({"by": "shop", "every": "often"}, "Cannot read the step"),
    ],
)
def test_bad_tables_are_refused(shops, options, message):
    with pytest.raises(lk.LikelierError, match=message):
        lk.forecast(shops, **options)


def test_uneven_readings_are_refused(rng):
    times = START + rng.exponential(size=50).cumsum() * HOUR
    with pytest.raises(lk.LikelierError, match="not evenly spaced"):
        lk.forecast({"time": times, "v": rng.normal(size=50)}, value="v")


def test_a_lone_column_is_read_in_order():
    assert lk.forecast({"v": [2, 4, 6, 8, 10]}, horizon=1).mean == pytest.approx([12])


def test_a_pandas_series_takes_regressors_beside_it(rng):
    price, days = rng.normal(size=63), pd.date_range("2024-01-01", periods=60)
    y = pd.Series(9 - 2 * price[:60] + 0.1 * rng.normal(size=60), days)
    ahead = lk.fit_sarima(y, regressors={"price": price}).forecast(3)
    assert ahead.mean == pytest.approx(9 - 2 * price[60:], abs=0.1)
    assert ahead.to_frame()["time"][0] == date(2024, 3, 1)
    with pytest.raises(lk.LikelierError, match="rows in order"):
        lk.fit_sarima(y[::-1], regressors={"price": price})


@pytest.mark.parametrize(
    "times",
    [{"Year": range(2011, 2023)}, {"q": [f"{2020 + n // 4}Q{n % 4 + 1}" for n in range(12)]}],
)
def test_years_and_quarters_are_found_without_a_flag(times):
    series, notes = only(pl.DataFrame({"sales": range(100, 112), **times}).reverse())
    assert series.values.tolist() == list(range(100, 112))
    assert "taken for the time" in notes


def test_a_pandas_index_of_dates_orders_the_values_and_any_other_gets_a_note():
    days = [date(2024, 1, day) for day in (5, 4, 2, 1)]
    series, _ = only(pd.Series([50.0, 40, 20, 10], days))
    np.testing.assert_array_equal(series.values, [10, 20, np.nan, 40, 50])
    assert "read in their order" in only(pd.Series([3.0, 2, 1], [2023, 2022, 2021]))[1]
    assert not only(pd.Series([3.0, 2, 1]))[1]


def test_a_table_without_numbers_says_so(shops):
    with pytest.raises(lk.LikelierError, match="no column of numbers"):
        only(shops[:70].drop("sales"))


def test_a_series_that_ends_early_is_named(shops):
    assert not any("starts earlier" in note for note in lk.forecast(shops, by="shop").notes)
    assert "'south': The values end before" in lk.forecast(shops[:-9], by="shop").notes[-1]


@pytest.mark.parametrize(
    ("parts", "following"),
    [
        ({"year": [2023, 2023, 2024], "month": [11, 12, 1]}, date(2024, 2, 1)),
        ({"Month": ["Nov", "december", "Jan"], "Year": [2023, 2023, 2024]}, date(2024, 2, 1)),
        ({"year": [2023, 2023, 2024], "quarter": ["Q3", "Q4", "Q1"]}, date(2024, 4, 1)),
        ({"year": [2020, 2020, 2021], "week": [52, 53, 1]}, date(2021, 1, 11)),
        ({"date": [date(2024, 3, 1)] * 3, "hour": [21, 22, 23]}, datetime(2024, 3, 2)),
    ],
)
def test_a_time_may_come_in_parts(parts, following):
    found = lk.forecast(parts | {"v": [5.5, 6, 7]}, time=",".join(parts), horizon=1)
    assert found.to_frame()["time"].to_list() == [following]


@pytest.mark.parametrize(("month", "message"), [(13, "from 1 to 12"), (2, "calendar has no")])
def test_parts_that_make_no_date_are_refused(month, message):
    with pytest.raises(lk.LikelierError, match=message):
        only({"y": [2024] * 2, "m": [1, month], "d": [30, 30], "v": [1, 2]}, time="y,m,d")


def test_every_can_average(rng):
    rows = {"time": START + np.r_[0:30, 72:96] * HOUR, "degrees": np.r_[0:30, 72:96] - 9.0}
    series, notes = only(rows, every="1d", average=True)
    assert series.values == pytest.approx([2.5, 17.5, np.nan, 74.5], nan_ok=True)
    assert "averaged in steps of 1 day" in notes
    with pytest.raises(lk.LikelierError, match="give the step"):
        only(rows, average=True)
