"""Histograms and kernel density estimates of single columns, their mixtures and their modes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour.analysis.analysis import Analysis
from phystour.core.dataset import Dataset
from phystour.core.numbers import percent
from phystour.core.periods import Cut
from phystour.core.storage import file_stem
from phystour.core.wording import p_value_text
from phystour.density.domain import describe_exclusions
from phystour.density.results import ColumnEstimate, Densities, Modes
from phystour.present import palette
from phystour.present.figures.mixture import captioned_mixture
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.marginal import (
    draw_histogram,
    drawn_height,
    label_axes,
    label_in_given_range,
)
from phystour.present.figures.parts.style import column_label, new_figure
from phystour.present.naming import named
from phystour.present.sentences.density import MAX_MODES_DRAWN, MODES_FIGURE


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    if (densities := analysis.optional("density", Densities)) is None:
        return
    dataset = analysis.dataset
    for name, estimate in densities.estimates.items():
        yield _captioned_density(dataset, name, estimate)
        if name in densities.mixtures:
            yield captioned_mixture(
                name, dataset.metadata_of(name), estimate, densities.mixtures[name]
            )
    if densities.modes:
        yield _captioned_modes(analysis, densities.modes[:MAX_MODES_DRAWN])


def _captioned_density(dataset: Dataset, name: str, estimate: ColumnEstimate) -> CaptionedFigure:
    metadata, curve, logged = dataset.metadata_of(name), estimate.curve, estimate.measure == "ln x"
    if logged:
        figure, ((linear, main),) = new_figure(8.6, 3.3, 1, 2, width_ratios=[2, 3])
        draw_histogram(linear, estimate.linear_histogram)
        label_axes(linear, column_label(name, metadata), "x")
    else:
        figure, ((main,),) = new_figure(5.6, 3.3)
    draw_histogram(main, estimate.histogram)
    for one, style in (
        (estimate.narrower, {"color": palette.ACCENT, "linewidth": 0.6}),
        (curve, {"color": palette.POINTS, "linewidth": 1.8}),
        (estimate.wider, {"color": palette.INK, "linewidth": 0.8, "linestyle": "--"}),
    ):
        main.plot(one.grid, one.density, label=f"{one.bandwidth:.3g}", **style)
    main.legend(title="bandwidth")
    _draw_rug(main, estimate)
    label_axes(main, column_label(name, metadata, log=logged), estimate.measure)
    label_in_given_range(main.xaxis, dataset, name)

    grid = np.linspace(curve.grid[0], curve.grid[-1], 1000)
    grid = grid if grid[1] - grid[0] < curve.bandwidth / 4 else curve.grid
    numbers = {estimate.measure: grid, f"density per {estimate.measure}": curve.at(grid)}
    if logged:
        numbers |= {"x": np.exp(grid), "density per x": curve.at(grid) / np.exp(grid)}
    numbers |= {"narrower": estimate.narrower.at(grid), "wider": estimate.wider.at(grid)}
    entry = Entry(
        f"density-{file_stem(name)}", "densities", f"Density of {named(name)}", _caption(estimate)
    )
    return CaptionedFigure(entry, figure, pd.DataFrame(numbers))


def _draw_rug(axes: Axes, estimate: ColumnEstimate) -> None:
    top = 1.12 * max(estimate.curve.density.max(), estimate.histogram.density.max())
    axes.vlines(estimate.rug, -0.05 * top, -0.012 * top, color=palette.INK, linewidth=0.3)
    axes.set_ylim(-0.06 * top, top)


def _caption(estimate: ColumnEstimate) -> str:
    caption = (
        f"A histogram of {estimate.rows:,} rows and their kernel density estimate (thick), with a "
        "third of its bandwidth and three times it: trust what survives more smoothing. Each "
        f"integrates to 1 over {estimate.measure}. The rug marks quantiles and the outermost rows."
    )
    if estimate.measure == "ln x":
        caption = f"Left: the histogram per unit x. Right: {caption[0].lower()}{caption[1:]}"
    if estimate.excluded_by_reason:
        caption += f" Values left out: {describe_exclusions(estimate.excluded_by_reason)}."
    bins = estimate.histogram
    tails = (bins.edges[:-1] < bins.bulk[0]) | (bins.edges[1:] > bins.bulk[1])
    if (unseen := estimate.stray_share + bins.density[tails] @ np.diff(bins.edges)[tails]) > 1e-8:
        caption += f" Values with {percent(float(unseen))} of the weight lie too far out to draw."
    return caption


def plot(axes: Axes, analysis: Analysis, modes: Modes) -> None:
    dataset, curve, logged = analysis.dataset, modes.curve, modes.measure == "ln x"
    peaks = np.log(modes.peaks) if logged else np.array(modes.peaks)
    if modes.circle:
        peaks = Cut(curve.grid[0], modes.circle.period).apply(peaks)
    draw_histogram(axes, modes.histogram)
    axes.plot(curve.grid, curve.density, color=palette.POINTS, linewidth=1.3)
    axes.set_xlabel(column_label(modes.column, dataset.metadata_of(modes.column), log=logged))
    p_value = p_value_text(modes.p_value, modes.p_is_bound)
    axes.set_title(f"{p_value} for a single peak", fontsize=8, loc="left")
    top = 1.1 * drawn_height(curve.at(np.linspace(*modes.histogram.bulk, 2000)))
    heights = curve.at(peaks).clip(max=top)
    axes.plot(peaks, heights, "o", color=palette.ACCENT, markersize=3.5, clip_on=False)
    left, right = axes.get_xlim()
    axes.set(xlim=(min(left, *peaks), max(right, *peaks)), ylim=(0, top))
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=4)
    label_in_given_range(axes.xaxis, dataset, modes.column)


def _captioned_modes(analysis: Analysis, found: list[Modes]) -> CaptionedFigure:
    columns = len(found) if len(found) <= 3 else 2 if len(found) == 4 else 3
    rows = -(-len(found) // columns)
    figure, grid = new_figure(max(2.9 * columns, 4.2), 2.0 * rows + 0.6, rows, columns)
    tables = []
    for axes, modes in zip(grid.flat, found, strict=False):
        plot(axes, analysis, modes)
        curve = modes.curve
        positions = modes.circle.apply(curve.grid) if modes.circle else curve.grid
        numbers = {"measure": modes.measure, "position": positions, "density": curve.density}
        tables.append(pd.DataFrame({"column": modes.column} | numbers))
    for axes in grid.flat[len(found) :]:
        axes.remove()
    caption = (
        "Histograms with a smooth estimate of the density, the clearest case first. Dots mark the "
        "main peaks. Each p-value, from Hartigan's dip test, is the chance of so deep a dip in a "
        "distribution with one peak. It allows for weights, autocorrelation and the number of "
        "columns tested."
    )
    entry = Entry(MODES_FIGURE, "densities", "Columns with more than one mode", caption)
    return CaptionedFigure(entry, figure, pd.concat(tables, ignore_index=True))
