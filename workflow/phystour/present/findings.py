"""Every stage's findings as one ranked list."""

from dataclasses import replace
from importlib import import_module
from typing import get_type_hints

import numpy as np

from phystour.analysis.analysis import Analysis
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.laws.result import Laws
from phystour.posterior.constrained import Constrained
from phystour.present.labelled_findings import labelled_finding
from phystour.present.labelled_relations import column_labels, labelled_laws, shown_relations
from phystour.present.merging import merged
from phystour.present.naming import unmarked, with_marks
from phystour.present.ranking import is_law, ranked
from phystour.present.sentences.finding import Finding
from phystour.present.sentences.views import figure_name
from phystour.projection.views import Views
from phystour.relations.relation import Relations
from phystour.relations.relation import figure_name as relation_figure

# In pooled runs these only show that the runs differ. Each run's own findings have the real ones.
_POOLED = {"clusters", "mixture", "modes", "outliers", "tails"}
# Where a scan's rows lie was chosen by whoever ran it.
_OF_DENSITY = _POOLED | {"view"}
# The shifts along one eigenvector are no population, and its two ends would each say the same.
_OF_ONE_COLUMN = {"mixture", "modes"}
_MIN_CORRELATION_OF_THE_SAME = 0.8


def rank_findings(analysis: Analysis, stages: list[str]) -> list[Finding]:
    findings: list[Finding] = []
    for stage in stages:
        findings += _described(analysis, stage)
    findings = _without_fits_of_laws(findings)
    if (dataset := analysis.dataset).kind == "scan":
        findings = [one for one in findings if one.kind not in _OF_DENSITY]
    if dataset.kind == "residuals":
        findings = [one for one in findings if one.kind not in _OF_ONE_COLUMN]
    if dataset.runs:
        repeated = _POOLED | _groups_that_are_runs(analysis)
        findings = [one for one in findings if repeated.isdisjoint({one.kind, one.figure})]
    if _outliers_are_clusters(analysis):
        findings = [one for one in findings if one.figure != "outliers"]
    restated = _restating_the_best_constrained(analysis)
    findings = [one for one in findings if one.figure not in restated or not one.strength]
    findings = [labelled_finding(one, analysis) for one in merged(findings)]
    return ranked(findings, dataset.kind, dataset.having_role("nuisance"))


def _described(analysis: Analysis, stage: str) -> list[Finding]:
    """Said again of a copy with marked names, a sentence shows which of its words are names."""
    describe = import_module(f"phystour.present.sentences.{stage}").describe
    kind, *_ = get_type_hints(describe).values()
    result: object
    if stage == "laws":
        result = Laws([], labelled_laws(analysis))
    elif stage == "relations":
        result = shown_relations(analysis)
    else:
        result = analysis.result(stage, kind)
    findings, labels = describe(result), column_labels(analysis.dataset)
    again = describe(with_marks(result, labels)) if findings and labels else []
    marked = {unmarked(one.sentence): one.sentence for one in again}
    return [replace(one, sentence=marked.get(one.sentence, one.sentence)) for one in findings]


def _without_fits_of_laws(findings: list[Finding]) -> list[Finding]:
    """Least squares on a law's columns would give a second, flatter slope."""
    laws = [{*one.columns} for one in findings if is_law(one)]
    return [
        one
        for one in findings
        if one.kind != "relation"
        or is_law(one)
        or one.strength == 1
        or not any({*one.columns} <= law for law in laws)
    ]


def _outliers_are_clusters(analysis: Analysis) -> bool:
    """Whether each row that stands out lies in a cluster whose rows mostly do."""
    if "outliers" not in analysis.stages or (clusters := analysis.cluster_groups) is None:
        return False
    stands_out = analysis.table("outliers", "outliers")["stands_out"].to_numpy()
    is_far = np.bincount(clusters.codes, stands_out) > np.bincount(clusters.codes) / 2
    return bool(stands_out.any() and is_far[clusters.codes[stands_out]].all())


def _restating_the_best_constrained(analysis: Analysis) -> set[str]:
    """The figures of the relations that hold the same combination fixed.

    A degeneracy of two other columns is worth its own finding, since papers quote it.
    """
    against = analysis.optional("constrained", Constrained)
    found = analysis.optional("relations", Relations)
    if not (against and against.modes and found):
        return set()
    best, dataset = against.modes[0], analysis.dataset

    def combined(form: str, terms: dict[str, float]) -> Floats:
        values = dataset.values[list(terms)].to_numpy()
        return np.asarray(
            (np.log(np.abs(values)) if form == "power" else values) @ [*terms.values()]
        )

    figures = set()
    for position, one in enumerate(found.relations):
        if one.form not in ("power", "linear") or one.asked or one.definition or one.cuts:
            continue
        if not {*one.columns} <= {*dataset.columns}:
            continue
        if len(one.terms) > 1 or {*one.columns} == {*best.terms}:
            residual = combined(one.form, one.terms | {one.target: -1.0})
            both = np.column_stack([residual, combined(best.form, best.terms)])
            standard = moments.standardise(both, dataset.weights)
            correlation = moments.covariance(standard, dataset.weights)[0, 1]
            if abs(correlation) > _MIN_CORRELATION_OF_THE_SAME:
                figures.add(relation_figure(position))
    return figures


def _groups_that_are_runs(analysis: Analysis) -> set[str]:
    """The figures of the views that compare them."""
    found, runs = analysis.optional("views", Views), analysis.dataset.origins
    views = found.views if found and runs else []
    return {figure_name(view) for view in views if runs and view.groups == runs.title}
