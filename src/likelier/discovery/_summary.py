"""The findings and chapters that show a learned graph."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from likelier.core import Block, Section, Table, Widget, capital, percent
from likelier.graphs import EdgeFacts, Graph, graph_widget
from likelier.tables import Bins

from . import _text
from ._links import MAJORITY, EdgeCounts, Link, Say, is_firm

_STRENGTH, _LINK, _DIRECTION = "strength (log10)", "link found", "direction found"
_FORMATS = {_STRENGTH: ",.1f", "p-value": ".1e", _LINK: ".0%", _DIRECTION: ".0%"}
_MOST_NAMED = 3


def findings(
    links: Sequence[Link],
    series: Mapping[str, str],
    target: str | None,
    required: Collection[tuple[str, str]],
    say: Say,
) -> Iterator[str]:
    """Say what the target is linked to, which links stand out, and which columns have none.

    Args:
        links: All of the graph's.
        series: For each node, the column that it is, or is a lag of.
        target: The column to begin with.
        required: The arrows that were put in, and so are no finding.
        say: Names a node.
    """
    if not links:
        yield _text.no_links()
        return
    ranked = _ranked(links)
    firm = [link for link in ranked if link.confidence is None or is_firm(link.confidence)]
    if not firm:
        yield _text.none_firm()
    if target is not None:
        near = {k.a if k.b == target else k.b: k in firm for k in ranked if target in (k.a, k.b)}
        linked, unsure = ([say(n) for n in near if near[n] == sure] for sure in (True, False))
        yield _text.target_links(target, linked, unsure)
    found = [(k.a, k.b) for k in firm if target not in (k.a, k.b) and (k.a, k.b) not in required]
    apart = [(a, b) for a, b in found if series[a] != series[b]]
    if pairs := [(a, b) for a, b in apart if series[a] == a][:_MOST_NAMED]:
        yield _text.clearest(pairs) if target is None else _text.clearest_besides(pairs)
    if pairs := [(say(a), b) for a, b in apart if series[a] != a][:_MOST_NAMED]:
        yield _text.foretold(pairs)
    if lasting := sorted({series[a] for a, b in found if series[a] == series[b]}):
        yield _text.own_past(lasting)
    if alone := {*series.values()} - {target, *(series[end] for k in links for end in (k.a, k.b))}:
        yield _text.isolated(sorted(alone))
    yield _text.how_to_read()


def graph_chapter(
    columns: Iterable[str], links: Sequence[Link], counts: EdgeCounts, method: str, say: Say
) -> Section:
    """Give the picture, the links, how to read them, and the links that narrowly missed.

    The picture has all the ``columns``, but of their lags only those that have a link.
    """
    links = [replace(link, a=say(link.a), b=say(link.b)) for link in _ranked(links)]
    nodes = dict.fromkeys([*columns, *(end for link in links for end in (link.a, link.b))])
    shown = Graph(nodes, [(link.a, link.mark, link.b) for link in links])
    facts = {
        frozenset((k.a, k.b)): EdgeFacts(
            k.sentence, k.confidence, k.direction, _text.evidence(k.strength, k.p_value)
        )
        for k in links
    }
    in_order = [facts[frozenset((a, b))] for a, _, b in shown.edges]
    blocks: list[Block] = [graph_widget("Each line is a direct link", shown, in_order)]
    blocks += [*_link_tables(links, method, bool(counts.count)), legend(links, method)]
    often = [(*sorted(map(say, pair)), x) for pair, x in counts.shares.items() if x >= MAJORITY]
    if missed := sorted(row for row in often if frozenset(row[:2]) not in facts):
        title = f"Links that the graph lacks, but {percent(MAJORITY)} or more of resamples have"
        blocks.append(Table(title, ("between", "and", _LINK), missed, _FORMATS, detail=True))
    return Section("The graph", blocks=blocks)


def legend(links: Sequence[Link], method: str) -> Table:
    """Say what each mark in use stands for."""
    marks = sorted({link.mark for link in links}, key=lambda mark: (mark != "-->", mark))
    rows = [(f"A {mark} B", capital(_text.meaning("A", mark, "B", method))) for mark in marks]
    return Table("Legend", ("mark", "meaning, if the mark is right"), rows)


def playground_chapter(playground: Widget, say: Say) -> Section:
    """Give the playground, with its variables named as in the graph."""

    def data() -> Mapping[str, Any]:
        own = playground.data()
        named = [each | {"name": say(each["name"])} for each in own.get("variables", ())]
        return {**own, "variables": named}

    return Section("Your own questions", blocks=[replace(playground, data=data)])


def method_chapter(
    method: str, settings: Mapping[str, Any], bins: Mapping[str, Sequence[float]]
) -> Section:
    """Say how the graph was learned, what it assumes, and how numbers were cut."""
    said = [_text.learned_by(method, settings), _text.assumptions(method), _text.absence()]
    rows = [(name, "; ".join(Bins(tuple(edges)).labels)) for name, edges in bins.items()]
    ranges = Table("Ranges of numbers", ("column", "ranges"), rows, None, _text.RANGES, detail=True)
    return Section("What the graph assumes", said, [ranges] if rows else [])


def _ranked(links: Sequence[Link]) -> list[Link]:
    return sorted(links, key=lambda k: (-(k.confidence or 0), -(k.strength or -(k.p_value or 0))))


def _link_tables(links: Sequence[Link], method: str, resampled: bool) -> list[Table]:
    ends = ("from", "mark", "to")
    name, caption = (
        (_STRENGTH, _text.STRENGTH) if method == "search" else ("p-value", _text.P_VALUE)
    )
    rows = [
        (k.a, k.mark, k.b, k.strength if method == "search" else k.p_value, k.sentence)
        for k in links
    ]
    words = Table("Each link in words", (*ends, name, "meaning"), rows, _FORMATS, caption)
    if not resampled:
        return [Table("Links", (*ends, name), [x[:4] for x in rows], _FORMATS, caption, lead=True)]
    shares = [(k.a, k.mark, k.b, k.confidence, k.direction) for k in links]
    return [
        Table("Links", (*ends, _LINK, _DIRECTION), shares, _FORMATS, _text.SHARES, lead=True),
        replace(words, detail=True),
    ]
