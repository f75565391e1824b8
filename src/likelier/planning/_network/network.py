"""What a replay of the whole network shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from operator import call

import numpy as np
import polars as pl

from likelier.core import Block, Chart, Figure, Result, Section, capital, thread_map
from likelier.planning import _plot
from likelier.planning._capacity import Room
from likelier.planning._queues import Grade
from likelier.planning._replay import Waits
from likelier.planning._tables import leading, table
from likelier.planning._text import place

from . import _text
from .busy_calls import MILLISECONDS, BusyCalls
from .radio import Radio
from .sizing import Trial, allowance

_WAIT = pl.col("wait")
_SHARES = {
    "calls": pl.len().cast(pl.Int64),
    "queued": (_WAIT > 0).mean(),
    "served": (pl.col("limit") >= _WAIT).mean(),
}


@dataclass(frozen=True, eq=False, repr=False)
class RadioNetwork(Result):
    """The real calls of the busiest hours, played through all sites at once.

    They are played through the channels in place, and a site whose channels are not known never
    runs out. If none are known, each site has what it needs on its own.

    Attributes:
        call_start: Whether a call waited for ``all`` its sites, or started with the ``free`` ones.
        grade: The grade of service.
        hours: How many hours were replayed.
        calls: The calls of the network's busiest hours, up to ten.
        queued: The share of those that could not start at once.
        served: The share that started as the grade asks.
        bottleneck: The site that held up the most calls, if any did.
        sites: For each ``site``, in its own busiest hours: the ``calls``, the shares ``queued``
            and ``served``, and whether that ``misses`` the grade. Its ``blame`` is the share of
            all delayed calls that found it full. Voice channels: those ``installed``, those that
            it needs ``alone`` by the formula, the ``fewest`` with which the replay meets every
            grade, and the ``planned`` ones, which do so at the load ahead with no fewer than
            it needs alone, and use those in place where they can. The ``repeaters`` carry them.
        groups: Each ``group``'s ``calls`` in all replayed hours, with both shares.
        priorities: The same for the calls with and without ``priority``, each by its ``grade``.
        headroom: With channels in place, the growth from the log's peak at which the replay, or
            the formula at some site, first misses the grade.
        runs_out: The day on which the usual peak gets there, if it does within the plan.
        runs_out_earliest: The start of that day's 95% interval.
        runs_out_latest: Its end.
    """

    call_start: str
    grade: str
    hours: int
    calls: int
    queued: float
    served: float
    bottleneck: str | None
    sites: pl.DataFrame
    groups: pl.DataFrame
    priorities: pl.DataFrame
    _grade: Grade
    _radio: Radio
    _when: str
    headroom: float | None = None
    runs_out: date | None = None
    runs_out_earliest: date | None = None
    runs_out_latest: date | None = None
    _end: date | None = None  # of a plan that is long enough to go by dates

    def plot(self) -> Chart:
        """Chart the voice channels that each site needs beside those in place."""
        names = [capital(place(row)) for row in self.sites.rows(named=True)]
        bars = self.sites.select(needed="planned", **{"in place": "installed"})
        return _plot.needs(names, bars, "Voice channels")

    def summary(self) -> Section:
        """Give the plan, then say who waits and why."""
        findings = [
            _text.planned(self.sites, self._grade, self._when),
            *_text.judged(
                self.sites, self.priorities, self._grade, self.queued, self.served, self._when
            ),
        ]
        stats = _text.stats(self.sites, self._grade, self._radio, self._when)
        if self.headroom is not None:
            room = Room(self.headroom, self.runs_out, self.runs_out_earliest, self.runs_out_latest)
            findings[1:1] = [_text.lasting(room, self._end)] if self._end else []
            findings.append(_text.growth_left(self.headroom))
            stats += [_text.room_stat(self.runs_out, self.headroom)] if self._end else []
        return Section("The whole network", findings, list(self._blocks()), self.notes, stats)

    def _blocks(self) -> Iterator[Block]:
        caption = f"So that {self._grade.promise}. {_plot.cut_caption(len(self.sites))}"
        yield Figure("Voice channels that each site needs", self.plot, caption, len(self.sites) > 1)
        plan = table(
            "The plan by site",
            self.sites.with_columns(_text.TO_ADD),
            _text.PLAN,
            _text.plan_caption(self._radio),
        )
        yield replace(leading(plan), name="Plan by site")
        yield _text.method(self.hours, self.call_start, self._grade)
        headings = _text.shares(self._grade)
        by_site = {"label": "Site", **headings, **_text.SITES}
        yield table("The replay by site", self.sites, by_site, _text.ON_SITES)
        if len(self.priorities):
            by_priority = {"priority": "Priority", "grade": "Grade", **headings}
            yield table("The replay by priority", self.priorities, by_priority)
        if len(self.groups) > 1:
            by_group = table("The replay by group", self.groups, {"label": "Group", **headings})
            yield replace(by_group, detail=True)


def replay_network(
    calls: BusyCalls,
    sites: pl.DataFrame,
    grade: Grade,
    radio: Radio,
    names: Mapping[str, str],
    *,
    when: str,
    growth: float = 1.0,
    ahead: float = 1.0,
) -> RadioNetwork | None:
    """Replay and size a network, unless it has too few calls for the grade to allow one failure.

    Args:
        calls: The calls to play.
        sites: In the calls' order: each ``site``, ``label``, ``kind``, ``installed`` and ``alone``.
        grade: The grade of service.
        radio: How the system works.
        names: The groups' labels.
        when: The time that the plan is for, in words.
        growth: A factor on the traffic.
        ahead: A further factor on it, for the plan alone.
    """
    trial = partial(Trial.of, calls, grade, radio)
    logged = trial(growth)
    if not allowance(logged.in_network_hours[logged.legs.first_legs].sum(), grade):
        return None
    alone, installed = np.maximum(sites["alone"].to_numpy(), 1), sites["installed"]
    tried = installed.fill_null(len(calls.legs)).to_numpy() if installed.count() else alone
    waits = logged.play(tried)
    later = trial(growth * ahead)
    plan = partial(later.fewest, alone, alone)
    if installed.count():
        plan = partial(later.fewest_beside, installed.cast(float).to_numpy(), alone)
    planned, fewest = thread_map(call, [plan, partial(logged.fewest, alone, np.ones_like(alone))])
    legs = _outcomes(logged, waits)
    whole = legs.filter("replayed").group_by("call").agg(pl.exclude("wait").first(), _WAIT.min())
    sites = pl.concat([sites, _by_site(legs, len(sites))], how="horizontal").with_columns(
        misses=logged.missing(waits),
        alone=alone,
        fewest=fewest,
        planned=planned,
        repeaters=radio.repeaters(planned),
    )
    blamed = sites.filter(pl.col("blame") > 0).sort("blame", descending=True, maintain_order=True)
    groups = whole.group_by("group").agg(**_SHARES).sort("served", "group")
    return RadioNetwork(
        call_start=radio.call_start,
        grade=str(grade),
        hours=len(np.unique(calls.hours)),
        **whole.filter("in_network_hours").select(**_SHARES).row(0, named=True),
        bottleneck=blamed["site"][0] if len(blamed) else None,
        sites=sites.sort(
            pl.col("installed") - pl.col("planned"), nulls_last=True, maintain_order=True
        ),
        groups=groups.insert_column(1, groups["group"].replace(names).alias("label")),
        priorities=_by_priority(whole, logged),
        _grade=grade,
        _radio=radio,
        _when=when,
    )


def _outcomes(trial: Trial, waits: Waits) -> pl.DataFrame:
    return trial.calls.legs.select("call", "group", "priority", "site").with_columns(
        wait=waits.time,
        full=waits.full,
        limit=trial.grade.wait * MILLISECONDS,
        replayed=trial.replayed,
        in_network_hours=trial.in_network_hours,
        in_site_hours=trial.in_site_hours,
    )


def _by_site(legs: pl.DataFrame, sites: int) -> pl.DataFrame:
    held_up = legs.filter("replayed", "full")
    blame = np.bincount(held_up["site"], minlength=sites) / max(held_up["call"].n_unique(), 1)
    shares = legs.filter("in_site_hours").group_by("site").agg(**_SHARES)
    every = pl.DataFrame({"site": np.arange(sites)}).join(
        shares, "site", "left", maintain_order="left"
    )
    return every.drop("site").with_columns(pl.col("calls").fill_null(0), blame=blame)


def _by_priority(calls: pl.DataFrame, trial: Trial) -> pl.DataFrame:
    """Judge each class by its own grade; a log without priority has no classes."""
    grades = {True: trial.priority_grade, False: trial.grade}
    classes = [
        calls.filter(priority=first)
        .with_columns(limit=grade.wait * MILLISECONDS)
        .select(priority=pl.lit(first), grade=pl.lit(str(grade)), **_SHARES)
        .with_columns(misses=pl.col("served").round(9) < grade.share)
        for first, grade in grades.items()
    ]
    return pl.concat(classes).filter(pl.col("calls") > 0, pl.lit(calls["priority"].any()))
