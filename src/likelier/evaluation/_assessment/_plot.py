"""The charts of one model's quality, from plain data."""

from collections.abc import Mapping, Sequence

from likelier.core import ACCENT, MUTED, Chart, themed

from .._plot import chart_of

# A digit of a count, with its share of the cell's padding, in pixels.
_DIGIT_WIDTH = 8
_LETTERS_ACROSS = 36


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
    cells = chart_of(rows).encode(
        x=alt.X("predicted:N", title="Predicted", scale=order).axis(
            labelAngle=_label_angle(classes), labelOverlap=False
        ),
        y=alt.Y("truth:N", title="True class", scale=order),
        tooltip=["truth:N", "predicted:N", "rows:Q", alt.Tooltip("share:Q", format=".1%")],
    )
    shade = alt.Color("share:Q", legend=None).scale(domain=[0, 1], range=["#dcecf6", "#3d9bd1"])
    # The cells are light under either theme, so their numbers can be dark.
    numbers = cells.mark_text(color="#12303f").encode(text=alt.Text("rows:Q", format=",d"))
    side = max(22 * len(classes), 180)
    layers = cells.mark_rect().encode(color=shade) + numbers
    digits = max((len(f"{count:,}") for line in counts for count in line), default=0)
    least = max(digits, 2) * _DIGIT_WIDTH * len(classes)
    width = max(30 * len(classes), 360, least)
    return themed(layers.properties(width=width, height=side, usermeta={"leastWidth": least}))


def _label_angle(classes: Sequence[str]) -> int:
    """Tilt the names only if they would not stand side by side on a phone."""
    if len(classes) * max(map(len, classes)) <= _LETTERS_ACROSS:
        return 0
    return -35 if len(classes) <= 6 else -90


def calibration(bins: Sequence[Mapping[str, float]], event: str) -> Chart:
    """Draw observed against predicted frequencies, with intervals and the ideal diagonal."""
    import altair as alt

    unit, share = alt.Scale(domain=[0, 1]), alt.Axis(format=".0%", tickCount=5)
    x = alt.X("predicted:Q", title=f"Predicted probability of {event}", scale=unit, axis=share)
    y = alt.Y("observed:Q", title="How often it was true", scale=unit, axis=share)
    ideal = chart_of([{"predicted": end, "observed": end} for end in (0, 1)])
    shares = [alt.Tooltip(f"{key}:Q", format=".1%") for key in ("predicted", "observed")]
    found = chart_of(bins).encode(x=x, tooltip=["rows:Q", *shares])
    return themed(
        ideal.mark_line(color=MUTED, strokeDash=[4, 4]).encode(x=x, y=y)
        + found.mark_rule(color=ACCENT, opacity=0.5).encode(y="low:Q", y2="high:Q")
        + found.mark_circle(size=70, opacity=1).encode(y=y)
    )


def precision_recall(
    steps: Sequence[tuple[float, int, int]], rows: int, positives: int, name: str
) -> Chart:
    """Draw each threshold's precision against its recall, above the class's share of all rows."""
    import altair as alt

    points = [
        {
            "threshold": at,
            "flagged": flagged,
            "recall": found / positives,
            "precision": found / flagged,
        }
        for at, flagged, found in steps
    ]
    unit, share = alt.Scale(domain=[0, 1]), alt.Axis(format=".0%", tickCount=5)
    x = alt.X("recall:Q", title=f"Share of {name} found (recall)", scale=unit, axis=share)
    y = alt.Y(
        "precision:Q", title="Flagged rows that are right (precision)", scale=unit, axis=share
    )
    shares = [alt.Tooltip(f"{key}:Q", format=".1%") for key in ("recall", "precision")]
    chance = chart_of([{"precision": positives / rows}]).mark_rule(color=MUTED, strokeDash=[4, 4])
    curve = chart_of(points).mark_line(color=ACCENT, point={"size": 14})
    tooltip = ["threshold:Q", "flagged:Q", *shares]
    return themed(chance.encode(y=y) + curve.encode(x=x, y=y, order="threshold:Q", tooltip=tooltip))


def scatter(predicted: Sequence[float], actual: Sequence[float]) -> Chart:
    """Draw true against predicted numbers, with the diagonal."""
    import altair as alt

    pairs = zip(predicted, actual, strict=True)
    points = chart_of([{"predicted": float(f"{x:.6g}"), "actual": y} for x, y in pairs])
    ends = chart_of([{"predicted": end, "actual": end} for end in (min(predicted), max(predicted))])
    x = alt.X("predicted:Q", title="Predicted").scale(zero=False).axis(tickCount=6)
    y = alt.Y("actual:Q", title="Actual").scale(zero=False)
    tooltip = [alt.Tooltip(f"{key}:Q", format=",.4~r") for key in ("predicted", "actual")]
    return themed(
        points.mark_circle(size=22, opacity=0.45).encode(x=x, y=y, tooltip=tooltip)
        + ends.mark_line(color=MUTED, strokeDash=[4, 4]).encode(x=x, y=y)
    )
