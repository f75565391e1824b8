"""What is known about one model's quality."""

from dataclasses import astuple, dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from likelier.core import Block, Chart, Figure, LikelierError, Section, Stat, Table, Widget

from .._inputs import Indices
from .._intervals.error_rate import ErrorInterval
from .._intervals.means import MetricInterval
from .._titled import Titled
from . import _plot, _text
from .calibration import CalibrationBin
from .thresholds import Lift, ThresholdCurve

_MOST_DRAWN = 30


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Titled):
    """A classifier's held-out error, against a baseline and class by class.

    Attributes:
        error: The held-out error with its interval.
        baseline_error: The error of always answering ``majority_class``.
        confusion: Rows counted by true class (down) and predicted class (across), in the order
            of ``classes``. A prediction that is no class is an error that stands in no column.
        class_rows: How many rows each class truly has.
        log_loss: In nats per row; ``None`` without probabilities.
        baseline_log_loss: That of always answering with the classes' shares.
        calibration: Predicted against observed frequencies; empty without probabilities.
        training_error: The error of ``model`` on the rows that it was fitted to.
        folds: How many folds were used; ``None`` for given predictions.
        split: "stratified", "grouped" or "time-ordered"; ``None`` for given predictions.
        positive: The class that is looked for; ``None`` if there are several and none was named.
        auc: The chance that a row of ``positive`` gets a higher probability of it than another
            row, with its interval. Without ``positive``, the mean over the classes.
        average_precision: The area under the precision-recall curve of ``positive``.
        lift: What flagging the likeliest 1%, 5%, 10%, 20% and 50% of the rows finds.
        log_loss_gain: ``baseline_log_loss`` minus ``log_loss``, with its interval.
    """

    error: ErrorInterval
    baseline_error: float
    majority_class: str
    classes: tuple[str, ...]
    class_rows: Indices
    confusion: Indices
    log_loss: float | None
    baseline_log_loss: float
    calibration: tuple[CalibrationBin, ...]
    training_error: float | None = None
    folds: int | None = None
    split: str | None = None
    positive: str | None = None
    auc: MetricInterval | None = None
    average_precision: float | None = None
    lift: tuple[Lift, ...] = ()
    log_loss_gain: MetricInterval | None = None
    _curve: ThresholdCurve | None = None
    _model: Any = None  # or a partial that gives it, where that takes a slow import

    @cached_property
    def model(self) -> Any:
        """The learner fitted to all rows; ``None`` for given predictions."""
        return self._model() if isinstance(self._model, partial) else self._model

    @property
    def beats_baseline(self) -> bool:
        """Whether its error, its ranking or its log-loss is better than chance could explain."""
        ranks, gains = (
            self.auc and self.auc.low > 0.5,
            self.log_loss_gain and self.log_loss_gain.low > 0,
        )
        return bool(self.error.high < self.baseline_error or ranks or gains)

    def plot(self) -> Chart:
        """Draw the confusion matrix, of the commonest classes if there are over 30."""
        shown = np.sort(np.argsort(-self.class_rows, kind="stable")[:_MOST_DRAWN])
        counts = self.confusion[np.ix_(shown, shown)].tolist()
        names = [self.classes[at] for at in shown]
        return _plot.confusion(names, counts, self.class_rows[shown].tolist())

    def plot_calibration(self) -> Chart:
        """Draw how often predictions came true, against their stated probability."""
        if not self.calibration:
            raise LikelierError("A calibration chart needs predicted probabilities; none came.")
        event = "the likeliest class" if self.positive is None else repr(self.positive)
        return _plot.calibration([vars(entry) for entry in self.calibration], event)

    def plot_precision_recall(self) -> Chart:
        """Draw the precision against the recall of the positive class, over all thresholds."""
        if self._curve is None:
            raise LikelierError("This chart needs predicted probabilities, and a positive class.")
        totals = int(self._curve.flagged[-1]), int(self._curve.found[-1])
        return _plot.precision_recall(self._curve.steps(0), *totals, str(self.positive))

    def summary(self, threshold: float | None = None, by_cost: bool = False) -> Section:
        """State the error and the ranking, each against its baseline.

        Args:
            threshold: The probability from which the model answers with the positive class, if
                that was set.
            by_cost: Whether it answers by costs. As with a threshold, few errors are then not
                what it aims at.
        """
        findings = [self._against_baseline(by_cost or threshold is not None), *self._hardest()]
        if lift := self._quoted_lift():
            findings.append(_text.lift(str(self.positive), lift.share, lift.recall, lift.lift))
        chapters = [
            Section("Where it errs", blocks=self._class_blocks()),
            Section("Which rows to flag", blocks=self._threshold_blocks(threshold)),
            self._method(),
        ]
        notes = [note for note in self.notes if note not in chapters[-1].notes]
        title = self._title or "How good the classifier is"
        return Section(
            title, findings, [x for x in chapters if x.blocks or x.findings], notes, self._stats()
        )

    def _method(self) -> Section:
        findings = [self.error.sentence(_text.measured("The error", self.split, self.folds))]
        findings.append(_text.majority_error(self.majority_class, self.baseline_error))
        if self.auc:
            auc = self.auc.estimate, self.auc.low, self.auc.high
            findings.append(_text.ranking(self.positive, *auc, self.error.level))
        if self.log_loss is not None:
            findings.append(_text.log_loss(self.log_loss, self.baseline_log_loss))
        if self.training_error is not None:
            findings.append(_text.training_error(self.training_error, self.error.estimate))
        chart = Figure("Calibration", self.plot_calibration, _text.CALIBRATION)
        notes = [x for x in self.notes if getattr(x, "key", "") == "evaluation.effective_rows"]
        return Section(_text.METHOD, findings, [chart] if self.calibration else [], notes)

    def _against_baseline(self, other_aim: bool) -> str:
        majority, held_out = self.majority_class, self.folds is not None
        if self.error.high < self.baseline_error:
            return _text.baseline_error(majority, held_out, "beats")
        if other_aim or self.beats_baseline:
            return _text.baseline_error(majority, held_out, "other aim" if other_aim else "ranks")
        return _text.no_lead(repr(majority), held_out, self.error.estimate < self.baseline_error)

    def _hardest(self) -> list[str]:
        """Name the class that is missed most, where no one class is looked for."""
        hits = self.confusion.diagonal()
        at = int(((self.class_rows - hits) / np.maximum(self.class_rows, 1)).argmax())
        wrong = (self.confusion - np.diag(hits))[at]
        if self.positive is not None or not wrong.any():
            return []
        counts, other = (int(hits[at]), int(self.class_rows[at])), self.classes[wrong.argmax()]
        return [_text.hardest_class(self.classes[at], *counts, other, int(wrong.max()))]

    def _quoted_lift(self) -> Lift | None:
        """Pick the least share that could hold the whole class, if the class is a minority."""
        if not (self.lift and self.auc and self.auc.low > 0.5):
            return None
        prevalence = self.class_rows[self.classes.index(str(self.positive))] / self.error.rows
        return next((lift for lift in self.lift if lift.share >= prevalence), None)

    def _stats(self) -> list[Stat]:
        error = MetricInterval(self.error.estimate, self.error.low, self.error.high)
        baseline = self.majority_class, self.baseline_error
        stats = _text.error_stats(error, self.error.level, self.folds is not None, *baseline)
        if self.positive is not None and (
            rows := self.class_rows[at := self.classes.index(self.positive)]
        ):
            counts = self.confusion[at, at], rows, self.confusion[:, at].sum()
            stats.append(_text.recall_stat(self.positive, *map(int, counts)))
        if self.auc:
            stats.append(_text.auc_stat(self.auc))
        return stats

    def _class_blocks(self) -> list[Block]:
        right, answered = self.confusion.diagonal().tolist(), self.confusion.sum(axis=0).tolist()
        rows = [
            (name, size, hits / size if size else None, hits / said if said else None)
            for name, size, hits, said in zip(
                self.classes, self.class_rows.tolist(), right, answered, strict=True
            )
        ]
        columns, shares = ["Class", "Rows", "Recall", "Precision"], ["Recall", "Precision"]
        blocks: list[Block] = [
            Table(
                "By class", columns, rows, dict.fromkeys(shares, ".0%"), _text.BY_CLASS, lead=True
            ),
            Figure("Confusion matrix", self.plot, _text.CONFUSION, lead=True),
        ]
        if len(self.classes) <= _MOST_DRAWN:
            counts = [
                (n, *row) for n, row in zip(self.classes, self.confusion.tolist(), strict=True)
            ]
            columns = ["True class", *(f"as {name}" for name in self.classes)]
            blocks.append(Table("Confusion counts", columns, counts, detail=len(self.classes) > 6))
        return blocks

    def _threshold_blocks(self, threshold: float | None) -> list[Block]:
        if (curve := self._curve) is None:
            return []
        name, start = str(self.positive), 0.5 if threshold is None else threshold

        def slider() -> dict[str, Any]:
            totals = {"rows": curve.flagged[-1], "positives": curve.found[-1]}
            return {"positive": name, "threshold": start, "steps": curve.steps(start), **totals}

        columns = ["Rows flagged", "Threshold", "Recall", "Precision", "Lift"]
        formats = dict(zip(columns, (".0%", ".2g", ".0%", ".0%", ".1f"), strict=True))
        lifts = [astuple(lift) for lift in self.lift]
        return [
            Widget("threshold", f"Choosing a threshold for {name}", slider, _text.SLIDER),
            *(
                [Table(f"Lift for {name}", columns, lifts, formats, _text.LIFT, name="lift")]
                if lifts
                else []
            ),
            Figure("Precision and recall", self.plot_precision_recall, _text.PRECISION_RECALL),
        ]
