"""The charts of evaluation, from plain data."""

from collections.abc import Mapping, Sequence
from typing import Any

from likelier.core import ACCENT, MUTED, Chart, themed


def _chart(rows: Sequence[Mapping[str, Any]]) -> Any:
    import altair as alt

    return alt.Chart({"values": list(rows)})


def binomial(counts: Sequence[float], chances: Sequence[float], stride: int) -> Chart:
    """Draw the chance of each number of errors, as bars ``stride`` errors apart."""
    import altair as alt

    rows = [
        {"errors": count, "from": count - 0.42 * stride, "to": count + 0.42 * stride, "chance": p}
        for count, p in zip(counts, chances, strict=True)
    ]
    axis = alt.Axis(tickMinStep=1, format=",d", grid=False)
    bars = _chart(rows).mark_rect()
    return themed(
        bars.encode(
            x=alt.X("from:Q", title="Errors", axis=axis).scale(zero=False, nice=False),
            x2="to:Q",
            y=alt.Y("chance:Q", title="Probability"),
            y2=alt.datum(0),
            tooltip=[alt.Tooltip("errors:Q", format=",d"), alt.Tooltip("chance:Q", format=".3g")],
        )
    )


def confusion(
    classes: Sequence[str], counts: Sequence[Sequence[int]], sizes: Sequence[int]
) -> Chart:
    """Draw a confusion matrix, shaded by each cell's share of its true class."""
    import altair as alt

    rows = [
        {"truth": truth, "predicted": predicted, "rows": count, "share": count / size}
        for truth, line, size in zip(classes, counts, sizes, strict=True)
        for predicted, count in zip(classes, line, strict=True)
        if count
    ]
    order = alt.Scale(domain=list(classes))
    cells = _chart(rows).encode(
        x=alt.X("predicted:N", title="Predicted", scale=order).axis(labelAngle=-35),
        y=alt.Y("truth:N", title="True class", scale=order),
        tooltip=["truth:N", "predicted:N", "rows:Q", alt.Tooltip("share:Q", format=".1%")],
    )
    shade = alt.Color("share:Q", legend=None).scale(domain=[0, 1], range=["#dcecf6", "#3d9bd1"])
    # The cells are light under either theme, so their numbers can be dark.
    numbers = cells.mark_text(color="#12303f").encode(text=alt.Text("rows:Q", format=",d"))
    side = max(22 * len(classes), 180)
    layers = cells.mark_rect().encode(color=shade) + numbers
    return themed(layers.properties(width=max(side, 360), height=side))


def calibration(bins: Sequence[Mapping[str, float]], event: str) -> Chart:
    """Draw observed against predicted frequencies, with intervals and the ideal diagonal."""
    import altair as alt

    unit, share = alt.Scale(domain=[0, 1]), alt.Axis(format=".0%")
    x = alt.X("predicted:Q", title=f"Predicted probability of {event}", scale=unit, axis=share)
    y = alt.Y("observed:Q", title="How often it was true", scale=unit, axis=share)
    ideal = _chart([{"predicted": end, "observed": end} for end in (0, 1)])
    shares = [alt.Tooltip(f"{key}:Q", format=".1%") for key in ("predicted", "observed")]
    found = _chart(bins).encode(x=x, tooltip=["rows:Q", *shares])
    return themed(
        ideal.mark_line(color=MUTED, strokeDash=[4, 4]).encode(x=x, y=y)
        + found.mark_rule(color=ACCENT, opacity=0.5).encode(y="low:Q", y2="high:Q")
        + found.mark_circle(size=70, opacity=1).encode(y=y)
    )
