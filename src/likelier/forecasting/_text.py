"""Forecasts and backtests in words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from likelier.core import alert, counted, format_cell, headline, listed, percent, rounded, sentence

# A p-value under this counts as more than chance.
SIGNIFICANT = 0.05


class Estimate(NamedTuple):
    """An expected value, and the bounds of its 95% interval."""

    mean: float
    low: float
    high: float

    def figures(self, *, whole: bool = False) -> tuple[str, str, str]:
        """Round all three to as many digits as tell the bounds apart, and no more than matter."""
        size, width = max(map(abs, self)), self.high - self.low
        digits = 3 + sum(0 < width < size / 10**power for power in (1.5, 2.5, 3.5))
        mean, low, high = (rounded(round(x) if whole else x, digits) for x in self)
        return mean, low, high

    def bounds(self, *, whole: bool = False) -> str:
        """Write the interval."""
        return "{1} to {2}".format(*self.figures(whole=whole))


class Earlier(NamedTuple):
    """The measured figure of a like stretch of the past, and when that was."""

    value: float
    when: str


def stretch(span: str, start: str | None) -> str:
    """Name some steps by their length and, if they have times, by their first."""
    return f"the {span} from {start}" if start else f"the next {span}"


def each(noun: str) -> str:
    """Write "an hour" or "a day"."""
    return f"{'an' if noun == 'hour' else 'a'} {noun}"


@headline
def total_ahead(when: str, total: Estimate, *, whole: bool, averaged: bool) -> str:
    what = "an average" if averaged else "a total"
    mean, low, high = total.figures(whole=whole)
    return f"In {when}, expect {what} of about {mean} (95% interval {low} to {high})."


@sentence
def against_earlier(total: Estimate, earlier: Earlier) -> str:
    change = total.mean / earlier.value - 1
    way = f"{percent(abs(change))} {'above' if change > 0 else 'below'}"
    sure = not total.low <= earlier.value <= total.high
    return (
        f"That is {way if abs(change) >= 0.005 else 'about the same as'} the "
        f"{format_cell(earlier.value)} of {earlier.when}"
        f"{'' if sure or abs(change) < 0.005 else ', though the difference may be chance'}."
    )


@headline
def peak_ahead(when: str, peak: Estimate, noun: str, *, whole: bool) -> str:
    mean, low, high = peak.figures(whole=whole)
    return (
        f"The {noun} with the highest forecast is {when}: about {mean} (95% interval {low} to "
        f"{high})."
    )


@headline
def calls_ahead(
    span: str, start: str, total: Estimate, before: Earlier | None, *, weekly: bool, given: bool
) -> str:
    """Take ``weekly`` for whether days differ, and ``given`` for totals from the user."""
    mean, low, high = total.figures(whole=True)
    expect = "Expect" if weekly else "If all open days are alike, expect"
    against = f"; {before.when} had {before.value:,.0f}" if before else ""
    whose = " The totals are those that you gave; only the shape and the spread are modelled."
    return (
        f"{expect} about {mean} call{'s' * (mean != '1')} in the {span} from {start} (95% interval "
        f"{low} to {high}){against}.{whose * given}"
    )


@sentence
def busiest_hour(when: str, peak: Estimate) -> str:
    if not round(peak.mean):
        return "Any one hour is more likely to have no call than to have one."
    mean, low, high = peak.figures(whole=True)
    return f"The busiest hour should be {when}, with about {mean} ({low} to {high})."


def method_name(method: str, cycle: str) -> str:
    """Name a baseline by what it does with a ``cycle``, such as "week" or "12 steps"."""
    names = {"seasonal naive": f"repeat of the last {cycle}", "mean": "overall average"}
    return (names | {"seasonal mean": f"average {cycle}"}).get(method, method)


@sentence
def accuracy(
    method: str, trials: int, reach: str, miss: str, coverage: float, outcomes: str
) -> str:
    return (
        f"In {counted(trials, 'trial')} on the past, up to {reach} ahead, the {method} missed by "
        f"{miss}. Its 95% intervals held {percent(coverage)} of the {outcomes}."
    )


def miss(error: float, unit: str, share: float | None) -> str:
    """Word a mean absolute error, which is a ``share`` of the mean outcome."""
    of_mean = "" if share is None else f", or {percent(share)} of the mean"
    return f"{rounded(error)}{unit} on average{of_mean}"


@sentence
def rivals(
    method: str, errors: Mapping[str, float], unsure: Sequence[str], *, squared: bool
) -> str:
    """Take each method's error, the best first, and those whose lag behind it may be chance."""
    own, best = errors[method], next(iter(errors))
    if len(set(errors.values())) == 1:
        return "The simple rules that it was held against did just as well."
    how = "Counting large misses for more, as the values are often 0, it" if squared else "It"
    if best != method:
        chance = ", though that may be chance" if method in unsure else ""
        return (
            f"{how} did worse than the {best}, whose error was {_less(errors[best], own)}{chance}."
        )
    beaten = [name for name in errors if name != method and name not in unsure]
    gains = listed(f"{_less(own, errors[name])} than the {name}" for name in beaten)
    close = listed(f"the {name}" for name in unsure)
    chance = f"It {'also ' * bool(beaten)}did no worse than {close}, but any lead may be chance."
    return " ".join([f"{how} missed by {gains}."] * bool(beaten) + [chance] * bool(unsure))


def _less(error: float, other: float) -> str:
    return f"{percent(1 - error / other)} less" if error < other else "no more"


@sentence
def untested() -> str:
    return "There are too few values to test the forecast on."


@sentence
def calls_untested() -> str:
    return (
        "Treat that forecast as rough: the history is too short to test it against the past. It is "
        "at its best with four weeks or more."
    )


@sentence
def week_untested() -> str:
    return (
        "Treat that forecast as rough: the history is too short to test how it tells the days of "
        "the week apart. The trials below took all days alike."
    )


@sentence
def method_chosen(winner: str, *, baseline: bool, longer: bool) -> str:
    """Take ``longer`` for whether the forecast goes beyond the week that was tested."""
    gives = "The first week's figures" if longer else "These figures"
    why = "which no model beat" if baseline else "the best of the methods tried"
    beyond = " Later weeks come from a model of daily totals, which the trials do not test."
    return f"{gives} come from the {winner}, {why}.{beyond * longer}"


@headline
def many_ahead(when: str, count: int, by: str, total: float | None) -> str:
    series = f"{counted(count, 'series', 'series')}, one for each {by}"
    if total is None:
        return f"The forecast covers {when}: {series}."
    return f"In {when}, expect a total of about {rounded(total, 3)} over {series}."


@sentence
def many_changes(changes: Mapping[str, float], when: str) -> str:
    """Take the changes that lie beyond their series' 95% intervals, the largest first."""
    if not changes:
        return f"Against {when}, no series is expected to change by more than its 95% interval."
    named = [f"{name} ({'+' * (x > 0)}{percent(x)})" for name, x in changes.items()]
    return f"Against {when}, expect a clear change in {listed(named, most=5)}."


@sentence
def many_verdict(wins: int, count: int, coverage: float, better: str | None) -> str:
    """Take ``better`` for a baseline that did better over all the series."""
    return (
        f"In trials on the past, the forecast matched or beat two simple rules in {wins:,} of "
        f"{counted(count, 'series', 'series')}, and its 95% intervals held {percent(coverage)} of "
        f"the outcomes.{f' Over all the series, the {better} did better.' * bool(better)}"
    )


@alert
def no_week() -> str:
    return (
        "The forecast treats all open days alike: telling them apart takes nine days of history. "
        "If your days differ, it is too low for the busy ones and too high for the quiet ones."
    )


@sentence
def never_varies() -> str:
    return "The values never vary, so the intervals have no width. That is no sign of certainty."


@sentence
def no_width() -> str:
    return (
        "The intervals have no width, since the models expect nothing or fit the values exactly. "
        "That is no sign of certainty."
    )


@sentence
def regressor_left_out(name: str) -> str:
    return (
        f"The regressor {name!r} is left out: the history is too short to show its effect, or it "
        "never changes there."
    )


@sentence
def refitted() -> str:
    return "The models were chosen anew: the new values do not suit their transforms."


@sentence
def ends_early() -> str:
    return "The values end before those of other series, so the forecast starts earlier too."


@sentence
def for_series(names: Sequence[str], note: str) -> str:
    return f"For {listed(map(repr, names), most=3)}: {note}"


@sentence
def for_others_too(note: str, count: int) -> str:
    return f"{note} The JSON has a like note for {counted(count, 'other series', 'other series')}."


@sentence
def too_short_to_test(count: int) -> str:
    return f"Too short to test: {counted(count, 'series', 'series')}."


@sentence
def sarima_fit(loglik: float, aicc: float, values: int, variance: float) -> str:
    return (
        f"Log-likelihood {loglik:,.3f} and AICc {aicc:,.3f} on {values:,} values. The shocks' "
        f"variance is {variance:,.6g}."
    )


@sentence
def residuals(lags: int, p_value: float) -> str:
    found = "still hold a pattern" if p_value < SIGNIFICANT else "look like noise"
    return f"The residuals {found} (Ljung-Box to lag {lags}, p = {p_value:.2g})."


@sentence
def exact_fit() -> str:
    return (
        "The model fits the values exactly, so its likelihood, tests and intervals reflect only "
        "rounding."
    )


@sentence
def unit_root() -> str:
    return (
        "A root lies at the unit circle, so the standard errors are unreliable. On the AR side "
        "that asks for another difference, and on the MA side for one fewer."
    )
