"""The stored relations, as they are shown. They hold no labels, so a new one reruns no search."""

from dataclasses import replace

from phystour.findings.relations.formula import labelled
from phystour.findings.relations.relation import Relations
from phystour.steps.results import Results


def labelled_relations(results: Results) -> Relations | None:
    if (stored := results.optional("relations", Relations)) is None:
        return None
    labels = {name: facts.label for name, facts in results.dataset.facts.items() if facts.label}
    return replace(stored, relations=[labelled(one, labels) for one in stored.relations])
