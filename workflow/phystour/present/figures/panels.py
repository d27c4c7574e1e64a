"""Which module's `plot` draws the main panel of a finding's figure, and of what."""

from typing import Any

from phystour.analysis.analysis import Analysis
from phystour.density.results import Densities
from phystour.outliers.result import Outliers
from phystour.present.labelled_relations import labelled_relations
from phystour.present.sentences.density import mixture_figure
from phystour.present.sentences.finding import Finding
from phystour.projection.views import Views


def panel_of(analysis: Analysis, finding: Finding) -> tuple[Any, ...] | None:
    """The module's name, then its further arguments."""
    if (figure := finding.figure) is None:
        return None
    number = figure.rpartition("-")[2]
    match finding.kind:
        case "view" | "groups":
            views = analysis.result("views", Views).views
            return "views", next(view for view in views if figure == f"view-{view.name}")
        case "relation" if relations := labelled_relations(analysis):
            return "relations", relations.relations[int(number) - 1]
        case "outliers":
            rankings = analysis.result("outliers", Outliers).rankings
            return "outliers", rankings[int(number) if number.isdigit() else 0]
        case "mixture":
            columns = analysis.result("density", Densities).mixtures
            return "mixture", next(name for name in columns if figure == mixture_figure(name))
        case "modes":
            found = analysis.result("density", Densities).modes
            named = (one for one in found if finding.sentence.startswith(f"{one.column} has "))
            return "density", next(named, None) or next(
                (one for one in found if one.column in finding.sentence), found[0]
            )
    return (finding.kind,)
