"""The methods "pc" and "fci": the graph that tests of independence leave."""

from dataclasses import dataclass, replace

import numpy as np

from likelier.core import counted
from likelier.graphs import Sketch

from ._clock import Clock
from ._fci import fci
from ._found import Found
from ._pc import pc
from ._rules import Rules
from ._sample import Indices, Sample
from ._skeleton import Skeleton, Test
from ._tester import MOST_STATES, Tester


@dataclass(frozen=True)
class ByTests:
    """The settings of PC or FCI."""

    rules: Rules
    hidden_causes: bool
    alpha: float
    conservative: bool
    depth: int | None

    def learn(self, sample: Sample, rng: np.random.Generator, clock: Clock) -> Found:
        """Learn a graph from all rows."""
        found = self.consult(Tester(sample), clock)
        if wide := int((sample.sizes > MOST_STATES).sum()):
            note = (
                f"In {counted(wide, 'column')} of over {MOST_STATES} labels, the tests took the "
                "rarest labels for one."
            )
            return replace(found, notes=[note, *found.notes])
        return found

    def relearn(
        self, sample: Sample, found: Found, rows: Indices, rng: np.random.Generator, clock: Clock
    ) -> Sketch:
        """Learn a graph from some rows."""
        return self.learn(sample.take(rows), rng, clock).sketch

    def consult(self, test: Test, clock: Clock) -> Found:
        """Learn a graph from any source of p-values."""
        possible = self.rules.possible(self.hidden_causes)
        linked = [set(np.flatnonzero(row).tolist()) for row in possible]
        skeleton = Skeleton(test, self.rules, self.alpha, self.depth, clock, linked)
        sketch, overruled = (fci if self.hidden_causes else pc)(skeleton, self.conservative)
        kept = [(a, b) for a, b in sketch.pairs() if a < b]
        notes = []
        if short := skeleton.cut_short.intersection(kept):
            notes = [
                f"For {counted(len(short), 'edge')}, there were too many sets of columns to test "
                "them all. With --depth, every set up to that size is tested.",
            ]
        required = [(int(a), int(b)) for a, b in np.argwhere(self.rules.required)]
        return Found(
            sketch,
            p_values={pair: skeleton.p_values[pair] for pair in kept if pair in skeleton.p_values},
            doubted=[(a, b) for a, b in required if (min(a, b), max(a, b)) in skeleton.separators],
            overruled=overruled,
            notes=notes,
        )
