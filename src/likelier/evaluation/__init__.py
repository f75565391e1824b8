"""How good is a classifier, and is one really better than another?

Every answer is a result that prints as sentences, with its uncertainty.
"""

from ._assess import assess, assess_learner
from ._assessment import Assessment
from ._bias_variance import BiasVariance, bias_variance
from ._binomial import ErrorDistribution, error_distribution
from ._bootstrap import Bootstrap, bootstrap
from ._comparison import Comparison, LearnerComparison, ModelComparison
from ._friedman import Friedman, friedman
from ._intervals import ErrorInterval, error_interval
from ._learners import compare_learners, rank_learners
from ._models import compare_errors, mcnemar, rank_models
from ._ranking import Ranking
from ._sizes import rows_for_power, rows_for_width

__all__ = [
    "Assessment",
    "BiasVariance",
    "Bootstrap",
    "Comparison",
    "ErrorDistribution",
    "ErrorInterval",
    "Friedman",
    "LearnerComparison",
    "ModelComparison",
    "Ranking",
    "assess",
    "assess_learner",
    "bias_variance",
    "bootstrap",
    "compare_errors",
    "compare_learners",
    "error_distribution",
    "error_interval",
    "friedman",
    "mcnemar",
    "rank_learners",
    "rank_models",
    "rows_for_power",
    "rows_for_width",
]
