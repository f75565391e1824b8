"""The answer to one question put to a network."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from likelier.core import Result, Section, Table, listed, percent, plain

# A longer table is cut short in the terminal, and an explanation must be shown whole.
_ROWS_PER_TABLE = 40


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Result):
    """What a network makes of some evidence and interventions.

    Attributes:
        given: The states that were seen. A raw number is shown as its range.
        do: The states that were set.
        log_evidence: The natural logarithm of the evidence's probability.
        marginals: ``{variable: {state: probability}}``; empty for a joint question.
        joint: ``{states: probability}``, with a state for each of ``variables``.
        explanation: The likeliest combination of all other variables' states, if asked for.
        explanation_probability: That combination's probability, given the evidence.
        errors: If the answer was sampled, the standard errors, laid out like ``marginals`` or
            ``joint``; ``None`` if it is exact.
        unaffected: The variables asked about that the intervention cannot change.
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

    @property
    def evidence_probability(self) -> float:
        """How probable the evidence is, under the interventions."""
        return math.exp(self.log_evidence)

    def summary(self) -> Section:
        """Say what was asked and found, with bars."""
        conditions = [f"{name} = {state}" for name, state in self.given.items()]
        conditions += [f"{name} set to {state}" for name, state in self.do.items()]
        title = "Most probable explanation" if self.explanation is not None else "Probabilities"
        if conditions:
            title += f" given {listed(conditions, most=4)}"
        return Section(title, self._findings(), self._tables(), self.notes)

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

    def _findings(self) -> list[str]:
        findings = []
        if len(self.marginals) == 1:
            [(name, shares)] = self.marginals.items()
            findings.append(_likeliest(name, shares))
        if self.explanation_probability is not None:
            findings.append(
                "Of all combinations of the other variables' states this is the likeliest, with "
                f"probability {self.explanation_probability:.4g}."
            )
        if self.unaffected:
            findings.append(
                f"Setting {listed(self.do)} has no effect on {listed(self.unaffected, most=8)}."
            )
        if self.given:
            about = "about " if self.errors is not None else ""
            findings.append(f"The evidence has probability {about}{_small(self.log_evidence)}.")
        return findings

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
            if len(self.marginals) == 1 or not (name in self.given or name in self.do)
        ]


def _likeliest(name: str, shares: Mapping[str, float]) -> str:
    top = max(shares.values())
    states = [state for state, share in shares.items() if math.isclose(share, top)]
    if len(states) == 1:
        return f"The likeliest state of {name} is {states[0]}, at {percent(top, 1)}."
    return (
        f"The likeliest states of {name} are {listed(states, most=5)}, at {percent(top, 1)} each."
    )


def _bars(names: Sequence[str], rows: list[list[Any]], errors: list[float] | None) -> Table:
    formats = {"probability": ".4f", "standard error": ".4f"}
    columns = [*(f"{name} (state)" if name in formats else name for name in names), "probability"]
    if errors:
        columns.append("standard error")
        rows = [[*row, error] for row, error in zip(rows, errors, strict=True)]
    return Table("", columns, rows, formats, bars="probability")


def _small(log: float) -> str:
    """Write a probability, even one too small for a float."""
    if log > -700:
        return f"{math.exp(log):.4g}"
    exponent, rest = divmod(log / math.log(10), 1)
    return f"{10**rest:.4g}e{exponent:.0f}"
