"""The ``classify`` command."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

import likelier as lk
from likelier.core import LikelierError

from ._output import Json, Seed, guard, only_report, show, wrote
from ._saving import check_save
from ._table_flags import DEFAULT_READING, TableFlags


def classify(
    table: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    target: str,
    model: Literal["bayes", "naive-bayes"] | None = None,
    m: Annotated[float | None, Parameter(validator=validators.Number(gte=0))] = None,
    select: bool = False,
    folds: int = 10,
    level: float = 0.95,
    save: Path | None = None,
    out: Path | None = None,
    seed: Seed = 0,
    json: Json = False,
    reading: TableFlags = DEFAULT_READING,
) -> None:
    """Learn to predict a column, with an error bar.

    The error is measured by cross-validation, and held against always answering the commonest
    class. The saved model is fitted to all rows; `likelier predict` applies it.

    Args:
        table: The table's file, or - for standard input.
        target: The column to predict.
        model: bayes, the default, averages over several models and is the more accurate.
        m: For naive-bayes, the m-estimate's weight in rows. Laplace's rule by default.
        select: For naive-bayes, search for the subset of columns that predicts best.
        folds: How many folds of cross-validation.
        level: The confidence, between 0 and 1.
        save: Save the model: FILE.json.
        out: Also write a report: FILE.html.
    """
    only_report(out)
    check_save("classifier", save)
    guard([table], [out, save])
    naive = select or m is not None
    if naive and model == "bayes":
        raise LikelierError(
            "--m and --select are for --model naive-bayes. Leave them out, or choose it."
        )
    found = lk.classify(
        reading.load(table, needed=(target,)),
        target=target,
        model=lk.NaiveBayes(m=m, select=select) if naive else model or "bayes",
        folds=folds,
        level=level,
        seed=seed,
    )
    if save is not None:
        lk.save(found.model, save)
        wrote(save)
    show(found, json=json, out=out)
