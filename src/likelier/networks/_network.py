"""The network that users hold."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, overload

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from likelier.core import LikelierError, Result, Section, Widget, choose, counted, plain
from likelier.graphs import Edge, Graph
from likelier.tables import Binning, TableLike, load_table

from . import _editing, _text
from ._build import new_variable, variable_dict, variable_state, variables_from_state
from ._inference.model import Codes, Floats
from ._learning.em import complete, log_likelihoods
from ._learning.fit import fit_variables
from ._learning.rows import code_rows, labelled, match_columns, with_gaps_filled
from ._queries.answer import Answer
from ._queries.playground import playground_data
from ._queries.question import IndexedNetwork, Question, States
from ._summary import describe
from ._variable import Confidence, Variable

_SAMPLES = 100_000
# Up to this size a fitted network keeps its coded rows, for the playground. They are never saved.
_MOST_KEPT_CELLS = 5_000_000
_MOST_SAMPLED_CELLS = 200_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Network(Result):
    """A Bayesian network: build one with :meth:`add` or :meth:`fit`, or load one.

    Answers are exact, by a junction tree. Where that would be too large they are sampled, and a
    warning gives their error; :meth:`ask` returns such remarks as notes.

    Attributes:
        variables: By name, each with its ``states``, ``parents``, ``table`` and ``bins``.
        undirected: The edges whose direction the data left open.

    Example:
        >>> rain = Network().add("Rain", ["yes", "no"], [0.2, 0.8])
        >>> net = rain.add("Wet", ["yes", "no"], [[0.9, 0.1], [0.1, 0.9]], parents=["Rain"])
        >>> net.query("Rain", given={"Wet": "yes"})
        {'yes': 0.692..., 'no': 0.307...}
    """

    saved_kind: ClassVar[str] = "network"
    _forkable = True

    variables: Mapping[str, Variable] = field(default_factory=dict)
    undirected: tuple[tuple[str, str], ...] = ()
    _rows: Mapping[str, Codes] = field(default_factory=dict, kw_only=True)

    def add(
        self,
        name: str,
        states: Iterable[object],
        table: ArrayLike | Mapping[Any, ArrayLike],
        *,
        parents: str | Sequence[str] = (),
    ) -> "Network":
        """Return a network with one more variable, whose parents are already in this one.

        Args:
            name: The new variable.
            states: Its labels.
            table: A row of its states' probabilities for each combination of the parents'
                states: a dict keyed by those states, or a list with the last parent changing
                fastest.
            parents: The variables that it depends on.
        """
        variable = new_variable(self.variables, name, states, table, parents)
        return replace(self, variables={**self.variables, variable.name: variable})

    def with_table(
        self,
        name: str,
        table: ArrayLike | Mapping[Any, ArrayLike],
        *,
        parents: str | Sequence[str] | None = None,
    ) -> "Network":
        """Return a network in which a variable has another table, and perhaps other parents.

        The table is laid out as for :meth:`add`.
        """
        name = choose(name, self.variables, "variable")
        parents = self.variables[name].parents if parents is None else parents
        return self._edited(_editing.with_table(self.variables, name, table, parents))

    def add_edge(self, parent: str, child: str) -> "Network":
        """Return a network with ``parent --> child``.

        The child's table is repeated for each state of the new parent, so no answer changes until
        :meth:`with_table` replaces it. An undirected edge between the two takes this direction.
        """
        parent, child = (choose(name, self.variables, "variable") for name in (parent, child))
        if parent in self.variables[child].parents:
            return self._edited({}, {parent, child})
        if {(parent, child), (child, parent)}.intersection(self.undirected):
            return self.reverse_edge(child, parent)
        self.graph.add_edge(parent, child)  # refuses a loop
        return self._edited(_editing.with_parent(self.variables, parent, child))

    def remove_edge(self, parent: str, child: str) -> "Network":
        """Return a network without an edge; the child's table is averaged over that parent."""
        parent, child = self._arrow(parent, child)
        parents = self.variables[child].parents
        joint = np.array([*self.ask(*parents, joint=True).joint.values()])
        joint = joint.reshape(self.variables[child].table.shape[:-1])
        return self._edited(_editing.without_parent(self.variables, parent, child, joint))

    def reverse_edge(self, parent: str, child: str) -> "Network":
        """Return a network with ``child --> parent``, and the same answers to all evidence.

        For that, each of the two gains the other's parents. Answers to interventions change.
        """
        parent, child = (choose(name, self.variables, "variable") for name in (parent, child))
        if (parent, child) != (arrow := self._arrow(parent, child)):
            return self._edited({}, {parent, child})  # it was open, and is held this way round
        others = [(above, v.name) for v in self.variables.values() for above in v.parents]
        Graph(self.variables, others).reverse_edge(*arrow)  # refuses a cycle
        return self._edited(_editing.with_arc_reversed(self.variables, *arrow), {parent, child})

    @classmethod
    def fit(
        cls,
        graph: Graph,
        table: TableLike,
        *,
        prior: float = 1.0,
        bins: Binning = None,
        query: str | None = None,
    ) -> "Network":
        """Estimate a graph's probabilities from a table of labels, numbers and gaps.

        Args:
            graph: A DAG or a pattern, whose nodes are columns.
            table: A path or a data frame. Gaps are weighed by EM.
            prior: The weight, in rows, of a Dirichlet prior spread evenly over each table
                (BDeu). 0 gives maximum likelihood.
            bins: How many ranges of equal frequency to cut numbers into, or by column either
                a count or the edges. By default up to 5, and fewer where rows are scarce.
            query: The SQL that selects the rows, if the table is a database.

        Example:
            >>> rows = {"Rain": ["yes", "yes", "no", "no"], "Wet": ["yes", "yes", "yes", "no"]}
            >>> net = Network.fit(Graph(rows, [("Rain", "Wet")]), rows, prior=0)
            >>> net.query("Wet", given={"Rain": "no"})
            {'no': 0.5, 'yes': 0.5}
        """
        if not isinstance(graph, Graph):
            raise LikelierError(
                f"Expected a graph, but got a {type(graph).__name__}. "
                "Make one with lk.Graph(nodes, edges)."
            )
        loaded = load_table(table, query=query)
        variables, rows, notes = fit_variables(graph.dag(), loaded, prior, bins)
        undirected = tuple((a, b) for a, mark, b in graph.edges if mark == "---")
        named = {variable.name: variable for variable in variables}
        kept = rows if loaded.frame.height * len(rows) <= _MOST_KEPT_CELLS else {}
        return cls(named, undirected, _rows=kept, notes=(*loaded.notes, *notes))

    @cached_property
    def graph(self) -> Graph:
        """The edges, with those whose direction is open drawn undirected."""
        is_open = set(map(frozenset, self.undirected))
        edges = [
            (parent, "---" if frozenset((parent, name)) in is_open else "-->", name)
            for name, variable in self.variables.items()
            for parent in variable.parents
        ]
        return Graph(self.variables, edges)

    def marginals(self, *, given: States = None, do: States = None) -> dict[str, dict[str, float]]:
        """Return ``{variable: {state: probability}}`` for all variables at once.

        Args:
            given: What was seen of each variable: a state, or for ranges a raw number; a list
                of the states still possible; a range such as ``"> 150"``; or a dict of each
                state's likelihood. ``None`` or NaN is a gap.
            do: The states that are set by intervention, which cuts the edges into them.
        """
        return _warned(self.ask(given=given, do=do)).marginals

    @overload
    def query(self, target: str, *, given: States = ..., do: States = ...) -> dict[str, float]: ...

    @overload
    def query(
        self, target: list[str] | tuple[str, ...], *, given: States = ..., do: States = ...
    ) -> dict[tuple[str, ...], float]: ...

    def query(
        self, target: str | Sequence[str], *, given: States = None, do: States = None
    ) -> dict[Any, float]:
        """Return ``{state: probability}``; for a list of variables, keyed by tuples of states."""
        if isinstance(target, list | tuple):
            return _warned(self.ask(*target, given=given, do=do, joint=True)).joint
        [shares] = _warned(self.ask(str(target), given=given, do=do)).marginals.values()
        return shares

    def probability(self, evidence: States, *, do: States = None) -> float:
        """Return the probability that some variables all have the states named."""
        answer = Question(self._indexed, evidence, do).evidence(_SAMPLES, seed=0)
        return _warned(answer).evidence_probability

    def most_probable(self, *, given: States = None, do: States = None) -> Answer:
        """Find the likeliest combination of all other variables' states, as ``.explanation``."""
        return Question(self._indexed, given, do).explanation()

    def ask(
        self,
        *variables: str,
        given: States = None,
        do: States = None,
        joint: bool = False,
        samples: int = _SAMPLES,
        seed: int = 0,
    ) -> Answer:
        """Answer in full: with bars, the evidence's probability, standard errors and notes.

        Args:
            variables: What to ask about; by default everything.
            given: What was seen, as for :meth:`marginals`.
            do: The states that are set by intervention.
            joint: Whether to give one distribution of all the variables named.
            samples: How many weighted samples to take if no exact answer is affordable.
            seed: For those samples.
        """
        question = Question(self._indexed, given, do)
        return (question.joint if joint else question.marginals)(variables, samples, seed)

    def sample(
        self, rows: int, *, given: States = None, do: States = None, seed: int = 0
    ) -> pl.DataFrame:
        """Draw independent rows of labels; with evidence, from the exact posterior."""
        indexed = self._indexed
        most = _MOST_SAMPLED_CELLS // len(self.variables)
        if not (isinstance(rows, int | np.integer) and 0 <= rows <= most):
            raise LikelierError(f"rows must be a whole number from 0 to {most:,}, but is {rows!r}.")
        codes, notes = Question(indexed, given, do).sample(rows, seed)
        _warn(notes)
        columns = [labelled(indexed.variables[at], codes[:, at]) for at in indexed.declared]
        return pl.DataFrame(columns)

    def log_likelihood(self, table: TableLike) -> Floats:
        """Return each row's natural log-probability, summing over its gaps; -inf if impossible."""
        indexed = self._indexed
        columns = match_columns(indexed.variables, load_table(table))
        codes, notes = code_rows(indexed.variables, columns)
        logs = log_likelihoods(indexed.model, indexed.tables, codes)
        if np.isnan(logs).any():
            raise LikelierError(
                f"The gaps of row {np.isnan(logs).argmax() + 1:,} are too entangled for exact "
                "inference. Leave that row out."
            )
        _warn(notes)
        return logs

    def fill(self, table: TableLike) -> pl.DataFrame:
        """Fill each row's gaps with their jointly likeliest states; a number with a median.

        A variable that the table lacks is added as a column, so this also predicts.
        """
        indexed, loaded = self._indexed, load_table(table)
        columns = match_columns(indexed.variables, loaded)
        codes, notes = code_rows(indexed.variables, columns)
        best = complete(indexed.model, indexed.tables, codes)
        if unfilled := (np.flatnonzero((best < 0).any(axis=1)) + 1).tolist():
            notes.append(_text.gaps_stay(unfilled))
        _warn(notes)
        filled = []
        for name, variable in self.variables.items():
            series = columns.get(name, pl.repeat(None, len(best), eager=True).alias(name))
            filled.append(with_gaps_filled(series, variable, best[:, indexed.index[name]]))
        return loaded.frame.with_columns(filled)

    def playground(
        self, *, given: States = None, do: States = None, numbers: Mapping[str, Any] | None = None
    ) -> Widget:
        """Return the part of a report in which a reader clicks states and sees the effects.

        Args:
            given: The evidence that it starts from.
            do: The interventions that it starts from.
            numbers: A discovery's model of its numbers, to show them in their own units.
        """

        def data() -> dict[str, Any]:
            return playground_data(self._indexed, self._rows, given, do) | {"numbers": numbers}

        return Widget("playground", "Ask the network", data)

    def summary(self) -> Section:
        """Show the graph, the playground, and each variable's states and parents."""
        return describe(self.variables, self.graph, self.playground(), self.notes)

    def to_dict(self) -> dict[str, Any]:
        """Return the variables, their tables and the notes as JSON-ready data."""
        return self.to_state() | {"variables": list(map(variable_dict, self.variables.values()))}

    def to_state(self) -> dict[str, Any]:
        """Return all that :meth:`from_state` needs; a table is flat, with its last axis fastest."""
        return {
            "variables": [variable_state(variable) for variable in self.variables.values()],
            "undirected": [list(edge) for edge in self.undirected],
            "notes": plain(self.notes),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Network":
        """Rebuild a network from :meth:`to_state`, checking all of it."""
        variables = variables_from_state(state["variables"])
        undirected = tuple((a, b) for a, b in state["undirected"])
        for a, b in undirected:
            if a not in variables[b].parents and b not in variables[a].parents:
                raise ValueError(f"no edge joins {a!r} and {b!r}")
        return cls(variables, undirected, notes=tuple(map(str, state["notes"])))

    def __repr__(self) -> str:
        return f"<Network: {counted(len(self.variables), 'variable')}>"

    def _arrow(self, a: str, b: str) -> tuple[str, str]:
        """Find the edge ``a --> b``, or the undirected one between them as the tables hold it."""
        a, b = (choose(name, self.variables, "variable") for name in (a, b))
        if a in self.variables[b].parents:
            return a, b
        if {(a, b), (b, a)}.intersection(self.undirected):
            return b, a
        hint = f" It has {b} --> {a}." if b in self.variables[a].parents else ""
        raise LikelierError(f"The network has no edge {a} --> {b}.{hint}")

    def _edited(self, changed: Mapping[str, Variable], settled: Collection[str] = ()) -> "Network":
        variables = {**self.variables, **changed}
        _editing.check_whole(variables)
        undirected = tuple(
            (a, b)
            for a, b in self.undirected
            if {a, b} != settled and (a in variables[b].parents or b in variables[a].parents)
        )
        return replace(self, variables=variables, undirected=undirected)

    @cached_property
    def _indexed(self) -> IndexedNetwork:
        return IndexedNetwork(self.variables, self.undirected)


def with_confidence(network: Network, shares: Mapping[Edge, float]) -> Network:
    """Record the share of resamples that had each edge, so that answers can say what is unsure."""
    if not shares:
        return network
    links = defaultdict[frozenset[str], float](float)
    for (a, _, b), share in shares.items():
        links[frozenset((a, b))] += share

    def confidence(parent: str, child: str) -> Confidence:
        link = min(links[frozenset((parent, child))], 1.0)
        return Confidence(link, shares.get((parent, "-->", child), 0.0))

    variables = {
        name: replace(v, confidence={parent: confidence(parent, name) for parent in v.parents})
        for name, v in network.variables.items()
    }
    return replace(network, variables=variables)


def _warn(notes: Iterable[str], depth: int = 3) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=depth)


def _warned(answer: Answer) -> Answer:
    _warn(answer.notes, depth=4)
    return answer
