"""Clusters on the principal components and on the columns that tell them apart."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour.analysis.analysis import Analysis
from phystour.clusters.result import FIGURE_NAME, Clusters
from phystour.clusters.separation import telling_axes
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Groups
from phystour.core.wording import counted
from phystour.present import palette
from phystour.present.figures.parts import overdensities
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.marginal import label_in_given_range
from phystour.present.figures.parts.points import group_legend, scatter
from phystour.present.figures.parts.style import column_label, new_figure
from phystour.present.sentences.clusters import METHODS

_BINS = 50


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    stored = analysis.optional("clusters", Clusters)
    if stored is None or analysis.cluster_groups is None:
        return
    for number in stored.overdensities:
        yield overdensities.figure_of(analysis, stored, number)
    if len(stored.ordinary) < 2:
        return
    dataset, sample, preparation = analysis.dataset, analysis.sample, analysis.preparation
    values, groups = (
        dataset.values.to_numpy()[sample.rows],
        analysis.cluster_groups.take(sample.rows),
    )
    scores = preparation.scores(values, stored.components)
    telling = np.sort(telling_axes(scores, sample.weights, groups.codes)[0][:2])
    figure, grid = new_figure(7, 3.1, 1, 2)
    names = [f"PC{component + 1}" for component in telling]
    _draw_clusters(grid[0, 0], scores[:, telling], sample.weights, groups, names)

    own = _plot_in_columns(grid[0, 1], analysis)
    caption = (
        "The clusters along the principal components (left) and in the columns (right) where "
        f"they differ most. They come from {METHODS[stored.method]} on "
        f"{counted(stored.components, 'component')}."
    )
    if stored.dip is None:
        caption += " They need not be separated by any gap."
    else:
        caption += " Gaussians with no dip in density between them are joined into one cluster."
    group_legend(figure, groups)
    numbers = pd.DataFrame(
        {"row": dataset.values.index[sample.rows], "weight": sample.weights}
        | {"cluster": groups.codes + 1}
        | dict(zip(names, scores[:, telling].T, strict=True))
    )
    numbers = pd.concat([numbers, own], axis=1)
    yield CaptionedFigure(Entry(FIGURE_NAME, "clusters", "Clusters", caption), figure, numbers)


def plot(axes: Axes, analysis: Analysis, number: int = 0) -> None:
    """The overdensity of that number; otherwise the clusters, or else the first overdensity."""
    stored = analysis.result("clusters", Clusters)
    if number or len(stored.ordinary) < 2:
        overdensities.plot(axes, analysis, stored, number or min(stored.overdensities))
    else:
        _plot_in_columns(axes, analysis)
        group_legend(axes, analysis.cluster_groups)


def _plot_in_columns(axes: Axes, analysis: Analysis) -> pd.DataFrame:
    """In the columns where the clusters differ most, which it returns."""
    dataset, sample, transforms = analysis.dataset, analysis.sample, analysis.preparation.transforms
    columns, groups = analysis.result("clusters", Clusters).columns[:2], analysis.cluster_groups
    assert groups is not None
    labels = [
        column_label(name, dataset.metadata_of(name), log=name in transforms.logged)
        for name in columns
    ]
    own = replace(transforms, unit_rows=None).apply(dataset.values.to_numpy()[sample.rows])
    own = own[:, [dataset.columns.index(name) for name in columns]]
    _draw_clusters(axes, own, sample.weights, groups.take(sample.rows), labels)
    for axis, name in zip((axes.xaxis, axes.yaxis), columns, strict=False):
        label_in_given_range(axis, dataset, name)
    return pd.DataFrame(own, columns=list(map(transforms.term, columns)))


def _draw_clusters(
    axes: Axes, points: Floats, weights: Floats, groups: Groups, labels: list[str]
) -> None:
    if len(labels) == 2:
        scatter(axes, points, weights, groups)
    else:
        low, high = moments.quantiles(points[:, 0], weights, [0.0005, 0.9995])
        edges, shares = (
            np.histogram_bin_edges([low, high], _BINS),
            moments.normalised_weights(weights),
        )
        for code in np.unique(groups.codes):
            heights = np.histogram(points[:, 0], edges, weights=shares * (groups.codes == code))[0]
            axes.stairs(heights, edges, fill=True, alpha=0.7, color=palette.group_colour(code))
    axes.set_xlabel(labels[0])
    axes.set_ylabel([*labels, "share per bin"][1])
