"""What the search, the polish and the pruning promise, whatever they find."""

import numpy as np
import pytest

import phystour
from phystour.projection.indexes.registry import get_index
from phystour.projection.search.ascent import ascend
from phystour.projection.search.polish import polish
from phystour.projection.search.proposals import random_frames
from phystour.projection.search.pruning import prune
from phystour.projection.search.sample import Sample
from phystour.projection.search.search import search
from phystour.projection.tours.geodesic import orthonormalise, principal_angles
from phystour.simulate.planted import SHAPES, planted


def unweighted(table):
    return Sample(table, np.ones(len(table)), None)


def test_the_ascent_finds_the_leading_eigenvectors(rng):
    variances = np.array([9, 7, 4, 3, 2, 1.0])

    def surface(frames):
        return np.sum(frames**2 * variances, axis=(1, 2)), 2 * frames * variances

    paths, values = ascend(surface, random_frames(5, 6, rng), 60, 1e-7, spins=False)
    assert values == pytest.approx(16)
    assert paths[:, -1, :, 2:] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("name", ["entropy", "splines", "convex"])
def test_the_seed_decides_the_result_and_the_threads_do_not(name, rng):
    problem = unweighted(rng.standard_normal((200, 5))), get_index(name)

    def planes(**options):
        found = search(*problem, views=2, effort=0.3, **options)
        return np.concatenate([optimum.trace.planes for optimum in found])

    assert np.array_equal(planes(threads=1), planes(threads=3))
    assert not np.array_equal(planes(), planes(seed=1))


@pytest.mark.parametrize("name", ["entropy", "dcor", "convex"])
def test_the_trace_improves_and_ends_on_the_view(name, rng):
    table, index = planted("sine", 300, 4, rng)[0], get_index(name)
    [optimum] = search(unweighted(table), index)
    trace = optimum.trace
    assert len(trace.planes) > 1
    assert np.array_equal(trace.planes[-1], optimum.plane)
    assert (index.sign * np.diff(trace.values) > 0).all()
    scores = [phystour.score(table @ plane, name) for plane in trace.planes]
    assert trace.values == pytest.approx(scores, abs=1e-3)
    assert optimum.plane.T @ optimum.plane == pytest.approx(np.eye(2))


def test_a_search_ends_early_on_a_ring_and_goes_on_in_noise(rng):
    ring, noise = (
        search(unweighted(table), get_index("entropy"))[0].trace
        for table in (planted("pipe", 400, 8, rng)[0], rng.standard_normal((400, 8)))
    )
    assert ring.starts < noise.starts / 3
    assert 0 < noise.agreeing / noise.starts < ring.agreeing / ring.starts <= 1


def test_the_polish_reaches_the_top_and_stays_there(rng, degrees_between):
    table, truth = planted("pipe", 600, 6, rng)
    problem = unweighted(table), get_index("entropy")
    start = orthonormalise(truth + 0.15 * rng.standard_normal((6, 2)))
    top = polish(*problem, start, [], rng)[-1]
    assert degrees_between(top, truth) < 1 < 10 < degrees_between(start, truth)
    assert degrees_between(polish(*problem, top, [], rng)[-1], top) < 0.1


def test_pruning_drops_idle_columns_and_keeps_a_small_one_that_matters(rng):
    table = rng.standard_normal((2_000, 6))
    x, y = SHAPES["sine"](2_000, rng)
    table[:, 0], table[:, 1] = x, y - 0.1 * table[:, 2]
    plane = np.eye(6, 2) + 1e-3 * rng.standard_normal((6, 2))
    plane[2, 1] += 0.1
    problem = unweighted(table), get_index("entropy")
    pruned = prune(*problem, orthonormalise(plane), np.eye(6))
    assert np.flatnonzero(np.abs(pruned).max(axis=1) > 1e-12).tolist() == [0, 1, 2]


def awkward_tables():
    rng = np.random.default_rng(0)
    three = rng.standard_normal((60, 3))
    return {
        "two columns": three[:, :2],
        "three columns": three,
        "25 rows": rng.standard_normal((25, 5)),
        "more columns than rows": rng.standard_normal((8, 20)),
        "three rows": three[:3],
        "a grid": np.indices((4, 3, 3)).reshape(3, -1).T,
        "copied and constant columns": np.column_stack([three, three[:, 0], np.ones(60)]),
        "rare flags": np.eye(100)[:, :4],
    }


@pytest.mark.parametrize("name", ["entropy", "cmass", "pda", "overlap", "splines", "stringy"])
def test_awkward_tables_with_a_group_of_one_row_give_views(name):
    for case, table in awkward_tables().items():
        groups = np.r_[2, np.arange(1, len(table)) % 2]
        views = phystour.pursue(table, name, groups=groups, views=2, effort=0.1)
        assert 1 <= len(views) <= max(1, table.shape[1] // 2), case
        for view in views:
            assert np.isfinite(view.value), case
            assert np.linalg.matrix_rank(table @ view.basis) == 2, case


def test_a_large_table_is_polished_on_every_row():
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=300_000)
    table = rng.normal(size=(300_000, 3)) + np.array([[0, 0, 0], [1, 1, 1], [1, -1, 2]])[groups]
    [view] = phystour.pursue(table, "lda", groups=groups)
    best = get_index("lda").solve(table, np.ones(300_000), groups)
    assert principal_angles(view.basis, best).max() < 1e-6
