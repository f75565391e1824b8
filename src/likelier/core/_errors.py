"""The error that bad input raises, and the checks that every public edge needs."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real

from ._words import listed

_LONGEST_NAME = 100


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
    raise LikelierError(f"Unknown {what}: {text[:_LONGEST_NAME]!r}.{hint} Choose from {choices}.")


def check_fraction(value: object, what: str) -> None:
    """Refuse a level or rate that is not strictly between 0 and 1."""
    if not isinstance(value, Real):
        raise LikelierError(f"{what} must be a number between 0 and 1, but is {value!r}.")
    if not 0 < (share := float(value)) < 1:
        hint = f" For {share:g}%, give {share / 100:g}." if 1 < share < 100 else ""
        raise LikelierError(f"{what} must lie between 0 and 1, but is {share:g}.{hint}")


def checked_seed(seed: object) -> int:
    """Refuse a seed that NumPy would refuse later."""
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise LikelierError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    return int(seed)
