"""Unrolling a table in time, so that each row also holds the steps before it."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np
import polars as pl

from likelier.core import LikelierError, counted, option
from likelier.tables import Loaded, encode

from .._data.prepare import FEWEST_ROWS, MOST_COLUMNS, usable_table
from .._data.sample import Floats, Indices, moments, standardised
from . import _text
from .seasons import adjust, adjust_levels, without_levels
from .timeline import Timeline

# A series that keeps less of its spread than this has nothing of its own.
_NOTHING_LEFT = 1e-3
_RECURRENCES = 3
_HOURS_IN_A_DAY = 24
# Removing a unit's mean over T steps biases a lag's coefficient by about 1 / T (Nickell 1981).
# This is the number of standard errors from which that can make an edge.
_MOST_BIAS = 2
# T (1 - r) of a typical random walk, once its trend is taken out.
_WALK = 12


@dataclass(frozen=True)
class Unrolled:
    """A table with lagged columns, for the rows that have all their lags.

    Attributes:
        table: In the columns' own units.
        adjusted: Its numbers and yes-or-no columns, without levels, trends and seasons.
        roots: The columns that nothing points into: the past, and what units and the clock fix.
        blocks: The number of each row's block.
        inflation: By how much the adjustment and unit roots inflate a chi-square.
        step: The length of a lag, if it has a name such as "hour".
    """

    table: Loaded
    adjusted: Mapping[str, Floats]
    roots: Collection[str]
    blocks: Indices
    inflation: float
    step: str | None


def unroll(
    loaded: Loaded,
    time: str | None,
    unit: str | None,
    lags: int,
    causes: set[str],
    blocks: Indices | None,
) -> Unrolled:
    """Lag a table's columns, and adjust them.

    A column that the unit or the hour of the week fixes is part of what is adjusted for, and
    leaves the table. But if it is among the ``causes``, it stays, and so does its effect.
    """
    timeline, ordered = Timeline.of(loaded, time, unit), time is not None or lags > 0
    rest = loaded.without(*filter(None, (time, unit)))
    encoded = encode(rest)
    values = dict(zip(encoded.names, encoded.values[timeline.rows].T, strict=True))
    fixed = {name for name in values if _is_fixed(values[name], timeline, name in causes)}
    context = [name for name in values if name in fixed and name in causes]
    series = [c.name for c in encoded.columns if c.name not in fixed and len(c.states) <= 2]
    raw = np.array([values[name] for name in series]).reshape(-1, len(timeline.rows))
    own, period, terms = adjust(raw, timeline) if ordered else adjust_levels(raw, timeline)
    left = (moments(own)[1] > _NOTHING_LEFT * moments(raw)[1]).ravel()
    fixed.update(compress(series, ~left))
    if len(fixed) == len(values):
        raise LikelierError(
            f"No column of {loaded.name} varies, once units and time are allowed for."
        )
    dropped = [name for name in values if name in fixed and name not in context]
    frame = usable_table(rest, encoded).without(*dropped).frame[timeline.rows]
    residuals = dict(compress(zip(series, own, strict=True), left))
    columns, adjusted, kept = _lagged(frame, residuals, context, timeline, lags)
    if context:
        # What the context explains goes back into the columns that it may point into.
        cells = np.nan_to_num([values[name] for name in context], nan=np.inf)
        _, cells = np.unique(cells, axis=1, return_inverse=True)
        for name in residuals.keys() - causes:
            removed = values[name] - residuals[name]
            adjusted[name] += (removed - without_levels(removed[None], cells.ravel())[0])[kept]
    notes = [
        *encoded.notes,
        _text.adjusted_for(unit, ordered, period, timeline.step),
        *([_text.fixed_columns(dropped)] if dropped else []),
        *_cautions(timeline, time, lags, len(kept)),
    ]
    declared = {lagged(name, lag) for name in loaded.declared for lag in range(lags + 1)}
    usual_blocks = timeline.blocks(lags) if ordered else timeline.units
    blocks = usual_blocks if blocks is None else blocks[timeline.rows]
    inflation = len(frame) / max(len(frame) - terms, 1)
    return Unrolled(
        table=Loaded(columns, loaded.name, tuple(notes), frozenset(declared)),
        adjusted=adjusted,
        roots={*context, *columns.columns[frame.width :]},
        blocks=np.unique(blocks[kept], return_inverse=True)[1],
        inflation=inflation * (_unit_root_inflation(own[left], timeline) if lags else 1),
        step=None if lags and timeline.skips else timeline.step,
    )


def lagged(name: str, lag: int) -> str:
    """Name a column's value some steps earlier.

    Example:
        >>> lagged("sales", 0), lagged("sales", 2)
        ('sales', 'sales[-2]')
    """
    return f"{name}[-{lag}]" if lag else name


def current(name: str) -> str:
    """Undo :func:`lagged`."""
    return re.sub(r"\[-\d+\]$", "", name)


def in_words(name: str, step: str | None) -> str:
    """Turn a name that :func:`lagged` made into words, and leave any other alone."""
    found = re.fullmatch(r"(.*)\[-(\d+)\]", name, re.DOTALL)
    return _text.earlier(found[1], int(found[2]), step) if found else name


def _lagged(
    frame: pl.DataFrame,
    adjusted: Mapping[str, Floats],
    unlagged: Collection[str],
    timeline: Timeline,
    lags: int,
) -> tuple[pl.DataFrame, dict[str, Floats], Indices]:
    """Add the lags of some columns and of their adjusted values, in the rows that have them all."""
    if (width := frame.width * (lags + 1)) > MOST_COLUMNS:
        raise LikelierError(
            f"With {counted(lags, 'lag')} the graph would have {width:,} columns, and the limit is "
            f"{MOST_COLUMNS:,}. Lower {option('lags')}, or choose fewer columns."
        )
    sources = np.array([timeline.earlier(lag) for lag in range(lags + 1)])
    kept = np.flatnonzero((sources >= 0).all(axis=0))
    if lags and len(kept) < FEWEST_ROWS:
        raise LikelierError(
            f"A graph needs {FEWEST_ROWS} rows that each have the {counted(lags, 'step')} before "
            f"them, but there are {len(kept)}. Lower {option('lags')}, or give longer series."
        )
    past = frame.drop(unlagged)
    names = [lagged(name, lag) for lag in range(1, lags + 1) for name in past.columns]
    if taken := sorted(set(names).intersection(frame.columns)):
        raise LikelierError(f"A lag would be named {taken[0]!r}, as a column is. Rename that.")
    parts = [frame[kept], *(past[rows] for rows in sources[1:, kept])]
    raw = [
        column.alias(lagged(column.name, lag)) for lag, part in enumerate(parts) for column in part
    ]
    own = {
        lagged(name, lag): values[rows]
        for lag, rows in enumerate(sources[:, kept])
        for name, values in adjusted.items()
    }
    return pl.DataFrame(raw), own, kept


def _is_fixed(values: Floats, timeline: Timeline, is_cause: bool) -> bool:
    """Tell whether a column never changes within a unit, or within an hour of the week."""
    known = ~np.isnan(values)

    def constant_within(groups: Indices) -> bool:
        last = np.empty(groups.max() + 1)
        last[groups[known]] = values[known]
        return bool((last[groups[known]] == values[known]).all())

    if constant_within(timeline.units):
        return True
    if timeline.hours is None or not constant_within(timeline.hours):
        return False
    # Within one week any series passes, so there it must be a cause with few values.
    recur = len(np.unique(timeline.positions)) >= _RECURRENCES * len(np.unique(timeline.hours))
    return recur or (is_cause and len(np.unique(values)) <= _HOURS_IN_A_DAY)


def _unit_root_inflation(series: Floats, timeline: Timeline) -> float:
    """Estimate by how much wandering series inflate the evidence for a link, from 1 to 2.

    A walk's coefficient on its own past is biased (Dickey and Fuller 1979), and other walks take
    up the slack. The fewer times a series can return to its mean, the larger that bias is.
    """
    earlier = timeline.earlier(1)
    unit = standardised(series)
    changes = np.nan_to_num(unit[:, earlier >= 0] - unit[:, earlier[earlier >= 0]])
    # For a series of T steps with autocorrelation r, this is T (1 - r).
    returns = (changes**2).sum(axis=1) / 2
    return 1 + float(np.mean((_WALK / returns.clip(_WALK)) ** 2)) if len(series) else 1.0


def _cautions(timeline: Timeline, time: str | None, lags: int, rows: int) -> list[str]:
    notes: list[str] = []
    units = int(timeline.units.max()) + 1
    if lags and time is None:
        notes.append(_text.rows_as_steps())
    elif time is not None and not timeline.even:
        notes.append(_text.uneven_times(time))
    elif time is not None and lags and timeline.skips:
        notes.append(_text.steps_skipped(time))
    if (lost := len(timeline.rows) - rows - lags * units) > 0:
        notes.append(_text.rows_without_lags(lost))
    if lags and units / math.sqrt(rows) > _MOST_BIAS:
        notes.append(_text.short_panel(round(len(timeline.rows) / units)))
    return notes
