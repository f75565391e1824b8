"""The flags that say how to read a log."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import CycloptsError, Parameter

from likelier.core import LikelierError, Result

from ._output import guard, is_report, show, wrote
from ._table_flags import FileFlags

if TYPE_CHECKING:
    from likelier.traffic import LogOptions, Traffic

_STANDARD_OUTPUT = Path("-")


def _no_options(_: object, names: Sequence[str]) -> None:
    """Refuse a misspelt option, which passes for a file where ``-`` is allowed."""
    for name in names:
        if name.startswith("--"):
            flags = [f"--{entry.name.replace('_', '-')}" for entry in fields(LogFlags)]
            close = get_close_matches(name, flags, n=1, cutoff=0.8)
            hint = f"Did you mean {close[0]}?" if close else "See --help."
            raise CycloptsError(msg=f"Unknown option: {name}. {hint}")


Writer = tuple[Path | None, Callable[[Path], None]]
Out = Annotated[Path | None, Parameter(allow_leading_hyphen=True)]
Logs = Annotated[
    list[str],
    Parameter(
        help="The log: files, folders or globs, or - for standard input.",
        allow_leading_hyphen=True,
        validator=_no_options,
    ),
]
SetAside = Annotated[
    Path | None, Parameter(help="Write the rows that were set aside, with the reason for each.")
]


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class LogFlags(FileFlags):
    """How to read a log.

    Attributes:
        time: The column of a call's start, or DATE,TIME.
        group: The column of the talk group, queue or service.
        caller: The column of who called. With --site, a call's rows at several sites are merged.
        site: The column of where a call held a channel.
        call_id: Rows that share this id and are close in time are one call.
        duration: The column of how long a call held a channel; A,B,C are summed.
        duration_unit: The unit of bare durations: ms, s, min or h. By default s.
        end: The column of a call's end, in place of --duration.
        talk: The column of the seconds in which an agent served; 0 means no service.
        mean_duration: Seconds per call, to estimate load where the log has no durations.
        format: The system that wrote the log. Recognised by default.
        timezone: The users' zone, such as Europe/Paris, in which hours are counted.
        log_timezone: The zone of times that state none, if it is not the users'.
        where: Keep only rows with COL=VALUE, or with !=, <, >, <= or >=. Repeatable.
        group_info: A table of groups, with their names and attributes such as agency.
        per: Whose behaviour to measure.
        start_tolerance: The most seconds between one call's starts at two sites. By default 1.
        duration_tolerance: The most seconds between its durations there. By default 0.5.
        id_gap: The most seconds from the end of a row to the next row of the same call id.
        max_duration: Rows of more seconds than this are set aside as corrupt.
        engine: Where the work runs. By default polars, on this machine.
        master: The URL of Spark's master.
    """

    time: str | None = None
    group: str | None = None
    caller: str | None = None
    site: str | None = None
    call_id: str | None = None
    duration: str | None = None
    duration_unit: str | None = None
    end: str | None = None
    talk: str | None = None
    mean_duration: float | None = None
    format: (
        Literal["trunked", "sdrtrunk", "trunk-recorder", "asterisk", "freeswitch", "cucm"] | None
    ) = None
    timezone: str | None = None
    log_timezone: str | None = None
    where: tuple[str, ...] = ()
    group_info: str | None = None
    per: Literal["group", "caller"] = "group"
    start_tolerance: float | None = None
    duration_tolerance: float | None = None
    id_gap: float = 60
    max_duration: float = 86_400
    engine: Literal["polars", "spark"] | None = None
    master: str | None = None

    def options(self) -> "LogOptions":
        """Check the flags, and hand them to the library."""
        from likelier.traffic import LogOptions

        return LogOptions(**asdict(self))

    def guard(self, log: Sequence[str], outputs: Sequence[Path | None]) -> None:
        """Refuse to write over any file of the log, be it in a folder or under a glob."""
        from likelier.traffic import find_files

        guard([*find_files(list(log)), self.group_info], outputs)

    def measure(
        self, log: Sequence[str], *, out: Path | None, tables: Sequence[Path | None], calls: bool
    ) -> "Traffic":
        """Check the outputs, of which ``out`` may be a report, and measure all but load."""
        from likelier.tables import check_table_ending
        from likelier.traffic import measure_traffic

        if out is not None:
            check_table_ending(out, also=(".html",))
        for table in filter(None, tables):
            check_table_ending(table)
        self.guard(log, [out, *tables])
        return measure_traffic(list(log), self.options(), load=False, calls=calls)


DEFAULT_LOG = LogFlags()


def deliver(
    view: Result,
    writers: Sequence[Writer],
    *,
    json: bool,
    out: Path | None,
    account: Result | None = None,
) -> None:
    """Write the tables that have a path, then show the answer, unless a table took its place.

    In that case the ``account`` of guesses and faults goes to standard error.
    """
    piped = sum(path == _STANDARD_OUTPUT for path, _ in writers)
    if piped + json > 1:
        raise LikelierError("Standard output takes one table or --json. Write the rest to files.")
    for path, write in writers:
        if path is not None and not is_report(path):
            write(path)
            if path != _STANDARD_OUTPUT:
                wrote(path)
    if not piped:
        show(view, json=json, out=out)
    elif account is not None:
        print(account, file=sys.stderr)
