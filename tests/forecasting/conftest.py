import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def call_rate():
    """The calls due in each hour from a Monday: a daily hump, and quiet weekends."""

    def rate(hours, peak=40):
        t = np.arange(hours)
        day = 0.1 + np.sin(np.pi * (t % 24) / 24) ** 4
        return peak * day * np.where(t // 24 % 7 < 5, 1, 0.3)

    return rate
