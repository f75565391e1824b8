"""Conditions on a column, which choose rows or give calls priority."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from likelier.core import LikelierError, choose, option
from likelier.tables import labels, parse_clock, parse_numbers, parse_times

_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==|=|<|>)(.*)", re.DOTALL)
_CLOCK = re.compile(r"\d{1,2}:\d\d(:\d\d)?")
_ORDERS: dict[str, Callable[[Any, Any], pl.Series]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    """A test of one column. Equality is of text; order is of numbers or times."""

    column: str
    sign: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{' or '.join(self.values)}"

    @property
    def scale(self) -> str:
        """Tell how cells are compared: as ``text``, ``number``, ``clock`` or ``time``."""
        bound = pl.Series(self.values)
        if self.sign not in _ORDERS:
            return "text"
        if parse_numbers(bound)[0] is not None:
            return "number"
        return "clock" if _CLOCK.fullmatch(self.values[0]) else "time"

    def holds(self, cells: pl.Series, *, order: Any, decimal: Any) -> pl.Series:
        """Tell which cells pass. A gap equals only the empty value, and is in no order."""
        scale, bound = self.scale, pl.Series(self.values)
        if scale == "text":
            text = labels(cells).fill_null("")
            values = self.values
            if cells.dtype == pl.Boolean:
                values = tuple(value.lower() for value in values)
            return ~text.is_in(values) if self.sign == "!=" else text.is_in(values)
        if scale == "number":
            left = parse_numbers(cells, decimal=decimal)
            return _ORDERS[self.sign](left, parse_numbers(bound)).fill_null(False)
        if scale == "clock":
            of_times = parse_clock(parse_times(cells, order=order or "dmy")["time"])
            left = parse_clock(cells).fill_null(of_times)
            return _ORDERS[self.sign](left, parse_clock(bound)).fill_null(False)
        moment = parse_times(bound, order=order)["time"]
        if moment[0] is None:
            raise LikelierError(
                f"The condition '{self}' must compare with a number or a time, such as 2024-03-01."
            )
        return _ORDERS[self.sign](parse_times(cells, order=order)["time"], moment).fill_null(False)


def parse_conditions(
    name: str, texts: Sequence[str], columns: Sequence[str]
) -> tuple[Condition, ...]:
    """Read an option's conditions. Several values that one column should equal are alternatives."""
    values: dict[tuple[str, str, str], list[str]] = {}
    for text in texts:
        if not (match := _CONDITION.fullmatch(text)):
            raise LikelierError(
                f"{option(name, text)} is no condition. Write COLUMN=VALUE, or use !=, <, >, <= "
                "or >=, in quotes so that the shell leaves it alone."
            )
        column = choose(match[1], columns, f"column for {option(name)}")
        sign, value = match[2].replace("==", "="), match[3].strip()
        values.setdefault((column, sign, "" if sign == "=" else value), []).append(value)
    return tuple(Condition(column, sign, tuple(some)) for (column, sign, _), some in values.items())
