"""The graph that tests of independence leave."""

from dataclasses import dataclass, replace

import numpy as np

from likelier.graphs import EndpointGraph

from .._data.sample import Indices, Sample
from .._deadline import Deadline
from .._knowledge.constraints import Constraints
from .._learner import Learned
from . import _text
from .fci import fci
from .independence import MOST_STATES, IndependenceTest
from .pc import pc
from .skeleton import Skeleton, Test


@dataclass(frozen=True)
class ConstraintBased:
    """The settings of PC or FCI."""

    constraints: Constraints
    hidden_causes: bool
    alpha: float
    conservative: bool
    depth: int | None

    def learn(self, sample: Sample, rng: np.random.Generator, deadline: Deadline) -> Learned:
        """Learn a graph from all rows."""
        found = self.consult(IndependenceTest(sample), deadline)
        if wide := int((sample.sizes > MOST_STATES).sum()):
            return replace(found, notes=[_text.labels_pooled(wide, MOST_STATES), *found.notes])
        return found

    def relearn(
        self,
        sample: Sample,
        found: Learned,
        rows: Indices,
        rng: np.random.Generator,
        deadline: Deadline,
    ) -> EndpointGraph:
        """Learn a graph from some rows."""
        return self.learn(sample.take(rows), rng, deadline).sketch

    def consult(self, test: Test, deadline: Deadline) -> Learned:
        """Learn a graph from any source of p-values."""
        skeleton = Skeleton(test, self.constraints, self.alpha, self.depth, deadline)
        with deadline.interruptible():
            skeleton.link(self.constraints.possible(self.hidden_causes))
        sketch, overruled = (fci if self.hidden_causes else pc)(skeleton, self.conservative)
        kept = [(a, b) for a, b in sketch.pairs() if a < b]
        short = skeleton.cut_short.intersection(kept)
        required = [(int(a), int(b)) for a, b in np.argwhere(self.constraints.required)]
        return Learned(
            sketch,
            p_values={pair: skeleton.p_values[pair] for pair in kept if pair in skeleton.p_values},
            unsupported=[
                (a, b) for a, b in required if (min(a, b), max(a, b)) in skeleton.separators
            ],
            overruled=overruled,
            notes=[_text.tests_cut_short(len(short))] if short else [],
        )
