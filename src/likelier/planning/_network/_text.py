"""A replayed network in words."""

from collections.abc import Iterator, Sequence
from datetime import date

import polars as pl

from likelier.core import Sentence, Stat, alert, counted, day, headline, listed, percent, sentence
from likelier.planning._capacity import Room
from likelier.planning._queues import Grade
from likelier.planning._text import Row, each, place, run_out_day

from .radio import Radio

TO_ADD = (pl.col("planned") - pl.col("installed")).clip(0).alias("to_add")
PLAN = {
    "label": "Site",
    "installed": "In place",
    "alone": "Needed alone",
    "planned": "Needed in the network",
    "to_add": "To add",
    "repeaters": "Repeaters",
}
SITES = {
    "blame": "Full for this share of delayed calls",
    "installed": "In place",
    "planned": "Needed in the network",
    "repeaters": "Repeaters",
}
ON_SITES = (
    "Each site's calls are those of its own busiest hours, and may be held up by any site. The "
    "plan is for the forecast's peak, and gives no site less than the formula does."
)


def shares(grade: Grade) -> dict[str, str]:
    """Head the columns that any table of the replay has."""
    if not grade.model.queues:
        return {"calls": "Calls replayed", "queued": "Lost"}
    return {"calls": "Calls replayed", "queued": "Queued", "served": "Served in time"}


def plan_caption(radio: Radio) -> str:
    """Say what the repeaters rest on."""
    return f"Channels are voice channels. Repeaters assume {_repeater_terms(radio)}."


def stats(sites: pl.DataFrame, grade: Grade, radio: Radio, when: str) -> list[Stat]:
    """Give the totals to provide, and how the channels in place did."""
    where = f"at {len(sites):,} sites " * (len(sites) > 1)
    found = [
        Stat(
            "Voice channels needed",
            f"{sites['planned'].sum():,}",
            f"{where}for {grade} {when}; modelled",
        ),
        Stat("Repeaters", f"{sites['repeaters'].sum():,}", f"assuming {_repeater_terms(radio)}"),
    ]
    if known := sites["installed"].count():
        lacking = sites.select(TO_ADD).to_series()
        where = f"at {(lacking > 0).sum() or 'any'} of the {known:,} sites whose channels you gave"
        caption = where if known > 1 else "beyond those that you gave"
        found.insert(1, Stat("Channels to add", f"{lacking.sum():,}", caption))
    return found


def room_stat(runs_out: date | None, headroom: float) -> Stat:
    """Judge the channels in place over a long plan."""
    if runs_out:
        return Stat("Runs out", f"{runs_out.day} {runs_out:%b %Y}", "the network; by the forecast")
    room = f"{headroom:+,.0%}" if headroom >= 0 else "None"
    return Stat("Room to grow", room, "the network, from the log's busiest hours; modelled")


def lasting(room: Room, end: date) -> Sentence:
    """Say how long the channels in place will do."""
    if room.runs_out:
        return network_runs_out(room.runs_out, room.runs_out_earliest, room.runs_out_latest)
    return network_lasts(end, room.runs_out_earliest)


@alert
def network_runs_out(when: date, earliest: date | None, latest: date | None) -> str:
    """Date the first need for more channels."""
    return f"By the forecast, the network first runs out on {run_out_day(when, earliest, latest)}."


@headline
def network_lasts(end: date, earliest: date | None) -> str:
    """Say that the channels in place outlast the plan."""
    worst = f" At worst (95% interval), they run out on {day(earliest)}." if earliest else ""
    return f"The channels that you gave should meet the grade up to {day(end)}.{worst}"


@sentence
def growth_left(headroom: float) -> str:
    """Say how much more than the log's peak the network can take."""
    if headroom < 0:
        return "At the log's highest load, the channels that you gave already miss the grade."
    return (
        f"With the channels that you gave, the network misses the grade once the log's highest "
        f"load grows by {headroom:,.0%} (modelled)."
    )


def planned(sites: pl.DataFrame, grade: Grade, when: str) -> Sentence:
    """Give the plan."""
    more = sites.filter(pl.col("planned") > pl.col("alone")).rows(named=True)
    total, alone = sites.select(pl.sum("planned", "alone")).row(0)
    return network_needs(grade.promise, grade.model.name, len(sites), total, alone, more, when)


@headline
def network_needs(
    promise: str, formula: str, sites: int, total: int, alone: int, more: Sequence[Row], when: str
) -> str:
    """Say what the replay adds to the formula."""
    who = f"the {sites:,} sites need" if sites > 1 else "the system needs"
    text = f"So that {promise}, {who} {counted(total, 'voice channel')} {when}."
    source = f"{formula} gives{' each site alone' * (sites > 1)}"
    if not more:
        return f"{text} That is what {source}, and a replay of real calls confirms it."
    where = f", at {listed(map(place, more), most=6)}" * (sites > 1)
    added = f"a replay of real calls adds {total - alone:,}{where}"
    return f"{text} To the {alone:,} that {source}, {added}."


def judged(
    sites: pl.DataFrame,
    priorities: pl.DataFrame,
    grade: Grade,
    queued: float,
    served: float,
    when: str,
) -> Iterator[Sentence]:
    """Say how the replayed channels did, and which are too few."""
    known = sites["installed"].count()
    if short := sites.filter(pl.col("planned") > pl.col("installed")).rows(named=True):
        yield sites_short(short, str(grade), when)
    limit = grade.wait if grade.model.queues else None
    yield replayed(known, len(sites), queued, 1 - served, limit, 1 - grade.share)
    if missing := sites.filter("misses").sort("served").rows(named=True):
        yield sites_miss(missing, str(grade), grade.share)
    top = sites.sort("blame", descending=True, maintain_order=True).row(0, named=True)
    if len(sites) > 1 and top["blame"]:
        yield bottleneck(top)
    yield fewest(int(sites["fewest"].sum()))
    for first in priorities.filter("priority").rows(named=True):
        yield priority_misses(first) if first["misses"] and known else priority_calls(first)


@alert
def sites_short(sites: Sequence[Row], grade: str, when: str) -> str:
    """Name every site that has less than the plan."""
    cases = (f"{place(s)} has {s['installed']:,} and needs {s['planned']:,}" for s in sites)
    return f"Too few voice channels for {grade} {when}: {each(cases)}."


@headline
def replayed(
    known: int, sites: int, queued: float, late: float, limit: float | None, allowed: float
) -> str:
    """Say how the calls of the network's busiest hours fared."""
    channels = "the channels in place" if known else "what each site needs alone"
    if 0 < known < sites:
        channels = f"the channels you gave (no limit at the other {counted(sites - known, 'site')})"
    failed = percent(late, 1, goal=allowed)
    fate = f"{failed} of calls are lost"
    if limit is not None:
        fate = f"{percent(queued, 1)} of calls queue and {failed} wait over {limit:g} s"
    if not queued:
        fate = "every call starts at once"
    allows = f"; the grade allows {100 * allowed:.6g}%" * (queued > 0)
    return f"When the log's busiest hours are replayed with {channels}, {fate}{allows}."


@sentence
def sites_miss(sites: Sequence[Row], grade: str, goal: float) -> str:
    """Name the sites whose calls fare too badly."""
    cases = (f"{place(site)} ({percent(site['served'], 1, goal=goal)})" for site in sites)
    return f"In that replay, too few calls are served as {grade} asks at {listed(cases, most=30)}."


@sentence
def bottleneck(site: Row) -> str:
    """Name the site that holds up the most calls."""
    return (
        f"The bottleneck is {place(site)}: it was full for {percent(site['blame'])} of the calls "
        "that were held up."
    )


@sentence
def fewest(channels: int) -> str:
    """Give the least that the log's own calls would have done with."""
    return (
        f"For the replayed hours as they were, the fewest voice channels found that meet the grade "
        f"are {channels:,} in all."
    )


@headline
def priority_calls(calls: Row) -> str:
    """Say how the calls with priority fared."""
    return (
        f"Of the {counted(calls['calls'], 'replayed call')} with priority, "
        f"{percent(calls['served'], 1)} are served as {calls['grade']} asks."
    )


@alert
def priority_misses(calls: Row) -> str:
    """Warn that the calls with priority fare too badly."""
    return f"{priority_calls(calls)} That misses their grade."


def method(hours: int, call_start: str, grade: Grade) -> str:
    """Say how the replay works."""
    rule = "waits until all of its sites have a free channel"
    if call_start == "free":
        rule = "starts at the sites that are free, and the others join when they can"
    if not grade.model.queues:
        rule = f"is lost if {'any' if call_start == 'all' else 'every one'} of its sites is full"
    return (
        f"The real calls of {counted(hours, 'hour')}, the busiest of the network and of each site, "
        f"were played through all sites at once. A group call {rule}. So sites that each meet the "
        "grade on their own can miss it together."
    )


def _repeater_terms(radio: Radio) -> str:
    control = [
        counted(count, f"control {noun}")
        for noun, count in (("channel", radio.control_channels), ("slot", radio.control_slots))
        if count
    ]
    return (
        f"{counted(radio.slots, 'slot')} each and {listed(control) or 'no control channel'} a site"
    )
