"""The flags that say how to read a file, and which columns of a table to take."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Literal

from cyclopts import Parameter

if TYPE_CHECKING:
    from likelier.tables import Loaded


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class FileFlags:
    """How to read a table or a log.

    Attributes:
        missing: A further spelling of a gap. Repeatable.
        not_missing: A usual spelling of a gap, such as NA, that is a value here. Repeatable.
        sheet: The sheet of a workbook, by name or number, or the file within a zip.
        encoding: The text's encoding, such as cp1252. Detected by default.
        separator: The character between cells, or tab or space. Detected by default.
        decimal: The decimal mark: point or comma. Detected by default.
        date_order: How to read 01/02/03. By default the data must settle it.
        header: The line that names the columns, or 0 if none does. Detected by default.
        footer: How many rows at the end are totals or remarks. Detected by default.
    """

    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    header: int | None = None
    footer: int | None = None


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class TableFlags(FileFlags):
    """How to read a table.

    Attributes:
        columns: Use only these columns: A,B,C.
        ignore: Leave these columns out.
        categories: Read these columns as categories, whatever they look like.
        numbers: Read these columns as numbers; other text in them becomes a gap.
        times: Read these columns as times, such as 20240131 or seconds since 1970.
    """

    columns: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    times: tuple[str, ...] = ()

    def load(self, path: str, *, needed: tuple[str, ...] = ()) -> "Loaded":
        """Read the table. The ``needed`` columns stay whatever ``--columns`` selects."""
        from likelier.tables import TableOptions, load_table

        return load_table(path, TableOptions(**asdict(self), needed=needed))


DEFAULT_READING = TableFlags()
