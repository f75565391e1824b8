"""What added groups, growth and retired sites would do to the busiest interval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.special import ndtri

from likelier.core import LikelierError
from likelier.planning._capacity import Capacity, Need
from likelier.planning._demand import Demand
from likelier.planning._network import NetworkModel, merge_sites
from likelier.planning._outlook import UPPER, peak_error
from likelier.planning._queues import Floats, Grade
from likelier.planning._staffing import Staffing, StaffingModel
from likelier.planning._units import HOURS_A_WEEK
from likelier.traffic import OTHER, Load, Traffic

from . import _text
from .carry_over import carry_over, seconds_by_hour
from .change import Change
from .newcomers import Cluster
from .what_if import OUTCOMES, Unchanged, WhatIf

_DRAWS = 1000
_NORMAL_SCORES = ndtri((np.arange(_DRAWS) + 0.5) / _DRAWS)
_QUANTILES = (0.5, 1 - UPPER, UPPER)


@dataclass(frozen=True, eq=False)
class Scenarios:
    """A plan and its clusters, ready to be asked what if.

    Attributes:
        leading: The grades whose findings go on the first screen.
        held: By site, or the total: the seconds that all groups held there.
        staffing: What a call centre's agents are planned by, in place of their ``needs``.
    """

    needs: tuple[Need, ...]
    leading: tuple[Grade, ...]
    minutes: int
    held: Mapping[str, float]
    clusters: Mapping[str, Cluster]
    traffic: Traffic
    network: NetworkModel | None
    staffing: StaffingModel | None
    seed: int

    @classmethod
    def of(
        cls,
        capacity: Capacity,
        network: NetworkModel | None,
        staffing: StaffingModel | None,
        traffic: Traffic,
        load: Load,
        clusters: Mapping[str, Sequence[int]],
        seed: int,
    ) -> Self:
        """Describe the clusters, each of which lists its rows of ``traffic.groups``."""
        needs, minutes = capacity._needs, capacity.interval
        begun = traffic.grid.channel_time
        pools = load.pools.filter(pl.col("kind") != "group")["pool"]
        seconds = _seconds_held(load.shares, traffic.groups["group"], pools)
        real = (traffic.groups["group"] != OTHER).to_numpy() & seconds.any(axis=1)
        members = {name: [row for row in rows if real[row]] for name, rows in clusters.items()}
        members = {name: rows for name, rows in members.items() if rows}
        described = {}
        if needs and members and begun is not None:
            timeline = needs[0].demand.timeline
            parts = np.array([begun[rows].sum(axis=0) for rows in members.values()])
            carried = carry_over(parts, begun.sum(axis=0), seconds_by_hour(load, timeline))
            for (name, rows), hourly in zip(members.items(), carried, strict=True):
                week = timeline.usual_week(hourly) / 3600
                described[name] = Cluster(
                    len(clusters[name]), seconds[rows], week / seconds[rows].sum()
                )
        held = dict(zip(pools, seconds.sum(axis=0).tolist(), strict=True))
        leading = capacity._leading
        return cls(needs, leading, minutes, held, described, traffic, network, staffing, seed)

    def checked(self, change: Change) -> Change:
        """Refuse a change that this log cannot answer, and spell its names as the log does."""
        if not self.needs:
            raise LikelierError(
                f"A what-if takes at least {self.minutes} minutes of calls that have a length."
            )
        return change.among(self.clusters, self.held if self.traffic.reading.has("site") else ())

    def what_if(self, change: Change) -> WhatIf:
        """Give each pool's load and needs after a change."""
        change = self.checked(change)
        moved = self.moved(change.move)
        added = moved.loads(moved.needs, change.add)
        loads = {demand: load * (1 + change.growth) for demand, load in added.items()}
        before = {(need.demand.pool, need.grade): need for need in self.needs}
        rows = [_outcome(before[n.demand.pool, n.grade], n, loads[n.demand]) for n in moved.needs]
        peaks = {demand: float(load[0]) for demand, load in loads.items()}
        network = self.network.after(moved.needs, peaks, change.move) if self.network else None
        notes = [_text.newcomers_replayed()] if network and any(change.add.values()) else []
        if change.move and not self.traffic.reading.has("duration"):
            notes.append(_text.overlap_unknown())
        return WhatIf(
            add=change.add,
            growth=change.growth,
            move=change.move,
            needs=pl.DataFrame(rows, OUTCOMES),
            network=network,
            staffing=self._restaff(change),
            _unchanged=self._unchanged,
            _minutes=self.minutes,
            _leading=tuple(map(str, self.leading)),
            _retired=tuple(_before(n) for n in self.needs if n.demand.pool in change.move),
            notes=tuple(notes),
        )

    def moved(self, move: Mapping[str, str]) -> Self:
        """Retire some sites, and give their calls to others."""
        if not move:
            return self
        by_resource: dict[str, dict[Demand, None]] = {}
        for need in self.needs:
            by_resource.setdefault(need.demand.resource, {})[need.demand] = None
        merged = {
            (site.pool, resource): site
            for resource, sites in by_resource.items()
            for site in merge_sites(self.traffic, list(sites), move)
        }
        needs = tuple(
            replace(need, demand=merged[need.demand.pool, need.demand.resource])
            for need in self.needs
            if need.demand.pool not in move
        )
        kept = [site for site in self.held if site not in move]
        goes_to = np.array([[move.get(old, old) == new for new in kept] for old in self.held])
        held = dict(zip(kept, (list(self.held.values()) @ goes_to).tolist(), strict=True))
        clusters = {k: replace(c, seconds=c.seconds @ goes_to) for k, c in self.clusters.items()}
        return replace(self, needs=needs, held=held, clusters=clusters)

    def loads(self, needs: Sequence[Need], add: Mapping[str, int]) -> dict[Demand, Floats]:
        """Give the median and the interval of the busiest load, once the groups are added."""
        added = self._newcomers(add)
        columns = {pool: at for at, pool in enumerate(self.held)}
        loads = {}
        for demand in dict.fromkeys(need.demand for need in needs):
            peaks: Floats | float = demand.busy.erlangs
            if added and demand.kind != "group" and (held := self.held[demand.pool]):
                more = sum(np.outer(drawn[:, columns[demand.pool]], c.week) for c, drawn in added)
                # Agents are busy for only a part of the time that calls hold lines.
                peaks = (demand.envelope + more * demand.seconds / held).max(axis=1)
            factors = np.exp(self._errors[demand] * _NORMAL_SCORES)
            loads[demand] = np.quantile(peaks * factors, _QUANTILES)
        return loads

    def _newcomers(self, add: Mapping[str, int]) -> list[tuple[Cluster, Floats]]:
        return [
            (cluster, cluster.draw(add[name], _DRAWS, np.random.default_rng([self.seed, at])))
            for at, (name, cluster) in enumerate(self.clusters.items())
            if add.get(name)
        ]

    def _restaff(self, change: Change) -> Staffing | None:
        """Raise each hour's calls by the share of its usual load that the median newcomers add."""
        if self.staffing is None:
            return None
        more, usual = np.zeros(HOURS_A_WEEK), np.zeros(HOURS_A_WEEK)
        for cluster, drawn in self._newcomers(change.add):
            more += np.median(drawn.sum(axis=1)) * cluster.week
        for cluster in self.clusters.values():
            usual += cluster.seconds.sum() * cluster.week
        share = np.divide(more, usual, out=np.zeros(HOURS_A_WEEK), where=usual > 0)
        since = self.staffing.ahead["start"] - self.needs[0].demand.timeline.start
        hours = since.dt.total_hours().to_numpy() % HOURS_A_WEEK
        return self.staffing.plan((1 + share[hours]) * (1 + change.growth))

    @cached_property
    def _unchanged(self) -> Unchanged:
        peaks = {need.demand: need.demand.busy.erlangs for need in self.needs}
        network = self.network.after(self.needs, peaks, {}) if self.network else None
        return Unchanged(network, self.staffing.unchanged if self.staffing else None)

    @cached_property
    def _errors(self) -> dict[Demand, float]:
        return {d: peak_error(d).deviation for d in {need.demand for need in self.needs}}


def _seconds_held(shares: pl.DataFrame, groups: pl.Series, pools: pl.Series) -> Floats:
    shares = shares.filter(pl.col("pool").is_in(pools.implode()))
    rows, columns = (
        shares[name].cast(pl.Enum(labels)).to_physical().to_numpy()
        for name, labels in (("group", groups), ("pool", pools))
    )
    seconds = np.zeros((len(groups), len(pools)))
    seconds[rows, columns] = shares["seconds"].to_numpy()
    return seconds


def _before(need: Need) -> dict[str, Any]:
    load = need.demand.busy.erlangs
    return need.labels | {"today_erlangs": load, "today_channels": int(need.channels(load))}


def _outcome(before: Need, need: Need, loads: Floats) -> dict[str, Any]:
    row = _before(before)
    for prefix, load, count in zip(("", "low_", "high_"), loads, need.channels(loads), strict=True):
        row |= {f"{prefix}erlangs": float(load), f"{prefix}channels": int(count)}
    if need.installed:
        row |= {"installed": need.installed, "served": need.served(need.installed, loads[0])}
    return row
