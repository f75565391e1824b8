"""An estimated effect, and what it says of itself."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from likelier.core import Block, Figure, Result, Section, Stat, Table, plain

from . import _plot, _text
from ._analysis import Contrast
from ._diagnostics import Balance
from ._text import Wording

_MOST_STATS = 4


@dataclass(frozen=True)
class Alternative:
    """One reading of a graph that leaves directions open.

    Attributes:
        adjust: The columns that it calls for; ``None`` if in it the outcome causes the treatment.
        assumes: The arrows ``(cause, effect)`` that it takes for granted.
        earlier: Columns outside the graph's set that it takes to come before the treatment.
        contrasts: The effects under it.
    """

    adjust: tuple[str, ...] | None
    assumes: tuple[tuple[str, str], ...] = ()
    earlier: tuple[str, ...] = ()
    contrasts: tuple[Contrast, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Effect(Result):
    """What a treatment does to an outcome, on average.

    ``estimate``, ``low``, ``high``, ``unadjusted`` and the robustness values are those of the
    first contrast, which is the only one unless the treatment has more than two labels.

    Attributes:
        reference: The treatment that others are compared with; ``None`` for a number, whose
            effect is per unit.
        event: The label whose rate is the outcome; ``None`` if the outcome is a number.
        rows: How many rows had a treatment and an outcome.
        adjust: The columns adjusted for; with alternatives, those of the first.
        contrasts: The effect of each treatment but the reference.
        groups: The same for each value of ``by``.
        heterogeneity: For each contrast, the p-value of the hypothesis that its groups' effects
            are equal.
        alternatives: If the graph leaves the adjustment open, each possibility.
        overlap: The share of rows that could have had either treatment; for a number, the share
            of its variance that the adjusted columns leave.
        balance: How each adjusted column goes with the treatment, before and after adjusting.
        robustness: The share of the unexplained variance, of both the treatment and the outcome,
            that a hidden common cause must explain to account for the whole estimate.
        interval_robustness: The same, to bring the interval to zero.
    """

    treatment: str
    outcome: str
    reference: str | None
    event: str | None
    among: str
    level: float
    rows: int
    adjust: tuple[str, ...]
    contrasts: tuple[Contrast, ...]
    by: str | None
    groups: tuple[Contrast, ...]
    heterogeneity: tuple[float, ...]
    alternatives: tuple[Alternative, ...]
    overlap: float
    balance: tuple[Balance, ...]
    robustness: float
    interval_robustness: float
    _source: str
    _file: str
    _propensities: Sequence[Sequence[float]]

    @property
    def estimate(self) -> float:
        """The average effect; NaN if the alternatives disagree."""
        return self.contrasts[0].estimate

    @property
    def low(self) -> float:
        """The interval's lower end; with alternatives, the lowest."""
        return self.contrasts[0].low

    @property
    def high(self) -> float:
        """The interval's upper end; with alternatives, the highest."""
        return self.contrasts[0].high

    @property
    def standard_error(self) -> float:
        """The estimate's standard error."""
        return self.contrasts[0].standard_error

    @property
    def unadjusted(self) -> float:
        """The plain difference of means, or the plain slope."""
        return self.contrasts[0].unadjusted

    def plot(self) -> Any:
        """Draw each estimate with its interval, beside the unadjusted one."""
        return _plot.intervals(list(self._intervals()), self._wording.axis, self._wording.scale)

    def summary(self) -> Section:
        """Give the effect, what it assumes, and then the checks."""
        words = self._wording
        blocks: list[Block] = [Figure("The effect", self.plot, words.intervals_caption, lead=True)]
        if len(self.contrasts) > 1:
            blocks.append(self._table("Each treatment", self.contrasts))
        if self.groups:
            blocks.append(self._table(f"The effect by {self.by}", self.groups))
        if self.alternatives:
            blocks.append(self._alternatives_table())
        if checks := self._checks():
            blocks.append(checks)
        title = f"The effect of {self.treatment} on {self.outcome} in {self._file}"
        findings, stats = list(self._findings()), list(self._stats())
        return Section(title, findings, blocks, self.notes, stats).alerts_first()

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON-ready data, with the first contrast's at the top."""
        names = ("estimate", "low", "high", "standard_error", "unadjusted")
        return {name: plain(getattr(self, name)) for name in names} | super().to_dict()

    @property
    def _wording(self) -> Wording:
        return Wording(
            self.treatment, self.outcome, self.reference, self.event, self.among, self.level
        )

    def _stats(self) -> Iterator[Stat]:
        yield from map(self._wording.effect_stat, self.contrasts[:_MOST_STATS])
        if len(self.contrasts) == 1 and (self.adjust or self.alternatives):
            yield self._wording.unadjusted_stat(self.contrasts[0], self.rows)

    def _findings(self) -> Iterator[str]:
        words = self._wording
        for at, contrast in enumerate(self.contrasts):
            if math.isnan(contrast.estimate):
                estimates = [way.contrasts[at].estimate for way in self.alternatives]
                yield _text.effect_range(words, contrast, min(estimates), max(estimates))
            else:
                yield _text.effect(words, contrast)
        if math.isnan(self.estimate):
            ends = {end for way in self.alternatives for arrow in way.assumes for end in arrow}
            ends.update(name for way in self.alternatives for name in way.earlier)
            yield _text.what_would_settle(self.treatment, sorted(ends - {self.treatment}))
            return
        yield _text.assumption(self.treatment, self.outcome, self.adjust, self._source)
        for contrast, p_value in zip(self.contrasts, self.heterogeneity, strict=False):
            groups = [
                g for g in self.groups if g.arm == contrast.arm and not math.isnan(g.estimate)
            ]
            if len(groups) > 1:
                yield _text.by_group(words, str(self.by), groups, p_value)

    def _checks(self) -> Section | None:
        findings, blocks = [], list[Block]()
        if self.interval_robustness > 0 and not math.isnan(self.estimate):
            strongest = max(self.balance, key=lambda b: b.treatment * b.outcome, default=None)
            arm = self.contrasts[0].arm if len(self.contrasts) > 1 else None
            shares = self.robustness, self.interval_robustness
            findings.append(_text.robustness(self._wording, arm, *shares, strongest))
        if self.reference is not None and self._propensities:
            arms = [self.reference, *(str(contrast.arm) for contrast in self.contrasts)]
            draw = partial(_plot.overlap, self._propensities, arms, self.treatment)
            blocks.append(Figure("Overlap", draw, _text.OVERLAP_CAPTION))
        if self.balance:
            blocks.append(self._balance_table())
        return Section("How far to trust it", findings, blocks) if findings or blocks else None

    def _intervals(self) -> Iterator[tuple[str, str, float, float, float]]:
        """Yield each line of the chart: its label, its kind, the estimate and the interval."""
        for at, own in enumerate(self.contrasts):
            prefix = f"{own.arm}: " if len(self.contrasts) > 1 else ""
            lines = [
                (_text.assumed(way.assumes, way.earlier), way.contrasts[at])
                for way in self.alternatives
            ]
            lines = lines or [("all rows" if self.groups else "estimate", own)]
            lines += [(f"{self.by}: {g.group}", g) for g in self.groups if g.arm == own.arm]
            for label, line in lines:
                yield prefix + label, "adjusted", line.estimate, line.low, line.high
            if self.adjust or self.alternatives:
                interval = own.unadjusted, own.unadjusted_low, own.unadjusted_high
                yield f"{prefix}unadjusted", "unadjusted", *interval

    def _shown(self, found: Contrast, *more: float) -> list[float]:
        return [self._wording.scale * x for x in (found.estimate, found.low, found.high, *more)]

    def _table(self, title: str, contrasts: Sequence[Contrast]) -> Table:
        keys = {"arm": self.treatment} if len(self.contrasts) > 1 else {}
        keys |= {"group": str(self.by)} if contrasts[0].group is not None else {}
        figures = ("effect", "low", "high", "unadjusted")
        rows = [
            [*(getattr(c, key) for key in keys), c.rows, *self._shown(c, c.unadjusted)]
            for c in contrasts
        ]
        formats = dict.fromkeys(figures, self._wording.cell_format(self.contrasts[0]))
        return Table(
            title + self._wording.unit,
            [*keys.values(), "rows averaged over", *figures],
            rows,
            formats,
            self._wording.axis,
            lead=True,
        )

    def _alternatives_table(self) -> Table:
        words, several = self._wording, len(self.contrasts) > 1
        rows = []
        for way in self.alternatives:
            reading = _text.assumed(way.assumes, way.earlier), _text.adjusted(way.adjust)
            rows += [[*reading, *[c.arm] * several, *self._shown(c)] for c in way.contrasts]
        columns = ["if", "adjusted for", *["treatment"] * several, "effect", "low", "high"]
        formats = dict.fromkeys(columns[-3:], words.cell_format(self.alternatives[0].contrasts[0]))
        title = f"Each reading of the graph{words.unit}"
        return Table(title, columns, rows, formats, words.axis, lead=True)

    def _balance_table(self) -> Table:
        columns = ("column", "imbalance before", "after", "explains of treatment", "of outcome")
        rows = [[b.column, b.before, b.after, b.treatment, b.outcome] for b in self.balance]
        formats = dict(zip(columns[1:], (".2f", ".2f", ".1%", ".1%"), strict=True))
        return Table("Balance", columns, rows, formats, self._wording.balance_caption)
