"""The charts of a log."""

from collections.abc import Sequence

from likelier.core import Chart, themed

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
