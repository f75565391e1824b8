from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from likelier.studies._dependencies import find_dependencies


def test_time_and_identity_are_only_ever_causes(found):
    causes = {"hour of day", "weekday", "group"}
    touching = [edge for edge in found.graph.edges if causes & {edge[0], edge[2]}]
    assert touching
    assert all(a in causes and mark == "-->" and b not in causes for a, mark, b in touching)
    assert all(0 <= link.confidence <= 1 for link in found.graph.hourly.links)


def test_lengths_depend_on_the_group_and_not_on_how_many_calls_there_are(found):
    assert {"group", "hour of day"} <= set(found.graph.graph.parents("number of calls"))
    assert "between number of calls and mean duration once group is known" in str(found.graph)


@pytest.mark.parametrize("share", [0.3, 0.7, 0.9])
def test_a_link_on_which_resamples_and_graph_disagree_is_unsettled(found, monkeypatch, share):
    monkeypatch.setattr(type(found.graph.hourly), "confidence", lambda *_: share)
    linked, lengths, *_ = found.graph.summary().findings
    assert "hour of day" in linked.facts["columns" if share > 0.8 else "unsure"]
    assert ("is unsettled" in lengths) == (share > 0.5)


def test_longer_calls_in_busier_hours_are_measured_and_not_called_a_cause(found):
    calls = pl.col("calls")
    busy = calls > calls.filter(calls > 0).median().over("group", pl.col("hour").dt.hour())
    hours = found.behaviour.hourly.with_columns(mean_duration=pl.when(busy).then(15).otherwise(10))
    noise = np.random.default_rng(0).normal(1, 0.05, len(hours))
    hours = hours.with_columns(pl.col("mean_duration") * noise)
    behaviour = replace(found.behaviour, hourly=hours, measures=("calls", "mean_duration"))
    graphs = find_dependencies(behaviour, seed=0)
    [line] = [x for x in graphs.summary().findings if x.key == "studies.in_busier_hours"]
    assert line.facts["ratio"] == pytest.approx(1.5, abs=0.03)
    assert "a cause, unless" not in graphs.hourly.explain("number of calls", "mean duration")
    assert "[-1]" not in str(graphs)


def test_growth_in_both_calls_and_lengths_is_no_link_between_them(found):
    hours = found.behaviour.hourly
    growth = pl.Series(np.linspace(1, 3, hours["hour"].n_unique()))[hours["hour"].rank("dense") - 1]
    grown = hours.with_columns(pl.col("calls") + 5 * growth, pl.col("mean_duration") + 5 * growth)
    measures = ("calls", "mean_duration")
    behaviour = replace(found.behaviour, hourly=grown, measures=measures)
    graph = find_dependencies(behaviour, seed=0).graph
    assert "number of calls[-1]" in graph.nodes
    assert "mean duration" not in graph.neighbours("number of calls")
