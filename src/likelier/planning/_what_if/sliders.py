"""The data behind the report's sliders."""

from functools import partial
from typing import Any

import numpy as np

from likelier.core import Widget, capital, counted
from likelier.planning._capacity import Need
from likelier.planning._demand import AGENTS
from likelier.planning._queues import Floats
from likelier.planning._tables import what
from likelier.planning._text import place

from . import _text
from .change import Change
from .scenarios import Scenarios

_STEPS = (0, 1, 2, 5, 10, 20, 40, 60, 100, 200)
_MOST_ROWS = 40
_LEAST_GROWTH, _MOST_GROWTH = -0.5, 2.0
_MOST_ERLANGS = 3000


def sliders(scenarios: Scenarios, asked: Change) -> Widget | None:
    """Offer sliders that start at the change that was asked for, if they have anything to size."""
    if not _sized(scenarios):
        return None
    asked = scenarios.checked(asked)
    fixed = Change(dict(list(asked.add.items())[1:]), move=asked.move)
    caption = _text.slider_caption(
        _text.change(fixed) if fixed != Change() else None, network=scenarios.network is not None
    )
    return Widget("what-if", "Try a change", partial(_data, scenarios, asked, fixed), caption)


def _sized(scenarios: Scenarios) -> list[Need]:
    """Leave out single groups, and agents who have a staffing plan."""
    shared = (need for need in scenarios.needs if need.demand.kind != "group")
    return [n for n in shared if not (scenarios.staffing and n.demand.resource == AGENTS)]


def _data(scenarios: Scenarios, asked: Change, fixed: Change) -> dict[str, Any]:
    """Work out the loads for each cluster and number of groups. Growth only scales them."""
    before = {(need.demand.pool, need.grade): need for need in scenarios.needs}
    scenarios = scenarios.moved(asked.move)
    shared = _sized(scenarios)
    start = scenarios.loads(shared, asked.add)

    def room(need: Need) -> tuple[bool, float]:
        needed = int(need.channels(start[need.demand][0] * (1 + asked.growth)))
        return need.grade not in scenarios.leading, (need.installed or np.inf) - needed

    needs, names = sorted(shared, key=room)[:_MOST_ROWS], list(scenarios.clusters)
    cluster, count = next(iter(asked.add.items()), (None, 0))
    steps = sorted({*_STEPS, count}) if names else [0]
    changes = [
        [{**fixed.add, name: fixed.add.get(name, 0) + step} for step in steps] for name in names
    ]
    found = [[scenarios.loads(needs, add) for add in row] for row in changes or [[{}]]]
    most_growth = max(_MOST_GROWTH, asked.growth)
    rows = [
        _row(
            before[need.demand.pool, need.grade],
            need,
            np.array([[loads[need.demand] for loads in row] for row in found]),
            most_growth,
        )
        for need in needs
    ]
    percent = round(100 * asked.growth, 6)
    return {
        "steps": steps,
        "step": steps.index(count),
        "clusters": [
            f"{name} ({counted(c.size, 'group')})" for name, c in scenarios.clusters.items()
        ],
        "cluster": names.index(cluster) if cluster else 0,
        "growth": {
            "value": percent,
            "min": min(100 * _LEAST_GROWTH, percent),
            "max": max(100 * _MOST_GROWTH, percent),
            "step": next((size for size in (5, 1) if percent % size == 0), "any"),
        },
        "rows": rows,
        "rest": len(shared) - len(needs),
    }


def _row(before: Need, need: Need, loads: Floats, most_growth: float) -> dict[str, Any]:
    most = int(need.channels(min(loads.max() * (1 + most_growth), _MOST_ERLANGS)))
    return {
        "pool": capital(place(need.labels)),
        "needed": what(need.demand.resource, str(need.grade)),
        "before": int(before.channels(before.demand.busy.erlangs)),
        "installed": need.installed,
        "limits": need.grade.most_load(np.arange(most + 1), need.demand.holding).round(4).tolist(),
        "loads": loads.round(4).tolist(),
    }
