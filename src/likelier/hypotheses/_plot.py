"""The chart of a posterior's evolution."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from likelier.core import PALETTE, Chart, themed

_MOST_POINTS = 300


def history_chart(history: Mapping[str, NDArray[np.float64]]) -> Chart:
    """Draw a line for each of the leading hypotheses, and one for the rest together."""
    import altair as alt

    ranked = sorted(history, key=lambda name: -(history[name][-1] + history[name].mean()))
    shown = set(ranked if len(ranked) <= len(PALETTE) else ranked[: len(PALETTE) - 1])
    lines = {name: shares for name, shares in history.items() if name in shown}
    if rest := [shares for name, shares in history.items() if name not in shown]:
        lines[f"the other {len(rest):,} together"] = np.sum(rest, axis=0)
    last = len(history[ranked[0]]) - 1
    # Early observations move a posterior most, so a long run is thinned toward its end.
    steps = np.unique(np.geomspace(1, last + 1, _MOST_POINTS).round().astype(int) - 1)
    rows = [
        {"seen": step, "hypothesis": name, "posterior": round(float(shares[step]), 5)}
        for name, shares in lines.items()
        for step in (range(last + 1) if last < _MOST_POINTS else steps.tolist())
    ]
    chart = (
        alt.Chart({"values": rows})
        .mark_line(point=last <= 40)
        .encode(
            alt.X("seen:Q", title="Observations seen", axis=alt.Axis(tickMinStep=1, format=",d")),
            alt.Y("posterior:Q", title="Posterior", scale=alt.Scale(domain=[0, 1])).axis(
                format="%"
            ),
            alt.Color("hypothesis:N", title=None, scale=alt.Scale(domain=list(lines))),
            tooltip=["hypothesis:N", "seen:Q", alt.Tooltip("posterior:Q", format=".2%")],
        )
    )
    return themed(chart)
