"""How the target goes with one column, counted in the rows themselves and by no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.tables import Loaded, discretise, holds_categories

from . import _text

_RANGES = 5
_MOST_GROUPS = 8
# From fewer rows, the 95% interval of a share near one half is wider than 20 points either way.
FEW_ROWS = 20


class Group(NamedTuple):
    """The rows that share a value or a range.

    Attributes:
        means: The share of each class among them, or the mean of a target of numbers.
        where: The condition that picks them, in words.
    """

    label: str
    where: str
    rows: int
    means: tuple[float, ...]


@dataclass(frozen=True)
class Breakdown:
    """A target within each group of a column's values.

    Attributes:
        classes: The target's, in the order of each group's ``means``; empty for numbers.
    """

    column: str
    classes: tuple[str, ...]
    groups: tuple[Group, ...]

    def extremes(self, at: int) -> tuple[Group, Group] | None:
        """Find the groups of highest and lowest mean, among those of enough rows to quote."""
        ample = [group for group in self.groups if group.rows >= FEW_ROWS]
        ranked = sorted(ample, key=lambda group: -group.means[at])
        return (ranked[0], ranked[-1]) if len(ranked) > 1 else None

    def error(self) -> float:
        """Give the share of rows that are not of their group's commonest class."""
        right = sum(group.rows * max(group.means) for group in self.groups)
        return 1 - right / sum(group.rows for group in self.groups)


def breakdowns(
    table: Loaded, target: str, columns: Sequence[str], classes: Sequence[str]
) -> Iterator[Breakdown]:
    """Break a target down by each column, but for dates and others that have no plain groups."""
    if classes:
        found = discretise(table.frame[target])
        values = np.equal.outer(found.codes, [found.states.index(name) for name in classes])
        known = found.codes >= 0
    else:
        values = table.frame[target].to_numpy()[:, None]
        known = np.isfinite(values[:, 0])
    values = values[known]
    for name in columns:
        column = table.frame[name].filter(known)
        if column.dtype.is_temporal():
            continue
        groups = (
            Group(label, where, int(rows.sum()), tuple(values[rows].mean(axis=0).tolist()))
            for label, where, rows in _groups(column, holds_categories(table, name))
            if rows.any()
        )
        yield Breakdown(name, tuple(classes), tuple(groups))


def _groups(column: pl.Series, categories: bool) -> Iterator[tuple[str, str, NDArray[np.bool_]]]:
    """Yield the commonest values or a few ranges, then the other values, then the gaps."""
    name, found = column.name, discretise(column, None if categories else _RANGES)
    sizes = np.bincount(found.codes + 1, minlength=len(found.states) + 1)[1:]
    most = _MOST_GROUPS if len(sizes) <= _MOST_GROUPS else _MOST_GROUPS - 1
    shown = np.sort(np.argsort(-sizes, kind="stable")[:most])
    labels = _text.ranges(found.bins.edges) if found.bins else found.states
    for at in shown:
        yield labels[at], _text.has_value(name, labels[at]), found.codes == at
    yield *_text.rare_values(name), (found.codes >= 0) & ~np.isin(found.codes, shown)
    yield *_text.gaps(name), found.codes < 0
