"""The cheapest shifts that cover a need, by Dantzig's (1954) integer programme.

There is a variable for each placement of a shift: its kind, its start and its break.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from likelier.core import LikelierError, listed, moment, option
from likelier.planning._queues import Integers

from .clock import DAY, WEEK, Mask, as_times, clock, runs
from .covering import solve_covering
from .shifts import Shift

SECONDS_A_WEEK = 3.0
_QUARTER_HOUR = 3  # slots


@dataclass(frozen=True, eq=False)
class Cover:
    """The shifts that were chosen.

    Attributes:
        shifts: The number of ``agents`` on each ``shift`` from ``start`` to ``end``, with its
            ``break_start``, ``break_end`` and their ``cost`` in all.
        on_duty: How many are at work, and not on a break, in each slot.
        gap: The most, as a share of the cost, that any other cover could save.
        overrun: The slots that shifts spend outside the opening hours, because no shorter fit.
    """

    shifts: pl.DataFrame
    on_duty: Integers
    gap: float
    overrun: int


def cheapest_cover(need: Integers, first: int, step: int, kinds: Sequence[Shift]) -> Cover:
    """Cover the people needed in each slot, from slot ``first`` on; where none are, it is closed.

    Shifts start when the centre opens or when an interval of ``step`` slots does, or so as to end
    when it closes.
    """
    # A day's margin holds the shifts that began the evening before, or end the morning after.
    padded, origin = np.pad(need, DAY), first - DAY
    placed = _placements(padded > 0, origin, max(step, _QUARTER_HOUR), kinds)
    placed, duty = _allowed(placed, padded > 0, origin)
    wanted = np.flatnonzero(padded)
    # Neighbouring slots that the same placements cover make one constraint.
    duty = duty[wanted]
    starts = np.r_[0, np.flatnonzero(abs(duty[1:] - duty[:-1]).sum(axis=1)) + 1]
    people, matrix = np.maximum.reduceat(padded[wanted], starts), duty[starts]
    costs = placed["cost"].to_numpy()
    seconds = SECONDS_A_WEEK * max(len(need) / WEEK, 1)
    counts, bound = solve_covering(matrix, people, costs, seconds)
    on_duty = np.zeros(len(padded), np.int64)
    on_duty[wanted] = duty @ counts
    chosen = placed.with_columns(agents=counts).filter(pl.col("agents") > 0)
    overrun = chosen.filter(~pl.col("fixed")).select(pl.col("outside").dot("agents")).item()
    gap = max(round(1 - bound / (costs @ counts), 4), 0.0)
    return Cover(_as_table(chosen, origin), on_duty[DAY:-DAY], gap, int(overrun or 0))


def _placements(is_open: Mask, origin: int, step: int, kinds: Sequence[Shift]) -> pl.DataFrame:
    """List each way to work a shift that touches the opening hours."""
    opens, closes = np.array(runs(is_open)).T
    slots, open_before = np.arange(len(is_open)), np.r_[0, is_open.cumsum()]
    frames = []
    for kind in kinds:
        usual = ((slots + origin) % step == 0) | ((slots + origin) % DAY == kind.earliest % DAY)
        starts = np.unique(np.r_[slots[usual], opens, closes - kind.length])
        starts = kind.may_start(starts[starts + kind.length <= len(slots)] + origin) - origin
        inside = open_before[starts + kind.length] - open_before[starts]
        frame = pl.DataFrame(
            {"start": starts, "outside": kind.length - inside, "opens": is_open[starts]}
        )
        frame = frame.filter(inside > 0).with_columns(
            shift=pl.lit(kind.name),
            end=pl.col("start") + kind.length,
            cost=pl.lit(kind.cost),
            fixed=kind.fixed,
        )
        for offset in kind.rest_offsets().tolist():
            rest = pl.col("start") + offset
            frames.append(frame.with_columns(break_start=rest, break_end=rest + kind.rest))
    return pl.concat(frames)


def _allowed(placed: pl.DataFrame, is_open: Mask, origin: int) -> tuple[pl.DataFrame, Any]:
    """Keep shifts within the opening hours, unless some open time then has nobody.

    A shift with a fixed start is taken as given. Also give the slots in which each is on duty.
    """
    duty = _duty(placed, len(is_open))
    allowed = np.zeros(len(placed), bool)
    for tier in (placed["fixed"] | (placed["outside"] == 0), placed["opens"], True):
        bare = is_open & (duty @ allowed == 0)
        allowed |= np.asarray(tier) & (bare @ duty > 0)
    if (bare := is_open & (duty @ allowed == 0)).any():
        starts, ends = np.array(runs(bare)).T + origin
        spans = map("{} to {}".format, map(moment, as_times(starts)), map(clock, ends % DAY))
        raise LikelierError(
            f"The shifts cannot cover the opening hours: none is on duty from "
            f"{listed(spans, most=2)}. Add a shift for those times, free a start or a "
            f"break, or give other hours with {option('open')}."
        )
    return placed.filter(allowed), duty[:, allowed].tocsr()


def _duty(placed: pl.DataFrame, slots: int) -> Any:
    """Make the matrix of slots by placements that is 1 where one is on duty."""
    spans = pl.int_ranges("start", "break_start").list.concat(pl.int_ranges("break_end", "end"))
    rows = placed.select(spans).to_series()
    ends = np.r_[0, rows.list.len().cast(pl.Int64).cum_sum()]
    indices = rows.explode().drop_nulls().cast(pl.Int64).to_numpy()
    return sparse.csc_array((np.ones(len(indices), np.int64), indices, ends), (slots, len(placed)))


def _as_table(chosen: pl.DataFrame, origin: int) -> pl.DataFrame:
    names = ("start", "end", "break_start", "break_end")
    times = {name: as_times(chosen[name].to_numpy() + origin) for name in names}
    rests = pl.when(pl.col("break_end") > pl.col("break_start")).then(pl.col(*names[2:]))
    table = chosen.with_columns(**times).select(
        "shift", "start", "end", rests, "agents", cost=pl.col("cost") * pl.col("agents")
    )
    return table.sort("start", "end", "break_start", "shift")
