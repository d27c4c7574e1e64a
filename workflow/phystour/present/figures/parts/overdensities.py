"""An overdensity in its field, close up, and as a profile."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from phystour.analysis.analysis import Analysis
from phystour.clusters.clump import WINDOW, Clump
from phystour.clusters.result import Clusters, overdensity_figure
from phystour.core.arrays import Bools, Floats
from phystour.core.wording import listed
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.marginal import label_in_given_range
from phystour.present.figures.parts.points import zoom_to_bulk
from phystour.present.figures.parts.style import column_label, new_figure
from phystour.present.naming import named

_MAX_POINTS, _BINS = 20_000, 40
# In widths of the overdensity.
_CLOSE_UP, _SLICE = 2 * WINDOW, 3.0


def figure_of(analysis: Analysis, stored: Clusters, number: int) -> CaptionedFigure:
    clump, values, members = _rows(analysis, stored, number)
    names = stored.overdensities[number].columns
    figure, grid = new_figure(9, 3.1, 1, 3)
    whole, close, profile = grid[0]
    plot(whole, analysis, stored, number)

    widths = np.sqrt(np.diag(clump.covariance))
    offsets = np.abs(values - clump.centre) / widths
    near = (offsets[:, :2] < _CLOSE_UP).all(axis=1) & (offsets[:, 2:] < _SLICE).all(axis=1)
    _points(close, values[near & ~members], palette.INK, 4)
    _label(close, analysis, names[:2])
    _points(close, values[near & members], palette.ACCENT, 4)

    along = min(2, len(names) - 1)
    through = (np.delete(offsets, along, axis=1) < _SLICE).all(axis=1)
    edges = clump.centre[along] + widths[along] * np.linspace(-1, 1, _BINS + 1) * 1.5 * _CLOSE_UP
    weights = analysis.dataset.weights / analysis.dataset.weights.mean()
    for rows, colour in ((through, palette.ACCENT), (through & ~members, palette.MUTED)):
        heights = np.histogram(values[rows, along], edges, weights=weights[rows])[0]
        profile.stairs(heights, edges, fill=True, color=colour)
    _label(profile, analysis, [names[along]])
    profile.set_ylabel("rows per bin")

    sliced = f", of the rows within {_SLICE:g} widths of it in {listed(map(named, names[2:]))}"
    caption = (
        f"Left: the members (orange) in the whole field. Middle: a close-up"
        f"{sliced * (len(names) > 2)}. Right: {named(names[along])} of the rows within "
        f"{_SLICE:g} widths in the other columns. A member is a row that is more likely in the "
        "overdensity than in the field; members.parquet lists them."
    )
    table = analysis.table("clusters", "clusters")[members].reset_index(drop=True)
    numbers = pd.concat(
        [table, analysis.dataset.values[names][members].reset_index(drop=True)], axis=1
    )
    entry = Entry(
        overdensity_figure(number), "clusters", f"Overdensity (cluster {number})", caption
    )
    return CaptionedFigure(entry, figure, numbers)


def plot(axes: Axes, analysis: Analysis, stored: Clusters, number: int) -> None:
    """In the two columns where it is most compact."""
    _, values, members = _rows(analysis, stored, number)
    _points(axes, values[~members], palette.MUTED, 2, "other rows")
    _points(axes, values[members], palette.ACCENT, 2, f"cluster {number}")
    # Half the weight goes to the members, so that they are never cut off.
    zoom_to_bulk(axes, values[:, :2], np.where(members, 1 / members.sum(), 1 / len(members)))
    _label(axes, analysis, stored.overdensities[number].columns[:2])
    axes.legend(loc="upper right", markerscale=4, frameon=True, framealpha=0.9, handletextpad=0.1)


def _rows(analysis: Analysis, stored: Clusters, number: int) -> tuple[Clump, Floats, Bools]:
    assert stored.model is not None
    clump = stored.model.clumps[number - len(stored.ordinary) - 1]
    values = analysis.preparation.transforms.apply(analysis.dataset.values.to_numpy())
    members = analysis.table("clusters", "clusters")["cluster"].to_numpy() == number
    return clump, values[:, clump.columns], members


def _points(axes: Axes, values: Floats, colour: str, size: float, label: str = "") -> None:
    x, y = values[:: len(values) // _MAX_POINTS + 1, :2].T
    axes.scatter(x, y, size, colour, alpha=0.6, linewidths=0, rasterized=True, label=label)


def _label(axes: Axes, analysis: Analysis, names: list[str]) -> None:
    dataset, logged = analysis.dataset, analysis.preparation.transforms.logged
    for axis, name in zip((axes.xaxis, axes.yaxis), names, strict=False):
        axis.set_label_text(column_label(name, dataset.metadata_of(name), log=name in logged))
        label_in_given_range(axis, dataset, name)
