"""How long errors last, from how the sums of past errors varied."""

import numpy as np

from .._arrays import Floats
from .copula import growth
from .errors import PastForecasts

# The independent sums at which the past counts for as much as the models' own account.
CREDIBILITY = 3.0
# A variance from n sums understates the next one's: by 2 / n as in Student's t, and by 1 / n for
# the level that was fitted to them.
OPTIMISM = 3.0


def persistent_shares(
    errors: Floats, sizes: Floats, past: PastForecasts, response: Floats, *, shifts: bool
) -> tuple[Floats, Floats]:
    """Mix AR(1) processes into the models' errors, so that sums vary as the past's did.

    This is the variance-time analysis of traffic engineering: the variances of sums over all the
    leads, a quarter of them, a sixteenth and so on are matched by a gamma likelihood.

    Args:
        errors: The past errors.
        sizes: Their usual sizes.
        past: Their origins and leads.
        response: The models' response to a shock.
        shifts: Whether lasting errors tell of shifts in level, of which the models know nothing.
            Their account may then only raise the variance.

    Returns:
        Each process's share of the variance, and its correlation from one step to the next.
    """
    reach = min(int(past.leads.max()) + 1, len(response))
    if reach < 2 or not errors.any():
        return np.zeros(0), np.zeros(0)
    blocks = [size for size in (reach // 4**k for k in range(4)) if size > 1]
    memories = np.r_[0, np.exp(-np.array([16, 2, 0.25]) / reach)]
    # A row for each length of sum, of the variance that it would have under each process alone.
    inflation = np.array([_inflation(response[:size], memories) for size in blocks])
    seen = np.array([_seen_inflation(errors, sizes, past, size) for size in blocks])
    counts = (np.ptp(past.steps) + 1) / np.array(blocks)
    shrunk = seen + (inflation[:, 0] - seen) * CREDIBILITY / (counts + CREDIBILITY)
    seen = np.maximum(seen, shrunk) * (1 + OPTIMISM / counts) if shifts else shrunk
    shares = np.r_[0.6, np.full(len(memories), 0.1)]
    inflation, seen = np.vstack([inflation, np.ones(len(shares))]), np.r_[seen, 1]
    for _ in range(200):
        fitted = inflation @ shares
        shares *= (seen / fitted**2) @ inflation / ((1 / fitted) @ inflation)
    return shares[1:] / shares.sum(), memories


def _inflation(response: Floats, memories: Floats) -> Floats:
    """Give a sum's variance over that of independent steps: the models', then each process's."""
    size = len(response)
    carried, lags = np.convolve(response, 1 / growth(response)[::-1])[:size], np.arange(1, size)
    inflation: Floats = np.r_[
        carried @ carried, size + 2 * memories[:, None] ** lags @ (size - lags)
    ]
    return inflation / size


def _seen_inflation(errors: Floats, sizes: Floats, past: PastForecasts, size: int) -> float:
    """Measure the same by the mean correlation of the pairs within a sum, which allows for gaps."""
    starts = np.diff(past.steps - past.leads, prepend=0) | np.diff(past.leads // size, prepend=0)
    groups, weights = np.cumsum(starts != 0), np.sqrt(past.recency)

    def pairs(values: Floats) -> float:
        sums = np.bincount(groups, weights * values)
        return float(sums @ sums / (past.recency @ values**2 + 1e-300) - 1)

    return max(1 + (size - 1) * pairs(errors) / max(pairs(sizes), 1e-9), 0.1)
