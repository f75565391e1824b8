"""The fewest channels with which a replayed network meets its grades.

The sites depend on one another, so this is a search. Channels are added where calls were held up
until every grade is met, and then taken away while all still are. Last, one is added wherever that
lets two go elsewhere.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from likelier.planning._queues import Floats, Grade, Integers
from likelier.planning._replay import Flags, Legs, Waits

from .busy_calls import MILLISECONDS, BusyCalls
from .radio import Radio

_MOST_LEGS_PLAYED = 20_000_000  # a few seconds' work, which bounds the search for exchanges


@dataclass(frozen=True, eq=False)
class Trial:
    """Some calls, and the grades that they must meet.

    The calls of the network's busiest hours must meet the ``grade``, and so must the calls at each
    site in its own busiest hours. All replayed calls with priority must meet theirs.
    """

    calls: BusyCalls
    legs: Legs
    grade: Grade
    priority_grade: Grade

    @classmethod
    def of(cls, calls: BusyCalls, grade: Grade, radio: Radio, growth: float) -> Self:
        """Prepare the calls, with their load multiplied by ``growth``."""
        legs = calls.to_play(together=radio.call_start == "all", growth=growth)
        return cls(calls, legs, grade, radio.priority_grade or grade)

    @cached_property
    def replayed(self) -> Flags:
        """The legs that count, since they did not arrive just to fill the channels beforehand."""
        return self.calls.within(self.calls.hours)

    @cached_property
    def in_network_hours(self) -> Flags:
        """The legs of the network's busiest hours."""
        return self.calls.within(self.calls.hours[-1])

    @cached_property
    def in_site_hours(self) -> Flags:
        """The legs of their own site's busiest hours."""
        return self.calls.within_their_sites_hours()

    def play(self, channels: Integers) -> Waits:
        """Replay the calls."""
        return self.legs.play(channels, queues=self.grade.model.queues)

    def missing(self, waits: Waits) -> Flags:
        """Mark the sites whose calls miss the grade. One with too few to tell never does."""
        site, sites = self.legs.site, len(self.calls.hours) - 1
        late = self.in_site_hours & (waits.time > self.grade.wait * MILLISECONDS)
        allowed = allowance(np.bincount(site[self.in_site_hours], minlength=sites), self.grade)
        return np.asarray((allowed > 0) & (np.bincount(site[late], minlength=sites) > allowed))

    def blame(self, channels: Integers) -> Integers:
        """Count, for each site, the calls that break a grade and found that site full."""
        legs, waits = self.legs, self.play(channels)
        late = self.in_site_hours & (waits.time > self.grade.wait * MILLISECONDS)
        failed = np.logical_or.reduceat(late & self.missing(waits)[legs.site], legs.first_legs)
        until_start = np.minimum.reduceat(waits.time, legs.first_legs)
        for counted, grade in (
            (self.in_network_hours[legs.first_legs], self.grade),
            ((self.replayed & legs.priority)[legs.first_legs], self.priority_grade),
        ):
            late = counted & (until_start > grade.wait * MILLISECONDS)
            if late.sum() > allowance(counted.sum(), grade):
                failed |= late
        return np.bincount(legs.site[waits.full & failed[legs.call]], minlength=len(channels))

    def fewest(self, guess: Integers, floor: Integers) -> Integers:
        """Search from a guess, and give no site fewer channels than its floor."""
        channels = self._pruned(self._raised(np.maximum(guess, floor)), floor)
        exchanges = _MOST_LEGS_PLAYED // (len(self.legs.site) * len(channels))
        site = unchanged = 0
        while exchanges and unchanged < len(channels) and (channels - floor).sum() > 1:
            more = channels + (np.arange(len(channels)) == site)
            held = np.where(more > channels, more, floor)
            other = self._pruned(more, held) if not self.blame(more).any() else more
            if other.sum() < channels.sum():
                channels, unchanged = other, 0
            site, unchanged, exchanges = (site + 1) % len(channels), unchanged + 1, exchanges - 1
        return channels

    def fewest_beside(self, installed: Floats, floor: Integers) -> Integers:
        """Do the same, but go beyond what a site has only where that cannot be helped.

        A site whose channels are NaN has as many as it can use.
        """
        at_hand = np.maximum(np.fmin(installed, self._most_at_once()).astype(np.int64), floor)
        return self._pruned(self._pruned(self._raised(at_hand), at_hand), floor)

    def _most_at_once(self) -> Integers:
        """Count the channels with which no call would wait at all."""
        legs, most = self.legs, np.zeros(len(self.calls.hours) - 1, np.int64)
        for site in np.unique(legs.site):
            starts = legs.arrival[legs.site == site]
            ends = np.sort(starts + legs.holding[legs.site == site])
            most[site] = (np.arange(len(starts)) + 1 - np.searchsorted(ends, starts, "right")).max()
        return most

    def _raised(self, start: Integers) -> Integers:
        """Add channels at the sites that are most to blame, until every grade is met."""
        channels = start.copy()
        while (blame := self.blame(channels)).any():
            # The step grows, so that a start that is far too low costs few replays.
            channels += (2 * blame >= blame.max()) * (1 + (channels - start) // 8)
        return channels

    def _pruned(self, channels: Integers, floor: Integers) -> Integers:
        """Take channels away one at a time, first at the sites that are least often full."""
        spare = np.flatnonzero(channels > floor)
        while len(spare):
            full = np.bincount(self.legs.site[self.play(channels).full], minlength=len(channels))
            eased = []
            for site in spare[np.argsort(full[spare], kind="stable")]:
                fewer = channels - (np.arange(len(channels)) == site)
                if not self.blame(fewer).any():
                    channels = fewer
                    eased += [site] * int(channels[site] > floor[site])
            spare = np.array(eased, np.int64)
        return channels


def allowance(calls: ArrayLike, grade: Grade) -> Integers:
    """Count how many of so many calls may miss a grade."""
    return np.asarray(np.floor(np.round(np.asarray(calls) * (1 - grade.share), 9)), np.int64)
