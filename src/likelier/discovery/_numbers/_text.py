"""The words for what to expect of a number."""

import math
from collections.abc import Mapping, Sequence

from likelier.core import Stat, alert, capital, headline, in_command, listed, option, sentence


def decimals(width: float) -> int:
    """Count the decimals that tell apart the values in a range of some width.

    Example:
        >>> decimals(0.5), decimals(12), decimals(6_000)
        (3, 1, -1)
    """
    return 2 - math.floor(math.log10(width)) if width > 0 else 0


def _figures(mean: float, low: float, high: float) -> list[str]:
    places = decimals(high - low or abs(mean))
    return [f"{round(x, places):z,.{max(places, 0)}f}" for x in (mean, low, high)]


def mean_stat(column: str, mean: float, low: float, high: float, level: float) -> Stat:
    middle, start, end = _figures(mean, low, high)
    return Stat(f"Mean {column}", middle, f"modelled; {100 * level:g}% of rows: {start} to {end}")


@headline
def expected(
    column: str,
    mean: float,
    low: float,
    high: float,
    level: float,
    given: Mapping[str, float | str],
    do: Mapping[str, float | str],
) -> str:
    def written(values: Mapping[str, float | str], verb: str) -> str:
        texts = (v if isinstance(v, str) else f"{v:,.10g}" for v in values.values())
        return listed(f"{name} {verb} {text}" for name, text in zip(values, texts, strict=True))

    middle, start, end = _figures(mean, low, high)
    cases = [f"if {written(do, 'is set to')}"] * bool(do) + [
        f"where {written(given, 'is')}"
    ] * bool(given)
    return (
        f"{capital(', '.join(cases) or 'over all rows')}, the model puts the mean of {column} at "
        f"{middle}, with {100 * level:g}% of rows from {start} to {end}."
    )


@alert
def beyond_range(column: str, value: float, low: float, high: float) -> str:
    return (
        f"No row has {column} at {value:,.10g}: it runs from {low:,.10g} to {high:,.10g}. The "
        "answer is extrapolated, and never leaves the range that was seen."
    )


@alert
def few_rows_near(columns: Sequence[str], rows: int) -> str:
    these = "this value" if len(columns) == 1 else "these values"
    return (
        f"By the model, fewer than {rows} rows come near {these} of {listed(columns, most=6)}. The "
        "answer rests on patterns in other rows."
    )


@sentence
def rare_label(column: str, label: str) -> str:
    return f"The model does not tell {label!r} from the other rare labels of {column}."


@sentence
def no_path(cause: str, column: str) -> str:
    effect = "`likelier effect`" if in_command() else "lk.effect"
    return (
        f"This graph has no path from {cause} to {column}, so setting it changes nothing here. "
        "That does not show that it has no effect, since a graph can miss a link or reverse it. "
        f"{effect} estimates one from the rows."
    )


@sentence
def open_directions(pairs: Sequence[tuple[str, str]]) -> str:
    edges = listed((f"{a} --- {b}" for a, b in pairs), most=6)
    tiers = option("tier") if in_command() else option("tiers", of="Knowledge")
    return (
        f"The data leave the direction of {edges} open. This answer assumes one, and the other "
        f"may change it. Settle it with {tiers}."
    )


@sentence
def unsure_arrows(arcs: Sequence[tuple[str, str]]) -> str:
    arrows = listed((f"{a} --> {b}" for a, b in arcs), most=6)
    return f"This answer rests on {arrows}, which most resamples lack."


@sentence
def levels_not_removed() -> str:
    return (
        "The model of numbers takes the rows as they are. A level, trend or season that columns "
        "share is part of this answer, although the graph allows for it."
    )


@sentence
def filled_by_network() -> str:
    return (
        "This discovery has no model of numbers, so a gap gets the median of its likeliest range."
    )
