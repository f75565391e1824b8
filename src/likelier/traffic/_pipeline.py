"""From a log to its traffic: open it, settle its columns, read its rows, and measure them."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

import narwhals as nw
import polars as pl

from likelier.core import LikelierError, check_not_forked, option, step

from ._engines.engine import Engine
from ._engines.frames import Totals, add_up
from ._engines.local import LocalEngine
from ._engines.spark import SparkEngine, is_spark_frame, open_spark_frame
from ._measure.behaviour import measure_names
from ._measure.groups import GroupTable, find_groups, read_group_info
from ._measure.load import Load
from ._measure.local_time import Clock, as_datetime
from ._measure.outages import Coverage, find_coverage
from ._measure.passes import Passes
from ._measure.report import Report, read_report
from ._measure.span import Span, find_clock, find_span
from ._options import LogOptions
from ._read import rejects
from ._read.files import LogLike
from ._read.reading import Reading
from ._read.rows import RowReader, census
from ._read.sources import Opened, open_log
from ._schema import _text, advice
from ._schema.schema import Input, Schema, settle
from ._schema.values import examples
from ._traffic import Traffic
from ._units import DAY, HOUR, MINUTE, MOST_GROUPS, MOST_REPORT_ROWS, MOST_SITES, NONE, OTHER

_RESERVED = ("caller", "hour", "complete", "cluster", *measure_names(["site", "duration"]))


class _Log(NamedTuple):
    """A log whose columns are settled, with its first rows."""

    opened: Opened
    schema: Schema
    inputs: Sequence[Input]
    sample: pl.DataFrame


class _Outline(NamedTuple):
    """What the census shows before anything is measured."""

    census: Totals
    span: Span
    clock: Clock
    groups: GroupTable
    notes: tuple[str, ...]


class _Measured(NamedTuple):
    """What measuring gave; ``late`` has the count and the first of the rows that it set aside."""

    rows: Passes | Report
    totals: Totals
    load: Load | None
    late: Mapping[str, tuple[int, int]]


def measure_traffic(
    log: LogLike, options: LogOptions | None = None, *, load: bool = True, calls: bool = True
) -> Traffic:
    """Read a log of calls or a report of intervals, and measure it.

    Args:
        log: A path, a glob, a folder, a list of these, a database's URL, or a data frame,
            Spark's included.
        options: How to read it.
        load: Whether to measure load too, which takes a second pass.
        calls: Whether single calls will be asked for, which takes more temporary space.

    Example:
        >>> log = pl.DataFrame({"time": ["2024-03-01 09:15", "2024-03-01 11:40"], "queue": "sales"})
        >>> measure_traffic(log).behaviour.hourly["calls"].to_list()
        [1, 0, 1]
    """
    check_not_forked()
    options = options or LogOptions()
    with step("Reading the log"):
        given = read_group_info(options)
        opened = open_spark_frame(log, options) if is_spark_frame(log) else open_log(log, options)
        settled = _Log(opened, *settle(opened, options, given[0].columns if given else ()))
        reader = RowReader(settled.schema)
        if settled.schema.is_report:
            rows, found = _read_whole(reader, settled.inputs)
        else:
            engine = _engine(log, settled.inputs, reader, callers=calls or options.per == "caller")
            found = engine.read()
    outline = _outline(settled, found, given)
    if settled.schema.is_report:
        measured = _measure_report(rows, settled, outline, load=load)
    else:
        with step("Merging and measuring calls"):
            measured = _measure_calls(engine, settled.schema, outline, load=load)
    totals = measured.totals
    coverage = find_coverage(totals["arrivals"], outline.clock)
    groups = outline.groups.table(totals["group"].group_by("group").agg(pl.sum("calls")))
    return Traffic(
        _reading(settled, outline, measured, coverage),
        groups,
        measured.load,
        settled.schema,
        measured.rows,
        {name: totals[name] for name in {"group", "caller", "members", "arrivals"} & totals.keys()},
        coverage,
        _urgent_groups(settled, found, groups),
    )


def _engine(log: LogLike, inputs: Sequence[Input], reader: RowReader, *, callers: bool) -> Engine:
    options = reader.schema.options
    implied = options.master or is_spark_frame(log)
    if options.engine == "spark" or (options.engine is None and implied):
        return SparkEngine(inputs, reader)
    return LocalEngine(inputs, reader, callers=callers)


def _read_whole(reader: RowReader, inputs: Sequence[Input]) -> tuple[pl.DataFrame, Totals]:
    """Read a report's rows and their census. It is small, so no engine is needed."""
    parts, count = [], 0
    for bundle in reader.bundles(inputs):
        parts.append(reader.read(bundle))
        if (count := count + len(parts[-1][0])) > MOST_REPORT_ROWS:
            raise LikelierError(
                f"The report has more than {MOST_REPORT_ROWS:,} rows, which is the limit. "
                f"Choose a part with {option('where')}."
            )
    rows, digest = (pl.concat(some, how="vertical_relaxed") for some in zip(*parts, strict=True))
    return rows, add_up([census(nw.from_native(rows), nw.from_native(digest), reader.schema)])


def _outline(log: _Log, found: Totals, given: tuple[pl.DataFrame, str] | None) -> _Outline:
    rejects.check_usable(found, log.schema, log.inputs)
    rejects.check_waits(found, log.schema)
    for role, most in (("group", MOST_GROUPS), ("site", MOST_SITES)):
        if found[f"{role}s"][role].n_unique() > most:
            raise LikelierError(
                f"The log has more than {most:,} {role}s, which is the limit. "
                f"Is {option(role)} the right column?"
            )
    span = find_span(found["days"])
    clock, notes = find_clock(found["days"], span, log.schema.options)
    groups = find_groups(found["groups"], (span.end - span.start) // HOUR, given, _RESERVED)
    return _Outline(found, span, clock, groups, (*notes, *groups.notes))


def _measure_calls(engine: Engine, schema: Schema, outline: _Outline, *, load: bool) -> _Measured:
    own_clock = schema.options.log_timezone in (None, schema.options.zone)
    passes = Passes(
        engine=engine,
        schema=schema,
        span=outline.span,
        clock=outline.clock,
        apart=outline.groups.apart,
        overlaid=own_clock and outline.census["days"]["offset"].has_nulls(),
    )
    load = load and (schema.timed or schema.assumed_duration is not None)
    totals = passes.totals(load=load)
    copies = totals["copies"]["rows", "min_row"]
    late = {"copy": copies.row(0)} if len(copies) else {}
    return _Measured(passes, totals, passes.load(totals) if load else None, late)


def _measure_report(rows: pl.DataFrame, log: _Log, outline: _Outline, *, load: bool) -> _Measured:
    span, group = outline.span, pl.col("group").fill_null(NONE)
    if apart := outline.groups.apart:
        group = pl.when(group.is_in(apart)).then(group).otherwise(pl.lit(OTHER))
    rows = rows.filter(pl.col("start").is_between(span.start, span.end, "left"))
    report = read_report(rows.with_columns(group), log.schema, log.sample, outline.clock)
    late = {key: (len(numbers), numbers[0]) for key, numbers in report.rejected.items()}
    return _Measured(report, report.totals(), report.load(log.schema) if load else None, late)


def _urgent_groups(log: _Log, found: Totals, groups: pl.DataFrame) -> tuple[str, ...] | None:
    """Find the groups whose attributes give priority, and refuse a priority that no call has."""
    schema, urgent = log.schema, None
    if tests := schema.group_priority:
        # The columns that key and label the user's table go by our names by now.
        cells = [groups[test.column if test.column in groups else "label"] for test in tests]
        passing = (
            test.holds(c, order=None, decimal=".") for test, c in zip(tests, cells, strict=True)
        )
        urgent = tuple(groups.filter(reduce(and_, passing))["group"])
    if urgent == () or (schema.priority and not found["days"]["priority"].sum()):
        shown = log.sample.select(dict.fromkeys(test.column for test in schema.priority).keys())
        values = examples(pl.DataFrame(cells[:1]) if urgent == () else shown)
        raise LikelierError(
            f"No call meets {option('priority', schema.options.priority)}. "
            f"Check the value, and its letter case: {_text.candidates(values)}."
        )
    return urgent


def _reading(log: _Log, outline: _Outline, measured: _Measured, coverage: Coverage) -> Reading:
    (opened, schema, inputs, sample), found = log, outline.census
    aside = rejects.set_aside(found, outline.span, measured.late, inputs)
    read = sum(int(part["rows"].sum()) for part in (found["days"], found["remarks"].remove("used")))
    report = measured.rows if isinstance(measured.rows, Report) else None
    first, last = as_datetime(coverage.first), as_datetime(coverage.last)
    return Reading(
        files=opened.files,
        format=schema.form.name if schema.form.known else None,
        kind=schema.form.kind,
        roles=schema.roles,
        timezone=schema.options.zone,
        rows_read=read,
        rows_used=read - sum(each.rows for each in aside),
        set_aside=aside,
        calls=int(measured.totals["group"]["calls"].sum()),
        first=first,
        last=last,
        only_dates=report.step == DAY if report else coverage.only_dates,
        step=report.step // MINUTE if report else None,
        could_add=tuple(advice.could_add(schema, sample, only_dates=coverage.only_dates)),
        _facts=schema.facts,
        _guesses=advice.guessed_options(schema, (first, last)),
        _rejects=rejects.Rejects(RowReader(schema), inputs, outline.span, measured.rows.late),
        notes=(
            *advice.guesses(schema),
            *advice.doubts(schema, sample, aside),
            *opened.notes,
            *advice.notes_on_files([each.source for each in inputs]),
            *schema.notes,
            *rejects.remarks(found, aside, read, schema.options),
            *(report.notes if report else ()),
            *outline.notes,
        ),
    )
