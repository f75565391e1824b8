"""A capacity plan in words and tables."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from likelier.core import Block, Chart, Figure, LikelierError, Section, counted, listed, percent

from . import _plot
from ._demand import AGENTS
from ._needs import NEEDS, Need
from ._tables import SHARED, table
from ._words import busy_period, capital, erlangs, moment, place

if TYPE_CHECKING:
    from ._capacity import Capacity

TITLE = "Load and channels"
_MOST_BARS = 15
_HELD = {
    "channels": "A channel is held for the whole of each call.",
    "lines": "Lines are held from ring to hang-up.",
    AGENTS: "Agents are held only while serving.",
}


def summarise(capacity: "Capacity", needs: Sequence[Need]) -> Section:
    """Put the findings first, then the needs, the load behind them, and the check by replay."""
    if not needs:
        load = table("Load", capacity.load.filter(SHARED), _LOAD_COLUMNS)
        return Section(TITLE, _too_short(capacity), [load], capacity.notes)
    findings = [
        *_load_findings(capacity),
        *_need_findings(capacity, needs),
        *_installed_findings(capacity),
        *_unserved_findings(capacity),
        *_replay_findings(capacity),
    ]
    return Section(TITLE, findings, list(_blocks(capacity, needs)), capacity.notes)


def plot_needs(needs: Sequence[Need]) -> Chart:
    """Chart what the pools need for the first grade."""
    if not needs:
        raise LikelierError("There is nothing to chart: the log is too short to size for.")
    first = [need for need in needs if need.grade == needs[0].grade][:_MOST_BARS]
    bars = pl.DataFrame([need.row() for need in first], NEEDS).select(
        pl.Series("label", [need.where for need in first]),
        pl.col("channels").alias("today"),
        pl.col("upper_channels").alias("next week at most"),
        pl.col("installed").alias("in place"),
    )
    return _plot.needs(bars)


def _plot_schedule(needs: Sequence[Need]) -> Chart:
    weeks = [
        week.select("start", "channels", "upper_channels", need=pl.lit(need.what))
        for need in needs
        if (week := need.schedule()) is not None
    ]
    return _plot.schedule(pl.concat(weeks))


_NEED_COLUMNS = {
    "channels": "Today",
    "upper_channels": "Next week at most",
    "erlangs": "Erlangs today",
    "upper_erlangs": "Erlangs at most",
    "installed": "In place",
    "served": "Served now",
    "headroom": "Room to grow",
}
_LOAD_COLUMNS = {
    "calls": "Calls",
    "holding": "Mean seconds",
    "busy_erlangs": "Busiest Erlangs",
    "busy_start": "From",
    "peak_at_once": "Most at once",
}
_REPLAY_COLUMNS = {
    "formula_channels": "Needed by formula",
    "replay_channels": "Needed in replay",
    "channels": "With",
    "formula_served": "Served by formula",
    "replay_served": "Served in replay",
}


def _blocks(capacity: "Capacity", needs: Sequence[Need]) -> Iterator[Block]:
    period = busy_period(capacity.interval)
    held = " ".join(_HELD[name] for name in capacity.load["resource"].unique(maintain_order=True))
    caption = (
        f"Today is the log's {period}, surges aside. Next week's stays under the upper bound with "
        f"a chance of 97.5%. {held}"
    )
    if len(capacity.needs.filter(SHARED)) > 3:
        yield Figure("What each site needs", capacity.plot, f"So that {needs[0].grade.promise}.")
    yield table("Needed", capacity.needs.filter(SHARED), _NEED_COLUMNS, caption)
    if (outlook := needs[0].outlook) and outlook.mean is not None:
        first = [need for need in needs if need.demand.pool == needs[0].demand.pool]
        yield Figure(
            f"{needs[0].where}: needed through next week",
            partial(_plot_schedule, first),
            "The line is for the expected load, and the band reaches up to the upper bound.",
        )
    caption = "An Erlang is one channel kept busy. Calls are split over the intervals they span."
    yield table("Load", capacity.load.filter(SHARED), _LOAD_COLUMNS, caption)
    if not capacity.replays.is_empty():
        caption = (
            "The real calls of the busiest clock hours, up to ten, are played through the channels "
            "in order of arrival, and the formula is applied to the same hours."
        )
        yield table("Formula and replay", capacity.replays, _REPLAY_COLUMNS, caption)
    if not (groups := capacity.needs.filter(~SHARED)).is_empty():
        caption = "What each group would need if it shared nothing with the others."
        yield table("Needed by each group", groups, _NEED_COLUMNS, caption, detail=True)


def _too_short(capacity: "Capacity") -> list[str]:
    load = capacity.load.filter(SHARED, resource=capacity.load["resource"][-1])
    top = load.sort("peak_at_once", descending=True, maintain_order=True).row(0, named=True)
    finding = f"{capital(top['resource'])} were held for {load['seconds'].sum():,.2f} s in all."
    if top["peak_at_once"]:
        finding += f" The most in use at once was {top['peak_at_once']:,}, {_at(top)}."
    return [
        finding,
        f"A busy hour and the channels needed take {capacity.interval} minutes of calls.",
    ]


def _load_findings(capacity: "Capacity") -> Iterator[str]:
    load = capacity.load.filter(SHARED)
    top = load.sort("busy_erlangs", descending=True, maintain_order=True).row(0, named=True)
    where = f" at the busiest site, {top['pool']}," if top["kind"] == "site" else ""
    finding = (
        f"The {busy_period(capacity.interval)}{where} began on {moment(top['busy_start'])}, with "
        f"a load of {erlangs(top['busy_erlangs'])} Erlangs: that many {top['resource']} in use on "
        "average."
    )
    if top["peak_at_once"]:
        finding += f" The most ever in use at once was {top['peak_at_once']:,}."
    if top["record_start"] != top["busy_start"]:
        finding += (
            f" A surge on {moment(top['record_start'])}, which is left out of the sizing, reached "
            f"{erlangs(top['record_erlangs'])} Erlangs."
        )
    yield finding


def _need_findings(capacity: "Capacity", needs: Sequence[Need]) -> Iterator[str]:
    for grade in dict.fromkeys(need.grade for need in needs):
        pools = capacity.needs.filter(SHARED, grade=str(grade))
        top = pools.row(0, named=True)
        finding = (
            f"So that {grade.promise} (Erlang {'B' if grade.wait is None else 'C'}), "
            f"{place(top['pool'], top['kind'])} needs {_count(top['channels'], top)} today"
        )
        if ahead := top["upper_channels"] is not None:
            finding += f", and {top['upper_channels']:,} at the upper bound of next week's forecast"
        if len(pools) > 1:
            finding += f". The {len(pools):,} sites together need {pools['channels'].sum():,}"
            finding += f" and {pools['upper_channels'].sum():,}" if ahead else ""
        yield finding + "."


def _installed_findings(capacity: "Capacity") -> Iterator[str]:
    judged = capacity.needs.drop_nulls("headroom")
    for pools in judged.partition_by("grade"):
        worst = pools.sort("headroom", maintain_order=True).row(0, named=True)
        short = (pools["headroom"] < 0).sum()
        finding = (
            f"With {_count(worst['installed'], worst)}, {place(worst['pool'], worst['kind'])} "
            f"serves {percent(worst['served'], 1)} of calls as {worst['grade']} asks, at its busiest"
        )
        if short:
            finding += f": too few. Load would have to fall by {percent(-worst['headroom'])}."
            finding += f" In all, {short} of {len(pools)} fall short." if len(pools) > 1 else ""
        else:
            finding += f", and runs out when load grows by {worst['headroom']:.0%}."
            finding += " The others have more room." if len(pools) > 1 else ""
        yield finding


def _unserved_findings(capacity: "Capacity") -> Iterator[str]:
    resources = capacity.load["resource"]
    load = capacity.load.filter(SHARED, resource=resources[0])
    unserved, calls = load.select(pl.sum("unserved", "calls")).row(0)
    if unserved:
        fate = (
            "Agents are sized to serve them too, for the mean time of talk"
            if AGENTS in resources
            else "They add nothing to the load, which would be higher if they were served"
        )
        yield f"{counted(unserved, 'call')} ({percent(unserved / calls)}) got no service. {fate}."


def _replay_findings(capacity: "Capacity") -> Iterator[str]:
    replays = capacity.replays
    if replays.is_empty():
        return
    gap = pl.col("replay_channels") - pl.col("formula_channels")
    apart = replays.filter(~pl.col("agrees")).sort(gap.abs(), descending=True, maintain_order=True)
    if apart.is_empty():
        yield "A replay of the busiest hours' real calls bears the formulas out."
    for side, cause in (
        (gap > 0, "Calls come in bursts or vary in length more than it assumes: add a margin"),
        (gap < 0, "Calls come more evenly than at random, as when the log's own system was full"),
    ):
        if rows := apart.filter(side).rows(named=True):
            cases = [
                f"{_count(row['replay_channels'], row)} {_at(row)} for {row['grade']}, not "
                f"{row['formula_channels']:,}"
                for row in rows
            ]
            yield (
                f"Warning: a replay of the busiest hours' real calls disagrees with the formula. "
                f"It needs {listed(cases, most=2)}. {cause}."
            )


def _count(number: int, row: dict[str, Any]) -> str:
    return counted(number, row["resource"].removesuffix("s"))


def _at(row: dict[str, Any]) -> str:
    return f"{'at' if row['kind'] == 'site' else 'in'} {place(row['pool'], row['kind'])}"
