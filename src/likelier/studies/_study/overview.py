"""A study's first screen: which of its chapters' figures and findings a reader sees first."""

from collections.abc import Sequence
from dataclasses import replace

from likelier.core import Section, Sentence, Stat, Table

_MOST_STATS = 5
_ENOUGH_HEADLINES = 3
# Beside a decision, these only repeat a figure or tell of the method.
_SUPPORTING = ("forecasting.calls_ahead", "planning.checked")
_ON_HOURS = ("forecasting.busiest_hour", "forecasting.closed")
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
    findings, notes = (
        [line for line in lines if getattr(line, "key", "") not in _ON_HOURS]
        for lines in (forecast.findings, forecast.notes)
    )
    days = [
        replace(block, columns=block.columns[:_TOTALS], rows=[row[:_TOTALS] for row in block.rows])
        for block in forecast.blocks
        if isinstance(block, Table) and block.lead
    ]
    return Section(forecast.title, findings, days, notes, forecast.stats[:1])


def in_the_background(chapter: Section) -> Section:
    """Keep a chapter's figures and findings off the first screen, where another speaks for it."""
    findings = [
        Sentence(line, line.key, line.facts) if isinstance(line, Sentence) else line
        for line in chapter.findings
    ]
    return replace(chapter, findings=findings, stats=())
