"""Call centres: does the model predict real service, and do its plans deliver?

**A real centre.** The log is the "Anonymous Bank" of 1999 (I. Guedj and A. Mandelbaum, Technion).
The method was developed on January alone. The model is fitted on one month and predicts each hour
of the other from its real calls, handle time and agents. An error is the mean absolute difference
in percentage points, weighted by calls; hours have 30 calls or more. The plans for the week after
both months are then compared, in half hours, between the full log and poorer inputs.

**Simulated centres.** Each has 300 s of patience and 30 s of unrecorded wrap-up. The study sees
four weeks, and its half-hourly plan for 80%/20s is played against ten fresh weeks. Figures are
means over three seeds, other than those on which the method was developed.

**Ciw** simulates 200,000 calls of 180 s, with 90 s of patience, as 10 Erlangs on 10 agents. Its
figures have sampling error; the tests hold Erlang A to the exact Markov chain, and the simulator to
Ciw call by call.

**Shifts** cover one week in quarter hours. Times are CPU seconds. The search stops after 3 s by the
clock, so its gap is wider on a busy machine.
"""

import time

import ciw
import numpy as np
import polars as pl

import likelier as lk
from likelier.planning._queues import ErlangA, ErlangC, as_state
from likelier.planning._staffing.cover import cheapest_cover
from likelier.planning._staffing.shifts import Shifts

from ._measure import DATA, table

MONTHS = {name: DATA / f"logs/bank-{name.lower()}.txt.gz" for name in ("January", "February")}
TALK = {"time": "date,vru_entry", "date_order": "ymd", "group": "type", "talk": "ser_time"}
FULL = TALK | {"wait": "q_time", "agent": "server"}
SEEDS, FRESH_WEEKS = (11, 12, 13), 10
WITH_BREAKS = {"length": [8.5, 6, 4], "break": [30, 15, 0], "cost": [160, 125, 90]}


def errors(hours, level, abandoned):
    calls = pl.col("offered")
    hours = hours.with_columns(miss=level - hours["level"], lost=abandoned - hours["abandoned"])
    days = hours.group_by(pl.col("start").dt.date()).agg(
        calls.sum(), pl.col("miss").dot(calls) / calls.sum()
    )
    busy = hours.filter(calls >= 30)
    return [
        f"{100 * np.average(rows[name].abs(), weights=rows['offered']):.1f}"
        for rows, name in ((days, "miss"), (busy, "miss"), (busy, "lost"))
    ]


def other_month():
    studies = {name: lk.study(path, **FULL) for name, path in MONTHS.items()}
    rows = []
    for seen, unseen in (("January", "February"), ("February", "January")):
        hours = studies[unseen].service.intervals.filter(pl.col("offered") > 0)
        hours = hours.with_columns(pl.col("handle_time").fill_null(strategy="mean"))
        calls, seconds, agents = hours.select("offered", "handle_time", "agents").to_numpy().T
        fitted = studies[seen].queue.predict(calls=calls, handle_time=seconds, agents=agents)
        fewer, more = (
            ErlangC().level(*as_state(agents // 1 + n, calls * seconds / 3600, seconds), 20)
            for n in (0, 1)
        )
        erlang_c = fewer + agents % 1 * (more - fewer)
        rows += [
            (unseen, f"Fitted on {seen}", *errors(hours, fitted.level, fitted.abandoned)),
            (unseen, "Erlang C", *errors(hours, erlang_c, np.zeros(len(hours)))),
        ]
    return table(("Predicted", "Model", "Service, by day", "By hour", "Abandoned, by hour"), rows)


def poorer_inputs():
    logs = list(MONTHS.values())
    full = lk.study(logs, interval="30m", **FULL)
    report = full.service.intervals.filter(pl.col("offered") > 0)
    report = report.select("start", "offered", "handle_time")
    plans = {
        "Talk alone": lk.study(logs, interval="30m", **TALK),
        "Half-hourly report": lk.study(
            report, interval="30m", count="offered", handle_time="handle_time"
        ),
    }
    rows = [("The full log", "", "", f"{full.staffing.agent_hours:.0f}")]
    for name, study in plans.items():
        both = full.staffing.intervals.join(study.staffing.intervals, on="start", how="full")
        apart = (both["agents"].fill_null(0) - both["agents_right"].fill_null(0)).abs()
        hours = f"{study.staffing.agent_hours:.0f}"
        rows.append((name, f"{(apart <= 1).mean():.1%}", apart.max(), hours))
    return table(("Input", "Intervals within one agent", "Most apart", "Agent-hours"), rows)


def simulated_week(calls_a_day, seed):
    centre = lk.simulate(kind="centre", rows=28 * calls_a_day, seed=seed)
    found = lk.study(centre.log, interval="30m")
    weeks = (centre.play(found.staffing.intervals, seed=100 * seed + n) for n in range(FRESH_WEEKS))
    wait, talk = pl.col("wait"), pl.col("talk")
    offered = pl.concat(weeks).filter((wait > 0) | (talk > 0))
    present = centre.staffing.join(
        found.service.intervals.group_by(pl.col("start").dt.truncate("1h")).agg(pl.mean("agents")),
        on="start",
    )
    return (
        found.staffing.peak,
        found.queue.patience,
        found.queue.unrecorded,
        (present["agents"] - present["agents_right"]).abs().mean(),
        found.staffing.level,
        offered.select(((talk > 0) & (wait <= 20)).mean()).item(),
    )


def simulated():
    specs = (".0f", ".0f", ".1f", ".2f", ".1%", ".1%")
    rows = []
    for calls in (400, 2000, 8000):
        means = np.mean([simulated_week(calls, seed) for seed in SEEDS], axis=0)
        rows.append((f"{calls:,}", *map(format, means, specs)))
    header = "Calls a day|Peak agents|Patience|Wrap-up|Error in agents present|Planned|Delivered"
    return table(header.split("|"), rows)


def against_ciw():
    ciw.seed(0)
    network = ciw.create_network(
        arrival_distributions=[ciw.dists.Exponential(1 / 18)],
        service_distributions=[ciw.dists.Exponential(1 / 180)],
        reneging_time_distributions=[ciw.dists.Exponential(1 / 90)],
        number_of_servers=[10],
    )
    run = ciw.Simulation(network)
    run.simulate_until_max_time(18 * 200_000)
    records = run.get_all_records()
    waits = np.array([record.waiting_time for record in records if record.record_type == "service"])
    model, state = ErlangA(90.0), as_state(10, 10, 180)
    found = {
        "Erlang A": (model.level(*state, 20), model.lost(*state), model.mean_wait(*state)),
        "Ciw": ((waits <= 20).sum() / len(records), 1 - len(waits) / len(records), waits.mean()),
    }
    rows = [(name, f"{a:.1%}", f"{b:.1%}", f"{c:.1f} s") for name, (a, b, c) in found.items()]
    return table(("", "Answered within 20 s", "Abandoned", "Mean wait"), rows)


def shifts():
    hour = np.arange(0, 168, 0.25) % 24
    shape = 0.15 + np.exp(-(((hour - 11) / 3) ** 2)) + 0.7 * np.exp(-(((hour - 16) / 3) ** 2))
    shape *= np.random.default_rng(0).lognormal(0, 0.05, len(hour))
    rows = []
    for name, kinds in (("8h, 4h", "8h,4h"), ("Three kinds, with breaks", WITH_BREAKS)):
        for hours, opens in (("07:00-24:00", 7), ("24/7", 0)):
            for size in (12, 150):
                need = np.repeat(np.ceil(size * shape).astype(int) * (hour >= opens), 3)
                start = time.process_time()
                gap = cheapest_cover(need, 0, 3, Shifts.read(kinds).kinds).gap
                took = time.process_time() - start
                rows.append((name, hours, need.max(), f"{took:.1f}", f"{gap:.1%}"))
    return table(("Shifts", "Open", "Peak", "Seconds", "Gap"), rows)


if __name__ == "__main__":
    for title, part in (
        ("The bank: one month predicts the other", other_month),
        ("The bank: plans from poorer inputs", poorer_inputs),
        ("Simulated centres", simulated),
        ("Erlang A beside Ciw", against_ciw),
        ("Shifts", shifts),
    ):
        print(f"## {title}\n\n{part()}\n", flush=True)
