"""The farthest rows by name, beside the planes that show the first few."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from phystour.analysis.analysis import Analysis
from phystour.outliers.result import Outlier, Outliers, Ranking, figure_name
from phystour.outliers.straightening import straighten
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.points import scatter
from phystour.present.figures.parts.style import literal, new_figure, short_label
from phystour.present.sentences.outliers import blamed, notable

_MAX_ROWS, _MAX_PLANES = 20, 4
_LONGEST_NAME, _LONGEST_COLUMN_LIST = 44, 30


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    stored = analysis.optional("outliers", Outliers)
    for position, ranking in notable(stored) if stored else []:
        yield _captioned(analysis, ranking, figure_name(position))


def plot(axes: Axes, analysis: Analysis, ranking: Ranking) -> None:
    """The plane that shows the farthest row; of a single column, the distances."""
    if ranking.farthest[0].basis is None:
        _draw_distances(axes, ranking.farthest[:_MAX_ROWS], ranking.threshold)
    else:
        _draw_plane(axes, analysis, ranking, ranking.farthest[0])
        across = axes.get_xlabel().replace("\n", "")
        axes.set(xlabel=f"its direction, {across}", ylabel="a wide direction at right angles")


def _captioned(analysis: Analysis, ranking: Ranking, name: str) -> CaptionedFigure:
    rows = ranking.farthest[:_MAX_ROWS]
    shown = [row for row in rows[:_MAX_PLANES] if row.basis is not None]
    if shown:
        figure, grid = new_figure(9, 4.6, 2, 3, width_ratios=[0.9, 1, 1])
        grid[1, 0].remove()
        grid[0, 0].set_subplotspec(grid[0, 0].get_gridspec()[:, 0])
    else:
        figure, grid = new_figure(5, 4.6)
    _draw_distances(grid[0, 0], rows, ranking.threshold)
    for position, axes in enumerate(grid[:, 1:].flat):
        if position < len(shown):
            _draw_plane(axes, analysis, ranking, shown[position])
            axes.xaxis.label.set_fontsize(8)
            axes.title.set_fontsize(9)
            axes.tick_params(labelsize=7.5)
        else:
            axes.remove()

    where = "" if ranking.group is None else f" in group {ranking.group}"
    line = "dashed" if _on_scale(rows, ranking.threshold) else "off the scale"
    verdict = (
        f"None lies beyond the threshold of {ranking.threshold:.3g} ({line}), so these are the end "
        "of the cloud's own tail."
    )
    if any(row.along for row in ranking.farthest):
        verdict = (
            f"In orange, and first: {ranking.standing_out:,} of {ranking.rows:,} rows. The tail of "
            f"the other rows is not expected to reach so far, either overall ({line}) or along "
            "the one axis on which the row is extreme (short line)."
        )
    elif ranking.standing_out:
        verdict = (
            f"Beyond the dashed threshold, and in orange: {ranking.standing_out:,} of "
            f"{ranking.rows:,} rows. The tail of the other rows is not expected to reach so far."
        )
    caption = (
        f"The bars show how far each row{where} lies from the bulk of the others, allowing for "
        f"correlations (a robust Mahalanobis distance). {verdict}"
    )
    if shown:
        caption += (
            " Each panel circles one row, with the combination of columns in which it lies "
            "farthest out as the horizontal axis."
        )
    numbers = pd.DataFrame(
        {
            "row": [row.row for row in rows],
            "name": [row.name for row in rows],
            "distance": [row.distance for row in rows],
            "stands_out": [row.stands_out for row in rows],
            "columns": [", ".join(row.columns) for row in rows],
        }
    )
    title = ("Outliers" if ranking.standing_out else "The farthest rows") + where
    return CaptionedFigure(Entry(name, "outliers", title, caption), figure, numbers)


def _on_scale(rows: list[Outlier], threshold: float) -> bool:
    return threshold < 3 * max(row.distance for row in rows)


def _draw_distances(axes: Axes, rows: list[Outlier], threshold: float) -> None:
    colours = [palette.ACCENT if row.stands_out else palette.MUTED for row in rows]
    axes.barh(range(len(rows)), [row.distance for row in rows], height=0.6, color=colours)
    if _on_scale(rows, threshold):
        axes.axvline(threshold, color=palette.INK, linestyle="--", linewidth=0.8)
    for at, row in enumerate(rows):
        if row.along:
            axes.vlines(row.along.threshold, at - 0.45, at + 0.45, color=palette.INK, linewidth=0.8)
    axes.set_yticks(range(len(rows)), [_clipped(row.name) for row in rows], fontsize=7.5)
    axes.set(ylim=(max(len(rows), 8) - 0.4, -0.6), xlabel="standard deviations out")


def _draw_plane(axes: Axes, analysis: Analysis, ranking: Ranking, row: Outlier) -> None:
    assert row.basis is not None
    dataset, sample = analysis.dataset, analysis.sample
    inside = np.ones(len(sample.rows), dtype=bool)
    if ranking.group is not None and dataset.groups is not None:
        inside = dataset.groups.codes[sample.rows] == dataset.groups.names.index(ranking.group)
    if sample.weights[inside].any():
        cloud = straighten(analysis.sample_prepared[inside], ranking.logarithms)
        scatter(axes, cloud @ row.basis, sample.weights[inside])
    # The sample of a large table need not hold the listed rows.
    marked = [row, *(other for other in ranking.farthest if other.stands_out)]
    values = dataset.values.to_numpy()[[other.position for other in marked]]
    x, y = (straighten(analysis.preparation.apply(values), ranking.logarithms) @ row.basis).T
    axes.scatter(x[1:], y[1:], s=9, color=palette.ACCENT, linewidths=0)
    axes.scatter(
        x[0], y[0], s=9, color=palette.ACCENT if row.stands_out else palette.INK, linewidths=0
    )
    axes.scatter(x[0], y[0], s=70, facecolors="none", edgecolors=palette.INK, linewidths=0.8)
    names = list(row.columns)
    while len(names) > 1 and len(", ".join(names)) > _LONGEST_COLUMN_LIST:
        names.pop()
    labels = [short_label(name, dataset.metadata_of(name)) for name in names]
    axes.set_xlabel(blamed(row, ["\n" + labels[0], *labels[1:]]))
    axes.set_title(f"row {row.row}")
    axes.margins(0.08)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4))


def _clipped(name: str) -> str:
    return literal(name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…")
