"""Compiled learners of two classes, fast enough for millions of fits.

Each takes a plan's roles and returns where it erred, as rounds by rows. A test holds them to
scikit-learn's nearest centroid, tree of depth 1 and nearest neighbour.
"""

import numpy as np
from scipy.spatial.distance import cdist

from likelier.core import kernel

TRAIN, TEST = 1, 0


def centroid(X, y):
    return lambda roles: _centroid(X, y, roles)


def stump(X, y):
    order = np.argsort(X.T.copy(), axis=1)
    return lambda roles: _stump(X, y, order, roles)


def neighbour(X, y):
    distances = cdist(X, X, "sqeuclidean")
    nearest = np.argsort(distances, axis=1)
    return lambda roles: _neighbour(y, nearest, roles)


@kernel
def _centroid(X, y, roles):
    rounds, folds, rows = roles.shape
    wrong = np.zeros((rounds, rows), np.int8)
    for at, fold in np.ndindex(rounds, folds):
        role, centres, sizes = roles[at, fold], np.zeros((2, X.shape[1])), np.zeros((2, 1))
        for row in np.flatnonzero(role == TRAIN):
            sizes[y[row], 0] += 1
            for column in range(X.shape[1]):
                centres[y[row], column] += X[row, column]
        centres /= sizes
        normal, offset = centres[1] - centres[0], np.sum(centres[1] ** 2 - centres[0] ** 2) / 2
        for row in np.flatnonzero(role == TEST):
            score = 0.0
            for column in range(X.shape[1]):
                score += X[row, column] * normal[column]
            wrong[at, row] = (score > offset) != y[row]
    return wrong


@kernel
def _stump(X, y, order, roles):
    rounds, folds, rows = roles.shape
    wrong = np.zeros((rounds, rows), np.int8)
    for at, fold in np.ndindex(rounds, folds):
        column, cut, left, right = _purest_cut(X, y, order, roles[at, fold] == TRAIN)
        for row in np.flatnonzero(roles[at, fold] == TEST):
            wrong[at, row] = (left if X[row, column] <= cut else right) != y[row]
    return wrong


@kernel
def _purest_cut(X, y, order, trains):
    """Find the cut of least Gini impurity, and the class on each side of it."""
    size, ones = trains.sum(), (y * trains).sum()
    best, choice, rising = -1.0, (0, 0.0, False, False), np.empty(len(y) + 1, np.int64)
    for column in range(X.shape[1]):
        kept = 0
        for row in order[column]:
            rising[kept] = row
            kept += trains[row]
        ones_left = 0
        for left in range(1, size):
            ones_left += y[rising[left - 1]]
            purity = ones_left**2 / left + (ones - ones_left) ** 2 / (size - left)
            if purity > best:
                best, cut = purity, (X[rising[left - 1], column] + X[rising[left], column]) / 2
                choice = (column, cut, 2 * ones_left > left, 2 * (ones - ones_left) > size - left)
    return choice


@kernel
def _neighbour(y, nearest, roles):
    rounds, folds, rows = roles.shape
    wrong = np.zeros((rounds, rows), np.int8)
    for at, fold in np.ndindex(rounds, folds):
        for row in np.flatnonzero(roles[at, fold] == TEST):
            for other in nearest[row]:
                if roles[at, fold, other] == TRAIN:
                    wrong[at, row] = y[other] != y[row]
                    break
    return wrong
