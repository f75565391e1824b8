"""The default engine: Polars, on one part of the log's time after another."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import narwhals as nw
import polars as pl

from likelier.core import thread_count

from .._measure.merge import Merged, Rules, link, merge
from .._measure.span import Span
from .._read.rows import Bundle, RowReader, census
from .._schema.schema import Input
from .._units import ALL, NONE, OTHER
from .frames import Aggregates, Frame, Totals, add_up
from .spill import Spill

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_LABELS = ("group", "site")
_MOST_THREADS = 4  # each holds a part, and Polars spreads the work on it further


class LocalEngine:
    """Files the typed rows by time, so that memory follows a part's size and not the log's."""

    def __init__(self, inputs: Iterable[Input], reader: RowReader, *, callers: bool) -> None:
        self._inputs, self._reader, self._callers = inputs, reader, callers
        self._labels = pl.Enum([])
        self._rows, self._legs = Spill(share=0.8), Spill(share=0.2)
        self._leg_columns: list[str] = []

    def read(self) -> Totals:
        """Read the log, and return its census."""
        _keep_freed_memory()
        categories = pl.Categories.random()
        reserved = pl.Series([ALL, NONE, OTHER], dtype=pl.Categorical(categories))

        def file(bundle: Bundle) -> Aggregates:
            rows, digest = self._reader.read(bundle)
            coded = rows.with_columns(pl.col(_LABELS).cast(reserved.dtype).to_physical())
            self._rows.add(coded.select(self._reader.columns(callers=self._callers)))
            return census(nw.from_native(coded), nw.from_native(digest), self._reader.schema)

        found = add_up(_ahead(file, self._reader.bundles(self._inputs)))
        self._labels = pl.Enum(categories.to_series())
        return {name: self._decoded(frame) for name, frame in found.items()}

    def measure(
        self, span: Span, rules: Rules, measure: Callable[[Merged], Aggregates], *, callers: bool
    ) -> Totals:
        """Merge the rows, and measure the calls."""
        parts = self._linked(span, rules, callers=callers)
        return self._total(_ahead(lambda part: measure(merge(part[0], rules)), parts))

    def keep(self, legs: Frame) -> None:
        """Keep some legs for :meth:`revisit`."""
        self._leg_columns = legs.columns
        self._legs.add(legs.to_native())

    def revisit(self, span: Span, measure: Callable[[Frame, Frame, Span], Aggregates]) -> Totals:
        """Measure the legs again, in parts, with those of earlier parts that are still up."""

        def parts() -> Iterator[tuple[Frame, Frame, Span]]:
            up: list[pl.DataFrame] = []
            for legs, until in self._legs.parts(span, self._leg_columns):
                every = pl.concat([*up, legs])
                ends = every["start"] + every["duration"]
                time = Span(legs.select(pl.min("start")).item(), ends.to_frame().max().item() + 1)
                yield nw.from_native(legs), nw.from_native(every), time
                up = [every.filter(ends > until)]

        totals = self._total(_ahead(lambda part: measure(*part), parts()))
        self._legs = Spill()
        return totals

    def calls(self, span: Span, rules: Rules) -> Iterator[pl.DataFrame]:
        """Yield the calls in parts; none starts before a call of an earlier part."""
        early: list[pl.DataFrame] = []
        for linked, settled in self._linked(span, rules, callers=True):
            calls = pl.concat([*early, self._decoded(merge(linked, rules).calls.to_native())])
            yield calls.filter(pl.col("start") < settled)
            early = [calls.filter(pl.col("start") >= settled)]

    def code(self, label: str) -> int:
        """Give the number that stands for a group or site."""
        return int(pl.Series([label], dtype=self._labels).to_physical().item())

    def frame(self, table: pl.DataFrame) -> Frame:
        """Put numbers in place of a table's groups and sites."""
        names = [name for name in _LABELS if name in table]
        codes = pl.col(names).cast(self._labels).to_physical().cast(pl.UInt32)
        return nw.from_native(table.with_columns(codes))

    def _linked(self, span: Span, rules: Rules, *, callers: bool) -> Iterator[tuple[Frame, int]]:
        """Yield whole chains, and the time before which no later chain starts.

        A chain that a later row could still join waits for the next part.
        """
        columns = self._reader.columns(callers=callers)
        waiting: list[pl.DataFrame] = []
        for rows, until in self._rows.parts(span, columns):
            linked = link(nw.from_native(pl.concat([*waiting, rows])), rules)
            frame = linked.to_native()
            frame = frame.set_sorted("chain") if rules.by else frame
            if until >= span.end:
                yield nw.from_native(frame), until
                return
            unfinished = linked.filter(rules.reach() >= until).to_native()["chain"]
            is_open = frame["chain"].is_in(unfinished.implode())
            waiting = [frame.filter(is_open).select(columns)]
            settled = waiting[0].select(pl.min("start").fill_null(until)).item()
            yield nw.from_native(frame.filter(~is_open)), settled
        yield link(nw.from_native(pl.concat(waiting)), rules), span.end

    def _total(self, parts: Iterable[Aggregates]) -> Totals:
        return {name: self._decoded(frame) for name, frame in add_up(parts).items()}

    def _decoded(self, frame: pl.DataFrame) -> pl.DataFrame:
        names = self._labels.categories
        return frame.with_columns(
            names.gather(frame[at]).alias(at) for at in _LABELS if at in frame
        )


def _keep_freed_memory() -> None:
    """Have glibc reuse one block's memory for the next, which halves the page faults.

    It keeps up to twice the largest mapping that has been freed, if that had under 32 MB: see
    M_MMAP_THRESHOLD in mallopt(3). These pages are never touched, so they cost nothing elsewhere.
    """
    bytes(31 << 20)


def _ahead(function: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
    """Map in order on a few threads, drawing only as many items as they can take."""
    threads = min(thread_count(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Answer]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) >= threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
