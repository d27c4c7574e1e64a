"""Periodic columns are cut open, and a band that winds around one falls into pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from phystour.arrays import Bools, Floats, Ints
from phystour.prepare.preparation import Preparation

# A component reaches a cut if this many rows lie within this share of the period.
_FEWEST_ROWS, _NEAR = 3, 0.05


@dataclass(frozen=True)
class Seam:
    phases: Floats
    """Each row's place in the period, from 0 to 1."""
    turn: Floats
    """What one whole period adds to a row's scores."""

    def take(self, rows: Bools) -> "Seam":
        return Seam(self.phases[rows], self.turn)


def seams_of(preparation: Preparation, transformed: Floats, components: int) -> list[Seam]:
    transforms = preparation.transforms
    return [
        Seam((column - cut.start) / cut.period, cut.period * loadings[:components])
        for name, column, loadings in zip(
            transforms.columns, transformed.T, preparation.pca.matrix, strict=True
        )
        # Among unit rows a turn is no shift.
        if (cut := transforms.cuts.get(name)) and transforms.unit_rows is None
    ]


def facing_pairs(
    seams: Sequence[Seam], rows: Floats, components: Ints
) -> Iterator[tuple[int, int, Floats]]:
    """Components on the two sides of a cut, and the shift that lays the second after the first.

    `rows` is what each row is worth in effective rows.
    """
    for seam in seams:
        before, after = (
            np.flatnonzero(np.bincount(components, rows * near) >= _FEWEST_ROWS).tolist()
            for near in (seam.phases > 1 - _NEAR, seam.phases < _NEAR)
        )
        yield from ((*pair, seam.turn) for pair in product(before, after) if pair[0] != pair[1])
