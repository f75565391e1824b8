"""How often each edge comes back when the rows are drawn again (Friedman et al. 1999)."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from likelier.core import LikelierError, choose, counted, thread_map
from likelier.graphs import Edge, Graph
from likelier.tables import Loaded, labels

from ._clock import Clock
from ._found import Found, Learner
from ._sample import Indices, Sample


@dataclass(frozen=True)
class Votes:
    """What the resamples found.

    Attributes:
        count: How many were finished.
        edges: How many of them had each edge.
    """

    count: int
    edges: Counter[Edge]
    notes: tuple[str, ...] = ()

    def shares(self) -> dict[frozenset[str], float]:
        """Give each pair's share of resamples with an edge of any kind."""
        pairs: Counter[frozenset[str]] = Counter()
        for (a, _, b), count in self.edges.items():
            pairs[frozenset((a, b))] += count
        return {pair: count / self.count for pair, count in pairs.items()}


@dataclass(frozen=True)
class Bootstrap:
    """Resampling that is yet to be done.

    Attributes:
        blocks: The number of each row's block, if rows are drawn in blocks.
    """

    learner: Learner
    sample: Sample
    names: Sequence[str]
    found: Found
    blocks: Indices | None
    count: int
    seed: int
    clock: Clock

    def __call__(self) -> Votes:
        """Learn a graph from each resample, until all are done or time is up."""
        graphs: list[Graph] = []

        def learn(number: int) -> None:
            if self.clock.expired():
                return
            rng = np.random.default_rng([self.seed, 1 + number])
            sketch = self.learner.relearn(self.sample, self.found, self._rows(rng), rng, self.clock)
            if not self.clock.stopped:
                graphs.append(Graph(self.names, sketch.edges(self.names)))

        if self.count:
            with self.clock.running(), self.clock.interruptible():
                thread_map(learn, range(self.count), title="Resampling the rows")
        notes = []
        if len(graphs) < self.count:
            notes.append(
                f"Stopped by {self.clock.stopped} after {len(graphs):,} of "
                f"{counted(self.count, 'resample')}."
            )
        edges = Counter(sorted(edge for graph in graphs for edge in graph.edges))
        return Votes(len(graphs), edges, tuple(notes))

    def _rows(self, rng: np.random.Generator) -> Indices:
        blocks = np.arange(self.sample.rows) if self.blocks is None else self.blocks
        size = int(blocks.max()) + 1
        draws = np.bincount(rng.integers(size, size=size), minlength=size)
        return np.repeat(np.arange(len(blocks)), draws[blocks])


def split_blocks(loaded: Loaded, blocks: Any) -> tuple[Loaded, Indices | None]:
    """Number each row's block. A column that names the blocks leaves the table."""
    if blocks is None:
        return loaded, None
    frame = loaded.frame
    if isinstance(blocks, str):
        series = frame[choose(blocks, frame.columns, "column for blocks")]
        others = pl.DataFrame([column for column in frame if column.name != series.name])
        loaded = replace(loaded, frame=others)
    elif isinstance(blocks, Collection) and len(blocks) == len(frame):
        series = pl.Series(
            [None if label is None else str(label) for label in blocks], dtype=pl.String
        )
    else:
        raise LikelierError(
            f"blocks is a column's name, or one label for each of the {len(frame):,} rows."
        )
    text = labels(series)
    if text.has_nulls():
        raise LikelierError(
            f"Row {text.is_null().arg_true()[0] + 1:,} has no block. Give every row one."
        )
    if text.n_unique() < 2:
        raise LikelierError("All rows are in one block, so there is nothing to resample.")
    return loaded, text.rank("dense").to_numpy().astype(np.int64) - 1
