"""A result whose report can name the table that it is about."""

from dataclasses import dataclass, field, replace

from likelier.core import Result


@dataclass(frozen=True, eq=False, repr=False)
class Titled(Result):
    """A result that is computed from bare columns, and so has only a general title of its own."""

    _title: str = field(default="", kw_only=True)


def titled(found: Result, title: str) -> Result:
    """Give a result another title."""
    return replace(found, _title=title) if isinstance(found, Titled) else found
