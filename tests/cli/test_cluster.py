import numpy as np
import polars as pl
import pytest


@pytest.fixture
def pets(tmp_path):
    big = np.arange(90) % 3 == 0
    frame = {
        "tag": [f"{at:04}" for at in range(90)],
        "kg": np.random.default_rng(0).normal(np.where(big, 30, 4), 1).round(1),
        "sound": np.where(big, "<b>woof</b>", "mew"),
        "cluster": np.where(big, "dog", "cat"),
    }
    pl.DataFrame(frame).write_csv(path := tmp_path / "pets.csv")
    return path


def test_findings_are_printed(likelier, pets):
    done = likelier("cluster", pets)
    assert "The 90 rows fall into 2 clusters" in done.out
    assert "Left out 'tag'" in done.out


def test_json_counts_clusters_from_one(likelier, pets):
    found = likelier(
        "cluster", pets, "--method", "kmeans", "--k", 2, "--columns", "kg", "--json"
    ).json
    assert (found["method"], found["labels"][:3]) == ("kmeans", [2, 1, 1])
    assert [row["column"] for row in found["influence"]] == ["kg"]


def test_rows_are_written_as_they_came_with_their_clusters(likelier, pets, tmp_path):
    assert likelier("cluster", pets, "--out", tmp_path / "rows.csv").code == 0
    rows = pl.read_csv(tmp_path / "rows.csv", infer_schema=False)
    assert rows.select("tag", "cluster", "cluster_new").row(0) == ("0000", "dog", "2")


def test_an_ignored_column_is_written_too(likelier, pets, tmp_path):
    out = tmp_path / "rows.csv"
    assert likelier("cluster", pets, "--ignore", "tag,cluster", "--out", out).code == 0
    assert pl.read_csv(out).columns[:5] == ["tag", "kg", "sound", "cluster", "cluster_new"]


@pytest.mark.parametrize("method", ["autoclass", "kmeans"])
def test_a_saved_model_predicts(likelier, pets, tmp_path, method):
    model, new = tmp_path / "model.json", tmp_path / "new.csv"
    likelier("cluster", pets, "--method", method, "--k", 2, "--ignore", "cluster", "--save", model)
    new.write_text("sound,kg\nmew,3\nbaa,29\n")
    assert [row["cluster"] for row in likelier("predict", model, new, "--json").json["rows"]] == [
        1,
        2,
    ]


def test_a_report_keeps_labels_as_text(likelier, pets, tmp_path):
    assert likelier("cluster", pets, "--out", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;woof" in page
    assert "<b>woof" not in page


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--k", 0], "from 1 to 200"),
        (["--columns", "kgs"], "Did you mean 'kg'"),
        (["--columns", "tag"], "No column is left"),
        (["--out", "rows.doc"], ".html"),
    ],
)
def test_bad_flags_exit_with_two(likelier, pets, flags, message):
    done = likelier("cluster", pets, *flags)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_the_input_is_never_overwritten(likelier, pets):
    assert "is an input" in likelier("cluster", pets, "--out", pets).err


def test_min_size_takes_a_share_and_the_title_names_the_file(likelier, pets):
    done = likelier("cluster", pets, "--min-size", "40%")
    assert done.out.startswith("Clusters in pets.csv")
    assert "No clusters were found" in done.out
