"""Monte Carlo errors of a regression's coefficients."""

from itertools import pairwise

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.core.sampling import kish_size
from phystour.relations.table import Table

_REPLICATES = 400


def standard_errors(table: Table, design: Floats, residual: Floats, count: int) -> Floats:
    """Of the first `count` coefficients, by a Bayesian bootstrap (Rubin, 1981) of whole blocks
    (Carlstein, 1986)."""
    order = np.argsort(table.blocks, kind="stable")
    weighted = (np.column_stack([design, residual]) * np.sqrt(table.shares)[:, None])[order]
    edges = np.append(0, np.cumsum(np.bincount(table.blocks))).tolist()
    products = np.array([weighted[a:b, :-1].T @ weighted[a:b] for a, b in pairwise(edges)])
    rng = np.random.default_rng(table.seed)
    replicates = np.tensordot(rng.exponential(size=(_REPLICATES, len(products))), products, axes=1)
    ridge = 1e-14 * np.eye(design.shape[1])
    shifts = np.linalg.solve(replicates[..., :-1] + ridge, replicates[..., -1:])[:, :count, 0]
    # With few blocks the spread comes out too small, and is itself uncertain.
    independent = kish_size(moments.totals(table.blocks, table.shares))
    correction = independent / max(independent - 2 * count - 4, 1)
    return shifts.std(axis=0) * np.sqrt(max(correction, 1)) * table.error_scale
