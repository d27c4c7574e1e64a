"""Simulated tables whose first two columns hold a shape, and whose others are Gaussian noise.

They are whitened, as the search's table is, so that no index is credited for a mere correlation.
"""

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.indexes.index import Index
from phystour.projection.indexes.section import SHARE_IN_SLICE
from phystour.projection.rating.results import Family
from phystour.projection.tours.geodesic import orthonormalise
from phystour.simulate.planted import SHAPES

COLUMNS = 6
_GROUPS = 3
_GROUP_SHAPES = ("shifted", "crossed", "nested", "woven")


def _group_shape(shape: str, groups: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x, y = rng.standard_normal((2, len(groups)))
    angle = np.pi * groups / _GROUPS
    if shape == "shifted":
        return x + 2 * np.cos(2 * angle), y + 2 * np.sin(2 * angle)
    if shape == "crossed":
        cosine, sine = np.cos(angle), np.sin(angle)
        return x * cosine + 0.15 * y * sine, x * sine - 0.15 * y * cosine
    if shape == "nested":
        stretch = 0.2 + groups / np.hypot(x, y)
        return stretch * x, stretch * y
    # Each group has every third stripe.
    return _GROUPS * np.rint((3 * x - groups) / _GROUPS) + groups + rng.normal(0, 0.2, len(x)), y


def family_of(index: Index) -> Family:
    return "slices" if index.of_table else "groups" if index.needs_groups else "shapes"


def shapes_of(family: Family) -> list[str]:
    return list(_GROUP_SHAPES if family == "groups" else SHAPES)


def groups_of(family: Family, rows: int) -> Ints | None:
    return np.arange(rows) % _GROUPS if family == "groups" else None


def noise_table(rows: int, rng: np.random.Generator) -> Floats:
    return _whitened(rng.standard_normal((rows, COLUMNS)))


def shape_table(family: Family, shape: str, rows: int, rng: np.random.Generator) -> Floats:
    table = rng.standard_normal((rows, COLUMNS))
    if (groups := groups_of(family, rows)) is not None:
        table[:, 0], table[:, 1] = _group_shape(shape, groups, rng)
    else:
        shaped = shaped_rows(family, table)
        table[shaped, :2] = _whitened(np.column_stack(SHAPES[shape](len(shaped), rng)))
    return _whitened(table)


def shaped_rows(family: Family, table: Floats) -> Ints:
    """For slices, only the rows nearest to the structured plane take part in the shape."""
    if family != "slices":
        return np.arange(len(table))
    return np.argsort(np.linalg.norm(table[:, 2:], axis=1))[: round(SHARE_IN_SLICE * len(table))]


def plane_at(tilt: float, turn: float) -> Floats:
    """In degrees: both axes tilt from the shape to the noise, and the picture turns."""
    tilt, turn = np.radians([tilt, turn])
    plane = np.cos(tilt) * np.eye(COLUMNS, 2) + np.sin(tilt) * np.eye(COLUMNS, 2, -2)
    return plane @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])


def _whitened(table: Floats) -> Floats:
    """The first column keeps its direction, so a function of it stays one."""
    return orthonormalise(table - table.mean(axis=0)) * np.sqrt(len(table))
