"""UMAP (McInnes, Healy and Melville, 2018)."""

import numpy as np
import scranpy

from phystour.core.arrays import Floats
from phystour.embed.neighbours import Neighbours, nearest

_START_EXTENT = 10


def umap(
    neighbours: Neighbours, start: Floats, count: int, min_dist: float, epochs: int, seed: int
) -> Floats:
    """A start from the principal components keeps the layout (Kobak and Linderman, 2021)."""
    return scranpy.run_umap(
        nearest(neighbours, count),
        initialize_method="none",
        initial_coordinates=np.ascontiguousarray(start * _START_EXTENT / np.abs(start).max()),
        min_dist=min_dist,
        num_epochs=epochs,
        optimize_seed=seed,
    )
