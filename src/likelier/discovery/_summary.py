"""What a discovery says of itself."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from likelier.core import Block, LikelierError, Section, Table, Widget, counted, listed, percent
from likelier.tables import Bins

from ._links import Link, sentence, times
from ._resample import Votes

if TYPE_CHECKING:
    from ._result import Discovery

_SURE, _LIKELY = 0.8, 0.5
_MOST_DRAWN_EDGES = 600
_MEASURES = {
    "bic": "BIC",
    "bdeu": "BDeu",
    "gaussian": "Gaussian BIC",
    "mixed": "BIC for numbers and categories",
    "g2": "the G² test",
    "fisher-z": "Fisher's z test",
}
_ASSUMPTIONS = (
    "An arrow is causal only if {}no causes run in a loop, no effects cancel exactly, the rows "
    "are a fair sample, and numbers that are not binned act linearly. Otherwise read it as "
    "dependence. A missing edge means that none was found, and more rows may show one."
)


def describe(found: "Discovery", votes: Votes) -> Section:
    """Put the findings first, then the picture, the edges, how to read them and the network."""
    links = sorted(found.links, key=_weight, reverse=True)
    blocks: list[Block] = []
    if len(links) > _MOST_DRAWN_EDGES:
        blocks.append(f"A graph of over {_MOST_DRAWN_EDGES} edges is too tangled to draw here.")
    else:
        dashes = f"A dashed edge is in under {_SURE:.0%} of resamples." if votes.count else ""
        blocks.append(Widget("graph", "The graph", partial(_picture, found), dashes))
    if links:
        hidden = "" if found.method == "fci" else "every common cause of two columns is a column, "
        meanings = [(link.a, link.mark, link.b, link.sentence) for link in links]
        blocks += [
            _edges(links, found.method, votes.count),
            Table("Each edge in words", ("from", "edge", "to", "meaning"), meanings, detail=True),
            _legend(links, found.method),
            _ASSUMPTIONS.format(hidden),
        ]
    blocks += _runners_up(found, votes)
    if found.bins:
        ranges = [(name, "; ".join(Bins(tuple(cuts)).labels)) for name, cuts in found.bins.items()]
        caption = "A range includes its lower end, but not its upper."
        blocks.append(Table("Ranges of numbers", ("column", "ranges"), ranges, caption=caption))
    if found.method != "fci":
        blocks.append(Widget("playground", "Ask the network", partial(_playground, found)))
    findings = list(_findings(found, links, votes.count))
    return Section("What depends on what", findings, blocks, (*found.notes, *votes.notes))


def _weight(link: Link) -> tuple[float, float]:
    return link.confidence or 0, link.strength or -(link.p_value or 0)


def _findings(found: "Discovery", links: list[Link], resamples: int) -> Iterator[str]:
    nodes = found.graph.nodes
    size = counted(len(links), "direct link") if links else "no direct link"
    sure = [link for link in links if link.confidence is None or link.confidence >= _SURE]
    steady = ""
    if resamples and links:
        some = "All" if sure == links else f"Of these, {len(sure) or 'none'}"
        share = percent(links[0].confidence or 0) if len(links) == 1 else f"at least {_SURE:.0%}"
        which = "It" if len(links) == 1 else some
        steady = f" {which} came back in {share} of {counted(resamples, 'resample')}."
    yield f"The graph has {size} among {counted(len(nodes), 'column')}.{steady}"
    if sure and len(links) > 1:
        yield f"The best supported link is between {sure[0].a} and {sure[0].b}."
    if links:
        degrees = dict.fromkeys(sorted(nodes), 0)
        for link in links:
            degrees[link.a] += 1
            degrees[link.b] += 1
        hub = max(degrees, key=degrees.__getitem__)
        if degrees[hub] > 2 and list(degrees.values()).count(degrees[hub]) == 1:
            yield f"{hub} has the most links: to {listed(found.graph.neighbours(hub), most=5)}."
        if alone := [node for node, degree in degrees.items() if not degree]:
            yield f"No link was found for {listed(alone, most=6)}."
    yield f"It was learned from {counted(found.rows, 'row')} by {_method(found)}."


def _method(found: "Discovery") -> str:
    if found.method == "search":
        return f"a search with {_MEASURES[found.settings['score']]}"
    test = found.settings["test"]
    name = "a test for numbers and categories" if test == "mixed" else _MEASURES[test]
    return f"{found.method.upper()} with {name}, at level {found.settings['alpha']:g}"


def _edges(links: list[Link], method: str, resamples: int) -> Table:
    columns: dict[str, list[Any]] = {
        "from": [link.a for link in links],
        "edge": [link.mark for link in links],
        "to": [link.b for link in links],
    }
    caption = "A p-value is the largest that any test gave the pair."
    if method == "search":
        columns["strength (log10)"] = [link.strength for link in links]
        caption = "At strength 3, the model is 10³ times less probable without the edge."
    else:
        columns["p-value"] = [link.p_value for link in links]
    if resamples:
        columns["confidence"] = [link.confidence for link in links]
        columns["same mark"] = [link.direction for link in links]
        caption += " Confidence is the share of resamples that link the pair in any way."
    formats = {
        "strength (log10)": ",.1f",
        "p-value": ".1e",
        "confidence": ".0%",
        "same mark": ".0%",
    }
    rows = list(zip(*columns.values(), strict=True))
    return Table("Edges", list(columns), rows, formats, caption)


def _legend(links: list[Link], method: str) -> Table:
    marks = sorted({link.mark for link in links}, key=lambda mark: (mark != "-->", mark))
    rows = [(f"A {mark} B", sentence("A", mark, "B", method)) for mark in marks]
    return Table("Legend", ("edge", "meaning"), rows)


def _runners_up(found: "Discovery", votes: Votes) -> list[Block]:
    linked = {frozenset((a, b)) for a, _, b in found.graph.edges}
    rows = sorted(
        (-share, min(pair), max(pair))
        for pair, share in votes.shares().items()
        if share >= _LIKELY and pair not in linked
    )
    table = Table(
        f"Links that the graph lacks, but at least {percent(_LIKELY)} of resamples have",
        ("between", "and", "confidence"),
        [(a, b, -share) for share, a, b in rows],
        {"confidence": ".0%"},
        detail=True,
    )
    return [table] if rows else []


def _picture(found: "Discovery") -> dict[str, Any]:
    shares = [link.confidence for link in found.links if link.confidence is not None]
    edges = [
        {
            "from": link.a,
            "mark": link.mark,
            "to": link.b,
            "sentence": link.sentence,
            "confidence": link.confidence,
            "strength": _strength(link),
        }
        for link in found.links
    ]
    svg = found.graph.to_svg(confidence=shares or None)
    return {"svg": svg, "nodes": found.graph.nodes, "edges": edges}


def _strength(link: Link) -> str | None:
    if link.strength is not None:
        way = "less" if link.strength >= 0 else "more"
        return f"without it the model is {times(abs(link.strength))} times {way} probable"
    return None if link.p_value is None else f"no test gave a p-value over {link.p_value:.1e}"


def _playground(found: "Discovery") -> Mapping[str, Any]:
    try:
        return found.network.playground().data()
    except LikelierError as error:
        return {"refused": f"There is no network to ask. {error}"}
