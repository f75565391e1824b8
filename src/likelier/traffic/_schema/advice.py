"""What a reader of a log should know: what was guessed, what may be amiss, what is unused."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import polars as pl

from likelier.tables import Source

from .._read._text import reason
from .._read.reading import SetAside
from .._read.wide import COUNTS
from . import _text
from .names import obvious, suggestive
from .roles import LENGTHS, nearly
from .schema import Schema
from .values import are_clocks, are_lengths, numbers_in

_MOST_FILE_NOTES = 10


def could_add(schema: Schema, sample: pl.DataFrame, *, only_dates: bool) -> Iterator[str]:
    """Say what each role that no column plays would give, and which column might play it."""
    facts = schema.facts
    taken = {column for role in schema.roles.values() for column in role.columns}
    free = [name for name in sample.columns if name not in taken]

    def likeliest(role: str, among: Sequence[str] = free) -> str | None:
        named = suggestive(role, among)
        return next((n for n in named if role not in LENGTHS or are_lengths(sample[n])), None)

    if only_dates:
        clocks = (name for name in free if are_clocks(sample[name]))
        yield _text.could_place_in_hours(schema.columns(schema.stamp)[0], next(clocks, None))
    if "group" not in facts:
        yield _text.could_group(likeliest("group"))
    if not schema.timed and schema.options.mean_duration is None:
        duration = likeliest("duration") or likeliest("talk")
        yield _text.could_size_report() if schema.is_report else _text.could_size(duration)
    if schema.is_report:
        return
    unused = [*free, *schema.columns("duration")]
    service = {r: likeliest(r, unused) for r in ("talk", "wait", "agent", "wrap") if r not in facts}
    found = {role: column for role, column in service.items() if column}
    if "wait" not in facts and "wait" not in found:
        found = {role: column for role, column in found.items() if role == "talk"}
    if found and schema.timed:
        yield _text.could_measure_service(found)
    if not schema.form.known and "site" not in facts and "wait" not in facts:
        yield _text.could_split_sites(likeliest("site"))
    elif not schema.form.known and "site" in facts and schema.rules.by is None:
        yield _text.could_merge(likeliest("caller"))


def guessed_options(schema: Schema, days: Iterable[datetime]) -> dict[str, str]:
    """Give the options that would have said what was guessed of a log with these days."""
    guessed = {role: ",".join(columns) for role, columns in _guessed_columns(schema).items()}
    guessed |= {"format": schema.form.name} if schema.form.known else {}
    shown = any(day.day != day.month for day in days)  # 03/03 could be in either order
    guessed |= {"date_order": schema.order} if schema.order and shown else {}
    return {name: value for name, value in guessed.items() if not getattr(schema.options, name)}


def _guessed_columns(schema: Schema) -> dict[str, tuple[str, ...]]:
    return {
        role: cast.columns
        for role, cast in schema.roles.items()
        if cast.chosen_by == "guess" and cast.columns != (COUNTS,)
    }


def guesses(schema: Schema) -> Iterator[str]:
    """Tell of each guess about a column."""
    roles = schema.roles
    if guessed := _guessed_columns(schema):
        yield _text.guessed_columns(guessed)
    own = [role for role in LENGTHS if role in roles and roles[role].chosen_by != "format"]
    if own and not schema.options.duration_unit:
        yield _text.guessed_units(schema.units)
    if "wait" in roles and not roles.keys() & {"talk", "answered_at"}:
        yield _text.talk_is_the_rest()
    if "talk" in own and not roles.keys() & {"duration", "end", "count"}:
        yield _text.duration_is_parts([role for role in ("wait", "talk") if role in roles])
    if schema.timed and schema.options.mean_duration is not None:
        yield _text.mean_duration_unused()


def doubts(schema: Schema, sample: pl.DataFrame, aside: Sequence[SetAside]) -> Iterator[str]:
    """Tell of the signs that a log was not read as its user meant."""
    if not schema.form.known and not schema.options.format and (near := nearly(sample.columns)):
        yield _text.nearly_format(near.name, near.lacking(sample.columns))
    for column in (
        () if schema.is_report or schema.options.count else obvious("count", sample.columns)
    ):
        if (numbers_in(sample[column]) > 1).any():
            yield _text.count_unused(column)
    reasons = {each.reason for each in aside}
    for condition in schema.conditions:
        if condition.sign == "!=" and reason("where", condition).words not in reasons:
            yield _text.idle_condition(str(condition))


def notes_on_files(sources: Sequence[Source]) -> Iterator[str]:
    """Pass on what was guessed about each file, once for all the files that it holds for."""
    files: dict[str, list[str]] = {}
    for source in sources:
        for note in source.notes:
            files.setdefault(note, []).append(source.name)
    for note, (first, *others) in list(files.items())[:_MOST_FILE_NOTES]:
        yield _text.note_on_files(note, first, len(others)) if len(sources) > 1 else note
