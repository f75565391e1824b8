"""The automatic forecast of one series."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from likelier.core import (
    Block,
    LikelierError,
    Section,
    Stat,
    Table,
    checked_seed,
    option,
    percent,
    plain,
    rounded,
)

from . import _text
from ._backtest.rolling import trial
from ._backtest.scores import MODEL, Backtest
from ._calendar._text import holidays_ahead, special_days
from ._calendar.account import calendar_notes, days_ahead
from ._calendar.adjustment import DayEffect
from ._ensemble.member import Member
from ._ensemble.search import KINDS
from ._format1 import BoxCox, migrate_forecast
from ._input.opening_hours import unread
from ._input.outliers import without_outliers
from ._input.reading import read_more
from ._input.schema import TableSchema
from ._input.seasons import Seasons, checked_seasons, choose_seasons
from ._input.series import Series
from ._intervals.copula import Copula
from ._intervals.distributions import LocationScale
from ._method import Context, Method
from ._periods import period_table
from ._prediction import Prediction
from ._sarima.regression import RegArima

_MARGINALS: dict[str, Any] = {cls.kind: cls for cls in (LocationScale, BoxCox)}


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Prediction):
    """The coming values of one series, from a mix of models.

    Attributes:
        seasons: The periods in use, in steps.
        models: The weight of each model, by its name in textbook notation.
    """

    saved_kind: ClassVar[str] = "forecast"
    migrations: ClassVar = {1: migrate_forecast}

    seasons: tuple[float, ...]
    models: Mapping[str, float]
    _members: Sequence[Member]
    _context: Context
    _special: tuple[DayEffect, ...]
    _schema: TableSchema | None

    @classmethod
    def fit(
        cls, series: Series, seasons: Seasons, horizon: int, context: Context, seed: int
    ) -> Self:
        """Choose models for a series, and forecast with them."""
        series.check_future(horizon)
        series, notes = without_outliers(series, context.holidays)
        periods, guesses = choose_seasons(series, seasons)
        adjustment = context.adjustment(series, periods, len(series) + horizon)
        method = Method.fit(series, periods, horizon, adjustment, context.index)
        regressions = [one for one in method.ensemble.members if isinstance(one, RegArima)]
        used = {name for one in regressions for name in one.design.regressors}
        unused = [_text.regressor_left_out(name) for name in series.regressors if name not in used]
        return cls._of(series, method, horizon, context, seed, [*notes, *guesses, *unused])

    @classmethod
    def _of(
        cls,
        series: Series,
        method: Method,
        horizon: int,
        context: Context,
        seed: int,
        notes: list[str],
    ) -> Self:
        if unread(series, horizon).all():
            raise LikelierError(
                f"The next {series.grid.span(horizon)} of {series.name} fall at times when the "
                f"history has no values. Give a longer {option('horizon')}."
            )
        (forecast,) = method.rolling(series, np.array([len(series)]), horizon)
        members, found = method.ensemble.members, method.calibrated(series, forecast)
        weights: dict[str, float] = {}
        for member, weight in zip(members, forecast.weights.tolist(), strict=True):
            weights[str(member)] = weights.get(str(member), 0) + weight
        notes = [*notes, *calendar_notes(method.adjustment, series, context.holidays)]
        if np.ptp(series.seen) == 0:
            notes.append(_text.never_varies())
        elif (found.marginals.deviation <= 1e-9 * np.ptp(series.seen))[found.is_open].all():
            notes += [_text.no_width()] * bool(found.is_open.any())
        return cls(
            series,
            found.marginals,
            found.copula,
            seed,
            seasons=method.ensemble.seasons,
            models=dict(sorted(weights.items(), key=lambda item: -item[1])),
            _members=members,
            _context=context,
            _special=days_ahead(method.adjustment, series),
            _schema=None,
            notes=tuple(notes),
        )

    @cached_property
    def backtest(self) -> Backtest | None:
        """How the method did on the series' end against two baselines; ``None`` if too short."""
        return trial(self._series, self.seasons, self.horizon, Context(self._context.holidays))

    def update(self, y: Any, *, horizon: int | None = None, regressors: Any = None) -> Self:
        """Forecast again after new values, with the same models. Holidays are learnt anew.

        Args:
            y: The values that come next, or a table like the first, which may overlap it.
            horizon: The steps to forecast; by default, as many as before.
            regressors: Their values from the first new step on, unless the table holds them.
        """
        given = read_more(y, regressors, {"": self._series}, self._schema, self._context.holidays)
        return self.continued(given.series[""], horizon, given.notes)

    def continued(self, series: Series, horizon: int | None, notes: list[str]) -> Self:
        """Forecast a longer version of the series."""
        horizon, context = self.horizon if horizon is None else horizon, self._context
        series.check_future(horizon)
        series, outliers = without_outliers(series, context.holidays)
        adjustment = context.adjustment(series, self.seasons, len(series) + horizon)
        adjusted, notes = adjustment.applied(series), [*notes, *outliers]
        if members := [member for member in self._members if member.takes(adjusted)]:
            method = Method.of(members, self.seasons, adjustment)
        else:
            method = Method.fit(series, self.seasons, horizon, adjustment)
            notes.append(_text.refitted())
        found = self._of(series, method, horizon, context, self._seed, notes)
        return replace(found, _schema=self._schema)

    def summary(self) -> Section:
        """Say what to expect in all and at the peak, and how the method fared against baselines."""
        series, tried, (at, peak) = self._series, self.backtest, self._peak()
        total = self._figure(levels=series.levels)
        grid, earlier = series.grid, self._earlier(self._period)
        span, when = self._stretch(len(series)), grid.label(len(series) + at)
        when = when if self._schema or grid.unit != "number" else f"position {when}"
        span += ", at the times that are read" * bool(np.isnan(self.mean).any())
        whole, round_peak = series.whole and total.mean >= 10, series.whole and peak.mean >= 10
        findings: list[str] = [
            _text.total_ahead(span, total, whole=whole, averaged=series.levels),
            *([_text.against_earlier(total, earlier)] if earlier else []),
            *[_text.peak_ahead(when, peak, grid.noun, whole=round_peak)] * (self.horizon > 1),
            *holidays_ahead(self._special),
            *(tried._findings() if tried else [_text.untested()]),
        ]
        stats = [
            Stat(
                f"{'Average' if series.levels else 'Total'} of {grid.span(self.horizon)}",
                total.figures(whole=whole)[0],
                f"modelled; 95% interval {total.bounds(whole=whole)}",
            ),
            Stat(f"Highest {grid.noun}", peak.figures(whole=round_peak)[0], f"modelled; {when}"),
        ][: 1 + (self.horizon > 1)]
        if tried:
            miss, share = tried.scores.filter(method=MODEL)["mae"].item(), tried._share(MODEL)
            figure = rounded(miss) if share is None else percent(share)
            stats.append(
                Stat(f"Usual miss of {_text.each(grid.noun)}", figure, "measured in trials")
            )
        periods = None if series.levels else period_table(self, "Expected", f"Highest {grid.noun}")
        rows = list(self.models.items())
        blocks: list[Block | None] = [
            self._chart(series.name),
            periods,
            special_days(self._special) if self._special else None,
            self._steps(detail=periods is not None),
            *(tried.blocks() if tried else ()),
            Table(
                "Models", ("Model", "Weight"), rows, {"Weight": ".0%"}, bars="Weight", detail=True
            ),
        ]
        shown = [block for block in blocks if block]
        return Section(f"Forecast of {series.name}", findings, shown, self.notes, stats)

    @property
    def _period(self) -> int:
        """The longest whole season, by which like stretches of the past lie apart."""
        whole = [round(x) for x in self.seasons if x % 1 == 0 or len(self.seasons) == 1]
        return max(whole, default=1)

    def to_dict(self) -> dict[str, Any]:
        """Return the forecast, its total, its models and its backtest as JSON-ready data."""
        return self._as_dict(self.backtest)

    def _as_dict(self, backtest: Backtest | None) -> dict[str, Any]:
        special = [one._asdict() for one in self._special]
        more = {"total": self._total()._asdict(), "holidays": special, "backtest": backtest}
        return super().to_dict() | dict(plain(more))

    def to_state(self) -> dict[str, Any]:
        """Return the models, their series and the forecast's distribution as strict JSON."""
        return {
            "series": self._series.to_state(),
            "layout": self._schema and self._schema.to_state(),
            "seasons": list(self.seasons),
            "models": [{"kind": one.kind, **one.to_state()} for one in self._members],
            "weights": dict(self.models),
            "context": self._context.to_state(),
            "special": plain(self._special),
            "averaged": self._series.averaged,
            "marginals": {"kind": self._marginals.kind, **self._marginals.to_state()},
            "copula": self._copula.to_state(),
            "seed": self._seed,
            "notes": list(self.notes),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a saved forecast."""
        series, seasons = Series.from_state(state["series"]), checked_seasons(state["seasons"])
        series = replace(series, averaged=bool(state["averaged"]))
        members = [KINDS[one["kind"]].from_state(one, series) for one in state["models"]]
        marginals = _MARGINALS[state["marginals"]["kind"]].from_state(state["marginals"])
        copula = Copula.from_state(state["copula"])
        series.check_future(len(marginals.mean))
        if not members or max(seasons, default=0) > len(series):
            raise LikelierError("its models or seasons do not fit its series")
        if len(copula.response) != len(marginals.mean):
            raise LikelierError("its copula does not fit its horizon")
        return cls(
            series,
            marginals,
            copula,
            checked_seed(state["seed"]),
            seasons=seasons,
            models={str(name): float(weight) for name, weight in state["weights"].items()},
            _members=members,
            _context=Context.from_state(state["context"]),
            _special=tuple(
                DayEffect(date.fromisoformat(x), *rest) for x, *rest in state["special"]
            ),
            _schema=state["layout"] and TableSchema.from_state(state["layout"]),
            notes=tuple(map(str, state["notes"])),
        )
