"""Simulated shapes that show what each kind of plot can and cannot reveal."""

from itertools import product

import numpy as np
import pandas as pd

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.simulate.planted import planted

_SPHERE_DIMENSIONS = 5


def equal_statistics(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Four sets with the means, variances and correlation of Anscombe's (1973) quartet."""
    size = rows // 4
    x, angle = rng.uniform(-1, 1, size), rng.uniform(0, 2 * np.pi, size)
    jitter = rng.normal(0, 0.03, size)
    shapes = {
        "cloud": (x, rng.standard_normal(size)),
        "arch": (x, jitter - x**2),
        "ring": (np.cos(angle), np.sin(angle) + jitter),
        "two lines": (x, np.sign(jitter) + jitter),
    }
    parts = []
    for name, (along, across) in shapes.items():
        plane, triangle = np.linalg.qr(np.column_stack([np.ones(size), along, across]))
        along, across = (plane * np.sign(np.diag(triangle)))[:, 1:].T * np.sqrt(size - 1)
        first = 9 + np.sqrt(11) * along
        parts.append(pd.DataFrame({"x": first, "y": 3 + first / 2 + 1.173 * across, "set": name}))
    return pd.concat(parts, ignore_index=True)


def cube(dimensions: int) -> pd.DataFrame:
    return _named(np.array(list(product([-1.0, 1.0], repeat=dimensions))))


def sphere(rows: int, rng: np.random.Generator, *, hollow: bool) -> pd.DataFrame:
    points = rng.standard_normal((rows, _SPHERE_DIMENSIONS))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return _named(points if hollow else points * rng.random((rows, 1)) ** (1 / _SPHERE_DIMENSIONS))


def hidden_spiral(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """A spiral in a plane that mixes all eight columns, so that no pair of them shows it."""
    return _named(moments.standardise(planted("spiral", rows, 8, rng)[0], np.ones(rows)))


def _named(points: Floats) -> pd.DataFrame:
    return pd.DataFrame(points).rename(columns=lambda number: f"x{number + 1}")
