"""Filling the page's template from a result's summary."""

import os
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from likelier.core import Figure, LikelierError, Result, Section, Widget, plain, step, write_text

MOST_ROWS = 5000


def write_report(result: Result, path: str | os.PathLike[str]) -> None:
    """Write any result as one HTML file that needs no network.

    The same result always gives the same bytes.

    Example:
        >>> import likelier as lk
        >>> path = getfixture("tmp_path") / "report.html"
        >>> lk.write_report(lk.error_interval(12, 40), path)
        >>> path.read_text("utf-8")[:15]
        '<!doctype html>'
    """
    if not hasattr(result, "summary"):
        raise LikelierError(
            f"Cannot report on a {type(result).__name__}. Give a result, such as that of "
            "study, explore, discover, cluster or forecast."
        )
    with step("Writing the report"):
        write_text(path, render(result.summary()))


def render(section: Section) -> str:
    """Write a section as a whole page, with only the scripts that its parts need."""
    blocks = list(section.walk())
    scripts = [_asset("page.js"), _asset("tables.js")]
    if any(isinstance(block, Figure) for block in blocks):
        scripts += [_chart_runtime(), _asset("charts.js")]
    for kind in sorted({block.kind for block in blocks if isinstance(block, Widget)}):
        if kind == "playground":
            scripts.append(_asset("messages.js"))
        scripts.append(_asset(f"{kind}.js"))
    return (
        _environment()
        .get_template("page.html")
        .render(page=section, style=_asset("page.css"), scripts=scripts)
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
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
        "spec": _spec,
        "drawing": _drawing,
    }
    return environment


def _spec(figure: Figure) -> Any:
    return plain(figure.draw().to_dict(validate=False))


def _drawing(svg: str) -> Markup:
    """Fit Graphviz's SVG, whose labels it has escaped, for a page that may hold several."""
    return Markup(re.sub(r'<!--.*?-->|(?<=<g) id="[^"]*"', "", svg[svg.index("<svg") :]))


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "assets" / name).read_text("utf-8"))


@cache
def _chart_runtime() -> Markup:
    """Bundle Vega, Vega-Lite and Vega-Embed as one script."""
    import vl_convert

    return Markup(vl_convert.javascript_bundle())
