from datetime import datetime

import numpy as np
import polars as pl
import pytest


@pytest.fixture(scope="session")
def calls_at():
    """Make a log of calls that begin so many seconds after Monday, 1 January 2024."""

    def make(seconds, **columns):
        offsets = pl.Series(
            np.round(np.multiply(seconds, 1000)).astype(int), dtype=pl.Duration("ms")
        )
        return pl.DataFrame({"time": offsets + datetime(2024, 1, 1), **columns})

    return make


@pytest.fixture(scope="session")
def poisson_log(calls_at):
    """Make calls that come at random, at a rate for each hour, and last 180 s on average."""

    def make(rates, seed=0):
        rng = np.random.default_rng(seed)
        hours = np.repeat(np.arange(len(rates)), rng.poisson(rates))
        seconds = np.sort(3600 * (hours + rng.random(len(hours))))
        return calls_at(seconds, duration=np.ceil(rng.exponential(180, len(seconds))))

    return make
