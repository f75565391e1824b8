"""Logs: scale and memory.

Simulated radio logs of 600 groups and half a million rows a day, as tab-separated text. Each
figure is a whole process, start-up included, by the wall clock; the smaller log takes the
fastest of three runs. `likelier behaviour` reads, merges, and writes the hourly table as
Parquet. The pandas script does the whole job the usual way, without the checks for faults, copies
and quick successive calls. The shuffled log has the same rows in random order. The study, of the
largest log's first 92 days or so, also measures load and writes its report; its kernels are
compiled beforehand.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import polars as pl

from ._measure import process_cost, table

ROWS_A_DAY, GROUPS, STUDY_DAYS = 500_000, 600, 92

PANDAS = """
import sys, pandas as pd
log = pd.read_csv(sys.argv[1], sep="\\t")
log["start"] = pd.to_datetime(log.Date + " " + log.Time, format="%Y-%m-%d %H:%M:%S")
log["start"] += pd.to_timedelta(log.Ms, unit="ms")
log = log.sort_values(["Caller", "Callee", "start"])
apart = (log.start.diff() > pd.Timedelta(seconds=1)) | (log.Duration.diff().abs() > 500)
log["call"] = (apart | log.Caller.diff().ne(0) | log.Callee.diff().ne(0)).cumsum()
calls = log.groupby("call").agg(
    start=("start", "min"), group=("Callee", "first"), duration=("Duration", "max"),
    sites=("Sys_id", "size"), channel_time=("Duration", "sum"))
calls["multi"] = calls.sites > 1
sizes = {f"{way}_{size}": (size, way)
         for size in ("duration", "sites", "channel_time") for way in ("mean", "max")}
hours = calls.groupby(["group", calls.start.dt.floor("h")])
hours.agg(calls=("sites", "size"), multi=("multi", "sum"), **sizes).to_parquet(sys.argv[2])
"""

# In a process of its own: a child's peak memory starts from its parent's.
SHUFFLE = """
import sys, polars as pl
log = pl.read_csv(sys.argv[1], separator="\\t")
log.sample(fraction=1, shuffle=True, seed=0).write_csv(sys.argv[2], separator="\\t")
"""


def likelier(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "likelier", *map(str, arguments)]


def script(code: str, *arguments: Path) -> list[str]:
    return [sys.executable, "-c", code, *map(str, arguments)]


def simulated(rows: int, path: Path, days: int | None = None) -> Path:
    days = days or max(rows // ROWS_A_DAY, 1)
    process_cost(
        likelier("simulate", "--rows", rows, "--days", days, "--n-groups", GROUPS, "--out", path)
    )
    return path


def shorten(log: Path, share: float) -> None:
    """Keep a share of a log's lines, which is quicker than simulating another."""
    with log.open("r+b") as file:
        file.seek(int(file.seek(0, os.SEEK_END) * share))
        file.readline()
        file.truncate(file.tell())


def best(command: list[str], repeats: int = 3) -> tuple[float, float]:
    costs = [process_cost(command) for _ in range(repeats)]
    return min(seconds for seconds, _ in costs), max(memory for _, memory in costs)


def main(rows: int, folder: Path) -> None:
    ours, theirs = folder / "ours.parquet", folder / "theirs.parquet"
    log = simulated(rows, folder / "log.tsv")
    process_cost(script(SHUFFLE, log, folder / "shuffled.tsv"))
    pandas = best(script(PANDAS, log, theirs), repeats=1)
    shuffled = best(likelier("behaviour", folder / "shuffled.tsv", "--out", ours), repeats=1)
    behaviour = best(likelier("behaviour", log, "--out", ours))
    counts = [pl.read_parquet(path, columns=["calls"])["calls"].sum() for path in (ours, theirs)]
    assert counts[0] == counts[1], f"likelier and pandas disagree on the number of calls: {counts}"
    large = best(likelier("behaviour", simulated(10 * rows, log), "--out", ours), repeats=1)

    report, quarter = folder / "report.html", min(STUDY_DAYS * ROWS_A_DAY, 10 * rows)
    small = simulated(50_000, folder / "small.tsv", STUDY_DAYS)
    process_cost(likelier("study", small, "--out", report))
    shorten(log, quarter / (10 * rows))
    step = best(likelier("behaviour", log, "--out", ours), repeats=1)
    study = best(likelier("study", log, "--out", report), repeats=1)

    name, time = f"{rows / 1e6:g} million rows", behaviour[0]
    lines = [
        (f"{name}: pandas", pandas, "", ""),
        (
            f"{name}: likelier",
            behaviour,
            f"{pandas[0] / time:.1f} × as fast as pandas",
            "at least 4 ×; under 1 GB",
        ),
        (
            f"{name}, shuffled: likelier",
            shuffled,
            f"{shuffled[0] / time:.1f} × sorted",
            "under 1 GB",
        ),
        (
            f"{rows / 1e5:g} million rows: likelier",
            large,
            f"{large[0] / time:.1f} × {name}",
            "at most 12 ×; under 2 GB",
        ),
        (f"About {quarter / 1e6:g} million rows: behaviour", step, "", ""),
        (
            f"About {quarter / 1e6:g} million rows: the whole study",
            study,
            f"{study[0] / step[0]:.1f} × behaviour",
            "at most 2 ×",
        ),
    ]
    cells = [(what, f"{cost[0]:.1f}", f"{cost[1]:.2f}", *rest) for what, cost, *rest in lines]
    print(table(["Run", "Seconds", "Peak GB", "Ratio", "Target"], cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, default=10_000_000, help="the smaller log's rows")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().rows, Path(scratch))
