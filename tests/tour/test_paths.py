from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phystour.projection.tours import paths
from phystour.projection.tours.edges import nearest_pairs
from phystour.projection.tours.geodesic import geodesic, interpolate, principal_angles, random_plane
from phystour.projection.tours.slices import distances_from, thickness_for_share
from phystour.simulate.teaching import cube, sphere


@given(st.integers(0, 2**16), st.integers(3, 12))
def test_a_geodesic_is_orthonormal_steady_and_ends_exactly(seed, dimensions):
    rng = np.random.default_rng(seed)
    first, last = random_plane(dimensions, rng), random_plane(dimensions, rng)
    frames = interpolate(np.array([first, last]), 30)
    assert frames[0] == pytest.approx(first)
    assert geodesic(first, last).at(1) == pytest.approx(last)
    assert frames.swapaxes(1, 2) @ frames == pytest.approx(np.tile(np.eye(2), (30, 1, 1)))
    steps = [np.linalg.norm(principal_angles(*pair)) for pair in pairwise(frames)]
    assert steps == pytest.approx([steps[0]] * 29, abs=1e-6)


def test_halfway_between_two_axes_lies_their_diagonal():
    axes = np.eye(3)
    halfway = geodesic(axes[:, [0, 1]], axes[:, [0, 2]]).at(0.5)
    assert halfway == pytest.approx(np.array([[1, 0], [0, 0.5**0.5], [0, 0.5**0.5]]))


def test_a_tour_that_converges_at_once_still_has_frames():
    plane = random_plane(5, np.random.default_rng(0))
    assert interpolate(plane[None], 4) == pytest.approx(np.array([plane] * 4))


def test_a_grand_tour_follows_its_seed_and_comes_home():
    planes = paths.grand(6, 5, np.random.default_rng(1))
    assert (planes == paths.grand(6, 5, np.random.default_rng(1))).all()
    assert (planes != paths.grand(6, 5, np.random.default_rng(2))).any()
    assert planes[0] == pytest.approx(planes[-1])


def test_a_little_tour_visits_each_pair_by_changing_one_axis():
    pairs = paths.little(4, 6).argmax(axis=1)[:-1]
    assert len({frozenset(pair) for pair in pairs}) == 6
    assert (np.diff(pairs, axis=0) == 0).any(axis=1).all()


def test_a_local_tour_stays_near_its_plane():
    rng = np.random.default_rng(0)
    plane = random_plane(8, rng)
    angles = [np.degrees(principal_angles(plane, one)).max() for one in paths.local(plane, 6, rng)]
    assert 10 < max(angles) <= 20
    assert angles[-1] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("plane", [random_plane(5, np.random.default_rng(0)), np.eye(5)[:, [2, 0]]])
def test_a_radial_tour_takes_one_axis_out_and_back(plane):
    start, without, end = paths.radial(plane, np.eye(5)[2])
    assert np.linalg.norm(start[2]) > 0.1
    assert without[2] == pytest.approx([0, 0])
    assert without.T @ without == pytest.approx(np.eye(2))
    assert (end == start).all()


@pytest.mark.parametrize("hollow", [True, False])
def test_a_slice_tells_a_hollow_sphere_from_a_full_one(hollow):
    rng = np.random.default_rng(0)
    table, plane = sphere(8_000, rng, hollow=hollow).to_numpy(), random_plane(5, rng)
    thickness = thickness_for_share(table, np.ones(8_000), plane[None], 0.08)
    central = np.linalg.norm(table @ plane, axis=1) < 0.7
    assert central.mean() > 0.5
    assert (central[distances_from(table, plane) <= thickness].mean() < 0.01) == hollow


@pytest.mark.parametrize(("dimensions", "edges"), [(3, 12), (4, 32), (7, 448)])
def test_the_nearest_pairs_of_a_cubes_corners_are_its_edges(dimensions, edges):
    assert len(nearest_pairs(cube(dimensions).to_numpy())) == edges
