import numpy as np
import pytest

from phystour.core import moments
from phystour.core.sampling import describe_sampling, identical_rows, kish_size
from phystour.core.subsample import subsample


def test_a_gps_time_keeps_its_spread():
    offsets = np.random.default_rng(0).normal(0, 0.01, (5_000, 1))
    spread = moments.standard_deviation(1.18e9 + offsets, np.ones(5_000))
    assert spread == pytest.approx(offsets.std(), rel=1e-5)


def test_a_null_direction_is_never_whitened():
    masses = np.random.default_rng(0).normal(size=(500, 2))
    table, ones = np.column_stack([masses, masses.sum(axis=1)]), np.ones(500)
    white = table @ moments.whitening(table, ones)
    assert moments.covariance(white, ones) == pytest.approx(np.eye(2))


def test_each_kind_of_weight_has_its_own_sample_size():
    values, weights = np.random.default_rng(0).normal(size=(4, 2)), [3, 1, 1, 1]
    assert describe_sampling(values).effective_rows == 4
    assert describe_sampling(values, weights, "counts").effective_rows == 6
    assert describe_sampling(values, weights).effective_rows == pytest.approx(3)
    assert kish_size(1e-300 * np.array(weights)) == pytest.approx(3)


@pytest.mark.parametrize("memory", [0.0, 0.9])
def test_a_chain_is_worth_its_length_over_its_autocorrelation_time(memory):
    series = np.random.default_rng(0).normal(size=40_000)
    for step in range(1, len(series)):
        series[step] += memory * series[step - 1]
    size = describe_sampling(series, weight_kind="chain").effective_rows
    assert size == pytest.approx(40_000 * (1 - memory) / (1 + memory), rel=0.15)


def test_identical_rows_stay_on_one_side_of_a_split():
    rng = np.random.default_rng(0)
    table = rng.choice(rng.normal(size=(200, 3)), 1_000)
    side, codes = describe_sampling(table).split(table, 0.3, rng), identical_rows(table)
    assert not set(codes[side]) & set(codes[~side])
    assert len(set(codes[side])) == round(0.3 * len(set(codes)))


@pytest.mark.parametrize("method", ["uniform", "stratified", "space_filling"])
def test_a_subsample_keeps_the_weighted_mean(method):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(40_000, 3))
    drawn = subsample(table, np.exp(table[:, 0]), 3_000, rng, method)
    assert len(np.unique(drawn.rows)) == len(drawn.rows) <= 3_000
    assert moments.mean(table[drawn.rows], drawn.weights) == pytest.approx([1, 0, 0], abs=0.12)


@pytest.mark.parametrize(("method", "kept"), [("stratified", True), ("uniform", False)])
def test_a_stratified_subsample_keeps_a_rare_group_and_far_rows(method, kept):
    rng = np.random.default_rng(0)
    table, groups = rng.normal(size=(50_000, 4)), (np.arange(50_000) < 20).astype(int)
    table[-5:] *= 30
    rows = subsample(table, np.ones(50_000), 1_000, rng, method, groups if kept else None).rows
    assert (groups[rows].sum() == 20) == kept
    assert (np.count_nonzero(rows >= 49_995) == 5) == kept
