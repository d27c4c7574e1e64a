"""The planes that a config names → bases of the dataset's columns."""

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.errors import InputError, unknown_name
from phystour.prepare.preparation import Preparation
from phystour.settings.tours import Plane


def state_planes(preparation: Preparation, settings: dict[str, Plane]) -> dict[str, Floats]:
    return {name: _basis(preparation, name, plane) for name, plane in settings.items()}


def _basis(preparation: Preparation, name: str, plane: Plane) -> Floats:
    columns = preparation.transforms.columns
    for column in plane.keys() - columns:
        raise unknown_name(f"coordinate in the plane '{name}':", column, columns)
    basis = np.array([plane.get(column, (0.0, 0.0)) for column in columns])
    if np.linalg.matrix_rank(basis / np.abs(basis).max(axis=1, keepdims=True).clip(min=1e-300)) < 2:
        raise InputError(f"The two directions of the plane '{name}' are parallel, or one is zero.")
    return basis
