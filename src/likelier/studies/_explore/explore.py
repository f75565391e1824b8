"""Running the parts of a first look, each as far as the table allows."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from likelier.clustering import cluster
from likelier.core import LikelierError, Result, Sentence, checked_seed, choose, step
from likelier.discovery import Discovery, Knowledge, check_time_limit, discover, finished
from likelier.tables import TableLike, encode, is_measurement, load_table

from .._supervised.classify import classify
from .._supervised.regress import regress
from . import _text
from .exploration import Exploration

Found = TypeVar("Found", bound=Result)


def explore(
    table: TableLike,
    *,
    target: str | None = None,
    tiers: Sequence[Sequence[str]] = (),
    time_limit: float | None = None,
    query: str | None = None,
    seed: int = 0,
) -> Exploration:
    """Find what depends on what in a table, its kinds of rows, and how to predict a column.

    Args:
        table: A path or any data frame, with numbers, categories and gaps as they come.
        target: A column of classes or numbers to predict from the others.
        tiers: Groups of columns in order of time. No arrow points back into an earlier group.
        time_limit: The most seconds to spend on the graph.
        query: For a database: a table's name, or a SELECT statement.
        seed: The same seed gives the same answer.

    Example:
        >>> from sklearn.datasets import load_iris
        >>> found = explore(load_iris(as_frame=True).frame, target="target")
        >>> found.classifier.assessment.error.estimate < 0.1
        True
    """
    # A mistake in the options is an error, and not a reason to go without a part.
    checked_seed(seed)
    check_time_limit(time_limit)
    loaded = load_table(table, query=query)
    names = loaded.frame.columns
    target = None if target is None else choose(target, names, "column")
    knowledge = Knowledge(tiers=tiers)
    for name in (name for tier in knowledge.tiers for name in tier):
        choose(name, names, "column")
    encoded = encode(loaded)
    if not encoded.columns:
        reasons = "; ".join(f"{name!r}: {why}" for name, why in encoded.left_out.items())
        raise LikelierError(f"No column of {loaded.name} can be used. {reasons}.")
    lacks: list[Sentence] = []

    def attempt(
        title: str, work: Callable[[], Found], lack: Callable[[str], Sentence]
    ) -> Found | None:
        with step(title):
            try:
                return work()
            except LikelierError as error:
                lacks.append(lack(str(error)))
                return None

    def find_graph() -> Discovery:
        return finished(
            discover(loaded, target=target, knowledge=knowledge, time_limit=time_limit, seed=seed)
        )

    classifier = regressor = None
    if target is not None:
        title, column = f"Learning to predict {target}", target
        if is_measurement(loaded.frame[column]):
            regressor = attempt(
                title, lambda: regress(loaded, target=column, seed=seed), _text.no_model
            )
        else:
            classifier = attempt(
                title, lambda: classify(loaded, target=column, seed=seed), _text.no_model
            )
    graph = attempt("Finding what depends on what", find_graph, _text.no_graph)
    features = loaded if target is None else loaded.without(target)
    clusters = attempt(
        "Clustering the rows", lambda: cluster(features, seed=seed), _text.no_clusters
    )

    parts = (classifier, regressor, graph, clusters)
    doubts = [note for part in parts if part for note in part.notes]
    return Exploration(
        rows=len(loaded.frame),
        graph=graph,
        clusters=clusters,
        classifier=classifier,
        regressor=regressor,
        _title=_text.title(loaded.file_name, target),
        _columns=encoded.overview(),
        _guesses=encoded.notes,
        _lacks=tuple(lacks),
        notes=tuple(dict.fromkeys([*encoded.notes, *lacks, *doubts])),
    )
