"""Forecasts: speed.

Seconds are CPU time. The SARIMA model is (2,0,1)(0,1,1) on 1,680 hours of electricity
demand. The automatic forecasts are of two M4 Hourly series, 48 hours ahead with 95% intervals:
ours with no settings, and statsforecast's AutoARIMA at period 24. The scaling runs use simulated
hourly counts, and memory is the peak that Python traces.
"""

import os
import warnings
from functools import partial

import numpy as np
from statsforecast.models import ARIMA, AutoARIMA

import likelier as lk

from ._measure import cpu_seconds, peak_megabytes, table
from ._series import demand, m4


def sarima(y, period):
    return lk.fit_sarima(y, order=(2, 0, 1), seasonal_order=(0, 1, 1, period)).loglik


def automatic(y):
    return lk.forecast(y, horizon=48).interval(0.95)


def against_statsforecast():
    y, series = demand(), m4("train")[::207]
    peer = ARIMA(order=(2, 0, 1), seasonal_order=(0, 1, 1), season_length=24, include_mean=False)
    rival = AutoARIMA(season_length=24)
    pairs = {
        "SARIMA at period 24": (
            cpu_seconds(partial(sarima, y, 24)),
            cpu_seconds(partial(peer.fit, y), 2),
        ),
        "Automatic forecast, per series": (
            np.mean([cpu_seconds(partial(automatic, one)) for one in series]),
            np.mean(
                [cpu_seconds(partial(rival.forecast, one, 48, level=[95]), 1) for one in series]
            ),
        ),
    }
    rows = [(name, f"{a:.3f} s", f"{b:.2f} s", f"{b / a:.0f}") for name, (a, b) in pairs.items()]
    return table(["Task", "likelier", "statsforecast", "Times as fast"], rows)


def scaling():
    rate = 30 + 20 * np.sin(np.arange(87_600) * np.pi / 12)
    counts, y = np.random.default_rng(0).poisson(rate).astype(float), demand()
    tasks = {
        "SARIMA, period 24 to 168": [partial(sarima, y, period) for period in (24, 168)],
        "SARIMA, one year to ten": [partial(sarima, counts[:n], 168) for n in (8760, 87_600)],
        "Forecast, 876 hours to 8,760": [partial(automatic, counts[:n]) for n in (876, 8760)],
        "Forecast, one year to ten": [partial(automatic, counts[:n]) for n in (8760, 87_600)],
    }
    rows = []
    for name, works in tasks.items():
        (short, long), (small, large) = map(cpu_seconds, works), map(peak_megabytes, works)
        time, memory = f"{short:.3f} to {long:.3f} s", f"{small:.1f} to {large:.1f} MB"
        rows.append((name, time, f"{long / short:.1f}", memory, f"{large / small:.1f}"))
    return table(["Change", "Time", "Ratio", "Memory", "Ratio"], rows)


if __name__ == "__main__":
    os.environ["LIKELIER_THREADS"] = "1"
    warnings.simplefilter("ignore")
    print(against_statsforecast(), scaling(), sep="\n\n")
