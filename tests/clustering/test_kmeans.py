import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import k_means
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_score

import likelier as lk
from likelier.clustering import adjusted_rand
from likelier.clustering._kmeans import best_centres, kmeans, nearest, silhouette

CORNERS = [(0, 0), (9, 0), (0, 9), (9, 9)]


@pytest.mark.parametrize("seed", range(3))
def test_adjusted_rand_agrees_with_scikit_learn(seed):
    first, second = np.random.default_rng(seed).integers(0, [[3], [5]], (2, 60))
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_two_single_clusters_agree_fully():
    assert adjusted_rand([0, 0, 0], [7, 7, 7]) == adjusted_rand([0], [0]) == 1


def test_silhouette_agrees_with_scikit_learn():
    points, labels = make_blobs(50, centers=3, cluster_std=4, random_state=0)
    labels[0] = 3
    ours = silhouette(cdist(points, points), labels, np.ones(50))
    assert ours == pytest.approx(silhouette_score(points, labels))


@pytest.mark.parametrize(("k", "starts"), [(2, 1), (5, 8), (9, 2)])
def test_the_centres_are_scikit_learns(k, starts):
    rng = np.random.default_rng(k)
    points, weights = rng.normal(size=(200, 3)), rng.random(200)
    state = np.random.default_rng(0).integers(2**31)
    peer = k_means(points, k, sample_weight=weights, n_init=starts, random_state=state)[0]
    assert best_centres(points, weights, k, np.random.default_rng(0), starts) == pytest.approx(peer)


def test_nearest_holds_far_from_the_origin():
    points, centres = np.split(np.random.default_rng(0).normal(1e9, 1, (105, 3)), [100])
    assert (nearest(points, centres) == cdist(points, centres).argmin(axis=1)).all()


@pytest.mark.parametrize("last", [0.02, 3])
def test_a_weighted_cut_is_the_best_of_all(last):
    points, weights = np.array([[0.0], [1], [4], [5], [14]]), np.array([1, 2, 2, 1, last])

    def cost(labels):
        parts = [(points[labels == at], weights[labels == at]) for at in set(labels)]
        return sum(w @ ((x - np.average(x, 0, w)) ** 2).sum(axis=1) for x, w in parts)

    least = min(cost(np.array(labels)) for labels in itertools.product((0, 1), repeat=5))
    assert cost(kmeans(points, k=2, weights=weights).labels) == pytest.approx(least)


@pytest.mark.parametrize("rows", [80, 2000])
def test_the_number_of_clumps_is_found(rows):
    points, truth = make_blobs(rows, centers=CORNERS, random_state=0)
    assert adjusted_rand(kmeans(points).labels, truth) == 1


@pytest.mark.parametrize("spreads", [(1, 1), (10, 1, 1)])
def test_one_cloud_is_one_cluster(spreads):
    points = np.random.default_rng(0).normal(0, spreads, (300, len(spreads)))
    assert len(kmeans(points).centres) == 1


def test_there_are_no_more_clusters_than_distinct_points():
    found = kmeans([[0.0], [1.0], [1.0]] * 4, k=5)
    assert found.centres.tolist() == [[1.0], [0.0]]


def test_the_headline_claims_no_more_than_the_search_s_limit_allows():
    rows = np.repeat(np.eye(14), 10, axis=0) + np.random.default_rng(0).normal(0, 0.01, (140, 14))
    headline = lk.cluster(rows, method="kmeans").summary().findings[0]
    assert headline.endswith(
        "12 clusters of similar rows. The search stops there, so the data may hold more."
    )
