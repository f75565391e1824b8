"""Notes on the columns that a graph is learned from."""

from collections.abc import Sequence

from likelier.core import counted, in_command, listed, option, sentence


@sentence
def codes_as_categories(columns: Sequence[str]) -> str:
    fix = f" ({option('numbers')} keeps them as amounts)" if in_command() else ""
    return f"A few whole numbers count as categories in {listed(columns, most=6)}{fix}."


@sentence
def copy(column: str, original: str, set_aside: bool) -> str:
    rest = ", which stands for both in the rest of the graph" if set_aside else ""
    return f"{column} repeats {original}{rest}."


@sentence
def determined(column: str, by: Sequence[str]) -> str:
    return f"{column} follows from {listed(by, most=6)} without exception."


@sentence
def formula(columns: Sequence[str]) -> str:
    return (
        f"A formula ties {listed(columns, most=6)} together: each follows from the others. The "
        "links among them show arithmetic, and may hide others. Consider leaving one out."
    )


@sentence
def ranked(columns: Sequence[str]) -> str:
    return (
        f"The graph takes {listed(columns, most=6)} by rank, to allow for a curve or a long tail."
    )


@sentence
def missed_curves(pairs: Sequence[tuple[str, str]]) -> str:
    missed = listed((f"{y} on {x}" for y, x in pairs), most=6)
    return (
        f"The graph misses the curved dependence of {missed}. To include curves that both rise "
        f"and fall, pass {option('bins', 5, of='discover')}."
    )


@sentence
def gaps(cells: int, drawn: bool) -> str:
    how = "fills gaps with modelled values" if drawn else "leaves gaps out of each test"
    return (
        f"The graph {how} ({counted(cells, 'cell')}), assuming that a gap says nothing of the "
        "value behind it."
    )
