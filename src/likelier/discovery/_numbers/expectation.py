"""What to expect of a number, given what is seen and what is set."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from likelier.core import Result, Section, Table

from .._data.sample import Floats
from . import _text
from .features import Indicators, Scale
from .mixture import normalised
from .model import JointModel, Predictive

Value = float | str

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_DRAWS = 2_000
# A row is near a value if it is within so many standard deviations, on the column's scale.
_NEAR = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Expectation(Result):
    """A number's distribution under a discovery's model, in the column's own units.

    Attributes:
        column: The number's name.
        low: The lower end of the range that holds ``level`` of such rows. It is the spread of
            single rows, and not the error of the mean.
        high: The upper end.
        quantiles: The values below which 5%, 25%, 50%, 75% and 95% of such rows lie.
        given: What was seen.
        do: What was set.
    """

    column: str
    mean: float
    median: float
    low: float
    high: float
    level: float
    quantiles: Mapping[float, float]
    given: Mapping[str, Value]
    do: Mapping[str, Value]

    def summary(self) -> Section:
        """Show the mean, the range and the quantiles."""
        finding = _text.expected(
            self.column, self.mean, self.low, self.high, self.level, self.given, self.do
        )
        digits = _text.decimals(self.high - self.low)
        rows = [(share, round(value, digits)) for share, value in self.quantiles.items()]
        formats = {"share of rows": ".0%", "lie below": f",.{max(digits, 0)}f"}
        table = Table("Quantiles", list(formats), rows, formats)
        title = f"What to expect of {self.column}"
        stat = _text.mean_stat(self.column, self.mean, self.low, self.high, self.level)
        return Section(title, [finding], [table], self.notes, [stat]).alerts_first()

    def __repr__(self) -> str:
        return f"<Expectation of {self.column}: {self.mean:g}, from {self.low:g} to {self.high:g}>"


def distribution(
    model: JointModel,
    target: str,
    given: Mapping[str, Floats],
    do: Mapping[str, Floats],
    parents: Mapping[str, Sequence[str]],
    rng: np.random.Generator,
) -> Predictive:
    """Give a column's distribution, as one row, by the truncated factorisation (Pearl 2009).

    Only the parents of the columns that are set have to be drawn, each given all before it. So
    without ``do`` the answer is exact. Evidence that an intervention can reach weighs the draws.
    """
    draws, known = _DRAWS if do else 1, dict[str, Floats]()
    log_weights = np.zeros(draws)
    for name in _sequence(given, do, parents):
        if name in do:
            known[name] = do[name]
        elif name not in given:
            known[name] = _drawn(model.predict(name, known, draws), model.codings[name], rng)
        else:
            if any(len(values) > 1 for values in known.values()):
                predictive = model.predict(name, known, draws)
                log_weights += _log_density(predictive, model.codings[name], given[name])
            known[name] = given[name]
    if target in known:
        own = Predictive(np.ones((1, draws)), known[target][None], np.full((1, draws, 1), 1e-9))
    else:
        own = model.predict(target, known, draws)
    shares = (own.shares * normalised(log_weights)[0]).ravel()
    some = shares > 1e-6 * shares.max()
    means, spreads = (part.reshape(-1, 1, 1)[some] for part in own[1:])
    return Predictive(shares[some, None] / shares[some].sum(), means, spreads)


def quantiles(predictive: Predictive, scale: Scale, shares: Sequence[float]) -> list[float]:
    """Invert the distribution function of one row, by bisection."""
    from scipy.special import ndtr

    weights, means, spreads = (part.ravel() for part in predictive)
    low, high = np.repeat(scale.encode(np.array([scale.low, scale.high])), len(shares), axis=1)
    for _ in range(30):
        middle = (low + high) / 2
        below = ndtr((middle[:, None] - means) / spreads) @ weights < shares
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    ends = scale.decode(high)
    return [float(end) for end in (ends.round() + 0.0 if scale.whole else ends)]


def rows_near(model: JointModel, values: Mapping[str, Floats]) -> float:
    """Estimate how many of the table's rows have these labels, and about these numbers."""
    from scipy.special import ndtr

    rows, known = float(model.rows), dict[str, Floats]()
    for name in (name for name in model.codings if name in values):
        own, value = model.predict(name, known, 1), values[name]
        if isinstance(model.codings[name], Indicators):
            rows *= float((own.probabilities() * value).sum())
        else:
            below, above = (
                ndtr((value + way - own.means) / own.spreads) for way in (-_NEAR, _NEAR)
            )
            rows *= float(own.shares[:, 0] @ (above - below)[:, 0, 0])
        known[name] = value
    return rows


def ancestors(names: Collection[str], parents: Mapping[str, Sequence[str]]) -> set[str]:
    """Find some columns' ancestors, themselves included."""
    found, pending = set(names), list(names)
    while pending:
        fresh = set(parents[pending.pop()]) - found
        found |= fresh
        pending += fresh
    return found


def _sequence(
    given: Mapping[str, Floats], do: Mapping[str, Floats], parents: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    """Order the columns so that each one that is set follows its parents, and no descendant."""
    drawn = {parent for name in do for parent in parents[name]} - {*given, *do}
    # Evidence comes as early as it may, so that the draws heed it.
    waiting = [name for group in (given, drawn) for name in parents if name in group]
    treated = [name for name in TopologicalSorter(parents).static_order() if name in do]
    for at, name in enumerate(treated):
        free = [n for n in waiting if ancestors([n], parents).isdisjoint(treated[at:])]
        yield from (*free, name)
        waiting = [n for n in waiting if n not in free]
    yield from waiting


def _drawn(predictive: Predictive, coding: Scale | Indicators, rng: np.random.Generator) -> Floats:
    """Draw a column's features for each row, with one draw in each stratum of chance."""
    from scipy.special import ndtri

    rows = predictive.shares.shape[1]
    first, second = ((rng.permutation(rows) + 0.5) / rows for _ in range(2))
    shares = predictive.probabilities().T if isinstance(coding, Indicators) else predictive.shares
    picks = (shares.cumsum(axis=0)[:-1] < first).sum(axis=0)
    if isinstance(coding, Indicators):
        return coding.encode(picks.astype(float))
    own = picks, np.arange(rows)
    return np.asarray(predictive.means[own] + predictive.spreads[own] * ndtri(second)[:, None])


def _log_density(predictive: Predictive, coding: Scale | Indicators, value: Floats) -> Floats:
    if isinstance(coding, Indicators):
        return np.asarray(np.log(predictive.probabilities() @ value[0]))
    shares, means, spreads = predictive
    logs = -(((value - means) / spreads) ** 2) / 2 - np.log(spreads)
    return normalised(logs[:, :, 0] + np.log(shares.clip(1e-300)))[1]
