"""Iterated local search over orders of the columns.

A move takes one column out of the order and puts it back at its best place, as in BOSS (Andrews et
al. 2023); families are regrown from their present parents, as in FLOP (Wienöbst et al. 2025). When
no move helps, a few neighbours are thrown to random places, and only the columns that this
disturbs are moved again.
"""

from typing import NamedTuple

from ._bits import Words, holds
from ._compile import inner, lean
from ._family import NOBODY, PARENTS, SCORE, Climber, climb


class Walk(NamedTuple):
    """A search that can be paused.

    Attributes:
        families: A row for each column: now, at the best so far, and on trial.
        orders: The columns in order: now, and at the best so far.
        places: Twice each column's place in the order, so that another fits between two.
        restless: Whether each column is yet to be moved.
        required: For each column, the set of parents that it must keep.
        random: The state of a random generator.
    """

    families: Words
    orders: Words
    places: Words
    restless: Words
    required: Words
    random: Words


NOW, BEST, TRIAL = 0, 1, 2
_MOST_THROWS = 10


@lean
def wander(climber: Climber, walk: Walk, moves: int) -> None:
    """Make some moves, and keep the best graph that they meet."""
    families, orders, restless, random = walk.families, walk.orders, walk.restless, walk.random
    size = len(restless)
    for _ in range(moves):
        column = _any_restless(restless, random)
        lead = 0
        for other in range(size):
            lead += families[NOW, other, SCORE] - families[BEST, other, SCORE]
        if lead > 0 or column == NOBODY:
            source = NOW if lead >= 0 else BEST
            for other in range(size):
                _copy(families, source, other, NOW + BEST - source, other)
                orders[NOW + BEST - source, other] = orders[source, other]
                walk.places[orders[NOW, other]] = 2 * other
        throws = 0
        if column == NOBODY:
            column, throws = _below(random, size), 1 + _below(random, _MOST_THROWS)
        for _ in range(max(throws, 1)):
            following = _any_neighbour(families[NOW], column, random) if throws else column
            _move(climber, walk, column, _below(random, size) if throws else NOBODY)
            column = following


@inner
def _any_restless(restless: Words, random: Words) -> int:
    """Draw one of the columns that are yet to be moved, or ``NOBODY``."""
    drawn, seen = NOBODY, 0
    for column in range(len(restless)):
        if restless[column]:
            seen += 1
            drawn = drawn if _below(random, seen) else column
    return drawn


@inner
def _any_neighbour(families: Words, column: int, random: Words) -> int:
    """Draw a parent or child of a column; if it has none, the column itself."""
    drawn, seen, bit = column, 0, 64 * PARENTS
    for other in range(len(families) - 1):
        if holds(families[column], bit + other) or holds(families[other], bit + column):
            seen += 1
            drawn = drawn if _below(random, seen) else other
    return drawn


@inner
def _move(climber: Climber, walk: Walk, column: int, goal: int) -> None:
    """Move a column as near to a place as it may go, or to its best place if ``goal`` is none."""
    families, order, places = walk.families, walk.orders[NOW], walk.places
    size, here = len(order), places[column] // 2
    gains = 64 * (PARENTS + len(climber.wanted))
    now, trial = families[NOW], families[TRIAL]
    own, before = trial[column], now[column, SCORE]
    climb(climber, now[column], column, places, NOBODY)
    _copy(families, NOW, column, TRIAL, size)
    there, most, ties = here, now[column, SCORE], 1
    for step in (-1, 1):
        _copy(families, NOW, column, TRIAL, column)
        at, others = here + step, 0
        while 0 <= at < size and (goal == NOBODY or step * (goal - at) >= 0):
            other = order[at]
            later, earlier = (column, other) if step < 0 else (other, column)
            if holds(walk.required[later], earlier):
                break
            places[column] = 2 * at + step
            _copy(families, NOW, other, TRIAL, other)
            if holds(trial[later], 64 * PARENTS + earlier):
                climb(climber, trial[later], later, places, earlier)
            if holds(trial[earlier], gains + later):
                climb(climber, trial[earlier], earlier, places, NOBODY)
            others += trial[other, SCORE] - now[other, SCORE]
            total = own[SCORE] + others
            ties = 1 if total > most else ties + (total == most)
            if goal != NOBODY or (total >= most and _below(walk.random, ties) == 0):
                there, most = at, total
                _copy(families, TRIAL, column, TRIAL, size)
            at += step
    stirred = goal != NOBODY or most > before
    step = 1 if there > here else -1
    for at in range(here, there + step, step):
        other = column if at == there else order[at + step]
        source = size if at == there else other
        if stirred and (at == there or trial[source, SCORE] != now[other, SCORE]):
            walk.restless[other] = True
            for parent in range(size):
                if holds(trial[source], 64 * PARENTS + parent) or holds(
                    now[other], 64 * PARENTS + parent
                ):
                    walk.restless[parent] = True
        _copy(families, TRIAL, source, NOW, other)
        order[at], places[other] = other, 2 * at
    walk.restless[column] = goal != NOBODY


@inner
def _copy(families: Words, source: int, source_row: int, target: int, target_row: int) -> None:
    for word in range(families.shape[2]):
        families[target, target_row, word] = families[source, source_row, word]


@inner
def _below(state: Words, limit: int) -> int:
    """Draw a whole number below a limit, by Knuth's linear congruential generator."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return int(((state[0] >> 33) & 0x7FFFFFFF) * limit >> 31)
