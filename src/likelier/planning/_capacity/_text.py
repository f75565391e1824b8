"""A capacity plan in words."""

from collections.abc import Iterator, Sequence
from datetime import date

import polars as pl

from likelier.core import (
    Sentence,
    Stat,
    alert,
    capital,
    counted,
    day,
    headline,
    listed,
    moment,
    option,
    percent,
    sentence,
)
from likelier.planning._demand import AGENTS
from likelier.planning._outlook import Span
from likelier.planning._queues import Grade
from likelier.planning._tables import SHARED
from likelier.planning._text import Row, amount, each, erlangs, period, place, run_out_day

from .needs import PLANNED

SITES = {
    "label": "Site",
    "planned": "Needed",
    "upper_channels": "Needed at most",
    "installed": "In place",
    "runs_out": "Runs out",
}
MONTHS = {
    "month": "Month",
    "erlangs": "Weekly peak (Erlangs)",
    "channels": "Needed",
    "low_channels": "Low (95%)",
    "high_channels": "High (95%)",
    "installed": "In place",
}
STANDARDS = {
    "consistent_start": "Time-consistent busy hour",
    "consistent_erlangs": "Its load (Erlangs)",
    "consistent_channels": "Needed for it",
    "e500_normal_erlangs": "Normal load (Erlangs)",
    "e500_normal_channels": "Needed for normal load",
    "e500_high_erlangs": "High load (Erlangs)",
    "e500_high_channels": "Needed for high load",
}
REPLAYS = {
    "formula_channels": "Needed by formula",
    "replay_channels": "Needed in replay",
    "channels": "Tried with",
    "formula_served": "Served by formula",
    "replay_served": "Served in replay",
}
ON_LOAD = (
    "An Erlang is one channel, line or agent kept busy. Channels and lines are held for the whole "
    "of a call, and agents only while they talk. A call is split over the intervals that it spans."
)
ON_STANDARDS = (
    "From the log's last 30 days. The time-consistent busy hour is the time of day with the "
    "highest mean load on the five busiest days of the week. Normal and high load are the fourth "
    "and second highest of the days' peaks (after ITU-T E.492 and E.500), and take four weeks "
    "of calls."
)
ON_REPLAYS = (
    "The real calls of each row's busiest clock hours, up to ten, are played through its own "
    "channels in order of arrival, and the formula is applied to the same hours. Together, those "
    "hours need a little less than the very busiest."
)
ON_GROUPS = (
    "What each group would need if it shared nothing with the others. Beyond the eight busiest, "
    "the load ahead is taken to change in step with theirs."
)


def load_headings(minutes: int) -> dict[str, str]:
    """Head the table of loads."""
    return {
        "calls": "Calls",
        "holding": "Mean length (s)",
        "busy_start": f"Busiest {period(minutes)} began",
        "busy_erlangs": "Its load (Erlangs)",
        "carried_erlangs": "Carried (Erlangs)",
        "imputed_erlangs": "Imputed (Erlangs)",
        "peak_at_once": "Most at once",
    }


def days_headings(minutes: int) -> dict[str, str]:
    """Head the table of the schedule's days."""
    return {
        "day": "Day",
        "start": "Peaks at",
        "erlangs": "Expected load (Erlangs)",
        "channels": "Needed for it",
        "upper_channels": f"If that {'hour' if minutes == 60 else 'interval'} is busy",
    }


def needs_caption(minutes: int, *, staffed: bool) -> str:
    """Say what the table of needs is sized for."""
    return (
        f"The plan is for a usual week's busiest {period(minutes)}. By the model, one week in 40 "
        "needs more than the figure 'at most'. Channels run out on the first day on which the "
        "usual peak misses the grade."
    ) + staffed * (
        " Agents are sized here by Erlang C at the peak, for comparison with other tools: the "
        "staffing plan is the one to follow."
    )


def schedule_caption(minutes: int) -> str:
    """Explain the chart of the schedule."""
    return (
        f"The steps are for each {period(minutes)}'s expected load. The band reaches to what it "
        "needs if it is busy, as it is once in 40 times."
    )


def months_caption(shown: int, sites: int) -> str:
    """Explain the chart of need against capacity."""
    alone = "The formula sizes each site on its own. " * (sites > 1)
    which = f" These are the {shown} of the {sites:,} sites that are most in need." * (
        sites > shown
    )
    return f"{alone}The band is a 95% interval, and a dashed line is what is in place.{which}"


def needed_stat(pools: pl.DataFrame, span: Span) -> Stat:
    """Give the total to provide."""
    top = pools.row(0, named=True)
    when = "in the log" if top["ahead_channels"] is None else span
    where = f"at {len(pools):,} sites " * (len(pools) > 1)
    total = pools.select(PLANNED.sum()).item()
    caption = f"{where}for {top['grade']} {when}; modelled"
    return Stat(f"{capital(top['resource'])} needed", f"{total:,}", caption)


def room_stat(pools: pl.DataFrame, span: Span) -> Iterator[Stat]:
    """Judge the channels in place by the pool that is most in need, which comes first."""
    if (known := pools.drop_nulls("headroom")).is_empty():
        return
    worst = known.row(0, named=True)
    if span.is_long and worst["runs_out"]:
        when = worst["runs_out"]
        yield Stat("Runs out", f"{when.day} {when:%b %Y}", f"{place(worst)}; by the forecast")
    elif worst["headroom"] < 0:
        over = f"{place(worst)} misses the grade at its busiest time in the log; modelled"
        yield Stat("Room to grow", "None", over)
    else:
        caption = f"{place(worst)}, from its busiest time in the log; modelled"
        yield Stat("Room to grow", f"{worst['headroom']:+,.0%}", caption)


def load_stat(top: Row, minutes: int, *, measured: bool) -> Stat:
    """Give the highest load."""
    where = f"{place(top)}, " * (top["kind"] == "site")
    how = "measured" if measured else "estimated"
    caption = f"{where}{moment(top['busy_start'])}; {how}"
    mean = f"mean {top['resource']} in use over {minutes} minutes"
    return Stat("Highest load", f"{erlangs(top['carried_erlangs'])} Erlangs", f"{mean}; {caption}")


def needed(
    pools: pl.DataFrame, grade: Grade, span: Span, schedule: pl.DataFrame | None, minutes: int
) -> Iterator[Sentence]:
    """Say what a grade takes in the shared pools, of which the busiest comes first."""
    top, total = pools.row(0, named=True), pools.select(PLANNED.sum()).item()
    promise = f"{grade.promise} ({grade.model.name})"
    when = None if top["ahead_channels"] is None else str(span)
    if len(pools) > 1:
        yield sites_need(promise, len(pools), total, top, when, minutes)
    elif when is None or schedule is None:
        yield pool_needed(promise, top, minutes)
    else:
        peak = schedule.row(int(schedule["erlangs"].to_numpy().argmax()), named=True)
        yield pool_needs(promise, top, when, peak, minutes)


@headline
def pool_needs(promise: str, pool: Row, when: str, peak: Row, minutes: int) -> str:
    """Give one pool's plan, and the peak of its schedule."""
    planned, expected = pool["ahead_channels"], peak["channels"]
    text = (
        f"So that {promise}, {place(pool)} needs {amount(planned, pool)} {when}. The schedule "
        f"peaks at {expected:,} on {moment(peak['start'])}"
    )
    if planned > expected:
        text += f"; the plan adds {planned - expected:,}, since in a usual week some "
        text += f"{period(minutes)} is that much busier than expected"
    return text + "."


@headline
def pool_needed(promise: str, pool: Row, minutes: int) -> str:
    """Size one pool without a forecast."""
    return (
        f"So that {promise}, {place(pool)} needed {amount(pool['channels'], pool)} in its busiest "
        f"{period(minutes)}."
    )


@headline
def sites_need(
    promise: str, sites: int, total: int, top: Row, when: str | None, minutes: int
) -> str:
    """Size several sites, each on its own."""
    verb, most = ("need", top["ahead_channels"]) if when else ("needed", top["channels"])
    return (
        f"So that {promise} at each site on its own, the {sites:,} sites {verb} "
        f"{amount(total, top)} {when or f'in their busiest {period(minutes)}s'}: {most:,} at the "
        f"busiest, {place(top)}."
    )


def judged(pools: pl.DataFrame, span: Span, minutes: int) -> Iterator[Sentence]:
    """Judge the channels in place for one grade. The pools most in need come first."""
    known = pools.drop_nulls("headroom").with_columns(planned=PLANNED)
    if known.is_empty():
        return
    short = known.filter(pl.col("planned") > pl.col("installed")).rows(named=True)
    ahead = not known["ahead_channels"].has_nulls()
    if short and ahead and span.is_long:
        yield runs_out(short)
    elif short:
        yield too_few(short, str(span) if ahead else None)
    elif ahead and span.is_long:
        soonest = known.sort("runs_out_earliest", nulls_last=True).row(0, named=True)
        yield lasts(soonest, span.times[-1].date())
    tightest = known.sort("headroom", maintain_order=True).row(0, named=True)
    sites = pools.filter(SHARED)
    unknown = sites["installed"].null_count() if len(sites) > 1 else 0
    yield least_room(tightest, len(known), unknown, minutes)


@alert
def too_few(pools: Sequence[Row], when: str | None) -> str:
    """Name every pool that has less than it needs."""
    cases = (f"{place(p)} has {p['installed']:,} and needs {p['planned']:,}" for p in pools)
    return (
        f"Too few {pools[0]['resource']} for {pools[0]['grade']}{f' {when}' if when else ''}: "
        f"{each(cases)}."
    )


@alert
def runs_out(pools: Sequence[Row]) -> str:
    """Date the end of each pool that the plan outgrows."""
    days = (run_out_day(p["runs_out"], p["runs_out_earliest"], p["runs_out_latest"]) for p in pools)
    cases = (
        f"{place(pool)}, with {pool['installed']:,}, on {when}"
        for pool, when in zip(pools, days, strict=True)
    )
    first = pools[0]
    alone = ", with each site on its own" * (first["kind"] == "site")
    return (
        f"By the forecast{alone}, the {first['resource']} for {first['grade']} run out: "
        f"{each(cases)}."
    )


@headline
def lasts(soonest: Row, end: date) -> str:
    """Say that no pool is expected to run out."""
    text = (
        f"The {soonest['resource']} that you gave should meet {soonest['grade']} up to {day(end)}"
    )
    if soonest["kind"] == "site":
        text += ", at each site on its own"
    if early := soonest["runs_out_earliest"]:
        text += f". At worst (95% interval), {place(soonest)} runs out on {day(early)}"
    return text + "."


@sentence
def least_room(pool: Row, known: int, unknown: int, minutes: int) -> str:
    """Say how the pool with the least room fared."""
    which = f" It has the least room of the {known:,} whose {pool['resource']} you gave." * (
        known > 1
    )
    rest = f" The {pool['resource']} of {counted(unknown, 'site')} are not known." * (unknown > 0)
    room = pool["headroom"]
    verdict = (
        f"and miss the grade if that load grows by {room:,.0%}"
        if room >= 0
        else f"so that load would have to fall by {percent(-room)}"
    )
    return (
        f"In the log's busiest {period(minutes)} for {place(pool)}, "
        f"{amount(pool['installed'], pool)} would serve {percent(pool['served'], 1)} of calls as "
        f"{pool['grade']} asks, {verdict}.{which}{rest}"
    )


def peaks(load: pl.DataFrame, minutes: int, *, measured: bool) -> Iterator[Sentence]:
    """Say where and when one resource's load peaked. The busiest pool comes first."""
    top = load.row(0, named=True)
    yield busiest(top, minutes, measured=measured)
    if top["record_start"] != top["busy_start"]:
        yield surge(top)


@sentence
def busiest(pool: Row, minutes: int, *, measured: bool) -> str:
    """Describe the log's busiest interval, keeping what was carried apart from what is imputed."""
    where = f" at the busiest site, {pool['label']}," * (pool["kind"] == "site")
    use = "talking" if pool["resource"] == AGENTS else "in use"
    carried = "carried" if measured else "is taken to have carried"
    text = (
        f"The log's busiest {period(minutes)} for {pool['resource']}{where} began on "
        f"{moment(pool['busy_start'])}, and {carried} {erlangs(pool['carried_erlangs'])} Erlangs: "
        f"that many {pool['resource']} {use} on average."
    )
    if pool["imputed_erlangs"]:
        text += (
            f" The calls that went unanswered would have added {erlangs(pool['imputed_erlangs'])}, "
            "at the mean time of talk."
        )
    if pool["peak_at_once"]:
        text += f" The most ever in use at once was {pool['peak_at_once']:,}."
    return text


@sentence
def surge(pool: Row) -> str:
    """Mention the record that the sizing leaves out."""
    return (
        f"A surge on {moment(pool['record_start'])}, which is left out of the sizing, asked for "
        f"{erlangs(pool['record_erlangs'])} Erlangs of {pool['resource']}."
    )


def unserved(load: pl.DataFrame) -> Iterator[Sentence]:
    """Count the calls that got no service."""
    resource = AGENTS if AGENTS in load["resource"] else load["resource"][0]
    counts = load.filter(resource=resource).select(pl.sum("calls", "unserved", "unoffered"))
    calls, missed, unoffered = counts.row(0)
    if missed:
        yield no_service(calls, missed, unoffered, agents=resource == AGENTS)


@sentence
def no_service(calls: int, missed: int, unoffered: int, *, agents: bool) -> str:
    """Say how the calls without service count in the load."""
    if not agents:
        fate = "The load would be higher if they were served."
    elif unoffered:
        fate = (
            f"Of these, {unoffered:,} never waited for an agent, and add no load. The other "
            f"{missed - unoffered:,} count for the mean time of talk."
        )
    else:
        fate = "Each counts in the agents' load for the mean time of talk."
    return f"{counted(missed, 'call')} ({percent(missed / calls)}) got no service. {fate}"


def replayed(replays: pl.DataFrame) -> Iterator[Sentence]:
    """Say whether real calls bear the formulas out."""
    gap = pl.col("replay_channels") - pl.col("formula_channels")
    apart = replays.filter(~pl.col("agrees")).sort(gap.abs(), descending=True, maintain_order=True)
    if len(replays) and apart.is_empty():
        yield replay_agrees(sites=replays["pool"].n_unique() > 1)
    if more := apart.filter(gap > 0).rows(named=True):
        yield replay_needs_more(more)
    if fewer := apart.filter(gap < 0).rows(named=True):
        yield replay_needs_fewer(fewer)


@sentence
def replay_agrees(*, sites: bool) -> str:
    """Say that the replay confirms the formulas."""
    alone = ", each site on its own," * sites
    return f"A replay of the busiest hours' real calls{alone} needs about what the formula gives."


@alert
def replay_needs_more(replays: Sequence[Row]) -> str:
    """Warn that the formulas promise too much."""
    return (
        f"{_replay_cases(replays)} Calls come in bursts or vary in length more than the formula "
        "assumes: add a margin."
    )


@sentence
def replay_needs_fewer(replays: Sequence[Row]) -> str:
    """Say that the formulas ask for too much."""
    return (
        f"{_replay_cases(replays)} Calls come more evenly than at random, as when the log's own "
        "system was full."
    )


def unsized(load: pl.DataFrame, minutes: int) -> Iterator[Sentence]:
    """Say what a log shows that is shorter than one interval, or has no load."""
    load = load.filter(SHARED, resource=load["resource"][-1])
    top = load.sort("peak_at_once", descending=True, maintain_order=True).row(0, named=True)
    seconds = float(load["seconds"].sum())
    yield too_brief(top, seconds, minutes) if seconds else no_load(top["resource"])


@headline
def no_load(resource: str) -> str:
    """Say that nothing was held."""
    lacking = "any talk" if resource == AGENTS else "a length above zero"
    return f"No call has {lacking}, so there is no load for which to size {resource}."


@headline
def too_brief(top: Row, seconds: float, minutes: int) -> str:
    """Give the little that a few calls show."""
    text = f"{capital(top['resource'])} were held for {round(seconds, 2):,.12g} s in all."
    if top["peak_at_once"]:
        text += f" The most in use at once was {top['peak_at_once']:,}, for {place(top)}."
    return f"{text} Finding the channels needed takes {minutes} minutes of calls."


@sentence
def no_talk() -> str:
    """Doubt the column of talk."""
    return f"No call has any talk, so agents cannot be sized. Is {option('talk')} the right column?"


@sentence
def assumed_duration(seconds: float) -> str:
    """Say that the load rests on an assumption."""
    return (
        f"Every call is taken to last {seconds:,g} s, as {option('mean_duration')} says. So load "
        "is an estimate, and there is no peak of calls at once and no replay."
    )


@sentence
def no_outlook(days: int) -> str:
    """Say what sizing ahead takes."""
    return f"Sizing for the time ahead takes {days} days of history."


@sentence
def followers(sites: Sequence[str]) -> str:
    """Say that the quietest sites have no forecast of their own."""
    return (
        f"At the quietest sites ({listed(sites, most=5)}), the load ahead is taken to change in "
        "step with the others'."
    )


@sentence
def talk_would_add() -> str:
    """Say what a column of talk would add."""
    return (
        "What is sized is held for each call's whole duration, as a line is from ring to hang-up. "
        f"With {option('talk', 'COL')}, agents, who are held only while serving, would be sized "
        "too, and the calls that got no service counted."
    )


def _replay_cases(replays: Sequence[Row]) -> str:
    cases = (
        f"{amount(row['replay_channels'], row)} for {row['grade']} for {place(row)} "
        f"(by formula, {row['formula_channels']:,})"
        for row in replays
    )
    return f"In a replay, the busiest hours' real calls need {listed(cases, most=2)}."
