"""Checking a question about a number, answering it, and saying what the answer rests on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from numbers import Real

import numpy as np
import polars as pl

from likelier.core import LikelierError, check_fraction, checked_seed, choose
from likelier.graphs import Graph
from likelier.tables import labels

from .._data.sample import Floats
from .._links import MAJORITY, EdgeCounts
from . import _text
from .expectation import (
    QUANTILES,
    Expectation,
    Value,
    ancestors,
    distribution,
    quantiles,
    rows_near,
)
from .features import MOST_LABELS, Scale
from .model import JointModel

_FEW_ROWS = 5
_LARGEST = 1e150


def checked_values(
    model: JointModel,
    values: Mapping[str, object] | None,
    medians: Callable[[str], Mapping[str, float]],
) -> dict[str, Value]:
    """Read a user's values as numbers and labels; the label of a range stands for its median."""
    if not isinstance(values, Mapping | None):
        raise LikelierError(f"Map columns to values, as in {{'age': 30}}, not {values!r:.60}.")
    found: dict[str, Value] = {}
    for key, value in (values or {}).items():
        coding = model.codings[name := choose(key, model.codings, "column")]
        if isinstance(coding, Scale):
            found[name] = _number(name, value, medians)
        else:
            label = labels(pl.Series([value]))[0] if isinstance(value, Real) else value
            found[name] = choose(label, coding.states, f"label of {name}")
    return found


def answer(
    model: JointModel,
    graph: Graph,
    counts: EdgeCounts | None,
    column: str,
    given: Mapping[str, Value],
    do: Mapping[str, Value],
    level: float,
    seed: int,
) -> Expectation:
    """Answer a question whose values are checked."""
    check_fraction(level, "level")
    scale = model.codings[column := choose(column, model.codings, "column")]
    if not isinstance(scale, Scale):
        raise LikelierError(f"{column} holds labels, not numbers. Ask network.query({column!r}).")
    if twice := [name for name in (column, *given) if name in do or name == column in given]:
        raise LikelierError(
            f"{twice[0]} is named twice. Ask about it, give it or set it: only one."
        )
    parents: dict[str, list[str]] = {name: [] for name in model.codings}
    arcs = {edge[::2] for edge in graph.dag().edges} if do else set()
    for child in parents if do else ():
        parents[child] = [name for name in parents if (name, child) in arcs]
    upstream = ancestors(
        [column, *given], {n: () if n in do else own for n, own in parents.items()}
    )
    seen = _encoded(model, given)
    setting = _encoded(model, {name: do[name] for name in do if name in upstream})
    rng = np.random.default_rng(checked_seed(seed))
    predictive = distribution(model, column, seen, setting, parents, rng)
    low, high, *others = quantiles(
        predictive, scale, [(1 - level) / 2, (1 + level) / 2, *QUANTILES]
    )
    notes = [
        *_on_values(model, {**given, **do}, seen | setting),
        *(_text.no_path(name, column) for name in do if name not in upstream),
        *(_on_arrows(graph, counts, list(do), column) if counts else ()),
    ]
    named = dict(zip(QUANTILES, others, strict=True))
    mean = float(predictive.expected(scale)[0])
    return Expectation(
        column, mean, named[0.5], low, high, level, named, given, do, notes=tuple(notes)
    )


def _number(name: str, value: object, medians: Callable[[str], Mapping[str, float]]) -> float:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    with suppress(TypeError, ValueError, OverflowError):
        if abs(number := float(value)) < _LARGEST:  # type: ignore[arg-type]
            return number
    if isinstance(value, str) and value in (ranges := medians(name)):
        return ranges[value]
    raise LikelierError(f"{name} holds numbers, but its value is {value!r:.60}. Give one number.")


def _encoded(model: JointModel, values: Mapping[str, Value]) -> dict[str, Floats]:
    return {
        name: own.encode(
            np.array(
                [values[name] if isinstance(own, Scale) else own.states.index(str(values[name]))],
                float,
            )
        )
        for name, own in model.codings.items()
        if name in values
    }


def _on_values(
    model: JointModel, values: Mapping[str, Value], used: Mapping[str, Floats]
) -> Iterator[str]:
    """Say where the rows give an answer little to rest on."""
    beyond = False
    for name in used:
        if isinstance(own := model.codings[name], Scale):
            if not own.low <= float(values[name]) <= own.high:
                beyond = True
                yield _text.beyond_range(name, float(values[name]), own.low, own.high)
        elif own.states.index(str(values[name])) >= MOST_LABELS:
            yield _text.rare_label(name, str(values[name]))
    if used and not beyond and rows_near(model, used) < _FEW_ROWS:
        yield _text.few_rows_near(list(used), _FEW_ROWS)


def _on_arrows(
    graph: Graph, counts: EdgeCounts, treated: Sequence[str], column: str
) -> Iterator[str]:
    """Say which edges of the columns that are set are open or unsure."""
    joined = ancestors([column], {node: graph.neighbours(node) for node in graph.nodes})
    near = [e for e in graph.edges if (e[0] in treated or e[2] in treated) and e[0] in joined]
    if undirected := [(a, b) for a, mark, b in near if mark == "---"]:
        yield _text.open_directions(undirected)
    shares = {edge: counts.direction(edge) for edge in near if edge[1] == "-->"}
    if unsure := [(a, b) for (a, _, b), s in shares.items() if s is not None and s < MAJORITY]:
        yield _text.unsure_arrows(unsure)
