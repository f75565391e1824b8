"""Frames about pools, as tables for a reader."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from likelier.core import DAY, Table, capital

from ._text import place

SHARED = pl.col("kind") != "group"
LABELS = dict.fromkeys(("pool", "label", "kind", "resource", "grade"), pl.String)
"""The first columns of any frame with a row for each pool and grade."""

_FORMATS = {
    "served": ".1%",
    "queued": ".1%",
    "blame": ".0%",
    "headroom": "+,.0%",
    "erlangs": ",.2f",
    "holding": ",.1f",
    "day": DAY,
    "month": "%b %Y",
}


def table(title: str, frame: pl.DataFrame, headings: Mapping[str, str], caption: str = "") -> Table:
    """Show those of the named columns that hold anything."""
    shown = {
        name: heading
        for name, heading in headings.items()
        if name in frame and frame[name].is_not_null().any()
    }
    formats = {head: _FORMATS.get(name.rpartition("_")[2], "") for name, head in shown.items()}
    return Table(title, tuple(shown.values()), frame.select(list(shown)).rows(), formats, caption)


def pool_table(
    title: str, frame: pl.DataFrame, headings: Mapping[str, str], caption: str = ""
) -> Table:
    """Say where and what each row is about, before its figures."""
    rows = frame.rows(named=True)
    labelled = frame.with_columns(
        where=pl.Series([capital(place(row)) for row in rows], dtype=pl.String),
        what=pl.Series([what(row["resource"], row.get("grade")) for row in rows], dtype=pl.String),
    )
    return table(title, labelled, {"where": "Where", "what": "What", **headings}, caption)


def what(resource: str, grade: str | None) -> str:
    """Name a resource and its grade, as a table's cell."""
    return capital(resource) + (f" for {grade}" if grade else "")


def leading(whole: Table, most: int = 12) -> Table:
    """Cut a table whose worst rows come first down to what the terminal shows."""
    rest = len(whole.rows) - most
    title = whole.title + (f" (the {most} most in need; {rest:,} more follow)" if rest > 0 else "")
    return replace(whole, title=title, rows=whole.rows[:most], lead=True)
