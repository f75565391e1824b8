"""What a classification and a regression share: the model, and the columns that it leans on."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from likelier.core import Block, Figure, Result, Section, Table, as_text, listed
from likelier.evaluation import Assessment, MetricInterval, RegressionAssessment
from likelier.tables import Loaded

from . import _text
from ._plot import breakdown_chart
from .breakdown import Breakdown, breakdowns
from .learners import DeclaredLearner

if TYPE_CHECKING:
    from likelier.classifiers import TableModel


# A column is named if it has this share of all the importance, and its interval is above zero.
_LEAST_SHARE = 0.05
_MOST_NAMED = 5
_MOST_BROKEN_DOWN = 2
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
    _leading: Sequence[str]
    _breakdowns: Sequence[Breakdown]

    @property
    def importances(self) -> dict[str, float]:
        """Each column's importance, the largest first."""
        return {name: found.estimate for name, found in self.importance_intervals.items()}

    def __str__(self) -> str:
        page = self.summary()
        tables = [block for block in page.walk() if isinstance(block, Table) and block.lead]
        return as_text(replace(page, blocks=tables))

    def _section(
        self, assessed: Section, findings: Sequence[str], leaned_on: Sequence[Block]
    ) -> Section:
        """Put what the model leans on between the assessment's verdict and its chapters."""
        verdict, *rest = assessed.findings
        chapter = Section("What the model leans on", blocks=leaned_on)
        explained = {note for x in assessed.blocks if isinstance(x, Section) for note in x.notes}
        return Section(
            f"Predicting {self.target} in {self._table}",
            [verdict, _text.what_matters(self.target, self._leading), *findings, *rest],
            [chapter, *assessed.blocks],
            [note for note in self.notes if note not in explained],
            assessed.stats,
        )

    def _breakdown_blocks(self, at: int | None, *, drawn: bool = True) -> list[Block]:
        """Chart and list one of each group's means, or with ``None`` all of them."""
        if not (found := self._breakdowns):
            return []
        classes = found[0].classes
        positive = classes[at] if classes and at is not None else None
        title = _text.breakdown_title(self.target, positive, bool(classes))
        means = [f"Share of {name!r}" for name in classes] or [title]
        rows = [(x.column, g.label, g.rows, *g.means) for x in found for g in x.groups]
        formats = dict.fromkeys(means, ".0%") if classes else None
        heading = f"{title}, by {listed(x.column for x in found)}"
        columns = ("Column", "Value", "Rows", *means)
        table = Table(heading, columns, rows, formats, _text.BREAKDOWN, detail=True)
        draw = partial(breakdown_chart, found, at, title)
        return [*[Figure(heading, draw, _text.BREAKDOWN, lead=True)] * drawn, table]

    def _importance_tables(self, unit: str, spec: str, caption: str) -> list[Table]:
        shares, header = (
            _shares(self.importance_intervals),
            ("Column", "Share", unit, "Low", "High"),
        )
        rows = [(name, shares[name], *astuple(x)) for name, x in self.importance_intervals.items()]
        formats = dict.fromkeys(header[2:], spec) | {"Share": ".0%"}
        top = Table(
            "Columns that matter", header, rows[:_MOST_LISTED], formats, caption, "Share", lead=True
        )
        everything = replace(top, title="All columns", rows=rows, detail=True, lead=False)
        return [top, everything] if len(rows) > _MOST_LISTED else [top]


def _shares(importances: Mapping[str, MetricInterval]) -> dict[str, float]:
    gains = {name: max(found.estimate, 0) for name, found in importances.items()}
    total = sum(gains.values()) or 1.0
    return {name: gain / total for name, gain in gains.items()}


def _leading(importances: Mapping[str, MetricInterval]) -> list[str]:
    shares = _shares(importances)
    least = min(_LEAST_SHARE, max(shares.values()))
    return [n for n, x in importances.items() if x.low > 0 and shares[n] >= least][:_MOST_NAMED]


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
    ranked = dict(sorted(named, key=lambda item: (-item[1].estimate, item[0])))
    leading = _leading(ranked) if assessment.beats_baseline else []
    classes = assessment.classes if isinstance(assessment, Assessment) else ()
    dates = varying_dates(table.frame) if fitted.saved_kind != "naive-bayes" else ()
    shuffled: list[str] = [_text.dates_shuffled(dates)] if dates else []
    return {
        "target": target,
        "assessment": replace(assessment, _model=partial(_estimator, fitted)),
        "importance_intervals": ranked,
        "notes": (*assessment.notes, *fitted.notes_, *shuffled),
        "_fitted": fitted,
        "_table": table.file_name,
        "_leading": leading,
        "_breakdowns": tuple(breakdowns(table, target, leading[:_MOST_BROKEN_DOWN], classes)),
    }


def _estimator(fitted: "TableModel") -> Any:
    from likelier.classifiers import as_estimator

    return as_estimator(fitted)
