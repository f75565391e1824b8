import numpy as np
import pytest
from playwright.sync_api import expect

from likelier.evaluation import assess

RNG = np.random.default_rng(0)


def test_the_slider_counts_the_rows_that_reach_its_threshold(visit, markup):
    rare = RNG.random(1500) < 0.1
    chances = 1 / (1 + np.exp(2.5 - RNG.normal(1.5 * rare)))
    truth = np.where(rare, markup, "good")
    found = assess(truth, truth, probabilities=chances, classes=["good", markup])
    figure = visit(found, width=390).locator("figure.threshold")
    expect(figure.locator("output")).to_have_text("0.5")
    for step in (0, 40, 110):
        figure.locator("input").fill(str(step))
        flagged = chances >= float(figure.locator("output").inner_text())
        counts = [f"{np.sum(x & y):,}" for x in (rare, ~rare) for y in (flagged, ~flagged)]
        expect(figure.locator("tbody .number")).to_have_text(counts)
    expect(figure.locator(".readout")).to_contain_text(markup)


@pytest.mark.parametrize("width", [390, 1280])
def test_a_confusion_matrix_of_19_classes_does_not_overprint(visit, width):
    names = np.array([f"disease of the leaf {at}" for at in range(19)])
    truth = RNG.integers(19, size=4000)
    said = np.where(RNG.random(4000) < 0.5, truth, (truth + RNG.integers(3, size=4000)) % 19)
    texts = visit(assess(names[truth], names[said]), width=width).locator("figure.chart svg text")
    boxes = texts.evaluate_all(
        """all => all.filter((text) => text.textContent).map((text) => text.getBoundingClientRect())
            .map((box) => [box.left, box.top, box.right, box.bottom])"""
    )
    low, high = np.array(boxes)[:, :2] + 1, np.array(boxes)[:, 2:] - 1
    overlaps = ((low[:, None] < high) & (low < high[:, None])).all(axis=2)
    assert overlaps.sum() == len(boxes) >= 2 * 19 + 57
