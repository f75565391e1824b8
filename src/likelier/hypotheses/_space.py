"""Brute-force Bayesian learning: weighing every hypothesis against the data."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from likelier.core import (
    Chart,
    Figure,
    LikelierError,
    Result,
    Section,
    Table,
    counted,
    plain,
)

from . import _text
from ._arguments import as_likelihood, as_list, by_name, prior_weights
from ._likelihoods import GaussianNoise, Likelihood
from ._plot import history_chart

Floats = NDArray[np.float64]

MOST_PAIRS = 20_000_000
# Scores, in logarithms, that differ by less than this differ by rounding alone.
_TIE = 1e-9


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Space(Result):
    """A finite set of hypotheses, with how probable each is after the data seen so far.

    Args:
        hypotheses: By name, either a function from an input to a prediction, or a prediction
            that needs no input. In a plain list, each is its own name.
        prior: A weight for each, by name or in order. By default they are equal.
        likelihood: A :class:`Likelihood`, by default :class:`NoiseFree`; or a function of a
            prediction and an outcome that returns the outcome's probability.

    Example:
        >>> from likelier.hypotheses import PredictedProbability
        >>> coins = Space({"fair": 0.5, "bent": 0.9}, likelihood=PredictedProbability())
        >>> after = coins.update([True, True, False, True])
        >>> after.map, round(after.posterior["bent"], 3)
        ('bent', 0.538)
    """

    hypotheses: Mapping[Hashable, Any]
    likelihood: Likelihood
    _log_prior: Floats
    _log_likelihoods: Floats  # By hypothesis: of no data, and then after each observation.
    _consistent: NDArray[np.bool_]

    def __init__(
        self,
        hypotheses: Mapping[Any, Any] | Iterable[Any],
        *,
        prior: Mapping[Any, float] | Sequence[float] | None = None,
        likelihood: Likelihood | Callable[[Any, Any], float] | None = None,
    ) -> None:
        named = by_name(hypotheses)
        weights = prior_weights(list(named), prior)
        scaled = prior is not None and not math.isclose(weights.sum(), 1)
        with np.errstate(divide="ignore"):
            log_prior = np.log(weights / weights.sum())
        vars(self).update(
            hypotheses=named,
            likelihood=as_likelihood(likelihood),
            notes=(_text.prior_scaled(float(weights.sum())),) * scaled,
            _log_prior=log_prior,
            _log_likelihoods=np.zeros((1, len(named))),
            _consistent=np.ones(len(named), bool),
        )

    def update(self, outcomes: Iterable[Any], *, inputs: Iterable[Any] | None = None) -> "Space":
        """Return the space after some more outcomes, each with its input if it needs one."""
        seen = as_list(outcomes, "outcomes")
        causes = [None] * len(seen) if inputs is None else as_list(inputs, "inputs")
        if len(causes) != len(seen):
            raise LikelierError(f"Got {len(seen)} outcomes, but {len(causes)} inputs. Pair them.")
        if (len(seen) + self.observations) * len(self.hypotheses) > MOST_PAIRS:
            raise LikelierError(
                f"Hypotheses times observations may be {MOST_PAIRS:,} at most. Use fewer."
            )
        logs, consistent = np.empty((len(seen), len(self.hypotheses))), self._consistent.copy()
        for row, (x, outcome) in enumerate(zip(causes, seen, strict=True)):
            for at, prediction in enumerate(self._predictions(x)):
                logs[row, at] = self.likelihood.log_probability(prediction, outcome)
                consistent[at] = consistent[at] and self.likelihood.agrees(prediction, outcome)
        totals = self._log_likelihoods[-1] + logs.cumsum(axis=0)
        _check_survivors(totals + self._log_prior, seen)
        after = copy(self)
        history = np.vstack([self._log_likelihoods, totals])
        vars(after).update(_log_likelihoods=history, _consistent=consistent)
        return after

    @property
    def observations(self) -> int:
        """How many outcomes have been seen."""
        return len(self._log_likelihoods) - 1

    @property
    def prior(self) -> dict[Hashable, float]:
        """P(h) for each hypothesis."""
        return self._by_name(np.exp(self._log_prior))

    @property
    def log_likelihood(self) -> dict[Hashable, float]:
        """The natural logarithm of P(D | h) for each hypothesis."""
        return self._by_name(self._log_likelihoods[-1])

    @property
    def log_evidence(self) -> float:
        """The natural logarithm of P(D), by which whole spaces are compared."""
        return float(logsumexp(self._log_joint))

    @property
    def posterior(self) -> dict[Hashable, float]:
        """P(h | D) for each hypothesis."""
        return self._by_name(softmax(self._log_joint))

    @property
    def history(self) -> dict[Hashable, Floats]:
        """Each hypothesis's prior, and then its posterior after each observation."""
        posteriors = softmax(self._log_prior + self._log_likelihoods, axis=1)
        return dict(zip(self.hypotheses, posteriors.T, strict=True))

    @property
    def map(self) -> Hashable:
        """The hypothesis of greatest P(D | h) P(h). A tie goes to the first by name."""
        return _best(self.hypotheses, self._log_joint)[0]

    @property
    def maximum_likelihood(self) -> Hashable:
        """The hypothesis of greatest P(D | h). A tie goes to the first by name."""
        return _best(self.hypotheses, self._log_likelihoods[-1])[0]

    @property
    def description_length(self) -> dict[Hashable, float]:
        """The bits that optimal codes take to send each hypothesis and then the data."""
        return self._by_name(0 - self._log_joint / math.log(2))

    @property
    def version_space(self) -> tuple[Hashable, ...]:
        """The hypotheses that agree with every outcome."""
        return tuple(name for name, fits in self._by_name(self._consistent).items() if fits)

    def predict(
        self, x: Any = None, *, outcomes: Iterable[Hashable] | None = None
    ) -> dict[Hashable, float]:
        """Return each outcome's probability at an input, averaged over the posterior.

        Name the ``outcomes`` if the likelihood cannot list them.
        """
        votes = list(zip(self._predictions(x), softmax(self._log_joint).tolist(), strict=True))
        if outcomes is None:
            outcomes = (y for prediction, _ in votes for y in self.likelihood.outcomes(prediction))
        log = self.likelihood.log_probability
        return {
            y: math.fsum(weight * math.exp(log(prediction, y)) for prediction, weight in votes)
            for y in dict.fromkeys(outcomes)
        }

    def bayes_optimal(self, x: Any = None, *, outcomes: Iterable[Hashable] | None = None) -> Any:
        """Return the likeliest outcome at an input; under Gaussian noise, the mean."""
        if outcomes is None and isinstance(self.likelihood, GaussianNoise):
            return float(softmax(self._log_joint) @ np.array(self._predictions(x), float))
        shares = self.predict(x, outcomes=outcomes)
        with np.errstate(divide="ignore"):
            return _best(shares, np.log(list(shares.values())))[0]

    def gibbs(self, x: Any = None, *, seed: int | np.random.Generator = 0) -> Any:
        """Return the prediction of one hypothesis, drawn from the posterior.

        Pass one NumPy generator as ``seed`` to draw afresh at each call.
        """
        posterior = self.posterior
        names = sorted(posterior, key=str)
        drawn = np.random.default_rng(seed).choice(len(names), p=[posterior[h] for h in names])
        return self._prediction(names[drawn], x)

    def plot(self) -> Chart:
        """Chart the posterior as the data arrived."""
        return history_chart({str(name): shares for name, shares in self.history.items()})

    def summary(self) -> Section:
        """Rank the hypotheses."""
        columns = ["hypothesis", "prior", "log-likelihood", "bits", "posterior"]
        parts = self.prior, self.log_likelihood, self.description_length, self.posterior
        rows: list[list[Any]] = [[str(h), *(part[h] for part in parts)] for h in self.hypotheses]
        rows.sort(key=lambda row: row[3])
        table = Table("", columns, rows, {"bits": ".2f", "posterior": ".4f"}, bars="posterior")
        figures = [Figure("The posterior as data arrived", self.plot)] * bool(self.observations)
        size = counted(len(self.hypotheses), "hypothesis", "hypotheses")
        title = f"{size} after {counted(self.observations, 'observation')}"
        return Section(title, self._findings(), [table, *figures], self.notes)

    def to_dict(self) -> dict[str, Any]:
        """Return the scores and the winners as JSON-ready data, with names as text."""
        scores = "observations prior log_likelihood description_length posterior log_evidence"
        return {name: plain(getattr(self, name)) for name in scores.split()} | {
            "map": str(self.map),
            "maximum_likelihood": str(self.maximum_likelihood),
            "version_space": [str(name) for name in self.version_space],
            "notes": list(self.notes),
        }

    @property
    def _log_joint(self) -> Floats:
        return np.asarray(self._log_prior + self._log_likelihoods[-1])

    def _by_name(self, values: NDArray[Any]) -> dict[Hashable, Any]:
        return dict(zip(self.hypotheses, values.tolist(), strict=True))

    def _predictions(self, x: Any) -> list[Any]:
        return [self._prediction(name, x) for name in self.hypotheses]

    def _prediction(self, name: Hashable, x: Any) -> Any:
        if not callable(hypothesis := self.hypotheses[name]):
            return hypothesis
        if x is None:
            raise LikelierError(
                f"{name!r} is a function, so it needs an input: give update() its inputs=[...], "
                "and a prediction its x."
            )
        return hypothesis(x)

    def _findings(self) -> list[str]:
        best = _best(self.hypotheses, self._log_joint)
        findings: list[str] = [_text.most_probable(best, self.posterior[best[0]])]
        if not self.observations:
            return findings
        if (fittest := _best(self.hypotheses, self._log_likelihoods[-1])) != best:
            findings.append(_text.maximum_likelihood(fittest))
        if 0 < len(fitting := self.version_space) < len(self.hypotheses):
            findings.append(_text.version_space(fitting))
        return findings


def _best(names: Iterable[Hashable], logs: Floats) -> list[Hashable]:
    top = logs >= logs.max() - _TIE
    return sorted((name for name, is_top in zip(names, top, strict=True) if is_top), key=str)


def _check_survivors(log_joints: Floats, outcomes: Sequence[Any]) -> None:
    tops = log_joints.max(axis=1)
    if len(failed := np.flatnonzero(~np.isfinite(tops))):
        at = int(failed[0])
        which = f"Outcome {at + 1} ({outcomes[at]!r})"
        raise LikelierError(
            f"{which} rules out every hypothesis that was left. Add hypotheses, or allow for "
            "noise, as NoisyLabels does."
            if tops[at] < 0
            else f"{which} has a log-likelihood of {tops[at]}. The likelihood must be finite."
        )
