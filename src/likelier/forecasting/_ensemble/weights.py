"""The members' weights, from their past errors."""

import math
from collections.abc import Sequence

import numpy as np

from .._arrays import Floats
from .._intervals.errors import PastForecasts
from .member import Member

# The power of the inverse error, over the root of the number of outcomes.
SHARPNESS, NOISY_SHARPNESS = 0.4, 1.0
# The power between the two groups is 1 at so many outcomes, and grows as their square to a limit.
OUTCOMES_A_POWER, MOST_POWER = 50.0, 10.0
# The outcomes at which a band of leads' own errors count for as much as those of all leads.
LEAD_CREDIBILITY = 30.0


def weigh(errors: Floats, past: PastForecasts, members: Sequence[Member], *, noisy: bool) -> Floats:
    """Give each member a weight at each lead: a power of its inverse error (Stock and Watson 2004).

    The power grows with the root of the outcomes seen, as the precision of their mean does. Where
    noise is most of the error, models differ by little, so the weights are sharper and follow the
    recent past. Errors are raised, as in AIC, for the coefficients fitted. Even so, members whose
    errors are in-sample are flattered, so they compete with the others only as a group, and gently.
    """
    evidence = len(past.outcomes)
    # Absolute errors would reward a forecast of zero for a series that is mostly zero.
    order = 2 if noisy and np.median(past.actual) < 2 else 1
    losses = np.nan_to_num(np.abs(errors) ** order, nan=1e300, posinf=1e300)
    counts = past.recency if noisy else np.ones(len(past.leads))
    # Leads are banded by powers of four. Errors at a long lead overlap, so they count for less.
    places = np.log2(np.arange(past.leads.max() + 1) + 1) / 2
    bands = np.eye(int(places[-1]) + 1)[places.astype(np.int64)[past.leads]] * counts[:, None]
    own, overall = losses @ bands + 1e-300, losses @ counts + 1e-300
    seen = bands.sum(axis=0) / 4.0 ** np.arange(bands.shape[1]) / 3
    trust = seen / (seen + LEAD_CREDIBILITY)
    logs = (trust * np.log(own) + (1 - trust) * np.log(overall)[:, None]) / order
    logs += np.log1p(2 * np.array([[member.size] for member in members]) / evidence)
    power = (NOISY_SHARPNESS if noisy else SHARPNESS) * math.sqrt(evidence)
    weights, flattered = np.zeros_like(logs), np.array([member.in_sample for member in members])
    for group in (x for x in (flattered, ~flattered) if x.any()):
        best = logs[group].min(axis=0)
        within = np.exp(power * (best - logs[group]))
        share = np.exp(
            min(MOST_POWER, (evidence / OUTCOMES_A_POWER) ** 2) * (logs.min(axis=0) - best)
        )
        weights[group] = share * within / within.sum(axis=0)
    middles = np.arange(bands.shape[1]) + 0.5
    return np.array([np.interp(places, middles, row) for row in weights / weights.sum(axis=0)])


def as_means(
    before: Floats, ahead: Floats, past: PastForecasts, rooted: Sequence[bool]
) -> tuple[Floats, Floats]:
    """Add to each squared forecast of a root the variance that squaring loses."""
    # That variance depends on the level: it is nothing where the series is always zero.
    order, count = np.argsort(before.mean(axis=0)), min(max(len(past.outcomes) // 100, 1), 6)
    firsts = np.arange(count) * len(order) // count
    sizes, roots = np.diff(firsts, append=len(order)), np.sqrt(past.actual[order])
    before, ahead = before.copy(), ahead.copy()
    for row in np.flatnonzero(rooted):
        ranked = before[row].take(order)
        levels = np.sort(np.add.reduceat(ranked, firsts) / sizes)
        lost = np.add.reduceat((roots - np.sqrt(ranked)) ** 2, firsts) / sizes
        ahead[row] += np.interp(ahead[row], levels, lost)
        before[row] += np.interp(before[row], levels, lost)
    return before, ahead
