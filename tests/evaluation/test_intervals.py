import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.evaluation_accuracy import coverage
from likelier import LikelierError, error_interval
from likelier.evaluation import error_distribution, rows_for_power, rows_for_width

METHODS = ["wilson", "exact", "normal", "bayes"]


@pytest.mark.parametrize(
    ("errors", "method", "bounds", "digits"),
    [
        (12, "normal", (0.158, 0.442), 3),
        (12, "wilson", (0.1807, 0.4543), 4),
        (12, "exact", (0.1656, 0.4653), 4),
        (4, "normal", (0.007, 0.193), 3),
        (4, "wilson", (0.0396, 0.2305), 4),
        (4, "exact", (0.0279, 0.2366), 4),
    ],
)
def test_worked_intervals(errors, method, bounds, digits):
    found = error_interval(errors, 40, method=method)
    assert (round(found.low, digits), round(found.high, digits)) == bounds


def test_normal_interval_uses_the_tabled_z_at_each_level():
    table = {0.5: 0.67, 0.68: 0.99, 0.8: 1.28, 0.9: 1.64, 0.95: 1.96, 0.98: 2.33, 0.99: 2.58}
    for level, z in table.items():
        assert (
            round((error_interval(50, 100, level=level, method="normal").high - 0.5) / 0.05, 2) == z
        )


@pytest.mark.parametrize(("errors", "rows", "noted"), [(12, 40, 0), (4, 40, 1), (14, 29, 1)])
def test_normal_interval_notes_its_failed_conditions(errors, rows, noted):
    assert len(error_interval(errors, rows, method="normal").notes) == noted
    assert not error_interval(errors, rows).notes


def test_normal_interval_covers_a_third_of_the_time_at_one_percent():
    intervals = [error_interval(k, 40, method="normal") for k in range(41)]
    held = [x.errors for x in intervals if x.low <= 0.01 <= x.high]
    assert round(sum(map(error_distribution(0.01, 40).probability, held)), 2) == 0.33


@pytest.mark.parametrize("rows", [1, 7, 40, 100])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_exact_coverage_is_never_under_its_level(rows, level):
    assert coverage("exact", rows, level)[1] >= 100 * level - 1e-6


@pytest.mark.parametrize("rows", [40, 100])
def test_wilson_covers_at_its_level_on_average(rows):
    assert coverage("wilson", rows)[0] == pytest.approx(95, abs=0.5)


@given(st.integers(0, 10**9), st.integers(0, 10**9), st.sampled_from(METHODS))
def test_interval_holds_the_estimate_and_mirrors_for_accuracy(errors, right, method):
    rows = errors + right + 1
    found, mirror = (error_interval(k, rows, method=method) for k in (errors, rows - errors))
    assert 0 <= found.low <= found.estimate <= found.high <= 1
    assert found.low == pytest.approx(1 - mirror.high, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_one_side_is_an_end_of_the_interval_of_twice_the_risk(method):
    both = error_interval(12, 40, level=0.9, method=method)
    upper, lower = (error_interval(12, 40, method=method, side=x) for x in ("upper", "lower"))
    assert (upper.low, upper.high) == pytest.approx((0, both.high))
    assert (lower.low, lower.high) == pytest.approx((both.low, 1))
    assert "at most" in upper.sentence()
    assert "at least" in lower.sentence()


def test_prior_counts_as_earlier_rows():
    found = error_interval(12, 40, method="bayes", prior=(2, 18))
    assert (found.low, found.high) == pytest.approx(stats.beta(14, 46).interval(0.95))


def test_tiny_rates_keep_their_digits():
    assert "0.00030%" in error_interval(3, 10**6).sentence()


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((41, 40), {}, r"more errors \(41\) than rows \(40\)"),
        ((0, 0), {}, "no rows"),
        ((-1, 40), {}, "whole number"),
        ((1.5, 40), {}, "whole number"),
        ((float("nan"), 40), {}, "whole number"),
        ((0.3, 40), {}, "looks like a rate"),
        ((12, 40), {"level": 95}, "give 0.95"),
        ((12, 40), {"method": "wilsen"}, "Did you mean 'wilson'"),
        ((12, 40), {"prior": (1, 1)}, "takes no prior"),
        ((12, 40), {"method": "bayes", "prior": (0, 1)}, "positive"),
    ],
)
def test_bad_counts_and_options_are_refused(arguments, options, message):
    with pytest.raises(LikelierError, match=message):
        error_interval(*arguments, **options)


def test_errors_are_binomial():
    found = error_distribution(0.25, 3)
    assert [64 * found.probability(k) for k in range(4)] == pytest.approx([27, 27, 9, 1])
    assert (found.at_most(1), found.mean, found.deviation) == pytest.approx((54 / 64, 0.75, 0.75))


@pytest.mark.parametrize("method", METHODS)
def test_rows_for_width_reach_it_with_few_to_spare(method):
    rows = rows_for_width(0.04, error=0.1, method=method)
    enough, fewer = (
        error_interval(k, 10 * k, method=method) for k in (rows // 10 + 1, rows // 10 - 1)
    )
    assert enough.high - enough.low <= 0.04 < fewer.high - fewer.low


@pytest.mark.parametrize(
    ("a", "b", "share"), [(0.1, 0.15, 0.22), (0.1, 0.15, 0.05), (0.3, 0.1, 0.3), (0.2, 0.21, 0.2)]
)
def test_rows_for_power_give_the_exact_test_that_power(a, b, share):
    rows, gap = rows_for_power(a, b, disagreement=share), round(abs(a - b), 9)
    shares = [(share - gap) / 2, (share + gap) / 2, 1 - share]
    fewer, more, _ = np.random.default_rng(0).multinomial(rows, shares, 20_000).T
    found = 2 * stats.binom.cdf(fewer, fewer + more, 0.5) < 0.05
    assert found.mean() == pytest.approx(0.8, abs=0.012)


def test_impossible_sizes_are_refused():
    with pytest.raises(LikelierError, match="equal"):
        rows_for_power(0.1, 0.1)
    with pytest.raises(LikelierError, match=r"from 0\.1 to 0\.3"):
        rows_for_power(0.1, 0.2, disagreement=0.5)
    with pytest.raises(LikelierError, match="Ask for less"):
        rows_for_width(1e-12)
