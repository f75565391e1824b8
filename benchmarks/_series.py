"""The real series that the forecasting benchmarks share."""

import numpy as np
import polars as pl

from ._measure import DATA


def m4(part: str) -> list[np.ndarray]:
    """Read the "train" or "test" values of M4's hourly series."""
    frame = pl.read_csv(DATA / "series" / f"m4-hourly-{part}.csv.gz", infer_schema=False)
    rows = frame[:, 1:].cast(pl.Float64, strict=False).to_numpy()
    return [row[~np.isnan(row)] for row in rows]


def demand() -> np.ndarray:
    """Read ten weeks of hourly electricity demand."""
    return pl.read_csv(DATA / "series" / "demand-hourly.csv")["demand"].to_numpy()


def logs() -> dict[str, pl.DataFrame]:
    """Read the hour of each call in both real logs, up to their last midnight."""
    dispatch = pl.read_csv(DATA / "logs" / "dispatch-911.csv.gz", infer_schema=False)
    time = dispatch["time"].str.to_datetime()
    files = sorted((DATA / "logs").glob("bank-*.txt.gz"))
    bank = pl.concat(pl.read_csv(file, separator="\t", infer_schema=False) for file in files)
    entry = pl.col("date") + " " + pl.col("vru_entry").str.strip_chars()
    bank = bank.filter(pl.col("outcome") != "PHANTOM")
    times = {
        "dispatch": time.filter(time < time.dt.truncate("1d").max()),
        "bank": bank.select(time=entry.str.to_datetime("%y%m%d %H:%M:%S")).to_series(),
    }
    return {name: column.dt.truncate("1h").to_frame() for name, column in times.items()}
