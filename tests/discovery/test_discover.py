import json
import math
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import likelier as lk
from likelier.discovery import finished
from likelier.discovery._boss import search
from likelier.discovery._boss.scores import Scorer
from likelier.discovery._constraint.independence import IndependenceTest
from likelier.discovery._data import ranks

METHODS = ("search", "pc", "fci")
GARDEN = {
    ("Rain", "---", "Season"),
    ("Season", "---", "Sprinkler"),
    ("Rain", "-->", "Wet"),
    ("Sprinkler", "-->", "Wet"),
    ("Wet", "-->", "Slippery"),
}
SHOP = {
    ("ads", "-->", "visits"),
    ("day", "-->", "visits"),
    ("visits", "-->", "sales"),
    ("sales", "-->", "restock"),
}


def facts(found, name):
    """Give the facts of a discovery's note of some kind, if it has one."""
    return next(
        (n.facts for n in found.notes if getattr(n, "key", "") == f"discovery.{name}"), None
    )


def holed(frame, share):
    rng = np.random.default_rng(0)
    return pl.DataFrame([c.set(pl.Series(rng.random(len(c)) < share), None) for c in frame])


@pytest.mark.parametrize("options", [{}, {"score": "bic"}, {"score": "bdeu"}, {"method": "pc"}])
def test_the_garden_is_recovered(garden, options):
    assert set(lk.discover(garden, **options).graph.edges) == GARDEN


@pytest.mark.parametrize("method", ["search", "pc"])
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_numbers_categories_and_gaps_just_work(shop, method, gaps):
    found = lk.discover(holed(shop, gaps), method=method)
    assert set(found.graph.edges) == SHOP
    assert any("gaps" in note for note in found.notes) == bool(gaps)
    low, high = (found.network.query("restock", given={"sales": x})["yes"] for x in (-2.0, 4.5))
    assert low < 0.2 < 0.8 < high


@pytest.mark.parametrize("method", ["search", "pc"])
@pytest.mark.filterwarnings("error")
def test_units_change_nothing(shop, method):
    scaled = holed(shop.with_columns(pl.col("ads") * 1e-200, pl.col("sales") * -1e90), 0.02)
    assert set(lk.discover(scaled, method=method).graph.edges) == SHOP


def test_columns_that_are_mostly_gaps_gain_no_false_edges():
    noise = pl.DataFrame(np.random.default_rng(0).normal(size=(1_000, 6)))
    assert lk.discover(holed(noise, 0.7)).graph.edges == ()


def test_bins_are_shown_and_find_a_curve():
    x, noise = np.random.default_rng(0).uniform(-1, 1, size=(2, 600))
    table = {"x": x, "y": x**2 + 0.1 * noise}
    assert lk.discover(table).graph.edges == ()
    found = lk.discover(table, bins={"x": [-0.5, 0.5], "y": 2})
    assert found.graph.edges == (("x", "---", "y"),)
    *_, ranges = found.summary().walk()
    assert ("x", "< -0.5; -0.5 to 0.5; >= 0.5") in ranges.rows
    assert found.network.variables["x"].states == ("< -0.5", "-0.5 to 0.5", ">= 0.5")


def test_fci_marks_a_hidden_cause_and_gives_no_network():
    a, b, c, d, hidden = np.random.default_rng(0).normal(size=(5, 3_000))
    table = {"a": a, "b": a + hidden + b, "c": d + hidden + c, "d": d}
    found = lk.discover(table, method="fci")
    assert found.graph.edges == (("a", "o->", "b"), ("b", "<->", "c"), ("d", "o->", "c"))
    assert "share a hidden cause" in found.explain("c", "b")
    with pytest.raises(lk.LikelierError, match="no network"):
        _ = found.network


@pytest.mark.parametrize("method", METHODS)
def test_names_order_and_threads_change_nothing(method, monkeypatch):
    rng = np.random.default_rng(0)
    values = (np.eye(9) + rng.normal(size=(9, 9)) * 0.4) @ rng.normal(size=(9, 150))
    frame = pl.DataFrame({f"v{at}": row > 0 if at % 2 else row for at, row in enumerate(values)})
    frame = holed(frame, 0.03)
    new = {f"v{at}": f"w{8 - at}" for at in range(9)}
    options = {"method": method, "resamples": 3} | ({"effort": 0.05} if method == "search" else {})
    first = lk.discover(frame, **options)
    shares = {(new[link.a], new[link.b]): link.confidence for link in first.links}
    monkeypatch.setenv("LIKELIER_THREADS", "1")
    second = lk.discover(frame.select(frame.columns[::-1]).rename(new), **options)
    renamed = lk.Graph(new.values(), [(new[a], m, new[b]) for a, m, b in first.graph.edges])
    assert second.graph == renamed
    assert {pair: second.confidence(*pair) for pair in shares} == shares


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_rows_changes_nothing(method):
    rng = np.random.default_rng(0)
    values = (np.eye(8) + rng.normal(size=(8, 8)) * 0.5) @ rng.normal(size=(8, 60))
    # Half of each yes-or-no column is true, so only the rows they meet tell those columns apart.
    halves = {f"b{at}": row > np.median(row) for at, row in enumerate(values[:4])}
    numbers = holed(pl.DataFrame({f"x{at}": row for at, row in enumerate(values[4:])}), 0.2)
    frame = numbers.with_columns(**halves)
    first, second = (
        lk.discover(rows, method=method, resamples=4)
        for rows in (frame, frame.sample(fraction=1, shuffle=True, seed=1))
    )
    assert first.links
    assert first.links == second.links


@pytest.mark.parametrize("method", ["search", "pc"])
def test_monotone_curves_and_long_tails_do_not_change_the_graph(shop, method):
    bent = shop.with_columns(visits=(2 * pl.col("visits")).exp(), sales=pl.col("sales") ** 3)
    found = lk.discover(bent, method=method)
    assert set(found.graph.edges) == SHOP
    assert facts(found, "ranked") == {"columns": ["sales", "visits"]}


def test_numbers_stay_unranked_if_they_are_straight_or_the_score_is_named(shop):
    split = shop.with_columns(visits=pl.col("visits") + 8 * (pl.col("day") == "sun"))
    assert not facts(lk.discover(split.select("day", "ads", "visits")), "ranked")
    skewed = shop.select("ads", pl.col("visits").exp())
    assert not facts(lk.discover(skewed, score="gaussian"), "ranked")


def test_indicators_of_one_category_are_named():
    found = lk.discover(Path(__file__).with_name("onehot.csv"), resamples=0)
    assert facts(found, "formula") == {"columns": ("a", "b", "c")}


def test_a_cause_takes_a_firm_link_and_a_direction_that_is_known(garden):
    def said(rows=garden, resamples=5, **known):
        found = lk.discover(rows, knowledge=lk.Knowledge(**known), resamples=resamples)
        return {(k.a, k.b): k.sentence.key.removeprefix("discovery.") for k in found.links}

    assert set(said().values()) == {"suggested_arrow", "open_link"}
    tiers = ["Wet", "Slippery"]
    told = said(tiers=tiers)
    assert [arc for arc in told if told[arc] == "ordered_link"] == [("Wet", "Slippery")]
    assert set(said(resamples=0, tiers=tiers).values()) == {"unchecked_link"}
    assert said(required=[("Season", "Slippery")])["Season", "Slippery"] == "required_link"
    few = lk.discover(garden.head(100), knowledge=lk.Knowledge(causes=["Season"]))
    unsure = [link.sentence.key == "discovery.unsure_link" for link in few.links]
    assert any(unsure)
    assert unsure == [link.confidence < 0.8 for link in few.links]


def test_a_target_leads_and_changes_no_edge(garden):
    found = lk.discover(garden, target="wet", resamples=5)
    assert found.graph == lk.discover(garden).graph
    assert set(found.summary().headlines[0].facts["linked"]) == {"Rain", "Sprinkler", "Slippery"}


@pytest.mark.parametrize("method", METHODS)
def test_a_time_limit_stops_the_first_pass_over_a_wide_table(method, monkeypatch):
    def counting(work):
        return lambda *arguments: calls.append(1) or work(*arguments)

    calls = []
    monkeypatch.setattr(Scorer, "with_each", counting(Scorer.with_each))
    monkeypatch.setattr(IndependenceTest, "__call__", counting(IndependenceTest.__call__))
    monkeypatch.setattr(ranks, "normal_scores", counting(ranks.normal_scores))
    values = np.random.default_rng(0).normal(size=(50, 200))
    found = lk.discover(values, method=method, time_limit=0)
    assert (found.stopped, found.summary().headlines[0].rank) == ("time limit", "alert")
    assert len(calls) <= 1


@pytest.mark.parametrize("method", METHODS)
def test_constant_duplicate_and_derived_columns_are_named(shop, method):
    table = shop.with_columns(
        town=pl.lit("Ely"),
        weekday=pl.col("day").str.to_uppercase(),
        total=pl.col("visits") + pl.col("sales"),
    )
    found = lk.discover(table, method=method)
    notes = " ".join(found.notes)
    assert "Left out 'town'" in notes
    assert "weekday repeats day" in notes
    assert "A formula ties sales, total and visits" in notes
    assert found.graph.neighbours("weekday") == ("day",)
    assert len(found.graph.neighbours("day")) > 1


def test_a_product_is_named():
    count, mean = np.random.default_rng(0).lognormal(0, 0.3, size=(2, 200))
    found = lk.discover({"count": count, "mean": mean, "total": count * mean})
    assert any("A formula ties count, mean and total" in note for note in found.notes)


def test_an_intervention_across_an_open_edge_says_so(garden):
    net = lk.discover(garden).network
    assert not net.ask("Wet", given={"Season": "dry"}).notes
    assert any("direction" in note for note in net.ask("Rain", do={"Season": "dry"}).notes)


def test_strength_is_the_score_lost_without_an_edge(garden):
    rows = garden.select("Wet", "Slippery")
    found = lk.discover(rows, score="bdeu")
    without = lk.discover(rows, score="bdeu", knowledge=lk.Knowledge(unlinked=[rows.columns]))
    gain = (found.log_score - without.log_score) / math.log(10)
    assert found.links[0].strength == pytest.approx(gain)


def test_links_and_sentences(garden):
    found = lk.discover(garden, resamples=10)
    assert all(link.confidence == 1 >= link.direction > 0.5 for link in found.links)
    assert found.confidence("Season", "Slippery") < 0.3
    assert found.explain("Slippery", "Wet").startswith("Wet and Slippery are directly linked.")
    assert found.explain("Rain", "Slippery").startswith(
        "No dependence found between Rain and Slippery once Wet is known."
    )
    assert [stat.value for stat in found.summary().stats] == ["5", "0", f"{len(garden):,}"]
    assert "Neither a link nor its arrow proves a cause." in " ".join(str(found).split())
    assert lk.discover(garden, resamples=0).confidence("Rain", "Wet") is None


def test_blocks_lower_the_confidence_of_a_link_that_few_days_carry():
    rng = np.random.default_rng(5)
    day = np.repeat(np.arange(12), 100)
    a, b = rng.normal(size=(2, 1_200)) + 3 * (day == 0)
    by_rows = lk.discover({"a": a, "b": b}, resamples=40)
    by_days = lk.discover({"a": a, "b": b, "day": day}, blocks="day", resamples=40)
    assert by_days.graph == by_rows.graph
    assert by_days.confidence("a", "b") < 0.85 < by_rows.confidence("a", "b")
    by_labels = lk.discover({"a": a, "b": b}, blocks=day, resamples=40)
    assert by_labels.links == by_days.links


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_discovery_says_the_same(shop, method, tmp_path):
    found = lk.discover(
        shop, method=method, resamples=3, knowledge=lk.Knowledge(causes=["ads", "day"])
    )
    lk.save(found, tmp_path / "found.json")
    for back in (lk.load(tmp_path / "found.json"), pickle.loads(pickle.dumps(found))):
        assert (back.links, str(back)) == (found.links, str(found))
        assert json.dumps(back.to_state()) == json.dumps(found.to_state())
        assert "ruled out" in back.explain("ads", "day")


@pytest.mark.parametrize("method", METHODS)
def test_a_time_limit_gives_the_best_so_far(shop, method):
    found = lk.discover(holed(shop, 0.05), method=method, time_limit=0)
    assert found.graph.edges
    assert "Stopped by the time limit after 0 of 20 resamples." in found.summary().notes
    assert any("best graph so far" in note for note in found.notes)


def test_ctrl_c_gives_the_best_so_far(garden, monkeypatch):
    advance, calls = search.local_search, iter(range(10))

    def interrupted(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        advance(*arguments)

    monkeypatch.setattr(search, "local_search", interrupted)
    found = lk.discover(garden, effort=1e6)
    assert len(found.graph.edges) >= 5
    assert "Stopped by Ctrl-C" in found.notes[0]
    with pytest.raises(KeyboardInterrupt):
        finished(found)


@pytest.mark.parametrize("method", METHODS)
def test_small_awkward_tables_give_a_graph(method):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        rows = (6, 12, 60)[seed % 3]
        base = rng.normal(size=rows)
        table = {
            "x": base * 1e50,
            "y": (base + rng.normal(size=rows)) * 1e-9,
            "rare": np.arange(rows) == 0,
            "code": (base > 0) + rng.integers(2, size=rows),
            "half": np.where(np.arange(rows) % 2, base, np.nan),
            "other half": np.where(np.arange(rows) % 2, np.nan, base),
        }
        found = lk.discover(table, method=method, resamples=3)
        assert found.explain("x", "rare")
        json.dumps(found.to_state(), allow_nan=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "ges"}, "Unknown method: 'ges'"),
        ({"alpha": 0.05}, "'search' takes no alpha"),
        ({"method": "pc", "score": "bic"}, "'pc' takes no score"),
        ({"method": "pc", "alpha": 5}, "give 0.05"),
        ({"method": "pc", "depth": 1.5}, "depth must be a whole number"),
        ({"score": "gaussian"}, "categories or bins in 'day'"),
        ({"score": "bdeu", "penalty": 2}, "no penalty"),
        ({"effort": math.nan}, "effort must be a number"),
        ({"resamples": -1}, "resamples must be"),
        ({"bins": {"sale": 3}}, "Did you mean 'sales'"),
        ({"bins": 1}, "must be a count"),
        ({"blocks": [1, 2]}, "each of the 2,000 rows"),
        ({"knowledge": {"tiers": []}}, "knowledge is a dict"),
    ],
)
def test_bad_options_are_refused(shop, options, message):
    with pytest.raises(lk.LikelierError, match=message):
        lk.discover(shop, **options)


def test_too_small_a_table_is_refused(shop):
    with pytest.raises(lk.LikelierError, match="at least 5 rows"):
        lk.discover(shop.head(3))
    with pytest.raises(lk.LikelierError, match="two usable columns"):
        lk.discover(shop.select("ads", town=pl.lit("Ely")))


def test_on_alarm_the_search_beats_the_peers_bic_and_pc_has_causal_learns_skeleton(data):
    from causallearn.search.ConstraintBased.PC import pc

    rows = pl.read_csv(data / "structure/alarm-5000.csv.gz", infer_schema=False)
    peers = pl.read_csv(data / "structure/peers.csv").filter(data="alarm-5000")
    assert lk.discover(rows, score="bic", edge_cost=0).log_score >= peers["bic"].max()
    codes = np.array([np.unique(column.to_list(), return_inverse=True)[1] for column in rows]).T
    peer = np.argwhere(pc(codes, 0.05, "gsq", show_progress=False).G.graph)
    ours = lk.discover(rows, method="pc", alpha=0.05).graph.edges
    names = rows.columns
    assert {frozenset(edge[::2]) for edge in ours} == {
        frozenset((names[a], names[b])) for a, b in peer
    }


def test_a_curve_that_lines_miss_is_named_with_its_remedy():
    degrees, noise, rain = np.random.default_rng(0).uniform(-1, 1, (3, 600))
    table = {"degrees": degrees, "power": degrees**2 + noise / 10, "rain": rain}
    straight, binned = lk.discover(table, resamples=0), lk.discover(table, bins=5, resamples=0)
    assert not straight.graph.edges
    assert facts(straight, "missed_curves") == {"pairs": [("power", "degrees")]}
    assert binned.graph.edges == (("degrees", "---", "power"),)
    assert not any("curved" in note for note in binned.notes)


def test_a_curve_that_a_category_accounts_for_is_not_called_missed():
    rng = np.random.default_rng(0)
    kind, (x, y) = rng.integers(3, size=600), rng.normal(0, 0.2, (2, 600))
    found = lk.discover({"kind": kind, "x": kind + x, "y": kind % 2 + y}, resamples=0)
    assert not any("curved" in note for note in found.notes)


def test_long_tails_and_gaps_alone_are_not_called_curves():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((60, 40)) < 0.1, np.nan, rng.pareto(1, (60, 40)))
    assert not any("curved" in note for note in lk.discover(values, resamples=0).notes)
