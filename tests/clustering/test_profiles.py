import numpy as np
import pytest

from likelier.clustering._profiles import describe, profiles
from likelier.tables import Column

LABELS = np.repeat([0, 1], [33, 67])


def words(column, own, others):
    values = np.concatenate([own, others], dtype=float)[:, None]
    return describe(profiles([column], values, LABELS), 0)


def test_all_of_a_cluster_is_100_percent():
    said = words(Column("plan", "category", ("flat", "paid")), [0] * 33, [0] * 7 + [1] * 60)
    assert said == "plan = flat (100%, against 10% elsewhere)"


def test_zeros_are_none():
    said = words(Column("debt", "number"), [0] * 33, [0] * 20 + [500] * 47)
    assert said == "no debt (0 in 100%, against 30% elsewhere)"


def test_medians_are_those_of_the_recorded_values():
    said = words(Column("kg", "number"), [*range(100, 131), 9000, np.nan], range(67))
    assert said == "high kg (median 116, against 33 elsewhere)"


def test_a_cluster_with_nothing_recorded_is_not_described():
    assert words(Column("kg", "number"), [np.nan] * 33, range(67)).startswith("no single column")


def test_the_shift_is_cliffs_delta():
    values = np.random.default_rng(0).integers(6, size=(100, 1)).astype(float)
    [profile] = profiles([Column("x", "number")], values, LABELS)
    delta = np.sign(values[:33] - values[33:].T).mean()
    assert profile.shifts()[1] == pytest.approx([delta, -delta])
