"""The planes that a config names → bases of the dataset's columns."""

import numpy as np

from phystour.arrays import Floats
from phystour.errors import InputError, unknown_name
from phystour.prepare.preparation import Preparation
from phystour.settings.tours import Plane
from phystour.steps.job import Job
from phystour.steps.results import Results
from phystour.storage import write_result


def run(job: Job, planes: dict[str, Plane]) -> None:
    preparation = Results(job).preparation
    bases = {name: _basis(preparation, name, plane) for name, plane in planes.items()}
    write_result(job.folder / "planes.json", bases)


def _basis(preparation: Preparation, name: str, plane: Plane) -> Floats:
    columns = preparation.transforms.columns
    for column in plane.keys() - columns:
        raise unknown_name(f"coordinate in the plane '{name}':", column, columns)
    basis = np.array([plane.get(column, (0.0, 0.0)) for column in columns])
    if np.linalg.matrix_rank(basis / np.abs(basis).max(axis=1, keepdims=True).clip(min=1e-300)) < 2:
        raise InputError(f"The two directions of the plane '{name}' are parallel, or one is zero.")
    return basis
