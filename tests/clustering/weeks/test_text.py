import numpy as np
import pytest

from likelier.clustering import describe_week

OFFICE = np.array([0.0] * 9 + [8] * 8 + [0] * 7)
NIGHT = np.roll(OFFICE, 13)
COMMUTE = np.isin(np.arange(24), [7, 8, 17]) * 5.0 + 0.5


@pytest.mark.parametrize(
    ("day", "scales", "words"),
    [
        (np.ones(24), [1] * 7, "active around the clock"),
        (NIGHT, [1] * 7, "busiest from 22:00 to 06:00"),
        (COMMUTE, [1] * 7, "busiest from 07:00 to 09:00 and from 17:00 to 18:00"),
        (
            OFFICE,
            [2] * 5 + [1, 1],
            "quieter at weekends (50% of a day's calls from Monday to Friday)",
        ),
        (
            OFFICE,
            [1] * 5 + [2, 2],
            "busier at weekends (2.0 times a day's calls from Monday to Friday)",
        ),
        (OFFICE, [0] * 5 + [1, 1], "all but silent from Monday to Friday"),
        (OFFICE, [1] * 4 + [0, 0, 1], "all but silent on Fridays and Saturdays"),
        (OFFICE, [1] + [np.nan] * 6, "busiest from 09:00 to 17:00"),
        (OFFICE, [0] * 7, "without calls in any whole hour"),
    ],
)
def test_a_week_in_words(day, scales, words):
    assert describe_week(np.outer(scales, day).reshape(1, 168), 0).endswith(words)


def test_a_cluster_is_set_against_the_others():
    words = describe_week(np.tile([OFFICE, NIGHT], 7), 1)
    assert words.endswith("the night (00:00 to 06:00) has 75% of its calls, against 0% elsewhere")
