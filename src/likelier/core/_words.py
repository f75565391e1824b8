"""The small phrases that findings and errors are made of."""

import math
from collections.abc import Iterable
from datetime import date, datetime

DAY = "%a %-d %b"
"""The format of a day in a table or a chart, as in "Fri 1 Mar"."""


def capital(text: str) -> str:
    """Begin with a capital letter, and leave the rest, which may be a user's label, alone."""
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Put a number before its noun.

    Example:
        >>> counted(1, "call"), counted(1200, "class", "classes")
        ('1 call', '1,200 classes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], *, last: str = "and", most: int | None = None) -> str:
    """Join items as a sentence would, naming at most ``most`` of them.

    Example:
        >>> listed("abc"), listed("abcde", most=2)
        ('a, b and c', 'a, b and 3 more')
    """
    words = list(items)
    if most is not None and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def percent(share: float, digits: int = 0, *, goal: float | None = None) -> str:
    """Write a share as a percentage, never rounding "nearly" into "all" or "none".

    It gets as many more digits as it takes to stay on its own side of a ``goal``.

    Example:
        >>> percent(0.254), percent(0.9999, 1), percent(0.001), percent(0.7996, goal=0.8)
        ('25%', 'over 99.9%', 'under 1%', '79.96%')
    """
    if goal is not None:
        share, goal = round(share, 9), round(goal, 9)
        while (round(share, digits + 2) < goal) != (share < goal):
            digits += 1
    unit = 10.0 ** -(digits + 2)
    if 0 < share < unit / 2:
        return f"under {unit:.{digits}%}"
    if 1 - unit / 2 <= share < 1:
        return f"over {1 - unit:.{digits}%}"
    return f"{share:.{digits}%}"


def rounded(number: float, digits: int = 2) -> str:
    """Write a modelled figure as a person would, to a few significant digits.

    Example:
        >>> rounded(7.807), rounded(0.04321), rounded(31058.4), rounded(31058.4, 3), rounded(12.0)
        ('7.8', '0.043', '31,000', '31,100', '12')
    """
    if number == 0 or not math.isfinite(number):
        return f"{number:zg}"
    places = digits - 1 - math.floor(math.log10(abs(number)))
    text = f"{round(float(number), places):,.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def day(time: date, *, year: bool = True) -> str:
    """Write a date with its weekday.

    Example:
        >>> day(date(2024, 3, 1)), day(date(2024, 3, 1), year=False)
        ('Fri 1 Mar 2024', 'Fri 1 Mar')
    """
    return f"{time:%a} {time.day} {time:%b}" + f" {time.year}" * year


def moment(time: datetime, *, year: bool = True) -> str:
    """Write a time with its weekday.

    Example:
        >>> moment(datetime(2024, 3, 1, 9, 5))
        'Fri 1 Mar 2024 at 09:05'
    """
    return f"{day(time, year=year)} at {time:%H:%M}"


def dates(first: date, last: date) -> str:
    """Write a range of days.

    Example:
        >>> dates(date(2024, 3, 1), date(2024, 4, 9)), dates(date(2024, 3, 1), date(2024, 3, 1))
        ('1 Mar to 9 Apr 2024', '1 Mar 2024')
    """
    begin, end = (f"{time.day} {time:%b %Y}" for time in (first, last))
    if begin == end:
        return end
    return f"{begin.removesuffix(f' {last.year}')} to {end}"
