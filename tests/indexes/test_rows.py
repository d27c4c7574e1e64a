"""Merging, sorting and quantiles, against NumPy."""

import numpy as np
import pytest

from phystour.core.sampling import kish_size
from phystour.projection.indexes.distinct import distinct
from phystour.projection.indexes.ranked import even_quantiles, sorted_rows

COLUMNS = {
    "gaussian": lambda rng, rows: rng.standard_normal(rows),
    "heavy tails": lambda rng, rows: rng.standard_cauchy(rows),
    "one far row": lambda rng, rows: np.r_[1e6, rng.random(rows - 1)],
    "far clumps": lambda rng, rows: rng.normal(100 * (np.arange(rows) % 9), 1e-3),
}


def test_the_effective_size_is_kishs_except_for_piles_of_ties():
    rng = np.random.default_rng(4)
    xy, weights = rng.standard_normal((1000, 2)), rng.exponential(size=1000)
    assert distinct(xy, np.ones(1000)).size == pytest.approx(1000)
    assert distinct(xy, weights).size == pytest.approx(kish_size(weights))
    xy[500:] = 0
    assert 250 < distinct(xy, np.ones(1000)).size < 500


def test_rows_are_merged_and_sorted_whatever_their_spread():
    rng = np.random.default_rng(5)
    xy = np.column_stack([rng.poisson(3, 3000), np.exp(rng.normal(0, 100, 3000))])
    xy[::2] = xy[1::2]
    view = distinct(xy, np.ones(3000))
    np.testing.assert_allclose(view.weights, np.full(1500, 1 / 1500))
    np.testing.assert_array_equal(view.values.T[view.merged_into], xy)
    np.testing.assert_array_equal(sorted_rows(view.values), np.argsort(view.values, kind="stable"))


def test_minus_zero_is_zero():
    view = distinct(np.array([[0.0, 1.0], [-0.0, 1.0], [2.0, 1.0]]), np.ones(3))
    np.testing.assert_allclose(view.weights, [2 / 3, 1 / 3])


def test_a_view_that_is_not_finite_never_reaches_the_kernels():
    with pytest.raises(ValueError, match="finite"):
        distinct(np.array([[0.0, 1.0], [np.nan, 2.0]]), np.ones(2))


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("rows", [2, 10, 19, 1000, 20_000])
def test_even_quantiles_are_those_of_a_full_sort(column, rows):
    rng = np.random.default_rng(rows)
    x = COLUMNS[column](rng, rows)
    x = (x - x.mean()) / x.std()
    expected = np.quantile(x, np.linspace(0, 1, 10))
    np.testing.assert_allclose(even_quantiles(x, np.ones(rows), 10)[0], expected, atol=1e-8)

    weights = rng.lognormal(0, 2, rows) * (np.arange(rows) % 3 < 2)
    order = [row for row in np.argsort(x) if weights[row] > 0]
    places = np.cumsum(weights[order]) - weights[order] / 2
    expected = np.interp(np.linspace(places[0], places[-1], 10), places, x[order])
    quantiles, around = even_quantiles(x, weights, 10)
    np.testing.assert_allclose(quantiles, expected, atol=1e-8)
    assert (x[around[:, 0]] <= quantiles + 1e-12).all()
    assert (quantiles <= x[around[:, 1]] + 1e-12).all()
