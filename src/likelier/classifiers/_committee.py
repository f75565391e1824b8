"""The models that ``BayesClassifier`` averages, fitted together to one set of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import xlogy

from likelier.tables import Column

from . import _dependence, _normal
from ._arrays import Codes, Evidence, Flags, Floats, Indices
from ._cuts import cut_by_class
from ._dependence import Dependence, States
from ._grid import Grid
from ._normal import JointNormal
from ._pairs import count_singles


@dataclass(frozen=True)
class Committee:
    """Models of one table, each of which is a product of one factor per column.

    Attributes:
        supervised: Models on bins that follow the class, which find thresholds.
        even: The same on bins of equal frequency, which keep a column that tells nothing alone
            but something in company. Only where there are measurements.
        normal: Models of the numbers' joint spread, where there are any.
    """

    grid: Grid
    supervised: Dependence
    even: Dependence | None
    normal: JointNormal | None

    @classmethod
    def fit(cls, grid: Grid, codes: Codes, classes: Indices, class_count: int) -> Self:
        """Fit every member to rows that are coded on the grid."""
        counts = count_singles(codes, classes, len(grid.sizes), class_count)
        supervised, even = grid.uncut(), grid.evenly_cut(len(classes) / class_count)
        cut_by_class(counts, supervised)
        order = np.argsort(-_information(counts, even, grid), kind="stable")
        numbers = order[grid.numbers[order]][: _normal.MOST_COLUMNS]
        rows = codes, classes, class_count
        return cls(
            grid,
            Dependence.fit(States(grid, order, supervised), *rows),
            None if grid.coded.all() else Dependence.fit(States(grid, order, even), *rows),
            JointNormal.fit(grid, numbers, *rows) if len(numbers) else None,
        )

    @property
    def members(self) -> tuple[str, ...]:
        """Each member's kind, in the order of :meth:`evidence`."""
        even = _dependence.MEMBERS[1:] if self.even else ()
        return (*_dependence.MEMBERS, *even, *(_normal.MEMBERS if self.normal else ()))

    def evidence(self, codes: Codes) -> Evidence:
        """Return the log of each factor."""
        found = [self.supervised.evidence(codes)]
        if self.even:
            found.append(self.even.evidence(codes)[1:])  # one naive model is enough
        if self.normal:
            found.append(self.normal.evidence(codes))
        return np.concatenate(found)

    def to_state(self) -> dict[str, Any]:
        """Return the members as JSON-ready data."""
        return {name: part and part.to_state() for name, part in vars(self).items()}

    @classmethod
    def from_state(
        cls, state: Mapping[str, Any], columns: Sequence[Column], class_count: int
    ) -> Self:
        """Rebuild the members."""
        grid, even, normal = Grid.from_state(state["grid"], columns), state["even"], state["normal"]
        return cls(
            grid,
            Dependence.from_state(state["supervised"], grid, class_count),
            None if even is None else Dependence.from_state(even, grid, class_count),
            None if normal is None else JointNormal.from_state(normal, grid, class_count),
        )


def _information(counts: Floats, opens: Flags, grid: Grid) -> Floats:
    """Return each binned column's G statistic against the class, less what chance would give."""
    joint, owners = np.add.reduceat(counts, np.flatnonzero(opens)), grid.owners[opens]
    by_bin, by_class = joint.sum(axis=1), np.add.reduceat(counts, grid.starts[:-1])
    rows = by_class.sum(axis=1)
    within = np.bincount(owners, xlogy(joint, joint).sum(axis=1) - xlogy(by_bin, by_bin))
    overall = xlogy(by_class, by_class).sum(axis=1) - xlogy(rows, rows)
    excess: Floats = 2 * (within - overall) - (np.bincount(owners) - 1) * (counts.shape[1] - 1)
    return excess
