from itertools import combinations

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import likelier as lk
from likelier import NaiveBayes


def skiers(yes, no):
    counts = [(8, 9, 1), (0, 4, 0)]
    rows = [[yes if row < n else no for n in group] for group in counts for row in range(12)]
    return rows, ["skier"] * 12 + ["not"] * 12


@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), (1, 0), (True, False)])
@pytest.mark.parametrize(("m", "expected"), [(0, 1), (2, 48 / 61), (None, 48 / 61)])
def test_the_skiers(yes, no, m, expected):
    model = NaiveBayes(m=m).fit(*skiers(yes, no))
    assert model.predict_proba([[yes, no, no]])[0, 1] == pytest.approx(expected, abs=1e-12)


def test_a_row_that_rules_out_every_class_still_has_an_answer():
    model = NaiveBayes(m=0).fit([["a", "x"], ["b", "y"]], [0, 1])
    assert_allclose(model.predict_proba([["a", "y"]]), [[0.5, 0.5]])


@pytest.mark.parametrize(
    ("prior", "p"),
    [
        ("uniform", 1 / 2),
        ("marginal", 3 / 7),
        ({"sky": {"grey": 0.1, "blue": 0.7, "red": 0.2}}, 0.1),
    ],
)
def test_the_m_estimate_takes_its_prior(prior, p):
    model = NaiveBayes(m=3, prior=prior).fit({"sky": ["grey"] * 2 + ["blue"] * 3}, [1, 1, 1, 0, 0])
    dry, wet = 2 / 5 * (0 + 3 * p) / (2 + 3), 3 / 5 * (2 + 3 * p) / (3 + 3)
    assert model.predict_proba({"sky": ["grey"]})[0, 1] == pytest.approx(wet / (wet + dry))


@pytest.mark.parametrize(
    ("given", "odds"), [("uniform", 1), ([0.8, 0.2], 1 / 4), ({"skier": 0.9, "not": 0.1}, 9)]
)
def test_class_priors_multiply_the_odds(given, odds):
    model = NaiveBayes(class_prior=given).fit(*skiers(1, 0))
    for each in model, NaiveBayes.from_state(model.to_state()):
        no, yes = each.predict_proba([[1, 0, 0]])[0]
        assert yes / no == pytest.approx(odds * 48 / 13)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"m": -1}, "0 or more"),
        ({"m": "2"}, "0 or more"),
        ({"numbers": "bin"}, "Did you mean 'bins'"),
        ({"prior": "flat"}, "'uniform' or 'marginal'"),
        ({"prior": {"color": {}}}, "Did you mean 'colour'"),
        ({"prior": {"colour": {"red": 1}}}, "'blue', 'green' and 'red'"),
        ({"prior": {"height": {"tall": 1}}}, "not a category"),
        ({"class_prior": [0.5, 0.5]}, "'a', 'b' and 'c'"),
        ({"class_prior": [0.5, 0.5, 0.5]}, "add up to 1"),
    ],
)
def test_bad_settings_are_refused(mixed, settings, message):
    with pytest.raises(lk.LikelierError, match=message):
        NaiveBayes(**settings).fit(*mixed)


def test_categories_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=300)
    X = rng.binomial([1, 2, 3, 4], 0.3 + 0.2 * y[:, None])
    assert_allclose(
        NaiveBayes().fit(X, y).predict_proba(X), CategoricalNB().fit(X, y).predict_proba(X)
    )


def test_densities_approach_scikit_learns_normals():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=20_000)
    X = rng.normal(y[:, None] * [1, 0], 1 + y[:, None] * [0, 1])
    ours = NaiveBayes(numbers="density").fit(X, y).predict_proba(X)
    assert_allclose(ours, GaussianNB().fit(X, y).predict_proba(X), atol=0.005)


def test_auto_takes_bins_for_bands_and_a_density_for_bells():
    rng = np.random.default_rng(0)
    band = rng.uniform(0, 6, 600)
    y = band.astype(int) % 2
    bell = rng.normal(y)
    for x, form in (band, "bins"), (bell, "density"):
        auto, forced = (NaiveBayes(numbers=n).fit(x[:, None], y) for n in ("auto", form))
        assert_allclose(auto.predict_proba(x[:, None]), forced.predict_proba(x[:, None]))


def test_row_order_does_not_matter(mixed):
    X, y = mixed
    assert_allclose(
        NaiveBayes().fit(X[::-1], y[::-1]).predict_proba(X), NaiveBayes().fit(X, y).predict_proba(X)
    )


def test_batches_give_the_model_of_all_rows_however_they_come(mixed):
    # Sorted so that the first batches have one class, one colour and no heights.
    rows = mixed[0].with_columns(y=mixed[1]).sort("y", "height", "colour")
    model = NaiveBayes()
    for start, end in [(0, 1), (1, 2), (2, 100), (100, 300), (300, 400)]:
        model.partial_fit(rows[start:end].drop("y"), rows[start:end]["y"])
        model = NaiveBayes.from_state(model.to_state())
    whole = NaiveBayes().fit(*mixed)
    assert_allclose(model.predict_proba(mixed[0]), whole.predict_proba(mixed[0]))
    assert_allclose(model.feature_importances_, whole.feature_importances_)


def test_a_stream_takes_bounded_space():
    rng, model = np.random.default_rng(0), NaiveBayes()
    y = rng.integers(2, size=40_000)
    X = rng.normal(y)[:, None]
    for rows in np.split(np.arange(len(y)), 20):
        model.partial_fit(X[rows], y[rows])
    assert len(model.to_state()["tallies"][0]["levels"]) <= 1024
    assert_allclose(model.predict_proba(X)[:, 1], 1 / (1 + np.exp(0.5 - X[:, 0])), atol=0.03)


def test_a_declared_class_has_no_chance_until_it_is_seen():
    model = NaiveBayes().partial_fit([["x"], ["y"]], [0, 2], classes=[0, 1, 2])
    assert_allclose(model.predict_proba([["x"]]), [[2 / 3, 0, 1 / 3]], atol=1e-12)


def test_a_refused_batch_changes_nothing(mixed):
    X, y = mixed
    model = NaiveBayes(class_prior=[0.2, 0.3, 0.5]).partial_fit(X, y)
    before = model.to_state()
    for labels in ["new"], [1]:
        with pytest.raises(lk.LikelierError):
            model.partial_fit(X[:1], labels)
    assert model.to_state() == before


def test_selection_agrees_with_refitting_without_each_row():
    rng = np.random.default_rng(1)
    y = rng.integers(2, size=60)
    flips = rng.random((60, 3)) < [0.2, 0.2, 0.5]
    X = (y[:, None] ^ flips)[:, [0, 0, 1, 2]]
    prior = np.bincount(y) / len(y)

    def left_out(row):
        model = CategoricalNB().fit(np.delete(X, row, 0), np.delete(y, row))
        return [table[:, X[row, at]] for at, table in enumerate(model.feature_log_prob_)]

    evidence = np.array([left_out(row) for row in range(60)])

    def log_loss(subset):
        chances = prior * np.exp(evidence[:, list(subset)].sum(axis=1))
        return -np.log(chances[np.arange(60), y] / chances.sum(axis=1)).mean()

    subsets = [subset for size in range(5) for subset in combinations(range(4), size)]
    best = min(subsets, key=lambda subset: 60 * log_loss(subset) + len(subset))
    found = NaiveBayes(select=True).fit(X, y).selection_
    assert len(found.kept) == len(best) == 2
    assert found.log_loss == pytest.approx(log_loss(best))
    assert sorted(found.log_loss_without) == pytest.approx(sorted(log_loss([at]) for at in best))


@pytest.mark.parametrize("noise", [10, 70])
def test_selection_drops_copies_and_noise_from_a_wide_table(mixed, noise):
    X, y = mixed[0].select("height", "colour", "visits"), mixed[1]
    extra = pl.DataFrame(np.random.default_rng(0).normal(size=(len(y), noise)))
    wide = X.with_columns(*extra, copy=X["height"])
    model = NaiveBayes(select=True).fit(wide, y)
    found = model.selection_
    assert {"colour", "visits"} < set(found.kept)
    assert len({"height", "copy"} & set(found.kept)) == 1
    assert len(found.kept) <= 3 + noise / 10
    plain = NaiveBayes().fit(wide.select(found.kept), y)
    for each in model, NaiveBayes.from_state(model.to_state()):
        assert_allclose(each.predict_proba(wide), plain.predict_proba(wide))
    assert not hasattr(model, "partial_fit")
    assert not hasattr(model.set_params(select=False).fit(X, y), "selection_")
