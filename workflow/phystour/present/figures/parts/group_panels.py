"""A view with one panel per group, since colours alone cannot keep many groups apart."""

import numpy as np
import pandas as pd

from phystour.analysis.analysis import Analysis
from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.points import scatter, with_rows, zoom_to_bulk
from phystour.present.figures.parts.style import literal, new_figure, shortened

_MAX_PANELS, _PANELS_PER_ROW = 12, 4
_MAX_IN_BACKGROUND = 2_000


def group_panels(analysis: Analysis, title: str, xy: Floats, labels: list[str]) -> CaptionedFigure:
    assert analysis.groups is not None
    weights, groups = analysis.sample.weights, analysis.groups.take(analysis.sample.rows)
    sizes = moments.totals(groups.codes, weights)
    codes = np.sort(np.argsort(-sizes, kind="stable")[: min(_MAX_PANELS, np.count_nonzero(sizes))])
    across = min(len(codes), _PANELS_PER_ROW)
    down = -(-len(codes) // across)
    figure, grid = new_figure(2.3 * across + 0.4, 2.3 * down + 0.4, down, across)
    background = xy[:: -(-len(xy) // _MAX_IN_BACKGROUND)].T
    for axes, code in zip(grid.flat, codes, strict=False):
        rows = np.flatnonzero(groups.codes == code)
        axes.plot(
            *background,
            ".",
            ms=2,
            mew=0,
            color=palette.MUTED,
            alpha=0.25,
            zorder=0,
            rasterized=True,
        )
        scatter(axes, xy[rows], weights[rows], groups.take(rows))
        beyond = zoom_to_bulk(axes, xy, weights)
        axes.set(
            title=literal(shortened(groups.names[code], 26)), xlabel=labels[0], ylabel=labels[1]
        )
        axes.label_outer()
    for axes in grid.flat[len(codes) :]:
        axes.set_axis_off()
    caption = (
        f"Each group of '{groups.title}' over all the rows, in grey, on the same scales.{beyond}"
    )
    if len(codes) < len(groups.names):
        caption += f" These are the {len(codes)} heaviest of {len(groups.names)} groups."
    numbers = with_rows(
        pd.DataFrame(xy, columns=["across", "up"]), analysis, analysis.sample.rows, weights
    )
    return CaptionedFigure(Entry("groups", "views", title, caption), figure, numbers)
