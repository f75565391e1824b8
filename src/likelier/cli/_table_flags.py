"""The flags that say how to read a table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cyclopts import Parameter

if TYPE_CHECKING:
    from likelier.tables import Loaded


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class TableFlags:
    """How to read a table.

    Attributes:
        missing: A further spelling of a gap. Repeatable.
    """

    missing: tuple[str, ...] = ()

    def load(self, path: str, *, needed: tuple[str, ...] = ()) -> "Loaded":
        """Read the table. The ``needed`` columns stay whatever ``--columns`` selects."""
        from likelier.tables import load_table

        return load_table(path)


DEFAULT_READING = TableFlags()
