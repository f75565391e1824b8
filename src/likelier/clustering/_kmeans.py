"""k-means, with the number of clusters chosen by the silhouette."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from likelier.distributions import Floats

from ._points import one_hot

MOST_CLUSTERS = 12

_JUDGED_POINTS = 1500
_STARTS = 8


@dataclass(frozen=True, eq=False)
class KMeans:
    """Clusters of points, the heaviest first.

    Attributes:
        scores: For each number of clusters tried, how far its mean silhouette lies above what
            a single normal cloud would give. One cluster scores 0.
    """

    labels: NDArray[np.intp]
    centres: Floats
    scores: dict[int, float]


def kmeans(
    points: ArrayLike, *, k: int | None = None, weights: ArrayLike | None = None, seed: int = 0
) -> KMeans:
    """Cluster points as they are, unscaled, by Lloyd's algorithm from k-means++ starts.

    Any cloud cut in pieces has a fair silhouette (Rousseeuw 1987), so each k is held against a
    normal cloud of the same shape cut in as many, and one cluster can win.

    Args:
        points: Points by coordinates.
        k: The number of clusters; fewer if there are not so many distinct points.
        weights: Each point's positive weight.
        seed: The same seed gives the same answer.

    Example:
        >>> found = kmeans([[0.0], [0.1], [0.2], [9.0], [9.2]], k=2)
        >>> found.labels.tolist(), found.centres.round(1).tolist()
        ([0, 0, 0, 1, 1], [[0.1], [9.1]])
    """
    import sklearn.cluster  # noqa: F401 (its threads must exist before they can be limited)

    cloud, rng = np.asarray(points, dtype=float), np.random.default_rng(seed)
    mass = np.ones(len(cloud)) if weights is None else np.asarray(weights, dtype=float)
    # Threads would add the points up in an order of their own.
    with threadpool_limits(1):
        judged = rng.permutation(len(cloud))[:_JUDGED_POINTS]
        distinct = len(np.unique((cloud * rng.normal(size=cloud.shape[1])).sum(axis=1)))
        most = min(MOST_CLUSTERS, len(cloud) // 2, distinct)
        sizes = range(1, max(most, 1) + 1) if k is None else [min(k, distinct)]
        trials = _trials(cloud[judged], mass[judged], sizes, rng)
        chosen = max(trials, key=lambda size: trials[size][0])
        centres = trials[chosen][1]
        if len(judged) < len(cloud):
            start = centres if len(centres) == chosen else None
            centres = _lloyd(cloud, mass, chosen, rng, start=start)
        labels = nearest(cloud, centres)
    heft = np.bincount(labels, mass)
    order = np.argsort(-heft, kind="stable")
    scores = {size: score for size, (score, _) in trials.items()}
    return KMeans(np.argsort(order)[labels], centres[order[: np.count_nonzero(heft)]], scores)


def nearest(points: Floats, centres: Floats) -> NDArray[np.intp]:
    """Return each point's nearest centre."""
    middle = centres.mean(axis=0)
    spokes = centres - middle
    excess = (spokes**2).sum(axis=1) - 2 * (points - middle) @ spokes.T
    labels: NDArray[np.intp] = excess.argmin(axis=1)
    return labels


def _trials(
    points: Floats, weights: Floats, sizes: range | list[int], rng: np.random.Generator
) -> dict[int, tuple[float, Floats]]:
    """Give each number of clusters its score and its centres."""
    middle = np.average(points, axis=0, weights=weights)
    scaled = (points - middle) * np.sqrt(weights / weights.sum())[:, None]
    spreads = np.linalg.svd(scaled, compute_uv=False)
    # A small cloud's silhouette is noisy, so more of them are drawn.
    shape = (min(max(300 // len(points), 1), 4), len(points), len(spreads))
    clouds = [(points, _STARTS), *((null, 2) for null in rng.normal(size=shape) * spreads)]
    distances = [_distances(cloud) for cloud, _ in clouds]
    by_chance = 0.015 + 0.5 / math.sqrt(weights.sum() ** 2 / (weights @ weights))
    toll = 0.005 + 0.3 / len(points)  # per cluster: of two like scores, the fewer clusters win
    distinct = len(np.unique(points, axis=0))
    trials = {}
    for size in sizes:
        if (k := min(size, distinct)) == 1:
            trials[size] = (0.0, middle[None])
            continue
        fits = [_lloyd(cloud, weights, k, rng, starts) for cloud, starts in clouds]
        own, *nulls = (
            silhouette(apart, nearest(cloud, centres), weights)
            for apart, (cloud, _), centres in zip(distances, clouds, fits, strict=True)
        )
        trials[size] = (own - float(np.mean(nulls)) - by_chance - toll * k, fits[0])
    return trials


def _lloyd(
    points: Floats,
    weights: Floats,
    k: int,
    rng: np.random.Generator,
    starts: int = 1,
    start: Floats | None = None,
) -> Floats:
    from sklearn.cluster import k_means

    init, state = "k-means++" if start is None else start, rng.integers(2**31)
    centres: Floats = k_means(
        points, k, sample_weight=weights, init=init, n_init=starts, random_state=state
    )[0]
    return centres


def silhouette(distances: Floats, labels: NDArray[np.intp], weights: Floats) -> float:
    """Average how much nearer a point is to its own cluster than to the next, from -1 to 1."""
    members = one_hot(np.unique(labels, return_inverse=True)[1])
    own = members > 0
    others = weights @ members - members * weights[:, None]
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = distances @ (members * weights[:, None]) / others
        within, between = mean[own], np.where(own, np.inf, mean).min(axis=1)
        widths = (between - within) / np.maximum(within, between)
    return float(np.average(np.nan_to_num(widths), weights=weights))


def _distances(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    products = centred @ centred.T
    lengths = np.diag(products)
    distances: Floats = np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * products, 0))
    return distances
