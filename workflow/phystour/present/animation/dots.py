"""Rows drawn straight into a palette image, which a GIF needs and a video encoder accepts."""

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from phystour.core.arrays import Bools, Floats, Ints
from phystour.present import palette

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
        # Steps of the golden ratio interleave the rows of a table that is sorted by group.
        visible = np.flatnonzero(opacity > 0.004)
        self._order = visible[np.argsort(visible * 0.6180339887 % 1)]
        # Optical depths add where opacities would have to be multiplied.
        depths = -np.log1p(-np.outer(opacity[self._order].clip(max=0.99), cover[cover > 0.2]))
        self._depths = depths.astype(np.float32).ravel()
        self._inks = np.repeat(first_shade(codes[self._order]), len(self._offsets))
        self._summed = np.zeros(size * (size + diameter), np.float32)

    def draw(self, xy: Floats, in_slice: Bools | None = None) -> Pixels:
        """The square from −1 to 1. Rows outside the slice are faint specks."""
        size, room = self._size, self._size - self._diameter + 1
        across = xy[:, 0].take(self._order) * (size / 2) + room / 2
        down = xy[:, 1].take(self._order) * (-size / 2) + room / 2
        inside = (np.minimum(across, down) >= 0) & (np.maximum(across, down) < room)
        # Rows that are not drawn land in a margin below the picture.
        starts = np.where(inside, down.astype(np.intp) * size + across.astype(np.intp), size * size)
        image = np.zeros(len(self._summed), np.uint8)
        if in_slice is not None:
            image[starts] = _OUTSIDE_SLICE
            starts[~in_slice[self._order]] = size * size
        touched = np.column_stack([starts + offset for offset in self._offsets]).ravel()
        np.add.at(self._summed, touched, self._depths)
        shades = SHADES - 0.5 - (SHADES - 1) * np.exp(-self._summed.take(touched))
        image[touched] = self._inks + shades.astype(np.uint8)
        self._summed[touched] = 0
        return image[: size * size].reshape(size, size)
