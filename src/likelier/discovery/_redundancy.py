"""Columns that say nothing new, or that a model of normal noise would misjudge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from likelier.core import listed
from likelier.graphs import Sketch

from ._rules import Rules
from ._sample import Floats, Sample, standardised

_FEWEST_ROWS = 20
_EXACT = 1e-9
_MOST_SKEW = 3.0
_MOST_ROWS = 5_000


def set_copies_aside(sample: Sample, names: Sequence[str], rules: Rules) -> tuple[Rules, list[str]]:
    """Let a column that repeats another link to that one alone.

    Otherwise the two would share their neighbours at random, or screen each other off from all.
    """
    allowed, linkable, notes = rules.allowed.copy(), rules.linkable.copy(), []
    for first, *copies in _alike(sample):
        for copy in copies:
            others = np.ones(len(names), np.bool_)
            others[[first, copy]] = False
            note = f"{names[copy]} repeats {names[first]}"
            # Where knowledge tells the two apart, neither can stand for the other.
            both = np.array([rules.allowed, rules.allowed.T])[:, :, others]
            required = rules.required[copy].any() or rules.required[:, copy].any()
            if not required and (both[:, first] == both[:, copy]).all():
                for flags in (allowed, allowed.T, linkable, linkable.T):
                    flags[copy, others] = False
                note += ", which stands for both in the rest of the graph"
            notes.append(f"{note}.")
    return replace(rules, allowed=allowed, linkable=linkable), notes


def cautions(sample: Sample, names: Sequence[str], sketch: Sketch) -> Iterator[str]:
    """Name the columns that follow from others by a rule, and those with long tails."""
    for a, b in sketch.pairs():
        if sample.sizes[a] > sample.sizes[b] > 1 and _determines(sample, a, b):
            yield f"{names[b]} follows from {names[a]} without exception."
    numbers = np.flatnonzero(sample.sizes == 0)
    values = sample.values[numbers]
    whole = values[:, ~np.isnan(values).any(axis=0)][:, :_MOST_ROWS]
    positive = (whole > 0).all(axis=1)
    groups = [numbers[group] for group in _exact_sums(whole)]
    groups += [numbers[positive][group] for group in _exact_sums(np.log(whole[positive]))]
    for group in sorted({tuple(sorted(names[at] for at in g)) for g in groups if len(g) > 2}):
        yield (
            f"A formula ties {listed(group, most=6)} together, so the edges among them show "
            "arithmetic, and may hide others. Consider leaving one out."
        )
    skew = np.nan_to_num(standardised(values) ** 3).mean(axis=1)
    if skewed := sorted(names[at] for at in numbers[np.abs(skew) > _MOST_SKEW]):
        yield (
            f"A few extreme values dominate {listed(skewed, most=6)}, and may make or hide edges. "
            "Take logarithms, or run likelier graph with --bins 5."
        )


def _alike(sample: Sample) -> Iterator[list[int]]:
    """Group the columns that are the same but for their labels or units."""
    if sample.rows < _FEWEST_ROWS:
        return
    groups = defaultdict(list)
    for at, (values, size) in enumerate(zip(sample.values, sample.sizes, strict=True)):
        if size:
            codes = np.fmin(values, size).astype(np.int64)
            firsts = np.zeros(size + 1, np.int32)
            firsts[codes[::-1]] = np.arange(sample.rows)[::-1]
            firsts[size] = -1
            form = firsts[codes]
        else:
            form = np.nan_to_num(standardised(values[None])[0], nan=0)
            form = np.rint(form * np.sign(form[np.argmax(np.abs(form) > 0.1)]) * 1e5) + 0.0
        groups[form.tobytes()].append(at)
    yield from groups.values()


def _determines(sample: Sample, a: int, b: int) -> bool:
    cells = sample.values[a] * sample.sizes[b] + sample.values[b]
    known = cells[~np.isnan(cells)].astype(np.int64)
    if len(known) < _FEWEST_ROWS * sample.sizes[a]:
        return False
    occupied = np.flatnonzero(np.bincount(known))
    return len(occupied) == len(np.unique(occupied // sample.sizes[b]))


def _exact_sums(values: Floats) -> Iterator[list[int]]:
    """Yield small groups of rows of a matrix in which one is a weighted sum of the others."""
    width, rows = values.shape
    if width < 3 or rows < width + _FEWEST_ROWS:
        return
    unit = standardised(values)
    sweep = unit @ unit.T / rows
    kept: list[int] = []
    # Gauss-Jordan elimination leaves in each column its regression on the kept ones before it.
    for at in range(width):
        if sweep[at, at] < _EXACT:
            yield [at, *(other for other in kept if abs(sweep[other, at]) > 1e-4)]
        else:
            pivot = sweep[at] / sweep[at, at]
            sweep -= np.outer(sweep[:, at], pivot)
            sweep[at] = pivot
            kept.append(at)
