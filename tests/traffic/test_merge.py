from collections import Counter, defaultdict
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from likelier.traffic import simulate

RADIO = {"caller": "caller", "site": "site"}
# Eight seconds of the network of E-Comm, Vancouver, as presented by H. Chen (SFU, 2004).
RADIO_ROWS = Path(__file__).with_name("radio-32-rows.tsv")
WORKED_EXAMPLE = [
    (1.450, "1801", "6155", 3.73, 5),
    (1.880, "251", "13314", 5.27, 6),
    (1.980, "418", "13911", 2.52, 3),
    (5.289, "2035", "6011", 3.56, 5),
    (5.550, "945", "7614", 3.44, 2),
    (5.949, "418", "15840", 9.78, 3),
    (6.679, "471", "13931", 3.04, 2),
    (8.109, "251", "13420", 6.64, 6),
]


@pytest.mark.parametrize("seed", range(3))
def test_32_radio_rows_are_8_calls_in_any_order(measure, tmp_path, seed):
    rows = pl.read_csv(RADIO_ROWS, separator="\t")
    rows.sample(fraction=1, shuffle=True, seed=seed).write_csv(tmp_path / "log", separator="\t")
    calls = measure(tmp_path / "log").calls()
    found = calls.with_columns(pl.col("start").dt.second(fractional=True).round(3))
    assert found.drop("channel_time").rows() == WORKED_EXAMPLE
    assert calls["channel_time"].sum() == pytest.approx(157.66)


def test_simulated_calls_are_recovered_exactly(measure):
    network = simulate(days=3, n_groups=20, rows=30_000, seed=1)
    calls = measure(network.log.sample(fraction=1, shuffle=True, seed=0)).calls()
    assert_frame_equal(calls, network.calls.cast(calls.schema), rel_tol=1e-12, abs_tol=0)


def runs(rows, by, tolerance):
    rows = sorted(rows, key=lambda row: row[by])
    found = [[rows[0]]]
    for before, row in pairwise(rows):
        if row[by] - before[by] > tolerance:
            found.append([])
        found[-1].append(row)
    return found


def merged_by_hand(log):
    parties, second = defaultdict(list), timedelta(seconds=1)
    for row in log.unique().iter_rows(named=True):
        parties[row["group"], row["caller"]].append(row)
    for party, rows in parties.items():
        for alike in (
            run for chain in runs(rows, "time", second) for run in runs(chain, "duration", 0.5)
        ):
            turns, seen = defaultdict(list), Counter()
            for row in sorted(alike, key=lambda row: (row["time"], row["duration"])):
                turns[seen[row["site"]]].append(row)
                seen[row["site"]] += 1
            for legs in (run for turn in turns.values() for run in runs(turn, "time", second)):
                durations = [leg["duration"] for leg in legs]
                yield legs[0]["time"], *party, max(durations), len(legs), sum(durations)


@pytest.mark.parametrize("seed", range(3))
def test_tangled_chains_merge_as_by_hand(measure, crowd, seed):
    log = crowd(seed=seed)
    assert measure(log, **RADIO).calls().rows() == sorted(merged_by_hand(log))


def joined_by_hand(log, gap):
    for _, rows in log.unique().sort("time").group_by("id"):
        calls, reach = [], None
        for row in rows.iter_rows(named=True):
            end = row["time"] + timedelta(seconds=row["duration"])
            if reach is None or row["time"] > reach:
                calls.append({})
            start, last = calls[-1].get(row["site"], (row["time"], end))
            calls[-1][row["site"]] = (start, max(last, end))
            reach = max(reach or end, end + timedelta(seconds=gap))
        for legs in calls:
            held = [(end - start).total_seconds() for start, end in legs.values()]
            yield min(legs.values())[0], max(held), len(held), round(sum(held), 3)


def test_rows_of_an_id_join_as_by_hand(measure, crowd):
    log = crowd()
    calls = measure(log, call_id="id", site="site", id_gap=20).calls().drop("group", "caller")
    assert sorted(calls.rows()) == sorted(joined_by_hand(log, 20))


@pytest.mark.parametrize(
    "options", [RADIO, {"call_id": "id", "talk": "talk", "per": "caller"}, {"talk": "talk"}]
)
def test_neither_row_order_nor_parts_change_anything(
    measure, crowd, same_answers, in_small_parts, options
):
    log = crowd()
    whole = measure(log, **options)
    whole.calls()
    in_small_parts()
    shuffled = log.sample(fraction=1, shuffle=True, seed=1).select(reversed(log.columns))
    same_answers(whole, measure(shuffled, **options), examples=False)


def test_quick_calls_of_one_caller_stay_two_even_if_their_rows_interleave(measure, write):
    log = write("""
        time,caller,group,site,duration
        2024-03-01 10:00:00.000,7,a,north,0.3
        2024-03-01 10:00:00.400,7,a,north,0.3
        2024-03-01 10:00:00.450,7,a,south,0.3
        2024-03-01 10:00:00.850,7,a,south,0.3
    """)
    assert measure(log, **RADIO).calls()["sites"].to_list() == [2, 2]


@pytest.mark.parametrize(
    ("second_row", "options", "calls"),
    [
        ("10:00:01,7,a,south,5.5", {}, 1),
        ("10:00:02,7,a,south,5", {}, 2),
        ("10:00:02,7,a,south,5", {"start_tolerance": 2}, 1),
        ("10:00:00,7,a,south,6", {}, 2),
        ("10:00:00,7,a,south,6", {"duration_tolerance": 1}, 1),
        ("10:00:00,007,a,south,5", {}, 2),
        ("10:00:00,7,b,south,5", {}, 2),
        ("10:00:01,7,a,north,5", {}, 2),
    ],
)
def test_legs_share_parties_start_and_duration_but_not_site(
    measure, write, second_row, options, calls
):
    log = write(
        f"time,caller,group,site,duration\n2024-03-01 10:00:00,7,a,north,5\n"
        f"2024-03-01 {second_row}\n"
    )
    assert measure(log, **RADIO, **options).reading.calls == calls


def test_rows_without_a_caller_never_merge(measure, write):
    log = write("time,caller,site\n2024-03-01 10:00,,n\n2024-03-01 10:00,,s\n2024-03-01 10:00,,s\n")
    assert measure(log, **RADIO).reading.calls == 3


def test_an_id_merges_only_if_named_and_close_in_time(measure, write):
    log = write("""
        time,call_id,queue,duration
        2024-03-01 23:50:00,1,,900
        2024-03-02 00:05:10,1,sales,50
        2024-03-02 00:05:20,1,support,10
        2024-03-02 09:00:00,1,sales,30
        2024-03-02 09:00:00,,sales,31
        2024-03-02 09:00:00,,sales,32
    """)
    assert measure(log).reading.calls == 6
    calls = measure(log, call_id="call_id").calls()
    assert calls.select("group", "duration").rows() == [
        ("sales", seconds) for seconds in (960, 30, 31, 32)
    ]


@pytest.mark.parametrize(
    ("options", "calls"), [({}, 5), ({"caller": "who"}, 4), ({"call_id": "id"}, 4)]
)
def test_overlapping_exports_count_once_if_rows_can_be_told_apart(measure, write, options, calls):
    first = write("time,who,id,line\n2024-03-01 10:00,a,1,x\n2024-03-01 11:00,b,2,x\n", "1.csv")
    second = write(
        "LINE,ID,WHO,TIME\nx,2,b,2024-03-01 11:00\n"
        "y,3,b,2024-03-01 11:00\nx,4,c,2024-03-01 12:00\n",
        "2.csv",
    )
    reading = measure([first, second], **options).reading
    assert reading.calls == calls
    assert [(why.reason, why.rows) for why in reading.set_aside] == [("a copy of another row", 1)][
        : 5 - calls
    ]


def test_real_logs_lose_no_call(data, measure):
    assert measure(data / "logs/dispatch-911.csv.gz", group="township").reading.calls == 99_489
    assert measure(str(data / "logs/bank-*.txt.gz"), time="date,vru_entry").reading.calls == 64_943
