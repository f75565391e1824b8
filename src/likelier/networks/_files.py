"""Reading and writing other programs' network files, in the format that the ending names."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from likelier.core import LikelierError, listed, replacing

from ._bif import read_bif, write_bif
from ._net import read_net, write_net
from ._network import Network
from ._scanner import Fault
from ._spelling import (
    Rule,
    is_bif_state,
    is_identifier,
    is_net_state,
    is_xml_text,
    respelled,
    restored,
)
from ._variable import Variable
from ._xmlbif import read_xmlbif, write_xmlbif

MOST_BYTES = 128_000_000


@dataclass(frozen=True)
class _Format:
    read: Callable[[str], list[Variable]]
    write: Callable[[Sequence[Variable], str], Iterator[str]]
    is_name: Rule
    is_state: Rule


_XMLBIF = _Format(read_xmlbif, write_xmlbif, is_xml_text, is_xml_text)
_FORMATS = {
    ".bif": _Format(read_bif, write_bif, is_identifier, is_bif_state),
    ".net": _Format(read_net, write_net, is_identifier, is_net_state),
    ".xmlbif": _XMLBIF,
    ".bifxml": _XMLBIF,
    ".xml": _XMLBIF,
}
NETWORK_ENDINGS = (*_FORMATS, *(f"{ending}.gz" for ending in _FORMATS))


def read_network(path: str | os.PathLike[str]) -> Network:
    """Read a BIF, XMLBIF or Hugin NET file, gzipped or not."""
    read, text = _format(path).read, _text(path)
    # Weka saves XMLBIF under the ending of BIF.
    if text[:100].lstrip().startswith("<"):
        read = read_xmlbif
    try:
        return restored(read(text), text)
    except Fault as fault:
        raise LikelierError(f"{path}, {fault}") from None


def write_network(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a BIF, XMLBIF or Hugin NET file, gzipped if the name ends in ``.gz``."""
    form, data = _format(path), bytearray()
    for line in form.write(*respelled(network, form.is_name, form.is_state)):
        data += f"{line}\n".encode()
        if len(data) > MOST_BYTES:
            raise LikelierError(f"{path} would be over {_size_limit()}. Save it as .json.")
    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(data, 6, mtime=0) if _is_packed(path) else data)


def _is_packed(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def _size_limit() -> str:
    return f"{MOST_BYTES // 10**6} MB, the limit for a network's file"


def _format(path: str | os.PathLike[str]) -> _Format:
    ending = Path(os.fspath(path).lower().removesuffix(".gz")).suffix
    if ending not in _FORMATS:
        raise LikelierError(
            f"The name {path} tells no network format. End it in {listed(_FORMATS, last='or')}, "
            "with or without .gz."
        )
    return _FORMATS[ending]


def _text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            data = stream.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise LikelierError(f"Cannot read {path}: {reason}.") from error
    if len(data) > MOST_BYTES:
        raise LikelierError(f"{path} holds over {_size_limit()}. Use a smaller network.")
    return _decoded(data).replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        import chardet

        return data.decode(chardet.detect(data)["encoding"] or "utf-8", errors="replace")
