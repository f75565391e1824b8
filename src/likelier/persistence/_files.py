"""A model's file as text, gzipped or not, within a limit of size."""

import gzip
import zlib
from collections.abc import Iterable
from pathlib import Path

from likelier.core import LikelierError, replacing

MOST_BYTES = 128_000_000


def ending_of(path: Path) -> str:
    """Return the ending that names the format: ``.bif`` for ``Alarm.BIF.gz``."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path) -> str:
    """Unpack and decode a file, with one kind of line end."""
    try:
        with path.expanduser().open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            content = stream.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise LikelierError(f"{reason}.") from error
    if len(content) > MOST_BYTES:
        raise LikelierError(f"it holds over {_limit()}. Use a smaller model.")
    return _decoded(content).replace("\r\n", "\n").replace("\r", "\n")


def write_pieces(path: Path, pieces: Iterable[str]) -> None:
    """Write text as UTF-8, refusing a file that :func:`read_text` would."""
    content = bytearray()
    for piece in pieces:
        content += piece.encode()
        if len(content) > MOST_BYTES:
            fix = "Use a smaller model" if ending_of(path) == ".json" else "Save it as .json"
            raise LikelierError(f"{path} would hold over {_limit()}. {fix}.")
    with replacing(path) as draft:
        packed = path.suffix.lower() == ".gz"
        draft.write_bytes(gzip.compress(content, 6, mtime=0) if packed else content)


def _limit() -> str:
    return f"{MOST_BYTES // 10**6} MB, the limit for a model's file"


def _decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        import chardet

        return content.decode(chardet.detect(content)["encoding"] or "utf-8", errors="replace")
