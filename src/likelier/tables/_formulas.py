"""Keeping a label such as ``=SUM(A1)`` from running when a spreadsheet opens a CSV.

Such a label is written after an apostrophe (as OWASP advises), which the reader takes off. A
label that already looks shielded gets another, so that every label comes back as it was.
"""

import polars as pl

_RISKY = r"'*(?:[\t\r]|\s*[-+=@＝＋－＠])"
_NUMBER = r"^-\d+(\.\d+)?$"


def shielded(label: pl.Expr) -> pl.Expr:
    """Put an apostrophe before labels that a spreadsheet would take for formulas."""
    risky = label.str.contains(f"^{_RISKY}") & ~label.str.contains(_NUMBER)
    return pl.when(risky).then("'" + label).otherwise(label).name.keep()


def unshielded(label: pl.Expr) -> pl.Expr:
    """Undo :func:`shielded`."""
    return label.str.replace(f"^'({_RISKY})", "${1}")
