"""The account of how a log was read."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from likelier.core import Result, Section, Table
from likelier.tables import write_table

from .._formats import Kind
from .._schema.roles import Role
from . import _text

_MOST_FILES = 20


@dataclass(frozen=True)
class SetAside:
    """The rows that were set aside for one reason, and where the first of them stands.

    Attributes:
        key: The reason's name for programs, such as ``unreadable_time`` or ``copy``.
    """

    reason: str
    rows: int
    example: str
    key: str
    _value: str = field(default="", repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Reading(Result):
    """How a log was read. ``rows_read`` is ``rows_used`` plus all rows ``set_aside``.

    Attributes:
        files: The log's files; none for a data frame.
        format: The format that was recognised or named, if any.
        kind: What the format implies: ``radio``, ``telephone`` or ``unknown``.
        roles: The columns of each role that the log has: ``time``, ``group``, ``caller``,
            ``site``, ``call_id``, ``duration`` or ``end``, ``talk``, ``wait``, ``count`` and so on.
        timezone: The zone of local time, if one was named.
        calls: How many calls the rows in use are.
        first: The first call's start, in local time.
        last: The last call's start.
        only_dates: Whether the times lack a time of day, so that all calls count at midnight.
        step: The minutes that each row covers, if the rows are intervals and not calls.
        could_add: What further columns would give, as sentences.
    """

    files: tuple[str, ...]
    format: str | None
    kind: Kind
    roles: Mapping[str, Role]
    timezone: str | None
    rows_read: int
    rows_used: int
    set_aside: tuple[SetAside, ...]
    calls: int
    first: datetime
    last: datetime
    only_dates: bool
    step: int | None
    could_add: tuple[str, ...]
    _facts: frozenset[str]
    _guesses: Mapping[str, str]
    _rejects: Iterable[pl.DataFrame]

    def has(self, role: str) -> bool:
        """Tell whether the log has a role, or others from which it follows."""
        return role in self._facts

    def guesses(self) -> dict[str, str]:
        """Give the options that would settle what was guessed or recognised."""
        return dict(self._guesses)

    def write_set_aside(self, path: str | os.PathLike[str]) -> None:
        """Write each row that was set aside: its ``file``, ``line``, ``reason`` and cells."""
        write_table(self._rejects, path)

    def summary(self) -> Section:
        """Account for every row and column."""
        findings = [
            _text.rows_read(self.rows_read, self.rows_used, self.files, self.format),
            _text.calls_found(self.calls, self.first, self.last, self.timezone, self.step),
            *self.could_add,
        ]
        roles = [
            (role.replace("_", " "), ", ".join(cast.columns), _text.CHOSEN_BY[cast.chosen_by])
            for role, cast in self.roles.items()
        ]
        reasons = [(each.reason, each.rows, each.example) for each in self.set_aside]
        blocks = [Table("Columns", ("Role", "Column", "Chosen by"), roles)]
        if reasons:
            blocks.append(Table("Rows set aside", ("Reason", "Rows", "For example"), reasons))
        if len(self.files) > 1:
            names = [(name,) for name in self.files[:_MOST_FILES]]
            title = "Files" if len(names) == len(self.files) else f"The first {len(names)} files"
            blocks.append(Table(title, ("File",), names, detail=True))
        return Section("How the log was read", findings, blocks, self.notes)
