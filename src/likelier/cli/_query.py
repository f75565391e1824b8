"""``likelier query``: ask a Bayesian network a question."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import likelier as lk
from likelier.core import LikelierError

from ._output import Json, Seed, guard, only_report, show

if TYPE_CHECKING:
    from likelier.networks import Network


def query(
    model: Path,
    /,
    *variables: str,
    given: tuple[str, ...] = (),
    do: tuple[str, ...] = (),
    joint: bool = False,
    most_probable: bool = False,
    samples: int = 100_000,
    out: Path | None = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Ask a Bayesian network a question, and see how probable the evidence is.

    Args:
        model: A network: saved by `likelier graph --save`, or a BIF, XMLBIF or NET file.
        variables: What to ask about. By default, everything.
        given: Evidence, as VARIABLE=STATE; a raw number will do for a range. Repeatable.
        do: An intervention, as VARIABLE=STATE, which cuts the edges into it. Repeatable.
        joint: Give the probability of each combination of the variables' states.
        most_probable: Give the likeliest combination of all other variables' states.
        samples: How many weighted samples to take if the network is too dense to be exact.
        out: Write the answer as an HTML report.
    """
    only_report(out)
    if most_probable and (variables or joint):
        raise LikelierError("--most-probable covers all variables. Name none, and drop --joint.")
    guard([model], [out])
    network = _network(model)
    seen, done = (
        _states(given, "--given", network.variables),
        _states(do, "--do", network.variables),
    )
    if most_probable:
        answer = network.most_probable(given=seen, do=done)
    else:
        answer = network.ask(
            *variables, given=seen, do=done, joint=joint, samples=samples, seed=seed
        )
    show(answer, json=json, out=out)


def _network(path: Path) -> "Network":
    from likelier.networks import Network

    loaded = lk.load(path)
    if not isinstance(network := getattr(loaded, "network", loaded), Network):
        raise LikelierError(
            f"{path} holds a {type(loaded).__name__}, not a network. Learn one with "
            "`likelier graph TABLE --save MODEL.json`."
        )
    return network


def _states(pairs: Sequence[str], flag: str, names: Collection[str]) -> dict[str, str]:
    states: dict[str, str] = {}
    for pair in pairs:
        # Either side may hold "=" itself, as the range ">= 5" does.
        cuts = [at for at, sign in enumerate(pair) if sign == "="]
        if not cuts:
            raise LikelierError(f"{flag} takes VARIABLE=STATE, but got {pair!r}.")
        cut = max((at for at in cuts if pair[:at] in names), default=cuts[0])
        name, state = pair[:cut], pair[cut + 1 :]
        if states.setdefault(name, state) != state:
            raise LikelierError(f"{flag} gives {name} two states. Keep one.")
    return states
