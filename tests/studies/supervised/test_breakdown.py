"""What the first screen says of the rows, counted again from the rows."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from likelier import classify
from likelier.core import Figure, Table
from likelier.studies._supervised.breakdown import breakdowns
from likelier.tables import Loaded

RNG = np.random.default_rng(0)
AGE = RNG.integers(18, 80, 400)
PLAN = RNG.choice(["basic", "plus"], 400)
LEFT = RNG.random(400) < np.where(PLAN == "basic", 0.5, 0.1) * (80 - AGE) / 40
TABLE = pl.DataFrame({"age": AGE, "plan": PLAN, "left": np.where(LEFT, "yes", "no")})


def said(page, key):
    return [line for line in page.findings if line.key.endswith(f".{key}")]


@pytest.fixture(scope="module")
def page():
    unknown = TABLE.head(30).with_columns(left=None)
    return classify(pl.concat([TABLE, unknown]), target="left", folds=3).summary()


def test_the_shares_quoted_are_those_of_the_rows(page):
    by_plan, by_age = sorted(said(page, "share_differs"), key=lambda line: "age" in line)
    basic, plus = LEFT[PLAN == "basic"], LEFT[PLAN == "plus"]
    assert by_plan == (
        f"{basic.mean():.0%} of the rows where plan is basic are 'yes' ({basic.sum()} of "
        f"{len(basic)}), against {plus.mean():.0%} where plan is plus ({plus.sum()} of "
        f"{len(plus)})."
    )
    old = LEFT[int(by_age.facts["least"].label.removesuffix(" or more")) <= AGE]
    assert by_age.endswith(f"or more ({old.sum()} of {len(old)}).")
    assert not said(page, "gives_away")


def test_the_first_screen_has_the_chart_of_those_shares_and_no_method(page):
    [bars] = page.lead(Figure).draw().to_dict()["datasets"].values()
    [basic] = [bar["value"] for bar in bars if bar["group"] == "plan: basic"]
    assert basic == pytest.approx(LEFT[PLAN == "basic"].mean(), abs=1e-4)
    words = " ".join([*page.findings, *(stat.caption for stat in page.stats), *page.notes])
    assert not [term for term in ("fold", "Wilson", "log-loss", "bits") if term in words.lower()]


def test_a_column_that_gives_the_answer_away_needs_attention():
    table = TABLE.with_columns(farewell=pl.Series(LEFT).scatter([0, 1], ~LEFT[:2]))
    [line] = said(classify(table, target="left", folds=3).summary(), "gives_away")
    assert (line.rank, line.facts["column"]) == ("alert", "farewell")
    assert line.facts["right"] == pytest.approx(398 / 400)


def test_the_weakest_of_many_classes_is_the_confusion_matrix_s():
    decade = np.clip(AGE + RNG.integers(-4, 5, 400), 18, 79) // 6
    found = classify({"age": AGE, "band": decade.astype(str)}, target="band", folds=3)
    page, counts, names = found.summary(), found.assessment.confusion, found.assessment.classes
    [facts] = [line.facts for line in said(page, "hardest_class")]
    at = names.index(facts["name"])
    assert facts["rows"] == (decade == int(facts["name"])).sum()
    assert facts["found"] / facts["rows"] == min(counts.diagonal() / counts.sum(axis=1))
    assert facts["mistaken"] == counts[at, names.index(facts["other"])]
    # More classes than colours are listed, and not drawn.
    assert page.lead(Figure).title == "Confusion matrix"
    assert any(isinstance(x, Table) and x.title.endswith("by age") for x in page.walk())


def test_every_row_is_in_one_group_and_small_groups_are_not_quoted():
    town = pl.Series([f"town {at}" for at in RNG.geometric(0.25, 400)]).scatter([0, 1], None)
    days = [date(2024, 1, 1) + timedelta(at) for at in range(400)]
    spent = pl.Series(AGE, dtype=pl.Float64).scatter([0, 1, 2], [900.0, 900.0, np.nan])
    table = Loaded(pl.DataFrame({"town": town, "day": days, "spent": spent}))
    [found] = breakdowns(table, "spent", ["day", "town"], ())
    *named, rare, gaps = found.groups
    assert (len(named), rare.label, gaps.rows) == (7, "(rarer values)", 2)
    assert sum(group.rows for group in found.groups) == 399
    for group in named:
        assert group.means[0] == pytest.approx(spent.filter(town == group.label).drop_nans().mean())
    assert found.extremes(0)[0].means[0] < gaps.means[0] == 900
