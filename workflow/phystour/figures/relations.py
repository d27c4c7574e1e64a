"""One figure per relation: the target against its formula, the residuals, and the ladder."""

from collections.abc import Iterator
from textwrap import fill, shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour import palette
from phystour.arrays import Floats
from phystour.dataset import Dataset
from phystour.density.domain import decades
from phystour.figures.plate import Entry, Plate
from phystour.figures.points import group_legend, point_colours, scatter, with_rows
from phystour.figures.style import column_label, literal, new_figure, short_label, typeset
from phystour.findings.relations.relation import Relation, figure_name
from phystour.findings.sentences.numbers import error_text
from phystour.findings.sentences.relations import argument, quality
from phystour.steps.labelled_relations import labelled_relations
from phystour.steps.results import Results

_LONGEST_TYPESET_FORMULA = 80
_MOST_TERMS_LISTED = 8
_FORMS = {"linear": "linear law", "power": "power law", "curve": "curve"}
_LOGARITHMIC_RATIO = 30


def draw(results: Results) -> Iterator[Plate]:
    stored = labelled_relations(results)
    for position, relation in enumerate(stored.relations if stored else []):
        yield _plate(results, relation, figure_name(position))


def _plate(results: Results, relation: Relation, name: str) -> Plate:
    dataset, sample = results.dataset, results.sample
    weights = sample.weights
    shown = (weights > 0) & (point_colours(weights, None)[:, 3] > 0.004)
    rows, weights = sample.rows[shown], weights[shown]
    frame = dataset.values[[relation.target, *relation.terms]].iloc[rows]
    groups = results.groups and results.groups.take(rows)
    target, predicted = relation.column(frame, relation.target), relation.predict(frame)
    residual = relation.residual(frame)
    x, x_label = _abscissa(relation, frame, dataset)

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
    scatter(main, np.column_stack([x, target]), weights, groups)
    order = np.argsort(x)
    if relation.curve is not None:
        low, high = relation.curve.bulk
        order = order[(x[order] >= low) & (x[order] <= high)]
    main.plot(x[order], predicted[order], color=palette.INK, linewidth=1)
    scatter(below, np.column_stack([x, residual]), weights, groups)
    below.axhline(0, color=palette.INK, linewidth=0.7)
    log_x, log_y = _logarithmic_axes(relation, x, target, weights)
    if log_x:
        main.set_xscale("log")
    if log_y:
        main.set_yscale("log")
    main.minorticks_off()
    main.tick_params(which="both", labelbottom=False)
    main.xaxis.offsetText.set_visible(False)
    main.set_ylabel(column_label(relation.target, dataset.facts_of(relation.target)))
    main.set_title(_heading(relation))
    below.set(xlabel=x_label, ylabel="ln(data / fit)" if relation.in_logarithms else "data − fit")
    if with_ladder:
        grid[1, 1].remove()
        grid[0, 1].set_subplotspec(main.get_gridspec()[:, 1])
        _draw_ladder(grid[0, 1], relation, dataset)
    group_legend(figure, groups)

    numbers = pd.DataFrame({"x": x, "target": target, "fit": predicted})
    numbers = with_rows(numbers, results, rows, weights)
    columns = shorten(", ".join(relation.terms), 60, placeholder=" …")
    title = f"{relation.target} from {columns}"
    return Plate(Entry(name, "relations", title, _caption(relation)), figure, numbers)


def _abscissa(relation: Relation, frame: pd.DataFrame, dataset: Dataset) -> tuple[Floats, str]:
    if len(relation.terms) == 1:
        (name,) = relation.terms
        return relation.column(frame, name), column_label(name, dataset.facts_of(name))
    if relation.form == "curve":
        return relation.combination(frame), literal(fill(argument(relation), 60))
    target = column_label(relation.target, dataset.facts_of(relation.target))
    return relation.predict(frame), f"{target} from the formula"


def _heading(relation: Relation) -> str:
    drawable = typeset(math := f"${relation.latex}$") == math
    if drawable and len(relation.formula) <= _LONGEST_TYPESET_FORMULA:
        return math
    return literal(fill(relation.formula, 60, max_lines=3, placeholder=" …"))


def _logarithmic_axes(
    relation: Relation, x: Floats, target: Floats, weights: Floats
) -> tuple[bool, bool]:
    """A power law has both or neither, so that its line does not bend the wrong way."""
    wide_x, wide_y = (0 < _LOGARITHMIC_RATIO * one.min() < one.max() for one in (x, target))
    if relation.form == "power":
        return wide_x or wide_y, wide_x or wide_y
    log_x = relation.form == "curve" and wide_x and decades(x, weights) > 0
    return log_x, relation.in_logarithms and wide_y


def _draw_ladder(axes: Axes, relation: Relation, dataset: Dataset) -> None:
    for position, rung in enumerate(relation.ladder):
        leads = set(rung.columns) == set(relation.terms)
        colour = palette.ACCENT if leads else palette.MUTED
        axes.barh(position, 100 * rung.unexplained, height=0.3, color=colour)
        names = [short_label(name, dataset.facts_of(name)) for name in rung.columns]
        too_long = len(names) > 1 and len(", ".join(rung.columns)) > 34
        text = f"{len(names)} columns" if too_long else ", ".join(names)
        axes.text(0, position - 0.2, f" {text}: {100 * rung.unexplained:.3g}%", fontsize=8)
    axes.set(
        yticks=[],
        ylim=(max(len(relation.ladder), 4) - 0.5, -0.7),
        title="Best fit by number of terms",
    )
    axes.set_xlabel("spread left unexplained [%]")


def _caption(relation: Relation) -> str:
    parts = [f"{relation.formula}: {quality(relation)}."]
    parts.append(f"The line is the {_FORMS[relation.form]}; the residuals are below it.")
    fitted = list(relation.terms.items())[relation.form == "curve" :]
    if fitted and not relation.exact:
        terms = ", ".join(
            f"{error_text(term, relation.errors[name])} for {name}"
            for name, term in fitted[:_MOST_TERMS_LISTED]
        )
        kind = "Exponents" if relation.form == "power" else "Coefficients"
        parts.append(f"{kind}, with Monte Carlo errors (not physical uncertainties): {terms}.")
    if len(relation.ladder) > 1:
        parts.append(
            "The bars show how much of the spread each fit leaves unexplained on held-out rows; "
            "orange is this one."
        )
    return " ".join(parts)
