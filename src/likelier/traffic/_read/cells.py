"""From cells to the typed rows that merging takes, and the faults of those that are no use."""

from functools import reduce
from operator import and_
from typing import NamedTuple

import polars as pl

from likelier.tables import labels, parse_clock, parse_durations, parse_numbers, parse_times

from .._formats import FILE
from .._schema.filters import Condition
from .._schema.roles import LENGTHS
from .._schema.schema import Schema
from .._schema.values import counts_in, first_of_range, without_dashes
from .._units import ALL, DAY, NONE, SECOND
from ._text import Reason, reason

ROW, FINGERPRINT = "(row)", "(fingerprint)"

_PLAUSIBLE = (-20 * 365 * DAY, 130 * 365 * DAY)  # about 1950 to 2100
_ROUNDING = 2 * SECOND  # by which parts that were cut to seconds may exceed their whole
_FNV_PRIME = 1_099_511_628_211


class Fault(NamedTuple):
    """Which rows have a fault, the columns that show it, and whether they are used even so."""

    reason: Reason
    rows: pl.Series
    columns: tuple[str, ...]
    used: bool = False


def parse_cells(cells: pl.DataFrame, schema: Schema) -> tuple[pl.DataFrame, list[Fault]]:
    """Type every row. A row is set aside for the first of the faults that it has."""
    parser = _Parser(cells, schema, [])
    parser.screen()
    written = parser.written(schema.stamp)
    stamp = parser.stamp(written)
    rows = {"row": cells[ROW], "start": stamp, "offset": written["offset"]}
    if schema.is_report:
        rows |= parser.figures(written, stamp)
    else:
        rows |= parser.lengths(written, stamp)
        rows["start"] = stamp - rows["duration"] if schema.stamp == "end" else stamp
    rows |= parser.parties()
    faults = sorted(parser.faults, key=lambda fault: fault.used)
    return pl.DataFrame(rows | parser.keys(rows)), faults


def hashed(*columns: pl.Series) -> pl.Series:
    """Hash each row of some columns to 64 bits."""
    hashes = (column.hash(seed=0) for column in columns)
    return reduce(lambda so_far, more: so_far * _FNV_PRIME + more, hashes).reinterpret(signed=True)


class _Parser(NamedTuple):
    cells: pl.DataFrame
    schema: Schema
    faults: list[Fault]

    def screen(self) -> None:
        """Find the rows that the format or the user does not want."""
        form = self.schema.form
        for key, test in {**form.not_calls, **form.doubtful}.items():
            shown, rows = tuple(test.meta.root_names()[:1]), self.cells.select(test).to_series()
            self.faults.append(Fault(reason(key), rows, shown, used=key in form.doubtful))
        for condition in self.schema.conditions:
            failing = ~self._holds(condition)
            self.faults.append(Fault(reason("where", condition), failing, (condition.column,)))

    def written(self, role: str) -> pl.DataFrame:
        """Read a ``time`` as written and its stated ``offset``, both in milliseconds."""
        date, *clock = (
            first_of_range(self.cells[name]) if name in self.schema.ranges else self.cells[name]
            for name in self.schema.columns(role)
        )
        if digits := self.schema.clock_digits:
            clock = [_with_colons(labels(cells), digits) for cells in clock]
        times = parse_times(date, *clock, order=self.schema.order)
        time, offset = times["time"].dt.epoch("ms"), times["offset"].cast(pl.Int64) * SECOND
        for name in self.schema.columns("milliseconds") if role == "time" else ():
            cells = self.cells[name]
            if (extra := cells.cast(pl.Int64, strict=False)).null_count() > cells.null_count():
                extra = cells.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False)
            time += _blanked(extra, (extra < 0) | (extra >= SECOND))
        return pl.DataFrame({"time": time, "offset": offset})

    def stamp(self, written: pl.DataFrame) -> pl.Series:
        """Place each row on the timeline."""
        time, role = written["time"], self.schema.stamp
        self._fault(reason("unreadable_time"), time.is_null(), role, "milliseconds")
        self._fault(reason("stray"), (time < _PLAUSIBLE[0]) | (time > _PLAUSIBLE[1]), role)
        moments = self._moments(written)
        self._fault(reason("skipped_time"), moments.is_null(), role)
        return moments

    def lengths(self, written: pl.DataFrame, start: pl.Series) -> dict[str, pl.Series]:
        """Read a call's ``duration``, and any ``talk``, ``wait`` and ``wrap``."""
        schema, roles = self.schema, self.schema.roles
        if not schema.timed:
            return {"duration": pl.zeros(len(start), pl.Int64, eager=True)}
        parts = {role: self._summed(role) for role in ("talk", "wait", "wrap") if role in roles}
        if "duration" in roles:
            shown, length = ["duration"], self._summed("duration")
        elif "end" in roles and "time" in roles:
            shown, length = ["end"], self._until("end", written, start)
        else:
            shown = [role for role in ("wait", "talk") if role in parts]
            length = _total([parts[role] for role in shown])
        parts = self._parts_between_times(written, start, length) | parts
        if "wait" in parts and "talk" not in parts:
            parts["talk"] = (length - parts["wait"].fill_null(0)).clip(lower_bound=0)
        most = schema.options.max_duration
        self._fault(reason("negative_duration"), length < 0, *shown)
        self._fault(reason("too_long", most), length > most * SECOND, *shown)
        lengths = {"duration": length.cast(pl.Int64, strict=False).fill_null(0)}
        for role, part in parts.items():
            self._fault(reason("negative_part", role), part < 0, role)
            if role != "talk":
                self._fault(reason("too_long", most), part > most * SECOND, role)
            lengths[role] = part.cast(pl.Int64, strict=False).fill_null(0)
        if "wait" in lengths:
            over = lengths["wait"] + lengths["talk"] > lengths["duration"] + _ROUNDING
            self._fault(reason("long_wait"), over & (lengths["wait"] > 0), "wait", used=True)
        if "talk" in lengths:
            lengths["talk"] = lengths["talk"].clip(upper_bound=pl.lit(lengths["duration"]))
        if "event" not in roles:  # an event's first updates never have a length
            self._fault(reason("no_duration"), length.is_null(), used=True)
        return lengths

    def figures(self, written: pl.DataFrame, start: pl.Series) -> dict[str, pl.Series]:
        """Read a report's numbers as they stand; whether they are shares or totals comes later."""
        schema, roles = self.schema, self.schema.roles
        count = _total([self._number(name, whole=True) for name in schema.columns("count")])
        self._fault(reason("no_count"), count.is_null(), used=True)
        figures = {"count": count.fill_null(0), "file": self.cells[FILE].hash(seed=0)}
        for role in {"answered", "abandoned", "service_level"} & roles.keys():
            whole = role == "answered"
            figures[role] = _total([self._number(n, whole=whole) for n in schema.columns(role)])
        if lengths := [role for role in LENGTHS if role in roles]:
            whole_call = [role for role in ("handle_time", "duration") if role in lengths][:1]
            figures["handle_time"] = _total([self._summed(role) for role in whole_call or lengths])
            self._fault(reason("negative_part", "handle"), figures["handle_time"] < 0, *lengths)
        if "end" in roles and "time" in roles:
            figures["length"] = self._until("end", written, start)
        return figures

    def parties(self) -> dict[str, pl.Series]:
        """Read who called whom, where, and with what priority."""
        cast = {
            role: self._label(role)
            for role in ("group", "site", "caller", "label", "agent")
            if role in self.schema.roles
        }
        if tests := self.schema.priority:
            cast["priority"] = reduce(and_, map(self._holds, tests)).cast(pl.Int64)
        for role in ("group", "site"):
            if role not in cast:
                cast[role] = pl.repeat(ALL, len(self.cells), eager=True)
        return cast | {"site": cast["site"].fill_null(NONE)}

    def keys(self, rows: dict[str, pl.Series]) -> dict[str, pl.Series]:
        """Give one ``key`` to the rows that may be one call, and its own to any other row."""
        keys, key, by = {}, rows["row"], self.schema.rules.by
        if by is None:
            return {"key": rows["row"], "fingerprint": rows["row"]}
        if self.schema.is_report:
            return {"key": self.cells[FINGERPRINT]}
        party = hashed(*(rows[name] for name in ("caller", "group") if name in rows))
        if FINGERPRINT in self.cells:
            content = self.cells[FINGERPRINT]
        else:
            content = party + hashed(rows["site"]) + rows["duration"]
        # It tells apart, and orders, the rows of one key and start, for which 32 bits are plenty.
        keys["fingerprint"] = content & 0x7FFF_FFFF
        if (secondary := self.schema.form.secondary) is not None:
            later = self.cells.select(secondary.fill_null(False).cast(pl.Int64)).to_series()
            keys["fingerprint"] += later * 0x8000_0000
        if "event" in self.schema.roles:
            key = keys["event"] = hashed(rows["site"], self._label("event"))
        if "caller" in rows:
            key = (party if by == "site" else content).zip_with(rows["caller"].is_not_null(), key)
        if by == "id":
            ids = [labels(self.cells[name]) for name in self.schema.columns("call_id")]
            key = hashed(*ids).zip_with(ids[-1].is_not_null(), key)
        return keys | {"key": key}

    def _fault(self, why: Reason, rows: pl.Series, *roles: str, used: bool = False) -> None:
        columns = tuple(name for role in roles for name in self.schema.columns(role))
        self.faults.append(Fault(why, rows, columns, used))

    def _holds(self, condition: Condition) -> pl.Series:
        decimal = self.schema.decimals.get(condition.column, ".")
        cells = self.cells[condition.column]
        return condition.holds(cells, order=self.schema.order, decimal=decimal)

    def _label(self, role: str) -> pl.Series:
        """Read one column as text, or join several."""
        parts = pl.DataFrame([labels(self.cells[name]) for name in self.schema.columns(role)])
        if parts.width == 1:
            return parts.to_series()
        joined = pl.concat_str(pl.all().fill_null(NONE), separator=" / ")
        return parts.select(pl.when(pl.any_horizontal(pl.all().is_not_null())).then(joined))[:, 0]

    def _moments(self, written: pl.DataFrame) -> pl.Series:
        """Put times on one timeline: UTC, or the clock on the wall where no zone is known."""
        time, offset = written["time"], written["offset"]
        zone = self.schema.options.log_timezone or self.schema.options.zone
        if zone and offset.has_nulls():
            local = time.cast(pl.Datetime("ms")).dt.replace_time_zone(
                zone, ambiguous="earliest", non_existent="null"
            )
            return (time - offset).fill_null(local.dt.epoch("ms"))
        return time - offset.fill_null(0) if offset.count() else time

    def _number(self, name: str, *, whole: bool) -> pl.Series:
        """Read a count, or else a number that may be a percentage."""
        cells = without_dashes(self.cells[name])
        numbers = counts_in(cells)
        if not whole:
            numbers = numbers.fill_null(parse_numbers(labels(cells).str.strip_chars_end("% ")))
        if name in self.schema.columns("count"):
            unreadable = numbers.is_null() & cells.is_not_null()
            self.faults.append(Fault(reason("unreadable_count"), unreadable, (name,)))
        return numbers

    def _summed(self, role: str) -> pl.Series:
        """Add up a role's columns, in milliseconds; a gap if all of them are gaps."""
        parts = []
        for name in self.schema.columns(role):
            cells, unit, mark = (
                self.cells[name],
                self.schema.units[name],
                self.schema.decimals[name],
            )
            parts.append(parse_durations(cells, unit=unit, decimal=mark))
            if parts[-1].null_count() > cells.null_count():
                unreadable = parts[-1].is_null() & without_dashes(cells).is_not_null()
                # A report's row still has its calls, and the others stand in for its handle time.
                key = "no_handle_time" if self.schema.is_report else "unreadable_duration"
                self.faults.append(Fault(reason(key), unreadable, (name,), self.schema.is_report))
        return (_total(parts) * SECOND).round()

    def _parts_between_times(
        self, written: pl.DataFrame, start: pl.Series, length: pl.Series
    ) -> dict[str, pl.Series]:
        """Work out a call's parts from when it was queued, answered and wrapped up."""
        roles = self.schema.roles
        if "answered_at" not in roles:
            return {}
        answered = self._until("answered_at", written, start)
        parts = {"talk": length - answered}
        if "queued_at" in roles:
            parts["wait"] = answered.fill_null(length) - self._until("queued_at", written, start)
        if "wrapped_at" in roles:
            parts["wrap"] = self._until("wrapped_at", written, start) - length
        return {role: part.clip(lower_bound=0) for role, part in parts.items()}

    def _until(self, role: str, written: pl.DataFrame, start: pl.Series) -> pl.Series:
        """Give the milliseconds from the start to another of the row's times."""
        cells = self.cells[self.schema.columns(role)[-1]]
        if role == "end" and self.schema.clock_end:
            length = (parse_clock(cells).dt.total_milliseconds() - written["time"]) % DAY
            # A call may run past midnight, but one of over half a day ended before it began.
            length = length - DAY * (length > DAY // 2).cast(pl.Int64)
        else:
            ended = self.written(role)
            length = self._moments(ended) - start
            if not self.schema.options.zone:
                # If only one of the two states its offset, the other is on the same clock.
                stated = ended["offset"].is_not_null() & written["offset"].is_not_null()
                length = length.zip_with(stated, ended["time"] - written["time"])
        if length.null_count() > cells.null_count() and not self.schema.is_report:
            unreadable = length.is_null() & without_dashes(cells).is_not_null()
            self._fault(reason("unreadable_end"), unreadable, role)
        return length


def _total(parts: list[pl.Series]) -> pl.Series:
    """Add up some columns; a gap only where all of them have one."""
    return reduce(lambda a, b: (a + b).fill_null(a).fill_null(b), parts)


def _with_colons(clock: pl.Series, digits: int) -> pl.Series:
    """Write a time of day that is bare digits, with or without leading zeros, as HH:MM:SS."""
    full = clock.str.zfill(digits).str.pad_end(6, "0")
    spelt = full.str.replace(r"^(\d\d)(\d\d)(\d\d)$", "$1:$2:$3")
    return spelt.zip_with(clock.str.contains(r"^\d+$"), clock)


def _blanked(values: pl.Series, bad: pl.Series) -> pl.Series:
    return values.set(bad.fill_null(True), None) if bad.any() else values
