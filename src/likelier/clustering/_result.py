"""The clusters of a table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.core import Block, Chart, Figure, Result, Section, Sentence, Stat, as_text, plain
from likelier.distributions import Floats
from likelier.tables import Column, TableLike, load_table

from . import _summary, _text
from ._agreement import Restart
from ._autoclass.mixture import checked_array
from ._migration import from_format_1, modelled_profiles
from ._model import Model
from ._outliers import unusual
from ._profiles import Profile, describe, saved_profiles


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Result):
    """Clusters of rows, the largest first.

    Arrays count the clusters from 0. Text, tables, JSON and files count them from 1. A saved
    clustering keeps no rows, so once loaded its ``labels``, ``memberships`` and ``strays`` are
    empty.

    Attributes:
        method: ``"autoclass"`` or ``"kmeans"``.
        labels: Each row's most probable cluster.
        memberships: Rows by clusters: the probability of each; 0 or 1 for k-means.
        sizes: How many rows have each label.
        scores: The score of each number of clusters tried; higher is better. For AutoClass it
            is the approximate log marginal likelihood, less a cost for each further cluster.
        stability: How much of each cluster comes back in a resample of the rows, from 0 to 1.
        segments: Each cluster's broad segment. Up to four clusters are their own segments.
        strays: Whether each row fits no cluster, and so had no part in shaping the one it is in.

    Example:
        >>> from likelier import cluster
        >>> found = cluster({"kg": [3.1, 3.4, 2.9, 3.3, 3.0, 30.2, 31.0, 29.5, 30.8] * 3})
        >>> found.k, found.sizes, found.predict({"kg": [28.0, 3.2]}).tolist()
        (2, (15, 12), [1, 0])
    """

    saved_kind: ClassVar[str] = "clustering"
    migrations: ClassVar = {1: from_format_1}

    method: str
    labels: NDArray[np.intp]
    memberships: Floats
    sizes: tuple[int, ...]
    scores: dict[int, float]
    stability: tuple[float, ...]
    segments: tuple[int, ...]
    strays: NDArray[np.bool_]
    _model: Model
    _k_given: bool
    _restarts: tuple[Restart, ...]
    _counted: tuple[Profile, ...] | None
    _segment_profiles: tuple[Profile, ...]
    _listing: _summary.Listing | None = None

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.sizes)

    @property
    def columns(self) -> tuple[Column, ...]:
        """The columns that new rows need."""
        return self._model.variables.columns

    @cached_property
    def descriptions(self) -> tuple[str, ...]:
        """For each cluster, what best tells its rows from the others."""
        return tuple(describe(self._profiles, at) for at in range(self.k))

    @property
    def influence(self) -> pl.DataFrame:
        """Each ``column`` with its ``family``, and its influence ``overall`` and per cluster."""
        names = ["column", "family", "overall", *(f"cluster_{at + 1}" for at in range(self.k))]
        mixture, columns = self._model.mixture, self._model.variables.modelled
        shares = mixture.sizes / mixture.sizes.sum()
        parts = zip(columns, mixture.structure.families, mixture.influence(), strict=True)
        rows: list[tuple[Any, ...]] = [
            (x.name, family.kind, float(shares @ own), *own.tolist()) for x, family, own in parts
        ]
        rows.sort(key=lambda row: (-round(row[2], 9), row[0]))
        return pl.DataFrame(rows, names, orient="row")

    @property
    def correlated(self) -> tuple[tuple[str, ...], ...]:
        """The sets of columns that are modelled as correlated within the clusters."""
        blocks = self._model.mixture.structure.blocks
        return tuple(tuple(self.columns[at].name for at in block) for block in blocks)

    def predict(self, table: TableLike) -> NDArray[np.intp]:
        """Return the most probable cluster of each new row, counted from 0 as in ``labels``."""
        labels: NDArray[np.intp] = self.predict_proba(table).argmax(axis=1)
        return labels

    def predict_proba(self, table: TableLike) -> Floats:
        """Return the memberships of new rows. A label not seen before is a gap."""
        return self._model.assign(self._model.encode(table)).memberships

    def log_likelihood(self, table: TableLike) -> Floats:
        """Return the log predictive density of each new row."""
        return self._model.assign(self._model.encode(table)).log_likelihood

    def unusual(self, table: TableLike) -> pl.DataFrame:
        """Rank a table's rows, the oddest first, and say why.

        Returns:
            Each ``row``, counted from 1, with its ``cluster``, its ``oddness`` (roughly in
            standard deviations), the ``column`` that is most to blame, if any, and ``why``.

        Example:
            >>> from likelier import cluster
            >>> found = cluster({"kg": [3.1, 3.4, 2.9, 3.3, 3.0, 30.2, 31.0, 29.5, 30.8] * 3})
            >>> found.unusual({"kg": [3.2, 55.0, 30.0]}).select("row", "column").row(0)
            (2, 'kg')
        """
        values = self._model.encode(loaded := load_table(table))
        labels = self._model.assign(values).memberships.argmax(axis=1)
        return unusual(self._model, loaded, values, labels)

    def plot(self) -> Chart:
        """Chart where each cluster lies above or below the others, in the most telling columns."""
        from ._plot import profile_chart

        return profile_chart(self._ranked_profiles())

    def summary(self) -> Section:
        """Say how many clusters there are, what marks each, and how far to trust them."""
        title = _text.title(self._listing.name if self._listing else "")
        notes = (*self.notes, *([_text.only_modelled()] if self._counted is None else []))
        return Section(title, [*self._findings()], [*self._blocks()], notes, [*self._stats()])

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON-ready data, in which clusters and rows count from 1."""
        clusters = [
            {
                "cluster": at + 1,
                "rows": self.sizes[at],
                "description": self.descriptions[at],
                "stability": self.stability[at] if self.stability else None,
                "segment": self.segments[at] + 1,
            }
            for at in range(self.k)
        ]
        described = enumerate(self._segment_descriptions or self.descriptions, 1)
        content = {
            "method": self.method,
            "k": self.k,
            "clusters": clusters,
            "segments": [{"segment": at, "description": words} for at, words in described],
            "scores": self.scores,
            "restarts": [run._asdict() for run in self._restarts],
            "influence": self.influence,
            "correlated": self.correlated,
            "labels": self.labels + 1,
            "strays": np.flatnonzero(self.strays) + 1,
            "notes": self.notes,
        }
        return dict(plain(content))

    def to_state(self) -> dict[str, Any]:
        """Return what ``save`` writes."""
        state = {
            "sizes": self.sizes,
            "scores": self.scores,
            "k_given": self._k_given,
            "notes": self.notes,
            "stability": self.stability,
            "restarts": self._restarts,
            "segments": self.segments,
            "profiles": self._counted and [profile.table for profile in self._counted],
            "segment_profiles": [profile.table for profile in self._segment_profiles],
        }
        return self._model.to_state() | dict(plain(state))

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a clustering from ``to_state()``."""
        model = Model.from_state(state)
        k, columns = len(model.mixture.sizes), model.variables.modelled
        sizes, segments = (
            tuple(map(int, checked_array(state[x], k))) for x in ("sizes", "segments")
        )
        scores = {int(size): float(score) for size, score in dict(state["scores"]).items()}
        broad = len(set(segments))
        if k not in scores or min(sizes) < 1 or set(segments) != set(range(broad)):
            raise ValueError("every cluster needs a size and a segment, and their number a score")
        counted, merged = state["profiles"], state["segment_profiles"]
        return cls(
            "autoclass" if model.centres is None else "kmeans",
            np.empty(0, np.intp),
            np.empty((0, k)),
            sizes,
            scores,
            tuple(checked_array(state["stability"], 0 if counted is None else k).tolist()),
            segments,
            np.empty(0, bool),
            model,
            bool(state["k_given"]),
            tuple(Restart(int(size), float(x), float(y)) for size, x, y in state["restarts"]),
            None if counted is None else saved_profiles(columns, counted, k),
            saved_profiles(columns, merged, broad) if broad < k else (),
            notes=tuple(map(str, state["notes"])),
        )

    def __str__(self) -> str:
        return as_text(self.summary().brief())

    @cached_property
    def _profiles(self) -> tuple[Profile, ...]:
        return self._counted or modelled_profiles(self._model)

    @property
    def _segment_descriptions(self) -> list[str]:
        broad = range(max(self.segments) + 1) if self._segment_profiles else ()
        return [describe(self._segment_profiles, at) for at in broad]

    def _ranked_profiles(self) -> list[Profile]:
        ranks = {name: at for at, name in enumerate(self.influence["column"])}
        return sorted(self._profiles, key=lambda profile: ranks[profile.column.name])

    def _stats(self) -> Iterator[Stat]:
        yield _text.size_stat(self.k, given=self._k_given)
        if self.k > 1 and self.stability:
            yield _summary.stable_stat(self.stability)
        if self.k > 1:
            yield _text.largest_stat(max(self.sizes), sum(self.sizes))
        if self.method == "autoclass" and len(self.strays):
            yield _text.stray_stat(int(self.strays.sum()))

    def _findings(self) -> Iterator[str]:
        rows = sum(self.sizes)
        if self._k_given:
            yield _text.sorted_as_asked(self.k, rows)
        else:
            yield _summary.verdict(self.method, self.k, rows, self.scores, self._restarts)
        if self.k > 1:
            yield _summary.telling_columns(self.influence)
            yield from (line for line in self._trust if line.rank)
            clusters = _summary.cluster_paragraphs(self.sizes, self.descriptions)
            yield from self._segment_lines if self._told_by_segments else clusters

    @property
    def _trust(self) -> list[Sentence]:
        return list(_summary.trust(self._restarts, self.stability)) if self.k > 1 else []

    @property
    def _told_by_segments(self) -> bool:
        """Whether the clusters are too many for a first screen, and segments can stand for them."""
        return self.k > _summary.DESCRIBED_CLUSTERS and bool(self._segment_profiles)

    @property
    def _segment_lines(self) -> list[str]:
        if not (words := self._segment_descriptions):
            return []
        lines = _summary.segment_paragraphs(self.sizes, self.segments, words)
        # A segment of one cluster would repeat what is said of the cluster.
        told = (x for x in lines if self._told_by_segments or len(x.facts["clusters"]) > 1)
        return [_text.broad_segments(self.k, len(words)), *told]

    def _blocks(self) -> Iterator[Block]:
        if self.k > 1:
            yield Figure("What marks each cluster", self.plot, _text.CHART, lead=True)
            tables = [
                _summary.clusters_table(self.sizes, self.stability, self.segments),
                _summary.descriptions_table(self.descriptions),
                _summary.detail_table(self._ranked_profiles(), self.k),
            ]
            yield Section(
                "Each cluster", [] if self._told_by_segments else self._segment_lines, tables
            )
        if self._listing:
            yield Section("The rows", blocks=list(self._row_blocks(self._listing)))
        method = [_text.METHODS[self.method], *(line for line in self._trust if not line.rank)]
        yield Section("How the clusters were found", method, list(self._method_blocks()))

    def _row_blocks(self, listing: _summary.Listing) -> Iterator[Block]:
        yield _summary.oddest_table(listing.oddest)
        if self.k > 1:
            if listing.places is not None:
                yield Figure(
                    "The rows, by likeness", partial(_map, listing.places, self.k), _text.MAP
                )
            yield _summary.rows_table(listing.head, self.memberships)

    def _method_blocks(self) -> Iterator[Block]:
        if self.k > 1:
            if self.method == "autoclass" and len(self.memberships):
                yield _summary.sure_rows(self.memberships)
            yield _summary.influence_table(self.influence)
        if self.correlated:
            yield _text.correlated(self.correlated)
        if len(self.scores) > 1:
            yield _summary.scores_table(self.method, self.k, self.scores)
        if self._restarts:
            yield _summary.restarts_table(self._restarts, self.scores[self.k])


def _map(places: Floats, k: int) -> Chart:
    from ._plot import map_chart

    return map_chart(places, k)
