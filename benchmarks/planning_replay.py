"""Radio networks: the replay's speed, and whether its plans hold.

**Speed.** Ciw and the replay serve the same 50,000 calls, of lognormal length and with two
priorities, on one site at 80% of its capacity. Ciw cannot hold several sites at once, so it has no
figure for a network. Times are CPU seconds on one thread, and the replay's include preparing its
queues.

**Plans.** Each of 8 simulated networks has 11 sites, and from 5,000 to 40,000 rows a day. The
study sees two weeks, and sizes the sites for 99%/1s. Each way of sizing is then judged on the
two weeks that follow, by a replay of their busiest hours, with each call waiting for all its sites.

**Search.** On 20 networks of four sites, the search for the fewest channels is held against trying
every combination.
"""

from datetime import timedelta
from itertools import product

import ciw
import numpy as np
import polars as pl

import likelier as lk
from likelier.planning import (
    Future,
    Goals,
    Horizon,
    NetworkModel,
    Radio,
    find_incidents,
    plan_capacity,
)
from likelier.planning._network.busy_calls import BusyCalls
from likelier.planning._network.sizing import Trial
from likelier.planning._queues import RADIO
from likelier.planning._replay import Legs
from likelier.traffic import measure_traffic

from ._measure import cpu_seconds, table

CALLS, NETWORKS, SEARCHES = 50_000, 8, 20


def in_ciw(arrival, holding, urgent, channels):
    class Logged(ciw.dists.Distribution):
        def sample(self, t=None, ind=None):
            return holding[ind.id_number - 1]

    def gaps(mine):
        return [ciw.dists.Sequential([*np.diff(arrival[mine], prepend=0).tolist(), 1e12])]

    network = ciw.create_network(
        arrival_distributions={"urgent": gaps(urgent), "other": gaps(~urgent)},
        service_distributions={"urgent": [Logged()], "other": [Logged()]},
        priority_classes={"urgent": 0, "other": 1},
        number_of_servers=[channels],
    )
    simulation = ciw.Simulation(network)
    simulation.simulate_until_max_time(1e11)
    records = sorted(simulation.get_all_records(), key=lambda record: record.id_number)
    return np.array([record.waiting_time for record in records])


def speed(channels):
    rng, waits = np.random.default_rng(0), {}
    holding = rng.lognormal(1.3, 0.7, CALLS)
    arrival = rng.exponential(holding.mean() / (0.8 * channels), CALLS).cumsum()
    urgent = rng.random(CALLS) < 0.2
    ways = {
        "ciw": lambda: in_ciw(arrival, holding, urgent, channels),
        "ours": lambda: Legs.of_one_site(arrival, holding, urgent).play([channels]).time,
    }
    theirs, ours = (
        cpu_seconds(lambda name=name, way=way: waits.update({name: way()}))
        for name, way in ways.items()
    )
    gap = np.abs(waits["ciw"] - waits["ours"]).max()
    return channels, f"{theirs:.2f}", f"{ours:.4f}", f"{theirs / ours:,.0f}", f"{gap:.0e}"


def model(log):
    """Run only the stages of a study that lead to its network, and give it with the week ahead."""
    traffic, horizon = measure_traffic(log), Horizon.read()
    incidents = find_incidents(traffic, horizon.holidays)
    future = Future.of({"": traffic.grid.calls.sum(axis=0)}, incidents, horizon, 0)
    capacity = plan_capacity(traffic, traffic.load, Goals(), future)
    return NetworkModel.of(capacity, traffic, Radio()), future.span


def judge(seed):
    """Yield each way of sizing, its channels, and the share that it serves of later calls."""
    log = lk.simulate(days=28, n_groups=60, rows=140_000 * (seed + 1), seed=100 + seed).log
    past = pl.col("Date") < "2024-01-15"
    (earlier, week), (later, _) = (model(log.filter(part)) for part in (past, ~past))
    sites = earlier.plan(week).sites
    sites = pl.DataFrame({"site": [need.demand.pool for need in later.needs]}).join(
        sites, on="site", how="left", maintain_order="left"
    )
    trial = Trial(later.calls, later.calls.to_play(together=True), RADIO, RADIO)
    first = trial.legs.first_legs
    for way in ("alone", "fewest", "planned"):
        channels = sites[way].fill_null(1).to_numpy()
        played = trial.play(channels)
        waits = played.time[first][trial.in_network_hours[first]]
        yield way, channels.sum(), np.mean(waits <= RADIO.wait * 1000), trial.missing(played).sum()


def plans():
    names = {
        "alone": "Erlang C for each site alone",
        "fewest": "The fewest for the replayed hours",
        "planned": "The plan",
    }
    rows = [row for seed in range(NETWORKS) for row in judge(seed)]
    for way, name in names.items():
        channels, served, missing = np.transpose([row[1:] for row in rows if row[0] == way])
        met = f"{(served >= RADIO.share).sum()} of {NETWORKS}"
        yield (
            name,
            f"{channels.mean():.1f}",
            f"{served.mean():.2%}",
            f"{served.min():.2%}",
            met,
            f"{missing.mean():.1f}",
        )


def excess(seed):
    """Count the channels that the search finds beyond the true fewest."""
    rng, hour = np.random.default_rng(seed), timedelta(hours=1) // timedelta(milliseconds=1)
    calls = int(rng.integers(1500, 5000))
    used = rng.random((calls, 4)) < rng.uniform(0.1, 0.6, 4)
    used[np.arange(calls), rng.integers(4, size=calls)] = True
    call, site = np.nonzero(used)
    arrival, holding = np.sort(rng.uniform(0, hour, calls)), rng.lognormal(8.2, 0.7, calls)
    columns = {"call": call, "site": site, "arrival": arrival[call], "holding": holding[call]}
    legs = pl.DataFrame(columns).with_columns(priority=False, hour=0)
    busy = BusyCalls(legs, np.zeros((5, 1), int), 0)
    trial = Trial(busy, busy.to_play(together=True), RADIO, RADIO)
    alone = RADIO.channels(np.bincount(site, holding[call]) / hour, holding.mean() / 1000)
    found = trial.fewest(alone, np.ones(4, int))
    sizes = map(np.array, product(*(range(max(n - 3, 1), n + 4) for n in found)))
    better = (size for size in sizes if size.sum() < found.sum() and not trial.blame(size).any())
    return found.sum() - min((size.sum() for size in better), default=found.sum())


if __name__ == "__main__":
    head = ["Channels", "Ciw (s)", "likelier (s)", "Times as fast (target 100)", "Largest gap (s)"]
    print(table(head, map(speed, (5, 20))), end="\n\n")
    head = [
        "Sizing",
        "Channels",
        "Served later, mean",
        "Worst",
        "Networks that meet 99%",
        "Sites that miss it",
    ]
    print(table(head, plans()), end="\n\n")
    extra = np.array([excess(seed) for seed in range(SEARCHES)])
    found = [(f"{(extra == 0).sum()} of {SEARCHES}", extra.max())]
    print(table(["Searches that found the fewest", "Most channels too many"], found))
