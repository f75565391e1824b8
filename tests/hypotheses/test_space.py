import json
import math

import numpy as np
import pytest
from scipy import stats

from likelier.core import LikelierError
from likelier.hypotheses import GaussianNoise, NoisyLabels, PredictedProbability, Space

THRESHOLDS = {f"x > {cut}": lambda x, cut=cut: x > cut for cut in range(10)}


def coins(prior=None):
    return Space([0.1, 0.5, 0.9], prior=prior, likelihood=PredictedProbability())


def test_the_posterior_is_bayes_rule():
    after = coins([0.2, 0.7, 0.1]).update([1, 1, 0, 1])
    joint = np.array([0.2, 0.7, 0.1]) * stats.binom.pmf(3, 4, [0.1, 0.5, 0.9]) / 4
    assert list(after.posterior.values()) == pytest.approx(joint / joint.sum())
    assert after.log_evidence == pytest.approx(math.log(joint.sum()))
    assert list(after.description_length.values()) == pytest.approx(-np.log2(joint))


def test_map_weighs_the_prior_and_agrees_with_description_length():
    after = coins([0.05, 0.9, 0.05]).update([True] * 3)
    assert (after.map, after.maximum_likelihood) == (0.5, 0.9)
    assert min(after.description_length, key=after.description_length.get) == after.map
    assert "Without the prior, the data favour 0.9" in str(after)


def test_consistent_hypotheses_share_the_posterior_evenly():
    after = Space(THRESHOLDS).update([False, True], inputs=[3, 7])
    assert after.version_space == ("x > 3", "x > 4", "x > 5", "x > 6")
    assert after.posterior == {h: (h in after.version_space) / 4 for h in THRESHOLDS}


def test_gaussian_noise_picks_least_squares():
    rng = np.random.default_rng(0)
    x = rng.normal(size=30)
    y, slopes = 2 * x + rng.normal(size=30), np.linspace(0, 4, 41).tolist()
    lines = {slope: lambda x, slope=slope: slope * x for slope in slopes}
    after = Space(lines, likelihood=GaussianNoise(0.7)).update(y, inputs=x)
    assert after.maximum_likelihood == min(slopes, key=lambda slope: ((y - slope * x) ** 2).sum())
    assert after.log_likelihood[2.0] == pytest.approx(stats.norm.logpdf(y, 2 * x, 0.7).sum())
    assert after.bayes_optimal(1) == pytest.approx(x @ y / (x @ x), abs=1e-3)


def test_predicted_probabilities_pick_least_cross_entropy():
    y, chances = np.array([1] * 7 + [0] * 3), [0.2, 0.5, 0.65, 0.8]
    after = Space(chances, likelihood=PredictedProbability()).update(y)
    entropy = {p: -(y * np.log(p) + (1 - y) * np.log(1 - p)).sum() for p in chances}
    assert after.maximum_likelihood == min(entropy, key=entropy.get) == 0.65


def test_the_bayes_optimal_answer_can_differ_from_maps():
    space = Space({"h1": "yes", "h2": "no", "h3": "no"}, prior=[0.4, 0.3, 0.3])
    assert space.hypotheses[space.map] == "yes"
    assert space.bayes_optimal() == "no"
    assert space.predict() == pytest.approx({"yes": 0.4, "no": 0.6})
    rng = np.random.default_rng(0)
    assert np.mean([space.gibbs(seed=rng) == "no" for _ in range(1000)]) == pytest.approx(
        0.6, abs=0.05
    )


def test_noisy_labels_forgive_a_mistake():
    data = {"outcomes": [False, True, False, True, True], "inputs": [4, 5, 8, 6, 7]}
    after = Space(THRESHOLDS, likelihood=NoisyLabels(0.1)).update(**data)
    assert (after.map, after.version_space) == ("x > 4", ())
    assert after.log_likelihood["x > 4"] == pytest.approx(math.log(0.9**4 * 0.1))
    assert sum(after.predict(5).values()) == pytest.approx(1)
    with pytest.raises(LikelierError, match=r"Outcome 3 \(False\) rules out every hypothesis"):
        Space(THRESHOLDS).update(**data)


def test_a_plain_function_serves_as_a_likelihood():
    dice = Space([4, 6, 8], likelihood=lambda sides, roll: (roll <= sides) / sides).update([6])
    assert dice.posterior == pytest.approx({4: 0, 6: 4 / 7, 8: 3 / 7})
    assert dice.predict(outcomes=[1, 8]) == pytest.approx({1: 4 / 42 + 3 / 56, 8: 3 / 56})
    with pytest.raises(LikelierError, match="outcomes="):
        dice.predict()


def test_updates_compose_and_leave_the_original_alone():
    start = coins()
    stepwise, at_once = start.update([1]).update([]).update([0, 1]), start.update([1, 1, 0])
    assert stepwise.posterior == pytest.approx(at_once.posterior)
    assert stepwise.history[0.9][:2] == pytest.approx([1 / 3, 0.6])
    assert start.observations == 0


def test_long_data_does_not_underflow():
    after = coins().update([1] * 3000 + [0] * 30_000)
    assert after.posterior[0.1] == 1
    assert after.log_likelihood[0.5] == pytest.approx(33_000 * math.log(0.5))


def test_order_of_hypotheses_breaks_no_tie():
    one, other = Space({"b": 1, "a": 2}), Space({"a": 2, "b": 1})
    assert one.map == other.map == "a"
    assert (one.gibbs(), one.bayes_optimal()) == (other.gibbs(), other.bayes_optimal())


def test_json_and_chart():
    after = Space(THRESHOLDS, prior=[2] * 10).update([False, True], inputs=[3, 7])
    shown = json.loads(json.dumps(after.to_dict(), allow_nan=False))
    assert shown["description_length"]["x > 0"] is None
    assert "scaled to 1" in shown["notes"][0]
    rows = next(iter(after.plot().to_dict()["datasets"].values()))
    assert len({row["hypothesis"] for row in rows}) == 8
    assert sum(row["posterior"] for row in rows) == pytest.approx(3, abs=1e-3)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Space([]), "one or more hypotheses"),
        (lambda: Space([lambda x: 0, lambda x: 1]), "distinct names"),
        (lambda: coins([1, 2]), "needs 3 weights"),
        (lambda: coins([1, -1, 1]), "none negative"),
        (lambda: coins({0.1: 1, 0.5: 1}), "differ in 0.9"),
        (lambda: coins().update(True), "must be a list"),
        (lambda: coins().update(["heads"]), "predicts True or False"),
        (lambda: Space(THRESHOLDS).update([True]), "needs an input"),
        (lambda: Space(THRESHOLDS).update([True], inputs=[1, 2]), "Pair them"),
        (lambda: Space([1], likelihood=NoisyLabels), "Expected a likelihood"),
        (lambda: Space(["a"], likelihood=NoisyLabels(0.1)).update(["b"]), "labels="),
        (lambda: Space([1], likelihood=GaussianNoise(1)).update([math.nan]), "finite number"),
        (lambda: Space([1], likelihood=lambda h, y: -2).update([1]), "for logarithms"),
        (lambda: NoisyLabels(10), "from 0 to 1"),
        (lambda: GaussianNoise(0), "above 0"),
    ],
)
def test_mistakes_are_explained(attempt, message):
    with pytest.raises(LikelierError, match=message):
        attempt()
