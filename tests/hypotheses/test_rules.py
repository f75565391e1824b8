import numpy as np
import pytest

from likelier.core import LikelierError
from likelier.hypotheses import bounds

ALONE = {"G": 0.3, "S": 0.1}
CASES = ["B1", "B2", "B3", "B4"]


def span(*arguments, **options):
    found = bounds(*arguments, **options)
    return found.low, found.high


@pytest.mark.parametrize(
    ("event", "expected"),
    [("G or S", (0.3, 0.4)), ("G and S", (0, 0.1)), ("G | S", (0, 1)), ("P(S | G)", (0, 1 / 3))],
)
def test_marginals_alone_give_bounds(event, expected):
    assert span(event, ALONE) == pytest.approx(expected)
    assert bounds(event, ALONE).value is None


@pytest.mark.parametrize(("event", "value"), [("G, S", 0.05), ("S | G", 1 / 6), ("G or S", 0.35)])
def test_a_conditional_settles_them(event, value):
    assert bounds(event, ALONE | {"G | S": 1 / 2}).value == pytest.approx(value)


def test_total_probability():
    known = {f"A | {case}": p for case, p in zip(CASES, [0.4, 0.2, 0, 0.1], strict=True)}
    weights = dict(zip(CASES, [0.1, 0.6, 0.1, 0.2], strict=True))
    assert bounds("A", known | weights, partitions=[CASES]).value == pytest.approx(0.18)
    known = {f"A | {case}": p for case, p in zip(CASES, [0.2, 0.1, 0, 0.1], strict=True)}
    assert span("A", known, partitions=[CASES]) == pytest.approx((0, 0.2))


@pytest.mark.parametrize("rate", [0.008, 1e-4, 1e-7, 1e-10])
@pytest.mark.parametrize("false_alarms", [0.03, 1e-6])
def test_bayes_rule_holds_for_rare_events(rate, false_alarms):
    known = {"Ill": rate, "Test | Ill": 0.98, "Test | not Ill": false_alarms}
    expected = 0.98 * rate / (0.98 * rate + false_alarms * (1 - rate))
    assert bounds("Ill | Test", known).value == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_frechet_bounds(seed):
    p = np.random.default_rng(seed).uniform(0.5, 1, 3)
    known = dict(zip("ABC", p, strict=True))
    assert span("A and B and C", known) == pytest.approx((max(p.sum() - 2, 0), p.min()))
    assert span("not (A and B)", known) == pytest.approx((1 - p[:2].min(), 2 - p[:2].sum()))


@pytest.mark.parametrize("seed", range(5))
def test_facts_of_a_real_distribution_bound_its_other_probabilities(seed):
    p = np.random.default_rng(seed).dirichlet(np.ones(8)).reshape(2, 2, 2)
    known = {"A": p[1].sum(), "B | A": p[1, 1].sum() / p[1].sum(), "A, B": p[1, 1].sum()}
    known |= {"C | A and B": p[1, 1, 1] / p[1, 1].sum(), "not C": p[..., 0].sum()}
    low, high = span("A | C", known)
    assert 0 < low <= p[1, :, 1].sum() / p[..., 1].sum() <= high
    assert bounds("A, B, C", known).value == pytest.approx(p[1, 1, 1])


def test_ranges_and_overlapping_partitions():
    assert span("not A", {"A": (0.2, 0.3)}) == (0.7, 0.8)
    assert bounds("C", {"B": 0.25}, partitions=[["A", "B"], ["A", "C"]]).value == 0.25


def test_a_contradiction_is_named_without_the_innocent():
    with pytest.raises(LikelierError, match=r"^P\(S\) = 0.1 and P\(G and S\) = 0.2 contradict"):
        bounds("G", ALONE | {"G and S": 0.2, "T | G": 0.5})


def test_stating_a_conditional_implies_that_its_condition_can_happen():
    with pytest.raises(LikelierError, match="contradict"):
        bounds("B", {"A | B": 0.3, "not A | B": 0.3})
    with pytest.raises(LikelierError, match="undefined"):
        bounds("A | B", {"B": 0, "A": 0.5})


def test_an_event_of_which_nothing_is_known_is_noted():
    assert "Nothing is known of g." in str(bounds("g", ALONE))


@pytest.mark.parametrize(
    "event", ["", "()", "A | B | C", "A +", "A & B", "-A", "f(A)", "A.b", "1", "A B", "(" * 400]
)
def test_only_events_are_read(event):
    with pytest.raises(LikelierError, match="Cannot read the event"):
        bounds(event, ALONE)


@pytest.mark.parametrize("value", [30, -0.1, (0.5, 0.2), "half", None, (0, 0.5, 1)])
def test_only_probabilities_are_known(value):
    with pytest.raises(LikelierError, match="from 0 to 1"):
        bounds("A", {"A": value})


def test_too_many_events_are_refused():
    with pytest.raises(LikelierError, match="limit is 65,536"):
        bounds("E0", {f"E{at}": 0.5 for at in range(40)})
    with pytest.raises(LikelierError, match="limit is 16 known values"):
        bounds("E0", {f"E{at}": 0.5 for at in range(16)} | {"E0 | E1": 0.5})
