"""What depends on what in a log's two behaviour tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import polars as pl

from likelier.core import (
    Block,
    LikelierError,
    Result,
    Section,
    Sentence,
    capital,
    headline,
    listed,
    percent,
    sentence,
)
from likelier.discovery import Discovery, Knowledge, discover, finished, lagged
from likelier.graphs import MAJORITY, SURE, Graph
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
# The other measures largely follow from these by arithmetic, and so are never their causes.
_MAIN = ("number of calls", "mean duration", "mean sites")
_HOUR, _WEEKDAY, _REST = "hour of day", "weekday", "(the rest)"
_EARLIER = lagged(_MAIN[0], 1)
_SPOKEN = {_EARLIER: "the calls of the hour before"}
_TIME, _UNIT = "time", "series"
# Advice on discover's own options, which a study does not take.
_ADVICE = {
    f"discovery.{key}" for key in ("ordered_in_time", "not_adjusted", "fixed_columns", "order_hint")
}
_HOW_TO_READ = "discovery.how_to_read"
_HOUR_EDGES = (6, 9, 13, 17, 21)
_BINS = 4
_CAP = 0.99
_MOST_APART = 30
_MOST_ATTRIBUTES = 3
_AMPLE_ROWS, _MOST_ROWS, _FEWEST_ROWS = 20_000, 60_000, 40
_FEWEST_BLOCKS = 5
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
    _contrasts: tuple[str, ...]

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
        hourly = self.hourly.summary()
        *shown, method = (block for block in hourly.blocks if isinstance(block, Section))
        parts = [_part("Hour by hour", hourly, shown)]
        if self.peaks:
            peaks = self.peaks.summary()
            parts.append(_part("In each day's peak hour", peaks, peaks.blocks[:1]))
        findings = [*_answers(self.hourly), *self._contrasts]
        findings += [line for line in hourly.findings if _key(line) == _HOW_TO_READ]
        return Section("What depends on what", findings, [*parts, method], self.notes)

    def _found(self) -> list[tuple[str, Discovery]]:
        both = {"hourly": self.hourly, "peaks": self.peaks}
        return [(name, found) for name, found in both.items() if found is not None]


def find_dependencies(behaviour: Behaviour, *, seed: int) -> Dependencies | None:
    """Learn both graphs, unless the log is too short or too plain for any."""
    # An hour without calls has no means, so it would tie every measure to the number of calls.
    least = 1 if len(behaviour.measures) > 1 else 0
    hours = _with_hour_before(behaviour).filter("complete", pl.col("calls") >= least)
    hourly = _discover(hours, behaviour, seed)
    if hourly is None:
        return None
    notes: list[str] = [empty_hours_left_out()] if least else []
    if hours[behaviour.per].n_unique() > _MOST_APART + 1:
        notes.append(quiet_ones_pooled(behaviour.per, _MOST_APART))
    peaks = _discover(behaviour.peaks.filter("complete"), behaviour, seed)
    contrasts = tuple(_contrasts(hourly, hours, behaviour.per))
    return Dependencies(hourly, peaks, contrasts, notes=tuple(notes))


def compile_dependencies() -> None:
    """Call the kernels that :func:`find_dependencies` needs, on a few made-up rows."""
    rows = pl.int_range(_FEWEST_ROWS)
    discover(pl.select(a=rows.sin(), b=rows % 2 == 0), score="mixed", resamples=0)


def _with_hour_before(behaviour: Behaviour) -> pl.DataFrame:
    """Add the calls of the hour before, which are known even where that hour has no row."""
    hours, keys = behaviour.hourly, [behaviour.per, "hour"]
    later = pl.col("hour") + pl.duration(hours=1)
    before = hours.select(
        behaviour.per, later.cast(hours["hour"].dtype), pl.col("calls").alias(_EARLIER)
    )
    return (
        hours.join(before, on=keys, how="left", maintain_order="left")
        .with_columns(pl.col(_EARLIER).fill_null(0))
        .filter(pl.col("hour") > pl.min("hour"))
    )


def _discover(rows: pl.DataFrame, behaviour: Behaviour, seed: int) -> Discovery | None:
    if len(rows) < _FEWEST_ROWS:
        return None
    rows = _pooled(rows.with_columns(pl.col(behaviour.per).alias(_UNIT)), behaviour.per, seed)
    causes, measures = _causes(rows, behaviour), _measures(rows, behaviour)
    main = [name for name in measures if name in _MAIN]
    derived = [name for name in measures if name not in _MAIN]
    if not measures or len(causes) + len(measures) < 2:
        return None
    # Hours of one day share their weather and events, so whole days are resampled.
    days = rows["hour"].dt.date()
    blocks = days if days.n_unique() >= _FEWEST_BLOCKS else rows[behaviour.per]
    enough = blocks.n_unique() >= _FEWEST_BLOCKS
    # The main measures stay as they are. In bins or by rank, a mean would seem to depend on the
    # number of calls just because a mean of few calls varies more.
    bins = dict.fromkeys(derived, _BINS) | ({_HOUR: _HOUR_EDGES} if _HOUR in causes else {})
    # The hourly graph allows for each one's own level, trend and rhythm, which would otherwise
    # link its measures.
    timed = _EARLIER in rows
    columns = measures | causes | ({_TIME: rows["hour"], _UNIT: rows[_UNIT]} if timed else {})
    try:
        found = discover(
            Loaded(pl.DataFrame(columns), declared=frozenset(columns)),
            knowledge=Knowledge(causes=list(causes), tiers=[t for t in (main, derived) if t]),
            time=_TIME if timed else None,
            unit=_UNIT if timed else None,
            lags=0,
            score="mixed",
            bins=bins,
            resamples=_RESAMPLES if enough else 0,
            blocks=blocks if enough else None,
            seed=seed,
        )
    except LikelierError:  # every measure follows the clock exactly
        return None
    notes = tuple(note for note in found.notes if _key(note) not in _ADVICE)
    return finished(replace(found, notes=notes))


def _causes(rows: pl.DataFrame, behaviour: Behaviour) -> dict[str, pl.Series]:
    taken = {_HOUR, _WEEKDAY, "label", _TIME, _UNIT, _EARLIER, *_WORDS.values()}
    telling = [a for a in behaviour.attributes if a not in taken and _tells(rows[a])]
    labels = {
        name: rows[name].cast(pl.String) for name in (behaviour.per, *telling[:_MOST_ATTRIBUTES])
    }
    causes = {_HOUR: rows["hour"].dt.hour(), _WEEKDAY: _kind_of_day(rows), **labels}
    if _EARLIER in rows:
        causes[_EARLIER] = _capped(rows[_EARLIER])
    return {name: cause for name, cause in causes.items() if _varies(cause)}


def _kind_of_day(rows: pl.DataFrame) -> pl.Series:
    """Part the weekdays where their calls differ most. Seven would spread the rows too thin."""
    hour, calls = pl.col("hour").dt, pl.col("calls")
    levels = rows.group_by(number=hour.weekday(), name=hour.strftime("%a")).agg(
        calls.sum() / pl.col("hour").dt.date().n_unique()
    )
    ranked = levels.sort("calls", "number")
    quiet = ranked.head(ranked["calls"].diff().arg_max() or 0).sort("number")["name"]
    is_quiet = hour.strftime("%a").is_in(quiet.implode())
    kind = pl.when(is_quiet).then(pl.lit(listed(quiet))).otherwise(pl.lit("other days"))
    return rows.select(kind).to_series()


def _measures(rows: pl.DataFrame, behaviour: Behaviour) -> dict[str, pl.Series]:
    """Cap each measure's few extreme values, and drop one that repeats another."""
    kept: dict[str, pl.Series] = {}
    for name in behaviour.measures:
        values = _capped(rows[name])
        if _varies(values) and not any(map(values.equals, kept.values())):
            kept[_WORDS[name]] = values
    return kept


def _capped(values: pl.Series) -> pl.Series:
    return values.clip(upper_bound=values.quantile(_CAP, "higher"))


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


def _varies(column: pl.Series) -> bool:
    return column.drop_nulls().n_unique() > 1


def _answers(found: Discovery) -> Iterator[str]:
    main = [name for name in _MAIN if name in found.graph.nodes]
    derived, calls = set(_WORDS.values()) - set(_MAIN), _MAIN[0]
    if calls in main:
        near = sorted(set(found.graph.neighbours(calls)) - derived)
        firm = [name for name in near if _settled(found, calls, name)]
        yield calls_linked_to(firm, [name for name in near if name not in firm])
    for a, b in combinations(main, 2):
        linked = b in found.graph.neighbours(a)
        if not _settled(found, a, b):
            yield unsettled_link(a, b, linked, found.confidence(a, b) or 0)
        elif not (linked and a == calls):  # which the first finding has said
            yield _capitalised(found.explain(a, b))


def _settled(found: Discovery, a: str, b: str) -> bool:
    """Tell whether the graph's link is firm, or most resamples lack one that the graph lacks."""
    share = found.confidence(a, b)
    return share is None or (share >= SURE if b in found.graph.neighbours(a) else share <= MAJORITY)


def _contrasts(found: Discovery, hours: pl.DataFrame, per: str) -> Iterator[str]:
    """Measure how each main measure that is firmly linked to the calls differs in busy hours."""
    # Within an hour of the day, or the night's calls would make all the difference.
    calls, clock = pl.col("calls"), pl.col("hour").dt.hour()
    busy = calls > calls.median()
    for name, word in _WORDS.items():
        linked = word in _MAIN and _MAIN[0] in found.graph.nodes
        if linked and word in found.graph.neighbours(_MAIN[0]) and _settled(found, _MAIN[0], word):
            halves = {"busy": pl.col(name).filter(busy), "quiet": pl.col(name).filter(~busy)}
            means = {key: half.mean() * calls.sum() for key, half in halves.items()}
            both = hours.group_by(per, clock).agg(**means).drop_nulls().sort(per, "hour")
            high, low = both.select(pl.sum("busy", "quiet")).row(0)
            if low:
                yield in_busier_hours(word, per, high / low)


def _part(title: str, page: Section, chapters: Sequence[Block]) -> Section:
    """Give one graph's findings and some chapters' blocks, without headings that nest too deep."""
    findings = [_capitalised(x) for x in page.findings if _key(x) not in {_HOW_TO_READ, *_ADVICE}]
    blocks = [block for part in chapters if isinstance(part, Section) for block in part.blocks]
    return replace(page, title=title, findings=findings, blocks=blocks)


def _key(line: str) -> str:
    return getattr(line, "key", "")


def _capitalised(line: str) -> Sentence:
    """Give a finding that starts with a measure's name a capital, and no place among headlines."""
    return Sentence(capital(line), _key(line), getattr(line, "facts", None))


@headline
def calls_linked_to(columns: Sequence[str], unsure: Sequence[str]) -> str:
    firm, rest = ([_SPOKEN.get(name, name) for name in names] for names in (columns, unsure))
    said = f"The number of calls in an hour is directly linked to {listed(firm)}."
    if not firm:
        said = "Among the hours that have calls, no firm link was found for how many they have."
    return f"{said} A link to {listed(rest, last='or')} is unsure." if rest else said


@sentence
def in_busier_hours(measure: str, per: str, ratio: float) -> str:
    change = f"{percent(abs(ratio - 1))} {'higher' if ratio > 1 else 'lower'}"
    return (
        f"When a {per} has more calls than its median for the hour of day, its {measure} is on "
        f"average {change} than at that hour on its other days with calls (measured)."
    )


@sentence
def unsettled_link(a: str, b: str, in_graph: bool, confidence: float) -> str:
    return (
        f"Whether {a} and {b} are directly linked is unsettled: the graph has "
        f"{'the' if in_graph else 'no such'} link, but it is in {percent(confidence)} of resamples."
    )


@sentence
def empty_hours_left_out() -> str:
    return "Hours without calls are left out of the graphs."


@sentence
def quiet_ones_pooled(per: str, apart: int) -> str:
    return (
        f"The {apart} busiest {per}s are told apart, and a sample of the others' hours stands for "
        f"them as {_REST}."
    )
