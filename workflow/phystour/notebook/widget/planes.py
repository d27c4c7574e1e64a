"""Planes in the user's columns and units ↔ frames along the player's axes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.errors import InputError, unknown_name
from phystour.prepare.preparation import Preparation
from phystour.present.figures.planes import has_one_scale

Plane = dict[str, list[float]]

# The player has single precision, so directions closer than this angle are one to it.
_MIN_ANGLE = 1e-6
# Leaves room for coefficients that were copied with three digits.
_MAX_SHARE_OUTSIDE_COMPONENTS = 5e-3
_MAX_ASPECT = 10


class Planes:
    def __init__(
        self, preparation: Preparation, to_columns: Floats, values: Floats, weights: Floats
    ) -> None:
        """`values` and `weights` are those of the player's rows."""
        self._columns, self._to_columns = preparation.transforms.columns, to_columns
        transformed = preparation.transforms.apply(values)
        self._covariance = moments.covariance(transformed, weights)
        spreads = np.sqrt(np.diag(self._covariance))
        self._spreads = np.where(spreads > 0, spreads, 1.0)[:, None]

    def first_of(self, tours: list[dict[str, Any]]) -> Plane:
        """Where the player starts. Its own tour starts on the first two axes."""
        axes = self._to_columns.shape[1]
        return self.plane(tours[0]["space"] @ tours[0]["planes"][0] if tours else np.eye(axes, 2))

    def plane(self, frame: Floats | list[list[float]]) -> Plane:
        return dict(zip(self._columns, (self._to_columns @ frame).tolist(), strict=True))

    def frame(self, plane: Plane) -> list[list[float]]:
        basis = np.array([plane.get(column, [0.0, 0.0]) for column in self._columns])
        # In standard deviations, so that the columns' units decide nothing.
        wanted, axes = self._spreads * basis, self._spreads * self._to_columns
        lengths = np.linalg.norm(wanted, axis=0)
        if not lengths.all() or np.linalg.matrix_rank(wanted / lengths, _MIN_ANGLE) < 2:
            raise InputError("The two directions of the plane are parallel, or one is zero.")
        frame = np.linalg.lstsq(axes, wanted)[0]
        missed = np.linalg.norm(axes @ frame - wanted, axis=0)
        if (missed > _MAX_SHARE_OUTSIDE_COMPONENTS * lengths).any():
            raise InputError(
                f"The player holds {len(frame)} principal components, and this plane does not lie "
                "among them. Leave out 'prepare: components' to see any plane."
            )
        variances = np.einsum("ik,ij,jk->k", basis, self._covariance, basis)
        sides = np.sqrt(np.maximum(variances, (_MIN_ANGLE * lengths) ** 2))
        stretched = sides.max() > _MAX_ASPECT * sides.min() and not has_one_scale(basis)
        return (frame / (sides if stretched else sides.max())).tolist()

    def checked(self, given: Any) -> Plane:
        """From a mapping, or from a view that has one as its `basis`."""
        if not isinstance(given, Mapping):
            given = getattr(given, "basis", None)
        if not isinstance(given, Mapping):
            raise InputError("A plane is {column: [a, b]}, or a view with such a 'basis'.")
        for column in given:
            if column not in self._columns:
                raise unknown_name("coordinate", str(column), self._columns)
        return {column: _pair(column, pair) for column, pair in given.items()}


def _pair(column: str, given: Any) -> list[float]:
    try:
        pair = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        pair = np.empty(0)
    if pair.shape != (2,) or not np.isfinite(pair).all():
        raise InputError(f"The plane needs two finite numbers for '{column}', not {given!r}.")
    return pair.tolist()
