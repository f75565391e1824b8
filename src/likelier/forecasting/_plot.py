"""The charts of forecasts, backtests and residuals."""

from typing import TYPE_CHECKING, Any

import polars as pl
import polars.selectors as cs

from likelier.core import ACCENT, MUTED, WARNING, Chart, plain, themed

if TYPE_CHECKING:
    import altair as alt

_KINDS = ["observed", "forecast"]


def fan(past: pl.DataFrame, future: pl.DataFrame, title: str) -> Chart:
    """Draw ``value`` over ``time``, and then the ``mean`` within its 80% and 95% bands."""
    import altair as alt

    ahead = alt.Chart(_values(future.drop("median"))).encode(_time_axis(future))
    bands = [
        ahead.mark_area(opacity=0.18).encode(
            alt.Y(f"low{level}:Q", title=title).scale(zero=False), alt.Y2(f"high{level}:Q")
        )
        for level in (95, 80)
    ]
    lines = pl.concat(
        [past.with_columns(kind=pl.lit(_KINDS[0])), _as_line(future, past["time"].dtype)],
        how="diagonal",
    )
    numbers = [alt.Tooltip(f"{name}:Q", format=",.4~r") for name in ("value", "low95", "high95")]
    line = (
        alt.Chart(_values(lines))
        .mark_line(strokeWidth=1.4, point=len(future) == 1)
        .encode(
            _time_axis(future),
            alt.Y("value:Q", title=title),
            alt.Color("kind:N", title=None).scale(domain=_KINDS, range=[MUTED, ACCENT]),
            tooltip=[_time_tip(future), *numbers],
        )
    )
    return themed(alt.layer(*bands, line).interactive(name="zoom", bind_y=False))


def stack(parts: pl.DataFrame, title: str) -> Chart:
    """Stack the ``mean`` of each ``part`` over ``time``."""
    import altair as alt

    chart = (
        alt.Chart(_values(parts))
        .mark_area()
        .encode(
            _time_axis(parts),
            alt.Y("mean:Q", title=title),
            alt.Color("part:N", title=None, sort=None),
            tooltip=[_time_tip(parts), "part:N", alt.Tooltip("mean:Q", format=",.1f")],
        )
    )
    return themed(chart.interactive(name="zoom", bind_y=False))


def rivals(errors: pl.DataFrame) -> Chart:
    """Draw the ``mae`` of each ``method`` from each ``time`` of origin."""
    import altair as alt

    chart = (
        alt.Chart(_values(errors))
        .mark_line(point=True, strokeWidth=1.4)
        .encode(
            _time_axis(errors),
            alt.Y("mae:Q", title="Usual miss"),
            alt.Color("method:N", title=None, sort=None).legend(labelLimit=220),
            tooltip=[_time_tip(errors), "method:N", alt.Tooltip("mae:Q", format=",.4~r")],
        )
    )
    return themed(chart.interactive(name="zoom", bind_y=False))


def correlogram(correlations: pl.DataFrame, bound: float) -> Chart:
    """Draw the ``correlation`` at each ``lag``, between the bounds that noise stays within."""
    import altair as alt

    bars = (
        alt.Chart(_values(correlations))
        .mark_rule(strokeWidth=2, color=ACCENT)
        .encode(
            alt.X("lag:Q", title="Lag"),
            alt.Y("correlation:Q", title="Autocorrelation"),
            alt.Y2(datum=0),
            tooltip=["lag:Q", alt.Tooltip("correlation:Q", format=".3f")],
        )
    )
    limits = alt.Chart(_values(pl.DataFrame({"correlation": [-bound, bound]})))
    dashes = limits.mark_rule(color=WARNING, strokeDash=[4, 4]).encode(y="correlation:Q")
    return themed(alt.layer(bars, dashes))


def _as_line(future: pl.DataFrame, time: pl.DataType) -> pl.DataFrame:
    kind = pl.lit(_KINDS[1])
    return future.select(pl.col("time").cast(time), "low95", "high95", value="mean", kind=kind)


def _values(frame: pl.DataFrame) -> dict[str, Any]:
    """Pass local times off as UTC, so that no browser shifts them to its own zone."""
    times = cs.temporal().cast(pl.Datetime).dt.strftime("%FT%T%.3fZ")
    return {"values": plain(frame.with_columns(times, cs.float().round_sig_figs(7)))}


def _time_axis(frame: pl.DataFrame) -> "alt.X":
    import altair as alt

    if frame["time"].dtype.is_temporal():
        return alt.X("time:T", title=None).scale(type="utc")
    return alt.X("time:Q", title=None).scale(zero=False, nice=False).axis(format="d")


def _time_tip(frame: pl.DataFrame) -> "alt.Tooltip":
    import altair as alt

    if not frame["time"].dtype.is_temporal():
        return alt.Tooltip("time:Q")
    clock = "%a %-d %b %Y" + " %H:%M" * (frame["time"].dtype != pl.Date)
    return alt.Tooltip(
        "time:T", timeUnit="utcyearmonthdatehoursminutes", title="time", format=clock
    )
