"""Finding the kinds of rows in a table: AutoClass and k-means."""

from ._agreement import adjusted_rand
from ._cluster import cluster
from ._kmeans import KMeans, kmeans
from ._result import Clustering

__all__ = ["Clustering", "KMeans", "adjusted_rand", "cluster", "kmeans"]
