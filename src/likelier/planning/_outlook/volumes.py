"""The planner's own forecast of calls, which takes the place of ours."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

import numpy as np
import polars as pl

from likelier.core import LikelierError, dates, listed, option
from likelier.planning._queues import Floats
from likelier.planning._units import HOUR, HOURS_A_WEEK
from likelier.tables import TableLike, as_times, load_table

_DAY, _SHORTEST_MONTH = timedelta(days=1), timedelta(days=28)


@dataclass(frozen=True, eq=False)
class Volumes:
    """The ``calls`` that the planner expects from each ``start`` up to its ``end``."""

    periods: pl.DataFrame

    @classmethod
    def read(cls, table: TableLike) -> Self:
        """Read a table with a row for each hour (or part of one), day, week or month."""
        loaded = load_table(table)
        frame, name = loaded.frame, f"{option('volumes')} ({loaded.name})"
        times = [column for column in frame if column.dtype.is_temporal()]
        times = times or [as_times(c) for c in frame if c.dtype == pl.String][:1]
        numbers = [column for column in frame if column.dtype.is_numeric()]
        numbers = [c for c in numbers if c.name.strip().lower() == "calls"] or numbers
        if len(times) != 1 or len(numbers) != 1 or frame.is_empty():
            raise LikelierError(
                f"{name} needs rows with one column of dates or times, and one of numbers or one "
                f"named calls. It has {listed(map(repr, frame.columns), most=8)}."
            )
        start = times[0].cast(pl.Datetime("us")) if times[0].dtype == pl.Date else times[0]
        start = start.dt.replace_time_zone(None).dt.cast_time_unit("us")
        rows = pl.DataFrame({"start": start, "calls": numbers[0].cast(pl.Float64)}).sort("start")
        usable = pl.col("start").is_not_null() & pl.col("calls").is_between(0, 1e12)
        if len(bad := rows.filter(~(usable & pl.col("start").is_unique()).fill_null(False))):
            raise LikelierError(
                f"{name} needs each time once, with 0 calls or more: see {bad['start'][0]}, "
                f"which has {bad['calls'][0]}."
            )
        step = _step(rows["start"])
        rows = rows.group_by(pl.col("start").dt.truncate("1h")).sum().sort("start")
        return cls(rows.with_columns(end=pl.col("start").dt.offset_by(step)))

    def factors(self, times: pl.Series, ours: Floats) -> tuple[Floats, int, float]:
        """Give what scales our forecast of some consecutive hours to the planner's totals.

        A period that lies partly outside those hours shares its calls out by our usual week.

        Returns:
            A factor for each hour, the number of hours that keep our forecast, and the calls that
            found no place, since we expect none at all in their periods.
        """
        of_week = np.arange(len(ours)) % HOURS_A_WEEK
        week = np.full(HOURS_A_WEEK, ours.mean())
        week[: len(ours)] = np.bincount(of_week, ours) / np.bincount(of_week)
        factors, unplaced = np.full(len(ours), np.nan), 0.0
        for start, calls, end in self.periods.rows():
            hours = np.arange((start - times[0]) // HOUR, (end - times[0]) // HOUR)
            inside = (hours >= 0) & (hours < len(ours))
            if inside.any():
                expected = ours[hours[inside]].sum() + week[hours[~inside] % HOURS_A_WEEK].sum()
                factors[hours[inside]] = calls / expected if expected else 1
                unplaced += 0 if expected else calls
        if (kept := int(np.isnan(factors).sum())) == len(ours):
            theirs = dates(self.periods["start"][0], self.periods["end"][-1] - HOUR)
            raise LikelierError(
                f"{option('volumes')} covers {theirs}, but the plan covers "
                f"{dates(times[0], times[-1])}. Move the plan with {option('start')} and "
                f"{option('ahead')}."
            )
        return np.nan_to_num(factors, nan=1.0), kept, unplaced


def _step(starts: pl.Series) -> str:
    """Tell how long each row lasts by the shortest time between two. One date is one day."""
    gap: Any = starts.diff().min() or _DAY
    if gap >= _SHORTEST_MONTH and (starts.dt.day() == 1).all():
        return f"{round(gap / timedelta(days=30.4))}mo"
    if gap >= _DAY and gap % timedelta(weeks=1):
        return "1d"
    return f"{max(gap // HOUR, 1)}h"
