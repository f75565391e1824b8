"""The Spark engine: the same definitions, over the whole log at once.

Workers type the log's pieces with the reader that the default engine uses. Merging and
measuring then run as Spark's own queries, and only aggregates come back. Rows hold whole
milliseconds and no timestamps, so the session's time zone plays no part.
"""

import math
import os
import re
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple, cast

import narwhals as nw
import polars as pl

from likelier.core import LikelierError, option
from likelier.tables import Batch, Piece, Source, trimmed

from .._measure.merge import DETAILS, Merged, Rules, link, merge
from .._measure.span import Span
from .._options import LogOptions
from .._read.rows import Bundle, RowReader, census
from .._read.sources import Opened, open_frame
from .._schema.schema import Input
from .._units import WEEK
from .frames import Aggregates, Frame, Totals

_TASK_BYTES = 128 << 20
_SETTINGS = {
    "spark.app.name": "likelier",
    "spark.log.level": "ERROR",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "100000",
    "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": "true",
}
_CONNECT = "sc://"
_REMOTE_CORES = 8
_LINE = "likelier_line"
_TEXT = ("group", "site", "caller", "label", "agent", "why", "reason", "min_example", "min_value")
_ROW = ("row", "start", "offset", "duration", "key", "fingerprint", "event", *DETAILS, *_TEXT[:4])
_DIGEST = ("why", "reason", "used", "rows", "min_example", "min_value")
_TYPES = (
    dict.fromkeys((*_ROW, *_DIGEST), ("long", pl.Int64))
    | dict.fromkeys(_TEXT, ("string", pl.String))
    | {"used": ("boolean", pl.Boolean)}
)
_SCHEMA = ", ".join(f"`{name}` {kind}" for name, (kind, _) in _TYPES.items())


def is_spark_frame(log: object) -> bool:
    """Tell whether a log is a Spark DataFrame, without importing Spark."""
    sql = sys.modules.get("pyspark.sql")
    return sql is not None and isinstance(log, sql.DataFrame)


@dataclass(frozen=True, kw_only=True)
class SparkSource(Source):
    """A Spark DataFrame. The driver reads from it only to settle spellings and list faults."""

    frame: Any

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"frame": _Detached()}

    def pieces(self, columns: Sequence[str], *, typed: bool = False) -> Iterator[Piece]:
        """Fetch a first few rows, and the others only if they are asked for."""
        frame = self.frame.select(*map(_quoted, columns), _LINE)
        for rows in _fetched(frame):
            yield partial(_batch, rows, self.options.gaps)


def open_spark_frame(frame: Any, options: LogOptions) -> Opened:
    """Take a Spark DataFrame as a log."""
    from pyspark.sql import functions

    numbered = frame.withColumn(_LINE, functions.monotonically_increasing_id() + 1)
    names = tuple(frame.columns)
    source = SparkSource(
        name="the data frame", names=names, options=options, unit="row", frame=numbered
    )
    return open_frame(source, options)


class SparkEngine:
    """Keeps the typed rows on the workers' disks."""

    def __init__(self, inputs: Sequence[Input], reader: RowReader) -> None:
        self._reader, source = reader, inputs[0].source
        with _failures():
            if isinstance(source, SparkSource):
                self._session = source.frame.sparkSession
                columns = [*map(_quoted, reader.wanted(inputs[0])), _LINE]
                work = source.frame.select(*columns)
                read = partial(_read_frame, reader, inputs[0])
            else:
                self._session = _session(reader.schema.options.master)
                tasks = list(_tasks(inputs, _cores(self._session)))
                work = self._session.range(len(tasks), numPartitions=len(tasks))
                read = partial(_read_files, reader, tasks)
            self._read = _stored(work.mapInArrow(read, _SCHEMA))
        self._legs: Frame = None
        weakref.finalize(self, _release, self._read).atexit = False

    def read(self) -> Totals:
        """Read the log, and return its census."""
        both, is_row = nw.from_native(self._read), ~nw.col("row").is_null()
        rest = both.filter(~is_row)
        return _collected(census(both.filter(is_row), rest, self._reader.schema))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Detached, ()

    def measure(
        self, span: Span, rules: Rules, measure: Callable[[Merged], Aggregates], *, callers: bool
    ) -> Totals:
        """Merge the rows, and measure the calls."""
        linked = _stored(self._linked(span, rules, callers=callers).to_native())
        merged = merge(nw.from_native(linked), rules)
        calls = _stored(merged.calls.to_native())
        try:
            return _collected(measure(merged))
        finally:
            _release(linked, calls)

    def keep(self, legs: Frame) -> None:
        """Keep the legs for :meth:`revisit`."""
        self._legs = nw.from_native(_stored(legs.to_native()))

    def revisit(self, span: Span, measure: Callable[[Frame, Frame, Span], Aggregates]) -> Totals:
        """Measure all legs again."""
        try:
            return _collected(measure(self._legs, self._legs, Span(span.start, span.end + WEEK)))
        finally:
            _release(self._legs.to_native())

    def calls(self, span: Span, rules: Rules) -> Iterator[pl.DataFrame]:
        """Bring the calls to the driver, in order, a partition at a time."""
        calls = merge(self._linked(span, rules, callers=True), rules).calls
        return _fetched(calls.sort(calls.collect_schema().names()).to_native())

    def code(self, label: str) -> str:
        """Give the label itself: Spark takes text as it is."""
        return label

    def frame(self, table: pl.DataFrame) -> Frame:
        """Send a small table to every worker."""
        return nw.from_native(self._session.createDataFrame(_as_arrow(table)).hint("broadcast"))

    def _linked(self, span: Span, rules: Rules, *, callers: bool) -> Frame:
        within = nw.col("start").is_between(span.start, span.end, "left")
        rows = nw.from_native(self._read).filter(within)
        return link(rows.select(self._reader.columns(callers=callers)), rules)


class _Detached:
    """What a Spark engine or frame becomes in a pickle, since its rows stay with the session."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise LikelierError(
            "This result was pickled, and its single calls stayed on Spark. Ask for them before "
            "pickling it, or read the log again."
        )


class _Task(NamedTuple):
    """Some sources, of whose pieces a worker takes one in ``step``."""

    inputs: Sequence[Input]
    first: int = 0
    step: int = 1


def _tasks(inputs: Sequence[Input], cores: int) -> Iterator[_Task]:
    """Share a large file among tasks, and deal the small ones out."""
    small = [each for each in inputs if each.size <= _TASK_BYTES]
    hands = min(len(small), max(cores, sum(each.size for each in small) // _TASK_BYTES))
    yield from (_Task(small[hand::hands]) for hand in range(hands))
    for each in inputs:
        shares = min(math.ceil(each.size / _TASK_BYTES), max(cores, 2))
        if each.size > _TASK_BYTES:
            yield from (_Task([each], share, shares) for share in range(shares))


def _read_files(reader: RowReader, tasks: Sequence[_Task], numbers: Iterable[Any]) -> Iterator[Any]:
    for batch in numbers:
        for inputs, first, step in (tasks[number] for number in batch["id"].to_pylist()):
            for bundle in islice(reader.bundles(inputs), first, None, step):
                yield from _typed(reader, bundle)


def _read_frame(reader: RowReader, each: Input, batches: Iterable[Any]) -> Iterator[Any]:
    for batch in batches:
        piece = partial(_batch, pl.DataFrame(batch), each.source.options.gaps)
        yield from _typed(reader, [(each, piece)])


def _typed(reader: RowReader, bundle: Bundle) -> Iterable[Any]:
    """Put rows and their digest in one table, since a task can return only one."""
    blank = pl.DataFrame(schema={name: dtype for name, (_, dtype) in _TYPES.items()})
    both = pl.concat([blank, *reader.read(bundle)], how="diagonal", rechunk=True)
    return cast(Iterable[Any], _as_arrow(both).to_batches())


def _batch(rows: pl.DataFrame, gaps: frozenset[str]) -> Batch:
    return Batch(trimmed(rows.drop(_LINE), gaps), rows[_LINE], done=0)


def _as_arrow(table: pl.DataFrame) -> Any:
    import pyarrow as pa

    arrow = table.to_arrow()
    kinds = {name: pa.string() for name, dtype in table.schema.items() if dtype == pl.String}
    return arrow.cast(pa.schema((at.name, kinds.get(at.name, at.type)) for at in arrow.schema))


def _collected(aggregates: Aggregates) -> Totals:
    with _failures():
        return {name: pl.DataFrame(t.frame.to_native().toArrow()) for name, t in aggregates.items()}


def _fetched(frame: Any) -> Iterator[pl.DataFrame]:
    """Stream a Spark frame to the driver as Arrow, which Spark itself does only row by row."""
    with _failures():
        yield from (
            pl.read_ipc(bytes(row.packed))
            for row in frame.mapInArrow(_packed, "packed binary").toLocalIterator()
        )


def _packed(batches: Iterable[Any]) -> Iterator[Any]:
    import pyarrow as pa

    for batch in batches:
        yield pa.record_batch({"packed": [pl.DataFrame(batch).write_ipc(None).getvalue()]})


def _quoted(name: str) -> str:
    return "`{}`".format(name.replace("`", "``"))


def _stored(frame: Any) -> Any:
    from pyspark import StorageLevel

    return frame.persist(StorageLevel.DISK_ONLY)


def _release(*frames: Any) -> None:
    for frame in frames:
        # The user may have stopped the session, and its storage with it.
        with suppress(Exception):
            frame.unpersist()


def _is_remote(session: Any) -> bool:
    return "connect" in type(session).__module__


def _cores(session: Any) -> int:
    """Count the cluster's cores, which Spark Connect does not tell."""
    return _REMOTE_CORES if _is_remote(session) else int(session.sparkContext.defaultParallelism)


def _session(master: str | None) -> Any:
    """Join the session that is running, or start one."""
    if not find_spec("pyspark"):
        raise LikelierError(f'{option("engine", "spark")} needs: pip install "likelier[spark]".')
    from pyspark.sql import SparkSession

    if running := SparkSession.getActiveSession():
        other = running.conf.get("spark.master", None)
        if master and master != other and not (master.startswith(_CONNECT) and _is_remote(running)):
            leave = f"Stop it, or leave out {option('master')}."
            raise LikelierError(f"A session on {other or 'another server'} is running. {leave}")
        return running
    if master and master.startswith(_CONNECT):
        return SparkSession.builder.remote(master).getOrCreate()
    if not master and "SPARK_REMOTE" in os.environ:
        return SparkSession.builder.getOrCreate()
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    settings = dict(_SETTINGS)
    # Under spark-submit, the master is already chosen.
    if master or "PYSPARK_GATEWAY_PORT" not in os.environ:
        settings["spark.master"] = master or "local[*]"
    if settings.get("spark.master", "").startswith("local"):
        settings["spark.driver.host"] = settings["spark.driver.bindAddress"] = "127.0.0.1"
    return SparkSession.builder.config(map=dict(settings)).getOrCreate()


@contextmanager
def _failures() -> Iterator[None]:
    """Turn a failure on the cluster into one message."""
    try:
        yield
    except Exception as error:
        if type(error).__module__.partition(".")[0] not in ("pyspark", "py4j"):
            raise
        if ours := re.search(r"(?:LikelierError|EmptyFile): (.+)", str(error)):
            raise LikelierError(ours[1]) from error
        cause = re.search(r"\w+(?:Error|Exception): (.+)", str(error))
        raise LikelierError(
            f"Spark failed: {cause[1] if cause else error} Check {option('master')}, that Java "
            "17 or later is installed, and that the workers have likelier and can read the log."
        ) from error
