"""Every stage's results → one ranked list of findings, and summary.json."""

from phystour import __version__, moments
from phystour.density.results import Densities
from phystour.findings.clusters.result import Clusters
from phystour.findings.finding import ranked
from phystour.findings.outliers.result import Outliers
from phystour.findings.sentences import clusters, density, outliers, relations, views
from phystour.findings.views import Views
from phystour.steps.job import Job
from phystour.steps.labelled_relations import labelled_relations
from phystour.steps.results import Results
from phystour.storage import write_result

RESULTS_FORMAT = 1
_OF_A_VIEW = (
    *("index", "value", "p_value", "basis", "transforms", "name", "rank", "p_is_bound"),
    *("significant", "verdict", "formulas", "drivers", "best_pair", "is_pair", "scores"),
    *("starts", "agreeing"),
)


def run(job: Job) -> None:
    results = Results(job)
    dataset, preparation = results.dataset, results.preparation
    found_views = results.optional("views", Views) or Views([], {}, [])
    found_relations = labelled_relations(results)
    densities = results.optional("density", Densities)
    found_clusters = results.optional("clusters", Clusters)
    found_outliers = results.optional("outliers", Outliers)
    findings = ranked(
        [
            *views.describe(found_views),
            *(relations.describe(found_relations) if found_relations else ()),
            *(clusters.describe(found_clusters) if found_clusters else ()),
            *(density.describe(densities) if densities else ()),
            *(outliers.describe(found_outliers) if found_outliers else ()),
        ]
    )
    values, weights = dataset.values.to_numpy(), dataset.weights
    means = dict(zip(dataset.columns, moments.mean(values, weights), strict=True))
    kept = len(preparation.axes) if preparation.reduced else None
    summary = {
        "format": RESULTS_FORMAT,
        "phystour": __version__,
        "rows_read": dataset.account.rows_read,
        "rows_used": dataset.account.rows_used,
        "effective_rows": dataset.sampling.effective_rows,
        "weight_kind": dataset.sampling.kind,
        "columns": dataset.columns,
        "dropped": dataset.dropped,
        "findings": findings,
        "means": means,
        "r_hat": dataset.account.r_hat,
        "pca": {
            "explained": preparation.pca.explained[:kept],
            "standard_deviations": preparation.pca.standard_deviations[:kept],
        },
        "views": [{key: getattr(view, key) for key in _OF_A_VIEW} for view in found_views.views],
        "set_aside": found_views.set_aside,
        "relations": found_relations.relations if found_relations else [],
        "mixtures": densities.mixtures if densities else {},
        "clusters": found_clusters.clusters if found_clusters else [],
        "notes": dataset.account.notes + preparation.notes + found_views.notes,
    }
    write_result(job.folder / "findings.json", findings)
    write_result(job.folder / "summary.json", summary)
