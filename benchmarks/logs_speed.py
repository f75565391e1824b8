"""Logs: speed.

A simulated radio log of 600 groups and half a million rows a day, as tab-separated text. Each
figure is the CPU time of a whole process on one thread, start-up included: the least of three
runs, which take turns with the others. `likelier behaviour` reads, merges, and writes the hourly
table as Parquet. The Polars script only reads the file and types its columns, with the time's
format given. The small files hold the first 400,000 rows, 20 in each.
"""

import argparse
import resource
import tempfile
from pathlib import Path

from ._measure import process_cost, table
from .logs_scale import likelier, script, simulated

POLARS = """
import sys, polars as pl
start = (pl.col("Date") + " " + pl.col("Time")).str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="ms")
log = pl.scan_csv(sys.argv[1], separator="\\t")
log.with_columns(start=start + pl.duration(milliseconds="Ms")).drop("Date", "Time", "Ms").collect()
"""

SPLIT = """
import sys, polars as pl
log = pl.read_csv(sys.argv[1], separator="\\t", n_rows=400_000)
log.write_csv(sys.argv[2], separator="\\t")
for at, rows in enumerate(log.iter_slices(20)):
    rows.write_csv(f"{sys.argv[3]}/{at:05}.tsv", separator="\\t")
"""


def cpu_cost(command: list[str]) -> tuple[float, float]:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    _, memory = process_cost(command, LIKELIER_THREADS="1", POLARS_MAX_THREADS="1")
    return spent() - before, memory


def main(rows: int, folder: Path) -> None:
    log, out = simulated(rows, folder / "log.tsv"), folder / "hours.parquet"
    one, many = folder / "one.tsv", folder / "many"
    many.mkdir()
    process_cost(script(SPLIT, log, one, many))
    commands = [script(POLARS, log)]
    commands += [likelier("behaviour", at, "--out", out) for at in (log, one, many)]
    rounds = [list(map(cpu_cost, commands)) for _ in range(3)]
    reading, ours, whole, split = map(min, *rounds)
    name = f"{rows / 1e6:g} million rows"
    lines = [
        (f"{name} ({log.stat().st_size / 1e6:.0f} MB): Polars, reading only", reading, "", ""),
        (
            f"{name}: likelier",
            ours,
            f"{ours[0] / reading[0]:.1f} × reading",
            "at most 2.5 ×; under 1 GB",
        ),
        ("400,000 rows in one file", whole, "", ""),
        ("The same in 20,000 files", split, f"{split[0] / whole[0]:.1f} × one file", "at most 5 ×"),
    ]
    cells = [(what, f"{cost[0]:.1f}", f"{cost[1]:.2f}", *rest) for what, cost, *rest in lines]
    print(table(["Run", "CPU seconds", "Peak GB", "Ratio", "Target"], cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, default=10_000_000, help="the log's rows")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().rows, Path(scratch))
