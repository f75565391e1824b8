"""Discovery: wide tables.

CPU seconds on one thread for a graph with the confidence of 20 resamples, from 2,000 rows in which
half of the columns are numbers and half are categories. Each is the least of three rounds, in
which the two tables take turns. Numba's compiling is left out.
"""

import os
from functools import partial

import numpy as np

import likelier as lk

from ._measure import cpu_seconds, table
from .discovery_accuracy import random_mixture


def with_confidence(rows):
    return lk.discover(rows).links


if __name__ == "__main__":
    os.environ["LIKELIER_THREADS"] = "1"
    narrow, wide = (random_mixture(np.random.default_rng(1), size=size)[0] for size in (20, 200))
    work = [partial(with_confidence, rows) for rows in (narrow, wide)]
    few, many = map(min, *([cpu_seconds(each, 1) for each in work] for _ in range(3)))
    figures = f"{few:.2f}", f"{many:.2f}", f"{many / few:.0f}", 30
    print(table(["20 columns (s)", "200 columns (s)", "Ratio", "At most"], [figures]))
