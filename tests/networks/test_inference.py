import json
import math
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest

from likelier.core import LikelierError
from likelier.graphs import Graph
from likelier.networks import Network
from likelier.networks._inference import exact as exact_inference
from likelier.networks._inference import junction_tree
from likelier.persistence import load

YES_NO = ["yes", "no"]


def conditions(net, seed):
    """Choose an intervention, and evidence that is possible under it."""
    rng = np.random.default_rng(seed)
    names = rng.permutation(list(net.variables)).tolist()
    do = {name: net.variables[name].states[-1] for name in names[: rng.integers(3)]}
    row = net.sample(1, do=do, seed=seed).row(0, named=True)
    return {name: row[name] for name in names[2 : 2 + rng.integers(4)]}, do


def summed_to(joint, *axes):
    return np.einsum(joint, range(joint.ndim), axes) / joint.sum()


def test_worked_example(garden):
    wet = {"Wet": "yes"}
    assert garden.query("Wet")["yes"] == garden.probability(wet) == pytest.approx(0.44838)
    assert garden.query("Rain", given=wet)["yes"] == pytest.approx(0.357688, abs=5e-7)
    assert garden.marginals(given=wet)["Sprinkler"]["yes"] == pytest.approx(0.646728, abs=5e-7)
    both = {"Wet": "yes", "Sprinkler": "yes"}
    assert garden.query("Rain", given=both)["yes"] == pytest.approx(0.006828, abs=5e-7)
    forced = garden.query("Wet", do={"Sprinkler": "yes"}, given={"Rain": "yes"})
    assert forced["yes"] == pytest.approx(0.99)


@pytest.mark.parametrize("reused_cells", [0, 10**6])
@pytest.mark.parametrize("seed", range(25))
def test_marginals_match_enumeration(
    random_network, enumerate_joint, monkeypatch, seed, reused_cells
):
    monkeypatch.setattr(exact_inference, "_MOST_REUSED_CELLS", reused_cells)
    net = random_network(seed)
    given, do = conditions(net, seed)
    joint, answer = enumerate_joint(net, given, do), net.ask(given=given, do=do)
    assert answer.evidence_probability == pytest.approx(joint.sum(), rel=1e-12)
    assert net.probability(given, do=do) == pytest.approx(joint.sum(), rel=1e-12)
    for axis, name in enumerate(net.variables):
        expected = pytest.approx(summed_to(joint, axis), abs=1e-13)
        assert list(answer.marginals[name].values()) == expected
        assert list(net.query(name, given=given, do=do).values()) == expected


@pytest.mark.parametrize("seed", range(25))
def test_joint_queries_and_explanations_match_enumeration(random_network, enumerate_joint, seed):
    net = random_network(seed)
    given, do = conditions(net, seed)
    joint, names = enumerate_joint(net, given, do), list(net.variables)
    found = net.query([names[5], names[0], names[3]], given=given, do=do)
    assert list(found) == list(product(*(net.variables[names[at]].states for at in (5, 0, 3))))
    assert list(found.values()) == pytest.approx(summed_to(joint, 5, 0, 3).ravel(), abs=1e-13)
    best = net.most_probable(given=given, do=do)
    states = best.explanation | given | do
    cell = tuple(net.variables[name].states.index(states[name]) for name in names)
    assert joint[cell] == pytest.approx(joint.max())
    assert best.explanation_probability == pytest.approx(joint.max() / joint.sum())


@pytest.mark.parametrize("seed", range(8))
def test_samples_follow_the_posterior(random_network, enumerate_joint, seed):
    net = random_network(seed, size=6)
    given, do = conditions(net, seed)
    joint, rows = enumerate_joint(net, given, do), net.sample(20_000, given=given, do=do, seed=seed)
    counts, expected = np.zeros(joint.shape), 20_000 * joint / joint.sum()
    np.add.at(counts, tuple([ord(state) - ord("a") for state in column] for column in rows), 1)
    assert not counts[expected == 0].any()
    assert (np.abs(counts - expected) <= 5 * np.sqrt(expected) + 3).all()


@pytest.mark.parametrize("name", ["alarm", "hepar2", "andes", "pigs", "munin"])
def test_reference_posteriors(data, name):
    case = json.loads((data / "networks/posteriors.json").read_text())["networks"][name]
    answer = load(data / f"networks/{name}.bif.gz").ask(given=case["evidence"])
    assert answer.evidence_probability == pytest.approx(case["p_evidence"], rel=1e-9)
    for variable, shares in case["posteriors"].items():
        assert answer.marginals[variable] == pytest.approx(shares, abs=1e-9)


def test_order_of_declaration_changes_nothing(random_network):
    net = random_network(3)
    state = net.to_state()
    other = Network.from_state(state | {"variables": state["variables"][::-1]})
    given, do = conditions(net, 3)
    assert other.marginals(given=given, do=do) == net.marginals(given=given, do=do)
    assert other.sample(50).select(list(net.variables)).equals(net.sample(50))
    assert not net.sample(50, seed=1).equals(net.sample(50))


def test_much_evidence_does_not_underflow():
    signs = [
        {"name": f"s{at}", "states": YES_NO, "parents": ["cause"], "bins": None}
        | {"table": [0.1, 0.9, 0.2, 0.8] if at % 2 else [0.2, 0.8, 0.1, 0.9]}
        for at in range(1001)
    ]
    state = Network().add("cause", YES_NO, [0.5, 0.5]).to_state()
    net = Network.from_state(state | {"variables": state["variables"] + signs})
    answer = net.ask(given={sign["name"]: "yes" for sign in signs})
    assert answer.marginals["cause"]["yes"] == pytest.approx(2 / 3)
    assert answer.log_evidence == pytest.approx(500 * math.log(0.02) + math.log(0.15))
    assert "probability of 4.91e-851" in str(answer)


def test_setting_a_descendant_has_no_effect(garden):
    answer = garden.ask("Rain", do={"Wet": "yes"})
    assert answer.marginals["Rain"]["yes"] == pytest.approx(0.2)
    assert "Setting Wet has no effect on Rain." in str(answer)


def test_an_intervention_can_reach_a_cause_through_evidence(garden):
    assert not garden.ask("Rain", do={"Sprinkler": "no"}, given={"Wet": "yes"}).unaffected


def test_impossible_evidence_is_named_without_the_innocent(garden):
    net = garden.add("Noon", YES_NO, [0.5, 0.5])
    given = {"Noon": "yes", "Rain": "no", "Sprinkler": "no", "Wet": "yes"}
    message = "evidence Rain = no, Sprinkler = no and Wet = yes has probability zero"
    for ask in (net.marginals, net.most_probable, lambda given: net.sample(5, given=given)):
        with pytest.raises(LikelierError, match=message):
            ask(given=given)
    assert net.probability(given) == 0


def test_evidence_must_agree_with_an_intervention(garden):
    assert garden.probability({"Wet": "yes"}, do={"Wet": "yes"}) == 1
    with pytest.raises(LikelierError, match="probability zero after setting Wet = no"):
        garden.query("Rain", given={"Wet": "yes"}, do={"Wet": "no"})


def test_misspellings_list_what_is_allowed(garden):
    with pytest.raises(LikelierError, match="'Rain', 'Sprinkler' or 'Wet'"):
        garden.query("Rian")
    with pytest.raises(LikelierError, match=r"state of Wet: 'damp'.*'yes' or 'no'"):
        garden.query("Rain", given={"Wet": "damp"})
    assert garden.query("rain", given={"wet": " YES"}) == garden.query("Rain", given={"Wet": "yes"})


def test_an_open_direction_is_flagged_only_where_it_matters():
    edges = [("Season", "Sprinkler"), ("Season", "Rain"), ("Sprinkler", "Wet"), ("Rain", "Wet")]
    names = ["Season", "Sprinkler", "Rain", "Wet", "Other"]
    rows = dict(zip(names, np.random.default_rng(0).integers(2, size=(5, 200)), strict=True))
    net = Network.fit(Graph(names, edges).pattern(), rows)
    assert ("Season", "---", "Sprinkler") in net.graph.edges
    with pytest.warns(UserWarning, match="depends on a direction that the data left open"):
        net.query("Wet", do={"Sprinkler": 1})
    assert not net.ask("Wet", given={"Sprinkler": 1}).notes
    assert not net.ask("Rain", do={"Wet": 1}).notes
    assert not net.ask("Other", do={"Sprinkler": 1}).notes


def test_a_dense_network_is_sampled_and_says_so(dense):
    given = {"e0_1": "on", "e1_2": "off"}
    answer = dense.ask(given=given, samples=5_000)
    assert "weighted samples" in answer.notes[0]
    assert "standard error" in str(answer)
    # One variable's ancestors are few, so that alone is still exact.
    exact = dense.ask("c1", given=given)
    assert exact.errors is None
    for state, share in exact.marginals["c1"].items():
        assert abs(answer.marginals["c1"][state] - share) < 4 * answer.errors["c1"][state] < 0.04
    with pytest.raises(LikelierError, match="too dense"):
        dense.most_probable()


def test_sampling_errors_are_calibrated(garden, monkeypatch):
    exact = garden.query(["Rain", "Sprinkler"], given={"Wet": "yes"})["yes", "no"]
    monkeypatch.setattr(junction_tree, "MOST_STORED_CELLS", 0)
    net, scores = Network(garden.variables), []
    for seed in range(200):
        answer = net.ask(
            "Rain", "Sprinkler", given={"Wet": "yes"}, joint=True, samples=1_000, seed=seed
        )
        scores.append((answer.joint["yes", "no"] - exact) / answer.errors["yes", "no"])
    assert np.mean(scores) == pytest.approx(0, abs=0.25)
    assert np.std(scores) == pytest.approx(1, abs=0.15)
    with pytest.warns(UserWarning, match="standard error is at most"):
        assert net.probability({"Wet": "yes"}) == pytest.approx(0.44838, rel=0.02)
    with pytest.raises(LikelierError, match="probability zero, or too near it"):
        net.ask(given={"Rain": "no", "Wet": "yes"}, do={"Sprinkler": "no"})


def test_a_huge_joint_query_is_refused(dense):
    with pytest.raises(LikelierError, match="1,000,000 combinations"):
        dense.query([f"c{at}" for at in range(10)])


def test_a_used_network_pickles(garden):
    answer = garden.marginals()
    assert pickle.loads(pickle.dumps(garden)).marginals() == answer


def test_states_that_tie_are_all_named():
    die = Network().add("Die", ["low", "mid", "high"], [0.4, 0.2, 0.4])
    assert "states of Die are low and high, at 40.0% each" in str(die.ask("Die"))


def test_a_row_of_pandas_serves_as_evidence_with_its_gaps(garden):
    row = pd.Series({"Wet": "yes", "Rain": pd.NA, "Sprinkler": np.float32("nan")})
    assert garden.marginals(given=row) == garden.marginals(given={"Wet": "yes"})
