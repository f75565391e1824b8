"""The distribution of each coming value."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Protocol, Self

import numpy as np
from scipy import special

from likelier.core import lean_kernel, plain

from .._arrays import Floats, Mask
from .._input.series import numbers

Support = Literal["real", "non-negative", "counts"]

# The normal scores at which a distribution's shape is tabulated.
KNOTS = np.linspace(-8, 8, 65)
# Equally likely normal scores: an average over them is an expectation.
SCORES = special.ndtri((np.arange(400) + 0.5) / 400)

_MOST_COUNTED = 200


class Marginals(Protocol):
    """A distribution for each step."""

    kind: ClassVar[str]

    @property
    def mean(self) -> Floats:
        """The expected value at each step."""

    def at_scores(self, scores: Floats) -> Floats:
        """Map rows of normal scores, one for each step, to the values of the same rank."""

    def to_state(self) -> dict[str, Any]:
        """Return the distributions as strict JSON."""


def quantile(marginals: Marginals, q: float) -> Floats:
    """Return one quantile of each step."""
    values: Floats = marginals.at_scores(np.full((1, len(marginals.mean)), special.ndtri(q)))[0]
    return values


def interval(marginals: Marginals, level: float) -> tuple[Floats, Floats]:
    """Return the bounds of each step's central interval."""
    return quantile(marginals, (1 - level) / 2), quantile(marginals, (1 + level) / 2)


@dataclass(frozen=True)
class LocationScale:
    """A mean and a deviation for each step, and one shape for the errors.

    Attributes:
        shape: The error at each of the :data:`KNOTS`, in deviations from the mean.
        skewed: The steps that are too near zero for that shape. Counts are negative binomial
            there, and other values are zero or gamma.
        zeros: The probability of exactly zero at those steps, for values that are not counts.
    """

    kind: ClassVar[str] = "location-scale"
    mean: Floats
    deviation: Floats
    shape: Floats
    support: Support
    skewed: Mask
    zeros: Floats

    @classmethod
    def normal(cls, mean: Floats, deviation: Floats) -> Self:
        """Make normal distributions."""
        return cls(mean, deviation, KNOTS, "real", np.zeros(len(mean), bool), np.zeros(len(mean)))

    def at_scores(self, scores: Floats) -> Floats:
        """Map rows of normal scores, one for each step, to the values of the same rank."""
        values: Floats = self.mean + self.deviation * np.interp(scores, KNOTS, self.shape)
        if self.support == "real":
            return values
        mean, variance = self.mean, self.deviation**2
        gamma = self.skewed & (mean > 0) & (variance > 1e-12 * mean**2)
        if self.support == "counts":
            # Counts that are large, or far steadier than Poisson's, take the gamma's shape.
            small = gamma & (variance > 0.7 * mean) & (mean + self.deviation < _MOST_COUNTED)
            ranks, gamma = np.ascontiguousarray(_ranks(scores[:, small])), gamma & ~small
            if small.any():
                _negative_binomial(ranks, mean[small], variance[small])
            values[:, small] = ranks
        ranks = _ranks(scores[:, gamma])
        values[:, gamma] = _gamma(ranks, mean[gamma], variance[gamma], self.zeros[gamma])
        return np.maximum(values.round() if self.support == "counts" else values, 0)

    def after(self, steps: int) -> Self:
        """Leave out the first steps."""
        names = ("mean", "deviation", "skewed", "zeros")
        return replace(self, **{name: getattr(self, name)[steps:] for name in names})

    def scaled(self, factors: Floats) -> Self:
        """Multiply each step by a factor."""
        return replace(self, mean=factors * self.mean, deviation=factors * self.deviation)

    def to_state(self) -> dict[str, Any]:
        """Return the distributions as strict JSON."""
        return dict(plain(self))

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild saved distributions."""
        names = ("mean", "deviation", "skewed", "zeros")
        mean, deviation, skewed, zeros = rows = np.array([numbers(state[x], x) for x in names])
        shape, support = numbers(state["shape"], "the shape"), state["support"]
        sound = np.isfinite(rows).all() and (rows[1:] >= 0).all() and (zeros < 1).all()
        if not sound or len(shape) != len(KNOTS) or not (np.diff(shape) >= 0).all():
            raise ValueError("its distribution is out of range")
        return cls(mean, deviation, shape, support, skewed > 0, zeros)


def _ranks(scores: Floats) -> Floats:
    ranks: Floats = special.ndtr(np.clip(scores, -6, 6))
    return ranks


def _gamma(ranks: Floats, mean: Floats, variance: Floats, zeros: Floats) -> Floats:
    """Return quantiles of a gamma with some of its probability at zero, keeping both moments."""
    positive = mean / (1 - zeros)
    scale = np.maximum((variance + mean**2) / mean - positive, 0.1 * variance / mean)
    above, shape = np.maximum(ranks - zeros, 0) / (1 - zeros), positive / scale
    # For many rows, Wilson and Hilferty's (1931) cube is far quicker, and close from a shape of 1.
    exact = (shape < 1) | (len(ranks) == 1)
    units = (
        shape * np.maximum(1 - 1 / (9 * shape) + special.ndtri(above) / (3 * shape**0.5), 0) ** 3
    )
    units[:, exact] = special.gammaincinv(shape[exact], above[:, exact])
    values: Floats = scale * units
    return values


@lean_kernel
def _negative_binomial(ranks: Floats, mean: Floats, variance: Floats) -> None:
    """Replace each rank by that quantile of its column's negative binomial."""
    for step in range(len(mean)):
        success = min(mean[step] / variance[step], 0.9999)
        size = mean[step] * success / (1 - success)
        first = success**size
        for row in range(len(ranks)):
            count, mass, below = 0, first, first
            while below < ranks[row, step] and mass > 1e-100:
                mass *= (size + count) * (1 - success) / (count + 1)
                count, below = count + 1, below + mass
            ranks[row, step] = count
