"""Gathering what a model file declares, in any order, into checked variables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from likelier.core import LikelierError, choose, listed

from ._model import Floats
from ._scanner import Fault, at_line
from ._variable import Variable, check_count, check_family, check_states, checked_table

Family = dict[str, Sequence[str]]
"""The states of each parent, in order, and last those of the variable itself."""


@dataclass
class Draft:
    """The declarations and tables read so far, each with its line."""

    _states: dict[str, tuple[int, tuple[str, ...]]] = field(default_factory=dict)
    _tables: dict[str, tuple[int, Sequence[str], Callable[[Family], Floats]]] = field(
        default_factory=dict
    )

    def declare(self, line: int, name: str, states: Sequence[str]) -> None:
        """Record a variable's states."""
        if name in self._states:
            raise Fault(line, f"{name!r} was already declared on line {self._states[name][0]}.")
        with at_line(line):
            check_count(len(self._states) + 1)
            check_states(name, states)
        self._states[name] = line, tuple(states)

    def declares(self, name: str) -> bool:
        """Tell whether a variable has been declared."""
        return name in self._states

    def define(
        self, line: int, name: str, parents: Sequence[str], read: Callable[[Family], Floats]
    ) -> None:
        """Record a variable's parents, and how to read its table once its size is accepted."""
        if name in self._tables:
            raise Fault(line, f"{name!r} already has a table, on line {self._tables[name][0]}.")
        with at_line(line):
            check_count(len(self._tables) + 1)
            check_family(name, parents, (), 0)
        self._tables[name] = line, parents, read

    def variables(self) -> list[Variable]:
        """Check the whole, and return the variables in the order of their declarations."""
        if not self._states:
            raise Fault(1, "the file declares no variable. Is it a network of this format?")
        made: dict[str, Variable] = {}
        used = 0
        for written, (line, parents, read) in self._tables.items():
            with at_line(line):
                variable = self._variable([*parents, written], read, used)
                if made.setdefault(variable.name, variable) is not variable:
                    raise LikelierError(f"{variable.name!r} already has a table.")
            used += variable.table.size
        for name, (line, _) in self._states.items():
            if name not in made:
                raise Fault(line, f"{name!r} is declared, but has no table of probabilities.")
        self._check_acyclic(made)
        return [made[name] for name in self._states]

    def _variable(
        self, written: Sequence[str], read: Callable[[Family], Floats], used: int
    ) -> Variable:
        *parents, name = names = [
            name if name in self._states else choose(name, self._states, "variable")
            for name in written
        ]
        family: Family = {member: self._states[member][1] for member in names}
        check_family(name, parents, [len(states) for states in family.values()], used)
        values = read(family)
        states = tuple(family.pop(name))
        table = checked_table(name, values, family, len(states))
        return Variable(name, states, tuple(parents), table)

    def _check_acyclic(self, made: dict[str, Variable]) -> None:
        try:
            TopologicalSorter({name: made[name].parents for name in made}).prepare()
        except CycleError as error:
            cycle = error.args[1][1:]
            lines = dict(zip(made, (line for line, _, _ in self._tables.values()), strict=True))
            raise Fault(
                max(lines[name] for name in cycle),
                f"{listed(map(repr, cycle), most=8)} form a cycle. Remove one of its edges.",
            ) from None
