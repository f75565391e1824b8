import numpy as np
import pytest

import likelier as lk


@pytest.fixture
def model(tmp_path):
    rain = lk.Network().add("Rain", ["yes", "no"], [0.2, 0.8])
    net = rain.add("Wet", ["yes", "no"], [[1, 0], [0.25, 0.75]], parents="Rain")
    lk.save(net.add("a=b", ["< 5", ">= 5"], [0.5, 0.5]), path := tmp_path / "garden.bif")
    return path


def test_bars_and_the_probability_of_evidence(likelier, model):
    out = likelier("query", model, "--given", "Wet=yes").out
    assert "yes        50.00%  ████████████\n" in out
    assert "gives the evidence a probability of 40%." in out


def test_json_with_evidence_and_an_intervention(likelier, model):
    arguments = "Rain", "--do", "Wet=yes", "--given", "a=b=>= 5", "--json"
    answer = likelier("query", model, *arguments).json
    assert answer["marginals"] == {"Rain": pytest.approx({"yes": 0.2, "no": 0.8})}
    assert (answer["given"], answer["do"]) == ({"a=b": ">= 5"}, {"Wet": "yes"})
    assert answer["evidence_probability"] == pytest.approx(0.5)
    assert answer["unaffected"] == ["Rain"]


def test_joint(likelier, model):
    rows = likelier("query", model, "Wet", "Rain", "--joint", "--json").json["joint"]
    assert rows[3] == {"states": {"Wet": "no", "Rain": "no"}, "probability": pytest.approx(0.6)}


def test_most_probable(likelier, model):
    answer = likelier("query", model, "--most-probable", "--given", "a=b=< 5", "--json").json
    assert answer["explanation"] == {"Rain": "no", "Wet": "no"}
    assert answer["explanation_probability"] == pytest.approx(0.6)


def test_a_saved_discovery_takes_a_raw_number(likelier, tmp_path):
    rng = np.random.default_rng(0)
    load = rng.normal(size=300)
    found = lk.discover(
        {"load": load, "alarm": np.where(load + rng.normal(size=300) > 1, "on", "off")}
    )
    lk.save(found, path := tmp_path / "found.json")
    answer = likelier("query", path, "alarm", "--given", "load=-2.5", "--json").json
    assert answer["marginals"]["alarm"]["off"] > 0.9
    [expected] = likelier("query", path, "load", "--given", "alarm=on", "--json").json["expected"]
    assert expected["mean"] == pytest.approx(found.expect("load", given={"alarm": "on"}).mean)
    either = likelier("query", path, "load", "--given", "alarm=on,off", "--json").json
    assert either["expected"] == []
    assert "No expected value" in either["notes"][-1]


def test_report(likelier, model, tmp_path):
    assert likelier("query", model, "--out", page := tmp_path / "answer.html").code == 0
    assert "Rain" in page.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Snow"], "Choose from 'Rain', 'Wet' or 'a=b'"),
        (["--given", "Wet"], "takes VARIABLE=STATE"),
        (["--given", "Wet=yes", "--given", "Wet=no"], "two states"),
        (["--given", "Wet=no", "--given", "Rain=yes"], "has probability zero"),
        (["--joint"], "joint query takes 1 to 30 variables"),
        (["Rain", "--most-probable"], "covers all variables"),
        (["--out", "answer.csv"], "in .html"),
    ],
)
def test_bad_questions_exit_with_a_message(likelier, model, arguments, message):
    outcome = likelier("query", model, *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_another_kind_of_model_is_named(likelier, tmp_path):
    lk.save(lk.Graph("ab"), path := tmp_path / "graph.json")
    assert "holds a Graph, not a network" in likelier("query", path).err


def test_sets_ranges_and_likelihoods(likelier, tmp_path):
    net = lk.Network().add("n", range(4), [0.1, 0.2, 0.3, 0.4])
    lk.save(net, path := tmp_path / "n.xdsl")
    for given, probability in (
        (["n>1"], 0.7),
        (["n >= 1", "n <= 2"], 0.5),
        (["n=0,3"], 0.5),
        (["n!=0"], 0.9),
        (["n=0:1,1:0.5,2:0,3:0"], 0.2),
    ):
        flags = [word for one in given for word in ("--given", one)]
        answer = likelier("query", path, *flags, "--json").json
        assert answer["evidence_probability"] == pytest.approx(probability)


def test_what_moved_is_ranked_by_its_whole_change(likelier, tmp_path):
    net = lk.Network().add("cause", ["yes", "no"], [0.5, 0.5])
    net = net.add("narrow", ["a", "b"], [[0.8, 0.2], [0.2, 0.8]], parents="cause")
    net = net.add("wide", range(4), [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]], parents="cause")
    lk.save(net, path := tmp_path / "net.bif")
    page = tmp_path / "answer.html"
    moved = likelier("query", path, "--given", "cause=yes", "--json", "--out", page).json["moved"]
    assert {move["variable"]: move["change"] for move in moved} == pytest.approx(
        {"wide": 0.5, "narrow": 0.3}
    )
    assert moved[0]["variable"] == "wide"
    assert all(
        f'<figure class="{kind}' in page.read_text("utf-8") for kind in ("graph", "playground")
    )
