import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from likelier import LikelierError, error_interval
from likelier.evaluation import assess, assess_learner

X, Y = load_iris(return_X_y=True)
COLUMNS = dict(zip("abcd", X.T, strict=True))


def test_measures_agree_with_scikit_learn():
    model = GaussianNB().fit(X[::2, :2], Y[::2])
    predicted, chances = model.predict(X[:, :2]), model.predict_proba(X[:, :2])
    found = assess(Y, predicted, probabilities=chances[:, ::-1], classes=[2, 1, 0])
    assert found.confusion.tolist() == metrics.confusion_matrix(Y, predicted).tolist()
    assert found.error.estimate == pytest.approx(metrics.zero_one_loss(Y, predicted))
    assert found.log_loss == pytest.approx(metrics.log_loss(Y, chances))
    assert (found.baseline_error, found.baseline_log_loss) == pytest.approx((2 / 3, np.log(3)))


def test_calibration_counts_what_came_true():
    chances = [0.25] * 4 + [1.0] * 2
    found = assess([0, 0, 0, 1, 1, 0], [0, 0, 0, 0, 1, 1], probabilities=chances)
    assert [(x.rows, x.predicted, x.observed) for x in found.calibration] == [
        (4, 0.25, 0.25),
        (2, 1.0, 0.5),
    ]
    assert np.isfinite(found.log_loss)
    assert "no chance at all" in found.notes[0]


def test_spellings_of_one_class_match_and_numbers_sort_as_numbers():
    found = assess([2, 10, 10], ["2", "10", "2"])
    assert (found.classes, found.error.errors) == (("2", "10"), 1)
    assert assess([2.0, 10.0], [2, 10]).error.errors == 0


def test_true_and_false_match_one_and_zero():
    assert assess([0, 1, 1], [False, True, False]).confusion.tolist() == [[1, 0], [1, 1]]
    assert assess([False, True, True], [0.0, 1.0, 0.0]).confusion.tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    "kind", [list, pd.Series, lambda x: pd.array(x, "string"), pl.Series, pa.array]
)
def test_gaps_in_the_truth_are_left_out_and_gaps_in_predictions_are_wrong(kind):
    found = assess(kind(["a", None, "b", "b", "a"]), kind(["a", "a", None, "b", "c"]))
    assert (found.error.errors, found.error.rows, len(found.notes)) == (2, 4, 3)


@pytest.mark.parametrize(
    ("truth", "predicted", "options", "message"),
    [
        ([], [], {}, "no rows"),
        ([0, 1, 1], [0, 1], {}, "truth has 3 rows and the prediction has 2"),
        (["a", "a"], ["a", "b"], {}, "single class, 'a'"),
        (["no", "yes"], [0, 1], {}, "spelt as in the truth"),
        ([0, 1], [0.0, 0.8], {}, "Give predicted classes"),
        (np.arange(30) / 7, np.arange(30) / 7, {}, "measurement"),
        (np.arange(3000), np.arange(3000), {}, "an id"),
        ([[0, 1], [1, 0]], [0, 1], {}, "one value per row"),
        ([0, 1], [0, 1], {"probabilities": [0.2, 1.7]}, "row 2"),
        ([0, 1], [0, 1], {"probabilities": [0.2]}, "lengths differ"),
        ([0, 1], [0, 1], {"probabilities": np.eye(3)}, "each of 2 classes"),
    ],
)
def test_bad_columns_are_refused(truth, predicted, options, message):
    with pytest.raises(LikelierError, match=message):
        assess(truth, predicted, **options)


def test_more_folds_than_rows_is_leave_one_out():
    rows, classes = X[::5, :2], Y[::5]
    found = assess_learner(GaussianNB(), rows, classes, folds=50)
    chances = cross_val_predict(
        GaussianNB(), rows, classes, cv=LeaveOneOut(), method="predict_proba"
    )
    assert (found.folds, found.error.errors) == (30, np.sum(chances.argmax(axis=1) != classes))
    assert found.log_loss == pytest.approx(metrics.log_loss(classes, chances))


def test_training_error_flatters_a_learner_that_memorises():
    rng = np.random.default_rng(0)
    found = assess_learner(KNeighborsClassifier(1), rng.random((200, 2)), rng.integers(2, size=200))
    assert found.training_error == 0
    assert found.error.low < 0.5 < found.error.high
    assert found.model.n_samples_fit_ == 200
    assert "flatters" in str(found)


def test_a_winning_baseline_is_named():
    assert "no better than always answering '0'" in " ".join(
        assess([0, 0, 0, 1], [1, 1, 0, 1]).summary().findings
    )


def test_every_kind_of_table_gives_one_answer(tmp_path):
    named = COLUMNS | {"kind": Y}
    pl.DataFrame(named).write_csv(tmp_path / "iris.csv")
    shuffled_index = pd.DataFrame(named, index=np.arange(150)[::-1])
    tables = [shuffled_index, pl.DataFrame(named), pa.table(named), named, tmp_path / "iris.csv"]
    given = [(X, Y), (X.tolist(), Y.tolist()), (sparse.csr_array(X), Y)]
    given += [(table, "kind") for table in tables]
    losses = [assess_learner(MultinomialNB(), *task, folds=3).log_loss for task in given]
    assert losses == pytest.approx([losses[0]] * len(given))


def test_rare_classes_and_gaps_do_not_stop_cross_validation():
    classes = [None, "rare", *map(str, Y[2:])]
    found = assess_learner(GaussianNB(), X, classes)
    assert (found.error.rows, found.class_rows[-1], found.confusion[-1, -1]) == (149, 1, 0)
    assert np.isfinite(found.log_loss)


def test_copies_within_a_group_neither_leak_nor_narrow_the_interval():
    rng = np.random.default_rng(1)
    groups = np.arange(600) // 10
    rows, classes = rng.random((60, 2))[groups], rng.integers(2, size=60)[groups]
    assert assess_learner(KNeighborsClassifier(1), rows, classes).error.errors == 0
    found = assess_learner(KNeighborsClassifier(1), rows, classes, groups=groups).error
    alone = assess_learner(KNeighborsClassifier(1), rows[::10], classes[::10]).error
    assert found.estimate > 0.3
    assert found.effective_rows == pytest.approx(alone.effective_rows, rel=0.06)


def test_ten_folds_count_nineteen_rows_as_nine():
    found = assess_learner(DummyClassifier(), np.zeros((380, 1)), np.arange(380) < 38)
    plain = error_interval(18, 180)
    assert (found.error.low, found.error.high) == pytest.approx((plain.low, plain.high))
    assert "counts the 380 rows as 180" in found.notes[-1]
    assert "about 95% confidence" in found.error.sentence()


@pytest.mark.parametrize(
    ("learner", "options", "message"),
    [
        (GaussianNB, {}, r"Give an instance: GaussianNB\(\)"),
        ("forest", {}, "needs fit and predict"),
        (LinearRegression(), {}, "Give a classifier"),
        (DummyClassifier(), {"folds": 1}, "number of folds"),
        (DummyClassifier(), {"seed": -1}, "seed"),
        (DummyClassifier(), {"groups": [0] * 150}, "Too few groups"),
        (DummyClassifier(), {"groups": [None, *Y[1:]]}, "1 lack one"),
        (DummyClassifier(), {"times": ["May"] * 150}, "dates or numbers"),
        (DummyClassifier(), {"times": Y, "groups": Y}, "not both"),
    ],
)
def test_bad_learners_and_splits_are_refused(learner, options, message):
    with pytest.raises(LikelierError, match=message):
        assess_learner(learner, X, Y, **options)
