"""Forecasts: what each tuned constant is worth.

Each constant is set in turn to the value that takes it out. The figures are the change in pinball
loss over the nine deciles, where above zero means that the constant pays, and the share of outcomes
within the 95% intervals. The samples are every 60th series of M3 and Tourism; every 70th of M4
Hourly, with the end of its training data held out; and every tenth origin of six development series
of the [calendar benchmark](forecasting_calendar.md). The members' coefficients are fitted once.
The samples are small, so a change under about 1% may be noise.
"""

from functools import partial
from unittest.mock import patch

import numpy as np

import likelier as lk
from likelier.forecasting._ensemble import search
from likelier.forecasting._sarima.regression import RegArima
from likelier.forecasting._structural.model import StructuralModel

from ._calendar_series import DECILES, first_group
from ._competitions import competitions
from ._measure import table
from ._series import m4
from .forecasting_calendar import pinball

NEVER = 1e9
TAKEN_OUT = {
    "_intervals.calibration.CREDIBILITY": (1e-9, "Errors' factors and shape are not shrunk"),
    "_intervals.calibration.DEGREES_OF_FREEDOM": (NEVER, "The prior shape is normal"),
    "_intervals.calibration.OPTIMISM": (0, "In-sample errors are taken as they are"),
    "_intervals.calibration.OPTIMISM_A_LEAD": (0, "The same, at long leads"),
    "_intervals.calibration.WINSOR": (NEVER, "Large errors count in full"),
    "_intervals.calibration.NEAR_ZERO": (NEVER, "No negative binomial or gamma"),
    "_ensemble.combination.HALF_LIFE": (NEVER, "Old errors count like recent ones"),
    "_ensemble.combination.MOST_MEMBERS": (99, "No limit on members"),
    "_ensemble.weights.SHARPNESS": (0, "Equal weights within a group"),
    "_ensemble.weights.NOISY_SHARPNESS": (0.5, "Counts are weighed as sharply as the rest"),
    "_ensemble.weights.OUTCOMES_A_POWER": (1e-9, "The groups compete as sharply on few outcomes"),
    "_ensemble.weights.LEAD_CREDIBILITY": (NEVER, "One weight for all leads"),
    "_ensemble.search.KPSS": (NEVER, "No test for a trend"),
    "_ensemble.search.FEWEST_TO_TRANSFORM": (12, "Short series are treated like long ones"),
    "_calendar.adjustment.ODD": (NEVER, "Members learn from odd days"),
    "_input.outliers.SPIKE": (NEVER, "Members learn from spikes"),
    "_calendar.special_days.RECURS": (NEVER, "No recurring dates"),
    "_calendar.effects.STRAY": (0, "An event is the same each time"),
}


def remembered(function, key):
    answers = {}

    def recall(*args, **options):
        if (name := key(*args, **options)) not in answers:
            answers[name] = function(*args, **options)
        return answers[name]

    return recall


def remember_fits():
    def of(series):
        return hash(series.values.tobytes())

    search._fit = remembered(search._fit, lambda series, *model: (of(series), *model[:4]))
    RegArima.roll = remembered(
        RegArima.roll,
        lambda one, series, origins, steps: (str(one), of(series), origins.tobytes(), steps),
    )
    StructuralModel.fit = remembered(StructuralModel.fit, lambda y, *_, **__: y.tobytes())


def tasks():
    """Give, for each sample, lists of forecasts and their outcomes; a list is one series."""
    short = [one for group in competitions().values() for one in group][::60]
    return {
        "M3 and Tourism": [[(partial(lk.forecast, s.x, seasons=s.period), s.xx)] for s in short],
        "M4 Hourly": [[(partial(lk.forecast, y[:-48]), y[-48:])] for y in m4("train")[::70]],
        "Calendar": [
            [
                (partial(lk.forecast, case.rows[: int(origin)], holidays=case.holidays), actual)
                for origin, actual in zip(case.origins[::10], case.actual()[::10], strict=True)
            ]
            for case in first_group()
        ],
    }


def score(sample):
    """Give the mean logarithm of the series' losses, and their mean coverage."""
    figures = []
    for series in sample:
        actual = np.array([outcome for _, outcome in series], float)
        found = [forecast(horizon=actual.shape[1]) for forecast, _ in series]
        points = np.array([[one.quantile(q) for q in (*DECILES, 0.025, 0.975)] for one in found])
        held = (points[:, 9] <= actual) & (actual <= points[:, 10])
        figures.append((np.log(pinball(points[:, :9], actual)), held.mean()))
    return np.mean(figures, axis=0)


if __name__ == "__main__":
    remember_fits()
    samples = tasks()
    base = [score(sample) for sample in samples.values()]
    rows = [("None", "", *(f"{held:.1%} held" for _, held in base))]
    for name, (value, meaning) in TAKEN_OUT.items():
        with patch(f"likelier.forecasting.{name}", value):
            found = np.array([score(sample) for sample in samples.values()])
        changes = np.expm1(found[:, 0] - np.array(base)[:, 0])
        cells = (f"{x:+z.1%}, {held:.1%}" for x, held in zip(changes, found[:, 1], strict=True))
        rows.append((f"`{name.rpartition('.')[2]}`", meaning, *cells))
    print(table(["Taken out", "So that", *samples], rows))
