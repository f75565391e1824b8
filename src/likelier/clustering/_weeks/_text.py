"""A weekly pattern in words."""

from collections.abc import Iterator

import numpy as np

from likelier.core import listed, percent
from likelier.distributions import Floats

_PARTS = {"night": 0, "morning": 6, "afternoon": 12, "evening": 18}
_FRIDAY, _SATURDAY = 4, 5
_EARLY_WEEKEND = 0.75
_BUSY = 0.7
_STEADY = 0.45
_NOTABLE_SHARE = 0.04


def describe_week(patterns: Floats, cluster: int) -> str:
    """Say when a cluster is busy, and how it differs from the others, to follow "It is".

    Args:
        patterns: Clusters by the 168 hours from Monday, with NaN in those that were not seen.
        cluster: The row to describe.

    Example:
        >>> office = np.concatenate([np.tile([0.0] * 9 + [8] * 8 + [0] * 7, 5), np.zeros(48)])
        >>> describe_week(office[None], 0)
        'busiest from 09:00 to 17:00, and all but silent at weekends'
    """
    own = patterns[cluster].reshape(7, 24)
    if not np.nansum(own):
        return "without calls in any whole hour"
    words = ", and ".join([_peaks(_mean_day(own)), *_weekend(own)])
    others = np.delete(patterns, cluster, axis=0).sum(axis=0).reshape(7, 24)
    return "; ".join([words, *_contrast(_mean_day(own), _mean_day(others))])


def _mean_day(days: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        day: Floats = np.nansum(days, axis=0) / np.isfinite(days).sum(axis=0)
    return day


def _peaks(day: Floats) -> str:
    """Name the one or two stretches of the day that come near its peak."""
    low, high = np.nanmin(day), np.nanmax(day)
    if low >= _STEADY * high:
        return "active around the clock" if np.isfinite(day).all() else "active throughout"
    busy = day >= low + _BUSY * (high - low)
    busy |= np.roll(busy, 1) & np.roll(busy, -1)
    runs = []
    for first in np.flatnonzero(busy & ~np.roll(busy, 1)).tolist():
        length = int(np.roll(busy, -first).argmin())
        runs.append((float(np.nansum(np.roll(day, -first)[:length])), first, first + length))
    chosen = sorted(run[1:] for run in sorted(runs)[-2:])
    spans = [f"from {first:02}:00 to {(last - 1) % 24 + 1:02}:00" for first, last in chosen]
    return f"busiest {listed(spans)}" if spans else "active in most hours"


def _weekend(days: Floats) -> Iterator[str]:
    """Compare the weekend with the other days. It is Friday and Saturday if they stand out more."""
    when, rest, ratio = "at weekends", "Monday to Friday", _two_days_ratio(days, _SATURDAY)
    if (early := _two_days_ratio(days, _FRIDAY)) < _EARLY_WEEKEND * min(ratio, 1 / (ratio or 1)):
        when, rest, ratio = "on Fridays and Saturdays", "Sunday to Thursday", early
    if ratio < 0.05:
        yield f"all but silent {when}"
    elif ratio < 0.85:
        yield f"quieter {when} ({percent(ratio)} of a day's calls from {rest})"
    elif ratio > 20:
        yield f"all but silent from {rest}"
    elif ratio > 1.15:
        yield f"busier {when} ({ratio:.1f} times a day's calls from {rest})"


def _two_days_ratio(days: Floats, first: int) -> float:
    """Divide the calls of two days by those of the rest, in the hours seen on both; 1 if few."""
    these, rest = map(_mean_day, np.split(np.roll(days, -first, axis=0), [2]))
    both = np.isfinite(these + rest)
    if both.sum() < 12 or not (these + rest)[both].any():
        return 1.0
    with np.errstate(divide="ignore"):
        return float(these[both].sum() / rest[both].sum())


def _contrast(own: Floats, others: Floats) -> Iterator[str]:
    """Name the quarter of the day in which the cluster's share most exceeds the others'."""
    if not np.nansum(others):
        return
    mine, theirs = (np.nansum(day.reshape(4, 6), axis=1) / np.nansum(day) for day in (own, others))
    at = int((mine - theirs).argmax())
    if mine[at] - theirs[at] >= _NOTABLE_SHARE:
        part, first = list(_PARTS.items())[at]
        yield (
            f"the {part} ({first:02}:00 to {first + 6:02}:00) has {percent(mine[at])} of its "
            f"calls, against {percent(theirs[at])} elsewhere"
        )
