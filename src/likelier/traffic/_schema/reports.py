"""Telling a report with a row for each interval from a log with a row for each call."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from likelier.core import LikelierError, option
from likelier.tables import labels, parse_clock

from .._read.wide import COUNTS
from .._units import MINUTE, SECOND, SLOT
from . import _text
from .guess import Columns, Guesser, Guesses
from .names import obvious, says, suggestive
from .values import are_clocks, are_times, examples, numbers_in, times_in

_FEWEST_TIMES = 6
_MOST_LABELS = 200
_NO_COUNTS = ("duration", "talk", "wait", "wrap", "caller", "site", "agent")


def guess_count(guesser: Guesser, name: str) -> Columns:
    """Find the calls offered, if the rows are intervals; refuse if no name tells which they are."""
    sample, roles, free = guesser.sample, guesser.roles, guesser.free()
    if COUNTS in free:
        return (COUNTS,)
    times = _times(sample, roles.get("time") or roles.get("end", ()))
    if times is None:
        return ()
    on_a_grid = _on_a_grid(times)
    if not on_a_grid and not (
        (times % MINUTE == 0).all() and _fills_the_grid(times, sample, roles)
    ):
        return ()
    numbers = {column: found for column in free if len(found := numbers_in(sample[column]))}
    numbers = {column: found for column, found in numbers.items() if not says("percent", column)}
    if offered := [c for c in suggestive("count", list(numbers)) if (numbers[c] != 1).any()]:
        return (offered[0],)
    if answered := [c for c in obvious("answered", list(numbers)) if (numbers[c] > 1).any()]:
        return answered[0], *obvious("abandoned", list(numbers))[:1]
    unnamed = on_a_grid and any(
        _varies_as_counts_do(found) and not any(suggestive(role, [column]) for role in _NO_COUNTS)
        for column, found in numbers.items()
    )
    if roles.keys() & {"caller", "wait", "agent"}:
        return ()
    averages = any(says("mean", column) for column in free)
    if unnamed and _fills_the_grid(times, sample, roles, 2 if averages else _FEWEST_TIMES):
        raise LikelierError(
            f"{name} looks like a report, since it has one row for each interval. Name the calls "
            f"offered with {option('count')}, and their length with {option('handle_time')}, "
            f"choosing from {_text.candidates(examples(sample.select(free)))}. If each row is one "
            f"call, give {option('count', 1)}."
        )
    return ()


def guess_figures(guesser: Guesser) -> Guesses:
    """Guess a report's other columns."""
    sample, roles = guesser.sample, guesser.roles
    if "handle_time" not in roles and (handle_time := _handle_time(guesser)):
        yield "handle_time", handle_time
    for role in ("answered", "abandoned", "service_level"):
        named = suggestive(role, [*guesser.free(), *roles["count"]])
        numbers = [name for name in named if labels(sample[name]).str.contains(r"^\d").any()]
        counts = [name for name in numbers if not says("percent", name)]
        if role not in roles and (found := counts or numbers * (role != "answered")):
            yield role, (found[0],)
    for name in () if "end" in roles else suggestive("end", guesser.free())[:1]:
        if are_times(sample[name]) or are_clocks(sample[name]):
            yield "end", (name,)


def _handle_time(guesser: Guesser) -> Columns:
    """Find the handle time, or else its parts."""
    lengths = guesser.of_lengths(guesser.free())
    if named := suggestive("handle_time", lengths):
        return (named[0],)
    if talk := suggestive("talk", lengths):
        alike = [name for name in lengths if says("mean", name) == says("mean", talk[0])]
        # An average hold is per call that was held, so it cannot be added.
        more = ("wrap",) if says("mean", talk[0]) else ("wrap", "hold")
        parts = ([name for name in alike if says(part, name)][:1] for part in more)
        return talk[0], *(name for part in parts for name in part)
    return tuple(suggestive("duration", lengths)[:1])


def _times(sample: pl.DataFrame, columns: Sequence[str]) -> pl.Series | None:
    """Read the first rows' times roughly, in milliseconds."""
    if not columns or any(column not in sample for column in columns):
        return None
    times = times_in(sample[columns[0]])
    for clock in (labels(sample[column]) for column in columns[1:]):
        digits = clock.str.zfill(4).str.replace(r"^(\d\d)(\d\d)$", "$1:$2")
        hours = clock.str.contains(r"^\d\d?$").all()
        times = times.dt.truncate("1d") + parse_clock(clock + ":00" if hours else digits)
    return times.dt.epoch("ms") if times.count() else None


def _on_a_grid(times: pl.Series) -> bool:
    """Tell whether times are multiples of five minutes, or ends just short of these."""
    short = -times % SLOT
    return any((short == by).sum() >= 0.99 * times.count() for by in (0, SECOND, MINUTE))


def _varies_as_counts_do(values: pl.Series) -> bool:
    """Tell counts from a constant, a running number and long ids."""
    steps = values.drop_nulls().diff().drop_nulls()
    running = len(steps) >= _FEWEST_TIMES - 1 and (steps > 0).all()
    plausible = values.is_between(0, 100_000).all() and (values > 1).any()
    return values.n_unique() > 1 and plausible and not running


def _fills_the_grid(
    times: pl.Series,
    sample: pl.DataFrame,
    roles: Mapping[str, Columns],
    fewest: int = _FEWEST_TIMES,
) -> bool:
    """Tell whether most times follow at one step, with one row for each time and group."""
    distinct = times.drop_nulls().unique().sort().to_numpy()
    steps = np.diff(distinct)
    if len(distinct) < fewest or (steps == steps.min()).mean() < 0.7:
        return False
    groups = [*roles.get("group", ()), *roles.get("site", ())]
    few = min(_MOST_LABELS, len(sample) // 2)
    further = [c.name for c in sample if not c.dtype.is_nested() and c.n_unique() <= few]
    texts = [
        name for name in further if not re.match(r"\d", str(sample[name].drop_nulls().first()))
    ]
    for keys in (groups, *([*groups, name] for name in further), [*groups, *texts]):
        labelled = sample.select(*dict.fromkeys(keys), times.alias("(time)")).drop_nulls("(time)")
        kinds = labelled.drop("(time)").n_unique() if keys else 1
        once = labelled.n_unique() >= 0.98 * len(labelled)
        if once and len(labelled) >= len(distinct) * kinds / 3:
            return True
    return False
