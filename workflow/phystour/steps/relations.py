"""Dataset → relations.json."""

from dataclasses import replace

from phystour.findings.relations.survey import survey
from phystour.findings.relations.table import make_table
from phystour.settings.relations import RelationsSettings
from phystour.steps.job import Job, progress
from phystour.steps.results import Results
from phystour.storage import write_result


def run(job: Job, relations: RelationsSettings) -> None:
    results = Results(job)
    dataset, cuts = results.dataset, results.cuts
    progress(f"Looking for relations between {len(dataset.columns):,} columns")
    values = dataset.values.to_numpy()
    table = make_table(dataset.columns, values, dataset.sampling, cuts, job.seed, dataset.origins)
    found = survey(table, relations)
    if len(table.values) < (rows := int((dataset.weights > 0).sum())):
        note = (
            f"Relations were fitted to {len(table.values):,} of the {rows:,} rows, drawn by weight."
        )
        found = replace(found, notes=[note, *found.notes])
    write_result(job.folder / "relations.json", found)
