"""How rival forecasts fared on the same origins."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import special

from likelier.core import Chart, Figure, Result, Section, Table, capital

from .. import _plot, _text
from .._arrays import Floats, Integers
from .._input.series import Series
from .._intervals.calibration import Calibration
from .._intervals.distributions import interval

MODEL = "forecast"

# Absolute error is least at the median, so among many zeros it rewards expecting nothing.
_MANY_ZEROS = 1 / 3
_MEASURES = ("Method", "MAE", "RMSE", "MASE", "Normalised MSE", "p against the best")
_MEASURES_MEAN = (
    "MAE is the mean absolute error, and RMSE the root of the mean squared error. MASE is the MAE "
    "over that of repeating the last cycle in the earlier data. The normalised MSE is the squared "
    f"error over the outcomes' variance. A p under {_text.SIGNIFICANT} says that the best method's "
    "lead is more than chance."
)


@dataclass(frozen=True, eq=False, repr=False)
class Backtest(Result):
    """Forecasts from rolling origins, held against what then happened.

    Attributes:
        scores: A row for each method, the best first: ``mae``; ``rmse``; ``mase``, the first over
            the training data's seasonal naive error; ``nmse``, the squared error over the outcomes'
            variance; ``coverage`` of the 95% intervals; and ``p_value``, of Diebold and Mariano's
            test that its errors equal the winner's.
        winner: The method of least error.
        measure: The error that ranks and tests the methods: ``"mae"``, or ``"rmse"`` if over a
            third of the training values are zero. Closed steps count for neither.
        origins: The number of origins.
        horizon: The steps forecast from each.
    """

    scores: pl.DataFrame
    winner: str
    measure: str
    origins: int
    horizon: int
    _by_origin: pl.DataFrame
    _series: Series
    _reach: int
    _level: float
    _closes: bool
    _cycle: str = "cycle"

    @classmethod
    def of(cls, series: Series, methods: Mapping[str, Sequence[Calibration]], lag: int) -> Self:
        """Score each method's forecasts from the same origins; ``lag`` is the scale's, for MASE."""
        first = next(iter(methods.values()))
        steps = np.array([forecast.future.steps for forecast in first])
        closed = ~np.array([forecast.is_open for forecast in first])
        origins, horizon = steps[:, 0], steps.shape[1]
        actual = np.append(series.values, np.full(horizon, np.nan))[steps]
        # A closed step's sure zero would flatter both the error and the coverage.
        if np.isfinite(actual[~closed]).any():
            actual[closed & (actual == 0)] = np.nan
        known, training = ~np.isnan(actual), series.values[: origins[0]]
        changes = np.abs(training[lag:] - training[:-lag])
        scale = np.nansum(changes) / max(np.count_nonzero(~np.isnan(changes)), 1)
        busy = training[~first[0].adjustment.closed[: len(training)]]
        sparse = np.count_nonzero(busy == 0) > _MANY_ZEROS * np.isfinite(busy).sum()
        measure, rows, misses, losses = "rmse" if sparse else "mae", [], {}, {}
        for name, forecasts in methods.items():
            errors = actual - np.array([one.marginals.mean for one in forecasts])
            low, high = np.stack([interval(one.marginals, 0.95) for one in forecasts], axis=1)
            misses[name] = np.nansum(np.abs(errors), axis=1)
            losses[name] = np.nansum(errors**2, axis=1) if sparse else misses[name]
            mae, mse = float(np.abs(errors[known]).mean()), float(np.mean(errors[known] ** 2))
            relative = _ratio(mae, scale), _ratio(mse, actual[known].var())
            held = ((low <= actual) & (actual <= high))[known].mean()
            rows.append((name, mae, math.sqrt(mse), *relative, float(held)))
        rows.sort(key=lambda row: losses[row[0]].sum())
        winner, overlap = rows[0][0], int(np.count_nonzero(origins < origins[0] + horizon))
        tests = [diebold_mariano(losses[name] - losses[winner], overlap) for name, *_ in rows[1:]]
        numbers = dict.fromkeys(("mae", "rmse", "mase", "nmse", "coverage"), float)
        scores = pl.DataFrame(rows, {"method": pl.String} | numbers, orient="row")
        scores = scores.with_columns(p_value=pl.Series([None, *tests], dtype=pl.Float64))
        times = series.grid.column(series.grid.times(origins))
        counts = np.where(known.any(axis=1), known.sum(axis=1), np.nan)
        by_origin = pl.concat(
            pl.DataFrame({"time": times, "method": name, "mae": misses[name] / counts})
            for name, *_ in rows
        )
        reach = int(np.flatnonzero(known.any(axis=0))[-1]) + 1
        level = 0.0 if series.levels else float(actual[known].mean())
        facts = by_origin, series, reach, level, bool(closed.any())
        return cls(scores, winner, measure, len(origins), horizon, *facts)

    def summary(self) -> Section:
        """Say how far the forecast missed, and whether simple rules did better."""
        title = f"Backtest of {self._series.name}"
        return Section(title, self._findings(), self.blocks(), self.notes)

    def verdict(self) -> str:
        """Put the result in a few sentences."""
        return " ".join(self._findings())

    def margin(self, unit: str, outcomes: str) -> str:
        """Say by how much the winner missed, and whether its lead is real."""
        return " ".join(self._findings(self.winner, unit, outcomes))

    def _findings(self, method: str = MODEL, unit: str = "", outcomes: str = "") -> list[str]:
        grid, method = self._series.grid, method if method in self.scores["method"] else self.winner
        error, coverage = self.scores.filter(method=method).select("mae", "coverage").row(0)
        noun, name = "open " * self._closes + grid.noun, self._name(method)
        unit = unit or (f" an {noun}" if self._closes else f" {_text.each(noun)}")
        miss, reach = _text.miss(error, unit, self._share(method)), grid.span(self._reach)
        rows = self.scores.select("method", self.measure, "p_value").rows()
        errors = {self._name(one): value for one, value, _ in rows}
        unsure = [self._name(one) for one, _, p in rows[1:] if not _is_sure(p)]
        return [
            _text.accuracy(name, self.origins, reach, miss, coverage, outcomes or f"{noun}s"),
            _text.rivals(name, errors, unsure, squared=self.measure == "rmse"),
        ]

    def _name(self, method: str) -> str:
        return _text.method_name(method, self._cycle)

    def _share(self, method: str) -> float | None:
        """Give a method's mean absolute error over the mean outcome, if that has a meaning."""
        return _ratio(self.scores.filter(method=method)["mae"].item(), self._level)

    def blocks(self) -> list[Table | Figure]:
        """Return the scores, and their chart."""
        rows: list[tuple[object, ...]] = [
            (capital(self._name(one)), error, self._share(one), held)
            for one, error, held in self.scores.select("method", "mae", "coverage").rows()
        ]
        columns = ["Method", "Usual miss", "As a share of the mean", "95% interval held"]
        places = 2 - math.floor(math.log10(self.scores["mae"][0] or 1))
        formats = {columns[1]: f",.{max(places, 0)}f", columns[2]: ".1%", columns[3]: ".0%"}
        if not self._level:
            columns, rows = columns[:2] + columns[3:], [row[:2] + row[3:] for row in rows]
        caption = (
            "Each trial forecast a stretch of the past from the values before it alone. The usual "
            f"miss is that of one {self._series.grid.noun}, on average."
        )
        measures = [
            (capital(self._name(x)), *rest) for x, *rest in self.scores.drop("coverage").rows()
        ]
        digits = dict.fromkeys(_MEASURES[3:5], ".3f") | {_MEASURES[5]: ".2g"}
        return [
            Table("Trials on the past", columns, rows, formats, caption, name="Forecast trials"),
            Figure("The usual miss in each trial", self.plot),
            Table("Further scores", _MEASURES, measures, digits, _MEASURES_MEAN, detail=True),
        ]

    def plot(self) -> Chart:
        """Draw each method's error from each origin."""
        names = {method: self._name(method) for method in self.scores["method"]}
        return _plot.rivals(self._by_origin.with_columns(pl.col("method").replace(names)))


def _is_sure(p_value: float | None) -> bool:
    return p_value is not None and p_value < _text.SIGNIFICANT


def diebold_mariano(differences: Floats, overlap: int) -> float | None:
    """Test that a difference of losses has mean 0, when ``overlap`` forecasts share outcomes.

    This is Diebold and Mariano's (1995) test with the small-sample correction of Harvey,
    Leybourne and Newbold (1997). The variance is never put below that of independent losses.
    """
    n, centred = len(differences), differences - differences.mean()
    if not differences.any():
        return 1.0
    if n <= overlap + 1:
        return None
    covariances = [centred[lag:] @ centred[: n - lag] / n for lag in range(overlap)]
    variance = max(2 * sum(covariances) - covariances[0], covariances[0], 1e-300)
    correction = (n + 1 - 2 * overlap + overlap * (overlap - 1) / n) / n
    statistic = abs(differences.mean()) * math.sqrt(n * correction) / math.sqrt(variance)
    return float(2 * special.stdtr(n - 1, -statistic))


def rolling_origins(series: Series, count: int, stride: int, horizon: int) -> Integers:
    """Step back from the end, and keep the origins that have an outcome to score."""
    origins = len(series) - stride * np.arange(count, 0, -1)
    seen = np.flatnonzero(~np.isnan(series.values))
    before = np.searchsorted(seen, origins)
    usable: Integers = origins[(before >= 3) & (np.searchsorted(seen, origins + horizon) > before)]
    return usable


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole > 0 else None
