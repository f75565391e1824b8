"""Choosing a model's format by its file's ending."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from likelier.core import LikelierError
from likelier.graphs import Graph
from likelier.networks import NETWORK_ENDINGS, network_lines, parse_network

from ._files import ending_of, read_text, write_pieces
from ._json import from_json, kind_of, to_json

_TETRAD = ".txt"
_GRAPH_WRITERS = {_TETRAD: Graph.to_tetrad, ".dot": Graph.to_dot, ".svg": Graph.to_svg}
# Other programs' formats: they would take our JSON under such a name for a damaged file.
_FOREIGN = (".dne", ".neta", ".dsl", ".dsc", ".uai", ".pgmx", ".hkb", ".oobn")
_KINDS_HELD: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(NETWORK_ENDINGS, ("network", "discovery")),
    **dict.fromkeys(_GRAPH_WRITERS, ("graph", "network", "discovery")),
}


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Save a graph, network, discovery, clustering, classifier, regressor or forecast.

    The ending picks the format: BIF (``.bif``), XMLBIF (``.xml``), Hugin (``.net``) or GeNIe
    (``.xdsl``) for a network; Tetrad's text (``.txt``) or a picture (``.dot``, ``.svg``) for a
    graph; and otherwise likelier's own JSON. A further ``.gz`` compresses the file.

    Example:
        >>> import tempfile
        >>> import likelier as lk
        >>> graph = lk.Graph(["Rain", "Wet"], [("Rain", "-->", "Wet")])
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     lk.save(graph, f"{folder}/graph.json")
        ...     lk.load(f"{folder}/graph.json").edges
        (('Rain', '-->', 'Wet'),)
    """
    if isinstance(model, str | os.PathLike):
        raise LikelierError("Give the model first, and then the file: save(model, path).")
    check_ending(kind_of(model), path)
    write_pieces(Path(path), _pieces(model, ending_of(Path(path))))


def load(path: str | os.PathLike[str]) -> Any:
    """Open a model that :func:`save` wrote, or a network or graph from another tool.

    No code in the file is ever run. See :func:`save` for the formats and an example.
    """
    try:
        return _parsed(read_text(Path(path)), ending_of(Path(path)))
    except LikelierError as error:
        raise LikelierError(f"Cannot load {path}: {error}") from error


def check_ending(kind: str, path: str | os.PathLike[str]) -> None:
    """Refuse a file whose format cannot hold a kind of model, even before the model is fitted."""
    if (ending := ending_of(Path(path))) in _FOREIGN:
        raise LikelierError(f"likelier writes no model as a {ending} file. Save it as .json.")
    kinds = _KINDS_HELD.get(ending, (kind,))
    if kind not in kinds:
        raise LikelierError(f"A {ending} file holds a {kinds[0]}, not a {kind}. Save it as .json.")


def _pieces(model: Any, ending: str) -> Iterable[str]:
    kind = kind_of(model)
    if ending in NETWORK_ENDINGS:
        return network_lines(model if kind == "network" else model.network, ending)
    if ending in _GRAPH_WRITERS:
        return [_GRAPH_WRITERS[ending](model if kind == "graph" else model.graph)]
    return [to_json(model)]


def _parsed(text: str, ending: str) -> Any:
    if ending in NETWORK_ENDINGS:
        return parse_network(text, ending)
    if ending == _TETRAD:
        return Graph.from_tetrad(text)
    if ending in _GRAPH_WRITERS:
        raise LikelierError(f"a {ending} file is only a picture. Save the model as .json.")
    return from_json(text)
