"""From a method's past errors to the distribution of its next ones: a location-scale model.

    error = scale × standardised error
    scale = the models' own growth with the lead × level ** power × factors

There is a factor for each band of leads and each point of the season, shrunk toward 1 by Bühlmann's
(1967) credibility. The standardised errors keep their own quantiles, as in filtered historical
simulation, shrunk likewise toward Student's t. Where the scale is so large beside the forecast that
zero is in reach, the same model is fitted to the squared errors instead, and gives the variance of
a negative binomial or a gamma. ``benchmarks/forecasting_constants.py`` takes out each constant.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from .._arrays import Floats, Integers, Mask
from .._calendar.adjustment import Adjustment
from .._input.series import Series
from .copula import Copula, growth
from .dependence import persistent_shares
from .distributions import KNOTS, SCORES, LocationScale, Support
from .errors import Future, PastForecasts

# The outcomes at which a group's own errors, or a tail's, count for as much as the prior.
CREDIBILITY = 20.0
DEGREES_OF_FREEDOM = 5.0
# Errors on the values that fitted the models are smaller than later ones, by about this many
# coefficients' worth (Akaike's final prediction error), and more with each step of lead.
OPTIMISM, OPTIMISM_A_LEAD = 8.0, 0.5
# In fitting the scale, no error counts for more than this many usual ones.
WINSOR = 5.0
# Zero is in reach where the usual error is this share of the forecast, as for Poisson counts of 5.
NEAR_ZERO = 0.35

_POWERS = (1.0, 0.75, 0.5, 0.25, 0.0)
_LEVELS = np.array([0.025, 0.1, 0.25, 0.75, 0.9, 0.975])
_TINY = 1e-300


@dataclass(frozen=True)
class Calibration:
    """The distribution of a forecast of a series, given its method's past errors."""

    series: Series
    past: PastForecasts
    future: Future
    adjustment: Adjustment

    @cached_property
    def marginals(self) -> LocationScale:
        """The distribution of each step."""
        support, centre, factors = self._support, self.future.centre, self._factors
        deviation, shape = self._bulk
        variance, zeros = deviation**2, np.zeros(len(centre))
        quiet = self._near_zero(self._scales[1], centre)
        if self._past_near_zero.any() and quiet.any():
            variance[quiet] = self._variance_near_zero()[quiet]
        leads = np.minimum(self.future.leads, self.past.leads.max())
        variance *= (1 + (OPTIMISM + OPTIMISM_A_LEAD * leads) / len(self.series.seen)) ** 2
        if support == "non-negative" and self._past_near_zero.any():
            zeros = self._zeros(centre**2 / (variance + _TINY)) * quiet
        mean = centre * factors
        variance = variance * np.maximum(factors, factors**2) + mean**2 * self._relative.sum(axis=0)
        skewed = quiet | self._near_zero(np.sqrt(variance * 2 / np.pi), mean)
        if support == "counts":
            # Whole numbers cannot have this mean with any less variance.
            variance = np.maximum(variance, skewed * (mean % 1) * (1 - mean % 1))
        # Past this, more variance would lower a gamma's upper bound.
        most = 25 * mean**2 + mean * (support == "counts")
        variance = np.where(skewed, np.minimum(variance, most), variance)
        return LocationScale(mean, np.sqrt(variance), shape, support, skewed, zeros)

    @cached_property
    def copula(self) -> Copula:
        """How the steps move together: as they did before, by whole days, and with the level."""
        future, marginals = self.future, self.marginals
        response, steps = future.response[: len(future.steps)], len(future.steps)
        effect, drift = self._relative * marginals.mean**2 / (marginals.deviation**2 + _TINY)
        total = np.maximum(effect + drift, 1)
        effect, drift = effect / total, drift / total
        sizes = self._scales[0]
        errors = np.clip(self.past.actual - self.past.forecasts, -WINSOR * sizes, WINSOR * sizes)
        # Until the week's pattern is learnt, lasting errors are mostly the weekdays', and cancel.
        days = self.adjustment.days
        shifts = not days or len(self.series) >= 1.25 * days.week * days.size
        shares, memories = persistent_shares(errors, sizes, self.past, response, shifts=shifts)
        rows = [
            (share * np.maximum(1 - effect - drift, 0), np.full(steps, memory))
            for share, memory in zip(shares, memories, strict=True)
        ]
        if days:
            rows.append((effect, 1.0 - np.diff(days.day(future.steps), prepend=0).clip(0, 1)))
        # A random walk, whose variance grows as the drift's does.
        rows.append((drift, np.sqrt(np.r_[0, future.drift[:-1]] / (future.drift + _TINY))))
        used = np.array([row for row in rows if row[0].any()]).reshape(-1, 2, steps)
        return (
            Copula(response, used[:, 0], used[:, 1].clip(0, 1)) if len(used) else Copula(response)
        )

    @property
    def is_open(self) -> Mask:
        """Whether each step lies within the opening hours."""
        return ~self.adjustment.closed[self.future.steps]

    @cached_property
    def _support(self) -> Support:
        if self.series.seen.min() < 0:
            return "real"
        return "counts" if self.series.whole and self.series.near_zero else "non-negative"

    @cached_property
    def _factors(self) -> Floats:
        return self.adjustment.factors[self.future.steps]

    @cached_property
    def _relative(self) -> Floats:
        """The relative variances of the calendar's factors, and of the level's drift."""
        return np.array([self.adjustment.variances[self.future.steps], self.future.drift])

    @cached_property
    def _scales(self) -> tuple[Floats, Floats]:
        """The usual absolute error of each past forecast, and of each coming one."""
        powers = (0.0,) if self._support == "real" else _POWERS
        return _fit_scale(self.past, self.future, powers, order=1)

    def _near_zero(self, scale: Floats, centre: Floats) -> Mask:
        return (scale > NEAR_ZERO * centre) & (self._support != "real")

    @cached_property
    def _past_near_zero(self) -> Mask:
        return self._near_zero(self._scales[0], self.past.forecasts)

    @cached_property
    def _bulk(self) -> tuple[Floats, Floats]:
        """The deviation of each step, and the errors' shape, away from zero."""
        kept = ~self._past_near_zero & (self._scales[0] > 0)
        shape = special.stdtrit(DEGREES_OF_FREEDOM, special.ndtr(KNOTS))
        shape /= np.abs(np.interp(SCORES, KNOTS, shape)).mean()
        if kept.any():
            past = self.past.only(kept)
            shape = _fit_shape((past.actual - past.forecasts) / self._scales[0][kept], past, shape)
        errors = np.interp(SCORES, KNOTS, shape)
        return self._scales[1] * errors.std(), (shape - errors.mean()) / errors.std()

    def _variance_near_zero(self) -> Floats:
        past = self.past.only(self._past_near_zero)
        return _fit_scale(past, self.future, _POWERS, order=2)[1]

    def _zeros(self, precision: Floats) -> Floats:
        """Give each step a compound Poisson's chance of zero, at the rate that fits the past."""
        past = self.past.only(self._past_near_zero)
        seen = past.forecasts**2 / (_fit_scale(past, self.future, _POWERS, order=2)[0] + _TINY)
        rates = np.geomspace(100, 1, 12)
        shares = np.exp(-rates[:, None] * seen).mean(axis=1)
        rate = np.interp(np.mean(past.actual == 0), shares, rates)
        zeros: Floats = np.minimum(np.exp(-rate * precision), 0.999) * (past.actual == 0).any()
        return zeros


def _fit_scale(
    past: PastForecasts, future: Future, powers: tuple[float, ...], order: int
) -> tuple[Floats, Floats]:
    """Fit the errors' absolute values (order 1) or squares (2), for the past and the future."""
    lengthening = growth(future.response) ** order
    sizes = np.abs(past.actual - past.forecasts) ** order / lengthening[past.leads]
    if not sizes.any():
        return np.zeros(len(sizes)), np.zeros(len(future.steps))
    offset = 0.02 * past.average(np.abs(past.actual)) or 1.0
    logs, options = order * np.log(np.abs(past.forecasts) + offset), []
    for power in powers:
        ratios = sizes * np.exp(-power * logs)
        # Rare demand is all outliers, so the largest are capped only if they are rarer still.
        rank = len(ratios) - 1 - len(ratios) // 200
        ratios = np.minimum(
            ratios,
            max(WINSOR**order * ratios.mean(), np.partition(ratios, rank)[rank] * (order - 1)),
        )
        mean = past.average(ratios) + _TINY
        options.append((np.log(mean) + power * past.average(logs), power, mean, ratios))
    _, power, mean, ratios = min(options, key=lambda option: option[0])
    fitted, expected = np.full(len(sizes), mean), np.full(len(future.steps), mean)
    # Leads are grouped by doublings. Errors at a long lead overlap, so they count for less.
    octaves = np.log2(np.arange(max(past.leads.max(), future.leads.max()) + 1) + 1)
    bands = octaves.astype(np.int64)[past.leads]
    evidence = np.bincount(bands, past.recency) / 2.0 ** np.arange(bands.max() + 1)
    by_band = _credible(ratios / fitted, bands, past, evidence)
    by_lead = np.interp(octaves, np.arange(len(by_band)) + 0.5, by_band)
    fitted, expected = fitted * by_lead[past.leads], expected * by_lead[future.leads]
    for period in future.periods:
        phases = past.steps % period
        cycles = np.bincount(past.outcomes % period, minlength=period).astype(np.float64)
        by_phase = _credible(ratios / fitted, phases, past, cycles)
        fitted, expected = fitted * by_phase[phases], expected * by_phase[future.steps % period]
    fitted *= np.exp(power * logs) * lengthening[past.leads]
    expected *= (np.abs(future.centre) + offset) ** (power * order) * lengthening[future.leads]
    return fitted, expected


def _credible(ratios: Floats, groups: Integers, past: PastForecasts, evidence: Floats) -> Floats:
    """Shrink each group's mean ratio toward 1."""
    weights = np.bincount(groups, past.recency, len(evidence))
    means = np.bincount(groups, past.recency * ratios, len(evidence)) / np.maximum(weights, _TINY)
    shrunk: Floats = 1 + evidence / (evidence + CREDIBILITY) * (means - 1)
    return shrunk


def _fit_shape(errors: Floats, past: PastForecasts, prior: Floats) -> Floats:
    """Stretch a symmetric shape toward the errors' own quantiles about their median."""
    order = np.argsort(errors, kind="stable")
    ranks = (np.cumsum(past.recency[order]) - past.recency[order] / 2) / past.recency.sum()
    own = np.interp(_LEVELS, ranks, errors[order]) - np.interp(0.5, ranks, errors[order])
    scores = special.ndtri(_LEVELS)
    evidence = len(past.outcomes) * np.minimum(_LEVELS, 1 - _LEVELS)
    ratios = 1 + evidence / (evidence + CREDIBILITY) * (own / np.interp(scores, KNOTS, prior) - 1)
    return np.sort(prior * np.interp(KNOTS, scores, ratios))
