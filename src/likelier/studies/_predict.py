"""Applying any saved model to new rows."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import softmax

from likelier.core import LikelierError, choose, counted, listed
from likelier.tables import Column, Loaded, TableLike, encode_like, labels, load_table

from ._predictions import Predictions

if TYPE_CHECKING:
    from likelier.classifiers import Classifier, Explanation
    from likelier.networks import Network, Variable

Floats = NDArray[np.float64]

# Certainty counts as this many bits, so that weights of evidence stay finite and add up.
_CERTAIN = 1000.0


def predict(
    model: Any, table: TableLike, *, target: str | None = None, explain: bool = False
) -> Predictions:
    """Give each row of a table a class, a cluster, or a state of a network's variable.

    Args:
        model: A classifier, a clustering, a network or a discovery.
        table: A path or any data frame. Columns that the model does not know pass through.
        target: The variable that a network predicts. Its gaps are filled.
        explain: Whether to give each column's weight of evidence.

    Example:
        >>> from likelier import NaiveBayes
        >>> model = NaiveBayes().fit({"sky": ["grey", "blue"]}, ["rain", "dry"])
        >>> predict(model, {"sky": ["grey"]}).frame.columns
        ['sky', 'predicted', 'p_dry', 'p_rain']
    """
    loaded = load_table(table)
    if hasattr(model, "explain"):
        return _by_classifier(model, loaded, target, explain)
    if hasattr(network := getattr(model, "network", model), "marginals"):
        return _by_network(network, loaded, target, explain)
    raise LikelierError(
        f"A {type(model).__name__} cannot predict rows. Give a model that was saved by "
        "`likelier classify`, `likelier cluster` or `likelier graph`."
    )


def _by_classifier(
    model: "Classifier", loaded: Loaded, target: str | None, explain: bool
) -> Predictions:
    own = model.target_ or target or "the class"
    if target is not None and target.strip().casefold() != own.strip().casefold():
        raise LikelierError(f"This model predicts {own!r}, not {target!r}. Leave out --target.")
    classes, why = pl.Series("predicted", model.classes_.tolist()), model.explain(loaded)
    chances = model.predict_proba(loaded)
    return Predictions(
        _as_written(loaded),
        own,
        classes,
        chances.argmax(axis=1),
        chances,
        why if explain else None,
        _truth(loaded, own, labels(classes).to_list()),
        notes=why.notes,
    )


def _by_network(network: "Network", loaded: Loaded, target: str | None, explain: bool) -> Predictions:
    if target is None:
        names = listed(map(repr, network.variables), last="or", most=10)
        raise LikelierError(f"A network can predict any of its variables. Give --target {names}.")
    variable = network.variables[choose(target, network.variables, "variable")]
    held = _column_names(loaded, list(network.variables))
    given = loaded.frame.select(loaded.frame[held[name]].alias(name) for name in held if name != variable.name)
    if not given.width:
        raise LikelierError(
            f"No column of {loaded.name} is another variable of the network. Name the columns "
            f"{listed(map(repr, network.variables), most=10)}."
        )

    def scores(frame: pl.DataFrame) -> Floats:
        rows = (frame.with_columns(pl.lit(state).alias(variable.name)) for state in variable.states)
        return np.column_stack([network.log_likelihood(each) for each in rows])

    classes = pl.Series("predicted", variable.states)
    with warnings.catch_warnings(record=True, action="always") as caught:
        joint = scores(given)
        notes = [*loaded.notes, *dict.fromkeys(str(warning.message) for warning in caught or ())]
        why = _explained(scores, given, classes) if explain else None
    possible = np.isfinite(joint).any(axis=1)
    if not possible.all():
        notes.append(f"The network rules out {counted(int((~possible).sum()), 'row')}: no answer.")
    best = np.where(possible, joint.argmax(axis=1), -1)
    chances = softmax(np.where(possible[:, None], joint, np.nan), axis=1)
    name = held.get(variable.name, variable.name)
    known = loaded.frame.get_column(name, default=pl.Series(name, [None] * len(best)))
    truth = [variable.find(label) for label in labels(known).drop_nulls().unique().sort()]
    return Predictions(
        _as_written(loaded).with_columns(_filled(known, variable, best)),
        variable.name,
        classes,
        best,
        chances,
        why,
        _states(known, variable),
        notes=tuple(notes),
    )
