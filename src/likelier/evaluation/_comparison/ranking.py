"""The result of comparing several models or learners on one data set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from likelier.core import (
    Block,
    Chart,
    Figure,
    Section,
    Table,
    capital,
)

from .._titled import Titled
from . import _text
from .result import Comparison, LearnerComparison, differences_chart, score_difference
from .significance import holm


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Titled):
    """Several contenders in order, with every pair tested.

    Attributes:
        errors: Each contender's measure as a loss, the lowest first; for the AUC, 1 − AUC.
        pairs: Each pair's own comparison, not corrected for there being many.
        adjusted_p_values: The pairs' p-values after Holm's correction.
        best: The contender of lowest error, and those not shown to be worse than it.
    """

    errors: dict[str, float]
    best: tuple[str, ...]
    pairs: tuple[Comparison, ...]
    adjusted_p_values: tuple[float, ...]
    level: float
    method: str
    metric: str = "error"

    def plot(self) -> Chart:
        """Draw each pair's difference with its own interval."""
        return differences_chart(self.pairs)

    def summary(self) -> Section:
        """Name the best, and those that it cannot be told from."""
        first, (leader, *rivals) = self.pairs[0], self.best
        beaten = [name for name in self.errors if name not in self.best]
        scores = {name: 1 - x if self.metric == "auc" else x for name, x in self.errors.items()}
        width = first.high - first.low
        findings: list[str] = [_text.leader(leader, self.metric, scores[leader], width)]
        if beaten:
            findings.append(_text.beaten(leader, beaten))
        if rivals:
            findings.append(_text.rivals(leader, rivals))
        method: list[str] = [_text.joint_confidence(self.level, first._test, len(self.pairs))]
        if isinstance(first, LearnerComparison):
            method.append(first.design())
        spec, measure = _text.number_format(self.metric, width), _text.MEASURES[self.metric]
        draw = partial(differences_chart, [x for x in self.pairs if leader in x._names], leader)
        caption = _text.leader_caption(leader, self.metric)
        blocks: list[Block] = [
            Figure(f"{leader} against each of the others", draw, caption, lead=True),
            Table(
                "Ranking",
                ["Name", capital(measure), "Could be the best"],
                [(name, score, name in self.best) for name, score in scores.items()],
                {capital(measure): spec},
                lead=True,
            ),
            Section("How they were compared", method, self._pair_blocks(spec)),
        ]
        stats = _text.score_stats([leader], [scores[leader]], self.metric, width)
        stats.append(_text.contenders_stat(len(self.best), len(self.errors)))
        return Section(self._title or "Which is best", findings, blocks, self.notes, stats)

    def _pair_blocks(self, spec: str) -> list[Block]:
        pairs = [
            (pair.name_a, pair.name_b, *score_difference(pair), pair.p_value, adjusted)
            for pair, adjusted in zip(self.pairs, self.adjusted_p_values, strict=True)
        ]
        measure, caption = _text.MEASURES[self.metric], _text.pairs_caption(self.metric)
        columns = ["First", "Second", "Difference", "Low", "High", "p", "Holm's p"]
        formats = dict.fromkeys(columns[2:5], spec) | dict.fromkeys(columns[5:], ".2g")
        return [
            Table("Pairs", columns, pairs, formats, caption),
            Figure(f"Differences in {measure}", self.plot, caption),
        ]


def rank(pairs: Sequence[Comparison], notes: Sequence[str]) -> Ranking:
    """Correct the tests of all pairs for their number, and find the contenders for first place."""
    errors = {pair.name_a: pair.error_a for pair in pairs}
    errors |= {pair.name_b: pair.error_b for pair in pairs}
    order = sorted(errors, key=lambda name: (errors[name], name))
    adjusted, level = holm([pair.p_value for pair in pairs]).tolist(), pairs[0].level
    clear = [{x.name_a, x.name_b} for x, p in zip(pairs, adjusted, strict=True) if p < 1 - level]
    return Ranking(
        errors={name: errors[name] for name in order},
        best=tuple(name for name in order if {order[0], name} not in clear),
        pairs=tuple(pairs),
        adjusted_p_values=tuple(adjusted),
        level=level,
        method=pairs[0].method,
        metric=pairs[0].metric,
        notes=tuple(notes),
    )
