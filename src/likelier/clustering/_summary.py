"""A clustering as findings, tables and charts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from likelier.core import Sentence, Stat, Table
from likelier.distributions import Floats

from . import _text
from ._agreement import Restart, confirmed
from ._autoclass.fit import MOST_CLASSES
from ._kmeans import MOST_CLUSTERS
from ._profiles import Profile

MOST_SOUGHT = {"autoclass": MOST_CLASSES, "kmeans": MOST_CLUSTERS}

_CLOSE_SCORES = {"autoclass": 3.0, "kmeans": 0.02}
# Hennig (2008) takes a cluster as stable from this mean Jaccard index up.
_STABLE = 0.75
_SURE = 0.9
DESCRIBED_CLUSTERS = 8


class Listing(NamedTuple):
    """What a report shows of the rows themselves. A saved model has none of it.

    Attributes:
        name: The table's file, if it has one.
        head: The table's first rows and columns.
        oddest: The first rows of ``unusual``.
        places: Some rows' numbers, clusters and coordinates in a plane, if they span one.
    """

    name: str
    head: pl.DataFrame
    oddest: pl.DataFrame
    places: Floats | None


def verdict(
    method: str, k: int, rows: int, scores: Mapping[int, float], restarts: Sequence[Restart]
) -> str:
    """Say how many clusters there are, and how clear that is."""
    rival = max((size for size in scores if size != k), key=scores.__getitem__, default=None)
    if k == MOST_SOUGHT[method] or rival is None:
        return _text.clusters_found(k, rows, at_limit=k == MOST_SOUGHT[method])
    if scores[k] - scores[rival] < _CLOSE_SCORES[method]:
        return _text.clusters_found(k, rows, close=rival)
    # A lead is no lead if the search itself varies by as much from run to run.
    ahead = [run for run in restarts if run.k == k and run.score > scores[rival]]
    clear = method == "kmeans" or (confirmed(ahead) and 2 * len(ahead) > len(restarts))
    return _text.clusters_found(k, rows, behind=rival if clear else None)


def trust(restarts: Sequence[Restart], stability: Sequence[float]) -> Iterator[Sentence]:
    """Say whether the clusters come back in other runs of the search and in resamples."""
    if confirmed(restarts):
        agreeing = sum(run.agrees for run in restarts)
        say = _text.restarts_agree if 2 * agreeing > len(restarts) else _text.few_restarts_agree
        yield say(agreeing, len(restarts))
    elif restarts:
        yield _text.restarts_disagree([run.k for run in restarts])
    if shaky := [at for at, own in enumerate(stability, 1) if own < _STABLE]:
        yield _text.unstable(shaky, _STABLE)


def stable_stat(stability: Sequence[float]) -> Stat:
    """Count the stable clusters."""
    return _text.stable_stat(sum(own >= _STABLE for own in stability), len(stability))


def telling_columns(influence: pl.DataFrame) -> str:
    """Name the columns that make the clusters."""
    telling = influence.head(3).filter(pl.col("overall") >= pl.col("overall").first() / 5)
    return _text.telling_columns(telling["column"].to_list())


def sure_rows(memberships: Floats) -> str:
    """Say how sharp the clusters' borders are."""
    return _text.sure_rows(float((memberships.max(axis=1) >= _SURE).mean()), _SURE)


def cluster_paragraphs(sizes: Sequence[int], descriptions: Sequence[str]) -> Iterator[str]:
    """Say what marks each of the larger clusters."""
    for at, size in enumerate(sizes[:DESCRIBED_CLUSTERS]):
        yield _text.cluster_marks(at + 1, size, size / sum(sizes), descriptions[at])
    if rest := sizes[DESCRIBED_CLUSTERS:]:
        yield _text.smaller_clusters(len(rest), sum(rest) / sum(sizes))


def segment_paragraphs(
    sizes: Sequence[int], segments: Sequence[int], descriptions: Sequence[str]
) -> Iterator[Sentence]:
    """Say which clusters each segment holds, and what marks it."""
    shares = np.bincount(segments, sizes) / sum(sizes)
    for at, words in enumerate(descriptions):
        members = [cluster for cluster, own in enumerate(segments, 1) if own == at]
        yield _text.segment_marks(at + 1, members, float(shares[at]), words)


def clusters_table(
    sizes: Sequence[int], stability: Sequence[float], segments: Sequence[int]
) -> Table:
    """List the clusters."""
    columns = {
        "Cluster": range(1, len(sizes) + 1),
        "Rows": sizes,
        "Share": [size / sum(sizes) for size in sizes],
        "Stability": stability,
        "Segment": [at + 1 for at in segments] if len(set(segments)) < len(sizes) else (),
    }
    known = {name: values for name, values in columns.items() if values}
    rows, formats = list(zip(*known.values(), strict=True)), {"Share": ".0%", "Stability": ".0%"}
    caption = _text.STABILITY if stability else ""
    if "Segment" in known:
        caption = f"{caption} {_text.SEGMENTS}".strip()
    return Table("Clusters", list(known), rows, formats, caption, lead=True)


def descriptions_table(descriptions: Sequence[str]) -> Table:
    """List what marks every cluster, however small."""
    rows = list(enumerate(descriptions, 1))
    return Table("Each cluster in words", ("Cluster", "What marks it"), rows, detail=True)


def influence_table(influence: pl.DataFrame) -> Table:
    """Rank the columns by how much they tell the clusters apart."""
    top = influence["overall"][0] or 1.0
    rows = influence.select("column", "family", "overall", relative=pl.col("overall") / top).rows()
    header = ("Column", "Modelled as", "Influence", "Relative")
    formats = {"Influence": ".3f", "Relative": ".0%"}
    return Table("Influence of each column", header, rows, formats, _text.INFLUENCE, "Relative")


def detail_table(profiles: Sequence[Profile], k: int) -> Table:
    """List every column in every cluster."""
    rows = [(at + 1, one.column.name, one.typical(at)) for at in range(k) for one in profiles]
    header = ("Cluster", "Column", "Median, or commonest value")
    return Table("Each column in each cluster", header, rows, detail=True, filter="Cluster")


def oddest_table(oddest: pl.DataFrame) -> Table:
    """List the rows that fit worst."""
    header, rows = ("Row", "Cluster", "Oddness", "Why"), oddest.drop("column").rows()
    return Table("The oddest rows", header, rows, {"Oddness": ".1f"}, _text.ODDNESS)


def rows_table(head: pl.DataFrame, memberships: Floats) -> Table:
    """List the rows with their clusters."""
    ours, shown = ("Row", "Cluster", "Probability"), memberships[: len(head)]
    header = [*ours, *(f"{name} (given)" if name in ours else name for name in head.columns)]
    parts = zip(shown.argmax(axis=1).tolist(), shown.max(axis=1).tolist(), head.rows(), strict=True)
    rows = [(at, label + 1, chance, *own) for at, (label, chance, own) in enumerate(parts, 1)]
    caption, formats = _text.first_rows(len(head), len(memberships)), {"Probability": ".0%"}
    return Table("Each row's cluster", header, rows, formats, caption, filter="Cluster")


def scores_table(method: str, k: int, scores: Mapping[int, float]) -> Table:
    """List the best numbers of clusters."""
    base, spec = (scores[k], ",.1f") if method == "autoclass" else (0.0, ".3f")
    rows = [(size, scores[size] - base) for size in sorted(scores, key=lambda s: -scores[s])[:5]]
    caption = _text.SCORES[method]
    return Table("Numbers of clusters", ("Clusters", "Score"), rows, {"Score": spec}, caption)


def restarts_table(restarts: Sequence[Restart], chosen: float) -> Table:
    """List where each run of the search ended."""
    rows = [(run.k, run.score - chosen, run.agreement) for run in restarts]
    header, formats = ("Clusters", "Score", "Agreement"), {"Score": "z,.1f", "Agreement": "z.2f"}
    return Table("Runs of the search", header, rows, formats, _text.RESTARTS)
