"""Clusters, as stored."""

from dataclasses import dataclass, field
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
    columns: list[str] = field(default_factory=list)
    """Those in which an overdensity is compact, most of all first. Other clusters lack this
    and the fields below."""
    centre: dict[str, float] = field(default_factory=dict)
    """Each of those columns → the members' median, in the input's units."""
    widths: dict[str, float] = field(default_factory=dict)
    """Each of those columns → its fitted standard deviation, in the input's units."""
    significance: float | None = None
    """In standard deviations of a Gaussian, after allowing for the search."""
    contrast: float | None = None
    """The density of members at the centre, over that of the field there."""


@dataclass(frozen=True)
class Clusters:
    method: Method
    components: int
    """How many principal components were clustered."""
    chosen: bool
    """Whether the data chose the number of clusters; otherwise the user did."""
    clusters: list[Cluster]
    """By falling weight, and then the overdensities. A single one means that there are none."""
    columns: list[str]
    """The columns in which the ordinary clusters differ most."""
    bic: list[float]
    """Of the 1, 2, … Gaussians into which the rows were cut; empty when the number was given."""
    dip: float | None
    """For the least separated pair: the density between them over that at the lower peak."""
    notes: list[str]
    model: ClusterModel | None = None
    """Gives any row's probability of each cluster. Results of version 0.1.0 lack it."""

    @property
    def ordinary(self) -> list[Cluster]:
        """Those that are no overdensities. A single one is the field."""
        return [one for one in self.clusters if one.significance is None]

    @property
    def overdensities(self) -> dict[int, Cluster]:
        """By their numbers among all clusters, from 1."""
        return dict(list(enumerate(self.clusters, 1))[len(self.ordinary) :])


def overdensity_figure(number: int) -> str:
    return f"overdensity-{number}"
