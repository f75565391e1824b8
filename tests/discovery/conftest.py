import numpy as np
import polars as pl
import pytest


@pytest.fixture(scope="session")
def garden():
    """Season causes Sprinkler and Rain, both cause Wet, and Wet causes Slippery."""
    rng, rows = np.random.default_rng(0), 4_000

    def chance(shares):
        return rng.random(rows) < shares

    dry = chance(0.45)
    sprinkler, rain = chance(np.where(dry, 0.7, 0.2)), chance(np.where(dry, 0.15, 0.6))
    wet = chance(0.1 + 0.45 * sprinkler + 0.4 * rain)
    flags = {"Sprinkler": sprinkler, "Rain": rain, "Wet": wet, "Slippery": chance(0.1 + 0.6 * wet)}
    labels = {name: np.where(flag, "yes", "no") for name, flag in flags.items()}
    return pl.DataFrame({"Season": np.where(dry, "dry", "damp"), **labels})


@pytest.fixture(scope="session")
def shop():
    """Numbers and categories: day --> visits <-- ads, and visits --> sales --> restock."""
    rng, rows = np.random.default_rng(1), 2_000
    day, ads = rng.integers(3, size=rows), rng.normal(size=rows)
    visits = 0.8 * day + 0.8 * ads + rng.normal(size=rows)
    sales = visits + rng.normal(size=rows)
    restock = np.where(sales + rng.logistic(size=rows) > 1, "yes", "no")
    days = np.array(["fri", "sat", "sun"])[day]
    return pl.DataFrame(
        {"day": days, "ads": ads, "visits": visits, "sales": sales, "restock": restock}
    )
