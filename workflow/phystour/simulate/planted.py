"""Simulated tables that hide one structured plane among noise (after Laa and Cook, 2020)."""

from collections.abc import Callable

import numpy as np

from phystour.core.arrays import Floats

Shape = Callable[[int, np.random.Generator], tuple[Floats, Floats]]


def _pipe(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    angle, radius = rng.uniform(0, 2 * np.pi, rows), np.sqrt(rng.uniform(0.9, 1.1, rows))
    return radius * np.cos(angle), radius * np.sin(angle)


def _sine(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x = rng.standard_normal(rows)
    return x, np.sin(x) + rng.normal(0, 0.01, rows)


def _spiral(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    angle = np.abs(rng.normal(0, 2 * np.pi, rows))
    radius = 0.1 + 0.1 * angle
    return radius * np.cos(angle), radius * np.sin(angle)


def _wave(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x = rng.uniform(-1, 1, rows)
    return x, np.sin(3 * np.pi * x) + rng.normal(0, 0.1, rows)


def _cross(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x = rng.standard_normal(rows)
    return x, x * rng.choice([-1, 1], rows) + rng.normal(0, 0.1, rows)


def _clusters(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    angle = 2 * np.pi * rng.integers(5, size=rows) / 5
    return rng.normal(np.cos(angle), 0.2), rng.normal(np.sin(angle), 0.2)


def _lattice(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x, y = rng.normal(rng.integers(3, size=(2, rows)), 0.15)
    return x, y


def _parabola(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x = rng.standard_normal(rows)
    return x, x**2 + rng.normal(0, 0.3, rows)


def _eight(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    angle = rng.uniform(0, 2 * np.pi, rows)
    return rng.normal(np.sin(angle), 0.05), rng.normal(np.sin(2 * angle), 0.05)


def _moons(rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    angle, side = rng.uniform(0, np.pi, rows), rng.choice([-1, 1], rows)
    x, y = side * (np.cos(angle) - 0.5), side * (np.sin(angle) - 0.25)
    return rng.normal(x, 0.08), rng.normal(y, 0.08)


SHAPES: dict[str, Shape] = {
    "pipe": _pipe,
    "sine": _sine,
    "spiral": _spiral,
    "wave": _wave,
    "cross": _cross,
    "clusters": _clusters,
    "lattice": _lattice,
    "parabola": _parabola,
    "eight": _eight,
    "moons": _moons,
}


Planted = tuple[Floats, Floats]
"""A table, and the orthonormal basis of its structured plane."""


def planted(shape: str, rows: int, columns: int, rng: np.random.Generator) -> Planted:
    """The shape and its noise are standardised, and rotated at random."""
    size = (rows, columns - 2)
    noise = rng.uniform(-1, 1, size) if shape == "pipe" else rng.standard_normal(size)
    table = np.column_stack([*SHAPES[shape](rows, rng), noise])
    return _rotated((table - table.mean(axis=0)) / table.std(axis=0), rng)


def beside_margins(shape: str, rows: int, columns: int, rng: np.random.Generator) -> Planted:
    """The shape lies in six mixed columns. The others are fluxes, flags and counts, in turn."""
    table, truth = planted(shape, rows, 6, rng)
    draws = (
        lambda: rng.lognormal(0, 2, rows),
        lambda: rng.random(rows) < 0.3,
        lambda: rng.poisson(1, rows),
    )
    others = [draws[number % 3]() for number in range(columns - 6)]
    return np.column_stack([table, *others]), np.vstack([truth, np.zeros((columns - 6, 2))])


def in_a_pair(shape: str, rows: int, columns: int, rng: np.random.Generator) -> Planted:
    """The shape lies in two plain columns."""
    table, pair = rng.standard_normal((rows, columns)), rng.choice(columns, 2, replace=False)
    table[:, pair] = np.column_stack(SHAPES[shape](rows, rng))
    return table, np.eye(columns)[:, pair]


def stream(share: float, rows: int, columns: int, rng: np.random.Generator) -> Planted:
    """A thin arc holds a share of the rows of a Gaussian cloud."""
    table, along = rng.standard_normal((rows, columns)), rng.uniform(-1.5, 1.5, int(share * rows))
    table[: len(along), :2] = rng.normal(np.column_stack([along, 0.6 * along**2 - 0.3]), 0.02)
    return _rotated(rng.permutation(table), rng)


def _rotated(table: Floats, rng: np.random.Generator) -> Planted:
    rotation, triangle = np.linalg.qr(rng.standard_normal((table.shape[1],) * 2))
    rotation *= np.sign(np.diag(triangle))
    return table @ rotation, rotation[:2].T
