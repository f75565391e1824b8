import re

import polars as pl
import pytest

import likelier as lk
from likelier.clustering._agreement import Restart
from likelier.clustering._summary import trust, verdict

FIGURES = r"([\d.,]+)%?, against ([\d.,]+)%? elsewhere"
SCORES = {3: -120.0, 4: -100.0}
BEST = Restart(4, -100.0, 1.0)


def test_a_runner_up_is_clearly_behind_only_if_the_runs_bear_it_out():
    assert verdict("autoclass", 4, 99, SCORES, [BEST] * 3).facts["behind"] == 3
    for other in (Restart(9, -300.0, 0.4), Restart(4, -130.0, 0.95)):
        assert verdict("autoclass", 4, 99, SCORES, [BEST, other, other]).facts["behind"] is None


def test_runs_that_disagree_are_an_alert():
    [said] = trust([BEST, Restart(9, -300.0, 0.4)], [0.9] * 4)
    assert said.rank == "alert"
    assert said.startswith("The 2 runs of the search do not agree, and found 4 to 9 clusters.")


def test_half_of_the_runs_are_too_few_to_trust():
    runs = [BEST, BEST, Restart(9, -300.0, 0.4), Restart(2, -200.0, 0.2)]
    assert [(said.key, said.rank) for said in trust(runs, [])] == [
        ("clustering.few_restarts_agree", "alert")
    ]
    assert verdict("autoclass", 4, 99, SCORES, runs).facts["behind"] is None
    assert [said.key for said in trust(runs[:3], [])] == ["clustering.restarts_agree"]


def test_every_figure_of_the_penguins_clusters_is_that_of_the_rows(data):
    table = lk.read_table(data / "tables/penguins.csv")
    found = lk.cluster(table)
    lines = [x for x in found.summary().findings if x.key == "clustering.cluster_marks"]
    checked = 0
    for at, line in enumerate(lines):
        parts = table.filter(found.labels == at), table.filter(found.labels != at)
        assert f"({len(parts[0])} rows, {len(parts[0]) / len(table):.0%})" in line
        claims = [
            (pl.col(name).median(), figures)
            for name, *figures in re.findall(rf"(\w+) \(median {FIGURES}", line)
        ]
        claims += [
            (100 * (pl.col(name) == value).mean(), figures)
            for name, value, *figures in re.findall(rf"(\w+) = (\w+) \({FIGURES}", line)
        ]
        claims += [
            (100 * pl.col(name).is_between(float(low), float(high)).mean(), figures)
            for name, low, high, *figures in re.findall(
                rf"(\w+) from (\S+) to (\S+) \({FIGURES}", line
            )
        ]
        for measure, figures in claims:
            counted = [rows.select(measure).item() for rows in parts]
            assert [float(x.replace(",", "")) for x in figures] == pytest.approx(counted, abs=0.5)
        checked += len(claims)
    assert checked == 3 * found.k
    [cells] = found.plot().to_dict()["datasets"].values()
    masses = (table.filter(found.labels == at)["body_mass_g"].median() for at in range(found.k))
    drawn = [cell["figure"] for cell in cells if cell["trait"] == "body_mass_g"]
    assert drawn == [f"{mass:,.0f}" for mass in masses]
