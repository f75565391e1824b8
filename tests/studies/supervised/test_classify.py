import numpy as np
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB

from likelier import LikelierError, NaiveBayes, classify
from likelier.core import Figure

RNG = np.random.default_rng(0)
KIND = RNG.integers(3, size=150)
TABLE = pl.DataFrame(
    {"size": RNG.normal(3 * KIND), "noise": RNG.choice(["a", "b"], 150), "kind": KIND}
)


def test_order_of_rows_and_columns_changes_nothing():
    one, other = (classify(t, target="kind", folds=3) for t in (TABLE, TABLE[::-1, ::-1]))
    assert one.to_dict() == other.to_dict()
    assert next(iter(one.importances)) == "size"


def test_model_is_fitted_to_all_rows_and_the_given_one_is_left_alone():
    given = NaiveBayes(m=3)
    model = classify(TABLE, target="kind", model=given, folds=2).model
    assert not hasattr(given, "classes_")
    alone = NaiveBayes(m=3).fit(TABLE.drop("kind"), TABLE["kind"])
    assert model.to_state() == alone.to_state()


def test_noise_is_not_passed_off_as_a_finding():
    page = classify(TABLE.drop("size"), target="kind", folds=3).summary()
    assert (page.findings[0].key, page.findings[0].rank) == ("evaluation.no_lead", "alert")
    assert "No column was found" in page.findings[1]
    assert page.lead(Figure).title == "Confusion matrix"


def test_rows_without_a_class_and_id_columns_are_left_out_with_notes():
    table = TABLE.with_columns(
        kind=pl.when(pl.int_range(150) >= 5).then("kind").cast(float),
        name=pl.format("person {}", pl.int_range(150)),
    )
    found = classify(table, target="kind", model="naive-bayes", folds=2)
    assert (found.assessment.error.rows, found.model.classes_.tolist()) == (145, [0, 1, 2])
    assert "5 rows with a gap" in " ".join(found.notes)
    assert "Left out 'name'" in " ".join(found.notes)


def test_a_class_of_two_rows_gives_finite_figures():
    table = TABLE.with_columns(kind=pl.when(pl.int_range(150) < 2).then(9).otherwise("kind"))
    found = classify(table, target="kind", folds=3)
    assert np.isfinite([found.assessment.log_loss, *found.importances.values()]).all()


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        (["same"] * 150, {}, "single class"),
        (["same"] * 150, {"threshold": 0.2}, "single class"),
        ([None] * 150, {}, "only gaps"),
        ([f"person {at}" for at in range(150)], {}, "looks like an id"),
        ([*KIND[1:], 7], {}, "only one row has '7'"),
        (KIND, {"cost": {"bad": 5}}, "Unknown class in cost=: 'bad'"),
        (KIND, {"model": "forest"}, "Unknown model"),
        (KIND, {"model": NaiveBayes(m=-1)}, "NaiveBayes failed on fit 1 .* rows. m must be"),
        (KIND, {"model": GaussianNB()}, "assess_learner"),
    ],
)
def test_what_cannot_be_learned_is_refused(kind, options, message):
    with pytest.raises(LikelierError, match=message):
        classify(TABLE.with_columns(kind=pl.Series(kind)), target="kind", **options)


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(0)
    rate = rng.normal(size=1500)
    bad = rng.random(1500) < 1 / (1 + np.exp(3.5 - rate))
    return pl.DataFrame(
        {"rate": rate, "shuffled": rng.permutation(rate), "loan": np.where(bad, "bad", "good")}
    )


def facts(found):
    return {line.key.partition(".")[2]: line.facts for line in found.summary().findings}


def test_a_useful_model_of_a_rare_class_is_not_dismissed(loans):
    found = classify(loans, target="loan", folds=3)
    said = facts(found)
    assert found.assessment.auc.low > 0.6
    assert said["baseline_error"]["verdict"] == "ranks"
    assert said["few_found"]["rows"] == (loans["loan"] == "bad").sum()
    assert said["what_matters"]["names"] == ["rate"]
    assert found.importance_intervals["shuffled"].low < 0 < found.importance_intervals["rate"].low


def test_costs_amount_to_a_threshold_and_the_claims_are_the_confusion_matrix_s(loans):
    found = classify(loans, target="loan", cost={"bad": 19}, folds=3)
    same = classify(loans, target="loan", threshold=0.05, folds=3)
    (hits, misses), (false_alarms, _) = found.assessment.confusion.tolist()
    assert same.assessment.confusion.tolist() == found.assessment.confusion.tolist()
    said = facts(found)
    assert (said["at_threshold"]["flagged"], said["at_threshold"]["found"]) == (
        hits + false_alarms,
        hits,
    )
    assert said["mean_cost"]["cost"] == pytest.approx((19 * misses + false_alarms) / 1500)
    bad = hits + misses
    assert said["mean_cost"]["baseline"] == pytest.approx(min(19 * bad, 1500 - bad) / 1500)
    assert hits > misses


def test_a_model_that_saves_nothing_at_the_costs_given_needs_attention():
    found = classify(TABLE.drop("size"), target="kind", cost={0: 100}, folds=3)
    assert facts(found)["no_saving"] == {"answer": "0"}


def test_titanic_beats_its_baseline_by_sex_and_class(data):
    found = classify(data / "tables" / "titanic.csv", target="class")
    assert found.assessment.error.high < 0.26 < found.assessment.baseline_error
    assert list(found.importances)[:2] == ["sex", "pclass"]
