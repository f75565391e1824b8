"""Analysing each possible adjustment set, and joining their answers into one effect."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from likelier.core import LikelierError, option
from likelier.tables import Loaded

from . import _diagnostics, _text
from ._analysis import Analysis, Contrast, analyse
from ._cohort import Roles, read_cohort
from ._estimators import Among
from ._result import Alternative, Effect


@dataclass(frozen=True)
class Plan:
    """What to adjust for.

    Attributes:
        alternatives: Still without their estimates. Those without a set come last.
        source: "named", "graph" or "learned".
        earlier: All columns that a learned graph puts before the treatment, or apart from it.
        known_earlier: Whether the user's knowledge says so of each.
    """

    alternatives: Sequence[Alternative]
    source: str = "named"
    warnings: Sequence[str] = ()
    earlier: Sequence[str] = ()
    known_earlier: bool = False


def estimate_effect(
    table: Loaded, roles: Roles, plan: Plan, among: Among, level: float, seed: int
) -> Effect:
    """Analyse each adjustment set, and give the range of their answers."""
    by = () if roles.by is None else (roles.by,)
    ways = [
        way if way.adjust is None else replace(way, adjust=tuple(dict.fromkeys((*way.adjust, *by))))
        for way in plan.alternatives
    ]
    sets = [way.adjust for way in ways if way.adjust is not None]
    cohort = read_cohort(table, roles, sorted(set(plan.earlier).union(*sets)), seed)
    if among != "all" and not cohort.treatment.labels:
        raise LikelierError(
            f"{roles.treatment!r} is a number, so it has no treated rows. Drop {option('among')}."
        )
    analyses = [analyse(cohort, roles, adjust, among, level) for adjust in sets]
    warnings, source = list(plan.warnings), plan.source
    # A learned graph can miss a cause that is weak or curved.
    missed = tuple(
        name for name in plan.earlier if name in cohort.covariates and name not in sets[0]
    )
    if missed and _diagnostics.predicts(cohort.basis(missed)[0], analyses[0].residuals, cohort):
        wider = (*sets[0], *missed)
        ways.insert(1, Alternative(wider, ways[0].assumes, earlier=missed))
        analyses.insert(1, analyse(cohort, roles, wider, among, level))
        warnings.append(_text.missed_causes(roles.outcome, missed, known=plan.known_earlier))
        if plan.known_earlier:
            ways, analyses, source = ways[1:], analyses[1:], "named"
    main = analyses[0]
    analyses += [_without_effect(main)] * (len(ways) - len(analyses))
    contrasts = _envelopes([analysis.contrasts for analysis in analyses])
    settled = not math.isnan(contrasts[0].estimate)
    alternatives = tuple(
        replace(way, contrasts=own.contrasts) for way, own in zip(ways, analyses, strict=True)
    )
    return Effect(
        treatment=roles.treatment,
        outcome=roles.outcome,
        reference=cohort.treatment.labels[0] if cohort.treatment.labels else None,
        event=cohort.event,
        among=among,
        level=level,
        rows=len(cohort.outcome),
        adjust=ways[0].adjust or (),
        contrasts=contrasts,
        by=roles.by,
        groups=_envelopes([analysis.groups for analysis in analyses]),
        heterogeneity=main.heterogeneity if settled else (),
        alternatives=alternatives if len(ways) > 1 else (),
        overlap=main.overlap,
        balance=main.balance,
        robustness=main.robustness if settled else math.nan,
        interval_robustness=main.interval_robustness if settled else math.nan,
        _source=source,
        _file=table.file_name,
        _propensities=main.propensities,
        notes=tuple(dict.fromkeys((*warnings, *main.warnings, *cohort.notes))),
    )


def _without_effect(analysis: Analysis) -> Analysis:
    def zeros(contrasts: Iterable[Contrast]) -> tuple[Contrast, ...]:
        return tuple(
            replace(c, estimate=0.0, low=0.0, high=0.0, standard_error=0.0) for c in contrasts
        )

    return replace(analysis, contrasts=zeros(analysis.contrasts), groups=zeros(analysis.groups))


def _envelopes(alternatives: Sequence[Sequence[Contrast]]) -> tuple[Contrast, ...]:
    """Span each contrast's intervals. Its estimate stands if all agree to a standard error."""
    joined = []
    for first, *others in zip(*alternatives, strict=True):
        own = (first, *others)
        spanned = replace(first, low=min(c.low for c in own), high=max(c.high for c in own))
        if any(abs(other.estimate - first.estimate) > first.standard_error for other in others):
            spanned = replace(spanned, estimate=math.nan, standard_error=math.nan, baseline=None)
        joined.append(spanned)
    return tuple(joined)
