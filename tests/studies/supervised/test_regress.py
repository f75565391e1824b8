import pickle
from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from likelier import LikelierError
from likelier.classifiers import BayesRegressor
from likelier.studies import predict, regress

RNG = np.random.default_rng(0)
SIZE = RNG.gamma(5, 2, 240)
TABLE = pl.DataFrame(
    {"size": SIZE, "noise": RNG.choice(["a", "b"], 240), "price": 10 * SIZE + RNG.normal(0, 8, 240)}
)


@pytest.fixture(scope="module")
def found():
    return regress(TABLE, target="Price", folds=3)


def test_the_claims_hold_of_new_rows(found):
    size = np.random.default_rng(1).gamma(5, 2, 3000)
    price = 10 * size + np.random.default_rng(2).normal(0, 8, 3000)
    answers = predict(found.model, {"size": size, "noise": ["a"] * 3000, "price": price})
    error, checked = np.abs(answers.predicted - price).mean(), answers.summary().findings[1].facts
    assert found.assessment.mae.low < error < found.assessment.mae.high
    assert found.assessment.baseline_rmse == pytest.approx(TABLE["price"].std(ddof=0))
    inside = answers.frame.select(pl.col("price").is_between("low", "high").mean()).item()
    assert (checked["error"], checked["inside"]) == pytest.approx((error, inside))
    assert found.assessment.coverage == pytest.approx(inside, abs=0.05)
    assert found.summary().findings[1].facts["names"] == ["size"]
    most = found.summary().findings[2].facts["most"]
    large = TABLE.filter(pl.col("size") >= float(most.label.removesuffix(" or more")))
    assert (most.rows, most.means[0]) == pytest.approx((len(large), large["price"].mean()))


def test_the_result_pickles_and_holds_a_scikit_learn_estimator(found):
    again = pickle.loads(pickle.dumps(found))
    assert isinstance(again.model, BayesRegressor)
    assert again.model is again.assessment.model
    assert str(again) == str(found)


def test_order_of_rows_and_columns_changes_nothing(found):
    assert regress(TABLE[::-1, ::-1], target="price", folds=3).to_dict() == found.to_dict()


def test_noise_is_not_passed_off_as_a_finding():
    findings = regress(TABLE.drop("size"), target="price", folds=3).summary().findings
    assert findings[0].key == "evaluation.no_lead"
    assert findings[1].facts["names"] == []


def test_a_duration_is_predicted_in_seconds():
    waits = [timedelta(minutes=size) for size in SIZE]
    found = regress({"size": SIZE, "wait": waits}, target="wait", folds=2)
    assert found.model.predict({"size": [10.0]}) == pytest.approx([600], rel=0.02)
    assert "studies.in_seconds" in [note.key for note in found.notes]


@pytest.mark.parametrize(
    ("price", "message"),
    [
        ([7.5] * 240, "one value, 7.5"),
        ([None] * 240, "only gaps"),
        ([1.0, 2.0] + [None] * 238, "only 2 rows"),
        (["a", "b"] * 120, "likelier.classify"),
    ],
)
def test_what_cannot_be_learned_is_refused(price, message):
    with pytest.raises(LikelierError, match=message):
        regress(TABLE.with_columns(price=pl.Series(price)), target="price")
