import json
import signal
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import likelier as lk


@pytest.fixture
def table(tmp_path):
    rain, hose, noise = np.random.default_rng(0).normal(size=(3, 600))
    wet = np.where(rain + hose + noise > 0, "yes", "no")
    columns = {"rain, mm": rain, "hose": hose, "wet": wet, "day": np.arange(600) // 20}
    pl.DataFrame(columns).write_csv(path := tmp_path / "garden.csv")
    return path


def test_one_run_prints_saves_and_draws(likelier, table, tmp_path):
    paths = [tmp_path / f"graph.{ending}" for ending in ("html", "svg", "dot", "txt")]
    outs = [part for path in paths for part in ("--out", path)]
    model = tmp_path / "model.json"
    outcome = likelier("graph", table, "--blocks", "day", "--save", model, *outs)
    assert outcome.code == 0
    assert "Legend" in outcome.out
    assert all("rain, mm" in path.read_text() for path in paths)
    assert lk.load(paths[3]) == lk.load(model).graph
    answer = likelier("query", model, "wet", "--given", "hose=2", "--json").json
    assert answer["marginals"]["wet"]["yes"] > 0.7


def test_json_has_each_links_figures(likelier, table):
    found = likelier("graph", table, "--method", "fci", "--ignore", "day", "--json").json
    assert found["graph"]["edges"] == [["hose", "o->", "wet"], ["rain, mm", "o->", "wet"]]
    assert [link["confidence"] for link in found["links"]] == [1, 1]
    assert (found["resamples"], found["settings"]["test"]) == (20, "mixed")


def test_knowledge_comes_from_flags_and_a_file(likelier, table, tmp_path):
    (known := tmp_path / "known.txt").write_text("/knowledge\nrequiredirect\nday hose\n")
    flags = ["--tier", "rain, mm,hose", "--tier", "wet", "--unlink", "rain, mm,wet"]
    found = likelier("graph", table, "--knowledge", known, *flags, "--resamples", 0, "--json").json
    assert found["graph"]["edges"] == [["day", "-->", "hose"], ["hose", "-->", "wet"]]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--out", "graph.png"], "End it in .html"),
        (["--method", "fci", "--save", "net.bif"], "no network"),
        (["--forbid", "hose"], "takes two columns"),
        (["--require", "hose,wett"], "Did you mean 'wet'"),
        (["--knowledge", "absent.txt"], "Cannot read absent.txt"),
        (["--alpha", "0.05"], "takes no alpha"),
        (["--time-limit=-1"], "0 or more"),
    ],
)
def test_bad_flags_exit_with_one_message(likelier, table, flags, message):
    outcome = likelier("graph", table, *flags)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.skipif(sys.platform == "win32", reason="its signals are of another kind")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_earlier_files_and_ctrl_c_prints_the_best_so_far(table, stop):
    files = [table.with_name(name) for name in ("graph.html", "model.json")]
    for path in files:
        path.write_text("earlier")
    command = [sys.executable, "-m", "likelier", "graph", table, "--resamples", "20000", "--json"]
    command += ["--out", files[0], "--save", files[1]]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as run:
        assert any("Resampling" in line for line in run.stderr)
        run.send_signal(stop)
        printed, said = run.communicate()
    assert (run.returncode, "Traceback" in said) == (128 + stop, False)
    assert [path.read_text() for path in files] == ["earlier"] * 2
    assert set(table.parent.iterdir()) == {table, *files}
    if stop == signal.SIGINT:
        found = json.loads(printed)
        assert found["stopped"] == "Ctrl-C"
        assert ["hose", "-->", "wet"] in found["graph"]["edges"]


def test_an_input_is_never_overwritten(likelier, table, tmp_path):
    (known := tmp_path / "known.txt").write_text("/knowledge\n")
    outcome = likelier("graph", table, "--knowledge", known, "--out", known)
    assert (outcome.code, known.read_text()) == (2, "/knowledge\n")


def test_time_lags_and_units_are_flags(likelier, tmp_path):
    a, b = np.random.default_rng(0).normal(size=(2, 200))
    rows = {"t": np.arange(200) % 100, "u": np.arange(200) // 100, "a": a, "b": b + np.roll(a, 2)}
    pl.DataFrame(rows).write_csv(path := tmp_path / "panel.csv")
    flags = ["--time", "t", "--lags", 2, "--resamples", 0, "--json"]
    assert likelier("graph", path, *flags, "--unit", "u").json["graph"]["edges"] == [
        ["a[-2]", "-->", "b"]
    ]
    refused = likelier("graph", path, *flags)
    assert (refused.code, "--unit" in refused.err) == (2, True)
