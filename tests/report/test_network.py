import json
import re
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import likelier as lk
from likelier.core import Section, Widget
from likelier.networks import Consultation

YES_NO = ["yes", "no"]
GARDEN = (
    lk.Network()
    .add("Rain", YES_NO, [0.2, 0.8])
    .add("Sprinkler", YES_NO, [[0.01, 0.99], [0.4, 0.6]], parents="Rain")
    .add(
        "Wet", YES_NO, [[0.99, 0.01], [0.9, 0.1], [0.8, 0.2], [0, 1]], parents=["Sprinkler", "Rain"]
    )
)
BARS = """Object.fromEntries([...document.querySelectorAll('.card button')].map((bar) => [
    `${bar.closest('.card').ariaLabel}: ${bar.firstChild.textContent}`, +bar.lastChild.value]))"""
SMALLEST_LABEL = """Math.min(...[...document.querySelectorAll('.node text')].map(
    (text) => text.getScreenCTM().a * text.getAttribute('font-size')))"""


def random_network(size, seed):
    rng, net = np.random.default_rng(seed), lk.Network()
    for at in rng.permutation(size):
        parents = rng.permutation(list(net.variables)[-12:])[: rng.integers(4)].tolist()
        shape = [len(net.variables[parent].states) for parent in parents]
        table = rng.dirichlet(np.full(rng.integers(2, 5), 0.6), shape)
        table[table < 0.02] = 0
        table /= table.sum(axis=-1, keepdims=True)
        net = net.add(f"variable {at}", range(table.shape[-1]), table, parents=parents)
    return net


def bar(page, name, state):
    card = page.locator(f".card[aria-label={json.dumps(name)}]")
    return card.locator("button", has=page.get_by_text(state, exact=True))


def expected(net, **question):
    found = net.marginals(**question).items()
    return {f"{name}: {state}": p for name, shares in found for state, p in shares.items()}


def assert_playground_equals_python(page, net, seed):
    rng, question = np.random.default_rng(seed), {"given": {}, "do": {}}
    row = net.sample(1, seed=seed).row(0, named=True)
    assert page.evaluate(BARS) == pytest.approx(expected(net), abs=1e-9)
    for at, name in enumerate(rng.permutation(list(net.variables))[:6].tolist()):
        kind, mode = ("do", "Intervene") if at % 3 == 1 else ("given", "Observe")
        page.locator(".switch button", has_text=mode).press("Enter")
        bar(page, name, row[name]).press("Enter")
        question[kind][name] = row[name]
        assert page.evaluate(BARS) == pytest.approx(expected(net, **question), abs=1e-9)


@pytest.mark.parametrize(("size", "seed"), [(6, 0), (30, 2)])
def test_the_playground_equals_python(visit, size, seed):
    net = random_network(size, seed)
    assert_playground_equals_python(visit(net), net, seed)


def test_the_playground_equals_python_on_alarm(visit, data):
    net = lk.load(data / "networks/alarm.bif.gz")
    assert_playground_equals_python(visit(net), net, seed=0)


def test_seeing_moves_a_cause_and_setting_does_not(visit):
    page = visit(GARDEN)
    bar(page, "Wet", "yes").click()
    expect(bar(page, "Rain", "yes")).to_contain_text("35.8%")
    expect(page.locator(".desk")).to_contain_text("Sprinkler = yes (32.2% → 64.7%)")
    page.get_by_role("button", name="Intervene").click()
    bar(page, "Wet", "yes").click()
    expect(bar(page, "Rain", "yes")).to_contain_text("20.0%")
    page.get_by_role("button", name="Undo Wet set to yes").click()
    assert page.evaluate(BARS) == pytest.approx(expected(GARDEN))


def test_impossible_evidence_is_refused_and_the_rest_stands(visit):
    page = visit(GARDEN)
    for name, state in (("Rain", "no"), ("Sprinkler", "no"), ("Wet", "yes")):
        bar(page, name, state).click()
    expect(page.locator(".desk")).to_contain_text("The network rules this out")
    assert list(page.evaluate(BARS).values()) == [0, 1, 0, 1, 0, 1]
    page.get_by_role("button", name="Clear").click()
    assert page.evaluate(BARS) == pytest.approx(expected(GARDEN))


def test_setting_an_end_of_an_undirected_edge_is_flagged(visit):
    page = visit(lk.Network(GARDEN.variables, (("Rain", "Sprinkler"),)))
    page.get_by_role("button", name="Intervene").click()
    bar(page, "Wet", "yes").click()
    expect(page.locator(".desk")).not_to_contain_text("open")
    bar(page, "Rain", "yes").click()
    expect(page.locator(".desk")).to_contain_text("direction of Rain – Sprinkler open")


def test_a_network_too_large_for_a_browser_says_so(visit):
    net = lk.Network()
    for at in range(8):
        net = net.add(f"c{at}", range(8), np.full(8, 1 / 8))
    for a, b in combinations(list(net.variables), 2):
        net = net.add(a + b, YES_NO, np.full((64, 2), 0.5), parents=[a, b])
    expect(visit(net).locator("figure.playground")).to_contain_text("too many for a browser")


def test_a_click_on_an_edge_gives_its_meaning_strength_and_confidence(visit):
    graph = lk.Graph("ab", [("a", "b")])
    edge = {"from": "a", "mark": "-->", "to": "b", "sentence": "So it is."}
    edges = [edge | {"strength": "40 times", "confidence": 0.999}]
    data = {"svg": graph.to_svg(), "nodes": graph.nodes, "edges": edges}
    page = visit(Section("Graph", blocks=[Widget("graph", "Edges", lambda: data)]))
    page.get_by_role("button", name="a --> b").click()
    expect(page.locator(".readout:visible")).to_contain_text("So it is.")
    expect(page.locator("figure dd")).to_have_text(["found in >99% of resamples", "40 times"])


def test_the_keyboard_reaches_nodes_edges_and_states_in_few_stops(visit):
    page = visit(GARDEN)
    readout, press = page.locator("figure.graph .readout"), page.keyboard.press
    page.get_by_role("button", name="Fit").focus()
    press("Tab")
    expect(readout).to_have_text("The probabilities of Sprinkler depend directly on Rain.")
    press("ArrowRight")
    expect(readout).to_have_text("The probabilities of Wet depend directly on Rain.")
    press("Tab")
    expect(readout.locator("dd")).to_have_text(["Sprinkler and Wet"])
    press("Escape")
    expect(page.locator(".picked")).to_have_count(0)
    page.get_by_role("button", name="Clear").focus()
    for key in ("Tab", "Tab", "ArrowDown", "Space"):
        press(key)
    assert page.evaluate(BARS) == pytest.approx(expected(GARDEN, given={"Sprinkler": "no"}))


@pytest.mark.parametrize("width", [360, 1280])
def test_a_graph_of_fifty_nodes_stays_legible_and_can_be_fitted(visit, width):
    page = visit(random_network(50, seed=3), width=width)
    assert page.evaluate(SMALLEST_LABEL) > 9.9
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.get_by_role("button", name="Fit").click()
    assert page.locator(".drawing").evaluate("box => box.scrollWidth == box.clientWidth")
    fitted = page.evaluate(SMALLEST_LABEL)
    page.get_by_role("button", name="Zoom in").click()
    assert page.evaluate(SMALLEST_LABEL) == pytest.approx(1.3 * fitted, rel=0.01)


def test_markup_in_a_name_or_a_state_stays_text(visit, markup):
    net = GARDEN.add(markup, [markup, "&amp;"], [[0.5, 0.5], [0.1, 0.9]], parents="Wet")
    page = visit(net)
    bar(page, markup, "&amp;").click()
    page.locator(".node-3").click()
    for place in (
        ".node text",
        ".chips button",
        "figure.graph .readout strong",
        "td",
        ".card span",
    ):
        assert page.locator(place, has_text=markup).count(), place
    expect(page.locator("img")).to_have_count(0)


@pytest.fixture(scope="module")
def titanic(data):
    return lk.read_table(data / "tables/titanic.csv")


def test_bars_are_marked_as_the_models_beside_the_rows_own_count(visit, titanic):
    eight = titanic.filter(sibsp=8)
    survived = titanic["class"].cast(str).max()
    net = lk.Network.fit(
        lk.Graph(["sex", "sibsp", "class"], [("sex", "sibsp"), ("sex", "class")]), titanic
    )
    page = visit(net)
    bar(page, "sibsp", "8").click()
    assert (len(eight), (eight["class"].cast(str) == survived).sum()) == (9, 0)
    expect(bar(page, "class", survived).locator("small")).to_have_text("0 of 9")
    expect(page.locator(".legend")).to_contain_text("Bars and percentages are the model's.")
    expect(page.locator(".desk")).to_contain_text("Only 9 rows have these values")
    # A saved network has only its families' counts.
    page = visit(lk.Network.from_state(net.to_state()))
    bar(page, "sibsp", "8").click()
    expect(page.locator(".desk")).to_contain_text("Only 9 rows have these values")
    expect(bar(page, "class", survived).locator("small")).to_have_text("")
    bar(page, "class", survived).click()
    expect(page.locator(".desk")).to_contain_text("At most 9 rows")


def test_an_unsure_arrow_is_drawn_and_described_apart_from_its_link(visit, data):
    found = lk.discover(data / "tables/penguins.csv")
    arrows = [(at, link) for at, link in enumerate(found.links) if link.mark == "-->"]
    at, link = min(arrows, key=lambda arrow: arrow[1].direction - arrow[1].confidence)
    assert link.direction < 0.5 < link.confidence
    page = visit(found)
    page.locator(f".edge-{at}").dispatch_event("click")
    readout = page.locator("figure.graph .readout")
    expect(readout).not_to_contain_text("influences")
    expect(readout).to_contain_text(f"Linkfound in {link.confidence:.0%} of resamples")
    expect(readout).to_contain_text(f"Directionas drawn in {link.direction:.0%} of resamples")
    expect(page.locator(f".edge-{at} polygon")).to_have_attribute("fill", "none")


def test_what_moved_is_ranked_by_its_whole_change(visit):
    spread = [[0.25, 0.25, 0.25, 0.25, 0], [0, 0, 0, 0, 1]]
    net = (
        lk.Network()
        .add("cause", YES_NO, [0.5, 0.5])
        .add("wide", list("abcde"), spread, parents="cause")
    )
    page = visit(net.add("narrow", YES_NO, [[0.8, 0.2], [0.2, 0.8]], parents="cause"))
    bar(page, "cause", "yes").click()
    expect(page.locator(".desk")).to_contain_text("Moved most: wide = e (50.0% → 0.0%) and narrow")


def test_a_querys_report_starts_at_its_question_and_finds_variables(visit):
    net = random_network(20, seed=1)
    given = {"variable 3": {"0": 0.7} | dict.fromkeys(net.variables["variable 3"].states[1:], 0.2)}
    page = visit(Consultation(net, net.ask("variable 5", given=given), net.playground(given=given)))
    assert page.evaluate(BARS) == pytest.approx(expected(net, given=given))
    page.get_by_role("searchbox", name="Find a variable").fill("ABLE 12")
    expect(page.locator(".card:visible strong")).to_have_text(["variable 3", "variable 12"])
    for state in "01":
        bar(page, "variable 12", state).click(modifiers=["Shift"])
    given["variable 12"] = ["0", "1"]
    assert page.evaluate(BARS) == pytest.approx(expected(net, given=given))
    page.get_by_role("searchbox", name="Find a node").fill("able 1")
    expect(page.locator("figure.graph .readout strong")).to_have_text("variable 1")


def test_a_phone_shows_the_whole_answer_and_all_the_evidence(visit):
    net = random_network(15, seed=1)
    page, row = visit(net, width=390), net.sample(1).row(0, named=True)
    for name in list(net.variables)[:5]:
        bar(page, name, row[name]).click()
    expect(page.locator(".chips button")).to_have_count(5)
    for part in page.locator(".chips button, .desk .readout").all():
        expect(part).to_be_in_viewport(ratio=0.99)
        assert part.evaluate(
            "e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth"
        )
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_typed_number_gives_the_others_in_their_own_units(visit):
    size, noise = np.random.default_rng(0).uniform(1, 3, (2, 1000))
    found = lk.discover({"size": size, "price": 100 * size**3 * noise}, resamples=0)
    page = visit(found)
    shown = page.get_by_role("group", name="price").locator("output")
    for number in (2.6, 2.9):
        page.get_by_label("A number for size").fill(str(number))
        page.keyboard.press("Enter")
        figures = re.findall(r"[\d,.]+(?![\d%])", shown.inner_text())
        own = found.expect("price", given={"size": number})
        assert [float(text.replace(",", "")) for text in figures] == pytest.approx(
            [own.mean, own.low, own.high], rel=0.03
        )
        assert page.evaluate(BARS) == pytest.approx(expected(found.network, given={"size": number}))
    page.get_by_role("button", name="Intervene").click()
    page.get_by_role("group", name="size").locator("button").first.click()
    expect(shown).to_have_text("")
