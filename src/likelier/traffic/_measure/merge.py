"""From rows to calls: the one definition that both engines run.

A row has a ``start`` and a ``duration``, a ``group`` and a ``site``, a unique ``row`` number, a
``fingerprint`` of its cells and a ``key``; perhaps a ``caller``, an ``event`` and details.
Only rows of one key can be one call. :func:`link` finds the chains of them that are close in
time, and :func:`merge` turns each chain into calls and their legs, one leg per site.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import narwhals as nw

from .._engines.frames import Frame, Ordered
from .._engines.grouping import Way, grouped

DETAILS = ("talk", "wait", "wrap", "agent", "priority")
"""What a leg carries besides its time, place and group, if the log has it."""

_START, _DURATION = nw.col("start"), nw.col("duration")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What makes rows one call. Times are in milliseconds.

    Attributes:
        by: ``"id"`` where the key is a call id, ``"site"`` where it is the caller and group,
            ``"copy"`` where only identical rows share it, and ``None`` where no rows do.
        updates: Whether the rows of one ``event`` are ever newer states of one leg.
    """

    by: Literal["id", "site", "copy"] | None
    updates: bool
    start_tolerance: int
    duration_tolerance: int
    id_gap: int

    def reach(self) -> nw.Expr:
        """Give the latest start at which another row would join a row's chain."""
        if self.by == "id":
            return _START + _DURATION + self.id_gap
        return _START + (self.start_tolerance if self.by == "site" else 0)


@dataclass(frozen=True)
class Merged:
    """A part of the log, after merging.

    Attributes:
        calls: ``start``, ``group``, ``duration``, ``sites``, ``channel_time``; perhaps ``caller``.
        legs: ``start``, ``group``, ``duration``, ``site``; perhaps details.
        copies: The ``row`` of each row that repeats another.
        legs_by_call: Gives the legs with the number of their ``call`` and its ``first`` start.
    """

    calls: Frame
    legs: Frame
    copies: Frame
    legs_by_call: Callable[[], Frame]


def link(rows: Frame, rules: Rules) -> Frame:
    """Number each row's ``chain``, and mark as a ``copy`` each row that repeats another."""
    if rules.updates:
        rows = _final_states(rows)
    if rules.by is None:
        return rows.with_columns(chain="row", copy=nw.lit(False))
    order = Ordered(rows, "key", ("start", "fingerprint", "row"))
    rows = order.frame.with_columns(reach=rules.reach())
    if rules.by == "id":
        rows = rows.with_columns(reach=order.running_max("reach"), place=order.position())
    rows = rows.with_columns(
        chain=order.changes() | (order.previous("reach") < _START),
        copy=~order.changes("start", "fingerprint"),
    )
    if rules.by == "site":
        apart = (_DURATION - order.previous("duration")).abs() > rules.duration_tolerance
        rows = rows.with_columns(unlike=~nw.col("chain") & apart)
    return rows.with_columns(chain=order.running_sum("chain")).drop("reach")


def merge(linked: Frame, rules: Rules) -> Merged:
    """Turn whole chains into calls."""
    copies = linked.filter("copy").select("row")
    legs = linked.filter(~nw.col("copy"))
    if rules.by == "id":
        legs = _one_leg_a_site(legs)
        calls, tangled = _calls(legs), None
    elif rules.by == "site":
        calls, tangled = _calls_across_sites(legs, rules)
    else:
        calls, tangled = legs.with_columns(sites=nw.lit(1, nw.Int64), channel_time=_DURATION), None
    columns = ["start", "duration", "group", "site", *_present(legs, *DETAILS)]

    def legs_by_call() -> Frame:
        parts = [legs]
        if tangled is not None:
            parts = [legs.join(tangled.select("row"), on="row", how="anti"), tangled]
        keys = _chain_keys(legs)
        call, first = nw.col("row").min().over(*keys), _START.min().over(*keys)
        return nw.concat([part.select(*columns, call=call, first=first) for part in parts])

    return Merged(
        calls.select("start", *_parties(legs), "duration", "sites", "channel_time"),
        legs.select(columns),
        copies,
        legs_by_call,
    )


def _calls(legs: Frame, **more: tuple[str, Way]) -> Frame:
    """A call starts with its earliest leg and lasts as long as its longest."""
    parties: dict[str, tuple[str, Way]] = {party: (party, "any_value") for party in _parties(legs)}
    sizes: dict[str, tuple[str, Way]] = {
        "start": ("start", "min"),
        "duration": ("duration", "max"),
        "sites": ("start", "len"),
        "channel_time": ("duration", "sum"),
    }
    return grouped(legs, _chain_keys(legs), sizes | parties | more)


def _calls_across_sites(legs: Frame, rules: Rules) -> tuple[Frame, Frame]:
    """Take each chain as one call, unless it repeats a site or mixes durations.

    The legs of such chains come too, in new chains of one call each.
    """
    keys = _chain_keys(legs)
    chains = _calls(legs, distinct=("site", "n_unique"))
    repeating = chains.filter(nw.col("distinct") < nw.col("sites"))
    tangled = nw.concat([repeating.select(keys), legs.filter("unlike").select(keys)])
    plain = chains.join(tangled, on=keys, how="anti").drop("distinct")
    rest = _untangled(legs.join(tangled, on=keys, how="semi"), rules)
    return nw.concat([plain, _calls(rest)]), rest


def _untangled(legs: Frame, rules: Rules) -> Frame:
    """Split chains by duration, then give each site's first leg to the first call, and so on."""
    legs = _split(legs, ["chain"], "duration", rules.duration_tolerance)
    order = Ordered(legs, "key", ("chain", "site", "start", "duration", "row"))
    legs = order.frame.with_columns(turn=order.position())
    first = nw.col("turn").min().over(*_chain_keys(legs), "site")
    legs = legs.with_columns(turn=nw.col("turn") - first)
    return _split(legs, ["chain", "turn"], "start", rules.start_tolerance)


def _split(legs: Frame, within: list[str], by: str, tolerance: int) -> Frame:
    """Number the chains anew, breaking them where a column leaps by more than the tolerance."""
    order = Ordered(legs, "key", (*within, by, "row"))
    leaps = nw.col(by) - order.previous(by) > tolerance
    legs = order.frame.with_columns(breaks=order.changes(*within) | leaps)
    return legs.with_columns(chain=order.running_sum("breaks"))


def _one_leg_a_site(rows: Frame) -> Frame:
    """Join a call's rows at each site: they hold one channel from first start to last end."""
    keys, parties = _chain_keys(rows), _parties(rows)
    end = _START + _DURATION
    rows = rows.with_columns(end=end, earliness=nw.col("place") * -1)
    for party in parties:
        rows = _agreed(rows, party, keys, known=party, rank="earliness")
    measures = [_START.min(), nw.col("end").max(), *(nw.col(p).any_value() for p in parties)]
    if _present(rows, "agent", "talk") == ["agent", "talk"]:
        rows = rows.with_columns(server=nw.when(nw.col("talk") > 0).then(nw.col("agent")))
        rows = _agreed(rows, "agent", keys, known="server", rank="earliness")
    measures += [nw.col(name).max() for name in _present(rows, "row", *DETAILS[1:])]
    if has_talk := _present(rows, "talk"):
        talking = nw.when(nw.col("talk") > 0)
        rows = rows.with_columns(hello=talking.then(end - nw.col("talk")), bye=talking.then(end))
        measures += [nw.col("talk").sum(), nw.col("hello").min(), nw.col("bye").max()]
    legs = rows.group_by(*keys, "site").agg(measures).with_columns(duration=nw.col("end") - _START)
    if not has_talk:
        return legs
    # Talk adds up over transfers, but not over rows that tell of the same seconds.
    span = (nw.col("bye") - nw.col("hello")).fill_null(0)
    return legs.with_columns(talk=nw.min_horizontal("talk", span))


def _final_states(rows: Frame) -> Frame:
    """Keep of each event's updates the longest duration and the last parties named."""
    for name, known in (("key", "caller"), ("caller", "caller"), ("group", "group")):
        rows = _agreed(rows, name, ["event"], known=known, rank="row")
    rows = rows.group_by("event").agg(nw.exclude("event").max())
    return rows.with_columns(fingerprint="event")


def _agreed(rows: Frame, name: str, keys: list[str], *, known: str, rank: str) -> Frame:
    """Give a set of rows the value of its highest-ranked row in which ``known`` is no gap."""
    best = nw.when(~nw.col(known).is_null()).then(nw.col(rank)).max().over(*keys)
    rows = rows.with_columns(chosen=nw.when(nw.col(rank) == best).then(nw.col(name)))
    agreed = nw.coalesce(nw.col("chosen").max().over(*keys), name)
    return rows.with_columns(agreed.alias(name)).drop("chosen")


def _chain_keys(frame: Frame) -> list[str]:
    """Name the columns that tell chains apart. On Spark, each key numbers its own from one."""
    return ["chain"] if isinstance(frame, nw.DataFrame) else ["key", "chain"]


def _parties(frame: Frame) -> list[str]:
    return ["group", *_present(frame, "caller")]


def _present(frame: Frame, *names: str) -> list[str]:
    return [name for name in names if name in frame.collect_schema()]
