"""What no index may depend on, and views that none may fail on."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phystour
from phystour.core.names import INDEXES

# These take the view as given, as they do in tourr.
DEPEND_ON_UNITS = {"holes", "cmass", "pda"}

COLUMNS = {
    "gaussian": lambda rng, rows: rng.standard_normal(rows),
    "skewed": lambda rng, rows: rng.lognormal(0, 1.5, rows),
    "three levels": lambda rng, rows: rng.integers(0, 3, rows),
    "thirty levels": lambda rng, rows: rng.integers(0, 30, rows),
    "half zeros": lambda rng, rows: rng.standard_normal(rows).clip(min=0),
}


@st.composite
def weighted_views(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    rows = draw(st.sampled_from([12, 40, 300]))
    x, y = (COLUMNS[draw(st.sampled_from(list(COLUMNS)))](rng, rows) for _ in range(2))
    xy = np.column_stack([x, y + draw(st.sampled_from([0, 1])) * x**2]).astype(float)
    return xy, rng.integers(1, 5, rows), rng.integers(0, 3, rows)


def same(value):
    return pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("index", INDEXES)
@given(view=weighted_views())
def test_a_weight_equals_copies_in_any_order(index, view):
    xy, weights, groups = view
    copies = np.random.default_rng(0).permutation(np.repeat(np.arange(len(xy)), weights))
    weighted = phystour.score(xy, index, weights, groups)
    assert phystour.score(xy[copies], index, groups=groups[copies]) == same(weighted)


@pytest.mark.parametrize("index", INDEXES)
@given(view=weighted_views(), scale=st.sampled_from([1e-66, 1 / 3, 7e200]))
def test_the_scale_of_the_weights_does_not_matter(index, view, scale):
    xy, weights, groups = view
    value = phystour.score(xy, index, weights, groups)
    assert phystour.score(xy, index, scale * weights, groups) == same(value)


@pytest.mark.parametrize("index", [name for name in INDEXES if name not in DEPEND_ON_UNITS])
@given(view=weighted_views(), unit=st.sampled_from([1e-27, 0.3, 1e30]))
def test_units_and_offsets_do_not_matter(index, view, unit):
    xy, weights, groups = view
    value = phystour.score(xy, index, weights, groups)
    assert phystour.score(xy * [unit, 7.1] + [0, 1e4], index, weights, groups) == same(value)


@pytest.mark.parametrize("index", INDEXES)
def test_weights_matter_unless_they_are_negligible(index, reference_views):
    (wave, groups), (cloud, _) = reference_views["wave_thin"], reference_views["gaussian"]
    both, groups_of_both = np.vstack([wave, 2 * cloud]), np.tile(groups, 2)
    alone = phystour.score(wave, index, groups=groups)
    faint = phystour.score(both, index, np.repeat([1, 1e-66], 400), groups_of_both)
    assert faint == same(alone)
    assert phystour.score(both, index, groups=groups_of_both) != same(alone)


STEPS = np.arange(200.0)
AWKWARD = {
    "collinear": np.column_stack([STEPS, 3 - 2 * STEPS]),
    "one constant column": np.column_stack([STEPS, np.ones(200)]),
    "constant": np.ones((200, 2)),
    "gridded": np.column_stack(np.divmod(STEPS, 14)),
    "four corners": np.column_stack([STEPS % 2, STEPS // 100]),
    "one far row": np.column_stack([np.r_[1e15, STEPS[1:]], np.sin(STEPS)]),
    "thirty decades": np.column_stack([10 ** (-0.15 * STEPS), np.sin(STEPS)]),
    **{f"{rows} rows": np.column_stack([STEPS, np.sin(STEPS)])[:rows] for rows in range(1, 6)},
}


@pytest.mark.parametrize("index", INDEXES)
def test_awkward_views_have_finite_values(index):
    for name, xy in AWKWARD.items():
        assert np.isfinite(phystour.score(xy, index, groups=np.arange(len(xy)) % 2)), name


@pytest.mark.parametrize("index", ["splines", "dcor", "mic", "monotonic"])
def test_dependence_is_one_on_a_line_and_zero_on_a_grid(index):
    grid = np.column_stack(np.divmod(np.arange(196.0), 14))
    assert phystour.score(AWKWARD["collinear"], index) == same(1)
    assert phystour.score(grid, index) == same(0)
    assert phystour.score(AWKWARD["one constant column"], index) == same(0)
