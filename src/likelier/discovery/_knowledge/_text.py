"""Notes on what became of the user's knowledge."""

from collections.abc import Sequence

from likelier.core import listed, sentence


@sentence
def idle_knowledge(names: Sequence[str]) -> str:
    idle = listed(map(repr, names), last="or", most=20)
    return f"No column in use matches {idle} in the knowledge."


@sentence
def unsupported(arcs: Sequence[tuple[str, str]]) -> str:
    kept = listed((f"{a} --> {b}" for a, b in arcs), most=20)
    return f"Kept as required, though the data do not support it: {kept}."


@sentence
def overruled(arcs: Sequence[tuple[str, str]]) -> str:
    refused = listed((f"{a} into {b}" for a, b in arcs), most=20)
    return f"Knowledge overruled the tests' arrows from {refused}."
