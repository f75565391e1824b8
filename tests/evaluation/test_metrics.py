"""Probabilities and numbers: their measures against peers and raw rows, and their comparisons."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.datasets import load_diabetes, load_iris
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from benchmarks import evaluation_metrics as sim
from likelier import LikelierError
from likelier import evaluation as ev

RNG = np.random.default_rng(0)
RARE = RNG.random(2000) < 0.05
GOOD, WEAK = ((1 / (1 + np.exp(3.5 - RNG.normal(s * RARE)))).round(3) for s in (1.2, 0.4))
VALUES = RNG.gamma(2, 50, 300)
NEAR, FAR = (VALUES + RNG.normal(0, s, 300) for s in (20, 30))


def said(result):
    page = result.summary()
    lines = (line for part in (page, *page.blocks) for line in getattr(part, "findings", ()))
    return {line.key.removeprefix("evaluation."): line for line in lines}


def test_ranking_measures_are_scikit_learns():
    found = ev.assess(RARE, GOOD > 0.5, probabilities=GOOD)
    assert found.positive == "true"
    assert found.auc.estimate == pytest.approx(metrics.roc_auc_score(RARE, GOOD))
    assert found.average_precision == pytest.approx(metrics.average_precision_score(RARE, GOOD))
    X, y = load_iris(return_X_y=True)
    chances = GaussianNB().fit(X[:, :1], y).predict_proba(X[:, :1])
    several = ev.assess(y, chances.argmax(axis=1), probabilities=chances).auc.estimate
    assert several == pytest.approx(metrics.roc_auc_score(y, chances, multi_class="ovr"))


def test_the_auc_has_delongs_variance():
    pairs = (np.sign(GOOD[RARE][:, None] - GOOD[~RARE]) + 1) / 2
    variance = sum(pairs.mean(axis=1 - at).var() / pairs.shape[at] for at in (0, 1))
    auc = ev.assess(RARE, RARE, probabilities=GOOD).auc
    assert auc.high - auc.low == pytest.approx(2 * 1.96 * variance**0.5, rel=0.02)
    perfect = ev.assess([0, 1] * 5, [0, 1] * 5, probabilities=[0.1, 0.9] * 5).auc
    assert perfect.low < 0.7 < perfect.estimate == 1


def test_a_model_that_only_ranks_is_not_dismissed_and_its_claims_hold_of_the_rows():
    scores = GOOD + np.arange(2000) * 1e-9
    found = ev.assess(RARE, scores > 0.5, probabilities=scores)
    lines = said(found)
    assert lines["baseline_error"].facts["verdict"] == "ranks"
    top = np.argsort(-scores)[: round(2000 * lines["lift"].facts["share"])]
    assert f"hold {RARE[top].sum() / RARE.sum():.0%} of that class" in lines["lift"]
    assert f"{RARE[top].mean() / RARE.mean():.1f} times" in lines["lift"]
    assert f"rightly {(scores[RARE][:, None] > scores[~RARE]).mean():.0%} of" in lines["ranking"]
    [slider] = [x.data() for x in found.summary().walk() if getattr(x, "kind", "") == "threshold"]
    for threshold, flagged, hits in slider["steps"]:
        assert (flagged, hits) == ((scores >= threshold).sum(), RARE[scores >= threshold].sum())
    noise = said(ev.assess(RARE, scores[::-1] > 0.5, probabilities=scores[::-1]))
    assert (noise["no_lead"].facts["ahead"], "lift" in noise) == (False, False)


def test_tied_rows_lift_in_proportion():
    lifts = ev.assess(RARE, RARE, probabilities=np.full(2000, 0.1)).lift
    assert [each.lift for each in lifts] == pytest.approx([1] * 5)


def test_errors_of_numbers_are_scikit_learns():
    found = ev.assess_numbers([*VALUES, None], [*NEAR, None])
    assert found.rmse.estimate == pytest.approx(metrics.root_mean_squared_error(VALUES, NEAR))
    assert found.r_squared.estimate == pytest.approx(metrics.r2_score(VALUES, NEAR))
    assert f"is {np.abs(VALUES - NEAR).mean():.3g}." in said(found)["mean_error"]
    assert found.rmse.low < 20 < found.rmse.high < found.baseline_rmse
    assert "no better" in said(ev.assess_numbers(VALUES, NEAR[::-1]))["no_lead"]


def test_predictions_are_compared_as_what_they_hold():
    numbers, chances = (
        ev.compare_predictions(VALUES, NEAR, FAR),
        ev.compare_predictions(RARE, GOOD, WEAK),
    )
    assert [(x.metric, x.better) for x in (numbers, chances)] == [("rmse", "A"), ("log-loss", "A")]
    assert numbers.difference == pytest.approx(numbers.error_a - numbers.error_b)
    assert numbers.p_value == pytest.approx(
        stats.ttest_rel((NEAR - VALUES) ** 2, (FAR - VALUES) ** 2).pvalue
    )
    assert chances.error_b == pytest.approx(metrics.log_loss(RARE, WEAK))
    assert ev.compare_predictions(RARE, RARE, ~RARE).metric == "error"
    assert ev.compare_predictions(VALUES.round(), NEAR.round(), FAR.round()).metric == "rmse"


def test_the_higher_auc_wins_and_is_quoted_as_an_auc():
    names = np.where(RARE, "bad", "good")
    found = ev.compare_predictions(names, WEAK, 100 * GOOD, metric="auc", positive="bad")
    assert (found.better, found.score_b) == ("B", pytest.approx(metrics.roc_auc_score(RARE, GOOD)))
    assert said(found)["verdict"].facts["scores"] == (found.score_b, found.score_a)
    assert said(found)["size"].facts["bounds"][0] == pytest.approx(found.score_a - found.score_b)
    ranked = ev.rank_models(RARE, {"weak": WEAK, "good": GOOD, "upside": 1 - GOOD}, metric="AUC")
    assert ranked.best == ("good",)
    assert said(ranked)["leader"].facts["score"] == pytest.approx(found.score_b)


@pytest.mark.parametrize("metric", [None, "mae"])
def test_regressors_are_compared(metric):
    X, y = load_diabetes(return_X_y=True)
    found = ev.compare_learners(
        LinearRegression(), DummyRegressor(), X, y, metric=metric, repeats=3
    )
    assert (found.better, found.metric) == ("LinearRegression", metric or "rmse")
    assert found.error_b == pytest.approx(
        np.abs(y - y.mean()).mean() if metric else y.std(), rel=0.01
    )
    assert found.low < found.error_a - found.error_b < found.high < -5


@pytest.mark.parametrize(("metric", "guess"), [("log-loss", np.log(3)), ("auc", 0.5)])
def test_classifiers_are_compared_by_their_probabilities(metric, guess):
    X, y = load_iris(return_X_y=True)
    found = ev.compare_learners(GaussianNB(), DummyClassifier(), X, y, metric=metric, repeats=2)
    assert (found.better, found.score_b) == ("GaussianNB", pytest.approx(guess))


@pytest.mark.parametrize("metric", ["rmse", "mae", "log-loss", "auc"])
def test_false_positives_are_rare(metric):
    assert sim.learner_alarms(metric, "Linear", trials=60, seed=1) <= 10
    assert sim.prediction_alarms(metric, trials=200, seed=1) <= 9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ev.compare_predictions(np.where(RARE, "a", "b"), GOOD, WEAK), "of which class"),
        (lambda: ev.compare_predictions(RARE, GOOD * 9, WEAK), "lie from 0 to 1"),
        (lambda: ev.compare_predictions(VALUES, NEAR, [None, *FAR[1:]]), "Row 1 has no number"),
        (lambda: ev.compare_predictions(VALUES, NEAR, FAR, metric="r2"), "Unknown metric"),
        (lambda: ev.assess_numbers([3, 3, 3], [1, 2, 3]), "one value, 3"),
        (lambda: ev.assess(RARE, RARE, positive="bad"), "Unknown class"),
        (
            lambda: ev.compare_learners(
                LinearSVC(), GaussianNB(), GOOD[:, None], RARE, metric="auc"
            ),
            "no predict_proba",
        ),
        (
            lambda: ev.compare_learners(
                DummyRegressor(), DummyRegressor(), NEAR[:, None], VALUES, method="mcnemar"
            ),
            "counts errors",
        ),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(LikelierError, match=message):
        call()
