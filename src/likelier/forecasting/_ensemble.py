"""A few good models, weighed and calibrated by their errors from earlier origins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ._calibration import Record, Target, near_zero_outlook, smooth_outlook
from ._filter import Floats, Integers
from ._member import Baseline, Member
from ._outlook import Outlook
from ._search import search
from ._series import Series

_MOST_MEMBERS = 8
_PAST_ORIGINS = 100
_LONGEST_LEAD = 200
_SHARP = 0.4
_HALF = 0.4


class Combined(NamedTuple):
    """A forecast, the weight of each member in it, and how that mix fared before."""

    outlook: Outlook
    weights: Floats
    record: Record


@dataclass(frozen=True)
class Ensemble:
    """Fitted members. Their weights are not kept: each forecast derives them from its own past."""

    members: Sequence[Member | Baseline]
    seasons: tuple[float, ...]

    @classmethod
    def choose(cls, series: Series, seasons: tuple[float, ...], horizon: int) -> Self:
        """Search for models, and keep those that carry the weight."""
        everyone = cls(search(series, seasons), seasons)
        weights = everyone.forecast(series, min(horizon, _LONGEST_LEAD)).weights
        best = np.argsort(-weights, kind="stable")[:_MOST_MEMBERS]
        kept = [everyone.members[at] for at in best if weights[at] > 0.01 * weights.max()]
        return replace(everyone, members=kept)

    def forecast(self, series: Series, horizon: int) -> Combined:
        """Forecast from the end of the series."""
        return self.forecasts(series, np.array([len(series)]), horizon)[0]

    def forecasts(self, series: Series, origins: Integers, horizon: int) -> list[Combined]:
        """Forecast from each of some rising origins, knowing only the values before it."""
        seen = np.flatnonzero(~np.isnan(series.values))
        idle = origins - 1 - seen[np.searchsorted(seen, origins) - 1]
        past, window = self._past_origins(seen, origins[0], origins[-1], horizon)
        reach = min(horizon, _LONGEST_LEAD)
        earlier = np.array([m.roll(series, past, reach).forecasts for m in self.members])
        rolled = [m.roll(series, origins, horizon + idle.max()) for m in self.members]
        later, responses = (np.array(part) for part in zip(*rolled, strict=True))
        steps = past[:, None] + np.arange(reach)
        actual = np.append(series.values, np.full(reach, np.nan))[steps]

        combined = []
        for at, origin in enumerate(origins.tolist()):
            end = origin - idle[at]
            rows, leads = np.nonzero((steps < end) & (steps >= end - window) & ~np.isnan(actual))
            aimed = steps[rows, leads]
            recency = 0.5 ** ((end - aimed) / (_HALF * window))
            record = Record(earlier[:, rows, leads], actual[rows, leads], aimed, leads, recency)
            ahead, known = np.arange(horizon), series.head(origin)
            period = round(self.seasons[0]) if self.seasons else 1
            target = Target(
                later[:, at, :horizon],
                origin + ahead,
                idle[at] + ahead,
                responses,
                period,
                len(known.seen),
            )
            combined.append(self._combine(known, record, target))
        return combined

    def _past_origins(self, seen: Integers, first: int, last: int, lead: int) -> tuple[Integers, int]:
        """Space origins over the recent past so that they visit every point of the season."""
        end = int(seen[np.searchsorted(seen, first) - 1]) + 1
        warmup = max(member.warmup for member in self.members) + int(seen[0])
        earliest = max(min(warmup + (end - warmup) // 4, end - 1), warmup - int(seen[0]), 1)
        longest = max([period for period in self.seasons if period < end / 3], default=1)
        window = min(end - earliest, max(round(8 * longest), 8 * min(lead, _LONGEST_LEAD), 200))
        stride = max(window // _PAST_ORIGINS, 1)
        while any(math.gcd(stride, round(period)) > 1 for period in self.seasons):
            stride += 1
        return np.arange(end - window, max(last, end - window + 1), stride), window

    def _combine(self, series: Series, record: Record, target: Target) -> Combined:
        """Mix a record and a target that still hold a row for each member."""
        least, near_zero = float(series.seen.min()), series.near_zero
        past, ahead = record.forecasts, target.centre
        if least >= 0:
            past, ahead = np.maximum(past, 0), np.maximum(ahead, 0)
        if not len(record.actual):
            # Nothing to check against: the spread of the values stands in for the errors.
            count = len(series.seen)
            past, first = np.repeat(ahead[:, :1], count, axis=1), np.zeros(count, dtype=np.int64)
            record = Record(past, series.seen, np.arange(count), first, np.ones(count))
        if near_zero:
            past, ahead = self._as_means(past, ahead, record, target)
        weights = _weigh(past - record.actual, len(np.unique(record.steps)), squared=near_zero)
        record = replace(record, forecasts=weights @ past)
        target = replace(target, centre=weights @ ahead, response=weights @ target.response)
        if near_zero:
            return Combined(near_zero_outlook(record, target, series.whole), weights, record)
        return Combined(smooth_outlook(record, target, least), weights, record)

    def _as_means(
        self, past: Floats, ahead: Floats, record: Record, target: Target
    ) -> tuple[Floats, Floats]:
        """Add to each squared forecast of a root the variance that squaring loses."""
        past, ahead = past.copy(), ahead.copy()
        for row in (at for at, member in enumerate(self.members) if member.power < 1):
            # That variance depends on the level: it is nothing where the series is always zero.
            squares = (np.sqrt(record.actual) - np.sqrt(past[row])) ** 2
            order = np.argsort(past[row], kind="stable")
            bands = np.array_split(order, min(max(len(np.unique(record.steps)) // 100, 1), 6))
            levels = [past[row, band].mean() for band in bands]
            lost = [squares[band].mean() for band in bands]
            ahead[row] += np.interp(ahead[row], levels, lost)
            past[row] += np.interp(past[row], levels, lost)
        return past, ahead


def _weigh(errors: Floats, evidence: int, *, squared: bool) -> Floats:
    """Favour small errors, the more sharply the more values they were measured on.

    Absolute errors would reward a forecast of zero for a series that is mostly zero.
    """
    sizes = np.sqrt((errors**2).mean(axis=1)) if squared else np.abs(errors).mean(axis=1)
    sizes = np.nan_to_num(sizes, nan=np.inf) + 1e-300
    weights: Floats = (sizes.min() / sizes) ** (_SHARP * math.sqrt(evidence))
    return weights / weights.sum()
