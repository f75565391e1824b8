"""A few good models, weighed by their errors from earlier origins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from .._arrays import Floats, Integers, Mask
from .._input.series import Series
from .._intervals.errors import Future, PastForecasts
from .member import Member
from .top_down import TopDown
from .weights import as_means, weigh

MOST_MEMBERS = 8
# The past errors come from this many cycles of the longest season, or horizons.
CYCLES = 8
# An error counts half as much when it is this share of that window old.
HALF_LIFE = 0.4

_PAST_ORIGINS = 100
_PAST_FORECASTS = 8000
_LONGEST_LEAD = 200


class PointForecast(NamedTuple):
    """A point forecast, how the same method fared before, and its members' mean weights."""

    future: Future
    past: PastForecasts
    weights: Floats


@dataclass(frozen=True)
class Ensemble:
    """Fitted members. Their weights are not kept: each forecast derives them from its own past.

    Attributes:
        long_run: The model that takes over beyond the leads at which the members are tried.
    """

    members: Sequence[Member]
    seasons: tuple[float, ...]
    long_run: TopDown | None = None

    def pruned(self, series: Series, horizon: int) -> Self:
        """Keep the members that carry the weight, unless they are the few of a weekly series."""
        if self.long_run:
            return self
        weights = self.forecast(series, min(horizon, self.reach)).weights
        best = np.argsort(-weights, kind="stable")[:MOST_MEMBERS].tolist()
        kept = [at for at in best if weights[at] > 0.01 * weights.max()]
        # Those with nothing fitted are the likeliest to hold when the series changes.
        kept += [at for at, one in enumerate(self.members) if not one.size and at not in kept]
        return replace(self, members=[self.members[at] for at in kept])

    @property
    def reach(self) -> int:
        """The longest lead at which members are tried: a week, or eight of daily values."""
        weeks = [period for period in self.seasons[1:] if period == 7 * self.seasons[0]]
        week = self.long_run.warmup if self.long_run else round(max(weeks, default=0))
        return max(week, 56) if week else _LONGEST_LEAD

    @property
    def warmup(self) -> int:
        """The steps that must pass before every member can forecast."""
        return max(member.warmup for member in self.members)

    def forecast(self, series: Series, horizon: int, warmup: int = 0) -> PointForecast:
        """Forecast from the end of the series."""
        return self.rolling(series, np.array([len(series)]), horizon, warmup)[0]

    def rolling(
        self,
        series: Series,
        origins: Integers,
        horizon: int,
        warmup: int = 0,
        odd: Mask | None = None,
    ) -> list[PointForecast]:
        """Forecast from each of some rising origins, knowing only the values before it.

        Ensembles that are given the same gaps, seasons and ``warmup`` have matching past forecasts.
        The ``odd`` steps are gaps to the members, but their errors count.
        """
        outcomes = series.values
        if odd is not None:
            series = replace(series, values=np.where(odd, np.nan, outcomes))
        seen = np.flatnonzero(~np.isnan(series.values))
        ends = seen[np.searchsorted(seen, origins) - 1] + 1
        reach, idle = min(horizon, self.reach), origins - ends
        tried, window = self._past_origins(seen[0], ends, reach, max(warmup, self.warmup))
        near = min(horizon, 2 * self.reach) if self.long_run else horizon
        earlier = np.array([m.roll(series, tried, reach).forecasts.ravel() for m in self.members])
        rolled = [m.roll(series, origins, near + idle.max()) for m in self.members]
        later, responses = (np.array(part) for part in zip(*rolled, strict=True))
        steps = (tried[:, None] + np.arange(reach)).ravel()
        actual = np.append(outcomes, np.full(reach, np.nan))[steps]
        periods, ahead = tuple(round(p) for p in self.seasons[:1]), np.arange(near)
        forecasts = []
        for at, (origin, end) in enumerate(zip(origins.tolist(), ends.tolist(), strict=True)):
            used = np.flatnonzero((steps < end) & (steps >= end - window) & ~np.isnan(actual))
            recency = np.exp2((steps[used] - end) / (HALF_LIFE * max(window, 1)))
            each = earlier.take(used, axis=1)
            past = PastForecasts(each, actual[used], steps[used], used % reach, recency)
            leads, known = idle[at] + ahead, series.head(origin)
            future = Future(
                later[:, at, :near], origin + ahead, leads, responses, periods, np.zeros(near)
            )
            forecasts.append(self._continued(known, self._mix(known, past, future), horizon))
        return forecasts

    def _past_origins(
        self, first: int, ends: Integers, reach: int, warmup: int
    ) -> tuple[Integers, int]:
        """Space origins over the recent past so that they visit every point of the season."""
        end = int(ends[0])
        # The first quarter is left out: forecasts from so few values say little of later ones.
        earliest = max(min(first + max(warmup, (end - first) // 4), end - 1), warmup, first + 1)
        longest = max([period for period in self.seasons if period < end / 3], default=1)
        window = min(end - earliest, max(round(CYCLES * longest), CYCLES * reach, 200))
        stride = max(window // min(_PAST_ORIGINS, max(_PAST_FORECASTS // reach, 30)), 1)
        while any(math.gcd(stride, round(period)) > 1 for period in self.seasons):
            stride += 1
        return np.arange(end - window, max(ends[-1], end - window + 1), stride), window

    def _mix(self, series: Series, past: PastForecasts, future: Future) -> PointForecast:
        """Mix past and coming forecasts that still hold a row for each member."""
        before, ahead = past.forecasts, future.centre
        if series.seen.min() >= 0:
            before, ahead = np.maximum(before, 0), np.maximum(ahead, 0)
        if not len(past.actual):
            # Nothing to check against: the spread of the values stands in for the errors.
            count = len(series.seen)
            before, first = np.repeat(ahead[:, :1], count, axis=1), np.zeros(count, dtype=np.int64)
            past = PastForecasts(before, series.seen, np.arange(count), first, np.ones(count))
        if series.near_zero:
            before, ahead = as_means(before, ahead, past, [m.power < 1 for m in self.members])
        by_lead = weigh(before - past.actual, past, self.members, noisy=series.near_zero)
        weights = by_lead[:, np.minimum(future.leads, by_lead.shape[1] - 1)]
        mean = weights.mean(axis=1)
        return PointForecast(
            replace(future, centre=(weights * ahead).sum(axis=0), response=mean @ future.response),
            replace(past, forecasts=(by_lead.take(past.leads, axis=1) * before).sum(axis=0)),
            mean,
        )

    def _continued(self, series: Series, near: PointForecast, horizon: int) -> PointForecast:
        """Fade, between one reach and two, from the members into the long-run model."""
        if not self.long_run or horizon <= self.reach:
            return near
        future, ahead = near.future, np.arange(horizon)
        far = self.long_run.roll(series, future.steps[:1], horizon).forecasts[0]
        share = np.clip(ahead / self.reach - 1, 0, 1)
        centre = share * far + (1 - share) * np.pad(future.centre, (0, horizon - len(future.steps)))
        drift, leads = self.long_run.drift(series, horizon), future.leads[0] + ahead
        response = np.pad(future.response[: self.reach], (0, leads[-1] + 1 - self.reach))
        drift = np.maximum(drift - drift[self.reach // 2], 0) * np.clip(2 * share, 0, 1)
        steps = future.steps[0] + ahead
        return near._replace(future=Future(centre, steps, leads, response, future.periods, drift))


def added(parts: Sequence[PointForecast]) -> PointForecast:
    """Add up forecasts whose past forecasts match.

    The sum's past errors are the sums of the parts' errors, so they carry whatever correlation
    the parts have.
    """
    sizes = np.array([np.mean((p.past.actual - p.past.forecasts) ** 2) for p in parts]) + 1e-300
    shares, centres = sizes / sizes.sum(), np.array([part.future.centre for part in parts])
    calls = centres.sum(axis=1) + 1e-300
    future = replace(
        parts[0].future,
        centre=centres.sum(axis=0),
        response=shares @ np.array([part.future.response for part in parts]),
        drift=calls / calls.sum() @ np.array([part.future.drift for part in parts]),
    )
    past = replace(
        parts[0].past,
        forecasts=np.sum([part.past.forecasts for part in parts], axis=0),
        actual=np.sum([part.past.actual for part in parts], axis=0),
    )
    return PointForecast(future, past, shares)
