"""Comparing models that are already trained."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import Literal, TypeAlias

import numpy as np

from likelier.core import LikelierError, check_fraction, choose, option

from .._inputs import (
    ColumnLike,
    contenders,
    error_counts,
    pair_of,
    two_names,
)
from .._intervals.error_rate import normal_caveats
from .._metrics import MetricName
from .._predictions import PredictionColumns, read_columns
from . import _text
from .ranking import Ranking, rank
from .result import Comparison, ModelComparison
from .significance import discordant, independent, t_test

McNemarName: TypeAlias = Literal["exact", "mid-p", "chi-square"]


def mcnemar(
    truth: ColumnLike,
    predicted_a: ColumnLike,
    predicted_b: ColumnLike,
    *,
    method: McNemarName = "exact",
    level: float = 0.95,
    names: tuple[str, str] = ("A", "B"),
) -> ModelComparison:
    """Test whether two models differ in error, from their answers on the same test rows.

    Args:
        truth: Each row's class. Rows without one are left out.
        predicted_a: The first model's answers. A gap counts as an error.
        predicted_b: The second model's.
        method: McNemar's (1947) test. "exact" never exceeds its level; "mid-p" is more powerful
            and seldom does; "chi-square" is the approximation, corrected for continuity.
        level: The confidence of the interval and of the verdict.
        names: What to call the two models.

    Example:
        >>> truth = [0, 1] * 10
        >>> found = mcnemar(truth, truth, [0] * 20)
        >>> found.better, found.difference, round(found.p_value, 4)
        ('A', -0.5, 0.002)
    """
    a, b = two_names(names)
    columns = read_columns(truth, {a: predicted_a, b: predicted_b}, "error", None)
    pair = _mcnemar(columns, a, b, method, level)
    return replace(pair, notes=(*columns.notes, *pair.notes))


def compare_predictions(
    truth: ColumnLike,
    predicted_a: ColumnLike,
    predicted_b: ColumnLike,
    *,
    metric: MetricName | None = None,
    positive: object = None,
    level: float = 0.95,
    names: tuple[str, str] = ("A", "B"),
) -> Comparison:
    """Test whether two models differ, by their classes, probabilities or numbers for test rows.

    Classes get :func:`mcnemar`'s exact test. The others get a paired t-test of the rows' losses,
    which for the AUC is the test of DeLong and others (1988).

    Args:
        truth: Each row's class or value. Rows without one are left out.
        predicted_a: The first model's answers. Probabilities are one column for two classes, or
            else a column for each class in sorted order.
        predicted_b: The second model's.
        metric: "error" for classes; "log-loss" (the default) or "auc" for probabilities; "rmse"
            (the default) or "mae" for numbers.
        positive: The class that a single column of probabilities is for. It need not be named
            if it is 1, true or yes.
        level: The confidence of the interval and of the verdict.
        names: What to call the two models.

    Example:
        >>> import numpy as np
        >>> truth = np.arange(30) * 1.5
        >>> found = compare_predictions(truth, truth + np.tile([1, -2], 15), truth + 4)
        >>> found.metric, found.better, round(found.difference, 2)
        ('rmse', 'A', -2.42)
    """
    a, b = two_names(names)
    columns = read_columns(truth, {a: predicted_a, b: predicted_b}, metric, positive)
    return replace(_pair(columns, a, b, "exact", level), notes=columns.notes)


def rank_models(
    truth: ColumnLike,
    predictions: Mapping[str, ColumnLike],
    *,
    metric: MetricName | None = None,
    positive: object = None,
    method: McNemarName = "exact",
    level: float = 0.95,
) -> Ranking:
    """Apply :func:`compare_predictions` to every pair of models, with Holm's (1979) correction.

    ``method`` is that of :func:`mcnemar`, for predicted classes.

    Example:
        >>> truth = [0, 1] * 10
        >>> rank_models(truth, {"good": truth, "twin": truth, "lazy": [0] * 20}).best
        ('good', 'twin')
    """
    columns = read_columns(truth, contenders(predictions, "predictions"), metric, positive)
    pairs = [_pair(columns, a, b, method, level) for a, b in combinations(columns.answers, 2)]
    return rank(pairs, [*columns.notes, *dict.fromkeys(x for pair in pairs for x in pair.notes)])


def compare_errors(
    a: tuple[int, int],
    b: tuple[int, int],
    *,
    method: Literal["wilson", "normal"] = "wilson",
    level: float = 0.95,
    names: tuple[str, str] = ("A", "B"),
) -> Comparison:
    """Test whether two models differ in error, when each had its own independent test set.

    Args:
        a: The first model's errors and test rows.
        b: The second model's.
        method: "wilson" is the score test with Newcombe's (1998) interval; "normal" is the
            textbook approximation.
        level: The confidence of the interval and of the verdict.
        names: What to call the two models.

    Example:
        >>> found = compare_errors((30, 100), (20, 100))
        >>> round(found.low, 3), round(found.high, 3), found.better
        (-0.02, 0.217, None)
    """
    check_fraction(level, "The level")
    how, (name_a, name_b) = choose(method, ("wilson", "normal"), "method"), two_names(names)
    first, second = (error_counts(*pair_of(x, "errors and rows, such as (12, 40)")) for x in (a, b))
    caveats = (*normal_caveats(*first), *normal_caveats(*second)) if how == "normal" else ()
    return Comparison(
        name_a=name_a,
        name_b=name_b,
        error_a=first[0] / first[1],
        error_b=second[0] / second[1],
        **independent(first, second, level, how).within(1)._asdict(),
        level=level,
        method=how,
        rows=first[1] + second[1],
        _test=f"{'score' if how == 'wilson' else 'normal'} test on independent test sets",
        notes=tuple(dict.fromkeys(caveats)),
    )


def _pair(columns: PredictionColumns, a: str, b: str, method: str, level: float) -> Comparison:
    if (metric := columns.metric).name == "error":
        return _mcnemar(columns, a, b, method, level)
    check_fraction(level, "The level")
    if method != "exact":
        raise LikelierError(f"{option('method')} is for predicted classes. Leave it out.")
    losses_a, losses_b = (metric.losses(columns.actual, columns.answers[x]) for x in (a, b))
    error_a, error_b = metric.of(float(losses_a.mean())), metric.of(float(losses_b.mean()))
    differences, rows = metric.differences(losses_a - losses_b, error_a, error_b), len(losses_a)
    test = t_test(differences.mean(), differences.var(ddof=1) / rows, rows - 1, level)
    return Comparison(
        name_a=a,
        name_b=b,
        error_a=error_a,
        error_b=error_b,
        **test.within(metric.most)._asdict(),
        level=level,
        metric=metric.name,
        method="delong" if metric.name == "auc" else "paired-t",
        rows=rows,
        _test="DeLong's test" if metric.name == "auc" else "paired t-test of the rows' losses",
    )


def _mcnemar(
    columns: PredictionColumns, a: str, b: str, method: str, level: float
) -> ModelComparison:
    check_fraction(level, "The level")
    method = choose(method, ("exact", "mid-p", "chi-square"), "method")
    wrong = {name: columns.answers[name] != columns.actual for name in (a, b)}
    both, rows = int(np.sum(wrong[a] & wrong[b])), len(wrong[a])
    only_a, only_b = int(wrong[a].sum()) - both, int(wrong[b].sum()) - both
    rough = method == "chi-square" and only_a + only_b < 25
    return ModelComparison(
        name_a=a,
        name_b=b,
        error_a=(only_a + both) / rows,
        error_b=(only_b + both) / rows,
        **discordant(only_a, only_b, rows, level, method).within(1)._asdict(),
        level=level,
        method=method,
        rows=rows,
        only_a_wrong=only_a,
        only_b_wrong=only_b,
        both_wrong=both,
        _test=f"{method} McNemar test",
        notes=(_text.too_few_for_chi_square(),) if rough else (),
    )
