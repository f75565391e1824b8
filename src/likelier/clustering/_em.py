"""Expectation-maximisation, and the Cheeseman-Stutz score of what it finds."""

from dataclasses import dataclass

import numpy as np

from likelier.distributions import Floats

from ._design import Design
from ._kernels import integrate_gaps, share_rows
from ._terms import Shares

_NO_MOMENTS = np.empty((0, 0, 0))


@dataclass(frozen=True, eq=False)
class Fit:
    """The outcome of one sweep.

    Attributes:
        memberships: Rows by classes, times the rows' weights.
        statistics: Classes by width: those of the table as the E step completed it.
        entropy: Of that completion, which is the log-likelihood of the recorded table less the
            log-likelihood of the completed one.
    """

    design: Design
    memberships: Floats
    statistics: Floats
    log_likelihood: float
    entropy: float

    @property
    def k(self) -> int:
        """The number of classes."""
        return len(self.statistics)

    def score(self) -> float:
        """Approximate the log marginal likelihood, from below (Cheeseman and Stutz 1996)."""
        completed = self.design.log_marginal(self.statistics).sum()
        shares = Shares.log_normaliser(self.statistics[:, 0].sum(), self.k)
        return float(completed + shares + self.entropy + self.design.offset)


def sweep(design: Design, statistics: Floats) -> Fit:
    """Fit the classes to some statistics, then share the rows among them anew."""
    slopes, dense = design.slopes(statistics), design.features.shape[1]
    table = design.features @ slopes[:, :dense].T
    forms = [gaps.block.forms(slopes[:, gaps.span]) for gaps in design.gaps]
    for gaps, form in zip(design.gaps, forms, strict=True):
        integrate_gaps(gaps.values, gaps.rows, gaps.patterns, form, table, _NO_MOMENTS)
    log_shares = np.ascontiguousarray(slopes[:, dense:].T)
    counts = np.zeros_like(log_shares)
    log_likelihood = share_rows(table, design.cells, log_shares, design.weights, counts)
    expected = np.hstack([table.T @ design.features, counts.T])
    for gaps, form in zip(design.gaps, forms, strict=True):
        moments = np.zeros_like(form)
        integrate_gaps(gaps.values, gaps.rows, gaps.patterns, form, table, moments)
        expected[:, gaps.span] += gaps.block.pack(moments)
    entropy = log_likelihood - float(np.vdot(slopes, expected))
    return Fit(design, table, expected, log_likelihood, entropy)


def tally(design: Design, memberships: Floats) -> Floats:
    """Sum the statistics under given memberships, to start EM from."""
    weighted = memberships * design.weights[:, None]
    states = design.spans[-1].stop - design.features.shape[1]
    cells, columns = design.cells.ravel() + 1, design.cells.shape[1]
    counts = [np.bincount(cells, np.repeat(own, columns), states + 1)[1:] for own in weighted.T]
    statistics = np.hstack([weighted.T @ design.features, counts])
    for gaps in design.gaps:
        # As zeros, gaps would drag the classes to the centre. Let each class's recorded values
        # stand in for them instead, with no correlation yet.
        moments, _ = gaps.block.unpack(statistics[:, gaps.span])
        missing = gaps.patterns[:, None] >> np.arange(gaps.block.columns + 1) & 1
        seen = np.maximum(moments[:, :1, 0] - weighted[gaps.rows].T @ missing, 0) + 1e-3
        mean = moments[:, 0] / seen
        inverse = 1 / (np.maximum(np.diagonal(moments, 0, 1, 2) / seen - mean**2, 0) + 1e-3)
        forms = inverse[:, :, None] * np.eye(gaps.block.columns + 1)
        forms[:, :, 0] = -inverse * mean
        filled = np.zeros_like(forms)
        integrate_gaps(gaps.values, gaps.rows, gaps.patterns, forms, weighted, filled)
        statistics[:, gaps.span] += gaps.block.pack(filled)
    return statistics


def converge(design: Design, statistics: Floats, sweeps: int, tolerance: float) -> tuple[Fit, int]:
    """Sweep until a row gains less than ``tolerance``; return the fit and the sweeps made.

    Empty and duplicate classes are dropped: those that are no row's most probable.
    """
    enough = tolerance * (design.weights.sum() + 500)
    fit, made = sweep(design, statistics), 1
    while made < sweeps:
        before = fit.log_likelihood
        fit, made = sweep(design, fit.statistics), made + 1
        if abs(fit.log_likelihood - before) < enough:
            break
    while len(used := np.flatnonzero(np.bincount(fit.memberships.argmax(axis=1)))) < fit.k:
        fit, made = sweep(design, fit.statistics[used]), made + 1
    return fit, made
