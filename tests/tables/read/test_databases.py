"""SQLite files, and real PostgreSQL and MariaDB servers that these tests start and stop."""

import _thread
import gc
import gzip
import os
import pickle
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import tracemalloc
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import polars as pl
import pytest
import sqlalchemy as sa

import likelier as lk
from likelier import LikelierError
from likelier.core import listening
from likelier.tables import ReadOptions, _limits, load_table, open_source, without_password

SECRET = "Zq7@x/y%z"
IN_URL = quote(SECRET, safe="")
PETS = [(f"{n % 4:03}", ["cat", "Łoś"][n % 2], n % 2 * 9 + n % 5 / 4) for n in range(60)]
SETUP = [
    "CREATE TABLE pets (code varchar(9), kind varchar(9), kg double precision)",
    "INSERT INTO pets VALUES " + ", ".join(map(str, PETS)),
    "CREATE VIEW cats AS SELECT kg FROM pets WHERE kind = 'cat'",
]


@dataclass(frozen=True)
class Server:
    """A running server, with a database `pbx` and a user `ann`, and its dialect's own SQL."""

    kind: str
    port: int
    calls: str  # a log of {rows} rows
    drop: str  # the statements that end ann's other sessions

    @property
    def url(self):
        return f"{self.kind}://ann:{IN_URL}@127.0.0.1:{self.port}/pbx"

    def run(self, *statements):
        driver = {"postgresql": "+psycopg", "mariadb": "+pymysql"}[self.kind]
        url = self.url.replace(":", f"{driver}:", 1)
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
            results = [connection.execute(sa.text(statement)) for statement in statements]
            return [row[0] for result in results if result.returns_rows for row in result]


@contextmanager
def workplace():
    """Yield a folder, a free port, and how to run a program there: servers refuse to be root."""
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as free:
        port, how = free.getsockname()[1], {"cwd": folder, "stdout": subprocess.DEVNULL}
        free.close()
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            how["user"] = "nobody"
        yield Path(folder), port, how


@contextmanager
def running(command, how, server):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **how) as process:
        try:
            deadline = time.monotonic() + 120
            while not answers(server):
                assert process.poll() is None, "the server stopped"
                assert time.monotonic() < deadline, "the server did not start"
                time.sleep(0.1)
            server.run(*SETUP)
            yield server
        finally:
            process.terminate()


def answers(server):
    try:
        return server.run("SELECT 1")
    except sa.exc.OperationalError:
        return False


@contextmanager
def postgresql(need):
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = need(found, "Debian's postgresql")[-1]
    with workplace() as (folder, port, how):
        setup = [initdb, "data", "--no-sync", "-E", "UTF8", "--no-locale", "-A", "scram-sha-256"]
        (folder / "password").write_text(SECRET)
        subprocess.run([*setup, "-U", "ann", "--pwfile", "password"], check=True, **how)
        postgres = [initdb.with_name("postgres"), "-D", "data", "-F"]
        subprocess.run(
            [postgres[0], "--single", *postgres[1:], "postgres"],
            input=b"CREATE DATABASE pbx",
            check=True,
            **how,
        )
        server = Server(
            "postgresql",
            port,
            "SELECT timestamp '2024-03-04' + n * interval '2 s' AS start, n % 7 AS queue, "
            "n % 90 + 0.5 AS duration FROM generate_series(1, {rows}) n",
            "SELECT 'SELECT pg_terminate_backend(' || pid || ', 9000)' FROM pg_stat_activity "
            "WHERE datname = 'pbx' AND pid <> pg_backend_pid()",
        )
        with running([*postgres, "-h", "127.0.0.1", "-p", str(port), "-k", ""], how, server):
            yield server


@contextmanager
def mariadb(need):
    mariadbd = need(shutil.which("mariadbd", path="/usr/sbin"), "Debian's mariadb-server")
    with workplace() as (folder, port, how):
        settings = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"]
        subprocess.run(["mariadb-install-db", *settings, "--skip-test-db"], check=True, **how)
        (folder / "first.sql").write_text(
            "CREATE DATABASE pbx CHARACTER SET utf8mb4;\n"
            f"GRANT ALL ON pbx.* TO ann@'127.0.0.1' IDENTIFIED BY '{SECRET}';\n"
        )
        settings += ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
        server = Server(
            "mariadb",
            port,
            "SELECT timestamp '2024-03-04 00:00:00' + INTERVAL 2 * seq SECOND AS start, "
            "seq % 7 AS queue, seq % 90 + 0.5 AS duration FROM seq_1_to_{rows}",
            "SELECT concat('KILL ', id) FROM information_schema.processlist "
            "WHERE id <> connection_id()",
        )
        first = [f"--init-file={folder}/first.sql", "--skip-name-resolve"]
        with running([mariadbd, *settings, *first], how, server):
            yield server


@pytest.fixture(scope="module", params=[postgresql, mariadb])
def server(request, need):
    with request.param(need) as started:
        yield started


@pytest.fixture
def sqlite(tmp_path):
    def make(*statements):
        with closing(sqlite3.connect(path := tmp_path / "pets #1.db")) as connection:
            connection.executescript(";".join(statements))
        return path

    return make


def refusal(database, query=None):
    """Return the error's message, having checked that its traceback shows no password."""
    with pytest.raises(LikelierError) as caught:
        lk.read_table(database, query=query)
    assert "Zq7" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def check_queries(database):
    assert lk.read_table(database, query="PETS").rows() == PETS
    assert lk.read_table(database, query="cats").shape == (30, 1)
    query = "-- Large\nselect kg, kg, ':a' AS b from pets where kind like '%oś' and kg > 9.9;"
    assert (
        lk.read_table(database, query=query).to_dicts() == [{"kg": 10, "kg_2": 10, "b": ":a"}] * 6
    )
    assert "holds 'cats' and 'pets'. Pass query=" in refusal(database)
    assert "Did you mean 'pets'" in refusal(database, "pet")
    assert "colour" in refusal(database, "select colour from pets")
    assert "returned no rows" in refusal(database, "select * from pets where kg < 0")
    for change in ("DELETE FROM pets", "DROP VIEW cats"):
        refusal(database, change)
    assert lk.read_table(database, query="cats").height == 30


def test_a_server_answers_queries_and_is_never_changed(server):
    check_queries(server.url)


def test_a_sqlite_file_answers_queries_and_is_never_changed(sqlite):
    check_queries(sqlite(*SETUP))


def test_a_sqlite_file_s_only_table_needs_no_query_and_no_driver(sqlite, saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    path = sqlite(*SETUP[:2])
    for name in (path, f"sqlite:///{path}", saved(gzip.compress(path.read_bytes()))):
        assert lk.read_table(name).rows() == PETS
    assert "likelier[sql]" in refusal("postgresql:///pbx")
    assert "Cannot read" in refusal(f"sqlite:///{path}2")
    assert "Cannot query" in refusal(saved(path.read_bytes()[:200]))


def test_sqlite_s_loose_columns_are_typed_by_all_their_cells(sqlite, monkeypatch):
    monkeypatch.setattr("likelier.tables._read.database._BATCH_CELLS", 3)
    rows = "(null, '2024-03-01', 1.0), (1, '', 'x'), ('2.5', '2024-03-02', x'00ff')"
    path = sqlite("CREATE TABLE t (a, b, c)", f"INSERT INTO t VALUES {rows}")
    expected = [(None, date(2024, 3, 1), "1"), (1, None, "x"), (2.5, date(2024, 3, 2), "00ff")]
    assert lk.read_table(path).rows() == expected
    pieces = pickle.loads(pickle.dumps(list(open_source(path).pieces(["c"]))))
    assert [piece().lines.to_list() for piece in pieces] == [[1], [2], [3]]
    monkeypatch.setattr(_limits, "MOST_CELLS", 5)
    assert "Select fewer rows or columns" in refusal(path)


def test_a_server_s_types_are_read_as_an_export_s_would_be(server):
    cells = {
        "date '2024-03-01'": date(2024, 3, 1),
        "timestamp '2024-03-01 09:30:00.25'": datetime(2024, 3, 1, 9, 30, 0, 250_000),
        "time '09:30:00'": timedelta(hours=9.5),
        "1.007": 1.007,
        "null": None,
    }
    if server.kind == "postgresql":
        cells |= {
            "timestamptz '2024-03-01 09:30+01'": datetime(2024, 3, 1, 8, 30, tzinfo=UTC),
            "interval '1 day 6 h 1.5 s'": timedelta(hours=30, seconds=1.5),
            "true": "true",
            "array[1, 2]": "[1, 2]",
        }
    row = load_table(server.url, query=f"select {', '.join(cells)}").frame.row(0)
    assert row == tuple(cells.values())


def test_a_log_of_several_batches_gives_the_file_s_answer(server, likelier, tmp_path, monkeypatch):
    rows = 50_000
    monkeypatch.setattr("likelier.tables._read.database._BATCH_CELLS", rows)
    n = pl.int_range(1, rows + 1)
    start = datetime(2024, 3, 4) + pl.duration(seconds=2 * n)
    pl.select(start=start, queue=n % 7, duration=n % 90 + 0.5).write_csv(path := tmp_path / "a.csv")
    runs = {"file": [path], "server": [server.url, "--query", server.calls.format(rows=rows)]}
    for name, log in runs.items():
        assert likelier("behaviour", *log, "--out", tmp_path / f"{name}.parquet").code == 0
    expected, found = (pl.read_parquet(tmp_path / f"{name}.parquet") for name in runs)
    assert found["calls"].sum() == rows
    assert found.equals(expected)


def test_rows_stream_so_that_ten_times_as_many_take_no_more_memory(server, monkeypatch):
    monkeypatch.setattr("likelier.tables._read.database._BATCH_CELLS", 3000)

    def peak(rows):
        tracemalloc.start()
        try:
            open_source(server.url, ReadOptions(query=server.calls.format(rows=rows)))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(20_000) < 2 * peak(2_000)


@pytest.mark.filterwarnings("error")
def test_a_dropped_connection_is_an_error_and_leaves_nothing(server, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("likelier.tables._read.database._BATCH_CELLS", 3000)
    dropped = []

    @contextmanager
    def drop_after_a_batch(title, total):
        yield lambda: dropped or dropped.append(server.run(*server.run(server.drop)))

    with listening(drop_after_a_batch):
        message = refusal(server.url, server.calls.format(rows=2_000_000))
    assert f"connection to {server.kind}://127.0.0.1:{server.port}/pbx was lost" in message
    assert not list(tmp_path.iterdir())
    gc.collect()  # A driver's finalisers must not complain.
    assert not caplog.records


def test_no_output_holds_the_password(server, likelier, tmp_path):
    files = [tmp_path / name for name in ("a.html", "a.json")]
    flags = ["--query", "pets", "--out", files[0], "--save", files[1], "--json"]
    done = likelier("cluster", server.url, "--method", "kmeans", "--k", 2, *flags)
    assert done.json["method"] == "kmeans"
    files += [tmp_path / name for name in ("b.html", "b.toml")]
    flags = ["--query", server.calls.format(rows=99), "--out", files[2], "--save-config", files[3]]
    log = likelier("calls", server.url, *flags, "--json")
    assert log.code == 0
    misspelt = likelier("cluster", "pets", server.url)
    wrong = likelier("cluster", server.url, "--query", "pets", "--ignore", "none")
    assert f"{server.kind}://127.0.0.1:{server.port}/pbx" in wrong.err
    printed = [run.out + run.err for run in (done, log, misspelt, wrong)]
    assert "Zq7" not in "".join([*printed, *(file.read_text() for file in files)])


def test_no_refusal_holds_the_password(server):
    bare = server.url.replace(f":{IN_URL}", "")
    assert lk.read_table(f"{bare}?password={IN_URL}", query="cats").height == 30
    for url, message in {
        server.url.replace("Zq7", "Zq7x"): "Cannot connect to",
        server.url + "x": "pbxx",
        f"{server.url}?colour=red": "colour",
        f"{bare}?password={IN_URL}x": "Cannot connect to",
        server.url.replace(IN_URL, SECRET): "%40 for an @",
        f"{bare}?password=a@Zq7": "%40 for an @",
        f"{server.kind}://ann:Zq7/pbx": "Cannot read the database's URL",
        server.url.replace(server.kind, "abacus"): "no kind of database",
        server.url.replace(server.kind, "postgresql+pg8000"): "driver",
        f"jdbc:{server.url}": "Cannot read the database's URL",
        server.url.replace("://", ":/"): "Cannot read",
        "dbname=pbx password=Zq7": "Cannot read",
    }.items():
        assert message in refusal(url, "pets")
        assert "Zq7" not in without_password(url) or "@" not in url


def test_the_password_can_stay_off_the_command_line(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", SECRET)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".my.cnf").write_text(f"[client]\npassword={SECRET}\n")
    url = server.url.replace(f":{IN_URL}", "")
    url += "?read_default_file=~/.my.cnf" if server.kind == "mariadb" else ""
    assert lk.read_table(url, query="cats").height == 30


def test_ctrl_c_stops_an_endless_query_of_sqlite(sqlite):
    path = sqlite(SETUP[0])
    endless = "WITH t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT max(n) FROM t"

    @contextmanager
    def interrupt_soon(title, total):
        threading.Timer(0.1, _thread.interrupt_main).start()
        yield lambda: None

    with pytest.raises(KeyboardInterrupt), listening(interrupt_soon):
        lk.read_table(path, query=endless)


def test_a_query_is_refused_for_what_is_no_database(saved):
    for table in (saved("a,b\n1,2\n"), {"a": [1]}):
        assert "query= is for a database" in refusal(table, "select 1")
