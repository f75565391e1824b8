"""The graph of the best score, with gaps drawn along the way."""

import math
from dataclasses import dataclass

import numpy as np

from likelier.core import LikelierError, counted
from likelier.graphs import EndpointGraph, pattern_of

from .._data.sample import Flags, Floats, Indices, Sample, moments
from .._deadline import Deadline
from .._knowledge.constraints import Constraints
from .._learner import Learned, Pair
from .imputation import filled_at_random, gibbs_sweep
from .scores import Scorer
from .search import candidates, search

_WALKS = 2
# A walk makes about so many moves in all, but for each column a number within these bounds.
_MOVES, _FEWEST_MOVES, _MOST_MOVES = 5_000, 50, 100
# Moves for each column: of a resample's one walk, and to draft a model of the gaps.
_RESAMPLE_MOVES, _DRAFT_MOVES = 12, 4
# The rivals of a column's parents that a resample of a wide table considers.
_RIVALS = 3
_PILOT_ROWS = 10_000
_FEW_COLUMNS = 16
_DRAFTS, _SWEEPS = 4, 3


@dataclass(frozen=True)
class ScoreBased:
    """The settings of a search."""

    constraints: Constraints
    score: str
    penalty: float
    edge_cost: float
    effort: float

    def learn(self, sample: Sample, rng: np.random.Generator, deadline: Deadline) -> Learned:
        """Learn a graph from all rows."""
        filled, arcs = self._drafted(sample, rng, deadline)
        scorer = self._scorer(filled, sample)
        if arcs is None or not deadline.stopped:
            arcs = self._best(scorer, filled, _seen(sample), rng, deadline)
        parents = _parents(arcs)
        scores = [scorer.family(child, family) for child, family in enumerate(parents)]
        strengths: dict[Pair, float] = {
            (a, b): scores[b] - scorer.family(b, set(family) - {a}) - self.edge_cost
            for b, family in enumerate(parents)
            for a in family
        }
        _, spreads = moments(filled.values[filled.sizes == 0])
        constant = sample.rows * np.log(spreads * math.sqrt(math.tau * math.e)).sum()
        rivals = None
        with deadline.interruptible():
            rivals = candidates(scorer, self.constraints.allowed, arcs, deadline, _RIVALS)
        return Learned(
            pattern_of(parents, self.constraints.settles),
            log_score=sum(scores) - float(constant),
            strengths=strengths,
            unsupported=[
                arc for arc in strengths if self.constraints.required[arc] and strengths[arc] < 0
            ],
            candidates=rivals,
            filled=None if filled is sample else (filled, arcs),
        )

    def relearn(
        self,
        sample: Sample,
        found: Learned,
        rows: Indices,
        rng: np.random.Generator,
        deadline: Deadline,
    ) -> EndpointGraph:
        """Search afresh, with less effort, after drawing the gaps anew from the found graph."""
        drawn, seen = sample.take(rows), np.ones(len(sample.sizes))
        if found.filled:
            filled, arcs = found.filled
            drawn, seen = gibbs_sweep(filled.take(rows), drawn.gaps, arcs, rng), _seen(drawn)
        scorer = Scorer.of(drawn, self.score, self.penalty, seen, found.candidates)
        arcs = self._search(
            scorer, _RESAMPLE_MOVES * self.effort, 1, rng, deadline, pairs=found.candidates
        )
        return pattern_of(_parents(arcs), self.constraints.settles)

    def _best(
        self,
        scorer: Scorer,
        filled: Sample,
        seen: Floats,
        rng: np.random.Generator,
        deadline: Deadline,
    ) -> Flags:
        """Search a long table in a sample of its rows first, and go on from there in all.

        Under a poor order, many rows make large families, which are slow to count.
        """
        size, rows = filled.values.shape
        moves = min(max(_MOVES / size, _FEWEST_MOVES), _MOST_MOVES) * self.effort
        # Columns that can have no parents, such as earlier steps in time, need no moves.
        moves *= self.constraints.allowed.any(axis=0).mean()
        if rows <= 2 * _PILOT_ROWS or size <= _FEW_COLUMNS:
            return self._search(scorer, moves, _WALKS, rng, deadline)
        few = filled.take(rng.choice(rows, _PILOT_ROWS, replace=False))
        pilot = self._search(
            Scorer.of(few, self.score, self.penalty, seen), moves, _WALKS, rng, deadline
        )
        share = max(2 * _PILOT_ROWS / rows, 0.1)
        return self._search(scorer, share * moves, _WALKS, rng, deadline, pilot)

    def _drafted(
        self, sample: Sample, rng: np.random.Generator, deadline: Deadline
    ) -> tuple[Sample, Flags | None]:
        """Take turns at drafting a graph and redrawing the gaps from it."""
        if not (gaps := sample.gaps).any():
            return sample, None
        filled, arcs = filled_at_random(sample, rng), None
        for _ in range(_DRAFTS):
            draft = self._search(self._scorer(filled, sample), _DRAFT_MOVES, 1, rng, deadline)
            if deadline.stopped:
                return filled, draft if arcs is None else arcs
            arcs = draft
            with deadline.interruptible():
                for _ in range(_SWEEPS):
                    filled = filled if deadline.expired() else gibbs_sweep(filled, gaps, arcs, rng)
        return filled, arcs

    def _scorer(self, filled: Sample, sample: Sample) -> Scorer:
        """Set up the score, and refuse required edges that it cannot fit."""
        scorer = Scorer.of(filled, self.score, self.penalty, _seen(sample))
        for child, parents in enumerate(_parents(self.constraints.required)):
            if parents and scorer.family(child, parents) == -math.inf:
                raise LikelierError(
                    f"A column has {counted(len(parents), 'required parent')}, too many to fit "
                    f"to {sample.rows:,} rows. Require fewer edges."
                )
        return scorer

    def _search(
        self,
        scorer: Scorer,
        moves: float,
        walks: int,
        rng: np.random.Generator,
        deadline: Deadline,
        start: Flags | None = None,
        pairs: Flags | None = None,
    ) -> Flags:
        start = self.constraints.required if start is None else start
        return search(
            scorer,
            self.constraints,
            self.edge_cost,
            max(moves, 2),
            walks,
            rng,
            deadline,
            start,
            pairs,
        )


def _parents(arcs: Flags) -> list[list[int]]:
    return [np.flatnonzero(family).tolist() for family in arcs.T]


def _seen(sample: Sample) -> Floats:
    return np.asarray(1 - sample.gaps.mean(axis=1))
