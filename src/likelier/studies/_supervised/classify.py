"""Learning to predict a column of classes, and saying how well that works."""

import math
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from likelier.core import PALETTE, Chart, LikelierError, Section, choose, plain
from likelier.evaluation import Assessment, cross_validate_classifier
from likelier.tables import TableLike, labels, load_table

from . import _text
from .fitted import FittedTarget, held_out_terms, result_fields
from .learners import DeclaredLearner, named_learner
from .target import check_class_sizes, in_content_order, with_classes

if TYPE_CHECKING:
    from likelier.classifiers import Classifier, DecisionRule

# A column that by itself leaves no more than this share of the baseline's errors is suspect.
_GIVEN_AWAY = 0.1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Classification(FittedTarget):
    """A fitted classifier, how far to trust it, and the columns that it leans on.

    An importance is a column's mean weight of evidence for the true class, in bits.

    Attributes:
        assessment: Its cross-validated error, AUC and lift, its confusion matrix and calibration.
    """

    assessment: Assessment
    _rule: "DecisionRule"

    @property
    def model(self) -> "Classifier":
        """The classifier, fitted to all rows of known class."""
        model: Classifier = self.assessment.model
        return model

    def plot(self) -> Chart:
        """Draw the confusion matrix."""
        return self.assessment.plot()

    def summary(self) -> Section:
        """State the error against the baseline, what is found, and the columns that matter."""
        assessed = self.assessment.summary(self._rule.cutoff, by_cost=bool(self._rule.cost))
        if self._rule.cost:
            assessed = self._by_cost(assessed, self._rule.cost)
        found = self.assessment
        at = None if found.positive is None else found.classes.index(found.positive)
        blocks = [
            *self._breakdown_blocks(at, drawn=at is not None or len(found.classes) <= len(PALETTE)),
            *self._importance_tables("Bits", "z.2f", _text.BITS),
        ]
        section = self._section(assessed, [*self._counted(at), *self._decisions()], blocks)
        if selection := getattr(self._fitted, "selection_", None):
            return replace(section, blocks=[*section.blocks, selection.summary()])
        return section

    def to_dict(self) -> dict[str, Any]:
        """Return the assessment's entries beside the target, the model's kind and its columns."""
        return {
            "target": self.target,
            "model": self._fitted.saved_kind.removesuffix("-classifier"),
            **self.assessment.to_dict(),
            "threshold": self._rule.cutoff,
            "cost": self._rule.cost,
            "importances": plain(self.importances),
            "importance_intervals": plain(self.importance_intervals),
            "selection": plain(getattr(self._fitted, "selection_", None)),
            "notes": plain(self.notes),
        }

    def _counted(self, at: int | None) -> Iterator[str]:
        """Say how the class that is looked for goes with each leading column."""
        for one in self._breakdowns:
            if at is not None and (ends := one.extremes(at)):
                yield _text.share_differs(one.classes[at], *ends, at)
            if one.error() <= _GIVEN_AWAY * self.assessment.baseline_error:
                yield _text.gives_away(one.column, self.target, 1 - one.error())

    def _decisions(self) -> list[str]:
        """Say what the rule for answering does, or that it needs one."""
        found, rule = self.assessment, self._rule
        said: list[str] = []
        if found.positive is not None:
            at = found.classes.index(found.positive)
            hits, rows = int(found.confusion[at, at]), int(found.class_rows[at])
            if rule.cutoff is not None:
                flagged = int(found.confusion[:, at].sum())
                said.append(_text.at_threshold(found.positive, rule.cutoff, flagged, hits, rows))
            elif not rule.cost and found.beats_baseline and 2 * hits < rows:
                said.append(_text.few_found(found.positive, hits, rows))
        return said

    def _by_cost(self, assessed: Section, cost: Mapping[str, float]) -> Section:
        """Put what the errors cost in place of how many they are, which is not the aim."""
        found = self.assessment
        costs = np.array([cost[name] for name in found.classes]) / found.error.rows
        spent = float(costs @ (found.class_rows - found.confusion.diagonal()))
        at_stake = costs * found.class_rows
        answer, fixed = found.classes[at_stake.argmax()], float(at_stake.sum() - at_stake.max())
        saves = spent < fixed and not math.isclose(spent, fixed)
        verdict = _text.mean_cost(spent, answer, fixed) if saves else _text.no_saving(answer)
        return replace(
            assessed,
            findings=[verdict, *assessed.findings[1:]],
            stats=[*_text.cost_stats(spent, answer, fixed), *assessed.stats[2:]],
        )


def classify(
    table: TableLike,
    *,
    target: str,
    model: "str | Classifier" = "bayes",
    positive: Any = None,
    cost: Mapping[Any, float] | None = None,
    threshold: float | None = None,
    folds: int = 10,
    level: float = 0.95,
    seed: int = 0,
    query: str | None = None,
) -> Classification:
    """Learn to predict a column of classes, and measure the error by cross-validation.

    Args:
        table: A path, a database or any data frame. Rows with a gap in the target are left out.
        target: The column of classes.
        model: "bayes", "naive-bayes", or either classifier with settings of your own.
        positive: The class to look for, in the AUC, the lift and the threshold. By default, of two
            classes the one that costs more to miss, or else the rarer.
        cost: What it costs to miss a row of a class, as ``{class: cost}``; any other costs 1. The
            model then answers with the class of least expected cost.
        threshold: The probability from which the model answers with the positive class.
        folds: How many stratified folds.
        level: The confidence of the intervals.
        seed: Seeds the folds, and the classifier if it is given by name.
        query: The SQL that selects the rows, if ``table`` names a database.

    Example:
        >>> from sklearn.datasets import load_wine
        >>> found = classify(load_wine(as_frame=True).frame, target="target")
        >>> found.assessment.error.high < 0.1 < found.assessment.baseline_error
        True
    """
    learner, loaded = _learner(model, seed), load_table(table, query=query)
    target = choose(target, loaded.frame.columns, "column")
    rows = in_content_order(with_classes(loaded, target), target)
    check_class_sizes(rows.frame[target])
    given = {"positive": positive, "cost": cost, "threshold": threshold}
    vars(learner).update({name: value for name, value in given.items() if value is not None})
    rule = _rule(learner, rows.frame[target])
    if rule.threshold is not None:
        learner.positive = rule.positive  # lest the rarer class differ from fold to fold
    assessment, importances = cross_validate_classifier(
        DeclaredLearner(learner, loaded.declared),
        rows,
        target,
        folds,
        level,
        seed,
        rule.positive,
        terms=held_out_terms,
    )
    return Classification(**result_fields(rows, target, assessment, importances), _rule=rule)


def _rule(learner: "Classifier", classes: pl.Series) -> "DecisionRule":
    from likelier.classifiers import DecisionRule

    sizes = classes.drop_nulls().alias("label").value_counts().sort("label")
    names, counts = labels(sizes["label"]).to_list(), sizes["count"].cast(pl.Float64).to_numpy()
    if len(names) < 2:  # which the assessment refuses, whatever the settings
        return DecisionRule(tuple(names), None, None, None)
    return DecisionRule.checked(names, counts, learner.positive, learner.cost, learner.threshold)


def _learner(model: "str | Classifier", seed: int) -> "Classifier":
    from likelier.classifiers import Classifier

    if isinstance(model, Classifier):
        return copy(model)
    if not isinstance(model, str):
        raise LikelierError(
            f"Expected a NaiveBayes or a BayesClassifier, but got a {type(model).__name__}. For "
            "any other learner, use likelier.evaluation.assess_learner."
        )
    named: Classifier = named_learner(choose(model, ("bayes", "naive-bayes"), "model"), seed=seed)
    return named
