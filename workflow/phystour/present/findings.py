"""Every stage's findings as one ranked list."""

from importlib import import_module
from typing import get_type_hints

from phystour.analysis.analysis import Analysis
from phystour.present.labelled_relations import labelled_relations
from phystour.present.sentences.finding import Finding, ranked


def rank_findings(analysis: Analysis, stages: list[str]) -> list[Finding]:
    findings: list[Finding] = []
    for stage in stages:
        describe = import_module(f"phystour.present.sentences.{stage}").describe
        kind, *_ = get_type_hints(describe).values()
        is_labelled = stage == "relations"
        findings += describe(
            labelled_relations(analysis) if is_labelled else analysis.result(stage, kind)
        )
    return ranked(findings)
