"""Planted structure is found. benchmarks/recovery.py measures the rates."""

import numpy as np
import pytest

import phystour
from phystour.simulate.planted import SHAPES, planted


@pytest.mark.parametrize(
    ("index", "shape", "columns"),
    [
        *(("entropy", shape, 6) for shape in SHAPES),
        ("entropy", "spiral", 12),
        ("holes", "pipe", 12),
        ("splines", "sine", 8),
        ("dcor", "sine", 8),
        ("tic", "sine", 4),
        ("skinny", "spiral", 5),
    ],
)
def test_a_planted_plane_is_found(index, shape, columns, rng, degrees_between):
    table, truth = planted(shape, 1_000, columns, rng)
    [view] = phystour.pursue(table, index)
    assert degrees_between(view.basis, truth) < 8
    assert view.value == pytest.approx(phystour.score(table @ view.basis, index), abs=1e-3)


def test_noise_gives_a_low_value_and_no_discovery(rng):
    [view] = phystour.pursue(rng.standard_normal((1_000, 6)))
    assert view.value < 0.1
    assert view.p_value > 0.05


def test_the_weights_choose_between_two_structures(rng, degrees_between):
    tables, truths = zip(
        *(planted(shape, 700, 5, rng) for shape in ("spiral", "pipe")), strict=True
    )
    for truth, each in zip(truths, ([1, 1e-4], [1e-4, 1]), strict=True):
        [view] = phystour.pursue(np.vstack(tables), weights=np.repeat(each, 700))
        assert degrees_between(view.basis, truth) < 8


def test_bad_rows_do_not_hide_a_plane(rng, degrees_between):
    table, truth = planted("spiral", 1_000, 6, rng)
    table[:5] = 1e4 * rng.standard_normal((5, 6))
    assert degrees_between(phystour.pursue(table)[0].basis, truth) < 8


def test_a_ring_is_found_among_heavy_tails(rng, degrees_between):
    table = np.column_stack([*SHAPES["pipe"](1_500, rng), rng.standard_t(3, (1_500, 6))])
    rotation = np.linalg.qr(rng.standard_normal((8, 8)))[0]
    assert degrees_between(phystour.pursue(table @ rotation)[0].basis, rotation[:2].T) < 8


def test_a_ring_in_a_fifth_of_many_rows_is_found(rng, degrees_between):
    table = rng.standard_normal((30_000, 8))
    table[:6_000, :2] = np.sqrt(2) * np.column_stack(SHAPES["pipe"](6_000, rng))
    rotation = np.linalg.qr(rng.standard_normal((8, 8)))[0]
    assert degrees_between(phystour.pursue(table @ rotation)[0].basis, rotation[:2].T) < 8


def test_mixed_structures_come_one_after_another(rng, degrees_between):
    pairs = [np.column_stack(SHAPES[shape](1_500, rng)) for shape in ("pipe", "spiral")]
    table = np.hstack([*pairs, rng.standard_normal((1_500, 3))]) @ rng.standard_normal((7, 7))
    views = phystour.pursue(table, views=2)
    for view, pair in zip(views, pairs, strict=True):
        assert degrees_between((table - table.mean(0)) @ view.basis, pair - pair.mean(0)) < 8


def test_a_later_view_keeps_clear_of_columns_that_it_correlates_with(rng):
    angle = rng.uniform(0, 2 * np.pi, 2_000)
    side = np.sign(np.cos(angle) + rng.normal(0, 0.7, 2_000))
    across = side * np.abs(rng.standard_normal(2_000))
    arch = [across, np.abs(across) + rng.normal(0, 0.15, 2_000)]
    table = np.column_stack([np.cos(angle), np.sin(angle), *arch, rng.standard_normal((2_000, 2))])
    views = phystour.pursue(table, views=2)
    used = [np.flatnonzero(np.abs(view.basis).max(axis=1) > 0.1).tolist() for view in views]
    assert sorted(used) == [[0, 1], [2, 3]]


def test_a_curve_through_three_columns_is_shown_once(rng):
    along = rng.uniform(-1, 1, 1_500)
    curve = np.column_stack([along, along**2, np.sin(4 * along)]) + rng.normal(0, 0.01, (1_500, 3))
    first, second = phystour.pursue(np.hstack([curve, rng.standard_normal((1_500, 3))]), views=2)
    assert first.value > 0.8
    assert second.value < 0.1
