"""Dataset and preparation → clusters.json, and clusters.parquet with every row's cluster."""

import numpy as np
import pandas as pd

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.findings.clusters.clustering import Clustering, find_clusters
from phystour.findings.clusters.result import Cluster, Clusters
from phystour.findings.clusters.seams import seams_of
from phystour.findings.clusters.separation import telling_axes
from phystour.findings.clusters.ties import distinct_size, spread_ties
from phystour.prepare.periodic import circular_mean
from phystour.prepare.preparation import Preparation
from phystour.settings.clusters import ClustersSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table
from phystour.subsample import subsample

_MOST_ROWS = 5_000
_MOST_DIMENSIONS, _ROWS_PER_DIMENSION = 10, 10
_ROWS_PER_CHUNK = 20_000
_MOST_COLUMNS_NAMED = 3


def run(job: Job, clusters: ClustersSettings) -> None:
    results = Results(job)
    dataset, preparation = results.dataset, results.preparation
    values, weights = dataset.values.to_numpy(), dataset.weights
    rng = np.random.default_rng(job.seed)
    drawn = subsample(values, weights, _MOST_ROWS, rng)
    size = min(drawn.sampling(dataset.sampling).effective_rows, _MOST_ROWS)
    size = min(size, distinct_size(values[drawn.rows], drawn.weights))
    components, notes = _components(preparation, clusters, size)
    transformed = preparation.transforms.apply(values[drawn.rows])
    fitted = spread_ties(transformed, rng) if clusters.k is None else transformed
    scores = (fitted - preparation.centre) @ preparation.pca.matrix[:, :components]
    progress(f"Clustering {len(scores):,} rows")
    seams = seams_of(preparation, transformed, components)
    found = find_clusters(scores, drawn.weights, size, clusters.method, clusters.k, seams, job.seed)
    codes = _assign(found, preparation, components, values, weights)
    count = int(codes.max()) + 1

    if len(drawn.rows) < len(values):
        notes.append(
            f"Clusters were fitted to {len(drawn.rows):,} of the {len(values):,} rows, drawn by "
            "weight; every row was then assigned."
        )
    if clusters.k is not None and count < clusters.k:
        notes.append(f"Only {count} of the {clusters.k} clusters asked for hold any rows.")
    shares = moments.shares(weights)
    summaries = []
    for code in range(count):
        inside = shares * (codes == code)
        means = dict(zip(dataset.columns, moments.mean(values, inside).tolist(), strict=True))
        for name, cut in preparation.transforms.cuts.items():
            angle = circular_mean(dataset.values[name].to_numpy(), inside, cut.period)
            means[name] = float(cut.apply(np.array(angle)))
        summaries.append(Cluster(int((codes == code).sum()), float(inside.sum()), means))
    order, telling = telling_axes(transformed, drawn.weights, codes[drawn.rows])
    named = order[: min(telling, _MOST_COLUMNS_NAMED)] if count > 1 else []
    columns = [dataset.columns[column] for column in named]
    chosen = clusters.k is None
    result = Clusters(
        clusters.method, components, chosen, summaries, columns, found.bic, found.dip, notes
    )
    table = pd.DataFrame({"row": dataset.values.index, "cluster": codes + 1})
    write_table(job.folder / "clusters.parquet", table)
    write_result(job.folder / "clusters.json", result)


def _components(
    preparation: Preparation, settings: ClustersSettings, size: float
) -> tuple[int, list[str]]:
    explained = preparation.pca.explained[: preparation.pca.matrix.shape[1]]
    available = int((explained > moments.NULL_VARIANCE * explained[0]).sum())
    if settings.components is not None:
        note = f"Clusters use {available} principal components, since the table has no more."
        return min(settings.components, available), [note] * (settings.components > available)
    wanted = min(len(preparation.axes), available)
    used = min(wanted, _MOST_DIMENSIONS, max(2, int(size / _ROWS_PER_DIMENSION)))
    note = (
        f"Clusters were sought in the leading {used} principal components, which hold "
        f"{explained[:used].sum():.0%} of the variance; 'clusters: components' changes that."
    )
    return used, [note] * (used < wanted)


def _assign(
    found: Clustering, preparation: Preparation, components: int, values: Floats, weights: Floats
) -> Ints:
    """0 … k − 1 by falling weight. Rows of a cluster without weight join the heaviest."""
    chunks = np.array_split(values, -(-len(values) // _ROWS_PER_CHUNK))
    codes = np.concatenate([found.assign(preparation.scores(rows, components)) for rows in chunks])
    totals = np.bincount(codes, weights)
    ranks = np.argsort(np.argsort(-totals, kind="stable"))
    return np.where(totals > 0, ranks, 0)[codes]
