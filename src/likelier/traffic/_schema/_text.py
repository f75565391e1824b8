"""What is said of a log's columns: guesses, doubts and offers."""

from collections.abc import Mapping, Sequence

from likelier.core import counted, listed, option, sentence

_UNITS = {
    "us": "microseconds",
    "ms": "milliseconds",
    "s": "seconds",
    "min": "minutes",
    "h": "hours",
    "d": "days",
}


def candidates(samples: Mapping[str, Sequence[str]]) -> str:
    """Name columns to choose from, each with a few of its values."""
    shown = (
        f"{name!r} ({', '.join(value[:30] for value in values) or 'empty'})"
        for name, values in samples.items()
    )
    return listed(shown, last="or", most=30)


def _offer(columns: Mapping[str, str | None]) -> str:
    return listed(option(role, column or "COL") for role, column in columns.items())


@sentence
def could_group(column: str | None) -> str:
    return f"With {_offer({'group': column})}, groups could be compared and clustered."


@sentence
def could_size(column: str | None) -> str:
    return (
        f"With {_offer({'duration': column})}, or a typical length as "
        f"{option('mean_duration', 'SECONDS')}, load and the channels needed could be worked out."
    )


@sentence
def could_size_report() -> str:
    return (
        f"With {option('handle_time', 'COL')}, or a typical number of seconds in its place, load "
        "and the agents needed could be worked out."
    )


@sentence
def could_split_sites(column: str | None) -> str:
    return f"With {_offer({'site': column})}, each site would be measured on its own."


@sentence
def could_merge(column: str | None) -> str:
    either = f"{_offer({'caller': column})} or {option('call_id', 'COL')}"
    return f"With {either}, the rows of one call would be merged."


@sentence
def could_measure_service(columns: Mapping[str, str]) -> str:
    gives = {
        "talk": "agents' load",
        "wait": "the service level",
        "agent": "the agents present",
        "wrap": "work after calls",
    }
    return f"With {_offer(columns)}, {listed(map(gives.__getitem__, columns))} would be measured."


@sentence
def could_place_in_hours(date: str, clock: str | None) -> str:
    both = option("time", f"{date},{clock or 'COL'}")
    return (
        f"Column {date!r} has no time of day, so all calls count at midnight. With {both}, they "
        "would fall in their own hours."
    )


@sentence
def guessed_columns(roles: Mapping[str, Sequence[str]]) -> str:
    taken = (
        f"{' with '.join(map(repr, columns))} as the {role.replace('_', ' ')}"
        for role, columns in roles.items()
    )
    return (
        f"Took {listed(taken)}. To choose otherwise, give {listed(map(option, roles), last='or')}."
    )


@sentence
def guessed_units(units: Mapping[str, str]) -> str:
    each = listed(f"{_UNITS[unit]} in {column!r}" for column, unit in units.items())
    taken = each if len(set(units.values())) > 1 else _UNITS[next(iter(units.values()))]
    return f"Took bare durations as {taken}; {option('duration_unit')} names another unit."


@sentence
def talk_is_the_rest() -> str:
    return (
        "Took all of a call after its wait as talk, so one that lasted any longer counts as "
        f"answered. {option('talk')} names the real column."
    )


@sentence
def duration_is_parts(parts: Sequence[str]) -> str:
    return f"The log has no length for a whole call, so it is taken as the {listed(parts)}."


@sentence
def mean_duration_unused() -> str:
    return f"The log has durations, so {option('mean_duration')} is not used."


@sentence
def nearly_format(format: str, lacking: Sequence[str]) -> str:
    return (
        f"The log is like the {format} format, but lacks {listed(map(repr, lacking))}, so that "
        "format's units and rules were not applied."
    )


@sentence
def count_unused(column: str) -> str:
    return (
        f"Each row counts as one call, whatever its {column!r}, since the times are on no grid "
        "of intervals."
    )


@sentence
def idle_condition(condition: str) -> str:
    return f"{option('where', condition)} left no row out. Check the value, and its letter case."


@sentence
def logged_in_utc(column: str, zone: str | None) -> str:
    then = f", and were converted to {zone}."
    advice = f". For the users' own hours, give {option('timezone')}."
    return f"The times are in UTC, as the ids in {column!r} show{then if zone else advice}"


@sentence
def note_on_files(note: str, first: str, others: int) -> str:
    more = f" and {counted(others, 'other file')}" if others else ""
    return f"{first}{more}: {note}"
