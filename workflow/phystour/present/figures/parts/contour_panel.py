"""One column's density or one pair's contours, in real Axes and in the input's units."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from phystour.core.arrays import Floats
from phystour.density.support import Support
from phystour.present import palette
from phystour.present.figures.parts.column_axis import ColumnAxis
from phystour.present.figures.parts.contour_layers import MARKER_STYLE, Layer
from phystour.present.figures.parts.style import column_label, literal, shortened

_KEY = "phystour layer"
_OPACITY = 0.8


def draw_panel(
    panel: Axes,
    axes: list[ColumnAxis],
    layers: list[Layer],
    markers: dict[str, float],
    dots_seed: int | None,
) -> None:
    """On top of what the panel holds, in the next colours. Without a seed, there are no dots."""
    earlier = sum(line.get_gid() == _KEY for line in panel.lines)
    if earlier:
        colours = (palette.group_colour(earlier + n) for n in range(len(layers)))
        layers = [replace(one, colour=next(colours), groups=None) for one in layers]
    for layer in layers:
        name = ": ".join(filter(None, (literal(shortened(layer.name, 44)), layer.note)))
        points = layer.curve(0, axes[0].window) if len(axes) == 1 else None
        across, up = np.zeros((2, 0)) if points is None else _in_units(points, axes).T
        panel.plot(across, up, color=layer.colour, linewidth=1.5, label=name, gid=_KEY)
    if len(axes) == 2:
        for layer in sorted(layers, key=lambda one: -one.area(0, 1)):
            _draw_pair(panel, layer, len(layers), dots_seed)
    else:
        panel.set(ylabel="density / peak", yticks=[0, 0.5, 1])
    sides = (panel.xaxis, panel.axvline), (panel.yaxis, panel.axhline)
    for axis, (side, draw_line) in zip(axes, sides, strict=False):
        _set_up(side, axis, keep=bool(earlier))
        if axis.name in markers:
            value = markers[axis.name]
            on_its_turn = axis.window.lower + axis.place(value) * axis.length
            draw_line(on_its_turn if axis.circle else value, **MARKER_STYLE)
    keys = [line for line in panel.lines if line.get_gid() == _KEY and _name_of(line)]
    if len(axes) == 1:
        # Every curve reaches 1, so the legend goes above them.
        panel.set_ylim(0, 1.1 + 0.16 * len(keys))
    if keys:
        names = [_name_of(line) for line in keys]
        panel.legend(keys, names, frameon=False, loc="upper right" if len(axes) == 1 else "best")


def _name_of(line: Line2D) -> str:
    name = str(line.get_label())
    return "" if name.startswith("_child") else name


def _draw_pair(panel: Axes, layer: Layer, layers: int, dots_seed: int | None) -> None:
    if dots_seed is not None:
        rows, colours = layer.dots(layers, dots_seed)
        shown = layer.is_outside(0, 1, rows) | (layer.fill(layer.levels[0], layers) is None)
        across, up = _in_units(layer.values[rows[shown]], layer.axes).T
        panel.scatter(across, up, s=5, c=colours[shown], linewidths=0, zorder=0.5)
    for level, lines in layer.outlines(0, 1):
        if lines:
            path = Path.make_compound_path(*(Path(_in_units(line, layer.axes)) for line in lines))
            fill = layer.fill(level, layers)
            # A later call may overlay these, so nothing is opaque.
            face = (*fill[:3], min(fill[3], _OPACITY)) if fill else "none"
            panel.add_patch(PathPatch(path, facecolor=face, linewidth=0))
            panel.add_patch(PathPatch(path, fill=False, color=layer.colour, lw=0.9, zorder=2))


def _in_units(points: Floats, axes: list[ColumnAxis]) -> Floats:
    logged = [number for number, axis in enumerate(axes) if axis.logged]
    points = points.copy()
    points[:, logged] = np.exp(points[:, logged])
    return points


def _set_up(side: Axis, axis: ColumnAxis, *, keep: bool) -> None:
    """With `keep`, the range only grows."""
    letter, ends = side.axis_name, np.array([axis.window.lower, axis.window.upper])  # type: ignore[attr-defined]
    ends = np.exp(ends) if axis.logged else ends
    if keep:
        ends = np.sort([*ends, *side.get_view_interval()])[[0, -1]]
    else:
        side.axes.set(**{f"{letter}scale": "log" if axis.logged else "linear"})
        side.set_label_text(column_label(axis.name, axis.metadata))
    # Matplotlib rounds the offset of a column such as a GPS time, and so misstates it.
    has_offset = bool(axis.offset) and not axis.logged
    if axis.wraps or has_offset:
        axis = replace(axis, window=Support(*ends))
        side.set_label_text(axis.title(60).replace("\n", " "))
        places, texts = axis.ticks(6)
        side.set_ticks(axis.window.lower + places * axis.length, texts)
    side.axes.set(**{f"{letter}lim": tuple(ends)})
