"""Running the search over orders on two cores."""

import time
from functools import partial
from graphlib import TopologicalSorter

import numpy as np

from likelier.core import thread_map

from ._bits import packed, unpacked
from ._clock import Clock
from ._family import KEY, PARENTS, SCORE, Climber
from ._fit import UNIT
from ._rules import Rules
from ._sample import Flags
from ._scorer import Scorer
from ._walk import BEST, Walk, wander

_MOVES_BETWEEN_TALKS = 256
_SLICE_SECONDS = 0.05

Walker = tuple[Climber, Walk]


def search(
    scorer: Scorer,
    rules: Rules,
    edge_cost: float,
    moves: int,
    walks: int,
    rng: np.random.Generator,
    clock: Clock,
) -> Flags:
    """Find a DAG of high score, as flags from parent to child.

    The walks take up the best graph of any at fixed points, so the number of threads and their
    speed have no effect on the answer.
    """
    size, cost = len(rules.allowed), int(UNIT * edge_cost)
    free = packed((rules.allowed & ~rules.required).T)
    room = np.empty(free.shape[1], np.int64), np.empty((2, size), np.int64)
    walkers = [
        (
            Climber(scorer.fork(), free, cost, *map(np.empty_like, room)),
            _start(scorer, rules.required.T, cost, rng),
        )
        for _ in range(walks)
    ]
    stride, done = 8, 0
    between = max(_MOVES_BETWEEN_TALKS, 12 * size)
    with clock.interruptible():
        while done < moves and not (done and clock.expired()):
            now, start = min(stride, moves - done, between - done % between), time.monotonic()
            thread_map(partial(_wander, moves=now), walkers)
            done += now
            # Python hears the clock and Ctrl-C only between slices.
            if now == stride and time.monotonic() - start < _SLICE_SECONDS:
                stride *= 4
            if done % between == 0:
                best = _best(walkers)
                for _, walk in walkers:
                    walk.families[BEST], walk.orders[BEST] = best.families[BEST], best.orders[BEST]
    parents = _best(walkers).families[BEST, :size, PARENTS : PARENTS + free.shape[1]]
    return unpacked(parents, size).T


def _wander(walker: Walker, moves: int) -> None:
    wander(*walker, moves)


def _best(walkers: list[Walker]) -> Walk:
    return max((walk for _, walk in walkers), key=lambda w: w.families[BEST, :, SCORE].sum())


def _start(scorer: Scorer, required: Flags, cost: int, rng: np.random.Generator) -> Walk:
    """Start from the required edges alone, in a random order that respects them."""
    size, kept, keys = len(required), packed(required), scorer.terms.keys
    parents = [np.flatnonzero(row).tolist() for row in required]
    shuffled = {child: parents[child] for child in rng.permutation(size).tolist()}
    order = list(TopologicalSorter(shuffled).static_order())
    families = np.zeros((3, size + 1, PARENTS + 2 * kept.shape[1]), np.int64)
    families[:, :size, SCORE] = [scorer.units(c, p) - cost * len(p) for c, p in enumerate(parents)]
    families[:, :size, KEY] = keys[size:-1] ^ np.bitwise_xor.reduce(required * keys[:size], axis=1)
    families[:, :size, PARENTS : PARENTS + kept.shape[1]] = kept
    return Walk(
        families,
        orders=np.array([order, order]),
        places=2 * np.argsort(order),
        restless=np.ones(size, np.int64),
        required=kept,
        random=np.array([rng.integers(2**63), 4]),
    )
