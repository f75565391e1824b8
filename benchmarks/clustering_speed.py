"""Clustering: time and memory.

Each method finds the number of classes in `make_mixture.py`'s table, on one thread. AutoClass C
makes ten tries: its seven default starts, of 2 to 25 classes, and three of its own choice.
StepMix has one start for each of 2 to 8 classes, stops at a gain of 1e-6 per row, and the lowest
BIC wins. Each peer runs once. Seconds are CPU time.

Growth is measured on the same table. Memory is the peak that NumPy and Python hold during the fit.
"""

import os
import sys
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import likelier as lk
from likelier.clustering import adjusted_rand

from ._clusterers import StepMixByBic, autoclass_c, mixture
from ._measure import cpu_seconds, peak_megabytes, table


def beside_the_peers(size):
    frame, truth, _ = mixture(size, 0)
    methods = {
        "likelier": (lambda: lk.cluster(frame).labels, ""),
        "AutoClass C": (lambda: autoclass_c(frame), "at least 15"),
        "StepMix": (lambda: StepMixByBic(range(2, 9)).fit(frame).predict(frame), "at least 30"),
    }
    rows, times = [], []
    for name, (method, target) in methods.items():
        start = sum(os.times()[:4])  # with that of child processes
        labels = method()
        times.append(sum(os.times()[:4]) - start)
        found = [len(set(labels)), f"{adjusted_rand(truth, labels):.3f}"]
        rows.append([name, *found, f"{times[-1]:.1f}", f"{times[-1] / times[0]:.0f}", target])
    return table([f"{size:,} rows", "Classes", "ARI", "Seconds", "Times ours", "Target"], rows)


def growth(largest):
    sizes, rows = (largest // 100, largest // 10, largest), []
    fits = [partial(lk.cluster, mixture(size, 0)[0]) for size in sizes]
    costs = np.array([(cpu_seconds(fit, 1), peak_megabytes(fit)) for fit in fits])
    for at, (spent, memory) in enumerate(costs):
        ratios = "{:.1f} and {:.1f}".format(*costs[at] / costs[at - 1]) if at else ""
        rows.append([f"{sizes[at]:,}", f"{spent:.1f}", f"{memory:.0f}", ratios])
    return table(["Rows", "Seconds", "MB", "Times the row above (target: at most 12)"], rows)


def main(size=20_000, largest=1_000_000):
    os.environ["LIKELIER_THREADS"] = "1"
    lk.cluster(mixture(500, 0)[0])
    with threadpool_limits(1):
        print(beside_the_peers(size), growth(largest), sep="\n\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
