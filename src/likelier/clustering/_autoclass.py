"""AutoClass (Cheeseman and Stutz 1996): a Bayesian mixture that finds its number of classes."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from likelier.core import thread_map
from likelier.distributions import Floats
from likelier.tables import Column

from ._design import Structure, lay_out
from ._em import converge, sweep
from ._mixture import Mixture
from ._points import as_points
from ._search import Candidate, Search, leader
from ._structure import correlated, independent

MOST_CLASSES = 30
SEARCH_ROWS = 30_000

_RUNS = 4
_EFFORT = 1e9
_FULL_SWEEPS = 3


def autoclass(
    columns: Sequence[Column], values: Floats, *, k: int | None, seed: int, effort: float = _EFFORT
) -> tuple[Mixture, dict[int, float]]:
    """Fit a mixture, and return it with the best score of each number of classes tried."""
    rng = np.random.default_rng(seed)
    sample = values
    if len(values) > SEARCH_ROWS:
        sample = np.asfortranarray(rng.choice(values, SEARCH_ROWS, replace=False))
    best = _search(columns, sample, k, effort, rng)
    winner = best[leader(best, k)]
    design = lay_out(sample, winner.structure)
    fit, _ = converge(design, winner.statistics, sweeps=100, tolerance=1e-6)
    scores = {size: best[size].score for size in sorted(best)}
    scores[fit.k] = max(fit.score(), winner.score)
    statistics, memberships = fit.statistics, fit.memberships
    for _ in range(_FULL_SWEEPS if sample is not values else 0):
        batches = np.array_split(values, math.ceil(len(values) / SEARCH_ROWS))
        parts = thread_map(partial(_sweep_batch, winner.structure, statistics), batches)
        statistics = np.sum([own for own, _ in parts], axis=0)
        memberships = np.vstack([own for _, own in parts])
    joint = [statistics[:, span] for _, span in design.blocks]
    return Mixture.of(winner.structure, values, memberships, joint), scores


def _search(
    columns: Sequence[Column],
    values: Floats,
    k: int | None,
    effort: float,
    rng: np.random.Generator,
) -> dict[int, Candidate]:
    """Pool several runs, which start in turn from many independent classes and one correlated.

    Many small classes hide a correlation, and a correlation hides classes, so neither start alone
    is safe.
    """
    everyone = np.ones((len(values), 1))
    plain = independent(columns, values, everyone)
    points = as_points(plain.families, Mixture.of(plain, values, everyone).totals, values)
    many = k or min(round(math.sqrt(len(values)) / 2) + 1, 16)
    starts = [(plain, many), (correlated(plain, values, everyone), k or 1)] * (_RUNS // 2)
    most = MOST_CLASSES if k is None else k + 1

    def run(job: tuple[tuple[Structure, int], np.random.Generator]) -> dict[int, Candidate]:
        start, own = job
        return Search(columns, values, points, k, most, effort, own).run(*start)

    runs = thread_map(run, zip(starts, rng.spawn(_RUNS), strict=True), title="Finding clusters")
    found = sorted((item for best in runs for item in best.items()), key=lambda item: item[1].score)
    return dict(found)


def _sweep_batch(structure: Structure, statistics: Floats, values: Floats) -> tuple[Floats, Floats]:
    fit = sweep(lay_out(values, structure), statistics)
    return fit.statistics, fit.memberships
