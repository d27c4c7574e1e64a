"""The main panel of a figure by itself, for a notebook."""

from importlib import import_module
from typing import Any

from matplotlib.axes import Axes

from phystour.analysis.analysis import Analysis
from phystour.density.results import Densities
from phystour.outliers.result import Outliers
from phystour.posterior.tension.result import Tensions
from phystour.present.figures.parts.formula_text import with_labels
from phystour.present.figures.parts.glyphs import choose_fonts
from phystour.present.figures.parts.points import group_legend
from phystour.present.figures.parts.shapes import colours_show_parts
from phystour.present.labelled_relations import labelled_laws, labelled_relations
from phystour.present.sentences.density import mixture_figure
from phystour.present.sentences.finding import Finding
from phystour.present.sentences.tension import shifts_figure
from phystour.projection.views import Views


def plot_panel(axes: Axes, analysis: Analysis, module: str, *what: Any) -> None:
    """With what the report says beside it: the groups' colours, and a view's formulas."""
    import_module(f"phystour.present.figures.{module}").plot(axes, analysis, *what)
    if module == "relations" or (module == "views" and not colours_show_parts(analysis, what[0])):
        group_legend(axes, analysis.groups)
    if module == "views":
        for axis, letter, formula in zip(
            (axes.xaxis, axes.yaxis), "uv", what[0].formulas, strict=True
        ):
            text = with_labels(formula, analysis.dataset, 40, 2)
            axis.set_label_text(f"${letter}$ = {text} − mean")
    choose_fonts(axes)


def panel_of(analysis: Analysis, finding: Finding) -> tuple[Any, ...] | None:
    """The module that plots the finding, then its further arguments."""
    if (figure := finding.figure) is None:
        return None
    number = figure.rpartition("-")[2]
    match finding.kind:
        case "view" | "groups":
            views = analysis.result("views", Views).views
            return "views", next(view for view in views if figure == f"view-{view.name}")
        case "relation" if figure.startswith("law-"):
            return "laws", labelled_laws(analysis)[int(number) - 1]
        case "relation" if relations := labelled_relations(analysis):
            return "relations", relations.relations[int(number) - 1]
        case "clusters":
            return "clusters", int(number) if number.isdigit() else 0
        case "outliers":
            rankings = analysis.result("outliers", Outliers).rankings
            return "outliers", rankings[int(number) if number.isdigit() else 0]
        case "mixture":
            columns = analysis.result("density", Densities).mixtures
            return "mixture", next(name for name in columns if figure == mixture_figure(name))
        case "modes":
            found = analysis.result("density", Densities).modes
            # Findings of version 0.1.0 list no columns.
            named = finding.columns[:1] or [finding.sentence.partition(" has more than")[0]]
            return "density", next((one for one in found if one.column in named), found[0])
        case "tension" | "shift":
            for name, pair in analysis.result("tension", Tensions).shown.items():
                if figure in (name, shifts_figure(name)):
                    return "tension", pair.runs, "plane" if figure == name else "shifts"
        case "scan":
            return "scan", figure
        case "residuals":
            return "residuals", figure
        case "constraints":
            return "overview.corner", finding.columns[0]
    return (finding.kind,)
