"""The ``demo`` command."""

from pathlib import Path

from ._output import REPORT, Json, only_report, show


def demo(*, out: Path = REPORT, json: Json = False) -> None:
    """Study a bundled real log: three months of departures from New York, as if they were calls.

    Args:
        out: The report's file.
    """
    from likelier import studies

    only_report(out)
    show(studies.demo(), json=json, out=out)
