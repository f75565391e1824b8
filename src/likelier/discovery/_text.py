"""The words for a learned graph: its links, its findings, and how the work went."""

from collections.abc import Mapping, Sequence
from typing import Any

from likelier.core import (
    Stat,
    alert,
    capital,
    counted,
    headline,
    in_command,
    listed,
    option,
    percent,
    sentence,
)

Names = Sequence[str]
Pairs = Sequence[tuple[str, str]]

SHARES = "The shares of resamples that link the pair in any way, and that have this very mark."
STRENGTH = "At strength 3, the model is 1,000 times less probable without the link."
P_VALUE = "A p-value is the largest that any test gave the pair."
RANGES = "A range includes its lower end, but not its upper."

_MARKS = {
    "-->": "{a} is known to come before {b}, or the data fit best that way round",
    "---": "the data cannot tell which way the link runs",
}
_MARKS_WITH_HIDDEN_CAUSES = {
    "-->": "{a} is a cause of {b}, perhaps through something unmeasured",
    "<->": "{a} and {b} share a hidden cause, and neither causes the other",
    "o->": "{b} does not cause {a}: {a} causes {b}, or they share a hidden cause, or both",
    "o-o": "{a} or {b} may cause the other, or they share a hidden cause",
    "---": "{a} and {b} both bear on which rows were collected",
    "o--": "{b} is a cause of {a}, or bears on which rows were collected",
}
_SCORES = {
    "bic": "BIC",
    "bdeu": "BDeu",
    "gaussian": "Gaussian BIC",
    "mixed": "BIC for numbers and categories",
}
_TESTS = {
    "g2": "the G² test",
    "fisher-z": "Fisher's z test",
    "mixed": "a test for numbers and categories",
}

# Links and pairs


def meaning(a: str, mark: str, b: str, method: str) -> str:
    """Say what a mark stands for, if it is right."""
    return (_MARKS_WITH_HIDDEN_CAUSES if method == "fci" else _MARKS)[mark].format(a=a, b=b)


@sentence
def required_link(a: str, b: str) -> str:
    return f"The arrow from {a} to {b} is an assumption: it was required."


@sentence
def unchecked_link(a: str, b: str) -> str:
    return f"The graph links {a} and {b} directly. No resample has checked that."


@sentence
def unsure_link(a: str, b: str) -> str:
    return f"A direct link between {a} and {b} is unsure."


@sentence
def open_link(a: str, b: str) -> str:
    return f"{a} and {b} are directly linked; the data cannot tell which way."


@sentence
def suggested_arrow(a: str, b: str) -> str:
    return (
        f"{a} and {b} are directly linked. The data fit best with the arrow toward {b}, which is "
        "no proof of a cause."
    )


@sentence
def ordered_link(a: str, b: str) -> str:
    return (
        f"{b} depends directly on {a}, which is taken to come first. That shows a cause, unless "
        "something unmeasured drives both."
    )


@sentence
def tested_mark(a: str, mark: str, b: str) -> str:
    return f"The tests suggest that {meaning(a, mark, b, 'fci')}."


@sentence
def linked(meaning: str, confidence: float | None, direction: float | None) -> str:
    if confidence is None:
        return meaning
    way = "" if direction is None else f", and the direction drawn in {percent(direction)}"
    return f"{meaning} The link is in {percent(confidence)} of resamples{way}."


@sentence
def ruled_out(a: str, b: str) -> str:
    return f"A direct link between {a} and {b} was ruled out beforehand."


@sentence
def not_linked(a: str, b: str, separator: Names | None, dissent: float | None) -> str:
    said = f"No {'direct link' if separator is None else 'dependence'} found between {a} and {b}"
    if separator:
        said += f" once {listed(separator)} {'is' if len(separator) == 1 else 'are'} known"
    return f"{said}. But {percent(dissent)} of resamples link them." if dissent else f"{said}."


def evidence(strength: float | None, p_value: float | None) -> str | None:
    """Word a link's strength or its p-value.

    Example:
        >>> evidence(0.5, None)
        'without it the model is 3.2 times less probable'
    """
    if strength is None:
        return None if p_value is None else f"no test gave a p-value over {p_value:.1e}"
    power = abs(strength)
    factor = f"10^{power:.0f}" if power >= 6 else format(10**power, ",.0f" if power >= 1 else ".2g")
    return f"without it the model is {factor} times {'less' if strength >= 0 else 'more'} probable"


# Findings


def title(table: str) -> str:
    return f"What depends on what in {table}" if table else "What depends on what"


def link_stats(links: int, firm: int, resamples: int, least: float) -> list[Stat]:
    if not (links and resamples):
        return [Stat("Direct links", f"{links:,}", "not checked by resampling" if links else "")]
    trials = f"{counted(resamples, 'random resample')} of the rows"
    return [
        Stat(
            "Firm links",
            f"{firm:,}",
            f"pairs of columns linked in at least {percent(least)} of {trials}",
        ),
        Stat("Unsure links", f"{links - firm:,}", "linked in fewer"),
    ]


def rows_stat(rows: int, columns: int) -> Stat:
    return Stat("Rows used", f"{rows:,}", f"in {counted(columns, 'column')}")


@headline
def target_links(target: str, linked: Names, unsure: Names) -> str:
    said = f"{target} is directly linked to {listed(linked, most=6)}."
    if not linked:
        said = f"No {'firm ' * bool(unsure)}link was found for {target}."
    return f"{said} A link to {listed(unsure, last='or', most=4)} is unsure." if unsure else said


@headline
def clearest(pairs: Pairs) -> str:
    return f"The clearest {_joining(pairs)}."


@sentence
def clearest_besides(pairs: Pairs) -> str:
    return f"Among the other columns, the clearest {_joining(pairs)}."


def _joining(pairs: Pairs) -> str:
    joined = listed(f"{a} with {b}" for a, b in pairs)
    return f"links join {joined}" if len(pairs) > 1 else f"link joins {joined}"


@headline
def foretold(pairs: Pairs) -> str:
    return f"Across time, the clearest {_joining(pairs)}."


@sentence
def own_past(columns: Names) -> str:
    follow = "each follow their" if len(columns) > 1 else "follows its"
    return f"{listed(columns, most=6)} {follow} own earlier values."


@headline
def no_links() -> str:
    return "No link was found between any two columns. More rows may show some."


@alert
def none_firm() -> str:
    return "No link is firm, so other rows of this kind could give quite another graph."


@alert
def unfinished(cause: str) -> str:
    return f"{capital(_cause(cause))} stopped the work early, so links may be missing or unchecked."


@sentence
def isolated(columns: Names) -> str:
    return f"No link was found for {listed(columns, last='or', most=6)}."


@sentence
def how_to_read() -> str:
    return (
        "A direct link is a dependence that the other columns do not account for. Neither a link "
        "nor its arrow proves a cause."
    )


# Method


@sentence
def learned_by(method: str, settings: Mapping[str, Any]) -> str:
    if method == "search":
        return f"The graph has the best score that a search found, by {_SCORES[settings['score']]}."
    test = f"{_TESTS[settings['test']]}, at level {settings['alpha']:g}"
    return f"The graph was learned by the {method.upper()} algorithm with {test}."


@sentence
def assumptions(method: str) -> str:
    hidden = "" if method == "fci" else "nothing unmeasured drives two columns, "
    return (
        f"An arrow shows a cause only if {hidden}no causes run in a loop, no effects cancel "
        "exactly, the rows are a fair sample, and the effects of numbers only rise or only fall. "
        "The data cannot confirm that."
    )


@sentence
def order_hint() -> str:
    tiers = option("tier") if in_command() else option("tiers", of="Knowledge")
    return f"An arrow may point the wrong way. If you know what comes first, say so with {tiers}."


@sentence
def absence() -> str:
    return "A missing link means that none was found, and not that there is no effect."


@sentence
def few_blocks(blocks: int) -> str:
    return f"With only {blocks} blocks to resample, confidence is a rough guide."


@sentence
def stopped_early(cause: str) -> str:
    return f"Stopped by {_cause(cause)}: this is the best graph so far, and may not repeat."


@sentence
def resamples_cut_short(cause: str, done: int, asked: int) -> str:
    return f"Stopped by {_cause(cause)} after {done:,} of {counted(asked, 'resample')}."


def _cause(cause: str) -> str:
    return cause if cause == "Ctrl-C" else f"the {cause}"
