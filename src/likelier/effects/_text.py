"""The English of effects: findings and notes, from plain facts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from likelier.core import (
    Stat,
    alert,
    counted,
    headline,
    in_command,
    listed,
    option,
    percent,
    rounded,
    sentence,
)

if TYPE_CHECKING:
    from ._analysis import Contrast
    from ._diagnostics import Balance

OVERLAP_CAPTION = (
    "Each row's modelled chance of being treated, from the columns adjusted for. Where the rows "
    "all had one treatment, the effect is extrapolated."
)
_SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Wording:
    """The names and units in which one effect is told."""

    treatment: str
    outcome: str
    reference: str | None
    event: str | None
    among: str
    level: float

    @property
    def target(self) -> str:
        return self.outcome if self.event is None else f"the rate of {self.outcome} = {self.event}"

    @property
    def axis(self) -> str:
        per = (
            f"per unit of {self.treatment}"
            if self.reference is None
            else f"against {self.treatment} = {self.reference}"
        )
        return f"Change in {self.target}, {per}{self.unit}"

    @property
    def unit(self) -> str:
        return "" if self.event is None else ", in percentage points"

    @property
    def interval_name(self) -> str:
        return f"{100 * self.level:g}% interval"

    @property
    def intervals_caption(self) -> str:
        return (
            f"Each line is a {self.interval_name}. It allows for chance, but not for hidden causes."
        )

    @property
    def balance_caption(self) -> str:
        measure = (
            f"the column's correlation with {self.treatment}"
            if self.reference is None
            else "the difference between the treatments' means, in standard deviations"
        )
        return (
            f"Imbalance is {measure}; under 0.1 is good. The shares are of the variance that the "
            "other columns leave unexplained, in a linear model."
        )

    def cause(self, arm: str | None) -> str:
        if arm is None:
            return f"each further unit of {self.treatment}"
        return f"{self.treatment} = {arm} instead of {self.reference}"

    def population(self, rows: int, arm: str | None) -> str:
        return {
            "all": f"Averaged over all {rows:,} rows",
            "treated": f"Averaged over the {rows:,} rows with {self.treatment} = {arm}",
            "overlap": f"Averaged over the {rows:,} rows that could have had either treatment",
        }[self.among]

    @property
    def scale(self) -> int:
        """What an effect is multiplied by to be shown: a rate's is in percentage points."""
        return 1 if self.event is None else 100

    def places(self, like: "Contrast") -> int:
        """Round to a place that is at most a third of the interval's half width."""
        half = (like.high - like.low) / 2 * self.scale
        return min(max(-math.floor(math.log10(half / 3)), 0), 12) if half > 0 else 2

    def cell_format(self, like: "Contrast") -> str:
        return f"z,.{self.places(like)}f"

    def number(self, value: float, like: "Contrast") -> str:
        return format(value * self.scale, self.cell_format(like))

    def amount(self, value: float, like: "Contrast") -> str:
        return self.number(value, like) + ("" if self.event is None else " percentage points")

    def interval(self, low: float, high: float, like: "Contrast") -> str:
        return f"{self.interval_name} {self.number(low, like)} to {self.number(high, like)}"

    def effect_stat(self, found: "Contrast") -> Stat:
        points = "" if self.event is None else " points"
        label = f"Effect of {self.cause(found.arm)}"
        if math.isnan(found.estimate):
            span = f"{self.number(found.low, found)} to {self.number(found.high, found)}{points}"
            return Stat(label, span, f"modelled; spans each reading's {self.interval_name}")
        interval = self.interval(found.low, found.high, found)
        return Stat(label, self.number(found.estimate, found) + points, f"modelled; {interval}")

    def unadjusted_stat(self, found: "Contrast", rows: int) -> Stat:
        value = self.number(found.unadjusted, found) + ("" if self.event is None else " points")
        what = "slope" if self.reference is None else "difference"
        return Stat("Unadjusted", value, f"the plain {what}, measured in {rows:,} rows")


@headline
def effect(words: Wording, found: "Contrast") -> str:
    start = f"{words.population(found.rows, found.arm)}, {words.cause(found.arm)}"
    if found.low <= 0 <= found.high:
        return (
            f"{start} may raise or lower {words.target}: the estimate is "
            f"{words.amount(found.estimate, found)} "
            f"({words.interval(found.low, found.high, found)})."
        )
    low, high = sorted((abs(found.low), abs(found.high)))
    interval = words.interval(low, high, found)
    rates = ""
    if words.event is not None and found.baseline is not None:
        before, after = (
            percent(min(max(rate, 0), 1), words.places(found))
            for rate in (found.baseline, found.baseline + found.estimate)
        )
        rates = f", from a modelled {before} to {after}"
    return (
        f"{start} {'raises' if found.estimate > 0 else 'lowers'} {words.target} by an estimated "
        f"{words.amount(abs(found.estimate), found)} ({interval}){rates}."
    )


@headline
def effect_range(words: Wording, found: "Contrast", least: float, most: float) -> str:
    return (
        f"The graph does not settle what {words.cause(found.arm)} does to {words.target}. Its "
        f"readings give estimates from {words.number(least, found)} to {words.amount(most, found)}."
    )


@sentence
def what_would_settle(treatment: str, columns: Sequence[str]) -> str:
    tiers = "--tier" if in_command() else "knowledge=lk.Knowledge(tiers=...)"
    return (
        f"To settle it, say whether {listed(columns, most=6)} came before or after {treatment}: "
        f"with {tiers}, by directing those edges in a graph, or by naming the common causes with "
        f"{option('adjust')}."
    )


@sentence
def assumption(treatment: str, outcome: str, adjust: Sequence[str], source: str) -> str:
    why = {
        "named": "",
        "graph": ", as the graph calls for",
        "learned": ", as a graph learned from the rows calls for",
    }[source]
    if not adjust:
        return (
            f"Nothing is adjusted for{why}. This assumes that {treatment} and {outcome} have no "
            f"common cause, as when {treatment} is given by lot."
        )
    return (
        f"It is adjusted for {listed(adjust, most=12)}{why}, so that like is compared with like. "
        f"It is a cause only if {treatment} and {outcome} have no other common cause, and nothing "
        f"adjusted for is a consequence of {treatment}. The rows cannot confirm that."
    )


@sentence
def by_group(words: Wording, by: str, groups: Sequence["Contrast"], p_value: float) -> str:
    least, *_, most = sorted(groups, key=lambda group: group.estimate)
    of = "" if least.arm is None else f" of {words.treatment} = {least.arm}"
    p = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
    if p_value >= _SIGNIFICANCE:
        return f"The effect{of} differs by {by} no more than chance would explain ({p})."
    return (
        f"The effect{of} differs by {by} ({p}): from {words.amount(least.estimate, least)} for "
        f"{least.group} to {words.number(most.estimate, most)} for {most.group}."
    )


@sentence
def robustness(
    words: Wording, arm: str | None, whole: float, interval: float, strongest: "Balance | None"
) -> str:
    which = "this effect" if arm is None else f"the effect of {words.treatment} = {arm}"
    measured = ""
    if strongest is not None:
        measured = (
            f" For comparison, {strongest.column} explains {percent(strongest.treatment)} of the "
            f"one and {percent(strongest.outcome)} of the other."
        )
    return (
        f"To account for all of {which}, a hidden common cause would have to explain "
        f"{percent(whole)} of the variance still unexplained in both {words.treatment} and "
        f"{words.outcome}; {percent(interval)} would bring the interval to zero.{measured}"
    )


def required(cause: str, effect: str) -> str:
    if in_command():
        return option("require", [cause, effect])
    return f"knowledge=lk.Knowledge(required=[({cause!r}, {effect!r})])"


def assumed(arrows: Sequence[tuple[str, str]], earlier: Sequence[str]) -> str:
    parts = [f"{a} --> {b}" for a, b in arrows]
    parts += [f"{listed(earlier, most=3)} came first"] if earlier else []
    return ", ".join(parts) or "as drawn"


def adjusted(columns: Sequence[str] | None) -> str:
    return "(the outcome comes first)" if columns is None else listed(columns, most=5) or "nothing"


@alert
def adjusts_for_consequence(treatment: str, columns: Sequence[str]) -> str:
    verb, them = ("is a consequence", "it") if len(columns) == 1 else ("are consequences", "them")
    return (
        f"In the graph, {listed(columns, most=6)} {verb} of {treatment}. Adjusting for {them} can "
        f"hide part of the effect, or make one up. Leave {them} out of {option('adjust')}."
    )


@alert
def back_door_open(treatment: str, outcome: str) -> str:
    return (
        f"In the graph, these columns leave a back-door path open between {treatment} and "
        f"{outcome}, so the estimate is confounded. Without {option('adjust')}, the graph chooses."
    )


@sentence
def no_path(treatment: str, outcome: str) -> str:
    return (
        f"The graph has no path from {treatment} to {outcome}. A graph can miss a weak link, so "
        "the effect was estimated as if it had that arrow."
    )


@sentence
def unmeasured(nodes: Sequence[str]) -> str:
    return f"Taken as unmeasured, since the table has no such column: {listed(nodes, most=8)}."


@alert
def unsure_arrows(arrows: Sequence[tuple[str, str, float]]) -> str:
    shown = listed((f"{a} --> {b} is in {percent(share)}" for a, b, share in arrows), most=4)
    return (
        f"The choice of columns rests on arrows that most resamples lack: {shown}. If you know "
        f"the common causes, name them with {option('adjust')}."
    )


@sentence
def missed_causes(outcome: str, columns: Sequence[str], *, known: bool) -> str:
    then = "so they are adjusted for too" if known else "so one reading adjusts for them too"
    return (
        f"The graph may miss a weak or curved cause: the columns that it leaves out "
        f"({listed(columns, most=6)}) help to predict {outcome}, {then}."
    )


@alert
def weak_overlap(treatment: str, lacking: float, among: str) -> str:
    fix = f" {option('among', 'overlap')} leaves such rows out." if among == "all" else ""
    return (
        f"By the model, {percent(lacking)} of the rows had almost no chance of another "
        f"{treatment} (weak overlap). Their effect is extrapolated, which the interval does not "
        f"fully allow for.{fix}"
    )


@alert
def little_variation(treatment: str, share: float) -> str:
    return (
        f"Overlap is weak: the columns adjusted for leave only {percent(share)} of the variance of "
        f"{treatment}, and the estimate rests on that part."
    )


@sentence
def imbalance(columns: Sequence[str]) -> str:
    return (
        f"After weighting, the treatment still goes with {listed(columns, most=6)}, so the "
        "estimate leans on the model of the outcome there."
    )


@alert
def not_linear(treatment: str, knot: float, below: float, above: float) -> str:
    return (
        f"The effect is not a straight line: it is about {rounded(below)} per unit where "
        f"{treatment} is under {rounded(knot, 3)}, and {rounded(above)} above that. The one figure "
        "is an average slope."
    )


@sentence
def few_blocks(column: str, blocks: int) -> str:
    return f"With only {blocks} blocks of {column}, the interval is a rough guide."


@sentence
def few_events(outcome: str, rows: int) -> str:
    return (
        f"One treatment has only {counted(rows, 'row')} with the rarer value of {outcome}, so the "
        "interval is a rough guide."
    )


@sentence
def rows_left_out(rows: int, of: int, columns: Sequence[str]) -> str:
    return (
        f"Left out {rows:,} of {of:,} rows, for a gap in {listed(columns, last='or')}. If the gaps "
        "depend on the outcome, the estimate is biased."
    )


@sentence
def covariate_gaps(columns: Sequence[str]) -> str:
    return (
        f"Rows with gaps in {listed(columns, most=6)} were kept, and having a gap was adjusted "
        "for. What the missing values confound is not removed."
    )


@sentence
def constant_covariates(columns: Sequence[str]) -> str:
    return f"There is nothing to adjust for in {listed(columns, most=6)}: all rows are alike."
