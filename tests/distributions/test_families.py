import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

from likelier.distributions import (
    Categorical,
    Count,
    LogNormal,
    Normal,
    choose_family,
    family_from_state,
)
from likelier.tables import Column

VALUES = np.array([1.0, 2, 2, np.nan, 4, 1, 3])
FAMILIES = [
    Categorical((0.5, 1.0, 2.0, 0.1, 1.0)),
    Categorical.uniform(4, levels=(1.0, 2.0, 3.0, 4.0)),
    Normal.around(VALUES),
    LogNormal.around(VALUES),
    LogNormal.around(np.append(VALUES, 0)),
    Count(2.0),
]
each_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.kind)


def seen(family, values=VALUES):
    return family.statistics(values, np.ones((len(values), 1)))[0]


@each_family
def test_marginal_likelihood_is_the_product_of_successive_predictions(family):
    before = np.cumsum(family.row_statistics(VALUES), axis=0) - family.row_statistics(VALUES)
    chain = family.log_predictive(before, VALUES).sum()
    assert family.log_marginal(seen(family)) == pytest.approx(chain)


@each_family
def test_statistics_are_weighted_sums_of_rows(family):
    weights = np.random.default_rng(0).random((len(VALUES), 3))
    expected = weights.T @ family.row_statistics(VALUES)
    assert expected.shape == (3, family.width)
    np.testing.assert_allclose(family.statistics(VALUES, weights), expected)


@each_family
def test_a_gap_adds_nothing_and_is_certain(family):
    gaps = np.array([np.nan, np.inf])
    assert not seen(family, gaps).any()
    assert not family.log_predictive(np.stack([seen(family)] * 3), gaps[:, None]).any()
    assert family.log_marginal(np.zeros(family.width)) == pytest.approx(0)


@each_family
def test_a_family_survives_json(family):
    assert family_from_state(json.loads(json.dumps(family.to_state()))) == family


@pytest.mark.parametrize(
    "damage", [{"spread": -1}, {"family": "cauchy"}, {"centre": "x"}, {"a": 1}]
)
def test_a_damaged_state_is_refused(damage):
    with pytest.raises((KeyError, TypeError, ValueError)):
        family_from_state(Normal().to_state() | damage)


def test_normal_marginal_matches_numerical_integration():
    family, values = Normal(mean_rows=2.0, variance=0.5, freedom=3.0), np.array([0.3, -0.4, 1.1])
    mean, variance = np.linspace(-8, 8, 801)[:, None], np.geomspace(0.01, 200, 801)
    joint = stats.invgamma.pdf(variance, 1.5, scale=0.75)
    joint = joint * stats.norm.pdf(mean, 0, np.sqrt(variance / 2))
    for value in values:
        joint *= stats.norm.pdf(value, mean, np.sqrt(variance))
    expected = integrate.simpson(integrate.simpson(joint, x=variance), x=mean[:, 0])
    assert np.exp(family.log_marginal(seen(family, values))) == pytest.approx(expected, rel=1e-4)


def test_predictives_match_scipy():
    new = np.arange(6.0)
    count = Count(2.0)
    expected = stats.nbinom.logpmf(new, 1 + 13, 6.5 / 7.5)
    np.testing.assert_allclose(count.log_predictive(seen(count), new), expected)

    vague = replace(Normal.around(VALUES), mean_rows=1e-12, freedom=1e-12)
    scale = np.nanstd(VALUES) * np.sqrt(1 + 1 / 6)
    expected = stats.t.logpdf(new, 6, np.nanmean(VALUES), scale)
    np.testing.assert_allclose(vague.log_predictive(seen(vague), new), expected)


def test_log_normal_density_integrates_to_one():
    family = LogNormal.around(VALUES)
    grid = np.geomspace(1e-6, 1e6, 4001)
    density = np.exp(family.log_predictive(seen(family), grid))
    assert integrate.simpson(density, x=grid) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("unit", [1e-200, 1e-3, 1e200])
def test_units_change_the_density_by_their_factor_alone(unit):
    plain, scaled = Normal.around(VALUES, 1.0), Normal.around(VALUES * unit, unit)
    shifted = scaled.log_marginal(seen(scaled, VALUES * unit)) + 6 * np.log(unit)
    assert shifted == pytest.approx(plain.log_marginal(seen(plain)))


def test_tied_values_never_get_more_than_all_the_probability():
    family = Normal(centre=5.0, spread=1.0, precision=0.1)
    tied = seen(family, np.full(100_000, 5.0))
    recordable = np.arange(-100, 200) / 10
    assert np.exp(family.log_predictive(tied, recordable)).sum() * 0.1 == pytest.approx(1, abs=1e-3)


def test_a_wild_value_does_not_widen_the_prior():
    values = np.append(np.random.default_rng(0).normal(size=200), 99999)
    assert Normal.around(values).spread == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(
    ("draw", "precision", "kind"),
    [
        (lambda rng: rng.normal(50, 10, 500), 0, "normal"),
        (lambda rng: rng.normal(0, 1.2, 500).round(), 1, "normal"),
        (lambda rng: rng.lognormal(3, 1, 500).round(2), 0.01, "log-normal"),
        (lambda rng: rng.poisson(3, 500), 1, "count"),
        (lambda rng: rng.choice([1, 2, 9], 500), 1, "categorical"),
        (lambda rng: rng.choice([0.5, 0.75], 500), 0.25, "categorical"),
        (lambda rng: np.full(5, np.nan), 1, "normal"),
    ],
)
def test_a_column_gets_the_family_that_made_it(draw, precision, kind):
    values = draw(np.random.default_rng(0)).astype(float)
    assert choose_family(Column("x", "number", precision=precision), values).kind == kind


def test_the_family_is_judged_within_classes():
    rng = np.random.default_rng(0)
    classes = rng.integers(2, size=600)
    values = rng.poisson(np.where(classes, 30, 1)).astype(float)
    column = Column("x", "number", precision=1.0)
    assert choose_family(column, values).kind != "count"
    assert choose_family(column, values, np.eye(2)[classes]).kind == "count"


@pytest.mark.parametrize(
    ("family", "nearest"),
    [
        (Normal(), [-3, 2.4, 9]),
        (LogNormal(), [0, 2.4, 9]),
        (Count(1.0), [0, 2.4, 9]),
        (Categorical.uniform(3, (1.0, 2.0, 4.0)), [1, 2, 4]),
    ],
)
def test_a_number_out_of_reach_has_a_nearest_one(family, nearest):
    found = family.nearest(np.array([-3, 2.4, 9, np.nan]))
    np.testing.assert_array_equal(found, [*nearest, np.nan])
