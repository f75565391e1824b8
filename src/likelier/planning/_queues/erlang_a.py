"""Palm's Erlang A, or M/M/n+M: a call waits until it is served or its patience runs out.

The letters are those of Mandelbaum and Zeltyn, "Service engineering in action: the Palm/Erlang-A
queue" (2007). With time counted in mean patiences, calls arrive at the rate ``y`` and the busy
servers finish at the rate ``x``. The states in which all servers are busy weigh ``A(x, y)`` times
as much as the first of them, where the queue is empty.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import special

from .erlang_b import blocking
from .model import Floats, Integers


class _Rates(NamedTuple):
    x: Floats
    y: Floats
    busy: Floats
    log_a: Floats


@dataclass(frozen=True)
class ErlangA:
    """The queue model of call centres, whose callers have a mean ``patience`` in seconds."""

    patience: float
    name: ClassVar[str] = "Erlang A"
    queues: ClassVar[bool] = True

    def busy(self, servers: Integers, erlangs: Floats, holding: Floats) -> Floats:
        return self._rates(servers, erlangs, holding).busy

    def lost(self, servers: Integers, erlangs: Floats, holding: Floats) -> Floats:
        rates = self._rates(servers, erlangs, holding)
        lost: Floats = rates.busy * (1 - _served_after(rates, 0.0))
        return lost

    def level(self, servers: Integers, erlangs: Floats, holding: Floats, wait: float) -> Floats:
        rates = self._rates(servers, erlangs, holding)
        in_time = _served_after(rates, 0.0) - _served_after(rates, wait / self.patience)
        level: Floats = np.clip(1 - rates.busy * (1 - in_time), 0, 1)
        return level

    def mean_wait(self, servers: Integers, erlangs: Floats, holding: Floats) -> Floats:
        x, y, busy, _ = rates = self._rates(servers, erlangs, holding)
        # A(x + 1, y) / (x + 1) is the Laplace transform, in x, of the waits of the calls that
        # queue and are served. The slope of its logarithm is therefore their mean.
        step = 1e-3 * np.sqrt(x + 1)
        mean = 1 / (x + 1) + (_log_a(x + 1 - step, y) - _log_a(x + 1 + step, y)) / (2 * step)
        queued = busy * _served_after(rates, 0.0)
        served = 1 - busy + queued
        waits: Floats = np.full(x.shape, np.inf)
        np.divide(queued * mean * self.patience, served, out=waits, where=served > 0)
        return waits

    def _rates(self, servers: Integers, erlangs: Floats, holding: Floats) -> _Rates:
        x, y = (np.asarray(rate * self.patience / holding) for rate in (servers, erlangs))
        log_a = _log_a(x, y)
        return _Rates(x, y, special.expit(special.logit(blocking(servers, erlangs)) + log_a), log_a)


def _served_after(rates: _Rates, t: float) -> Floats:
    """Give the share of the calls that queue which are served after more than ``t`` patiences."""
    x, y, _, log_a = rates
    log_tail = -y * np.expm1(-t) - (x + 1) * t + _log_a(x + 1, y * np.exp(-t))
    share: Floats = x / (x + 1) * np.exp(log_tail - log_a)
    return share


def _log_a(x: Floats, y: Floats) -> Floats:
    """Give the logarithm of A(x, y) = 1 + y / (x + 1) + y² / ((x + 1)(x + 2)) + ...

    The series overflows under a heavy load, and the incomplete gamma function that equals it
    underflows under a light one, so each takes its side.
    """
    x, y = np.asarray(x), np.asarray(y)
    log_a, light = np.empty(x.shape), y <= x
    log_a[light] = np.log(special.hyp1f1(1, x[light] + 1, y[light]))
    x, y = x[~light], y[~light]
    log_a[~light] = np.log(special.gammainc(x, y)) + special.gammaln(x + 1) + y - x * np.log(y)
    return log_a
