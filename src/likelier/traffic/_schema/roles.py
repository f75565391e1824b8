"""Which column plays which role: by flag, else by format, else by a guess."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from likelier.core import LikelierError, choose, listed, option

from .._formats import FORMATS, Format, bare
from .._options import LogOptions
from .._read._text import remedy
from . import _text
from .guess import Columns, Guesser, Guesses
from .names import obvious, unit_in
from .reports import guess_count, guess_figures
from .values import are_times, examples, lengths_in, without_dashes

LENGTHS = ("duration", "talk", "wait", "wrap", "handle_time")
_OF_CALLS = ("caller", "call_id", "wait", "agent")
_OF_REPORTS = ("handle_time", "answered", "abandoned", "service_level")
_FLAGGED = ("time", "group", "site", "duration", "end", "talk", "wrap", *_OF_CALLS, *_OF_REPORTS)
# A flag also ends these roles of a format.
_DISPLACED = {
    "time": ("milliseconds",),
    "group": ("label",),
    "duration": ("end",),
    "end": ("duration",),
}
_GUESSED_FROM_ROWS = 2_000
_SUSPECT_SECONDS = 10_000  # for a typical call


@dataclass(frozen=True)
class Role:
    """The columns that play a role, and whether a flag, the format or a guess chose them."""

    columns: tuple[str, ...]
    chosen_by: Literal["flag", "format", "guess"]


def find_roles(form: Format, sample: pl.DataFrame, name: str, given: LogOptions) -> dict[str, Role]:
    """Cast the roles, given the first rows of one of the log's files."""
    declared = form.roles_in(sample.columns)
    flagged = _flagged(form, sample.columns, name, given)
    displaced = {role for flag in flagged for role in _DISPLACED.get(flag, ())}
    if {"end", "duration"} <= flagged.keys():
        displaced |= {"time", "milliseconds"}
    elif "time" not in declared | flagged:  # the format's only time is the end
        displaced -= {"end"}
    cast = {role: columns for role, columns in declared.items() if role not in displaced} | flagged
    guesser = Guesser(sample.head(_GUESSED_FROM_ROWS), cast, given.duration_unit)
    for role, columns in _guesses(guesser, form, name, given):
        cast[role] = columns
    roles = {role: Role(columns, "guess") for role, columns in cast.items()}
    roles |= {role: Role(own, "format") for role, own in declared.items() if cast.get(role) == own}
    roles |= {role: Role(columns, "flag") for role, columns in flagged.items()}
    _check_time(roles, sample, name)
    _check_flags(roles, sample, given)
    if "count" not in roles:
        _check_lengths(roles, guesser, name, given)
        _check_not_nearly_a_format(form, roles, sample, name, given)
    return roles


def duration_units(form: Format, roles: Mapping[str, Role], given: LogOptions) -> dict[str, str]:
    """Take each length's unit from the flag, the format, its name, or else the one before it."""
    units, unit = {}, "s"
    declared = {column for role in LENGTHS for column in form.roles.get(role, ())}
    for column in (c for role in LENGTHS if role in roles for c in roles[role].columns):
        known = form.duration_unit if column in declared else None
        unit = units[column] = given.duration_unit or known or unit_in(column) or unit
    return units


def nearly(names: Sequence[str]) -> Format | None:
    """Find a format of which a header lacks only a column or two."""
    near = [form for form in FORMATS if form.same_call and len(form.lacking(names)) <= 2]
    near = [form for form in near if len(form.columns) - len(form.lacking(names)) >= 4]
    return min(near, key=lambda form: len(form.lacking(names)), default=None)


def _flagged(
    form: Format, names: Sequence[str], name: str, given: LogOptions
) -> dict[str, Columns]:
    """Find the columns that options name. In a format's file, ``column_3`` is the third."""
    by_place = {f"column_{at}": column for at, column in enumerate(names, 1) if form.order}
    flagged = {}
    for role in (*_FLAGGED, "count"):
        wanted = getattr(given, role)
        if isinstance(wanted, str) and wanted not in names:
            number = role in ("count", "handle_time") and re.fullmatch(r"[\d.]+", wanted)
            wanted = () if number else wanted.split(",")
        if wanted:
            what = f"column of {name} for {option(role)}"
            columns = [wanted] if isinstance(wanted, str) else wanted
            flagged[role] = tuple(choose(by_place.get(c, c), names, what) for c in columns)
    return flagged


def _guesses(guesser: Guesser, form: Format, name: str, given: LogOptions) -> Guesses:
    roles = guesser.roles
    yield from guesser.when_and_who(given.per)
    open_question = not (form.known or given.count or "call_id" in roles)
    if open_question and (count := guess_count(guesser, name)):
        yield "count", count
    if "count" not in roles:
        yield from guesser.lengths()
        yield from () if form.known and not given.wait else guesser.parts()
        return
    lengths = given.handle_time or roles.keys() & {*LENGTHS}
    yield from (
        (role, columns)
        for role, columns in guess_figures(guesser)
        if not (role == "handle_time" and lengths)
    )


def _check_time(roles: Mapping[str, Role], sample: pl.DataFrame, name: str) -> None:
    backwards = "end" in roles and roles.keys() & {"duration", "talk", "count"}
    if "time" not in roles and not backwards:
        dated = [cells.name for cells in sample.head(100) if are_times(cells)]
        choices = _text.candidates(examples(sample.select(dated if len(dated) > 1 else pl.all())))
        ends = f", or {option('duration')} if the only time is the end" * ("end" in roles)
        raise LikelierError(
            f"Cannot tell which column of {name} holds the start of a call. "
            f"Give {option('time')}{ends}, choosing from {choices}."
        )
    for role in ("time", "end"):
        if role in roles and len(roles[role].columns) > 2:
            raise LikelierError(f"{option(role)} takes one column, or a date and a time of day.")


def _check_flags(roles: Mapping[str, Role], sample: pl.DataFrame, given: LogOptions) -> None:
    def choices() -> str:
        return _text.candidates(examples(sample))

    if "count" in roles:
        wrong = [role for role in (*_OF_CALLS, "priority") if getattr(given, role)]
        for role in wrong + ["per"] * (given.per == "caller"):
            raise LikelierError(
                f"{option(role)} needs a row for each call, but these rows count the calls of "
                f"intervals. Leave it out or, if each row is one call, give {option('count', 1)}."
            )
    elif given.count not in (None, "1"):
        raise LikelierError(f"{option('count')} takes a column, or 1. Choose from {choices()}.")
    elif wrong := [role for role in _OF_REPORTS if getattr(given, role)]:
        raise LikelierError(
            f"{option(wrong[0])} is for a report with a row for each interval. Name its calls with "
            f"{option('count')}: {choices()}. In a log of calls, name {option('talk')} instead."
        )
    if given.per == "caller" and "caller" not in roles:
        needs = f"{option('per', 'caller')} needs to know the caller."
        raise LikelierError(f"{needs} Give {option('caller')}: {choices()}.")
    if "wait" in roles and not roles.keys() & {"talk", "duration", "end"}:
        needs = f"{option('wait')} needs to know which calls were answered."
        raise LikelierError(f"{needs} Give {option('talk')}: {choices()}.")


def _check_lengths(
    roles: Mapping[str, Role], guesser: Guesser, name: str, given: LogOptions
) -> None:
    """Refuse where it would be a guess that a log has no lengths, or that they are seconds."""
    sample = guesser.sample
    if not roles.keys() & {"duration", "end", "talk"} and given.mean_duration is None:
        for column in obvious("duration", guesser.free()):
            values = examples(sample.select(without_dashes(sample[column]))).get(column, [])
            if values and not obvious("time", [column]) and re.match(r"\d", values[0]):
                cause = remedy("unreadable_duration", values[0], ["duration"])
                raise LikelierError(
                    f"Cannot read {values[0]!r}, in column {column!r} of {name}, as a length. "
                    f"{cause} Or give a typical length as {option('mean_duration', 'SECONDS')}."
                )
    whole = roles.get("duration") or roles.get("talk")
    if whole and whole.chosen_by != "format" and not given.duration_unit:
        for cells in (sample[column] for column in whole.columns if not unit_in(column)):
            numbers = cells.cast(pl.String).str.contains(r"^[\d.,]+$").all()
            long = (seconds := lengths_in(cells).drop_nulls()) >= _SUSPECT_SECONDS
            if numbers and long.sum() > max(len(seconds) / 2, 1):
                raise LikelierError(
                    f"Most lengths in {name} would be hours long as seconds: "
                    f"{_text.candidates(examples(cells.to_frame()))}. Name their unit with "
                    f"{option('duration_unit', 'ms')}, or {option('duration_unit', 's')}."
                )


def _check_not_nearly_a_format(
    form: Format, roles: Mapping[str, Role], sample: pl.DataFrame, name: str, given: LogOptions
) -> None:
    """Refuse a log in which one call would be several, for want of a format's rules."""
    merged = "call_id" in roles or {"caller", "site"} <= roles.keys()
    if form.known or given.format or merged or not (near := nearly(sample.columns)):
        return
    own = {bare(column): column for column in sample.columns}
    for shared in near.same_call:
        columns = [own[bare(column)] for column in shared if bare(column) in own]
        rows = sample.select(columns).drop_nulls()
        if len(columns) == len(shared) and rows.n_unique() < 0.95 * len(rows):
            lacking = listed(map(repr, near.lacking(sample.columns)))
            raise LikelierError(
                f"{name} is nearly in the {near.name} format, but lacks {lacking}. Its rows repeat "
                f"in {listed(map(repr, columns))}, so one call would count as several. Add or "
                f"rename what it lacks, or give {option('call_id', ','.join(columns))}. If each "
                f"row is a call, give {option('format', 'columns')}."
            )
