"""The stored relations, as they are shown. They hold no labels, so a new one reruns no search."""

from dataclasses import replace

from phystour.analysis.analysis import Analysis
from phystour.relations.formula import labelled
from phystour.relations.relation import Relations


def labelled_relations(analysis: Analysis) -> Relations | None:
    if (stored := analysis.optional("relations", Relations)) is None:
        return None
    labels = {
        name: metadata.label
        for name, metadata in analysis.dataset.metadata.items()
        if metadata.label
    }
    return replace(stored, relations=[labelled(one, labels) for one in stored.relations])
