"""From a table to its clusters."""

import math
import re
from collections.abc import Iterator
from numbers import Integral
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from likelier.core import LikelierError, checked_seed, choose, counted, option, step
from likelier.distributions import Floats, choose_family
from likelier.tables import Encoded, Loaded, TableLike, encode, load_table

from . import _text
from ._agreement import Restart
from ._autoclass.fit import SEARCH_ROWS, autoclass
from ._autoclass.mixture import Mixture
from ._autoclass.statistics import Structure
from ._kmeans import kmeans, resampled
from ._model import Assignment, Model, Variables
from ._outliers import unusual
from ._points import as_points, one_hot, principal_plane, standard_points
from ._profiles import profiles
from ._result import Clustering
from ._segments import segments
from ._summary import MOST_SOUGHT, Listing

_LARGEST_K = 200
_USUAL_MIN_SIZE = 5
_MAPPED_ROWS = 1500
_LISTED_ROWS, _LISTED_COLUMNS, _ODDEST_ROWS = 2000, 16, 10


class Found(NamedTuple):
    """What either method found, before the rows are described."""

    model: Model
    scores: dict[int, float]
    restarts: tuple[Restart, ...]
    stability: Floats


def cluster(
    table: TableLike,
    *,
    query: str | None = None,
    method: str = "autoclass",
    k: int | None = None,
    min_size: float | str | None = None,
    informative_gaps: bool = False,
    seed: int = 0,
) -> Clustering:
    """Find the kinds of rows in a table of numbers, categories and gaps.

    Args:
        table: A path, a database's URL or any data frame.
        query: The SELECT to run on a database, or the name of the table to read.
        method: ``"autoclass"``, a Bayesian mixture (Cheeseman and Stutz 1996), or ``"kmeans"``.
        k: The number of clusters; by default the data decide. Empty and duplicate clusters are
            dropped, so fewer may come back.
        min_size: The fewest rows that make a cluster: a number, or a share such as ``"5%"``.
        informative_gaps: Whether a value's being missing says something about the row.
        seed: The same seed gives the same answer.

    Example:
        >>> from sklearn.datasets import make_blobs
        >>> rows, _ = make_blobs(300, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
        >>> cluster(rows).sizes
        (100, 100, 100)
    """
    method = check_options(method, k, seed)
    loaded = load_table(table, query=query)
    encoded = encode(loaded)
    variables, values = _variables(encoded, informative_gaps=informative_gaps)
    least = None if min_size is None else _min_rows(min_size, len(values), k)
    # In order of their values, so that the order in which the rows came cannot matter.
    frame = pl.DataFrame(values, orient="row")
    order = frame.select(pl.arg_sort_by(frame.columns)).to_series().to_numpy()
    # The products are small, and the search has threads of its own.
    with threadpool_limits(1):
        fit = _by_kmeans if method == "kmeans" else _by_autoclass
        found = fit(variables, np.asfortranarray(values[order]), k, least, seed)
        (model, scores, restarts, stability), rows = _largest_first(found, values, least or 1)
        labels, columns = rows.memberships.argmax(axis=1), variables.modelled
        sizes = np.bincount(labels)
        drawn = order[_sample(labels[order], _MAPPED_ROWS, seed)]
        points = standard_points(columns, values[drawn])
        broad = segments(points, labels[drawn], sizes)
        plane = principal_plane(points)
        places = np.column_stack([drawn + 1, labels[drawn] + 1, plane])
        oddest = unusual(model, loaded, values, labels, _ODDEST_ROWS)
    notes = _notes(method, k, least, len(sizes), values[:, : len(variables.columns)])
    return Clustering(
        method,
        labels,
        rows.memberships,
        tuple(sizes.tolist()),
        scores,
        tuple(stability.tolist()),
        broad,
        rows.strays,
        model,
        k is not None,
        restarts,
        profiles(columns, values, labels),
        profiles(columns, values, np.array(broad)[labels]) if max(broad) + 1 < len(sizes) else (),
        _listing(loaded, oddest, places if plane.shape[1] == 2 else None),
        notes=(*encoded.notes, *notes),
    )


def check_options(method: str, k: int | None, seed: int) -> str:
    """Refuse options that make no sense, and return the method's own spelling."""
    if k is not None and not (isinstance(k, Integral) and 1 <= k <= _LARGEST_K):
        raise LikelierError(
            f"The number of clusters must be a whole number from 1 to {_LARGEST_K}, but is {k!r}. "
            "Leave it out to let the data decide."
        )
    checked_seed(seed)
    return choose(str(method).replace("-", ""), _text.METHOD_NAMES, "clustering method")


def _min_rows(min_size: float | str, rows: int, k: int | None) -> int:
    """Turn a number of rows or a share of them into rows."""
    match = re.fullmatch(r"(\d*\.?\d+(?:e-\d+)?) *(%?)", str(min_size).strip())
    size = float(match[1]) if match else 0.0
    if match and (match[2] or size < 1):
        size = math.ceil(round(size * rows / (100 if match[2] else 1), 9))
    if size < 1 or size % 1:
        raise LikelierError(
            f"{option('min_size', min_size)} is neither a number of rows nor a share of them. "
            f"Give one such as {option('min_size', 20)} or {option('min_size', '5%')}."
        )
    if size * (k or 1) > rows:
        raise LikelierError(
            f"{counted(rows, 'row')} cannot make {counted(k or 1, 'cluster')} of at least "
            f"{counted(int(size), 'row')}. Lower {option('min_size')}."
        )
    return int(size)


def _variables(encoded: Encoded, *, informative_gaps: bool) -> tuple[Variables, Floats]:
    """Put the columns in order of name, so that their order in the table cannot matter."""
    if not encoded.columns:
        raise LikelierError(" ".join(["No column is left to cluster by.", *encoded.notes]))
    order = sorted(range(len(encoded.columns)), key=encoded.names.__getitem__)
    values = np.asfortranarray(encoded.values[:, order])
    gapped = np.flatnonzero(np.isnan(values).any(axis=0)).tolist() if informative_gaps else []
    width = len(order) + len(encoded.left_out)
    variables = Variables(tuple(encoded.columns[at] for at in order), width, tuple(gapped))
    return variables, variables.extend(values)


def _by_autoclass(
    variables: Variables, values: Floats, k: int | None, least: int | None, seed: int
) -> Found:
    # Clusters that were asked for, and those of a tiny table, may be as small as a pair.
    usual = min(2 if k else max(len(values) // 10, 2), _USUAL_MIN_SIZE)
    fit = autoclass(variables.modelled, values, k=k, min_size=least or usual, seed=seed)
    return Found(Model(variables, fit.mixture), fit.scores, fit.restarts, fit.stability)


def _by_kmeans(
    variables: Variables, values: Floats, k: int | None, least: int | None, seed: int
) -> Found:
    with step("Finding clusters"):
        structure = Structure(tuple(map(choose_family, variables.modelled, values.T)))
        totals = Mixture.of(structure, values, np.ones((len(values), 1))).totals
        points = as_points(structure.families, totals, values)
        found = kmeans(points, k=k, min_size=least or 0, seed=seed)
        drawn = _sample(found.labels, _MAPPED_ROWS, seed)
        stability = resampled(points[drawn], found.labels[drawn], seed)
    mixture = Mixture.of(structure, values, one_hot(found.labels))
    return Found(Model(variables, mixture, found.centres), found.scores, (), stability)


def _largest_first(found: Found, values: Floats, least: int) -> tuple[Found, Assignment]:
    """Order the clusters by their rows, dropping any that has too few."""
    rows, scores = found.model.assign(values), dict(found.scores)
    sizes = np.bincount(rows.memberships.argmax(axis=1), minlength=len(found.stability))
    order = np.argsort(-sizes, kind="stable")
    if too_few := sizes.min() < least:
        order = order[:-1]
        scores[len(order)] = scores.pop(len(sizes))
    scores = dict(sorted(scores.items()))
    found = Found(found.model.take(order), scores, found.restarts, found.stability[order])
    if too_few:
        return _largest_first(found, values, least)
    return found, rows._replace(memberships=rows.memberships[:, order])


def _sample(labels: NDArray[np.intp], rows: int, seed: int) -> NDArray[np.intp]:
    """Draw about so many rows at random, with at least a few of every cluster."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    own = labels[shuffled]
    few = [shuffled[own == at][:_USUAL_MIN_SIZE] for at in range(labels.max() + 1)]
    return np.unique(np.concatenate([shuffled[:rows], *few]))


def _listing(table: Loaded, oddest: pl.DataFrame, places: Floats | None) -> Listing:
    columns = table.frame.get_columns()[:_LISTED_COLUMNS]
    written = {x.name: table.written.get(x.name, x) for x in columns if not x.dtype.is_nested()}
    # A slice would keep the whole table in memory.
    head = pl.DataFrame(written).head(_LISTED_ROWS)
    return Listing(table.file_name, head[np.arange(len(head))], oddest, places)


def _notes(
    method: str, wanted: int | None, least: int | None, k: int, values: Floats
) -> Iterator[str]:
    most = MOST_SOUGHT[method]
    if wanted is not None and k < wanted:
        yield _text.fewer_than_asked(wanted, k, least)
    if wanted is None and k == most:
        yield _text.search_limit(most)
    if method == "autoclass" and len(values) > SEARCH_ROWS:
        yield _text.sampled(SEARCH_ROWS)
    if blank := int(np.isnan(values).all(axis=1).sum()):
        yield _text.blank_rows(blank)
