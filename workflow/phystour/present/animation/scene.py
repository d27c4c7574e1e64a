"""What an animation and the report's player show alike: the axes, the scale and the opacity."""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.dataset import Groups
from phystour.core.sampling import kish_size
from phystour.prepare.preparation import Preparation
from phystour.present.figures.parts.opacity import opacity
from phystour.projection.statement import term_names
from phystour.projection.tours.geodesic import interpolate

_FRAMES_MEASURED = 12


@dataclass(frozen=True)
class Scene:
    """The rows along the dial's axes: the user's columns, or else principal components.

    Each axis has unit spread, so its length on the dial is its part in the picture.
    """

    names: list[str]
    table: Floats
    weights: Floats
    from_prepared: Floats
    """Times a basis of the prepared table, this gives the same view of `table`."""
    to_columns: Floats
    """Times a basis of `table`, this gives the same view in the user's columns and units."""


def set_scene(preparation: Preparation, values: Floats, weights: Floats) -> Scene:
    transforms = preparation.transforms
    if preparation.reduced:
        names, to_columns = preparation.axes, preparation.matrix
        from_prepared = np.eye(len(names))
    else:
        names = term_names(transforms)
        to_columns, from_prepared = np.eye(len(names)), preparation.matrix
    table = preparation.project(values, to_columns)
    spread = np.sqrt(moments.normalised_weights(weights) @ table**2)
    spread[spread == 0] = 1.0
    return Scene(
        names, table / spread, weights, spread[:, None] * from_prepared, to_columns / spread
    )


def reach(xy: Floats, weights: Floats) -> float:
    """Half the side of a square that holds the rows, without giving way to a few far ones."""
    extent = np.abs(xy).max(axis=1)
    bulk, rim = moments.quantiles(extent, weights, [0.97, 0.9999])
    return 1.06 * float(min(rim, 1.6 * bulk) or extent.max() or 1.0)


def tour_reach(table: Floats, weights: Floats, space: Floats, planes: Floats) -> float:
    """One scale for a whole tour, so that a change of size is the data's and not the camera's."""
    frames = space @ interpolate(planes, _FRAMES_MEASURED)
    return max(reach(table @ frame, weights) for frame in frames)


def dot_opacity(weights: Floats, groups: Groups | None) -> Floats:
    return opacity(weights, groups, np.clip(40 / np.sqrt(kish_size(weights)), 0.15, 0.85))
