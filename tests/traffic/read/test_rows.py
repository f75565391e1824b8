import gzip
import zipfile
from datetime import datetime

import polars as pl
import pytest

from likelier.core import LikelierError, as_command
from likelier.traffic import LogOptions, _pipeline
from likelier.traffic._measure import groups as _groups

PLAIN = "time,group,duration\n2024-03-13 10:00:00,a,90\n2024-03-13 23:59:30,b,60\n"
CALLS = [(datetime(2024, 3, 13, 10), "a", 90), (datetime(2024, 3, 13, 23, 59, 30), "b", 60)]


@pytest.fixture(autouse=True)
def flags_in_messages():
    with as_command():
        yield


def calls_of(traffic):
    return traffic.calls().select("start", "group", "duration").rows()


def reasons(traffic):
    return {why.reason: why.rows for why in traffic.reading.set_aside}


def test_every_container_gives_the_same_calls(measure, write, tmp_path):
    header, first, second = PLAIN.splitlines(keepends=True)
    write(header + first, "parts/1.csv")
    write("", "parts/empty.csv")
    write("These are our logs.\nAsk Kim.\n", "parts/notes.txt")
    (tmp_path / "parts/2.csv.gz").write_bytes(gzip.compress((header + second).encode()))
    with zipfile.ZipFile(tmp_path / "log.zip", "w") as archive:
        archive.writestr("1.csv", header + first)
        archive.writestr("2.csv", header + second)
    frame = pl.read_csv(PLAIN.encode(), try_parse_dates=True)
    frame.write_parquet(tmp_path / "log.parquet")
    frame.write_ndjson(tmp_path / "log.jsonl")
    frame.write_excel(tmp_path / "log.xlsx")
    logs = [
        tmp_path / name
        for name in ("parts", "parts/[12]*", "log.zip", "log.parquet", "log.jsonl", "log.xlsx")
    ]
    logs += [
        [tmp_path / "parts", tmp_path / "parts/1.csv"],
        frame,
        frame.lazy(),
        frame.to_pandas(),
        frame.to_pandas().set_index("time"),
        frame.to_arrow(),
    ]
    for log in logs:
        assert calls_of(measure(log)) == CALLS


def test_bad_rows_are_set_aside_by_reason_and_can_be_written(measure, write, tmp_path):
    log = write("""
        time,group,caller,duration
        2024-03-01 10:00,a,1,5
        2024-03-01 10:01,a,1,5,extra
        2024-03-01 10:02,a
        2024-03-01 25:61,a,1,5
        2024-03-01 10:03,a,1,long
        2024-03-01 10:04,a,1,-5
        2024-03-01 10:05,a,1,1e300
        2024-03-01 10:06,test,1,5
        1970-01-01 00:00,a,1,5
        2099-12-31 00:00,a,1,5
        9999-12-31 00:00,a,1,5
        2024-03-01 10:00,a,1,5
        2024-03-01 10:07,a,1,
        2024-03-01 10:08,,1,5
        2024-03-01 10:09,a,1,5
        2024-03-01 11:00,a,1,5
    """)
    traffic = measure(log, caller="caller", where="group!=test")
    assert reasons(traffic) == {
        "too many or too few cells": 2,
        "an unreadable time": 1,
        "an unreadable duration": 1,
        "an end before the start": 1,
        "longer than --max-duration 86400 s": 1,
        "left out by --where group!=test": 1,
        "a stray date, far from the rest": 3,
        "a copy of another row": 1,
    }
    assert traffic.groups.select("group", "calls").rows() == [("a", 4), ("(none)", 1)]
    assert traffic.grid.calls.shape == (2, 2)
    assert any(
        "1 row with no duration" in note and "line 14" in note for note in traffic.reading.notes
    )
    traffic.reading.write_set_aside(tmp_path / "aside.csv")
    aside = pl.read_csv(tmp_path / "aside.csv", infer_schema=False)
    assert aside["line"].cast(int).to_list() == list(range(3, 14))
    assert dict(aside["reason"].value_counts().rows()) == reasons(traffic)
    assert aside["value"][0] == "2024-03-01 10:01,a,1,5,extra"
    assert aside.row(4)[4:] == ("2024-03-01 10:04", "a", "1", "-5")


@pytest.mark.parametrize(
    ("end", "reason"),
    [
        ("2031-01-01 00:00", "longer than"),
        ("1970-01-01 00:00", "an end before"),
        ("#VALUE!", "an unreadable end"),
    ],
)
def test_a_corrupt_end_sets_only_its_row_aside(measure, write, end, reason):
    log = write(
        "start,end\n" + "2024-03-01 10:00,2024-03-01 10:01\n" * 2 + f"2024-03-01 10:00,{end}\n"
    )
    traffic = measure(log)
    assert traffic.calls()["duration"].to_list() == [60, 60]
    assert traffic.reading.set_aside[0].reason.startswith(reason)
    assert "line 4" in traffic.reading.set_aside[0].example


def test_two_real_seasons_a_year_apart_are_both_kept(measure):
    days = [datetime(year, 7, day) for year in (2020, 2022) for day in range(1, 9)]
    assert measure(pl.DataFrame({"time": days})).reading.calls == 16


def test_group_info_joins_names_and_attributes_by_text(measure, write):
    log = write(
        "time,group,caller\n2024-03-01 10:00,007,x\n2024-03-01 10:01,7,y\n2024-03-01 10:02,8,x\n"
    )
    info = write(
        "Agency,Decimal,Alpha Tag,calls\nPolice,007,Main,3\nFire,7,Main,4\nFire,9,Idle,5\n",
        "info.csv",
    )
    traffic = measure(log, group_info=info)
    assert traffic.groups.columns == ["group", "label", "calls", "Agency", "group calls"]
    assert traffic.groups.rows() == [
        ("007", "Main (007)", 1, "Police", 3),
        ("7", "Main (7)", 1, "Fire", 4),
        ("8", "8", 1, None, None),
    ]
    assert traffic.behaviour.peaks["Agency"].to_list() == ["Police", "Fire", None]
    callers = measure(log, group_info=info, per="caller").behaviour.hourly
    assert callers.select("caller", "calls", "Agency").rows() == [
        ("x", 2, "Police"),
        ("y", 1, "Fire"),
    ]


def test_rare_groups_past_the_limit_are_measured_together(measure, monkeypatch):
    monkeypatch.setattr(_groups, "MOST_GROUPS_APART", 3)
    log = pl.DataFrame({"group": list("aaabbcde"), "time": datetime(2024, 3, 1), "duration": 1})
    traffic = measure(log)
    assert traffic.groups.select("group", "calls").rows() == [("(other)", 3), ("a", 3), ("b", 2)]
    assert traffic.load.concurrency.drop("at").rows() == [("(all)", 8), ("a", 3), ("b", 2)]
    assert "".join(traffic.calls()["group"]) == "aaabbcde"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "log.csv is empty"),
        ("time,group\n", {}, "no rows in .*log.csv"),
        ("a,b\n1,x\n", {}, "--time, choosing from 'a' \\(1\\) or 'b' \\(x\\)"),
        (PLAIN, {"group": "grup"}, "log.csv for --group: 'grup'. Did you mean 'group'"),
        (
            PLAIN,
            {"time": "group"},
            r"unreadable time \(.*line 2: 'a'\)\. A time needs a date[^-]*-03-[^-]*$",
        ),
        (PLAIN, {"duration": "group"}, "unreadable duration.*H:MM:SS[^-]*$"),
        (PLAIN, {"where": "group=c"}, "All rows .* --where group=c"),
        (PLAIN, {"where": "group"}, "no condition"),
        (PLAIN, {"where": "group<b"}, "a number or a time"),
        (PLAIN, {"per": "caller"}, "Give --caller"),
        (PLAIN, {"group_info": {"id": ["x"]}}, "No column .* holds the log's groups"),
        (PLAIN, {"group_info": {"id": ["a", "a"], "n": [1, 2]}}, "group 'a' twice"),
        ("time\n01/02/2024 10:00\n03/02/2024 10:00\n", {}, "--date-order"),
        (
            "time\n" + "".join(f"{year}-01-01 10:00\n" for year in range(1990, 2020)),
            {},
            "at most 20 years",
        ),
    ],
)
def test_bad_input_names_its_cause(measure, write, text, options, message):
    with pytest.raises(LikelierError, match=message):
        measure(write(text), **options)


def test_missing_files_and_columns_are_named(measure, write, tmp_path):
    other = write("time,duration\n2024-03-01 10:00,5\n", "other.csv")
    (tmp_path / "bare").mkdir()
    cases = {
        "gone.csv: No such file": tmp_path / "gone.csv",
        "No file matches": tmp_path / "*.tsv",
        "holds no files": tmp_path / "bare",
        "No log was given": [],
        "column of .*other.csv: 'group'": [write(PLAIN), other],
    }
    for message, log in cases.items():
        with pytest.raises(LikelierError, match=message):
            measure(log)


def test_too_many_sites_are_refused(measure, write, monkeypatch):
    monkeypatch.setattr(_pipeline, "MOST_SITES", 1)
    with pytest.raises(LikelierError, match="Is --site the right column"):
        measure(write(PLAIN), site="group")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timezone": "Paris"}, "Did you mean 'Europe/Paris'"),
        ({"format": "asterix"}, "Did you mean 'asterisk'"),
        ({"mean_duration": 0}, "--mean-duration must be from"),
        ({"start_tolerance": float("nan")}, "--start-tolerance must be from"),
        ({"time": "t", "duration": "a", "end": "b"}, "Give one"),
        ({"engine": "polars", "master": "local"}, "--master is for --engine spark"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message):
    with pytest.raises(LikelierError, match=message):
        LogOptions(**options)
