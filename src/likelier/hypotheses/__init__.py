"""Bayesian learning over a finite set of hypotheses, and the rules of probability."""

from ._likelihoods import GaussianNoise, Likelihood, NoiseFree, NoisyLabels, PredictedProbability
from ._rules import Bounds, bounds
from ._space import Space

__all__ = [
    "Bounds",
    "GaussianNoise",
    "Likelihood",
    "NoiseFree",
    "NoisyLabels",
    "PredictedProbability",
    "Space",
    "bounds",
]
