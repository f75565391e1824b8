"""A study's tables as CSV files in a folder."""

import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from likelier.core import LikelierError, step, write_text
from likelier.tables import write_table

if TYPE_CHECKING:
    from .study import Study

_TABLES: dict[str, Callable[["Study"], pl.DataFrame | None]] = {
    "groups": lambda s: s.groups,
    "behaviour": lambda s: s.behaviour.hourly,
    "peaks": lambda s: s.behaviour.peaks,
    "edges": lambda s: s.graph.to_frame() if s.graph else None,
    "incidents": lambda s: s.incidents.spells,
    "forecast": lambda s: s.forecast.to_frame() if s.forecast else None,
    "calls-ahead": lambda s: s.calls_ahead(),
    "backtest": lambda s: b.scores if s.forecast and (b := s.forecast.backtest) else None,
    "scorecard": lambda s: s.scorecard.days if s.scorecard else None,
    "load": lambda s: s.capacity.load if s.capacity else None,
    "needs": lambda s: s.capacity.needs if s.capacity else None,
    "history": lambda s: s.capacity.history() if s.capacity else None,
    "schedule": lambda s: s.capacity.schedule() if s.capacity else None,
    "months": lambda s: s.capacity.months() if s.capacity and s._future.span.is_long else None,
    "replays": lambda s: s.capacity.replays if s.capacity else None,
    "what-if": lambda s: s.scenario.needs if s.scenario else None,
    "what-if-agents": lambda s: p.intervals if s.scenario and (p := s.scenario.staffing) else None,
    "network-sites": lambda s: s.network.sites if s.network else None,
    "network-groups": lambda s: s.network.groups if s.network else None,
    "service": lambda s: s.service.intervals if s.service else None,
    "queue-check": lambda s: s.queue.check.days if s.queue and s.queue.check else None,
    "agent-plan": lambda s: s.staffing.intervals if s.staffing else None,
    "shift-plan": lambda s: s.staffing.shifts if s.staffing else None,
    "roster-check": lambda s: s.staffing.roster if s.staffing else None,
}
TABLE_FILES = tuple(f"{name}.csv" for name in ("calls", "set-aside", *_TABLES))
_MANIFEST = ".likelier-tables"  # each file that was written, and its digest after a tab


def write_tables(study: "Study", folder: str | os.PathLike[str]) -> None:
    """Write each table that has rows. Remove an earlier run's others, unless they were changed."""
    folder, written = Path(folder).expanduser(), []

    def write(name: str, writer: Callable[[Path], None]) -> None:
        writer(folder / f"{name}.csv")
        written.append(f"{name}.csv")

    with step("Writing the tables"):
        if not study.reading.step:
            write("calls", study._traffic.write_calls)
        if study.reading.set_aside:
            write("set-aside", study.reading.write_set_aside)
        for name, make in _TABLES.items():
            if (rows := make(study)) is not None and not rows.is_empty():
                write(name, partial(write_table, rows))
    manifest = folder / _MANIFEST
    try:
        earlier = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
        for path in (folder / name for name in TABLE_FILES if name not in written):
            if path.is_file() and _entry(path) in earlier:
                path.unlink()
        write_text(manifest, "".join(f"{_entry(folder / name)}\n" for name in written))
    except OSError as error:
        raise LikelierError(f"Cannot clear {folder} of outdated tables: {error}.") from error


def _entry(path: Path) -> str:
    with path.open("rb") as file:
        return f"{path.name}\t{hashlib.file_digest(file, 'sha256').hexdigest()}"
