"""Accounting for the rows that were not used."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields

import polars as pl

from likelier.core import LikelierError, listed, option
from likelier.tables import Batch, labels

from .._engines.frames import Totals
from .._measure.local_time import as_datetime
from .._measure.span import Span
from .._options import LogOptions
from .._schema.schema import Input, Schema
from .._units import DAY
from . import _text
from .adapters import locate
from .reading import SetAside
from .rows import LINES, RANK_DIGITS, RowReader, place

_STRAY = _text.reason("stray")
_WORRYING = 0.01
_TOO_MANY_TOO_LONG = 0.1  # the shorter rows are then in another unit too


def check_usable(census: Totals, schema: Schema, inputs: Sequence[Input]) -> None:
    """Refuse a log with no usable row, or one in which most rows are faulty."""
    used, aside = int(census["days"]["rows"].sum()), _faults(census)
    name = listed((each.source.name for each in inputs), most=2)
    if not used and not aside:
        raise LikelierError(f"There are no rows in {name}, only a header. Check the export.")
    unwanted = {"where", *schema.form.not_calls}
    faulty = [each for each in aside if each.key not in unwanted]
    count = sum(each.rows for each in faulty)
    too_long = [each for each in faulty if each.key == "too_long" and each.rows > 2]
    unit_known = schema.options.duration_unit or "duration" not in schema.roles
    unreadable = [each for each in faulty if each.key.startswith("unreadable")]
    if not used:
        worst, how_many = aside[0], "All"
    elif faulty and 2 * faulty[0].rows > used + count:
        worst, how_many = faulty[0], "Most"
    elif sum(each.rows for each in unreadable) > used:
        worst, how_many = unreadable[0], "Most"
    elif too_long and too_long[0].rows > _TOO_MANY_TOO_LONG * (used + count) and not unit_known:
        worst, how_many = too_long[0], "Many"
    else:
        return
    raise LikelierError(
        f"{how_many} rows of {name} had to be set aside, {worst.rows:,} of them as: {worst.reason} "
        f"({worst.example}). {_remedy(worst, schema.options)}".strip()
    )


def check_waits(census: Totals, schema: Schema) -> None:
    """Refuse waits that a user named, if they mostly do not fit into their calls."""
    if not schema.options.wait:
        return
    for rows, example in census["remarks"].filter(why="long_wait")["rows", "min_example"].rows():
        if 2 * rows > (waiting := int(census["days"]["wait"].sum())):
            parts = ",".join([*schema.columns("wait"), *(schema.columns("talk") or ["TALK"])])
            raise LikelierError(
                f"{rows:,} of {waiting:,} waits are, with their talk, longer than their calls "
                f"({example[RANK_DIGITS:]}). Check that {option('wait')} names the right column, "
                f"in the unit of the others. If the duration leaves the wait out, give "
                f"{option('duration', parts)}."
            )


def set_aside(
    census: Totals, span: Span, late: Mapping[str, tuple[int, int]], inputs: Sequence[Input]
) -> tuple[SetAside, ...]:
    """List why rows were set aside, the commonest reason first.

    Args:
        census: What reading found.
        span: The days that count.
        late: The number of rows, and the first, for each reason that only the whole log shows.
        inputs: The log's sources.
    """
    found = {each.reason: each for each in _faults(census)}
    strays = census["days"].filter(~(pl.col("day") * DAY).is_between(span.start, span.end, "left"))
    if len(strays):
        day = f"{as_datetime(strays.select(pl.min('min_start')).item()):%Y-%m-%d}"
        known = found.get(_STRAY.words, SetAside(_STRAY.words, 0, day, _STRAY.key))
        rows = known.rows + int(strays["rows"].sum())
        found[_STRAY.words] = SetAside(known.reason, rows, known.example, known.key)
    for key, (rows, row) in late.items():
        words = _text.reason(key).words
        found[words] = SetAside(words, rows, place(inputs[row // LINES].source, row % LINES), key)
    return tuple(sorted(found.values(), key=lambda each: (-each.rows, each.reason)))


def remarks(
    census: Totals, aside: Sequence[SetAside], read: int, options: LogOptions
) -> Iterator[str]:
    """Tell of what was skipped or assumed, and of faults that are too common to be slips."""
    used = census["remarks"].filter("used").sort("reason")
    for key, words, rows, example in used["why", "reason", "rows", "min_example"].rows():
        yield _text.rows_remarked(key, words, rows, example[RANK_DIGITS:]) if rows else words
    for each in aside:
        common = each.rows > max(_WORRYING * read, 2) and each.key != "where"
        if common and (remedy := _remedy(each, options)):
            yield _text.many_set_aside(each.reason, each.rows / read, remedy)


@dataclass(frozen=True)
class Rejects:
    """The rows that were set aside, with all their cells. The log is read again to list them.

    Attributes:
        late: Gives the numbers of the rows for each reason that only the whole log shows.
    """

    reader: RowReader
    inputs: Sequence[Input]
    span: Span
    late: Callable[[], Mapping[str, pl.Series]]

    def __iter__(self) -> Iterator[pl.DataFrame]:
        names = list(dict.fromkeys(name for each in self.inputs for name in each.source.names))
        late = {_text.reason(key).words: rows.sort() for key, rows in self.late().items()}
        for each in self.inputs:
            for batch in each.source.batches(each.source.names, typed=True):
                rows, remarked = self.reader.typed([(each, batch)])
                within = pl.col("start").is_between(self.span.start, self.span.end, "left")
                low, high = (rows["row"][0], rows["row"][-1]) if len(rows) else (0, -1)
                found = [
                    remarked.filter(~pl.col("used")).select("row", "reason", "value"),
                    rows.filter(~within).select("row", reason=pl.lit(_STRAY.words)),
                ]
                for words, numbers in late.items():
                    near = numbers[numbers.search_sorted(low) : numbers.search_sorted(high + 1)]
                    found.append(near.to_frame("row").with_columns(reason=pl.lit(words)))
                yield _with_cells(pl.concat(found, how="diagonal").sort("row"), each, batch, names)


def _faults(census: Totals) -> list[SetAside]:
    """List the reasons for which reading set rows aside, the commonest first."""
    faults = census["remarks"].filter(~pl.col("used"))
    ranked = faults.sort("rows", "reason", descending=[True, False])
    return [
        SetAside(words, rows, example[RANK_DIGITS:], key, value[RANK_DIGITS:])
        for key, words, _, rows, example, value in ranked.rows()
    ]


def _remedy(aside: SetAside, options: LogOptions) -> str:
    given = [each.name for each in fields(options) if getattr(options, each.name) is not None]
    return _text.remedy(aside.key, aside._value, given)


def _with_cells(aside: pl.DataFrame, each: Input, batch: Batch, names: list[str]) -> pl.DataFrame:
    numbers = aside["row"] - each.number * LINES
    files, lines = locate(each.source, numbers)
    table = {"file": files, "line": lines, "reason": aside["reason"], "value": aside["value"]}
    at = numbers.replace_strict(
        batch.lines, range(len(batch.lines)), default=None, return_dtype=pl.Int64
    )
    for name in names:
        present = name in batch.frame and not batch.frame[name].dtype.is_nested()
        cells = labels(batch.frame[name].gather(at)) if present else files.clear(len(at))
        table[f"{name} (in the log)" if name in table else name] = cells
    return pl.DataFrame(table)
