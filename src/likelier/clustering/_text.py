"""A clustering in words."""

from collections.abc import Callable, Sequence

from likelier.core import (
    Stat,
    alert,
    counted,
    format_cell,
    headline,
    listed,
    option,
    percent,
    sentence,
)

METHOD_NAMES = {"autoclass": "AutoClass", "kmeans": "k-means"}
METHODS = {
    "autoclass": "AutoClass fits a mixture of clusters, and gives each row to its likeliest. Their "
    "stability errs high, since a resample is refitted and not searched afresh.",
    "kmeans": "k-means gives each row to the cluster whose centre is nearest.",
}

CHART = (
    "Each cluster's median, or its share of a value. Orange is higher or commoner than in the "
    "other rows, and blue is lower or rarer."
)
MAP = "Clusters that overlap in this flat view may differ in other ways."
STABILITY = "Stability is how much of a cluster comes back, on average, in a resample of the rows."
SEGMENTS = "A segment joins clusters that are alike."
INFLUENCE = "How far, in nats, a cluster's fitted values are from those of all rows, on average."
ODDNESS = "Oddness is roughly in standard deviations, by the model of the row's own cluster."
RESTARTS = "Agreement with the chosen clusters is the adjusted Rand index: 1 if alike, 0 by chance."
SCORES = {
    "autoclass": "The log marginal likelihood of the best fit found, after a cost for each "
    "cluster, less the chosen one's. Under 3 points is a near tie.",
    "kmeans": "The mean silhouette, less that of a single normal cloud cut in as many pieces.",
}


def title(table: str) -> str:
    return f"Clusters in {table}" if table else "Clusters"


def size_stat(k: int, *, given: bool) -> Stat:
    why = "as asked" if given else "chosen by the data"
    return Stat("Clusters", str(k), why)


def largest_stat(size: int, rows: int) -> Stat:
    return Stat("Largest cluster", percent(size / rows), f"{size:,} of {counted(rows, 'row')}")


def stable_stat(stable: int, k: int) -> Stat:
    return Stat(
        "Stable clusters", f"{stable} of {k}", "hold when refitted to random resamples of the rows"
    )


def stray_stat(rows: int) -> Stat:
    return Stat("Stray rows", f"{rows:,}", "fit no cluster well, by the model")


def first_rows(shown: int, rows: int) -> str:
    return f"The first {shown:,} of {rows:,} rows." if shown < rows else ""


# Findings


@headline
def sorted_as_asked(k: int, rows: int) -> str:
    return f"The {counted(rows, 'row')} were sorted into {counted(k, 'cluster')} of similar rows."


@headline
def clusters_found(
    k: int,
    rows: int,
    *,
    at_limit: bool = False,
    close: int | None = None,
    behind: int | None = None,
) -> str:
    found = f"The {rows:,} rows fall into {k} clusters of similar rows."
    if k == 1:
        found = f"No clusters were found in {counted(rows, 'row')}: the model sees one kind."
    if at_limit:
        return f"{found} The search stops there, so the data may hold more."
    if close:
        rival = f"A division into {close}" if close > 1 else "A single cluster"
        return f"{found} {rival} fits about as well."
    if behind:
        return f"{found} Every other number that was tried fits clearly worse."
    return found


@headline
def telling_columns(columns: Sequence[str]) -> str:
    return f"The clusters differ most in {listed(columns)}."


@sentence
def restarts_agree(agreeing: int, runs: int) -> str:
    return f"{agreeing} of {runs} runs of the search ended in much the same clusters."


@alert
def few_restarts_agree(agreeing: int, runs: int) -> str:
    return (
        f"Only {agreeing} of {runs} runs of the search ended in much the same clusters. These "
        "scored best, but another seed may give others."
    )


@alert
def restarts_disagree(sizes: Sequence[int]) -> str:
    low, high = min(sizes), max(sizes)
    found = f", and found {low} to {high} clusters" if low < high else ""
    return (
        f"The {len(sizes)} runs of the search do not agree{found}. These clusters scored best, "
        "but another seed may give others."
    )


@alert
def unstable(clusters: Sequence[int], least: float) -> str:
    names = listed(map(str, clusters), most=6)
    subject = f"Clusters {names} are" if len(clusters) > 1 else f"Cluster {names} is"
    return (
        f"{subject} unstable: on average, the closest cluster in a resample of the rows "
        f"overlaps by under {percent(least)}."
    )


@sentence
def sure_rows(share: float, probability: float) -> str:
    return (
        f"For {percent(share)} of the rows, the model gives one cluster a probability of "
        f"{percent(probability)} or more."
    )


@sentence
def cluster_marks(cluster: int, rows: int, share: float, description: str) -> str:
    return f"Cluster {cluster} ({counted(rows, 'row')}, {percent(share)}): {description}."


@sentence
def smaller_clusters(clusters: int, share: float) -> str:
    return (
        f"The remaining {percent(share)} of the rows form {counted(clusters, 'smaller cluster')}."
    )


@sentence
def broad_segments(k: int, segments: int) -> str:
    return f"For a broader view, similar clusters join: the {k} make {segments} segments."


@sentence
def segment_marks(segment: int, clusters: Sequence[int], share: float, description: str) -> str:
    members = f"cluster{'s' * (len(clusters) > 1)} {listed(map(str, clusters))}"
    return f"Segment {segment} ({members}; {percent(share)} of the rows): {description}."


@sentence
def correlated(blocks: Sequence[Sequence[str]]) -> str:
    sets = "; ".join(listed(block, most=8) for block in blocks)
    return f"Modelled as correlated within each cluster: {sets}."


# Notes


@sentence
def fewer_than_asked(asked: int, found: int, min_size: int | None = None) -> str:
    how = f"under {counted(min_size, 'row')}" if min_size else "empty"
    return f"Of the {asked} clusters asked for, {asked - found} came out {how} or as duplicates."


@sentence
def search_limit(most: int) -> str:
    more = f"Set {option('k')} to try more."
    return f"The search stops at {most} clusters, and the data may hold more. {more}"


@sentence
def sampled(rows: int) -> str:
    return f"The clusters were sought and scored on a random {rows:,} rows, and then fitted to all."


@sentence
def blank_rows(rows: int) -> str:
    return f"{counted(rows, 'row')} had no values to go by."


@sentence
def only_modelled() -> str:
    return "An earlier release saved this model. Its medians and shares are modelled, not counted."


# What marks a cluster


def marks(phrases: Sequence[str]) -> str:
    return listed(phrases) or "no single column sets it apart"


def has_state(column: str, state: str, share: float, others: float) -> str:
    return f"{column} = {state} ({_against(share, others)})"


def has_value(column: str, value: float, share: float, others: float) -> str:
    if value == 0:
        return f"no {column} (0 in {_against(share, others)})"
    return has_state(column, format_cell(value, ".10g"), share, others)


def shifted(column: str, median: float, others: float) -> str:
    own, other = _told_apart(median, others, write=brief)
    way = "high" if median > others else "low"
    return f"{way} {column} (median {own}, against {other} elsewhere)"


def narrow(column: str, low: float, high: float, share: float, others: float) -> str:
    return f"{column} from {' to '.join(_told_apart(low, high))} ({_against(share, others)})"


def varied(column: str, low: float, high: float, share: float) -> str:
    return f"varied {column} ({percent(share)} lie from {' to '.join(_told_apart(low, high))})"


def commonest(state: str, rows: float, recorded: float) -> str:
    return f"{state} ({percent(rows / recorded)})" if recorded else ""


def middle(low: float, median: float, high: float) -> str:
    least, mid, most = _told_apart(low, median, high)
    return f"{mid} (mostly {least} to {most})" if low < high else mid


# Why a row is odd


def why(reasons: Sequence[str]) -> str:
    return "; ".join(reasons) or "no single value stands out"


def never_seen(column: str, value: str | float) -> str:
    return f"{column} = {format_cell(value)} is unlike anything that the model has seen"


def rare_value(column: str, value: str | float) -> str:
    return f"{column} = {format_cell(value)} is rare in its cluster"


def unexpected(column: str, value: float, expected: float) -> str:
    own, usual = _told_apart(value, expected)
    return f"{column} is {own}, where the rest of the row suggests about {usual}"


def rare_cluster(share: float) -> str:
    return f"its cluster holds {percent(share)} of the rows"


def _against(share: float, others: float) -> str:
    return f"{percent(share)}, against {percent(others)} elsewhere"


def brief(number: float) -> str:
    """Write a median to three digits, or to the last whole one.

    Example:
        >>> brief(0.44444), brief(46.153), brief(115.4), brief(4362.2)
        ('0.444', '46.2', '115', '4,362')
    """
    return format_cell(number, ".3g" if abs(number) < 999 else "")


def _told_apart(*numbers: float, write: Callable[[float], str] = format_cell) -> list[str]:
    """Write numbers briefly, unless that would make different ones look alike."""
    texts = [write(number) for number in numbers]
    if len(set(texts)) < len(set(numbers)):
        return [format_cell(number, ",.12g") for number in numbers]
    return texts
