"""The answer to a what-if."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from likelier.core import Block, Result, Section, Sentence
from likelier.planning._demand import AGENTS
from likelier.planning._network import RadioNetwork
from likelier.planning._staffing import Staffing
from likelier.planning._tables import LABELS, SHARED, pool_table
from likelier.planning._text import Row, unranked

from . import _text
from .change import Change

OUTCOMES = {
    **LABELS,
    "today_erlangs": pl.Float64,
    "today_channels": pl.Int64,
    "erlangs": pl.Float64,
    "low_erlangs": pl.Float64,
    "high_erlangs": pl.Float64,
    "channels": pl.Int64,
    "low_channels": pl.Int64,
    "high_channels": pl.Int64,
    "installed": pl.Int64,
    "served": pl.Float64,
}


class Unchanged(NamedTuple):
    """The plans with which those after a change are compared."""

    network: RadioNetwork | None
    staffing: Staffing | None


@dataclass(frozen=True, eq=False, repr=False)
class WhatIf(Result):
    """Load and channels in the log's busiest interval, after a change.

    Attributes:
        add: How many groups were added like those of each cluster.
        growth: The growth of all traffic, as a fraction.
        move: For each retired site, the site that took its calls.
        needs: For each pool that remains and each ``grade``: the median ``erlangs`` and
            ``channels``, the ``low_`` and ``high_`` ends of their 95% intervals, and the ``today_``
            ones from before the change. With channels ``installed``, the share of calls that they
            would have ``served``.
        network: The replay of a radio network after the change.
        staffing: A call centre's staffing ahead, after the change. It is the plan to follow, where
            the agents in ``needs`` are Erlang C's for the log's busiest interval.
    """

    add: Mapping[str, int]
    growth: float
    move: Mapping[str, str]
    needs: pl.DataFrame
    network: RadioNetwork | None
    staffing: Staffing | None
    _unchanged: Unchanged
    _minutes: int
    _leading: tuple[str, ...]
    _retired: tuple[Row, ...]

    def summary(self) -> Section:
        """Say what the change would take."""
        change = _text.change(Change(self.add, self.growth, self.move))
        findings = list(self._findings(change))
        return Section("What if", findings, list(self._blocks()), self.notes)

    @property
    def _shown(self) -> pl.DataFrame:
        return self.needs.filter(pl.col("resource") != AGENTS) if self.staffing else self.needs

    def _findings(self, change: str) -> Iterator[Sentence]:
        if (after := self.staffing) and (before := self._unchanged.staffing):
            yield from _restaffed(change, after, before)
        for (grade,), pools in self._shown.partition_by("grade", as_dict=True).items():
            planned, total = self._planned(pools, grade)
            findings = _text.findings(change, planned, self.move.values(), total, self._minutes)
            yield from findings if grade in self._leading else map(unranked, findings)

    def _planned(self, pools: pl.DataFrame, grade: str) -> tuple[pl.DataFrame, int]:
        """Add each pool's ``planned`` channels, and give their total without the change."""
        after, before = self.network, self._unchanged.network
        if after and before and after.grade == grade:
            by_site = dict(after.sites.select("site", "planned").rows())
            planned = pl.col("pool").replace_strict(by_site, default=pl.col("channels"))
            return pools.with_columns(planned=planned), int(before.sites["planned"].sum())
        retired = sum(row["today_channels"] for row in self._retired if row["grade"] == grade)
        kept = int(pools.filter(SHARED)["today_channels"].sum())
        return pools.with_columns(planned="channels"), kept + retired

    def _blocks(self) -> Iterator[Block]:
        if self.staffing:
            days = self.staffing._by_day(lead=False)
            yield replace(days, title="Staffing after the change")
        headings, caption = _text.HEADINGS, _text.table_caption(self._minutes)
        if not (shared := self._shown.filter(SHARED)).is_empty():
            yield pool_table("Needed after the change", shared, headings, caption)
        if not (groups := self._shown.filter(~SHARED)).is_empty():
            yield replace(pool_table("Needed by each group", groups, headings), detail=True)
        if self.network:
            yield replace(self.network.summary(), title="The whole network after the change")


def _restaffed(change: str, after: Staffing, before: Staffing) -> Iterator[Sentence]:
    yield _text.restaffed(change, after.goal, *((p.agent_hours, p.peak) for p in (after, before)))
    # A roster for days of the log is judged by their real calls, which no change touches.
    if (level := after.roster_level) is not None and level != before.roster_level:
        yield _text.roster_after(level, after._grade.share, after._grade.wait)
