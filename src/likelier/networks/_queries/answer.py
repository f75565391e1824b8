"""The answer to one question put to a network."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from likelier.core import Result, Section, Table, plain

from .. import _text

# A longer table is cut short in the terminal, and an explanation must be shown whole.
_ROWS_PER_TABLE = 40


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Result):
    """What a network makes of some evidence and interventions.

    Attributes:
        given: The evidence, as text. A raw number is shown as its range.
        do: The states that were set.
        log_evidence: The natural logarithm of the evidence's probability.
        marginals: ``{variable: {state: probability}}``; empty for a joint question.
        joint: ``{states: probability}``, with a state for each of ``variables``.
        explanation: The likeliest combination of all other variables' states, if asked for.
        explanation_probability: That combination's probability, given the evidence.
        errors: If the answer was sampled, the standard errors, laid out like ``marginals`` or
            ``joint``; ``None`` if it is exact.
        unaffected: The variables asked about to which the graph has no path from the
            intervention. In a learned graph that is no proof that there is no effect.
    """

    variables: tuple[str, ...]
    given: Mapping[str, str]
    do: Mapping[str, str]
    log_evidence: float
    marginals: dict[str, dict[str, float]] = field(default_factory=dict)
    joint: dict[tuple[str, ...], float] = field(default_factory=dict)
    explanation: dict[str, str] | None = None
    explanation_probability: float | None = None
    errors: Mapping[Any, Any] | None = None
    unaffected: tuple[str, ...] = ()
    _learned: bool = False
    _forkable = True

    @property
    def evidence_probability(self) -> float:
        """How probable the evidence is, under the interventions."""
        return math.exp(self.log_evidence)

    def summary(self) -> Section:
        """Say what was asked and found, with bars."""
        title = _text.answer_title(self.given, self.do, explanation=self.explanation is not None)
        return Section(title, list(self._findings()), self._tables(), self.notes).alerts_first()

    def to_dict(self) -> dict[str, Any]:
        """Return the answer as JSON-ready data; a joint distribution is a list of rows."""
        data = super().to_dict()
        data["joint"] = self._joint_rows(self.joint, "probability")
        if self.joint and self.errors:
            data["errors"] = self._joint_rows(self.errors, "error")
        return {"evidence_probability": plain(self.evidence_probability), **data}

    def _joint_rows(self, values: Mapping[Any, float], key: str) -> list[dict[str, Any]]:
        return [
            {"states": dict(zip(self.variables, states, strict=True)), key: value}
            for states, value in values.items()
        ]

    def _findings(self) -> Iterator[str]:
        if len(self.marginals) == 1:
            yield _text.likeliest(*next(iter(self.marginals.items())))
        if self.explanation_probability is not None:
            yield _text.best_explanation(self.explanation_probability)
        if self.unaffected:
            say = _text.no_path_found if self._learned else _text.unaffected
            yield say(list(self.do), self.unaffected)
        elif self.do and self._learned:
            yield _text.arrows_as_causes()
        if self.given:
            yield _text.evidence_probability(self.log_evidence, sampled=self.errors is not None)

    def _is_fixed(self, name: str) -> bool:
        return self.do.get(name, self.given.get(name)) in self.marginals[name]

    def _tables(self) -> list[Table]:
        if self.explanation is not None:
            rows: list[list[Any]] = [[name, state] for name, state in self.explanation.items()]
            starts = range(0, len(rows), _ROWS_PER_TABLE)
            return [
                Table("", ["variable", "state"], rows[at : at + _ROWS_PER_TABLE]) for at in starts
            ]
        if self.joint:
            order = sorted(self.joint, key=lambda states: -self.joint[states])
            rows = [[*states, self.joint[states]] for states in order]
            errors = [self.errors[states] for states in order] if self.errors else None
            return [_bars(self.variables, rows, errors)]
        return [
            _bars(
                [name],
                [[state, share] for state, share in shares.items()],
                list(self.errors[name].values()) if self.errors else None,
            )
            for name, shares in self.marginals.items()
            if len(self.marginals) == 1 or not self._is_fixed(name)
        ]


def _bars(names: Sequence[str], rows: list[list[Any]], errors: list[float] | None) -> Table:
    formats = {"probability": ".2%", "standard error": ".2%"}
    columns = [*(f"{name} (state)" if name in formats else name for name in names), "probability"]
    if errors:
        columns.append("standard error")
        rows = [[*row, error] for row, error in zip(rows, errors, strict=True)]
    return Table("", columns, rows, formats, bars="probability")
