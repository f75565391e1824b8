"""Whether a log is of a radio network, and its replay before and after a change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from likelier.core import LikelierError, option, step
from likelier.planning._capacity import Capacity, Need
from likelier.planning._demand import Demand
from likelier.planning._outlook import Span
from likelier.planning._text import period
from likelier.traffic import Traffic

from .busy_calls import BusyCalls
from .network import RadioNetwork, replay_network
from .radio import Radio
from .room import network_room
from .sizing import Trial

MOST_SITES = 100


@dataclass(frozen=True, eq=False)
class NetworkModel:
    """A network's sites with their ``needs`` for one grade, and its busiest calls."""

    traffic: Traffic
    radio: Radio
    needs: tuple[Need, ...]
    calls: BusyCalls

    @classmethod
    def of(cls, capacity: Capacity, traffic: Traffic, radio: Radio) -> Self | None:
        """Model a log of a radio format, with calls at several sites, or with radio options."""
        hourly, reading = traffic.behaviour.hourly, traffic.reading
        spread = "multi_site_calls" in hourly and hourly["multi_site_calls"].sum() > 0
        if not (reading.kind == "radio" or spread or reading.has("priority") or radio != Radio()):
            return None
        if radio.priority_grade and not reading.has("priority"):
            raise LikelierError(
                f"{option('priority_service')} needs {option('priority', 'COL=VALUE')}, which "
                "says what calls have priority."
            )
        shared = [n for n in capacity._needs if n.demand.kind != "group"]
        needs = tuple(
            n for n in shared if n.grade == capacity._leading[0] and n.demand.resource == "channels"
        )
        if not 0 < len(needs) <= MOST_SITES:
            return None
        with step("Gathering the busiest calls"):
            calls = BusyCalls.of(traffic, [need.demand for need in needs], {})
        return cls(traffic, radio, needs, calls) if calls else None

    def plan(self, span: Span) -> RadioNetwork | None:
        """Replay the log's calls, size the sites for the load ahead, and judge those in place."""
        peaks = [n.outlook.peak if n.outlook else n.demand.busy.erlangs for n in self.needs]
        when = str(span)
        if self.needs[0].outlook is None:
            when = f"in the log's busiest {period(self.needs[0].demand.timeline.minutes)}s"
        if (network := self._replay(self.calls, self.needs, peaks, when, growth=1.0)) is None:
            return None
        with step("Replaying the network"):
            room = network_room(self.needs, self._carries, self.calls.erlangs, span)
        dated = span.is_long and self.needs[0].outlook is not None
        return replace(network, **room._asdict(), _end=span.times[-1].date() if dated else None)

    def after(
        self, needs: Sequence[Need], peaks: Mapping[Demand, float], move: Mapping[str, str]
    ) -> RadioNetwork | None:
        """Replay after a change, which leaves some ``needs`` and gives them new ``peaks``."""
        needs = [n for n in needs if n.demand.kind != "group" and n.grade == self.needs[0].grade]
        sites = [need.demand for need in needs]
        calls = BusyCalls.of(self.traffic, sites, move) if move else self.calls
        after = [peaks[site] for site in sites]
        growth = sum(after) / sum(site.busy.erlangs for site in sites)
        return (
            self._replay(calls, needs, after, "after the change", growth=growth) if calls else None
        )

    def _carries(self, erlangs: float) -> bool:
        """Say whether the channels in place meet every grade at a load, summed over the sites."""
        trial = Trial.of(self.calls, self.needs[0].grade, self.radio, erlangs / self.calls.erlangs)
        channels = np.array([need.installed or len(self.calls.legs) for need in self.needs])
        return not trial.blame(channels).any()

    def _replay(
        self,
        calls: BusyCalls,
        needs: Sequence[Need],
        peaks: Sequence[float],
        when: str,
        *,
        growth: float,
    ) -> RadioNetwork | None:
        ahead = max(sum(peaks) / (growth * calls.erlangs), 1)
        rows = [
            (n.demand.pool, n.demand.label, n.demand.kind, n.installed, int(n.channels(peak)))
            for n, peak in zip(needs, peaks, strict=True)
        ]
        names = dict.fromkeys(("site", "label", "kind"), pl.String)
        sites = pl.DataFrame(
            rows, {**names, "installed": pl.Int64, "alone": pl.Int64}, orient="row"
        )
        labels = dict(self.traffic.groups.select("group", "label").rows())
        with step("Replaying the network"):
            return replay_network(
                calls,
                sites,
                needs[0].grade,
                self.radio,
                labels,
                when=when,
                growth=growth,
                ahead=ahead,
            )
