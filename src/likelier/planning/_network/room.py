"""How much more load a network's channels in place can take, as a whole."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from likelier.planning._capacity import Need, Room
from likelier.planning._outlook import Span

_PRECISION = 1.01


def network_room(
    needs: Sequence[Need], carries: Callable[[float], bool], replayed: float, span: Span
) -> Room:
    """Find the load at which the replay first fails, unless a site fails sooner by the formula.

    Args:
        needs: The sites, of which some have known channels.
        carries: Whether the replay meets its grades at a load, summed over the sites.
        replayed: The load of the real calls, below which the replay is never taken.
        span: The time ahead.
    """
    alone = Room.least(need.room(span) for need in needs)
    if alone.headroom is None:
        return alone
    busy = max(sum(need.demand.busy.erlangs for need in needs), replayed)
    # As in the plan, each site counts with the highest peak that it has reached.
    courses = np.maximum.accumulate([need.courses for need in needs], axis=-1).sum(axis=0)
    planned = max(courses[0][-1] if len(courses) else busy, replayed)
    if not carries(replayed):
        most = 0.0
    elif not carries(planned):
        most = _highest(carries, replayed, planned)
    else:
        ceiling = max(busy * (1 + alone.headroom), courses.max(initial=planned))
        most = _highest(carries, planned, _PRECISION * ceiling)
    return Room.least([alone, Room.under(most, busy, list(courses), span)])


def _highest(carries: Callable[[float], bool], low: float, high: float) -> float:
    """Bisect between a load that is carried and one that need not be."""
    if carries(high):
        return high
    while high > _PRECISION * low:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if carries(middle) else (low, middle)
    return low
