"""The words for lags, and notes on time."""

from collections.abc import Sequence

from likelier.core import alert, counted, listed, option, rounded, sentence


def earlier(column: str, lag: int, step: str | None) -> str:
    """Name a column's value some steps back.

    Example:
        >>> earlier("calls", 1, "hour"), earlier("sales", 2, None)
        ('calls an hour earlier', 'sales 2 steps earlier')
    """
    unit = step or "step"
    one = "an hour" if unit == "hour" else f"a {unit}"
    return f"{column} {one if lag == 1 else counted(lag, unit)} earlier"


@alert
def ordered_in_time(columns: Sequence[str], dates: str | None, timed: bool) -> str:
    if timed:
        fix = f"Pass {option('lags', 1, of='discover')} or more."
    else:
        fix = (
            f"If the rows are in order of time, pass {option('time', dates, of='discover')}, and "
            f"{option('unit')} if there are several series."
        )
    return (
        f"In {listed(columns, most=6)}, rows resemble the rows before them, as in a time series. "
        f"Such columns often seem firmly linked when they are unrelated. {fix}"
    )


@sentence
def adjusted_for(unit: str | None, timed: bool, period: float | None, step: str | None) -> str:
    terms = [] if unit is None else [f"the level of each {unit}"]
    terms += ["a smooth trend", "any seasons"] * timed
    length = period and f"{rounded(period)} {step or 'step'}s"
    found = f" The strongest wave repeats every {length} or so." if length else ""
    return f"Links are between what is left after allowing for {listed(terms)}.{found}"


@sentence
def fixed_columns(columns: Sequence[str]) -> str:
    return (
        f"Left out {listed(map(repr, columns), most=6)}: nothing varies once levels, trend and "
        f"seasons are allowed for. {option('causes', of='Knowledge')} keeps a column that the "
        "series or the weekday fixes."
    )


@sentence
def not_adjusted(columns: Sequence[str]) -> str:
    return (
        f"{listed(columns, most=6)} are categories or ranges, which cannot be adjusted. A link "
        "between them may come from a level, a trend or a season that they share."
    )


@sentence
def rows_as_steps() -> str:
    return f"Without {option('time')}, the rows are taken to follow each other as they stand."


@sentence
def uneven_times(time: str) -> str:
    return f"The times in {time} are unevenly spaced. Each counts as one step after the last."


@sentence
def steps_skipped(time: str) -> str:
    return f"Lags skip the times in {time} that have no row, as from Monday back to Friday."


@sentence
def rows_without_lags(rows: int) -> str:
    return f"Left out {counted(rows, 'row')} whose earlier steps are missing."


@sentence
def short_panel(steps: int) -> str:
    return (
        f"A unit has only about {counted(steps, 'step')}. Allowing for its level can then make a "
        "column seem to depend on its own past."
    )
