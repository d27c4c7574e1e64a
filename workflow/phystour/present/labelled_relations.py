"""The stored relations, as they are shown. They hold no labels, so a new one reruns no search."""

from dataclasses import replace

from phystour.analysis.analysis import Analysis
from phystour.core.dataset import Dataset
from phystour.laws import formula
from phystour.laws.result import Law, Laws
from phystour.relations.formula import labelled
from phystour.relations.relation import Relation, Relations


def labelled_relations(analysis: Analysis) -> Relations | None:
    if (stored := analysis.optional("relations", Relations)) is None:
        return None
    labels = column_labels(analysis.dataset)
    return replace(stored, relations=[labelled(one, labels) for one in stored.relations])


def shown_relations(analysis: Analysis) -> Relations | None:
    """A formula that only shows how a scan or a table of residuals was made counts as a definition:
    among smooth functions of a few parameters, any one follows from some others."""
    found, dataset = labelled_relations(analysis), analysis.dataset
    if found is None or dataset.kind not in ("scan", "residuals"):
        return found
    parameters = {*dataset.having_role("coordinate")} if dataset.kind == "scan" else set()

    def shown(one: Relation) -> Relation:
        is_response = one.target not in parameters and one.terms.keys() <= parameters
        return one if one.asked or is_response else replace(one, definition=True)

    return replace(found, relations=list(map(shown, found.relations)))


def labelled_laws(analysis: Analysis) -> list[Law]:
    stored = analysis.optional("laws", Laws)
    labels = column_labels(analysis.dataset)
    return [formula.labelled(law, labels) for law in stored.laws] if stored else []


def column_labels(dataset: Dataset) -> dict[str, str]:
    """Also of the columns that only some runs have."""
    parts = (*dataset.runs.values(), dataset)
    return {name: one.label for part in parts for name, one in part.metadata.items() if one.label}
