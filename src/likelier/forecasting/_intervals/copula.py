"""How the errors of one forecast's steps move together."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from likelier.core import plain

from .._arrays import Floats
from .._input.series import numbers


@dataclass(frozen=True)
class Copula:
    """A Gaussian copula: shocks as the models carry them on, plus Gauss-Markov processes.

    Attributes:
        response: How a shock carries into the following steps.
        shares: A row for each process, of its share in each step's variance.
        memories: Likewise, its correlation with the step before.
    """

    response: Floats
    shares: Floats = field(default_factory=lambda: np.zeros((0, 1)))
    memories: Floats = field(default_factory=lambda: np.zeros((0, 1)))

    def scores(self, n: int, seed: int) -> Floats:
        """Draw ``n`` rows of standard normal scores."""
        steps, rng = len(self.response), np.random.default_rng(seed)
        scores, response = rng.standard_normal((n, steps)), np.trim_zeros(self.response, "b")
        size = 1 << (steps + len(response)).bit_length()
        scores = np.fft.irfft(np.fft.rfft(scores, size) * np.fft.rfft(response, size))[:, :steps]
        scores *= np.sqrt(np.maximum(1 - self.shares.sum(axis=0), 0)) / growth(self.response)
        for share, memory in zip(self.shares, self.memories, strict=True):
            process = rng.standard_normal((steps, n))
            process[1:] *= np.sqrt(1 - memory[1:, None] ** 2)
            for step in (np.flatnonzero(memory[1:] * share[1:]) + 1).tolist():
                process[step] += memory[step] * process[step - 1]
            scores += np.sqrt(share) * process.T
        return scores

    def after(self, steps: int) -> Self:
        """Leave out the first steps."""
        processes = (self.shares[:, steps:], self.memories[:, steps:]) if len(self.shares) else ()
        return type(self)(self.response[: len(self.response) - steps], *processes)

    def to_state(self) -> dict[str, Any]:
        """Return the copula as strict JSON."""
        return dict(plain(self))

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a saved copula."""
        response = numbers(state["response"], "the response")
        both = np.array([state["shares"], state["memories"]], float).reshape(2, -1, len(response))
        if not (np.isfinite(response).all() and response[0] and ((both >= 0) & (both <= 1)).all()):
            raise ValueError("its copula is out of range")
        return cls(response, *both) if both.size else cls(response)


def growth(response: Floats) -> Floats:
    """Return the deviation at each lead of a process with this response to unit shocks."""
    return np.sqrt(np.cumsum(response**2))
