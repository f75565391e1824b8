"""Assessing predicted numbers, or a learner of them by cross-validation."""

from dataclasses import astuple, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from likelier.core import Chart, Figure, Section, Table, check_fraction
from likelier.tables import TableLike

from .._inputs import ColumnLike, Floats, Indices, as_series, read_numbers, read_true_numbers
from .._intervals.means import MetricInterval, SamplingDesign
from .._resampling.cross_validation import cross_validate
from .._resampling.task import Learner, read_task
from .._titled import Titled
from . import _plot, _text
from .classifier import RowTerms

_MOST_POINTS = 1000
_BANDS = 5


@dataclass(frozen=True, eq=False, repr=False)
class RegressionAssessment(Titled):
    """How far a model's numbers are from the truth on held-out rows, against a baseline.

    Attributes:
        rmse: The root of the mean squared error, with its interval.
        mae: The mean absolute error.
        r_squared: The share of the truth's variance that the model accounts for.
        baseline_rmse: The RMSE of always answering with the mean.
        baseline_mae: The MAE of always answering with the median.
        coverage: The share of rows inside their predictive interval of this ``level``; ``None``
            for a model without ``predict_interval``.
        interval_width: The median width of those intervals.
        training_rmse: The RMSE of ``model`` on the rows that it was fitted to.
        folds: How many folds were used; ``None`` for given predictions.
        split: "stratified", "grouped" or "time-ordered"; ``None`` for given predictions.
    """

    rows: int
    rmse: MetricInterval
    mae: MetricInterval
    r_squared: MetricInterval
    baseline_rmse: float
    baseline_mae: float
    level: float
    _truth: Floats
    _predicted: Floats
    coverage: float | None = None
    interval_width: float | None = None
    training_rmse: float | None = None
    folds: int | None = None
    split: str | None = None
    _model: Any = None  # or a partial that gives it, where that takes a slow import

    @cached_property
    def model(self) -> Any:
        """The learner fitted to all rows; ``None`` for given predictions."""
        return self._model() if isinstance(self._model, partial) else self._model

    @property
    def beats_baseline(self) -> bool:
        """Whether it accounts for more of the variance than chance could explain."""
        return self.r_squared.low > 0

    def plot(self) -> Chart:
        """Draw the truth against the prediction, for at most 1,000 rows."""
        shown = np.random.default_rng(0).permutation(self.rows)[:_MOST_POINTS]
        return _plot.scatter(self._predicted[shown].tolist(), self._truth[shown].tolist())

    def summary(self) -> Section:
        """State the size of the errors, and hold it against the baseline."""
        mae, explained, held_out = self.mae, self.r_squared, self.folds is not None
        verdict = (
            _text.beats_mean(held_out)
            if self.beats_baseline
            else _text.no_lead("with the mean", held_out, explained.estimate > 0)
        )
        subject = _text.measured("The average miss (mean absolute error)", self.split, self.folds)
        method = [
            _text.mean_error(subject, mae.estimate, mae.low, mae.high, self.level),
            _text.baseline_rmse(self.rmse.estimate, self.baseline_rmse),
        ]
        stats = _text.mae_stats(mae, self.level, self.baseline_mae)
        stats.append(_text.r_squared_stat(explained.estimate, explained.low, explained.high))
        if self.coverage is not None and self.interval_width is not None:
            method.append(_text.coverage(self.level, self.coverage, self.interval_width))
            stats.append(_text.interval_stat(self.level, self.coverage, self.interval_width))
        if self.training_rmse is not None:
            method.append(_text.training_rmse(self.training_rmse))
        caption = _text.scatter_caption(min(self.rows, _MOST_POINTS), self.rows, held_out)
        chart = Figure("Actual against predicted", self.plot, caption, lead=True)
        chapters = [
            Section("Where it errs", blocks=[chart, self._by_size()]),
            Section(_text.METHOD, method),
        ]
        title = self._title or "How good the predictions are"
        return Section(title, [verdict], chapters, self.notes, stats)

    def _by_size(self) -> Table:
        edges = np.quantile(self._predicted, np.arange(1, _BANDS) / _BANDS)
        bands, rows = edges.searchsorted(self._predicted), []
        for inside in (bands == band for band in np.unique(bands)):
            said, truth = self._predicted[inside], self._truth[inside]
            means = (float(x.mean()) for x in (said, truth, np.abs(truth - said)))
            rows.append((len(said), *means))
        columns = ("Rows", "Mean predicted", "Mean actual", "Average miss")
        return Table("By size of prediction", columns, rows, caption=_text.BY_SIZE)


def assess_numbers(
    truth: ColumnLike, predicted: ColumnLike, *, level: float = 0.95
) -> RegressionAssessment:
    """Assess a model by the numbers that it predicts for rows that it was not trained on.

    Args:
        truth: Each row's value. Rows without one are left out.
        predicted: The model's answers.
        level: The confidence of the intervals.

    Example:
        >>> found = assess_numbers([10, 20, 30, 40], [12, 18, 30, 44])
        >>> found.mae.estimate, round(found.r_squared.estimate, 3)
        (2.0, 0.952)
    """
    check_fraction(level, "The level")
    known = read_true_numbers(as_series(truth, "the truth"), "the truth")
    said = read_numbers(known.known, predicted, "the prediction")
    found = _assessment(known.values, said, SamplingDesign(np.arange(len(said)), level))
    return replace(found, notes=known.notes)


def assess_regressor(
    learner: Learner,
    X: TableLike,
    y: ColumnLike,
    *,
    folds: int = 10,
    groups: ColumnLike = None,
    times: ColumnLike = None,
    level: float = 0.95,
    seed: int = 0,
) -> RegressionAssessment:
    """Do as :func:`assess_learner`, for a learner of numbers. Folds are stratified by decile.

    Example:
        >>> from sklearn.datasets import load_diabetes
        >>> from sklearn.linear_model import LinearRegression
        >>> found = assess_regressor(LinearRegression(), *load_diabetes(return_X_y=True))
        >>> found.rmse.high < found.baseline_rmse
        True
    """
    return cross_validate_regressor(learner, X, y, folds, level, seed, groups, times)[0]


def cross_validate_regressor(
    learner: Learner,
    X: TableLike,
    y: ColumnLike,
    folds: int,
    level: float,
    seed: int,
    groups: ColumnLike = None,
    times: ColumnLike = None,
    terms: RowTerms | None = None,
) -> tuple[RegressionAssessment, list[MetricInterval]]:
    """Do as :func:`assess_regressor`, and also average some ``terms`` of the held-out rows."""
    check_fraction(level, "The level")
    task = read_task(X, y, read_true_numbers, groups, times)

    def test(model: Learner, rows: Indices) -> tuple[Floats, Floats, Floats]:
        features, bounds, more = task.examples.rows(rows), np.empty((0, 2)), np.empty((0, 0))
        if hasattr(model, "predict_interval"):
            bounds = np.column_stack(model.predict_interval(features, level=level))
        if terms:
            more = terms(model, features, task.actual[rows])
        return task.predict(model, rows), bounds, more

    run = cross_validate(learner, task, test, folds, seed)
    predicted, bounds, more = map(np.concatenate, zip(*run.answers, strict=True))
    actual, design = task.actual[run.plan.tested], SamplingDesign.of(run.plan, level)
    found = replace(
        _assessment(actual, predicted, design),
        training_rmse=float(np.sqrt(np.mean((run.fitted - task.actual) ** 2))),
        folds=len(run.answers),
        split=run.plan.kind,
        _model=run.model,
        notes=run.notes,
    )
    if len(bounds):
        low, high = bounds.T
        covered = float(np.mean((low <= actual) & (actual <= high)))
        found = replace(found, coverage=covered, interval_width=float(np.median(high - low)))
    return found, [design.mean(column) for column in more.T]


def _assessment(truth: Floats, predicted: Floats, design: SamplingDesign) -> RegressionAssessment:
    # Errors are in standard deviations until the end, so that no unit overflows their squares.
    spread = float(truth.std()) or 1.0
    errors, deviations = (truth - predicted) / spread, (truth - truth.mean()) / spread
    unexplained = np.mean(errors**2)
    # A ratio of two means, made a mean of terms by the delta method.
    explained = design.mean(1 - unexplained - (errors**2 - unexplained * deviations**2))
    rmse, mae = design.positive_mean(errors**2, power=0.5), design.positive_mean(np.abs(errors))
    return RegressionAssessment(
        rows=len(truth),
        rmse=MetricInterval(*(x * spread for x in astuple(rmse))),
        mae=MetricInterval(*(x * spread for x in astuple(mae))),
        r_squared=replace(explained, high=min(explained.high, 1.0)),
        baseline_rmse=float(truth.std()),
        baseline_mae=float(np.abs(truth - np.median(truth)).mean()),
        level=design.level,
        _truth=truth,
        _predicted=predicted,
    )
