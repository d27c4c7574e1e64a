"""The stored relations, as they are shown. They hold no labels, so a new one reruns no search."""

from dataclasses import replace

from phystour.analysis.analysis import Analysis
from phystour.laws import formula
from phystour.laws.result import Law, Laws
from phystour.relations.formula import labelled
from phystour.relations.relation import Relations


def labelled_relations(analysis: Analysis) -> Relations | None:
    if (stored := analysis.optional("relations", Relations)) is None:
        return None
    labels = _labels(analysis)
    return replace(stored, relations=[labelled(one, labels) for one in stored.relations])


def labelled_laws(analysis: Analysis) -> list[Law]:
    stored = analysis.optional("laws", Laws)
    return [formula.labelled(law, _labels(analysis)) for law in stored.laws] if stored else []


def _labels(analysis: Analysis) -> dict[str, str]:
    return {name: one.label for name, one in analysis.dataset.metadata.items() if one.label}
