"""Every stage's results → summary.json."""

from importlib import import_module
from typing import Any, get_type_hints

from phystour import __version__
from phystour.analysis.analysis import Analysis
from phystour.analysis.contents import RESULTS_FORMAT
from phystour.clusters.result import Clusters
from phystour.core import moments
from phystour.density.results import Densities
from phystour.present.labelled_relations import labelled_laws, labelled_relations
from phystour.present.sentences.finding import Finding
from phystour.projection.views import Views

_OF_A_VIEW = (
    *("index", "value", "p_value", "basis", "transforms", "name", "rank", "p_is_bound"),
    *("significant", "verdict", "formulas", "drivers", "best_pair", "is_pair", "scores"),
    *("starts", "agreeing", "shape", "description", "told_apart"),
)


def summarise(
    analysis: Analysis, findings: list[Finding], runs: dict[str, Any] | None, stages: list[str]
) -> dict[str, Any]:
    dataset, preparation = analysis.dataset, analysis.preparation
    found_views = analysis.optional("views", Views) or Views([], {}, [])
    found_relations = labelled_relations(analysis)
    densities = analysis.optional("density", Densities)
    found_clusters = analysis.optional("clusters", Clusters)
    values, weights = dataset.values.to_numpy(), dataset.weights
    means = dict(zip(dataset.columns, moments.mean(values, weights), strict=True))
    kept = preparation.components
    return {
        "format": RESULTS_FORMAT,
        "phystour": __version__,
        "kind": dataset.kind,
        "rows_read": dataset.account.rows_read,
        "rows_used": dataset.account.rows_used,
        "effective_rows": dataset.sampling.effective_rows,
        "weight_kind": dataset.sampling.kind,
        "columns": dataset.columns,
        "dropped": dataset.dropped,
        "findings": [
            {key: value for key, value in vars(one).items() if key != "marked"} for one in findings
        ],
        "means": means,
        "r_hat": dataset.account.r_hat,
        "pca": {
            "explained": preparation.pca.explained[:kept],
            "standard_deviations": preparation.pca.standard_deviations[:kept],
        },
        "views": [{key: getattr(view, key) for key in _OF_A_VIEW} for view in found_views.views],
        "set_aside": found_views.set_aside,
        "relations": [
            *labelled_laws(analysis),
            *(found_relations.relations if found_relations else []),
        ],
        "mixtures": densities.mixtures if densities else {},
        "clusters": found_clusters.clusters if found_clusters else [],
        **_further_entries(analysis, stages),
        "runs": runs or {},
        "notes": dataset.account.notes + preparation.notes + found_views.notes,
    }


def _further_entries(analysis: Analysis, stages: list[str]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for stage in stages:
        module = import_module(f"phystour.present.sentences.{stage}")
        if entries_of := getattr(module, "summary_entries", None):
            kind, *_ = get_type_hints(entries_of).values()
            entries |= entries_of(analysis.result(stage, kind))
    return entries
