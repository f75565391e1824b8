from datetime import date

import numpy as np
import polars as pl
import pytest

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def sales(tmp_path):
    days = pl.date_range(date(2024, 1, 1), date(2024, 3, 10), eager=True)
    week = np.resize([0, 0, 0, 0, 10, 30, 20], 70) + np.random.default_rng(0).normal(size=70)
    frame = pl.concat(
        pl.DataFrame({"day": days, "shop": shop, "sales": level + week})
        for shop, level in (("=north", 100), (SCRIPT, 40))
    )
    frame.write_csv(tmp_path / "sales.csv")
    frame[:70].drop("shop").write_csv(tmp_path / "north.csv")
    return tmp_path / "sales.csv"


def test_one_series_needs_no_flags(likelier, sales):
    found = likelier("forecast", sales.with_name("north.csv"), "--json").json
    assert (len(found["forecast"]), found["seasons"]) == (14, [7])
    assert found["forecast"][5]["time"] == "2024-03-16"
    assert found["forecast"][5]["mean"] == pytest.approx(130, abs=2)
    assert len(found["backtest"]["scores"]) == 3
    assert "In the 14 days from" in likelier("forecast", sales.with_name("north.csv")).out


def test_many_series_go_to_a_table_and_a_report(likelier, sales):
    flags = ("--time", "day", "--value", "sales", "--by", "shop", "--horizon", 3)
    for name in ("out.csv", "out.html"):
        assert likelier("forecast", sales, *flags, "--out", sales.with_name(name)).code == 0
    table = pl.read_csv(sales.with_name("out.csv"))
    assert table.columns[:3] == ["shop", "time", "mean"]
    assert table["shop"].to_list() == [SCRIPT] * 3 + ["'=north"] * 3
    assert SCRIPT not in sales.with_name("out.html").read_text()
    assert likelier("forecast", sales, *flags, "--out", "-").out.startswith("shop,time,mean")


def test_a_saved_model_continues(likelier, sales):
    model, more = sales.with_name("model.json"), sales.with_name("more.csv")
    more.write_text("day,shop,sales\n2024-03-11,=north,101\n2024-03-11,west,3\n")
    assert likelier("forecast", sales, "--by", "shop", "--save", model).code == 0
    found = likelier("forecast", more, "--update", model, "--save", model, "--json").json
    assert found["series"]["=north"]["forecast"][0]["time"] == "2024-03-12"
    assert any("no model: 'west'" in note for note in found["notes"])


def test_a_logs_rows_are_counted(likelier, data):
    found = likelier("forecast", data / "logs" / "dispatch-911.csv.gz", "--every", "1d", "--json")
    assert all(300 < step["mean"] < 460 for step in found.json["forecast"])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--by"),
        (["--value", "sale"], "Did you mean 'sales'"),
        (["--by", "shop", "--horizon", "0"], "horizon must be"),
        (["--seasons", "weekly"], "Cannot read --seasons"),
        (["--out", "forecast.pdf"], "End it in"),
        (["--update", "model.json", "--by", "shop"], "settles --by"),
        (["--update", "absent.json"], "absent.json"),
    ],
)
def test_bad_input_exits_with_2(likelier, sales, flags, message):
    outcome = likelier("forecast", sales, *flags)
    assert outcome.code == 2
    assert message in outcome.err


def test_the_input_is_never_overwritten(likelier, sales):
    assert "is an input" in likelier("forecast", sales, "--by", "shop", "--out", sales).err


def test_notes_go_to_standard_error_when_the_table_takes_standard_output(likelier, sales):
    outcome = likelier("forecast", sales.with_name("north.csv"), "--seasons", "7,364", "--out", "-")
    assert "is left out" in outcome.err
    assert outcome.out.startswith("time,mean")


def test_holidays_averages_and_times_in_parts(likelier, sales):
    rows = pl.read_csv(sales.with_name("north.csv"), try_parse_dates=True)
    day = pl.col("day").dt
    rows.select("sales", y=day.year(), m=day.month(), d=day.day()).write_csv(sales)
    flags = ("forecast", sales, "--time", "y,m,d", "--json")
    found = likelier(*flags, "--holidays", "DE", "--horizon", 21).json
    assert "Good Friday" in [row["event"] for row in found["holidays"]]
    weeks = likelier(*flags, "--every", "1w", "--average", "--horizon", 1).json
    assert weeks["forecast"][0]["mean"] == pytest.approx(100 + 60 / 7, abs=1)
