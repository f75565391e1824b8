"""The ``study`` command."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from likelier.core import LikelierError

from ._log_flags import DEFAULT_LOG, LogFlags, Logs, SetAside
from ._output import REPORT, Json, Seed, only_report, show, wrote

_PLANNING = Parameter(group="Planning")


def study(
    log: Logs,
    /,
    *,
    out: Path = REPORT,
    tables: Path | None = None,
    set_aside: SetAside = None,
    cluster_method: Literal["kmeans", "autoclass"] = "kmeans",
    k: int | None = None,
    service: Annotated[str | None, _PLANNING] = None,
    blocking: Annotated[str | None, _PLANNING] = None,
    interval: Annotated[str, _PLANNING] = "1h",
    channels: Annotated[tuple[str, ...], _PLANNING] = (),
    add: Annotated[tuple[str, ...], _PLANNING] = (),
    growth: Annotated[str, _PLANNING, Parameter(allow_leading_hyphen=True)] = "0%",
    seed: Seed = 0,
    json: Json = False,
    reading: LogFlags = DEFAULT_LOG,
) -> None:
    """Turn call records into one report: patterns, forecast and channels needed.

    A known format needs no flags. Any other log needs a time; groups and durations add clusters
    and channels.

    Args:
        out: The report's file.
        tables: Also write every table, as CSV, into this folder.
        cluster_method: How to cluster the groups. Both run, and the report says how far they agree.
        k: The number of clusters. By default the data decide.
        service: For calls that queue: the share served within a wait, such as 80%/20s. Radio
            formats default to 99%/1s; other logs show both of these and 1% blocking.
        blocking: For calls that are lost: the share that may be, such as 1%.
        interval: The period over which load is averaged: 1h, 30m, 20m, 15m, 10m or 5m.
        channels: The channels, lines or agents in place: N at each site, or SITE=N. Repeatable.
        add: What if N groups like cluster C join: C=N. Repeatable.
        growth: What if all traffic grows by so much, such as 20%.
    """
    from likelier.planning import Change, Goals
    from likelier.studies import TABLE_FILES, conduct
    from likelier.tables import check_table_ending

    only_report(out)
    if set_aside is not None:
        check_table_ending(set_aside)
    if tables is not None and tables.is_file():
        raise LikelierError(f"--tables takes a folder, but {tables} is a file.")
    reading.guard(log, [out, set_aside, *(tables / name for name in TABLE_FILES if tables)])
    goals = Goals.read(
        service=service, blocking=blocking, interval=interval, channels=_installed(channels)
    )
    change = Change.read(_counts(add, "--add", "CLUSTER=N"), growth)
    found = conduct(
        log, reading.options(), goals, change, cluster_method, k, seed, calls=tables is not None
    )
    if tables is not None:
        found.write_tables(tables)
        wrote(tables)
    if set_aside is not None:
        found.reading.write_set_aside(set_aside)
        wrote(set_aside)
    show(found, json=json, out=out)


def _installed(channels: Sequence[str]) -> int | dict[str, int] | None:
    if len(channels) == 1 and channels[0].strip().isdecimal():
        return int(channels[0])
    return _counts(channels, "--channels", "N or SITE=N") or None


def _counts(values: Sequence[str], flag: str, form: str) -> dict[str, int]:
    """Read ``A=1,B=2``. A name may hold a comma, since only one after a number ends a pair."""
    counts: dict[str, int] = {}
    for value in values:
        for pair in re.split(r"(?<=\d)\s*,(?=[^=]*=)", value):
            name, _, count = (part.strip() for part in pair.rpartition("="))
            if not name or not count.isdecimal():
                raise LikelierError(f"{flag} takes {form}, with a whole number N: not {pair!r}.")
            if name in counts:
                raise LikelierError(f"{flag} names {name!r} twice. Give it one number.")
            counts[name] = int(count)
    return counts
