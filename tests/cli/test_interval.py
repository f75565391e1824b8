import pytest


def test_interval_prints_a_sentence_and_json(likelier):
    assert "between 18.1% and 45.4%" in likelier("interval", 12, 40).out
    found = likelier("interval", 12, 40, "--method", "exact", "--json").json
    assert (found["errors"], round(found["low"], 4), round(found["high"], 4)) == (
        12,
        0.1656,
        0.4653,
    )


def test_level_and_side_are_passed_on(likelier):
    flags = ["--method", "exact", "--side", "upper", "--level", 0.9, "--json"]
    assert likelier("interval", 0, 40, *flags).json["high"] == pytest.approx(1 - 0.1 ** (1 / 40))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((41, 40), "more errors"),
        ((0, 0), "no rows"),
        ((0.3, 40), "looks like a rate"),
        ((-1, 40), "whole number"),
        ((12, 40, "--level", 95), "give 0.95"),
        ((12, 40, "--out", "interval.csv"), ".html"),
    ],
)
def test_bad_input_exits_with_one_message(likelier, arguments, message):
    outcome = likelier("interval", *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
