"""Choosing the order in which variables are summed out, which decides what inference costs."""

import heapq
import math
import random
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

_MOST_TRIES = 12
# Another try costs about as much as propagating through this many cells for each variable left.
_CELLS_PER_TRY = 12_000


@dataclass(frozen=True)
class Elimination:
    """A triangulation.

    Attributes:
        cliques: The variables in order of elimination, each with its neighbours at that time.
        cells: The cliques' total size.
    """

    cliques: dict[int, set[int]]
    cells: int


def eliminate(
    scopes: Sequence[Collection[int]], sizes: Sequence[int], most: int, keep: Collection[int] = ()
) -> Elimination | None:
    """Order all but ``keep`` by greedy weighted min-fill, or fail past ``most``.

    The variables that add no edge go first, once for all tries. The larger the best tree so far,
    the more weightings of the rest are worth trying.
    """
    neighbours: dict[int, set[int]] = {variable: set() for scope in scopes for variable in scope}
    for scope in scopes:
        for variable in scope:
            neighbours[variable].update(scope)
    first = _remove_simplicial(neighbours, keep)
    cells = sum(sizes[v] * math.prod([sizes[o] for o in around]) for v, around in first.items())
    best = None
    for tried, weights in enumerate(islice(_weightings(sorted(neighbours), sizes), _MOST_TRIES), 1):
        limit = best.cells if best else most - cells
        best = _greedy(_MoralGraph(neighbours, weights), sizes, limit, keep) or best
        if best and best.cells <= tried * _CELLS_PER_TRY * len(neighbours):
            break
    if best is None or cells + best.cells > most:
        return None
    return Elimination(first | best.cliques, cells + best.cells)


def _remove_simplicial(closed: dict[int, set[int]], keep: Collection[int]) -> dict[int, set[int]]:
    """Take out each variable whose neighbours are all linked, which is optimal (Rose 1970).

    Args:
        closed: Each variable with its neighbours; changed in place.
        keep: Variables that stay.
    """
    cliques = {}
    waiting = deque(sorted(closed, key=lambda variable: (len(closed[variable]), variable)))
    while waiting:
        around = closed.get(variable := waiting.popleft())
        if around and variable not in keep and all(around <= closed[other] for other in around):
            around.remove(variable)
            cliques[variable] = closed.pop(variable)
            for other in around:
                closed[other].remove(variable)
            waiting += sorted(around)
    return cliques


def _weightings(variables: Sequence[int], sizes: Sequence[int]) -> Iterator[dict[int, int]]:
    """Yield whole-number weights, whose sums are exact: the sizes, none, then shaken sizes."""
    yield {variable: sizes[variable] for variable in variables}
    yield dict.fromkeys(variables, 1)
    shake = random.Random(0)
    while True:
        yield {v: round(100 * math.sqrt(sizes[v]) * shake.uniform(1, 1.5)) for v in variables}


def _greedy(
    graph: "_MoralGraph", sizes: Sequence[int], most: int, keep: Collection[int]
) -> Elimination | None:
    cliques: dict[int, set[int]] = {}
    cells = 0
    queue = sorted(map(graph.score, graph.neighbours))
    while queue:
        variable = (entry := heapq.heappop(queue))[-1]
        if variable in cliques or variable in keep or entry != graph.score(variable):
            continue
        cliques[variable] = graph.neighbours[variable]
        cells += sizes[variable] * math.prod([sizes[other] for other in cliques[variable]])
        if cells > most:
            return None
        for changed in graph.remove(variable):
            heapq.heappush(queue, graph.score(changed))
    return Elimination(cliques, cells)


class _MoralGraph:
    """A moral graph that keeps count of the edges that removing each variable would add.

    An edge weighs the product of its ends' weights.
    """

    def __init__(self, closed: Mapping[int, set[int]], weights: Mapping[int, int]) -> None:
        self.weights, weigh = weights, weights.__getitem__
        self.neighbours = {variable: around - {variable} for variable, around in closed.items()}
        self.degree = {v: sum(map(weigh, around)) for v, around in self.neighbours.items()}
        self.fill = {
            v: sum([weigh(a) * sum(map(weigh, around - closed[a])) for a in around]) // 2
            for v, around in self.neighbours.items()
        }

    def score(self, variable: int) -> tuple[int, int, int]:
        """Rank a variable for removal; lowest goes first."""
        return self.fill[variable], self.degree[variable], variable

    def remove(self, variable: int) -> set[int]:
        """Join a variable's neighbours, take it out, and return those whose score changed."""
        around, weight = self.neighbours[variable], self.weights[variable]
        changed = self._connect(around) if self.fill[variable] else set()
        clique = self.degree[variable] + weight
        for other in around:
            beyond = self.degree[other] + self.weights[other] - clique
            self.fill[other] -= weight * beyond
            self.degree[other] -= weight
            self.neighbours[other].remove(variable)
        return changed | around

    def _connect(self, variables: Collection[int]) -> set[int]:
        """Add the missing edges, and return the variables that are next to both ends of one."""
        neighbours, weights, degree, fill = self.neighbours, self.weights, self.degree, self.fill
        changed: set[int] = set()
        for a, b in combinations(variables, 2):
            if b in neighbours[a]:
                continue
            common, shared = neighbours[a] & neighbours[b], 0
            for other in common:
                fill[other] -= weights[a] * weights[b]
                shared += weights[other]
            changed |= common
            for near, far in ((a, b), (b, a)):
                fill[near] += weights[far] * (degree[near] - shared)
                degree[near] += weights[far]
                neighbours[near].add(far)
        return changed
