"""What a planner asks for: grades of service, the interval, and the channels in place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Self

from likelier.core import LikelierError, choose, listed, option
from likelier.traffic import Load, Traffic

from ._queues import CALL_CENTRE, MOST_CHANNELS, RADIO, TRUNKS, Grade
from ._tables import SHARED

_INTERVALS = (5, 10, 15, 20, 30, 60)


@dataclass(frozen=True)
class Goals:
    """The questions of a capacity plan, checked before any log is read.

    Attributes:
        grades: The grades of service that were asked for, if any.
        minutes: The length of the interval over which load is averaged.
        installed: The channels in place: everywhere, or at each site.
    """

    grades: tuple[Grade, ...] = ()
    minutes: int = 60
    installed: int | Mapping[str, int] | None = None

    @classmethod
    def read(
        cls,
        *,
        service: str | None = None,
        blocking: str | float | None = None,
        interval: str | int = 60,
        channels: int | Mapping[str, int] | Mapping[int, int] | None = None,
    ) -> Self:
        """Read the options as people type them.

        Example:
            >>> Goals.read(service="80%/20s", interval="15m", channels={3: 12})
            Goals(grades=(Grade(share=0.8, wait=20.0),), minutes=15, installed={'3': 12})
        """
        grades = [Grade.waiting(service)] if service is not None else []
        grades += [Grade.blocking(blocking)] if blocking is not None else []
        installed: int | Mapping[str, int] | None = None
        if isinstance(channels, Mapping):
            installed = {str(site): _channel_count(count) for site, count in channels.items()}
        elif channels is not None:
            installed = _channel_count(channels)
        return cls(tuple(grades), _minutes(interval), installed)

    def grades_for(self, kind_of_log: str) -> tuple[Grade, ...]:
        """Give the grades asked for; else the one that radio implies; else the usual three."""
        return self.grades or ((RADIO,) if kind_of_log == "radio" else (RADIO, CALL_CENTRE, TRUNKS))

    def leading(self, traffic: Traffic) -> tuple[Grade, ...]:
        """Give the grades that the plan leads with: those asked for, or the likeliest one."""
        reading = traffic.reading
        if reading.kind != "radio" and reading.has("talk"):
            return self.grades or (CALL_CENTRE,)
        by_radio = reading.kind == "radio" or (reading.kind != "telephone" and reading.has("site"))
        return self.grades or ((RADIO,) if by_radio else (TRUNKS,))

    @property
    def service_level(self) -> float | None:
        """The share of calls to answer in time, if one was asked for."""
        return self.service.share if self.service in self.grades else None

    @property
    def service(self) -> Grade:
        """The grade for calls that wait for an agent."""
        return next((grade for grade in self.grades if grade.model.queues), CALL_CENTRE)

    def installed_at(self, load: Load) -> dict[str, int]:
        """Give each pool's channels. One number is for each site or the total, not for groups."""
        pools, shared = load.pools["pool"].to_list(), load.pools.filter(SHARED)["pool"]
        if isinstance(self.installed, Mapping):
            return {
                choose(name, pools, f"site in {option('channels')}"): count
                for name, count in self.installed.items()
            }
        return {} if self.installed is None else dict.fromkeys(shared, self.installed)

    def installed_in_all(self, load: Load) -> int | None:
        """Add up the channels of all sites, if each one's are known."""
        known, shared = self.installed_at(load), load.pools.filter(SHARED)["pool"]
        return sum(known[pool] for pool in shared) if known.keys() >= set(shared) else None


def _minutes(interval: str | int) -> int:
    match = re.fullmatch(r"(\d{1,4})\s*(m|min|mins|minutes|h|hour|)", str(interval).strip().lower())
    minutes = int(match[1]) * (60 if match[2].startswith("h") else 1) if match else 0
    if minutes not in _INTERVALS:
        choices = listed((f"{length}m" for length in _INTERVALS), last="or")
        raise LikelierError(f"{option('interval')} must be {choices}, not {interval}.")
    return minutes


def _channel_count(count: object) -> int:
    if not isinstance(count, Integral) or not 1 <= int(count) <= MOST_CHANNELS:
        raise LikelierError(
            f"{option('channels')} must be a whole number from 1 to {MOST_CHANNELS:,}, "
            f"not {count!r}."
        )
    return int(count)
