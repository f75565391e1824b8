"""The rows as a learner takes them: unrolled in time if asked, encoded, and put in blocks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from likelier.core import LikelierError, choose
from likelier.tables import Binning, Loaded, labels

from ._data.prepare import Prepared, prepare
from ._data.sample import Indices
from ._knowledge.constraints import named_causes
from ._knowledge.knowledge import Knowledge
from ._time import _text
from ._time.lags import unroll


@dataclass(frozen=True)
class Inputs:
    """A sample, with what is known of how its rows belong together.

    Attributes:
        unused: The table's columns that are not in the sample.
        blocks: The number of each row's block, if rows are resampled in blocks.
        sequence: The rows in their presumed order of time, unless lags or blocks allow for it.
        dates: The column that gave that order, if one did.
        roots: The columns that nothing points into.
        inflation: By how much a chi-square overstates the evidence.
        settings: The options on time and units that are in force.
    """

    prepared: Prepared
    unused: Sequence[str]
    blocks: Indices | None = None
    sequence: Indices | None = None
    dates: str | None = None
    roots: Collection[str] = ()
    inflation: float = 1.0
    settings: Mapping[str, Any] = field(default_factory=dict)


def gather(
    loaded: Loaded,
    knowledge: Knowledge,
    bins: Binning,
    needs: str | None,
    blocks: object,
    time: str | None,
    lags: int | None,
    unit: str | None,
) -> Inputs:
    """Make a table ready, given the arguments of ``discover``."""
    columns = loaded.frame.columns
    roles = {"time": time, "unit": unit, "blocks": blocks if isinstance(blocks, str) else None}
    roles = {
        role: choose(n, columns, f"column for {role}") for role, n in roles.items() if n is not None
    }
    time, unit, grouping = roles.get("time"), roles.get("unit"), roles.pop("blocks", None)
    if time is not None and time == unit:
        raise LikelierError(f"{time!r} cannot be both the time and the unit. Name two columns.")
    numbered = _numbered(blocks if grouping is None else loaded.frame[grouping], len(loaded.frame))
    if grouping is not None and grouping not in (time, unit):
        loaded = loaded.without(grouping)
    lags = int(time is not None) if lags is None else int(lags)
    unrolled = (
        unroll(loaded, time, unit, lags, named_causes(knowledge, columns), numbered)
        if roles or lags
        else None
    )
    prepared = prepare(
        unrolled.table if unrolled else loaded, bins, needs, unrolled.adjusted if unrolled else None
    )
    unused = [name for name in columns if name not in prepared.names]
    sequence = np.argsort(prepared.rows)
    if unrolled:
        states = zip(prepared.names, prepared.sample.sizes, strict=True)
        if len(plain := sorted(n for n, size in states if size and n not in unrolled.roots)) > 1:
            prepared = replace(prepared, notes=(*prepared.notes, _text.not_adjusted(plain)))
        return Inputs(
            prepared,
            unused,
            blocks=unrolled.blocks[prepared.rows],
            sequence=None if lags or blocks is not None else sequence,
            roots=unrolled.roots,
            inflation=unrolled.inflation,
            settings={**roles, "lags": lags, "step": unrolled.step},
        )
    if numbered is not None:
        return Inputs(prepared, unused, blocks=numbered[prepared.rows])
    dates = min((c.name for c in loaded.frame if c.dtype in (pl.Date, pl.Datetime)), default=None)
    if dates is not None:
        sequence = sequence[loaded.frame[dates].arg_sort().to_numpy()]
    return Inputs(prepared, unused, sequence=sequence, dates=dates)


def _numbered(blocks: object, rows: int) -> Indices | None:
    """Number each row's block, given its label."""
    if blocks is None:
        return None
    if not isinstance(blocks, pl.Series | Collection) or len(blocks) != rows:
        raise LikelierError(
            f"blocks is a column's name, or one label for each of the {rows:,} rows."
        )
    if not isinstance(blocks, pl.Series):
        blocks = pl.Series([None if b is None else str(b) for b in blocks], dtype=pl.String)
    text = labels(blocks)
    if text.has_nulls():
        raise LikelierError(
            f"Row {text.is_null().arg_true()[0] + 1:,} has no block. Give every row one."
        )
    if text.n_unique() < 2:
        raise LikelierError("All rows are in one block, so there is nothing to resample.")
    return text.rank("dense").to_numpy().astype(np.int64) - 1
