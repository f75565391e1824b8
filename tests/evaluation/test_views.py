import json

import numpy as np
import pytest
import vl_convert
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from likelier import evaluation as ev
from likelier.core import Figure

X, CODES = load_iris(return_X_y=True)
ODD = "a.b['c'] <i>"
Y = np.array([ODD, "two", "three"])[CODES]
RESULTS = {
    "interval": lambda: ev.error_interval(0, 1),
    "distribution": lambda: ev.error_distribution(0.3, 10**9),
    "assessment": lambda: ev.assess_learner(GaussianNB(), X, Y, folds=3),
    "models": lambda: ev.mcnemar(Y, Y, Y[::-1], names=(ODD, "B")),
    "learners": lambda: ev.compare_learners(
        GaussianNB(), DummyClassifier(), X, Y, method="bayes", repeats=1, names=(ODD, "B")
    ),
    "ranking": lambda: ev.rank_models(Y, {ODD: Y, "b": Y[::-1], "c": np.roll(Y, 1)}),
    "friedman": lambda: ev.friedman({ODD: [1, 2, 1], "b": [2, 3, 2], "c": [3, 1, 3]}),
    "bootstrap": lambda: ev.bootstrap(np.median, X[:, 0], resamples=50),
    "bias": lambda: ev.bias_variance(GaussianNB(), X, Y, resamples=10),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_result_has_words_strict_json_and_small_charts_that_keep_labels_as_text(kind):
    result = RESULTS[kind]()
    assert all(finding.endswith(".") for finding in result.summary().findings)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["notes"] == list(result.notes)
    charts = [x.draw().to_dict() for x in result.summary().walk() if isinstance(x, Figure)]
    assert 0 < max(len(json.dumps(chart)) for chart in charts) < 20_000
    pictures = "".join(map(vl_convert.vegalite_to_svg, charts))
    assert ("a.b['c'] &lt;i&gt;" in pictures) == (ODD in str(result))


def test_learners_that_never_differ_are_not_said_to_be_surely_equal():
    size = ev.compare_learners(GaussianNB(), GaussianNB(), X, Y, repeats=2).summary().findings[1]
    assert "cannot say how large" in size
