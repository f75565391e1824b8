"""The exact one-step predictions of an ARIMA process, in time linear in its longest lag.

A polynomial in the backshift B is an array with the coefficient of B^j at index j. The process
is ``ar(B) delta(B) y = ma(B) e``, with shocks ``e`` of variance 1.

The differenced series has a Toeplitz covariance, and after the AR filter that matrix has two
generators no longer than the polynomials. Schur's algorithm turns them into one column of the
Cholesky factor per step. This is the fast Kalman recursion of Morf, Sidhu and Kailath (1974),
which Melard (1984) applied to ARMA likelihoods. A gap breaks the Toeplitz form, so each one
joins a square-root factor of the state's covariance, which later values shrink by Potter's update.
"""

import math

import numpy as np

from likelier.core import kernel, lean_kernel, subroutine

from .._arrays import Floats, Integers

# A gap among the values that differencing consumes is this many deviations wide. A square-root
# filter keeps ten digits beside it.
_DIFFUSE = 1e6
_NEGLIGIBLE = 1e-9


@subroutine
def _add_product(sparse: Floats, other: Floats, product: Floats) -> None:
    for lag in range(len(sparse)):
        if sparse[lag] != 0:
            for j in range(min(len(other), len(product) - lag)):
                product[lag + j] += sparse[lag] * other[j]


@kernel
def multiply(sparse: Floats, other: Floats, size: int) -> Floats:
    """Return ``size`` coefficients of the product of two polynomials."""
    product = np.zeros(size)
    _add_product(sparse, other, product)
    return product


@lean_kernel
def divide(rows: Floats, divisor: Floats) -> None:
    """Divide each row, a power series in B, by a polynomial that starts with 1, in place."""
    for t in range(rows.shape[1]):
        for lag in range(1, min(len(divisor), t + 1)):
            if divisor[lag] != 0:
                for row in range(len(rows)):
                    rows[row, t] -= divisor[lag] * rows[row, t - lag]


@subroutine
def _reflect(polynomial: Floats, order: int, reflection: float, scale: float) -> None:
    """Take one step of Levinson's recursion, up or down, on the first ``order`` terms."""
    for j in range(1, order // 2 + 1):
        low, high = polynomial[j], polynomial[order - j]
        polynomial[j] = scale * (low + reflection * high)
        polynomial[order - j] = scale * (high + reflection * low)


@kernel
def expand(point: Floats, factors: Integers, side: int, base: Floats) -> Floats:
    """Multiply ``base`` by the AR (side 0) or MA (side 1) factors at an unconstrained point.

    Each row of ``factors`` is a side, a period and an order. The point holds the inverse
    hyperbolic tangents of partial autocorrelations, so every point is stationary and invertible
    (Jones 1980).
    """
    product, at = base, 0
    for row in range(len(factors)):
        period, order = factors[row, 1], factors[row, 2]
        if factors[row, 0] == side:
            dense, factor = np.zeros(order + 1), np.zeros(order * period + 1)
            dense[0] = 1.0
            for k in range(1, order + 1):
                dense[k] = -math.tanh(point[at + k - 1])
                _reflect(dense, k, dense[k], 1.0)
            for k in range(order + 1):
                factor[k * period] = dense[k]
            before, product = product, np.zeros(len(product) + order * period)
            _add_product(factor, before, product)
        at += order
    return product


@kernel
def autocovariances(ar: Floats, ma: Floats, count: int) -> Floats:
    """Return the first autocovariances of a stationary ARMA process."""
    p, q = len(ar) - 1, len(ma) - 1
    work, pure = np.zeros(p + 1), np.zeros(count + q + p + 1)
    for k in range(p + 1):
        work[k] = ar[k]
    pure[0] = 1.0
    for k in range(p, 0, -1):
        scale = 1 / (1 - work[k] ** 2)
        pure[0] *= scale
        if work[k] != 0:
            _reflect(work, k, -work[k], scale)
    for k in range(1, count + q):
        if k <= p and work[k] != 0:
            _reflect(work, k, work[k], 1.0)
        total = 0.0
        for j in range(1, min(k, p) + 1):
            total -= work[j] * pure[k - j]
        pure[k] = total
    gamma = np.zeros(count)
    for i in range(q + 1):
        for j in range(q + 1 if ma[i] != 0 else 0):
            if ma[j] != 0:
                for k in range(count):
                    gamma[k] += ma[i] * ma[j] * pure[abs(k + i - j)]
    return gamma


@subroutine
def _start(value: float, step: int, ar: Floats, delta: Floats, state: Floats) -> None:
    """Add what one of the values that differencing consumes adds to the later filtered values."""
    d = len(delta) - 1
    for lag in range(d - step, d + 1):
        if delta[lag] != 0:
            later = state[step + lag - d :]
            for j in range(len(ar)):
                later[j] += value * delta[lag] * ar[j]


@subroutine
def _compress(root: Floats, rank: int) -> int:
    """Rotate the factor's rows so that no more of them are in use than it has columns."""
    size = root.shape[1]
    for pivot in range(min(size, rank)):
        for row in range(pivot + 1, rank):
            length = math.hypot(root[pivot, pivot], root[row, pivot])
            if length > 0:
                cos, sin = root[pivot, pivot] / length, root[row, pivot] / length
                for j in range(pivot, size):
                    upper, lower = root[pivot, j], root[row, j]
                    root[pivot, j] = cos * upper + sin * lower
                    root[row, j] = cos * lower - sin * upper
    return min(size, rank)


@subroutine
def _faded(values: Floats) -> bool:
    large = 0
    for value in values:
        large += abs(value) > _NEGLIGIBLE
    return large == 0


def predict(
    data: Floats, ar: Floats, ma: Floats, delta: Floats, exact: bool, origins: Integers
) -> tuple[Floats, Floats, Floats]:
    """Predict each value from those before it.

    Args:
        data: The series, with NaN gaps, and below it any regressors to filter alike.
        ar: The stationary autoregressive polynomial.
        ma: The moving-average polynomial.
        delta: The differencing polynomial.
        exact: Whether to carry the variance that gaps leave, or to take their predictions as seen.
        origins: Rising steps, none among those that differencing consumes, at which to keep the
            series' state: the numerator whose quotient by ``ar * delta`` is the forecast.

    Returns:
        The predictions, their deviations (infinite where nothing is known yet), and the states.
    """
    (columns, n), width = data.shape, max(len(ar), len(ma))
    size = max(len(ar) + len(delta) - 1, width) + 1
    gamma, state = autocovariances(ar, ma, width), np.zeros((columns, size))
    gaps = np.count_nonzero(np.isnan(data[0])) if exact else 0
    root = np.zeros((min(gaps, 2 * size), size)) if gaps else None
    found = np.zeros((columns, n)), np.full(n, math.inf), np.zeros((len(origins), size))
    _filter(data, ar, delta, gamma, origins, state, root, np.zeros((4, size)), *found)
    return found


@lean_kernel
def _filter(
    data: Floats,
    ar: Floats,
    delta: Floats,
    gamma: Floats,
    origins: Integers,
    state: Floats,
    root: Floats | None,
    work: Floats,
    predicted: Floats,
    spread: Floats,
    kept: Floats,
) -> None:
    """Run the recursion of :func:`predict`. Without a ``root``, the code for gaps is not built."""
    (columns, n), d, width, size = data.shape, len(delta) - 1, len(gamma), work.shape[1]
    a, b, c, blend, first = work[0], work[1], work[2], work[3], math.sqrt(gamma[0])
    _add_product(delta, ar, c)
    _add_product(ar, gamma, b[:width])
    for j in range(width):
        a[j] = b[j] / first
        b[j] = a[j] - (first * ar[j] if j < len(ar) else 0.0)
    origin, rank, settled = 0, 0, False
    for t in range(d):
        if not math.isnan(data[0, t]):
            for column in range(columns):
                _start(data[column, t], t, ar, delta, state[column])
        elif root is not None:
            _start(_DIFFUSE * first, t, ar, delta, root[rank])
            rank += 1
    for t in range(d, n):
        if origin < len(origins) and origins[origin] == t:
            for j in range(size):
                kept[origin, j] = -state[0, j]
            origin += 1
        seen, variance = not math.isnan(data[0, t]), a[0] ** 2
        if root is not None:
            for row in range(rank):
                variance += root[row, 0] ** 2
        deviation = math.sqrt(variance)
        if deviation < math.sqrt(_DIFFUSE) * first:
            spread[t] = deviation
        for column in range(columns):
            predicted[column, t] = -state[column, 0]
            value = data[column, t] if seen else -state[column, 0]
            shock = (value + state[column, 0]) / a[0]
            for j in range(size - 1):
                state[column, j] = state[column, j + 1] + c[j + 1] * value - a[j + 1] * shock
        if root is not None:
            if not seen:
                rank = _miss(root, rank, a, c)
            elif rank:
                _shrink(root, rank, a, variance, blend)
                for column in range(columns):
                    pull = (data[column, t] - predicted[column, t]) / variance
                    for j in range(size - 1):
                        state[column, j] += blend[j + 1] * pull
            if t % 64 == 63:
                rank = _drop_faded(root, rank)
        if not settled:
            rho = b[1] / a[0]
            scale = 1 / math.sqrt(1 - rho * rho)
            for j in range(width):
                upper, lower = a[j], b[j + 1]
                a[j], b[j] = scale * (upper - rho * lower), scale * (lower - rho * upper)
            settled = t % 64 == 63 and _faded(b)


@subroutine
def _miss(root: Floats, rank: int, a: Floats, c: Floats) -> int:
    """Step the factor over a gap, which adds a row to it."""
    size = root.shape[1]
    for row in range(rank):
        effect = root[row, 0]
        for j in range(size - 1):
            root[row, j] = root[row, j + 1] - effect * c[j + 1]
    if rank == len(root):
        rank = _compress(root, rank)
    for j in range(size - 1):
        root[rank, j] = c[j + 1] * a[0] - a[j + 1]
    return rank + 1


@subroutine
def _shrink(root: Floats, rank: int, a: Floats, variance: float, blend: Floats) -> None:
    """Step the factor over a value by Potter's update, and leave the added gain in ``blend``."""
    size, deviation = root.shape[1], math.sqrt(variance)
    for j in range(size):
        blend[j] = (variance - a[0] ** 2) / a[0] * a[j]
    for row in range(rank):
        effect = root[row, 0]
        for j in range(size):
            blend[j] -= effect * root[row, j]
    for row in range(rank):
        along, across = root[row, 0] / a[0], root[row, 0] / (variance + a[0] * deviation)
        for j in range(size - 1):
            root[row, j] = root[row, j + 1] - along * a[j + 1] + across * blend[j + 1]


@subroutine
def _drop_faded(root: Floats, rank: int) -> int:
    for row in range(rank - 1, -1, -1):
        if _faded(root[row]):
            rank -= 1
            for j in range(root.shape[1]):
                root[row, j] = root[rank, j]
    return rank
