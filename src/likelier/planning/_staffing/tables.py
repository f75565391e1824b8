"""A staffing plan's frames, summed up and laid out for a reader."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from likelier.core import DAY, Table

from . import _text

_HEADINGS = {
    "start": ("Start", ""),
    "calls": ("Calls to answer", ",.0f"),
    "peak": ("Agents at the peak", ""),
    "agent_hours": ("Agent-hours", ",.0f"),
    "rostered_hours": ("Hours to roster", ",.0f"),
    "last_week": ("Hours last week", ",.0f"),
    "agents": ("Agents", ""),
    "rostered": ("To roster", ""),
    "scheduled": ("On shifts", ""),
    "given": ("On your roster", "g"),
    "needed": ("Needed", ""),
    "given_hours": ("Hours on your roster", ",.0f"),
    "needed_hours": ("Hours needed", ",.0f"),
    "level": ("Expected service", ".0%"),
    "abandoned": ("Abandoned", ".1%"),
    "occupancy": ("Occupancy", ".0%"),
    "change": ("Calls", "+.0%"),
    "kept_level": ("Service if the plan is kept", ".0%"),
    "shift": ("Shift", ""),
    "end": ("End", ""),
    "break_start": ("Break from", "%H:%M"),
    "break_end": ("Break until", "%H:%M"),
    "cost": ("Cost", ",.2f"),
}


def agent_hours(*columns: str) -> pl.Expr:
    """Sum the product of some columns over the open hours."""
    return pl.fold(pl.col("hours"), lambda a, b: a * b, columns).sum().alias(columns[0])


def per_call(column: str) -> pl.Expr:
    """Average a share over the calls; with no calls, or no shares, it is null."""
    calls = pl.col("calls").filter(pl.col(column).is_not_null()).sum()
    return ((pl.col(column) * pl.col("calls")).sum() / calls).fill_nan(None)


def totals(intervals: pl.DataFrame, every: str) -> pl.DataFrame:
    """Sum intervals by day or by week."""
    period = pl.col("start").dt.truncate(every).dt.date()
    return intervals.group_by(period, maintain_order=True).agg(
        pl.sum("calls"),
        peak=pl.max("agents"),
        agent_hours=agent_hours("agents"),
        rostered_hours=agent_hours("rostered"),
        level=per_call("level"),
        **{"last_week": agent_hours("last_week")} if "last_week" in intervals else {},
    )


def by_period(intervals: pl.DataFrame, every: str, shrinkage: float, *, lead: bool) -> Table:
    """Give a row for each day, or for each week from its Monday."""
    frame = totals(intervals, every).drop([] if shrinkage else "rostered_hours")
    if every == "1d":
        return _table("Staffing by day", frame, {"start": ("Day", DAY)}, lead=lead)
    return _table("Staffing by week", frame, {"start": ("Week of", "%-d %b %Y")}, lead=lead)


def grid(week: pl.DataFrame, column: str, title: str, minutes: int) -> Table:
    """Give a row for each time of day, and a column for each day."""
    start = pl.col("start")
    cells = week.select(column, From=start.dt.strftime("%H:%M"), day=start.dt.strftime(DAY))
    wide = cells.pivot("day", index="From", values=column).sort("From")
    caption = f"For each {'hour' if minutes == 60 else f'{minutes} minutes'}. A blank is closed."
    return Table(
        f"{title}, by day and time", wide.columns, wide.rows(), caption=caption, name=title
    )


def sensitivity(frame: pl.DataFrame, shrinkage: float) -> Table:
    table = _table(
        "If calls differ from the forecast", frame.drop([] if shrinkage else "rostered_hours")
    )
    return replace(table, caption=_text.SENSITIVITY, name="If calls differ")


def intervals(frame: pl.DataFrame) -> Table:
    return _table("Staffing by interval", frame.drop("handle_time", "hours"), detail=True)


def roster(frame: pl.DataFrame) -> Iterator[Table]:
    days = frame.group_by(pl.col("start").dt.date(), maintain_order=True).agg(
        pl.sum("calls"),
        given_hours=agent_hours("given"),
        needed_hours=agent_hours("needed"),
        level=per_call("level"),
        abandoned=per_call("abandoned"),
    )
    yield _table("Your roster by day", days, {"start": ("Day", DAY)})
    yield _table("Your roster by interval", frame.drop("hours"), detail=True)


def shifts(frame: pl.DataFrame, priced: bool) -> Table:
    headings = {"agents": ("People", "")}
    return _table("Shifts", frame if priced else frame.drop("cost"), headings, detail=True)


def _table(
    title: str,
    frame: pl.DataFrame,
    own: Mapping[str, tuple[str, str]] | None = None,
    *,
    lead: bool = False,
    detail: bool = False,
) -> Table:
    """Head and format the columns that hold anything."""
    frame = frame.select(column for column in frame if column.count())
    formats = dict({**_HEADINGS, **(own or {})}[name] for name in frame.columns)
    return Table(title, list(formats), frame.rows(), formats, lead=lead, detail=detail)
