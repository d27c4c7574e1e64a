"""Settings of the clustering."""

from typing import Literal

from pydantic import Field

from phystour.settings.base import Settings


class ClustersSettings(Settings):
    method: Literal["mixture", "kmeans"] = "mixture"
    """A weighted Gaussian mixture, or weighted k-means."""
    k: int | None = Field(default=None, ge=1)
    """The number of clusters. Unset: as many as dips in density separate, which may be none."""
    components: int | None = Field(default=None, ge=1)
    """How many principal components to cluster. Unset: those that `prepare` keeps, at most 10,
    and any column with several modes."""
    as_groups: bool = False
    """Whether the group indexes compare the clusters, when the dataset has no groups."""
