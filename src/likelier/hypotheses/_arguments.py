"""Checking what a user hands to a hypothesis space."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likelier.core import LikelierError, counted, listed, plain

from ._likelihoods import FromFunction, Likelihood, NoiseFree


def as_list(values: Iterable[Any], what: str) -> list[Any]:
    """Take a list of values, where one bare value would be a slip."""
    if not isinstance(values, Iterable) or isinstance(values, str | Mapping):
        raise LikelierError(f"{what} must be a list, even of one, but got {values!r}.")
    return list(values)


def by_name(hypotheses: Mapping[Any, Any] | Iterable[Any]) -> dict[Hashable, Any]:
    """Name the hypotheses. Names must differ as text too, for charts and JSON."""
    if isinstance(hypotheses, Mapping):
        pairs = list(hypotheses.items())
    else:
        pairs = [(getattr(h, "__name__", plain(h)), h) for h in as_list(hypotheses, "hypotheses")]
        pairs = [(name if isinstance(name, Hashable) else str(h), h) for name, h in pairs]
    if (
        not pairs
        or len({str(name) for name, _ in pairs}) < len(pairs)
        or len(dict(pairs)) < len(pairs)
    ):
        raise LikelierError("Give one or more hypotheses with distinct names, as a dict by name.")
    return dict(pairs)


def prior_weights(
    names: Sequence[Hashable], prior: Mapping[Any, float] | Sequence[float] | None
) -> NDArray[np.float64]:
    """Return a weight for each name, in the names' order."""
    if isinstance(prior, Mapping):
        if odd := sorted(map(repr, set(names) ^ prior.keys())):
            raise LikelierError(
                f"The prior and the hypotheses differ in {listed(odd, most=5)}. Weigh each once."
            )
        prior = [prior[name] for name in names]
    try:
        weights = np.ones(len(names)) if prior is None else np.array(prior, float)
    except (TypeError, ValueError) as error:
        raise LikelierError(f"The prior must hold numbers: {error}.") from error
    if weights.shape != (len(names),) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise LikelierError(
            f"The prior needs {counted(len(names), 'weight')}, none negative and not all zero, "
            f"but is {np.array2string(weights, threshold=10)}."
        )
    return weights


def as_likelihood(likelihood: Likelihood | Callable[[Any, Any], float] | None) -> Likelihood:
    """Take a likelihood, a plain function, or none for noise-free labels."""
    if likelihood is None or isinstance(likelihood, Likelihood):
        return likelihood or NoiseFree()
    if isinstance(likelihood, type) or not callable(likelihood):
        raise LikelierError(
            f"Expected a likelihood such as NoisyLabels(0.1), or a function, but got {likelihood}."
        )
    return FromFunction(likelihood)
