"""Sets as arrays of 64-bit words, and a cache of single words that threads share."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from likelier.core import subroutine

Words = NDArray[np.int64]

UNKNOWN = np.iinfo(np.int64).min


def packed(flags: NDArray[np.bool_]) -> Words:
    """Turn each row of flags into a set of the places where it is true."""
    octets = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), np.uint8)
    filled = np.packbits(flags, axis=-1, bitorder="little")
    octets[..., : filled.shape[-1]] = filled
    return octets.view("<i8")


def unpacked(sets: Words, size: int) -> NDArray[np.bool_]:
    """Undo :func:`packed`."""
    octets = np.ascontiguousarray(sets, "<i8").view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=size, bitorder="little").view(np.bool_)


@intrinsic  # type: ignore[untyped-decorator]
def popcount(context: Any, word: Any = None) -> Any:
    """Count a word's set bits with the processor's own instruction."""
    return types.int64(types.int64), lambda _, builder, __, words: builder.ctpop(words[0])


@subroutine
def contains(members: Words, item: int) -> bool:
    """Tell whether a set holds an item."""
    return bool(members[item >> 6] >> (item & 63) & 1)


@subroutine
def flip(members: Words, item: int) -> None:
    """Put an item into a set, or take it out if it is there."""
    members[item >> 6] ^= 1 << (item & 63)


@subroutine
def first_from(members: Words, item: int) -> int:
    """Find a set's least member that is at least ``item``, or -1."""
    for at in range(item >> 6, len(members)):
        word = members[at] & (-1 << max(item - 64 * at, 0))
        if word:
            return int(64 * at + popcount((word & -word) - 1))
    return -1


@subroutine
def cache_get(cache: Words, key: int) -> int:
    """Look up a word, or return ``UNKNOWN``.

    An entry is a value and its key XOR that value, so one torn by two threads is merely not
    found, and no lock is needed (Hyatt and Mann 2002). A new entry displaces an old one.
    """
    slot = key & (len(cache) - 2)
    value = cache[slot]
    return int(value) if cache[slot + 1] ^ value == key else UNKNOWN


@subroutine
def cache_put(cache: Words, key: int, value: int) -> None:
    """Store a word for :func:`cache_get`."""
    slot = key & (len(cache) - 2)
    cache[slot], cache[slot + 1] = value, key ^ value
