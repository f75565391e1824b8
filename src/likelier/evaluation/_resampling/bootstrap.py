"""The interval, bias and variance of any statistic, by resampling rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import special

from likelier.core import (
    Chart,
    Figure,
    LikelierError,
    Result,
    Section,
    check_fraction,
    choose,
    step,
)

from .. import _plot
from .._inputs import ColumnLike, Floats, Indices, as_series, generator, row_count, whole
from . import _text
from .task import row_total, take, tie_codes

_MOST_JACKKNIFE_BLOCKS = 200


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Result):
    """A statistic, with how far it would move on other samples.

    Attributes:
        bias: The mean over resamples minus the estimate.
        variance: The variance over resamples; ``standard_error`` is its root.
        resamples: How many resamples gave a number.
    """

    name: str
    estimate: float
    low: float
    high: float
    bias: float
    variance: float
    standard_error: float
    level: float
    method: str
    resamples: int
    _values: Floats

    def plot(self) -> Chart:
        """Draw the statistic's values over the resamples, and the interval."""
        counts, edges = np.histogram(self._values, bins=40)
        return _plot.histogram(counts.tolist(), edges.tolist(), (self.low, self.high))

    def summary(self) -> Section:
        """State the interval, the bias and the standard error."""
        interval = self.estimate, self.low, self.high, self.level
        findings = [
            _text.bootstrap_interval(self.name, *interval, self.method, self.resamples),
            _text.bootstrap_moments(self.bias, self.standard_error),
        ]
        figure = Figure("Values over the resamples", self.plot, "The lines mark the interval.")
        return Section("Bootstrap", findings, [figure], self.notes)


def bootstrap(
    statistic: Callable[..., Any],
    *columns: ColumnLike,
    groups: ColumnLike = None,
    method: Literal["bca", "percentile"] = "bca",
    resamples: int = 2000,
    level: float = 0.95,
    seed: int = 0,
) -> Bootstrap:
    """Give any metric or estimator an interval, a bias and a variance.

    Args:
        statistic: A function of the columns that returns one number, such as ``f1_score``.
        columns: Its arguments, with one entry per row. Rows are resampled whole.
        groups: A label per row. Groups are then resampled whole.
        method: "bca" (Efron 1987) corrects the "percentile" interval for bias and skew.
        resamples: How many to draw.
        level: The confidence.
        seed: The same seed gives the same answer.

    Example:
        >>> import numpy as np
        >>> found = bootstrap(np.var, np.arange(20.0))
        >>> found.estimate, found.low < found.estimate < found.high, found.bias < 0
        (33.25, True, True)
    """
    check_fraction(level, "The level")
    how, rng = choose(method, ("bca", "percentile"), "method"), generator(seed)
    resamples = whole(resamples, "The number of resamples", least=20)
    data, members = _read(columns, groups)

    def value(units: Indices) -> float:
        rows = units if members is None else np.concatenate([members[unit] for unit in units])
        try:
            return float(statistic(*(take(column, rows) for column in data)))
        except (ValueError, ZeroDivisionError):  # As a metric does on a resample of one class.
            return math.nan

    estimate = _estimate(statistic, data)
    count = row_total(data[0], "column 1") if members is None else len(members)
    if count < 2:
        raise LikelierError("Resampling needs at least two rows, or two groups.")
    values = np.empty(resamples)
    with step("Resampling", resamples) as advance:
        for at in range(resamples):
            values[at] = value(rng.integers(count, size=count))
            advance()
    values, notes = _usable(values)
    tails = np.array([1 - level, 1 + level]) / 2
    if how == "bca":
        tails = _bca(tails, values, estimate, _jackknife(value, rng.permutation(count)))
    low, high = np.quantile(values, tails).tolist()
    name, variance = getattr(statistic, "__name__", ""), float(values.var(ddof=1))
    return Bootstrap(
        name=name if name.isidentifier() else "statistic",
        estimate=estimate,
        low=low,
        high=high,
        bias=float(values.mean() - estimate),
        variance=variance,
        standard_error=math.sqrt(variance),
        level=level,
        method=how,
        resamples=len(values),
        _values=values,
        notes=notes,
    )


def _read(
    columns: Sequence[ColumnLike], groups: ColumnLike
) -> tuple[list[Any], list[Indices] | None]:
    """Return the columns, and the rows of each group if there are groups."""
    if not columns:
        raise LikelierError("Give the statistic's columns too: bootstrap(f1_score, truth, guess).")
    data = [np.asarray(x) if isinstance(x, list | tuple | range) else x for x in columns]
    sizes = {f"column {at}": row_total(x, f"column {at}") for at, x in enumerate(data, 1)}
    if groups is None:
        row_count(sizes)
        return data, None
    codes = tie_codes(as_series(groups, "groups"), "groups")
    row_count(sizes | {"groups": len(codes)})
    return data, np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _estimate(statistic: Callable[..., Any], data: Sequence[Any]) -> float:
    try:
        estimate = float(statistic(*data))
    except (TypeError, ValueError, ZeroDivisionError) as error:
        raise LikelierError(f"The statistic must give one number, but failed: {error}") from error
    if not math.isfinite(estimate):
        raise LikelierError(f"The statistic of all rows is {estimate}. Are there gaps in the data?")
    return estimate


def _usable(values: Floats) -> tuple[Floats, tuple[str, ...]]:
    usable = values[np.isfinite(values)]
    if (lost := len(values) - len(usable)) > len(usable):
        raise LikelierError(
            f"The statistic is undefined on {lost:,} of the resamples, which is most of them. "
            "Give more rows."
        )
    notes = [_text.undefined_resamples(lost)] if lost else []
    if usable.min() == usable.max():
        notes.append(_text.constant_resamples())
    return usable, tuple(notes)


def _jackknife(value: Callable[[Indices], float], shuffled: Indices) -> Floats:
    """Leave out each unit in turn; of many units, each block, so that the cost stays linear."""
    blocks = np.array_split(shuffled, min(len(shuffled), _MOST_JACKKNIFE_BLOCKS))
    values = np.array([value(np.delete(np.arange(len(shuffled)), block)) for block in blocks])
    return np.asarray(values[np.isfinite(values)])


def _bca(tails: Floats, values: Floats, estimate: float, jackknife: Floats) -> Floats:
    """Move the quantiles by Efron's bias correction z0 and acceleration a."""
    below = (np.mean(values < estimate) + np.mean(values <= estimate)) / 2
    z0 = special.ndtri(np.clip(below, 0.5 / len(values), 1 - 0.5 / len(values)))
    influence = jackknife.mean() - jackknife if len(jackknife) else jackknife
    spread = np.sum(influence**2)
    a = np.sum(influence**3) / (6 * spread**1.5) if spread else 0.0
    z = z0 + special.ndtri(tails)
    return np.asarray(special.ndtr(z0 + z / np.maximum(1 - a * z, 1e-9)))
