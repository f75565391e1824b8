"""How far to trust an estimate: overlap, balance, hidden confounding and the effect's shape."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from ._cohort import Cohort
from ._estimators import Among, Estimate, Model, PartiallyLinear
from ._nuisance import Basis, Floats, Integers, cross_fit

# With equal arms, a row lacks overlap if its chance of one of them is under 1%.
_RARE = 0.02
_HISTOGRAM = np.linspace(0, 1, 21)
_BALANCE_ROWS = 100_000
# A test that changes the answer, or warns, needs this many standard errors.
_CLEAR = 3.3


@dataclass(frozen=True)
class Balance:
    """How one covariate goes with the treatment and the outcome.

    Attributes:
        before: The arms' standardised difference in it, or its correlation with a treatment that
            is a number; for a category, the largest of its labels'.
        after: The same after weighting, or with what the covariates leave of the treatment.
        treatment: Its partial R² with the treatment, in a linear model.
        outcome: Its partial R² with the outcome.
    """

    column: str
    before: float
    after: float
    treatment: float
    outcome: float


def overlap(model: Model, cohort: Cohort, among: Among) -> float:
    """Give the share of rows that could have had either treatment, for the worst arm.

    For a number, give the share of its variance that the covariates leave.
    """
    if isinstance(model, PartiallyLinear):
        return min(float(model.treatment.var() / cohort.treatment.values.var()), 1.0)
    shares = []
    for arm in range(1, len(model.propensities)):
        population = model.population(arm, among)
        needed = model.relative[[0] if among == "treated" else [0, arm]][:, population]
        shares.append(float((needed.min(axis=0) >= _RARE).mean()) if population.any() else 0.0)
    return min(shares)


def propensity_histogram(model: Model) -> list[list[float]]:
    """Give, for each arm, the shares of its rows by their chance of not having the reference."""
    if isinstance(model, PartiallyLinear):
        return []
    chances = np.clip(1 - model.propensities[0], 0, 1)
    inside = (chances[model.arms == arm] for arm in range(len(model.propensities)))
    return [(np.histogram(own, _HISTOGRAM)[0] / len(own)).tolist() for own in inside]


def balance(
    cohort: Cohort,
    basis: Basis,
    owners: Sequence[str],
    raw: Sequence[Estimate],
    adjusted: Sequence[Estimate],
) -> tuple[Balance, ...]:
    """Measure each covariate's imbalance under the raw and the adjusted estimates' weights."""
    design = basis.linear()
    spread, dose = design.std(axis=1), cohort.treatment.values
    before, after = (
        np.max([np.abs(design @ _unit(e.weights, cohort)) / spread for e in estimates], axis=0)
        for estimates in (raw, adjusted)
    )
    treated = (dose > 0).astype(float) if cohort.treatment.labels else dose
    columns = np.vstack([design, treated, cohort.outcome])[:, :: -(-len(dose) // _BALANCE_ROWS)]
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.nan_to_num(np.corrcoef(columns)) + 1e-8 * np.eye(len(columns))
    # The treatment is regressed on the covariates, and the outcome on both.
    precisions = np.linalg.inv(correlations[:-1, :-1]), np.linalg.inv(correlations)
    names = np.repeat(owners, [len(line) for line in basis.lines])
    found = []
    for name in sorted(set(owners)):
        own = np.flatnonzero(names == name)
        shares = (_partial_r2(precision, own) for precision in precisions)
        found.append(Balance(name, float(before[own].max()), float(after[own].max()), *shares))
    return tuple(sorted(found, key=lambda row: -round(row.before, 9)))


def _unit(weights: Floats, cohort: Cohort) -> Floats:
    """Scale a slope's weights to give correlations; a difference's are right as they are."""
    if cohort.treatment.labels:
        return weights
    return np.asarray(weights / np.linalg.norm(weights) / math.sqrt(len(weights)))


def _partial_r2(precision: Floats, own: Integers) -> float:
    """Give the share of the last variable's residual variance that some others explain."""
    across = precision[own, -1]
    return float(across @ np.linalg.solve(precision[np.ix_(own, own)], across) / precision[-1, -1])


def robustness(estimate: Estimate, residuals: Floats, bias: float) -> float:
    """Find the robustness value of Cinelli and Hazlett (2020) for a bias of some size.

    It is the least partial R² that a hidden confounder needs, with both the treatment and the
    outcome. The bound is that for cross-fitted estimators (Chernozhukov et al. 2022).
    """
    scale = math.sqrt((residuals @ residuals) * (estimate.weights @ estimate.weights))
    if not scale or bias <= 0:
        return float(bias > 0)
    return 2 / (1 + math.sqrt(1 + 4 * (scale / bias) ** 2))


def heterogeneity(estimates: Sequence[Estimate], blocks: Integers) -> float:
    """Give the p-value of Wald's test that some groups' effects are equal."""
    sums = np.array([np.bincount(blocks, estimate.influence) for estimate in estimates])
    values = np.array([estimate.value for estimate in estimates])
    differences, errors = values[1:] - values[0], sums[1:] - sums[0]
    statistic = differences @ np.linalg.pinv(errors @ errors.T) @ differences
    return float(chdtrc(len(differences), statistic))


def bend(model: PartiallyLinear, cohort: Cohort) -> tuple[float, float, float] | None:
    """Give a middle dose and the slopes below and above it, if those clearly differ."""
    dose = cohort.treatment.values
    inner = np.unique(dose)[1:-1]
    knot = float(inner[np.abs(inner - np.median(dose)).argmin()])
    hinge = np.maximum(dose - knot, 0)
    # The covariates predict the hinge mostly through the dose that they predict.
    powers = np.vander((dose - model.treatment - dose.mean()) / dose.std(), 4)
    hinge -= powers @ np.linalg.lstsq(powers, hinge)[0]
    design = np.array([model.treatment, hinge])
    weights = np.linalg.pinv(design.T)
    below, change = slopes = weights @ model.outcome
    error = np.linalg.norm(
        np.bincount(cohort.blocks, weights[1] * (model.outcome - slopes @ design))
    )
    # A change that is clear but slight leaves the one slope a fair summary.
    large = abs(change) > max(abs(below), abs(below + change)) / 3
    return (
        (knot, float(below), float(below + change))
        if large and abs(change) > _CLEAR * error
        else None
    )


def predicts(basis: Basis, residuals: Floats, cohort: Cohort) -> bool:
    """Tell whether some covariates clearly predict a model's residuals, on held-out rows."""
    predicted = cross_fit(basis, residuals, cohort.folds).fitted
    gains = np.bincount(cohort.blocks, (predicted - predicted.mean()) * residuals)
    return bool(gains.sum() > _CLEAR * np.linalg.norm(gains))
