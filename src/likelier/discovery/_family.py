"""Growing and shrinking one column's parents among those that come before it in an order.

A family is a row of words: its score, its key, its parents, and the columns whose coming or going
would raise its score. That last set is cached, so that most moves in an order cost one bit's test.
"""

from typing import NamedTuple

from ._bits import UNKNOWN, Words, first_from, flip, holds, inner, popcount, recall, remember
from ._fit import TOO_LARGE, fit_toggled
from ._scorer import Scorer

SCORE, KEY, PARENTS = 0, 1, 2
NOBODY = -1


class Climber(NamedTuple):
    """The rules of a search, and one thread's room to climb by them.

    Attributes:
        free: For each column, the set of parents that it may gain or lose.
        edge_cost: In units.
        wanted: Room for a set.
        fits: Room for two numbers per column.
    """

    scorer: Scorer
    free: Words
    edge_cost: int
    wanted: Words
    fits: Words


@inner
def climb(climber: Climber, family: Words, child: int, places: Words, dropped: int) -> None:
    """Drop a parent, or ``NOBODY``, then add or remove the best one until none helps."""
    wanted, scores, keys = climber.wanted, climber.fits[0], climber.scorer.terms.keys
    words = len(wanted)
    best = dropped
    if dropped != NOBODY:
        for word in range(words):
            wanted[word] = 0
        flip(wanted, dropped)
        _score_toggles(climber, family, child)
    while True:
        if best != NOBODY:
            family[SCORE] = scores[best]
            family[KEY] ^= keys[best]
            flip(family, 64 * PARENTS + best)
        _find_gains(climber, family, child)
        for word in range(words):
            wanted[word] = family[PARENTS + words + word]
        x, open_to_it = first_from(wanted, 0), False
        while x >= 0:
            if places[x] > places[child]:
                flip(wanted, x)
            else:
                open_to_it = True
            x = first_from(wanted, x + 1)
        if not open_to_it:
            return
        best = _score_toggles(climber, family, child)


@inner
def _find_gains(climber: Climber, family: Words, child: int) -> None:
    """Note which columns would raise a family's score by coming or going, in any order."""
    wanted, scores, cache = climber.wanted, climber.fits[0], climber.scorer.terms.cache
    words, known = len(wanted), True
    for word in range(words):
        gains = recall(cache, family[KEY] + 2 * word)
        family[PARENTS + words + word] = gains
        known &= gains != UNKNOWN
    if known:
        return
    for word in range(words):
        wanted[word] = climber.free[child, word]
    _score_toggles(climber, family, child)
    for word in range(words):
        gains = 0
        for x in range(64 * word, min(64 * word + 64, len(scores))):
            if holds(wanted, x) and scores[x] > family[SCORE]:
                gains |= 1 << (x & 63)
        family[PARENTS + words + word] = gains
        remember(cache, family[KEY] + 2 * word, gains)


@inner
def _score_toggles(climber: Climber, family: Words, child: int) -> int:
    """Score the family with each wanted column put in or taken out, and return the best one."""
    tally, numbers, terms = climber.scorer
    wanted, scores, parts = climber.wanted, climber.fits[0], climber.fits[1]
    parents, edges = family[PARENTS : PARENTS + len(wanted)], 0
    for word in parents:
        edges += popcount(word)
    fit_toggled(tally, numbers, terms, parents, wanted, parts)
    flip(parents, child)
    fit_toggled(tally, numbers, terms, parents, wanted, scores)
    flip(parents, child)
    best = x = first_from(wanted, 0)
    while x >= 0:
        if scores[x] != TOO_LARGE:
            scores[x] -= parts[x] + climber.edge_cost * (edges + 1 - 2 * holds(parents, x))
        if scores[x] > scores[best]:
            best = x
        x = first_from(wanted, x + 1)
    return best
