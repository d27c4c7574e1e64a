"""Planted views get their names and parts, and views of no simple shape get none."""

import numpy as np
import pytest

import shapes as planted
from phystour.projection.shapes.naming import name_shape

KINDS = [(truth, kind) for truth, kinds in planted.PLANTED.items() for kind in kinds]


def named(points, weights=None, **options):
    weights = np.ones(len(points)) if weights is None else weights
    return name_shape(points, weights, np.random.default_rng(0), **options)


def name_of(points, weights=None, **options):
    shape = named(points, weights, **options)
    return shape.found.name if shape else "other"


# The benchmark counts how often a ring with a bar through it passes for one curve.
@pytest.mark.parametrize(("truth", "kind"), [one for one in KINDS if one[1] != "ring_and_bar"])
def test_a_planted_view_is_named(truth, kind):
    points = planted.PLANTED[truth][kind](np.random.default_rng(1), 1_200)
    assert name_of(points @ [[3e-9, 1e4], [-1e-9, 2e4]] + [0, 1e9]) == truth


def test_weights_decide_the_shape():
    points = np.random.default_rng(0).standard_normal((6_000, 2))
    on_a_ring = np.exp(-0.5 * ((np.hypot(*points.T) - 1.2) / 0.1) ** 2)
    assert name_of(points, on_a_ring) == "ring"
    assert name_of(points) == "other"


def test_few_independent_rows_or_one_line_get_no_name():
    points = planted.ring(np.random.default_rng(0), 1_000)
    assert name_of(points, effective_rows=30) == "other"
    assert name_of(points[:, [0, 0]]) == "other"


@pytest.mark.parametrize("count", [3, 5])
def test_each_ray_gets_its_own_rows(count):
    rng = np.random.default_rng(count)
    ray, radius = rng.integers(count, size=1_500), rng.uniform(0, 3, 1_500)
    points = rng.normal(planted.polar(radius, 2 * np.pi * ray / count), 0.05)
    parts = named(points).part_of(points)
    pairs = set(zip(ray[radius > 0.6], parts[radius > 0.6], strict=True))
    assert len({pair for pair in pairs if pair[1]}) == parts.max() == count
    assert np.mean(parts[radius > 0.6] > 0) > 0.98


def test_stray_rows_add_no_stripes():
    rng = np.random.default_rng(0)
    stripe = rng.integers(6, size=1_500)
    points = np.column_stack([rng.normal(stripe, 0.1), rng.standard_normal(1_500)])
    points[:15] = rng.normal(2.5, 5, (15, 2))
    shape = named(points)
    assert (shape.found.name, len(shape.lines)) == ("stripes", 6)
    assert abs(np.corrcoef(shape.part_of(points)[15:], stripe[15:])[0, 1]) > 0.98


def test_a_faint_stream_is_traced_and_its_rows_are_listed():
    rng = np.random.default_rng(0)
    points, along = rng.standard_normal((20_000, 2)), rng.uniform(-1.5, 1.5, 600)
    assert name_of(points) == "other"
    points[:600] = rng.normal(np.column_stack([along, 0.6 * along**2 - 0.3]), 0.02)
    shape = named(points)
    assert (shape.found.name, shape.found.share) == ("curve", pytest.approx(0.03, abs=0.006))
    members = shape.part_of(points) > 0
    assert members[:600].mean() > 0.85
    assert members[600:].mean() < 0.05
