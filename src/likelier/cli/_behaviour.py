"""``likelier behaviour``."""

from functools import partial
from pathlib import Path

from ._log_flags import DEFAULT_LOG, LogFlags, Logs, Out, SetAside, Writer, deliver
from ._output import Json


def behaviour(
    log: Logs,
    /,
    *,
    out: Out = None,
    peaks: Path | None = None,
    set_aside: SetAside = None,
    reading: LogFlags = DEFAULT_LOG,
    json: Json = False,
) -> None:
    """Measure each group's calls, hour by hour.

    Args:
        out: Write the hourly table here (.csv, .tsv or .parquet), or a report (.html).
        peaks: Write each group's peak hour of each day here.
    """
    from likelier.tables import write_table
    from likelier.traffic import BehaviourView

    traffic = reading.measure(log, out=out, tables=[peaks, set_aside], calls=False)
    found = traffic.behaviour
    writers: list[Writer] = [
        (out, partial(write_table, found.hourly)),
        (peaks, partial(write_table, found.peaks)),
        (set_aside, traffic.reading.write_set_aside),
    ]
    view = BehaviourView(found, traffic.silences, traffic.reading)
    deliver(view, writers, json=json, out=out, account=traffic.reading)
