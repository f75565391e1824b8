"""Measurements: the multivariate normal under a normal-inverse-Wishart prior.

A set of columns has as its statistics the upper triangle of the sum of xx', where x is 1 and then
the standard values, and then the sum of each column's least variance.

Unpooled, each column's marginal prior is that of ``distributions.Normal``, so a block and its
separate columns compete on equal terms. Pooled, the classes' covariances are drawn from around a
common one, which has that prior itself. Strong pooling is the model of equal covariances.
"""

import math

import numpy as np
from numpy.typing import NDArray

from likelier.core import kernel, subroutine
from likelier.distributions import Floats, Normal

STANDARD = Normal()
_MEAN_ROWS, _VARIANCE, _DOF = STANDARD.mean_rows, STANDARD.variance, STANDARD.freedom

# Flooring every variance by this much keeps the floor's own units well conditioned.
_TINY_VARIANCE = 1e-7
_JACOBI_SWEEPS = 30


@kernel
def fit_normals(
    statistics: Floats,
    among: Floats,
    sizes: NDArray[np.int64],
    pooling: float,
    slopes: Floats,
    log_marginals: Floats,
) -> float:
    """Fit each class's sets of columns, and return the Occam factor of the common covariances.

    A common covariance is fitted, not integrated out, so it pays what a covariance fitted to the
    pooled rows would. That is exact where the classes' covariances are equal.

    Args:
        statistics: Classes by the statistics of all sets, side by side.
        among: Those of the classes from which the common covariances are learned.
        sizes: Each set's number of columns.
        pooling: How many rows a common covariance is worth, for each of its dimensions.
        slopes: Receives the slope of the fitted log density in each statistic.
        log_marginals: Each class's log marginal likelihood is added to it.
    """
    at, occam = 0, 0.0
    for d in sizes:
        width = (d + 1) * (d + 2) // 2 + d
        prior, work = np.zeros((d, d)), np.empty((3, d, d))
        for a in range(d):
            prior[a, a] = _VARIANCE
        dof, log_determinant = _DOF, d * math.log(_VARIANCE)
        if pooling:
            pooled, common = np.zeros(width), np.empty(width)
            for c in range(len(among)):
                _add_scatter(among[c, at : at + width], d, pooling * (d + 1), pooled)
            marginal, log_determinant = _update(pooled, prior, dof, log_determinant, work, common)
            occam += marginal + d * math.log1p(pooled[0] / _MEAN_ROWS) / 2  # it has no mean
            for j in range(width):
                occam -= common[j] * pooled[j]
            dof = pooling * (d + 1)
            for a in range(d):
                for b in range(d):
                    prior[a, b] = work[0, a, b]
            invert(prior, d)
        for c in range(len(statistics)):
            own, into = statistics[c, at : at + width], slopes[c, at : at + width]
            log_marginals[c] += _update(own, prior, dof, log_determinant, work, into)[0]
        at += width
    return occam


@subroutine
def _add_scatter(own: Floats, d: int, dof: float, pooled: Floats) -> None:
    """Add a class, centred, to the pool, in which it is worth no more than ``dof`` rows."""
    worth, j = dof / (own[0] + dof), d + 1
    pooled[0] += worth * own[0]
    for a in range(d):
        for b in range(a, d):
            pooled[j] += worth * (own[j] - own[a + 1] * own[b + 1] / (own[0] + _MEAN_ROWS))
            j += 1
    for a in range(j, j + d):
        pooled[a] += worth * own[a]


@subroutine
def _update(
    own: Floats, prior: Floats, dof: float, log_prior: float, work: Floats, slopes: Floats
) -> tuple[float, float]:
    """Update the prior by one class (Gelman et al., BDA, section 3.6).

    ``prior`` is a covariance worth ``dof`` rows, and ``log_prior`` its log determinant. Returns
    the log marginal likelihood and the fitted covariance's log determinant. Its inverse is left
    in ``work[0]``.
    """
    d, rows, inverse = len(prior), own[0], work[0]
    units, j, log_determinant = slopes[len(own) - d :], d + 1, 0.0
    for a in range(d):
        units[a] = math.sqrt(max(own[len(own) - d + a] / max(rows, 1e-9), _TINY_VARIANCE))
        log_determinant += 2 * math.log(units[a])
    for a in range(d):
        for b in range(a, d):
            scatter = own[j] - own[a + 1] * own[b + 1] / (rows + _MEAN_ROWS) + dof * prior[a, b]
            inverse[a, b] = inverse[b, a] = scatter / ((rows + dof) * units[a] * units[b])
            j += 1
    log_floored, slack = _invert_floored(work)
    log_determinant += log_floored
    j, slopes[0] = d + 1, -(log_determinant + d * math.log(2 * math.pi)) / 2
    marginal = -d * (rows * math.log(math.pi) + math.log1p(rows / _MEAN_ROWS)) / 2
    for a in range(d):
        pull = 0.0
        for b in range(d):
            inverse[a, b] /= units[a] * units[b]
            pull += inverse[a, b] * own[b + 1] / (rows + _MEAN_ROWS)
            if b >= a:
                slopes[j] = -inverse[a, b] / (2 if a == b else 1)
                j += 1
        slopes[a + 1] = pull
        slopes[0] -= pull * own[a + 1] / (rows + _MEAN_ROWS) / 2
        marginal += math.lgamma((dof + a + rows) / 2) - math.lgamma((dof + a) / 2)
    for a in range(d):
        units[a] = 0.0  # the density has no slope in the least variances
    before = (dof + d - 1) * (log_prior + d * math.log(dof))
    after = (rows + dof + d - 1) * (log_determinant + d * math.log(rows + dof))
    return marginal + (before - after + (rows + dof) * slack) / 2, log_determinant


@subroutine
def _invert_floored(work: Floats) -> tuple[float, float]:
    """Raise the eigenvalues of ``work[0]`` to at least 1, and invert it in place.

    Returns the log determinant, and the fit that the floor gives up.
    """
    matrix, rotated, axes, d = work[0], work[1], work[2], work.shape[1]
    for a in range(d):
        for b in range(d):
            axes[a, b] = a == b
            rotated[a, b] = matrix[a, b] - axes[a, b]
    if math.isfinite(invert(rotated, d)):  # so the floor is nowhere reached
        return invert(matrix, d), 0.0
    _diagonalise(matrix, axes)
    largest, log_determinant, slack = 0.0, 0.0, 0.0
    for a in range(d):
        largest = max(largest, matrix[a, a])
    for c in range(d):
        rotated[c, c] = max(matrix[c, c], 1.0, 1e-13 * largest)
        log_determinant += math.log(rotated[c, c])
        slack += 1 - matrix[c, c] / rotated[c, c]
    for a in range(d):
        for b in range(d):
            matrix[a, b] = 0.0
            for c in range(d):
                matrix[a, b] += axes[c, a] * axes[c, b] / rotated[c, c]
    return log_determinant, slack


@subroutine
def _diagonalise(matrix: Floats, axes: Floats) -> None:
    """Rotate a symmetric matrix until it is diagonal, and the rows of ``axes`` too (Jacobi)."""
    d = len(matrix)
    for _ in range(_JACOBI_SWEEPS):
        settled = True
        for p in range(d):
            for q in range(p + 1, d):
                if matrix[p, q] ** 2 <= 1e-24 * abs(matrix[p, p] * matrix[q, q]):
                    continue
                settled = False
                angle = math.atan(2 * matrix[p, q] / (matrix[q, q] - matrix[p, p])) / 2
                cos, sin = math.cos(angle), math.sin(angle)
                for j in range(d):
                    x, y, u, v = matrix[p, j], matrix[q, j], axes[p, j], axes[q, j]
                    matrix[p, j], matrix[q, j] = cos * x - sin * y, sin * x + cos * y
                    axes[p, j], axes[q, j] = cos * u - sin * v, sin * u + cos * v
                for j in range(d):
                    x, y = matrix[j, p], matrix[j, q]
                    matrix[j, p], matrix[j, q] = cos * x - sin * y, sin * x + cos * y
        if settled:
            return


@subroutine
def invert(matrix: Floats, size: int) -> float:
    """Invert a corner in place (Gauss-Jordan); return its log determinant.

    That is not finite unless the corner was positive definite.
    """
    log_determinant = 0.0
    for p in range(size):
        pivot = matrix[p, p]
        log_determinant += math.log(pivot)
        matrix[p, p] = 1.0
        for b in range(size):
            matrix[p, b] /= pivot
        for a in range(size):
            if a != p:
                factor = matrix[a, p]
                matrix[a, p] = 0.0
                for b in range(size):
                    matrix[a, b] -= factor * matrix[p, b]
    return log_determinant
