"""Running the stages of a traffic study, each as far as the log allows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from likelier.core import LikelierError, compiling_ahead, option, step
from likelier.planning import (
    MOST_SITES,
    Change,
    Future,
    Incidents,
    NetworkModel,
    Queue,
    Radio,
    Scenarios,
    StaffingModel,
    beside_staffing,
    find_incidents,
    fit_queue,
    offered_ahead,
    plan_capacity,
    score_previous,
)
from likelier.studies._dependencies import compile_dependencies, find_dependencies
from likelier.traffic import LogLike, LogOptions, Service, Traffic, measure_traffic

from . import _text
from .group_clusters import GroupClusters, cluster_groups
from .questions import Questions
from .study import Study

_HOURS_TO_CLUSTER = 20  # a day, less a few hours that the log covers only in part


def conduct(log: LogLike, options: LogOptions, asked: Questions, *, calls: bool = True) -> Study:
    """Run a study whose options are checked. Without ``calls``, single calls are not kept."""
    traffic = measure_traffic(log, options, calls=calls)
    _refuse_unanswerable(traffic, asked)
    reading, grid, goals = traffic.reading, traffic.grid, asked.goals
    incidents = find_incidents(traffic, asked.horizon.holidays)

    with compiling_ahead(compile_dependencies):
        clusters = _cluster(traffic, incidents, asked)
        members = _members(clusters)
        parts = {f"Cluster {name}": grid.calls[rows].sum(axis=0) for name, rows in members.items()}
        parts = parts or {"All calls": grid.calls.sum(axis=0)}
        future = Future.of(parts, incidents, asked.horizon, asked.seed)

    with step("Finding what depends on what"):
        graph = find_dependencies(traffic.behaviour, seed=asked.seed)

    service = traffic.service(
        within=goals.service.wait, minutes=goals.minutes, goal=goals.service_level
    )
    queue, centre = _model_centre(traffic, service, future, asked)
    staffing = centre.unchanged if centre else None
    capacity = network = scenarios = scenario = None
    if (load := traffic.load) and not reading.only_dates:
        with step("Sizing the channels"):
            capacity = plan_capacity(traffic, load, goals, future)
        if staffing:
            capacity = beside_staffing(capacity, staffing.intervals["start"])
        model = NetworkModel.of(capacity, traffic, asked.radio)
        network = model.plan(future.span) if model else None
        scenarios = Scenarios.of(capacity, model, centre, traffic, load, members, asked.seed)
        scenario = scenarios.what_if(asked.change) if asked.change != Change() else None

    scorecard = None if asked.previous is None else score_previous(asked.previous, incidents)

    def notes() -> Iterator[str]:
        if capacity and not capacity.needs.is_empty() and not goals.grades:
            yield _text.assumed_grade(goals.leading(traffic)[0].promise)
        yield from future.notes
        several = len(grid.calls) > 1
        yield from _text.lacking(
            graph=not graph, clusters=several and not clusters, forecast=not future.calls
        )
        if reading.only_dates and reading.step:
            yield _text.too_coarse(reading.step)
        if not network and (asked.radio != Radio() or reading.has("priority")):
            yield _text.no_network(MOST_SITES)
        if not staffing and asked.staffing.asked:
            yield _text.no_staffing()
        if asked.previous is not None and not scorecard:
            yield _text.no_scorecard(asked.previous["time"].to_list())

    return Study(
        reading=reading,
        behaviour=traffic.behaviour,
        incidents=incidents,
        graph=graph,
        clusters=clusters,
        forecast=future.calls,
        capacity=capacity,
        scenario=scenario,
        service=service,
        queue=queue,
        staffing=staffing,
        network=network,
        scorecard=scorecard,
        _traffic=traffic,
        _future=future,
        _minutes=goals.minutes,
        _scenarios=scenarios,
        notes=tuple(notes()),
    )


def _refuse_unanswerable(traffic: Traffic, asked: Questions) -> None:
    reading, minutes = traffic.reading, asked.goals.minutes
    if asked.need_load and (reading.only_dates or traffic.load is None):
        raise LikelierError(_text.no_load(reading))
    if asked.staffing.asked and not reading.has("talk"):
        raise LikelierError(
            "Staffing needs the time for which agents serve each call. Name its column with "
            f"{option('talk')}."
        )
    if reading.step and not reading.only_dates and minutes % reading.step:
        raise LikelierError(
            f"The report has a row for each {reading.step} minutes, so it cannot be planned by "
            f"{minutes}. Give {option('interval', f'{reading.step}m')}."
        )


def _cluster(traffic: Traffic, incidents: Incidents, asked: Questions) -> GroupClusters | None:
    grid = traffic.grid
    if len(grid.calls) < 2 or incidents.ordinary.sum() < _HOURS_TO_CLUSTER:
        return None
    return cluster_groups(
        np.where(incidents.ordinary, grid.calls, np.nan),
        names=traffic.groups["label"].to_list(),
        start=grid.start,
        method=asked.cluster_method,
        k=asked.k,
        seed=asked.seed,
    )


def _members(clusters: GroupClusters | None) -> dict[str, list[int]]:
    """Give the positions of each cluster's groups, by its name."""
    if clusters is None:
        return {}
    return {
        name: np.flatnonzero(clusters.labels == label).tolist()
        for label, name in enumerate(clusters.names)
    }


def _model_centre(
    traffic: Traffic, service: Service | None, future: Future, asked: Questions
) -> tuple[Queue | None, StaffingModel | None]:
    """Fit the queue of a log that has agents, and find the calls that they must answer."""
    load, grade, minutes = traffic.load, asked.goals.service, asked.goals.minutes
    if load is None or traffic.reading.only_dates or not traffic.reading.has("talk"):
        return None, None
    with step("Staffing the agents"):
        queue = fit_queue(traffic, grade)
        # Whoever asks about lost calls alone is sizing lines.
        wanted = asked.staffing.asked or grade in asked.goals.leading(traffic)
        handle_time = service.handle_time if service else None
        if not wanted or (ahead := offered_ahead(load, future, minutes, handle_time)) is None:
            return queue, None
        goals = replace(asked.staffing, seats=asked.goals.installed_in_all(load))
        centre = StaffingModel(ahead, traffic, queue, grade, goals, minutes)
        return queue, centre if centre.unchanged else None
