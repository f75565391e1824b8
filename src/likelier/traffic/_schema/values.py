"""What a column's first values show it to be."""

import polars as pl

from likelier.tables import labels, parse_clock, parse_durations, parse_numbers, parse_times

from .._units import HOUR, SECOND

_CLOCK = r"\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm]|Z)?"
_RANGE = rf"^(.*?{_CLOCK}) ?(?:[-–/]|to) ?(.*\d:\d\d.*)$"
_DASHES = r"^[-–—]+(?::[-–—]+)*$"
_FEWEST_TO_SHOW_ORDER = 10


def mostly(parsed: pl.Series) -> bool:
    """Tell whether most cells could be read."""
    return 2 * parsed.count() > len(parsed)


def times_in(cells: pl.Series) -> pl.Series:
    """Read cells as times, in whichever order of day and month reads more of them."""
    readings = (parse_times(cells, order=order)["time"] for order in ("dmy", "mdy"))
    return max(readings, key=lambda times: (times.count(), -times.diff().abs().to_physical().sum()))


def are_times(cells: pl.Series) -> bool:
    """Tell whether most cells are dates, with or without a time of day."""
    return not cells.dtype.is_nested() and mostly(times_in(cells.drop_nulls()))


def are_dates(cells: pl.Series) -> bool:
    """Tell whether cells are dates and no more."""
    times = times_in(cells.drop_nulls())
    return mostly(times) and (times.dt.truncate("1d") == times).all()


def are_clocks(cells: pl.Series) -> bool:
    """Tell whether most cells are bare times of day."""
    if cells.dtype.is_nested() or are_times(cells):
        return False
    return mostly(parse_clock(cells.drop_nulls()))


def without_dashes(cells: pl.Series) -> pl.Series:
    """Make gaps of the dashes that reports write where there is no length or count."""
    if cells.dtype != pl.String or not (dashes := cells.str.contains(_DASHES)).any():
        return cells
    return cells.set(dashes.fill_null(False), None)


def lengths_in(cells: pl.Series, unit: str = "s") -> pl.Series:
    """Read cells as seconds."""
    if cells.dtype.is_nested() or cells.dtype in (pl.Datetime, pl.Date, pl.Boolean):
        return pl.Series(dtype=pl.Float64).clear(len(cells))
    return parse_durations(without_dashes(cells), unit=unit)


def are_lengths(cells: pl.Series) -> bool:
    """Tell whether most cells are lengths of time."""
    return mostly(lengths_in(without_dashes(cells).drop_nulls()))


def are_short_lengths(cells: pl.Series) -> bool:
    """Tell lengths from times of day: they are mostly under an hour, and in no order."""
    seconds = lengths_in(cells).drop_nulls()
    ordered = seconds.is_sorted() or seconds.is_sorted(descending=True)
    short = 2 * (seconds < HOUR / SECOND).sum() > len(seconds)
    return short and not (ordered and seconds.n_unique() >= _FEWEST_TO_SHOW_ORDER)


def counts_in(cells: pl.Series) -> pl.Series:
    """Read whole numbers of 0 or more. Any mark before three digits divides thousands."""
    if cells.dtype == pl.String:
        grouped = cells.str.contains(r"^[1-9]\d{0,2}([.,' ]\d{3})+$")
        cells = cells.str.replace_all(r"\D", "").zip_with(grouped, cells)
    numbers = parse_numbers(cells)
    whole = numbers.is_between(0, 1e9) & (numbers == numbers.round())
    return numbers.set(~whole.fill_null(True), None).cast(pl.Int64)


def numbers_in(cells: pl.Series) -> pl.Series:
    """Give a column's numbers, or none unless most of its cells are numbers."""
    if cells.dtype != pl.String and not cells.dtype.is_numeric():
        return pl.Series(dtype=pl.Float64)
    numbers = parse_numbers(without_dashes(cells).drop_nulls())
    return numbers.drop_nulls() if mostly(numbers) else numbers.clear()


def is_range(cells: pl.Series) -> bool:
    """Tell 08:00-08:30 from a time with its offset: a range's end keeps pace with its start."""
    if cells.dtype != pl.String or not mostly(cells.drop_nulls().str.extract(_RANGE)):
        return False
    if cells.str.contains(r"\d(?: ?[AaPp][Mm])? (?:[-–]|to) |Z/").any():
        return True
    clocks = (cells.str.extract(_RANGE, at).str.extract(r"(\d+:\d\d)") for at in (1, 2))
    starts, ends = (parse_clock(clock).dt.total_minutes() for clock in clocks)
    lengths = ((ends - starts) % (12 * 60)).drop_nulls()  # a clock of 12 hours goes round too
    return starts.n_unique() > 1 and lengths.is_in(
        lengths.mode().head(1).implode()
    ).sum() > 0.9 * len(lengths)


def first_of_range(cells: pl.Series) -> pl.Series:
    """Keep the start of each range."""
    return labels(cells).str.replace(_RANGE, "${1}")


def examples(sample: pl.DataFrame) -> dict[str, list[str]]:
    """Give a few values of each column."""
    plain = (labels(cells) for cells in sample.head(100) if not cells.dtype.is_nested())
    return {c.name: c.drop_nulls().unique(maintain_order=True).head(3).to_list() for c in plain}
