"""What depends on what in a log's two behaviour tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from likelier.core import Result, Section, Widget, listed
from likelier.discovery import Discovery, Knowledge, discover
from likelier.graphs import Graph
from likelier.tables import Loaded
from likelier.traffic import Behaviour

_WORDS = {
    "calls": "number of calls",
    "multi_site_calls": "multi-site calls",
    "mean_duration": "mean duration",
    "max_duration": "longest duration",
    "mean_sites": "mean sites",
    "max_sites": "most sites",
    "mean_channel_time": "mean channel time",
    "max_channel_time": "most channel time",
}
_QUESTIONS = (("calls", "mean_duration"), ("calls", "mean_sites"), ("mean_duration", "mean_sites"))
_HOUR, _WEEKDAY, _DAY, _REST = "hour of day", "weekday", "(day)", "(the rest)"
_HOUR_EDGES = (6, 9, 13, 17, 21)
_BINS = 4
_MOST_APART = 30
_MOST_ATTRIBUTES = 3
_AMPLE_ROWS, _MOST_ROWS, _FEWEST_ROWS = 20_000, 60_000, 40
_FEWEST_DAYS = 5
_RESAMPLES = 30


@dataclass(frozen=True, eq=False, repr=False)
class Dependencies(Result):
    """The dependency graphs of a log's behaviour.

    Attributes:
        hourly: Learned from each group's or caller's hours.
        peaks: Learned from each one's busiest hour of each day, if there are enough of those.
    """

    hourly: Discovery
    peaks: Discovery | None

    @property
    def graph(self) -> Graph:
        """The graph of the hourly table."""
        return self.hourly.graph

    @property
    def edges(self) -> tuple[tuple[str, str, str], ...]:
        """The edges of the hourly table's graph."""
        return self.hourly.graph.edges

    def to_frame(self) -> pl.DataFrame:
        """List the edges of both graphs."""
        rows = [
            (name, link.a, link.mark, link.b, link.confidence, link.sentence)
            for name, found in self._found()
            for link in found.links
        ]
        text = dict.fromkeys(("table", "a", "mark", "b"), pl.String)
        schema: dict[str, Any] = {**text, "confidence": pl.Float64, "sentence": pl.String}
        return pl.DataFrame(rows, schema, orient="row")

    def summary(self) -> Section:
        """Answer a planner's usual questions, then show each graph."""
        titles = {"hourly": "Hour by hour", "peaks": "In each day's peak hour"}
        parts = [_part(titles[name], found, name == "hourly") for name, found in self._found()]
        return Section("What depends on what", list(_answers(self.hourly)), parts, self.notes)

    def _found(self) -> list[tuple[str, Discovery]]:
        both = {"hourly": self.hourly, "peaks": self.peaks}
        return [(name, found) for name, found in both.items() if found is not None]


def find_dependencies(behaviour: Behaviour, *, seed: int) -> Dependencies | None:
    """Learn both graphs, unless the log is too short or too plain for any."""
    # An hour without calls has no means, so it would tie every measure to the number of calls.
    least = 1 if len(behaviour.measures) > 1 else 0
    hours = behaviour.hourly.filter("complete", pl.col("calls") >= least)
    hourly = _discover(hours, behaviour, seed)
    if hourly is None:
        return None
    notes = ["Hours without calls are left out of the graphs."] if least else []
    if hours[behaviour.per].n_unique() > _MOST_APART + 1:
        notes.append(
            f"The {_MOST_APART} busiest {behaviour.per}s are told apart, and a sample of the "
            f"others' hours stands for them as {_REST}."
        )
    peaks = _discover(behaviour.peaks.filter("complete"), behaviour, seed)
    return Dependencies(hourly, peaks, notes=tuple(notes))


def _discover(rows: pl.DataFrame, behaviour: Behaviour, seed: int) -> Discovery | None:
    if len(rows) < _FEWEST_ROWS:
        return None
    rows, hour = _pooled(rows, behaviour.per, seed), pl.col("hour").dt
    taken = {_HOUR, _WEEKDAY, _DAY, *_WORDS.values()}
    telling = [a for a in behaviour.attributes if a not in taken and _tells(rows[a])]
    causes = rows.select(
        hour.hour().alias(_HOUR),
        hour.strftime("%u %a").alias(_WEEKDAY),
        pl.col(behaviour.per, *telling[:_MOST_ATTRIBUTES]).cast(pl.String),
    )
    measures = rows.select(pl.col(name).alias(_WORDS[name]) for name in behaviour.measures)
    causes, measures = (
        frame.select(c for c in frame if c.drop_nulls().n_unique() > 1)
        for frame in (causes, measures)
    )
    if not measures.width or causes.width + measures.width < 2:
        return None
    # Hours of one day share their weather and events, so whole days are resampled.
    days = rows["hour"].dt.date()
    blocks = days if days.n_unique() >= _FEWEST_DAYS else rows[behaviour.per]
    edges = {_HOUR: _HOUR_EDGES} if _HOUR in causes else {}
    return discover(
        Loaded(measures.hstack(causes), declared=frozenset(causes.columns + measures.columns)),
        knowledge=Knowledge(causes=causes.columns),
        bins=dict.fromkeys(measures.columns, _BINS) | edges,
        resamples=_RESAMPLES if blocks.n_unique() >= _FEWEST_DAYS else 0,
        blocks=blocks.cast(pl.String).to_list(),
        seed=seed,
    )


def _pooled(rows: pl.DataFrame, per: str, seed: int) -> pl.DataFrame:
    """Keep the busiest apart, and pool a sample of the rest.

    The pooled ones differ among themselves, which looks like dependence between their measures.
    So where rows are ample, they weigh no more than any one that is told apart.
    """
    sizes = rows.group_by(per).agg(pl.sum("calls"), pl.len())
    if len(sizes) > _MOST_APART + 1:
        top = sizes.sort("calls", per, descending=[True, False]).head(_MOST_APART)
        apart, rest = (
            rows.join(top, on=per, how=how, maintain_order="left") for how in ("semi", "anti")
        )
        room = max(*top["len"], _AMPLE_ROWS - len(apart))
        rest = rest.sample(min(room, len(rest)), seed=seed).with_columns(pl.lit(_REST).alias(per))
        rows = pl.concat([apart, rest])
    return rows.sample(min(_MOST_ROWS, len(rows)), seed=seed)


def _tells(attribute: pl.Series) -> bool:
    return 1 < attribute.drop_nulls().n_unique() <= _MOST_APART


def _answers(found: Discovery) -> Iterator[str]:
    nodes, calls = found.graph.nodes, _WORDS["calls"]
    if calls in nodes:
        linked = listed(sorted(found.graph.neighbours(calls))) or "nothing else that was measured"
        yield f"The number of calls in an hour is directly linked to {linked}."
    for pair in _QUESTIONS:
        a, b = (_WORDS[name] for name in pair)
        if a in nodes and b in nodes:
            yield found.explain(a, b)


def _part(title: str, found: Discovery, playground: bool) -> Section:
    section = found.summary()
    blocks = [
        block
        for block in section.blocks
        if playground or not (isinstance(block, Widget) and block.kind == "playground")
    ]
    return replace(section, title=title, blocks=blocks)
