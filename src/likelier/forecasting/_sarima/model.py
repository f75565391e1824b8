"""A SARIMA model of given orders, by exact maximum likelihood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl

from likelier.core import Chart, Figure, LikelierError, Result, Section, Table, checked_seed, plain

from .. import _plot, _text
from .._arrays import Floats
from .._input.reading import read, read_more
from .._input.schema import TableSchema
from .._input.series import Series, named_columns
from .._prediction import Prediction
from . import diagnostics
from .likelihood import LikelihoodFit, SarimaLikelihood
from .orders import Order, Orders, SeasonalOrder, checked_orders
from .regression import DesignMatrix, RegArima

_EXACT = 1e-11
_EDGE = 0.995
_ENOUGH = 5000


@dataclass(frozen=True, eq=False, repr=False)
class Sarima(Result):
    """A fitted regression with SARIMA errors."""

    saved_kind: ClassVar[str] = "sarima"

    _member: RegArima
    _series: Series
    _schema: TableSchema | None

    @property
    def name(self) -> str:
        """The model in textbook notation."""
        return str(self._member)

    @property
    def coefficients(self) -> dict[str, float]:
        """The estimates: ``ar1``, ``ma1``, ``sar1``, ``mean``, ``drift`` or a regressor's name."""
        member = self._member
        names = [("mean", "drift")[power] for power in member.design.trend]
        slopes = zip([*names, *member.design.regressors], member.slopes.tolist(), strict=True)
        return member.orders.coefficients(member.point) | dict(slopes)

    @cached_property
    def standard_errors(self) -> dict[str, float]:
        """The standard error of each coefficient; NaN where the likelihood has no clear peak."""
        errors = diagnostics.standard_errors(self._likelihood, self._member.point)
        return dict(zip(self.coefficients, errors.tolist(), strict=True))

    @property
    def variance(self) -> float:
        """The variance of the shocks."""
        return self._member.variance

    @property
    def loglik(self) -> float:
        """The exact log-likelihood of the differenced series."""
        return self._fit.loglik

    @property
    def aicc(self) -> float:
        """Akaike's criterion for small samples. It compares models of the same differencing."""
        return self._fit.aicc

    @property
    def residuals(self) -> Floats:
        """The one-step errors, scaled to the shocks' variance; NaN at gaps and the first steps."""
        residuals = np.full(len(self._series), np.nan)
        residuals[self._likelihood.counted] = self._fit.residuals
        return residuals

    @cached_property
    def ljung_box(self) -> diagnostics.LjungBox | None:
        """The ``lags``, ``statistic`` and ``p_value`` of the residuals' test, if it can be run."""
        orders = self._member.orders
        periods = [period for *_, period in orders.seasonal]
        return diagnostics.ljung_box(self.residuals, periods, orders.size)

    @cached_property
    def _likelihood(self) -> SarimaLikelihood:
        return _likelihood(self._member.orders, self._member.design, self._series, exact=True)

    @cached_property
    def _fit(self) -> LikelihoodFit:
        return self._likelihood.at(self._member.point, self._member.slopes)

    def forecast(self, horizon: int, *, regressors: Any = None, seed: int = 0) -> Prediction:
        """Forecast with the model's own Gaussian errors; ``regressors`` are their future values."""
        series = self._series.extended(np.zeros(0), named_columns(regressors), len(self._series))
        series.check_future(horizon)
        return Prediction(series, *self._member.exact(series, horizon), checked_seed(seed))

    def update(self, y: Any, *, regressors: Any = None) -> Self:
        """Take in the values that come next, and their regressors, keeping the coefficients."""
        given = read_more(y, regressors, {"": self._series}, self._schema)
        return replace(self, _series=given.series[""], notes=tuple(given.notes))

    def summary(self) -> Section:
        """Give the estimates, and say whether the residuals look like noise."""
        findings = [
            _text.sarima_fit(self.loglik, self.aicc, len(self._fit.residuals), self.variance)
        ]
        if test := self.ljung_box:
            findings.append(_text.residuals(test.lags, test.p_value))
        rows = [(name, x, self.standard_errors[name]) for name, x in self.coefficients.items()]
        table = Table("Coefficients", ("Term", "Estimate", "Standard error"), rows)
        chart = Figure("Autocorrelation of the residuals", self.plot)
        return Section(self.name, findings, [table, chart], self.notes)

    def plot(self) -> Chart:
        """Draw the residuals' autocorrelations."""
        lags = self.ljung_box.lags if self.ljung_box else 1
        found = diagnostics.autocorrelations(self.residuals, lags)
        frame = pl.DataFrame({"lag": range(1, lags + 1), "correlation": found})
        return _plot.correlogram(frame, 1.96 / len(self._fit.residuals) ** 0.5)

    def to_dict(self) -> dict[str, Any]:
        """Return the estimates and the checks as JSON-ready data."""
        names = ("name", "coefficients", "standard_errors", "variance", "loglik", "aicc", "notes")
        test = self.ljung_box and self.ljung_box._asdict()
        return {name: plain(getattr(self, name)) for name in names} | {"ljung_box": plain(test)}

    def to_state(self) -> dict[str, Any]:
        """Return the model and its series as strict JSON."""
        return {
            "member": self._member.to_state(),
            "series": self._series.to_state(),
            "layout": self._schema and self._schema.to_state(),
            "notes": list(self.notes),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a saved model."""
        series = Series.from_state(state["series"])
        member, schema = RegArima.from_state(state["member"], series), state["layout"]
        notes = tuple(map(str, state["notes"]))
        return cls(member, series, schema and TableSchema.from_state(schema), notes=notes)


def fit_sarima(
    y: Any,
    *,
    order: Order = (0, 0, 0),
    seasonal_order: SeasonalOrder | Sequence[SeasonalOrder] | None = None,
    constant: bool | None = None,
    regressors: Any = None,
) -> Sarima:
    """Fit a SARIMA model by exact maximum likelihood.

    Args:
        y: Numbers in order with NaN for a gap, or a pandas series or table with times.
        order: (p, d, q).
        seasonal_order: (P, D, Q, period), or a list of them.
        constant: Whether to fit a mean, or with one difference a drift. By default only a model
            without differences has one.
        regressors: A mapping from names to values, a frame or a matrix.

    Example:
        >>> import numpy as np
        >>> noise = np.random.default_rng(0).normal(size=2001)
        >>> model = fit_sarima(10 + noise[1:] + 0.5 * noise[:-1], order=(0, 0, 1))
        >>> {name: round(value, 1) for name, value in model.coefficients.items()}
        {'ma1': 0.5, 'mean': 10.0}
    """
    orders, given = checked_orders(order, seasonal_order), read(y, regressors)
    series, differences = given.series[""], len(orders.differences)
    if constant and differences > 1:
        raise LikelierError(f"The differences of {orders} remove a drift. Leave out constant=True.")
    trend = (differences,) if constant or (constant is None and not differences) else ()
    design = DesignMatrix(trend, regressors=tuple(series.regressors))
    _check_size(orders, design, series)
    fit = _maximise(orders, design, series)
    notes = list(given.notes)
    if np.sqrt(fit.variance) <= _EXACT * np.abs(series.seen).max():
        notes.append(_text.exact_fit())
    elif (np.abs(np.tanh(fit.point)) > _EDGE).any():
        notes.append(_text.unit_root())
    member = RegArima(orders, design, 1.0, fit.point, fit.slopes, fit.variance)
    return Sarima(member, series, given.schema, notes=tuple(notes))


def _likelihood(
    orders: Orders, design: DesignMatrix, series: Series, *, exact: bool
) -> SarimaLikelihood:
    data = np.vstack([series.values, design.rows(series, 0, len(series))])
    return SarimaLikelihood(orders, data, exact=exact)


def _check_size(orders: Orders, design: DesignMatrix, series: Series) -> None:
    """Refuse a model that has more to learn than the series can teach."""
    columns = len(design.trend) + len(design.regressors)
    needed = len(orders.delta) + orders.size + columns + 1
    if len(series.seen) < needed:
        raise LikelierError(
            f"{orders} needs at least {needed:,} values, but there are {len(series.seen):,}. "
            "Give lower orders, or let forecast() choose."
        )
    white = _likelihood(orders, design, series, exact=True).whiten(np.zeros(orders.size))[0][1:]
    sizes = np.abs(design.rows(series, 0, len(series))).max(axis=1, initial=1e-300, keepdims=True)
    for at, name in enumerate(design.regressors, len(design.trend) + 1):
        if np.linalg.matrix_rank((white / sizes)[:at], tol=1e-7) < at:
            raise LikelierError(
                f"The regressor {name!r} adds nothing to the constant, the differences and the "
                "other regressors, so its effect cannot be told. Leave it out."
            )


def _maximise(orders: Orders, design: DesignMatrix, series: Series) -> LikelihoodFit:
    """Climb from a few starts, since ARMA likelihoods can have several peaks."""
    exact = _likelihood(orders, design, series, exact=True)
    # The recent values are enough to tell which peak is highest.
    window = max(_ENOUGH, 20 * len(orders.delta))
    first = int(np.flatnonzero(~np.isnan(series.values))[-window:][0])
    recent = SarimaLikelihood(orders, exact.data[:, first:], exact=True)
    fits = [recent.maximise(start, tolerance=1e-2, steps=50) for start in orders.starts()]
    best = max(fits, key=lambda fit: fit.loglik)
    return exact.maximise(best.point, tolerance=1e-6, steps=200)
