import numpy as np
import pytest

import phystour
from phystour import moments
from phystour.findings.significance.copula import GaussianCopula
from phystour.findings.significance.held_out import hold_out
from phystour.findings.significance.p_values import significance
from phystour.indexes.registry import get_index
from phystour.sampling import describe_sampling, identical_rows
from phystour.simulate.nulls import NULLS, metropolis
from phystour.simulate.planted import planted


def held_out(table, **sampling):
    return hold_out(
        table, describe_sampling(table, **sampling), None, 2_000, np.random.default_rng(0)
    )


@pytest.mark.parametrize("kind", NULLS)
def test_a_table_with_nothing_to_find_rarely_has_a_small_p_value(kind):
    """benchmarks/false_alarms.py measures the rates; this catches a test that is plainly broken."""
    tables = (NULLS[kind](np.random.default_rng(seed)) for seed in range(6))
    p_values = [phystour.pursue(**table, effort=0.05)[0].p_value for table in tables]
    assert sorted(p_values)[2] > 0.05


@pytest.mark.parametrize("index", ["entropy", "holes"])
def test_a_planted_ring_is_significant_and_the_correction_counts_the_views(index):
    table = planted("pipe", 1_000, 6, np.random.default_rng(0))[0]
    assert phystour.pursue(table, index)[0].p_value == 1 / 200
    assert phystour.pursue(table, index, views=3)[0].p_value == pytest.approx(3 / 300)


def test_structure_in_a_very_thin_direction_is_still_significant():
    rng = np.random.default_rng(0)
    table, plane = planted("spiral", 600, 6, rng)
    mixing = np.geomspace(1, 0.003, 6)[:, None] * np.linalg.qr(rng.normal(size=(6, 6)))[0]
    arguments = np.linalg.inv(mixing), [plane], get_index("entropy"), None, 1, rng
    assert significance(table @ mixing, *arguments)[0].p_value <= 0.01


def test_a_wave_between_two_columns_is_not_explained_away():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 300))
    table = np.column_stack([x, np.sin(x) + 0.01 * noise, rng.normal(size=300)])
    [test] = significance(table, np.eye(3), [np.eye(3, 2)], get_index("entropy"), None, 1, rng)
    assert test.p_value <= 0.01


def test_a_ring_in_coarsely_rounded_columns_is_still_significant():
    table = np.round(4 * planted("pipe", 1_000, 5, np.random.default_rng(0))[0])
    assert phystour.pursue(table, effort=0.3)[0].p_value <= 0.01


def test_two_clusters_along_one_column_are_nothing_beyond_that_column():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(1_000, 4))
    table[:, 0] += 8 * rng.integers(2, size=1_000)
    [view] = phystour.pursue(table)
    assert view.value > 0.4
    assert view.p_value > 0.05


def test_runs_that_differ_are_told_apart():
    arguments = NULLS["two runs as groups"](np.random.default_rng(0))
    arguments["X"][arguments["groups"] == 1, 2] += 1
    assert phystour.pursue(**arguments, effort=0.2)[0].p_value <= 0.05


def test_a_row_repeated_a_hundred_times_makes_no_significant_view():
    chain = metropolis(4_000, 5, np.random.default_rng(0))
    chain[2_000:2_100] = chain[2_000]
    assert phystour.pursue(chain, effort=0.2)[0].p_value > 0.05


def test_too_few_rows_give_no_evidence():
    assert phystour.pursue(planted("pipe", 20, 3, np.random.default_rng(0))[0])[0].p_value == 1


def test_copies_of_a_row_never_reach_both_the_search_and_the_test():
    table = NULLS["resampled with copies"](np.random.default_rng(0))["X"]
    split, codes = held_out(table), identical_rows(table)
    assert not set(codes[split.test_rows]) & set(codes[split.search_weights > 0])
    assert len(set(codes[split.test_rows])) == len(split.test_rows) > 20


def test_ties_in_count_data_cost_no_rows():
    table = np.random.default_rng(0).poisson(1, (2_000, 3)).astype(float)
    assert len(held_out(table).test_rows) == pytest.approx(600, rel=0.1)


def test_the_test_rows_of_a_weighted_sample_follow_the_target():
    table = np.random.default_rng(0).normal(0, 2, (40_000, 2))
    weights = np.exp(-np.square(table).sum(axis=1) * (1 / 2 - 1 / 8))
    assert table[held_out(table, weights=weights).test_rows].std() == pytest.approx(1, abs=0.05)


def test_the_test_rows_of_a_chain_are_nearly_independent():
    chain = metropolis(30_000, 4, np.random.default_rng(0))
    thinned = chain[held_out(chain, weight_kind="chain").test_rows]
    before, after = (np.corrcoef(one[1:, 0], one[:-1, 0])[0, 1] for one in (chain, thinned))
    assert abs(after) < 0.25 < 0.8 < before


def test_a_null_table_keeps_values_and_correlations_and_loses_the_rest():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 1_500))
    table = np.column_stack([x, x**2 + 0.1 * noise, (x + noise > 0.5).astype(float)])
    null = GaussianCopula(table, rng).draw()
    null[:, 2] = null[:, 2].round()
    assert (np.sort(null, axis=0) == np.sort(table, axis=0)).all()
    assert np.corrcoef(null.T)[0, 2] == pytest.approx(np.corrcoef(table.T)[0, 2], abs=0.05)
    standard = moments.standardise(null, np.ones(1_500))
    assert abs(np.corrcoef(standard[:, 0] ** 2, standard[:, 1])[0, 1]) < 0.1


def awkward_nulls(rng):
    """Tables that once looked structured, as arguments of `pursue`."""
    rows = rng.normal(size=(500, 8))
    pair = {"index": "lda", "groups": np.repeat([0, 1], 500)}
    tight = rng.normal(size=(3_000, 1)) + rng.normal(0, 0.03, (3_000, 4))
    walkers = np.stack([metropolis(150, 5, rng) for _ in range(24)], axis=1)
    return {
        "a table beside its shuffled self": pair | {"X": np.vstack([rows, rng.permutation(rows)])},
        "paired rows": pair | {"X": np.vstack([rows, rng.normal(rows, 0.05)])},
        "rounded and tightly correlated": {"X": np.round(tight / 0.04)},
        "flattened walkers": {"X": walkers.reshape(-1, 5)},
        "copies of rounded pairs": {"X": rng.choice(rng.normal(size=(1_500, 2)).round(3), 4_000)},
        "a rounded sum": {"X": np.column_stack([rows[:, :4], rows[:, :2].sum(axis=1)]).round(4)},
    }


def test_pairing_rounding_and_walkers_are_no_discoveries():
    small = {}
    for seed in range(5):
        for name, arguments in awkward_nulls(np.random.default_rng(seed)).items():
            [view] = phystour.pursue(**arguments, effort=0.1, seed=seed)
            small[name] = small.get(name, 0) + (view.p_value <= 0.05)
    assert max(small.values()) <= 1, small


def test_weights_do_not_cost_count_data_its_rows():
    rng = np.random.default_rng(0)
    table, groups = rng.poisson([[1.0], [1.4]] * 1_500, (3_000, 3)), np.arange(3_000) % 2
    [view] = phystour.pursue(table, "lda", rng.uniform(0.9, 1.1, 3_000), groups)
    assert view.test_rows > 700
    assert view.p_value <= 0.01


@pytest.mark.parametrize("whiten", [True, False])
def test_the_basis_gives_the_view_in_any_units_and_beside_a_weightless_row(whiten):
    table = planted("pipe", 600, 5, np.random.default_rng(0))[0] * [1, 1, 1, 1e-27, 1e5]
    table[0], weights = 1e30, np.arange(600) > 0
    [view] = phystour.pursue(table, weights=weights, whiten=whiten)
    assert phystour.score(table[1:] @ view.basis, "entropy") == pytest.approx(view.value, 1e-4)
    assert view.value > 0.7
