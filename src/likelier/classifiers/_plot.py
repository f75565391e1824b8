"""Charts of evidence."""

from collections.abc import Mapping

from likelier.core import ACCENT, WARNING, Chart, themed

_MOST_BARS = 15
_BAR_HEIGHT = 22


def evidence_chart(weights: Mapping[str, float], prior: float, favoured: str, rival: str) -> Chart:
    """Draw one prediction's bits as bars: the prior, then the columns from the heaviest down."""
    import altair as alt

    ranked = sorted(weights.items(), key=lambda item: -abs(item[1]))
    bars = [("(before any column)", prior), *ranked[:_MOST_BARS]]
    if rest := ranked[_MOST_BARS:]:
        bars.append((f"({len(rest)} more)", sum(bits for _, bits in rest)))
    sides = [f"for {favoured}", f"for {rival}"]
    rows = [
        {"column": name, "bits": round(bits, 3), "side": sides[bits < 0]} for name, bits in bars
    ]
    chart = alt.Chart({"values": rows}, height=_BAR_HEIGHT * len(bars)).mark_bar()
    return themed(
        chart.encode(
            x=alt.X("bits:Q", title="Weight of evidence (bits)").axis(tickCount=8),
            y=alt.Y("column:N", sort=None, title=None),
            color=alt.Color("side:N", title=None).scale(domain=sides, range=[ACCENT, WARNING]),
            tooltip=["column:N", "bits:Q", "side:N"],
        )
    )
