"""Which rows a learner is trained on, and which it is tested on."""

from dataclasses import dataclass

import numpy as np

from likelier.core import LikelierError

from ._inputs import Indices, whole


@dataclass(frozen=True)
class Split:
    """The rows of one fit."""

    train: Indices
    test: Indices


@dataclass(frozen=True)
class Plan:
    """Rounds of splits; within a round, no row is tested twice.

    Attributes:
        kind: "stratified", "grouped" or "time-ordered".
        units: For each row, the code of the independent unit that it belongs to.
    """

    rounds: tuple[tuple[Split, ...], ...]
    kind: str
    units: Indices

    @property
    def splits(self) -> list[Split]:
        """All splits, round by round."""
        return [split for splits in self.rounds for split in splits]


@dataclass(frozen=True)
class Layout:
    """What the splits must respect, as one code per row; codes of times rise with time."""

    classes: Indices
    groups: Indices | None = None
    times: Indices | None = None

    @property
    def units(self) -> Indices:
        """The codes of what may not be split: groups, moments, or else single rows."""
        tied = self.groups if self.times is None else self.times
        return np.arange(len(self.classes)) if tied is None else tied

    @property
    def most_folds(self) -> int:
        """The largest number of folds that leaves none empty."""
        return int(self.units.max()) + (self.times is None)

    def cross_validation(self, folds: int, repeats: int, rng: np.random.Generator) -> Plan:
        """Plan rounds of k-fold cross-validation; in time, one round that only looks back."""
        self._check(whole(folds, "The number of folds", least=2))
        if self.times is not None:
            return self._plan([self._forward(folds)])
        dealt = self._deal(folds, repeats, rng)
        return self._plan([[_split(row != at, row == at) for at in range(folds)] for row in dealt])

    def hold_out(self, rng: np.random.Generator) -> Plan:
        """Plan one split that tests on a third: in time, the last third."""
        if self.times is not None:
            return self._plan([self.cross_validation(2, 1, rng).splits[-1:]])
        return self._plan([self.cross_validation(3, 1, rng).splits[:1]])

    def _deal(self, folds: int, repeats: int, rng: np.random.Generator) -> Indices:
        """Shuffle the units, sort them by class and deal them out like cards.

        Unlike scikit-learn's stratified splitter, this copes with classes rarer than the folds.
        """
        units = self.units
        strata = self.classes if self.groups is None else _commonest(self.classes, units)
        order = np.argsort(strata + rng.random((repeats, len(strata))), axis=1)
        dealt = np.empty_like(order)
        np.put_along_axis(dealt, order, np.arange(len(strata)) % folds, axis=1)
        return dealt[:, units]

    def _forward(self, folds: int) -> list[Split]:
        moments = self.units
        block = moments * (folds + 1) // (moments.max() + 1)
        return [_split(block < at, block == at) for at in range(1, folds + 1)]

    def _plan(self, rounds: list[list[Split]]) -> Plan:
        kind = "stratified" if self.groups is None else "grouped"
        kind = kind if self.times is None else "time-ordered"
        return Plan(tuple(map(tuple, rounds)), kind, self.units)

    def _check(self, folds: int) -> None:
        if folds > self.most_folds:
            unit = "rows" if self.groups is None else "groups"
            unit = unit if self.times is None else "different times"
            raise LikelierError(
                f"Too few {unit} ({self.units.max() + 1:,}) for {folds:,} folds. "
                f"Give more {unit}, or ask for fewer folds."
            )


def _split(train: np.ndarray, test: np.ndarray) -> Split:
    return Split(np.flatnonzero(train), np.flatnonzero(test))


def _commonest(classes: Indices, groups: Indices) -> Indices:
    """Find each group's commonest class."""
    counts = np.zeros((groups.max() + 1, classes.max() + 1), dtype=np.intp)
    np.add.at(counts, (groups, classes), 1)
    return np.asarray(counts.argmax(axis=1))
