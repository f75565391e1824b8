"""Events written as text, and the worlds in which they hold."""

import ast
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from likelier.core import LikelierError, listed

Truth = NDArray[np.bool_]

MOST_WORLDS = 65_536
_LONGEST = 1_000
_GRAMMAR = (ast.Name, ast.Load, ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.Tuple)


@dataclass(frozen=True)
class Statement:
    """The inside of P(event | condition), where the condition is optional."""

    text: str
    sides: tuple[ast.expr, ...]

    @classmethod
    def parse(cls, written: str) -> "Statement":
        """Read names joined by ``and``, ``or``, ``not``, commas and brackets; nothing is run."""
        text = re.sub(r"^P\((.*)\)$", r"\1", " ".join(str(written).split())).strip()
        problem = LikelierError(
            f"Cannot read the event {text[:80]!r}. Join one-word names with 'and', 'or', 'not' "
            "and brackets, and put a condition after one '|', as in 'Rain or Snow | not Summer'."
        )
        if len(text) > _LONGEST or text.count("|") > 1 or "#" in text:
            raise problem
        try:
            sides = tuple(ast.parse(side.strip(), mode="eval").body for side in text.split("|"))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise problem from None
        if not all(isinstance(node, _GRAMMAR) for side in sides for node in ast.walk(side)):
            raise problem
        if not (statement := cls(text, sides)).names:
            raise problem
        return statement

    @property
    def names(self) -> set[str]:
        """The simple events that are mentioned."""
        nodes = (node for side in self.sides for node in ast.walk(side))
        return {node.id for node in nodes if isinstance(node, ast.Name)}

    def truths(self, worlds: Mapping[str, Truth]) -> tuple[Truth, Truth]:
        """Mark the worlds where both event and condition hold, and where the condition does."""
        always = np.ones_like(next(iter(worlds.values())))
        event, condition, *_ = (*(always & _holds(side, worlds) for side in self.sides), always)
        return event & condition, condition


def _holds(node: ast.expr, worlds: Mapping[str, Truth]) -> Truth:
    if isinstance(node, ast.Name):
        return worlds[node.id]
    parts = [
        _holds(part, worlds) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)
    ]
    if isinstance(node, ast.UnaryOp):
        return ~parts[0]
    either = isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)
    return np.asarray(np.any(parts, axis=0) if either else np.all(parts, axis=0))


def all_worlds(names: Iterable[str], partitions: Sequence[Sequence[str]]) -> dict[str, Truth]:
    """List the ways things could be, and mark for each simple event those in which it holds."""
    if any(isinstance(cases, str) or len(cases) < 2 for cases in partitions):
        raise LikelierError(
            f"partitions must be lists of two or more names, as in [['Low', 'Mid', 'High']], "
            f"but is {partitions!r}."
        )
    members = {name for cases in partitions for name in cases}
    # A free event is a partition of two, whose other case has no name.
    groups = [*partitions, *([name] for name in sorted(set(names) - members))]
    sizes = [max(len(cases), 2) for cases in groups]
    if math.prod(sizes) > MOST_WORLDS:
        raise LikelierError(
            f"These events make {math.prod(sizes):,} combinations, and the limit is "
            f"{MOST_WORLDS:,}. Use fewer events, or a Network."
        )
    worlds: dict[str, Truth] = {}
    possible = np.ones(math.prod(sizes), bool)
    for cases, chosen in zip(groups, np.indices(sizes).reshape(len(sizes), -1), strict=True):
        for at, name in enumerate(cases):
            # Partitions that share an event must agree on it.
            possible &= worlds.setdefault(name, chosen == at) == (chosen == at)
    if not possible.any():
        raise LikelierError(f"The partitions {listed(map(str, partitions))} contradict each other.")
    return {name: truth[possible] for name, truth in worlds.items()}
