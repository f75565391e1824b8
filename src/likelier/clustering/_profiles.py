"""What sets each cluster apart, by its rows' own counts and medians."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from likelier.core import percent, thread_map
from likelier.distributions import Floats
from likelier.tables import Column

from . import _text
from ._autoclass.mixture import checked_array

_MOST_TRAITS = 3
# Romano et al. (2006) call a Cliff's delta under this negligible.
_NEGLIGIBLE = 0.147


class Trait(NamedTuple):
    """One way in which a cluster differs from the other rows.

    Attributes:
        separation: From 0, for no difference, to 1 if it tells every row of the cluster from
            every other row.
    """

    separation: float
    words: str


class Shifts(NamedTuple):
    """A line of the chart: how far each cluster is below (-1) or above (1), and its own figure."""

    label: str
    shifts: Floats
    figures: Sequence[str]


@dataclass(frozen=True, eq=False)
class CategoryProfile:
    """A column of categories. ``table`` counts its rows, clusters by states."""

    column: Column
    table: Floats

    def traits(self, cluster: int) -> Iterator[Trait]:
        """Yield the state that is most in excess in a cluster."""
        own, others = (shares[cluster] for shares in self._shares())
        at = int((own - others).argmax())
        words = _text.has_state(self.column.name, self.column.states[at], own[at], others[at])
        yield Trait(own[at] - others[at], words)

    def typical(self, cluster: int) -> str:
        """Give a cluster's commonest state."""
        counts = self.table[cluster]
        return _text.commonest(self.column.states[counts.argmax()], counts.max(), counts.sum())

    def shifts(self) -> Shifts:
        """Name the most telling state, and give its excess and its share in each cluster."""
        excess = np.subtract(*self._shares())
        at = int((self.table.sum(axis=1) @ np.abs(excess)).round(9).argmax())
        shares = [percent(row[at] / row.sum()) if row.any() else "" for row in self.table]
        return Shifts(f"{self.column.name} = {self.column.states[at]}", excess[:, at], shares)

    def _shares(self) -> tuple[Floats, Floats]:
        """Return each state's share in each cluster and outside it; 0 unless both have rows."""
        counts = np.array([self.table, self.table.sum(axis=0) - self.table])
        totals = counts.sum(axis=2, keepdims=True)
        own, others = counts / np.maximum(totals, 1) * totals.all(axis=0)
        return own, others


class Contrast(NamedTuple):
    """One cluster's numbers, beside those of the other rows.

    Attributes:
        low: The first decile; ``high`` is the last.
        delta: Cliff's: how often a row is above another cluster's row, less how often below.
        within: The share of its rows from ``low`` to ``high``; ``others_within`` is the others'.
        spread: How much more often its rows lie beyond the others' deciles than their own do.
    """

    rows: float = 0
    low: float = 0
    median: float = 0
    high: float = 0
    others_median: float = 0
    delta: float = 0
    within: float = 0
    others_within: float = 0
    spread: float = 0


@dataclass(frozen=True, eq=False)
class NumberProfile:
    """A column of numbers. ``table`` has a :class:`Contrast` for each cluster."""

    column: Column
    table: Floats

    def traits(self, cluster: int) -> Iterator[Trait]:
        """Yield the ways of telling how a cluster differs, the plainest first."""
        name, own = self.column.name, Contrast(*self.table[cluster].tolist())
        shares = own.within, own.others_within
        if own.low == own.high:
            yield Trait(own.within - own.others_within, _text.has_value(name, own.low, *shares))
            return
        if (own.median - own.others_median) * own.delta > 0:
            yield Trait(abs(own.delta), _text.shifted(name, own.median, own.others_median))
        yield Trait(own.within - own.others_within, _text.narrow(name, own.low, own.high, *shares))
        yield Trait(own.spread, _text.varied(name, own.low, own.high, own.within))

    def typical(self, cluster: int) -> str:
        """Give a cluster's median and usual range."""
        own = Contrast(*self.table[cluster].tolist())
        return _text.middle(own.low, own.median, own.high) if own.rows else ""

    def shifts(self) -> Shifts:
        """Name the column, and give each cluster's Cliff's delta and its median."""
        clusters = [Contrast(*row) for row in self.table.tolist()]
        medians = [_text.brief(own.median) if own.rows else "" for own in clusters]
        return Shifts(self.column.name, np.array([own.delta for own in clusters]), medians)


Profile: TypeAlias = CategoryProfile | NumberProfile


def profiles(
    columns: Sequence[Column], values: Floats, labels: NDArray[np.intp]
) -> tuple[Profile, ...]:
    """Profile every column within the clusters."""
    pairs = zip(columns, values.T, strict=True)
    return tuple(thread_map(partial(_profile, labels), pairs))


def saved_profiles(
    columns: Sequence[Column], tables: Sequence[object], k: int
) -> tuple[Profile, ...]:
    """Rebuild profiles from their tables."""
    return tuple(
        CategoryProfile(column, checked_array(table, k, len(column.states)))
        if column.states
        else NumberProfile(column, checked_array(table, k, len(Contrast._fields)))
        for column, table in zip(columns, tables, strict=True)
    )


def describe(found: Sequence[Profile], cluster: int) -> str:
    """Say what best tells a cluster from the other rows."""
    best = [max(one.traits(cluster), key=lambda trait: trait.separation) for one in found]
    ranked = sorted(best, key=lambda trait: -round(trait.separation, 9))[:_MOST_TRAITS]
    enough = max(_NEGLIGIBLE, ranked[0].separation / 3)
    return _text.marks([trait.words for trait in ranked if trait.separation >= enough])


def _profile(labels: NDArray[np.intp], pair: tuple[Column, Floats]) -> Profile:
    column, values = pair
    k, seen = int(labels.max()) + 1, ~np.isnan(values)
    values, labels = values[seen], labels[seen]
    if states := len(column.states):
        counts = np.bincount(labels * states + values.astype(int), minlength=k * states)
        return CategoryProfile(column, counts.reshape(k, states).astype(float))
    order = np.argsort(values)
    values, labels = values[order], labels[order]
    contrasts = [_contrast(values[labels == at], values[labels != at]) for at in range(k)]
    return NumberProfile(column, np.array(contrasts, float))


def _contrast(own: Floats, others: Floats) -> Contrast:
    """Compare two sorted samples."""
    if not len(own):
        return Contrast()
    others = others if len(others) else own
    (low, median, high), (others_low, others_median, others_high) = map(_deciles, (own, others))
    ranks = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    within = _share(own, low, high), _share(others, low, high)
    spread = _share(others, others_low, others_high) - _share(own, others_low, others_high)
    delta = float(ranks.mean()) / len(others) - 1
    return Contrast(len(own), low, median, high, others_median, delta, *within, spread)


def _deciles(ordered: Floats) -> tuple[float, float, float]:
    """Return the first decile, the median and the last decile."""
    tenth, half = len(ordered) // 10, len(ordered) // 2
    return ordered[tenth], (ordered[half] + ordered[~half]) / 2, ordered[~tenth]


def _share(ordered: Floats, low: float, high: float) -> float:
    rows = np.searchsorted(ordered, high, "right") - np.searchsorted(ordered, low, "left")
    return int(rows) / len(ordered)
