"""The words for how good one model is."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Literal, TypeAlias

from likelier.core import Stat, alert, counted, headline, listed, percent, rounded, sentence

from .._intervals.means import MetricInterval
from .._metrics import LEAST_PROBABILITY
from .._text import confidence, decimals, points

METHOD = "How it was measured"
BY_CLASS = (
    "Recall is the share of a class that was found. Precision is the share of the answers naming "
    "it that were right."
)
BY_SIZE = "The rows in up to five groups, from the lowest predictions to the highest."
CALIBRATION = "Probabilities that can be taken at their word lie on the diagonal."
CONFUSION = "Right answers lie on the diagonal. Cells are shaded by their share of the true class."
LIFT = (
    "The likeliest rows are flagged first. Lift is what they hold over what as many random rows do."
)
PRECISION_RECALL = "Each point is a threshold. The dashed line is flagging rows at random."
SLIDER = (
    "Counted on the test rows. A lower threshold finds more of the class, and flags more in vain."
)

Verdict: TypeAlias = Literal["beats", "other aim", "ranks"]


def measured(subject: str, split: str | None, folds: int | None) -> str:
    """Say, after the name of a measure, how it was cross-validated."""
    return f"{subject} in {split} {folds}-fold cross-validation" if folds else subject


def _model(held_out: bool) -> str:
    return "On held-out rows, which it had not learned from, the model" if held_out else "The model"


@headline
def baseline_error(majority: str, held_out: bool, verdict: Verdict) -> str:
    model, baseline = _model(held_out), f"always answering {majority!r}"
    if verdict == "beats":
        return f"{model} is wrong less often than {baseline}."
    rest = (
        "does tell the classes apart" if verdict == "ranks" else "is set to weigh errors unequally"
    )
    return f"{model} does not clearly beat {baseline} by its count of errors. But it {rest}."


@alert
def no_lead(baseline: str, held_out: bool, ahead: bool) -> str:
    if ahead:
        return f"{_model(held_out)} leads always answering {baseline} by no more than chance could."
    return f"{_model(held_out)} is no better than always answering {baseline}."


@sentence
def majority_error(majority: str, error: float) -> str:
    return f"Always answering {majority!r}, the commonest class, errs on {percent(error, 1)}."


@sentence
def ranking(positive: str | None, auc: float, low: float, high: float, level: float) -> str:
    pair = "a row of a class" if positive is None else f"a row of {positive!r}"
    share, least, most = _auc_figures(auc, low, high)
    return (
        f"Given {pair} and one of another class, it ranks them rightly {share} of the time, where "
        f"chance gives 50% (the AUC{', averaged over the classes' * (positive is None)}; {least} "
        f"to {most} with {confidence(level)} confidence)."
    )


def _auc_figures(auc: float, low: float, high: float) -> list[str]:
    return [percent(x, 0 if high < 0.99 else min(decimals(1 - low), 3)) for x in (auc, low, high)]


@sentence
def lift(positive: str, share: float, recall: float, lift: float) -> str:
    return (
        f"The {percent(share)} of rows that the model finds likeliest to be {positive!r} hold "
        f"{percent(recall)} of that class: {lift:.1f} times what random rows would."
    )


@sentence
def log_loss(loss: float, baseline: float) -> str:
    return (
        f"The log-loss is {loss:.3f}, against {baseline:.3f} from the classes' shares alone; lower "
        "is better."
    )


@sentence
def training_error(training: float, held_out: float) -> str:
    gap = round(held_out, 3) - round(training, 3)  # of the figures as printed
    flattery = f", which flatters it by {points(gap)} points" if gap >= 0.0005 else ""
    return f"On the rows that it was trained on it errs on {percent(training, 1)}{flattery}."


@sentence
def ruled_out(rows: int) -> str:
    return (
        f"The true class of {counted(rows, 'row')} was given no chance at all. The log-loss takes "
        f"that as {LEAST_PROBABILITY:g}."
    )


@sentence
def rare_classes(names: Sequence[str]) -> str:
    named = listed(map(repr, names), last="or", most=5)
    return f"Some folds test no row of {named}: too few rows have it."


def error_stats(
    error: MetricInterval, level: float, held_out: bool, majority: str, baseline: float
) -> list[Stat]:
    rate, low, high = (percent(x, int(error.estimate < 0.1)) for x in astuple(error))
    plain = percent(baseline, int(baseline < 0.1))
    return [
        Stat(f"Wrong{' on held-out rows' * held_out}", rate, _measured(low, high, level)),
        Stat("Wrong without a model", plain, f"always answering {majority!r}, the commonest class"),
    ]


def _measured(low: str, high: str, level: float) -> str:
    return f"measured; {low} to {high} with {confidence(level)} confidence"


def auc_stat(auc: MetricInterval) -> Stat:
    share = percent(auc.estimate, int(auc.high >= 0.99))
    return Stat(
        "Pairs ranked rightly", share, "the AUC: pairs of rows of two classes; chance is 50%"
    )


def recall_stat(positive: str, found: int, rows: int, flagged: int) -> Stat:
    caption = f"{found:,} of {rows:,}, with {counted(flagged - found, 'false alarm')}"
    return Stat(f"Rows of {positive!r} found", percent(found / rows), caption)


@sentence
def hardest_class(name: str, found: int, rows: int, other: str, mistaken: int) -> str:
    return (
        f"Its weakest class is {name!r}: it finds {found:,} of {counted(rows, 'row')}, and takes "
        f"{mistaken:,} for {other!r}."
    )


@sentence
def mean_error(subject: str, mae: float, low: float, high: float, level: float) -> str:
    return (
        f"{subject} is {rounded(mae, 3)}. With about {confidence(level)} confidence, its true "
        f"value is between {rounded(low, 3)} and {rounded(high, 3)}."
    )


@headline
def beats_mean(held_out: bool) -> str:
    return f"{_model(held_out)} comes closer than always answering with the mean."


@sentence
def baseline_rmse(rmse: float, baseline: float) -> str:
    return (
        f"The root mean squared error (RMSE) is {rounded(rmse, 3)}, against {rounded(baseline, 3)} "
        "for always answering with the mean."
    )


@sentence
def coverage(level: float, held: float, width: float) -> str:
    return (
        f"Each prediction comes with a {confidence(level)} range. These held the true value in "
        f"{percent(held)} of held-out rows, and half of them are narrower than {rounded(width)}."
    )


@sentence
def training_rmse(rmse: float) -> str:
    return f"On the rows that it was trained on, its RMSE is {rounded(rmse, 3)}."


def scatter_caption(shown: int, rows: int, held_out: bool) -> str:
    some = f", of {shown:,} drawn at random from {rows:,}" * (shown < rows)
    return (
        f"Each point is a {'held-out ' * held_out}row{some}. Exact predictions lie on the diagonal."
    )


def mae_stats(mae: MetricInterval, level: float, baseline: float) -> list[Stat]:
    own, low, high, plain = (rounded(x, 3) for x in (mae.estimate, mae.low, mae.high, baseline))
    return [
        Stat("Average miss", own, _measured(low, high, level)),
        Stat("Average miss without a model", plain, "always answering with the median"),
    ]


def r_squared_stat(share: float, low: float, high: float) -> Stat:
    estimate, least, most = (percent(max(x, 0)) for x in (share, low, high))
    return Stat("Variance accounted for", estimate, f"R², measured; {least} to {most}")


def interval_stat(level: float, held: float, width: float) -> Stat:
    caption = f"typically; the ranges held the true value in {percent(held)} of held-out rows"
    return Stat(f"Width of its {confidence(level)} range", rounded(width), caption)
