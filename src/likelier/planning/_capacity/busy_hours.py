"""The loads for which a network is sized by the standards, in place of its highest hour.

Of a month's daily peaks, the fourth highest is the normal load, and the second highest the high
load. This follows ITU-T's Recommendations E.492 and E.500 (1998). Earlier editions of E.500 average
the busy hours of several days instead.
"""

from datetime import datetime
from typing import NamedTuple

import numpy as np

from likelier.planning._demand import Demand
from likelier.planning._queues import Floats
from likelier.planning._units import HOURS_A_DAY, SLOT, SLOTS_AN_HOUR

_SLOTS_A_DAY = HOURS_A_DAY * SLOTS_AN_HOUR
_MONTH_DAYS, _FEWEST_MONTH_DAYS = 30, 28
_NORMAL_RANK, _HIGH_RANK = 4, 2
_WORKING_DAYS, _FEWEST_DAYS = 5, 2


class BusyHours(NamedTuple):
    """Loads in Erlangs, of the log's last 30 days; ``None`` where it is too short for one.

    Attributes:
        consistent_start: The time of day at which the time-consistent busy hour begins: the
            interval with the highest mean load on the five busiest days of the week.
        consistent_erlangs: That mean.
    """

    consistent_start: str | None = None
    consistent_erlangs: float | None = None
    e500_normal_erlangs: float | None = None
    e500_high_erlangs: float | None = None


def busy_hours(demand: Demand) -> BusyHours:
    """Find a pool's standard loads, outside its incidents."""
    days = _by_day(demand)[-_MONTH_DAYS:]
    known = np.isfinite(days)
    if known.any(axis=1).sum() < _FEWEST_DAYS or not (days > 0).any():
        return BusyHours()
    loads, weekday = np.nan_to_num(days), np.arange(len(days)) % 7
    totals, counts = (np.bincount(weekday, side.sum(axis=1)) for side in (loads, known))
    busiest = np.argsort(-totals / np.maximum(counts, 1), kind="stable")[:_WORKING_DAYS]
    working = np.isin(weekday, busiest)
    means = loads[working].sum(axis=0) / np.maximum(known[working].sum(axis=0), 1)
    slot = int(means.round(9).argmax())
    found = BusyHours(f"{datetime.min + slot * SLOT:%H:%M}", float(means[slot]))
    if len(days) < _FEWEST_MONTH_DAYS:
        return found
    normal, high = np.sort(loads.max(axis=1))[[-_NORMAL_RANK, -_HIGH_RANK]].tolist()
    return found._replace(e500_normal_erlangs=normal, e500_high_erlangs=high)


def _by_day(demand: Demand) -> Floats:
    """Give days by slots: the load of the interval that begins then, or NaN if it is unusual."""
    timeline = demand.timeline
    unusual = ~timeline.ordinary.repeat(SLOTS_AN_HOUR)
    touched = np.convolve(unusual, np.ones(timeline.width), "valid") > 0
    loads = np.where(touched, np.nan, demand.sliding(surges=True)[: len(touched)])
    before = timeline.start.hour * SLOTS_AN_HOUR
    padding = before, -(before + len(loads)) % _SLOTS_A_DAY
    return np.pad(loads, padding, constant_values=np.nan).reshape(-1, _SLOTS_A_DAY)
