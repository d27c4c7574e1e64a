import numpy as np
import pytest
from scipy.spatial import ConvexHull, Delaunay

import phystour
from phystour.projection.indexes.scagnostics.alpha_shape import OUTSIDE, triangulate
from phystour.projection.indexes.scagnostics.hexagons import LATTICE


def triangles(points):
    origins, successors = triangulate(points.T.copy())
    inner = np.flatnonzero(successors != OUTSIDE)
    corners = origins[[inner, successors[inner], successors[successors[inner]]]].T
    return np.unique(np.sort(corners, axis=1), axis=0)


@pytest.mark.parametrize("count", [3, 10, 250])
def test_the_triangulation_is_scipys(count):
    points = np.unique(np.random.default_rng(count).integers(0, LATTICE, (count, 2)), axis=0)
    expected = np.unique(np.sort(Delaunay(points).simplices, axis=1), axis=0)
    np.testing.assert_array_equal(triangles(points), expected)


def test_triangles_tile_the_hull_of_collinear_and_cocircular_points():
    points = np.unique(np.random.default_rng(0).integers(0, 17, (200, 2)), axis=0) * (LATTICE // 16)
    corners = points[triangles(points)]
    areas = np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) / 2
    assert areas.min() > 1
    assert areas.sum() == pytest.approx(ConvexHull(points).volume)


def test_a_grid_is_solid_and_has_no_outliers_until_one_is_added():
    grid = np.column_stack(np.divmod(np.arange(196.0), 14))
    assert phystour.score(grid, "skinny") == pytest.approx(1 - np.sqrt(np.pi) / 2, abs=1e-3)
    assert phystour.score(grid, "convex") > 0.95
    assert phystour.score(grid, "outlying") == 0
    assert phystour.score(np.vstack([grid, [20, 20]]), "outlying") > 0.04


@pytest.mark.parametrize("index", ["skinny", "stringy", "monotonic"])
def test_a_line_is_the_extreme(index):
    line = np.column_stack([np.linspace(0, 1, 100), np.linspace(5, -2, 100)])
    assert phystour.score(line, index) == pytest.approx(1)


def test_importance_weights_draw_the_shape_they_select():
    rng = np.random.default_rng(1)
    xy = rng.uniform(-1.5, 1.5, (8000, 2))
    on_ring = np.exp(-0.5 * ((np.hypot(*xy.T) - 1) / 0.03) ** 2)
    assert phystour.score(xy, "convex", on_ring) < 0.25
    assert phystour.score(xy, "convex", rng.permutation(on_ring)) > 0.55
