"""A score, set up for one sample."""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ._bits import Words, packed
from ._fit import LARGEST_SET, TOO_LARGE, UNIT, Numbers, Terms, fit_toggled
from ._sample import Flags, Floats, Sample, standardised
from ._tally import MOST_CELLS, Tally

_IMAGINED_ROWS = 1.0
_ROOM = 1 << 21


class Scorer(NamedTuple):
    """What one thread needs to score families."""

    tally: Tally
    numbers: Numbers
    terms: Terms

    @classmethod
    def of(cls, sample: Sample, score: str, penalty: float, seen: Floats) -> "Scorer":
        """Index a sample with no gaps; ``seen`` is the share of each column that was not drawn."""
        columns, rows = sample.values.shape
        counts = np.arange(rows + 1.0)
        terms = Terms(
            parameter=penalty * math.log(rows) / 2,
            inflation=1 / seen.clip(1 / rows),
            imagined_rows=_IMAGINED_ROWS if score == "bdeu" else 0.0,
            most_cells=min(max(4 * rows, 1024), MOST_CELLS),
            n_log_n=np.rint(UNIT * counts * np.log(counts.clip(1))).astype(np.int64),
            keys=np.random.default_rng(0).integers(-(2**63), 2**63, 2 * columns + 1),
            cache=np.zeros(1 << min(columns + 5, (400 * columns**2).bit_length(), 22), np.int64),
            gammas=np.zeros(1 << 16, np.int64),
        )
        return cls(Tally.of(sample.codes(), sample.sizes), _numbers(sample), terms)

    def fork(self) -> "Scorer":
        """Give another thread room of its own, and the same cache."""
        room: list[Any] = [np.zeros_like(array) for array in self.numbers[3:]]
        return Scorer(self.tally.fork(), Numbers(*self.numbers[:3], *room), self.terms)

    def units(self, child: int, parents: Collection[int]) -> int:
        """Score a family as the search does, but for the cost of its edges."""
        whole, part = self._fit({child, *parents}), self._fit(parents)
        return TOO_LARGE if whole == TOO_LARGE else whole - part

    def family(self, child: int, parents: Collection[int]) -> float:
        """Score a family in nats: -inf if it is too large for the rows."""
        units = self.units(child, parents)
        return -math.inf if units == TOO_LARGE else units / UNIT

    def with_each(self, child: int, parents: Flags) -> Words:
        """Score a family, in units, with each column put in or taken out."""
        others = np.arange(len(parents)) != child
        part, whole, wanted = packed(np.array([parents, parents | ~others, others]))
        fits = np.zeros((2, len(parents)), np.int64)
        fit_toggled(*self, whole, wanted, fits[0])
        fit_toggled(*self, part, wanted, fits[1])
        return np.where(fits[0] == TOO_LARGE, TOO_LARGE, fits[0] - fits[1])

    def _fit(self, members: Collection[int]) -> int:
        flags = np.zeros((2, len(self.tally.sizes)), np.bool_)
        flags[0, list(members)] = True
        flags[:, 0] ^= True
        fits, (others, first) = np.empty(1, np.int64), packed(flags)
        fit_toggled(*self, others, first, fits)
        return int(fits[0])


def _numbers(sample: Sample) -> Numbers:
    measured = sample.sizes == 0
    values = np.ascontiguousarray(standardised(sample.values[measured]).T)
    rows, width = values.shape
    mixed = measured.any() and not measured.all()
    slots = min(max(_ROOM // width**2, 1), 4096) if mixed else 1
    slots = 1 << slots.bit_length() - 1
    return Numbers(
        values=values,
        covariance=values.T @ values / rows,
        places=np.cumsum(measured) - 1,
        within=np.empty((slots, width, width)),
        owners=np.zeros((slots, 2), np.int64),
        sums=np.empty((min(rows, _ROOM // width) if mixed else 1, width)),
        picked=np.empty(width, np.int64),
        factor=np.empty((LARGEST_SET, LARGEST_SET)),
    )
