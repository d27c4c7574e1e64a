"""The rows and the coordinates in which clusters are sought."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phystour.clusters.dips import Rows
from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset
from phystour.core.subsample import Subsample
from phystour.core.ties import spread_ties
from phystour.prepare.preparation import Preparation, Transforms
from phystour.settings.clusters import ClustersSettings

MAX_ROWS = 5_000
_MAX_COMPONENTS, _ROWS_PER_COMPONENT = 10, 10
_MAX_ADDED_COLUMNS = 4


@dataclass(frozen=True)
class Space:
    rows: Ints
    """Positions in the table."""
    weights: Floats
    """Normalised."""
    size: float
    """The effective number of rows."""
    centred: Floats
    """The transformed columns, less `centre`."""
    centre: Floats
    basis: Floats
    """Columns × coordinates: principal components, then single columns. Not of full rank."""
    components: int
    periods: Floats
    """Per periodic column, what one turn adds to a row."""
    notes: list[str]

    @cached_property
    def coordinates(self) -> Floats:
        return self.centred @ self.basis

    @cached_property
    def whitening(self) -> Floats:
        """From the centred columns to uncorrelated coordinates of unit variance."""
        return self.basis @ moments.whitening(self.coordinates, self.weights)

    @cached_property
    def white(self) -> Floats:
        return self.centred @ self.whitening

    @cached_property
    def points(self) -> Rows:
        return Rows(self.white, self.size * self.weights)


def space_of(
    dataset: Dataset,
    preparation: Preparation,
    settings: ClustersSettings,
    drawn: Subsample,
    multimodal: list[str],
    rng: np.random.Generator,
) -> Space:
    size = min(drawn.sampling(dataset.sampling).effective_rows, MAX_ROWS)
    rows = drawn.rows[drawn.weights > 0]
    weights = moments.normalised_weights(drawn.weights[drawn.weights > 0])
    transforms, pca = preparation.transforms, preparation.pca
    transformed = replace(transforms, unit_rows=None).apply(dataset.values.to_numpy()[rows])
    if settings.k is None:
        # Or the levels of a count or a flag would be clusters.
        transformed = spread_ties(transformed, dataset.rounded(dataset.columns), rng)
    transformed = Transforms(dataset.columns, unit_rows=transforms.unit_rows).apply(transformed)

    explained = pca.explained[: pca.matrix.shape[1]]
    available = int((explained > moments.NULL_VARIANCE * explained[0]).sum())
    if settings.components is not None:
        used = min(settings.components, available)
        note = f"Clusters use {available} principal components, since the table has no more."
        notes, added = [note] * (settings.components > available), []
    else:
        wanted = min(len(preparation.axes), available)
        used = min(wanted, _MAX_COMPONENTS, max(2, int(size / _ROWS_PER_COMPONENT)))
        # Scaled to unit variance, a column with gaps need not be among the leading components.
        added = multimodal[:_MAX_ADDED_COLUMNS]
        note = (
            f"Clusters were sought in the leading {used} principal components, which hold "
            f"{explained[:used].sum():.0%} of the variance"
            f"{', and in columns with several modes' if added else ''}; "
            "'clusters: components' changes that."
        )
        notes = [note] * (used < wanted)
    columns = dataset.columns
    # Where they add no dimension, all columns are tried as directions in which to cut.
    axes = columns if used == len(columns) else added
    single = np.equal.outer(np.array(columns, str), np.array(axes, str))
    single = single / moments.scales(transformed, weights)[:, None]
    # Among unit rows a turn is no shift.
    cuts = transforms.cuts if transforms.unit_rows is None else {}
    periods = [cut.period * np.equal(columns, name) for name, cut in cuts.items()]
    centre = moments.mean(transformed, weights)
    return Space(
        rows,
        weights,
        size,
        transformed - centre,
        centre,
        np.hstack([pca.matrix[:, :used], single]),
        used,
        np.reshape(periods, (len(cuts), len(columns))),
        notes,
    )
