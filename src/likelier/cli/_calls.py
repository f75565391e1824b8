"""``likelier calls``."""

from ._log_flags import DEFAULT_LOG, LogFlags, Logs, Out, SetAside, deliver
from ._output import Json


def calls(
    log: Logs,
    /,
    *,
    out: Out = None,
    set_aside: SetAside = None,
    reading: LogFlags = DEFAULT_LOG,
    json: Json = False,
) -> None:
    """Merge a log's rows into calls.

    Args:
        out: Write every call here: .csv, .tsv, .parquet, or - for standard output.
    """
    from likelier.traffic import CallsView

    traffic = reading.measure(log, out=out, tables=[set_aside], calls=True)
    writers = [(out, traffic.write_calls), (set_aside, traffic.reading.write_set_aside)]
    view = CallsView(traffic.first_calls(), traffic.reading)
    deliver(view, writers, json=json, out=out, account=traffic.reading)
