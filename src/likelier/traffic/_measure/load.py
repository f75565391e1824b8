"""Load: how long channels were held, and how many at once.

A pool is a set of channels that calls compete for: each site, or, in a log without sites, the
whole system and each group. The first half of this module runs on either engine.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import narwhals as nw
import polars as pl

from .._engines.frames import COUNT, Aggregate, Frame, Ordered, Totals, aggregate, combine
from .._units import ALL, HOUR, OTHER, SECOND, SLOT
from .local_time import Clock, as_seconds, as_times

BUSIEST_HOURS = 10

_SLOT_UNITS = {
    "seconds": SECOND,
    "legs": 1,
    "held": SECOND,
    "talk_seconds": SECOND,
    "answered": 1,
    "talk_held": SECOND,
    "offered": 1,
}
_START, _DURATION = nw.col("start"), nw.col("duration")
_END = _START + _DURATION


@dataclass(frozen=True, eq=False)
class Load:
    """What planning needs to know of each pool of channels. Times are local; lengths, seconds.

    Attributes:
        pools: Each ``pool`` and its ``kind``: ``site``, ``total`` or ``group``.
        slots: For each ``pool`` and five-minute ``slot`` with traffic: the ``seconds`` held within
            it, the ``legs`` that began in it, the seconds that those ``held`` in all, and how
            many were ``answered``: those with talk or, in a log without it, with any length.
            With talk, likewise ``talk_seconds`` and ``talk_held``; with waits, the legs that were
            ``offered`` to agents. A slot that came twice as clocks changed has the mean of its
            two passes.
        shares: The ``seconds`` that each ``group`` held in each ``pool``.
        concurrency: Each ``pool``'s ``peak`` of legs at once, first reached ``at`` this time;
            ``None`` if the durations are assumed.
        busiest: The legs that overlap the ten busiest hours of each site, or of the total:
            ``pool``, ``hour``, the ``offset`` from its start, ``duration`` and perhaps ``talk``.
    """

    pools: pl.DataFrame
    slots: pl.DataFrame
    shares: pl.DataFrame
    concurrency: pl.DataFrame | None
    busiest: pl.DataFrame


def pool_columns(facts: Collection[str]) -> list[str]:
    """Name the columns that name pools. Without sites, the one site stands for the total."""
    return ["site", "group"] if "group" in facts and "site" not in facts else ["site"]


def aggregate_load(legs: Frame, pool: str) -> dict[str, Aggregate]:
    """Sum legs by the slots in which they begin and end, for the pools that a column names."""
    aggregates = {"shares": aggregate(legs, ["site", "group"], held="duration")}
    if "talk" not in legs.collect_schema():
        answered = (_DURATION > 0).cast(nw.Int64)
        return aggregates | {"holding": _spans(legs, pool, _START, _DURATION, answered=answered)}
    talk = nw.col("talk")
    served = {"answered": (talk > 0).cast(nw.Int64), "talk_held": talk}
    if "wait" in legs.collect_schema():
        served["offered"] = (talk + nw.col("wait") > 0).cast(nw.Int64)
    return aggregates | {
        "holding": _spans(legs, pool, _START, _DURATION, **served),
        "talking": _spans(legs.filter(talk > 0), pool, _END - talk, talk),
    }


def _spans(legs: Frame, pool: str, begin: nw.Expr, length: nw.Expr, **more: nw.Expr) -> Aggregate:
    first, last = begin // SLOT, (begin + length) // SLOT
    spans = legs.select(pool, first=first, last=last, begun=begin % SLOT, held=length, **more)
    sums = {name: name for name in ("begun", "held", *more)}
    return aggregate(spans, [pool, "first", "last"], legs=COUNT, **sums)


def aggregate_peaks(legs: Frame, pool: str) -> Aggregate:
    """Find the most legs that each pool carried at once, from their exact starts and ends."""
    legs = legs.filter(_DURATION > 0)
    # The lowest bit puts an end before a start at the same moment.
    events = nw.concat([legs.select(pool, tick=_START * 2 + 1), legs.select(pool, tick=_END * 2)])
    order = Ordered(events, pool, ["tick"])
    events = order.frame.with_columns(peak=nw.col("tick") % 2 * 2 - 1)
    events = events.with_columns(peak=order.running_sum("peak"))
    highest = events.filter(nw.col("peak") == nw.col("peak").max().over(pool))
    return aggregate(highest, [pool, "peak"], min_tick="tick")


def aggregate_busiest(legs: Frame, hours: Frame) -> Aggregate:
    """Pick the legs that overlap the hours which begin at each ``site``'s ``opening``."""
    offset = _START - nw.col("opening")
    within = (offset < HOUR) & ((offset >= 0) | (offset + _DURATION > 0))
    return Aggregate(legs.join(hours, on="site").filter(within).drop("group"))


def occupancy(totals: Totals, pool: str) -> pl.DataFrame:
    """Give the milliseconds held in each slot of the timeline, and the sums of its new legs."""
    holding, keys = totals["holding"], [pool, "slot"]
    begun = combine(holding.drop("last", "begun").rename({"first": "slot"}), keys)
    slots = _split(holding, pool).join(begun, on=keys, how="left")
    if "talking" in totals:
        talking = _split(totals["talking"], pool).rename({"seconds": "talk_seconds"})
        slots = slots.join(talking, on=keys, how="left")
    return slots.fill_null(0).filter((pl.col("seconds") > 0) | (pl.col("legs") > 0))


def _split(spans: pl.DataFrame, pool: str) -> pl.DataFrame:
    """Share legs out among slots, without visiting each slot of each leg.

    Counted from their first slot up to their last, legs fill whole slots. That is too much by
    the time before they began, and too little by their time in the last slot.
    """
    legs, begun, slot = pl.col("legs"), pl.col("begun"), pl.col("slot")
    in_last = begun + pl.col("held") - legs * (pl.col("last") - pl.col("first")) * SLOT
    rises = spans.select(pool, slot="first", level=legs, amend=-begun)
    falls = spans.select(pool, slot="last", level=-legs, amend=in_last)
    edges = combine(pl.concat([rises, falls]), [pool, "slot"]).sort(pool, "slot")
    # Each pool's level returns to zero, so one running sum serves them all.
    edges = edges.with_columns(pl.col("level").cum_sum(), edge=slot)
    until = pl.when(pl.col("level") > 0).then(slot.shift(-1)).otherwise(slot + 1)
    filled = edges.with_columns(slot=pl.int_ranges(slot, until)).explode("slot")
    held = pl.col("level") * SLOT + pl.col("amend") * (slot == pl.col("edge"))
    return filled.select(pool, "slot", seconds=held)


def busiest_hours(slots: pl.DataFrame, clock: Clock) -> pl.DataFrame:
    """Choose each ``site``'s busiest clock hours: the local ``hour`` and its ``opening`` moment."""
    moment = slots["slot"] * SLOT
    local = clock.shown(moment)
    hours = slots.select(
        "site", "seconds", hour=local - local % HOUR, opening=moment - local % HOUR
    )
    once = clock.passes(hours["hour"].to_numpy(), HOUR) == 1
    return (
        combine(hours.filter(once), ["site", "hour", "opening"])
        .sort("seconds", "hour", descending=[True, False])
        .group_by("site")
        .head(BUSIEST_HOURS)
        .drop("seconds")
    )


def build_load(
    slots: Mapping[str, pl.DataFrame],
    peaks: Mapping[str, pl.DataFrame],
    shares: pl.DataFrame,
    busiest: pl.DataFrame,
    clock: Clock,
    *,
    sited: bool,
) -> Load:
    """Label the measurements, which come by the column that names their pools."""
    kinds = {"site": "site" if sited else "total", "group": "group"}
    pools = pl.concat(
        _pools(frame, by).select(pl.col("pool").unique().sort(), kind=pl.lit(kinds[by]))
        for by, frame in slots.items()
    )
    shares = shares.select("site", "group", member="group", seconds=as_seconds(pl.col("held")))
    shares = pl.concat(_pools(shares, by).select("pool", "member", "seconds") for by in slots)
    legs = busiest.select(
        pl.col("site").alias("pool"),
        as_times(pl.col("hour")),
        as_seconds(pl.col("start") - pl.col("opening")).alias("offset"),
        as_seconds(pl.col("^(duration|talk)$")),
    )
    return Load(
        pools,
        _local_slots(pl.concat(_pools(frame, by) for by, frame in slots.items()), clock),
        shares.join(pools, on="pool", how="semi").rename({"member": "group"}).sort("pool", "group"),
        _concurrency(peaks, pools, clock) if peaks else None,
        legs.sort(legs.columns),
    )


def _pools(frame: pl.DataFrame, by: str) -> pl.DataFrame:
    """Name the pools. The rare groups that are counted together share no channels.

    A group that is called ``(all)`` is no pool of its own either, or it would pass for the total.
    """
    frame = frame.rename({by: "pool"})
    return frame.filter(~pl.col("pool").is_in([OTHER, ALL])) if by == "group" else frame


def _local_slots(slots: pl.DataFrame, clock: Clock) -> pl.DataFrame:
    slots = slots.with_columns(clock.shown(slots["slot"] * SLOT))
    slots = (combine(slots, ["pool", "slot"]) if clock.changes else slots).sort("pool", "slot")
    passes = pl.Series(clock.passes(slots["slot"].to_numpy(), SLOT))
    units = {name: unit for name, unit in _SLOT_UNITS.items() if name in slots}
    measures = [pl.col(name) / (passes * unit) for name, unit in units.items()]
    return slots.select("pool", as_times(pl.col("slot")), *measures)


def _concurrency(
    peaks: Mapping[str, pl.DataFrame], pools: pl.DataFrame, clock: Clock
) -> pl.DataFrame:
    found = pl.concat(_pools(frame, by) for by, frame in peaks.items())
    found = found.sort("peak", descending=True).unique("pool", keep="first")
    found = found.with_columns(at=clock.shown(found["min_tick"] // 2))
    every = pools.join(found, on="pool", how="left", maintain_order="left")
    return every.select("pool", pl.col("peak").fill_null(0), as_times(pl.col("at")))
