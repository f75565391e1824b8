"""How rates, differences and p-values are written in a sentence."""

import math


def decimals(width: float) -> int:
    """Count the decimals of a percentage that show two digits of an interval's width."""
    return max(1, -1 - math.floor(math.log10(width))) if 0 < width < math.inf else 1


def confidence(level: float) -> str:
    """Write a level such as 0.995 as "99.5%"."""
    return f"{100 * level:.10g}%"


def points(difference: float, digits: int = 1) -> str:
    """Write a difference of rates in percentage points, without a sign on zero."""
    return f"{100 * difference:z.{digits}f}"


def p_phrase(p_value: float) -> str:
    """Write "p = 0.012", or "p < 0.0001"."""
    return "p < 0.0001" if p_value < 1e-4 else f"p = {p_value:.3g}"
