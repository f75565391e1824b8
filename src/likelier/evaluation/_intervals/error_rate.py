"""An error bar on an error rate."""

import math
from dataclasses import dataclass
from typing import Literal

from likelier.core import (
    Chart,
    Figure,
    LikelierError,
    Result,
    Section,
    check_fraction,
    choose,
)

from .._inputs import error_counts, pair_of
from . import _text
from .binomial import JEFFREYS, METHODS, rate_bounds
from .error_distribution import error_distribution


@dataclass(frozen=True, eq=False, repr=False)
class ErrorInterval(Result):
    """A sample error, and the range in which the true error lies.

    Attributes:
        estimate: The sample error, ``errors / rows``.
        low: The lower bound; 0 if only the upper one was asked for.
        high: The upper bound; 1 if only the lower one was asked for.
        effective_rows: How many independent rows the bounds rest on: ``rows``, or fewer for a
            cross-validated error.
    """

    errors: int
    rows: int
    estimate: float
    low: float
    high: float
    level: float
    method: str
    side: str
    effective_rows: float
    _forkable = True

    def sentence(self, subject: str = "The error") -> str:
        """State the result in words that can be quoted."""
        counts, bounds = (self.errors, self.rows), (self.low, self.high)
        widened = self.effective_rows < self.rows
        return _text.error_rate(
            subject, *counts, bounds, self.level, self.method, self.side, widened
        )

    def plot(self) -> Chart:
        """Draw the errors that other test sets would give, were the estimate the true error."""
        return error_distribution(self.estimate, self.rows).plot()

    def summary(self) -> Section:
        """State the interval."""
        caption = "Errors on other test sets of this size, if the true error equals the estimate."
        figure = Figure("Distribution of errors", self.plot, caption, lead=True)
        return Section("Error rate", [self.sentence()], [figure], self.notes)


def error_interval(
    errors: int,
    rows: int,
    *,
    level: float = 0.95,
    method: Literal["wilson", "exact", "normal", "bayes"] = "wilson",
    side: Literal["both", "upper", "lower"] = "both",
    prior: tuple[float, float] | None = None,
) -> ErrorInterval:
    """Bound a model's true error from its errors on independent test rows.

    Args:
        errors: How many rows the model got wrong.
        rows: How many it was tested on.
        level: The confidence.
        method: Wilson's (1927) score interval covers at its level on average. The "exact" one
            (Clopper and Pearson 1934) never covers less. "normal" is the textbook
            approximation, and "bayes" the central interval of the beta posterior.
        side: "upper" or "lower" spends all of the risk on that one bound.
        prior: For "bayes", the errors and the right answers that earlier knowledge is worth.
            The default is Jeffreys' prior, (0.5, 0.5).

    Example:
        >>> interval = error_interval(12, 40)
        >>> interval.estimate, round(interval.low, 4), round(interval.high, 4)
        (0.3, 0.1807, 0.4543)
    """
    errors, rows = error_counts(errors, rows)
    check_fraction(level, "The level")
    how, sides = choose(method, METHODS, "method"), choose(side, ("both", "upper", "lower"), "side")
    if prior is not None:
        _check_prior(prior, how)
    tail = (1 - level) / 2 if sides == "both" else 1 - level
    low, high = rate_bounds(errors, rows, tail, how, JEFFREYS if prior is None else prior)
    low, high = (0.0 if sides == "upper" else low), (1.0 if sides == "lower" else high)
    notes = normal_caveats(errors, rows) if how == "normal" else ()
    return ErrorInterval(
        errors, rows, errors / rows, low, high, level, how, sides, rows, notes=notes
    )


def normal_caveats(errors: int, rows: int) -> tuple[str, ...]:
    """Note where the normal approximation's conditions fail."""
    variance = errors * (rows - errors) / rows
    return () if rows >= 30 and variance >= 5 else (_text.too_few_for_normal(rows, variance),)


def _check_prior(prior: tuple[float, float], method: str) -> None:
    if method != "bayes":
        raise LikelierError(f"The method {method!r} takes no prior. Choose the method 'bayes'.")
    if not all(0 < count < math.inf for count in pair_of(prior, "numbers as the prior")):
        raise LikelierError(
            f"The prior must be two positive numbers, errors and right answers, not {prior}."
        )
