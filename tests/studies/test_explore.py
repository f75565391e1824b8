import html
import json
from functools import partial

import numpy as np
import polars as pl
import pytest

import likelier as lk


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    kind = rng.choice(["small", "large"], 400)
    return pl.DataFrame(
        {
            "id": [f"row {at}" for at in range(400)],
            "weight": rng.normal(np.where(kind == "large", 20, 10)),
            "colour": np.where((kind == "large") ^ (rng.random(400) < 0.1), "red", "blue"),
            "noise": pl.Series(rng.normal(size=400)).scatter(range(0, 400, 9), None),
            "kind": kind,
        }
    )


def test_each_part_finds_what_was_put_in(table):
    found = lk.explore(table, target="Kind")
    assert found.clusters.k == 2
    assert found.classifier.assessment.error.estimate < 0.02
    assert not found.graph.graph.neighbours("noise")
    assert "weight" in found.graph.graph.neighbours("kind")
    assert sum("'id'" in note for note in found.to_dict()["notes"]) == 1


def test_the_order_of_columns_changes_no_finding(table):
    one, other = (lk.explore(table.select(names)) for names in (table.columns, table.columns[::-1]))
    assert set(one.graph.graph.edges) == set(other.graph.graph.edges)
    assert np.array_equal(one.clusters.labels, other.clusters.labels)


def test_a_single_column_is_explored_as_far_as_it_goes(table):
    found = lk.explore(table.select("weight"))
    assert found.clusters.k == 2
    assert json.loads(json.dumps(found.to_dict()))["rows"] == 400


def test_a_table_with_nothing_to_learn_from_says_why(table):
    with pytest.raises(lk.LikelierError, match=r"No column .* 'id'"):
        lk.explore(table.select("id"))


def test_the_command_writes_one_report_and_prints_its_findings(likelier, table, tmp_path):
    table.write_csv(source := tmp_path / "table.csv")
    report = tmp_path / "look.html"
    answer = likelier("explore", source, "--target", "kind", "--out", report, "--json").json
    assert {column["name"] for column in answer["columns"]} == set(table.columns)
    assert answer["findings"][0] in html.unescape(report.read_text())
    refused = likelier("explore", source, "--target", "knid", "--out", report)
    assert refused.code == 2
    assert "Did you mean 'kind'?" in refused.err


def test_the_text_says_what_is_predicted_and_keeps_each_part_s_warnings(table):
    unknown = table["kind"].scatter(range(7), None)
    found = lk.explore(table.select("colour", kind=unknown), target="kind")
    assert "to predict kind" in str(found)
    assert "400 rows, with 2 columns of categories." in str(found)
    assert "Left out 7 rows" in str(found)
    assert set(found.classifier.notes) <= set(found.notes) == set(found.to_dict()["notes"])


@pytest.mark.parametrize("seed", [-1, None, 1.5])
def test_a_bad_seed_is_an_error_and_not_an_empty_report(table, seed):
    for work in (lk.explore, partial(lk.classify, target="kind")):
        with pytest.raises(lk.LikelierError, match="seed must be"):
            work(table, seed=seed)


def test_a_target_of_numbers_is_regressed(table):
    found = lk.explore(table, target="weight", tiers=[["kind"], ["weight", "colour"]])
    assert found.classifier is None
    assert found.regressor.assessment.rmse.estimate == pytest.approx(1, abs=0.15)
    assert ("kind", "-->", "weight") in found.graph.graph.edges


def test_a_target_that_cannot_be_learned_is_an_alert_and_the_rest_remains(table):
    found = lk.explore(table, target="id")
    assert found.clusters.k == 2
    assert next(line.key for line in found.summary().headlines) == "studies.no_model"


def test_a_misspelt_tier_is_an_error_and_not_a_missing_graph(table):
    with pytest.raises(lk.LikelierError, match="Did you mean 'kind'"):
        lk.explore(table, tiers=[["knid"], ["weight"]])
