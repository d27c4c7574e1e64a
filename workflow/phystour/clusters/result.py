"""Clusters, as stored."""

from dataclasses import dataclass
from typing import Literal

from phystour.clusters.model import ClusterModel

Method = Literal["mixture", "kmeans"]
FIGURE_NAME = "clusters"


@dataclass(frozen=True)
class Cluster:
    rows: int
    share: float
    """Of the total weight."""
    means: dict[str, float]
    """Column → weighted mean, in the input's units; for a periodic column, the circular one,
    in the range that its values are given in."""


@dataclass(frozen=True)
class Clusters:
    method: Method
    components: int
    """How many principal components were clustered."""
    chosen: bool
    """Whether the data chose the number of clusters; otherwise the user did."""
    clusters: list[Cluster]
    """By falling weight. A single one means that there are no clusters."""
    columns: list[str]
    """The columns in which the clusters differ most."""
    bic: list[float]
    """Of the 1, 2, … Gaussians into which the rows were cut; empty when the number was given."""
    dip: float | None
    """For the least separated pair: the density between them over that at the lower peak."""
    notes: list[str]
    model: ClusterModel | None = None
    """Gives any row's probability of each cluster. Results of version 0.1.0 lack it."""
