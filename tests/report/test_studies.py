import os
import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import likelier as lk

NAMES = ("Callee", "Sys_id")


@pytest.fixture(scope="module")
def study(markup):
    """Six hundred groups, of which the busiest and one site have markup for a name."""
    log = lk.simulate(days=3, n_groups=600, rows=40_000).log
    named = (pl.col(c).cast(pl.String).replace(str(log[c].mode().min()), markup) for c in NAMES)
    return lk.study(log.with_columns(named))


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
    sliders = visit(study).locator("figure.what-if")
    sliders.get_by_label("Growth").fill("20")
    sliders.get_by_label("like cluster").select_option(index=1)
    for _ in range(6):
        sliders.get_by_label("Add groups").press("ArrowRight")
    expect(sliders.locator("output")).to_have_text(["+20%", "40"])
    needs = study.what_if(add={2: 40}, growth=0.2).needs.filter(pl.col("kind") != "group")
    rows = sliders.locator("tbody tr").all()
    for row, need in zip(rows, needs.iter_rows(named=True), strict=True):
        _, today, channels, erlangs, _ = row.locator("td").all()
        assert numbers(today) == [need["today_channels"]]
        assert numbers(channels) == [need[f"{end}channels"] for end in ("", "low_", "high_")]
        loads = [need[f"{end}erlangs"] for end in ("", "low_", "high_")]
        assert numbers(erlangs) == pytest.approx(loads, rel=6e-3)


def test_an_exploration_shows_markup_as_text_and_explains_its_edges(visit, markup):
    rng = np.random.default_rng(0)
    kind = rng.integers(2, size=200)
    table = {markup: rng.normal(4 * kind), "kind": np.array([markup, "plain"])[kind]}
    page = visit(lk.explore(table, target="kind"), width=360)
    page.locator(".edge").focus()
    expect(page.locator("figure.graph .readout")).to_contain_text(markup)
    expect(page.locator("figure.graph dt")).to_have_text(["Confidence", "Strength"])
    assert_fits_a_phone_and_shows_markup_as_text(page, markup)


def test_another_process_writes_the_same_bytes(likelier, tmp_path):
    log, here, there = (tmp_path / name for name in ("log.csv", "here.html", "there.html"))
    lk.simulate(days=3, n_groups=12).log.write_csv(log)
    assert likelier("study", log, "--out", here).code == 0
    other = os.environ | {"PYTHONHASHSEED": "1", "LIKELIER_THREADS": "1", "TZ": "Asia/Tokyo"}
    command = [sys.executable, "-m", "likelier", "study", log, "--out", there]
    subprocess.run(command, env=other, check=True, capture_output=True)
    assert here.read_bytes() == there.read_bytes()
