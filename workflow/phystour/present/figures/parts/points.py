"""Scatter plots in which weights show and no group hides another."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from phystour.analysis.analysis import Analysis
from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Groups
from phystour.core.sampling import kish_size
from phystour.present import palette
from phystour.present.figures.parts.opacity import opacity
from phystour.present.figures.parts.style import literal, make_room, shortened

_LONGEST_GROUP_NAME = 44


def point_colours(weights: Floats, groups: Groups | None) -> Floats:
    """RGBA per row. Opacity follows weight, and falls as the plot fills."""
    names = groups.names if groups else [""]
    colours = to_rgba_array([palette.group_colour(code) for code in range(len(names))])
    rgba = colours[groups.codes if groups else np.zeros(len(weights), int)]
    typical = np.clip(28 / np.sqrt(kish_size(weights)), 0.25, 0.85)
    rgba[:, 3] = opacity(weights, groups, typical)
    return rgba


def scatter(
    axes: Axes, xy: Floats, weights: Floats, groups: Groups | None = None, *, vector: bool = False
) -> None:
    """Many points go into a PDF as an image, unless `vector`: they are slow to write and show."""
    rgba = point_colours(weights, groups)
    visible = np.flatnonzero(rgba[:, 3] > 0.004)
    # Steps of the golden ratio interleave the rows of a table that is sorted by group.
    order = visible[np.argsort(visible * 0.6180339887 % 1)]
    size = np.clip(250 / np.sqrt(len(order)), 2.5, 24)
    as_image = len(order) > 500 and not vector
    across, up = xy[order].T
    # Points of one colour are stamped, which is several times as fast as drawing each.
    colours = rgba[order] if (rgba != rgba[0]).any() else rgba[:1]
    axes.scatter(across, up, s=size, c=colours, linewidths=0, rasterized=as_image)


def zoom_to_bulk(axes: Axes, xy: Floats, weights: Floats) -> str:
    """Keeps a few far rows from shrinking the rest to a dot. Returns a sentence if any are cut."""
    outside = np.zeros(len(xy), bool)
    for column, limits in zip(xy.T, ("xlim", "ylim"), strict=True):
        low, high = moments.quantiles(column, weights, [0.01, 0.99])
        near = np.abs(column - (low + high) / 2) <= 1.5 * (high - low)
        if high > low:
            least, most = column[near].min(), column[near].max()
            axes.update({limits: (least - 0.05 * (most - least), most + 0.05 * (most - least))})
            outside |= ~near
    count = np.count_nonzero(outside)
    return f" Rows beyond the frame: {count:,}." if count else ""


def group_legend(place: Figure | Axes, groups: Groups | None) -> None:
    if groups is None:
        return
    names = groups.names[: len(palette.GROUP_COLOURS)]
    if hidden := len(groups.names) - len(names):
        names = [*names, f"{hidden} more"]
    marks = [
        Line2D([], [], marker="o", linestyle="", color=palette.group_colour(code))
        for code in range(len(names))
    ]
    title, *texts = (literal(shortened(one, _LONGEST_GROUP_NAME)) for one in (groups.title, *names))
    heading = None if groups.derived else title
    if isinstance(place, Axes):
        place.legend(marks, texts, title=heading, fontsize="small")
    else:
        make_room(place, [place.legend(marks, texts, title=heading, loc="outside right upper")])


def with_rows(
    numbers: pd.DataFrame, analysis: Analysis, rows: Ints, weights: Floats
) -> pd.DataFrame:
    """Each point's numbers, with its row in the input and what sets its opacity and colour."""
    known = pd.DataFrame({"row": analysis.dataset.values.index[rows], "weight": weights})
    if groups := analysis.groups:
        known["group"] = np.array(groups.names, object)[groups.codes[rows]]
    return pd.concat([known, numbers.reset_index(drop=True)], axis=1)
