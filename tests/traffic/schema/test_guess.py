from datetime import datetime

import polars as pl
import pytest

from likelier.core import as_command

PLAIN = "time,group,duration\n2024-03-13 10:00:00,a,90\n2024-03-13 23:59:30,b,60\n"
CALLS = [(datetime(2024, 3, 13, 10), "a", 90), (datetime(2024, 3, 13, 23, 59, 30), "b", 60)]


@pytest.fixture(autouse=True)
def flags_in_messages():
    with as_command():
        yield


def calls_of(traffic):
    return traffic.calls().select("start", "group", "duration").rows()


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "Talk Group;Date;Time;Duration (min)\na;13.03.2024;10:00:00;1,5\nb;13.03.2024;23:59:30;1\n",
        "start_time,queue,duration_ms\n3/13/24 10:00 AM,a,90000\n3/13/24 11:59:30 PM,b,60000\n",
        "timestamp,tg,length\n1710324000,a,0:01:30\n1710374370,b,0:01:00\n",
        (
            "start,end,team\n"
            "2024-03-13 10:00,2024-03-13 10:01:30,a\n2024-03-13 23:59:30,2024-03-14 00:00:30,b\n"
        ),
        "date,start,end,group\n2024-03-13,10:00:00,10:01:30,a\n2024-03-13,23:59:30,0:00:30,b\n",
        (
            "date,time,group,Duration (hh:mm:ss)\n"
            "20240313,100000,a,00:01:30\n20240313,235930,b,00:01:00\n"
        ),
        (
            "Start Date,Start Time,End Date,End Time,Queue\n"
            "3/13/24,10:00,3/13/24,10:01:30,a\n3/13/24,23:59:30,3/14/24,0:00:30,b\n"
        ),
        (
            "start,end,group\n"
            "2024-03-13T10:00+01:00,2024-03-13 10:01:30,a\n"
            "2024-03-13T23:59:30+01:00,2024-03-14 00:00:30,b\n"
        ),
        (
            "Zeitpunkt,group,duration\n"
            "2024-03-13T10:00:00+01:00,a,90\n2024-03-13T23:59:30+01:00,b,60\n"
        ),
    ],
)
def test_obvious_columns_need_no_flags_and_each_guess_is_shown(measure, write, text):
    traffic = measure(write(text))
    assert calls_of(traffic) == CALLS
    for role in traffic.reading.roles.values():
        assert role.chosen_by == "guess"
        assert any(repr(role.columns[0]) in note for note in traffic.reading.notes)


@pytest.mark.parametrize(
    ("clocks", "times"),
    [
        ([930, 101112], ["00:09:30", "10:11:12"]),
        ([5, 930, 2015], ["00:05:00", "09:30:00", "20:15:00"]),
        ([9, 10], ["09:00:00", "10:00:00"]),
    ],
)
def test_a_time_of_day_in_digits_is_read_by_the_longest(measure, clocks, times):
    calls = measure(pl.DataFrame({"date": "2024-03-13", "time": clocks})).calls()
    assert calls["start"].dt.to_string("%F %T").to_list() == [f"2024-03-13 {at}" for at in times]


def test_offsets_are_not_taken_for_the_ends_of_ranges(measure):
    log = pl.DataFrame({"time": ["2024-03-10T01:00-05:00", "2024-03-10T03:00-04:00"]})
    assert measure(log, timezone="UTC").calls()["start"].dt.hour().to_list() == [6, 7]


def test_the_guesses_can_be_given_as_options(measure, write):
    log = write("start,queue,length\n13/03/2024 10:00:01,a,90\n")
    guesses = measure(log).reading.guesses()
    assert guesses == {"time": "start", "group": "queue", "duration": "length", "date_order": "dmy"}
    assert measure(log, **guesses).reading.guesses() == {}


def test_each_length_has_the_unit_in_its_own_name(measure, write):
    log = write("time,wait_s,talk_ms\n2024-03-01 10:00,2,3000\n")
    traffic = measure(log, duration="wait_s,talk_ms", talk="talk_ms")
    assert traffic.load.busiest.select("duration", "talk").rows() == [(5, 3)]
    assert "seconds in 'wait_s' and milliseconds in 'talk_ms'" in " ".join(traffic.reading.notes)


@pytest.mark.parametrize(
    ("text", "options", "warning"),
    [
        ("date,rang at\n2024-03-01,9:15\n2024-03-02,9:20\n", {}, '--time "date,rang at"'),
        ("time,calls\n2024-03-01 10:01,50\n", {}, "Each row counts as one call"),
        ("time,end\n2024-03-01 10:00,lost\n", {"where": "end!=LOST"}, "left no row out"),
        ("Date,Time,Ms,Duration,Caller,Callee\n2024-03-01,10:00,5,900,1,2\n", {}, "lacks 'Sys_id'"),
    ],
)
def test_a_likely_misreading_is_pointed_out(measure, write, text, options, warning):
    reading = measure(write(text), **options).reading
    assert warning in " ".join([*reading.could_add, *reading.notes])


def test_a_time_alone_is_enough_and_the_rest_is_offered(measure, write):
    traffic = measure(write("time\n2024-03-01 10:00\n2024-03-01 10:00\n"))
    assert traffic.groups.rows() == [("(all)", "(all)", 2)]
    assert traffic.behaviour.measures == ("calls",)
    assert traffic.load is None
    assert traffic.grid.channel_time is None
    assert all(flag in str(traffic.reading) for flag in ("--group", "--duration", "--site"))


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("kind=007", "a"),
        ("KIND != 007", "bcd"),
        ("kind=", "d"),
        (["kind=007", "kind=7"], "ab"),
        ("n>9", "bc"),
        (["n>=9", "n<100"], "ab"),
        ("time<2024-03-02", "ab"),
        ("clock>=9:30", "bd"),
        ("time>=9:30", "bd"),
        ("n<1,000", "abc"),
    ],
)
def test_where_compares_text_numbers_and_times(measure, write, where, kept):
    log = write("""
        time,group,kind,n,clock
        2024-03-01 08:00,a,007,9,8:00
        2024-03-01 10:00,b,7,10,10:00
        2024-03-02 08:00,c,x,100,8:00
        2024-03-02 10:00,d,,,10:00
    """)
    assert "".join(measure(log, time="time", where=where).calls()["group"]) == kept
