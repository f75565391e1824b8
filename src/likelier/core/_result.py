"""The base of every result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date, timedelta
from typing import Any, ClassVar

from ._forks import guard_in_forks
from ._notebook import as_html
from ._summary import Section
from ._terminal import as_text


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """An answer that can be printed, shown in a notebook, reported and turned into JSON.

    Subclasses are frozen dataclasses that supply :meth:`summary`.

    Attributes:
        notes: Guesses that were made, and warnings.
    """

    notes: tuple[str, ...] = field(default=(), kw_only=True)
    _forkable: ClassVar[bool] = False  # whether its methods do without Polars' threads

    @abstractmethod
    def summary(self) -> Section:
        """Say what was found, as plain data."""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON-ready data; a gap or an infinity is ``None``."""
        return _public_fields(self)

    def __str__(self) -> str:
        return as_text(self.summary())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary().title}>"

    def _repr_html_(self) -> str:
        return as_html(self.summary())


guard_in_forks(Result)


def plain(value: Any) -> Any:
    """Turn results, dataclasses, arrays, frames and times into what JSON can hold.

    Example:
        >>> plain({"low": float("nan"), "day": date(2024, 3, 1), "sizes": (1, 2)})
        {'low': None, 'day': '2024-03-01', 'sizes': [1, 2]}
    """
    if value is None or type(value) in (int, str, bool):  # most values, so they go first
        return value
    if hasattr(value, "to_dicts"):
        return plain(value.to_dicts())
    if hasattr(value, "to_list"):
        return plain(value.to_list())
    if hasattr(value, "tolist"):
        # NumPy turns times in nanoseconds into bare integers.
        return plain((value.astype("M8[us]") if value.dtype.kind == "M" else value).tolist())
    match value:
        case Result():
            return value.to_dict()
        case str():
            return str.__str__(value)  # a sentence leaves its facts behind
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case float():
            return value if math.isfinite(value) else None
        case date():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
    return _public_fields(value) if is_dataclass(value) else value


def _public_fields(record: Any) -> dict[str, Any]:
    names = [entry.name for entry in fields(record) if not entry.name.startswith("_")]
    return {name: plain(getattr(record, name)) for name in sorted(names, key="notes".__eq__)}
