"""A what-if in words."""

from collections.abc import Collection, Iterator, Sequence

import polars as pl

from likelier.core import Sentence, alert, counted, headline, listed, option, percent, sentence
from likelier.planning._tables import SHARED
from likelier.planning._text import Row, amount, each, erlangs, period, place

from .change import Change

HEADINGS = {
    "today_channels": "Before",
    "channels": "After",
    "low_channels": "Low (95%)",
    "high_channels": "High (95%)",
    "erlangs": "Load after (Erlangs)",
    "installed": "In place",
    "served": "Served after",
}


def change(asked: Change) -> str:
    """Describe a change, as it follows the word "if"."""
    parts = [f"site {target} takes over site {site}" for site, target in asked.move.items()]
    parts += [
        f"{counted(count, 'group')} like cluster {name} {'joins' if count == 1 else 'join'}"
        for name, count in asked.add.items()
    ]
    if asked.growth:
        way = "grows" if asked.growth > 0 else "falls"
        parts.append(f"traffic {way} by {100 * abs(asked.growth):.6g}%")
    return listed(parts) or "nothing changes"


def table_caption(minutes: int) -> str:
    """Say what the change is applied to."""
    return f"By the formula, for each place on its own, in the log's busiest {period(minutes)}."


def slider_caption(fixed: str | None, *, network: bool) -> str:
    """Explain the sliders."""
    return (
        "New groups are like the cluster's own in size, hours and sites. Growth applies to all "
        "traffic. The ranges are 95% intervals for the peak of another period like the log's."
        + " The formula sizes each site on its own; the network as a whole may need more." * network
        + (f" Throughout, {fixed}." if fixed else "")
    )


@headline
def restaffed(change: str, goal: str, after: tuple[float, int], before: tuple[float, int]) -> str:
    """Give next week's agent-hours and peak, after the change and before."""
    return (
        f"If {change}, {goal} takes {after[0]:,.0f} agent-hours next week, with "
        f"{counted(after[1], 'agent')} at the peak. Without the change, it takes {before[0]:,.0f} "
        f"and {before[1]:,}."
    )


@headline
def roster_after(level: float, goal: float, within: float) -> str:
    """Say what the roster that was given would do."""
    return (
        f"After that change, your roster would answer {percent(level, goal=goal)} of calls within "
        f"{within:g} s (modelled)."
    )


def findings(
    change: str, pools: pl.DataFrame, targets: Collection[str], before: int, minutes: int
) -> Iterator[Sentence]:
    """Say what one grade takes after a change, and name each pool that would fail it.

    Args:
        change: The change in words.
        pools: The pools' outcomes, with the channels that are ``planned`` for each.
        targets: The sites that took over others.
        before: The channels that all sites needed without the change.
        minutes: The length of an interval.
    """
    shared = pools.filter(SHARED)
    order = pl.col("pool").is_in(list(targets)), "erlangs"
    top = shared.sort(order, descending=True, maintain_order=True).row(0, named=True)
    alone, planned = shared.select(pl.sum("channels", "planned")).row(0)
    yield after_change(change, top, len(shared), planned, before, minutes)
    if planned > alone:
        yield replay_adds(alone, planned)
    yield load_after(top, minutes)
    known = pools.drop_nulls("installed").sort("served", maintain_order=True)
    if short := known.filter(pl.col("planned") > pl.col("installed")).rows(named=True):
        yield would_fail(change, short)
    elif len(known):
        yield would_hold(known.row(0, named=True), len(known))


@headline
def after_change(change: str, top: Row, sites: int, after: int, before: int, minutes: int) -> str:
    """Give the need of all sites together, beside the same figure without the change."""
    who = f"the {sites:,} sites need" if sites > 1 else f"{place(top)} needs"
    return (
        f"If {change}, {who} {amount(after, top)} for {top['grade']} in the log's busiest "
        f"{period(minutes)}{'s' * (sites > 1)}, against {before:,} without the change."
    )


@sentence
def replay_adds(alone: int, planned: int) -> str:
    """Tell the network's figure from the sum of the sites' own."""
    return (
        f"The formula gives {alone:,} of those, and a replay of real calls through the network "
        f"adds {planned - alone:,}."
    )


@sentence
def load_after(top: Row, minutes: int) -> str:
    """Describe the busiest site, or the one that takes over another."""
    return (
        f"The busiest {period(minutes)} for {place(top)} then has {erlangs(top['erlangs'])} "
        f"Erlangs (95% interval {erlangs(top['low_erlangs'])} to {erlangs(top['high_erlangs'])}), "
        f"for which the formula gives {amount(top['channels'], top)} ({top['low_channels']:,} to "
        f"{top['high_channels']:,})."
    )


@alert
def would_fail(change: str, pools: Sequence[Row]) -> str:
    """Name every pool that would have too few."""
    cases = (f"{place(p)} has {p['installed']:,} and needs {p['planned']:,}" for p in pools)
    first = pools[0]
    return f"If {change}, too few {first['resource']} for {first['grade']}: {each(cases)}."


@headline
def would_hold(worst: Row, known: int) -> str:
    """Say that what is in place would do."""
    which = f", the least of the {known:,} whose {worst['resource']} you gave" * (known > 1)
    return (
        f"After that change, the {amount(worst['installed'], worst)} of {place(worst)} would still "
        f"serve {percent(worst['served'], 1)} of calls as {worst['grade']} asks{which}."
    )


@sentence
def newcomers_replayed() -> str:
    """Say how the replay allows for added groups."""
    return (
        "Added groups have no real calls. The replay brings the log's own calls closer together, "
        "until they carry as much load in all."
    )


@sentence
def overlap_unknown() -> str:
    """Say that merged sites may be oversized."""
    return (
        f"Without the calls' own lengths, {option('move')} adds the sites' loads, and so counts "
        "twice any call that is heard at both."
    )
