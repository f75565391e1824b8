"""The calls that lie ahead, in all and for any part of the traffic."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from likelier.core import LikelierError, step
from likelier.forecasting import Prediction, SumForecast, forecast_hours, forecast_sum
from likelier.planning._demand import folded
from likelier.planning._incidents import Incidents, without_incidents
from likelier.planning._queues import Floats
from likelier.planning._units import HOUR, HOURS_A_DAY, HOURS_A_WEEK

from . import _text
from .horizon import Horizon, Span

# Two days, less a few hours that the log covers only in part. Less does not show a cycle twice.
_FEWEST_HOURS, _FEWEST_WHOLE_HOURS = 48, 44
# A share among so many calls is known to 5 points, which is about how far weekdays differ in it.
_PRIOR_CALLS = 100
_PATHS = 400


@dataclass(frozen=True, eq=False)
class Future:
    """The forecast of all calls, and the terms on which any other series of the log is forecast.

    Attributes:
        calls: The calls of each hour, or ``None`` if the log is too short.
        factors: For each hour, the planner's own volume over ours.
    """

    horizon: Horizon
    span: Span
    incidents: Incidents
    calls: SumForecast | None
    factors: Floats
    seed: int
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, parts: Mapping[str, Floats], incidents: Incidents, horizon: Horizon, seed: int
    ) -> Self:
        """Forecast the sum of some parts' hourly calls."""
        hours = len(incidents.ordinary)
        span = horizon.span(incidents.start + hours * HOUR, _closed_weekdays(incidents))
        factors = np.ones(span.hours)
        if hours < _FEWEST_HOURS or incidents.ordinary.sum() < _FEWEST_WHOLE_HOURS:
            if horizon.asked:
                raise LikelierError(
                    f"Looking ahead takes two days of calls, but the log covers {hours} h."
                )
            return cls(horizon, span, incidents, None, factors, seed)
        with step("Forecasting calls"):
            calls = forecast_sum(
                {name: without_incidents(part, incidents) for name, part in parts.items()},
                start=incidents.start,
                horizon=span.hours,
                skip=span.skip,
                holidays=horizon.holidays,
                growth=horizon.yearly_growth,
                seed=seed,
            )
        notes: Iterator[str] = iter(())
        if horizon.volumes:
            factors, kept, unplaced = horizon.volumes.factors(span.times, calls.mean)
            calls, notes = calls.scaled(factors), _text.volume_notes(kept, span.hours, unplaced)
        return cls(horizon, span, incidents, calls, factors, seed, tuple(notes))

    def forecast(self, hourly: Floats) -> Prediction:
        """Forecast another series, from the first week after the log to the span's last.

        The weeks are whole, and the span starts with one of them.
        """
        idle, skip = divmod(self.span.skip, HOURS_A_WEEK)
        weeks = idle + math.ceil(self.span.hours / HOURS_A_WEEK)
        return forecast_hours(
            without_incidents(hourly, self.incidents),
            start=self.incidents.start,
            horizon=weeks * HOURS_A_WEEK,
            skip=skip,
            holidays=self.horizon.holidays,
            growth=self.horizon.yearly_growth,
            seed=self.seed,
        )

    def share_out(self, past: pl.DataFrame, minutes: int) -> pl.DataFrame | None:
        """Give a part of the traffic its ``calls`` in each interval ahead, by its past share.

        The share in an interval of the week is shrunk towards that in the same interval of any day.

        Args:
            past: The part's ``calls`` by their ``start``, in steps of at most ``minutes``.
            minutes: The length of an interval.
        """
        if self.calls is None:
            return None
        incidents, parts = self.incidents, 60 // minutes
        ordinary = incidents.ordinary.repeat(parts)
        at = ((past["start"] - incidents.start).dt.total_minutes() // minutes).to_numpy()
        counts = np.bincount(at[at >= 0], past["calls"].fill_null(0).filter(at >= 0), len(ordinary))
        mine = np.where(ordinary, counts[: len(ordinary)], 0.0)
        whole = np.nan_to_num(incidents._calls).repeat(parts) * ordinary
        share = np.array([mine.sum() / max(whole.sum(), 1)])
        for hours, prior in ((HOURS_A_DAY, 1), (HOURS_A_WEEK, _PRIOR_CALLS)):
            top, bottom = (folded(side, hours * parts).sum(axis=0) for side in (mine, whole))
            share = (top + prior * np.resize(share, len(top))) / (bottom + prior)
        ahead = np.arange(self.span.hours * parts)
        first = len(ordinary) + self.span.skip * parts
        return pl.DataFrame(
            {
                "start": self.span.times.to_numpy()[0] + ahead * np.timedelta64(minutes, "m"),
                "calls": self.calls.mean.repeat(parts) * share[(first + ahead) % len(share)],
            }
        )

    @cached_property
    def rate_error(self) -> Floats:
        """Each hour's standard error over its mean, less what calls that come at random add."""
        if self.calls is None:
            return np.zeros(self.span.hours)
        mean, variance = self.calls.mean, self.calls.paths(_PATHS).var(axis=0)
        beyond = np.sqrt(np.maximum(variance - mean * self.factors, 0))
        errors: Floats = np.divide(beyond, mean, out=np.zeros_like(mean), where=mean > 0)
        return errors


def _closed_weekdays(incidents: Incidents) -> set[int]:
    """Find the weekdays, from Monday, that the log has passed through without a call."""
    calls, start = np.nan_to_num(incidents._calls), incidents.start
    weekdays = (start.weekday() + (start.hour + np.arange(len(calls))) // HOURS_A_DAY) % 7
    covered = np.bincount(weekdays, minlength=7) >= HOURS_A_DAY
    return set(np.flatnonzero(covered & (np.bincount(weekdays, calls, 7) == 0)).tolist())
