"""Dataset and preparation → clusters.json, and clusters.parquet with every row's cluster."""

import pandas as pd

from phystour.findings.clusters.clustering import find_clusters
from phystour.settings.clusters import ClustersSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table


def run(job: Job, clusters: ClustersSettings) -> None:
    results = Results(job)
    progress("Looking for clusters")
    found, codes = find_clusters(results.dataset, results.preparation, clusters, job.seed)
    table = pd.DataFrame({"row": results.dataset.values.index, "cluster": codes + 1})
    write_table(job.folder / "clusters.parquet", table)
    write_result(job.folder / "clusters.json", found)
