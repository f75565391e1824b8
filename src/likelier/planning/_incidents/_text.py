"""A log's incidents in sentences."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from likelier.core import Sentence, counted, headline, listed, moment, rounded, sentence
from likelier.planning._text import Row
from likelier.planning._units import HOUR

_KINDS = ("outage", "surge", "lull")
ON_OUTAGES = (
    "An outage is a time without calls when many are usual. The log cannot tell whether the system "
    "was down or closed, or whether its records are missing."
)


def findings(spells: pl.DataFrame, *, short: bool) -> Iterator[Sentence]:
    """Count the spells, describe the largest of each kind, and name the holidays."""
    ranked = spells.sort((pl.col("calls") - pl.col("usual")).abs(), "start", descending=True)
    kinds = spells["kind"].to_list()
    counts = {kind: kinds.count(kind) for kind in _KINDS if kind in kinds}
    yield incidents(counts) if counts else no_incident(short=short, besides_holidays=bool(kinds))
    for kind, count in counts.items():
        yield largest_incident(ranked.filter(kind=kind).row(0, named=True), count)
    if names := spells["holiday"].drop_nulls().unique(maintain_order=True).to_list():
        yield past_holidays(names)


@headline
def incidents(counts: Mapping[str, int]) -> str:
    """Say what was left out."""
    found = listed(
        counted(count, kind) + " (no calls on record)" * (kind == "outage")
        for kind, count in counts.items()
    )
    return f"The log has {found}. The forecast and the plan leave those hours out."


@sentence
def no_incident(*, short: bool, besides_holidays: bool) -> str:
    """Say that nothing was left out."""
    sought = "outage" if short else "outage or unusual hour"
    return f"No {sought} was found{', apart from holidays' * besides_holidays}."


@sentence
def largest_incident(spell: Row, of: int) -> str:
    """Describe one spell."""
    hours = round((spell["end"] - spell["start"]) / HOUR, 1)
    return (
        f"The {'largest ' * (of > 1)}{spell['kind']} began on {moment(spell['start'])} and lasted "
        f"{hours:g} h, with {counted(round(spell['calls']), 'call')} where about "
        f"{rounded(spell['usual'])} are usual."
    )


@sentence
def past_holidays(names: Sequence[str]) -> str:
    """Name the holidays that showed."""
    return (
        f"Calls were unusual around {listed(names, most=8)}. The forecast learns from these days "
        "what holidays do."
    )


@sentence
def too_short(weeks: int) -> str:
    """Say what a short log hides."""
    return f"Telling unusual hours from ordinary ones takes {weeks} weeks."
