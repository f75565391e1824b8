"""A study's first screen: which of its chapters' figures and findings a reader sees first."""

from collections.abc import Sequence
from dataclasses import replace

from likelier.core import Figure, Section, Sentence, Stat, Table

_MOST_STATS = 5
_ENOUGH_HEADLINES = 3
# Beside a decision, these only repeat a figure or tell of the method.
_SUPPORTING = ("forecasting.calls_ahead", "planning.checked")
_BUSIEST_HOUR = "forecasting.busiest_hour"
_TOTALS = 4  # the columns of the forecast's days that come before their busiest hours


def overview(
    title: str,
    preface: str,
    stats: Sequence[Stat],
    answers: Sequence[Section],
    background: Sequence[Section],
    notes: Sequence[str],
) -> Section:
    """Lead with all that the ``answers`` mark, and with the background's where room is left."""
    findings = [line for chapter in answers for line in chapter.headlines]
    if decisions := [line for line in findings if line.key not in _SUPPORTING]:
        findings = decisions
    for line in (line for chapter in background for line in chapter.headlines):
        headlines = sum(found.rank == "headline" for found in findings)
        if line.rank == "alert" or headlines < _ENOUGH_HEADLINES:
            findings.append(line)
    chapters = [*answers, *background]
    return Section(
        title, findings, [*filter(None, [preface]), *chapters], notes, stats[:_MOST_STATS]
    )


def without_hours(forecast: Section) -> Section:
    """Keep what is true of a forecast whose calls have dates, but no times of day."""
    findings = [line for line in forecast.findings if getattr(line, "key", "") != _BUSIEST_HOUR]
    days = [
        replace(block, columns=block.columns[:_TOTALS], rows=[row[:_TOTALS] for row in block.rows])
        for block in forecast.blocks
        if isinstance(block, Table) and block.lead
    ]
    return replace(forecast, findings=findings, blocks=days, stats=forecast.stats[:1])


def network_first(network: Section, pools: Section, *, by_month: bool) -> list[Section]:
    """Let the network's plan speak for the sites, so that the first screen has one figure for each.

    A long plan keeps the chart of the sites' months, and the dates on which they run out.
    """
    short = any(line.key == "planning.sites_short" for line in network.headlines)
    dated = ["planning.runs_out", *["planning.lasts"] * (not short)]
    findings = [
        Sentence(line, line.key, line.facts)
        if isinstance(line, Sentence) and line.key not in dated
        else line
        for line in pools.findings
    ]
    blocks = [block for block in pools.blocks if not getattr(block, "lead", False)]
    if by_month:
        months = pools.lead(Figure)
        rest = [replace(b, lead=False) if isinstance(b, Figure) else b for b in network.blocks]
        network = replace(network, blocks=rest, stats=[*network.stats, *pools.stats[1:2]])
        blocks = [*filter(None, [months]), *blocks]
    return [network, replace(pools, findings=findings, blocks=blocks, stats=())]
