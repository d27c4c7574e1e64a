"""Known values, gradients and rotations of the indexes that have no value in R."""

import numpy as np
import pytest

import phystour
from phystour.core import moments
from phystour.projection.indexes.entropy import BANDWIDTH
from phystour.projection.indexes.index import as_batch
from phystour.projection.indexes.registry import get_index
from phystour.simulate.planted import SHAPES


def turned(xy, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return xy @ [[cosine, -sine], [sine, cosine]]


@pytest.mark.parametrize("name", ["entropy", "holes", "cmass", "overlap"])
def test_gradients_match_finite_differences(name, rng):
    weights, groups = rng.uniform(0.2, 3, 300), np.arange(300) // 100
    xy = np.column_stack(SHAPES["spiral"](300, rng))
    xy = (xy - moments.mean(xy, weights)) @ moments.whitening(xy, weights)
    for form in get_index(name).gradients:
        gradients, gradient = form(weights, groups), as_batch(xy)
        [value] = gradients(gradient)
        for move in 1e-5 * rng.standard_normal((3, 300, 2)):
            change = (gradients(as_batch(xy + move)) - gradients(as_batch(xy - move)))[0] / 2
            assert np.sum(gradient[0].T * move) == pytest.approx(change, rel=1e-4, abs=0)
    assert value == pytest.approx(phystour.score(xy, name, weights, groups))


def test_entropy_ignores_rotation_where_splines_does_not(rng):
    views = [np.column_stack(shape(1_000, rng)) for shape in SHAPES.values()]

    def by_angle(index):
        angles = range(0, 90, 7)
        return np.array([[phystour.score(turned(xy, at), index) for at in angles] for xy in views])

    values = by_angle("entropy")
    assert (np.ptp(values, axis=1) < 0.01 * values.min(axis=1)).all()
    assert np.ptp(by_angle("splines"), axis=1).max() > 0.3


def test_entropy_of_a_gaussian_and_of_far_apart_points(rng):
    assert phystour.score(rng.standard_normal((100_000, 2)), "entropy") == pytest.approx(
        0, abs=2e-3
    )
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    four_kernels = np.log((1 + BANDWIDTH**2) / BANDWIDTH**2 / 4)
    assert phystour.score(corners, "entropy") == pytest.approx(four_kernels, abs=0.01)


def test_overlap_of_shifted_gaussians_is_bhattacharyyas(rng):
    groups = np.arange(100_000) % 2
    xy = rng.standard_normal((100_000, 2))
    assert phystour.score(xy, "overlap", groups=groups) < 0.002
    xy[:, 0] += 2 * groups
    # The pooled variance along the shift is 2, and the kernel widens each group in proportion.
    expected = 1 - np.exp(-4 / (8 * (1 + 2 * BANDWIDTH**2)))
    assert phystour.score(xy, "overlap", groups=groups) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", ["entropy", "overlap"])
def test_one_far_row_changes_little(name, rng):
    xy = np.column_stack(SHAPES["pipe"](1_000, rng))
    groups = xy[:, 0] > 0
    value = phystour.score(xy, name, groups=groups)
    xy[0] = -99_999, 0
    assert phystour.score(xy, name, groups=groups) == pytest.approx(value, abs=0.01)
    assert value > 0.8


def test_a_small_far_group_is_no_outlier(rng):
    flag = np.arange(1_000) < 5
    xy = np.column_stack([rng.standard_normal(1_000), flag])
    assert phystour.score(xy, "overlap", groups=flag) == pytest.approx(1)


def test_rounding_does_not_break_the_ties_of_a_grid():
    grid = np.column_stack(np.divmod(np.arange(196.0), 14)) - 6.5
    plane = np.array([[1, 0], [2e-16, 1]])
    assert get_index("splines").at(grid, plane, np.ones(196)) == pytest.approx(0, abs=1e-6)
