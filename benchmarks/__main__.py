"""Run benchmarks, and put their figures into docs/benchmarks.md.

A benchmark is a module here. Its docstring gives a title and the method, and what it prints
gives the figures. `python -m benchmarks NAME...` runs some; without a name, all run.
"""

import ast
import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
PAGE = FOLDER.parent / "docs" / "benchmarks.md"


def section(name: str) -> str:
    """Run one benchmark in a process of its own, and write its part of the page."""
    docstring = ast.get_docstring(ast.parse((FOLDER / f"{name}.py").read_text())) or ""
    title, _, method = docstring.partition("\n\n")
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    figures = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return f"## {title.rstrip('.')}\n\n{method}\n\n{figures.strip()}\n\n`make bench ONLY={name}`"


def publish(name: str, text: str) -> None:
    """Replace a benchmark's part of the page, keeping the parts in order of name."""
    preface, *rest = re.split(r"^<!-- (\w+) -->$", PAGE.read_text(), flags=re.MULTILINE)
    parts = dict(zip(rest[::2], rest[1::2], strict=True)) | {name: text}
    marked = [f"<!-- {key} -->\n\n{parts[key].strip()}" for key in sorted(parts)]
    PAGE.write_text("\n\n".join([preface.strip(), *marked]) + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(path.stem for path in FOLDER.glob("[a-z]*.py")):
        text = section(name)
        print(text, end="\n\n", flush=True)
        publish(name, text)
