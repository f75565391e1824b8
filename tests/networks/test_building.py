import json

import numpy as np
import pytest

from likelier.core import LikelierError, Widget
from likelier.networks import Network


@pytest.mark.parametrize(
    ("arguments", "parents", "message"),
    [
        (("Rain", ["a"], [1]), (), "already has a variable 'Rain'"),
        (("X", "ab", [0.5, 0.5]), (), "must be a list of labels"),
        (("X", [1, "1"], [0.5, 0.5]), (), "state '1' twice"),
        (("X", [], []), (), "has 0 states"),
        (("X", [0, 1], [0.5, 0.6]), (), "are 0.5 and 0.6"),
        (("X", [0, 1], [1.5, -0.5]), (), "between 0 and 1"),
        (("X", [0, 1], [np.nan, 1]), (), "between 0 and 1"),
        (("X", [0, 1], [[1, 0], [1]]), "Rain", "equal rows of numbers"),
        (("X", [0, 1], [0.5, 0.5]), "Rain", "needs 2 rows of 2"),
        (("X", [0, 1, 2], np.full((3, 2), 1 / 3)), "Rain", "has 3 × 2 values"),
        (("X", [0, 1], [[1, 0], [1, 1]]), "Rain", "'X' given Rain = no are 1 and 1"),
        (("X", [0, 1], {"yes": [1, 0]}), "Rain", "given Rain = no are missing"),
        (("X", [0, 1], {"yes": 0.2, "no": 0.8}), (), "has 0 parents"),
        (("X", [0], [1]), "Snow", "Unknown parent of X: 'Snow'"),
        (("X", [0], [1]), ["Rain", "Rain"], "names 'Rain' twice"),
    ],
)
def test_a_bad_variable_is_explained(garden, arguments, parents, message):
    with pytest.raises(LikelierError, match=message):
        garden.add(*arguments, parents=parents)


def test_a_table_is_sized_before_it_is_made(dense):
    with pytest.raises(LikelierError, match="'Sink' has 40 parents"):
        dense.add("Sink", [0, 1], {}, parents=list(dense.variables)[:40])
    with pytest.raises(LikelierError, match="'Sink', with 16 parents, needs a table of 5,642,"):
        dense.add("Sink", [0, 1], {}, parents=list(dense.variables)[:16])


def test_a_network_never_changes():
    table = np.array([0.33, 0.33, 0.33])
    empty = Network()
    net = empty.add("Die", [1, 2, 3], table)
    assert not empty.variables
    assert table[0] == 0.33
    assert net.query("Die")["1"] == pytest.approx(1 / 3, abs=1e-15)
    with pytest.raises(ValueError, match="read-only"):
        net.variables["Die"].table[0] = 1
    with pytest.raises(LikelierError, match="network is empty"):
        empty.marginals()


def test_numbers_and_truth_values_resolve_to_their_labels():
    net = Network().add("N", [0, 1], [0.3, 0.7]).add("B", ["TRUE", "FALSE"], [0.1, 0.9])
    net = Network.from_state(json.loads(json.dumps(net.to_state())))
    for one in (1, "1", 1.0, "1.0", np.int8(1)):
        assert net.probability({"N": one, "B": True}) == pytest.approx(0.07)


@pytest.mark.parametrize(
    "damage",
    [
        {"table": [0.5]},
        {"parents": ["Wet"], "table": [0.5] * 4},
        {"parents": ["Snow"]},
        {"name": "Wet"},
        {"bins": {"edges": [1, 2], "medians": [0, 1, 2]}},
    ],
)
def test_a_damaged_state_is_refused(garden, damage):
    state = garden.to_state()
    state["variables"][0] |= damage
    with pytest.raises((KeyError, ValueError)):
        Network.from_state(state)


def test_the_summary_has_the_graph_and_the_playground(garden):
    graph, playground = (block for block in garden.summary().walk() if isinstance(block, Widget))
    assert [(edge["from"], edge["mark"], edge["to"]) for edge in graph.data()["edges"]] == list(
        garden.graph.edges
    )
    assert playground.kind == "playground"
    assert "3 variables, 3 edges and 7 free probabilities" in str(garden)


@pytest.mark.parametrize("seed", range(20))
def test_the_playground_gets_a_junction_tree(random_network, seed):
    net = random_network(seed, size=14)
    shown = json.loads(json.dumps(net.playground().data()))
    cliques = [set(clique["variables"]) for clique in shown["cliques"]]
    for at, variable in enumerate(shown["variables"]):
        assert {at, *variable["parents"]} <= cliques[variable["home"]]
        assert variable["table"] == net.variables[variable["name"]].table.ravel().tolist()
    for at, clique in enumerate(shown["cliques"]):
        parent, earlier = clique["parent"], set().union(*cliques[:at])
        assert parent is None or parent < at
        assert cliques[at] & earlier <= (set() if parent is None else cliques[parent])


def test_the_playground_refuses_a_dense_network(dense):
    assert "too many for a browser" in dense.playground().data()["refused"]
