import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import likelier as lk


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    sick = rng.random(120) < 0.4
    columns = {
        "fever": (37 + 2 * sick + rng.normal(0, 0.6, 120)).round(1),
        "ward": rng.choice(["east", "west"], 120),
        "verdict": np.where(sick, "sick", "well"),
    }
    pl.DataFrame(columns).write_csv(path := tmp_path / "patients.csv")
    return path


def test_error_comes_with_its_interval_and_the_baseline(likelier, table):
    text = " ".join(likelier("classify", table, "--target", "Verdict", "--folds", 3).out.split())
    assert "with 95% confidence" in text
    assert "always answering 'well'" in text
    assert "leans most on fever" in text
    assert "cross-validation" not in text


def test_json_report_and_saved_model(likelier, table, tmp_path):
    files = "--save", tmp_path / "m.json", "--out", tmp_path / "r.html"
    found = likelier("classify", table, "--target", "verdict", "--folds", 3, "--json", *files).json
    error = found["error"]
    assert error["low"] < error["estimate"] < error["high"] < found["baseline_error"]
    assert lk.load(tmp_path / "m.json").predict({"fever": [40], "ward": [None]}) == ["sick"]
    assert "Confusion matrix" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    "rule", [("--cost", "sick=19,well=1"), ("--positive", "sick", "--threshold", 0.05)]
)
def test_the_rule_is_saved_with_the_model(likelier, table, tmp_path, rule):
    flags = "--target", "verdict", "--folds", 2, *rule, "--save", tmp_path / "m.json", "--json"
    assert likelier("classify", table, *flags).json["threshold"] == pytest.approx(0.05)
    rows = likelier("predict", tmp_path / "m.json", table, "--json").json["rows"]
    assert [row["predicted"] == "sick" for row in rows] == [row["p_sick"] >= 0.05 for row in rows]
    assert any(row["probability"] < 0.5 for row in rows)


def test_the_command_does_without_scikit_learn(table):
    script = (
        f"from likelier.cli import main; main(['classify', {str(table)!r}, '--target', 'verdict'])"
    )
    check = "; import sys; assert 'sklearn' not in sys.modules"
    assert (
        b"fever"
        in subprocess.run(
            [sys.executable, "-c", script + check], check=True, capture_output=True
        ).stdout
    )


def test_select_means_naive_bayes(likelier, table):
    found = likelier("classify", table, "--target", "verdict", "--select", "--json").json
    assert (found["model"], found["selection"]["kept"]) == ("naive-bayes", ["fever"])


def test_target_stays_whatever_columns_are_chosen(likelier, table):
    flags = "--columns", "ward", "--model", "naive-bayes", "--json"
    found = likelier("classify", table, "--target", "verdict", *flags).json
    assert list(found["importances"]) == ["ward"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--target", "verdikt"], "Did you mean 'verdict'"),
        (["--target", "fever"], "looks like a measurement"),
        (["--target", "verdict", "--model", "bayes", "--m", 2], "for --model naive-bayes"),
        (["--target", "verdict", "--out", "x.csv"], ".html"),
        (["--target", "verdict", "--cost", "10"], "such as bad=10"),
        (["--target", "verdict", "--cost", "ill=10"], "Unknown class in --cost"),
        (["--target", "verdict", "--folds", 1], "number of folds"),
        (["--target", "verdict", "--level", 95], "give 0.95"),
        (["--target", "verdict", "--ignore", "fever,ward"], "only column"),
    ],
)
def test_bad_flags_are_refused(likelier, table, flags, message):
    outcome = likelier("classify", table, *flags)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_the_table_is_never_saved_over(likelier, table):
    before = table.read_bytes()
    assert likelier("classify", table, "--target", "verdict", "--save", table).code == 2
    assert table.read_bytes() == before


@pytest.mark.parametrize("command", ["classify --target x", "cluster", "forecast"])
def test_a_format_that_cannot_hold_the_model_is_refused_before_reading(likelier, tmp_path, command):
    outcome = likelier(*command.split(), tmp_path / "absent.csv", "--save", tmp_path / "x.bif")
    assert outcome.code == 2
    assert "A .bif file holds a network" in outcome.err
