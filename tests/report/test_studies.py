import os
import re
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import likelier as lk
from likelier.core import Figure

NAMES = ("Callee", "Sys_id")


@pytest.fixture(scope="module")
def study(markup):
    """Six hundred groups, of which the busiest and one site have markup for a name."""
    log = lk.simulate(days=3, n_groups=600, rows=40_000).log
    named = (pl.col(c).cast(pl.String).replace(str(log[c].mode().min()), markup) for c in NAMES)
    return lk.study(log.with_columns(named))


@pytest.fixture
def no_graphs(monkeypatch):
    """Leave out the dependency graphs, which take half of a small study's time."""
    monkeypatch.setattr("likelier.studies._study.stages.find_dependencies", lambda *_, **__: None)


def with_sliders(found, *, chart=False):
    """Keep the first screen and the sliders, since the other charts take long to draw."""
    page = found.summary()
    sliders = [block for block in page.walk() if getattr(block, "kind", "") == "what-if"]
    return replace(page, blocks=[*[page.lead(Figure)] * chart, *sliders])


def numbers(cell):
    return [float(text) for text in re.findall(r"[\d.]+", cell.text_content())]


def assert_fits_a_phone_and_shows_markup_as_text(page, markup):
    page.evaluate("for (const box of document.querySelectorAll('details')) box.open = true")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    for place in ("td", ".card"):
        assert page.locator(place, has_text=markup).count(), place
    expect(page.locator("img")).to_have_count(0)


def test_a_log_of_six_hundred_groups_stays_short(visit, study, markup):
    page = visit(study, width=360)
    assert page.locator("tbody tr").count() > 500
    assert page.locator("tbody tr:visible").count() < 200
    assert page.evaluate("document.documentElement.scrollHeight") < 25_000
    assert_fits_a_phone_and_shows_markup_as_text(page, markup)


def test_the_sliders_equal_python(visit, study):
    sliders = visit(with_sliders(study)).locator("figure.what-if")
    sliders.get_by_label("Growth").fill("20")
    sliders.get_by_label("like cluster").select_option(index=1)
    for _ in range(6):
        sliders.get_by_label("Add groups").press("ArrowRight")
    expect(sliders.locator("output")).to_have_text(["+20%", "40"])
    needs = study.what_if(add={2: 40}, growth=0.2).needs.filter(pl.col("kind") != "group")
    rows = sliders.locator("tbody tr").all()
    for row, need in zip(rows, needs.iter_rows(named=True), strict=True):
        _, before, channels, _, erlangs, _ = row.locator("td").all()
        assert numbers(before) == [need["today_channels"]]
        assert numbers(channels) == [need[f"{end}channels"] for end in ("", "low_", "high_")]
        loads = [need[f"{end}erlangs"] for end in ("", "low_", "high_")]
        assert numbers(erlangs) == pytest.approx(loads, rel=6e-3)


def test_the_sliders_start_at_the_what_if_and_mark_each_pool_that_fails(visit, no_graphs):
    log = lk.simulate(days=28, n_groups=60).log
    found = lk.study(log, channels={1: 2, 2: 2, 6: 8}, growth="20%", add={3: 40})
    failing = found.scenario.needs.filter(pl.col("served") < 0.99)["pool"].to_list()
    assert "2" in failing
    page = visit(with_sliders(found))
    for site in failing:
        expect(page.locator(".attention")).to_contain_text(f"site {site} has 2")
    sliders = page.locator("figure.what-if")
    expect(sliders.locator("output")).to_have_text(["+20%", "40"])
    expect(sliders.locator("option:checked")).to_contain_text("3 (")
    marked = sliders.locator("tr", has_text="too few").locator("td:first-child").all_inner_texts()
    assert sorted(text.split()[1] for text in marked) == sorted(failing)
    sliders.get_by_label("Growth").fill("-50")
    expect(sliders.locator("tr", has_text="too few")).to_have_count(0)


@pytest.mark.parametrize("sites", [30, 45])
def test_among_many_sites_the_one_that_is_short_comes_first(visit, sites, no_graphs):
    rng = np.random.default_rng(0)
    seconds = pl.Series(rng.integers(7200_000, size=9000), dtype=pl.Duration("ms"))
    site = (sites * rng.random(9000) ** 1.5).astype(int)
    log = pl.DataFrame({"time": seconds + datetime(2024, 1, 1), "site": site, "duration": 20})
    quiet = sites - 1
    found = lk.study(log, site="site", service="99%/1s", channels={quiet: 1, 0: 50})
    page = visit(with_sliders(found, chart=True))
    sliders, chart = page.locator("figure.what-if"), page.locator(".overview figure.chart")
    expect(sliders.locator("tbody tr").first).to_contain_text(f"Site {quiet} ")
    expect(sliders.locator("tbody tr")).to_have_count(min(sites, 40))
    expect(chart.locator("text", has_text="Site ")).to_have_count(30)
    expect(chart.locator("text", has_text="Site ").first).to_have_text(f"Site {quiet}")
    assert ("has 5 more" in sliders.inner_text(), "other 15" in chart.inner_text()) == (
        sites > 40,
    ) * 2


def test_an_incidents_row_leads_to_its_hours_beside_the_usual_ones(visit, data, no_graphs):
    found = lk.study(data / "logs" / "dispatch-911.csv.gz", time="time")
    chart = found.incidents.plot().to_dict()
    (lines,) = next(rows for rows in chart["datasets"].values() if "hour" in rows[0])
    first = (datetime(2016, 5, 1) - found.incidents.start) // timedelta(hours=1)
    assert sum(lines["calls"][first : first + 24]) == 136
    assert lines["calls"][first + 20] == 0 < lines["usual"][first + 20]
    chapter = visit(found.incidents)
    chapter.locator("tr", has_text="2016-05-01").first.get_by_role("button").click()
    expect(chapter.locator("figure.chart")).not_to_contain_text("Jul")


def test_an_exploration_shows_markup_as_text_and_explains_its_edges(visit, markup):
    rng = np.random.default_rng(0)
    kind = rng.integers(2, size=200)
    table = {markup: rng.normal(4 * kind), "kind": np.array([markup, "plain"])[kind]}
    page = visit(lk.explore(table, target="kind"), width=360)
    page.locator(".edge").focus()
    expect(page.locator("figure.graph .readout")).to_contain_text(markup)
    expect(page.locator("figure.graph dt")).to_have_text(["Link", "Direction", "Strength"])
    assert_fits_a_phone_and_shows_markup_as_text(page, markup)


def test_another_process_writes_the_same_bytes(likelier, tmp_path):
    log, here, there = (tmp_path / name for name in ("log.csv", "here.html", "there.html"))
    lk.simulate(days=3, n_groups=12).log.write_csv(log)
    assert likelier("study", log, "--out", here).code == 0
    other = os.environ | {"PYTHONHASHSEED": "1", "LIKELIER_THREADS": "1", "TZ": "Asia/Tokyo"}
    command = [sys.executable, "-m", "likelier", "study", log, "--out", there]
    subprocess.run(command, env=other, check=True, capture_output=True)
    assert here.read_bytes() == there.read_bytes()
