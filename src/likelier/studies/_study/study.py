"""The result of a traffic study."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from likelier.core import LikelierError, Result, Section, as_text, plain
from likelier.forecasting import SumForecast
from likelier.planning import (
    Capacity,
    Change,
    Future,
    Incidents,
    Queue,
    RadioNetwork,
    Scenarios,
    Scorecard,
    Staffing,
    WhatIf,
    sliders,
)
from likelier.studies._dependencies import Dependencies
from likelier.traffic import Behaviour, Reading, Service, Traffic

from . import _text, overview, tables
from .group_clusters import GroupClusters, count_groups


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    """All that a log tells a planner. A stage that the log does not allow is ``None``.

    Attributes:
        reading: How the log was read, and what became of each row.
        behaviour: Each group's or caller's calls, in ``.hourly`` and ``.peaks``.
        incidents: Outages, unusual hours and holidays.
        graph: What depends on what in both behaviour tables.
        clusters: The groups that keep the same hours.
        forecast: The calls of each hour ahead.
        capacity: Load, and the channels that it needs.
        scenario: The what-if that was asked for with the study.
        service: The service that a call centre gave, as measured.
        queue: The model of its queue, fitted to the log.
        staffing: The agents that it needs in each interval ahead.
        network: A radio network's busiest calls, replayed through all its sites at once.
        scorecard: How an earlier study's forecast did.
        notes: What more history would add, and what could not be done as asked.
    """

    reading: Reading
    behaviour: Behaviour
    incidents: Incidents
    graph: Dependencies | None
    clusters: GroupClusters | None
    forecast: SumForecast | None
    capacity: Capacity | None
    scenario: WhatIf | None
    service: Service | None
    queue: Queue | None
    staffing: Staffing | None
    network: RadioNetwork | None
    scorecard: Scorecard | None
    _traffic: Traffic
    _future: Future
    _minutes: int
    _scenarios: Scenarios | None
    _title: str = ""
    _preface: str = ""

    @cached_property
    def calls(self) -> pl.DataFrame:
        """Every call, with the columns that ``likelier calls`` writes."""
        return self._traffic.calls()

    @property
    def groups(self) -> pl.DataFrame:
        """Each ``group`` with its ``label``, ``calls``, attributes and ``cluster``."""
        groups = self._traffic.groups
        if self.clusters is None:
            return groups
        named = pl.Series("cluster", self.clusters.names).gather(self.clusters.labels)
        return groups.with_columns(named)

    def calls_ahead(self) -> pl.DataFrame | None:
        """Give the ``start`` and the ``expected_calls`` of each ``interval`` ahead."""
        if self.reading.only_dates:
            return None
        calls = self._future.share_out(self._traffic.counts(self._minutes), self._minutes)
        return None if calls is None else calls.rename({"calls": "expected_calls"})

    def what_if(
        self,
        *,
        add: Mapping[Any, int] | None = None,
        growth: float | str = 0.0,
        move: Mapping[Any, Any] | None = None,
    ) -> WhatIf:
        """Give load and channels, with intervals, after a change.

        Args:
            add: For each cluster, by its number in the report, how many groups like it join.
            growth: The growth of all traffic: 0.2 or ``"20%"``.
            move: For each site that is retired, the site that takes its calls.

        Example:
            >>> import likelier as lk
            >>> found = lk.study(lk.simulate(days=2, n_groups=12).log)
            >>> needs = found.what_if(add={1: 5}, growth=0.2).needs
            >>> (needs["erlangs"] > needs["today_erlangs"]).all()
            True
        """
        change = Change.read(add, growth, move)
        if self._scenarios is None:
            raise LikelierError(_text.no_load(self.reading))
        return self._scenarios.what_if(change)

    def write_tables(self, folder: str | os.PathLike[str]) -> None:
        """Write each table that has rows as a CSV file, and remove an earlier study's others."""
        tables.write_tables(self, folder)

    def summary(self) -> Section:
        """Put the decision first, then the stages behind it, then how the log was read."""
        reading, stages = self.reading, (self.service, self.staffing, self.queue)
        service, staffing, queue = (stage.summary() if stage else None for stage in stages)
        forecast = self._forecast
        plans = [*filter(None, [staffing]), *self._sizing()]
        stats = [
            *(service.stats[:1] if service else ()),
            *(plans[0].stats if plans else ()),
            *(forecast.stats[: 1 if plans else None] if forecast else ()),
            _text.calls_stat(reading, count_groups(self._traffic.groups["group"])),
        ]
        scorecard = self.scorecard.summary() if self.scorecard else None
        answers = [staffing, service, queue, *plans[bool(staffing) :], self._what_if()]
        graph = None if reading.only_dates else self.graph  # its findings are about hours
        background = (self.incidents, self.behaviour, self.clusters, graph, reading)
        return overview.overview(
            self._title or _text.title(reading),
            self._preface,
            stats,
            [chapter for chapter in (*answers, forecast, scorecard) if chapter],
            [stage.summary() for stage in background if stage],
            (*self.notes, *reading.could_add),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return each stage's numbers; the long tables are left to :meth:`write_tables`."""
        return super().to_dict() | {"findings": plain(self.summary().findings)}

    def __str__(self) -> str:
        brief = self.summary().brief()
        plans = (self.staffing, self.queue, self.capacity, self.scenario)
        noted = (self.reading, self._forecast, *plans, brief)
        notes = dict.fromkeys(note for stage in noted if stage for note in stage.notes)
        return as_text(replace(brief, notes=[n for n in notes if n not in brief.findings]))

    @property
    def _forecast(self) -> Section | None:
        chapter = self.forecast.summary() if self.forecast else None
        return overview.without_hours(chapter) if chapter and self.reading.only_dates else chapter

    def _sizing(self) -> list[Section]:
        if not (self.capacity and self.network):
            return [self.capacity.summary()] if self.capacity else []
        return [self.network.summary(), overview.in_the_background(self.capacity.summary())]

    def _what_if(self) -> Section | None:
        if not (self._scenarios and self._scenarios.needs):
            return None
        asked = self.scenario
        change = Change(asked.add, asked.growth, asked.move) if asked else Change()
        chapter = asked.summary() if asked else Section("What if")
        blocks = [*filter(None, [sliders(self._scenarios, change)]), *chapter.blocks]
        return replace(chapter, blocks=blocks) if blocks else None
