"""The stages of an analysis, and what each needs. Notebooks and the rules both follow this.

Snakemake reads it at every start, so the stages' functions are named and not imported.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from phystour.analysis.stage import Stage
from phystour.settings.config import DatasetSettings
from phystour.settings.pursue import DEFAULT_INDEXES
from phystour.settings.reading import ReadSettings

PREPARED = ("dataset", "preparation")
SAMPLED = (*PREPARED, "sample")


def analysis_stages(settings: DatasetSettings) -> dict[str, Stage]:
    """Those that are switched on, each after all that it needs."""
    return switched_on(dict(_stages(settings)), {})


def switched_on(stages: Mapping[str, Stage], earlier: Mapping[str, Stage]) -> dict[str, Stage]:
    """The earlier stages, and those of the others whose settings are not `false`."""
    on = dict(earlier)
    for name, stage in stages.items():
        if stage.settings.get("settings") is not False:
            on[name] = replace(stage, needs=tuple(need for need in stage.needs if need in on))
    return on


def _stages(dataset: DatasetSettings) -> Iterator[tuple[str, Stage]]:
    given = dataset.model_dump(mode="json")

    def stage(function: str, needs: tuple[str, ...], key: str, *tables: str) -> Stage:
        return Stage(function, needs, {"settings": given[key]}, tables)

    yield from _reading(dataset, {key: given[key] for key in ReadSettings.model_fields})
    yield "preparation", stage("prepare.stage:prepare", ("dataset",), "prepare")
    yield "sample", stage("prepare.shown_rows:choose_rows", PREPARED, "sample", "sample")
    yield "embed", stage("embed.stage:embed_sample", SAMPLED, "embed", "embeddings")
    yield "relations", stage("relations.stage:relate_columns", ("dataset",), "relations")
    yield "laws", stage("laws.stage:find_laws", ("dataset",), "relations")
    yield "outliers", stage("outliers.stage:rank_outliers", SAMPLED, "outliers", "outliers")
    yield (
        "clusters",
        stage("clusters.stage:cluster_rows", PREPARED, "clusters", "clusters", "members"),
    )
    yield "density", stage("density.stage:fit_densities", ("dataset",), "density")
    if dataset.constraints:
        yield "constrained", Stage("posterior.constrained:compare_with_prior", ("dataset",))
    limits = stage(
        "posterior.constraints:find_constraints", ("dataset", "constrained"), "constraints"
    )
    yield "constraints", limits
    yield "scan", Stage("scan.stage:describe_scan", ("dataset",))
    yield "residuals", Stage("residuals.stage:rank_residuals", ("dataset",))
    if dataset.has_several_sources:
        yield "tension", Stage("posterior.tension:compare_runs", ("dataset",))
    yield from _searches(dataset)
    if dataset.planes:
        yield "planes", stage("projection.tours.planes:state_planes", PREPARED, "planes")
    # Even with no tours, the player needs the edges.
    tours = given["tours"] or {"kinds": []}
    visited = ("views", "tension", "clusters") * bool(tours["kinds"]) + ("planes",) * (
        "planned" in tours["kinds"]
    )
    yield (
        "tours",
        Stage(
            "projection.tours.stage:plan_tours", SAMPLED + visited, {"settings": tours}, ("edges",)
        ),
    )


def _reading(dataset: DatasetSettings, reading: dict[str, Any]) -> Iterator[tuple[str, Stage]]:
    """Labels and units are a stage of their own, so that a new one repeats no search."""
    columns = dataset.columns
    # A unit of degrees says how long the full turn of a periodic column is.
    units = columns.units if None in columns.periodic.values() else {}
    reading["columns"] |= {"labels": columns.label_columns, "units": units}
    tables = "table", "labels", "rows"
    yield "dataset", Stage("read.stage:read_source", (), {"settings": reading}, tables)
    if columns.display_names or columns.units:
        shown = {"labels": columns.display_names, "units": columns.units}
        yield "captions", Stage("read.columns.captions:caption_columns", ("dataset",), shown)


def _searches(dataset: DatasetSettings) -> Iterator[tuple[str, Stage]]:
    if (pursue := dataset.pursue) is None:
        return
    grouped = PREPARED + ("clusters",) * bool(dataset.clusters and dataset.clusters.as_groups)
    needs = grouped + ("relations",) * (pursue.set_aside and not dataset.prepare.components)
    names = []
    for index in pursue.indexes or DEFAULT_INDEXES:
        settings = {
            "index": index,
            "settings": pursue.model_dump(mode="json", exclude={"indexes"}),
            "optional": pursue.indexes is None and index == "overlap",
        }
        names.append("searches/" + re.sub(r"\W", "-", index))
        yield names[-1], Stage("projection.stage:search_views", needs, settings)
    yield "views", Stage("projection.stage:state_views", (*grouped, *names), {}, ("view_parts",))
