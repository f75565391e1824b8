"""How good is a classifier, and is one really better than another?"""

from ._assess import assess, assess_learner
from ._assessment import Assessment
from ._binomial import ErrorDistribution, error_distribution
from ._intervals import ErrorInterval, error_interval

__all__ = [
    "Assessment",
    "ErrorDistribution",
    "ErrorInterval",
    "assess",
    "assess_learner",
    "error_distribution",
    "error_interval",
]
