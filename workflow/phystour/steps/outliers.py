"""Dataset and preparation → outliers.json, and outliers.parquet with every row's distance."""

import numpy as np
import pandas as pd

from phystour import moments
from phystour.arrays import Floats, Ints
from phystour.dataset import Groups
from phystour.findings.outliers.naming import Namer, make_namer
from phystour.findings.outliers.ranking import (
    FALSE_ALARM,
    FEWEST_ROWS,
    Distances,
    beyond_sources,
    blame,
    measure,
)
from phystour.findings.outliers.result import Outlier, Outliers, Ranking
from phystour.findings.sentences.wording import listed
from phystour.prepare.preparation import Preparation
from phystour.settings.outliers import OutliersSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result, write_table

_MOST_GROUPS = 50
_MOST_AXES_NAMED = 6


def run(job: Job, outliers: OutliersSettings) -> None:
    results = Results(job)
    dataset, values = results.dataset, results.prepared
    namer = make_namer(dataset, outliers.name_by)
    per_deviation = _per_deviation(results)
    progress(f"Measuring the robust distance of {len(values):,} rows")

    def rank(group: str | None, positions: Ints, measured: Distances) -> Ranking:
        farthest = _farthest(results, namer, per_deviation, positions, measured, outliers.most)
        counted = [row for row in farthest if row.stands_out] or farthest
        return Ranking(
            group=group,
            rows=int(measured.ranked.sum()),
            threshold=measured.threshold,
            gaussian_threshold=measured.gaussian_threshold,
            standing_out=int(measured.stands_out.sum()),
            farthest=farthest,
            crowd=namer.crowd([row.position for row in counted], positions[measured.ranked]),
            components=_components(measured, results.preparation),
            logarithms=measured.metric.logarithms,
        )

    table = pd.DataFrame({"row": dataset.values.index, "distance": np.nan, "stands_out": False})
    rankings, notes = [], []
    if whole := measure(values, dataset.sampling, job.seed):
        if dataset.origins:
            whole = beyond_sources(whole, values, dataset.sampling, dataset.origins.codes, job.seed)
        table["distance"], table["stands_out"] = whole.distances, whole.stands_out
        rankings.append(rank(None, np.arange(len(values)), whole))
        notes += _notes(whole, results.preparation)
    else:
        notes.append(
            f"No outliers were sought: that needs {FEWEST_ROWS} effective rows that differ."
        )

    if whole and (groups := dataset.groups):
        distances, stands_out = np.full(len(values), np.nan), np.zeros(len(values), dtype=bool)
        codes = _largest(groups, dataset.weights)
        for code in codes:
            rows = np.flatnonzero(groups.codes == code)
            sampling = dataset.sampling.take(rows)
            if within := measure(values[rows], sampling, job.seed, FALSE_ALARM / len(codes)):
                distances[rows], stands_out[rows] = within.distances, within.stands_out
                rankings.append(rank(groups.names[code], rows, within))
        table["distance_in_group"], table["stands_out_in_group"] = distances, stands_out
        if skipped := len(groups.names) - len(rankings) + 1:
            notes.append(
                f"{skipped:,} of the {len(groups.names):,} groups have no outliers of their own "
                f"ranked: a group needs {FEWEST_ROWS} effective rows that differ, and to be among "
                f"the {_MOST_GROUPS} largest."
            )
    write_table(job.folder / "outliers.parquet", table)
    # Neighbours in a chain lie far out together and share its label, as do the rows of a source.
    individuals = dataset.sampling.chains is None and not dataset.origins and bool(namer.naming)
    write_result(job.folder / "outliers.json", Outliers(rankings, individuals, notes))


def _farthest(
    results: Results,
    namer: Namer,
    per_deviation: Floats,
    positions: Ints,
    measured: Distances,
    count: int,
) -> list[Outlier]:
    dataset, picks = results.dataset, measured.farthest(count)
    rows = results.prepared[positions[picks]]
    return [
        Outlier(
            row=int(dataset.values.index[position]),
            position=position,
            name=namer.name(position),
            labels=namer.labels(position),
            distance=distance,
            stands_out=distance > measured.threshold,
            columns={dataset.columns[column]: share for column, share in blamed.items()},
            basis=measured.metric.plane(row),
        )
        for position, distance, row, blamed in zip(
            positions[picks].tolist(),
            measured.distances[picks].tolist(),
            rows,
            blame(measured.metric, rows, per_deviation),
            strict=True,
        )
    ]


def _per_deviation(results: Results) -> Floats:
    sample, preparation = results.sample, results.preparation
    transformed = preparation.transforms.apply(results.dataset.values.to_numpy()[sample.rows])
    return moments.standard_deviation(transformed, sample.weights)[:, None] * preparation.matrix


def _largest(groups: Groups, weights: Floats) -> list[int]:
    totals = np.bincount(groups.codes, weights)
    largest = np.argsort(-totals, kind="stable")[:_MOST_GROUPS]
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
        named = listed(bent) if len(bent) <= _MOST_AXES_NAMED else f"{len(bent)} axes"
        notes.append(f"To undo their skew, the robust distance takes logarithms of {named}.")
    if components := _components(whole, preparation):
        notes.append(
            f"The robust distance uses the leading {components} principal components "
            "only, so it misses a row that strays along the others alone."
        )
    if light := int((~whole.ranked).sum()):
        notes.append(f"{light:,} rows weigh too little to count as outliers, however far they lie.")
    return notes
