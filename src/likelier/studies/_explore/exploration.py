"""The result of a first look at a table."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from likelier.clustering import Clustering
from likelier.core import Result, Section, Sentence, Table, as_text, plain
from likelier.discovery import Discovery

from .._supervised.classify import Classification
from .._supervised.regress import Regression
from . import _text

_MODEL, _CLUSTERS = "The model", "Clusters"
_TITLES = (_MODEL, _MODEL, "What depends on what", _CLUSTERS)


@dataclass(frozen=True, eq=False, repr=False)
class Exploration(Result):
    """What a table holds. A part that the table does not allow is ``None``, and a note says why.

    Attributes:
        rows: How many rows were read.
        graph: What depends on what, with the confidence of each edge, and its network.
        clusters: The kinds of rows, found without the target.
        classifier: For a target of classes: its model, its error and the columns that matter.
        regressor: The same for a target of numbers.
    """

    rows: int
    graph: Discovery | None
    clusters: Clustering | None
    classifier: Classification | None
    regressor: Regression | None
    _title: str
    _columns: Table
    _guesses: tuple[str, ...]
    _lacks: tuple[Sentence, ...]

    def summary(self) -> Section:
        """Lead with each part's headlines and first figures; the columns as read come last."""
        parts = (self.classifier, self.regressor, self.graph, self.clusters)
        pages = {title: x.summary() for title, x in zip(_TITLES, parts, strict=True) if x}
        # Each part repeats what was guessed in reading, which is said once, at the end.
        chapters = [
            replace(page, title=title, notes=[x for x in page.notes if x not in self._guesses])
            for title, page in pages.items()
        ]
        # A reader who names a target came for that, so the clusters then keep to their chapter.
        leading = [x for x in chapters if x.title != _CLUSTERS or _MODEL not in pages]
        kinds = Counter(row[1] for row in self._columns.rows)
        size = _text.table_size(self.rows, kinds["number"], kinds["category"], kinds["left out"])
        columns = replace(self._columns, title="Columns", detail=False)
        findings = [*self._lacks, *(x for chapter in leading for x in chapter.headlines), size]
        shares = (3, 1) if _MODEL in pages else (2, 2)
        stats = [x for part, n in zip(leading, shares, strict=False) for x in part.stats[:n]]
        # The first chapter follows the first screen directly, and does not repeat it.
        chapters[:1] = [
            replace(
                first,
                findings=[line for line in first.findings if line not in findings],
                stats=[stat for stat in first.stats if stat not in stats],
            )
            for first in chapters[:1]
        ]
        reading = Section("How the table was read", [size], [columns], self._guesses)
        return Section(self._title, findings, [*chapters, reading], stats=stats)

    def to_dict(self) -> dict[str, Any]:
        """Return each part's numbers, and how each column was read."""
        keys = ("name", "kind", "values", "gaps")
        return super().to_dict() | {
            "columns": [dict(zip(keys, row, strict=True)) for row in self._columns.rows],
            "findings": plain(self.summary().findings),
        }

    def __str__(self) -> str:
        page = self.summary()
        chapters = (block for block in page.blocks if isinstance(block, Section))
        notes = list(dict.fromkeys(note for chapter in chapters for note in chapter.notes))
        return as_text(replace(page, blocks=(), notes=notes))
