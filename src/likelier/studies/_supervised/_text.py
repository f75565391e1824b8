"""The words for learning to predict a column, and for predictions."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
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
    from .breakdown import Group

BREAKDOWN = "Counted in the rows, one column at a time. A difference is no proof of a cause."
BITS = (
    "Each column's mean weight of evidence for the true class on held-out rows, with its interval. "
    "One bit doubles the odds."
)
VARIANCE = (
    "The share of the target's variance that each column accounts for on held-out rows, with its "
    "interval. A column that only corrects a similar one can fall below zero."
)
ONE_BIT = "One bit doubles the odds of the prediction against the runner-up."


@headline
def what_matters(target: str, names: Sequence[str]) -> str:
    if not names:
        return f"No column was found to tell much about {target}."
    return f"The model leans most on {listed(names)}."


@headline
def share_differs(positive: str, most: "Group", least: "Group", at: int) -> str:
    high, low = (f"{round(x.means[at] * x.rows):,} of {x.rows:,}" for x in (most, least))
    return (
        f"{percent(most.means[at])} of the rows where {most.where} are {positive!r} ({high}), "
        f"against {percent(least.means[at])} where {least.where} ({low})."
    )


@headline
def mean_differs(target: str, most: "Group", least: "Group") -> str:
    high, low = (x.means[0] for x in (most, least))
    digits = next((n for n in range(3, 12) if rounded(high, n) != rounded(low, n)), 3)
    return (
        f"The mean {target} is {rounded(high, digits)} in the {most.rows:,} rows where "
        f"{most.where}, against {rounded(low, digits)} in the {least.rows:,} where {least.where}."
    )


@alert
def gives_away(column: str, target: str, right: float) -> str:
    return (
        f"{column} alone tells {target} for {percent(right)} of the rows. If it is known only "
        f"afterwards, the model will fail on new rows: leave it out with "
        f"{option('ignore', [column], of='read_table')}."
    )


def contest(names: Sequence[str], target: str, table: str) -> str:
    """Give the title of an assessment or a comparison."""
    if len(names) > 2:
        return f"Which best predicts {target} in {table}"
    return f"{' against '.join(names)}, predicting {target} in {table}"


def breakdown_title(target: str, positive: str | None, classes: bool) -> str:
    if positive is not None:
        return f"Share of {positive!r}"
    return f"Share of each {target}" if classes else f"Mean {target}"


def ranges(edges: Sequence[float]) -> list[str]:
    """Name the ranges that some edges cut the numbers into.

    Example:
        >>> ranges([2, 5000])
        ['under 2', '2 to under 5,000', '5,000 or more']
    """
    if not (marks := [f"{edge:,.15g}" for edge in edges]):
        return ["known"]
    middle = (f"{low} to under {high}" for low, high in pairwise(marks))
    return [f"under {marks[0]}", *middle, f"{marks[-1]} or more"]


def has_value(column: str, label: str) -> str:
    return f"{column} is {label}"


def rare_values(column: str) -> tuple[str, str]:
    return "(rarer values)", f"{column} has one of its rarer values"


def gaps(column: str) -> tuple[str, str]:
    return "(missing)", f"{column} is missing"


@alert
def few_found(positive: str, found: int, rows: int) -> str:
    cost = option("cost", f"{positive}=10" if in_command() else {positive: 10})
    return (
        f"The model answers {positive!r} only where that is the likeliest class, and so finds "
        f"{found:,} of its {counted(rows, 'row')}. To find more, say what a miss costs, as in "
        f"{cost}, or give {option('threshold')}."
    )


@headline
def at_threshold(positive: str, threshold: float, flagged: int, found: int, rows: int) -> str:
    return (
        f"The model answers {positive!r} from a probability of {rounded(threshold)}. That flags "
        f"{counted(flagged, 'held-out row')}, which hold {found:,} of the {rows:,} that are "
        f"{positive!r} ({percent(found / rows)})."
    )


def cost_stats(cost: float, answer: str, baseline: float) -> list[Stat]:
    return [
        Stat(
            "Cost per row", rounded(cost, 3), "of its errors on held-out rows, at the costs given"
        ),
        Stat("Cost without a model", rounded(baseline, 3), f"always answering {answer!r}"),
    ]


@headline
def mean_cost(cost: float, answer: str, baseline: float) -> str:
    change = f"{percent(1 - cost / baseline)} less"
    return (
        f"On held-out rows, which it had not learned from, the model's errors cost {change} than "
        f"those of always answering {answer!r}, the cheapest fixed answer."
    )


@alert
def no_saving(answer: str) -> str:
    return (
        "On held-out rows, which it had not learned from, the model's errors cost no less than "
        f"those of always answering {answer!r}."
    )


@sentence
def numbers_as_classes(count: int, target: str) -> str:
    return f"Took the {count} numbers in {target!r} as classes, in no order."


@sentence
def in_seconds(target: str) -> str:
    return f"{target!r} is predicted in seconds."


@sentence
def dates_shuffled(names: Sequence[str]) -> str:
    return (
        f"The folds mix the dates in {listed(map(repr, names), most=3)}, so the error is that of "
        "rows from the same period. For later rows, use `likelier compare` with a time column."
    )


@headline
def answers(target: str, counts: Mapping[str, int]) -> str:
    shares = listed((f"{n:,} as {name}" for name, n in counts.items()), most=12)
    return f"Predicted {target} for {counted(sum(counts.values()), 'row')}: {shares or 'none'}."


@sentence
def rule_used(positive: str | None, threshold: float | None) -> str:
    if threshold is None:
        return "The model answers with the class of least expected cost, not always the likeliest."
    return f"The model answers {positive!r} from a probability of {rounded(threshold)}."


@sentence
def known_classes(target: str, rows: int, wrong: int) -> str:
    return (
        f"The table gives {target} for {counted(rows, 'row')}, and the prediction differs in "
        f"{percent(wrong / rows, 1)} of them. Any rows that the model learned from flatter it."
    )


@headline
def numbers(target: str, rows: int, least: float, mean: float, most: float) -> str:
    spread = f" on average, from {rounded(least, 3)} to {rounded(most, 3)}" * (rows > 1)
    return f"Predicted {target} for {counted(rows, 'row')}: {rounded(mean, 3)}{spread}."


@sentence
def known_numbers(target: str, rows: int, error: float, inside: float, level: float) -> str:
    return (
        f"The table gives {target} for {counted(rows, 'row')}. The prediction is off by "
        f"{rounded(error)} on average, and {percent(inside)} lie inside their {100 * level:g}% "
        "interval. Any rows that the model learned from flatter it."
    )


@sentence
def impossible_rows(rows: int) -> str:
    return f"No answer for {counted(rows, 'row')} that the network rules out."


def first_rows(cut: bool) -> str:
    """Give the title of the table of predictions."""
    whole = f"{option('out', 'FILE.csv')} writes all" if in_command() else ".frame has all"
    return f"The first rows ({whole})" if cut else "Each row"
