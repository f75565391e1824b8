"""The chart of a target by the values of the columns that matter."""

from collections.abc import Sequence

from likelier.core import ACCENT, MUTED, Chart, counted, themed

from .breakdown import FEW_ROWS, Breakdown, Group

_BAR_HEIGHT = 21


def breakdown_chart(found: Sequence[Breakdown], at: int | None, title: str) -> Chart:
    """Draw a bar for each group: its mean number ``at``, or else the shares of all classes."""
    import altair as alt

    classes, bars = found[0].classes, [(one, group) for one in found for group in one.groups]
    rows = [
        {"bar": bar, "group": _name(one.column, group), "rows": group.rows}
        | {"value": float(f"{mean:.4g}"), "shade": found.index(one) % 2}
        | ({"class": classes[place]} if classes else {})
        for bar, (one, group) in enumerate(bars)
        for place, mean in enumerate(group.means)
        if at in (None, place)
    ]
    scale = alt.Scale(domain=[0, 1]) if at is None else alt.Undefined
    spec = ".0%" if classes else ",.3~r"
    colour = (
        alt.Color("class:N", title=None).scale(domain=list(classes))
        if at is None
        else alt.Color("shade:N", legend=None).scale(domain=[0, 1], range=[ACCENT, MUTED])
    )
    chart = alt.Chart({"values": rows}, height=_BAR_HEIGHT * len(bars)).mark_bar()
    return themed(
        chart.encode(
            x=alt.X("value:Q", title=title, scale=scale).axis(format=spec, tickCount=6),
            y=alt.Y("group:N", title=None).sort(field="bar", op="min").axis(labelLimit=230),
            color=colour,
            tooltip=[
                "group:N",
                *["class:N"] * bool(classes),
                alt.Tooltip("value:Q", format=spec),
                alt.Tooltip("rows:Q", format=",d"),
            ],
        )
    )


def _name(column: str, group: Group) -> str:
    """Name a bar, and say so if it stands for few rows."""
    few = f", {counted(group.rows, 'row')}" if group.rows < FEW_ROWS else ""
    return f"{column}: {group.label}{few}"
