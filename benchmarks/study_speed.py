"""Whole commands: time, memory and size of the report.

Each is the command as typed, from starting Python to the written report: the faster of two warm
runs. The cold run starts with no compiled kernels on disk. `explore` has no flags.
"""

import sys
import tempfile
from pathlib import Path

from ._measure import DATA, process_cost, table

LIKELIER = [Path(sys.executable).with_name("likelier")]
DISPATCH = ["study", DATA / "logs/dispatch-911.csv.gz", "--time", "time", "--group", "township"]
BANK = [
    *("study", DATA / "logs/bank-*.txt.gz", "--time", "date,vru_entry", "--group", "type"),
    *("--duration", "vru_time,q_time,ser_time", "--where", "outcome!=PHANTOM"),
]


def rows(folder):
    def cost(arguments, **env):
        command = [*LIKELIER, *arguments, "--out", report]
        return process_cost(command, **env)

    def warm(name, arguments, target):
        seconds, memory = min(cost(arguments) for _ in range(2))
        return name, seconds, target, f"{memory:.2f}", f"{report.stat().st_size / 1e6:.1f}"

    report = folder / "report.html"
    yield "`--help`", min(process_cost([*LIKELIER, "--help"])[0] for _ in range(10)), 0.3, "", ""
    yield warm("`demo`", ["demo"], "")
    yield warm("`study`, dispatch log (99,489 rows)", DISPATCH, 20)
    yield (bank := warm("`study`, bank's log (64,943 rows)", BANK, 20))
    cold, _ = cost(BANK, NUMBA_CACHE_DIR=str(folder / "cache"))
    yield "What a cold run adds to that", cold - bank[1], 30, "", ""
    tables = [
        *sorted(DATA.glob("tables/*.folds.txt")),
        *sorted(DATA.glob("structure/sachs-*.csv.gz")),
    ]
    paths = [path.with_name(path.name.replace(".folds.txt", ".csv")) for path in tables]
    looks = [warm(path.name.partition(".")[0], ["explore", path], 20) for path in paths]
    looks.sort(key=lambda row: row[1])
    for which, (name, *rest) in {"median": looks[len(looks) // 2], "slowest": looks[-1]}.items():
        yield f"`explore`, {which} of {len(looks)} tables ({name})", *rest


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        lines = [(name, f"{seconds:.2f}", *rest) for name, seconds, *rest in rows(Path(folder))]
    print(table(["Command", "Seconds", "Target", "Memory (GB)", "Report (MB)"], lines))
