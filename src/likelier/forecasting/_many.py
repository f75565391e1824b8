"""Forecasts of many series, and the function that makes one or many."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self, overload

import polars as pl

from likelier.core import (
    Block,
    LikelierError,
    Result,
    Section,
    Stat,
    checked_seed,
    choose,
    plain,
    rounded,
    thread_map,
)

from . import _text
from ._backtest.rolling import Backtests, trials
from ._borrowing import shared_contexts
from ._calendar._text import holidays_ahead
from ._forecast import Forecast
from ._format1 import migrate_forecasts
from ._input.holidays import Holidays
from ._input.reading import read, read_more
from ._input.schema import TableSchema
from ._input.seasons import Seasons, usual_horizon
from ._input.series import Series
from ._series_table import series_table

_MOST_CHARTS = 12


@dataclass(frozen=True, eq=False, repr=False)
class Forecasts(Result):
    """The forecasts of many series. ``forecasts[name]`` is one of them.

    Attributes:
        series: Each one's forecast, by its name.
    """

    saved_kind: ClassVar[str] = "forecasts"
    migrations: ClassVar = {1: migrate_forecasts}

    series: Mapping[str, Forecast]
    _schema: TableSchema

    def __getitem__(self, name: object) -> Forecast:
        return self.series[choose(name, self.series, "series")]

    def __iter__(self) -> Iterator[str]:
        return iter(self.series)

    def __len__(self) -> int:
        return len(self.series)

    @cached_property
    def backtest(self) -> Backtests | None:
        """How the method did on the series' ends, against two baselines."""
        longest = max(self.series.values(), key=lambda one: len(one._series))
        done = trials(self._known, longest.seasons, longest.horizon, longest._context.holidays)
        return Backtests(done) if done else None

    @property
    def _known(self) -> dict[str, Series]:
        return {key: one._series for key, one in self.series.items()}

    def to_frame(self) -> pl.DataFrame:
        """Return the rows of every forecast, after a column of the series' names."""
        frames = {key: one.to_frame() for key, one in self.series.items()}
        by = str(self._schema.columns.by)
        by = "series" if by in next(iter(frames.values())).columns else by
        named = (frame.select(pl.lit(key).alias(by), pl.all()) for key, frame in frames.items())
        return pl.concat(named, how="vertical_relaxed")

    def update(self, y: Any, *, horizon: int | None = None) -> Self:
        """Forecast again after the rows of a table like the first, with the same coefficients."""
        holidays = next(iter(self.series.values()))._context.holidays
        given = read_more(y, None, self._known, self._schema, holidays)
        made = thread_map(lambda key: self[key].continued(given.series[key], horizon, []), self)
        return self.of(dict(zip(self, made, strict=True)), self._schema, given.notes)

    @classmethod
    def of(cls, series: Mapping[str, Forecast], schema: TableSchema, notes: Sequence[str]) -> Self:
        """Gather forecasts, saying each of their notes once."""
        owners: dict[str, list[str]] = {}
        last = max(one.times[0] for one in series.values())
        for key, one in series.items():
            for note in (*one.notes, *([_text.ends_early()] * bool(one.times[0] < last))):
                owners.setdefault(note, []).append(key)
        kinds: dict[str, list[str]] = {}
        for note in owners:
            kinds.setdefault(getattr(note, "key", note), []).append(note)
        shared = []
        for first, *others in kinds.values():
            said = first if len(owners[first]) == len(series) else None
            said = said or _text.for_series(owners[first], first)
            count = len({key for note in others for key in owners[note]})
            shared.append(_text.for_others_too(said, count) if count else said)
        return cls(series, schema, notes=(*notes, *shared))

    def summary(self) -> Section:
        """List the series, the largest first, and say which change and how the method fared."""
        tried, levels = self.backtest, any(one._series.levels for one in self.series.values())
        ranked = dict(sorted(self.series.items(), key=lambda x: -abs(x[1]._marginals.mean.mean())))
        largest, first = next(iter(ranked.items()))
        grid, each = first._series.grid, tried.series if tried else {}
        when = first._stretch(len(first._series))
        if len({one.times[0] for one in ranked.values()}) > 1:
            when = f"the {grid.span(first.horizon)} after each one's end"
        total = None if levels else sum(float(one.mean.sum()) for one in ranked.values())
        findings: list[str] = [
            _text.many_ahead(when, len(self), str(self._schema.columns.by), total)
        ]
        table, changes = series_table(ranked, each, levels=levels)
        blocks: list[Block] = [table]
        findings += changes
        findings += [_text.for_series([largest], x) for x in holidays_ahead(first._special)]
        if tried:
            verdict = tried.summary()
            findings, blocks = [*findings, *verdict.findings], [*blocks, *verdict.blocks]
        charted = list(ranked.items())[:_MOST_CHARTS]
        blocks += [replace(one._chart(key), lead=one is first) for key, one in charted]
        stats = [Stat("Series", f"{len(self):,}", f"the largest is {largest}")]
        if total is not None:
            label = f"Total of {grid.span(first.horizon)}"
            stats.insert(0, Stat(label, rounded(total, 3), "modelled; all series together"))
        return Section(f"Forecasts of {first._series.name}", findings, blocks, self.notes, stats)

    def to_dict(self) -> dict[str, Any]:
        """Return each forecast, and the backtests' overall scores, as JSON-ready data."""
        tried = self.backtest
        each = tried.series if tried else {}
        return {
            "backtest": tried and plain(tried.overall),
            "series": {key: one._as_dict(each.get(key)) for key, one in self.series.items()},
            "notes": plain(self.notes),
        }

    def to_state(self) -> dict[str, Any]:
        """Return the models and their series as strict JSON."""
        series = {key: one.to_state() for key, one in self.series.items()}
        return {"series": series, "layout": self._schema.to_state(), "notes": list(self.notes)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild saved forecasts."""
        if not (series := {key: Forecast.from_state(one) for key, one in state["series"].items()}):
            raise LikelierError("it holds no series")
        return cls(
            series, TableSchema.from_state(state["layout"]), notes=tuple(map(str, state["notes"]))
        )


@overload
def forecast(y: Any, *, by: None = None, **options: Any) -> Forecast: ...
@overload
def forecast(y: Any, *, by: str, **options: Any) -> Forecasts: ...
def forecast(  # type: ignore[misc]
    y: Any,
    *,
    horizon: int | None = None,
    seasons: Seasons = None,
    regressors: Any = None,
    time: str | Sequence[str] | None = None,
    value: str | None = None,
    by: str | None = None,
    every: str | None = None,
    average: bool = False,
    holidays: Any = None,
    query: str | None = None,
    seed: int = 0,
) -> Forecast | Forecasts:
    """Forecast a series, or each of a table's series, with a mix of models chosen for it.

    Args:
        y: Numbers in order with NaN for a gap, a pandas series with times, or a table.
        horizon: The steps to forecast. By default the table's last rows if their values are
            empty, or else one or two cycles of the shortest season.
        seasons: The periods in steps, such as ``[24, 168]``, or ``[]`` for none. By default
            the calendar's, or without times, those that the values show.
        regressors: Known causes such as prices, which must run on through the horizon: the
            names of a table's columns, or a mapping from names to values.
        time: The table's column of times, or those of their parts: ``"year,month"``. By default,
            the only column of times.
        value: The column to forecast; by default the only numbers, or a count of a log's rows.
        by: The column that tells many series apart. They are fitted on all cores, and borrow
            seasons and holiday effects from one another.
        every: A step, such as ``"1h"`` or ``"1mo"``, to add the rows up into.
        average: Whether to average the rows of each such step instead, as for a temperature.
        holidays: A country or a subdivision, such as ``"DE"`` or ``"AU-VIC"``, or a table of dates
            and names. Their effects are learnt, as are those of the days around them.
        query: The SQL that selects the rows, if ``y`` names a database.
        seed: Seeds the sample paths.

    Example:
        >>> sales = [12, 15, 19, 30, 13, 15, 20, 32, 14, 17, 21, 33, 15, 17, 22, 35]
        >>> found = forecast(sales, horizon=4, seasons=4)
        >>> int(found.mean.argmax()), found.paths(100).shape
        (3, (100, 4))
    """
    named, seed = Holidays.read(holidays), checked_seed(seed)
    given = read(
        y, regressors, time, value, by, every, average=average, query=query, holidays=named
    )
    if horizon is None:
        horizon = given.blank or usual_horizon(given.series.values(), seasons)
    contexts = shared_contexts(given.series, seasons, named)

    def fit(key: str) -> Forecast:
        return Forecast.fit(given.series[key], seasons, horizon, contexts[key], seed)

    made = thread_map(fit, given.series, title="Forecasting" if by else None)
    if by and given.schema:
        return Forecasts.of(dict(zip(given.series, made, strict=True)), given.schema, given.notes)
    return replace(made[0], _schema=given.schema, notes=(*given.notes, *made[0].notes))
