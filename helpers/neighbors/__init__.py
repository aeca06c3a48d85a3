"""Chapter 2: k nearest neighbours and kd-trees."""

from helpers.neighbors.classifier import KNNClassifier, inverse_distance, running_votes
from helpers.neighbors.distances import (
    correlation_distance,
    edit_distance,
    lp_distance,
    lp_norm,
    mahalanobis_distance,
    whiten,
)
from helpers.neighbors.kdtree import KDTree, Search, build
from helpers.neighbors.theory import cover_hart_bound, knn_density, limiting_error

__all__ = [
    "KDTree",
    "KNNClassifier",
    "Search",
    "build",
    "correlation_distance",
    "cover_hart_bound",
    "edit_distance",
    "inverse_distance",
    "knn_density",
    "limiting_error",
    "lp_distance",
    "lp_norm",
    "mahalanobis_distance",
    "running_votes",
    "whiten",
]
