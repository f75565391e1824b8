"""Filling the page's template from a result's summary."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import jinja2
from markupsafe import Markup

from likelier.core import (
    Figure,
    LikelierError,
    Result,
    Section,
    Sentence,
    Widget,
    plain,
    step,
    write_text,
)

from ._cells import MOST_ROWS, table_cells
from ._outline import Outline
from ._vega import chart_runtime, chart_spec


def write_report(result: Result, path: str | os.PathLike[str]) -> None:
    """Write any result as one HTML file that needs no network.

    The same result always gives the same bytes.

    Example:
        >>> import pathlib, tempfile
        >>> import likelier as lk
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "report.html")
        ...     lk.write_report(lk.error_interval(12, 40), path)
        ...     path.read_text("utf-8")[:15]
        '<!doctype html>'
    """
    if not hasattr(result, "summary"):
        raise LikelierError(
            f"Cannot report on this {type(result).__name__}. Give a result, such as that of "
            "study, explore, discover, cluster or forecast."
        )
    with step("Writing the report"):
        write_text(path, render(result.summary()))


def render(section: Section) -> str:
    """Write a section as a whole page, with only the scripts that its parts need."""
    blocks = list(section.walk())
    kinds = sorted({block.kind for block in blocks if isinstance(block, Widget)})
    scripts = [_asset("page.js"), _asset("tables.js"), *_widget_files(kinds, ".js")]
    if any(isinstance(block, Figure) for block in blocks):
        scripts += [Markup(chart_runtime()), _asset("hover.js"), _asset("charts.js")]
    styles = [*map(_asset, ("page.css", "parts.css", "print.css")), *_widget_files(kinds, ".css")]
    template = _environment().get_template("templates/page.html")
    return template.render(page=section, outline=Outline(section), styles=styles, scripts=scripts)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals |= {"version": version("likelier"), "most_rows": MOST_ROWS, "zip": zip}
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "plain": plain,
        "spec": chart_spec,
        "cells": table_cells,
    }
    environment.tests["alert"] = lambda line: isinstance(line, Sentence) and line.rank == "alert"
    return environment


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "assets" / name).read_text("utf-8"))


def _widget_files(kinds: Iterable[str], ending: str) -> Iterator[Markup]:
    """Yield the scripts or the styles in each widget's folder, in order of name."""
    for kind in kinds:
        folder = files(__package__) / "widgets" / kind
        for name in sorted(file.name for file in folder.iterdir() if file.name.endswith(ending)):
            yield Markup((folder / name).read_text("utf-8"))
