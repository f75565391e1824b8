"""The charts of effects, from plain data."""

from collections.abc import Sequence

from likelier.core import ACCENT, MUTED, Chart, plain, themed


def intervals(
    lines: Sequence[tuple[str, str, float, float, float]], title: str, scale: int
) -> Chart:
    """Draw estimates with their intervals, from each one's label, kind, value and ends."""
    import altair as alt

    keys = ("label", "kind", "estimate", "low", "high")
    rows = [
        dict(zip(keys, plain([*x[:2], *(scale * n for n in x[2:])]), strict=True)) for x in lines
    ]
    base = alt.Chart({"values": rows}).encode(
        y=alt.Y("label:N", sort=None, title=None),
        color=alt.Color("kind:N", legend=None).scale(
            domain=["adjusted", "unadjusted"], range=[ACCENT, MUTED]
        ),
        tooltip=["label:N", *(alt.Tooltip(f"{key}:Q", format=",.4~r") for key in keys[2:])],
    )
    bars = base.mark_rule(strokeWidth=3).encode(
        x=alt.X("low:Q", title=title).axis(tickCount=8, format=",~r"), x2="high:Q"
    )
    points = base.mark_circle(size=110, opacity=1).encode(x="estimate:Q")
    zero = alt.Chart({"values": [{"zero": 0}]}).mark_rule(color=MUTED, strokeDash=[4, 3])
    return themed(
        alt.layer(zero.encode(x="zero:Q"), bars, points).properties(height=36 * len(rows))
    )


def overlap(shares: Sequence[Sequence[float]], arms: Sequence[str], treatment: str) -> Chart:
    """Draw each arm's histogram of the chance of any treatment but the first."""
    import altair as alt

    rows = [
        {"arm": arm, "chance": (at + 0.5) / len(own), "share": share}
        for arm, own in zip(arms, shares, strict=True)
        for at, share in enumerate(own)
    ]
    treated = (
        f"{treatment} = {arms[1]}" if len(arms) == 2 else f"a {treatment} other than {arms[0]}"
    )
    chart = alt.Chart({"values": rows}).mark_area(interpolate="step", opacity=0.35, line=True)
    return themed(
        chart.encode(
            x=alt.X("chance:Q", title=f"Chance of {treated}").axis(format="%").scale(domain=[0, 1]),
            y=alt.Y("share:Q", title="Share of each treatment's rows").axis(format="%").stack(None),
            color=alt.Color("arm:N", title=treatment, sort=list(arms)),
            tooltip=[
                "arm:N",
                alt.Tooltip("chance:Q", format=".0%"),
                alt.Tooltip("share:Q", format=".1%"),
            ],
        )
    )
