"""One series on its grid, as the models see it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np

from likelier.core import LikelierError, listed, option, plain

from .._arrays import Floats
from .time_grid import TimeGrid, Times

MOST_STEPS = 20_000_000
LONGEST_HORIZON = 50_000


@dataclass(frozen=True)
class Series:
    """Values with NaN gaps, and regressors that may run on past them into the future.

    Attributes:
        averaged: Whether each value is the mean of its step's rows.
    """

    values: Floats
    grid: TimeGrid = field(default_factory=TimeGrid)
    regressors: Mapping[str, Floats] = field(default_factory=dict)
    name: str = "the series"
    averaged: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def seen(self) -> Floats:
        """The values that are not gaps."""
        return self.values[~np.isnan(self.values)]

    @property
    def whole(self) -> bool:
        """Whether the values are counts."""
        return bool(self.seen.min() >= 0 and (self.seen % 1 == 0).all())

    @property
    def levels(self) -> bool:
        """Whether the values are levels, such as temperatures, whose total means nothing."""
        return self.averaged or bool(self.seen.min() < 0)

    @property
    def near_zero(self) -> bool:
        """Whether the series is never negative, yet reaches zero or is a small count."""
        return bool(self.seen.min() == 0 or (self.whole and self.seen.min() < 5))

    def head(self, steps: int) -> Self:
        """Return the series as it stood after its first steps."""
        return replace(self, values=self.values[:steps])

    def future_times(self, horizon: int) -> Times:
        """Return the times of the steps to come."""
        return self.grid.times(np.arange(len(self), len(self) + horizon))

    def check_future(self, horizon: int) -> None:
        """Refuse a horizon that is no count of steps, or that the regressors do not reach."""
        check_count(horizon, "The horizon", most=LONGEST_HORIZON)
        for name, column in self.regressors.items():
            if (known := int(np.isfinite(column[len(self) :]).cumprod().sum())) < horizon:
                raise LikelierError(
                    f"The regressor {name!r} is known for {known:,} of the {horizon:,} steps to "
                    "forecast. Give its future values too (in a table: as later rows whose value "
                    "is empty), or shorten the horizon."
                )

    def extended(self, values: Floats, regressors: Mapping[str, Floats], at: int) -> Self:
        """Write newer values and regressors from step ``at`` on; their gaps overwrite nothing."""
        if regressors and set(regressors) != set(self.regressors):
            raise LikelierError(
                f"The model's regressors are {listed(map(repr, self.regressors)) or 'none'}, but "
                f"{listed(map(repr, regressors))} came. Give the same ones as at fitting."
            )
        check_length(at, self.grid)
        columns = {
            name: _overlay(column, regressors.get(name, np.zeros(0)), at)
            for name, column in self.regressors.items()
        }
        return replace(self, values=_overlay(self.values, values, at), regressors=columns).checked()

    def checked(self) -> Self:
        """Refuse a series that no model can take."""
        check_length(len(self), self.grid)
        if not len(self.seen):
            raise LikelierError(f"There are no values in {self.name}: it is empty or all gaps.")
        for name, column in self.regressors.items():
            known = np.isfinite(_overlay(np.full(len(self), np.nan), column[: len(self)], 0))
            if len(column) < len(self) or (~known & ~np.isnan(self.values)).any():
                raise LikelierError(
                    f"The regressor {name!r} has {known.sum():,} values for the {len(self):,} "
                    f"steps of {self.name}. Give it a value at every step."
                )
        return self

    def to_state(self) -> dict[str, Any]:
        """Return the series as strict JSON."""
        state = {"values": self.values, "grid": asdict(self.grid), "regressors": self.regressors}
        return {"name": self.name, **plain(state)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Rebuild a saved series."""
        unit, start, step = (state["grid"][key] for key in ("unit", "start", "step"))
        if unit not in ("number", "microsecond", "weekday", "month", "month end") or step < 1:
            raise ValueError("the time grid is damaged")
        values, grid = numbers(state["values"], "the values"), TimeGrid(unit, int(start), int(step))
        return cls(values, grid, named_columns(state["regressors"]), str(state["name"])).checked()


def check_length(steps: int, grid: TimeGrid) -> None:
    """Refuse a grid that would fill the memory, as one stray date can make it."""
    if steps > MOST_STEPS:
        raise LikelierError(
            f"{steps:,} steps of {grid.span(1)} are over the limit of {MOST_STEPS:,}. Look for a "
            f"stray time, or pass a longer step with {option('every')}."
        )


def check_count(value: object, what: str, *, least: int = 1, most: int) -> None:
    """Refuse anything but a whole number in a range."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise LikelierError(
            f"{what} must be a whole number from {least:,} to {most:,}, but is {value!r}."
        )


def numbers(given: Any, what: str) -> Floats:
    """Copy a list, array or column into a row of floats, with NaN for each gap."""
    try:
        if hasattr(given, "isna"):
            given = given.to_numpy(na_value=np.nan, dtype=object)
        elif np.ma.isMaskedArray(given):
            given = np.ma.filled(given.astype(float), np.nan)
        if np.asarray(given).dtype.kind in "Mmc":
            raise TypeError("they are times or complex")
        values = np.array(given, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise LikelierError(f"Expected numbers for {what}, with NaN for a gap: {error}.") from None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0].copy()
    if values.ndim != 1:
        raise LikelierError(
            f"Expected one row of numbers for {what}, but the shape is {values.shape}. For many "
            "series, give a table with time=, value= and by=."
        )
    if (huge := np.abs(values) > 1e100).any():
        raise LikelierError(
            f"Position {huge.argmax():,} of {what} is {values[huge][0]:g}, but the limit is "
            "1e100 either way. Use NaN for a gap."
        )
    return values


def named_columns(given: Any) -> dict[str, Floats]:
    """Read regressors from a mapping or frame of columns, or an array with a column for each."""
    if given is None:
        return {}
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        columns = {str(name): given[name] for name in getattr(given, "columns", given)}
    else:
        block = np.asarray(given, dtype=object)
        columns = {f"x{at}": row for at, row in enumerate(np.atleast_2d(block.T), 1)}
    return {name: numbers(columns[name], f"the regressor {name!r}") for name in sorted(columns)}


def _overlay(old: Floats, new: Floats, at: int) -> Floats:
    merged = np.full(max(len(old), at + len(new) if len(new) else 0), np.nan)
    merged[: len(old)] = old
    known = np.flatnonzero(~np.isnan(new) & (np.arange(len(new)) >= -at))
    merged[at + known] = new[known]
    return merged
