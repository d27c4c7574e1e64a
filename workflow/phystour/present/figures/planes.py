"""A plane through the rows beside its loadings, and the planes that a config names."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phystour.analysis.analysis import Analysis
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.storage import file_stem
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.points import group_legend, scatter, with_rows, zoom_to_bulk
from phystour.present.figures.parts.style import make_room, new_figure, short_label
from phystour.present.naming import named
from phystour.projection.statement import describe_transforms, formula

_MAX_BARS = 10
# Anchored elsewhere, a square leaves the layout no margin for its labels.
SQUARE = {"box_aspect": 1, "anchor": "SW"}
LOADINGS_CAPTION = (
    "The bars give each column's part in the two axes, per standard deviation of the column."
)


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    transforms, sample = analysis.preparation.transforms, analysis.sample
    groups = analysis.groups and analysis.groups.take(sample.rows)
    for name, basis in analysis.result("planes", dict[str, Floats]).items():
        columns = shown_columns(analysis)
        figure, [[plot, bars]] = new_figure(7.2, 4, 1, 2, width_ratios=[1.7, 1])
        xy = columns @ basis
        scatter(plot, xy, sample.weights, groups, vector=True)
        beyond = zoom_to_bulk(plot, xy, sample.weights)
        if has_one_scale(basis):
            beyond = " Both axes have the same scale." + _widen_to_one_scale(plot, xy)
        plot.set(xlabel="$u$", ylabel="$v$", **SQUARE)
        draw_loadings(figure, bars, analysis, basis, columns)
        group_legend(figure, groups)
        covariance = moments.covariance(columns, sample.weights)
        terms = ["ln " * (one in transforms.logged) + named(one) for one in transforms.columns]
        across, up = (formula(terms, axis, covariance) for axis in basis.T)
        # The terms show their logarithms themselves.
        others = describe_transforms(replace(transforms, logged=[]), basis)
        where = "".join(f"; {text}" for text in others)
        caption = f"u = {across} and v = {up}, about their means{where}. {LOADINGS_CAPTION}{beyond}"
        numbers = with_rows(
            pd.DataFrame(xy, columns=["u", "v"]), analysis, sample.rows, sample.weights
        )
        yield CaptionedFigure(
            Entry(f"plane-{file_stem(name)}", "views", name, caption), figure, numbers
        )


def has_one_scale(basis: Floats) -> bool:
    """Two axes that share a column have one unit, and a thin line in them must stay thin. Others
    may be a mass and a strain."""
    return bool(basis.all(axis=1).any())


def _widen_to_one_scale(axes: Axes, xy: Floats) -> str:
    """Returns a sentence if any rows still lie beyond the frame."""
    limits = np.array([axes.get_xlim(), axes.get_ylim()])
    middle, half = limits.mean(axis=1), np.ptp(limits, axis=1).max() / 2
    axes.set(xlim=(middle[0] - half, middle[0] + half), ylim=(middle[1] - half, middle[1] + half))
    count = np.count_nonzero((np.abs(xy - middle) > half).any(axis=1))
    return f" Rows beyond the frame: {count:,}." if count else ""


def shown_columns(analysis: Analysis) -> Floats:
    """The rows that are drawn, centred, in the columns that bases multiply."""
    values = analysis.dataset.values.to_numpy()[analysis.sample.rows]
    return analysis.preparation.transforms.apply(values) - analysis.preparation.centre


def draw_loadings(
    figure: Figure, axes: Axes, analysis: Analysis, basis: Floats, columns: Floats
) -> None:
    dataset, weights = analysis.dataset, analysis.sample.weights
    loadings = basis * moments.standard_deviation(columns, weights)[:, None]
    loadings /= moments.standard_deviation(columns @ basis, weights).clip(min=1e-300)
    sizes = np.linalg.norm(loadings, axis=1)
    used = np.count_nonzero(sizes)
    shown = np.argsort(-sizes, kind="stable")[: min(used, _MAX_BARS)]
    places = np.arange(len(shown))
    for at, (name, colour) in enumerate((("$u$", palette.INK), ("$v$", palette.MUTED))):
        axes.barh(places + 0.36 * at - 0.18, loadings[shown, at], 0.34, color=colour, label=name)
    labels = [
        short_label(name, metadata := dataset.metadata_of(name), log=metadata.log)
        for name in (dataset.columns[at] for at in shown)
    ]
    axes.set_yticks(places, labels, fontsize=8)
    make_room(figure, axes.get_yticklabels())
    axes.locator_params(axis="x", nbins=2, steps=[1, 2, 4, 5, 10])
    axes.set_ylim(max(len(shown), 5) - 0.4, -0.6)
    axes.axvline(0, color=palette.INK, linewidth=0.6)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.set_xlabel("Loading" if used == len(shown) else f"Largest of {used} loadings")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
