"""The panels of a corner plot, all in one Axes: an Axes for each would take ten times as long."""

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path

from phystour.core.arrays import Floats
from phystour.present import palette
from phystour.present.figures.parts.column_axis import ColumnAxis
from phystour.present.figures.parts.contour_layers import MARKER_STYLE, Colour
from phystour.present.figures.parts.style import make_room

# In panel widths.
_PITCH, _TICK = 1.07, 0.035
# In inches.
_LEFT, _BOTTOM, _TOP, _RIGHT = 1.1, 0.95, 0.12, 0.35
_LETTER = 0.062
_HEADING = 0.185


class Sheet:
    """Collects what is drawn. Panel (x, y) has column x across and column y up, with x ≤ y."""

    def __init__(self, axes: list[ColumnAxis], headings: int, *, diagonal: bool = True) -> None:
        self.axes, self._diagonal = axes, diagonal
        self._inches = float(np.clip(7.2 / len(axes), 1.1, 2.4))
        self._dots: list[Floats] = []
        self._lines: list[tuple[Floats, str, float]] = []
        self._fills: list[tuple[Path, Colour]] = []
        self._marks: list[Floats] = []
        extent = (len(axes) - (not diagonal)) * _PITCH
        side = extent * self._inches
        # With one or two columns there is no empty corner to hold a legend.
        width = _LEFT + side + _RIGHT + 1.2 * (len(axes) < 3)
        height = _BOTTOM + side + _TOP + _HEADING * headings
        self._figure = Figure(figsize=(width, height))
        box = (_LEFT / width, _BOTTOM / height, side / width, side / height)
        self._canvas = self._figure.add_axes(box, xlim=(0, extent), ylim=(0, extent))
        self._canvas.set_axis_off()
        # A long legend widens the figure.
        self._canvas.set_aspect("equal", anchor="W")

    def dots(self, x: int, y: int, values: Floats, colours: Floats, rows: int) -> None:
        across, up = values.T
        places = np.column_stack([self.axes[x].position(across), self.axes[y].position(up)])
        sizes = np.full(len(places), np.clip(60 * self._inches / np.sqrt(rows), 1.5, 12))
        inside = np.all((places >= 0) & (places <= 1), axis=1)
        self._dots.append(np.column_stack([places + self._origin(x, y), sizes, colours])[inside])

    def region(self, x: int, y: int, lines: list[Floats], colour: str, fill: Colour | None) -> None:
        """`lines` are closed and scaled to the panel. What leaves it follows its frame."""
        placed = [line.clip(0, 1) + self._origin(x, y) for line in lines]
        self._lines += [(line, colour, 0.7) for line in placed]
        if fill and placed:
            self._fills.append((Path.make_compound_path(*map(Path, placed)), fill))

    def curve(self, column: int, line: Floats, colour: str) -> None:
        self._lines.append((line + self._origin(column, column), colour, 1.2))

    def mark(self, column: int, place: float) -> None:
        """A dashed line through the column's panels, and through its row's."""
        across, up = np.array([[place, 0], [place, 1]]), np.array([[0, place], [1, place]])
        self._marks += [
            across + self._origin(column, y)
            for y in range(column + (not self._diagonal), len(self.axes))
        ]
        self._marks += [up + self._origin(x, column) for x in range(column)]

    def headings(self, column: int, texts: list[tuple[str, str]]) -> None:
        """Each with its colour, from the top down."""
        left, bottom = self._origin(column, column)
        for line, (text, colour) in enumerate(reversed(texts)):
            height = bottom + 1 + (0.075 + line * _HEADING) / self._inches
            self._canvas.text(
                left + 0.03, height, text, color=0.8 * np.array(to_rgb(colour)), size=8
            )

    def legend(self, keys: list[Patch], names: list[str], title: str | None) -> None:
        size = 9 if len(self.axes) < 4 else 11
        legend = self._figure.legend(
            keys, names, title=title, loc="upper right", fontsize=size, borderaxespad=1
        )
        # The empty corner holds it, as far as the panels' headings leave room.
        if len(self.axes) < 4:
            make_room(self._figure, [legend])

    def finish(self) -> Figure:
        if self._dots:
            dots = np.concatenate(self._dots)
            # Steps of the golden ratio interleave the groups.
            x, y, size, *rgba = dots[np.argsort(np.arange(len(dots)) * 0.6180339887 % 1)].T
            marks = self._canvas.scatter(x, y, size, np.transpose(rgba), linewidths=0, zorder=0)
            marks.set(rasterized=len(dots) > 5000, clip_on=False)
        paths, faces = [fill[0] for fill in self._fills], [fill[1] for fill in self._fills]
        fills = PathCollection(paths, facecolors=faces, linewidths=0, zorder=1)
        self._draw_frames()
        lines, colours, widths = zip(*self._lines, strict=True)
        strokes = LineCollection(lines, colors=colours, linewidths=widths)
        for collection in (fills, strokes, LineCollection(self._marks, **MARKER_STYLE)):
            self._canvas.add_collection(collection, autolim=False).set_clip_on(False)
        return self._figure

    def _origin(self, x: int, y: int) -> Floats:
        return _PITCH * np.array([x, len(self.axes) - 1 - y])

    def _draw_frames(self) -> None:
        ticks = [axis.ticks(5) for axis in self.axes]
        for y in range(len(self.axes)):
            for x in range(y + self._diagonal):
                strokes = [[(0.0, 0.0), (1, 0), (1, 1), (0, 1), (0, 0)]]
                strokes += [[(place, 0), (place, _TICK)] for place in ticks[x][0]]
                strokes += [[(0, place), (_TICK, place)] for place in ticks[y][0] if x < y]
                origin = self._origin(x, y)
                self._lines += [(stroke + origin, palette.INK, 0.6) for stroke in strokes]
        self._write_labels(ticks)

    def _write_labels(self, ticks: list[tuple[Floats, list[str]]]) -> None:
        write, gap = self._canvas.text, 0.04 / self._inches
        longest = max(len(text) for _, texts in ticks for text in texts)
        beyond = (0.12 + _LETTER * longest) / self._inches
        for number, (axis, (places, texts)) in enumerate(zip(self.axes, ticks, strict=True)):
            left, bottom = self._origin(number, number)
            has_column = self._diagonal or number < len(self.axes) - 1
            title = axis.title(int(self._inches / (1.1 * _LETTER)))
            size = 11 if "$" in title and len(title) < 30 else 9
            for place, text in zip(places, texts, strict=True):
                # Labels at the very ends lean inwards, clear of the next panel's.
                place = np.clip(place, gap, 1 - gap)
                slanted = {"rotation": 45, "rotation_mode": "anchor", "fontsize": 7.5}
                if has_column and (place < 0.92 or len(places) < 3 or number == len(self.axes) - 1):
                    write(left + place, -1.5 * gap, text, slanted, ha="right", va="center")
                if number:
                    write(-gap, bottom + place, text, ha="right", va="center", fontsize=7.5)
            if has_column:
                write(left + 0.5, -0.75 * beyond - gap, title, ha="center", va="top", size=size)
            if number:
                upright = {"rotation": 90, "rotation_mode": "anchor"}
                write(-beyond, bottom + 0.5, title, upright, ha="center", va="bottom", size=size)
