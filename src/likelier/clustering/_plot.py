"""Charts of clusters."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from likelier.core import PALETTE, Chart, themed
from likelier.distributions import Floats

from ._profiles import Profile

_MOST_TRAITS = 16
_SHADES = ["#4aa3d8", "#f1f3f6", "#f0954a"]
_DIGIT_WIDTH = 7
_SHAPES = ("circle", "square", "triangle-up", "diamond")


def profile_chart(profiles: Sequence[Profile]) -> Chart:
    """Show where each cluster lies above or below the other rows."""
    cells: list[dict[str, Any]] = []
    for rank, profile in enumerate(profiles[:_MOST_TRAITS]):
        label, shifts, figures = profile.shifts()
        for at, shift in enumerate(shifts.round(2).tolist()):
            cell = {"cluster": at + 1, "shift": shift, "typical": profile.typical(at)}
            cells.append({"rank": rank, "trait": label, "figure": figures[at], **cell})
    width, height = min(90 * len(shifts), 640), 28 * min(len(profiles), _MOST_TRAITS)
    # A value goes under its column's name, where a narrow page does not cut it off.
    two_lines = alt.Axis(
        labelExpr="split(replace(datum.label, ' = ', '\\n= '), '\\n')",
        labelOffset=alt.expr("indexof(datum.label, ' = ') < 0 ? 0 : -6"),
        labelLineHeight=12,
    )
    chart = alt.Chart({"values": cells}).encode(
        x=alt.X("cluster:O", title="Cluster").axis(labelAngle=0).scale(paddingInner=0.04),
        y=alt.Y("trait:N", title=None, axis=two_lines)
        .sort(field="rank", op="min")
        .scale(paddingInner=0.08),
        tooltip=["cluster:O", "trait:N", "typical:N"],
    )
    # The cells are light under either theme, so their figures can be dark.
    colours = alt.Scale(domain=[-1, 0, 1], range=_SHADES, interpolate="rgb")
    shaded = chart.mark_rect().encode(color=alt.Color("shift:Q", scale=colours, legend=None))
    written = chart.mark_text(color="#12303f").encode(text="figure:N")
    least = len(shifts) * _DIGIT_WIDTH * max(2, *(len(cell["figure"]) for cell in cells))
    sizes = {"width": max(width, least), "height": height, "usermeta": {"leastWidth": least}}
    return themed((shaded + written).properties(**sizes))


def map_chart(places: Floats, k: int) -> Chart:
    """Scatter rows, each given as its number, its cluster's number and two coordinates."""
    rows = [
        {"row": int(row), "cluster": int(cluster), "x": round(x, 2), "y": round(y, 2)}
        for row, cluster, x, y in places.tolist()
    ]
    numbers = list(range(1, k + 1))
    shapes = [_SHAPES[(at + at // len(PALETTE)) % len(_SHAPES)] for at in range(k)]
    legend = alt.Legend(title="Cluster", columns=10)
    chart = alt.Chart({"values": rows}, height=340).mark_point(filled=True, size=30, opacity=0.7)
    return themed(
        chart.encode(
            x=alt.X("x:Q", title="First principal axis"),
            y=alt.Y("y:Q", title="Second principal axis"),
            color=alt.Color("cluster:N", legend=legend).scale(domain=numbers),
            shape=alt.Shape("cluster:N", legend=legend).scale(domain=numbers, range=shapes),
            tooltip=["row:Q", "cluster:N"],
        )
    )
