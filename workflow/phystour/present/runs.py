"""Each of several posteriors, analysed by itself with the dataset's settings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from phystour.analysis.analysis import Analysis
from phystour.analysis.dataset_files import run_folder
from phystour.analysis.stage import Stage
from phystour.core.dataset import Dataset
from phystour.core.progress import progress


def summarise_runs(analysis: Analysis, stages: dict[str, Stage]) -> dict[str, dict[str, Any]]:
    summaries = {}
    for name, run in analyses_of_runs(analysis, stages).items():
        progress(f"Analysing {name} by itself")
        summaries[name] = run.result("summary", dict[str, Any])
    return summaries


def store_runs(analysis: Analysis, folder: Path, stages: dict[str, Stage]) -> dict[str, str]:
    """Beside each run's Dataset. Returns each run's folder, from the dataset's."""
    folders = {}
    for name, run in analyses_of_runs(analysis, stages).items():
        own = run_folder(folder, name)
        for stage in run.stages:
            if stage != "dataset":
                run.store(stage, own)
        folders[name] = str(own.relative_to(folder))
    return folders


def analyses_of_runs(analysis: Analysis, stages: dict[str, Stage]) -> dict[str, Analysis]:
    """They are kept, so that summaries, files and a notebook share what is computed."""
    if "run analyses" not in analysis.outputs:
        analysis.outputs["run analyses"] = {
            name: Analysis(
                _for_run(stages, name, run),
                analysis.seed,
                analysis.threads,
                {"dataset": _captioned(run, analysis.dataset)},
            )
            for name, run in analysis.dataset.runs.items()
        }
    return analysis.outputs["run analyses"]


def _for_run(stages: dict[str, Stage], name: str, run: Dataset) -> dict[str, Stage]:
    def with_settings(stage: str, **settings: Any) -> dict[str, Stage]:
        return {stage: replace(stages[stage], settings=settings)}

    about = stages["contents"].settings["about"]
    heading = f"{about['title'] or about['name']}: {name} by itself"
    about = about | {"name": f"{about['name']}: {name}", "title": heading, "description": None}
    own = stages | with_settings("contents", about=about)
    if "density" in stages:
        asked = stages["density"].settings["settings"]
        present = {column: asked[column] for column in asked if column in run.account.roles}
        own |= with_settings("density", settings=present)
    return own


def _captioned(run: Dataset, whole: Dataset) -> Dataset:
    metadata = dict(run.metadata)
    for name in filter(run.account.roles.__contains__, whole.metadata):
        own, shown = run.metadata_of(name), whole.metadata[name]
        metadata[name] = replace(own, label=shown.label or own.label, unit=shown.unit or own.unit)
    return replace(run, metadata=metadata)
