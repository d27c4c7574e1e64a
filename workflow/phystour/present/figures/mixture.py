"""A fitted mixture over its histogram, with residuals, parameters and the BIC table."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats
from phystour.core.dataset import ColumnMetadata
from phystour.core.numbers import error_text, number_text
from phystour.density.results import ColumnEstimate, Component, Densities, Mixture
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.marginal import HISTOGRAM_GREY, draw_histogram, label_axes
from phystour.present.figures.parts.style import column_label
from phystour.present.naming import named
from phystour.present.sentences.density import mixture_figure

_LINE_IN_INCHES = 0.18
_TABLE_LEFT = 0.63


def captioned_mixture(
    name: str, metadata: ColumnMetadata, estimate: ColumnEstimate, mixture: Mixture
) -> CaptionedFigure:
    check, edges = estimate.check, estimate.histogram.edges
    assert check is not None
    lines = max(4 + 2.6 * len(mixture.components) + len(mixture.candidates), 24)
    figure = Figure(figsize=(9.2, _LINE_IN_INCHES * lines))
    figure.set_layout_engine("constrained", rect=(0, 0, _TABLE_LEFT - 0.02, 1))
    fit, residual = figure.subplots(2, height_ratios=[3, 1])
    residual.sharex(fit)

    total = _draw_fit(fit, estimate, "")
    fit.tick_params(labelbottom=False)
    fit.xaxis.get_offset_text().set_visible(False)

    residual.axhspan(-2, 2, color=HISTOGRAM_GREY, alpha=0.5, linewidth=0)
    residual.axhline(0, color=palette.MUTED, linewidth=0.6)
    centres = (edges[1:] + edges[:-1]) / 2
    residual.plot(centres, check.residuals, "o", color=palette.INK, markersize=2.2)
    reach = 1.15 * np.abs(np.nan_to_num(check.residuals)).max(initial=3)
    residual.set(ylim=(-reach, reach), ylabel="residual [σ]")
    residual.set_xlabel(column_label(name, metadata, log=mixture.measure == "ln x"))
    _write_tables(figure, mixture, lines)

    numbers = {mixture.measure: check.grid, f"density per {mixture.measure}": total}
    numbers |= {f"component {k + 1}": density for k, density in enumerate(check.components)}
    caption = (
        "The fitted mixture (black) and its components over the histogram, and below it each "
        "bin's residual: a good fit keeps about 95% within the band. μ and σ are those before "
        "truncation, and of ln x for a log-normal. Errors are one standard error. The model with "
        "the lowest Bayesian information criterion (BIC) is the best. Components describe a "
        "shape; they need not be separate populations."
    )
    title = f"Mixture fitted to {named(name)}"
    entry = Entry(mixture_figure(name), "densities", title, " ".join([caption, *mixture.notes]))
    return CaptionedFigure(entry, figure, pd.DataFrame(numbers))


def plot(axes: Axes, analysis: Analysis, name: str) -> None:
    estimate = analysis.result("density", Densities).estimates[name]
    metadata = analysis.dataset.metadata_of(name)
    _draw_fit(axes, estimate, column_label(name, metadata, log=estimate.measure == "ln x"))
    axes.legend(fontsize="small")


def _draw_fit(axes: Axes, estimate: ColumnEstimate, label: str) -> Floats:
    """Returns the mixture's density."""
    check = estimate.check
    assert check is not None
    draw_histogram(axes, estimate.histogram)
    total = check.components.sum(axis=0)
    axes.plot(check.grid, total, color=palette.INK, linewidth=1.6, label="mixture")
    for number, density in enumerate(check.components):
        colour = palette.group_colour(number)
        axes.plot(check.grid, density, color=colour, linewidth=1.1, label=f"component {number + 1}")
    label_axes(axes, label, estimate.measure)
    return total


def _write_tables(figure: Figure, mixture: Mixture, lines: float) -> None:
    def write(line: float, left: str, right: str = "", **style: str) -> None:
        for x, text, side in ((_TABLE_LEFT, left, "left"), (0.99, right, "right")):
            figure.text(x, 1 - (line + 1.2) / lines, text, {"fontsize": 8} | style, ha=side)

    for number, one in enumerate(mixture.components):
        colour, weight = palette.group_colour(number), f"weight {_with_error(one, 'weight')}"
        write(2.5 * number, f"{number + 1}  {one.name}", weight, color=colour, fontweight="bold")
        write(2.5 * number + 1, f"    μ {_with_error(one, 'mean')}", f"σ {_with_error(one, 'sd')}")
    top = 2.5 * len(mixture.components) + 0.7
    write(top, "model", "BIC", color=palette.MUTED)
    for line, candidate in enumerate(mixture.candidates, start=1):
        bic = "collapsed" if math.isnan(candidate.bic) else f"{candidate.bic:,.1f}"
        model = candidate.model if len(mixture.candidates) > 1 else "as above"
        emphasis = "bold" if candidate.bic == mixture.bic else "normal"
        write(top + line, model, bic, fontweight=emphasis)


def _with_error(component: Component, name: str) -> str:
    value, error = getattr(component, name), component.errors[name]
    if name in component.fixed:
        return f"{value:.10g} (fixed)"
    if math.isnan(error):
        return f"{number_text(value, component.sd)} (undetermined)"
    return error_text(value, error) if error else f"{value:.3g}"
