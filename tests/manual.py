"""Run the manual's examples, and renew their output and pictures: python -m tests.manual [PAGE...]

A page runs from top to bottom in an empty folder. Its fenced blocks are:

    ```python               Run, with the names that the page's earlier blocks left.
    ```sh                   Run if output follows. Without output, it is about the reader's files.
    ```csv file="a.csv"     Written to that file.
    ```text                 Straight after an example: what it prints.
    ```text paragraphs=3    Only the first three paragraphs of that.
    ```text about="a|b"     Only the paragraphs and bullets that match this regular expression.

An example inside <!-- --> is hidden from the reader, and runs only here, not in the tests. It
asserts what the prose says of a report, and draws the page's pictures. It saves them under the
names that the page links to, and may call `screenshot`.
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^(?P<hidden><!--\n)?```(?P<language>\w+)(?P<options>[^\n]*)\n(?P<code>.*?)^```\n"
    r"(?:\n```text(?P<excerpt>[^\n]*)\n(?P<output>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    """A fenced block, with the output that the page shows for it and where that stands."""

    language: str
    code: str
    hidden: bool
    file: str | None
    output: str | None
    excerpt: dict[str, str]
    span: tuple[int, int]

    def run(self, names):
        """Run it in the current folder, and return what the page should show."""
        printed = io.StringIO()
        if self.file:
            Path(self.file).write_text(self.code)
        elif self.language == "python":
            # Notes that come as warnings are no part of the output.
            quiet = warnings.catch_warnings(action="ignore", category=UserWarning)
            with contextlib.redirect_stdout(printed), quiet:
                exec(self.code, names)
        elif self.language == "sh" and (self.hidden or self.output is not None):
            printed.write(shell(self.code))
        return excerpt(printed.getvalue(), **self.excerpt)


def blocks(text):
    return [
        Block(
            language=found["language"],
            code=found["code"],
            hidden=bool(found["hidden"]),
            file=options(found["options"]).get("file"),
            output=found["output"],
            excerpt=options(found["excerpt"] or ""),
            span=found.span("output"),
        )
        for found in BLOCK.finditer(text)
    ]


def options(line):
    return dict(word.split("=", 1) for word in shlex.split(line))


def shell(commands):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", commands], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(commands + done.stderr)
    return done.stdout


def excerpt(printed, paragraphs=None, about=None):
    kept = re.split(r"(?<=\n)\n", printed)[: paragraphs and int(paragraphs)]
    if about:
        items = [re.split(r"(?m)^(?=- |Note: )", paragraph) for paragraph in kept]
        kept = ["".join(i for i in some if re.search(about, " ".join(i.split()))) for some in items]
        if not any(kept):
            raise ValueError(f'Nothing is about "{about}" in:\n{printed}')
    return "\n".join(filter(None, kept))


def screenshot(report, picture, part=None):
    """Save the first screen of a report, or the part that a CSS selector picks."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(Path(report).resolve().as_uri())
        page.wait_for_function("!document.querySelector('figure.chart:not([data-drawn])')")
        (page.locator(part).first if part else page).screenshot(path=picture)


def drawn_by(page):
    """The pictures that a page shows and that its hidden examples draw."""
    text = page.read_text()
    hidden = "".join(block.code for block in blocks(text) if block.hidden)
    linked = [(page.parent / link).resolve() for link in re.findall(r"\]\((\S*\.png)\)", text)]
    return [picture for picture in linked if f'"{picture.name}"' in hidden]


def renew(page):
    from PIL import Image

    text, names = page.read_text(), {"screenshot": screenshot}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        outputs = [(block, block.run(names)) for block in blocks(text)]
        for picture in drawn_by(page):
            drawn = Image.open(picture.name).convert("RGB")
            drawn.quantize(method=Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)
    for block, printed in reversed(outputs):
        if block.output is not None:
            text = text[: block.span[0]] + printed + text[block.span[1] :]
    page.write_text(text)


def main(asked):
    known = {page.stem: page for page in PAGES if "```" in page.read_text()}
    # The tutorials take longest and are listed last, so start from the end.
    names = [Path(name).stem for name in asked] or list(reversed(known))
    if unknown := set(names) - set(known):
        return f"No page with examples is named {', '.join(unknown)}. Try {', '.join(known)}."
    failed = []
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        for name, job in [(name, pool.submit(renew, known[name])) for name in names]:
            if error := job.exception():
                failed.append(name)
                print(f"{name} is unchanged: {error.__cause__ or error}", file=sys.stderr)
    return f"Could not renew {', '.join(failed)}." if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
