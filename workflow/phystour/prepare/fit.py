"""Works out the map from a user's columns to the prepared table.

The order is logarithms and periodic cuts, centring, `scale`, `unit_rows`, PCA to `components`, and
`rescale`. All moments are weighted and come from all rows.
"""

from dataclasses import replace

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.errors import InputError
from phystour.core.periods import periodic_cuts
from phystour.core.sampling import negligible
from phystour.core.wording import counted, listed
from phystour.prepare.pca import components_for_share, principal_axes
from phystour.prepare.preparation import Pca, Preparation, Transforms, UnitRows
from phystour.settings.prepare import PrepareSettings

WIDEST_UNREDUCED = 64
_COMPONENTS_OF_A_WIDE_TABLE = 50
# A column of whose variance the components hold more than this adds nothing to them.
_HELD = 0.999
# Sums of squares overflow from about 1e154.
_MAX_MAGNITUDE = 1e150


def fit_preparation(
    dataset: Dataset, settings: PrepareSettings, seed: int = 0, *, reduce: bool = True
) -> Preparation:
    """Log and periodic cut, centre, scale, unit rows, PCA, rescale: in that order."""
    values, weights = dataset.values.to_numpy(), dataset.weights
    logged = [name for name in dataset.columns if dataset.metadata_of(name).log]
    transforms = Transforms(dataset.columns, logged, periodic_cuts(dataset))
    table = transforms.apply(values)
    _check_squares_are_finite(table, dataset.columns)
    scale = _scale(table, weights, settings.scale)
    if settings.unit_rows:
        transforms = replace(transforms, unit_rows=UnitRows(moments.mean(table, weights), scale))
        del table
        table, scale = transforms.apply(values), np.ones_like(scale)
    centre = moments.mean(table, weights)

    covariance = moments.covariance(table, weights) / np.outer(scale, scale)
    variances, loadings = principal_axes(covariance)
    explained = variances / np.trace(covariance)
    count, notes = (
        _component_count(explained, len(scale), settings.components) if reduce else (None, [])
    )
    if len(variances) < len(scale):
        notes.append(f"The {len(scale)} columns span only {counted(len(variances), 'dimension')}.")
    loadings = loadings[:, : max(count or 0, WIDEST_UNREDUCED)]
    if settings.scale in ("none", "range") and dataset.sampling.kind == "counts":
        # Bessel's correction, as in R and scikit-learn. It cancels for standardised columns.
        variances = variances / (1 - 1 / max(dataset.sampling.effective_rows, 2))
    pca = Pca(explained, np.sqrt(variances), loadings, loadings / scale[:, None])

    preparation = Preparation(
        transforms,
        centre,
        np.diag(1 / scale) if count is None else pca.matrix[:, :count],
        _column_axes(dataset.columns, settings) if count is None else component_axes(count),
        reduced=count is not None,
        explicit_scale=settings.scale is not None or settings.rescale is not None,
        pca=pca,
        notes=notes,
    )
    if count and settings == PrepareSettings():
        held = np.square(loadings[:, :count]) @ variances[:count]
        preparation = _with_single_columns(preparation, dataset, table, held, scale, seed)
    del table
    return _rescaled(preparation, values, weights, settings.rescale)


def _with_single_columns(
    preparation: Preparation,
    dataset: Dataset,
    table: Floats,
    held: Floats,
    scale: Floats,
    seed: int,
) -> Preparation:
    """`held` is the share of each column's variance that the components have."""
    from phystour.prepare.screening import dependent_columns

    rng = np.random.default_rng(seed)
    found = dependent_columns(table, dataset.weights, dataset.sampling.effective_rows, rng)
    lost = [at for at in found if held[at] < _HELD and dataset.columns[at] not in preparation.axes]
    if not (names := [dataset.columns[at] for at in lost]):
        return preparation
    note = f"Beside them, {listed(names)} were kept, for a dependence that no correlation shows."
    return replace(
        preparation,
        matrix=np.hstack([preparation.matrix, np.diag(1 / scale)[:, lost]]),
        axes=preparation.axes + names,
        notes=[*preparation.notes, note],
        single_columns=names,
    )


def _check_squares_are_finite(table: Floats, names: list[str]) -> None:
    for name, low, high in zip(names, table.min(axis=0), table.max(axis=0), strict=True):
        if abs(largest := max(low, high, key=abs)) > _MAX_MAGNITUDE:
            raise InputError(
                f"The column '{name}' holds {largest:.3g}, which is too large for a variance. If "
                "that stands for no value, list it in 'columns.missing' or leave that key out; "
                "otherwise name the column in 'columns.log', or change its unit."
            )


def _column_axes(columns: list[str], settings: PrepareSettings) -> list[str]:
    """An axis that mixes in the other columns must not pass for the column itself."""
    mixing = ["unit rows"] * settings.unit_rows + ["whitened"] * (settings.rescale == "whiten")
    return [f"{name} ({', '.join(mixing)})" for name in columns] if mixing else columns


def component_axes(count: int) -> list[str]:
    return [f"PC{number + 1}" for number in range(count)]


def _scale(table: Floats, weights: Floats, method: str | None) -> Floats:
    if method == "none":
        return np.ones(table.shape[1])
    if method != "range":
        return moments.scales(table, weights)
    counted = ~negligible(weights)
    return np.array([np.ptp(column[counted]) or 1.0 for column in table.T])


def _component_count(
    explained: Floats, columns: int, asked: int | float | None
) -> tuple[int | None, list[str]]:
    """None keeps the columns themselves."""
    if asked is None:
        if columns <= WIDEST_UNREDUCED:
            return None, []
        count = min(_COMPONENTS_OF_A_WIDE_TABLE, len(explained))
        return count, [
            f"The {columns} columns were reduced to {counted(count, 'principal component')}, with "
            f"{explained[:count].sum():.1%} of the variance; 'prepare.components' changes that."
        ]
    if isinstance(asked, float):
        return components_for_share(explained, asked), []
    if asked > len(explained):
        return len(explained), [
            f"Of the {asked} components asked for, the table has only {len(explained)}."
        ]
    return asked, []


def _rescaled(
    preparation: Preparation, values: Floats, weights: Floats, method: str | None
) -> Preparation:
    if method in (None, "none"):
        return preparation
    prepared = preparation.apply(values)
    if method == "range":
        return replace(preparation, matrix=preparation.matrix / _scale(prepared, weights, method))
    matrix = preparation.matrix @ moments.whitening(prepared, weights)
    if matrix.shape[1] == len(preparation.axes):
        return replace(preparation, matrix=matrix)
    # Without its null directions the table no longer has one axis per column.
    return replace(preparation, matrix=matrix, axes=component_axes(matrix.shape[1]), reduced=True)
