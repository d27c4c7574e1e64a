"""A view's description, drawn over its rows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Groups
from phystour.present import palette
from phystour.projection.shapes.description import PARTS_TABLE
from phystour.projection.views import ReportedView

_MAX_NUMBERED = 16
_LINES = {
    "curve": "The line follows the curve.",
    "ring": "The line is the fitted ring.",
    "clusters": "Each ellipse lies two standard deviations from a cluster's centre.",
    "rays": "The lines follow the rays.",
    "stripes": "The lines are the stripes, which are parallel planes seen edge on.",
    "funnel": "The lines enclose 90% of the rows at each place along the funnel.",
    "edge": "Each line is an edge.",
    "clump": "The ellipse lies two standard deviations from the clump's centre.",
}


def shown_parts(analysis: Analysis, view: ReportedView) -> Ints | None:
    """Of the rows that are drawn."""
    if not (view.description and view.description.parts):
        return None
    parts = analysis.table("views", PARTS_TABLE).set_index("row")[view.name]
    return np.asarray(parts.loc[analysis.dataset.values.index[analysis.sample.rows]], np.int64)


def colours_show_parts(analysis: Analysis, view: ReportedView) -> bool:
    """Unless they show the user's groups, or those that the view compares."""
    found = view.description
    is_divided = bool(found and found.parts and (found.parts[1:] or found.share < 0.9))
    return is_divided and not view.groups and analysis.dataset.groups is None


def as_colours(parts: Ints) -> Groups:
    """Rows of no part get the grey that lies past the palette."""
    count = len(palette.GROUP_COLOURS)
    codes = np.where(parts > 0, (parts - 1) % count, count)
    return Groups("part", [""] * (count + 1), codes, derived=True)


def draw_shape(axes: Axes, view: ReportedView, placing: Floats | None = None) -> None:
    """`placing` is 3 × 2, and takes (x, y, 1) of the description to the axes' coordinates."""
    if (found := view.description) is None:
        return
    placing = np.eye(3, 2) if placing is None else placing
    lines = [line @ placing[:2] + placing[2] for line in found.lines]
    # A solid line would hide the very rows that make a thin curve.
    style = (0, (4, 3)) if view.shape in ("curve", "ring", "stripes", "rays") else "-"
    for line in lines:
        axes.plot(*line.T, color=palette.INK, lw=0.8, linestyle=style, scalex=False, scaley=False)
    if not 1 < len(found.parts) <= _MAX_NUMBERED:
        return
    upright = "center" if view.shape == "clusters" else "bottom"
    halo = [withStroke(linewidth=2.5, foreground="white")]
    for part in found.parts:
        place = part.centre @ placing[:2] + placing[2]
        if view.shape != "clusters" and len(lines) == len(found.parts):
            place = _last_inside(axes, lines[found.parts.index(part)])
        label = axes.text(place[0], place[1], str(part.number), ha="center", va=upright)
        label.set(size=8, weight="bold", path_effects=halo, clip_on=True, in_layout=False)


def _last_inside(axes: Axes, line: Floats) -> Floats:
    steps = np.linspace(0, len(line) - 1, 200)
    places = np.column_stack([np.interp(steps, np.arange(len(line)), one) for one in line.T])
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    is_inside = np.all(np.abs(places - (low + high) / 2) < 0.46 * np.abs(high - low), axis=1)
    return np.asarray(places[len(places) - 1 - is_inside[::-1].argmax()])


def shape_caption(analysis: Analysis, view: ReportedView) -> str:
    if view.description is None:
        return ""
    text = _LINES[view.shape]
    if colours_show_parts(analysis, view):
        several = view.description.parts[1:]
        text += " Rows of no part are grey." if several else " Its rows are blue, the others grey."
    return f" {text}"
