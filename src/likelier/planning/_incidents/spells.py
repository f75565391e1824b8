"""Finding the spells in which hourly calls stray far from those of other weeks.

Each window of a few hours is held against the median of the same window in the nearest other
weeks, scaled to the level of the days around it, so that a lasting change is not an incident.
The difference is measured on a scale where negative binomial counts have unit variance
(Anscombe 1948), with the overdispersion fitted to the bulk of the windows.
"""

import warnings
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from likelier.planning._queues import Floats
from likelier.planning._units import HOURS_A_DAY, HOURS_A_WEEK

FEWEST_OTHER_WEEKS = 3
_NEAREST_WEEKS = 8
_WINDOWS = (1, 3, 6, 12, 24)
_LEAST_SCORE = 4.5  # chance alone gets there about once in ten years of hours
_LEAST_RATIO = 1.5
_FEWEST_CALLS = 15
_EDGE_SCORE = 1.0


@dataclass(frozen=True)
class Spell:
    """The hours from ``first`` up to ``stop``, with their calls and the usual number."""

    first: int
    stop: int
    calls: float
    usual: float

    @property
    def matters(self) -> bool:
        """Whether the spell as a whole is a quarter, and a few calls, off the usual."""
        fewer, more = sorted((self.calls, self.usual))
        return more > 1.25 * fewer and more - fewer >= _FEWEST_CALLS


def unusual_spells(calls: Floats) -> list[Spell]:
    """Find the spells of a series of hourly calls, in which NaN is a missing hour."""
    if len(calls) <= FEWEST_OTHER_WEEKS * HOURS_A_WEEK:
        return []
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # medians of all NaN
        level = _level(calls)
        windows = {width: _compare(calls, level, width) for width in _WINDOWS}
    suspects = sorted(
        (-abs(score[first]), first, width, np.sign(score[first]))
        for width, (_, score, ratio) in windows.items()
        for first in np.flatnonzero(
            (np.abs(score) > _LEAST_SCORE) & (ratio > _LEAST_RATIO)
        ).tolist()
    )
    usual, hourly_score, _ = windows[1]
    usual[np.isnan(calls)] = np.nan
    sign = np.zeros(len(calls))
    for _, first, width, direction in suspects:
        if not sign[first : first + width].any():
            sign[_fit_edges(hourly_score * direction, first, first + width)] = direction
    edges = np.flatnonzero(np.diff(sign, prepend=0, append=0))
    spells = (
        Spell(first, stop, *np.nansum([calls[first:stop], usual[first:stop]], axis=1).tolist())
        for first, stop in pairwise(edges.tolist())
        if sign[first]
    )
    return [spell for spell in spells if spell.matters]


def usual_calls(calls: Floats) -> Floats:
    """Give what each hour usually has, at the level of its days; NaN if the log is too short."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        level = _level(calls)
        return _in_other_weeks(calls / level) * level


def _compare(calls: Floats, level: Floats, width: int) -> tuple[Floats, Floats, Floats]:
    """Give each window's usual calls, its score, and how many times too high or low it is."""
    seen = sliding_window_view(calls, width).sum(axis=1)
    usual = _in_other_weeks(seen / level[: len(seen)]) * level[: len(seen)]
    dispersions = np.geomspace(1e-5, 10, 61)[:, None]
    scores = _stabilised(seen, dispersions) - _stabilised(usual, dispersions)
    # A normal score is within 1.645 nine times in ten. Hours that are always silent tell nothing.
    telling = (seen + usual > 0) & np.isfinite(usual)
    spread = np.quantile(np.abs(scores[:, telling]), 0.9, axis=1) if telling.any() else np.zeros(1)
    score = scores[min(int((spread > 1.645).sum()), len(scores) - 1)]
    return usual, score, np.maximum(seen, usual) / np.minimum(seen, usual)


def _stabilised(counts: Floats, dispersion: Floats) -> Floats:
    return np.asarray(2 * np.arcsinh(np.sqrt(dispersion * (counts + 3 / 8))) / np.sqrt(dispersion))


def _in_other_weeks(series: Floats) -> Floats:
    """Give the median of each hour's values in the nearest other weeks."""
    if len(series) <= FEWEST_OTHER_WEEKS * HOURS_A_WEEK:
        return np.full(len(series), np.nan)
    weeks = np.pad(series, (0, -len(series) % HOURS_A_WEEK), constant_values=np.nan).reshape(
        -1, HOURS_A_WEEK
    )
    numbers = np.arange(len(weeks))
    nearest = np.argsort(np.abs(numbers - numbers[:, None]), kind="stable")
    # Gaps sort last. NumPy's nanmedian takes ten times as long.
    others = np.sort(weeks[nearest[:, 1 : _NEAREST_WEEKS + 1]], axis=1)
    known = np.isfinite(others).sum(axis=1, keepdims=True)
    middle = np.take_along_axis(others, np.hstack([known - 1, known]) // 2, axis=1)
    medians = np.where(known[:, 0] >= FEWEST_OTHER_WEEKS, middle.mean(axis=1), np.nan)
    return medians.ravel()[: len(series)]


def _level(calls: Floats) -> Floats:
    """Tell how busy the seven days around each hour are, against the weeks around them."""
    days = np.arange(len(calls)) // HOURS_A_DAY
    usual = _in_other_weeks(calls)
    known = np.isfinite(calls + usual)
    seen, expected = (np.bincount(days, np.where(known, side, 0)) for side in (calls, usual))
    ratios = np.pad(np.where(expected > 0, seen / expected, np.nan), 3, constant_values=np.nan)
    level: Floats = np.nanmedian(sliding_window_view(ratios, 7), axis=1)[days]
    return np.where(level > 0, level, 1.0)


def _fit_edges(score: Floats, first: int, stop: int) -> slice:
    """Find the run of hours, around a window's most unusual one, that stands out most in sum."""
    excess = np.nan_to_num(score) - _EDGE_SCORE
    peak = first + np.argmax(excess[first:stop])
    before = np.r_[0, np.cumsum(excess)]
    return slice(np.argmin(before[: peak + 1]), peak + 1 + np.argmax(before[peak + 1 :]))
