"""``likelier behaviour``."""

from pathlib import Path

from ._log_flags import DEFAULT_LOG, LogFlags, Logs, SetAside
from ._output import Json, is_report, show, wrote


def behaviour(
    log: Logs,
    /,
    *,
    out: Path | None = None,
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

    traffic = reading.measure(log, out=out, tables=[peaks, set_aside])
    found = traffic.behaviour
    for table, path in ((found.hourly, out), (found.peaks, peaks)):
        if path is not None and not is_report(path):
            write_table(table, path)
            wrote(path)
    if set_aside is not None:
        traffic.reading.write_set_aside(set_aside)
        wrote(set_aside)
    show(BehaviourView(found, traffic.silences, traffic.reading), json=json, out=out)
