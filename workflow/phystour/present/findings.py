"""Every stage's findings as one ranked list."""

from importlib import import_module
from typing import get_type_hints

from phystour.analysis.analysis import Analysis
from phystour.present.labelled_relations import labelled_relations
from phystour.present.merging import merged
from phystour.present.ranking import ranked
from phystour.present.sentences.finding import Finding
from phystour.present.sentences.views import figure_name
from phystour.projection.views import Views

# In pooled runs these only show that the runs differ. Each run's own findings have the real ones.
_POOLED = {"clusters", "mixture", "modes", "outliers", "tails"}


def rank_findings(analysis: Analysis, stages: list[str]) -> list[Finding]:
    findings: list[Finding] = []
    for stage in stages:
        describe = import_module(f"phystour.present.sentences.{stage}").describe
        kind, *_ = get_type_hints(describe).values()
        is_labelled = stage == "relations"
        findings += describe(
            labelled_relations(analysis) if is_labelled else analysis.result(stage, kind)
        )
    if (dataset := analysis.dataset).runs:
        repeated = _POOLED | _groups_that_are_runs(analysis)
        findings = [one for one in findings if repeated.isdisjoint({one.kind, one.figure})]
    return ranked(merged(findings), dataset.kind, dataset.having_role("nuisance"))


def _groups_that_are_runs(analysis: Analysis) -> set[str]:
    """The figures of the views that compare them."""
    found, runs = analysis.optional("views", Views), analysis.dataset.origins
    views = found.views if found and runs else []
    return {figure_name(view) for view in views if runs and view.groups == runs.title}
