"""A network without its labels: what the algorithms work on."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
"""Rows by variables, holding the numbers of states, and -1 for a gap."""


@dataclass(frozen=True, eq=False)
class Model:
    """The shape of a network, whose tables lie end to end in one array.

    Attributes:
        sizes: Each variable's number of states.
        families: Each variable's parents and then itself: the axes of its table.
    """

    sizes: tuple[int, ...]
    families: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, parents: Mapping[str, Sequence[str]], sizes: Mapping[str, int]) -> "Model":
        """Number the variables by name, so that no answer depends on the order they came in."""
        index = {name: at for at, name in enumerate(sorted(parents))}
        number = index.__getitem__
        return cls(
            tuple(map(sizes.__getitem__, index)),
            tuple([(*map(number, parents[name]), at) for name, at in index.items()]),
        )

    @cached_property
    def starts(self) -> list[int]:
        """Where each table starts, and where the last one ends."""
        size = self.sizes.__getitem__
        return [0, *accumulate([math.prod(map(size, family)) for family in self.families])]

    @cached_property
    def children(self) -> list[list[int]]:
        """Each variable's children."""
        children: list[list[int]] = [[] for _ in self.sizes]
        for *parents, child in self.families:
            for parent in parents:
                children[parent].append(child)
        return children

    @cached_property
    def order(self) -> list[int]:
        """The variables, with parents before their children."""
        parents = {family[-1]: family[:-1] for family in self.families}
        return list(TopologicalSorter(parents).static_order())

    def strides(self, variable: int) -> dict[int, int]:
        """Give how far apart the states of each of a family lie in a variable's table."""
        return strides_of(self.families[variable], self.sizes)

    def table(self, tables: Floats, variable: int) -> Floats:
        """View one variable's part of an array that is laid out like the tables."""
        start, end = self.starts[variable : variable + 2]
        return tables[start:end].reshape([self.sizes[v] for v in self.families[variable]])

    def sum_to_states(self, counts: Floats) -> list[Floats]:
        """Sum each part of an array that is laid out like the tables over its parents."""
        totals = np.asarray(np.bincount(self._state_of_cell, counts), float)
        return [totals[start:end] for start, end in pairwise(self._state_starts)]

    @cached_property
    def _state_starts(self) -> list[int]:
        return [0, *accumulate(self.sizes)]

    @cached_property
    def _state_of_cell(self) -> NDArray[np.int64]:
        owner = np.repeat(np.arange(len(self.sizes)), np.diff(self.starts))
        within = np.arange(len(owner)) - np.take(self.starts, owner)
        return np.asarray(np.take(self._state_starts, owner) + within % np.take(self.sizes, owner))

    def cells(self, variable: int, codes: Codes) -> NDArray[np.int64]:
        """Locate each row's cell in a variable's table. A gap counts as the first state."""
        cells = np.full(len(codes), self.starts[variable])
        for member, stride in self.strides(variable).items():
            cells += np.maximum(codes[:, member], 0) * stride
        return cells

    def ancestors(self, variables: Iterable[int], cut: Collection[int] = ()) -> set[int]:
        """Collect variables and their ancestors, ignoring the edges into those that are ``cut``."""
        found = set(variables)
        waiting = list(found)
        while waiting:
            if (child := waiting.pop()) not in cut:
                fresh = set(self.families[child]) - found
                found |= fresh
                waiting += fresh
        return found


@dataclass(frozen=True, eq=False)
class Case:
    """A network with some variables' states seen (``given``) and others set (``do``).

    Attributes:
        likelihoods: Evidence that leaves a variable uncertain: a weight for each of its states.
    """

    model: Model
    tables: Floats
    given: Mapping[int, int]
    do: Mapping[int, int]
    likelihoods: Mapping[int, Floats] = field(default_factory=dict)

    @property
    def fixed(self) -> dict[int, int]:
        """The states that are seen or set."""
        return {**self.given, **self.do}

    @property
    def observed(self) -> list[int]:
        """The variables with evidence of either kind."""
        return [*self.given, *self.likelihoods]

    @cached_property
    def weighted(self) -> Floats:
        """The tables, with each likelihood multiplied into its variable's."""
        tables = self.tables.copy() if self.likelihoods else self.tables
        for variable, likelihood in self.likelihoods.items():
            self.model.table(tables, variable)[...] *= likelihood
        return tables

    def relevant(self, targets: Iterable[int] = ()) -> set[int]:
        """Collect the ancestors of the targets and the evidence; all other tables sum to 1."""
        return self.model.ancestors([*targets, *self.observed], cut=self.do)

    def requisite(self, targets: Collection[int]) -> set[int]:
        """Collect the variables on whose tables the targets' beliefs depend (Shachter 1998)."""
        model, fixed, tables = self.model, self.fixed, set[int]()
        candidates = self.relevant(targets).difference(self.do)
        waiting = [target for target in targets if target not in fixed]
        while waiting:
            variable = waiting.pop()
            for owner in candidates.intersection((variable, *model.children[variable])) - tables:
                tables.add(owner)
                waiting += (member for member in model.families[owner] if member not in fixed)
        return tables

    def codes(self, rows: int = 1) -> Codes:
        """Make rows that hold the fixed states, and gaps elsewhere."""
        codes = np.full((rows, len(self.model.sizes)), -1, np.int32)
        codes[:, list(self.fixed)] = list(self.fixed.values())
        return codes


def strides_of(axes: Sequence[int], sizes: Sequence[int]) -> dict[int, int]:
    """Give the strides of an array in C order, from its last axis to its first."""
    strides, stride = {}, 1
    for variable in reversed(axes):
        strides[variable] = stride
        stride *= sizes[variable]
    return strides
