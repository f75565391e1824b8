"""Finding the kinds of rows in a table, or of weeks in hourly counts: AutoClass and k-means."""

from ._agreement import adjusted_rand
from ._cluster import check_options, cluster
from ._result import Clustering
from ._rhythms import Rhythms, cluster_weeks
from ._summary import METHOD_NAMES
from ._week_words import describe_week

__all__ = [
    "METHOD_NAMES",
    "Clustering",
    "Rhythms",
    "adjusted_rand",
    "check_options",
    "cluster",
    "cluster_weeks",
    "describe_week",
]
