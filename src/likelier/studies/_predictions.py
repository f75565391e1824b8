"""New rows with a model's answers beside them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.core import Block, Result, Section, Table, counted, listed, percent, plain
from likelier.tables import labels

if TYPE_CHECKING:
    from likelier.classifiers import Explanation

_MOST_ROWS = 10
_MOST_CLASSES = 12


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Result):
    """A model's answer for each row of a table.

    Attributes:
        target: What was predicted; "cluster" for a clustering.
        classes: The possible answers, under the name of the column that will hold them.
        best: Each row's answer as a place among them, or -1 if it has none.
        probabilities: Rows by classes; ``None`` from a model that gives none.
        truth: The same places for the answers that the table already held, if it held any.
    """

    rows: pl.DataFrame
    target: str
    classes: pl.Series
    best: NDArray[np.int64]
    probabilities: NDArray[np.float64] | None
    explanation: "Explanation | None" = None
    truth: NDArray[np.int64] | None = None

    @property
    def frame(self) -> pl.DataFrame:
        """The rows, then the answer, ``p_CLASS`` and, if explained, ``evidence_COLUMN``."""
        added = [self.classes.extend_constant(None, 1).gather(self.best)]
        if self.probabilities is not None:
            names = (f"p_{name}" for name in labels(self.classes))
            added += map(pl.Series, names, self.probabilities.T)
        if (why := self.explanation) is not None:
            added += [pl.Series("against", why.against.tolist()), pl.Series("prior_evidence", why.prior)]
            added += map(pl.Series, (f"evidence_{name}" for name in why.columns), why.weights.T)
        frame = self.rows
        for column in added:
            name = column.name
            while name in frame:
                name += "_new"
            frame = frame.hstack([column.alias(name)])
        return frame

    def to_dict(self) -> dict[str, Any]:
        """Return the target, the classes, and each row as :attr:`frame` has it."""
        # Not every type of cell has a place in JSON.
        frame = self.frame.with_columns(pl.col(pl.Time, pl.Decimal, pl.Binary).cast(pl.String))
        parts = {"target": self.target, "classes": self.classes, "rows": frame, "notes": self.notes}
        return dict(plain(parts))

    def summary(self) -> Section:
        """Count the answers, check them where the truth is known, and show the first rows."""
        names = labels(self.classes).to_list()
        counts = np.bincount(self.best[self.best >= 0], minlength=len(names))
        common = [at for at in np.argsort(-counts, kind="stable") if counts[at]]
        answers = listed((f"{counts[at]:,} as {names[at]}" for at in common), most=_MOST_CLASSES)
        findings = [f"Predicted {self.target} for {counted(int(counts.sum()), 'row')}: {answers or 'none'}."]
        if self.truth is not None and (known := self.truth >= 0).any():
            error = percent(float(np.mean(self.truth[known] != self.best[known])), 1)
            findings.append(
                f"The table gives {self.target} for {counted(int(known.sum()), 'row')}, and the "
                f"prediction differs in {error} of them. Rows that the model learned from flatter it."
            )
        blocks: list[Block] = [self._first_rows(names)]
        return Section(f"Predictions of {self.target}", findings, blocks, self.notes)

    def _first_rows(self, names: list[str]) -> Table:
        shown = np.flatnonzero(self.best >= 0)[:_MOST_ROWS].tolist()
        cells: dict[str, list[Any]] = {
            "Row": [row + 1 for row in shown],
            "Predicted": [names[self.best[row]] for row in shown],
        }
        if self.probabilities is not None:
            cells["Probability"] = [self.probabilities[row].max() for row in shown]
        if (why := self.explanation) is not None:
            cells["Against"] = [str(why.against[row]) for row in shown]
            cells["Main evidence (bits)"] = [why.reasons(row) for row in shown]
        rows = list(zip(*cells.values(), strict=True))
        return Table("The first rows", list(cells), rows, {"Probability": ".1%"})
