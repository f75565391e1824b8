"""Taking the calendar out of a series before the models see it, and putting it back after.

This is the prior adjustment of X-13ARIMA-SEATS: every step has a factor, which is 0 where the
series is closed, and the models forecast the series divided by it.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple, Self

import numpy as np

from .._arrays import Floats, Mask
from .._input.days import Days
from .._input.holidays import Holidays
from .._input.opening_hours import closed_phases
from .._input.outliers import spikes
from .._input.series import Series
from .._structural.model import StructuralModel
from .effects import Coefficients, Effects, estimate_effects
from .special_days import Role, SpecialDay, around_holidays, recurring

_YEAR = np.timedelta64(round(365.25 * 86_400), "s")
# A day of the same event says this much more about a day's shape than one of the same role.
_SAME_EVENT = 4.0
# A day this many deviations from its forecast, such as a storm's, teaches the members nothing.
ODD = 4.0


class DayEffect(NamedTuple):
    """A special day's factor, and how often its event had been seen."""

    day: date
    role: Role
    event: str
    factor: float
    seen: int


@dataclass(frozen=True)
class Adjustment:
    """What the calendar does to each step of a series and of its future.

    Attributes:
        factors: The multiplier, which is 0 where the series is closed.
        variances: The variance of its logarithm.
        hidden: Whether the step is so unlike the others that the models take it for a gap.
        closed: Whether it lies outside the opening hours.
        model: The structural model of the daily totals, if the series can have one.
        special: The special days, past and coming.
        effects: Their estimates, for other series to borrow.
        known: The steps from which all this was learnt.
    """

    factors: Floats
    variances: Floats
    hidden: Mask
    closed: Mask
    days: Days | None = None
    model: StructuralModel | None = None
    special: tuple[DayEffect, ...] = ()
    effects: Effects | None = field(default=None, repr=False)
    known: int = 0

    @classmethod
    def of_hours(cls, series: Series, seasons: tuple[float, ...], steps: int) -> Self:
        """Find the opening hours of a series, and lay them over ``steps`` steps."""
        days = Days.of(series, seasons)
        closed = np.resize(closed_phases(series, days) if days else False, steps)
        return cls(1.0 - closed, np.zeros(steps), closed, closed, days, known=len(series))

    def with_days(
        self, series: Series, holidays: Holidays, *, yearly: bool, borrowed: Coefficients
    ) -> Self:
        """Add the effects of holidays and recurring dates, if the series' days can multiply."""
        days, values = self.days, self.applied(series).values
        if days is None or series.seen.min() < 0:
            return self
        usual = days.usual_week(values)
        totals = days.totals(values, usual)
        if np.isfinite(totals).sum() < 3 or not np.nansum(totals):
            return self
        # A closed weekday is the quietest, and so what a holiday is expected to be like.
        shut = days.rows((~self.closed).astype(np.float64))[: len(totals)]
        totals[np.nansum(shut, axis=1) == 0] = 0
        yearly = yearly and len(totals) >= int(days.year)
        if series.grid.unit == "number":
            return replace(self, model=StructuralModel.fit(totals, days.week, yearly=yearly))
        count = int(days.day(np.array([len(self.factors) - 1]))[0]) + 1
        dates = (times := days.dates(series, count)).tolist()
        special = around_holidays(holidays, dates, _weekend(usual, dates)) if holidays else []
        past = [at for at, _ in special if at < len(totals)]
        named = [at for at, day in special if day.role == "holiday"]
        if (
            self.closed[: len(series)].any()
            and np.isnan(series.values[self.closed[: len(series)]]).all()
        ):
            # Where closed steps have no rows, neither has a holiday that was closed.
            empty = np.asarray(np.isnan(days.rows(values)).all(axis=1))
            totals[[at for at in past if empty[at] and at in named]] = 0
        ordinary = totals.copy()
        ordinary[past] = np.nan
        model = StructuralModel.fit(
            ordinary if np.nansum(ordinary) else totals, days.week, yearly=yearly
        )
        effects = estimate_effects(model, totals, special, count, borrowed)
        if again := recurring(times, effects.scores, named):
            special = again + special
            effects = estimate_effects(model, totals, special, count, borrowed)
        return self._with_effects(days, values, totals, model, special, effects, dates)

    def _with_effects(
        self,
        days: Days,
        values: Floats,
        totals: Floats,
        model: StructuralModel,
        special: list[tuple[int, SpecialDay]],
        effects: Effects,
        dates: list[date],
    ) -> Self:
        levels = np.exp(model.weekdays)[np.arange(len(dates)) % days.week]
        changes = np.expm1(effects.means) * levels / np.maximum(levels - model.offset, 1e-300)
        daily = np.where(levels > 1.001 * model.offset, np.maximum(1 + changes, 0), 1.0)
        hidden = (np.abs(effects.means) > np.sqrt(model.scale)) | (daily < 0.5)
        seen = Counter(day for at, day in special if at < len(totals) and not np.isnan(totals[at]))
        daily, variances = _unless_ignored(daily, effects, special, len(totals))
        factors = daily[:, None] * _reshaping(days, values, totals, dict(special), daily)
        listed = tuple(
            DayEffect(dates[at], *day, float(daily[at]), seen[day])
            for at, day in sorted(dict(special).items())
        )
        steps = len(self.factors)
        return replace(
            self,
            factors=self.factors * days.steps(factors, steps),
            variances=days.steps(variances[:, None], steps),
            hidden=self.hidden | days.steps(hidden[:, None], steps).astype(bool),
            model=model,
            special=listed,
            effects=effects,
        )

    def for_part(self, part: Series) -> Self:
        """Keep the factors for a part of the series, with a structural model of its own."""
        if not (self.days and self.model):
            return self
        values = self.applied(part).values
        totals = self.days.totals(values, self.days.usual_week(values))
        if not np.nansum(totals):
            return replace(self, model=None)
        own = StructuralModel.fit(totals, self.days.week, yearly=self.model.yearly)
        return replace(self, model=replace(own, grows=self.model.grows))

    def with_growth(self, series: Series, rate: float | None) -> Self:
        """Let the steps after the series grow at a yearly rate, in place of the estimated one."""
        if rate is None:
            return self
        times = series.grid.times(np.arange(len(series), len(self.factors)))
        factors = self.factors.copy()
        factors[len(series) :] *= (1 + rate) ** ((times - times[0]) / _YEAR)
        return replace(self, factors=factors, model=self.model and replace(self.model, grows=False))

    def odd(self, adjusted: Floats) -> Mask:
        """Tell past spikes, and past days that were far from their forecast and did not last.

        A daily series has none: its structural model is robust, and the others gain nothing.
        """
        steps, known = len(adjusted), adjusted[: self.known]
        if not (self.effects and self.days and self.days.size > 1 and (known > 0).any()):
            return np.zeros(steps, bool)
        scores = np.abs(np.nan_to_num(self.effects.scores))
        passed = np.convolve(scores < 2, np.ones(3))[3:] > 0
        days = np.pad((scores[:-1] > ODD) & passed, (0, steps // self.days.size + 2))
        odd = self.days.steps(days[:, None].astype(np.float64), steps).astype(bool)
        odd[: self.known] |= spikes(known, self.days)
        return odd

    def applied(self, series: Series) -> Series:
        """Return the series as the models should see it."""
        factors = np.where(self.hidden, np.nan, self.factors)[: len(series)]
        values = series.values / np.where(factors > 0, factors, np.nan)
        if np.isnan(values).all():
            return series
        return replace(series, values=values.round() if series.whole else values)


def _unless_ignored(
    daily: Floats, effects: Effects, special: list[tuple[int, SpecialDay]], past: int
) -> tuple[Floats, Floats]:
    """Give the days' factors and relative variances, if a new holiday may pass as a usual day.

    A bank that shuts on three holidays may be open on a fourth. The chance of that is by the rule
    of succession, from a prior of one in four.
    """
    learnt = (*effects.coefficients, *effects.borrowed)
    known = {event for role, event in learnt if role == "holiday" and event}
    coming = {at: day.event for at, day in special if at >= past and day.role == "holiday"}
    new = [at for at, event in coming.items() if event not in known]
    chance, kept = 1 / (len(known) + 4), daily[new]
    daily, variances = daily.copy(), effects.variances.copy()
    daily[new] += chance * (1 - kept)
    spread = kept**2 * variances[new] + chance * (1 - kept) ** 2
    variances[new] = (1 - chance) * spread / daily[new] ** 2
    return daily, variances


def _weekend(usual: Floats, dates: list[date]) -> Mask:
    """Tell the weekdays, from Monday, that are nearer to the quietest than to the median."""
    totals = np.zeros(7)
    totals[[day.weekday() for day in dates[: len(usual)]]] = usual.sum(axis=1)[: len(dates)]
    quiet: Mask = totals < (totals.min() + np.median(totals)) / 2
    return quiet


def _reshaping(
    days: Days, values: Floats, totals: Floats, special: Mapping[int, SpecialDay], daily: Floats
) -> Floats:
    """Give the factors that move each special day's shape toward that of days like it.

    Those are the past days of the same role, and the quietest weekday. The shape moves as far
    toward theirs as the day's total does.
    """
    factors = np.ones((len(daily), days.size))
    if days.size == 1 or not special:
        return factors
    rows = days.rows(values)
    past = [at for at in special if at < len(totals) and totals[at] > 0]
    ordinary = rows.copy()
    ordinary[past] = np.nan
    usual = days.usual_week(days.steps(ordinary, len(values)))
    sizes = usual.sum(axis=1)
    shapes = (usual + 1e-300) / (usual + 1e-300).sum(axis=1, keepdims=True)
    quietest = np.where(sizes > 0, sizes, np.inf).argmin()
    past_shapes = np.where(
        np.isnan(rows[past]),
        shapes[np.mod(past, days.week).astype(int)],
        rows[past] / totals[past, None],
    )
    for at, day in special.items():
        weekday = at % days.week
        if not sizes[weekday]:
            continue
        alike = [
            _SAME_EVENT if special[x] == day else special[x].role == day.role != "date"
            for x in past
        ]
        weights = np.r_[alike, 1.0] * (np.r_[past, -1] != at)
        donor = (
            weights @ np.vstack([past_shapes * totals[past, None], usual[quietest]]) / weights.sum()
        )
        gap = donor.sum() / sizes[weekday] - 1
        share = np.clip((daily[at] - 1) * gap / (gap**2 + 1e-4), 0, 1)
        blend = (1 - share) * usual[weekday] + share * donor
        # The floor keeps the factor of a step that is nearly always empty within reason.
        floor = 0.05 / days.size
        ratios = (blend / (blend.sum() + 1e-300) + floor) / (shapes[weekday] + floor)
        factors[at] = ratios / (ratios @ shapes[weekday])
    return factors
