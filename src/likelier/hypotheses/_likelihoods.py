"""How probable an outcome is, given what a hypothesis predicts (Mitchell 1997, chapter 6)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from likelier.core import LikelierError, listed


class Likelihood(ABC):
    """The base of all likelihoods. A subclass needs only :meth:`log_probability`.

    Example:
        >>> import math
        >>> class Poisson(Likelihood):
        ...     def log_probability(self, rate, count):
        ...         return count * math.log(rate) - rate - math.lgamma(count + 1)
        >>> Poisson().log_probability(2, 0)
        -2.0
    """

    @abstractmethod
    def log_probability(self, prediction: Any, outcome: Any, /) -> float:
        """Return the natural logarithm of the outcome's probability, or of its density."""

    def outcomes(self, prediction: Any, /) -> Sequence[Hashable]:
        """List the outcomes that a prediction allows, if they can be listed."""
        raise LikelierError(
            "This likelihood cannot list its outcomes. Name those to weigh with outcomes=[...]."
        )

    def agrees(self, prediction: Any, outcome: Any, /) -> bool:
        """Tell whether an outcome leaves a hypothesis in the version space."""
        return self.log_probability(prediction, outcome) > -math.inf


@dataclass(frozen=True)
class NoiseFree(Likelihood):
    """The outcome is always what the true hypothesis predicts.

    Example:
        >>> NoiseFree().log_probability("yes", "yes"), NoiseFree().log_probability("yes", "no")
        (0.0, -inf)
    """

    def log_probability(self, prediction: Any, outcome: Any, /) -> float:
        """Allow the prediction, and nothing else."""
        return 0.0 if prediction == outcome else -math.inf

    def outcomes(self, prediction: Any, /) -> Sequence[Hashable]:
        """List the prediction."""
        return [prediction]


@dataclass(frozen=True)
class NoisyLabels(Likelihood):
    """At some ``rate`` the predicted label is swapped for another of the ``labels``, at random.

    Example:
        >>> import math
        >>> noise = NoisyLabels(0.1, labels=["red", "green", "blue"])
        >>> round(math.exp(noise.log_probability("red", "blue")), 2)
        0.05
    """

    rate: float
    labels: Sequence[Hashable] = field(default=(False, True), kw_only=True)

    def __post_init__(self) -> None:
        _probability(self.rate, "The rate of noise")
        if not 2 <= len(set(self.labels)) == len(self.labels):
            raise LikelierError(f"Give two or more distinct labels, not {self.labels!r}.")

    def log_probability(self, prediction: Any, outcome: Any, /) -> float:
        """Share the rate evenly among the wrong labels."""
        for label in (prediction, outcome):
            if label not in list(self.labels):
                known = listed(map(repr, self.labels), most=10)
                raise LikelierError(
                    f"{label!r} is none of the labels {known}. List them all with labels=[...]."
                )
        return _log(1 - self.rate if prediction == outcome else self.rate / (len(self.labels) - 1))

    def outcomes(self, prediction: Any, /) -> Sequence[Hashable]:
        """List the labels."""
        return self.labels

    def agrees(self, prediction: Any, outcome: Any, /) -> bool:
        """Keep only hypotheses that need no noise to explain the outcome."""
        return bool(prediction == outcome)


@dataclass(frozen=True)
class GaussianNoise(Likelihood):
    """The outcome is the predicted number plus normal noise of standard deviation ``sd``.

    The maximum-likelihood hypothesis is then the one of least squares.

    Example:
        >>> round(GaussianNoise(1).log_probability(3.0, 3.0), 4)
        -0.9189
    """

    sd: float

    def __post_init__(self) -> None:
        if not _number(self.sd, "sd") > 0:
            raise LikelierError(f"sd must be above 0, but is {self.sd}. For none, use NoiseFree().")

    def log_probability(self, prediction: Any, outcome: Any, /) -> float:
        """Give the logarithm of the normal density."""
        z = (_number(outcome, "An outcome") - _number(prediction, "A prediction")) / self.sd
        return -z * z / 2 - math.log(self.sd * math.sqrt(math.tau))

    def agrees(self, prediction: Any, outcome: Any, /) -> bool:
        """Keep only hypotheses that need no noise to explain the outcome."""
        return math.isclose(prediction, outcome, abs_tol=1e-9 * self.sd)


@dataclass(frozen=True)
class PredictedProbability(Likelihood):
    """A hypothesis predicts ``{outcome: probability}``, or just the probability of ``True``.

    The maximum-likelihood hypothesis is then the one of least cross-entropy.

    Example:
        >>> import math
        >>> math.exp(PredictedProbability().log_probability({"H": 0.75, "T": 0.25}, "T"))
        0.25
    """

    def log_probability(self, prediction: Any, outcome: Any, /) -> float:
        """Give the logarithm of the probability that was predicted for the outcome."""
        if isinstance(prediction, Mapping):
            total = sum(_probability(share, "A prediction") for share in prediction.values())
            if not math.isclose(total, 1, abs_tol=1e-6):
                raise LikelierError(f"The probabilities {prediction} must sum to 1.")
            return _log(prediction.get(outcome, 0))
        if outcome not in (False, True):
            raise LikelierError(
                f"One number predicts True or False (1 or 0), but an outcome is {outcome!r}. "
                "Predict {outcome: probability} instead."
            )
        chance = _probability(prediction, "A prediction")
        return _log(chance if outcome else 1 - chance)

    def outcomes(self, prediction: Any, /) -> Sequence[Hashable]:
        """List the outcomes that were given a probability."""
        return list(prediction) if isinstance(prediction, Mapping) else [False, True]


@dataclass(frozen=True)
class FromFunction(Likelihood):
    """A user's function of a prediction and an outcome, which returns a plain probability."""

    function: Callable[[Any, Any], float]

    def log_probability(self, prediction: Any, outcome: Any, /) -> float:
        """Take the function's logarithm."""
        if (value := _number(self.function(prediction, outcome), "A likelihood")) < 0:
            raise LikelierError(
                f"The likelihood is {value:g}. Return a probability; for logarithms, "
                "subclass Likelihood."
            )
        return _log(value)


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


def _number(value: Any, what: str) -> float:
    if not (isinstance(value, Real | np.bool_) and math.isfinite(value)):
        raise LikelierError(f"{what} must be a finite number, but is {value!r}.")
    return float(value)


def _probability(value: Any, what: str) -> float:
    if not 0 <= (number := _number(value, what)) <= 1:
        raise LikelierError(f"{what} must be a probability from 0 to 1, but is {value!r}.")
    return number
