"""Two runs where they are farthest apart, and each parameter's shift between them."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from phystour.analysis.analysis import Analysis
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import ColumnMetadata, Dataset
from phystour.core.errors import InputError
from phystour.core.wording import listed
from phystour.density.distribution import distribution_with_ties
from phystour.density.kernel.plane import CELLS, highest_density_regions
from phystour.density.kernel.smooth import smooth
from phystour.density.support import Support
from phystour.posterior.tension.result import Tension, Tensions
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import (
    column_label,
    literal,
    make_room,
    new_figure,
    short_label,
    shortened,
)
from phystour.present.sentences.tension import formula, shifts_figure, sigma_text

_TAIL, _MARGIN = 0.005, 0.15
_MAX_SHIFTS_DRAWN = 20


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    for name, pair in analysis.result("tension", Tensions).shown.items():
        if not pair.is_consistent:
            yield _tension_figure(analysis.dataset, pair, name)
        yield _shifts_figure(analysis.dataset, pair, shifts_figure(name))


def plot(
    axes: Axes, analysis: Analysis, runs: Sequence[str] | None = None, show: str = "plane"
) -> None:
    """`show` is `plane`, `combination` or `shifts`. By default, the runs that differ most."""
    pairs = analysis.result("tension", Tensions).pairs
    pair = next((one for one in pairs if runs is None or set(runs) == set(one.runs)), None)
    if pair is None:
        known = listed(" against ".join(one.runs) for one in pairs) or "none"
        raise InputError(f"These runs were not compared. The pairs are: {known}.")
    panels = {"plane": _plane, "combination": _combination, "shifts": _shifts}
    if show not in panels:
        raise InputError(f"'show' must be one of {', '.join(panels)}.")
    is_flat = show == "plane" and len(pair.plane) < 2
    panels["combination" if is_flat else show](axes, analysis.dataset, pair)
    axes.legend()


def _tension_figure(dataset: Dataset, pair: Tension, name: str) -> CaptionedFigure:
    count = len(pair.plane)
    figure, [panels] = new_figure(3.6 * count, 3.5, 1, count)
    numbers = _combination(panels[-1], dataset, pair)
    caption = "The combination in which the runs differ most, with its density in each."
    if count > 1:
        _plane(panels[0], dataset, pair)
        lines = ", with dashed lines on which the combination has each run's mean"
        caption = (
            f"Left: regions that hold 68% and 95%{lines * (len(pair.combination.terms) == 2)}. "
            f"Right: {caption[0].lower()}{caption[1:]}"
        )
    figure.legend(*panels[-1].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    if len(pair.columns) > 1:
        caption += (
            " It is chosen to set the runs apart, so it shows a wider gap than the tension, "
            f"which allows for all {len(pair.columns)} parameters."
        )
    title = f"{' against '.join(pair.runs)}: {sigma_text(pair)}"
    return CaptionedFigure(Entry(name, "tension", title, caption), figure, numbers)


def _shifts_figure(dataset: Dataset, pair: Tension, name: str) -> CaptionedFigure:
    count = min(len(pair.shifts), _MAX_SHIFTS_DRAWN)
    figure, [[axes]] = new_figure(6.0, 1.2 + 0.3 * count)
    numbers = _shifts(axes, dataset, pair)
    make_room(figure, axes.get_yticklabels())
    figure.legend(loc="outside upper center", ncols=2)
    caption = (
        "Medians and central 68% intervals, in units of the wider interval's half width. The "
        "parameters whose distributions change most come first."
    )
    title = f"Shifts from {' to '.join(pair.runs)}"
    return CaptionedFigure(Entry(name, "tension", title, caption), figure, numbers)


def _runs(dataset: Dataset, pair: Tension) -> Iterator[tuple[str, Dataset, str]]:
    """With their labels, and the colours that they have in the other figures."""
    for name in pair.runs:
        colour = palette.group_colour(list(dataset.runs).index(name))
        yield literal(shortened(name, 40)), dataset.runs[name], colour


def _metadata(dataset: Dataset, pair: Tension, column: str) -> ColumnMetadata:
    return dataset.metadata.get(column) or dataset.runs[pair.runs[0]].metadata_of(column)


def _combination_label(dataset: Dataset, pair: Tension) -> str:
    def label(column: str) -> str:
        text = short_label(column, _metadata(dataset, pair, column))
        is_raised = pair.combination.form == "power" and pair.combination.terms[column] != 1
        return f"({text})" if is_raised and ("^" in text or " " in text) else text

    text = formula(pair.combination, label, "$^{{{}}}$".format)
    # Matplotlib needs something between two stretches of mathematics.
    return text.replace("$$^", "{}^") if len(pair.combination.terms) < 4 else "The combination"


def _combination(axes: Axes, dataset: Dataset, pair: Tension) -> pd.DataFrame:
    drawn, ends = [], []
    for label, run, colour in _runs(dataset, pair):
        valid = run.weights > 0
        column = distribution_with_ties(pair.along(run.values[valid]), run.weights[valid], None)
        curve = smooth(column, run.sampling.effective_rows, Support(), None).curve
        ends.append(_window(column.values, column.shares))
        grid = np.linspace(ends[-1][0], ends[-1][1], 300)
        density = curve.at(grid)
        axes.plot(grid, density, color=colour, label=label)
        axes.fill_between(grid, density, color=colour, alpha=0.2, linewidth=0)
        drawn.append(pd.DataFrame({"run": label, "value": grid, "density": density}))
    axes.set(xlabel=_combination_label(dataset, pair), ylabel="Density", yticks=[])
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="x", nbins=5)
    return pd.concat(drawn)


def _window(values: Floats, weights: Floats) -> Floats:
    """Around the bulk, but not past the last sample, which may be at a bound."""
    low, high = moments.quantiles(values, weights, [_TAIL, 1 - _TAIL])
    reach = _MARGIN * (high - low)
    return np.array([low - reach, high + reach]).clip(values.min(), values.max())


def _plane(axes: Axes, dataset: Dataset, pair: Tension) -> None:
    """The first two terms; or, if there are more, the whole combination against the second."""
    terms, (up, across) = pair.combination.terms, pair.plane
    centres = (np.arange(CELLS) + 0.5) / CELLS
    for label, run, colour in _runs(dataset, pair):
        rows, weights = run.values[run.weights > 0], run.weights[run.weights > 0]
        xy = pair.wrapped(rows, [across, up])
        if len(terms) > 2:
            xy[:, 1] = pair.along(rows)
        low, high = np.transpose([_window(column, weights) for column in xy.T])
        regions = highest_density_regions(
            (xy - low) / (high - low), weights, run.sampling.effective_rows, [0.95, 0.68]
        )
        grid = (*(low + centres[:, None] * (high - low)).T, regions.density.T)
        levels = np.unique(regions.levels)
        tints = [to_rgba(colour, opacity) for opacity in (0.25, 0.55)]
        filled = axes.contourf(*grid, [*levels, 2 * regions.density.max()], colors=tints)
        outlined = axes.contour(*grid, levels, colors=colour, linewidths=0.8)
        for artist in (filled, outlined):
            artist.sticky_edges.x.clear()
            artist.sticky_edges.y.clear()
        axes.plot([], [], color=colour, label=label)
    if len(terms) == 2:
        _lines_of_means(axes, dataset, pair)
    x, y = (column_label(name, _metadata(dataset, pair, name)) for name in (across, up))
    axes.set(xlabel=x, ylabel=_combination_label(dataset, pair) if len(terms) > 2 else y)
    axes.locator_params(nbins=5)


def _lines_of_means(axes: Axes, dataset: Dataset, pair: Tension) -> None:
    combination = pair.combination
    axes.autoscale_view()
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    x, factor = np.linspace(*axes.get_xlim(), 200), combination.terms[pair.plane[1]]
    x = x[x > 0] if combination.form == "power" else x
    for mean, (*_, colour) in zip(combination.means, _runs(dataset, pair), strict=True):
        y = mean / x**factor if combination.form == "power" else mean - factor * x
        axes.plot(x, y, color=colour, linestyle="--", linewidth=0.8)


def _shifts(axes: Axes, dataset: Dataset, pair: Tension) -> pd.DataFrame:
    shifts = pair.shifts[:_MAX_SHIFTS_DRAWN]
    medians, lowers, uppers = np.transpose(
        [(one.medians, one.lowers, one.uppers) for one in shifts], (1, 2, 0)
    )
    unit = (uppers - lowers).max(axis=0) / 2
    unit[unit == 0] = 1.0
    places, names, drawn = np.arange(len(shifts)), [one.column for one in shifts], []
    for at, (label, _, colour) in enumerate(_runs(dataset, pair)):
        errors = np.array([medians[at] - lowers[at], uppers[at] - medians[at]]) / unit
        middles, rows = (medians[at] - medians[0]) / unit, places + 0.3 * at - 0.15
        axes.errorbar(middles, rows, xerr=errors, fmt="o", ms=3, color=colour, label=label)
        numbers = {"median": medians[at], "lower": lowers[at], "upper": uppers[at]}
        drawn.append(pd.DataFrame({"run": pair.runs[at], "parameter": names, **numbers}))
    axes.axvline(0, color=palette.MUTED, linewidth=0.6, zorder=0)
    axes.set_yticks(places, [short_label(name, _metadata(dataset, pair, name)) for name in names])
    axes.set_ylim(len(shifts) - 0.4, -0.6)
    axes.set_xlabel("Distance from the first run's median, in half widths")
    return pd.concat(drawn)
