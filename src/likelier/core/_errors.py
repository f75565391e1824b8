"""The error that bad input raises, and the checks that every public edge needs."""

from collections.abc import Iterable
from difflib import get_close_matches

from ._words import listed


class LikelierError(ValueError):
    """Input that cannot be used. The message names the cause and the fix."""


def choose(name: object, allowed: Iterable[str], what: str) -> str:
    """Return the allowed spelling of a name, forgiving letter case and padding.

    Args:
        name: What the user gave.
        allowed: The names that exist.
        what: What kind of name this is, for the error: "column", "state of Wet".

    Example:
        >>> choose(" Time", ["time", "group"], "column")
        'time'
    """
    text, names = str(name), list(allowed)
    if text in names:
        return text
    alike = [known for known in names if known.strip().casefold() == text.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    close = get_close_matches(text, names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    choices = listed(map(repr, names), last="or", most=30) or "nothing"
    raise LikelierError(f"Unknown {what}: {text!r}.{hint} Choose from {choices}.")


def check_fraction(value: float, what: str) -> None:
    """Refuse a level or rate that is not strictly between 0 and 1."""
    if not 0 < value < 1:
        hint = f" For {value:g}%, give {value / 100:g}." if 1 < value < 100 else ""
        raise LikelierError(f"{what} must lie between 0 and 1, but is {value:g}.{hint}")
