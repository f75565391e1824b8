"""The chart of an earlier forecast."""

import polars as pl

from likelier.core import ACCENT, WARNING, Chart, themed
from likelier.planning._plot import time_axis, time_tip, values


def scorecard(hourly: pl.DataFrame, *, daily: bool) -> Chart:
    """Draw each ``time``'s ``calls`` over its forecast ``mean`` and 95% interval."""
    import altair as alt

    shown = hourly.select("time", "calls", "low95", "high95", forecast=pl.col("mean").round(1))
    base = alt.Chart(values(shown)).encode(time_axis("time"))
    band = base.mark_area(opacity=0.2).encode(
        alt.Y("low95:Q", title="Calls a day" if daily else "Calls an hour"), y2="high95:Q"
    )
    names = ["forecast", "calls"]
    lines = (
        base.transform_fold(list(names), as_=["line", "count"])
        .mark_line(strokeWidth=1.5)
        .encode(
            alt.Y("count:Q"),
            alt.Color("line:N", title=None).scale(domain=names, range=[ACCENT, WARNING]),
            tooltip=[time_tip("time"), "calls:Q", "forecast:Q"],
        )
    )
    return themed(alt.layer(band, lines).interactive(name="zoom", bind_y=False))
