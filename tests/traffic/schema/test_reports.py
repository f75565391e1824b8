"""Reports with a row, or a column, for each interval."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from likelier.core import LikelierError, as_command

START, COUNT, AHT = pl.col("start"), pl.col("offered"), pl.col("aht")
DATE, CLOCK = START.dt.to_string("%d/%m/%Y"), START.dt.to_string("%H:%M")
END = START + timedelta(minutes=30)


@pytest.fixture(scope="module")
def report():
    """Two days of half hours from 8 to 14, for two queues."""
    starts = pl.datetime_range(datetime(2026, 1, 15), datetime(2026, 1, 17), "30m", eager=True)
    rows = starts.filter(starts.dt.hour().is_between(8, 13)).to_frame("start")
    rows = rows.join(pl.DataFrame({"queue": ["a", "b"]}), how="cross")
    rng = np.random.default_rng(0)
    offered = rng.integers(1, 30, len(rows)) * 50
    return rows.with_columns(offered=offered, aht=rng.integers(200, 260, len(rows)))


def same_traffic(traffic, report, *, timed=True):
    hours = (
        report.group_by("queue", START.dt.truncate("1h")).agg(COUNT.sum()).sort("queue", "start")
    )
    assert (traffic.reading.step, traffic.reading.calls) == (30, report["offered"].sum())
    assert traffic.behaviour.hourly.filter(pl.col("calls") > 0)[:, :3].rows() == hours.rows()
    if timed:
        slots = traffic.load.slots.filter(pool="(all)")
        found = slots.group_by(pl.col("slot").dt.truncate("30m")).agg(pl.sum("talk_seconds"))
        work = report.group_by("start").agg((COUNT * AHT).sum()).sort("start")
        np.testing.assert_allclose(found.sort("slot")[:, 1], work[:, 1])


LONG = {
    "plain": lambda r: r,
    "shuffled": lambda r: r.sample(fraction=1, shuffle=True, seed=0),
    "date and interval": lambda r: r.select(
        Date=DATE, Interval=CLOCK, Skill="queue", NCO=COUNT, AHT=AHT
    ),
    "unnamed times": lambda r: r.select(
        Datum=DATE, Zeit=CLOCK, queue="queue", calls=COUNT, aht=AHT
    ),
    "ranges": lambda r: r.select(
        pl.exclude("start"), Date=DATE, Time=CLOCK + "-" + END.dt.to_string("%H:%M")
    ),
    "dated ranges": lambda r: r.with_columns(
        start=START.dt.to_string("%FT%H:%M") + "-" + END.dt.to_string("%H:%M")
    ),
    "digits": lambda r: r.select(
        pl.exclude("start"), row_date=DATE, starttime=START.dt.to_string("%-H%M")
    ),
    "ends": lambda r: r.select(pl.exclude("start"), END.alias("Interval End")),
    "ends a second short": lambda r: r.select(pl.exclude("start"), end=END - timedelta(seconds=1)),
    "both ends": lambda r: r.with_columns(end=END - timedelta(seconds=1)),
    "totals of time": lambda r: r.select(pl.exclude("aht"), (AHT * COUNT).alias("Handle Time")),
    "minutes and seconds": lambda r: r.with_columns(
        pl.format("{}:{}", AHT // 60, (AHT % 60).cast(str).str.zfill(2)).alias("aht")
    ),
    "parts": lambda r: r.select(
        pl.exclude("aht"), (AHT - 20).alias("Avg Talk"), pl.lit(20).alias("Avg ACW")
    ),
    "thousands": lambda r: r.with_columns(COUNT.cast(str).str.replace(r"(\d)(\d{3})$", "$1.$2")),
    "overlapping exports": lambda r: pl.concat([r, r.head(10)]),
    "a queue of totals": lambda r: pl.concat(
        [r, r.group_by("start").agg(pl.lit("Gesamt").alias("queue"), COUNT.sum(), AHT.max())]
    ),
    "by medium": lambda r: pl.concat(
        r.with_columns(COUNT // 2, medium=pl.lit(medium)) for medium in ("voice", "callback")
    ),
}


@pytest.mark.parametrize("layout", LONG)
def test_each_long_layout_gives_the_same_traffic(measure, report, tmp_path, layout):
    LONG[layout](report).write_csv(tmp_path / "report.csv")
    traffic = measure(tmp_path / "report.csv")
    same_traffic(traffic, report)
    traffic.reading.write_set_aside(tmp_path / "aside.csv")
    aside = traffic.reading.rows_read - traffic.reading.rows_used
    assert len(pl.read_csv(tmp_path / "aside.csv")) == aside


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ({"Date": DATE}, CLOCK),
        ({"Date": DATE}, CLOCK + " - " + END.dt.to_string("%H:%M")),
        ({}, START.dt.to_string("%F %H:%M")),
    ],
)
def test_a_column_for_each_interval(measure, report, tmp_path, rows, columns):
    wide = report.select("queue", "offered", at=columns, **rows).pivot("at", values="offered")
    wide.with_columns(Total=pl.sum_horizontal(pl.col(pl.Int64))).write_csv(tmp_path / "wide.csv")
    same_traffic(measure(tmp_path / "wide.csv", handle_time=200), report.with_columns(aht=200))


def test_a_column_for_each_day(measure, write):
    text = "Interval,2026-01-15,2026-01-16,2026-01-17\n08:00,10,20,30\n09:00,1,2,\n10:00,3,3,3\n"
    traffic = measure(write(text))
    assert (traffic.reading.step, traffic.reading.calls) == (60, 72)
    assert traffic.counts(60)["calls"].gather([0, 1, 24, 49]).to_list() == [10, 1, 20, 0]


def test_a_report_is_known_by_its_shape_whatever_its_names(measure, report):
    foreign = report.rename({"queue": "Gruppe", "offered": "Anrufe", "aht": "Dauer"})
    with as_command(), pytest.raises(LikelierError, match=r"--count.*--handle-time.*'Anrufe' \("):
        measure(foreign)
    same_traffic(measure(foreign, group="Gruppe", count="Anrufe", handle_time="Dauer"), report)
    assert measure(foreign, count=1).reading.calls == len(report)


def test_calls_at_round_times_are_still_calls(measure, report):
    log = report.select("start", "queue", duration="aht", caller=COUNT, id=pl.int_range(pl.len()))
    assert measure(log).reading.step is None


@pytest.mark.parametrize(
    "columns",
    [
        {"Answered": COUNT * 9 // 10, "Service Level": pl.lit("80.0%")},
        {"Abandoned": COUNT // 10, "SL": pl.lit(0.8)},
        {"Abandon %": pl.lit(10), "Service Level": pl.lit(80)},
    ],
)
def test_service_comes_from_counts_or_shares(measure, report, columns):
    traffic = measure(report.with_columns(**columns))
    service = traffic.service(minutes=15)
    assert (service.minutes, service.within, service.speed_of_answer) == (30, None, None)
    assert (service.level, service.abandoned) == pytest.approx((0.8, 0.1))
    assert service.handle_time == pytest.approx(
        np.average(report["aht"], weights=report["offered"])
    )
    slots = traffic.load.slots.filter(pool="(all)")
    assert slots["answered"].sum() == pytest.approx(0.9 * slots["offered"].sum())


def test_an_unreadable_handle_time_loses_no_calls(measure, report):
    aht = pl.when(pl.int_range(pl.len()) == 3).then(pl.lit("#DIV/0!")).otherwise(pl.lit("200"))
    same_traffic(measure(report.with_columns(aht=aht)), report.with_columns(aht=200))


def test_a_report_by_the_minute_is_summed_to_five(measure):
    starts = pl.datetime_range(
        datetime(2024, 1, 1, 9), datetime(2024, 1, 1, 9, 9), "1m", eager=True
    )
    traffic = measure(pl.DataFrame({"time": starts, "calls": [0, 1] * 5}))
    assert (traffic.reading.step, traffic.counts(5)["calls"].to_list()) == (5, [2, 3])


def test_groups_that_are_spelt_nearly_alike_are_pointed_out(measure, report):
    queue = pl.when(pl.int_range(pl.len()) == 0).then(pl.lit("A.")).otherwise("queue")
    assert measure(report.with_columns(queue=queue)).reading.notes[-1].facts["names"] == ["a", "A."]


def test_a_report_by_day_has_counts_but_no_load(measure, report):
    days = report.group_by(START.dt.date(), "queue").agg(COUNT.sum(), AHT.mean())
    traffic = measure(days)
    assert (traffic.reading.step, traffic.reading.only_dates, traffic.load) == (1440, True, None)
    assert traffic.counts(1440)["calls"].sum() == report["offered"].sum()


def test_the_hour_that_clocks_repeat_is_not_doubled(measure):
    starts = pl.datetime_range(
        datetime(2024, 11, 3),
        datetime(2024, 11, 3, 5),
        "1h",
        time_zone="America/New_York",
        eager=True,
    )
    traffic = measure(pl.DataFrame({"start": starts, "calls": 60}))
    assert (traffic.reading.calls, traffic.grid.calls.tolist()) == (420, [[60] * 6])


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda r: r.with_columns(AHT * 1000), {}, "--duration-unit ms"),
        (lambda r: r.with_columns(AHT / 60), {}, "--duration-unit min"),
        (lambda r: r.with_columns(COUNT / 7), {}, "unreadable count.*whole number"),
        (lambda r: r, {"handle_time": "queue"}, "No handle time can be read from 'queue'"),
        (lambda r: r, {"agent": "queue"}, "--agent needs a row for each call"),
        (lambda r: r.head(2), {}, "one time only"),
        (lambda r: r.with_columns(COUNT * 0), {"count": "offered"}, "counts no calls"),
        (
            lambda r: r.with_columns(COUNT / 7),
            {"count": "offered"},
            "unreadable count.*whole number",
        ),
        (lambda r: r, {"wait": "aht", "count": "offered"}, "--wait needs a row for each call"),
        (
            lambda r: r.with_columns(START + pl.duration(seconds=AHT)),
            {"count": "offered"},
            "not at even steps.*--count 1",
        ),
        (
            lambda r: r.with_columns(start=START.min() + pl.duration(weeks=pl.int_range(pl.len()))),
            {},
            "7 days or more apart.*likelier forecast",
        ),
    ],
)
def test_a_report_that_cannot_be_read_rightly_is_refused(measure, report, change, options, message):
    with as_command(), pytest.raises(LikelierError, match=message):
        measure(change(report), **options)


def test_a_report_has_no_single_calls(measure, report):
    traffic = measure(report)
    assert (traffic.legs(), traffic.offered_calls(), traffic.load.concurrency) == (None, None, None)
    with pytest.raises(LikelierError, match="no single calls"):
        traffic.calls()
