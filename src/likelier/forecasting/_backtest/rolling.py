"""The automatic forecast against two baselines, on rolling origins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from likelier.core import LikelierError, Result, Section, Table, capital, plain, thread_map

from .. import _text
from .._arrays import Integers
from .._borrowing import shared_contexts
from .._calendar.adjustment import Adjustment
from .._ensemble.profiles import Baseline
from .._input.holidays import Holidays
from .._input.outliers import without_outliers
from .._input.reading import read
from .._input.seasons import Seasons, choose_seasons, usual_horizon
from .._input.series import Series, check_count
from .._method import Context, Method
from .scores import MODEL, Backtest, rolling_origins

_USUAL_ORIGINS = 28
_CYCLES = {"24 hours": "day", "7 days": "week", "5 weekdays": "week"} | dict.fromkeys(
    ("52 weeks", "12 months", "4 quarters"), "year"
)


@dataclass(frozen=True, eq=False, repr=False)
class Backtests(Result):
    """The backtests of many series.

    Attributes:
        series: Each one's backtest, by its name.
    """

    series: Mapping[str, Backtest]

    @property
    def scores(self) -> pl.DataFrame:
        """Each series' scores, after a column ``series`` of its name."""
        return pl.concat(
            one.scores.select(pl.lit(key).alias("series"), pl.all())
            for key, one in self.series.items()
        )

    @property
    def overall(self) -> pl.DataFrame:
        """Each method's ``wins``, mean ``mase``, ``coverage`` and ``relative``, the best first.

        ``relative`` is the method's error over the mean error of all methods, in the measure that
        suits each series. Unlike MASE, it does not reward expecting nothing of a sparse series.
        """
        marked = pl.concat(
            one.scores.with_columns(
                wins=pl.int_range(pl.len()) == 0,
                relative=(pl.col(one.measure) / pl.mean(one.measure)).fill_nan(1),
            )
            for one in self.series.values()
        )
        means = marked.group_by("method").agg(
            pl.sum("wins"), pl.mean("mase", "coverage", "relative")
        )
        return means.sort("relative", "method")

    @property
    def winner(self) -> str:
        """The method of least relative error."""
        return str(self.overall["method"][0])

    def summary(self) -> Section:
        """Say which method won most."""
        wins = sum(one.winner == MODEL for one in self.series.values())
        overall, name = self.overall, next(iter(self.series.values()))._name
        better = None if self.winner == MODEL else name(self.winner)
        held = overall.filter(method=MODEL)["coverage"].item()
        finding = _text.many_verdict(wins, len(self.series), held, better)
        columns = ("Method", "Series won", "95% interval held", "Relative error")
        rows = [(capital(name(x)), *rest) for x, *rest in overall.drop("mase").rows()]
        caption = (
            "Each trial forecast a stretch of the past from the values before it alone. A relative "
            "error of 0.9 is 10% under the mean of the methods' errors."
        )
        formats = {columns[2]: ".0%", columns[3]: ".2f"}
        table = Table("Trials on the past", columns, rows, formats, caption)
        return Section("Backtest", [finding], [table], self.notes)

    def to_dict(self) -> dict[str, Any]:
        """Return the scores as JSON-ready data."""
        return {"winner": self.winner, "overall": plain(self.overall)} | super().to_dict()


def backtest(
    y: Any,
    *,
    horizon: int | None = None,
    origins: int | None = None,
    seasons: Seasons = None,
    regressors: Any = None,
    time: str | Sequence[str] | None = None,
    value: str | None = None,
    by: str | None = None,
    every: str | None = None,
    average: bool = False,
    holidays: Any = None,
    query: str | None = None,
) -> Any:
    """Try :func:`forecast` on the end of a series, against seasonal naive and the seasonal mean.

    The models are chosen and fitted before the first origin. The other arguments are those of
    :func:`forecast`.

    Args:
        y: The series, or a table.
        horizon: The steps to forecast from each origin.
        origins: The number of origins, a horizon apart. By default up to 28, within the last
            third of the series, and closer together if that is short.
        seasons: The periods, in steps.
        regressors: Known causes.
        time: The table's column of times.
        value: The column to forecast.
        by: The column that tells many series apart.
        every: The step to add rows up into.
        average: Whether to average them instead.
        holidays: A place, or a table of dates and names.
        query: The SQL that selects the rows, if ``y`` names a database.

    Returns:
        A :class:`Backtest`, or with ``by``, :class:`Backtests`.

    Example:
        >>> import numpy as np
        >>> noise = np.random.default_rng(0).normal(size=140)
        >>> tried = backtest(np.arange(140) + np.arange(140) % 7 * 3 + noise, horizon=7, seasons=7)
        >>> tried.winner, tried.scores.columns
        ('forecast', ['method', 'mae', 'rmse', 'mase', 'nmse', 'coverage', 'p_value'])
    """
    named = Holidays.read(holidays)
    given = read(
        y, regressors, time, value, by, every, average=average, query=query, holidays=named
    )
    steps = usual_horizon(given.series.values(), seasons) if horizon is None else horizon
    check_count(steps, "The horizon", most=max(map(len, given.series.values())))
    if origins is not None:
        check_count(origins, "The number of origins", most=1000)
    done = trials(given.series, seasons, steps, named, origins)
    if not done:
        raise LikelierError(
            "There are too few values for this backtest: at least 3 must come before the first "
            "origin. Give fewer origins or a shorter horizon."
        )
    if not by:
        return replace(done[""], notes=(*given.notes, *done[""].notes))
    short = len(given.series) - len(done)
    return Backtests(done, notes=(*given.notes, *([_text.too_short_to_test(short)] * bool(short))))


def trials(
    series: Mapping[str, Series],
    seasons: Seasons,
    horizon: int,
    holidays: Holidays,
    count: int | None = None,
) -> dict[str, Backtest]:
    """Backtest the series that are long enough. They borrow only from values before the trials."""
    starts = {key: _origins(one, horizon, count)[:1] for key, one in series.items()}
    training = {key: series[key].head(int(at[0])) for key, at in starts.items() if len(at)}
    contexts = shared_contexts(training, seasons, holidays)
    found = thread_map(
        lambda key: trial(series[key], seasons, horizon, contexts[key], count),
        training,
        title="Backtesting" if len(series) > 1 else None,
    )
    return {key: one for key, one in zip(training, found, strict=True) if one}


def trial(
    series: Series, seasons: Seasons, horizon: int, context: Context, count: int | None = None
) -> Backtest | None:
    """Backtest one series, unless it is too short. The baselines know only its opening hours."""
    series, outliers = without_outliers(series, context.holidays)
    if not len(origins := _origins(series, horizon, count)):
        return None
    training, steps = series.head(int(origins[0])), len(series) + horizon
    periods, notes = choose_seasons(training, seasons)
    lags = [round(period) for period in periods if period % 1 == 0 or len(periods) == 1] or [1]
    adjustment = context.adjustment(training, periods, steps)
    methods = {MODEL: Method.fit(training, periods, horizon, adjustment, context.index)}
    hours = Adjustment.of_hours(training, periods, steps)
    for baseline in (Baseline(lags[-1], average=False), Baseline(lags[-1], average=True)):
        methods[str(baseline)] = Method.of([baseline], periods, hours)
    forecasts = {
        name: [method.calibrated(series, one) for one in method.rolling(series, origins, horizon)]
        for name, method in methods.items()
    }
    found, cycle = Backtest.of(series, forecasts, lags[0]), series.grid.span(lags[-1])
    return replace(found, notes=(*outliers, *notes), _cycle=_CYCLES.get(cycle, cycle))


def _origins(series: Series, horizon: int, count: int | None) -> Integers:
    stride, spare = horizon, len(series.seen) // 3
    if count is None:
        stride = max(min(horizon, spare // 6), 1)
        count = min(spare // stride, _USUAL_ORIGINS)
    return rolling_origins(series, count * (count * stride <= len(series) - 3), stride, horizon)
