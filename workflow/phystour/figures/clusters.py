"""Clusters on the principal components and on the columns that tell them apart."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour import moments, palette
from phystour.arrays import Floats
from phystour.dataset import Groups
from phystour.figures.marginal import label_in_given_range
from phystour.figures.plate import Entry, Plate
from phystour.figures.points import group_legend, scatter
from phystour.figures.style import column_label, new_figure
from phystour.findings.clusters.result import FIGURE_NAME, Clusters
from phystour.findings.clusters.separation import telling_axes
from phystour.findings.sentences.clusters import METHODS
from phystour.steps.results import Results

_BINS = 50


def draw(results: Results) -> Iterator[Plate]:
    stored = results.optional("clusters", Clusters)
    if stored is None or results.clusters is None:
        return
    dataset, sample, preparation = results.dataset, results.sample, results.preparation
    values, groups = dataset.values.to_numpy()[sample.rows], results.clusters.take(sample.rows)
    scores = preparation.scores(values, stored.components)
    telling = np.sort(telling_axes(scores, sample.weights, groups.codes)[0][:2])
    figure, grid = new_figure(7, 3.1, 1, 2)
    names = [f"PC{component + 1}" for component in telling]
    _draw_clusters(grid[0, 0], scores[:, telling], sample.weights, groups, names)

    columns, transforms = stored.columns[:2], preparation.transforms
    labels = [
        column_label(name, dataset.facts_of(name), log=name in transforms.logged)
        for name in columns
    ]
    own = replace(transforms, unit_rows=None).apply(values)
    own = own[:, [dataset.columns.index(name) for name in columns]]
    _draw_clusters(grid[0, 1], own, sample.weights, groups, labels)
    for axis, name in zip((grid[0, 1].xaxis, grid[0, 1].yaxis), columns, strict=False):
        label_in_given_range(axis, dataset, name)
    caption = (
        f"From {METHODS[stored.method]} on {stored.components} principal components, "
        "shown on the components (left) and in the columns where they differ most."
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
    terms = list(map(transforms.term, columns))
    numbers = pd.concat([numbers, pd.DataFrame(own, columns=terms)], axis=1)
    yield Plate(Entry(FIGURE_NAME, "pca", "Clusters", caption), figure, numbers)


def _draw_clusters(
    axes: Axes, points: Floats, weights: Floats, groups: Groups, labels: list[str]
) -> None:
    if len(labels) == 2:
        scatter(axes, points, weights, groups)
    else:
        low, high = moments.quantiles(points[:, 0], weights, [0.0005, 0.9995])
        edges, shares = np.histogram_bin_edges([low, high], _BINS), moments.shares(weights)
        for code in np.unique(groups.codes):
            heights = np.histogram(points[:, 0], edges, weights=shares * (groups.codes == code))[0]
            axes.stairs(heights, edges, fill=True, alpha=0.7, color=palette.group_colour(code))
    axes.set_xlabel(labels[0])
    axes.set_ylabel([*labels, "share per bin"][1])
