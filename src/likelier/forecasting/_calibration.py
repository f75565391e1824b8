"""From a method's past errors to the distribution of its next ones.

The size of an error is a product: the models' own growth with the lead, a power of the level,
and factors for the lead and the point of the season, each shrunk toward 1 by how little
evidence stands behind it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ._filter import Floats, Integers
from ._outlook import NearZero, Outlook, Smooth, mean_size, transform
from ._series import Series

_TAILS = 1.25
_WIDEN = 1.05
_SHORT = 8.0


@dataclass(frozen=True)
class Record:
    """Past forecasts whose outcome is known, one entry for each origin and lead.

    Attributes:
        steps: The step that each forecast was for.
        leads: How far ahead it was made, from 0.
        recency: How much it counts.
    """

    forecasts: Floats
    actual: Floats
    steps: Integers
    leads: Integers
    recency: Floats

    @cached_property
    def outcomes(self) -> Integers:
        """The steps that were forecast, each once."""
        first = self.steps.min()
        steps: Integers = first + np.flatnonzero(np.bincount(self.steps - first))
        return steps


@dataclass(frozen=True)
class Target:
    """The forecast that needs a distribution.

    Attributes:
        leads: How far each step lies beyond the last value seen, from 0.
        response: The models' response to a shock, as far as the last lead.
        period: The season over which the errors' size may vary, or 1.
        history: The number of values seen, which says how far fitting flatters the errors.
    """

    centre: Floats
    steps: Integers
    leads: Integers
    response: Floats
    period: int
    history: int

    @property
    def growth(self) -> Floats:
        """The models' own deviation at each lead, relative to the first."""
        return np.sqrt(np.cumsum(self.response**2))

    @property
    def widening(self) -> float:
        """The allowance for errors that were measured on the values that fitted the models."""
        return _WIDEN * (1 + _SHORT / self.history)


def calibrate(series: Series, record: Record, target: Target) -> Outlook:
    """Give a forecast of a series the distribution that its record suggests."""
    if series.near_zero:
        return _near_zero(record, target, series.whole)
    return _smooth(record, target, float(series.seen.min()))


def _smooth(record: Record, target: Target, least: float) -> Outlook:
    """Put symmetric errors on the scale where they are likeliest; ``least`` is the data's."""
    growth, options = target.growth[record.leads], []
    for power in (1.0, 0.5, 0.0) if least > 0 else (1.0,):
        floor = least / 10 if power < 1 else -np.inf
        past = transform(np.maximum(record.forecasts, floor), power)
        sizes = np.abs(transform(record.actual, power) - past) / growth
        spread, cost = _factors(sizes, record, target)
        spread *= target.widening * target.growth[target.leads] / mean_size(_TAILS)
        if power < 1:
            cost -= np.log(power or 1) + (power - 1) * _mean(np.log(record.actual), record)
        # So wide a lognormal has its mean far out in a tail that no data supports.
        if power or spread.max() < 0.6:
            options.append(
                (cost, power, transform(np.maximum(target.centre, floor), power), spread)
            )
    _, power, centre, spread = min(options, key=lambda option: option[0])
    response = target.response[: len(centre)]
    return Smooth(response, centre, spread, power, _TAILS, 0.0 if least > 0 else -np.inf)


def _near_zero(record: Record, target: Target, whole: bool) -> Outlook:
    """Let the variance follow a power of the mean, as Taylor's law of counts has it."""
    squares = ((record.actual - record.forecasts) / target.growth[record.leads]) ** 2
    level = _mean(record.actual, record)
    offset, options = 0.02 * level or 1.0, []
    for power in (1.0, 1.3, 1.6, 2.0, 0.0):
        scale = (record.forecasts + offset) ** power
        sizes = squares / scale
        # One storm should not widen every later interval, but rare demand is all storms.
        sizes = np.minimum(sizes, max(20 * sizes.mean(), np.quantile(sizes, 0.995)))
        variance, cost = _factors(sizes, record, target)
        variance *= (target.centre + offset) ** power
        options.append((cost + _mean(np.log(scale), record), variance))
    variance = min(options, key=lambda option: option[0])[1]
    variance *= (target.widening * target.growth[target.leads]) ** 2
    return NearZero(target.response[: len(variance)], target.centre, variance, whole)


def _factors(sizes: Floats, record: Record, target: Target) -> tuple[Floats, float]:
    """Fit the errors' sizes; return those to expect, and the mean logarithm of the fitted."""
    overall = _mean(sizes, record)
    fitted, expected = np.full(len(sizes), overall), np.full(len(target.steps), overall)
    if overall == 0:
        return expected, 0.0
    # Leads are grouped by doublings. Errors at a long lead overlap, so they count for less.
    bands = np.log2(record.leads + 1).astype(np.int64)
    evidence = np.bincount(bands, record.recency) / 2.0 ** np.arange(bands.max() + 1)
    by_lead = _shrunk(sizes / fitted, bands, record, evidence / (evidence + 15))
    centres = np.arange(len(by_lead)) + 0.5
    fitted *= np.interp(np.log2(record.leads + 1), centres, by_lead)
    expected *= np.interp(np.log2(target.leads + 1), centres, by_lead)
    if target.period > 1:
        phases = record.steps % target.period
        cycles = np.bincount(record.outcomes % target.period, minlength=target.period)
        by_phase = _shrunk(sizes / fitted, phases, record, cycles / (cycles + 10))
        fitted *= by_phase[phases]
        expected *= by_phase[target.steps % target.period]
    return expected, _mean(np.log(fitted) + sizes / fitted, record)


def _shrunk(ratios: Floats, groups: Integers, record: Record, trust: Floats) -> Floats:
    weights = np.bincount(groups, record.recency, len(trust))
    means = np.bincount(groups, record.recency * ratios, len(trust)) / np.maximum(weights, 1e-300)
    shrunk: Floats = 1 + trust * (means - 1)
    return shrunk


def _mean(values: Floats, record: Record) -> float:
    return float(values @ record.recency / record.recency.sum())
