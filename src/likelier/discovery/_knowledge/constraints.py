"""Knowledge as flags on the pairs of one table's columns."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import compress

import numpy as np

from likelier.core import LikelierError, choose, listed

from .._data.sample import Flags, Floats
from . import _text
from .knowledge import Knowledge, Pairs


@dataclass(frozen=True)
class Constraints:
    """What may be learned.

    Attributes:
        allowed: At ``[a, b]``, whether ``a --> b`` may be.
        required: At ``[a, b]``, whether it must be.
        linkable: Whether two columns may share any edge, if only one for a hidden cause.
        causes: The columns that nothing points into.
    """

    allowed: Flags
    required: Flags
    linkable: Flags
    causes: Flags

    @classmethod
    def none(cls, size: int) -> "Constraints":
        """Allow everything."""
        apart = ~np.eye(size, dtype=np.bool_)
        return cls(apart, np.zeros_like(apart), apart.copy(), np.zeros(size, np.bool_))

    def possible(self, hidden_causes: bool) -> Flags:
        """Tell which pairs may be linked."""
        return self.linkable if hidden_causes else self.allowed | self.allowed.T

    def settles(self, a: int, b: int) -> bool:
        """Tell whether an edge between two columns can only be ``a --> b``."""
        return bool(self.required[a, b] or not self.allowed[b, a])


def apply_knowledge(
    knowledge: Knowledge, names: Sequence[str], unused: Sequence[str], roots: Collection[str]
) -> tuple[Constraints, list[str]]:
    """Match knowledge to the columns in use, and refuse it if it contradicts itself.

    Nothing points into the ``roots``, which stand for the past.
    """
    past = np.array([name in roots for name in names])
    matcher, free = _NameMatcher(knowledge, names, unused), Constraints.none(len(names))
    rank = _ranks(knowledge, matcher)
    causes = free.causes
    causes[[at for name in knowledge.causes for at in matcher.find(name)]] = True
    unlinked = matcher.pairs(knowledge.unlinked)
    unlinked |= unlinked.T
    bars = {
        "the tiers put its cause after its effect": rank[:, None] > rank,
        "its effect is listed as a cause": np.broadcast_to(causes, unlinked.shape),
        "its effect lies in the past": np.broadcast_to(past, unlinked.shape),
        "it is also forbidden": matcher.pairs(knowledge.forbidden),
        "the pair is also unlinked": unlinked,
    }
    required = matcher.pairs(knowledge.required, needed=True) & free.allowed
    conflicts = [
        f"{names[a]} --> {names[b]} is required, but {reason}"
        for reason, barred in bars.items()
        for a, b in np.argwhere(required & barred)
    ]
    if conflicts := conflicts + _cycle(required, names):
        raise LikelierError(
            f"The knowledge contradicts itself: {'; '.join(conflicts[:20])}. Drop one side of each."
        )
    allowed = free.allowed & ~np.any(list(bars.values()), axis=0)
    linkable = free.linkable & ~unlinked & ~np.outer(causes | past, causes | past)
    return Constraints(allowed, required, linkable, causes), matcher.notes()


def named_causes(knowledge: Knowledge, columns: Sequence[str]) -> set[str]:
    """Find the columns that some knowledge lists as causes, passing over names of none."""
    matcher, found = _NameMatcher(knowledge, columns, ()), set()
    for name in knowledge.causes:
        with suppress(LikelierError):
            found |= {columns[at] for at in matcher.find(name)}
    return found


@dataclass
class _NameMatcher:
    knowledge: Knowledge
    names: Sequence[str]
    unused: Sequence[str]
    found: dict[str, list[int]] = field(default_factory=dict)

    def find(self, name: str) -> list[int]:
        """List the columns in use that a name or a pattern stands for."""
        if name not in self.found:
            matches = self._matches(name)
            self.found[name] = [at for at, known in enumerate(self.names) if known in matches]
        return self.found[name]

    def pairs(self, pairs: Pairs, *, needed: bool = False) -> Flags:
        flags = np.zeros((len(self.names),) * 2, np.bool_)
        for a, b in pairs:
            ones, others = self.find(a), self.find(b)
            if needed and not (ones and others):
                raise LikelierError(
                    f"{a} --> {b} is required, but {b if ones else a!r} is not among the columns "
                    f"in use: {listed(map(repr, sorted(self.names)), most=30)}."
                )
            if needed and len(ones) == 1 and ones == others:
                raise LikelierError(f"{a} --> {b} is required, but no column causes itself.")
            flags[np.ix_(ones, others)] = True
        return flags

    def notes(self) -> list[str]:
        idle = [name for name, found in self.found.items() if not found]
        if idle and len(idle) == len(self.found) and not self.unused:
            raise LikelierError(
                f"The knowledge names {listed(map(repr, idle), most=5)}, but no column of the "
                f"table: {listed(map(repr, sorted(self.names)), most=30)}."
            )
        return [_text.idle_knowledge(idle)] if idle else []

    def _matches(self, name: str) -> set[str]:
        columns = [*self.names, *self.unused]
        if "*" in name and name not in columns:
            pattern = re.compile(".*".join(map(re.escape, re.split(r"\*+", name))), re.DOTALL)
            if matches := set(filter(pattern.fullmatch, columns)):
                return matches
        try:
            return {choose(name, columns, "column in the knowledge")}
        except LikelierError:
            if self.knowledge.may_lack(name):
                return set()
            raise


def _ranks(knowledge: Knowledge, matcher: _NameMatcher) -> Floats:
    """Number each column's tier; NaN, for none, is neither before nor after any."""
    rank = np.full(len(matcher.names), np.nan)
    for number, tier in enumerate(knowledge.tiers):
        for at in (at for name in tier for at in matcher.find(name)):
            if rank[at] < number:
                raise LikelierError(f"{matcher.names[at]!r} is in two tiers. Keep it in one.")
            rank[at] = number
    return rank


def _cycle(required: Flags, names: Sequence[str]) -> list[str]:
    parents = {b: list(compress(names, flags)) for b, flags in zip(names, required.T, strict=True)}
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        return [f"the required edges form a cycle, {' --> '.join(error.args[1])}"]
    return []
