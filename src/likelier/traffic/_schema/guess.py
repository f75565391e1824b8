"""Guessing the roles of a log's columns, by their names and their first values together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import polars as pl

from likelier.tables import labels, parse_clock

from .names import obvious, says, suggestive, unit_in
from .values import are_clocks, are_dates, are_lengths, are_short_lengths, are_times, lengths_in

Columns: TypeAlias = tuple[str, ...]
Guesses: TypeAlias = Iterator[tuple[str, Columns]]

_PARTS = ("talk", "wait", "wrap", "hold")
_ROUNDING_SECONDS = 2
_FEWEST_INTERVALS = 6


class Guesser(NamedTuple):
    """Guesses in turn. The caller adds each guess to ``roles`` before it asks for the next.

    Who called, where, and under which id is never guessed, since it would merge rows.
    """

    sample: pl.DataFrame
    roles: Mapping[str, Columns]
    unit: str | None

    def free(self) -> list[str]:
        """List the columns that play no role yet."""
        taken = {column for columns in self.roles.values() for column in columns}
        return [name for name in self.sample.columns if name not in taken]

    def when_and_who(self, per: str) -> Guesses:
        """Guess the start or, failing that, the end; and the group."""
        if "time" not in self.roles and not {"end", "duration"} <= self.roles.keys():
            if time := self._time():
                yield "time", time
            elif "end" not in self.roles and (end := self._end(with_date=True)):
                yield "end", end
        for role in dict.fromkeys(("group", per)):
            if role not in self.roles and (found := obvious(role, self.free())):
                yield role, (found[0],)

    def lengths(self) -> Guesses:
        """Guess how long a call is."""
        roles = self.roles
        if "duration" not in roles and not {"time", "end"} <= roles.keys():
            if duration := self._duration():
                yield "duration", duration
            elif "end" not in roles and (end := self._end(with_date=False)):
                yield "end", end

    def parts(self) -> Guesses:
        """Guess which parts of a call were talk and waiting, and what comes with a wait."""
        roles = self.roles
        *before, last = roles.get("duration", ("",))
        timed = "duration" in roles or {"time", "end"} <= roles.keys()
        if "talk" not in roles:
            if before and obvious("talk", [last]):
                yield "talk", (last,)
            elif (timed or "wait" in roles or self._part("wait")) and (talk := self._part("talk")):
                yield "talk", talk
        if "talk" in roles and "wait" not in roles and (wait := self._part("wait", before)):
            yield "wait", wait
        if "wait" in roles:
            if "wrap" not in roles and (wrap := self.of_lengths(obvious("wrap", self.free()))):
                yield "wrap", (wrap[0],)
            if "agent" not in roles and (agent := obvious("agent", self.free())):
                yield "agent", (agent[0],)

    def of_lengths(self, names: Sequence[str]) -> list[str]:
        """Keep the columns that hold lengths of time."""
        return [name for name in names if are_lengths(self.sample[name])]

    def _time(self) -> Columns:
        sample, free = self.sample, self.free()
        named = [name for name in obvious("time", free) if not self._is_length(name)]
        dates = obvious("date", free)
        # Beside a date, 101112 is a time of day, though alone it could be a date itself.
        clocks = [
            name
            for name in obvious("clock", named + [n for n in free if not obvious("time", [n])])
            if are_clocks(sample[name]) or labels(sample[name]).str.contains(r"^\d{1,6}$").any()
        ]
        if dates and clocks:
            return dates[0], clocks[0]
        times = [name for name in named if are_times(sample[name])]
        if not times:
            written = [name for name in self._written_times() if not suggestive("end", [name])]
            starts = [name for name in written if says("time", name)]
            times = starts[:1] or written * (len(written) == 1)
        if not times:
            return tuple(named[:1])
        full = [name for name in times if not are_dates(sample[name])]
        return (full[0],) if full else (times[0], *self._interval_beside(times[0]))

    def _interval_beside(self, date: str) -> Columns:
        """Find the time of day of a report's rows: by its name, or by its being on a grid."""
        free = [name for name in self.free() if name != date and not suggestive("end", [name])]
        for name in obvious("interval", free):
            cells = labels(self.sample[name])
            hours = "hour" in name.lower() and cells.str.contains(r"^([01]?\d|2[0-3])$").all()
            if hours or are_clocks(cells):
                return (name,)
        for name in (name for name in free if are_clocks(self.sample[name])):
            minutes = parse_clock(self.sample[name]).dt.total_seconds() / 60
            if (minutes % 5 == 0).all() and minutes.n_unique() >= _FEWEST_INTERVALS:
                return (name,)
        return ()

    def _written_times(self) -> list[str]:
        """List the columns that are written as dates, since any number could be an epoch."""
        return [
            cells.name
            for cells in self.sample.select(self.free())
            if not cells.dtype.is_nested()
            and (cells.dtype.is_temporal() or cells.cast(pl.Float64, strict=False).count() == 0)
            and are_times(cells)
        ]

    def _end(self, *, with_date: bool) -> Columns:
        sample, free = self.sample, self.free()
        ends = [n for n in obvious("end", free) if are_times(sample[n]) or are_clocks(sample[n])]
        ends += [n for n in self._written_times() if says("end", n) and not says("wrap", n)][:1]
        if not ends or not are_clocks(sample[ends[0]]):
            return tuple(ends[:1])
        date = obvious("end date", free)[:1]
        return (*date, ends[0]) if date or not with_date else ()

    def _duration(self) -> Columns:
        named = self.of_lengths(obvious("duration", self.free()))
        if named := [n for n in named if self._is_length(n) or not obvious("time", [n])]:
            return (named[0],)
        whole = [
            name
            for name in self.of_lengths(suggestive("duration", self.free()))
            if says("duration", name) and not any(says(part, name) for part in _PARTS)
        ]
        return tuple(whole) if len(whole) == 1 and not self._end(with_date=False) else ()

    def _is_length(self, name: str) -> bool:
        """Tell whether a name that could be either, as ``Call Time`` could, is of a length."""
        return bool(obvious("duration", [name])) and are_short_lengths(self.sample[name])

    def _part(self, role: str, summed: Sequence[str] = ()) -> Columns:
        """Find a part of the call by its name, if it nearly always fits into the call."""
        for name in self.of_lengths(obvious(role, [*self.free(), *summed])):
            whole = self.roles.get("duration", ())
            parts = [name, *self.roles.get("talk", ())]
            if not whole or any(column not in self.sample for column in (*whole, *parts)):
                return (name,)
            over = self._seconds(parts) > self._seconds(whole) + _ROUNDING_SECONDS
            if over.sum() <= len(over) / 10:
                return (name,)
        return ()

    def _seconds(self, names: Sequence[str]) -> pl.Series:
        inherited = unit_in(self.roles["duration"][0]) or "s"
        lengths = (lengths_in(self.sample[n], self.unit or unit_in(n) or inherited) for n in names)
        return pl.DataFrame([c.alias(str(at)) for at, c in enumerate(lengths)]).sum_horizontal()
