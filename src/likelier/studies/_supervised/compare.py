"""Comparing a table's columns of predictions, or named learners on a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from likelier import classifiers, evaluation
from likelier.core import LikelierError, Result, choose, option
from likelier.tables import Loaded, encode, is_measurement

from . import _text
from .learners import CLASSIFIERS, REGRESSORS, DeclaredLearner, named_learner
from .target import in_content_order, with_classes, with_numbers


def compare_columns(
    table: Loaded,
    truth: str,
    predictions: Sequence[str],
    *,
    metric: Any = None,
    positive: str | None = None,
    method: Any = None,
    level: float = 0.95,
) -> Result:
    """Assess one column of predictions, compare two, or rank more."""
    frame = table.frame
    truth, *names = _distinct([truth, *predictions], frame.columns, "column")
    actual, columns = frame[truth], {name: frame[name] for name in names}
    options: dict[str, Any] = {"metric": metric, "positive": positive, "level": level}
    found: Result
    match names:
        case [only]:
            _refuse_alone(method=method)
            found = evaluation.assess_column(actual, columns[only], **options)
        case [a, b] if method is None:
            found = evaluation.compare_predictions(
                actual, columns[a], columns[b], names=(a, b), **options
            )
        case [a, b]:
            if metric not in (None, "error") or positive is not None:
                raise LikelierError(f"{option('method')} is for predicted classes. Leave it out.")
            found = evaluation.mcnemar(
                actual, columns[a], columns[b], method=method, level=level, names=(a, b)
            )
        case _:
            found = evaluation.rank_models(actual, columns, method=method or "exact", **options)
    found = replace(found, notes=(*table.notes, *found.notes))
    return evaluation.titled(found, _text.contest(names, truth, table.file_name))


def compare_named_learners(
    table: Loaded,
    target: str,
    learners: Sequence[str],
    *,
    metric: Any = None,
    positive: str | None = None,
    group: str | None = None,
    time: str | None = None,
    folds: int | None = None,
    level: float = 0.95,
    seed: int = 0,
    **test: Any,
) -> Result:
    """Assess one named learner, compare two, or rank more or all; ``test`` is for comparing."""
    given = [x for x in (target, group, time) if x is not None]
    roles = _distinct(given, table.frame.columns, "column")
    if metric is None:
        metric = "rmse" if is_measurement(table.frame[roles[0]]) else "error"
    numbers = evaluation.find_metric(metric).needs == "numbers"
    known = REGRESSORS if numbers else CLASSIFIERS
    names = _distinct(learners or known, known, "learner")
    if positive is not None and (numbers or len(names) > 1):
        raise LikelierError(f"{option('positive')} is for assessing one classifier. Leave it out.")
    rows = _useful((with_numbers if numbers else with_classes)(table, roles[0]), roles)
    made = {
        name: DeclaredLearner(named_learner(name, numbers=numbers, seed=seed), table.declared, name)
        for name in names
    }
    options: dict[str, Any] = {"groups": group, "times": time, "level": level, "seed": seed}
    if folds is not None:
        options["folds"] = folds
    found: Result
    match names:
        case [only] if numbers:
            _refuse_alone(**test)
            found = evaluation.assess_regressor(made[only], rows, target, **options)
        case [only]:
            _refuse_alone(**test)
            found = evaluation.assess_learner(
                made[only], rows, target, positive=positive, **options
            )
        case [a, b]:
            found = evaluation.compare_learners(
                made[a], made[b], rows, target, metric=metric, **options, **test
            )
        case _:
            found = evaluation.rank_learners(made, rows, target, metric=metric, **options, **test)
    return evaluation.titled(found, _text.contest(names, roles[0], table.file_name))


def _useful(table: Loaded, roles: Sequence[str]) -> Loaded:
    """Choose the columns once, on all rows, which yields the notes on those that are left out."""
    others = replace(table.without(*roles), notes=())
    useful = encode(others, keep=classifiers.varying_dates(others.frame))
    if not useful.columns:
        raise LikelierError(" ".join([f"{table.name} has no column to learn from.", *useful.notes]))
    kept = Loaded(table.frame[[*useful.names, *roles]], table.name, (*table.notes, *useful.notes))
    return in_content_order(kept, roles[0])


def _distinct(given: Sequence[str], allowed: Sequence[str], what: str) -> list[str]:
    names = [choose(name, allowed, what) for name in given]
    for name in names:
        if names.count(name) > 1:
            raise LikelierError(f"The {what} {name!r} is given twice. Name each {what} once.")
    return names


def _refuse_alone(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise LikelierError(
                f"{option(name)} is for a comparison. Name a rival, or leave it out."
            )
