"""Rows drawn straight into a palette image, which a GIF needs and a video encoder accepts."""

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from phystour import palette
from phystour.arrays import Bools, Floats, Ints

Pixels = NDArray[np.uint8]

# Each ink has this many shades, from white to full strength.
SHADES = 16
_INKS = (palette.INK, *palette.GROUP_COLOURS, palette.MUTED)
_OUTSIDE_SLICE = (len(_INKS) - 1) * SHADES + 4

PALETTE: Pixels = np.concatenate(
    [np.linspace((255, 255, 255), ImageColor.getrgb(ink), SHADES).round() for ink in _INKS]
).astype(np.uint8)


def first_shade(codes: Ints) -> Pixels:
    """Where the shades of each group's colour start in the palette."""
    return (SHADES * (1 + np.minimum(codes, len(palette.GROUP_COLOURS)))).astype(np.uint8)


class Dots:
    """Draws one set of rows again and again; only the pixels that they touch cost time."""

    def __init__(self, size: int, diameter: int, opacity: Floats, codes: Ints) -> None:
        self._size, self._diameter = size, diameter
        down, across = np.indices((diameter, diameter)).reshape(2, -1)
        middle = (diameter - 1) / 2
        cover = np.clip(diameter / 2 + 0.4 - np.hypot(down - middle, across - middle), 0, 1)
        cover = np.where(diameter > 2, cover, 1.0)
        self._offsets = (down * size + across)[cover > 0.2]
        # Optical depths add where opacities would have to be multiplied.
        depths = -np.log1p(-np.outer(opacity.clip(max=0.99), cover[cover > 0.2]))
        self._depths = depths.astype(np.float32)
        self._inks = first_shade(codes)
        self._summed = np.zeros(size * size, np.float32)
        # Steps of the golden ratio interleave the rows of a table that is sorted by group.
        visible = np.flatnonzero(opacity > 0.004)
        self._order = visible[np.argsort(visible * 0.6180339887 % 1)]

    def draw(self, xy: Floats, in_slice: Bools | None = None) -> Pixels:
        """The square from −1 to 1. Rows outside the slice are faint specks."""
        size, rows = self._size, self._order
        corner = (xy[rows] * (size / 2, -size / 2) + (size - self._diameter + 1) / 2).T
        inside = (corner.min(axis=0) >= 0) & (corner.max(axis=0) < size - self._diameter + 1)
        across, down = corner[:, inside].astype(np.int64)
        rows, starts = rows[inside], down * size + across
        image = np.zeros(size * size, np.uint8)
        if in_slice is not None:
            image[starts] = _OUTSIDE_SLICE
            rows, starts = rows[in_slice[rows]], starts[in_slice[rows]]
        touched = (starts[:, None] + self._offsets).ravel()
        np.add.at(self._summed, touched, self._depths[rows].ravel())
        shades = (SHADES - 0.5 - (SHADES - 1) * np.exp(-self._summed[touched])).astype(np.uint8)
        image[touched] = np.repeat(self._inks[rows], len(self._offsets)) + shades
        self._summed[touched] = 0
        return image.reshape(size, size)
