"""The automatic forecast."""

from dataclasses import dataclass
from typing import Any

from likelier.core import Section

from ._ensemble import Ensemble
from ._prediction import Prediction
from ._seasons import choose_seasons
from ._series import Series, numbers


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Prediction):
    """The coming values of one series."""

    def summary(self) -> Section:
        """Tabulate the forecast."""
        return Section("Forecast", blocks=[self._steps(detail=False)], notes=self.notes)


def forecast(y: Any, *, horizon: int, seasons: Any = None, seed: int = 0) -> Forecast:
    """Forecast a series."""
    series = Series(numbers(y, "the series")).checked()
    periods, notes = choose_seasons(series, seasons)
    course = Ensemble.choose(series, periods, horizon).course(series, horizon)
    return Forecast(series, course.outlook(series), seed, notes=tuple(notes))
