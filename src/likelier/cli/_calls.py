"""``likelier calls``."""

from pathlib import Path

from ._log_flags import DEFAULT_LOG, LogFlags, Logs, SetAside
from ._output import Json, is_report, show, wrote


def calls(
    log: Logs,
    /,
    *,
    out: Path | None = None,
    set_aside: SetAside = None,
    reading: LogFlags = DEFAULT_LOG,
    json: Json = False,
) -> None:
    """Merge a log's rows into calls.

    Args:
        out: Write every call here: .csv, .tsv or .parquet. Without it, the first are shown.
    """
    from likelier.traffic import CallsView

    traffic = reading.measure(log, out=out, tables=[set_aside])
    if out is not None and not is_report(out):
        traffic.write_calls(out)
        wrote(out)
    if set_aside is not None:
        traffic.reading.write_set_aside(set_aside)
        wrote(set_aside)
    show(CallsView(traffic.first_calls(), traffic.reading), json=json, out=out)
