"""The words for comparisons."""

import math
from collections.abc import Sequence

from likelier.core import Stat, capital, counted, headline, listed, percent, sentence

from .._text import confidence, decimals, p_phrase, points

MEASURES = {"error": "error", "log-loss": "log-loss", "auc": "AUC", "rmse": "RMSE", "mae": "MAE"}
CLIQUES = "Learners that one bar spans cannot be told apart."


def number_format(metric: str, width: float) -> str:
    """Give the format that shows two digits of an interval's width."""
    if metric == "error":
        return f"z.{decimals(width)}%"
    return f"z,.{max(1 - math.floor(math.log10(width)), 0)}f" if 0 < width < math.inf else "z.4g"


def axis_title(metric: str) -> str:
    return f"First's {MEASURES[metric]} minus second's"


def side_caption(metric: str) -> str:
    return f"{'Right' if metric == 'auc' else 'Left'} of zero, the first is better."


def leader_caption(leader: str, metric: str) -> str:
    side = "Right" if metric == "auc" else "Left"
    return f"{side} of zero, {leader} is better. Each interval holds for its pair alone."


def pairs_caption(metric: str) -> str:
    return f"{axis_title(metric)}. Each interval holds for its pair alone."


def _score(metric: str, score: float, width: float) -> str:
    if metric == "error":
        return percent(score, decimals(width))
    return format(score, number_format(metric, width))


def score_stats(
    names: Sequence[str], scores: Sequence[float], metric: str, width: float
) -> list[Stat]:
    caption = f"measured; {'higher' if metric == 'auc' else 'lower'} is better"
    return [
        Stat(f"{capital(MEASURES[metric])} of {name}", _score(metric, score, width), caption)
        for name, score in zip(names, scores, strict=True)
    ]


def better_stat(better: str | None, level: float) -> Stat:
    if better is None:
        return Stat("Clearly better", "neither", "the difference could be chance")
    return Stat("Clearly better", better, f"with {confidence(level)} confidence")


def contenders_stat(best: int, count: int) -> Stat:
    caption = "the leader, and any that chance could have put behind it"
    return Stat("Could be the best", f"{best} of {count}", caption)


@headline
def verdict(
    names: tuple[str, str],
    scores: tuple[float, float],
    metric: str,
    clear: bool,
    p_value: float,
    test: str,
    width: float,
) -> str:
    # The better of the two comes first.
    (winner, loser), measure = names, MEASURES[metric]
    figures = " against ".join(_score(metric, score, width) for score in scores)
    one, both = (
        ("it errs on", "they err on")
        if metric == "error"
        else (f"its {measure} is", f"the {measure} is")
    )
    evidence = f"{figures} ({p_phrase(p_value)}, {test})"
    if clear:
        return f"{winner} is better than {loser}: {one} {evidence}."
    return f"No clear difference between {winner} and {loser}: {both} {evidence}."


@sentence
def size(
    names: tuple[str, str],
    metric: str,
    bounds: tuple[float, float, float],
    level: float,
    bayesian: bool,
    borderline: bool,
) -> str:
    # The difference comes first, and then the ends of its interval.
    width, unit = bounds[2] - bounds[1], " points" * (metric == "error")
    if math.isnan(width):
        return "The folds differ so much among themselves that this test gives no interval."
    difference, low, high = (
        points(x, decimals(width)) if unit else _score(metric, x, width) for x in bounds
    )
    if not width:
        return (
            f"The difference of {difference}{unit} never varied, so this test cannot say how large "
            "the true one may be."
        )
    belief = "probability" if bayesian else "confidence"
    return (
        f"The {MEASURES[metric]} of {names[0]} minus that of {names[1]} is {difference}{unit}: "
        f"with {confidence(level)} {belief}, between {low} and {high}."
        + " Test and interval disagree, so the case is borderline."
        * borderline
    )


@sentence
def disagreement(names: tuple[str, str], rows: int, only_a: int, only_b: int, both: int) -> str:
    return (
        f"Of {counted(rows, 'row')}, only {names[0]} is wrong on {only_a:,}, only {names[1]} on "
        f"{only_b:,}, and both on {both:,}."
    )


@sentence
def design(splits: int, kind: str, training_rows: int) -> str:
    return (
        f"Each learner saw the same {counted(splits, f'{kind} split')}, and was trained on about "
        f"{counted(training_rows, 'row')} at a time. Trained on all rows, each may do better."
    )


@sentence
def posterior(
    names: tuple[str, str],
    metric: str,
    rope: float,
    a_better: float,
    equivalent: float,
    b_better: float,
) -> str:
    margin = f"{100 * rope:g} point{'s' * (rope != 0.01)}" if metric == "error" else f"{rope:g}"
    return (
        f"The chance that {names[0]} is better by more than {margin} is {percent(a_better)}; that "
        f"{names[1]} is, {percent(b_better)}; that they are practically equivalent, "
        f"{percent(equivalent)}."
    )


@headline
def leader(name: str, metric: str, score: float, width: float) -> str:
    best = "highest" if metric == "auc" else "lowest"
    return f"{name} has the {best} {MEASURES[metric]}, {_score(metric, score, width)}."


@headline
def beaten(leader: str, names: Sequence[str]) -> str:
    return f"{leader} is better than {listed(names)}."


@headline
def rivals(leader: str, names: Sequence[str]) -> str:
    return f"No clear difference between {leader} and {listed(names, last='or')}."


@sentence
def joint_confidence(level: float, test: str, pairs: int) -> str:
    return (
        f"These verdicts hold together with {confidence(level)} confidence ({test}, with Holm's "
        f"correction for {counted(pairs, 'pair')})."
    )


@sentence
def liberal_test(test: str) -> str:
    return (
        f"Folds share their rows, so the {test} finds differences that are not there more often "
        "than its level says. The default method guards against that."
    )


@sentence
def small_folds(rows: int) -> str:
    return (
        f"The paired t-test assumes folds of at least 30 rows, but the smallest has {rows}. Use "
        "fewer folds."
    )


@sentence
def dependent_rows() -> str:
    return (
        "McNemar's test takes rows as independent, even those that share a group or a time, so it "
        "may be too sure. The default method allows for them."
    )


@sentence
def too_few_for_chi_square() -> str:
    return "The chi-square test needs 25 rows that just one model gets wrong: prefer 'exact'."


@headline
def friedman(data_sets: int, learners: int, differ: bool, p_value: float) -> str:
    return (
        f"Over {data_sets:,} data sets, the {learners} learners "
        f"{'really differ' if differ else 'show no clear difference'} "
        f"({p_phrase(p_value)}, Friedman's test)."
    )


@headline
def best_rank(
    leader: str, rank: float, beaten: Sequence[str], level: float, critical: float
) -> str:
    return (
        f"{leader} has the best mean rank, {rank:.2f}. With {confidence(level)} confidence it is "
        f"better than {listed(beaten) or 'none of the others'} (the critical difference of ranks "
        f"is {critical:.2f})."
    )


@sentence
def few_data_sets(count: int) -> str:
    return f"With only {count} data sets the p-value is rough. Ten or more are advised."
