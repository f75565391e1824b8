"""Reading times, however they are spelled.

Each value is read by its own spelling, so a batch needs nothing from another but the order of
day and month, which :func:`settle_date_order` finds.
"""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from likelier.core import LikelierError

from ._labels import labels
from ._options import DateOrder

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    r"[0-9]{1,4}[-/.:] ?[0-9]{1,2}[-/.:] ?[0-9]{1,4}|[0-9]{4}年[0-9]{1,2}月[0-9]{1,2}日"
    rf"|[0-9]{{1,4}}\.?[-/ ]?{_MONTH}[-/ ,.]*[0-9]{{1,4}}|{_MONTH}[-/ .]+[0-9]{{1,2}}[-/ ,]+[0-9]{{2,4}}"
    rf"|[0-9]{{4}}[-/][0-9]{{2}}|{_MONTH}[- ][0-9]{{4}}|[0-9]{{8}}|[0-9]{{6}}"
)
_CLOCK = r"[0-9]{1,2}(?:[:.][0-9]{2}){1,2}|[0-9]{6}|[0-9]{4}|[0-9]{1,2}"
_ZONE = r" ?(?:Z|UTC|GMT|(?:UTC|GMT)?[-+][0-9]{2}(?::?[0-9]{2})?(?: UTC)?)"
# Python and Polars both read this pattern.
_TIME = (
    rf"(?i)^(?P<weekday>{_WEEKDAY})?(?P<date>{_DATE})"
    rf"(?:(?P<join>,? +|[T_:]| - | at )(?P<clock>{_CLOCK})(?P<fraction>[.,:][0-9]{{1,9}})?"
    rf"(?P<half> ?[AP]M)?(?:(?P<zone>{_ZONE})|(?P<place> [A-Z]{{1,3}}T))?)?$"
)
_UNORDERED = r"^(?:[A-Za-z]+,? +)?([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{4}|[0-9]{2})(?:\D|$)"
_DIGITS = r"^[0-9]+(\.[0-9]+)?$"
_FIELD = re.compile(r"[0-9]+|[A-Za-z]+")
_MOST_SPELLINGS = 100
_YEARS = (1000, 9999)
_MICROSECONDS = pl.Datetime("us")
_SCHEMA = pl.Schema({"time": _MICROSECONDS, "offset": pl.Int32()})


class _Spelling(NamedTuple):
    """A format for ``strptime``, and the length of the zone that follows what it reads."""

    format: str
    zone: int = 0


def looks_like_time(cell: str) -> bool:
    """Tell whether a cell has the shape of a date, with or without a time of day."""
    return not cell.isdecimal() and _spelling(_shape(cell), "dmy") is not None


def settle_date_order(chunks: Iterable[pl.Series], what: str) -> DateOrder | None:
    """Read on until some date shows whether the day or the month comes first.

    Args:
        chunks: A column's text, batch by batch.
        what: The file and column, for the error.

    Returns:
        The order, or ``None`` if the column starts with dates that need none.

    Example:
        >>> settle_date_order([pl.Series(["03/01/2024"]), pl.Series(["03/13/2024"])], "when")
        'mdy'
    """
    doubtful, order = None, None
    for chunk in chunks:
        if chunk.dtype != pl.String:
            return None
        dates = _unordered(chunk)
        if dates.is_empty() and order is None and chunk.count():
            return None
        a, b, c = pl.col("a"), pl.col("b"), pl.col("c")
        days = dates.filter(a.is_between(13, 31), b <= 12).height
        months = dates.filter(b.is_between(13, 31), a <= 12).height
        years = dates.filter(a > 31, b <= 12, c <= 31).height
        if years > days + months:
            return "ymd"
        if _may_start_with_year(dates):
            raise _ambiguous(what, dates["text"][0], "dmy, mdy or ymd", "which part is the year")
        if min(days, months) > 0.1 * max(days, months):
            raise _ambiguous(what, dates["text"][0], "dmy or mdy", "one order that fits all dates")
        if days != months:
            return "dmy" if days > months else "mdy"
        order = "dmy" if dates.height else order
        doubtful = doubtful or dates.filter(a != b)["text"].first()
    if doubtful:
        raise _ambiguous(what, str(doubtful), "dmy or mdy", "whether the day or the month is first")
    return order


def parse_times(
    text: pl.Series, clock: pl.Series | None = None, *, order: DateOrder | None = None
) -> pl.DataFrame:
    """Read times, with nulls for what cannot be read.

    Args:
        text: Dates or times, as text, numbers or times.
        clock: The time of day, if it has a column of its own.
        order: What :func:`settle_date_order` found.

    Returns:
        ``time``, as the clock on the wall showed it, and ``offset``, that clock's seconds east
        of UTC where the text says. A count since the epoch is in UTC.

    Example:
        >>> parse_times(pl.Series(["1 Mar 2024 2:30 PM", "soon"]))["time"].to_list()
        [datetime.datetime(2024, 3, 1, 14, 30), None]
    """
    times = (
        _from_temporal(text)
        if text.dtype in (pl.Date, pl.Datetime)
        else _parse(labels(text), order)
    )
    if clock is None:
        return times
    day, within = times["time"].dt.truncate("1d"), _clock(clock)
    return within.with_columns(time=day + pl.col("time"))


def parse_clock(text: pl.Series) -> pl.Series:
    """Read times of day as the time since midnight, with nulls for what cannot be read."""
    return _clock(text)["time"].alias(text.name)


def _clock(text: pl.Series) -> pl.DataFrame:
    if text.dtype == pl.Datetime:
        text = text.dt.time()
    if text.dtype in (pl.Time, pl.Duration):
        since = text.cast(pl.Duration("us"))
        return pl.DataFrame({"time": since}).with_columns(offset=pl.lit(None, pl.Int32))
    times = _parse("2000-01-01 " + labels(text), None)
    return times.with_columns(pl.col("time") - datetime(2000, 1, 1))


def _from_temporal(times: pl.Series) -> pl.DataFrame:
    time = pl.col(times.name) if False else pl.first()
    frame = times.to_frame("time")
    if getattr(times.dtype, "time_zone", None) is None:
        return frame.select(time.cast(_MICROSECONDS), offset=pl.lit(None, pl.Int32))
    offset = (time.dt.base_utc_offset() + time.dt.dst_offset()).dt.total_seconds()
    return frame.select(
        time.dt.replace_time_zone(None).cast(_MICROSECONDS), offset=offset.cast(pl.Int32)
    )


def _parse(text: pl.Series, order: DateOrder | None) -> pl.DataFrame:
    """Read all by the first value's spelling, and then the others each by its own."""
    first = text.drop_nulls().first() if text.has_nulls() else text.first()
    times = _apply(text, _spelling(_shape(str(first)), order), order)
    if times["time"].null_count() == text.null_count():
        return times
    left = (
        text.to_frame("text").with_row_index().filter(times["time"].is_null() & text.is_not_null())
    )
    # The end of a day is the start of the next.
    left = left.with_columns(late=pl.col("text").str.contains(r"[ T]24:00(:00)?$")).with_columns(
        pl.col("text").str.replace(r"([ T])24(:00(:00)?)$", "${1}00${2}")
    )
    left = left.with_columns(shape=pl.col("text").str.replace_all("[0-9]", "0"))
    left = left.filter(pl.col("shape").str.contains(_TIME) | pl.col("shape").str.contains(_DIGITS))
    shapes: dict[_Spelling | None, list[str]] = {}
    for shape in left["shape"].unique(maintain_order=True):
        shapes.setdefault(_spelling(shape, order), []).append(shape)
    time, offset = times["time"], times["offset"]
    for spelling, alike in list(shapes.items())[:_MOST_SPELLINGS]:
        rows = left.filter(pl.col("shape").is_in(alike))
        read = _apply(rows["text"], spelling, order)
        day = rows.select(pl.duration(days=pl.col("late").cast(pl.Int32))).to_series()
        time.scatter(rows["index"], read["time"] + day)
        offset.scatter(rows["index"], read["offset"])
    return pl.DataFrame([time, offset])


def _apply(text: pl.Series, spelling: _Spelling | None, order: DateOrder | None) -> pl.DataFrame:
    if spelling is None:
        return _from_digits(text, order)
    offset: pl.Expr = pl.lit(None, pl.Int32)
    cell = pl.first()
    if spelling.zone:
        zones = text.str.tail(spelling.zone)
        seconds = {zone: _offset(zone) for zone in zones.drop_nulls().unique()}
        offset = pl.lit(zones.replace_strict(seconds, default=None, return_dtype=pl.Int32))
        cell = pl.when(offset.is_not_null()).then(cell.str.head(-spelling.zone))
    time = cell.str.to_datetime(spelling.format, time_unit="us", strict=False, cache=False)
    times = text.to_frame("text").select(time=time, offset=offset)
    # %Y also takes the 03 of 01/02/03, which is another spelling.
    early = times["time"] < datetime(_YEARS[0], 1, 1)
    return times.with_columns(time=pl.when(~early).then("time")) if early.any() else times


def _from_digits(text: pl.Series, order: DateOrder | None) -> pl.DataFrame:
    """Read bare numbers, whose length says what they count."""
    cell, number, size = pl.col("text"), pl.col("number"), pl.col("size")
    frame = text.to_frame("text").with_columns(
        number=cell.cast(pl.Float64, strict=False), size=cell.str.len_bytes()
    )
    stamps = {6: _SIX_DIGITS[order or "ymd"], 8: _EIGHT_DIGITS[order or "ymd"], 14: "%Y%m%d%H%M%S"}
    sizes = frame.filter(number.is_not_null())["size"].unique().to_list()
    local = [
        _stamp(pl.when(size == n).then(cell), form) for n, form in stamps.items() if n in sizes
    ]
    for n in {10, 12}.intersection(sizes):
        # As a count of seconds, 2024010100 would be in 2034.
        recent = (size == n) & (number / 10 ** (n - 4)).is_between(1990, 2100)
        local.append(_stamp(pl.when(recent).then(cell.str.pad_end(14, "0")), stamps[14]))
    if 4 in sizes:
        local.append(
            _stamp(
                pl.when((size == 4) & number.is_between(1600, 2200)).then(cell + "0101"), "%Y%m%d"
            )
        )
    # A spreadsheet counts days from 1899-12-30; these are the years 1954 to 2119.
    serial = pl.when(number.is_between(20_000, 80_000) & ~cell.str.starts_with("0")).then(number)
    local.append(
        (((serial - 25_569) * 86_400_000).round() * 1000).cast(pl.Int64).cast(_MICROSECONDS)
    )
    per_unit = (
        pl.when(number < 1e8).then(None)
        .when(number < 1e10).then(1e6)
        .when(number < 1e11).then(None)
        .when(number < 1e13).then(1e3)
        .when(number < 1e14).then(None)
        .when(number < 1e16).then(1.0)
        .when(number.is_between(1e17, 1e19)).then(1e-3)
    )  # fmt: skip
    epoch = (number * per_unit).round().cast(pl.Int64).cast(_MICROSECONDS)
    frame = frame.select(local=pl.coalesce(local), epoch=epoch)
    counted = pl.col("local").is_null() & pl.col("epoch").is_not_null()
    return frame.select(
        time=pl.coalesce("local", "epoch"), offset=pl.when(counted).then(pl.lit(0, pl.Int32))
    )


_SIX_DIGITS = {"ymd": "%y%m%d", "dmy": "%d%m%y", "mdy": "%m%d%y"}
_EIGHT_DIGITS = {"ymd": "%Y%m%d", "dmy": "%d%m%Y", "mdy": "%m%d%Y"}


def _stamp(cell: pl.Expr, form: str) -> pl.Expr:
    return cell.str.to_datetime(form, time_unit="us", strict=False)


def _shape(cell: str) -> str:
    return re.sub("[0-9]", "0", cell)


@lru_cache(maxsize=4096)
def _spelling(shape: str, order: DateOrder | None) -> _Spelling | None:
    """Write the format of a value whose digits are all zeros; a bare number has none."""
    match = re.fullmatch(_TIME, shape)
    if not match or shape.isdecimal() or not (date := _date_format(match["date"], order)):
        return None
    weekday = _FIELD.sub("%A", match["weekday"] or "")
    if not (clock := match["clock"]):
        return _Spelling(weekday + date)
    fields = ["%I" if match["half"] else "%H", "%M", "%S"]
    if len(clock) <= 2:
        return None
    if clock.isdecimal():
        clock = "".join(fields[: len(clock) // 2])
    else:
        clock = _FIELD.sub(lambda _: fields.pop(0), clock)
    if fraction := match["fraction"]:
        if "%S" not in clock:
            return None
        exact = len(fraction) - 1 in (3, 6, 9)
        clock += (
            f"{fraction[0]}%{len(fraction) - 1}f"
            if exact and fraction[0] != "."
            else f"%.{len(fraction) - 1}f"
            if exact
            else "%.f"
        )
    half = _FIELD.sub("%p", match["half"] or "")
    written = weekday + date + match["join"] + clock + half + (match["place"] or "")
    return _Spelling(written, len(match["zone"] or ""))


def _date_format(date: str, order: DateOrder | None) -> str | None:
    parts = _FIELD.findall(date)
    if len(parts) == 1:
        return (_SIX_DIGITS if len(date) == 6 else _EIGHT_DIGITS)[order or "ymd"]
    named = [part.isalpha() for part in parts]
    if len(parts) == 2:
        fields = "my" if named[0] else "ym"
    elif len(parts[0]) == 4 and not named[0]:
        fields = "ymd"
    elif any(named):
        fields = "mdy" if named[0] else "ymd" if order == "ymd" else "dmy"
    elif order is None or ":" in date:
        return None
    else:
        fields = order
    codes = []
    for field, part in zip(fields, parts, strict=True):
        if field == "y" and len(part) in (2, 4):
            codes.append("%Y" if len(part) == 4 else "%y")
        elif field == "y" or (part.isdecimal() and len(part) > 2):
            return None
        else:
            codes.append(f"%{field}" if part.isdecimal() else "%B")
    return _FIELD.sub(lambda _: codes.pop(0), date)


def _offset(zone: str) -> int | None:
    if not re.fullmatch(_ZONE, zone, re.IGNORECASE):
        return None
    shift = re.search(r"([-+])(\d\d):?(\d\d)?", zone)
    if not shift:
        return 0
    seconds = int(shift[2]) * 3600 + int(shift[3] or 0) * 60
    return None if seconds > 18 * 3600 else seconds if shift[1] == "+" else -seconds


def _unordered(text: pl.Series) -> pl.DataFrame:
    """Tabulate the three numbers of each distinct date whose spelling leaves their order open."""
    dates = text.filter(text.str.contains(_UNORDERED)).to_frame("text")
    dates = dates.filter(
        pl.first().str.split(" ").list.first().is_first_distinct()
        | pl.first().str.contains("^[A-Za-z]|[.] ")
    )
    numbers = dates["text"].str.extract_groups(_UNORDERED).struct.rename_fields(["a", "b", "c"])
    return dates.hstack(numbers.struct.unnest().cast(pl.Int32))


def _may_start_with_year(dates: pl.DataFrame) -> bool:
    """Tell whether 24-03-01, 24-03-02, ... are likelier to be days of one year than years."""
    short = dates.filter(pl.col("c") <= 31, pl.col("b") <= 12)
    return short.height == dates.height and short["c"].n_unique() > max(short["a"].n_unique(), 2)


def _ambiguous(what: str, example: str, orders: str, doubt: str) -> LikelierError:
    return LikelierError(
        f"{what}: dates such as {example!r} do not show {doubt}. Pass --date-order {orders}."
    )
