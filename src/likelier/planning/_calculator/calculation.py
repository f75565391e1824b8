"""The calculator's answer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from likelier.core import Result, Section, Table

from . import _text


@dataclass(frozen=True, eq=False, repr=False)
class Size:
    """What so many agents, or channels, make of a load. What a model cannot tell is ``None``.

    Attributes:
        rostered: The people to roster for them, given the shrinkage.
        level: The share of all calls that are served in time.
        waiting: The share that must wait at all.
        abandoned: The share who hang up while they wait.
        blocking: The share that are lost at once.
        speed_of_answer: The mean seconds that answered calls wait; infinite if calls pile up.
        occupancy: The share of the agents' time that is busy.
        meets: Whether every goal is met.
    """

    agents: int
    rostered: int
    level: float
    waiting: float | None
    abandoned: float | None
    blocking: float | None
    speed_of_answer: float | None
    occupancy: float
    meets: bool


@dataclass(frozen=True, eq=False, repr=False)
class Calculation(Result, Size):
    """A queue with all of its quantities, one of which was ``solved`` for. Times are seconds.

    Attributes:
        within: The wait within which a call counts as served in time.
        sizes: The same load on a few agents more and fewer.
    """

    model: str
    solved: str
    calls: float | None
    interval: float
    handle_time: float | None
    erlangs: float
    patience: float | None
    shrinkage: float
    within: float | None
    sizes: tuple[Size, ...]
    _promise: str
    _forkable = True

    def summary(self) -> Section:
        """Give the answer, what it delivers, and the neighbouring sizes."""
        return Section(self.model, list(self._findings()), [self._table()], self.notes)

    def _findings(self) -> Iterator[str]:
        noun = "channel" if self.within is None else "agent"
        if self.solved == "agents":
            yield _text.servers(self.agents, noun, self._promise)
        elif self.solved == "patience":
            yield _text.patience(self.patience or 0, self.abandoned or 0)
        elif self.solved != "service":
            most = getattr(self, self.solved)
            yield _text.most(self.agents, noun, self.solved, most, self.interval, self._promise)
        elif self._promise:
            yield _text.verdict(self.agents, noun, self.meets, self._promise)
        if self.shrinkage:
            yield _text.to_roster(self.agents, self.rostered, self.shrinkage)
        if self.solved in ("agents", "service", "patience") and self.calls and self.handle_time:
            yield _text.load(self.calls, self.interval, self.handle_time, self.erlangs)
        if self.within is None or self.speed_of_answer is None:
            yield _text.losses(self.agents, self.erlangs, self.blocking or 0, self.occupancy)
        elif math.isinf(self.speed_of_answer):
            yield _text.overloaded(self.agents, self.erlangs)
        else:
            shares = self.level, self.abandoned, self.occupancy
            yield _text.service(self.agents, self.within, self.speed_of_answer, *shares)

    def _table(self) -> Table:
        queues = self.within is not None
        columns = {
            "agents": ("Agents" if queues else "Channels", ""),
            "rostered": self.shrinkage and ("To roster", ""),
            "level": queues and (f"Within {self.within:g} s", ".1%"),
            "waiting": queues and ("Must wait", ".1%"),
            "speed_of_answer": queues and ("Mean wait (s)", ",.1f"),
            "abandoned": self.abandoned is not None and ("Abandoned", ".1%"),
            "blocking": not queues and ("Lost", ".2%"),
            "occupancy": ("Occupancy", ".1%"),
            "meets": self._promise and ("Meets the goal", ""),
        }
        shown = {name: column for name, column in columns.items() if isinstance(column, tuple)}
        rows = [[_finite(getattr(size, name)) for name in shown] for size in self.sizes]
        formats = dict(shown.values())
        return Table("Neighbouring sizes", list(formats), rows, formats, lead=True)


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
