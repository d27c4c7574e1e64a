"""What each rated index sees, and its value as the plane tilts and as the picture turns."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from phystour.core.arrays import Floats
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import literal, new_figure
from phystour.projection.rating.results import Family, IndexRating, Picture, Rating, Trial

_ABOUT = {
    "shapes": "shapes",
    "groups": "arrangements of three groups",
    "slices": "shapes that only a slice holds",
}
_PANELS_PER_ROW = 3
_BAND = "Values in the grey band do not stand out from noise in the direction that a search seeks."


def family_figures(rating: Rating, family: Family) -> Iterator[CaptionedFigure]:
    indexes = [one for one in rating.indexes if one.family == family]
    pictures = [picture for picture in rating.pictures if picture.family == family]

    def entry(name: str, title: str, caption: str) -> Entry:
        return Entry(f"rating-{family}-{name}", "views", f"{title}: {_ABOUT[family]}", caption)

    caption = (
        "Each simulated problem is pictured in its structured plane. Below it is the squint angle: "
        "how far the plane may tilt towards noise while the index still sees the structure. A "
        "search must land this near by luck, so wide is good. A dash means that it is never seen."
    )
    yield CaptionedFigure(entry("seen", "What each index sees", caption), *_seen(indexes, pictures))
    caption = (
        "Each index along the shortest path from a plane of pure noise, on the left, to the "
        f"structured plane. {_BAND} A curve that leaves it early and smoothly is easy to climb."
    )
    figure, numbers = _curves(indexes, rating.tilts, lambda trial: trial.trace, (90, 60, 30, 0))
    figure.supxlabel("angle with the structured plane [°]", fontsize="medium")
    yield CaptionedFigure(entry("traces", "From noise to structure", caption), figure, numbers)
    caption = (
        "Each index in the structured plane, as the picture turns. A flat line is rotation "
        f"invariance; otherwise a search must also find the best turn. {_BAND}"
    )
    figure, numbers = _curves(
        indexes, rating.turns, lambda trial: trial.turned, (0, 90, 180, 270, 360)
    )
    figure.supxlabel("turn within the plane [°]", fontsize="medium")
    yield CaptionedFigure(entry("turns", "Turning the picture", caption), figure, numbers)


def _seen(indexes: list[IndexRating], pictures: list[Picture]) -> tuple[Figure, pd.DataFrame]:
    names, shapes = [one.index for one in indexes], [picture.shape for picture in pictures]
    angles = np.array([[trial.squint_angle for trial in one.trials] for one in indexes])
    heights = [0.8, 0.25 * len(names)]
    width = 0.85 * len(shapes) + 0.08 * max(map(len, names)) + 0.3
    figure, grid = new_figure(width, sum(heights) + 0.4, 2, height_ratios=heights)
    above, table = grid[:, 0]
    above.set_axis_off()
    for column, picture in enumerate(pictures):
        axes = above.inset_axes((column / len(shapes), 0, 1 / len(shapes), 1))
        colours = (
            [palette.INK] if picture.groups is None else map(palette.group_colour, picture.groups)
        )
        axes.scatter(*picture.xy.T, s=1.5, c=list(colours), linewidths=0)
        axes.set_title(picture.shape, fontsize="medium")
        axes.set_aspect("equal", adjustable="datalim")
        axes.set_axis_off()
    table.imshow(angles, cmap="Blues", vmin=-10, vmax=130, aspect="auto")
    for (row, column), angle in np.ndenumerate(angles):
        table.text(column, row, "–" if np.isnan(angle) else f"{angle:g}°", ha="center", va="center")
    table.set(xticks=[], frame_on=False)
    table.set_yticks(range(len(names)), list(map(literal, names)))
    table.tick_params(length=0)
    return figure, pd.DataFrame(angles, pd.Index(names, name="index"), shapes).reset_index()


def _curves(
    indexes: list[IndexRating],
    angles: Floats,
    values_of: Callable[[Trial], Floats],
    ticks: tuple[int, ...],
) -> tuple[Figure, pd.DataFrame]:
    columns = min(len(indexes), _PANELS_PER_ROW)
    rows = -(-len(indexes) // columns)
    figure, grid = new_figure(2.5 * columns + 1.2, 1.8 * rows + 0.5, rows, columns)
    for axes in grid.flat[len(indexes) :]:
        axes.remove()
    numbers = []
    for axes, one in zip(grid.flat, indexes, strict=False):
        for trial in one.trials:
            values = values_of(trial)
            axes.plot(angles, values, linewidth=1, label=trial.shape)
            curve = {"index": one.index, "shape": trial.shape, "angle": angles, "value": values}
            numbers.append(pd.DataFrame(curve))
        # The band runs from the threshold away from the interesting end.
        axes.update_datalim([(0, one.threshold)])
        axes.autoscale_view()
        limits = axes.get_ylim()
        far_end = limits[one.threshold < one.noise_mean]
        axes.axhspan(one.threshold, far_end, color=palette.MUTED, alpha=0.25, linewidth=0)
        axes.set(title=literal(one.index), xticks=ticks, xlim=(ticks[0], ticks[-1]), ylim=limits)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right upper")
    return figure, pd.concat(numbers, ignore_index=True)
