"""What a user can say about a file, in place of our guesses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from likelier.core import LikelierError, choose

from ._limits import MOST_FOOTERS

DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]

GAPS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "\\N"})
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
_MARKS = {".": ".", ",": ",", "point": ".", "comma": ","}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read any file, be it a table or a log. See :func:`read_table` for the fields."""

    missing: Sequence[str] = ()
    not_missing: Sequence[str] = ()
    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: DateOrder | None = None
    header: int | None = None
    footer: int | None = None

    def __post_init__(self) -> None:
        self._as_tuples("missing", "not_missing")
        if self.separator is not None:
            object.__setattr__(self, "separator", _separator(self.separator))
        if self.decimal is not None:
            object.__setattr__(self, "decimal", _MARKS[choose(self.decimal, _MARKS, "--decimal")])
        if self.date_order is not None:
            order = choose(self.date_order, ("dmy", "mdy", "ymd"), "--date-order")
            object.__setattr__(self, "date_order", order)
        if self.encoding is not None:
            _check_encoding(self.encoding)
        if self.header is not None and (type(self.header) is not int or self.header < 0):
            raise LikelierError(
                f"--header takes the number of the line that names the columns, or 0 if none "
                f"does, but is {self.header!r}."
            )
        if self.footer is not None and self.footer not in range(MOST_FOOTERS + 1):
            raise LikelierError(
                f"--footer takes the number of rows below the data, from 0 to {MOST_FOOTERS}, "
                f"but is {self.footer!r}."
            )

    @property
    def gaps(self) -> frozenset[str]:
        """Every spelling of a gap."""
        return GAPS.union(map(str.strip, self.missing)).difference(self.not_missing) | {""}

    def _as_tuples(self, *fields: str) -> None:
        """Let one value stand for a list of one."""
        for field in fields:
            given = getattr(self, field)
            items = (given,) if isinstance(given, str | int | float) else given
            object.__setattr__(self, field, () if items is None else tuple(map(str, items)))


@dataclass(frozen=True, kw_only=True)
class TableOptions(ReadOptions):
    """Which columns of a table to take, and as what. See :func:`read_table` for the fields.

    Attributes:
        needed: Columns that stay whatever ``columns`` selects.
    """

    columns: Sequence[str] = ()
    ignore: Sequence[str] = ()
    categories: Sequence[str] = ()
    numbers: Sequence[str] = ()
    times: Sequence[str] = ()
    needed: Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self._as_tuples("columns", "ignore", "categories", "numbers", "times", "needed")


def _separator(given: str) -> str:
    separator = _SEPARATORS.get(given.lower(), given)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise LikelierError(
            f"--separator takes one character, or 'tab' or 'space', but is {given!r}."
        )
    return separator


def _check_encoding(name: str) -> None:
    try:
        b"\n".decode(name, "ignore")
    except (LookupError, ValueError) as error:
        raise LikelierError(
            f"Unknown --encoding: {name!r}. Give a name such as utf-8, cp1252 or utf-16."
        ) from error
