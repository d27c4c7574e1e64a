import numpy as np
import pytest

from nulls import NULLS
from phystour.core.sampling import describe_sampling
from phystour.outliers.ranking import measure
from phystour.read.from_arrays import dataset_from_arrays


def measured(values, weights=None, weight_kind=None):
    return measure(values, describe_sampling(values, weights, weight_kind))


def hidden_outliers(rng, rows=5000):
    """The first ten rows lie 9 standard deviations out, along the cloud's thin directions."""
    scores = rng.standard_normal((rows, 12))
    scores[:10, :9] /= 2
    scores[:10, 9:] *= 9 / np.linalg.norm(scores[:10, 9:], axis=1, keepdims=True)
    return scores * np.repeat([1, 0.1], [9, 3]) @ np.linalg.qr(rng.standard_normal((12, 12)))[0]


@pytest.mark.parametrize("seed", range(3))
def test_ten_rows_that_no_pair_of_columns_reveals_stand_out(seed):
    values = hidden_outliers(np.random.default_rng(seed))
    for pair in zip(*np.triu_indices(12, 1), strict=True):
        xy = values[:, pair]
        distances = np.einsum("ni,ij,nj->n", xy, np.linalg.inv(np.cov(xy.T)), xy)
        assert np.argsort(-distances)[:20].min() >= 10
    found = measured(values)
    assert sorted(found.farthest(10)) == list(range(10))
    assert np.flatnonzero(found.stands_out).tolist() == list(range(10))
    across = (values @ found.metric.plane(values[0]))[:, 0]
    assert across[0] > 2 * across[10:].max()


def test_they_rank_first_among_log_normal_columns_too():
    values = np.exp(hidden_outliers(np.random.default_rng(0)))
    assert set(range(10)) <= set(measured(values).farthest(20))
    centred = values - values.mean(axis=0)
    plain = np.einsum("ni,ij,nj->n", centred, np.linalg.inv(np.cov(values.T)), centred)
    assert np.argsort(-plain)[:20].min() >= 10


def test_a_clump_of_outliers_does_not_hide_itself():
    values = np.random.default_rng(0).standard_normal((1000, 5))
    values[:100] = 6 + 0.1 * values[:100]
    assert np.flatnonzero(measured(values).stands_out).tolist() == list(range(100))


def test_units_and_offsets_change_nothing():
    values = np.exp(hidden_outliers(np.random.default_rng(0), 1000)[:, :4])
    odd = values * [1e-27, -1e12, 0.01, 1] + [0, 0, 1.1e9, 0]
    np.testing.assert_allclose(measured(odd).distances, measured(values).distances, rtol=1e-3)


@pytest.mark.parametrize("kind", NULLS)
def test_a_tail_holds_no_outliers(kind):
    """At a rate of 1%, this fails once in 1,000 sets of seeds; at 40%, two times in three."""
    alarms = 0
    for seed in range(5):
        null = NULLS[kind](np.random.default_rng(seed))
        dataset = dataset_from_arrays(null.values, weights=null.table.get("weight"))
        found = measure(dataset.values.to_numpy(), dataset.sampling)
        alarms += bool(found and found.stands_out.any())
    assert alarms <= 1


def test_the_smallest_values_of_a_tight_power_law_do_not_break_it_but_a_stray_row_does():
    for seed in range(5):
        logs = np.random.default_rng(seed).standard_normal((1000, 3))
        logs[0], logs[1] = (-4, 1, 0), (0, 0, 25)
        logs[:, 2] = logs[:, 0] + logs[:, 1] + 0.05 * logs[:, 2]
        found = measured(np.exp(0.7 * logs))
        assert found.farthest(1).tolist() == [1]
        assert not found.stands_out[0]


@pytest.mark.parametrize("kind", ["spherical t", "one skewed population", "continuous curve"])
def test_a_far_row_stands_out_from_a_cloud_of_any_shape(kind):
    for seed in range(3):
        values = NULLS[kind](np.random.default_rng(seed)).values.copy()
        values[7, 1] = 300
        assert np.flatnonzero(measured(values).stands_out).tolist() == [7]


def test_the_end_of_a_short_skewed_column_is_no_outlier_but_a_lost_decimal_point_is():
    tables = np.random.default_rng(0).lognormal(size=(100, 25, 2))
    assert sum(measured(values).stands_out.any() for values in tables) <= 5
    values = np.random.default_rng(0).normal(10, 1, (25, 2))
    values[3, 0] *= 10
    assert np.flatnonzero(measured(values).stands_out).tolist() == [3]


def test_small_counts_are_no_outliers_but_a_large_one_is():
    values = np.random.default_rng(0).poisson(np.geomspace(0.2, 8, 8), (3000, 8)).astype(float)
    values[7, 1] = 30
    assert np.flatnonzero(measured(values).stands_out).tolist() == [7]


def test_a_stray_value_stands_out_in_a_single_column():
    for seed in range(5):
        values = np.random.default_rng(seed).standard_normal((200, 1))
        assert not measured(values).stands_out.any()
        values[3] = 12
        assert np.flatnonzero(measured(values).stands_out).tolist() == [3]


def test_a_broken_law_counts_but_its_rounding_does_not():
    values = np.random.default_rng(0).normal(10, 1, (1000, 3))
    values = np.column_stack([values, values[:, 0] + values[:, 1]])
    exact, rounded = measured(values), values.round(4)
    np.testing.assert_allclose(measured(rounded).distances, exact.distances, atol=0.05)
    rounded[7, 3] += 0.1
    assert np.flatnonzero(measured(rounded).stands_out).tolist() == [7]


def test_the_values_of_a_mostly_zero_column_are_no_outliers_but_a_huge_one_is():
    for seed in range(5):
        rng = np.random.default_rng(seed)
        values = rng.standard_normal((1500, 4))
        values[:, 3] = (rng.random(1500) < 0.1) * rng.exponential(size=1500)
        values[7, 3] = 1000
        assert np.flatnonzero(measured(values).stands_out).tolist() == [7]


def test_weightless_nested_samples_are_not_ranked():
    values = np.random.default_rng(0).standard_normal((1000, 3))
    values[:5] = 50 + values[:5]
    weights = np.where(np.arange(1000) < 5, 1e-66, 1.0)
    assert measured(values, weights).farthest(20).min() >= 5
    assert measured(values).stands_out[:5].all()
