"""The English of networks: findings and notes, from plain facts."""

import math
from collections.abc import Mapping, Sequence

from likelier.core import Stat, alert, counted, in_command, listed, percent, sentence

_FEW_SAMPLES = 100


@sentence
def size(variables: int, edges: int, parameters: int) -> str:
    return (
        f"The network has {counted(variables, 'variable')}, {counted(edges, 'edge')} and "
        f"{counted(parameters, 'free probability', 'free probabilities')}."
    )


@sentence
def undirected_edges(edges: int) -> str:
    return (
        f"The data left the direction of {counted(edges, 'edge')} open. That matters to "
        "interventions, but not to evidence."
    )


@sentence
def edge(a: str, mark: str, b: str) -> str:
    if mark == "-->":
        return f"The probabilities of {b} depend directly on {a}."
    return f"{a} and {b} depend on each other directly, and the direction is open."


@sentence
def binned(names: Sequence[str]) -> str:
    return (
        f"The network holds {listed(names, most=6)} as ranges of numbers. A range includes its "
        "lower end, but not its upper."
    )


@sentence
def gaps_kept(cells: int, rounds: int) -> str:
    how = f" and weighed in {counted(rounds, 'round')} of EM" if rounds else ""
    return (
        f"Rows with gaps ({counted(cells, 'cell')}) were kept{how}, assuming that a gap says "
        "nothing of the value behind it."
    )


@sentence
def em_unfinished() -> str:
    return "EM was still gaining a little when it stopped."


@sentence
def gaps_intractable(rows: int) -> str:
    return (
        f"In {counted(rows, 'row')} the gaps were too entangled for EM, so only the tables that "
        "they do not touch learned from them."
    )


@sentence
def gaps_stay(rows: Sequence[int]) -> str:
    return (
        f"Gaps stay in {counted(len(rows), 'row')} that the network finds impossible or too "
        f"entangled: {listed((f'{row:,}' for row in rows), most=5)}."
    )


@sentence
def unknown_states(name: str, labels: Sequence[str]) -> str:
    return f"{name} has no state {listed(map(repr, labels), last='or', most=5)}: taken as a gap."


@sentence
def absent_columns(names: Sequence[str]) -> str:
    return f"The table lacks {listed(names, most=6)}: taken as gaps."


def condition(name: str, evidence: str) -> str:
    return f"{name} {evidence}" if evidence.startswith(("<", ">")) else f"{name} = {evidence}"


def likelihoods(weights: Mapping[str, float]) -> str:
    shown = (f"{state} (likelihood {weight:g})" for state, weight in weights.items() if weight)
    return listed(shown, last="or", most=6)


def answer_title(given: Mapping[str, str], do: Mapping[str, str], *, explanation: bool) -> str:
    conditions = [condition(name, state) for name, state in given.items()]
    conditions += [f"{name} set to {state}" for name, state in do.items()]
    title = "Most probable explanation" if explanation else "Probabilities"
    return f"{title} given {listed(conditions, most=4)}" if conditions else title


@sentence
def likeliest(name: str, shares: Mapping[str, float]) -> str:
    top = max(shares.values())
    states = [state for state, share in shares.items() if math.isclose(share, top)]
    if len(states) == 1:
        return f"By the network, {name} is most likely {states[0]} ({percent(top, 1)})."
    return (
        f"By the network, the likeliest states of {name} are {listed(states, most=5)}, at "
        f"{percent(top, 1)} each."
    )


def state_stat(name: str, state: str, share: float, before: float | None = None) -> Stat:
    caption = "modelled" if before is None else f"modelled; {percent(before, 1)} over all cases"
    return Stat(condition(name, state), percent(share, 1), caption)


@sentence
def arrows_as_causes() -> str:
    return "Setting a variable takes the graph's arrows for causes, which rows cannot confirm."


@sentence
def best_explanation(probability: float) -> str:
    return (
        "Of all combinations of the other variables' states this is the likeliest, with "
        f"probability {probability:.3g}."
    )


@sentence
def unaffected(causes: Sequence[str], targets: Sequence[str]) -> str:
    return (
        f"Setting {listed(causes)} has no effect on {listed(targets, most=8)}. That is the "
        "network's assumption: no path of arrows leads there."
    )


@alert
def no_path_found(causes: Sequence[str], targets: Sequence[str]) -> str:
    command = "`likelier effect`" if in_command() else "lk.effect"
    return (
        f"This graph has no path from {listed(causes, last='or')} to "
        f"{listed(targets, last='or', most=8)}, so the network shows no change there. An effect "
        "may still exist: a learned graph can miss a weak link, or have its arrow the wrong way "
        f"round. {command} estimates one from the rows, with an interval."
    )


@sentence
def range_cut(name: str, evidence: str, shares: Mapping[str, float]) -> str:
    parts = (f'{percent(share)} of the range "{state}"' for state, share in shares.items())
    return (
        f"The network knows {name} only as ranges, so {condition(name, evidence)} is assumed to "
        f"cover {listed(parts)}."
    )


@alert
def few_rows(evidence: Mapping[str, str], rows: int, of: int) -> str:
    what = listed(condition(name, state) for name, state in evidence.items())
    if not rows:
        return f"None of the {of:,} rows has {what}, so this answer is the model's guess."
    return (
        f"Only {rows:,} of the {of:,} rows {'has' if rows == 1 else 'have'} {what}, so this answer "
        "rests more on the model's assumptions than on data."
    )


@alert
def thin_table(name: str, unseen: float, thin: float, fewest: int) -> str:
    if not unseen:
        return (
            f"This answer rests on few rows: {percent(thin)} of it comes from combinations of "
            f"{name}'s parents that under {fewest} rows have."
        )
    return (
        f"This answer rests on few or no rows: {percent(thin)} of it comes from combinations of "
        f"{name}'s parents that under {fewest} rows have, and {percent(unseen)} from ones that "
        f"none has. There the network takes all states of {name} as equally likely, which hides "
        "real differences."
    )


@alert
def unsure_arrows(arrows: Sequence[tuple[str, str, float]]) -> str:
    shown = listed((f"{a} --> {b} is in {percent(share)}" for a, b, share in arrows), most=4)
    which = "an arrow" if len(arrows) == 1 else "arrows"
    return f"The effect of this intervention rests on {which} that most resamples lack: {shown}."


@sentence
def unsure_links(links: Sequence[tuple[str, str, float]]) -> str:
    shown = listed((f"{a} – {b} is in {percent(share)}" for a, b, share in links), most=4)
    which = "a link" if len(links) == 1 else "links"
    return f"This answer uses {which} that most resamples lack: {shown}."


@sentence
def moved_most(name: str, state: str, before: float, after: float) -> str:
    return (
        f"{name} moves most: the network's probability of {condition(name, state)} goes from "
        f"{percent(before, 1)} to {percent(after, 1)}."
    )


@sentence
def evidence_probability(log: float, *, sampled: bool) -> str:
    exponent, rest = divmod(log / math.log(10), 1)
    # Written from its logarithm, since it can be too small for a float.
    value = f"{100 * math.exp(log):.3g}%" if exponent >= -4 else f"{10**rest:.3g}e{exponent:.0f}"
    return f"The network gives the evidence a probability of {'about ' * sampled}{value}."


@alert
def open_direction(arrows: Sequence[tuple[str, str]]) -> str:
    return (
        "The effect of this intervention depends on a direction that the data left open. It "
        f"assumes {listed(f'{a} --> {b}' for a, b in arrows)}; the reverse could give another "
        "answer."
    )


@sentence
def sampled(effective: float, largest_error: float | None) -> str:
    if largest_error is None:
        # The evidence's probability is the mean weight, of relative variance under 1 / effective.
        error = f"The standard error is at most {effective**-0.5:.2%} of the value."
    else:
        error = f"The largest standard error is {largest_error:.2g}."
    few = " That is too few to trust, errors included." if effective < _FEW_SAMPLES else ""
    return (
        "The network is too dense for an exact answer, so this one comes from weighted samples "
        f"worth {effective:,.0f} plain ones.{few} {error}"
    )
