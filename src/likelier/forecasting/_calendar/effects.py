"""How much each special day multiplies a series by.

The effects are regressors in the structural model of daily totals. A day's effect on the logarithm
is a constant, plus a share of the way down to the quietest weekday, so it differs where it falls on
a quiet day. Both coefficients are the sum of one for the day's role and one for its own event. An
event that was never seen thus gets its role's effect, and the wider variance that goes with that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._arrays import Floats
from .._structural.model import Regressors, StructuralModel, weekday_medians
from .special_days import Role, SpecialDay


class _Prior(NamedTuple):
    """The share of the way to the quietest weekday that is expected, and the effects' spread."""

    share: float
    spread: float


_PRIORS: dict[Role, _Prior] = {
    "holiday": _Prior(0.8, 1.0),
    "bridge": _Prior(0.1, 0.6),
    "eve": _Prior(0.0, 0.35),
    "after": _Prior(0.0, 0.35),
    "later": _Prior(0.0, 0.2),
    "date": _Prior(0.0, 1.0),
}
_SHARE_SPREAD = 0.3
# One occurrence of an event strays from the next by this part of the spread among events.
STRAY = 0.3
_YEARS_USED = 12

Coefficients = Mapping[tuple[str, str], tuple[float, float]]


@dataclass(frozen=True)
class Effects:
    """The effects on the logarithm of each day's total.

    Attributes:
        scores: The standardised one-step errors of the past days.
        loglik: How well those forecasts did.
        coefficients: The constant and the share, for each role (with no event) and each event
            that the series has seen.
        borrowed: Those that other series gave as the prior.
    """

    means: Floats
    variances: Floats
    scores: Floats
    loglik: float
    coefficients: Coefficients
    borrowed: Coefficients


def estimate_effects(
    model: StructuralModel,
    totals: Floats,
    special: Sequence[tuple[int, SpecialDay]],
    count: int,
    borrowed: Coefficients,
) -> Effects:
    """Estimate the effects on ``count`` days, of which the first have these totals.

    ``borrowed`` coefficients, from other series, take the place of the priors' means.
    """
    keys = sorted({key for _, day in special for key in _keys(day)})
    column = {key: 2 * at for at, key in enumerate(keys)}
    depths = _depths(model, totals, count)
    constant = _spreads(model, totals, depths, special)
    design, stray = np.zeros((count, 2 * len(keys))), np.zeros(count)
    for at, day in special:
        if day.role != "date":
            share = _PRIORS[day.role].spread * _SHARE_SPREAD * depths[at]
            stray[at] = STRAY**2 * (constant[day] + share**2)
        for key in _keys(day):
            design[at, column[key] : column[key] + 2] = 1, depths[at]
    mean, variance = np.zeros((2, len(keys), 2))
    for at, (role, event) in enumerate(keys):
        share, spread = _PRIORS[role]
        mean[at] = borrowed.get((role, event), (0, 0 if event else share))
        variance[at] = constant[role, event], (spread * _SHARE_SPREAD) ** 2
    past = np.arange(max(len(totals) // model.week - 52 * _YEARS_USED, 0) * model.week, len(totals))
    extra = Regressors(design[past], mean.ravel(), variance.ravel(), stray[past])
    found = model.filter(np.log(totals[past] + model.offset), model.design(past), extra)
    own = slice(len(found.state) - design.shape[1], None)
    days, variances = sorted(dict(special)), stray.copy()
    variances[days] += (design[days] @ found.covariance[own, own] * design[days]).sum(axis=1)
    learnt = {key for at, day in special if at < len(totals) for key in _keys(day)}
    pairs = found.state[own].reshape(-1, 2).tolist()
    return Effects(
        means=design @ found.state[own],
        variances=variances,
        scores=np.r_[np.full(past[0], np.nan), found.scores],
        loglik=found.loglik,
        coefficients={
            key: (a, b) for key, (a, b) in zip(keys, pairs, strict=True) if key in learnt
        },
        borrowed=borrowed,
    )


def _spreads(
    model: StructuralModel,
    totals: Floats,
    depths: Floats,
    special: Sequence[tuple[int, SpecialDay]],
) -> dict[tuple[Role, str], float]:
    """Give each constant's prior variance, by empirical Bayes.

    It is at least that of the noise and of a part of the week's swing. It is more where the past
    days of that role stood further from the same weekday in the weeks around them.
    """
    logs = np.pad(np.log(totals + model.offset), 3 * model.week, constant_values=np.nan)
    departures: dict[tuple[Role, str], list[float]] = {}
    for at, day in special:
        around = logs[at :: model.week][:7].tolist() if at < len(totals) else []
        if len(known := sorted(x for x in around if x == x)) > 2 and around[3] == around[3]:
            usual = known[len(known) // 2] + _PRIORS[day.role].share * depths[at]
            departures.setdefault(_keys(day)[-1], []).append(around[3] - usual)
    least, variances = model.scale + (_SHARE_SPREAD * np.ptp(depths) / 2) ** 2, {}
    for day in {day for _, day in special}:
        floor, seen = _PRIORS[day.role].spread ** 2 * least, departures.get(_keys(day)[-1], [0.0])
        mean, variance = float(np.mean(seen)), max(float(np.var(seen)) - 2 * model.scale, 0)
        variances[day.role, day.event] = max(floor, variance + (STRAY * mean) ** 2)
        variances[_keys(day)[-1]] = max(floor, mean**2)
    return variances


def _depths(model: StructuralModel, totals: Floats, count: int) -> Floats:
    """Give each day's way down to the quietest weekday, as it was in that day's year."""
    year, logs = 52 * model.week, np.log(totals + model.offset)
    levels = np.resize(model.weekdays, count)
    depths = levels.min() - levels if count >= model.week else np.zeros(count)
    for end in range(len(totals), year, -year):
        first = (end - year) // model.week * model.week
        if not np.isnan(logs[first:end]).all():
            own = weekday_medians(logs[first:end], model.week)
            stop = end if end < len(totals) else count
            depths[:stop] = np.resize(own.min() - own, stop)
    return depths


def _keys(day: SpecialDay) -> list[tuple[Role, str]]:
    """Name the coefficients that act on a day. Recurring dates have nothing in common."""
    return [(day.role, day.event)] + [(day.role, "")] * (day.role != "date")
