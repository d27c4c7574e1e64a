import numpy as np
import pytest

import phystour
from phystour.simulate.planted import SHAPES


def core_and_shell(rng, core_rows=800):
    """Ten columns, and two groups with the same mean that differ in one plane."""
    table = rng.standard_normal((core_rows + 800, 10))
    table[:, :2] *= 0.3
    table[core_rows:, :2] += 2 * np.column_stack(SHAPES["pipe"](800, rng))
    rotation = np.linalg.qr(rng.standard_normal((10, 10)))[0]
    return table @ rotation, np.arange(len(table)) >= core_rows, rotation[:2].T


def test_overlap_tells_a_core_from_a_shell_and_lda_does_not(rng, degrees_between):
    table, groups, truth = core_and_shell(rng)
    [view], [linear] = (phystour.pursue(table, name, groups=groups) for name in ("overlap", "lda"))
    assert degrees_between(view.basis, truth) < 8
    assert view.value > 0.85
    assert view.p_value < 0.01
    assert linear.value < 0.02
    assert linear.p_value > 0.05


def test_a_small_group_survives_the_subsample(rng, degrees_between):
    table, groups, truth = core_and_shell(rng, core_rows=60_000)
    rows = slice(60_100)
    [view] = phystour.pursue(table[rows], "overlap", groups=groups[rows])
    assert degrees_between(view.basis, truth) < 15
    assert view.value > 0.85


@pytest.mark.parametrize("name", ["lda", "pda"])
def test_discriminants_find_the_plane_of_three_means(name, rng, degrees_between):
    groups = np.arange(900) % 3
    table = rng.standard_normal((900, 6))
    table[:, [1, 4]] += 4 * np.eye(3, 2)[groups]
    [view] = phystour.pursue(table, name, groups=groups)
    assert degrees_between(view.basis, np.eye(6)[:, [1, 4]]) < 8
    assert phystour.pursue(table, name, groups=rng.permutation(groups))[0].value < 0.05 < view.value


def test_a_slice_tells_a_hollow_sphere_from_a_full_one(rng):
    hollow = rng.standard_normal((2_000, 5))
    hollow /= np.linalg.norm(hollow, axis=1, keepdims=True)
    full = hollow * rng.random((2_000, 1)) ** (1 / 5)
    [of_hollow], [of_full] = (phystour.pursue(one, "section", effort=0.2) for one in (hollow, full))
    assert of_hollow.value > 0.35
    assert of_full.value < 0.15


def test_a_slice_and_a_group_index_say_what_they_lack(rng):
    xy = rng.standard_normal((50, 2))
    with pytest.raises(phystour.InputError, match="whole table"):
        phystour.score(xy, "section")
    with pytest.raises(phystour.InputError, match="none were given"):
        phystour.score(xy, "overlap")
