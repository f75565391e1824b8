"""New rows with a model's answers beside them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.core import Block, Figure, Result, Section, Table, plain
from likelier.tables import labels

from . import _text

if TYPE_CHECKING:
    from likelier.classifiers import Contributions, DecisionRule, Explanation

Floats = NDArray[np.float64]

_MOST_ROWS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Result):
    """A model's answer for each row of a table.

    Attributes:
        target: What was predicted; "cluster" for a clustering.
        classes: The possible answers, under the name of the column that will hold them.
        probabilities: Rows by classes; NaN in a row that the model finds impossible.
        truth: The answers that the table already held, spelt as the classes' labels.
        rule: How a classifier answers, if not with the likeliest class.
    """

    rows: pl.DataFrame
    target: str
    classes: pl.Series
    probabilities: Floats
    explanation: "Explanation | None" = None
    truth: pl.Series | None = None
    rule: "DecisionRule | None" = None

    @property
    def predicted(self) -> pl.Series:
        """Each row's answer, or a gap if it has none."""
        return self.classes.gather(
            pl.Series(self._chosen).set(pl.Series(np.isnan(self._certainty)), None)
        )

    @property
    def frame(self) -> pl.DataFrame:
        """The rows, the answer, ``probability``, each ``p_CLASS``, and any weights of evidence."""
        numbers = [("probability", self._certainty)]
        numbers += zip((f"p_{x}" for x in labels(self.classes)), self.probabilities.T, strict=True)
        added = [self.predicted, *(pl.Series(*each, nan_to_null=True) for each in numbers)]
        if self.explanation is not None:
            added += _evidence_columns(self.explanation)
        return _beside(self.rows, added)

    def to_dict(self) -> dict[str, Any]:
        """Return the target, the classes, and each row as :attr:`frame` has it."""
        return _as_dict(self, classes=self.classes)

    def summary(self) -> Section:
        """Count the answers, check them where the truth is known, and show the first rows."""
        answers = labels(self.predicted).alias("answer")
        counts = (
            answers.drop_nulls().value_counts().sort("count", "answer", descending=[True, False])
        )
        findings: list[str] = [_text.answers(self.target, dict(counts.rows()))]
        if self.rule:
            findings.append(_text.rule_used(self.rule.positive, self.rule.cutoff))
        if self.truth is not None and (wrong := (self.truth != answers).drop_nulls()).len():
            findings.append(_text.known_classes(self.target, len(wrong), len(wrong.arg_true())))
        title = f"Predictions of {self.target}"
        return Section(title, findings, self._first_rows(answers), self.notes)

    @property
    def _chosen(self) -> NDArray[np.int64]:
        if self.rule is None:
            return np.asarray(self.probabilities.argmax(axis=1))
        with np.errstate(divide="ignore"):
            return self.rule.ranked(np.log(self.probabilities))[:, 0]

    @property
    def _certainty(self) -> Floats:
        return np.take_along_axis(self.probabilities, self._chosen[:, None], axis=1)[:, 0]

    def _first_rows(self, answers: pl.Series) -> list[Block]:
        shown = answers.is_not_null().arg_true().head(_MOST_ROWS).to_list()
        heading, chances = "Probability", self._certainty
        # Under a threshold the answer need not be the likeliest, so its own chance would puzzle.
        if self.rule and self.rule.cutoff is not None:
            at = labels(self.classes).to_list().index(self.rule.positive)
            heading, chances = f"Probability of {self.rule.positive}", self.probabilities[:, at]
        cells: dict[str, list[Any]] = {
            "Row": [row + 1 for row in shown],
            "Predicted": answers[shown].to_list(),
            heading: chances[shown].tolist(),
        }
        figures = []
        if (why := self.explanation) is not None and shown:
            cells["Against"] = [str(why.against[row]) for row in shown]
            cells["Main evidence (bits)"] = [why.reasons(row) for row in shown]
            figures = [Figure(f"Row {shown[0] + 1}", lambda: why.plot(shown[0]), _text.ONE_BIT)]
        title = _text.first_rows(cut=len(answers) > _MOST_ROWS)
        rows = list(zip(*cells.values(), strict=True))
        return [Table(title, list(cells), rows, {heading: ".1%"}), *figures]


@dataclass(frozen=True, eq=False, repr=False)
class NumericPredictions(Result):
    """A regressor's number for each row of a table, with an interval.

    Attributes:
        level: The share of true values that should lie from ``low`` to ``high``.
        truth: The values that the table already held, with NaN for a gap.
    """

    rows: pl.DataFrame
    target: str
    predicted: Floats
    low: Floats
    high: Floats
    level: float
    explanation: "Contributions | None" = None
    truth: Floats | None = None

    @property
    def frame(self) -> pl.DataFrame:
        """The rows, ``predicted``, ``low``, ``high``, and any contributions."""
        added = {"predicted": self.predicted, "low": self.low, "high": self.high}
        if (why := self.explanation) is not None:
            names = (f"contribution_{name}" for name in why.columns)
            added |= {"prior": why.prior, **dict(zip(names, why.weights.T, strict=True))}
        return _beside(self.rows, [pl.Series(*each) for each in added.items()])

    def to_dict(self) -> dict[str, Any]:
        """Return the target, the level, and each row as :attr:`frame` has it."""
        return _as_dict(self, level=self.level)

    def summary(self) -> Section:
        """Sum the answers up, check them where the truth is known, and show the first rows."""
        title, said = f"Predictions of {self.target}", self.predicted
        if not len(said):
            return Section(title, [_text.answers(self.target, {})], notes=self.notes)
        findings = [_text.numbers(self.target, len(said), said.min(), said.mean(), said.max())]
        if self.truth is not None and (known := np.isfinite(self.truth)).any():
            inside = (self.low <= self.truth) & (self.truth <= self.high)
            error, held = (float(x[known].mean()) for x in (np.abs(self.truth - said), inside))
            findings.append(
                _text.known_numbers(self.target, int(known.sum()), error, held, self.level)
            )
        shown, level = range(min(len(said), _MOST_ROWS)), f"{100 * self.level:g}%"
        columns = ["Row", "Predicted", f"Low ({level})", f"High ({level})"]
        rows: list[list[Any]] = [[at + 1, said[at], self.low[at], self.high[at]] for at in shown]
        figures = []
        if (why := self.explanation) is not None:
            columns.append("Main contributions")
            rows = [[*row, why.reasons(at)] for at, row in enumerate(rows)]
            figures.append(Figure("Row 1", why.plot))
        table = Table(_text.first_rows(cut=len(said) > _MOST_ROWS), columns, rows)
        return Section(title, findings, [table, *figures], self.notes)


def _beside(rows: pl.DataFrame, added: list[pl.Series]) -> pl.DataFrame:
    """Add columns, under other names where the rows have theirs."""
    columns = rows.to_dict()
    for column in added:
        name = column.name
        while name in columns:
            name += "_new"
        columns[name] = column
    return pl.DataFrame(columns)


def _as_dict(found: Predictions | NumericPredictions, **more: object) -> dict[str, Any]:
    # Not every type of cell has a place in JSON.
    frame = found.frame.with_columns(pl.col(pl.Time, pl.Decimal, pl.Binary).cast(pl.String))
    return dict(plain({"target": found.target, **more, "rows": frame, "notes": found.notes}))


def _evidence_columns(why: "Explanation") -> list[pl.Series]:
    names = ["prior_evidence", *(f"evidence_{name}" for name in why.columns)]
    bits = zip(names, [why.prior, *why.weights.T], strict=True)
    against = pl.Series("against", why.against.tolist()).set(pl.Series(np.isnan(why.prior)), None)
    return [against, *(pl.Series(*each, nan_to_null=True) for each in bits)]
