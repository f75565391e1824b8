"""The charts of a fitted queue."""

import numpy as np
import polars as pl

from likelier.core import ACCENT, MUTED, WARNING, Chart, themed
from likelier.planning._plot import values


def check(days: pl.DataFrame, within: float) -> Chart:
    """Draw each day's predicted service level over its real one, for both models."""
    import altair as alt

    models = {"predicted": "Fitted model", "erlang_c": "Erlang C"}
    marks = days.select(pl.col("day").dt.strftime("%a %-d %b %Y"), "offered", "level", *models)
    marks = marks.rename(models).unpivot(
        index=["day", "offered", "level"], variable_name="model", value_name="predicted"
    )
    x = alt.X("level:Q", title=f"Really answered within {within:g} s").axis(format="%", tickCount=5)
    y = alt.Y("predicted:Q", title="Predicted").axis(format="%", tickCount=5)
    names = list(models.values())
    points = alt.Chart(values(marks), height=320).mark_point(filled=True, size=55, opacity=0.8)
    points = points.encode(
        x,
        y,
        alt.Color("model:N", title=None).scale(domain=names, range=[ACCENT, WARNING]),
        alt.Shape("model:N", title=None).scale(domain=names, range=["circle", "triangle-up"]),
        tooltip=[
            "day:N",
            "model:N",
            alt.Tooltip("offered:Q", title="calls offered", format=","),
            alt.Tooltip("level:Q", title="real", format=".1%"),
            alt.Tooltip("predicted:Q", format=".1%"),
        ],
    )
    ends = pl.DataFrame({"level": [0, 1], "predicted": [0, 1]})
    diagonal = alt.Chart(values(ends)).mark_line(color=MUTED, strokeWidth=1).encode(x, y)
    return themed(alt.layer(diagonal, points))


def patience(survival: pl.DataFrame, mean: float) -> Chart:
    """Draw the share of callers still holding after each wait, measured and as modelled."""
    import altair as alt

    curves = survival.select("wait", Measured="holding", Model=np.exp(-pl.col("wait") / mean))
    curves = curves.unpivot(index="wait", variable_name="curve", value_name="holding")
    return themed(
        alt.Chart(values(curves))
        .mark_line()
        .encode(
            alt.X("wait:Q", title="Seconds of waiting"),
            alt.Y("holding:Q", title="Still holding").axis(format="%").scale(domain=[0, 1]),
            alt.Color("curve:N", title=None).scale(range=[ACCENT, MUTED]),
            tooltip=["curve:N", "wait:Q", alt.Tooltip("holding:Q", format=".1%")],
        )
    )
