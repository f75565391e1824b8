import json

import numpy as np
import polars as pl
import pytest

from likelier.core import LikelierError
from likelier.graphs import Graph
from likelier.networks import Network

A_TO_B = Graph("AB", [("A", "B")])


def punched(frame, share, seed=0):
    rng = np.random.default_rng(seed)
    return pl.DataFrame([c.set(pl.Series(rng.random(len(c)) < share), None) for c in frame])


def shown(row):
    return {name: state for name, state in row.items() if state is not None}


@pytest.fixture(scope="module")
def mixed():
    rng = np.random.default_rng(0)
    tall = rng.random(400) < 0.5
    columns = {"tall": tall, "cm": (160 + 25 * tall + rng.normal(0, 4, 400)).round(1)}
    columns |= {"age": rng.integers(18, 80, 400), "rooms": rng.choice([2, 10], 400)}
    frame = pl.DataFrame(columns).with_columns(team=pl.Series(np.where(tall, "hoops", "chess")))
    return Graph(frame.columns, [("tall", "cm"), ("tall", "team")]), punched(frame, 0.1)


def test_counts_and_the_prior():
    rows = {"A": list("xxxy"), "B": list("uuvv")}
    plain, smoothed = (Network.fit(A_TO_B, rows, prior=prior) for prior in (0, 4))
    assert plain.variables["B"].table == pytest.approx(np.array([[2 / 3, 1 / 3], [0, 1]]))
    assert smoothed.variables["A"].table == pytest.approx([5 / 8, 3 / 8])
    assert smoothed.variables["B"].table == pytest.approx(
        np.array([[3 / 5, 2 / 5], [1 / 3, 2 / 3]])
    )


def test_parents_never_seen_together_give_a_uniform_row():
    rows = {"A": [0, 1], "B": [0, 1], "C": [0, 1]}
    net = Network.fit(Graph("ABC", [("A", "C"), ("B", "C")]), rows, prior=0)
    assert net.query("C", given={"A": 0, "B": 1}) == {"0": 0.5, "1": 0.5}


def test_em_finds_the_closed_form_of_a_monotone_pattern():
    # B is always seen, so P(B) comes from all rows and P(A | B) from the whole ones.
    rows = {"A": ["x", "x", "y", "x", "y", None, None, None], "B": list("uuuvvvvv")}
    joint = Network.fit(A_TO_B, rows, prior=0).query(["A", "B"])
    assert list(joint.values()) == pytest.approx([2 / 8, 5 / 16, 1 / 8, 5 / 16], abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_em_ends_at_a_fixed_point_of_enumerated_em(random_network, enumerate_joint, seed):
    truth = random_network(seed, size=5, zeros=0)
    rows = punched(truth.sample(300), 0.3)
    net = Network.fit(truth.graph, rows, prior=2)
    joints = [enumerate_joint(net, shown(row)) for row in rows.iter_rows(named=True)]
    counts, names = sum(joint / joint.sum() for joint in joints), list(net.variables)
    for name, variable in net.variables.items():
        family = [names.index(member) for member in (*variable.parents, name)]
        expected = np.einsum(counts, range(5), family) + 2 / variable.table.size
        assert variable.table == pytest.approx(expected / expected.sum(-1, keepdims=True), abs=3e-3)


def test_em_removes_the_bias_of_dropping_rows(garden):
    rows = garden.sample(20_000)
    hidden = (rows["Wet"] == "yes") & pl.Series(np.random.default_rng(1).random(20_000) < 0.8)
    rows = rows.with_columns(rows["Rain"].set(hidden, None))
    assert (rows["Rain"] == "yes").mean() < 0.13
    assert Network.fit(garden.graph, rows).query("Rain")["yes"] == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize("seed", range(6))
def test_likelihoods_and_fillings_match_enumeration(random_network, enumerate_joint, seed):
    net = random_network(seed)
    rows = punched(net.sample(40), 0.5)
    joints = [enumerate_joint(net, shown(row)) for row in rows.iter_rows(named=True)]
    filled = net.fill(rows)
    assert net.log_likelihood(rows) == pytest.approx(
        np.log([joint.sum() for joint in joints]), abs=1e-12
    )
    assert net.log_likelihood(filled) == pytest.approx(np.log([joint.max() for joint in joints]))
    assert all((filled[name] == rows[name]).all() for name in rows.columns)


def test_numbers_categories_and_gaps_just_work(mixed):
    net = Network.from_state(json.loads(json.dumps(Network.fit(*mixed).to_state())))
    ranges = net.variables["cm"].states
    assert len(ranges) == 5
    assert ranges[0] in str(net)
    assert net.variables["rooms"].states == ("2", "10")
    assert net.ask(given={"cm": 199.5}).given == {"cm": ranges[-1]}
    assert net.query("tall", given={"cm": 199.5})["true"] > 0.95
    assert net.query("tall", given={"cm": "150"}) == net.query("tall", given={"cm": ranges[0]})
    with pytest.raises(LikelierError, match="a number will do"):
        net.query("tall", given={"cm": "tall"})
    assert net.query("tall", given={"cm": float("nan"), "team": None}) == net.query("tall")


def test_filling_keeps_types_and_fills_numbers_with_numbers(mixed):
    graph, rows = mixed
    filled = Network.fit(graph, rows).fill(rows.with_row_index("id"))
    assert filled.drop("id").schema == rows.schema
    assert filled.null_count().sum_horizontal().item() == 0
    guessed = filled.filter(rows["cm"].is_null() & rows["tall"])["cm"]
    assert guessed.min() > 175


def test_filling_predicts_an_absent_column_and_reports_strange_labels(garden):
    rows = {"Rain": ["no", "hail"], "Sprinkler": ["no", "yes"]}
    with pytest.warns(UserWarning, match="taken as") as caught:
        filled = garden.fill(rows)
    assert filled.rows() == [("no", "no", "no"), ("hail", "yes", "yes")]
    assert "'hail'" in str(caught[0].message)
    with pytest.raises(LikelierError, match="No column"):
        garden.fill({"Snow": [1]})


def test_an_impossible_row_has_no_likelihood_and_keeps_its_gaps(garden):
    net = garden.add("Slip", ["yes", "no"], [[0.5, 0.5], [0, 1]], parents="Wet")
    rows = {"Rain": ["no"], "Sprinkler": ["no"], "Wet": [None], "Slip": ["yes"]}
    assert net.log_likelihood(rows).tolist() == [-np.inf]
    with pytest.warns(UserWarning, match="Gaps stay in 1 row"):
        assert net.fill(rows)["Wet"].to_list() == [None]


def test_entangled_gaps_are_reported(dense):
    rows = dense.sample(200).with_columns(
        pl.when(pl.int_range(pl.len()) != 6).then(pl.col(r"^c\d+$")).name.keep()
    )
    assert "In 1 row the gaps were too entangled" in Network.fit(dense.graph, rows).notes[-1]
    with pytest.raises(LikelierError, match="gaps of row 7 are too entangled"):
        dense.log_likelihood(rows)


def test_bins_can_be_chosen(mixed):
    net = Network.fit(*mixed, bins={"cm": [100, 170], "age": 3})
    assert net.variables["cm"].states == ("< 100", "100 to 170", ">= 170")
    assert len(net.variables["age"].states) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bins": 1}, "a count from 2"),
        ({"bins": {"cm": [3, 2]}}, "rising"),
        ({"bins": {"team": 2}}, "holds no numbers"),
        ({"bins": {"km": 2}}, "Did you mean|Choose from"),
        ({"prior": -1}, "0 or more"),
    ],
)
def test_bad_options_are_explained(mixed, options, message):
    with pytest.raises(LikelierError, match=message):
        Network.fit(*mixed, **options)


def test_many_numeric_parents_get_fewer_bins_and_too_many_are_named():
    rows = pl.DataFrame(np.random.default_rng(0).random((500, 41)))
    sink, *others = rows.columns
    net = Network.fit(Graph(rows.columns, [(name, sink) for name in others[:12]]), rows)
    assert net.variables[sink].table.shape == (2,) * 13
    assert len(net.variables[others[-1]].states) == 5
    with pytest.raises(LikelierError, match=f"'{sink}' has 40 parents"):
        Network.fit(Graph(rows.columns, [(name, sink) for name in others]), rows)


def test_row_and_column_order_change_nothing(mixed):
    graph, rows = mixed
    other = Network.fit(Graph(graph.nodes[::-1], graph.edges), rows[::-1, ::-1])
    for name, variable in Network.fit(graph, rows).variables.items():
        assert other.variables[name].states == variable.states
        assert other.variables[name].table == pytest.approx(variable.table, abs=1e-12)


def test_a_constant_column_fits_and_an_empty_one_is_named():
    assert Network.fit(A_TO_B, {"A": [1.5, 1.5], "B": ["u", "u"]}).query("B") == {"u": 1}
    with pytest.raises(LikelierError, match=r"'B' of .* has no values"):
        Network.fit(A_TO_B, {"A": [1, 2], "B": [None, None]})
