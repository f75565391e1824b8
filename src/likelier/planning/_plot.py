"""What the charts of a plan share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from likelier.core import ACCENT, WARNING, Chart, plain, themed

if TYPE_CHECKING:
    import altair as alt

_CLOCK = "%a %-d %b %Y %H:%M"
_MOST_BARS = 30


def needs(names: Sequence[str], counts: pl.DataFrame, title: str) -> Chart:
    """Draw the first column as a bar for each name, and the second, where known, as a tick."""
    import altair as alt

    shown = counts.with_columns(pool=pl.Series(names)).head(_MOST_BARS)
    long = shown.unpivot(index="pool", variable_name="what", value_name="count").drop_nulls()
    whats = long["what"].unique(maintain_order=True).to_list()
    base = alt.Chart(values(long), height=22 * len(shown)).encode(
        alt.X("count:Q", title=title).axis(tickMinStep=1, format="d"),
        alt.Y("pool:N", title=None, sort=shown["pool"].to_list()),
        alt.Color("what:N", title=None).scale(domain=whats, range=[ACCENT, WARNING]),
        tooltip=["pool:N", "what:N", "count:Q"],
    )
    is_bar = alt.datum.what == whats[0]
    ticks = base.transform_filter(~is_bar).mark_tick(thickness=4, opacity=1)
    return themed(alt.layer(base.transform_filter(is_bar).mark_bar(), ticks))


def cut_caption(pools: int) -> str:
    """Say how many pools :func:`needs` leaves out."""
    if pools <= _MOST_BARS:
        return ""
    return (
        f"The {_MOST_BARS} most in need are drawn; the table has the other {pools - _MOST_BARS:,}."
    )


def values(frame: pl.DataFrame) -> dict[str, Any]:
    """Pass local times off as UTC, so that no browser shifts them to its own zone."""
    return {"values": plain(frame.with_columns(pl.col(pl.Datetime).dt.strftime("%FT%RZ")))}


def time_axis(name: str) -> "alt.X":
    import altair as alt

    return alt.X(f"{name}:T", title=None).scale(type="utc")


def time_tip(name: str) -> "alt.Tooltip":
    import altair as alt

    return alt.Tooltip(
        f"{name}:T", timeUnit="utcyearmonthdatehoursminutes", title=name, format=_CLOCK
    )
