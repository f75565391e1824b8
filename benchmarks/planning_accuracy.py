"""Planning: do the intervals hold?

Each of 20 simulated networks has 60 groups, and 600 more that have not joined yet. The study sees
the 60 for two weeks, once with their sites and once without. For each cluster, its what-if is held
against 200 outcomes: so many of that cluster's unseen groups join, and the busy hour is measured
over one of the next two fortnights. Width is that of the 95% interval over that of the outcomes'
central 95%, as a median. The sites are each network's three busiest.
"""

from collections import defaultdict

import numpy as np
import polars as pl

import likelier as lk

from ._measure import table

NETWORKS, PRESENT, UNSEEN, OUTCOMES = 20, 60, 600, 200
ADDED = (5, 20, 40)
SLOTS_A_WEEK = 7 * 288
START = np.datetime64("2024-01-01")


def slot_loads(calls, groups):
    """Give each group's Erlangs in each five minutes. Radio calls are too short to split."""
    slots = (calls["time"].to_numpy() - START) // np.timedelta64(5, "m")
    rows = calls["group"].cast(pl.Enum(groups)).to_physical().to_numpy()
    loads = np.zeros((len(groups), 6 * SLOTS_A_WEEK))
    np.add.at(loads, (rows, slots), calls["duration"].to_numpy() / 300)
    return loads


def busy_hour(loads):
    sums = np.cumsum(loads, axis=-1)
    return (sums[..., 12:] - sums[..., :-12]).max(axis=-1) / 12


def outcomes(loads, unseen, count, rng):
    joined = rng.multinomial(count, np.full(len(unseen), 1 / len(unseen)), OUTCOMES // 2)
    totals = loads[:PRESENT].sum(axis=0) + joined @ loads[unseen]
    return busy_hour(totals.reshape(len(totals), 3, -1)[:, 1:]).ravel()


def judge(network, legs, by_site, rng):
    """Yield what was judged, how often its interval held, and how wide that was."""
    groups = network.groups
    seen = legs.filter(
        pl.col("time") < START + 14, pl.col("group").is_in(list(groups["group"][:PRESENT]))
    )
    study = lk.study(seen, site="site" if by_site else None, service="99%/1s")
    pools = study.capacity.needs.filter(pl.col("kind") != "group").head(3)
    truth = study.groups.join(groups, on="group", suffix="_true")
    kinds = truth.group_by("cluster").agg(pl.col("cluster_true").mode().min()).sort("cluster")
    for pool, upper in pools.select("pool", "upper_erlangs").rows():
        loads = slot_loads(legs.filter(site=int(pool)) if by_site else legs, groups["group"])
        next_week = loads[:PRESENT, 2 * SLOTS_A_WEEK : 3 * SLOTS_A_WEEK].sum(axis=0)
        yield "Next week's upper bound (97.5%)", busy_hour(next_week) <= upper, np.nan
        for cluster, kind in kinds.rows():
            unseen = PRESENT + np.flatnonzero(groups["cluster"][PRESENT:] == kind)
            for count in ADDED:
                need = study.what_if(add={cluster: count}).needs.filter(pool=pool)
                low, high = need.select("low_erlangs", "high_erlangs").row(0)
                found = outcomes(loads, unseen, count, rng)
                spread = np.ptp(np.quantile(found, [0.025, 0.975]))
                held = np.mean((low <= found) & (found <= high))
                yield f"What if {count} groups join", held, (high - low) / spread


def trials(seeds):
    results = defaultdict(list)
    for seed in seeds:
        network = lk.simulate(days=42, n_groups=PRESENT + UNSEEN, seed=seed)
        legs = network.log.select(
            time=pl.concat_str("Date", "Time", separator=" ").str.to_datetime(),
            group=pl.col("Callee").cast(pl.String),
            site="Sys_id",
            duration=pl.col("Duration") / 1000,
        )
        for by_site in (False, True):
            for what, *figures in judge(network, legs, by_site, np.random.default_rng(seed)):
                results[what, "Site" if by_site else "Total"].append(figures)
    for key, figures in sorted(results.items(), key=lambda item: item[0][1], reverse=True):
        held, widths = np.transpose(figures)
        yield *key, f"{held.mean():.1%}", "" if np.isnan(widths[0]) else f"{np.median(widths):.2f}"


if __name__ == "__main__":
    print(table(["Interval", "Pool", "Held", "Width (target 1.5)"], trials(range(NETWORKS))))
