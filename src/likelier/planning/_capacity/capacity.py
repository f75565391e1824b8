"""The capacity plan of a log."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import polars as pl

from likelier.core import Chart, LikelierError, Result, Section
from likelier.planning._demand import AGENTS
from likelier.planning._outlook import Future
from likelier.planning._queues import Grade

from .needs import Need
from .summary import Chapter


@dataclass(frozen=True, eq=False, repr=False)
class Capacity(Result):
    """The load on each pool of channels, and the channels that it needs.

    A ``pool`` is a site or, in a log without sites, the total and each group, as its ``kind``
    says; its ``label`` is the name that the report shows. The ``resource`` is ``channels``,
    ``lines`` or ``agents``; columns call them all channels.

    Attributes:
        interval: The minutes over which load is averaged.
        load: Each pool's ``calls``, the ``unserved`` ones, those of them that never asked for an
            agent (``unoffered``), the ``seconds`` held, and the mean ``holding`` time. The
            ``busy_erlangs`` and ``busy_start`` of its busiest sliding interval outside surges,
            split into ``carried_erlangs`` and ``imputed_erlangs``; the ``record_`` ones with
            surges; the time-``consistent_`` busy hour; ITU-T E.500's ``e500_normal_erlangs`` and
            ``e500_high_erlangs``; and the measured ``peak_at_once`` with its ``peak_time``.
        needs: For each pool and ``grade``: the log's busiest ``erlangs`` and the ``channels`` that
            they needed; the ``ahead_`` ones for the usual peak of the busiest week ahead, and
            their ``upper_`` bounds; and the channels for each standard load. With channels
            ``installed``: the share of calls ``served`` in the log's busiest interval, the growth
            left as ``headroom``, and the date on which the pool ``runs_out``, if it does within
            the plan, with the ``_earliest`` and ``_latest`` of its 95% interval.
        replays: For the busiest ``hours``: the share that ``channels`` serve and the channels
            needed, by ``formula_`` and by ``replay_``, and whether the two are close (``agrees``).
    """

    interval: int
    load: pl.DataFrame
    needs: pl.DataFrame
    replays: pl.DataFrame
    _needs: tuple[Need, ...]
    _leading: tuple[Grade, ...]
    _future: Future
    _measured: bool  # whether the calls' lengths are known, and not assumed
    _open: pl.Series | None = None  # the intervals in which agents work, if they have a plan

    def history(self) -> pl.DataFrame:
        """Give the ``erlangs`` in each interval of the log, and the ``channels`` that it needed."""
        return _stacked(need.history() for need in self._needs)

    def schedule(self) -> pl.DataFrame:
        """Give each interval ahead its ``erlangs`` and ``channels``, and their ``upper_`` bounds.

        Only the pools that have a forecast of their own are listed, with their expected ``calls``.
        No agents are asked for while the centre is closed.
        """
        rows = _stacked(need.schedule(self._future) for need in self._needs)
        if self._open is None or rows.is_empty():
            return rows
        needed = (pl.col("resource") != AGENTS) | pl.col("start").is_in(self._open.implode())
        return rows.with_columns(pl.col("channels", "upper_channels") * needed)

    def months(self) -> pl.DataFrame:
        """Give the ``channels`` for each ``month``'s usual weekly peak, with a 95% interval."""
        return _stacked(need.months(self._future.span) for need in self._needs)

    def plot(self) -> Chart:
        """Chart what each pool needs beside what it has, those most in need first."""
        if not self._needs:
            raise LikelierError(
                "There is nothing to chart: the log has too little load to size for."
            )
        return self._chapter().plot_pools()

    def summary(self) -> Section:
        """Say what to provide, when the load peaked, and whether real calls bear it out."""
        return self._chapter().section(self.notes)

    def _chapter(self) -> Chapter:
        return Chapter(
            minutes=self.interval,
            load=self.load,
            needs=self.needs,
            replays=self.replays,
            sized=self._needs,
            leading=self._leading,
            future=self._future,
            measured=self._measured,
            staffed=self._open is not None,
        )


def beside_staffing(capacity: Capacity, open_intervals: pl.Series) -> Capacity:
    """Leave the agents' plan to the staffing, which has them work in these intervals alone."""
    return replace(capacity, _open=open_intervals)


def _stacked(frames: Iterable[pl.DataFrame | None]) -> pl.DataFrame:
    return pl.concat([frame for frame in frames if frame is not None] or [pl.DataFrame()])
