"""The chart of a log's incidents."""

from datetime import datetime

import numpy as np
import polars as pl

from likelier.core import ACCENT, MUTED, PALETTE, WARNING, Chart, plain, themed
from likelier.planning._plot import time_axis, time_tip, values
from likelier.planning._queues import Floats
from likelier.planning._units import HOUR, HOURS_A_DAY

_MOST_HOURS = 366 * HOURS_A_DAY
_MARGIN_HOURS = 2 * HOURS_A_DAY
_SHADES = {"outage": MUTED, "surge": WARNING, "lull": PALETTE[2], "holiday": PALETTE[3]}


def history(
    start: datetime, calls: Floats, usual: Floats, spells: pl.DataFrame, *, daily: bool
) -> Chart:
    """Draw each hour's calls beside the usual ones. Before the last year, only around spells."""
    import altair as alt

    lines = {"calls": calls, "usual": usual} if np.isfinite(usual).any() else {"calls": calls}
    shown = np.arange(len(calls)) >= len(calls) - _MOST_HOURS
    for begin, end in spells.select("start", "end").rows():
        first, last = (begin - start) // HOUR, (end - start) // HOUR
        shown[max(first - _MARGIN_HOURS, 0) : last + _MARGIN_HOURS] = True
    # One hidden hour after each run of shown ones breaks the line there.
    hours = np.flatnonzero(shown | np.roll(shown, 1))
    columns = {name: np.where(shown, line, np.nan)[hours].round() for name, line in lines.items()}
    if daily:
        hours = np.arange(0, len(calls), HOURS_A_DAY)
        columns = {name: np.add.reduceat(line, hours).round() for name, line in lines.items()}
    # As columns, a year of hours takes a sixth of the bytes. Altair copies lists, but not tuples.
    data = {name: tuple(plain(column)) for name, column in (columns | {"hour": hours}).items()}
    origin = int(np.datetime64(start, "ms").astype(int))
    base = (
        alt.Chart({"values": [data]})
        .transform_flatten(["hour", *lines])
        .transform_calculate(time=f"{origin} + datum.hour * 3600000")
        .transform_fold(list(lines), as_=["line", "count"])
    )
    line = base.mark_line(strokeWidth=1, interpolate="step-after").encode(
        time_axis("time"),
        alt.Y("count:Q", title=f"Calls {'a day' if daily else 'an hour'}"),
        alt.Color("line:N", title=None).scale(domain=list(lines), range=[ACCENT, PALETTE[1]]),
        tooltip=[time_tip("time"), *(alt.Tooltip(f"{name}:Q", format=",.0f") for name in lines)],
    )
    present = {kind: colour for kind, colour in _SHADES.items() if kind in spells["kind"]}
    kinds = alt.Scale(domain=list(present), range=list(present.values()))
    shades = (
        alt.Chart(
            values(spells.select("kind", "start", "end", what=pl.coalesce("holiday", "kind")))
        )
        .mark_rect(opacity=0.35, strokeWidth=2)
        .encode(
            time_axis("start"),
            alt.X2("end:T"),
            alt.Fill("kind:N", scale=kinds, title=None),
            alt.Stroke("kind:N", scale=kinds, title=None),
            tooltip=["what:N", time_tip("start"), time_tip("end")],
        )
    )
    layers = alt.layer(shades, line) if present else alt.layer(line)
    return themed(layers.interactive(name="zoom", bind_y=False))
