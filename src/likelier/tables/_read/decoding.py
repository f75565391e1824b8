"""From bytes in any encoding to blocks of whole UTF-8 lines."""

import codecs
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from likelier.core import LikelierError

from .. import _text
from .._limits import LONGEST_LINE
from .._options import ReadOptions
from .files import BLOCK_SIZE, File

# Tables hold few words, too few to tell apart the code pages of one script.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
)
_UNSEEN = {"\0": "", "\ufeff": "", "\xa0": " ", "\u202f": " "}


class Block(NamedTuple):
    """Whole lines of UTF-8, each ended by a line feed, and the share of the file read so far.

    Attributes:
        unended: Whether the file ends here, without the line feed that was added.
    """

    text: bytes
    done: float
    unended: bool = False

    def count_lines(self) -> int:
        """Count the lines, several times as fast as ``bytes.count`` does."""
        return int(np.count_nonzero(np.frombuffer(self.text, np.uint8) == ord("\n")))


class Lines(Protocol):
    """Text that can be read any number of times."""

    def blocks(self) -> Iterator[Block]:
        """Yield the text from its start."""


@dataclass(frozen=True)
class WholeText:
    """Lines that are held in memory."""

    text: bytes

    def blocks(self) -> Iterator[Block]:
        """Yield the text as one block."""
        yield Block(self.text, 1.0)


@dataclass(frozen=True)
class Text:
    """A text file."""

    file: File
    encoding: str
    options: ReadOptions
    notes: tuple[str, ...] = ()

    def blocks(self) -> Iterator[Block]:
        """Yield the text, cut between lines."""
        rest = b""
        for chunk, done in self.chunks():
            if cut := chunk.rfind(b"\n") + 1:
                yield Block(_normalised(rest + memoryview(chunk)[:cut]), done)
            rest = chunk[cut:] if cut else rest + chunk
            if len(rest) > LONGEST_LINE:
                raise LikelierError(
                    f"{self.file.name} has a line of over {LONGEST_LINE // 10**6} MB, which is "
                    "the limit. A table has one row on each line."
                )
        if rest:
            yield Block(_normalised(rest + b"\n"), 1.0, unended=True)

    def chunks(self) -> Iterator[tuple[bytes, float]]:
        """Yield UTF-8 as it comes, however long its lines are, with the share read."""
        letters = codecs.getincrementaldecoder(self.encoding)()
        decoder = io.IncrementalNewlineDecoder(letters, translate=True)
        try:
            for chunk, done in self.file.chunks():
                # Most logs are ASCII, which needs no decoding.
                plain = self.encoding == "utf-8" and chunk.isascii() and b"\r" not in chunk
                if plain and decoder.getstate() == (b"", 0):
                    yield chunk, done
                else:
                    yield decoder.decode(chunk).encode(errors="replace"), done
            yield decoder.decode(b"", final=True).encode(errors="replace"), 1.0
        except UnicodeError as error:
            raise LikelierError(
                f"{self.file.name} is not valid {self.encoding}{_place(error)}. Name its encoding "
                f"with {self.options.option('encoding')}, such as cp1252; latin-1 accepts any byte."
            ) from error


def open_text(file: File, options: ReadOptions) -> Text:
    """Take a file as text, in the given encoding or else the one that its start shows."""
    if options.encoding:
        return Text(file, options.encoding, options)
    import chardet

    found = chardet.detect(
        file.start(BLOCK_SIZE),
        max_bytes=BLOCK_SIZE,
        include_encodings=_ENCODINGS,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise LikelierError(
            f"{file.name} is not a table in text, xlsx or Parquet, nor one packed by gzip or zip. "
            f"If it is text, name its encoding with {options.option('encoding')}."
        )
    if found == "ascii":
        return Text(file, "utf-8", options)
    note = _text.guessed_encoding(file.name, found, options.keywords_of)
    return Text(file, found, options, () if found.startswith("utf") else (note,))


def normalised(text: str) -> bytes:
    """Write as UTF-8, so that labels which look the same are the same."""
    for sign, plain in _UNSEEN.items():
        if sign in text:  # Cheaper than a replacement that finds nothing.
            text = text.replace(sign, plain)
    return unicodedata.normalize("NFC", text).encode(errors="replace")


def _normalised(text: bytes) -> bytes:
    return text if text.isascii() and b"\0" not in text else normalised(text.decode())


def normalised_cells(cells: pl.Series) -> pl.Series:
    """Do as :func:`normalised`, to a column."""
    return cells.str.replace_many(_UNSEEN).str.normalize("NFC")


def _place(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    return f" near {error.object[max(error.start - 20, 0) : error.end + 20]!r}"
