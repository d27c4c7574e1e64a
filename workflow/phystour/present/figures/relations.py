"""One figure per relation: the target against its formula, the residuals, and the ladder."""

from collections.abc import Iterator
from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats
from phystour.core.dataset import Dataset
from phystour.core.numbers import error_text
from phystour.core.wording import listed
from phystour.density.domain import decades
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.formula_text import formula_title, with_labels
from phystour.present.figures.parts.marginal import label_in_given_range
from phystour.present.figures.parts.points import group_legend, point_colours, scatter, with_rows
from phystour.present.figures.parts.style import (
    column_label,
    new_figure,
    short_label,
)
from phystour.present.labelled_relations import shown_relations
from phystour.present.naming import named
from phystour.present.sentences.relations import argument, quality
from phystour.relations.relation import Relation, figure_name
from phystour.relations.sums.form import SumOfProducts

_MAX_TERMS_LISTED = 8
_FORMS = {"linear": "linear law", "power": "power law", "curve": "curve", "sum": "formula"}
_LOGARITHMIC_RATIO = 30


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    stored = shown_relations(analysis)
    for position, relation in enumerate(stored.relations if stored else []):
        if not relation.definition:
            yield _captioned(analysis, relation, figure_name(position))


def plot(
    axes: Axes, analysis: Analysis, relation: Relation, below: Axes | None = None
) -> pd.DataFrame:
    """The target against its formula, and the residuals `below`. Returns what is drawn."""
    dataset, sample = analysis.dataset, analysis.sample
    shown = (sample.weights > 0) & (point_colours(sample.weights, None)[:, 3] > 0.004)
    rows, weights = sample.rows[shown], sample.weights[shown]
    frame = dataset.values[[relation.target, *relation.terms]].iloc[rows]
    groups = analysis.groups and analysis.groups.take(rows)
    target, predicted = relation.column(frame, relation.target), relation.predict(frame)
    x, x_label = _abscissa(relation, frame, dataset)
    scatter(axes, np.column_stack([x, target]), weights, groups)
    order = np.argsort(x)
    if relation.curve is not None:
        low, high = relation.curve.bulk
        order = order[(x[order] >= low) & (x[order] <= high)]
    axes.plot(x[order], predicted[order], color=palette.INK, linewidth=1)
    if below is not None:
        scatter(below, np.column_stack([x, relation.residual(frame)]), weights, groups)
        below.axhline(0, color=palette.INK, linewidth=0.7)
        below.set_ylabel("ln(data / fit)" if relation.in_logarithms else "data − fit")
    log_x, log_y = _logarithmic_axes(relation, x, target, weights)
    if log_x:
        axes.set_xscale("log")
    if log_y:
        axes.set_yscale("log")
    axes.minorticks_off()
    axes.set_ylabel(column_label(relation.target, dataset.metadata_of(relation.target)))
    stated = relation.degeneracy or relation
    axes.set_title(formula_title(stated.latex, stated.formula, dataset))
    (below or axes).set_xlabel(x_label)
    label_in_given_range(axes.yaxis, dataset, relation.target)
    if len(relation.terms) == 1:
        label_in_given_range((below or axes).xaxis, dataset, *relation.terms)
    numbers = pd.DataFrame({"x": x, "target": target, "fit": predicted})
    return with_rows(numbers, analysis, rows, weights)


def _captioned(analysis: Analysis, relation: Relation, name: str) -> CaptionedFigure:
    with_ladder = len(relation.ladder) > 1
    figure, grid = new_figure(
        8.2 if with_ladder else 5.2,
        4.4,
        2,
        1 + with_ladder,
        height_ratios=[3, 1],
        width_ratios=[1.7, 1][: 1 + with_ladder],
    )
    main, below = grid[:, 0]
    below.sharex(main)
    # Ticks cost more time than the points do.
    for axes in grid.flat:
        axes.locator_params(nbins=3 if axes is below else 5)
    main.locator_params(axis="x", nbins=5)
    numbers = plot(main, analysis, relation, below)
    main.tick_params(which="both", labelbottom=False)
    main.xaxis.offsetText.set_visible(False)
    if with_ladder:
        grid[1, 1].remove()
        grid[0, 1].set_subplotspec(main.get_gridspec()[:, 1])
        _draw_ladder(grid[0, 1], relation, analysis.dataset)
    group_legend(figure, analysis.groups)
    columns = shorten(", ".join(map(named, relation.terms)), 80, placeholder=" …")
    title = f"{named(relation.target)} from {columns}"
    return CaptionedFigure(Entry(name, "relations", title, _caption(relation)), figure, numbers)


def _abscissa(relation: Relation, frame: pd.DataFrame, dataset: Dataset) -> tuple[Floats, str]:
    if len(relation.terms) == 1:
        (name,) = relation.terms
        return relation.column(frame, name), column_label(name, dataset.metadata_of(name))
    if relation.form == "curve":
        return relation.combination(frame), with_labels(argument(relation), dataset)
    target = column_label(relation.target, dataset.metadata_of(relation.target))
    return relation.predict(frame), f"{target} from the formula"


def _logarithmic_axes(
    relation: Relation, x: Floats, target: Floats, weights: Floats
) -> tuple[bool, bool]:
    """A power law has both or neither, so that its line does not bend the wrong way."""
    wide_x, wide_y = (0 < _LOGARITHMIC_RATIO * one.min() < one.max() for one in (x, target))
    if relation.sum and len(relation.terms) > 1:
        both = relation.in_logarithms and wide_y
        return both, both
    if relation.form == "power":
        return wide_x or wide_y, wide_x or wide_y
    log_x = relation.form == "curve" and wide_x and decades(x, weights) > 0
    return log_x, relation.in_logarithms and wide_y


def _draw_ladder(axes: Axes, relation: Relation, dataset: Dataset) -> None:
    for position, rung in enumerate(relation.ladder):
        leads = set(rung.columns) == set(relation.terms)
        colour = palette.ACCENT if leads else palette.MUTED
        axes.barh(position, 100 * rung.unexplained, height=0.3, color=colour)
        names = [short_label(name, dataset.metadata_of(name)) for name in rung.columns]
        too_long = len(names) > 1 and len(", ".join(rung.columns)) > 34
        text = f"{len(names)} columns" if too_long else ", ".join(names)
        axes.text(0, position - 0.2, f" {text}: {100 * rung.unexplained:.3g}%", fontsize=8)
    axes.set(
        yticks=[],
        ylim=(max(len(relation.ladder), 4) - 0.5, -0.7),
        title="Best fit by number of terms",
    )
    axes.set_xlabel("spread left unexplained [%]")


def _numbers(formula: SumOfProducts) -> str:
    products = [(abs(one.coefficient), one.error) for one in (formula.front, *formula.terms)]
    exponents = [(abs(one.exponent), one.error) for one in formula.factors]
    return listed(error_text(*number) for number in products + exponents if number[1])


def _caption(relation: Relation) -> str:
    parts = [f"{relation.formula}: {quality(relation)}."]
    parts.append(f"The line is the {_FORMS[relation.form]}; the residuals are below it.")
    fitted = list(relation.terms.items())[relation.form == "curve" :]
    if relation.sum and not relation.exact:
        if numbers := _numbers(relation.sum):
            parts.append(f"The numbers that were fitted, with their standard errors: {numbers}.")
    elif fitted and not relation.exact:
        terms = ", ".join(
            f"{error_text(term, relation.errors[name])} for {named(name)}"
            for name, term in fitted[:_MAX_TERMS_LISTED]
        )
        kind = "Exponents" if relation.form == "power" else "Coefficients"
        parts.append(f"{kind}, with Monte Carlo errors (not physical uncertainties): {terms}.")
    if len(relation.ladder) > 1:
        parts.append(
            "The bars show how much of the spread each fit leaves unexplained, on rows that it "
            "was not fitted to; orange is this one."
        )
    return " ".join(parts)
