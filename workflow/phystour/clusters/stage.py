"""Dataset and preparation → the clusters, and every row's cluster."""

import pandas as pd

from phystour.clusters.clustering import find_clusters
from phystour.clusters.result import Clusters
from phystour.core.dataset import Dataset
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.prepare.preparation import Preparation
from phystour.settings.clusters import ClustersSettings


def cluster_rows(
    dataset: Dataset, preparation: Preparation, settings: ClustersSettings, seed: int
) -> WithTables[Clusters]:
    progress("Looking for clusters")
    found, codes = find_clusters(dataset, preparation, settings, seed)
    table = pd.DataFrame({"row": dataset.values.index, "cluster": codes + 1})
    return WithTables(found, {"clusters": table})
