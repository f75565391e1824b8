"""The load that lies ahead of each pool."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from likelier.core import thread_map
from likelier.forecasting import Prediction
from likelier.planning._demand import Demand
from likelier.planning._queues import Floats
from likelier.planning._units import HOURS_A_DAY, HOURS_A_WEEK, SLOTS_AN_HOUR

from .future import Future
from .peaks import PeakError, peak_error, usual_peak

UPPER = 0.975  # the top of a 95% interval
FEWEST_DAYS = 3
_FEWEST_HOURS = FEWEST_DAYS * HOURS_A_DAY - 6  # the first and last night may have no calls
_MOST_FORECAST = {"total": 1, "site": 60, "group": 8}
_PATHS = 100


@dataclass(frozen=True, eq=False)
class Outlook:
    """A forecast of load, in Erlangs. Each array has a value for each hour of the span.

    Attributes:
        peaks: The hour's expected load, raised by as much as a week's busiest sliding interval
            usually exceeds the highest expected hour. So a week's maximum is its usual peak.
        drift: The standard error of the level's logarithm, beyond that of the first week.
        error: How far one week's peak strays from the usual one.
        mean: The expected load, if the pool had a forecast of its own.
        upper: The bound of each hour on its own.
    """

    peaks: Floats
    drift: Floats
    error: PeakError
    mean: Floats | None = None
    upper: Floats | None = None

    @property
    def peak(self) -> float:
        """The usual peak of the busiest week."""
        return float(self.peaks.max())

    @property
    def highest(self) -> float:
        """The bound that the busiest interval of any one week stays under."""
        luck = stdtrit(self.error.degrees_of_freedom, UPPER) * self.error.deviation
        return float((self.peaks * np.exp(np.hypot(luck, ndtri(UPPER) * self.drift))).max())

    def band(self) -> tuple[Floats, Floats]:
        """Give the 95% interval of the usual ``peaks``."""
        factor = np.exp(ndtri(UPPER) * np.hypot(self.error.of_the_median, self.drift))
        return self.peaks / factor, self.peaks * factor


def look_ahead(demands: Sequence[Demand], future: Future) -> dict[Demand, Outlook]:
    """Forecast the busiest pools of one resource, which come first; the others follow them."""
    chosen = [
        demand
        for kind, most in _MOST_FORECAST.items()
        for demand in [d for d in demands if d.kind == kind and d.busy.erlangs > 0][:most]
    ]
    if not chosen or chosen[0].timeline.ordinary.sum() < _FEWEST_HOURS:
        return {}
    found = thread_map(lambda demand: _forecast(demand, future), chosen, title="Forecasting load")
    own = dict(zip(chosen, found, strict=True))
    shape = np.sum([outlook.peaks for outlook in found], axis=0)
    change = np.median([own[demand].peak / demand.busy.erlangs for demand in chosen])
    course, drift = change * shape / (shape.max() or 1), found[0].drift
    return {
        d: own.get(d) or Outlook(d.busy.erlangs * course, drift, peak_error(d)) for d in demands
    }


def _forecast(demand: Demand, future: Future) -> Outlook:
    ahead, span = future.forecast(demand.averaged(SLOTS_AN_HOUR)), future.span
    idle, skip = divmod(span.skip, HOURS_A_WEEK)
    week = np.roll(_ordinary_week(ahead, future), skip)
    highest = np.nan_to_num(week).max()
    peakedness = usual_peak(demand, week) / highest if highest else 1.0
    hours = slice(idle * HOURS_A_WEEK, idle * HOURS_A_WEEK + span.hours)
    mean, upper = (load[hours] * future.factors for load in (ahead.mean, ahead.quantile(UPPER)))
    return Outlook(peakedness * mean, _drift(ahead)[hours], peak_error(demand), mean, upper)


def _ordinary_week(ahead: Prediction, future: Future) -> Floats:
    """Give the median of the weeks ahead, holidays aside."""
    holiday = future.horizon.holidays.falls_on(ahead.times)
    weeks = np.where(holiday, np.nan, ahead.mean).reshape(-1, HOURS_A_WEEK)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # medians of all NaN
        return np.asarray(np.nanmedian(weeks, axis=0))


def _drift(ahead: Prediction) -> Floats:
    """Tell from the sample paths how much less is known of later weeks' level than of the first."""
    if ahead.horizon == HOURS_A_WEEK:
        return np.zeros(HOURS_A_WEEK)
    weeks = ahead.paths(_PATHS).reshape(_PATHS, -1, HOURS_A_WEEK).sum(axis=2)
    variance = np.log1p(weeks.var(axis=0) / np.maximum(weeks.mean(axis=0), 1e-12) ** 2)
    return np.asarray(np.sqrt(np.maximum(variance - variance[0], 0)).repeat(HOURS_A_WEEK))
