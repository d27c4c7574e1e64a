"""splines, dcor, mic and tic beyond the reference views."""

import numpy as np
import pytest

import phystour
from phystour.projection.indexes.dcor import dcor, dcor_gradient
from phystour.projection.indexes.splines import splines, splines_gradient

SMOOTH = [(splines, splines_gradient), (dcor, dcor_gradient)]


@pytest.mark.parametrize(("function", "with_gradient"), SMOOTH)
@pytest.mark.parametrize("rows", [15, 120])
def test_gradients_match_finite_differences(function, with_gradient, rows, reference_views):
    rng, step = np.random.default_rng(0), 1e-7
    for name, (view, _) in reference_views.items():
        xy, weights = view[:rows] * [3, 0.5], rng.uniform(0.2, 2, rows)
        value, gradient = with_gradient(xy, weights)
        assert value == function(xy, weights)
        for direction in rng.standard_normal((3, rows, 2)):
            ahead, behind = (function(xy + side * direction, weights) for side in (step, -step))
            error = (ahead - behind) / (2 * step) - np.sum(gradient * direction)
            assert abs(error) < 1e-3 * np.linalg.norm(gradient), name


@pytest.mark.parametrize("with_gradient", [splines_gradient, dcor_gradient])
def test_copies_share_the_gradient_of_their_row(with_gradient, reference_views):
    xy = reference_views["banana"][0]
    whole = with_gradient(xy, np.ones(400))[1]
    parts = with_gradient(np.vstack([xy, xy, xy + 9]), np.repeat([3.0, 1.0, 0.0], 400))[1]
    np.testing.assert_allclose(parts, np.vstack([0.75 * whole, 0.25 * whole, 0 * whole]), atol=1e-9)


@pytest.mark.parametrize("with_gradient", [splines_gradient, dcor_gradient])
def test_gradients_of_degenerate_views_are_finite(with_gradient):
    steps = np.arange(50.0)
    for x, y in [
        (steps, steps),
        (steps, 0 * steps),
        (0 * steps, 0 * steps),
        (steps % 2, steps % 3),
    ]:
        for rows in (1, 2, 3, 50):
            assert np.isfinite(with_gradient(np.c_[x, y][:rows], np.ones(rows))[1]).all()


def test_weighted_dcor_with_ties_is_its_definition():
    rng = np.random.default_rng(1)
    x, shares = rng.integers(0, 6, 80), rng.dirichlet(np.ones(80))
    xy = np.column_stack([x, rng.poisson((x - 2) ** 2)])

    def centred(column):
        distances = np.abs(column[:, None] - column)
        means = distances @ shares
        return distances - means - means[:, None] + means @ shares

    a, b = centred(xy[:, 0]), centred(xy[:, 1])
    ab, aa, bb = (shares @ product @ shares for product in (a * b, a * a, b * b))
    assert phystour.score(xy, "dcor", shares) == pytest.approx(np.sqrt(ab / np.sqrt(aa * bb)))


def test_splines_follows_a_curve_past_a_far_outlier():
    x, noise = np.random.default_rng(2).standard_normal((2, 1000))
    far = np.r_[1e9, x[1:]]
    assert phystour.score(np.c_[far, x**2], "splines") > 0.95
    assert phystour.score(np.c_[far, noise], "splines") < 0.03


@pytest.mark.parametrize("index", ["mic", "tic"])
def test_information_sees_only_ranks(index, reference_views):
    xy = reference_views["ring_thick"][0]
    assert phystour.score(np.exp(40 * xy), index) == phystour.score(xy, index)


@pytest.mark.parametrize(("index", "least"), [("splines", 0.9), ("mic", 0.8), ("tic", 0.5)])
def test_importance_weights_reveal_a_curve_but_do_not_invent_one(index, least):
    rng = np.random.default_rng(3)
    xy = rng.uniform(-1.5, 1.5, (6000, 2))
    on_curve = np.exp(-0.5 * ((xy[:, 1] - np.cos(3 * xy[:, 0])) / 0.1) ** 2)
    assert phystour.score(xy, index, on_curve) > least
    assert phystour.score(xy, index, rng.permutation(on_curve)) < 0.15
