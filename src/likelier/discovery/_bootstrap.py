"""How often each edge comes back when the rows are drawn again (Friedman et al. 1999)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from likelier.core import thread_map
from likelier.graphs import Graph

from ._data.sample import Indices, Sample
from ._deadline import Deadline
from ._learner import Learned, Learner
from ._links import EdgeCounts


@dataclass(frozen=True)
class Bootstrap:
    """The data and settings from which resamples follow, the same whenever they are run.

    Attributes:
        blocks: The number of each row's block, if rows are drawn in blocks.
    """

    learner: Learner
    sample: Sample
    names: Sequence[str]
    found: Learned
    blocks: Indices | None
    count: int
    seed: int

    def run(self, deadline: Deadline) -> EdgeCounts:
        """Learn a graph from each resample, until all are done or the deadline stops them."""
        graphs: list[Graph] = []

        def learn(number: int) -> None:
            if deadline.expired():
                return
            rng = np.random.default_rng([self.seed, 1 + number])
            sketch = self.learner.relearn(self.sample, self.found, self._rows(rng), rng, deadline)
            if not deadline.stopped:
                graphs.append(Graph(self.names, sketch.edges(self.names)))

        if self.count and not deadline.expired():
            with deadline.interruptible():
                thread_map(learn, range(self.count), title="Resampling the rows")
        return EdgeCounts(len(graphs), Counter(sorted(e for graph in graphs for e in graph.edges)))

    def _rows(self, rng: np.random.Generator) -> Indices:
        blocks = np.arange(self.sample.rows) if self.blocks is None else self.blocks
        size = int(blocks.max()) + 1
        draws = np.bincount(rng.integers(size, size=size), minlength=size)
        return np.repeat(np.arange(len(blocks)), draws[blocks])
