"""The method "search": the graph of the best score, with gaps drawn along the way."""

import math
from dataclasses import dataclass

import numpy as np

from likelier.core import LikelierError, counted
from likelier.graphs import Sketch, pattern_of

from ._clock import Clock
from ._found import Found, Pair
from ._gaps import filled_blindly, redrawn
from ._rules import Rules
from ._sample import Flags, Floats, Indices, Sample
from ._scorer import Scorer
from ._search import search

_WALKS = 2
# Moves for each column: of each walk, of a resample's one walk, and to draft a model of the gaps.
_MOVES, _RESAMPLE_MOVES, _DRAFT_MOVES = 100, 25, 8
_DRAFTS, _SWEEPS = 4, 3


@dataclass(frozen=True)
class ByScore:
    """The settings of a search."""

    rules: Rules
    score: str
    edge_cost: float
    effort: float

    def learn(self, sample: Sample, rng: np.random.Generator, clock: Clock) -> Found:
        """Learn a graph from all rows."""
        gaps = sample.gaps
        filled = self._settled(filled_blindly(sample, rng), gaps, _DRAFTS, _SWEEPS, rng, clock)
        scorer = Scorer.of(filled, self.score, _seen(gaps))
        arcs = self._search(scorer, _MOVES * self.effort, _WALKS, rng, clock)
        parents = _parents(arcs)
        scores = [scorer.family(child, family) for child, family in enumerate(parents)]
        if -math.inf in scores:
            raise LikelierError(
                f"A column has {counted(len(parents[scores.index(-math.inf)]), 'required parent')}"
                f", too many to fit to {sample.rows:,} rows. Require fewer edges."
            )
        strengths: dict[Pair, float] = {
            (a, b): scores[b] - scorer.family(b, set(family) - {a}) - self.edge_cost
            for b, family in enumerate(parents)
            for a in family
        }
        spreads = filled.values[filled.sizes == 0].std(axis=1)
        constant = sample.rows * np.log(spreads * math.sqrt(math.tau * math.e)).sum()
        return Found(
            pattern_of(parents, self.rules.settles),
            log_score=sum(scores) - float(constant),
            strengths=strengths,
            doubted=[arc for arc in strengths if self.rules.required[arc] and strengths[arc] < 0],
            filled=filled if gaps.any() else None,
        )

    def relearn(
        self, sample: Sample, found: Found, rows: Indices, rng: np.random.Generator, clock: Clock
    ) -> Sketch:
        """Search afresh, with less effort. The gaps are redrawn from where they stood."""
        gaps = sample.gaps[:, rows] if found.filled else np.zeros((len(sample.sizes), 1), np.bool_)
        filled = self._settled((found.filled or sample).take(rows), gaps, 1, 1, rng, clock)
        scorer = Scorer.of(filled, self.score, _seen(gaps))
        arcs = self._search(scorer, _RESAMPLE_MOVES * self.effort, 1, rng, clock)
        return pattern_of(_parents(arcs), self.rules.settles)

    def _settled(
        self,
        filled: Sample,
        gaps: Flags,
        drafts: int,
        sweeps: int,
        rng: np.random.Generator,
        clock: Clock,
    ) -> Sample:
        """Take turns at drafting a graph and redrawing the gaps from it."""
        for _ in range(drafts if gaps.any() else 0):
            if clock.expired():
                break
            scorer = Scorer.of(filled, self.score, _seen(gaps))
            arcs = self._search(scorer, _DRAFT_MOVES, 1, rng, clock)
            if any(scorer.family(b, a) == -math.inf for b, a in enumerate(_parents(arcs))):
                break
            for _ in range(sweeps):
                filled = redrawn(filled, gaps, arcs, rng)
        return filled

    def _search(
        self, scorer: Scorer, moves: float, walks: int, rng: np.random.Generator, clock: Clock
    ) -> Flags:
        total = math.ceil(max(moves, 2) * len(self.rules.allowed))
        return search(scorer, self.rules, self.edge_cost, total, walks, rng, clock)


def _parents(arcs: Flags) -> list[list[int]]:
    return [np.flatnonzero(family).tolist() for family in arcs.T]


def _seen(gaps: Flags) -> Floats:
    return np.asarray(1 - gaps.mean(axis=1))
