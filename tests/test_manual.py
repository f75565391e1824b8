"""The manual's examples print what it shows, and its links lead somewhere."""

import re
import shlex

import pytest

from likelier.cli._config import split_config_flags
from likelier.cli._main import build_app
from tests.manual import BLOCK, PAGES, ROOT, blocks, drawn_by, excerpt

FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def pages_with(language):
    found = {
        page.name: [b for b in blocks(page.read_text()) if b.language == language and not b.hidden]
        for page in PAGES
    }
    return [pytest.param(examples, id=name) for name, examples in found.items() if examples]


def figures(text):
    return [float(figure.replace(",", "")) for figure in FIGURE.findall(text)]


def words(text):
    return re.findall(r"[A-Za-z]+", text)


# Commands take too long to run here, so only `make manual` renews their output.
@pytest.mark.parametrize("examples", pages_with("python"))
def test_the_python_examples_print_what_is_shown(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples:
        printed, shown = example.run(names), example.output or ""
        stale = f"Run `make manual`, or add a text block. This prints:\n{printed}"
        assert words(printed) == words(shown), stale
        # A fit may end a little differently on another processor.
        assert figures(printed) == pytest.approx(figures(shown), rel=0.05, abs=0.01), stale


@pytest.mark.parametrize("examples", pages_with("sh"))
def test_the_commands_shown_have_the_flags_shown(examples):
    for line in "".join(example.code for example in examples).replace("\\\n", " ").splitlines():
        if command := re.search(r"(?:^|\| )likelier (.*?)(?: [|><] |$)", line):
            arguments = split_config_flags(shlex.split(command[1], comments=True)).words
            build_app().parse_args(arguments, exit_on_error=False, print_error=False)


def test_an_excerpt_keeps_whole_paragraphs_and_bullets():
    printed = "Title\n\n- One cat\n  sat.\n- A dog.\n\nCats\n  1  2\n\nNote: a cat.\nNote: none.\n"
    assert excerpt(printed) == printed
    assert excerpt(printed, paragraphs="1") == "Title\n"
    assert excerpt(printed, about="cat sat|Cats") == "- One cat\n  sat.\n\nCats\n  1  2\n"
    with pytest.raises(ValueError, match="Nothing is about"):
        excerpt(printed, about="mouse")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_each_picture_is_drawn_by_an_example():
    drawn = [picture for page in PAGES for picture in drawn_by(page)]
    assert sorted(drawn) == sorted(ROOT.glob("docs/**/*.png"))


def test_each_benchmark_has_a_page_in_the_index():
    index = (ROOT / "docs" / "benchmarks.md").read_text()
    names = {path.stem for path in (ROOT / "benchmarks").glob("[a-z]*.py")}
    assert set(re.findall(r"benchmarks/(\w+)\.md", index)) == names


def test_each_figure_in_the_readme_stands_on_the_page_that_its_row_links_to():
    rows = re.findall(r"^\| \[.*\]\((docs/benchmarks/.*?)\) \|(.*)", PAGES[0].read_text(), re.M)
    assert rows
    for page, row in rows:
        assert set(figures(row)) <= set(figures((ROOT / page).read_text())), page


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/tutorials/*.md")), ids=lambda p: p.name)
def test_each_figure_in_a_tutorials_prose_stands_in_an_example(page):
    text = page.read_text()
    prose = re.sub(r"(?m)^(#+ )?\d+\. |\]\(.*?\)|`.*?`", "", BLOCK.sub("", text))
    shown = " ".join(block.code + (block.output or "") for block in blocks(text))
    assert set(figures(prose)) <= set(figures(shown))


# A tutorial's prose draws conclusions from its output. If one fails, rewrite that prose.
def shown(tutorial, command):
    """The output that a tutorial shows for the first example that holds these words."""
    examples = blocks((ROOT / "docs" / "tutorials" / f"{tutorial}.md").read_text())
    return next(example.output for example in examples if command in example.code)


def figure(pattern, output):
    return figures(re.search(pattern, " ".join(output.split()))[1])[0]


def test_the_call_centres_plan_meets_the_goal_that_the_past_and_a_flat_roster_miss():
    past, plan, flat, played = (
        shown("call-centre", words) for words in ("study", "--shift", "--staffing", "play")
    )
    assert figure(r"Answered within 20 s (\d+)%", past) < 80
    assert "misses the goal" in flat
    flat_hours = 24 * figure(r"of (\d+) open", flat)
    assert flat_hours == pytest.approx(figure(r"(\d,\d+)(?: hours)? to roster", plan), rel=0.1)
    assert min(figures(played)) >= 80


def test_the_radio_network_needs_a_fourth_channel_now_and_a_fifth_after_the_change():
    rows = re.findall(r"(?m)^ +\d+ +3 +(\d) +(\d) ", shown("radio-network", "study"))
    assert max(together for _, together in rows) == "4"
    assert ("3", "4") in rows  # Short in the network, though not by Erlang C alone.
    later = " ".join(shown("radio-network", "--move").split())
    assert max(re.findall(r"needs? (\d)\b", later)) == "5"
    call = [row.split("\t") for row in shown("radio-network", "head").splitlines()[1:]]
    assert [len({row[column] for row in call}) for column in (4, 6, 7)] == [3, 1, 1]


def test_the_lender_makes_more_mistakes_and_turns_down_a_loan_that_is_probably_good():
    first, costed = shown("table", "explore"), shown("table", "classify")
    wrong = figure(r"Wrong\D*(\d+)%", first) / 100 * figure(r"has ([\d,]+) rows", first)
    assert wrong < figure(r"([\d,]+) false alarms", costed)
    rows = re.findall(r"(?m)^ +\d +(good|bad) +([\d.]+)%", shown("table", "likelier predict"))
    assert [answer for answer, _ in rows] == ["good", "bad", "bad"]
    assert 20 < float(rows[2][1]) < 50
