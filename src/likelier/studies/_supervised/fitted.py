"""What a classification and a regression share: the model, and the columns that it leans on."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from likelier.core import Block, Result, Section, Sentence, Table
from likelier.evaluation import Assessment, MetricInterval, RegressionAssessment
from likelier.tables import Loaded

from . import _text
from .learners import DeclaredLearner

if TYPE_CHECKING:
    from likelier.classifiers import TableModel


# A column is named if it has this share of all the importance, and its interval is above zero.
_LEAST_SHARE = 0.05
_MOST_NAMED = 5
_MOST_LISTED = 15


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FittedTarget(Result):
    """A model of one column of a table.

    Attributes:
        target: The column that is predicted.
        importance_intervals: Each column's importance on held-out rows, the largest first.
    """

    target: str
    importance_intervals: dict[str, MetricInterval]
    _fitted: "TableModel"
    _table: str

    @property
    def importances(self) -> dict[str, float]:
        """Each column's importance, the largest first."""
        return {name: found.estimate for name, found in self.importance_intervals.items()}

    def _section(
        self, assessed: Section, findings: Sequence[str], blocks: Sequence[Block]
    ) -> Section:
        """Lead with some findings, and put the assessment's others after its charts."""
        title = f"Predicting {self.target} in {self._table}"
        rest = [line for line in assessed.findings if line not in findings]
        return Section(
            title, findings, [*blocks, *assessed.blocks, *rest], self.notes, assessed.stats
        )

    def _what_matters(self, beats_baseline: bool) -> Sentence:
        shares = self._shares()
        least = min(_LEAST_SHARE, max(shares.values()))
        clear = (name for name, found in self.importance_intervals.items() if found.low > 0)
        names = [name for name in clear if beats_baseline and shares[name] >= least]
        return _text.what_matters(self.target, names[:_MOST_NAMED])

    def _importance_tables(self, unit: str, spec: str, caption: str) -> list[Table]:
        shares, header = self._shares(), ("Column", unit, "Low", "High", "Share")
        rows = [(name, *astuple(x), shares[name]) for name, x in self.importance_intervals.items()]
        formats = dict.fromkeys(header[1:4], spec) | {"Share": ".0%"}
        top = Table(
            "Columns that matter", header, rows[:_MOST_LISTED], formats, caption, "Share", lead=True
        )
        everything = replace(top, title="All columns", rows=rows, detail=True, lead=False)
        return [top, everything] if len(rows) > _MOST_LISTED else [top]

    def _shares(self) -> dict[str, float]:
        total = sum(max(x, 0) for x in self.importances.values())
        return {name: x / total if x > 0 else 0.0 for name, x in self.importances.items()}


def held_out_terms(learner: DeclaredLearner, rows: Any, targets: Any) -> Any:
    """Give a fold's terms, whose means over all folds are the importances."""
    from likelier.classifiers import importance_terms

    return importance_terms(learner.model, rows, targets)


def result_fields(
    table: Loaded,
    target: str,
    assessment: Assessment | RegressionAssessment,
    importances: Sequence[MetricInterval],
) -> dict[str, Any]:
    """Gather the fields of a :class:`FittedTarget` from a cross-validation."""
    from likelier.classifiers import varying_dates

    fitted: TableModel = assessment.model.model
    fitted.target_ = target
    named = zip(fitted.feature_names_in_, importances, strict=True)
    dates = varying_dates(table.frame) if fitted.saved_kind != "naive-bayes" else ()
    shuffled: list[str] = [_text.dates_shuffled(dates)] if dates else []
    return {
        "target": target,
        "assessment": replace(assessment, _model=partial(_estimator, fitted)),
        "importance_intervals": dict(sorted(named, key=lambda item: (-item[1].estimate, item[0]))),
        "notes": (*assessment.notes, *fitted.notes_, *shuffled),
        "_fitted": fitted,
        "_table": table.file_name,
    }


def _estimator(fitted: "TableModel") -> Any:
    from likelier.classifiers import as_estimator

    return as_estimator(fitted)
