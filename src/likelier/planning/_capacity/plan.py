"""From a log's measured load to its capacity plan."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from typing import Any

import polars as pl

from likelier.planning._demand import AGENTS, Demand, Timeline, measure_demand
from likelier.planning._goals import Goals
from likelier.planning._outlook import FEWEST_DAYS, Future, look_ahead
from likelier.planning._queues import Grade
from likelier.planning._tables import SHARED
from likelier.traffic import Load, Traffic

from . import _text
from .busy_hours import BusyHours, busy_hours
from .capacity import Capacity
from .needs import NEEDS, Need
from .validation import REPLAYS, replay_busiest

_LOADS: dict[str, Any] = {
    "pool": pl.String,
    "label": pl.String,
    "kind": pl.String,
    "resource": pl.String,
    "calls": pl.Int64,
    "unserved": pl.Int64,
    "seconds": pl.Float64,
    "holding": pl.Float64,
    "busy_erlangs": pl.Float64,
    "busy_start": pl.Datetime("us"),
    "record_erlangs": pl.Float64,
    "record_start": pl.Datetime("us"),
    "peak_at_once": pl.Int64,
    "peak_time": pl.Datetime("us"),
    "unoffered": pl.Int64,
    "carried_erlangs": pl.Float64,
    "imputed_erlangs": pl.Float64,
    "consistent_start": pl.String,
    "consistent_erlangs": pl.Float64,
    "e500_normal_erlangs": pl.Float64,
    "e500_high_erlangs": pl.Float64,
}
_LEAST_COVER = 0.9  # of an interval, from the first call to the last


def plan_capacity(traffic: Traffic, load: Load, goals: Goals, future: Future) -> Capacity:
    """Size each pool for its busiest interval and for those ahead."""
    reading, timeline = traffic.reading, Timeline.of(load, future.incidents, goals.minutes)
    resources = {grade: _resource(grade, traffic) for grade in goals.grades_for(reading.kind)}
    names = dict(traffic.groups.select("group", "label").rows())
    demands = {
        resource: sorted(measure_demand(load, timeline, resource, names), key=_busiest_first)
        for resource in dict.fromkeys(resources.values())
    }
    installed = goals.installed_at(load)
    sizable = reading.last - reading.first >= _LEAST_COVER * timedelta(minutes=goals.minutes)
    wanted = {resource for resource, pools in demands.items() if any(d.seconds for d in pools)}
    outlooks = {d: o for pools in demands.values() for d, o in look_ahead(pools, future).items()}
    needs = tuple(
        Need(demand, grade, outlooks.get(demand), installed.get(demand.pool))
        for grade, resource in resources.items()
        for demand in demands[resource]
        if sizable and resource in wanted
    )
    measured = load.concurrency is not None
    peaks = {} if load.concurrency is None else load.concurrency.rows_by_key("pool", unique=True)
    every = [demand for pools in demands.values() for demand in pools]
    standards = {d: busy_hours(d) if sizable and d.kind != "group" else BusyHours() for d in every}
    loads = [_load_row(d, peaks, sizable) | standards[d]._asdict() for d in every]
    return Capacity(
        interval=goals.minutes,
        load=pl.DataFrame(loads, _LOADS),
        needs=pl.DataFrame([n.row(standards[n.demand], future.span) for n in needs], NEEDS),
        replays=replay_busiest(needs, load.busiest) if measured else pl.DataFrame(schema=REPLAYS),
        _needs=needs,
        _leading=goals.leading(traffic),
        _future=future,
        _measured=measured or reading.step is not None,
        notes=tuple(_notes(needs, demands.keys() - wanted, measured, traffic)),
    )


def offered_ahead(
    load: Load, future: Future, minutes: int, handle_time: float | None
) -> pl.DataFrame | None:
    """Give what agents are to be staffed for, if the log has a forecast and some talk.

    For each interval's ``start``: the ``calls`` that will ask for an agent, the ``deviation`` of
    their rate, and the ``handle_time``, which is the mean talk unless one is given.
    """
    slots = load.slots.join(load.pools.filter(SHARED), on="pool", how="semi")
    if "talk_held" not in slots or not slots["talk_held"].sum():
        return None
    past = slots.select(start="slot", calls="offered" if "offered" in slots else "legs")
    if (ahead := future.share_out(past, minutes)) is None:
        return None
    return ahead.with_columns(
        deviation=ahead["calls"] * pl.Series(future.rate_error.repeat(60 // minutes)),
        handle_time=handle_time or slots.select(pl.sum("talk_held") / pl.sum("answered")).item(),
    )


def _resource(grade: Grade, traffic: Traffic) -> str:
    """Where talk is told from waiting, calls queue for agents but are lost for want of lines."""
    if traffic.reading.has("talk"):
        return AGENTS if grade.model.queues else "lines"
    return "lines" if traffic.reading.kind == "telephone" else "channels"


def _busiest_first(demand: Demand) -> tuple[bool, float, str]:
    return demand.kind == "group", -round(demand.busy.erlangs, 9), demand.pool


def _load_row(demand: Demand, peaks: dict[str, Any], sizable: bool) -> dict[str, Any]:
    copied = ("pool", "label", "kind", "resource", "calls", "unserved", "unoffered")
    row = {name: getattr(demand, name) for name in (*copied, "seconds", "holding")}
    if sizable:
        row["busy_erlangs"], row["busy_start"] = demand.busy
        row["record_erlangs"], row["record_start"] = demand.record
        row["carried_erlangs"], row["imputed_erlangs"] = demand.busy_parts
    if demand.pool in peaks and demand.resource != AGENTS:
        row["peak_at_once"], row["peak_time"] = peaks[demand.pool]
    return row


def _notes(
    needs: Sequence[Need], idle: Collection[str], measured: bool, traffic: Traffic
) -> Iterator[str]:
    reading = traffic.reading
    if needs and AGENTS in idle:
        yield _text.no_talk()
    if needs and not (measured or reading.step):
        yield _text.assumed_duration(needs[0].demand.holding)
    if needs and not any(need.outlook for need in needs):
        yield _text.no_outlook(FEWEST_DAYS)
    following = (n.demand for n in needs if n.outlook and n.outlook.mean is None)
    if sites := list(dict.fromkeys(d.label for d in following if d.kind == "site")):
        yield _text.followers(sites)
    if measured and reading.kind != "radio" and not (reading.has("talk") or reading.has("site")):
        yield _text.talk_would_add()
