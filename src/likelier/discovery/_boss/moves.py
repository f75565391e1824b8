"""Iterated local search over orders of the columns.

A move takes one column out of the order and puts it back at its best place, as in BOSS (Andrews et
al. 2023); families are regrown from their present parents, as in FLOP (Wienöbst et al. 2026). When
no move helps, a few neighbours are kicked to random places, and only the columns that this
disturbs are moved again.
"""

from typing import NamedTuple

from likelier.core import lean_kernel, subroutine

from .._kernels.bitsets import Words, contains
from .grow_shrink import NOBODY, PARENTS, SCORE, GrowShrink, grow_shrink


class OrderWalk(NamedTuple):
    """A search that can be paused.

    Attributes:
        families: A row for each column: now, at the best so far, and on trial.
        orders: The columns in order: now, and at the best so far.
        places: Twice each column's place in the order, so that another fits between two.
        active: Whether each column is yet to be moved.
        required: For each column, the set of parents that it must keep.
        random: The state of a random generator.
    """

    families: Words
    orders: Words
    places: Words
    active: Words
    required: Words
    random: Words


NOW, BEST, TRIAL = 0, 1, 2
_MOST_KICKS = 10


@lean_kernel
def local_search(grower: GrowShrink, walk: OrderWalk, moves: int) -> None:
    """Make some moves, and keep the best graph that they meet."""
    families, orders, active, random = walk.families, walk.orders, walk.active, walk.random
    size = len(active)
    for _ in range(moves):
        column = _any_active(active, random)
        lead = 0
        for other in range(size):
            lead += families[NOW, other, SCORE] - families[BEST, other, SCORE]
        if lead > 0 or column == NOBODY:
            source = NOW if lead >= 0 else BEST
            for other in range(size):
                _copy(families, source, other, NOW + BEST - source, other)
                orders[NOW + BEST - source, other] = orders[source, other]
                walk.places[orders[NOW, other]] = 2 * other
        kicks = 0
        if column == NOBODY:
            column, kicks = _random_below(random, size), 1 + _random_below(random, _MOST_KICKS)
        for _ in range(max(kicks, 1)):
            following = _any_neighbour(families[NOW], column, random) if kicks else column
            _move(grower, walk, column, _random_below(random, size) if kicks else NOBODY)
            column = following


@subroutine
def _any_active(active: Words, random: Words) -> int:
    """Draw one of the columns that are yet to be moved, or ``NOBODY``."""
    drawn, seen = NOBODY, 0
    for column in range(len(active)):
        if active[column]:
            seen += 1
            drawn = drawn if _random_below(random, seen) else column
    return drawn


@subroutine
def _any_neighbour(families: Words, column: int, random: Words) -> int:
    """Draw a parent or child of a column; if it has none, the column itself."""
    drawn, seen, bit = column, 0, 64 * PARENTS
    for other in range(len(families) - 1):
        if contains(families[column], bit + other) or contains(families[other], bit + column):
            seen += 1
            drawn = drawn if _random_below(random, seen) else other
    return drawn


@subroutine
def _move(grower: GrowShrink, walk: OrderWalk, column: int, goal: int) -> None:
    """Move a column as near to a place as it may go, or to its best place if ``goal`` is none."""
    families, order, places = walk.families, walk.orders[NOW], walk.places
    size, here = len(order), places[column] // 2
    gains = 64 * (PARENTS + len(grower.wanted))
    now, trial = families[NOW], families[TRIAL]
    own, before = trial[column], now[column, SCORE]
    grow_shrink(grower, now[column], column, places, NOBODY)
    _copy(families, NOW, column, TRIAL, size)
    there, most, ties = here, now[column, SCORE], 1
    for step in (-1, 1):
        _copy(families, NOW, column, TRIAL, column)
        at, others = here + step, 0
        while 0 <= at < size and (goal == NOBODY or step * (goal - at) >= 0):
            other = order[at]
            later, earlier = (column, other) if step < 0 else (other, column)
            if contains(walk.required[later], earlier):
                break
            places[column] = 2 * at + step
            _copy(families, NOW, other, TRIAL, other)
            if contains(trial[later], 64 * PARENTS + earlier):
                grow_shrink(grower, trial[later], later, places, earlier)
            if contains(trial[earlier], gains + later):
                grow_shrink(grower, trial[earlier], earlier, places, NOBODY)
            others += trial[other, SCORE] - now[other, SCORE]
            total = own[SCORE] + others
            ties = 1 if total > most else ties + (total == most)
            if goal != NOBODY or (total >= most and _random_below(walk.random, ties) == 0):
                there, most = at, total
                _copy(families, TRIAL, column, TRIAL, size)
            at += step
    changed = goal != NOBODY or most > before
    step = 1 if there > here else -1
    for at in range(here, there + step, step):
        other = column if at == there else order[at + step]
        source = size if at == there else other
        if changed and (at == there or trial[source, SCORE] != now[other, SCORE]):
            walk.active[other] = True
            for parent in range(size):
                if contains(trial[source], 64 * PARENTS + parent) or contains(
                    now[other], 64 * PARENTS + parent
                ):
                    walk.active[parent] = True
        _copy(families, TRIAL, source, NOW, other)
        order[at], places[other] = other, 2 * at
    walk.active[column] = goal != NOBODY


@subroutine
def _copy(families: Words, source: int, source_row: int, target: int, target_row: int) -> None:
    for word in range(families.shape[2]):
        families[target, target_row, word] = families[source, source_row, word]


@subroutine
def _random_below(state: Words, limit: int) -> int:
    """Draw a whole number below a limit, by Knuth's linear congruential generator."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return int(((state[0] >> 33) & 0x7FFFFFFF) * limit >> 31)
