"""Dataset and preparation → the farthest rows, and every row's distance."""

import numpy as np
import pandas as pd

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset, Groups
from phystour.core.progress import progress
from phystour.core.storage import WithTables
from phystour.core.subsample import Subsample
from phystour.core.wording import counted, listed
from phystour.outliers.naming import make_namer
from phystour.outliers.ranking import (
    FALSE_ALARM,
    MIN_ROWS,
    Distances,
    beyond_sources,
    blame,
    measure,
)
from phystour.outliers.result import Outlier, Outliers, Ranking
from phystour.prepare.preparation import Preparation
from phystour.settings.outliers import OutliersSettings

_MAX_GROUPS = 50
_MAX_AXES_NAMED = 6


def rank_outliers(
    dataset: Dataset,
    preparation: Preparation,
    sample: Subsample,
    settings: OutliersSettings,
    seed: int,
    threads: int,
) -> WithTables[Outliers]:
    values = preparation.apply(dataset.values.to_numpy(), threads)
    namer = make_namer(dataset, settings.name_by)
    drawn = preparation.transforms.apply(dataset.values.to_numpy()[sample.rows])
    per_deviation = moments.standard_deviation(drawn, sample.weights)[:, None] * preparation.matrix
    progress(f"Measuring the robust distance of {len(values):,} rows")

    def rank(group: str | None, positions: Ints, measured: Distances) -> Ranking:
        standing_out = measured.stands_out

        def outlier(pick: int) -> Outlier:
            position, metric = int(positions[pick]), measured.metric_of(pick)
            (blamed,) = blame(metric, values[[position]], per_deviation)
            return Outlier(
                row=int(dataset.values.index[position]),
                position=position,
                name=namer.name(position),
                labels=namer.labels(position),
                distance=float(measured.distances[pick]),
                stands_out=bool(standing_out[pick]),
                columns={dataset.columns[column]: share for column, share in blamed.items()},
                basis=metric.plane(values[position]),
                along=measured.along.get(pick),
            )

        farthest = list(map(outlier, measured.farthest(settings.most).tolist()))
        counted = [row for row in farthest if row.stands_out] or farthest
        return Ranking(
            group=group,
            rows=int(measured.ranked.sum()),
            threshold=measured.threshold,
            gaussian_threshold=measured.gaussian_threshold,
            standing_out=int(standing_out.sum()),
            farthest=farthest,
            crowd=namer.crowd([row.position for row in counted], positions[measured.ranked]),
            components=_components(measured, preparation),
            logarithms=measured.metric.logarithms,
        )

    table = pd.DataFrame({"row": dataset.values.index, "distance": np.nan, "stands_out": False})
    rankings, notes = [], []
    if whole := measure(values, dataset.sampling, seed):
        if dataset.origins:
            whole = beyond_sources(whole, values, dataset.sampling, dataset.origins.codes, seed)
        table["distance"], table["stands_out"] = whole.distances, whole.stands_out
        rankings.append(rank(None, np.arange(len(values)), whole))
        notes += _notes(whole, preparation)
    else:
        notes.append(f"No outliers were sought: that needs {MIN_ROWS} effective rows that differ.")

    if whole and (groups := dataset.groups):
        distances, stands_out = np.full(len(values), np.nan), np.zeros(len(values), dtype=bool)
        codes = _largest(groups, dataset.weights)
        for code in codes:
            rows = np.flatnonzero(groups.codes == code)
            sampling = dataset.sampling.take(rows)
            if within := measure(values[rows], sampling, seed, FALSE_ALARM / len(codes)):
                distances[rows], stands_out[rows] = within.distances, within.stands_out
                rankings.append(rank(groups.names[code], rows, within))
        table["distance_in_group"], table["stands_out_in_group"] = distances, stands_out
        if skipped := len(groups.names) - len(rankings) + 1:
            notes.append(
                f"No outliers are ranked within {skipped:,} of the {len(groups.names):,} "
                f"groups: a group needs {MIN_ROWS} effective rows that differ, and to be among "
                f"the {_MAX_GROUPS} largest."
            )
    # Neighbours in a chain lie far out together and share its label, as do the rows of a source.
    individuals = dataset.sampling.chains is None and not dataset.origins and bool(namer.naming)
    return WithTables(Outliers(rankings, individuals, notes), {"outliers": table})


def _largest(groups: Groups, weights: Floats) -> list[int]:
    totals = np.bincount(groups.codes, weights)
    largest = np.argsort(-totals, kind="stable")[:_MAX_GROUPS]
    return sorted(largest[totals[largest] > 0].tolist())


def _components(measured: Distances, preparation: Preparation) -> int | None:
    fewer = preparation.reduced and len(preparation.axes) < len(preparation.pca.explained)
    return measured.metric.dimensions if fewer or measured.metric.reduced else None


def _notes(whole: Distances, preparation: Preparation) -> list[str]:
    rows, notes = len(whole.distances), []
    if whole.rows_fitted < rows:
        notes.append(
            f"The centre and shape for the robust distance come from {whole.rows_fitted:,} of the "
            f"{rows:,} rows; every row was measured."
        )
    if bent := [preparation.axes[logarithm.axis] for logarithm in whole.metric.logarithms]:
        named = listed(bent) if len(bent) <= _MAX_AXES_NAMED else f"{len(bent)} axes"
        notes.append(f"To undo their skew, the robust distance takes logarithms of {named}.")
    if components := _components(whole, preparation):
        notes.append(
            f"The robust distance uses the leading {components} principal components "
            "only, so it misses a row that strays along the others alone."
        )
    if light := int((~whole.ranked).sum()):
        notes.append(f"Too light to stand out, at any distance: {counted(light, 'row')}.")
    return notes
