"""How good is a model, and is one really better than another?

Every answer is a result that prints as sentences, with its uncertainty. The names that are not
in ``__all__`` serve the commands, and may change.
"""

from ._assessment.classifier import assess, assess_learner
from ._assessment.classifier import cross_validate_classifier as cross_validate_classifier
from ._assessment.column import assess_column as assess_column
from ._assessment.regressor import RegressionAssessment, assess_numbers, assess_regressor
from ._assessment.regressor import cross_validate_regressor as cross_validate_regressor
from ._assessment.result import Assessment
from ._comparison.friedman import Friedman, friedman
from ._comparison.learners import compare_learners, rank_learners
from ._comparison.models import compare_errors, compare_predictions, mcnemar, rank_models
from ._comparison.ranking import Ranking
from ._comparison.result import Comparison, LearnerComparison, ModelComparison
from ._intervals.error_distribution import ErrorDistribution, error_distribution
from ._intervals.error_rate import ErrorInterval, error_interval
from ._intervals.means import MetricInterval
from ._intervals.sample_size import rows_for_power, rows_for_width
from ._metrics import find_metric as find_metric
from ._resampling.bias_variance import BiasVariance, bias_variance
from ._resampling.bootstrap import Bootstrap, bootstrap
from ._titled import titled as titled

__all__ = [
    "Assessment",
    "BiasVariance",
    "Bootstrap",
    "Comparison",
    "ErrorDistribution",
    "ErrorInterval",
    "Friedman",
    "LearnerComparison",
    "MetricInterval",
    "ModelComparison",
    "Ranking",
    "RegressionAssessment",
    "assess",
    "assess_learner",
    "assess_numbers",
    "assess_regressor",
    "bias_variance",
    "bootstrap",
    "compare_errors",
    "compare_learners",
    "compare_predictions",
    "error_distribution",
    "error_interval",
    "friedman",
    "mcnemar",
    "rank_learners",
    "rank_models",
    "rows_for_power",
    "rows_for_width",
]
