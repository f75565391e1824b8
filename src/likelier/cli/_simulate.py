"""``likelier simulate``."""

from pathlib import Path

import likelier as lk
from likelier.core import step

from ._output import Json, Seed, guard, show, wrote


def simulate(
    *,
    out: Path = Path("simulated.tsv"),
    days: int = 28,
    n_groups: int = 60,
    rows: int | None = None,
    truth: Path | None = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Make a radio log with known groups and clusters.

    Args:
        out: The log to write: .tsv, .csv or .parquet.
        days: The length of the log.
        n_groups: The number of talk groups.
        rows: About how many rows to write; by default, 150 per group and day.
        truth: Also write each group's true cluster and agency here, as --group-info reads them.
    """
    from likelier.tables import write_table

    guard([], [out, truth])
    network = lk.simulate(days=days, n_groups=n_groups, rows=rows, seed=seed)
    with step("Simulating"):
        network.write(out)
    wrote(out)
    if truth is not None:
        write_table(network.groups, truth)
        wrote(truth)
    show(network, json=json)
