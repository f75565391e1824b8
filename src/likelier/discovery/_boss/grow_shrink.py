"""Growing and shrinking one column's parents among those that come before it in an order.

A family is a row of words: its score, its key, its parents, and the columns whose coming or going
would raise its score. That last set is cached, so that most moves in an order cost one bit's test.
"""

from typing import NamedTuple

from likelier.core import subroutine

from .._kernels.bitsets import (
    UNKNOWN,
    Words,
    cache_get,
    cache_put,
    contains,
    first_from,
    flip,
    popcount,
)
from .scores import TOO_LARGE, Scorer, score_toggled

SCORE, KEY, PARENTS = 0, 1, 2
NOBODY = -1


class GrowShrink(NamedTuple):
    """The rules of a search, and one thread's room to apply them.

    Attributes:
        free: For each column, the set of parents that it may gain or lose.
        edge_cost: In units.
        gains: A cache of the columns that would raise each family's score.
        wanted: Room for a set.
        room: Room for two numbers per column.
    """

    scorer: Scorer
    free: Words
    edge_cost: int
    gains: Words
    wanted: Words
    room: Words


@subroutine
def grow_shrink(grower: GrowShrink, family: Words, child: int, places: Words, dropped: int) -> None:
    """Drop a parent, or ``NOBODY``, then add or remove the best one until none helps."""
    (counter, numbers, terms), free, edge_cost, cache, wanted, room = grower
    words, scores, parts = len(wanted), room[0], room[1]
    parents, gains = family[PARENTS : PARENTS + words], family[PARENTS + words :]
    surveyed = False
    while True:
        # Score the one to drop; or all, if the gains are not known; or else the gains on offer.
        known, edges, offers = True, 0, 0
        for word in range(words):
            edges += popcount(parents[word])
            if not surveyed:
                gains[word] = 0 if dropped != NOBODY else cache_get(cache, family[KEY] + 2 * word)
                known &= gains[word] != UNKNOWN
        for word in range(words):
            wanted[word] = 0 if known else free[child, word]
        x = first_from(gains, 0) if known else -1
        while x >= 0:
            if places[x] < places[child]:
                flip(wanted, x)
                offers += 1
            x = first_from(gains, x + 1)
        if dropped != NOBODY:
            flip(wanted, dropped)
        elif known and not offers:
            return
        for side in range(2):
            score_toggled(counter, numbers, terms, parents, wanted, room[1 - side])
            flip(parents, child)
        best = x = first_from(wanted, 0)
        while x >= 0:
            if scores[x] != TOO_LARGE:
                scores[x] -= parts[x] + edge_cost * (edges + 1 - 2 * contains(parents, x))
            if scores[x] > scores[best]:
                best = x
            if scores[x] <= family[SCORE]:
                flip(wanted, x)
            x = first_from(wanted, x + 1)
        surveyed = not known
        if known:
            family[SCORE], dropped = scores[best], NOBODY
            family[KEY] ^= terms.keys[best]
            flip(parents, best)
        else:
            for word in range(words):
                gains[word] = wanted[word]
                cache_put(cache, family[KEY] + 2 * word, wanted[word])
