import polars as pl

LOG = """\
time,group,caller,duration
2024-03-01 10:00,a,x,4
2024-03-01 12:10,a,x,2
2024-03-01 12:59,a,y,6
"""


def test_both_tables_are_written(likelier, tmp_path):
    (log := tmp_path / "log.csv").write_text(LOG)
    hourly, peaks = tmp_path / "hourly.csv", tmp_path / "peaks.parquet"
    done = likelier("behaviour", log, "--out", hourly, "--peaks", peaks)
    assert "The most calls in one hour, 2, came on Fri 1 Mar 2024 from 12:00." in done.out
    assert hourly.read_text().splitlines() == [
        "group,hour,calls,mean_duration,max_duration,complete",
        "a,2024-03-01T10:00:00,1,4.0,4.0,true",
        "a,2024-03-01T11:00:00,0,,,true",
        "a,2024-03-01T12:00:00,2,4.0,6.0,true",
    ]
    assert pl.read_parquet(peaks)["calls"].to_list() == [2]


def test_per_caller_as_json_and_as_a_report(likelier, tmp_path):
    (log := tmp_path / "log.csv").write_text(LOG)
    answer = likelier(
        "behaviour", log, "--per", "caller", "--json", "--out", tmp_path / "r.html"
    ).json
    totals = answer["behaviour"]["totals"]
    assert [(each["caller"], each["calls"]) for each in totals] == [("x", 2), ("y", 1)]
    assert "The busiest callers" in (tmp_path / "r.html").read_text(encoding="utf-8")
