"""Learning to predict a column of numbers, and saying how well that works."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from likelier.core import Chart, LikelierError, Section, choose, counted, plain
from likelier.evaluation import RegressionAssessment, cross_validate_regressor
from likelier.tables import TableLike, load_table

from . import _text
from .fitted import FittedTarget, held_out_terms, result_fields
from .learners import DeclaredLearner, named_learner
from .target import in_content_order, with_numbers

if TYPE_CHECKING:
    from likelier.classifiers import BayesRegressor

_FEWEST_ROWS = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Regression(FittedTarget):
    """A fitted regressor, how far to trust it, and the columns that it leans on.

    An importance is the share of the target's variance that a column accounts for.

    Attributes:
        assessment: Its cross-validated errors, and how often its intervals held.
    """

    assessment: RegressionAssessment

    @property
    def model(self) -> "BayesRegressor":
        """The regressor, fitted to all rows of known value."""
        model: BayesRegressor = self.assessment.model
        return model

    def plot(self) -> Chart:
        """Draw the true values against the predictions for held-out rows."""
        return self.assessment.plot()

    def summary(self) -> Section:
        """State the errors against the baseline, and name the columns that matter."""
        ends = filter(None, (one.extremes(0) for one in self._breakdowns))
        blocks = [
            *self._breakdown_blocks(0),
            *self._importance_tables("Variance", "z.1%", _text.VARIANCE),
        ]
        findings = [_text.mean_differs(self.target, *pair) for pair in ends]
        return self._section(self.assessment.summary(), findings, blocks)

    def to_dict(self) -> dict[str, Any]:
        """Return the assessment's entries beside the target and the columns' importances."""
        return {
            "target": self.target,
            **self.assessment.to_dict(),
            "importances": plain(self.importances),
            "importance_intervals": plain(self.importance_intervals),
            "notes": plain(self.notes),
        }


def regress(
    table: TableLike,
    *,
    target: str,
    folds: int = 10,
    level: float = 0.95,
    seed: int = 0,
    query: str | None = None,
) -> Regression:
    """Learn to predict a column of numbers, and measure the error by cross-validation.

    Args:
        table: A path, a database or any data frame. Rows with a gap in the target are left out.
        target: The column of numbers. Durations are predicted in seconds.
        folds: How many folds.
        level: The confidence of the error bars, and the level of the predictive intervals that
            are checked.
        seed: Seeds the folds and the regressor.
        query: The SQL that selects the rows, if ``table`` names a database.

    Example:
        >>> from sklearn.datasets import load_diabetes
        >>> found = regress(load_diabetes(as_frame=True).frame, target="target", folds=3)
        >>> found.assessment.rmse.high < found.assessment.baseline_rmse
        True
    """
    learner, loaded = (
        named_learner("bayes", numbers=True, seed=seed),
        load_table(table, query=query),
    )
    target = choose(target, loaded.frame.columns, "column")
    rows = in_content_order(with_numbers(loaded, target), target)
    if 0 < (known := rows.frame[target].count()) < _FEWEST_ROWS:
        raise LikelierError(
            f"{target!r} has a value in only {counted(known, 'row')}. Measuring an error "
            f"takes at least {_FEWEST_ROWS}."
        )
    assessment, importances = cross_validate_regressor(
        DeclaredLearner(learner, loaded.declared),
        rows,
        target,
        folds,
        level,
        seed,
        terms=held_out_terms,
    )
    return Regression(**result_fields(rows, target, assessment, importances))
