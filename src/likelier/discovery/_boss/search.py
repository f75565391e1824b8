"""Running the search over orders on two cores."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from graphlib import TopologicalSorter
from itertools import chain, repeat

import numpy as np

from likelier.core import thread_map

from .._data.sample import Flags
from .._deadline import Deadline
from .._kernels.bitsets import packed, unpacked
from .._knowledge.constraints import Constraints
from .grow_shrink import KEY, PARENTS, SCORE, GrowShrink
from .moves import BEST, OrderWalk, local_search
from .scores import UNIT, Scorer

# In moves for each column. Later rounds are as long as the last of these.
_ROUNDS = (4, 8, 13)
_FEW_COLUMNS = 24
_SHORTLIST = 10
_SLICE_SECONDS = 0.05


def search(
    scorer: Scorer,
    constraints: Constraints,
    edge_cost: float,
    moves: float,
    walks: int,
    rng: np.random.Generator,
    deadline: Deadline,
    start: Flags,
    pairs: Flags | None = None,
) -> Flags:
    """Find a DAG of high score, as flags from parent to child, in so many moves for each column.

    The walks set out from the DAG ``start``, which has at least the required edges. They
    consider the given ``pairs``, or else the candidates of each round so far.
    After each round all walks take up the best graph of any. Rounds are counted in moves, so the
    number of threads and their speed have no effect on the answer.
    """
    parallel = _ParallelSearch.of(scorer, constraints, int(UNIT * edge_cost), walks, rng, start)
    lengths = chain(_ROUNDS, repeat(_ROUNDS[-1]))
    with deadline.interruptible():
        while moves > 0:
            length = min(next(lengths), moves)
            if pairs is None:
                parallel.admit(
                    candidates(scorer, parallel.optional, parallel.best_arcs(), deadline)
                )
            else:
                parallel.admit(pairs)
            if not parallel.run(math.ceil(length * len(constraints.allowed)), deadline):
                break
            moves -= length
    return parallel.best_arcs()


def candidates(
    scorer: Scorer, optional: Flags, arcs: Flags, deadline: Deadline, most: int = _SHORTLIST
) -> Flags:
    """Pick the pairs of a wide table that look best from a graph.

    These are each column's ``most`` promising further parents, as in Friedman, Nachman and Pe'er's
    (1999) sparse candidates, and those with a neighbour in common, which a reversal may link.
    """
    if len(arcs) <= _FEW_COLUMNS:
        return np.ones_like(arcs)
    wanted = arcs.copy()
    for child, parents in enumerate(arcs.T):
        if deadline.expired():
            break
        others = np.flatnonzero(optional[:, child] & ~parents)
        scores = scorer.with_each(child, parents)[others]
        wanted[others[np.argsort(-scores, kind="stable")[:most]], child] = True
        linked = np.flatnonzero(parents | arcs[child])
        wanted[linked[:, None], linked] = True
    return wanted


@dataclass
class _ParallelSearch:
    """Walks that share their caches and their candidates.

    Attributes:
        optional: The edges that may come and go.
        candidates: The pairs that the walks consider so far.
        stride: How many moves to make between looks at the deadline.
    """

    walkers: list[tuple[GrowShrink, OrderWalk]]
    optional: Flags
    candidates: Flags
    stride: int = 8

    @classmethod
    def of(
        cls,
        scorer: Scorer,
        constraints: Constraints,
        cost: int,
        walks: int,
        rng: np.random.Generator,
        start: Flags,
    ) -> "_ParallelSearch":
        size, nobody = len(constraints.allowed), np.zeros_like(constraints.allowed)
        free = packed(nobody)
        gains = np.zeros(len(scorer.terms.cache) // 2, np.int64)
        room = free[0], np.empty((2, size), np.int64)
        families = enumerate(np.flatnonzero(parents).tolist() for parents in start.T)
        scores = [scorer.units(child, parents) - cost * len(parents) for child, parents in families]
        walkers = [
            (
                GrowShrink(own, free, cost, gains, *map(np.empty_like, room)),
                _walk_from(start.T, constraints.required.T, scorer, scores, rng),
            )
            for own in (scorer, *(scorer.fork() for _ in range(1, walks)))
        ]
        return cls(walkers, constraints.allowed & ~constraints.required, nobody)

    def admit(self, wanted: Flags) -> None:
        """Widen the search to some pairs."""
        grower, _ = self.walkers[0]
        if (wanted & ~self.candidates).any():
            self.candidates |= wanted | wanted.T
            grower.free[:] = packed((self.candidates & self.optional).T)
            grower.gains[:] = 0
            for _, walk in self.walkers:
                walk.active[:] = True

    def run(self, moves: int, deadline: Deadline) -> bool:
        """Make a round of moves in slices, between which Python hears the deadline and Ctrl-C."""
        while moves:
            now, start = min(self.stride, moves), time.monotonic()
            thread_map(partial(_advance, moves=now), self.walkers)
            moves -= now
            if (spent := time.monotonic() - start) > 8 * _SLICE_SECONDS:
                self.stride = max(self.stride // 4, 1)
            elif now == self.stride and spent < _SLICE_SECONDS:
                self.stride *= 4
            if deadline.expired():
                return False
        best = self._best()
        for _, walk in self.walkers:
            walk.families[:], walk.orders[:] = best.families[BEST], best.orders[BEST]
            walk.places[best.orders[BEST]] = 2 * np.arange(len(walk.places))
        return True

    def best_arcs(self) -> Flags:
        """Return the best graph so far."""
        size, words = self.walkers[0][0].free.shape
        return unpacked(self._best().families[BEST, :size, PARENTS : PARENTS + words], size).T

    def _best(self) -> OrderWalk:
        walks = (walk for _, walk in self.walkers)
        return max(walks, key=lambda walk: walk.families[BEST, :-1, SCORE].sum())


def _advance(walker: tuple[GrowShrink, OrderWalk], moves: int) -> None:
    local_search(*walker, moves)


def _walk_from(
    start: Flags, required: Flags, scorer: Scorer, scores: Sequence[int], rng: np.random.Generator
) -> OrderWalk:
    """Start from each column's parents, in a random order that respects them."""
    size, sets, keys = len(start), packed(start), scorer.terms.keys
    parents = [np.flatnonzero(row).tolist() for row in start]
    shuffled = {child: parents[child] for child in rng.permutation(size).tolist()}
    order = list(TopologicalSorter(shuffled).static_order())
    families = np.zeros((3, size + 1, PARENTS + 2 * sets.shape[1]), np.int64)
    families[:, :size, SCORE] = scores
    families[:, :size, KEY] = keys[size:-1] ^ np.bitwise_xor.reduce(start * keys[:size], axis=1)
    families[:, :size, PARENTS : PARENTS + sets.shape[1]] = sets
    return OrderWalk(
        families,
        orders=np.array([order, order]),
        places=2 * np.argsort(order),
        active=np.ones(size, np.int64),
        required=packed(required),
        random=rng.integers(2**63, size=1),
    )
