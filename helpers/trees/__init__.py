"""Chapter 6: decision trees."""

from helpers.trees.criteria import (
    ENTROPY,
    GINI,
    Criterion,
    chi_squared,
    cross_entropy,
    entropy,
    gain_ratio,
    gini,
    kl_divergence,
    variance,
)
from helpers.trees.growth import Grower, Limits
from helpers.trees.models import C45, ID3, CARTClassifier, CARTRegressor
from helpers.trees.pruning import leaf_bits, prune_upward, weakest_links
from helpers.trees.search import Scorer, value_orders
from helpers.trees.splits import Split, largest_ratio

__all__ = [
    "C45",
    "ENTROPY",
    "GINI",
    "ID3",
    "CARTClassifier",
    "CARTRegressor",
    "Criterion",
    "Grower",
    "Limits",
    "Scorer",
    "Split",
    "chi_squared",
    "cross_entropy",
    "entropy",
    "gain_ratio",
    "gini",
    "kl_divergence",
    "largest_ratio",
    "leaf_bits",
    "prune_upward",
    "value_orders",
    "variance",
    "weakest_links",
]
