"""An answer as ``likelier query`` shows it: with what moved, the graph and the playground."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from likelier.core import Block, Result, Section, Stat, Table, Widget, plain

from .. import _text
from .._network import Network
from .._summary import drawing
from .answer import Answer

# A smaller change is rounding, and would show as 0.0%.
_LEAST_CHANGE = 0.0005
_MOST_MOVES, _MOST_STATS = 10, 4


class Move(NamedTuple):
    """How a variable's distribution changed.

    Attributes:
        change: The total variation distance: the share of probability that went to other states.
        state: The state whose probability changed most.
    """

    variable: str
    change: float
    state: str
    before: float
    after: float


@dataclass(frozen=True, eq=False, repr=False)
class Consultation(Result):
    """A network's answer, with all that helps to read it.

    Attributes:
        playground: One that starts at the question.
        expectations: Answers in the data's own units, for the numbers asked about.
    """

    network: Network
    answer: Answer
    playground: Widget
    expectations: Sequence[Result] = ()

    @cached_property
    def moves(self) -> list[Move]:
        """The variables asked about that the question moved, by their whole change."""
        answer, moves = self.answer, []
        conditions = {*answer.given, *answer.do}
        names = [name for name in answer.marginals if name not in conditions]
        if not (conditions and names):
            return []
        everything = len(answer.marginals) == len(self.network.variables)
        prior = self.network.ask(*(() if everything else names)).marginals
        for name in names:
            before, after = prior[name], answer.marginals[name]
            gains = np.array([after[state] - before[state] for state in after])
            # Of two states that move alike, the one that gains is named.
            state = list(after)[np.argmax(np.abs(gains) + 1e-9 * gains)]
            if (change := float(np.abs(gains).sum() / 2)) >= _LEAST_CHANGE:
                moves.append(Move(name, change, state, before[state], after[state]))
        return sorted(moves, key=lambda move: (-round(move.change, 12), move.variable))

    @property
    def _all_notes(self) -> list[str]:
        notes = (note for part in (self.answer, *self.expectations, self) for note in part.notes)
        said = "discovery.no_path" if self.answer.unaffected else None  # as a finding
        return [note for note in dict.fromkeys(notes) if getattr(note, "key", "") != said]

    def summary(self) -> Section:
        """Lead with what moved; then give the bars, and the parts to click."""
        section, moves = self.answer.summary(), self.moves
        expected = [expectation.summary() for expectation in self.expectations]
        findings, blocks = list(section.findings), list[Block]()
        if len(self.answer.marginals) > 1 and moves:
            top = moves[0]
            findings.insert(0, _text.moved_most(top.variable, top.state, top.before, top.after))
            blocks.append(_moves_table(moves[:_MOST_MOVES]))
        findings[:0] = [finding for own in expected for finding in own.headlines]
        if len(expected) == 1:
            blocks[:0] = expected[0].blocks
        names = [*self.answer.given, *self.answer.do, *(move.variable for move in moves)]
        graph = drawing(self.network.graph, self.network.variables, around=names)
        blocks += [*section.blocks, self.playground, *[graph] * isinstance(graph, Widget)]
        stats = self._stats([stat for own in expected for stat in own.stats])[:_MOST_STATS]
        notes = [note for note in self._all_notes if note not in findings]
        return Section(section.title, list(dict.fromkeys(findings)), blocks, notes, stats)

    def _stats(self, means: list[Stat]) -> list[Stat]:
        """Give the means of the numbers that were named, and the states that moved most."""
        marginals = self.answer.marginals
        moved = [_text.state_stat(x.variable, x.state, x.after, x.before) for x in self.moves]
        if len(marginals) == len(self.network.variables):
            return moved
        if not moved and not self.answer.unaffected:
            tops = ((n, max(shares, key=shares.__getitem__)) for n, shares in marginals.items())
            moved = [_text.state_stat(name, top, marginals[name][top]) for name, top in tops]
        return [*means, *moved]

    def to_dict(self) -> dict[str, Any]:
        """Return the answer's data, with ``moved`` and ``expected``."""
        return self.answer.to_dict() | {
            "moved": [move._asdict() for move in self.moves],
            "expected": plain(self.expectations),
            "notes": plain(self._all_notes),
        }


def _moves_table(moves: Sequence[Move]) -> Table:
    return Table(
        "What moved most",
        ("variable", "whole change", "state that moved most", "before", "after"),
        moves,
        dict.fromkeys(("whole change", "before", "after"), ".1%"),
        "The whole change is the share of probability that went from some states to others.",
    )
