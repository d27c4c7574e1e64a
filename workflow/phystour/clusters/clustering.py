"""A dataset's clusters, or the finding that it has none."""

from dataclasses import replace

import numpy as np

from phystour.clusters import fitting
from phystour.clusters.clump import Clump
from phystour.clusters.fitting import Clustering
from phystour.clusters.model import ClusterModel, assign_clusters
from phystour.clusters.overdensities import find_overdensities
from phystour.clusters.result import Cluster, Clusters
from phystour.clusters.separation import telling_axes
from phystour.clusters.space import MAX_ROWS, Space, space_of
from phystour.core import moments
from phystour.core.arrays import Bools, Floats, Ints
from phystour.core.dataset import Dataset
from phystour.core.periods import circular_mean
from phystour.core.subsample import subsample
from phystour.density.column import columns_of
from phystour.density.modes import column_modes
from phystour.density.results import Modes
from phystour.density.support import given_range
from phystour.prepare.preparation import Preparation, Transforms
from phystour.settings.clusters import ClustersSettings

_MAX_COLUMNS_NAMED = 3


def find_clusters(
    dataset: Dataset, preparation: Preparation, settings: ClustersSettings, seed: int
) -> tuple[Clusters, Ints, Floats]:
    """Also each row's cluster, from 0, and its probability."""
    values, transforms = dataset.values.to_numpy(), preparation.transforms
    rng = np.random.default_rng(seed)
    drawn = subsample(values, dataset.weights, MAX_ROWS, rng)
    tested = (column_modes(dataset, one) for one in columns_of(dataset, transforms.cuts, drawn))
    modes = sorted(filter(None, tested), key=lambda one: -one.dip)
    space = space_of(dataset, preparation, settings, drawn, [one.column for one in modes], rng)
    notes = space.notes.copy()
    if settings.k is None:
        found = _with_number_chosen(dataset, space, modes, notes)
        if settings.method == "kmeans" and found.count > 1:
            found = fitting.redrawn_by_kmeans(space, found, rng)
    else:
        fit = fitting.by_kmeans if settings.method == "kmeans" else fitting.by_mixture
        found = fit(space, settings.k, rng)
    # Where a note withholds the clusters, some of them would come back as overdensities.
    has_field = settings.k is None and notes == space.notes
    model, codes, probabilities = _by_falling_weight(found.model, preparation, dataset)
    count = int(model.owners.max()) + 1

    if len(drawn.rows) < len(values):
        notes.append(
            f"Clusters were fitted to {len(drawn.rows):,} of the {len(values):,} rows, drawn by "
            "weight; every row was then assigned."
        )
    if settings.k is not None and count < settings.k:
        notes.append(f"The rows fill only {count} of the {settings.k} clusters asked for.")
    rows = space.rows
    order, telling = telling_axes(transforms.apply(values[rows]), space.weights, codes[rows])
    named = order[: min(telling, _MAX_COLUMNS_NAMED)] if count > 1 else []
    compact = find_overdensities(dataset, transforms, codes, rng) if has_field else []
    if compact:
        model = replace(model, clumps=[clump for clump, _ in compact])
        codes, probabilities = assign_clusters(model, transforms, values)
    clusters = [_summary(dataset, values, codes == code) for code in range(count)]
    for code, (clump, significance) in enumerate(compact, count):
        clusters.append(_overdensity(dataset, transforms, codes == code, clump, significance))
    result = Clusters(
        method=settings.method,
        components=space.components,
        chosen=settings.k is None,
        clusters=clusters,
        columns=[dataset.columns[column] for column in named],
        bic=found.bic,
        dip=found.dip,
        notes=notes,
        model=model,
    )
    return result, codes, probabilities


def _with_number_chosen(
    dataset: Dataset, space: Space, modes: list[Modes], notes: list[str]
) -> Clustering:
    """A single cluster, and a note, where the count would be wrong or would say nothing new."""
    found, origins = fitting.by_dips(space), dataset.origins
    if found.count == 1:
        return found
    most = max(modes, key=lambda one: len(one.peaks), default=None)
    if dataset.kind == "scan":
        notes.append("No clusters are reported: the density of a scan's points was chosen.")
    elif origins and not fitting.divides_a_source(space, found, origins.codes[space.rows]):
        notes.append("No clusters are reported: only the sources lie apart, and none is divided.")
    elif found.capped:
        notes.append("The rows fall into more clusters than can be counted, so none are reported.")
    elif most and len(most.peaks) > found.count:
        notes.append(
            f"No clusters are reported: {most.column} has more modes than there are groups of "
            "rows with a deep dip between them. 'clusters: k' divides the rows all the same."
        )
    else:
        return found
    model = replace(found.model, owners=np.zeros_like(found.model.owners))
    return Clustering(model, np.zeros_like(found.codes), bic=found.bic)


def _by_falling_weight(
    model: ClusterModel, preparation: Preparation, dataset: Dataset
) -> tuple[ClusterModel, Ints, Floats]:
    """Without any cluster that holds no weight."""
    while True:
        codes, highest = assign_clusters(model, preparation.transforms, dataset.values.to_numpy())
        totals = np.bincount(codes, dataset.weights, model.owners.max() + 1)
        ranks = np.argsort(np.argsort(-totals, kind="stable"))
        held = totals[model.owners] > 0
        model = replace(model, mixture=model.mixture.take(held), owners=ranks[model.owners[held]])
        if held.all():
            return model, ranks[codes], highest


def _overdensity(
    dataset: Dataset, transforms: Transforms, members: Bools, clump: Clump, significance: float
) -> Cluster:
    values = dataset.values.to_numpy()
    columns = [dataset.columns[at] for at in clump.columns]
    # The fitted widths, since the members lack the wings that the field outnumbers.
    widths = np.sqrt(np.diag(clump.covariance))
    logged = np.isin(columns, transforms.logged)
    widths[logged] *= np.exp(clump.centre[logged])
    own, weights = transforms.apply(values[members]), dataset.weights[members]
    centre = {}
    for name, at in zip(columns, clump.columns, strict=True):
        median = moments.quantiles(own[:, at], weights, [0.5])
        median = np.exp(median) if name in transforms.logged else median
        if period := dataset.metadata_of(name).period:
            median = given_range(values[:, at], period).apply(median)
        centre[name] = float(median[0])
    return replace(
        _summary(dataset, values, members),
        columns=columns,
        centre=centre,
        widths=dict(zip(columns, widths.tolist(), strict=True)),
        significance=significance,
        contrast=clump.contrast,
    )


def _summary(dataset: Dataset, values: Floats, members: Bools) -> Cluster:
    weights = moments.normalised_weights(dataset.weights) * members
    means = dict(zip(dataset.columns, moments.mean(values, weights).tolist(), strict=True))
    for name, column in zip(dataset.columns, values.T, strict=True):
        if period := dataset.metadata_of(name).period:
            angle = circular_mean(column, weights, period)
            means[name] = float(given_range(column, period).apply(np.array(angle)))
    return Cluster(int(members.sum()), float(weights.sum()), means)
