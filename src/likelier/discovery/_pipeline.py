"""Running a method on a sample, and naming what it found."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from likelier.core import step
from likelier.graphs import Graph

from . import _text
from ._bootstrap import Bootstrap
from ._data import _text as column_notes
from ._data.ranks import ranked_where_better
from ._data.sample import Sample
from ._deadline import Deadline
from ._diagnostics import formulas, missed_curves, serially_dependent, set_copies_aside
from ._inputs import Inputs
from ._knowledge import _text as knowledge_notes
from ._knowledge.constraints import apply_knowledge
from ._knowledge.knowledge import Knowledge
from ._learner import Learned
from ._options import learner_for, with_defaults
from ._result import Discovery
from ._time import _text as time_notes
from ._time.lags import current

_FEW_BLOCKS = 10


def learn(
    inputs: Inputs,
    knowledge: Knowledge,
    method: str,
    options: Mapping[str, Any],
    target: str | None,
    resamples: int,
    seed: int,
    deadline: Deadline,
) -> Discovery:
    """Learn a graph from checked arguments. Its resamples are planned, but not run."""
    prepared, names = inputs.prepared, inputs.prepared.names
    stated, notes = apply_knowledge(knowledge, names, inputs.unused, inputs.roots)
    sample, ranked = prepared.sample, list[str]()
    # Naming a score or a test asks for the numbers as they are.
    if not options.keys() & {"score", "test"}:
        with deadline.interruptible():
            sample, ranked = _ranked(inputs, deadline)
    constraints, copies = set_copies_aside(sample, names, stated)
    settings = with_defaults(method, options, sample, inputs.inflation)
    learner = learner_for(method, settings, constraints)
    with step("Learning the graph"):
        found = learner.learn(sample, np.random.default_rng([seed, 0]), deadline)
    notes += [*copies, *ranked]
    notes += (
        [_text.stopped_early(deadline.stopped)]
        if deadline.stopped
        else _doubts(inputs, sample, found)
    )
    notes += _remarks(inputs, found, resamples)
    strengths = {arc: nats / math.log(10) for arc, nats in found.strengths.items()}
    barred = np.argwhere(np.triu(~stated.possible(hidden_causes=method == "fci"), 1)).tolist()
    arrows = [pair for pair in found.sketch.pairs() if found.sketch.has(*pair)]
    return Discovery(
        graph=Graph(prepared.table.frame.columns, found.sketch.edges(names)),
        method=method,
        settings={**settings, **inputs.settings},
        rows=sample.rows,
        log_score=found.log_score,
        bins=prepared.bins,
        target=target,
        stopped=deadline.stopped,
        _table=prepared.table.file_name,
        _evidence={
            frozenset((names[a], names[b])): x
            for (a, b), x in {**found.p_values, **strengths}.items()
        },
        _ruled_out=frozenset(frozenset((names[a], names[b])) for a, b in barred),
        _known={
            (names[a], names[b]): "required" if stated.required[a, b] else "ordered"
            for a, b in arrows
            if stated.settles(a, b)
        },
        _resampling=Bootstrap(learner, sample, names, found, inputs.blocks, resamples, seed),
        _network=prepared.table,
        _numbers=prepared.table,
        notes=tuple(dict.fromkeys([*prepared.notes, *notes])),
    )


def _ranked(inputs: Inputs, deadline: Deadline) -> tuple[Sample, list[str]]:
    series = [current(name) if name in inputs.roots else name for name in inputs.prepared.names]
    sample, ranked = ranked_where_better(inputs.prepared.sample, series, deadline)
    return sample, [column_notes.ranked(sorted({series[at] for at in ranked}))] if ranked else []


def _doubts(inputs: Inputs, sample: Sample, found: Learned) -> Iterator[str]:
    """Say which assumptions of a finished graph the rows seem to break."""
    names = inputs.prepared.names
    yield from formulas(inputs.prepared.sample, names, found.sketch)
    yield from missed_curves(sample, names, found.sketch)
    if inputs.sequence is not None:
        serial = [
            names[at] for at in serially_dependent(sample.take(inputs.sequence), found.sketch)
        ]
        if serial:
            yield time_notes.ordered_in_time(
                sorted(serial), inputs.dates, "time" in inputs.settings
            )


def _remarks(inputs: Inputs, found: Learned, resamples: int) -> Iterator[str]:
    """Say what became of gaps, knowledge and blocks."""
    names = inputs.prepared.names
    if gaps := int(inputs.prepared.sample.gaps.sum()):
        yield column_notes.gaps(gaps, drawn=bool(found.filled))
    if found.unsupported:
        yield knowledge_notes.unsupported(
            sorted((names[a], names[b]) for a, b in found.unsupported)
        )
    if found.overruled:
        yield knowledge_notes.overruled(sorted({(names[a], names[b]) for a, b in found.overruled}))
    yield from found.notes
    if (
        resamples
        and inputs.blocks is not None
        and (count := int(inputs.blocks.max()) + 1) < _FEW_BLOCKS
    ):
        yield _text.few_blocks(count)
