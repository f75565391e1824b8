"""Settling, from a log's first rows, all that it takes to read any of its rows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import polars as pl

from likelier.core import LikelierError, choose
from likelier.tables import DateOrder, Source, labels, settle_date_order, settle_decimal

from .._formats import Format, bare
from .._measure.merge import Rules
from .._options import LogOptions, check_seconds
from .._read._text import files_skipped
from .._read.sources import Opened
from .._units import SECOND
from . import _text
from .filters import Condition, parse_conditions
from .roles import Role, duration_units, find_roles
from .values import are_clocks, first_of_range, is_range, times_in

_SHOWN_BY_ROWS = 200
_SAME_CLOCK_SECONDS = 600  # under the least that two zones differ
# What a log has without a column of its own.
_IMPLIED = {
    "talk": ("wait", "answered_at", "handle_time"),
    "wait": ("queued_at",),
    "wrap": ("wrapped_at",),
}


@dataclass(frozen=True)
class Input:
    """One source of a log.

    Attributes:
        number: Its place among the sources.
        size: Its bytes on disk, or 0 if unknown.
        names: Its own name for each column that is read. An optional one may be absent.
    """

    number: int
    source: Source
    size: int
    names: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Schema:
    """How a log's cells become rows.

    Attributes:
        conditions: What a row must meet to be used.
        priority: What gives a call priority, among the log's columns.
        group_priority: Likewise among the attributes of its group.
        cells: The columns that are read.
        units: The unit of bare numbers in each column of durations.
        order: The order of day and month.
        decimals: The decimal mark of each column of numbers.
        ranges: The columns whose cells are a start and an end, as in 08:00-08:30.
        clock_digits: The full width of times of day that are bare digits, as 930 is; else 0.
        clock_end: Whether the end of a call is only a time of day.
    """

    form: Format
    roles: Mapping[str, Role]
    conditions: tuple[Condition, ...]
    priority: tuple[Condition, ...]
    group_priority: tuple[Condition, ...]
    cells: tuple[str, ...]
    units: Mapping[str, str]
    order: DateOrder | None
    decimals: Mapping[str, str]
    ranges: frozenset[str]
    clock_digits: int
    clock_end: bool
    options: LogOptions
    notes: tuple[str, ...]

    @property
    def is_report(self) -> bool:
        """Whether each row counts the calls of an interval."""
        return "count" in self.roles

    @property
    def stamp(self) -> str:
        """The role that places a row in time: its start, or else its end."""
        return "time" if "time" in self.roles else "end"

    @property
    def facts(self) -> frozenset[str]:
        """What the log tells: its roles, and those that follow from them."""
        known = {*self.roles, *["priority"] * bool(self.options.priority)}
        known |= {"handle_time"} if self.handle_time else set()
        if self.is_report:
            known -= {"end"}
            known |= {"handle_time"} if known & {"duration", "talk"} else set()
        known |= {fact for fact, roles in _IMPLIED.items() if known & {*roles}}
        timed = "talk" in known or {"time", "end"} <= known
        return frozenset(known | ({"duration"} if timed else set()))

    @property
    def timed(self) -> bool:
        """Whether the log says how long calls last."""
        return "duration" in self.facts

    @property
    def handle_time(self) -> float | None:
        """The seconds that a user gave in place of a report's column."""
        given = self.options.handle_time
        return float(given) if isinstance(given, str) and "handle_time" not in self.roles else None

    @property
    def assumed_duration(self) -> int | None:
        """The milliseconds that each leg is taken to last, in a log that does not say."""
        seconds = self.options.mean_duration
        return None if seconds is None or self.timed else round(seconds * SECOND)

    @property
    def rules(self) -> Rules:
        """What makes rows one call."""
        given, (start, duration) = self.options, self.form.tolerances
        start = start if given.start_tolerance is None else given.start_tolerance
        duration = duration if given.duration_tolerance is None else given.duration_tolerance
        known = "caller" in self.roles or self.is_report
        by_caller = ("site" if {"caller", "site"} <= {*self.roles} else "copy") if known else None
        return Rules(
            by="id" if "call_id" in self.roles else by_caller,  # type: ignore[arg-type]
            updates="event" in self.roles,
            start_tolerance=round(start * SECOND),
            duration_tolerance=round(duration * SECOND),
            id_gap=round(given.id_gap * SECOND),
        )

    def columns(self, role: str) -> tuple[str, ...]:
        """Name the columns of a role; none if nothing plays it."""
        return self.roles[role].columns if role in self.roles else ()


def settle(
    opened: Opened, options: LogOptions, attributes: Collection[str]
) -> tuple[Schema, list[Input], pl.DataFrame]:
    """Cast the roles by one source, and find them in every other.

    Args:
        opened: The log.
        options: What the user said of it.
        attributes: The columns of the user's table of groups.

    Returns:
        The schema, the sources that have its columns, and the first rows.
    """
    form = opened.form
    sample, source, roles = _cast(opened, options)
    ranges = frozenset(_ranges(sample))
    conditions = parse_conditions("where", options.where, sample.columns)
    attributes = [name for name in attributes if bare(name) not in map(bare, sample.columns)]
    priority = parse_conditions("priority", options.priority, [*sample.columns, *attributes])
    tests = [*conditions, *(each for each in priority if each.column in sample)]
    wanted = [*(c for role in roles.values() for c in role.columns), *(c.column for c in tests)]
    needed = tuple(dict.fromkeys([*form.columns, *(c for c in wanted if c not in form.derived)]))
    inputs, skipped = _bind(opened, needed)

    def chunks(column: str) -> Iterator[pl.Series]:
        """Yield the first rows, which are at hand and mostly enough, and then all."""
        if column in needed:
            yield sample[column]
            for each in inputs:
                own = each.names[column]
                yield from (batch.frame[own] for batch in each.source.batches([own], typed=True))

    date, *clock = (roles.get("time") or roles["end"]).columns
    times = [date, *(test.column for test in tests if test.scale == "time")]
    orders = (settle_date_order(chunks(time), f"{source.name}, column {time!r}") for time in times)
    units = duration_units(form, roles, options)
    numbers = [*units, *(test.column for test in tests if test.scale == "number")]
    marks = {column: settle_decimal(chunks(column), source, column) for column in numbers}
    end = roles["end"].columns if "end" in roles else ()
    notes = [files_skipped(skipped)] * bool(skipped)
    if _logged_in_utc(form, sample, date, options):
        notes.append(_text.logged_in_utc(str(form.epoch), options.timezone))
        options = replace(options, log_timezone=options.timezone and "UTC")
    schema = Schema(
        form=form,
        roles=roles,
        conditions=conditions,
        priority=tuple(each for each in priority if each.column in sample),
        group_priority=tuple(each for each in priority if each.column not in sample),
        cells=tuple(dict.fromkeys([*needed, *form.optional])),
        units=units,
        order=options.date_order or next(filter(None, orders), None),
        decimals={column: mark for column, (mark, _) in marks.items()},
        ranges=ranges,
        clock_digits=_clock_digits(chunks(clock[0])) if clock else 0,
        clock_end=len(end) == 1
        and end[0] in sample
        and are_clocks(sample[end[0]][:_SHOWN_BY_ROWS]),
        options=options,
        notes=(*notes, *(note for _, note in marks.values() if note)),
    )
    check_seconds(schema.handle_time, "handle_time", 0.001)
    return schema, inputs, sample.head(_SHOWN_BY_ROWS)


def _logged_in_utc(form: Format, sample: pl.DataFrame, time: str, options: LogOptions) -> bool:
    """Tell whether times agree with the epochs in the ids, when the users' clocks would not."""
    if options.log_timezone or form.epoch not in sample.columns or time not in sample:
        return False
    rows = sample.head(_SHOWN_BY_ROWS)
    epochs = labels(rows[str(form.epoch)]).str.extract(r"(\d{9,10})\.\d+$").cast(pl.Int64)
    apart = (times_in(rows[time]).dt.epoch("s") - epochs).abs()
    if 2 * (apart < _SAME_CLOCK_SECONDS).sum() <= len(rows):
        return False
    moment = datetime.fromtimestamp(epochs.drop_nulls()[0], UTC)
    return not options.timezone or bool(moment.astimezone(ZoneInfo(options.timezone)).utcoffset())


def _clock_digits(chunks: Iterable[pl.Series]) -> int:
    """Read on until the longest value shows whether 930 is 09:30 or 00:09:30."""
    longest = 0
    for cells in map(labels, chunks):
        digits = cells.filter(cells.str.contains(r"^\d{1,6}$"))
        if 2 * len(digits) < cells.count():
            break
        longest = max([longest, *digits.str.len_bytes().unique()])
        if longest > 4:
            break
    return longest + longest % 2


def _cast(opened: Opened, options: LogOptions) -> tuple[pl.DataFrame, Source, dict[str, Role]]:
    """Try the largest sources first, since a folder may also hold notes and side tables."""
    failures = []
    for source, _ in sorted(opened.sources, key=lambda each: -each.size):
        rows = next(source.batches(source.names, typed=True)).frame
        rows = rows.rename({own: name for name, own in _declared(source, opened.form).items()})
        starts = rows.with_columns(first_of_range(rows[name]) for name in _ranges(rows))
        try:
            return rows, source, find_roles(opened.form, starts, source.name, options)
        except LikelierError as failure:
            failures.append(failure)
            if source.name not in opened.found or len(failures) > 3:
                break
    raise failures[0]


def _ranges(sample: pl.DataFrame) -> list[str]:
    first = sample.head(_SHOWN_BY_ROWS)
    timed = (cells for cells in first if cells.dtype == pl.String and ":" in str(cells.first()))
    return [cells.name for cells in timed if is_range(sample[cells.name])]


def _declared(source: Source, form: Format) -> dict[str, str]:
    """Find the source's own spelling of each of the format's columns."""
    declared = (*form.columns, *form.optional)
    own = {bare(name): name for name in sorted(source.names, key=declared.__contains__)}
    return {name: own[bare(name)] for name in declared if bare(name) in own}


def _bind(opened: Opened, needed: Sequence[str]) -> tuple[list[Input], list[str]]:
    inputs: list[Input] = []
    skipped = []
    for source, size in opened.sources:
        names = _declared(source, opened.form)
        try:
            for name in needed:
                names[name] = names.get(name) or choose(
                    name, source.names, f"column of {source.name}"
                )
        except LikelierError:
            if source.name not in opened.found:
                raise
            skipped.append(source.name)
        else:
            inputs.append(Input(len(inputs), source, size, names))
    return inputs, skipped
