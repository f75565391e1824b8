"""A forecast's totals by day, week or month, as a table."""

from calendar import monthrange
from datetime import date, timedelta

from likelier.core import Table, capital, dates

from ._prediction import Prediction

_MOST_DAYS, _MOST_WEEKS = 42, 13


def period_table(found: Prediction, name: str, peak: str) -> Table | None:
    """Add up steps within days by day, and days by week; or either by month, if they are many.

    Args:
        found: The forecast.
        name: What is added up.
        peak: The heading of the column that says when each period's highest step comes.
    """
    grid = found._series.grid
    size = grid.steps_a_day
    if not size or (days := found.horizon / size) <= (14 if size == 1 else 0):
        return None
    every, unit = ("1d", "day") if size > 1 else ("1w", "week")
    if days > (_MOST_DAYS if size > 1 else 7 * _MOST_WEEKS):
        every, unit = "1mo", "month"
    totals = found.totals(every).select("time", "steps", "mean", "low95", "high95")
    times, mean, first = found.times.tolist(), found.mean, 0
    rows: list[tuple[object, ...]] = []
    for start, steps, *figures in totals.rows():
        at, last = first + int(mean[first : first + steps].argmax()), first + steps - 1
        part, whole = "", steps == _days_in(start, unit) * size
        if not whole and unit == "day":
            end = times[last] + timedelta(days=1) / size
            part = f"{times[first]:%H:%M} to {end:%H:%M}".replace("to 00:00", "to 24:00")
        elif not whole:
            part = dates(times[first], times[last])
        # A period in which no call is due has no busiest step.
        busy = figures[0] >= 0.5 if name == "Calls" else figures[0] != 0
        rows.append((start, *figures, *((times[at], mean[at]) if busy else (None, None)), part))
        first += steps
    heading = {"day": "Day", "week": "Week from", "month": "Month"}[unit]
    columns = [heading, name, "Low (95%)", "High (95%)", peak, f"{name} then", "Covers only"]
    formats = {
        heading: "%b %Y" if unit == "month" else "%a %-d %b",
        peak: " ".join(["%a %-d"] * (unit != "day") + ["%H:%M"] * (size > 1)),
        columns[5]: found._spec(mean),
    } | dict.fromkeys(columns[1:4], found._spec(totals["high95"].to_numpy()))
    if name == "Calls":
        formats |= dict.fromkeys((*columns[1:4], columns[5]), ",.0f")
    if not any(row[-1] for row in rows):
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    title = f"{capital(unit)} by {unit}"
    return Table(title, columns, rows, formats, lead=True, name=f"Forecast by {unit}")


def _days_in(start: date, unit: str) -> int:
    return {"day": 1, "week": 7}.get(unit) or monthrange(start.year, start.month)[1]
