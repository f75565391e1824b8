"""Where a command's answer goes: the terminal, JSON or a report."""

import json as jsonlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import likelier as lk
from likelier.core import LikelierError, Result

REPORT = Path("report.html")
Json = Annotated[bool, Parameter(help="Print one JSON object in place of text.")]
Seed = Annotated[int, Parameter(help="The same seed gives the same answer.")]


def is_report(path: Path) -> bool:
    """Tell whether an ``--out`` path asks for an HTML report."""
    return path.suffix.lower() in (".html", ".htm")


def only_report(out: Path | None) -> None:
    """Refuse any ``--out`` but a report, for a command that makes no table."""
    if out is not None and not is_report(out):
        raise LikelierError(f"Cannot write {out}: --out takes a report here. End it in .html.")


def guard(inputs: Iterable[str | Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse, before any work is done, to write over an input or to write one file twice."""
    paths = [Path("/dev/stdin" if str(path) == "-" else path) for path in filter(None, inputs)]
    sources = [path for path in map(Path.expanduser, paths) if path.exists()]
    taken = set()
    for output in filter(None, outputs):
        target = output.expanduser().resolve()
        if target.exists() and any(map(target.samefile, sources)):
            raise LikelierError(f"{output} is an input of this command. Write to another file.")
        if target in taken:
            raise LikelierError(f"Two outputs are both named {output}. Give each its own file.")
        taken.add(target)


def show(result: Result, *, json: bool, out: Path | None = None) -> None:
    """Print a result, and write its report if ``out`` names an HTML file."""
    if out is not None and is_report(out):
        lk.write_report(result, out)
        wrote(out)
    print(jsonlib.dumps(result.to_dict(), indent=2, allow_nan=False) if json else result)


def wrote(path: Path) -> None:
    """Tell the user of a new file, on the stream that JSON does not use."""
    print(f"Wrote {path}", file=sys.stderr)
