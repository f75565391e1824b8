"""What is said of how a log was read: the account of its rows, and remedies for their faults."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from likelier.core import capital, counted, listed, option, sentence

CHOSEN_BY = {"flag": "you", "format": "the format", "guess": "a guess from its name and values"}
# These stand in files and JSON, so they read the same from Python and from the command.
_REASONS = {
    "ragged": "too many or too few cells",
    "unreadable_row": "an unreadable {}",
    "unreadable_time": "an unreadable time",
    "unreadable_end": "an unreadable end time",
    "unreadable_duration": "an unreadable duration",
    "unreadable_count": "an unreadable count",
    "stray": "a stray date, far from the rest",
    "skipped_time": "a time that the clocks skipped",
    "negative_duration": "an end before the start",
    "negative_part": "a negative {} time",
    "too_long": "longer than --max-duration {:g} s",
    "where": "left out by --where {}",
    "copy": "a copy of another row",
    "total": "a total of other rows",
    "not_voice": "not a voice call",
    "empty_leg": "a leg of length zero, as for a recording",
    "lost_race": "a phone that rang while another answered",
    "further_leg": "a further leg of the call above",
    "other_event": "an event that ends no call",
    # Rows with these are used.
    "no_duration": "no duration, and counted with a length of zero",
    "no_count": "no count, and taken to have no calls",
    "no_handle_time": "an unreadable handle time, and taken to have the mean of the others",
    "long_wait": "a wait and talk longer than the whole call, and used as they stand",
    "outbound": "a call that went out, and counted with those that came in",
    "not_a_call": "a chat or another medium, and counted as calls",
}
# The option that would mend a reason, and what it would name.
_COLUMNS = {
    "unreadable_time": ("time", "times"),
    "stray": ("time", "times"),
    "unreadable_end": ("end", "end times"),
    "unreadable_duration": ("duration", "durations"),
    "unreadable_count": ("count", "calls offered"),
}
_FORMS = {
    "time": "A time needs a date, as in 2024-03-01 09:15, or counts seconds since 1970.",
    "end": "An end needs a date or a time of day, as in 2024-03-01 09:15 or 09:15.",
    "duration": "A length is a number, H:MM:SS, M:SS, or has units as in 1m 3s.",
    "count": "A count is a whole number, 0 or more.",
}


class Reason(NamedTuple):
    """Why a row is set aside or remarked on: a key for code, and words for people."""

    key: str
    words: str


def reason(key: str, *facts: object) -> Reason:
    """Word a reason."""
    return Reason(key, _REASONS[key].format(*facts))


def remedy(key: str, value: str, given: Collection[str]) -> str:
    """Give the likely cause of a fault and its fix, but no option that was ``given`` already."""
    if key in _COLUMNS:
        role, what = _COLUMNS[key]
        if cause := _cause(role, value):
            return cause
        if role in given or (role == "duration" and {"talk", "wait", "handle_time"} & {*given}):
            return _FORMS[role]
        return f"{_FORMS[role]} Name the column of {what} with {option(role)}."
    advice = {
        "ragged": {"separator": "Check {}.", "header": "Check {}."},
        "too_long": {"duration_unit": "If the lengths are in another unit, name it with {}."},
        "skipped_time": {"log_timezone": "If the times are in UTC, say so with {}."},
        "negative_duration": {"end": "Name the right column with {}."},
    }.get(key, {})
    fixes = [fix.format(option(name)) for name, fix in advice.items() if name not in given]
    fixes += [f"If calls do last so long, raise {option('max_duration')}."] * (key == "too_long")
    return "Check the value, and its letter case." if key == "where" else " ".join(fixes)


def _cause(role: str, value: str) -> str:
    if role == "time" and re.fullmatch(r"\d{1,8}([.,]\d+)?", value):
        return (
            "Such numbers are too small to count from 1970. If they are seconds from the log's "
            "own start, add that start to them, since hours of the day cannot be told without it."
        )
    if role == "time" and re.fullmatch(r"\d\d?:\d\d.{0,12}", value):
        return f"A time of day needs its date. Name both columns: {option('time', 'DATE,TIME')}."
    if role == "duration" and re.fullmatch(r"[\d:]+:\d\d *[a-zA-Z.]+", value):
        return "It has both a colon and a unit, which can be read in two ways. Remove the unit."
    return ""


def _period(minutes: int) -> str:
    return {60: "an hour", 1440: "a day"}.get(minutes, f"{minutes} minutes")


@sentence
def rows_read(rows: int, used: int, files: Sequence[str], format: str | None) -> str:
    source = files[0] if len(files) == 1 else counted(len(files), "file")
    layout = f" in the {format} format" if format else ""
    fate = f"{used:,} used and {rows - used:,} set aside" if used < rows else "all used"
    return (
        f"Read {counted(rows, 'row')} from {source if files else 'a data frame'}{layout}: {fate}."
    )


@sentence
def calls_found(
    calls: int, first: datetime, last: datetime, zone: str | None, step: int | None
) -> str:
    lead = f"Each row counts the calls of {_period(step)}. " if step else ""
    return (
        f"{lead}That is {counted(calls, 'call')}, from {first:%Y-%m-%d %H:%M:%S} to "
        f"{last:%Y-%m-%d %H:%M:%S}{f' ({zone})' if zone else ''}."
    )


@sentence
def calls_in_rows(calls: int, rows: int) -> str:
    return f"{counted(calls, 'call')} in {counted(rows, 'row')}."


@sentence
def files_skipped(names: Sequence[str]) -> str:
    files = counted(len(names), "file")
    return f"Skipped {files} with no part of this log: {listed(names, most=3)}."


@sentence
def outputs_skipped(names: Sequence[str]) -> str:
    files = counted(len(names), "file")
    return f"Skipped {files} that likelier itself wrote: {listed(names, most=3)}."


@sentence
def rows_remarked(key: str, reason: str, rows: int, example: str) -> str:
    fix = f" {option('where')} can leave them out." if key in ("outbound", "not_a_call") else ""
    return f"{counted(rows, 'row')} with {reason} ({example}).{fix}"


@sentence
def many_set_aside(reason: str, share: float, remedy: str) -> str:
    return f"{share:.0%} of the rows were set aside as: {reason}. {remedy}"


@sentence
def report_limits(step: int, sized: bool) -> str:
    if step >= 1440:
        return (
            "A report by day does not say when in the day calls came, so there is no busy hour "
            "and nothing can be sized. Export it by the hour or the half hour for that."
        )
    lines = " Lines are sized on handle time alone, without the waits." if sized else ""
    return (
        f"A report holds no single calls. Those of {_period(step)} are taken to come evenly within "
        f"it, and calls at once, waits and callers' patience are unknown.{lines}"
    )


@sentence
def report_columns(readings: Mapping[str, str]) -> str:
    ways = {
        "mean": "an average per call",
        "total": "a total for its row",
        "count": "a number of calls",
        "percent": "a percentage",
        "fraction": "a share from 0 to 1",
    }
    return capital(listed(f"took {name!r} as {ways[way]}" for name, way in readings.items())) + "."


@sentence
def rows_added_up(rows: int) -> str:
    return (
        f"{counted(rows, 'row')} had the interval and group of another, and their calls were "
        f"added. If they are not further calls, choose among them with {option('where')}."
    )


@sentence
def only_answered(column: str) -> str:
    return f"The report has only the calls in {column!r}, so those who hung up are not counted."
