"""Walking through a model file's text, with errors that give the line."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from likelier.core import LikelierError

from ._model import Floats
from ._variable import MOST_PROBABILITIES

_LONGEST_ERROR = 2_000
_SPACE = re.compile(r"\s*")
_PIECE = re.compile(r"\S{1,40}")
_SEPARATORS = str.maketrans(",()", "   ")


class Fault(LikelierError):
    """A mistake on one line of a model file."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem[:_LONGEST_ERROR]}")


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Put a line number on the errors of checks that know nothing of files."""
    try:
        yield
    except Fault:
        raise
    except LikelierError as error:
        raise Fault(line, str(error)) from error


def uncommented(text: str, comments: re.Pattern[str]) -> str:
    """Blank the comments but keep the lines. What the first group matches is a quoted text."""
    kept, at = io.StringIO(), 0
    for found in comments.finditer(text):
        if not found[1]:
            kept.write(text[at : found.start()] + " " + "\n" * found[0].count("\n"))
            at = found.end()
    return kept.getvalue() + text[at:]


class Scanner:
    """A position in a text that starts on some line; it is always past any white space."""

    def __init__(self, text: str, line: int = 1) -> None:
        self._text, self._at, self.line = text, 0, line
        self._move(0)

    @property
    def finished(self) -> bool:
        """Whether nothing is left."""
        return self._at == len(self._text)

    def accept(self, pattern: str) -> re.Match[str] | None:
        """Move past a pattern, if it comes next."""
        if found := re.compile(pattern).match(self._text, self._at):
            self._move(found.end())
        return found

    def expect(self, pattern: str, what: str) -> re.Match[str]:
        """Move past a pattern, which must come next."""
        if found := self.accept(pattern):
            return found
        piece = _PIECE.match(self._text, self._at)
        came = repr(piece[0]) if piece else "nothing more"
        raise Fault(self.line, f"expected {what}, but found {came}.")

    def _move(self, to: int) -> None:
        space = _SPACE.match(self._text, to)
        end = space.end() if space else to
        counted = end if end < len(self._text) else to
        self.line += self._text.count("\n", self._at, counted)
        self._at = end


def numbers(text: str, line: int) -> Floats:
    """Read numbers between spaces, commas and brackets, from a text that starts on ``line``."""
    words = text.translate(_SEPARATORS).split(maxsplit=MOST_PROBABILITIES)
    if len(words) > MOST_PROBABILITIES:
        raise Fault(line, f"a network may hold {MOST_PROBABILITIES:,} probabilities at most.")
    values = np.empty(len(words))
    for at, word in enumerate(words):
        try:
            values[at] = float(word)
        except ValueError:
            rest = text.translate(_SEPARATORS).split(maxsplit=at)[-1]
            line += text.count("\n", 0, len(text) - len(rest))
            raise Fault(line, f"expected a probability, but found {word[:40]!r}.") from None
    return values
