"""Which of the calendar's doings a reader should hear of."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from .._input.days import Days
from .._input.holidays import Holidays
from .._input.opening_hours import unread
from .._input.series import Series
from . import _text
from .adjustment import Adjustment, DayEffect

_NOTABLE = 0.02
_FAR_BELOW = -4.5  # deviations
_SEASON_MATTERS = 60  # days ahead


def days_ahead(adjustment: Adjustment, series: Series) -> tuple[DayEffect, ...]:
    """List the coming holidays, and the other special days that differ from the usual."""
    if not adjustment.special:
        return ()
    first = series.future_times(1).astype("M8[D]").item()
    return tuple(
        one
        for one in adjustment.special
        if one.day >= first and (one.role == "holiday" or abs(one.factor - 1) >= _NOTABLE)
    )


def calendar_notes(
    adjustment: Adjustment, series: Series, holidays: Holidays, growth: float | None = None
) -> Iterator[str]:
    """Say what was taken as closed, what was learnt of special days, and what was assumed."""
    days, model = adjustment.days, adjustment.model
    if holidays and not adjustment.effects:
        few = "the values are too few" if days else "the steps are not days, or parts of a day"
        negative = "their effects multiply, and the series has negative values"
        yield _text.holidays_unused(negative if series.seen.min() < 0 else few)
    if growth is not None:
        yield _text.growth_given(growth)
    if days is None:
        return
    if adjustment.closed.any():
        yield _closed(adjustment, series, days)
    history, ahead = len(series) // days.size, (len(adjustment.factors) - len(series)) // days.size
    if model and history < days.year and ahead > _SEASON_MATTERS and series.grid.unit != "number":
        yield _text.no_year_seen(history)
    if not adjustment.effects:
        return
    named = [one for one in adjustment.special if one.role == "holiday"]
    if learnt := list(dict.fromkeys(one.event for one in named if one.seen)):
        yield _text.holidays_learnt(learnt)
    coming = [one for one in days_ahead(adjustment, series) if one.role == "holiday"]
    if unseen := list(dict.fromkeys(one.event for one in coming if not one.seen)):
        yield _text.holidays_unseen(unseen, pooled=bool(learnt or adjustment.effects.borrowed))
    low = np.flatnonzero(adjustment.effects.scores < _FAR_BELOW)
    if dates := list(dict.fromkeys(x.event for x in adjustment.special if x.role == "date")):
        yield _text.dates_recur(dates, named=bool(holidays))
    elif len(low) and not holidays:
        yield _text.unusual_days(days.dates(series, low[-1] + 1)[low].tolist())


def _closed(adjustment: Adjustment, series: Series, days: Days) -> str:
    steps = days.size * days.week
    week = np.roll(np.resize(adjustment.closed, steps), days.offset).reshape(days.week, -1)
    shut = week.all(axis=1)
    grid, blank = series.grid, bool(unread(series, steps).any())
    if grid.unit == "number":
        return _text.closed([], None, grid.span(int(week.sum())), unread=blank)
    dates = sorted(days.dates(series, days.week)[shut].tolist(), key=date.weekday)
    others, hours = week[~shut], None
    always = np.asarray(others.all(axis=0))
    turns = np.diff(always.astype(int), prepend=always[-1])
    if np.count_nonzero(turns) == 2:
        times = grid.times(np.array([turns.argmax(), turns.argmin()]) - days.offset).tolist()
        hours, others = (f"{times[0]:%H:%M}", f"{times[1]:%H:%M}"), others & ~always
    rest = grid.span(int(others.sum())) if others.any() else None
    return _text.closed([f"{day:%A}s" for day in dates], hours, rest, unread=blank)
