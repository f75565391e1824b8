"""A page's chapters, and which of them backs each of its leading findings."""

from itertools import groupby, takewhile
from typing import NamedTuple

from likelier.core import Section


class Lead(NamedTuple):
    """Findings that stand together at the top of the page, with their chapter's number."""

    chapter: int | None
    findings: list[str]


def chapters_of(page: Section) -> dict[int, Section]:
    """Number a page's own sections by their place among its blocks."""
    return {at: block for at, block in enumerate(page.blocks, 1) if isinstance(block, Section)}


def preface_of(page: Section) -> list[str]:
    """Give the paragraphs that come before all else, if chapters follow."""
    opening = takewhile(lambda block: isinstance(block, str), page.blocks)
    return list(map(str, opening)) if chapters_of(page) else []


def leads_of(page: Section) -> list[Lead]:
    """Group a page's findings, in their order, by the first chapter that repeats them."""
    chapters = reversed(chapters_of(page).items())
    source = {finding: at for at, chapter in chapters for finding in chapter.findings}
    return [Lead(at, list(run)) for at, run in groupby(page.findings, source.get)]
