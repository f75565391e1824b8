"""The charts of a capacity plan."""

import polars as pl

from likelier.core import ACCENT, PALETTE, WARNING, Chart, capital, themed
from likelier.planning._plot import time_axis, time_tip, values
from likelier.planning._text import Row, place


def schedule(intervals: pl.DataFrame, pool: Row) -> Chart:
    """Draw a pool's ``channels`` and ``upper_channels`` as steps, and its totals as lines."""
    import altair as alt

    levels = {"needed": pool["ahead_channels"], "in place": pool["installed"]}
    rules = [{"line": name, "channels": count} for name, count in levels.items() if count]
    names = ["schedule", *(rule["line"] for rule in rules)]
    colour = alt.Color("line:N", title=None).scale(
        domain=names, range=[ACCENT, PALETTE[2], WARNING]
    )
    height = alt.Y("channels:Q", title=capital(pool["resource"])).axis(tickMinStep=1, format="d")
    base = alt.Chart(values(intervals.select("start", "channels", "upper_channels"))).encode(
        time_axis("start"),
        height,
        tooltip=[
            time_tip("start"),
            alt.Tooltip("channels:Q", title="for the expected load"),
            alt.Tooltip("upper_channels:Q", title="if it is busy"),
        ],
    )
    band = base.mark_area(interpolate="step-after", opacity=0.2).encode(y2="upper_channels:Q")
    steps = base.transform_calculate(line="'schedule'").mark_line(interpolate="step-after")
    lines = alt.Chart({"values": rules}).mark_rule(strokeDash=[6, 4], strokeWidth=2)
    layers = alt.layer(band, steps.encode(colour), lines.encode(height, colour))
    return themed(layers.interactive(name="zoom", bind_y=False))


def months(rows: pl.DataFrame, title: str) -> Chart:
    """Draw each pool's ``channels`` by ``month`` within their band, against the ``installed``."""
    import altair as alt

    counts = ("channels", "low_channels", "high_channels", "installed")
    pools = pl.Series([capital(place(row)) for row in rows.rows(named=True)])
    shown = rows.select(*counts, pl.col("month").dt.strftime("%b %Y"), pool=pools)
    height = alt.Y("channels:Q", title=title).axis(tickMinStep=1, format="d")
    base = alt.Chart(values(shown)).encode(
        alt.X("month:O", title=None, sort=None).axis(labelAngle=0, labelOverlap=True),
        alt.Color("pool:N", title=None, sort=None),
    )
    band = base.mark_area(opacity=0.15).encode(
        alt.Y("low_channels:Q", title=title), y2="high_channels:Q"
    )
    tips = [alt.Tooltip("channels:Q", title="needed"), alt.Tooltip("installed:Q", title="in place")]
    needed = base.mark_line(point=True).encode(height, tooltip=["pool:N", "month:O", *tips])
    in_place = base.mark_line(strokeDash=[6, 4]).encode(alt.Y("installed:Q", title=title))
    return themed(alt.layer(band, needed, in_place))
