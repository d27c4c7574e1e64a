"""The scree plot, the loadings and the leading components."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from phystour.analysis.analysis import Analysis
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.points import group_legend, scatter, with_rows
from phystour.present.figures.parts.style import make_room, new_figure, short_label

_MAX_BARS = 30
_MAX_COLUMNS = 20
_MAX_COMPONENTS = 8


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    if len(analysis.preparation.pca.explained) < 2:
        return
    yield _scree_and_loadings(analysis)
    yield _components(analysis)


def _scree_and_loadings(analysis: Analysis) -> CaptionedFigure:
    preparation, dataset = analysis.preparation, analysis.dataset
    explained = preparation.pca.explained[:_MAX_BARS]
    kept = preparation.components or len(explained)
    loadings = preparation.pca.loadings[:, : min(kept, _MAX_COMPONENTS)]
    shown = np.sort(np.argsort(-np.square(loadings).sum(axis=1), kind="stable")[:_MAX_COLUMNS])
    figure, [[scree, heat]] = new_figure(9, max(3.2, 0.8 + 0.15 * len(shown)), 1, 2)

    numbers = np.arange(1, len(explained) + 1)
    scree.bar(numbers, explained, color=np.where(numbers <= kept, palette.POINTS, palette.MUTED))
    scree.plot(numbers, np.cumsum(explained), "o-", color=palette.ACCENT, ms=3, label="cumulative")
    scree.set(xlabel="Principal component", ylabel="Share of variance", ylim=(0, 1.03))
    scree.xaxis.set_major_locator(MaxNLocator(integer=True))
    scree.yaxis.set_major_formatter(PercentFormatter(1))
    scree.set_xlim(0.4, len(explained) + 0.6)
    scree.legend(loc="best")

    limit = np.abs(loadings).max()
    cells = heat.pcolormesh(loadings[shown], cmap="RdBu_r", vmin=-limit, vmax=limit)
    names = [f"PC{number + 1}" for number in range(loadings.shape[1])]
    labels = [
        short_label(name, metadata := dataset.metadata_of(name), log=metadata.log)
        for name in np.array(dataset.columns)[shown]
    ]
    heat.set_xticks(np.arange(len(names)) + 0.5, names, fontsize=8)
    heat.set_yticks(np.arange(len(shown)) + 0.5, labels, fontsize=8)
    make_room(figure, heat.get_yticklabels())
    heat.invert_yaxis()
    heat.spines[:].set_visible(False)
    figure.colorbar(cells, label="Loading")

    caption = "Left: the share of the variance along each principal component"
    if preparation.reduced:
        caption += f"; the {kept} that are kept hold {preparation.pca.explained[:kept].sum():.2%}"
    caption += ". Right: how much each scaled column contributes to the leading components"
    if len(shown) < len(loadings):
        caption += f", for the {len(shown)} of {len(loadings)} columns that contribute most"
    table = pd.DataFrame(preparation.pca.loadings.T[:_MAX_BARS], columns=dataset.columns)
    table.insert(0, "share of variance", explained[: len(table)], allow_duplicates=True)
    return CaptionedFigure(
        Entry("pca", "pca", "Variance and loadings", caption + "."), figure, table
    )


def _components(analysis: Analysis) -> CaptionedFigure:
    preparation, sample = analysis.preparation, analysis.sample
    scores = preparation.scores(analysis.dataset.values.to_numpy()[sample.rows], 3)
    pairs = [(0, 1), (0, 2), (1, 2)] if scores.shape[1] == 3 else [(0, 1)]
    groups = analysis.groups and analysis.groups.take(sample.rows)
    figure, [panels] = new_figure(9 if len(pairs) > 1 else 5, 3.1, 1, len(pairs))
    for axes, pair in zip(panels, pairs, strict=True):
        scatter(axes, scores[:, pair], sample.weights, groups)
        across, up = (f"PC{at + 1} ({preparation.pca.explained[at]:.0%})" for at in pair)
        axes.set(xlabel=across, ylabel=up)
    group_legend(figure, groups)
    caption = (
        "The rows along the directions of greatest variance. Structure that holds little "
        "variance does not show here; the searches look for it."
    )
    table = pd.DataFrame(scores).rename(columns=lambda number: f"PC{number + 1}")
    entry = Entry("components", "pca", "Leading components", caption)
    return CaptionedFigure(entry, figure, with_rows(table, analysis, sample.rows, sample.weights))
