"""Next week's load in each pool."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from likelier.core import thread_map
from likelier.forecasting import forecast

from ._demand import Demand
from ._erlang import Floats
from ._unusual import DAY, WEEK

DRAWS = 1000
UPPER = 0.975  # the top of a 95% interval
FEWEST_HOURS = 3 * DAY
MOST_FORECAST = {"total": 1, "site": 60, "group": 8}


@dataclass(frozen=True, eq=False)
class Outlook:
    """A forecast of load, in Erlangs.

    Attributes:
        peaks: Draws of next week's busiest sliding interval.
        mean: Next week's load in each interval, if the pool had a forecast of its own.
        upper: Its upper bound.
    """

    peaks: Floats
    mean: Floats | None = None
    upper: Floats | None = None

    @property
    def highest(self) -> float:
        """The upper bound of next week's busiest interval."""
        return float(np.quantile(self.peaks, UPPER))


def look_ahead(demands: Sequence[Demand], seed: int) -> dict[Demand, Outlook]:
    """Forecast the busiest pools, and let the others change in step with them.

    Args:
        demands: The pools of one resource, the busiest first.
        seed: Seeds the sample paths.
    """
    chosen = [
        demand
        for kind, most in MOST_FORECAST.items()
        for demand in [d for d in demands if d.kind == kind and d.busy.erlangs > 0][:most]
    ]
    if not chosen or chosen[0].timeline.ordinary.sum() < FEWEST_HOURS:
        return {}
    found = thread_map(lambda demand: _forecast(demand, seed), chosen, title="Forecasting load")
    own = dict(zip(chosen, found, strict=True))
    change = np.median([np.sort(own[d].peaks) / d.busy.erlangs for d in chosen], axis=0)
    return {d: own[d] if d in own else Outlook(d.busy.erlangs * change) for d in demands}


def _forecast(demand: Demand, seed: int) -> Outlook:
    hourly = demand.hourly()
    ahead = forecast(hourly, horizon=WEEK, seasons=[DAY, WEEK], seed=seed)
    split = demand.within_the_hour()[(len(hourly) + np.arange(WEEK)) % DAY]
    return Outlook(
        peaks=_peaks(ahead.paths(DRAWS).max(axis=1), demand.weekly_peaks(ahead.mean)),
        mean=(ahead.mean[:, None] * split).ravel(),
        upper=(ahead.quantile(UPPER)[:, None] * split).ravel(),
    )


def _peaks(drawn: Floats, past: Floats) -> Floats:
    """Take the spread from the sample paths' peaks, but the centre from past weeks' own.

    A path knows only clock hours, and a model's tails say little about the top of 168 of them.
    The centre is an estimate too, which widens the spread.
    """
    if not len(past) or not (middle := np.median(drawn)):
        return drawn
    peaks: Floats = np.median(past) * (drawn / middle) ** np.sqrt(1 + 1 / len(past))
    return peaks
