"""Reading times, however they are spelled.

Each value is read by its own spelling, so a batch needs nothing from another but the order of
day and month.
"""

from collections.abc import Callable
from datetime import datetime
from functools import partial, reduce
from operator import or_

import numpy as np
import polars as pl

from .._options import DateOrder
from .labels import labels
from .time_formats import (
    DAY_END,
    RESPELLINGS,
    TIME_SHAPE,
    TimeFormat,
    compact_format,
    find_format,
    shape_of,
    zone_offset,
)

_TIME = pl.Datetime("us")
_NO_OFFSET = pl.lit(None, pl.Int32)
_MOST_SPELLINGS = 100
_FEWEST_FOR_RUNS = 1000
# Counts since 1970 are told apart by size: from, to, and microseconds in each unit.
_EPOCHS = ((1e8, 1e10, 1e6), (1e11, 1e13, 1e3), (1e14, 1e16, 1.0), (1e17, 1e19, 1e-3))
# A spreadsheet counts days, and 1970 starts on this one. The range is the years 1954 to 2119.
_SERIAL_1970, _SERIALS = 25_569, (20_000, 80_000)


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
    if clock is not None:
        return _by_runs(partial(_at_clock, order=order), text, clock)
    if text.dtype in (pl.Date, pl.Datetime):
        return _from_temporal(text)
    return _by_runs(lambda firsts: _parse(labels(firsts), order), text)


def parse_clock(text: pl.Series) -> pl.Series:
    """Read times of day as the time since midnight, with nulls for what cannot be read.

    Example:
        >>> parse_clock(pl.Series(["0:01:30"])).to_list()
        [datetime.timedelta(seconds=90)]
    """
    return _clock(text)["time"].alias(text.name)


def _at_clock(date: pl.Series, clock: pl.Series, order: DateOrder | None) -> pl.DataFrame:
    day = parse_times(date, order=order)["time"].dt.truncate("1d")
    return _clock(clock).with_columns(time=day + pl.col("time"))


def _clock(text: pl.Series) -> pl.DataFrame:
    if text.dtype == pl.Datetime:
        text = text.dt.time()
    if text.dtype in (pl.Time, pl.Duration):
        return text.cast(pl.Duration("us")).to_frame("time").with_columns(offset=_NO_OFFSET)
    times = _by_runs(lambda firsts: _parse("2000-01-01 " + labels(firsts), None), text)
    return times.with_columns(pl.col("time") - datetime(2000, 1, 1))


def _from_temporal(times: pl.Series) -> pl.DataFrame:
    time, offset = pl.col("time"), _NO_OFFSET
    if getattr(times.dtype, "time_zone", None):
        offset = (time.dt.base_utc_offset() + time.dt.dst_offset()).dt.total_seconds()
        time = time.dt.replace_time_zone(None)
    return times.to_frame("time").select(time.cast(_TIME), offset=offset.cast(pl.Int32))


def _by_runs(read: Callable[..., pl.DataFrame], *columns: pl.Series) -> pl.DataFrame:
    """Read each run of equal rows once: a busy log has many rows in each second."""
    if (rows := len(columns[0])) < _FEWEST_FOR_RUNS:
        return read(*columns)
    changes = reduce(or_, (column[1:].ne_missing(column[:-1]) for column in columns))
    if 2 * changes.sum() > rows:
        return read(*columns)
    firsts = np.append(0, changes.arg_true() + 1)
    runs = np.arange(len(firsts), dtype=np.uint32).repeat(np.diff(firsts, append=rows))
    return read(*(column[firsts] for column in columns))[runs]


def _parse(text: pl.Series, order: DateOrder | None) -> pl.DataFrame:
    """Read all by the first value's spelling, and then the others each by its own."""
    first = text.drop_nulls().first() if text.has_nulls() else text.first()
    times = _apply(text, find_format(shape_of(str(first)[:64]), order), order)
    time, offset = times["time"], times["offset"]
    if time.null_count() == text.null_count():
        return times
    left = _respelled(text.to_frame("text").with_row_index().filter(time.is_null()))
    shapes: dict[TimeFormat | None, list[str]] = {}
    for shape in left["shape"].unique(maintain_order=True):
        shapes.setdefault(find_format(shape, order), []).append(shape)
    for spelling, alike in list(shapes.items())[:_MOST_SPELLINGS]:
        rows = left.filter(pl.col("shape").is_in(alike))
        read = _apply(rows["text"], spelling, order)
        time.scatter(rows["index"], read["time"] + rows["later"])
        offset.scatter(rows["index"], read["offset"])
    return pl.DataFrame([time, offset])


def _respelled(rows: pl.DataFrame) -> pl.DataFrame:
    """Keep the rows that have the shape of a time; 24:00 becomes 00:00, a day ``later``."""
    text, shape = pl.col("text"), pl.col("shape")
    later = pl.duration(days=text.str.contains(DAY_END).cast(pl.Int32))
    for pattern, replacement in RESPELLINGS:
        text = text.str.replace(pattern, replacement)
    rows = rows.with_columns(text, later=later)
    rows = rows.with_columns(shape=pl.col("text").str.replace_all("[0-9]", "0"))
    return rows.filter(shape.str.contains(TIME_SHAPE) | shape.str.contains(r"^0+(\.0+)?$"))


def _apply(text: pl.Series, spelling: TimeFormat | None, order: DateOrder | None) -> pl.DataFrame:
    if spelling is None:
        return _from_digits(text, order)
    cell, offset = pl.col("text"), _NO_OFFSET
    if spelling.zone:
        zones = text.str.tail(spelling.zone)
        seconds = {zone: zone_offset(zone) for zone in zones.drop_nulls().unique()}
        offset = pl.lit(zones.replace_strict(seconds, default=None, return_dtype=pl.Int32))
        cell = pl.when(offset.is_not_null()).then(cell.str.head(-spelling.zone))
    times = text.to_frame("text").select(time=_strptime(cell, spelling.format), offset=offset)
    # %Y also takes the 03 of 01/02/03, which is another spelling.
    real = times["time"].is_between(datetime(1000, 1, 1), datetime(9999, 12, 31))
    return times if real.all() else times.with_columns(time=pl.when(real).then("time"))


def _from_digits(text: pl.Series, order: DateOrder | None) -> pl.DataFrame:
    """Read bare numbers, whose length says whether they spell a date or count from one."""
    cell, number = pl.col("text"), pl.col("number")
    frame = text.to_frame("text").with_columns(number=cell.cast(pl.Float64, strict=False))
    sizes = frame.filter(number.is_not_null())["text"].str.len_bytes().unique()
    serial = pl.when(number.is_between(*_SERIALS) & ~cell.str.starts_with("0")).then(number)
    local = [stamp for size in sizes for stamp in _stamps(size, order)]
    local.append(_microseconds(((serial - _SERIAL_1970) * 86_400_000).round() * 1000))
    epochs = [pl.when(number.is_between(low, high)).then(number * us) for low, high, us in _EPOCHS]
    frame = frame.select(local=pl.coalesce(local), epoch=_microseconds(pl.coalesce(epochs)))
    in_utc = pl.col("local").is_null() & pl.col("epoch").is_not_null()
    return frame.select(
        time=pl.coalesce("local", "epoch"), offset=pl.when(in_utc).then(pl.lit(0, pl.Int32))
    )


def _stamps(size: int, order: DateOrder | None) -> list[pl.Expr]:
    """List the ways to read so many digits as a calendar's date, the likeliest first."""
    cell, stamps = pl.col("text"), []
    sized = cell.str.len_bytes() == size
    if size in (4, 8, 10, 12, 14):
        # Ten digits that start with 19 or 20 would, as seconds, be in the 2030s.
        years = (1990, 2100) if size in (10, 12) else (1600, 2200)
        dated = sized & (pl.col("number") / 10 ** (size - 4)).is_between(*years)
        stamps.append(
            _strptime(pl.when(dated).then(cell + "00000101000000"[size:]), "%Y%m%d%H%M%S")
        )
    if size == 6 or (size == 8 and order in ("dmy", "mdy")):
        stamps.append(_strptime(pl.when(sized).then(cell), compact_format(size, order)))
    return stamps


def _strptime(cell: pl.Expr, written: str) -> pl.Expr:
    return cell.str.to_datetime(written, time_unit="us", strict=False, cache=False)


def _microseconds(count: pl.Expr) -> pl.Expr:
    return count.round().cast(pl.Int64).cast(_TIME)
