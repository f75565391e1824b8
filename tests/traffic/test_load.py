from collections import Counter
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

MIDNIGHT = datetime(2024, 3, 1)


@pytest.fixture(scope="module")
def log():
    rng, rows = np.random.default_rng(0), 400
    duration = rng.choice([0, 1, 300, 40, 700, 9000], rows)
    start = rng.integers(3000, size=rows) * 60 + rng.choice([0, 0, 17], rows)
    return pl.DataFrame(
        {
            "time": [MIDNIGHT + timedelta(seconds=int(second)) for second in start],
            "second": start,
            "duration": duration,
            "talk": duration // rng.choice([1, 3, 10**6], rows),
            "group": rng.choice(["a", "b", "c"], rows),
            "site": rng.choice(["n", "s"], rows),
        }
    )


def busy_by_second(legs, length="duration"):
    busy = np.zeros(3000 * 60 + 9000 + 1800, int)
    for start, duration, held in legs.select("second", "duration", held=length).rows():
        busy[start + duration - held : start + duration] += 1
    return busy[: len(busy) // 3600 * 3600]


def since_midnight(times):
    return (times - MIDNIGHT).dt.total_seconds().to_numpy()


@pytest.mark.parametrize("small_parts", [False, True])
@pytest.mark.parametrize("site", [None, "site"])
def test_load_is_that_of_counting_every_second(measure, log, in_small_parts, site, small_parts):
    if small_parts:
        in_small_parts()
    load = measure(log, site=site, talk="talk").load
    kinds = [("(all)", "total"), *((name, "group") for name in "abc")]
    assert load.pools.rows() == ([("n", "site"), ("s", "site")] if site else kinds)
    for pool, kind in load.pools.rows():
        legs = log if kind == "total" else log.filter(pl.col(kind) == pool)
        busy, slots = busy_by_second(legs), load.slots.filter(pool=pool)
        at, begun = since_midnight(slots["slot"]) // 300, legs["second"].to_numpy() // 300
        expected = {
            "seconds": busy.reshape(-1, 300).sum(axis=1),
            "talk_seconds": busy_by_second(legs, "talk").reshape(-1, 300).sum(axis=1),
            "legs": np.bincount(begun, minlength=len(busy) // 300),
            "held": np.bincount(begun, legs["duration"], len(busy) // 300),
            "answered": np.bincount(begun, legs["talk"] > 0, len(busy) // 300),
            "talk_held": np.bincount(begun, legs["talk"], len(busy) // 300),
        }
        for name, values in expected.items():
            np.testing.assert_array_equal(slots[name], values[at])
            assert slots[name].sum() == values.sum()
        peak = load.concurrency.filter(pool=pool)
        assert (peak["peak"][0], since_midnight(peak["at"])[0]) == (busy.max(), busy.argmax())
        shares = legs.group_by("group").agg(pl.sum("duration")).sort("group")
        assert load.shares.filter(pool=pool).drop("pool").rows() == shares.rows()
        assert Counter(replayed(load, pool)) == Counter(
            () if kind == "group" else overlapping(legs, busy)
        )


def replayed(load, pool):
    legs = load.busiest.filter(pool=pool)
    return zip(
        since_midnight(legs["hour"]), legs["offset"], legs["duration"], legs["talk"], strict=True
    )


def overlapping(legs, busy):
    for hour in np.argsort(-busy.reshape(-1, 3600).sum(axis=1), kind="stable")[:10] * 3600:
        for start, duration, talk in legs.select("second", "duration", "talk").rows():
            if hour <= start < hour + 3600 or start < hour < start + duration:
                yield hour, start - hour, duration, talk


def test_concurrency_is_exact_within_a_minute(measure):
    times = [MIDNIGHT + timedelta(seconds=second) for second in (0, 5, 10, 14.999)]
    load = measure(pl.DataFrame({"time": times, "duration": 5})).load
    assert load.concurrency.rows() == [("(all)", 2, times[3])]


def test_a_mean_duration_gives_load_but_no_peak_and_no_durations(measure, log):
    traffic = measure(log.select("time", "group"), mean_duration=90)
    assert traffic.load.slots.filter(pool="(all)")["seconds"].sum() == 90 * len(log)
    assert traffic.load.concurrency is None
    assert traffic.behaviour.measures == ("calls",)
    np.testing.assert_array_equal(traffic.grid.channel_time, 90 * traffic.grid.calls)


def test_without_talk_a_leg_of_any_length_was_answered(measure, log):
    slots = measure(log.drop("talk")).load.slots.filter(pool="(all)")
    assert slots["answered"].sum() == (log["duration"] > 0).sum() < slots["legs"].sum()


def test_legs_of_no_length_are_counted_and_hold_nothing(measure):
    load = measure(pl.DataFrame({"time": [MIDNIGHT] * 2, "duration": 0})).load
    assert load.slots.rows() == [("(all)", MIDNIGHT, 0, 2, 0, 0)]
    assert load.concurrency.rows() == [("(all)", 0, None)]
