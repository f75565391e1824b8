"""A bounded search for models worth combining.

Likelihoods compare only within one differencing, so the search has two levels. A family fixes
the differencing and the seasonal terms, and AICc chooses its orders. Families, and transforms,
then compete on their forecast errors.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .._arrays import Floats
from .._calendar.adjustment import Adjustment
from .._input.series import Series
from .._sarima.kalman import multiply
from .._sarima.likelihood import LikelihoodFit, SarimaLikelihood
from .._sarima.orders import Order, Orders, SeasonalOrder
from .._sarima.regression import DesignMatrix, RegArima, fill_start, transform
from .member import Member
from .profiles import MOST_DAYS, PooledProfile
from .theta import Theta, seasonal_index
from .top_down import TopDown

# A saved forecast names each member by its kind.
KINDS: dict[str, type[Member]] = {
    cls.kind: cls for cls in (RegArima, PooledProfile, Theta, TopDown)
}

_WALK = (0, 1, 0)
_STATIONARY: tuple[Order, ...] = ((2, 0, 1), (1, 0, 1), (1, 0, 0), (0, 0, 0))
_INTEGRATED: tuple[Order, ...] = ((0, 1, 1), (1, 1, 1), (2, 1, 0), _WALK)
_SMOOTHING: tuple[Order, ...] = ((0, 1, 1),)

# The 5% point of the KPSS test of a steady level.
KPSS = 0.463
# The shape of the day is averaged over a long past, and over a short one.
WEEKS = (20, 4)
# A longer period is carried by Fourier terms alone.
_LONGEST_PERIOD = 2016
# A fit stops when a step adds less log-likelihood, which is 0.025% of the one-step error.
_GAIN_A_VALUE = 2.5e-4
# With fewer values and no season to show the scale, a run of good years would pass for
# exponential growth.
FEWEST_TO_TRANSFORM = 50


@dataclass(frozen=True)
class Family:
    """Models that differ only in their non-seasonal orders, and the fewest values they take."""

    orders: tuple[Order, ...]
    seasonal: tuple[SeasonalOrder, ...] = ()
    profile: int = 0
    trend: tuple[int, ...] = ()
    waves: tuple[tuple[float, int], ...] = ()
    fewest: int = 0


def search(
    series: Series, seasons: tuple[float, ...], adjustment: Adjustment, index: Floats | None
) -> list[Member]:
    """Fit the best SARIMA model of each family on each promising scale, and the other members.

    ``index`` is a seasonal index from other series.
    """
    if np.ptp(series.seen) == 0 or len(series.seen) < 4:
        return [RegArima(Orders(_WALK), DesignMatrix(), 1.0, np.zeros(0), np.zeros(0), 0.0)]
    # Coefficients settle on recent history, which bounds the cost. Rare events need all of it.
    members: list[Member] = [*_top_down(series, seasons, adjustment)]
    families, scales = _families(seasons), 2
    if members:
        # The structural model carries the year and the growth, and leaves less to search for.
        seasons = tuple(period for period in seasons if period <= members[0].warmup)
        families, scales = _weekly_families(_lags(seasons), noisy=series.near_zero), 1
    members += [*_profiles(series, seasons), *_thetas(series, seasons, index)]
    window = len(series) if series.regressors else max(1000, round(10 * max(seasons, default=1)))
    start = int(np.flatnonzero(~np.isnan(series.values))[-window:][0])
    first, *others = _powers(series, seasons, start)[:scales]
    # A short series' errors cannot tell the families apart, so a test decides on the trend.
    trending = not seasons and len(series.seen) < FEWEST_TO_TRANSFORM and _kpss(series.seen) > KPSS
    for family in families:
        if (trending and family.trend != (1,)) or len(series.seen) < family.fewest:
            continue
        shapes = [Orders(order, family.seasonal, family.profile) for order in family.orders]
        fits = [_fit(series, start, orders, family, first, orders.guess()) for orders in shapes]
        if fitted := [fit for fit in fits if fit]:
            best = min(fitted, key=lambda fit: fit[1].aicc)[0]
            again = [_fit(series, start, best.orders, family, p, best.point) for p in others]
            members += [best, *(fit[0] for fit in again if fit)]
    return members


def _kpss(values: Floats) -> float:
    """Give Kwiatkowski, Phillips, Schmidt and Shin's (1992) statistic, at one lag."""
    errors = values - values.mean()
    sums = errors.cumsum()
    return float(sums @ sums / len(values) / (errors @ errors + errors[1:] @ errors[:-1]))


def _lags(seasons: tuple[float, ...]) -> list[int]:
    """Return the shortest period, and the longest that is a whole number of its cycles."""
    lags = [round(period) for period in seasons if period <= _LONGEST_PERIOD]
    return lags[:1] + [lag for lag in lags[1:] if lag % lags[0] == 0 and lag in seasons][-1:]


def _profiles(series: Series, seasons: tuple[float, ...]) -> list[PooledProfile]:
    match _lags(seasons):
        case [day, week] if day < week <= MOST_DAYS * day and not series.regressors:
            profiles = [PooledProfile(day, week, steps) for steps in (max(day // 4, 1), day, week)]
            return [profile for profile in profiles if profile.takes(series)]
    return []


def _top_down(series: Series, seasons: tuple[float, ...], adjustment: Adjustment) -> list[TopDown]:
    days, model = adjustment.days, adjustment.model
    if not (days and model) or days.size * days.week not in seasons or series.regressors:
        return []
    return [TopDown(model, days, weeks) for weeks in (WEEKS if days.size > 1 else WEEKS[:1])]


def _thetas(series: Series, seasons: tuple[float, ...], index: Floats | None) -> list[Theta]:
    if series.regressors:
        return []
    lags, positive = _lags(seasons), series.seen.min() >= 0
    indices = [] if lags and lags[0] > 12 else [np.ones(1)]
    indices += [seasonal_index(series.values, lags[0])] if len(lags) == 1 and positive else []
    thetas = [Theta.fit(series, one) for one in indices]
    return thetas + ([Theta.fit(series, index, borrowed=True)] if index is not None else [])


def _families(seasons: tuple[float, ...]) -> Iterator[Family]:
    lags = _lags(seasons)
    nested, loose = lags[1:], [period for period in seasons if round(period) not in lags]
    waves = tuple((float(p), min(6, int(p - 1) // 2)) for p in loose if p >= 3)
    if not nested:
        yield from _plain_families()
    if lags:
        families = list(_seasonal_families(lags[0]))
        yield from families
        if waves:
            yield from (replace(family, waves=waves) for family in families[:4])
    if nested:
        yield from _double_families(lags[0], nested[0])
        yield Family(_STATIONARY[:1], ((1, 0, 0, lags[0]),), profile=nested[0])
    elif seasons and seasons[0] > 12:
        smooth = ((float(seasons[0]), 6), *(wave for wave in waves if wave[0] != seasons[0]))
        yield from (replace(family, waves=smooth) for family in _plain_families())


def _plain_families() -> Iterator[Family]:
    yield Family(_STATIONARY, trend=(0,))
    yield Family(_INTEGRATED)
    yield Family((*_SMOOTHING, _WALK), trend=(1,))
    # Holt's method, whose slope changes.
    yield Family(((0, 2, 2),), fewest=FEWEST_TO_TRANSFORM)


def _seasonal_families(s: int) -> Iterator[Family]:
    stationary = _STATIONARY if s < 100 else _STATIONARY[:1]
    yield Family(stationary, ((1, 1, 1, s),))
    yield Family(stationary, profile=s)
    yield Family(_SMOOTHING, profile=s)
    yield Family(_SMOOTHING, profile=s, trend=(1,))
    yield Family(_SMOOTHING, ((0, 1, 1, s),))
    yield Family(((0, 0, 0),), ((1, 1, 1, s),))
    yield Family(((1, 0, 1),), ((0, 1, 1, s),), trend=(1,))
    yield Family(_SMOOTHING, ((1, 0, 1, s),))


def _double_families(short: int, long: int) -> Iterator[Family]:
    orders = _STATIONARY[:1]
    yield Family(orders, ((1, 1, 1, short), (1, 0, 1, long)))
    yield Family(orders, ((1, 0, 0, short), (0, 1, 1, long)))
    yield Family(orders, ((0, 1, 1, short), (0, 1, 1, long)))


def _weekly_families(lags: list[int], *, noisy: bool) -> Iterator[Family]:
    """Give the few families that add to a top-down model, on the benchmarks' real series."""
    short, smoothed = lags[0], ((1, 1, 1, lags[0]),)
    yield Family(_STATIONARY[:1], smoothed)
    if len(lags) == 1:
        yield Family(_STATIONARY[1:2], trend=(0,))
        yield Family(_STATIONARY[1:2], profile=short)
        yield Family(((0, 0, 0),), smoothed)
        return
    yield from _double_families(*lags)
    if not noisy:
        yield Family(((0, 0, 0),), smoothed)
        yield Family(((1, 0, 1),), ((0, 1, 1, short),), trend=(1,))


def _powers(series: Series, seasons: tuple[float, ...], start: int) -> list[float]:
    """Choose transforms by Box and Cox's likelihood under a pilot model, the best first."""
    if series.seen.min() < 0 or len(series.seen) < (12 if seasons else FEWEST_TO_TRANSFORM):
        return [1.0]
    if series.near_zero:
        return [0.5, 1.0]
    lag = round(seasons[0]) if seasons and seasons[0] <= _LONGEST_PERIOD else 0
    orders, scores = Orders((0, 1, 1), profile=lag), {}
    logs = np.nanmean(np.log(series.values[start + lag + 1 :]))
    for power in (0.0, 0.5, 1.0):
        if fitted := _fit(series, start, orders, Family(()), power, orders.guess()):
            slope = np.log(power or 1) + (power - 1) * logs
            scores[power] = fitted[1].loglik + len(fitted[1].residuals) * slope
    return sorted(scores, key=lambda power: -scores[power])[:2] or [1.0]


def _fit(
    series: Series, start: int, orders: Orders, family: Family, power: float, guess: Floats
) -> tuple[RegArima, LikelihoodFit] | None:
    """Fit one model on the steps from ``start``, unless they are too few for it."""
    values, warmup = transform(series.values[start:], power), len(orders.delta) - 1
    names = [name for name in series.regressors if _survives(series, name, orders)]
    design = DesignMatrix(family.trend, family.waves, tuple(names))
    rows = design.rows(series, start, len(series))
    spare = np.count_nonzero(~np.isnan(values[warmup:]))
    if spare < max(3 * (orders.size + len(rows)), 3, warmup // 4):
        return None
    data = np.vstack([fill_start(values, orders, len(values)), rows])
    likelihood = SarimaLikelihood(orders, data, exact=False)
    fit = likelihood.maximise(guess, tolerance=max(0.05, _GAIN_A_VALUE * spare), steps=20)
    if not np.isfinite(fit.loglik):
        return None
    return RegArima(orders, design, power, fit.point, fit.slopes, fit.variance), fit


def _survives(series: Series, name: str, orders: Orders) -> bool:
    """Tell whether anything of a regressor is left after differencing."""
    column = np.nan_to_num(series.regressors[name][: len(series)])
    left = multiply(orders.delta, column, len(column))[len(orders.delta) - 1 :]
    return bool(len(left) and np.ptp(left) > 1e-9 * np.abs(column).max())
