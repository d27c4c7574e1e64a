"""The panel beside an animation's plot: title, axes dial, legend and the index so far."""

from functools import cache
from importlib.metadata import distribution

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from phystour.core.arrays import Floats
from phystour.core.dataset import Groups
from phystour.present import palette
from phystour.present.animation.dots import SHADES, Pixels, first_shade

_FULL = SHADES - 1
_MAX_AXES_DRAWN = 12
_MAX_AXES_NAMED = 6
_SHORTEST_AXIS_NAMED = 0.2
_TITLE_LINES = 2
_LETTERS_THAT_FIT = 8


@cache
def _font(height: int) -> ImageFont.FreeTypeFont:
    """The figures' font, which has Greek letters, without the second that importing them takes."""
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    return ImageFont.truetype(str(path), height)


@cache
def _lettering(text: str, height: int, max_width: int) -> Pixels:
    """One line of text in shades of ink, cut short where it is too wide."""
    font, text = _font(height), " ".join(text.split())[:100]
    while len(text) > 2 and font.getlength(text) > max_width:
        text = text[:-2] + "…"
    image = Image.new("L", (min(int(font.getlength(text)) + 1, max_width), round(1.25 * height)))
    ImageDraw.Draw(image).text((0, 0), text, fill=_FULL, font=font)
    return np.asarray(image)


def _paste(target: Pixels, patch: Pixels, left: int, top: int) -> None:
    target[top : top + patch.shape[0], left : left + patch.shape[1]] = patch


def _from_where_it_differs(name: str, names: list[str]) -> str:
    """Names with a long common start would all be cut to that start."""
    others = tuple(other for other in names if other != name)
    starts = (name[:length] for length in range(len(name), -1, -1))
    shared = next((len(start) for start in starts if any(o.startswith(start) for o in others)), 0)
    return name if shared < _LETTERS_THAT_FIT else f"…{name[shared - 3 :]}"


class Dial:
    """Each axis is a line whose direction and length are its part in the picture."""

    def __init__(self, side: int, names: list[str], text_height: int) -> None:
        self._side, self._radius = side, 0.38 * side
        self._names = [_from_where_it_differs(name, names) for name in names]
        self._text_height = text_height
        # Drawn at twice the size and reduced, for smooth lines.
        self._ring = Image.new("L", (2 * side, 2 * side))
        ImageDraw.Draw(self._ring).circle((side, side), 2 * self._radius, outline=4, width=2)

    def draw(self, frame: Floats) -> Pixels:
        axes = frame * (1, -1) / np.linalg.norm(frame, 2)
        lengths = np.hypot(*axes.T)
        longest = np.argsort(-lengths, kind="stable")[:_MAX_AXES_DRAWN]
        tips = self._side / 2 + self._radius * axes
        large = self._ring.copy()
        pen = ImageDraw.Draw(large)
        for axis in longest[::-1]:
            shade = _FULL if lengths[axis] >= _SHORTEST_AXIS_NAMED else _FULL // 2
            pen.line([self._side, self._side, *(2 * tips[axis]).tolist()], fill=shade, width=2)
        image = np.array(large.reduce(2))
        outwards = axes / np.abs(axes).max(axis=1, keepdims=True).clip(min=_SHORTEST_AXIS_NAMED / 2)
        taken = np.zeros(image.shape, bool)
        for axis in longest[:_MAX_AXES_NAMED]:
            if lengths[axis] < _SHORTEST_AXIS_NAMED:
                break
            name = _lettering(self._names[axis], self._text_height, int(0.6 * self._side))
            height, width = name.shape
            left, top = map(
                self._start, name.shape[::-1], axes[axis].tolist(), outwards[axis].tolist()
            )
            place = np.s_[top : top + height, left : left + width]
            if not taken[place].any():
                image[place], taken[place] = name, True
        return image

    def _start(self, extent: int, tip: float, outwards: float) -> int:
        """Of a name along one side: just beyond its tip, and within the dial."""
        centre = self._side / 2 + self._radius * tip + (extent / 2 + 2) * outwards
        return int(min(max(centre - extent / 2, 0), self._side - extent))


class Panel:
    def __init__(
        self,
        height: int,
        names: list[str],
        title: str,
        groups: Groups | None,
        index: str | None,
        index_values: list[float],
    ) -> None:
        self.width = 2 * round(0.24 * height)
        self._text = max(9, round(height / 36))
        self._line, self._margin = round(1.45 * self._text), self._text // 2
        self._inner = self.width - 2 * self._margin
        self._still = np.zeros((height, self.width), np.uint8)
        self._still[:, 0] = 2
        self._dial = Dial(self._inner, names, self._text)
        self._dial_top = self._write_title(title)
        self._trace = np.empty((2, 0), np.int64)
        bottom = height - self._margin
        if index is not None and len(index_values) > 1:
            bottom = self._draw_trace(index, index_values, bottom)
        if groups is not None:
            self._write_legend(groups, self._dial_top + self._inner, bottom)

    def draw(self, frame: Floats, fraction: float) -> Pixels:
        image = self._still.copy()
        _paste(image, self._dial.draw(frame), self._margin, self._dial_top)
        down, across = self._trace[:, : round(fraction * self._trace.shape[1])]
        image[down, across] = image[down + 1, across] = _FULL
        return image

    def _write(self, text: str, top: int, indent: int = 0) -> None:
        letters = _lettering(text, self._text, self._inner - indent)
        _paste(self._still, letters, self._margin + indent, top)

    def _write_title(self, title: str) -> int:
        lines = [""]
        for word in title.split():
            too_wide = _font(self._text).getlength(f"{lines[-1]} {word}") > self._inner
            if too_wide and lines[-1] and len(lines) < _TITLE_LINES:
                lines.append("")
            lines[-1] += f" {word}"
        for number, line in enumerate(lines):
            self._write(line, self._margin + number * self._line)
        return self._margin + len(lines) * self._line

    def _draw_trace(self, index: str, values: list[float], bottom: int) -> int:
        height, steps = 2 * self._line, np.linspace(0, 1, 8 * self._inner)
        curve = np.interp(steps, np.linspace(0, 1, len(values)), np.nan_to_num(values))
        rise = (curve - curve.min()) / (np.ptp(curve) or 1.0)
        trace = [bottom - 2 - rise * (height - 2), self._margin + steps * (self._inner - 1)]
        self._trace = np.array(trace).astype(np.int64)
        self._still[tuple(self._trace)] = 5
        top = bottom - height - self._line
        self._write(f"{index} index", top)
        return top

    def _write_legend(self, groups: Groups, top: int, bottom: int) -> None:
        room = (bottom - top) // self._line
        listed = min(len(groups.names), len(palette.GROUP_COLOURS), room)
        if listed < len(groups.names) and room:
            listed = min(listed, room - 1)
            self._write(f"and {len(groups.names) - listed} more", top + listed * self._line)
        for code, ink in enumerate(first_shade(np.arange(listed))):
            swatch = np.full((self._text - 2, self._text - 2), ink + _FULL, np.uint8)
            _paste(self._still, swatch, self._margin, top + code * self._line + 2)
            self._write(groups.names[code], top + code * self._line, indent=self._text + 3)
