"""A learned graph, with its models and the grounds for trusting it."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, get_args

import polars as pl

from likelier.core import LikelierError, Result, Section, Widget, as_text, choose, plain, step
from likelier.graphs import Edge, Graph
from likelier.networks import Network, with_confidence
from likelier.tables import Loaded, TableLike, load_table

from . import _summary, _text
from ._bootstrap import Bootstrap
from ._deadline import Deadline, Stop
from ._links import FIRM, EdgeCounts, Known, Link, is_firm, wording
from ._numbers import _text as number_notes
from ._numbers.expectation import Expectation
from ._numbers.features import Scale
from ._numbers.model import JointModel
from ._numbers.question import answer, checked_values
from ._options import METHODS, check_settings
from ._time.lags import current, in_words

# The share of resamples from which a link that the graph lacks is worth a mention.
_DISSENT = 0.25
_KNOWN: dict[str, Known] = {how: how for how in get_args(Known)}
_NO_NUMBERS = "The table has no numbers. Ask the discovery's network about its categories."
_OLD_FILE = "This discovery was saved without a model of its numbers. Learn and save it again."
# A page holds the model of numbers only if it has at most so many columns and covariances.
_MOST_COLUMNS_IN_A_PAGE, _MOST_IN_A_PAGE = 40, 100_000


def _from_format_1(state: Mapping[str, Any]) -> dict[str, Any]:
    lacking: dict[str, Any] = {
        "target": None,
        "table": "",
        "known": [],
        "stopped": None,
        "numbers": _OLD_FILE,
    }
    return {**state, **lacking}


@dataclass(frozen=True, eq=False, repr=False)
class Discovery(Result):
    """What depends on what in a table.

    The resamples behind :attr:`links` and :meth:`summary` are run when they are first needed, and
    so are the fits behind :attr:`network` and :meth:`expect`. All follow from the rows and the
    seed alone.

    Attributes:
        graph: A pattern, or after "fci" a partial ancestral graph.
        method: "search", "pc" or "fci".
        settings: The score or the test, with the numbers that it was given.
        rows: How many rows it was learned from.
        log_score: After a search, the graph's BIC or BDeu in nats, without the cost of its edges.
        bins: The edges at which numbers were cut before learning, if any were.
        target: The column that the summary reports on first, if any.
        stopped: "time limit" or "Ctrl-C", if either cut the work short.
    """

    saved_kind: ClassVar = "discovery"
    migrations: ClassVar = {1: _from_format_1}

    graph: Graph
    method: str
    settings: Mapping[str, Any]
    rows: int
    log_score: float | None
    bins: Mapping[str, Sequence[float]]
    target: str | None
    stopped: Stop | None
    _table: str
    _evidence: Mapping[frozenset[str], float]
    _ruled_out: frozenset[frozenset[str]]
    _known: Mapping[tuple[str, str], Known]
    _resampling: Bootstrap | EdgeCounts
    # Each is the rows to fit; or after loading, the fit or the reason why there is none.
    _network: Loaded | Network | str
    _numbers: Loaded | JointModel | str

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The graph's edges, each with its sentence, confidence and strength."""
        return tuple(map(self._link, self.graph.edges))

    @cached_property
    def network(self) -> Network:
        """The graph with probabilities fitted to the table, ready for questions."""
        if self.method == "fci":
            raise LikelierError(
                "FCI's graph allows hidden causes, so no network stands for it. "
                "Use method 'search' or 'pc' for a network."
            )
        if isinstance(self._network, str):
            raise LikelierError(self._network)
        if isinstance(self._network, Network):
            return self._network
        shares = {edge: count / self._counts.count for edge, count in self._counts.edges.items()}
        return with_confidence(Network.fit(self.graph, self._network, bins=self.bins), shares)

    @property
    def numbers(self) -> tuple[str, ...]:
        """The columns that :meth:`expect` takes."""
        codings = {} if isinstance(self._model, str) else self._model.codings
        return tuple(node for node in self.graph.nodes if isinstance(codings.get(node), Scale))

    def expect(
        self,
        column: str,
        *,
        given: Mapping[str, object] | None = None,
        do: Mapping[str, object] | None = None,
        level: float = 0.9,
        seed: int = 0,
    ) -> Expectation:
        """Give a number's mean, quantiles and range, in its own units.

        Args:
            column: The number to ask about.
            given: The values that are seen in other columns.
            do: The values to which other columns are set, whatever their causes.
            level: The share of rows that the range from ``low`` to ``high`` holds.
            seed: For the draws that ``do`` needs.

        Example:
            >>> import numpy as np, likelier as lk
            >>> size, noise = np.random.default_rng(0).uniform(1, 3, (2, 2000))
            >>> found = lk.discover({"size": size, "price": size**3 + noise})
            >>> round(found.expect("price", given={"size": 2}).mean)
            10
        """
        if isinstance(model := self._model, str):
            raise LikelierError(model)
        if do and self.method == "fci":
            raise LikelierError(
                "FCI's graph allows hidden causes, so it cannot say what setting a column does. "
                "Use method 'search' or 'pc'."
            )
        seen, done = (checked_values(model, values, self._medians) for values in (given, do))
        found = answer(
            model, self.graph, self._counts if do else None, column, seen, done, level, seed
        )
        if done and "lags" in self.settings:
            return replace(found, notes=(*found.notes, number_notes.levels_not_removed()))
        return found

    def fill(self, table: TableLike) -> pl.DataFrame:
        """Fill each gap from the rest of its row: with a mean, or the likeliest label.

        Other cells and columns stay as they are. A column of integers stays one.
        """
        if not isinstance(self._model, str):
            return self._model.fill(load_table(table))
        if self._model != _NO_NUMBERS:
            warnings.warn(number_notes.filled_by_network(), stacklevel=2)
        return self.network.fill(table)

    def confidence(self, a: str, b: str) -> float | None:
        """Return the share of resamples that link two columns, or ``None`` if none were run."""
        return self._counts.confidence(*self._pair(a, b))

    def explain(self, a: str, b: str) -> str:
        """Say in plain words how two columns are related."""
        a, b = self._pair(a, b)
        share = self._counts.confidence(a, b)
        for link in self.links:
            if {link.a, link.b} == {a, b}:
                learned = ">" in link.mark and (link.a, link.b) not in self._known
                return _text.linked(link.sentence, share, link.direction if learned else None)
        if frozenset((a, b)) in self._ruled_out:
            return _text.ruled_out(self._say(a), self._say(b))
        dissent = share if share and share >= _DISSENT else None
        # Links among earlier steps are not learned, so such a graph shows no independence.
        separator = None if self.settings.get("lags") else self.graph.separator(a, b)
        return _text.not_linked(self._say(a), self._say(b), separator, dissent)

    def playground(
        self, *, given: Mapping[str, Any] | None = None, do: Mapping[str, Any] | None = None
    ) -> Widget:
        """Return the part of a report in which a reader gives evidence and sees the effects."""
        return Widget("playground", "Ask the network", partial(self._playground, given, do))

    def summary(self) -> Section:
        """Show the findings, then the graph and its links, the network, and the assumptions."""
        links, counts, say = self.links, self._counts, self._say
        findings: list[str] = [_text.unfinished(self.stopped)] if self.stopped else []
        required = {arc for arc, known in self._known.items() if known == "required"}
        series = {n: current(n) if "lags" in self.settings else n for n in self.graph.nodes}
        findings += _summary.findings(links, series, self.target, required, say)
        if any(">" in link.mark and (link.a, link.b) not in self._known for link in links):
            findings.append(_text.order_hint())
        firm = sum(is_firm(link.confidence) for link in links)
        stats = _text.link_stats(len(links), firm, counts.count, FIRM)
        stats.append(_text.rows_stat(self.rows, len(set(series.values()))))
        chapters = [_summary.graph_chapter(series.values(), links, counts, self.method, say)]
        if self.method != "fci":
            chapters.append(_summary.playground_chapter(self.playground(), say))
        chapters.append(_summary.method_chapter(self.method, self.settings, self.bins))
        return Section(
            _text.title(self._table), findings, chapters, self.notes, stats
        ).alerts_first()

    def to_dict(self) -> dict[str, Any]:
        """Return the graph, the links with their figures, and the notes as JSON-ready data."""
        figures = super().to_dict() | {"graph": self.graph.to_state()}
        notes = figures.pop("notes")
        return figures | {
            "resamples": self._counts.count,
            "links": plain(self.links),
            "notes": notes,
        }

    def to_state(self) -> dict[str, Any]:
        """Return all that :meth:`from_state` needs. The rows are not kept."""
        try:
            network: Any = self.network.to_state()
        except LikelierError as refusal:
            network = str(refusal)
        state = self.to_dict()
        del state["links"]
        return state | {
            "table": self._table,
            "evidence": sorted([*sorted(pair), value] for pair, value in self._evidence.items()),
            "ruled_out": sorted(map(sorted, self._ruled_out)),
            "known": sorted([*arc, known] for arc, known in self._known.items()),
            "votes": [[*edge, count] for edge, count in self._counts.edges.items()],
            "network": network,
            "numbers": self._model if isinstance(self._model, str) else self._model.to_state(),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Discovery":
        """Rebuild a discovery from :meth:`to_state`, checking all of it."""
        network, numbers, score = state["network"], state["numbers"], state["log_score"]
        method, settings = choose(state["method"], METHODS, "method"), dict(state["settings"])
        check_settings(method, settings)
        edges = Counter({(a, mark, b): int(count) for a, mark, b, count in state["votes"]})
        graph = Graph.from_state(state["graph"])
        model = numbers if isinstance(numbers, str) else JointModel.from_state(numbers)
        if not isinstance(model, str) and model.codings.keys() != set(graph.nodes):
            raise ValueError("its model of numbers has other columns than its graph")
        if graph.kind == "pag" and method != "fci":
            raise ValueError(f"method {method!r} gives no such marks")
        if not all(0 < count <= state["resamples"] for count in edges.values()):
            raise ValueError("its votes do not fit its resamples")
        return cls(
            graph,
            method,
            settings,
            int(state["rows"]),
            None if score is None else float(score),
            {name: tuple(map(float, cuts)) for name, cuts in state["bins"].items()},
            None if state["target"] is None else choose(state["target"], graph.nodes, "target"),
            state["stopped"],
            str(state["table"]),
            {frozenset((a, b)): float(value) for a, b, value in state["evidence"]},
            frozenset(map(frozenset, state["ruled_out"])),
            {(a, b): _KNOWN[how] for a, b, how in state["known"]},
            EdgeCounts(int(state["resamples"]), edges),
            network if isinstance(network, str) else Network.from_state(network),
            model,
            notes=tuple(map(str, state["notes"])),
        )

    def __repr__(self) -> str:
        return f"<Discovery by {self.method}: {self.graph!r}>"

    def __str__(self) -> str:
        brief = self.summary().brief()
        legend = _summary.legend(self.links, self.method)
        return as_text(replace(brief, blocks=[*brief.blocks, legend]))

    def _say(self, name: str) -> str:
        return in_words(name, self.settings.get("step")) if "lags" in self.settings else name

    def _link(self, edge: Edge) -> Link:
        a, _, b = edge
        counts, evidence = self._counts, self._evidence.get(frozenset((a, b)))
        return Link(
            *edge,
            wording(edge, self.method, counts, self._known.get((a, b)), self._say),
            confidence=counts.confidence(a, b),
            direction=counts.direction(edge),
            strength=evidence if self.method == "search" else None,
            p_value=None if self.method == "search" else evidence,
        )

    @cached_property
    def _counts(self) -> EdgeCounts:
        plan = self._resampling
        return plan if isinstance(plan, EdgeCounts) else finished(self)._counts

    @cached_property
    def _model(self) -> JointModel | str:
        if not isinstance(table := self._numbers, Loaded):
            return table
        if not any(dtype.is_numeric() for dtype in table.frame.dtypes):
            return _NO_NUMBERS
        try:
            with step("Modelling the numbers"):
                return JointModel.fit(table)
        except LikelierError as refusal:
            return str(refusal)

    def _medians(self, column: str) -> dict[str, float]:
        """Give a typical number for each of the network's ranges of a column."""
        with suppress(LikelierError):
            variable = self.network.variables[column]
            return dict(zip(variable.states, variable.medians, strict=False))
        return {}

    def _playground(
        self, given: Mapping[str, Any] | None, do: Mapping[str, Any] | None
    ) -> Mapping[str, Any]:
        try:
            network, numbers = self.network, None
        except LikelierError as error:
            return {"refused": f"There is no network to ask. {error}"}
        # With time, the model would show the trends and levels that the graph leaves out.
        if "lags" not in self.settings and len(self.graph.nodes) <= _MOST_COLUMNS_IN_A_PAGE:
            model = self._model
            if not isinstance(model, str) and model.mixture.covariances.size <= _MOST_IN_A_PAGE:
                numbers = model.to_state() | {
                    "medians": {n: self._medians(n) for n in self.numbers}
                }
        return network.playground(given=given, do=do, numbers=numbers).data()

    def _pair(self, a: str, b: str) -> tuple[str, str]:
        a, b = (choose(name, self.graph.nodes, "column") for name in (a, b))
        if a == b:
            raise LikelierError(f"Name two different columns, not {a!r} twice.")
        return a, b


def resampled(found: Discovery, deadline: Deadline | None = None) -> Discovery:
    """Run a discovery's resamples now, and keep those done before Ctrl-C or the deadline."""
    plan, deadline = found._resampling, deadline or Deadline()
    if isinstance(plan, EdgeCounts):
        return found
    counts, notes = plan.run(deadline), found.notes
    if deadline.stopped and counts.count < plan.count:
        notes += (_text.resamples_cut_short(deadline.stopped, counts.count, plan.count),)
    return replace(found, stopped=deadline.stopped, _resampling=counts, notes=notes)


def finished(found: Discovery) -> Discovery:
    """Run a discovery's resamples now, as part of a larger job that Ctrl-C stops whole."""
    if (found := resampled(found)).stopped == "Ctrl-C":
        raise KeyboardInterrupt
    return found
