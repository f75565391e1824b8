"""Folders of logs: many small files, our own outputs among them, and databases."""

import pickle
import sqlite3
import threading
from contextlib import closing

import polars as pl
import pytest

from likelier.core import LikelierError
from likelier.traffic import LogOptions, _pipeline, simulate
from likelier.traffic._engines.spark import SparkSource
from likelier.traffic._read import adapters, sources

LOG = "start,group,duration\n2024-03-01 10:00:01,a,5\n2024-03-01 11:00:01,b,7\n"


@pytest.mark.parametrize("named", ["logs", "logs/*.csv"])
@pytest.mark.parametrize(
    "earlier",
    [
        ["calls", "--out", "logs/calls.csv"],
        ["calls", "--where", "group=a", "--set-aside", "logs/aside.csv"],
        ["behaviour", "--out", "logs/hours.csv", "--peaks", "logs/peaks.csv"],
    ],
)
def test_our_own_outputs_are_not_counted(likelier, write, tmp_path, monkeypatch, earlier, named):
    write(LOG, "logs/log.csv")
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        assert likelier(earlier[0], named, *earlier[1:]).code == 0
    reading = likelier("calls", named, "--json").json["reading"]
    assert (reading["calls"], len(reading["files"])) == (2, 1)
    assert any("likelier itself wrote" in note for note in reading["notes"])


def test_a_studys_tables_are_not_counted(measure, write, tmp_path):
    write(LOG)
    write(LOG * 2, "tables/incidents.csv")
    write("incidents.csv\t1f\n", "tables/.likelier-tables")
    assert measure(tmp_path).reading.calls == 2


def test_a_table_of_our_calls_is_a_log_by_itself(measure, write, tmp_path):
    measure(write(LOG)).write_calls(tmp_path / "calls.csv")
    assert measure(tmp_path / "calls.csv").reading.calls == 2


def test_small_files_are_joined_and_read_as_if_they_were_not(
    measure, same_answers, tmp_path, monkeypatch
):
    (folder := tmp_path / "logs").mkdir()
    for at, rows in enumerate(simulate(days=1, n_groups=4, rows=300).log.iter_slices(10)):
        text = rows.write_csv() + {3: "soon,1\n", 7: "\n2024-01-01,x,0,5,1,1,1,1,0,0,0"}.get(at, "")
        (folder / f"{at:02}.csv").write_text(text)
    monkeypatch.setattr(sources, "_JOINED_BYTES", 5000)
    joined = measure(folder)
    joined.reading.write_set_aside(tmp_path / "joined.csv")
    assert (
        sum(isinstance(e.source, adapters.JoinedFiles) for e in joined.reading._rejects.inputs) > 1
    )
    monkeypatch.setattr(sources, "_FEWEST_TO_JOIN", 1000)
    apart = measure(folder)
    apart.reading.write_set_aside(tmp_path / "apart.csv")
    same_answers(joined, apart, examples=False)
    assert joined.reading.set_aside == apart.reading.set_aside != ()
    assert (tmp_path / "joined.csv").read_text() == (tmp_path / "apart.csv").read_text()


def test_the_limit_on_sites_holds_for_the_whole_log(measure, monkeypatch, in_small_parts):
    in_small_parts()
    monkeypatch.setattr(_pipeline, "MOST_SITES", 1000)
    log = pl.DataFrame({"site": range(1001), "time": "2024-03-01 10:00:01"})
    with pytest.raises(LikelierError, match="more than 1,000 sites"):
        measure(log, site="site")


def test_a_last_line_that_looks_cut_is_pointed_out(measure, write):
    log = write("start,duration\n" + "2024-03-01 10:00:01,500\n" * 30 + "2024-03-01 12:00:01,3")
    assert any("has no line break" in note for note in measure(log).reading.notes)


def test_a_pickled_log_keeps_its_calls_and_its_rejects(measure, write, same_answers, tmp_path):
    traffic = measure(write(LOG + "soon,a,1\n"))
    copy = pickle.loads(pickle.dumps(traffic))
    same_answers(traffic, copy)
    copy.reading.write_set_aside(tmp_path / "aside.csv")
    assert "soon" in (tmp_path / "aside.csv").read_text()


def test_a_spark_frame_stays_behind_in_a_pickle():
    session = threading.Lock()
    source = SparkSource(name="frame", names=("time",), options=LogOptions(), frame=session)
    with pytest.raises(LikelierError, match="stayed on Spark"):
        next(pickle.loads(pickle.dumps(source)).pieces(["time"]))


def test_a_database_gives_the_files_answer(measure, write, same_answers, tmp_path):
    with closing(sqlite3.connect(tmp_path / "pbx.db")) as database, database:
        database.execute('create table cdr (start, "group", duration)')
        database.executemany("insert into cdr values (?, ?, ?)", pl.read_csv(LOG.encode()).rows())
    for name in (tmp_path / "pbx.db", f"sqlite:///{tmp_path / 'pbx.db'}"):
        same_answers(measure(name, query="select * from cdr"), measure(write(LOG)), examples=False)
