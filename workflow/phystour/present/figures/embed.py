"""The embeddings side by side, each with how much of the neighbourhoods it keeps."""

from collections.abc import Iterator

import numpy as np

from phystour.analysis.analysis import Analysis
from phystour.embed.results import Embedding, Embeddings
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.points import group_legend, scatter, with_rows
from phystour.present.figures.parts.style import new_figure


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    stored = analysis.optional("embed", Embeddings)
    if stored is None or not stored.embeddings:
        return
    table = analysis.table("embed", "embeddings")
    groups = analysis.groups and analysis.groups.take(analysis.sample.rows)
    count = len(stored.embeddings)
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure, grid = new_figure(3 * columns, 3.2 * rows, rows, columns)
    for axes in grid.flat:
        axes.set_axis_off()
    for axes, embedding in zip(grid.flat, stored.embeddings, strict=False):
        picture = table[[f"{embedding.name}_1", f"{embedding.name}_2"]].to_numpy()
        scatter(axes, picture, analysis.sample.weights, groups)
        axes.set_aspect("equal", adjustable="datalim")
        axes.set_title(f"{embedding.title}\nkeeps {embedding.preservation:.0%} of neighbours")
    group_legend(figure, groups)
    used = " ".join(_settings_used(one) for one in stored.embeddings if one.settings)
    if np.ptp(analysis.dataset.weights):
        used = f"Fainter points weigh less; only PCA lets the weights shape the picture. {used}"
    caption = (
        f"Each panel maps all columns onto a plane, and says how many of a row's "
        f"{stored.neighbours} nearest neighbours are still its nearest in the map. In t-SNE and "
        f"UMAP, the size of an island and the gaps between islands mean little. {used}"
    )
    numbers = with_rows(
        table.drop(columns="row"), analysis, analysis.sample.rows, analysis.sample.weights
    )
    yield CaptionedFigure(Entry("embeddings", "embeddings", "Embeddings", caption), figure, numbers)


def _settings_used(embedding: Embedding) -> str:
    settings = ", ".join(f"{name} {value:g}" for name, value in embedding.settings.items())
    return f"{embedding.title.partition(',')[0]}: {settings}."
