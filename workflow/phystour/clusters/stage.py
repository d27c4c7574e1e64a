"""Dataset and preparation → the clusters, every row's cluster, and the overdensities' members."""

import numpy as np
import pandas as pd

from phystour.clusters.clustering import find_clusters
from phystour.clusters.result import Clusters
from phystour.core.dataset import UNLISTED, Dataset
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.core.wording import free_name
from phystour.prepare.preparation import Preparation
from phystour.settings.clusters import ClustersSettings


def cluster_rows(
    dataset: Dataset, preparation: Preparation, settings: ClustersSettings, seed: int
) -> WithTables[Clusters]:
    progress("Looking for clusters")
    found, codes, probabilities = find_clusters(dataset, preparation, settings, seed)
    table = pd.DataFrame(
        {"row": dataset.values.index, "cluster": codes + 1, "probability": probabilities}
    )
    return WithTables(found, {"clusters": table, "members": _members(dataset, found, table)})


def _members(dataset: Dataset, found: Clusters, table: pd.DataFrame) -> pd.DataFrame:
    """With their identifiers, and the columns in which any overdensity is compact."""
    rows = np.flatnonzero(table["cluster"] > len(found.ordinary))
    members = table.iloc[rows].reset_index(drop=True)
    identifiers = [
        name
        for name in dataset.labels
        if dataset.account.roles.get(str(name)) == "identifier"
        and dataset.dropped.get(str(name)) != UNLISTED
    ]
    compact = list(dict.fromkeys(name for one in found.clusters for name in one.columns))
    for name, column in (*dataset.labels[identifiers].items(), *dataset.values[compact].items()):
        members[free_name(str(name), members.columns)] = column.array[rows]
    return members.sort_values(["cluster", "probability"], ascending=[True, False])
