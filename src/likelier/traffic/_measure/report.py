"""From the rows of an interval report to the counts, load and service that calls would give."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from likelier.core import LikelierError, counted, in_command, option
from likelier.tables import labels

from .._engines.frames import Totals, combine
from .._read import _text
from .._schema._text import candidates
from .._schema.names import obvious, says, unit_in
from .._schema.roles import LENGTHS
from .._schema.schema import Schema
from .._schema.values import examples
from .._units import DAY, HOUR, MINUTE, SECOND, SLOT
from .load import Load, build_load, pool_columns
from .local_time import Clock
from .service import SUMS

_KEYS = ("start", "site", "group")
_COUNT = pl.col("count")
_USUAL_HANDLE_TIMES = (15 * SECOND, 10_000 * SECOND)


@dataclass(frozen=True)
class Report:
    """A report's rows, with its figures in common units.

    Attributes:
        rows: The ``start`` on the timeline, ``site``, ``group`` and the sums of service.
        step: The milliseconds that a row covers.
        rejected: The numbers of the rows that repeat or add up others.
    """

    rows: pl.DataFrame
    step: int
    clock: Clock
    rejected: Mapping[str, pl.Series]
    notes: tuple[str, ...]

    def late(self) -> Mapping[str, pl.Series]:
        """Give the rows that were set aside here, by the key of the reason."""
        return self.rejected

    def sums(self) -> pl.DataFrame:
        """Give the sums of service by local ``start`` and ``group``."""
        return self.rows.select(self.clock.shown(self.rows["start"]), "group", *SUMS)

    def totals(self) -> Totals:
        """Give the sums by hour and by slot that a log of calls has."""
        slots = self._slots(1 if self.step == DAY else self.step // SLOT)
        local = self.clock.shown(slots["moment"])
        hours = slots.select(
            "group",
            hour=local // HOUR,
            calls="whole",
            duration=pl.col("whole") * pl.col("held") / pl.col("legs"),
        )
        # The report covers its first and last interval, even if no call came in them.
        ends = self.sums().select(pl.min("start"), last=pl.max("start") + self.step - SLOT).row(0)
        arrivals = pl.concat(
            [slots.select(slot=local // SLOT, calls="legs"), _no_calls_at(ends)], how="vertical"
        )
        start = pl.col("slot") * SLOT
        hours = combine(hours.filter(pl.col("calls") > 0), ["group", "hour"])
        return {
            "group": hours.with_columns(sites="calls", channel_time="duration"),
            "arrivals": combine(arrivals, ["slot"]).with_columns(
                min_local=start, max_local=start + SLOT - 1
            ),
        }

    def load(self, schema: Schema) -> Load | None:
        """Spread each row's work evenly over its interval."""
        if self.step == DAY or not self.rows["handle"].count():
            return None
        slots = self._slots(self.step // SLOT).with_columns(
            slot=pl.col("moment") // SLOT, seconds="held", talk_seconds="held", talk_held="held"
        )
        served = ("talk_seconds", "talk_held", "offered") if "talk" in schema.facts else ()
        measures = slots.select("slot", "seconds", "legs", "held", "answered", *served)
        by_pool = {
            by: combine(measures.with_columns(slots[by]), [by, "slot"])
            for by in pool_columns(schema.facts)
        }
        shares = combine(slots.select("site", "group", "held"), ["site", "group"])
        numbers = dict.fromkeys(("hour", "start", "opening", "duration", *["talk"] * bool(served)))
        no_legs = pl.DataFrame(schema={"site": pl.String} | dict.fromkeys(numbers, pl.Int64))
        return build_load(by_pool, {}, shares, no_legs, self.clock, sited="site" in schema.facts)

    def _slots(self, parts: int) -> pl.DataFrame:
        """Cut each row that has calls into slots; ``whole`` deals its calls out whole."""
        offered, part = pl.col("offered"), pl.col("part")
        rows = self.rows.filter(offered > 0)
        # A row without a handle time is taken to have the mean of the others.
        known = pl.col("handled").filter(pl.col("handle").is_not_null()).sum()
        handle = pl.col("handle").fill_null(pl.col("handled") * pl.sum("handle") / known)
        cuts = pl.DataFrame({"part": np.arange(parts)})
        return (
            rows.with_columns(handle.fill_nan(0))
            .join(cuts, how="cross")
            .select(
                "site",
                "group",
                moment=pl.col("start") + part * SLOT,
                whole=offered * (part + 1) // parts - offered * part // parts,
                legs=offered / parts,
                offered=offered / parts,
                answered=pl.col("handled") / parts,
                held=pl.col("handle") / parts,
            )
        )


def read_report(rows: pl.DataFrame, schema: Schema, sample: pl.DataFrame, clock: Clock) -> Report:
    """Find a report's step, drop its copies and totals, and settle what its figures are."""
    rows, copies = _without_copies(rows)
    rows, totals = _without_totals(rows)
    if not rows["count"].sum():
        raise LikelierError(f"The report counts no calls in {schema.columns('count')[0]!r}.")
    step = _step(rows, clock, schema)
    if schema.stamp == "end":
        whole = min(step, SLOT)  # 08:29 and 08:29:59 stand for 08:30
        rows = rows.with_columns((pl.col("start") + whole - 1) // whole * whole - step)
    shared = len(rows) - rows.n_unique(_KEYS)
    if step < SLOT:
        rows, step = rows.with_columns(pl.col("start") // SLOT * SLOT), SLOT
    ways = dict(_ways(rows, schema, sample))
    rows = rows.select(*_KEYS, **_sums(rows, ways, schema)).sort(*_KEYS, *SUMS)
    _check_handle_time(rows, schema, sample)
    notes = [_text.report_limits(step // MINUTE, "talk" in schema.facts)]
    named = {schema.columns(role)[0]: way for role, way in ways.items()}
    notes += [_text.report_columns(named)] * bool(named)
    notes += [_text.rows_added_up(shared)] * bool(shared)
    if len(count := schema.columns("count")) == 1 and obvious("answered", count):
        notes.append(_text.only_answered(count[0]))
    rejected = {key: found for key, found in (("copy", copies), ("total", totals)) if len(found)}
    return Report(rows, step, clock, rejected, tuple(notes))


def _no_calls_at(moments: tuple[int, ...]) -> pl.DataFrame:
    return pl.DataFrame({"slot": [moment // SLOT for moment in moments], "calls": 0.0})


def _without_copies(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """Drop the rows that overlapping exports repeat.

    Where many rows share an interval and a group, like rows of one file may be different calls.
    """
    copy = ~pl.struct("start", "key").is_first_distinct()
    distinct = rows.filter(~copy)
    if distinct.n_unique(_KEYS) < 0.95 * len(distinct):
        copy &= pl.col("file") != pl.first("file").over("start", "key")
    return rows.filter(~copy), rows.filter(copy)["row"]


def _without_totals(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """Drop a group whose count is that of all the others together, interval by interval."""
    half = _COUNT.sum().over("start", "site") == 2 * _COUNT
    groups = rows.with_columns(half=half).filter(_COUNT > 0).group_by("group").agg(pl.mean("half"))
    named = pl.col("group").fill_null("total").str.contains(r"(?i)total|^all\b|^sum")
    totals = groups.filter(pl.col("half") >= 0.95, named | (len(groups) > 2))["group"]
    if len(totals) != 1:
        return rows, rows["row"].clear()
    is_total = pl.col("group").eq_missing(pl.lit(totals[0], pl.String))
    return rows.filter(~is_total), rows.filter(is_total)["row"]


def _step(rows: pl.DataFrame, clock: Clock, schema: Schema) -> int:
    """Find the milliseconds that a row covers: from its end, or else from the next row's start."""
    moments = rows["start"].unique().sort()
    # As clocks change, a day is not 24 hours on the timeline, nor an hour one on the wall.
    steps = [np.diff(np.unique(times.to_numpy())) for times in (moments, clock.shown(moments))]
    gaps = max(steps, key=np.gcd.reduce)
    step = int(np.gcd.reduce(gaps))
    # An end may be written as 08:29 or 08:29:59.
    ends = (-(-rows["length"] // SLOT) * SLOT).drop_nulls() if "length" in rows else pl.Series()
    stated = int(ends.mode().min()) if len(ends) else 0  # type: ignore[arg-type]
    if stated > 0 and step % stated == 0:
        step = stated
    elif not step:
        raise LikelierError(
            "The report has one time only, which does not show how long an interval is. Export "
            f"more of it, or name the end of each interval with {option('end')}."
        )
    elif gaps.min() > DAY:
        forecast = "likelier forecast" if in_command() else "lk.forecast"
        raise LikelierError(
            f"The report's rows are {counted(int(gaps.min() // DAY), 'day')} or more apart, but "
            f"an interval may be at most a day. To forecast such counts, use {forecast}."
        )
    elif (gaps == step).mean() < 0.1:
        step = 0
    if step < MINUTE or DAY % step or (step % SLOT and SLOT % step):
        raise LikelierError(
            f"The times in {schema.columns(schema.stamp)[-1]!r} are not at even steps, such as 5, "
            f"15 or 30 minutes, an hour or a day, so {schema.columns('count')[0]!r} cannot count "
            f"the calls of intervals. If each row is one call, give {option('count', 1)}."
        )
    return step


def _ways(rows: pl.DataFrame, schema: Schema, sample: pl.DataFrame) -> Iterator[tuple[str, str]]:
    """Tell a count from a percentage, and an average from a total: by name, else by values."""
    for role in (role for role in ("abandoned", "service_level") if role in rows):
        name, values = schema.columns(role)[0], rows[role]
        signed = labels(sample[name]).str.ends_with("%").any()
        share = signed or says("percent", name) or says("service_level", name)
        if not share and ((values % 1 == 0) & (values <= rows["count"])).mean() >= 0.95:  # type: ignore[operator]
            yield role, "count"
        else:
            yield role, "percent" if signed or (values > 1).any() else "fraction"
    if "handle_time" in rows:
        role = next(role for role in ("handle_time", *LENGTHS) if role in schema.roles)
        name, time = schema.columns(role)[0], pl.col("handle_time")
        # A total varies far less once it is divided by the calls.
        busy = rows.filter(_COUNT > 0, time > 0)
        steadier = busy.select((time / _COUNT).log().std() < 0.7 * time.log().std()).item()
        total = not says("mean", name) and (says("total", name) or steadier)
        yield role, "total" if total else "mean"


def _sums(rows: pl.DataFrame, ways: Mapping[str, str], schema: Schema) -> dict[str, pl.Expr]:
    unknown = pl.lit(None, pl.Float64)

    def calls(role: str) -> pl.Expr:
        if role not in rows:
            return unknown
        scale = {"percent": _COUNT / 100, "fraction": _COUNT}.get(ways.get(role, ""), 1.0)
        return pl.col(role) * scale

    answered = calls("answered").fill_null(_COUNT - calls("abandoned"))
    handled = answered.fill_null(_COUNT).clip(0, _COUNT)
    seconds = schema.handle_time or schema.options.mean_duration
    handle = handled * seconds * SECOND if seconds else unknown
    if "handle_time" in rows:
        time = pl.when(pl.col("handle_time") > 0).then("handle_time")
        # Calls that began in the interval before may be handled in this one.
        total = time * handled / answered.fill_null(_COUNT)
        handle = (total if "total" in ways.values() else time * handled).fill_nan(None)
    sums = {
        "offered": _COUNT,
        "answered": answered,
        "abandoned": calls("abandoned").fill_null((_COUNT - answered).clip(lower_bound=0)),
        "in_time": calls("service_level"),
        "handled": handled,
        "handle": handle,
    }
    return dict.fromkeys(SUMS, unknown) | sums


def _check_handle_time(rows: pl.DataFrame, schema: Schema, sample: pl.DataFrame) -> None:
    """Refuse a column with no handle time, or with bare numbers that are none as seconds."""
    known = rows.drop_nulls("handle")
    if schema.units and not known["handled"].sum():
        shown = candidates(examples(sample.select(*schema.units)))
        cause = _text.remedy("unreadable_duration", "", ["duration"])
        raise LikelierError(f"No handle time can be read from {shown}. {cause}")
    if not schema.units or schema.options.duration_unit:
        return
    mean = known.select(pl.sum("handle") / pl.sum("handled")).item()
    name = next(iter(schema.units))
    bare = not unit_in(name) and labels(sample[name]).str.contains(r"^[\d.,]+$").all()
    if bare and not _USUAL_HANDLE_TIMES[0] <= mean <= _USUAL_HANDLE_TIMES[1]:
        likely = "ms" if mean > HOUR else "min" if mean > SECOND / 10 else "d"
        raise LikelierError(
            f"As seconds, {name!r} would make the mean handle time {mean / SECOND:,.6g} s. Name "
            f"its unit, as in {option('duration_unit', likely)} or {option('duration_unit', 's')}."
        )
