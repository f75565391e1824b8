"""The charts of a log."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from likelier.core import MUTED, Chart, themed

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def plot_week(cells: Sequence[tuple[int, int, float]]) -> Chart:
    """Draw calls by weekday (Monday is 1) and hour as a heat map."""
    import altair as alt

    values = [
        {"day": _DAYS[day - 1], "hour": hour, "calls": round(calls, 2)}
        for day, hour, calls in cells
    ]
    hours = alt.Scale(domain=list(range(24)))
    chart = (
        alt.Chart({"values": values}, height=200, width=640)
        .mark_rect()
        .encode(
            alt.X("hour:O", title="Hour of the day", scale=hours).axis(
                labelAngle=0, values=list(range(0, 24, 3))
            ),
            alt.Y("day:O", title=None, scale=alt.Scale(domain=list(_DAYS))),
            alt.Color("calls:Q", title="Calls an hour", scale=alt.Scale(domainMin=0)),
            tooltip=["day:O", "hour:O", alt.Tooltip("calls:Q", format=",.1f")],
        )
    )
    return themed(chart)


def plot_service(
    days: Sequence[datetime], shares: Mapping[str, Sequence[float | None]], goal: float | None
) -> Chart:
    """Draw some shares of each day's calls, and the goal as a dashed line."""
    import altair as alt

    values = [
        {"day": day.isoformat(), "measure": name, "share": share}
        for name, series in shares.items()
        for day, share in zip(days, series, strict=True)
    ]
    share = (
        alt.Y("share:Q", title="Share of the calls offered").axis(format="%").scale(domain=[0, 1])
    )
    lines = (
        alt.Chart({"values": values})
        .mark_line(point=len(days) < 100)
        .encode(
            alt.X("day:T", title=None).axis(format="%-d %b %Y"),
            share,
            alt.Color("measure:N", title=None, sort=list(shares)),
            tooltip=["day:T", "measure:N", alt.Tooltip("share:Q", format=".1%")],
        )
    )
    rule = alt.Chart({"values": [{"share": goal}]}).mark_rule(color=MUTED, strokeDash=[4, 4])
    return themed(lines + rule.encode(share) if goal else lines)
