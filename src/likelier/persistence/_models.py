"""Models as versioned JSON, and networks and graphs in the formats of other tools.

A file is ``{"format": "likelier", "version": 1, "kind": ..., "model": ...}``, where ``model`` is
the class's ``to_state()``. A release that changes a state raises ``VERSION``, and migrates the
older states in :func:`_from_json`.
"""

import gzip
import json
import os
import zlib
from importlib import import_module
from pathlib import Path
from typing import Any

from likelier.core import LikelierError, listed, replacing

VERSION = 1
MOST_BYTES = 100_000_000

# Classes by name, so that loading one kind imports no other.
_KINDS = {
    "graph": ("likelier.graphs", "Graph"),
    "network": ("likelier.networks", "Network"),
    "discovery": ("likelier.discovery", "Discovery"),
    "clustering": ("likelier.clustering", "Clustering"),
    "naive-bayes": ("likelier.classifiers", "NaiveBayes"),
    "bayes-classifier": ("likelier.classifiers", "BayesClassifier"),
    "sarima": ("likelier.forecasting", "Sarima"),
    "forecast": ("likelier.forecasting", "Forecast"),
}
_NETWORK_ENDINGS = (".bif", ".xml", ".xmlbif", ".bifxml", ".net")
_TETRAD_ENDING = ".txt"


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Save a graph, network, discovery, clustering, classifier or forecasting model.

    The ending picks the format: BIF (``.bif``), XMLBIF (``.xml``) or Hugin (``.net``) for a
    network, Tetrad's text (``.txt``) for a graph, and otherwise our JSON. A further ``.gz``
    compresses the file.

    Example:
        >>> import likelier as lk
        >>> path = getfixture("tmp_path") / "graph.json"
        >>> lk.save(lk.Graph(["Rain", "Wet"], [("Rain", "-->", "Wet")]), path)
        >>> lk.load(path).edges
        (('Rain', '-->', 'Wet'),)
    """
    path, kind = Path(path), _kind(model)
    ending = _ending(path)
    if ending in _NETWORK_ENDINGS:
        from likelier.networks import write_network

        _expect(kind, ("network", "discovery"), ending)
        write_network(model.network if kind == "discovery" else model, path)
    elif ending == _TETRAD_ENDING:
        _expect(kind, ("graph", "network", "discovery"), ending)
        _write(path, (model if kind == "graph" else model.graph).to_tetrad())
    else:
        saved = {"format": "likelier", "version": VERSION, "kind": kind, "model": model.to_state()}
        _write(path, json.dumps(saved, allow_nan=False, separators=(",", ":")) + "\n")


def load(path: str | os.PathLike[str]) -> Any:
    """Open a model that :func:`save` wrote, or a network or graph from another tool.

    No code in the file is ever run. See :func:`save` for the formats and an example.
    """
    path = Path(path).expanduser()
    if _ending(path) in _NETWORK_ENDINGS:
        from likelier.networks import read_network

        return read_network(path)
    try:
        if _ending(path) == _TETRAD_ENDING:
            return _class("graph").from_tetrad(_read(path))
        return _from_json(_read(path))
    except LikelierError as error:
        raise LikelierError(f"Cannot load {path}: {error}") from error


def _from_json(text: str) -> Any:
    try:
        saved = json.loads(text)
    except json.JSONDecodeError as error:
        raise LikelierError(
            f"line {error.lineno} is not JSON ({error.msg}). A model is a file that likelier "
            f"saved, or a network that ends in {listed(_NETWORK_ENDINGS, last='or')}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise LikelierError("it is not a saved model.") from error
    match saved:
        case {"format": "likelier", "version": int(version)} if version > VERSION:
            raise LikelierError(f"it has format {version}, from a later release. Upgrade likelier.")
        case {"format": "likelier", "version": 1, "kind": str(kind), "model": dict(state)} if (
            kind in _KINDS
        ):
            try:
                return _class(kind).from_state(state)
            except KeyError as error:
                raise LikelierError(f"the {kind} is damaged: it lacks {error}.") from error
            except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError) as error:
                raise LikelierError(f"the {kind} is damaged: {error}") from error
    raise LikelierError("it is JSON, but not a saved model. Models are written by --save.")


def _kind(model: object) -> str:
    lineage = {(cls.__module__.rpartition(".")[0], cls.__name__) for cls in type(model).__mro__}
    for kind, place in _KINDS.items():
        if place in lineage:
            return kind
    kinds = listed((name for _, name in _KINDS.values()), last="or")
    raise LikelierError(f"Cannot save a {type(model).__name__}. Give a {kinds}.")


def _class(kind: str) -> Any:
    package, name = _KINDS[kind]
    return getattr(import_module(package), name)


def _expect(kind: str, kinds: tuple[str, ...], ending: str) -> None:
    if kind not in kinds:
        raise LikelierError(f"A {ending} file holds a {kinds[0]}, not a {kind}. Save it as .json.")


def _ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise LikelierError(f"{getattr(error, 'strerror', None) or error}.") from error
    _check_size(content)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LikelierError("it is not UTF-8 text, as a saved model is.") from error


def _write(path: Path, text: str) -> None:
    content = text.encode()
    _check_size(content)
    with replacing(path) as draft:
        packed = path.suffix.lower() == ".gz"
        draft.write_bytes(gzip.compress(content, mtime=0) if packed else content)


def _check_size(content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise LikelierError(f"The model is past the limit of {MOST_BYTES // 10**6} MB.")
