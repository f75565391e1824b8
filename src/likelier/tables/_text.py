"""From bytes in any encoding to blocks of whole UTF-8 lines."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from likelier.core import LikelierError

from ._files import File
from ._limits import LONGEST_LINE

# Tables hold few words, too few to tell the rarer code pages from the common ones.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "cp949", "gb18030", "big5"),
)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_SAMPLE_SIZE = 1 << 16


class Block(NamedTuple):
    """Whole lines of UTF-8, each ended by a line feed, and the share of the file read so far."""

    text: bytes
    done: float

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


@dataclass
class Text:
    """A text file. Unless given, its encoding is found where it first stops being ASCII."""

    file: File
    encoding: str | None = None
    guessed: bool = False

    @property
    def notes(self) -> tuple[str, ...]:
        """The guess of a legacy encoding, which can be wrong."""
        if not self.guessed or str(self.encoding).startswith("utf"):
            return ()
        return (
            f"Read {self.file.name} as {self.encoding}; if letters look wrong, use --encoding.",
        )

    def blocks(self) -> Iterator[Block]:
        """Yield the text, with one kind of line end and accents composed."""
        rest = b""
        for chunk, done in self._decoded():
            text = rest + chunk
            # A carriage return at the very end may be half of a line end.
            cut = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
            rest = text[cut:]
            if len(rest) > LONGEST_LINE:
                raise LikelierError(
                    f"{self.file.name} has a line of over {LONGEST_LINE // 10**6} MB, which is "
                    "the limit. A table has one row on each line."
                )
            if cut:
                yield Block(normalised(text[:cut]), done)
        if rest:
            yield Block(normalised(rest + b"\n"), 1.0)

    def whole(self) -> Iterator[bytes]:
        """Yield the text as it comes, however long its lines are."""
        return (chunk for chunk, _ in self._decoded())

    def _decoded(self) -> Iterator[tuple[bytes, float]]:
        decoder = None
        for at, (chunk, done) in enumerate(self.file.chunks()):
            if self.encoding is None and (not chunk.isascii() or (at == 0 and 0 in chunk[:2])):
                self.encoding, self.guessed = self._detect(chunk), True
            if self.encoding is None:
                yield chunk, done
                continue
            decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
            yield self._decode(decoder, chunk), done
        if decoder:
            yield self._decode(decoder, b""), 1.0

    def _detect(self, chunk: bytes) -> str:
        import chardet

        # An even start keeps UTF-16 aligned.
        first = _NOT_ASCII.search(chunk)
        start = max(first.start() - 1024, 0) & ~3 if first else 0
        found = chardet.detect(
            chunk[start : start + _SAMPLE_SIZE], include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
        if found is None:
            raise LikelierError(
                f"{self.file.name} is not a table in text, xlsx or Parquet. "
                "If it is text, name its encoding with --encoding."
            )
        return found

    def _decode(self, decoder: codecs.IncrementalDecoder, chunk: bytes) -> bytes:
        try:
            return decoder.decode(chunk, final=not chunk).encode()
        except UnicodeError as error:
            near = ""
            if isinstance(error, UnicodeDecodeError):
                near = f" near {error.object[max(error.start - 20, 0) : error.end + 20]!r}"
            raise LikelierError(
                f"{self.file.name} is not valid {self.encoding}{near}. Name its encoding with "
                "--encoding; latin-1 accepts any byte."
            ) from error


def normalised(text: bytes) -> bytes:
    """Give UTF-8 text one kind of line end and composed accents, and drop invisible padding."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
    if b"\r" in text:
        # Windows doubles the return of a line that already had one.
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in text:
        text = text.replace(b"\0", b"")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.decode().replace("\ufeff", "")).encode()
    return text
