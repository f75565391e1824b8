"""Small inputs that stand for kinds of faults, and further inputs of each kind."""

from datetime import datetime
from pathlib import Path

import pytest

from likelier.core import LikelierError, as_command

CASES = Path(__file__).parents[1] / "cases"


def keys(reading):
    return {getattr(note, "key", "") for note in (*reading.notes, *reading.could_add)}


def talk_of(traffic):
    offered = traffic.offered_calls()
    return None if offered is None else offered["talk"].sum()


@pytest.mark.parametrize(
    ("name", "format", "calls", "groups", "seconds", "talk"),
    [
        ("freepbx-calldate.csv", "asterisk", 1, ["600"], 68, 60),
        ("asterisk-custom.csv", "asterisk", 2, ["202"], 60, 50),
        ("ast-abandoned.csv", "asterisk", 2, ["400"], 240, 0),
        ("mixed-folder", "asterisk", 6, ["400"], 300, 270),
        ("queue_log", "queue-log", 2, ["sales"], 160, 120),
        ("fs-ab.csv", "freeswitch", 20, ["800"], 1200, 1000),
        ("fs-fork.csv", "freeswitch", 1, ["800"], 60, 50),
        ("fs-linksys.csv", "freeswitch", 3, ["800"], 180, 150),
        ("cucm-conference.csv", "cucm", 4, ["b0011112222"], 4 * 3600, 4 * 3600),
        ("sdr-dots", "sdrtrunk", 1, ["300"], 5, None),
        ("sdr-roaming", "sdrtrunk", 2, ["300"], 6, None),
        ("sdr-detect", "sdrtrunk", 2, ["300"], 6, None),
        ("five9-call-time.csv", "five9", 2, ["Sales"], 260, None),
        ("connect-contacts.csv", "amazon-connect", 2, ["Sales"], 90, None),
        ("twilio-time-first.csv", None, 2, ["(all)"], 180, None),
        ("talk-name.csv", None, 2, ["(all)"], 90, 60),
        ("dash-duration.csv", None, 3, ["(all)"], 180, None),
        ("headerless-first-row.csv", None, 4, ["(all)"], 0, None),
    ],
)
def test_a_case_needs_no_flags(measure, name, format, calls, groups, seconds, talk):
    traffic = measure(CASES / name)
    assert (traffic.reading.format, traffic.reading.calls) == (format, calls)
    assert traffic.groups["group"].to_list() == groups
    assert (traffic.calls()["duration"].sum(), talk_of(traffic)) == (seconds, talk)


def test_a_report_counts_its_calls_and_not_its_rows(likelier):
    assert (
        likelier("calls", CASES / "interval-report.csv", "--json").json["reading"]["calls"] == 305
    )


@pytest.mark.parametrize(("name", "peaks"), [("cucm-conference.csv", 4), ("sdr-back-to-back", 1)])
def test_lines_held_at_once(measure, name, peaks):
    assert measure(CASES / name).load.concurrency["peak"][0] == peaks


def test_a_dot_stays_in_a_sites_name(measure):
    assert measure(CASES / "sdr-dots").load.pools["pool"].to_list() == ["Mt.Baker", "Mt.Hood"]


def test_a_queue_log_gives_waits(measure):
    calls = measure(CASES / "queue_log").offered_calls()
    assert calls.select("wait", "talk", "agent").rows() == [(10, 120, "PJSIP/201"), (30, 0, None)]
    assert calls["start"].dt.epoch("s").to_list() == [1767600100, 1767600300]


@pytest.mark.parametrize(
    ("options", "hour", "noted"),
    [
        ({}, 15, True),
        ({"timezone": "America/Chicago"}, 9, True),
        ({"timezone": "Europe/London"}, 15, False),
        ({"timezone": "America/Chicago", "log_timezone": "America/Chicago"}, 15, False),
    ],
)
def test_asterisks_ids_show_that_its_times_are_utc(measure, options, hour, noted):
    reading = measure(CASES / "ast-gmt.csv", **options).reading
    assert (reading.first.hour, "traffic.logged_in_utc" in keys(reading)) == (hour, noted)


def test_local_times_are_not_taken_for_utc(measure, write):
    log = write((CASES / "ast-gmt.csv").read_text().replace(" 15:", " 09:"))
    reading = measure(log, timezone="America/Chicago").reading
    assert (reading.first.hour, "traffic.logged_in_utc" in keys(reading)) == (9, False)


@pytest.mark.parametrize("without", ["", "CALL ID"])
def test_call_time_is_a_length_where_its_values_say_so(measure, write, without):
    text = (CASES / "five9-call-time.csv").read_text().replace(without or "\0", "NUMBER")
    calls = measure(write(text)).calls().select("start", "duration").rows()
    assert calls == [(datetime(2026, 1, 15, 9, 15, 2), 190), (datetime(2026, 1, 15, 14, 15, 2), 70)]


def test_call_time_is_a_time_of_day_where_its_values_say_so(measure, write):
    calls = measure(write("Date,Call Time\n2026-01-15,14:15:02\n2026-01-15,09:15:02\n")).calls()
    assert calls.select(calls["start"].dt.hour(), "duration").rows() == [(9, None), (14, None)]


def test_a_log_whose_only_time_is_the_end(measure, write):
    starts = [datetime(2026, 1, 15, 9), datetime(2026, 1, 15, 9, 0, 15)]
    flagged = measure(CASES / "end-stamped.log", end="column_1", duration="column_2")
    guessed = measure(write("Hangup time,length\n2026-01-15 09:00:10,10\n2026-01-15 09:00:20,5\n"))
    assert flagged.calls()["start"].to_list() == guessed.calls()["start"].to_list() == starts


def test_milliseconds_are_read_once_they_are_named(measure):
    assert measure(CASES / "genesys-ms.csv", duration_unit="ms").calls()["duration"].sum() == 1440


@pytest.mark.parametrize(
    ("name", "flags", "said", "not_said"),
    [
        ("genesys-ms.csv", [], ["--duration-unit ms", "420000"], []),
        ("genesys-ms.csv", ["--duration-unit", "s"], ["--max-duration"], ["--duration-unit"]),
        ("odd-duration.csv", [], ["'18:25 min'", "colon and a unit"], ["--duration "]),
        ("odd-duration.csv", ["--duration", "duration"], ["'18:25 min'", "colon"], ["--duration"]),
        ("relative-seconds.csv", [], ["'200'", "too small"], []),
        ("relative-seconds.csv", ["--time", "timestamp"], ["'200'", "too small"], ["--time"]),
    ],
)
def test_a_refusal_names_the_value_and_no_flag_just_given(likelier, name, flags, said, not_said):
    done = likelier("calls", CASES / name, *flags)
    assert done.code == 2
    assert [words for words in said + not_said if words in done.err] == said


def test_many_rows_that_are_too_long_put_the_rest_in_doubt(measure, write):
    rows = "".join(
        f"2026-01-15 09:0{at}:01,{ms}\n" for at, ms in enumerate([900] * 6 + [99000] * 3)
    )
    with as_command(), pytest.raises(LikelierError, match=r"Many rows.*--duration-unit"):
        measure(write("time,duration\n" + rows))


def test_a_log_that_nearly_has_a_format_is_refused_with_the_remedy(measure, write):
    log = write((CASES / "freepbx-calldate.csv").read_text().replace("calldate", "when"))
    with as_command(), pytest.raises(LikelierError, match=r"nearly.*asterisk.*--call-id linkedid"):
        measure(log)
    assert measure(log, call_id="linkedid").reading.calls == 1
    assert measure(log, format="asterisk", time="when").reading.calls == 1
    assert measure(log, format="columns").reading.calls == 3


def test_a_refusal_shows_the_values_of_each_candidate(measure, write):
    log = write("a,b,c\n2026-01-15 09:00,2026-01-15 09:07,x\n")
    with pytest.raises(
        LikelierError, match=r"'a' \(2026-01-15 09:00\) or 'b' \(2026-01-15 09:07\)"
    ):
        measure(log)


def test_a_formats_columns_can_be_named_by_place(measure):
    assert measure(CASES / "ast-gmt.csv", group="column_4").groups["group"][0] == "ext-queues"
