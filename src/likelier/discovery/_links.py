"""An edge, with its meaning in words and the evidence for it."""

from dataclasses import dataclass

_SENTENCES = {
    "-->": "{a} influences {b} directly.",
    "---": "{a} and {b} depend on each other directly; the data cannot tell which way.",
}
_SENTENCES_WITH_HIDDEN_CAUSES = {
    "-->": "{a} is a cause of {b}, perhaps through something unmeasured.",
    "<->": "{a} and {b} share a hidden cause, and neither causes the other.",
    "o->": "{b} does not cause {a}: either {a} causes {b}, or they share a hidden cause, or both.",
    "o-o": "{a} and {b} are linked: either may cause the other, or they share a hidden cause.",
    "---": "{a} and {b} both bear on which rows were collected.",
    "o--": "{b} is a cause of {a}, or bears on which rows were collected.",
}


@dataclass(frozen=True)
class Link:
    """One edge of a learned graph. A figure that was not measured is ``None``.

    Attributes:
        mark: Tetrad's mark, such as ``-->``.
        sentence: What the edge says, if the method's assumptions hold.
        confidence: The share of resamples that link the two columns in any way.
        direction: The share of resamples that have this very mark.
        strength: After a search: without this edge the model is ``10 ** strength`` times less
            probable.
        p_value: After tests: the largest that any test gave the pair.
    """

    a: str
    mark: str
    b: str
    sentence: str
    confidence: float | None
    direction: float | None
    strength: float | None
    p_value: float | None


def sentence(a: str, mark: str, b: str, method: str) -> str:
    """Say what an edge means."""
    return (_SENTENCES_WITH_HIDDEN_CAUSES if method == "fci" else _SENTENCES)[mark].format(a=a, b=b)


def times(strength: float) -> str:
    """Write a power of ten as a factor.

    Example:
        >>> times(0.5), times(4), times(321.7)
        ('3.2', '10,000', '10^322')
    """
    if abs(strength) >= 6:
        return f"10^{strength:.0f}"
    return f"{10**strength:,.0f}" if strength >= 1 else f"{10**strength:.2g}"
