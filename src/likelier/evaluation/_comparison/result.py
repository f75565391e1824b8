"""The result of comparing two models or two learners."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

from likelier.core import Chart, Figure, Section

from .. import _plot
from .._inputs import Floats
from .._titled import Titled
from . import _text


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Titled):
    """Whether A and B really differ.

    Attributes:
        metric: "error", "log-loss", "auc", "rmse" or "mae".
        error_a: A's measure, as a loss: lower is better, so for the AUC it is 1 − AUC.
        difference: A's error minus B's, so negative when A is better; ``low`` and ``high``
            bound it.
        p_value: Two-sided.
        rows: How many different rows were tested.
    """

    name_a: str
    name_b: str
    error_a: float
    error_b: float
    difference: float
    low: float
    high: float
    statistic: float
    p_value: float
    level: float
    method: str
    rows: int
    _test: str
    metric: str = "error"

    @property
    def score_a(self) -> float:
        """A's measure as it is usually quoted: ``error_a``, or the AUC itself."""
        return 1 - self.error_a if self.metric == "auc" else self.error_a

    @property
    def score_b(self) -> float:
        """B's measure as it is usually quoted: ``error_b``, or the AUC itself."""
        return 1 - self.error_b if self.metric == "auc" else self.error_b

    @property
    def better(self) -> str | None:
        """The name of the better one, or ``None`` if the difference could be chance."""
        if self.p_value >= 1 - self.level or not self.difference:
            return None
        return self.name_a if self.difference < 0 else self.name_b

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON-ready data."""
        return {
            "better": self.better,
            "score_a": self.score_a,
            "score_b": self.score_b,
        } | super().to_dict()

    def plot(self) -> Chart:
        """Draw the difference and its interval."""
        return differences_chart([self])

    def summary(self) -> Section:
        """Give the verdict, then the size of the difference."""
        names, scores, clear = self._names, (self.score_a, self.score_b), self.better is not None
        if self.difference > 0:
            names, scores = names[::-1], scores[::-1]
        borderline, width = (self.low <= 0 <= self.high) == clear, self.high - self.low
        findings = [
            _text.verdict(names, scores, self.metric, clear, self.p_value, self._test, width),
            _text.size(
                self._names,
                self.metric,
                score_difference(self),
                self.level,
                self.method == "bayes",
                borderline,
            ),
            *self._background(),
        ]
        title, caption = (
            f"Difference in {_text.MEASURES[self.metric]}",
            _text.side_caption(self.metric),
        )
        figure = Figure(title, self.plot, caption, lead=True)
        stats = _text.score_stats(names, scores, self.metric, width)
        stats.append(_text.better_stat(self.better, self.level))
        heading = self._title or f"{self.name_a} against {self.name_b}"
        return Section(heading, findings, [figure], self.notes, stats)

    @property
    def _names(self) -> tuple[str, str]:
        return self.name_a, self.name_b

    def _background(self) -> list[str]:
        return []


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModelComparison(Comparison):
    """A :class:`Comparison` of two models on the same test rows."""

    only_a_wrong: int
    only_b_wrong: int
    both_wrong: int

    def _background(self) -> list[str]:
        wrong = self.only_a_wrong, self.only_b_wrong, self.both_wrong
        return [_text.disagreement(self._names, self.rows, *wrong)]


@dataclass(frozen=True)
class Posterior:
    """The chances that A is better by more than ``rope``, that B is, and that neither is."""

    rope: float
    a_better: float
    equivalent: float
    b_better: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearnerComparison(Comparison):
    """A :class:`Comparison` of two learners on the same splits.

    Attributes:
        split: "stratified", "grouped" or "time-ordered".
        training_rows: How many rows a model was trained on, on average.
        fold_differences: The difference on each test set, as repeats by folds.
        posterior: Under the method "bayes", the chances of each outcome.
    """

    split: str
    folds: int
    repeats: int
    training_rows: int
    fold_differences: Floats
    posterior: Posterior | None = None

    def design(self) -> str:
        """Say how the rows were split."""
        return _text.design(self.folds * self.repeats, self.split, self.training_rows)

    def _background(self) -> list[str]:
        if self.posterior is None:
            return [self.design()]
        return [_text.posterior(self._names, self.metric, *astuple(self.posterior)), self.design()]


def score_difference(pair: Comparison) -> tuple[float, float, float]:
    """Return ``score_a`` minus ``score_b``, and the ends of its interval."""
    if pair.metric == "auc":
        return -pair.difference, -pair.high, -pair.low
    return pair.difference, pair.low, pair.high


def differences_chart(pairs: Sequence[Comparison], first: str | None = None) -> Chart:
    """Draw each pair's difference with its interval, with any one contender always ``first``."""
    rows, metric = [], pairs[0].metric
    for pair in pairs:
        (a, b), (value, low, high) = pair._names, score_difference(pair)
        if b == first:
            a, b, value, low, high = b, a, -value, -high, -low
        bounds = {"low": low, "high": high} if low <= high else {"low": None, "high": None}
        rows.append({"name": f"{a} − {b}", "value": value, **bounds})
    return _plot.differences(
        rows, _text.axis_title(metric), ".2~%" if metric == "error" else ",.3~r"
    )
