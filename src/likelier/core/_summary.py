"""What a result has to say, as plain data that the terminal, a notebook and a report all show."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

from ._charts import Chart
from ._sentence import Sentence


@dataclass(frozen=True)
class Stat:
    """One of the few large figures that answer a reader's first questions.

    Attributes:
        label: What it is: "Answered within 20 s".
        value: The figure, rounded as a person would: "52%".
        caption: Of what, and whether measured or modelled: "measured in February; goal 80%".
    """

    label: str
    value: str
    caption: str = ""


@dataclass(frozen=True)
class Table:
    """Rows of raw values: numbers stay numbers, so that a page can sort and export them.

    Attributes:
        formats: A format spec, such as ``".1%"``, for each column that needs one.
        bars: The column, of values from 0 to 1, that is also drawn as bars.
        detail: Whether the table is for look-up: folded on a page, left out in the terminal.
        lead: Whether it is the small table of a short answer in the terminal.
        name: Its sheet in a workbook, if the title is too long for one.
        filter: A column by whose values a reader can pick rows.
        spans: The columns of each row's start and end. A click on a row zooms to that time in
            the nearest chart above, which must be one that zooms.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    formats: Mapping[str, str] | None = None
    caption: str = ""
    bars: str | None = None
    detail: bool = False
    lead: bool = False
    name: str = ""
    filter: str | None = None
    spans: tuple[str, str] | None = None

    def cells(self, most: int | None = None) -> list[list[str]]:
        """Write the first rows' values as text."""
        specs = [(self.formats or {}).get(column, "") for column in self.columns]
        return [
            [format_cell(value, spec) for value, spec in zip(row, specs, strict=True)]
            for row in self.rows[:most]
        ]

    def numeric(self) -> list[bool]:
        """Tell, for each column, whether it holds only numbers and gaps."""
        return [
            all(row[at] is None or isinstance(row[at], Real) for row in self.rows)
            for at in range(len(self.columns))
        ]


@dataclass(frozen=True)
class Figure:
    """A chart, drawn only when it is shown: text output never imports Altair.

    Attributes:
        lead: Whether it belongs on the first screen.
    """

    title: str
    draw: Callable[[], Chart]
    caption: str = ""
    lead: bool = False


@dataclass(frozen=True)
class Widget:
    """An interactive part of a report, with a function that makes its JSON-ready data.

    Attributes:
        kind: The name of its folder in ``report/widgets``.
    """

    kind: str
    title: str
    data: Callable[[], Mapping[str, Any]]
    caption: str = ""


Block: TypeAlias = "str | Table | Figure | Widget | Section"
Lead = TypeVar("Lead", Table, Figure)


@dataclass(frozen=True)
class Section:
    """Findings in plain words, then what backs them, then guesses and warnings.

    A block that is a string is a paragraph. All text is plain text, never markup.
    """

    title: str
    findings: Sequence[str] = ()
    blocks: Sequence[Block] = ()
    notes: Sequence[str] = ()
    stats: Sequence[Stat] = ()

    @property
    def headlines(self) -> list[Sentence]:
        """The findings that a larger report leads with, alerts included."""
        return [line for line in self.findings if isinstance(line, Sentence) and line.rank]

    def alerts_first(self) -> "Section":
        """Move the notes that are alerts among the findings, where a first screen shows them."""
        alerts = [n for n in self.notes if isinstance(n, Sentence) and n.rank == "alert"]
        rest = [note for note in self.notes if note not in alerts]
        return replace(self, findings=[*self.findings, *alerts], notes=rest)

    def lead(self, kind: type[Lead]) -> Lead | None:
        """Find the leading table or chart: the section's own, or else the first within it."""
        found = (block for block in (*self.blocks, *self.walk()) if isinstance(block, kind))
        return next((block for block in found if block.lead), None)

    def brief(self) -> "Section":
        """Keep what a terminal shows of a long report: the first screen, one table, the notes."""
        words = [block for block in self.blocks if isinstance(block, str)]
        return replace(self, blocks=[*words, *filter(None, [self.lead(Table)])])

    def walk(self) -> Iterator[Block]:
        """Yield the blocks of this section and of all sections within it, in reading order."""
        for block in self.blocks:
            yield block
            if isinstance(block, Section):
                yield from block.walk()


def format_cell(value: object, spec: str = "") -> str:
    """Write a value for a reader; without a spec, a fraction gets four significant digits.

    Example:
        >>> [format_cell(value) for value in (12345, 0.123456, 98765.4, None, True)]
        ['12,345', '0.1235', '98,765', '', 'yes']
    """
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return format(value, spec or ",")
    if isinstance(value, Real):
        number = float(value)
        usual = ",.0f" if 1e3 <= abs(number) < 1e15 else ".4g"
        return "" if math.isnan(number) else format(number, spec or usual)
    if isinstance(value, date):
        usual = "%Y-%m-%d %H:%M" if isinstance(value, datetime) else "%Y-%m-%d"
        return format(value, (spec or usual).replace("%-d", str(value.day)))  # as Windows cannot
    return format(value, spec)
