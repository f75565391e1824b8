"""The Spark engine on a standalone master and two workers, all on loopback."""

import gzip
import os
import pickle
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import polars as pl
import pytest

from likelier.core import LikelierError
from likelier.traffic import LogOptions, measure_traffic, simulate
from likelier.traffic._engines import spark as _spark
from likelier.traffic._measure import groups as _groups

LOOPBACK = "127.0.0.1"
FALLS_BACK = datetime(2024, 11, 3, 6)  # in UTC, the moment at which New York's clocks do
SPRINGS_FORWARD = datetime(2024, 3, 10, 7)
# Jobs of a few thousand rows are mostly loading, compiling and scheduling; this keeps them down.
JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none -Xmn200m"
SETTINGS = f"""
spark.driver.host {LOOPBACK}
spark.driver.bindAddress {LOOPBACK}
spark.driver.extraJavaOptions {JAVA}
spark.executor.extraJavaOptions {JAVA}
spark.executor.memory 600m
spark.master.rest.enabled false
spark.scheduler.minRegisteredResourcesRatio 1
spark.cores.max 2
spark.sql.shuffle.partitions 2
spark.sql.codegen.wholeStage false
spark.sql.codegen.factoryMode NO_CODEGEN
spark.sql.adaptive.enabled false
spark.sql.constraintPropagation.enabled false
spark.sql.ui.explainMode simple
spark.sql.maxPlanStringLength 100
"""


def await_line(log, pattern, count=1):
    for _ in range(1800):
        if len(found := re.findall(pattern, log.read_text())) >= count:
            return found[0]
        time.sleep(0.1)
    pytest.fail(f"Spark did not start:\n{log.read_text()}")


@pytest.fixture(scope="module")
def master(need, tmp_path_factory):
    need(shutil.which("java"), "Java")
    import pyspark
    from pyspark.sql import SparkSession

    home, folder = Path(pyspark.__file__).parent, tmp_path_factory.mktemp("spark")
    # Java looks for each class in hundreds of jars in turn, so the likeliest go first.
    jars = os.pathsep.join(map(str, [*home.glob("jars/spark-*"), *home.glob("jars/scala-*")]))
    paths = [f"spark.{role}.extraClassPath {jars}\n" for role in ("driver", "executor")]
    (folder / "spark-defaults.conf").write_text("".join([SETTINGS, *paths]))
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        for name, value in {
            "SPARK_HOME": home,
            "SPARK_CONF_DIR": folder,
            "SPARK_LOCAL_DIRS": folder,
            "SPARK_LOCAL_IP": LOOPBACK,
            "SPARK_DAEMON_JAVA_OPTS": JAVA,
            "PYSPARK_PYTHON": sys.executable,
        }.items():
            patch.setenv(name, str(value))

        def start(name, main, *arguments):
            log = folder / f"{name}.log"
            command = [home / "bin/spark-class", f"org.apache.spark.deploy.{main}"]
            command += ["--host", LOOPBACK, "--port", "0", "--webui-port", "0", *arguments]
            output = stack.enter_context(log.open("w"))
            process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder)
            stack.callback(process.wait)
            stack.callback(process.terminate)
            return log

        log = start("master", "master.Master")
        url = await_line(log, r"Starting Spark master at (spark://\S+)")
        for name in ("one", "two"):
            start(name, "worker.Worker", "-c", "1", "-m", "1g", "-d", folder / name, url)
        await_line(log, "Registering worker", count=2)
        session = _spark._session(url)
        stack.callback(stop_gateway, pyspark.SparkContext)
        stack.callback(session.stop)
        yield url
        assert SparkSession.getActiveSession() is session
        assert len(re.findall("Launching executor", log.read_text())) >= 2


def stop_gateway(context):
    """End the driver's own Java process, which would otherwise last as long as Python does."""
    gateway, context._gateway, context._jvm = context._gateway, None, None
    gateway.shutdown()
    gateway.proc.stdin.close()
    gateway.proc.wait()


def test_a_radio_log_on_the_night_that_clocks_go_back(
    master, measure, same_answers, crowd, tmp_path, monkeypatch
):
    radio = simulate(days=1, n_groups=8, rows=25_000).log
    tangled = crowd(around=FALLS_BACK).select(
        Date=pl.col("time").dt.to_string("%F"),
        Time=pl.col("time").dt.to_string("%T"),
        Ms=pl.col("time").dt.millisecond(),
        Duration=(pl.col("duration") * 1000).cast(int),
        Sys_id="site",
        Caller="caller",
        Callee=pl.col("group").replace("b", None),
    )
    radio.with_columns(Date=pl.lit("2024-11-03")).write_csv(tmp_path / "1.csv")
    faults = "1970-01-01,00:00:00,0,5,n,1,a\n2024-11-03,soon,0,5,n,1,a\n2024-11-03,1\n"
    (tmp_path / "2.csv").write_text(
        tangled.write_csv() + faults + "2024-11-03,01:00:00,0,5,n,1,a\n"
    )
    monkeypatch.setattr(_spark, "_TASK_BYTES", 1_000_000)
    monkeypatch.setattr(_groups, "MOST_GROUPS_APART", 8)
    options = {"timezone": "America/New_York", "log_timezone": "UTC", "per": "caller"}
    here, there = measure(tmp_path, **options), measure(tmp_path, master=master, **options)
    assert len(here.reading.set_aside) == 4
    same_answers(here, there)
    night = [(datetime(2024, 11, 3), datetime(2024, 11, 3, 3))]
    assert here.legs(night).equals(there.legs(night))


def test_a_spark_frame_of_call_ids_on_the_night_that_clocks_go_forward(
    master, measure, same_answers, crowd
):
    from pyspark.sql import SparkSession

    log = crowd(rows=600, seconds=2000, around=SPRINGS_FORWARD)
    wait = (pl.col("duration") - pl.col("talk")) / 2
    log = log.with_columns(pl.col("time").dt.replace_time_zone("UTC"), wait=wait)
    frame = SparkSession.getActiveSession().createDataFrame(_spark._as_arrow(log)).repartition(3)
    options = {"call_id": "id", "caller": "caller", "timezone": "America/New_York"}
    options |= {"talk": "talk", "wait": "wait", "agent": "site", "priority": "caller=01"}
    here, there = measure(log, **options), measure(frame, **options)
    assert isinstance(there._rows.engine, _spark.SparkEngine)
    same_answers(here, there, examples=False)
    assert here.offered_calls().equals(there.offered_calls())
    assert here.service().intervals.equals(there.service().intervals)
    copy = pickle.loads(pickle.dumps(there))
    assert copy.service().level == here.service().level
    with pytest.raises(LikelierError, match="stayed on Spark"):
        copy.calls()


def test_updates_collapse_alike(master, measure, write):
    rows = [("", "", "(1)"), ("900", "5", "(1)"), ("400", "6", "")]
    text = "".join(
        f"2024:03:01:12:00:00,{ms},P25,Group Call,{who},{to},7\n" for ms, who, to in rows
    )
    log = write("TIMESTAMP,DURATION_MS,PROTOCOL,EVENT,FROM,TO,EVENT_ID\n" + text)
    options = LogOptions(engine="spark")
    calls = measure_traffic(log, options, load=False).calls()
    assert (
        calls.rows()
        == measure(log).calls().rows()
        == [(datetime(2024, 3, 1, 12), "1", "6", 0.9, 1, 0.9)]
    )


def test_a_failure_on_a_worker_is_one_message(master, measure, tmp_path):
    rows = simulate(days=1, n_groups=4, rows=250_000).log.write_csv().encode()
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(rows, 1)[:-100])
    with pytest.raises(LikelierError, match=r"^Cannot unpack .*cut.csv.gz") as failure:
        measure(tmp_path / "cut.csv.gz", engine="spark")
    assert "pyspark" in type(failure.value.__cause__).__module__
