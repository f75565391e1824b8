"""The automatic method: adjust for the calendar, mix some models, and calibrate the mix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ._arrays import Floats, Integers
from ._calendar.adjustment import Adjustment
from ._calendar.effects import Coefficients
from ._ensemble.combination import Ensemble, PointForecast
from ._ensemble.member import Member
from ._ensemble.search import search
from ._ensemble.top_down import TopDown
from ._input.holidays import Holidays
from ._input.series import Series
from ._intervals.calibration import Calibration
from ._structural.model import assumed_drift

_WEEKS_SHOWN = 4  # the furthest that the calendar benchmark finds the models' own intervals to hold


@dataclass(frozen=True)
class Context:
    """What is known of a series besides its values.

    Attributes:
        growth: A yearly rate of growth, if it is not to be estimated.
        effects: The holidays' effects on other series.
        index: The other series' seasonal index, from this one's first step.
    """

    holidays: Holidays = field(default_factory=Holidays)
    growth: float | None = None
    effects: Coefficients = field(default_factory=dict)
    index: Floats | None = None

    def adjustment(self, series: Series, seasons: tuple[float, ...], steps: int) -> Adjustment:
        """Learn what the calendar does to a series, and lay that over ``steps`` steps."""
        hours = Adjustment.of_hours(series, seasons, steps)
        # The year is too long a season to be listed for steps within the day.
        yearly = bool(hours.days and (hours.days.size > 1 or max(seasons, default=0) > 250))
        days = hours.with_days(series, self.holidays, yearly=yearly, borrowed=self.effects)
        return days.with_growth(series, self.growth)

    def to_state(self) -> dict[str, Any]:
        """Return the context as strict JSON."""
        effects = [[*name, *pair] for name, pair in self.effects.items()]
        return {"holidays": self.holidays.to_state(), "effects": effects}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a saved context. An index lives on in the member that took it."""
        effects = {(role, event): (float(a), float(b)) for role, event, a, b in state["effects"]}
        return cls(Holidays.from_state(state["holidays"]), effects=effects)


@dataclass(frozen=True)
class Method:
    """Models of a series from which the calendar has been taken out."""

    ensemble: Ensemble
    adjustment: Adjustment

    @classmethod
    def fit(
        cls,
        series: Series,
        seasons: tuple[float, ...],
        horizon: int,
        adjustment: Adjustment,
        index: Floats | None = None,
    ) -> Self:
        """Search for models, and keep those that carry the weight."""
        adjusted = adjustment.applied(series)
        everyone = cls.of(search(adjusted, seasons, adjustment, index), seasons, adjustment)
        return replace(everyone, ensemble=everyone.ensemble.pruned(adjusted, horizon))

    @classmethod
    def of(
        cls, members: Sequence[Member], seasons: tuple[float, ...], adjustment: Adjustment
    ) -> Self:
        """Gather fitted models."""
        long_run = next((one for one in members if isinstance(one, TopDown)), None)
        return cls(Ensemble(members, seasons, long_run), adjustment)

    def renewed(self, adjustment: Adjustment) -> Self:
        """Keep the fitted members under a later adjustment, whose structural model they take."""
        members = [
            replace(one, model=adjustment.model or one.model) if isinstance(one, TopDown) else one
            for one in self.ensemble.members
        ]
        return self.of(members, self.ensemble.seasons, adjustment)

    def with_only(self, member: Member) -> Self:
        """Put one member, such as a baseline, in place of the mix."""
        return replace(self, ensemble=replace(self.ensemble, members=[member]))

    def rolling(
        self, series: Series, origins: Integers, horizon: int, warmup: int = 0
    ) -> list[PointForecast]:
        """Forecast the adjusted series from each origin, knowing only the values before it."""
        adjusted = self.adjustment.applied(series)
        odd = self.adjustment.odd(adjusted.values)
        found = self.ensemble.rolling(adjusted, origins, horizon, warmup, odd)
        return found if self.ensemble.long_run else [self._drifting(series, f) for f in found]

    def _drifting(self, series: Series, forecast: PointForecast) -> PointForecast:
        """Allow for what a history of under a year cannot show, beyond the leads that it can."""
        days, future = self.adjustment.days, forecast.future
        if not days or series.grid.unit == "number" or series.seen.min() < 0:
            return forecast
        year, history = days.year * days.size, int(future.steps[0])
        if history >= year:
            return forecast
        shown = min(history, _WEEKS_SHOWN * days.week * days.size)
        drift = assumed_drift(future.leads / year) - assumed_drift(np.array(shown / year))
        return forecast._replace(future=replace(future, drift=np.maximum(drift, 0)))

    def calibrated(self, series: Series, forecast: PointForecast) -> Calibration:
        """Give one of those forecasts its distribution."""
        known = series.head(int(forecast.future.steps[0]))
        return Calibration(known, forecast.past, forecast.future, self.adjustment)
