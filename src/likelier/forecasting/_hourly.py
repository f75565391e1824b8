"""Forecasts of hourly calls for the traffic study: of one series, or part by part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from likelier.core import (
    Block,
    Chart,
    Figure,
    LikelierError,
    Section,
    Stat,
    checked_seed,
    counted,
    day,
    moment,
    thread_map,
)

from . import _plot, _text
from ._arrays import Floats, Integers
from ._backtest.scores import Backtest, rolling_origins
from ._calendar._text import holidays_ahead, special_days
from ._calendar.account import calendar_notes, days_ahead
from ._calendar.adjustment import DayEffect
from ._ensemble.combination import PointForecast, added
from ._ensemble.profiles import Baseline
from ._input.holidays import Holidays
from ._input.seasons import choose_seasons
from ._input.series import LONGEST_HORIZON, Series, check_count, numbers
from ._input.time_grid import US_PER_HOUR, TimeGrid
from ._intervals.calibration import Calibration
from ._intervals.copula import Copula
from ._intervals.distributions import LocationScale
from ._method import Context, Method
from ._periods import period_table
from ._prediction import Prediction

HOURS_A_DAY, HOURS_A_WEEK = 24, 168

_PARTS, _TOTAL = "sum of the clusters' forecasts", "forecast of the total"
_DAYS_ALIKE = "hour-of-day mean"
_BASELINES = {
    "hour-of-week mean": Baseline(HOURS_A_WEEK, average=True),
    "repeat of last week": Baseline(HOURS_A_WEEK, average=False),
    _DAYS_ALIKE: Baseline(HOURS_A_DAY, average=True),
    "repeat of yesterday": Baseline(HOURS_A_DAY, average=False),
}
_MOST_ORIGINS = 28
# Models that were fitted on this many hours gain little from a refit, so the tested ones forecast.
_SETTLED = 5 * HOURS_A_WEEK


@dataclass(frozen=True, eq=False, repr=False)
class SumForecast(Prediction):
    """A forecast of hourly calls, by the method that did best on the recent past.

    Attributes:
        winner: That method.
        parts: The expected calls of each part, from its own models.
        backtest: How the methods fared, or ``None`` if the history is too short to tell.
    """

    _marginals: LocationScale
    winner: str
    parts: Mapping[str, Floats]
    backtest: Backtest | None
    _tested: bool
    _weekly: bool
    _skip: int
    _special: tuple[DayEffect, ...]
    _given: bool = False

    def scaled(self, factors: Floats) -> Self:
        """Multiply each hour by a factor, so that the totals are the user's own."""
        parts = {name: factors * mean for name, mean in self.parts.items()}
        return replace(self, _marginals=self._marginals.scaled(factors), parts=parts, _given=True)

    def summary(self) -> Section:
        """Say how many calls to expect, and how far to trust that."""
        hours, times, (at, peak), total = self.horizon, self.times, self._peak(), self._total()
        span = {HOURS_A_WEEK: "week", HOURS_A_DAY: "day"}.get(hours) or _span(hours)
        far = hours + self._skip > 8 * HOURS_A_WEEK
        first, busiest = times[0].item(), moment(times[at].item(), year=far)
        start = moment(first, year=far) if first.hour else day(first, year=far)
        # Whole weeks compare from any day on.
        alike = HOURS_A_WEEK if hours % HOURS_A_WEEK else HOURS_A_DAY
        before = self._earlier(alike) if self._skip < HOURS_A_WEEK else None
        findings = [
            _text.calls_ahead(span, start, total, before, weekly=self._weekly, given=self._given),
            _text.busiest_hour(busiest, peak),
            *holidays_ahead(self._special),
            *([] if self._weekly else [_text.no_week()]),
            *self._trust(),
        ]
        source = "your totals" if self._given else "modelled"
        caption = f"{span} from {start}; {source}; 95% interval {total.bounds(whole=True)}"
        stats = [Stat("Calls expected", total.figures(whole=True)[0], caption)]
        if round(peak.mean):
            calls = peak.figures(whole=True)[0]
            stats.append(Stat("Calls in the busiest hour", calls, f"{busiest}; modelled"))
        title = "Calls a day" if self._charted_day else "Calls an hour"
        days = period_table(self, "Calls", "Busiest hour")
        blocks: list[Block] = [self._chart(title, " Hours left out of the fit are gaps.")]
        blocks += [days] if days else []
        blocks += [special_days(self._special)] if self._special else []
        if len(self.parts) > 1:
            blocks.append(
                Figure("Expected calls of each cluster, from its own models", self._stack)
            )
        blocks += self.backtest.blocks() if self.backtest else []
        notes = [note for note in self.notes if note not in findings]
        return Section("Forecast", findings, [*blocks, self._steps(detail=True)], notes, stats)

    def _trust(self) -> list[str]:
        if (tried := self.backtest) is None:
            return [_text.calls_untested()]
        longer = self._weekly and (self.horizon > HOURS_A_WEEK or self._skip >= HOURS_A_WEEK)
        chosen = _text.method_chosen(self.winner, baseline=self.winner in _BASELINES, longer=longer)
        unit = " calls an open hour" if tried._closes else " calls an hour"
        findings = tried._findings(tried.winner, unit)
        return [chosen, *findings] if self._tested else [_text.week_untested(), *findings]

    def _stack(self) -> Chart:
        parts = pl.DataFrame({"time": self.times}).hstack(pl.DataFrame(dict(self.parts)))
        if self._charted_day:
            days = parts.group_by_dynamic("time", every="1d").agg(pl.all().sum(), hours=pl.len())
            parts = days.filter(hours=HOURS_A_DAY).drop("hours")
        long = parts.unpivot(index="time", variable_name="part", value_name="mean")
        return _plot.stack(long, self._series.name)


def forecast_hours(
    values: ArrayLike,
    *,
    start: datetime,
    horizon: int = HOURS_A_WEEK,
    skip: int = 0,
    holidays: Any = None,
    growth: float | None = None,
    seed: int = 0,
) -> Prediction:
    """Forecast one series of hourly calls or load, with the options of :func:`forecast_sum`."""
    series, _ = _aligned({"": values}, start)
    context, steps = _checked(holidays, growth, horizon, skip)
    (method,) = _fit([series], len(series), steps, context)
    if _lacks_weeks(series, steps):
        method = method.with_only(_BASELINES[_DAYS_ALIKE])
    (forecast,) = method.rolling(series, np.array([len(series)]), steps)
    return Prediction(*_after(method.calibrated(series, forecast), skip), checked_seed(seed))


def forecast_sum(
    parts: Mapping[str, ArrayLike],
    *,
    start: datetime,
    horizon: int = HOURS_A_WEEK,
    skip: int = 0,
    holidays: Any = None,
    growth: float | None = None,
    seed: int = 0,
) -> SumForecast:
    """Forecast a total of hourly calls from its parts, the clusters of groups.

    The sum of the parts' forecasts, a forecast of the total, last week's calls and the
    hour-of-week mean compete, up to a week ahead, on daily origins over the last four weeks. The
    best one forecasts. All of them share the total's opening hours and holiday effects.

    Args:
        parts: The calls of each part in each hour. NaN in any part makes the hour a gap.
        start: The first hour, on the local clock.
        horizon: The hours to forecast.
        skip: The hours between the end of the values and the first that is forecast.
        holidays: Whatever :meth:`Holidays.read` takes.
        growth: A yearly rate, such as 0.2. By default it is estimated, and fades.
        seed: Seeds the sample paths.

    Example:
        >>> rng = np.random.default_rng(0)
        >>> parts = {"fire": rng.poisson(4, 336), "police": rng.poisson(16, 336)}
        >>> found = forecast_sum(parts, start=datetime(2024, 3, 4), horizon=24)
        >>> round(found.mean.mean()), len(found.backtest.scores)
        (20, 4)
    """
    total, series = _aligned(parts, start)
    context, steps = _checked(holidays, growth, horizon, skip)
    everything, reach = [total, *series] if len(series) > 1 else [total], min(steps, HOURS_A_WEEK)
    origins = rolling_origins(total, _trial_days(total), HOURS_A_DAY, reach)
    fitted, baselines, backtest, winner = [], {}, None, None
    if len(origins) > 1:
        fitted = _fit(everything, int(origins[0]), reach, Context(context.holidays))
        period = max(fitted[0].ensemble.seasons, default=HOURS_A_DAY)
        baselines = {name: line for name, line in _BASELINES.items() if line.period == period}
        tried = _run(everything, fitted, baselines, origins, reach)[0]
        calibrations = {
            name: [fitted[0].calibrated(total, one) for one in each] for name, each in tried.items()
        }
        backtest = Backtest.of(total, calibrations, HOURS_A_DAY)
        # A trial that took all days alike cannot choose among methods that tell them apart.
        if period == max(_seasons(total), default=HOURS_A_DAY):
            winner = backtest.winner
    settled = fitted if backtest and origins[0] >= _SETTLED else []
    fitted = _fit(everything, len(total), steps, context, settled)
    name = winner or _TOTAL
    if _lacks_weeks(total, steps):
        name, winner = _DAYS_ALIKE, None
        fitted = [method.with_only(_BASELINES[name]) for method in fitted]
    baselines = {key: line for key, line in _BASELINES.items() if key == name}
    methods, each = _run(everything, fitted, baselines, np.array([len(total)]), steps)
    adjustment, weekly = fitted[0].adjustment, HOURS_A_WEEK in fitted[0].ensemble.seasons
    means = [(x[0].future.centre * adjustment.factors[len(total) :])[skip:] for x in each]
    extended, marginals, copula = _after(fitted[0].calibrated(total, methods[name][0]), skip)
    notes = [] if weekly else [_text.no_week()]
    return SumForecast(
        _series=extended,
        _marginals=marginals,
        _copula=copula,
        _seed=checked_seed(seed),
        winner=name,
        parts=dict(zip(parts, means, strict=True)),
        backtest=backtest,
        _tested=winner is not None,
        _weekly=weekly,
        _skip=skip,
        _special=days_ahead(adjustment, extended),
        notes=(*notes, *calendar_notes(adjustment, total, context.holidays, growth)),
    )


def _checked(holidays: Any, growth: float | None, horizon: int, skip: int) -> tuple[Context, int]:
    check_count(horizon, "The hours to forecast", most=LONGEST_HORIZON)
    check_count(skip, "The hours before the forecast", least=0, most=LONGEST_HORIZON - horizon)
    if growth is not None and not -1 < growth <= 100:
        raise LikelierError(f"Growth must be a yearly rate above -100%, but is {growth:.0%}.")
    return Context(Holidays.read(holidays), growth), skip + horizon


def _after(found: Calibration, skip: int) -> tuple[Series, LocationScale, Copula]:
    """Give the series and the distribution of a forecast that starts some hours later."""
    values = np.pad(found.series.values, (0, skip), constant_values=np.nan)
    return (
        replace(found.series, values=values),
        found.marginals.after(skip),
        found.copula.after(skip),
    )


def _span(hours: int) -> str:
    unit, size = next(x for x in (("week", 168), ("day", 24), ("hour", 1)) if hours % x[1] == 0)
    return counted(hours // size, unit)


def _trial_days(total: Series) -> int:
    """Hold out a third of the days; fewer, down to two, if that keeps the week's pattern."""
    most = min(len(total.seen) // (3 * HOURS_A_DAY), _MOST_ORIGINS)
    for days in range(most, 1, -1):
        if _seasons(total.head(len(total) - days * HOURS_A_DAY)) == _seasons(total):
            return days
    return most


def _seasons(total: Series) -> tuple[float, ...]:
    return choose_seasons(total, (HOURS_A_DAY, HOURS_A_WEEK))[0]


def _lacks_weeks(series: Series, horizon: int) -> bool:
    """Tell whether days are to be forecast from too few to show how the week runs.

    A model would then take a closing weekend for a fall in level, and carry it through the week.
    """
    short = HOURS_A_DAY <= len(series) < 2 * HOURS_A_WEEK
    return short and horizon > HOURS_A_DAY and HOURS_A_WEEK not in _seasons(series)


def _fit(
    everything: list[Series],
    hours: int,
    horizon: int,
    context: Context,
    settled: Sequence[Method] = (),
) -> list[Method]:
    """Fit the total, which comes first, and each part on the first hours, or keep old fits."""
    total = everything[0].head(hours)
    seasons = _seasons(total)
    adjustment = context.adjustment(total, seasons, len(everything[0]) + horizon)

    def fit(at: int) -> Method:
        series = everything[at].head(hours)
        own = adjustment.for_part(series) if at else adjustment
        return settled[at].renewed(own) if settled else Method.fit(series, seasons, horizon, own)

    return thread_map(fit, range(len(everything)))


def _run(
    everything: list[Series],
    fitted: list[Method],
    baselines: Mapping[str, Baseline],
    origins: Integers,
    horizon: int,
) -> tuple[dict[str, list[PointForecast]], list[list[PointForecast]]]:
    """Forecast the total, which comes first, by each method; and return each part's forecasts."""
    warmup = max(method.ensemble.warmup for method in fitted)
    whole, *each = thread_map(
        lambda at: fitted[at].rolling(everything[at], origins, horizon, warmup), range(len(fitted))
    )
    methods = {_TOTAL: whole}
    if each:
        methods[_PARTS] = [added(forecasts) for forecasts in zip(*each, strict=True)]
    for name, baseline in baselines.items():
        methods[name] = fitted[0].with_only(baseline).rolling(everything[0], origins, horizon)
    return methods, each or [whole]


def _aligned(parts: Mapping[str, ArrayLike], start: datetime) -> tuple[Series, list[Series]]:
    """Return the total, and the parts with the total's gaps."""
    rows = [numbers(values, f"the part {name!r}") for name, values in parts.items()]
    if len({len(row) for row in rows}) != 1:
        raise LikelierError("Give one or more parts, each with a value for the same hours.")
    first = int(np.datetime64(start.replace(tzinfo=None), "us").astype(int))
    total = Series(np.sum(rows, axis=0), TimeGrid("microsecond", first, US_PER_HOUR), name="calls")
    gaps = np.isnan(total.checked().values)
    return total, [replace(total, values=np.where(gaps, np.nan, row)) for row in rows]
