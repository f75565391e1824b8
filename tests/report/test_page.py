import csv
import re
from datetime import datetime

import numpy as np
import pytest
from playwright.sync_api import expect

import likelier as lk
from likelier.core import Section, Sentence, Stat, Table
from likelier.report import _cells

SITES = Table(
    "Busy sites",
    ["site", "load", "peak"],
    [
        ["s10", 1234.56789, datetime(2024, 3, 1, 9)],
        ["s9", None, datetime(2024, 3, 4, 9)],
        ['=1+"2",3', -np.inf, None],
        ["é", np.float32(20), datetime(2024, 2, 29, 9)],
        ["s1", 3, datetime(2024, 3, 2, 9)],
    ],
    formats={"peak": "%a %d %b"},
)
LONG = Table("Groups", ["group", "calls"], [[f"group {n}", n] for n in range(600)])
RAIN, FLOOD = Sentence("It rains.", "rain"), Sentence("It floods.", "flood", rank="alert")
BOOK = Section(
    "Book",
    ["Unbacked.", Sentence("Rain, in short.", "rain"), FLOOD],
    [
        Section("Sites", [], [SITES, LONG, Table("Folded", ["a"], [[1]], detail=True)]),
        Section("Weather", [RAIN, FLOOD], notes=[f"Note {n}." for n in range(9)]),
    ],
    stats=[Stat("Rain", "12 mm", "measured")],
)


def column(page, number):
    return page.locator(f"tbody tr:visible td:nth-child({number})").all_text_contents()


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="as CSV").click()
    return download.value


def colour(page, selector, name):
    text = page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{name}")
    return np.array(re.findall(r"\d+", text)[:3], float) / 255


def luminance(rgb):
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_what_is_no_result_is_refused(tmp_path):
    with pytest.raises(lk.LikelierError, match="Cannot report on this dict"):
        lk.write_report({}, tmp_path / "report.html")
    assert not list(tmp_path.iterdir())


def test_a_page_without_charts_leaves_their_runtime_out(tmp_path):
    lk.write_report(lk.Network().add("a", [0, 1], [0.5, 0.5]), path := tmp_path / "report.html")
    assert path.stat().st_size < 60_000


def test_a_finding_leads_to_the_chapter_that_backs_it(visit):
    page = visit(BOOK)
    expect(page.locator(".overview .stats")).to_have_text("Rain12 mm measured")
    expect(page.locator(".attention li")).to_contain_text(["It floods."])
    findings = page.locator(".overview > .findings li")
    expect(findings).to_contain_text(["Unbacked.", "Rain, in short. Weather"])
    findings.get_by_role("link").click()
    expect(page.get_by_role("heading", name="Weather")).to_be_in_viewport()
    expect(page.locator("nav [aria-current]")).to_have_text("Weather")


def test_columns_sort_by_value_with_gaps_last(visit):
    page = visit(Section("Sites", blocks=[SITES]))
    page.get_by_role("button", name="load", exact=True).click()
    assert column(page, 2) == ["-inf", "3", "20", "1,235", ""]
    page.keyboard.press("Enter")
    assert column(page, 2) == ["1,235", "20", "3", "-inf", ""]
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert column(page, 3) == ["Thu 29 Feb", "Fri 01 Mar", "Sat 02 Mar", "Mon 04 Mar", ""]
    page.get_by_role("button", name="site", exact=True).click()
    assert column(page, 1)[1:] == ["é", "s1", "s9", "s10"]


def test_a_download_has_full_values_and_runs_no_formula(visit, tmp_path):
    download = downloaded(visit(Section("Sites", blocks=[SITES])))
    download.save_as(path := tmp_path / download.suggested_filename)
    assert path.name == "busy-sites.csv"
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines()))[:4] == [
        ["site", "load", "peak"],
        ["s10", "1234.56789", "2024-03-01T09:00:00"],
        ["s9", "", "2024-03-04T09:00:00"],
        ['\'=1+"2",3', "-Infinity", ""],
    ]


def test_a_download_says_that_its_percentages_are_fractions(visit):
    table = Table("Service", ["Queue", "Level", "Low (95%)"], [["50%", 0.53, 7]], {"Level": ".0%"})
    lines = downloaded(visit(Section("Queues", blocks=[table]))).path().read_text("utf-8-sig")
    assert lines.splitlines() == ['"Queue","Level (fraction)","Low (95%)"', '"50%",0.53,7']


def test_rows_are_found_and_only_those_are_downloaded(visit):
    page = visit(Section("Groups", blocks=[LONG]))
    page.get_by_role("searchbox").fill("599 GROUP")
    assert column(page, 1) == ["group 599"]
    expect(page.locator(".finder")).to_have_text("1 of 600 rows")
    assert downloaded(page).path().read_text("utf-8-sig").splitlines()[1:] == ['"group 599",599']


@pytest.mark.parametrize("title", ["Groups", ""])
def test_a_table_that_is_cut_short_says_so(visit, title):
    rows = [[n] for n in range(_cells.MOST_ROWS + 1)]
    page = visit(Section("Long", blocks=[Table(title, ["n"], rows, detail=True)]))
    assert page.locator("tbody tr").count() == 5000
    expect(page.get_by_text("the first 5,000 of 5,001 rows")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_switches_and_keeps_its_contrast(visit, scheme):
    page = visit(BOOK, color_scheme=scheme)
    for dark in (scheme == "dark", scheme != "dark"):
        paper = luminance(colour(page, ".sheet", "backgroundColor"))
        assert (paper < 0.1) == dark
        for words in ("li", "small", ".overview a"):
            low, high = sorted([paper, luminance(colour(page, words, "color"))])
            assert (high + 0.05) / (low + 0.05) > 4.5  # WCAG's level AA
        page.get_by_role("button", name="light and dark").press("Enter")


def test_print_is_light_whole_and_without_controls(visit):
    page = visit(BOOK, color_scheme="dark")
    expect(page.get_by_text("Note 8.")).to_be_hidden()
    page.pdf()
    page.emulate_media(media="print")
    assert luminance(colour(page, ".sheet", "backgroundColor")) > 0.9
    expect(page.get_by_text("Note 8.")).to_be_visible()
    expect(page.locator("header:visible, .download:visible, input:visible")).to_have_count(0)
    assert page.locator(".scroll").nth(1).evaluate("box => box.scrollHeight == box.clientHeight")


def test_without_scripts_the_words_and_tables_remain(visit):
    page = visit(BOOK, java_script_enabled=False)
    expect(page.locator("noscript p")).to_be_visible()
    expect(page.get_by_text("1,235")).to_be_visible()
    expect(page.locator(".download:visible")).to_have_count(0)


def test_days_sort_as_days(visit):
    days = [["Sun"], ["Fri 09:00"], ["Monday"], ["Fri 08:00"]]
    page = visit(Section("Days", blocks=[Table("Days", ["day"], days)]))
    page.get_by_role("button", name="day", exact=True).click()
    assert column(page, 1) == ["Monday", "Fri 08:00", "Fri 09:00", "Sun"]


def test_rows_are_picked_by_a_whole_value(visit):
    rows = [[11, 1], [12, 11], [1, 2]]
    page = visit(Section("Rows", blocks=[Table("Rows", ["row", "kind"], rows, filter="kind")]))
    page.get_by_role("combobox").select_option("1")
    assert column(page, 1) == ["11"]


def test_the_first_column_stays_while_a_narrow_table_scrolls(visit):
    wide = Table("Wide", [f"column_{n}" for n in range(12)], [["name", *range(11)]])
    page = visit(Section("Wide", blocks=[wide]), width=390)
    page.locator(".scroll").evaluate("box => box.scrollLeft = 1e4")
    expect(page.get_by_role("cell", name="name")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("cell", name="10")).to_be_in_viewport()
