"""The logarithm of a day's total, as a sum of components (Harvey 1989).

The components are a level that walks at random, a quick and a slow AR(1) departure from it,
weekday effects that drift, linear growth, and with a year of history, Fourier terms for the year.
Their variances maximise the likelihood, under a weak prior.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from likelier.core import plain

from .._arrays import Floats, Integers
from .._input.series import numbers
from .kalman import kalman_filter

# The days in which the two departures from the level fade by a factor of e.
_QUICK, _SLOW = 2.5, 25.0
# The prior median of each variance. The first five are multiples of the noise's first estimate.
_PRIOR = {
    "noise": 0.5,
    "quick": 0.3,
    "slow": 0.01,
    "level": 1e-3,
    "weekday": 2e-4,
    "growth": 0.05**2,
    "year": 0.03**2,
}
# The deviation of their logarithms. Growth may be anything from none to a doubling, so it is wider.
_PRIOR_SPREAD = np.array([6.0 if name == "growth" else 2.0 for name in _PRIOR])
_HARMONICS, _WEEKEND_HARMONICS = 12, 3
_YEARS_FITTED = 3
# What a history cannot show is assumed: the deviation of yearly growth, and of the yearly season.
_UNKNOWN_GROWTH, _UNKNOWN_SEASON = 0.1, 0.1
_MOVING = 3


class Regressors(NamedTuple):
    """Further columns, a row for each day, with their coefficients' prior and added noise."""

    design: Floats
    mean: Floats
    variance: Floats
    noise: Floats


class Filtered(NamedTuple):
    """What the filter made of a series.

    Attributes:
        states: The state predicted for each day.
        scores: The standardised one-step errors.
        state: The last state.
        covariance: Its covariance.
    """

    loglik: float
    states: Floats
    scores: Floats
    state: Floats
    covariance: Floats


@dataclass(frozen=True)
class StructuralModel:
    """The model's variances. Its coefficients are states, and so are learnt as the days come.

    Attributes:
        offset: What is added to a total before its logarithm is taken.
        weekdays: Each weekday's usual logarithm; the series starts on the first.
        noise: A first estimate of each weekday's noise variance.
        variances: The components', by name.
        yearly: Whether there is a yearly season.
        grows: Whether the estimated growth carries on ahead.
    """

    offset: float
    weekdays: Floats
    noise: Floats
    variances: Mapping[str, float]
    yearly: bool
    grows: bool = True

    @classmethod
    def fit(cls, totals: Floats, week: int, *, yearly: bool) -> Self:
        """Fit daily totals, some of which are positive, by a search along each variance in turn."""
        seen = totals[~np.isnan(totals)]
        offset = float(seen.mean() * (0.02 + np.mean(seen == 0)))
        first = max(len(totals) // week - 52 * _YEARS_FITTED, 0) * week
        logs = np.log(totals + offset)
        weekdays, noise = _first_estimates(logs, week)
        model = cls(offset, weekdays, noise, _PRIOR, yearly)
        logs = logs[first:]
        design = model.design(np.arange(first, len(totals)))

        def posterior(one: Self) -> float:
            strays = np.log([one.variances[name] / _PRIOR[name] for name in _PRIOR])
            return (
                one.filter(logs, design).loglik - float(np.sum((strays / _PRIOR_SPREAD) ** 2)) / 2
            )

        best = posterior(model)
        for step in (5.0, 2.0):
            for name in list(_PRIOR)[: None if yearly else -1]:
                start = model
                for factor in (step, 1 / step):
                    while (score := posterior(trial := model._scaled(name, factor))) > best:
                        best, model = score, trial
                    if model is not start:
                        break
            # A restless level can pass for steady growth, which is a peak of its own.
            steady = {name: _PRIOR[name] for name in ("quick", "slow", "level")} | {"growth": 0.25}
            trial = replace(model, variances={**model.variances, **steady})
            if (score := posterior(trial)) > best:
                best, model = score, trial
        return model

    def _scaled(self, name: str, factor: float) -> Self:
        return replace(self, variances={**self.variances, name: self.variances[name] * factor})

    @property
    def week(self) -> int:
        """The days in a week."""
        return len(self.weekdays)

    @property
    def year(self) -> float:
        """The days in a year."""
        return 365.25 * self.week / 7

    @cached_property
    def scale(self) -> float:
        """The first estimate of a usual day's noise variance."""
        return float(np.sort(self.noise)[self.week // 2])

    @cached_property
    def _memory(self) -> Floats:
        return np.concatenate([np.exp([-1 / _QUICK, -1 / _SLOW]), np.ones(1 + self.week)])

    @property
    def _shocks(self) -> Floats:
        own = [self.variances[name] for name in ("quick", "slow", "level")]
        return np.concatenate([self.scale * np.array(own), self.variances["weekday"] * self.noise])

    def design(self, days: Integers) -> Floats:
        """Build a row for each day: departures, level, weekdays, growth, and the year's terms."""
        weekday = days % self.week
        columns = [np.ones((len(days), _MOVING)), np.eye(self.week)[weekday], days / self.year]
        if self.yearly:
            # Weekends may have a season of their own, in proportion to how they differ.
            contrast = (self.weekdays - self.weekdays.mean()) / (np.ptp(self.weekdays) or 1)
            for count, weight in ((_HARMONICS, np.ones(self.week)), (_WEEKEND_HARMONICS, contrast)):
                k = np.arange(1, count + 1)
                angles = 2 * np.pi * days[:, None] * k / self.year
                columns += [wave(angles) / k * weight[weekday, None] for wave in (np.sin, np.cos)]
        return np.column_stack(columns)

    def filter(self, logs: Floats, design: Floats, extra: Regressors | None = None) -> Filtered:
        """Run the filter over days that start on the first weekday."""
        shocks, terms = self._shocks, design.shape[1] - _MOVING - self.week - 1
        mean = np.zeros(design.shape[1])
        # The filter starts from medians, so that an odd first day is not taken on trust.
        departures = logs - np.resize(self.weekdays, len(logs))
        first = departures[~np.isnan(departures)][: 2 * self.week]
        mean[_MOVING - 1] = np.sort(first)[len(first) // 2] if len(first) else 0
        mean[_MOVING : _MOVING + self.week] = self.weekdays
        variance = np.concatenate(
            [
                shocks[:2] / (1 - self._memory[:2] ** 2),
                [self.scale + self.yearly * 2 * self.variances["year"]],
                2 * self.noise,
                [self.variances["growth"]],
                np.full(terms, self.variances["year"]),
            ]
        )
        noise = (self.variances["noise"] * self.noise)[np.arange(len(logs)) % self.week]
        if extra:
            design, noise = np.hstack([design, extra.design]), noise + extra.noise
            mean, variance = np.r_[mean, extra.mean], np.r_[variance, extra.variance]
        covariance = np.diag(variance)
        found = kalman_filter(logs, design, noise, self._memory, shocks, mean, covariance)
        return Filtered(*found, mean, covariance)

    def forecast(self, totals: Floats, origins: Integers, count: int) -> Floats:
        """Forecast the totals of some days from each origin, knowing only the days before it."""
        totals = np.pad(totals, (0, 1), constant_values=np.nan)[: origins[-1] + 1]
        design, ahead = self.design(np.arange(len(totals) + count)), np.arange(count)
        states = self.filter(np.log(totals + self.offset), design[: len(totals)]).states
        rows = design[origins[:, None] + ahead]
        rows[:, :, :2] *= self._memory[:2] ** ahead[:, None]
        reached = origins[:, None] + self.grows * self._damped(ahead, origins[:, None])
        rows[:, :, _MOVING + self.week] = reached / self.year
        shifted = np.exp(np.einsum("odk,ok->od", rows, states[origins]))
        # Duan's (1983) smearing turns the exponential of a mean logarithm into a mean.
        ratios = (totals + self.offset) / np.exp((design[: len(totals)] * states).sum(axis=1))
        excess = np.r_[0, np.nancumsum(np.minimum(ratios, 4) - 1)][origins] / (
            origins + self.year / 4
        )
        ahead_totals: Floats = np.maximum(shifted * (1 + excess[:, None]) - self.offset, 0)
        return ahead_totals

    def _damped(self, ahead: Integers, history: Integers | int) -> Floats:
        """Count days of growth that fades over a year, or over as long as it has been seen."""
        lasts = np.maximum(history, self.year)
        days: Floats = -lasts * np.expm1(-ahead / lasts)
        return days

    def drift(self, totals: Floats, count: int) -> Floats:
        """Give the variance that level, growth and season add to each coming day's logarithm."""
        design, ahead = self.design(np.arange(len(totals))), np.arange(count)
        at = _MOVING + self.week
        growth = self.filter(np.log(totals + self.offset), design).covariance[at, at]
        growth += _UNKNOWN_GROWTH**2 / max(len(totals) / self.year, 1) ** 2
        _, slow, level = self._shocks[:_MOVING]
        variance: Floats = level * ahead + slow * _SLOW / 2 * -np.expm1(-2 * ahead / _SLOW)
        variance += self.grows * growth * (self._damped(ahead, len(totals)) / self.year) ** 2
        return variance if self.yearly else variance + _unknown_season(ahead / self.year)

    def to_state(self) -> dict[str, Any]:
        """Return the model as strict JSON."""
        return dict(plain(self))

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a saved model."""
        weekdays, noise = (numbers(state[key], f"the {key}") for key in ("weekdays", "noise"))
        variances = {name: float(state["variances"][name]) for name in _PRIOR}
        positive = np.r_[state["offset"], noise, list(variances.values())]
        if len(noise) != len(weekdays) or not (positive > 0).all() or np.isnan(weekdays).any():
            raise ValueError("a model's variances do not fit its week")
        flags = bool(state["yearly"]), bool(state["grows"])
        return cls(float(state["offset"]), weekdays, noise, variances, *flags)


def assumed_drift(years: Floats) -> Floats:
    """Give the variance that growth and a season add to a logarithm, if neither is modelled."""
    return (_UNKNOWN_GROWTH * years) ** 2 + _unknown_season(years)


def _unknown_season(years: Floats) -> Floats:
    variance: Floats = 2 * (_UNKNOWN_SEASON * np.sin(np.pi * np.minimum(years, 0.5))) ** 2
    return variance


def weekday_medians(logs: Floats, week: int) -> Floats:
    """Give each weekday's median; one that has no value is taken for the lowest day."""
    days = (logs[at::week][~np.isnan(logs[at::week])] for at in range(week))
    return np.array([np.median(day) if len(day) else np.nanmin(logs) for day in days])


def _first_estimates(logs: Floats, week: int) -> tuple[Floats, Floats]:
    """Give each weekday's median, and its noise from the changes between weeks."""
    weeks = np.pad(logs, (0, -len(logs) % week), constant_values=np.nan).reshape(-1, week)
    changes = np.abs(np.diff(weeks, axis=0))
    seen = changes[changes == changes]
    usual = max(np.median(seen) or seen.mean(), 1e-4) if len(seen) else 0.1
    # A weekday's own changes count for as much as the usual once there are ten of them.
    sizes = np.nansum(np.minimum(changes, 5 * usual), axis=0) + 10 * usual
    return weekday_medians(logs, week), (sizes / (np.isfinite(changes).sum(axis=0) + 10)) ** 2
