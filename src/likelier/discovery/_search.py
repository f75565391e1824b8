"""Running the search over orders on all cores."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from likelier.core import thread_map

from ._bits import packed, unpacked
from ._family import KEY, PARENTS, SCORE, Climber
from ._fit import UNIT
from ._scorer import Scorer
from ._walk import BEST, NOW, Walk, wander

Flags = NDArray[np.bool_]
TUNE = dict(walks=2, rounds=8, moves=100, kick=4, share=True)


def search(scorer, allowed, required, edge_cost, effort, rng):
    size = len(allowed)
    cost = int(UNIT * edge_cost)
    free = packed(allowed & ~required)
    walkers = [
        (Climber(scorer.fork(), free, cost, np.empty(free.shape[1], np.int64), np.empty((2, size), np.int64)),
         _start(scorer, required, cost, rng)) for _ in range(TUNE["walks"])]
    moves = int(effort * TUNE["moves"] * size / TUNE["rounds"])
    for _ in range(TUNE["rounds"]):
        thread_map(lambda w: wander(*w, moves), walkers)
        best = max((w for _, w in walkers), key=lambda w: w.families[BEST, :size, SCORE].sum())
        if TUNE["share"]:
            for _, w in walkers:
                w.families[BEST], w.orders[BEST] = best.families[BEST], best.orders[BEST]
    return unpacked(best.families[BEST, :size, PARENTS : PARENTS + free.shape[1]], size)


def _start(scorer, required, cost, rng):
    size, kept, keys = len(required), packed(required), scorer.terms.keys
    parents = [np.flatnonzero(row).tolist() for row in required]
    order = list(TopologicalSorter({int(c): parents[c] for c in rng.permutation(size)}).static_order())
    families = np.zeros((3, size + 1, PARENTS + 2 * kept.shape[1]), np.int64)
    families[:, :size, SCORE] = [scorer.units(c, p) - cost * len(p) for c, p in enumerate(parents)]
    families[:, :size, KEY] = keys[size:-1] ^ np.bitwise_xor.reduce(required * keys[:size], axis=1)
    families[:, :size, PARENTS : PARENTS + kept.shape[1]] = kept
    return Walk(families, np.array([order, order]), 2 * np.argsort(order), np.ones(size, np.int64), kept, np.array([rng.integers(2**63), TUNE["kick"]]))
