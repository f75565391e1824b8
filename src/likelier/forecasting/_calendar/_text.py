"""What the calendar does to a forecast, in words."""

from collections.abc import Sequence
from datetime import date

from likelier.core import Table, capital, counted, day, listed, option, percent, sentence

_ROLES = {
    "eve": "Eve of {}",
    "after": "Day after {}",
    "later": "Second day after {}",
    "bridge": "Working day near {}",
}
_TOLD = 0.05


@sentence
def closed(
    weekdays: Sequence[str], hours: tuple[str, str] | None, rest: str | None, *, unread: bool
) -> str:
    """Take the closed weekdays, the hours closed on every other day, and the rest's length."""
    times = [f"on {listed(weekdays)}"] if weekdays else []
    times += [f"from {hours[0]} to {hours[1]}"] if hours else []
    times += [f"for {'a further ' * bool(times)}{rest} of the week"] if rest else []
    if unread:
        return f"The history has no values {listed(times)}, so those times get no forecast."
    return f"Taken as closed, and so forecast as 0, {listed(times)}: the history has nothing then."


def holidays_ahead(days: Sequence[tuple[date, str, str, float, int]]) -> list[str]:
    """Name the coming holidays that change their day the most."""
    named = [one for one in days if one[1] == "holiday" and abs(one[3] - 1) >= _TOLD]
    most = sorted(sorted(named, key=lambda one: -abs(one[3] - 1))[:3])
    changes = [(when, event, factor - 1) for when, _, event, factor, _ in most]
    return [holiday_changes(changes, len(named) - len(most))] if most else []


@sentence
def holiday_changes(changes: Sequence[tuple[date, str, float]], others: int) -> str:
    parts = [
        f"{percent(abs(change))} {'more' if change > 0 else 'less'} on {day(when)} ({event})"
        for when, event, change in changes
    ]
    more = f" The table of special days has {others:,} more." * bool(others)
    return f"Against a usual such weekday, expect {listed(parts)}.{more}"


@sentence
def holidays_learnt(names: Sequence[str]) -> str:
    return f"The effects of holidays were learnt from {listed(names, most=5)}."


@sentence
def holidays_unseen(names: Sequence[str], *, pooled: bool) -> str:
    effect = "that of the other holidays" if pooled else "assumed to be near the quietest weekday's"
    return (
        f"The history does not have {listed(names, most=3)}. The effect is {effect}, less the "
        "chance that it passes as a usual day, and the interval is wider."
    )


@sentence
def holidays_unused(reason: str) -> str:
    return f"The holidays were not used: {reason}."


@sentence
def dates_recur(names: Sequence[str], *, named: bool) -> str:
    hint = f" For holidays that move, name the place, as in {option('holidays', 'US')}."
    return f"An effect that recurs was learnt for {listed(names, most=4)}.{'' if named else hint}"


@sentence
def unusual_days(days: Sequence[date]) -> str:
    return (
        f"{counted(len(days), 'day')} fell far below the usual: {listed(map(day, days), most=3)}. "
        f"For holidays, name the place, as in {option('holidays', 'US')}, or give a table of them."
    )


@sentence
def no_year_seen(days: int) -> str:
    return (
        f"A history of {counted(days, 'day')} cannot show a yearly season, so the forecast has "
        "none, and any growth in it may be only the season's rise or fall. The intervals allow for "
        "an assumed swing of about 10%."
    )


@sentence
def growth_given(rate: float) -> str:
    change = f"{'growth' if rate >= 0 else 'a fall'} of {percent(abs(rate))}"
    return f"The forecast assumes {change} a year, as given."


def special_days(days: Sequence[tuple[date, str, str, float, int]]) -> Table:
    """Tabulate each day's date, role, event, factor, and how often it was seen before."""
    rows = [
        (when, capital(_ROLES.get(role, "{}").format(event)), factor - 1, seen)
        for when, role, event, factor, seen in days
    ]
    columns = ("Day", "What", "Against that weekday", "Such days seen")
    caption = "The effects are modelled. Days next to a holiday are listed if they differ by 2%."
    formats = {"Day": "%a %-d %b %Y", columns[2]: "+z.0%"}
    return Table("Special days ahead", columns, rows, formats, caption, name="Special days")
