"""Who constrains which direction, and each experiment against the rest."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from phystour.analysis.analysis import Analysis
from phystour.core.dataset import Groups
from phystour.core.errors import InputError
from phystour.core.wording import counted
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.style import literal, new_figure, shortened
from phystour.present.sentences.residuals import (
    POINTS_FIGURE,
    against_figure,
    share_text,
    shares_figure,
)
from phystour.residuals.directions import slopes_along
from phystour.residuals.experiments import experiment_labels
from phystour.residuals.result import Ranking, Residuals

_MAX_EXPERIMENTS, _MAX_DIRECTIONS = 48, 60
_MAX_DOTS = 5000
_MIN_SHARE_WRITTEN = 0.1


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    result = analysis.optional("residuals", Residuals)
    if result is None or not result.directions:
        return
    labels = {groups.title: groups for groups in experiment_labels(analysis.dataset)}
    for position, ranking in enumerate(result.rankings):
        yield _shares(result, ranking, shares_figure(position))
        yield _against(analysis, result, ranking, labels[ranking.label], against_figure(position))
    yield _points(result)


def plot(axes: Axes, analysis: Analysis, figure: str | None = None) -> None:
    """The shares that belong to the figure of this name; by default, the finest label's."""
    result = analysis.result("residuals", Residuals)
    if not result.directions:
        raise InputError("This is no table of residuals. If it is one, set 'kind: residuals'.")
    if figure == POINTS_FIGURE or not result.rankings:
        _draw_points(axes, result)
        return
    ranking = result.rankings[int(figure.rpartition("-")[2]) - 1 if figure else -1]
    axes.figure.colorbar(_draw_shares(axes, result, ranking), ax=axes, label="Share [%]")


def _shares(result: Residuals, ranking: Ranking, name: str) -> CaptionedFigure:
    across = min(len(result.directions), _MAX_DIRECTIONS)
    down = min(len(ranking.experiments), _MAX_EXPERIMENTS)
    figure, [[axes]] = new_figure(max(2.6 + 0.21 * across, 5.5), 1.5 + 0.16 * max(down, 5))
    image = _draw_shares(axes, result, ranking)
    figure.colorbar(image, label="Share [%]", shrink=min(12 / down, 1), aspect=12, pad=0.02)
    caption = (
        "Each column shows who gives how much of the constraint on one direction, in per cent. "
        "The rows are in the order of their mean share. The CSV file has the whole ranking."
    )
    numbers = pd.DataFrame(
        [
            (direction.name, rank, one.name, one.points, one.shares[at])
            for at, direction in enumerate(result.directions)
            for rank, one in enumerate(ranking.along(at), 1)
        ],
        columns=["direction", "rank", ranking.label, "points", "share"],
    )
    entry = Entry(name, "residuals", f"Shares of each direction, by {ranking.label}", caption)
    return CaptionedFigure(entry, figure, numbers)


def _draw_shares(axes: Axes, result: Residuals, ranking: Ranking) -> AxesImage:
    shown, directions = ranking.experiments[:_MAX_EXPERIMENTS], result.directions[:_MAX_DIRECTIONS]
    shares = np.array([one.shares[: len(directions)] for one in shown])
    image = axes.imshow(100 * shares, cmap="Blues", vmin=0, aspect="auto", interpolation="none")
    for row, column in np.argwhere(shares >= _MIN_SHARE_WRITTEN):
        share = shares[row, column]
        colour = "white" if share > 0.6 * shares.max() else palette.INK
        axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", size=6.5, c=colour)
    axes.set_xticks(range(len(directions)), [_text(one.name) for one in directions], rotation=90)
    axes.set_yticks(range(len(shown)), [_text(one.name) for one in shown])
    axes.tick_params(length=0, labelsize=7.5)
    axes.set_xlabel(_directions_label(result))
    if len(shown) < len(ranking.experiments):
        axes.set_ylabel(f"The first {len(shown)} of {len(ranking.experiments)}")
    return image


def _against(
    analysis: Analysis, result: Residuals, ranking: Ranking, groups: Groups, name: str
) -> CaptionedFigure:
    shown, values = ranking.experiments[:_MAX_EXPERIMENTS], analysis.dataset.values
    slopes = slopes_along(result.directions, values)
    across = min(len(shown), 6 if len(shown) > 12 else 3)
    down, inches = math.ceil(len(shown) / across), 1.4 if across > 3 else 2.2
    figure, panels = new_figure(inches * across, (inches + 0.1) * down, down, across)
    for axes in panels.flat:
        axes.set_axis_off()
    tables = []
    for axes, one in zip(panels.flat, shown, strict=False):
        xy = np.zeros((len(slopes), 2))
        xy[:, : len(one.combinations)] = slopes @ one.combinations.T
        own = groups.codes == groups.names.index(one.name)
        layers = [(xy[~own], palette.MUTED, 1.5), (xy[own], palette.ACCENT, 2.5)]
        # Where the rest shrinks to a spot, it would be hidden underneath.
        for dots, colour, size in layers[:: -1 if one.combination_shares[-1] > 0.5 else 1]:
            some = dots[:: math.ceil(len(dots) / _MAX_DOTS) or 1]
            axes.plot(*some.T, "o", color=colour, ms=size, mew=0, alpha=0.7, rasterized=True)
        shares = " and ".join(map(share_text, one.combination_shares))
        weight = "bold" if one.dominated else "normal"
        axes.set_title(f"{_text(one.name, 20)}\n{shares}", size=8, weight=weight)
        where = {"row": values.index[own], "u": xy[own, 0], "v": xy[own, 1]}
        tables.append(pd.DataFrame(where).assign(of=one.name))
    caption = (
        "Each panel shows the shifts of one set of points in orange, and of all others in grey, "
        "along the two combinations of directions in which its share is largest. Above are those "
        "shares, across and upwards; in bold if it outweighs the rest and does better than "
        "as many points drawn at random. Each axis has its own scale."
    )
    if len(shown) < len(ranking.experiments):
        caption += f" These are the first {len(shown)} of {len(ranking.experiments)}."
    entry = Entry(name, "residuals", f"Each against the rest, by {ranking.label}", caption)
    return CaptionedFigure(entry, figure, pd.concat(tables, ignore_index=True))


def _points(result: Residuals) -> CaptionedFigure:
    figure, [[axes]] = new_figure(7.5, 1 + 0.18 * min(len(result.directions), _MAX_DIRECTIONS))
    _draw_points(axes, result)
    caption = (
        f"For each direction, the {counted(len(result.points[0]), 'data point')} with the largest "
        "share of its constraint, end to end. The first is orange, and named on the right. The CSV "
        "file names all."
    )
    numbers = pd.DataFrame(
        [
            (direction.name, rank, point.row, point.name, point.share)
            for direction, points in zip(result.directions, result.points, strict=True)
            for rank, point in enumerate(points, 1)
        ],
        columns=["direction", "rank", "row", "point", "share"],
    )
    entry = Entry(POINTS_FIGURE, "residuals", "The points that constrain most", caption)
    return CaptionedFigure(entry, figure, numbers)


def _draw_points(axes: Axes, result: Residuals) -> None:
    shown = result.points[:_MAX_DIRECTIONS]
    shares = 100 * np.array([[point.share for point in points] for points in shown])
    places, starts = range(len(shown)), shares.cumsum(axis=1) - shares
    for rank, (widths, lefts) in enumerate(zip(shares.T, starts.T, strict=True)):
        colour = palette.POINTS if rank else palette.ACCENT
        axes.barh(places, widths, left=lefts, color=colour, edgecolor="white", linewidth=0.4)
    axes.set_yticks(places, [_text(one.name) for one in result.directions[: len(shown)]])
    axes.set(xlabel="Share [%]", ylabel=_directions_label(result), ylim=(len(shown) - 0.5, -0.5))
    names = axes.secondary_yaxis("right")
    names.set_yticks(places, [_text(points[0].name, 56) for points in shown])
    names.spines["right"].set_visible(False)
    for side in (axes, names):
        side.tick_params(axis="y", length=0, labelsize=7.5)


def _directions_label(result: Residuals) -> str:
    total = len(result.directions)
    return "Direction" + f" (the first {_MAX_DIRECTIONS} of {total})" * (total > _MAX_DIRECTIONS)


def _text(name: str, letters: int = 28) -> str:
    return literal(shortened(name, letters))
