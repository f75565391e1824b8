"""The distribution of the coming values, step by step and as whole paths."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from ._filter import Floats

# Equally likely normal scores: an average over them is an expectation.
_SCORES = special.ndtri((np.arange(400) + 0.5) / 400)
_MOST_TABULATED = 2000


def transform(values: Floats, power: float) -> Floats:
    """Take the logarithm (power 0), the square root (0.5) or the values as they are (1)."""
    return np.log(values) if power == 0 else np.sqrt(values) if power < 1 else values


def restore(values: Floats, power: float) -> Floats:
    """Undo :func:`transform`."""
    if power == 0:
        return np.exp(np.minimum(values, 300))
    return np.maximum(values, 0) ** 2 if power < 1 else values


def stretch_tails(scores: Floats, tails: float) -> Floats:
    """Apply Jones and Pewsey's (2009) sinh-arcsinh map; ``tails`` of 1 changes nothing."""
    stretched: Floats = np.sinh(tails * np.arcsinh(scores))
    return stretched


def mean_size(tails: float) -> float:
    """Return the mean absolute value of a normal score with stretched tails."""
    return float(np.abs(stretch_tails(_SCORES, tails)).mean())


@dataclass(frozen=True)
class Outlook(ABC):
    """A marginal distribution for each step, joined by a Gaussian copula.

    Attributes:
        response: How a shock carries into the following steps, which sets the copula.
    """

    response: Floats

    @property
    @abstractmethod
    def mean(self) -> Floats:
        """The expected value at each step."""

    @abstractmethod
    def at_scores(self, scores: Floats) -> Floats:
        """Map rows of normal scores, one for each step, to the values of the same rank."""

    def quantile(self, q: float) -> Floats:
        """Return one quantile of each step."""
        values: Floats = self.at_scores(np.full((1, len(self.response)), special.ndtri(q)))[0]
        return values

    def interval(self, level: float) -> tuple[Floats, Floats]:
        """Return the bounds of the central interval."""
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def paths(self, n: int, seed: int) -> Floats:
        """Draw ``n`` futures."""
        steps = len(self.response)
        shocks = np.random.default_rng(seed).standard_normal((n, steps))
        spectrum = np.fft.rfft(shocks, 2 * steps) * np.fft.rfft(self.response, 2 * steps)
        errors = np.fft.irfft(spectrum)[:, :steps]
        return self.at_scores(errors / np.sqrt(np.cumsum(self.response**2)))


@dataclass(frozen=True)
class Smooth(Outlook):
    """Symmetric on a transformed scale, where it has a centre, a spread and a weight of tails."""

    centre: Floats
    spread: Floats
    power: float = 1.0
    tails: float = 1.0
    floor: float = -np.inf

    @cached_property
    def mean(self) -> Floats:
        """The expected value at each step."""
        if self.power == 1 and self.floor == -np.inf:
            return self.centre
        mean: Floats = self.at_scores(_SCORES[:, None]).mean(axis=0)
        return mean

    def at_scores(self, scores: Floats) -> Floats:
        """Map normal scores to values."""
        values = self.centre + self.spread * stretch_tails(scores, self.tails)
        return np.maximum(restore(values, self.power), self.floor)


@dataclass(frozen=True)
class NearZero(Outlook):
    """For series that touch zero: gamma, or negative binomial if they are whole numbers."""

    expected: Floats
    variance: Floats
    whole: bool

    @property
    def mean(self) -> Floats:
        """The expected value at each step."""
        return self.expected

    def at_scores(self, scores: Floats) -> Floats:
        """Map normal scores to values."""
        ranks = special.ndtr(np.clip(scores, -8, 8))
        live = (self.expected > 0) & (self.variance > 1e-12 * self.expected**2)
        values = np.tile(self.expected, (len(scores), 1))
        scale = self.variance[live] / self.expected[live]
        values[:, live] = scale * special.gammaincinv(self.expected[live] / scale, ranks[:, live])
        if not self.whole:
            return values
        # Counts that are large, or far steadier than Poisson's, keep the gamma's shape.
        for step in np.flatnonzero(live & (self.variance > 0.7 * self.expected)):
            if (top := 1.5 * values[:, step].max() + 20) < _MOST_TABULATED:
                values[:, step] = np.searchsorted(self._cumulative(step, top), ranks[:, step])
        return np.round(values)

    def _cumulative(self, step: int, top: float) -> Floats:
        success = min(self.expected[step] / self.variance[step], 0.9999)
        size = self.expected[step] * success / (1 - success)
        cumulative: Floats = special.betainc(size, np.arange(1, top), success)
        return cumulative
