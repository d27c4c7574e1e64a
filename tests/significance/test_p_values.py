import numpy as np
import pytest
from scipy.stats import binom

import phystour
from phystour.core import moments
from phystour.core.sampling import describe_sampling, identical_rows
from phystour.core.ties import find_ties
from phystour.projection.indexes.registry import get_index
from phystour.projection.significance import p_values
from phystour.projection.significance.copula import GaussianCopula
from phystour.projection.significance.held_out import hold_out
from phystour.projection.significance.p_values import significance
from phystour.projection.views import SIGNIFICANCE_LEVEL
from phystour.simulate.planted import SHAPES, planted
from phystour.simulate.samplers import autoregression, metropolis

TABLES, LEVEL, MAX_ALARMS = 120, 0.05, 14


def held_out(table, **sampling):
    return hold_out(
        table, describe_sampling(table, **sampling), None, 2_000, np.random.default_rng(0)
    )


def fixed_plane_p_value(rng, table, groups=None, origins=None, **sampling):
    """Everything but the search, which the held-out rows never see."""
    rows = hold_out(table, describe_sampling(table, **sampling), groups, 2_000, rng).test_rows
    to_space = moments.whitening(table, np.ones(len(table)))
    plane = np.linalg.qr(rng.normal(size=(to_space.shape[1], 2)))[0]
    test = significance(
        table[rows] - table.mean(axis=0),
        to_space,
        plane,
        get_index("entropy" if groups is None else "lda"),
        None if groups is None else groups[rows],
        1,
        rng,
        rounded=np.array([find_ties(column) is not None for column in table.T]),
        origins=None if origins is None else origins[rows],
    )
    assert test.rows >= 10
    return test.p_value


@pytest.fixture
def alarms(monkeypatch):
    # Forty null tables resolve a p-value of 0.05.
    monkeypatch.setattr(p_values, "_MIN_TABLES", 40)
    monkeypatch.setattr(p_values, "_TABLES_PER_SEARCH", 40)
    generators = map(np.random.default_rng, range(TABLES))
    return lambda make: sum(fixed_plane_p_value(rng, **make(rng)) <= LEVEL for rng in generators)


def correlated(rng, rows=400):
    return rng.normal(size=(rows, 3)) @ (np.eye(3) + 0.5)


def ball(rng):
    """Four coordinates of a point on a sphere in six dimensions fill a ball evenly."""
    points = rng.normal(size=(600, 6))
    return {"table": points[:, :4] / np.linalg.norm(points, axis=1, keepdims=True)}


def weighted(rng):
    """A Gaussian, from draws that have a hole in its middle."""
    draws = rng.normal(size=(1_500, 2))
    chance = 1 - 0.8 * np.exp(-np.square(draws).sum(axis=1) / 2)
    kept = rng.random(1_500) < chance
    return {"table": draws[kept], "weights": 1 / chance[kept]}


def line(rng):
    leader = rng.uniform(0, 10, 400)
    return {"table": np.column_stack([leader, rng.normal(leader)])}


def two_chains(rng):
    runs = np.repeat([0, 1], 1_000)
    return {"table": autoregression(2_000, 3, 0.8, rng), "groups": runs, "chains": runs}


def two_sources(rng):
    origins = np.repeat([0, 1], 200)
    return {"table": correlated(rng) + np.outer(origins, [4, -4, 0]), "origins": origins}


NULLS = {
    "log-normal": lambda rng: {"table": np.exp(0.5 * correlated(rng))},
    "counts": lambda rng: {"table": np.floor(np.exp(0.5 + 0.4 * correlated(rng)))},
    "rounded and tightly correlated": lambda rng: {
        "table": np.round(25 * rng.normal(rng.normal(size=(400, 1)), 0.03, (400, 3)))
    },
    "Student's t": lambda rng: {"table": correlated(rng) / np.sqrt(rng.chisquare(3, (400, 1)))},
    "ball": ball,
    "line": line,
    "weighted": weighted,
    "copies": lambda rng: {"table": rng.choice(correlated(rng, 200), 1_000)},
    "chain": lambda rng: {"table": autoregression(3_000, 3, 0.9, rng), "weight_kind": "chain"},
    "two chains as groups": two_chains,
    "two sources": two_sources,
}


def test_the_limit_on_alarms_tells_a_valid_test_from_a_broken_one():
    assert binom.sf(MAX_ALARMS, TABLES, LEVEL) < 0.002
    assert binom.cdf(MAX_ALARMS, TABLES, 0.2) < 0.015


@pytest.mark.parametrize("kind", NULLS)
def test_p_values_are_calibrated(alarms, kind):
    """A true rate of 5% passes 998 times in 1,000. One of 20% fails 98 times in 100."""
    assert alarms(NULLS[kind]) <= MAX_ALARMS


@pytest.mark.parametrize(
    ("kind", "withheld"), [("two chains as groups", "chains"), ("two sources", "origins")]
)
def test_the_calibration_fails_without_its_safeguard(alarms, kind, withheld):
    assert alarms(lambda rng: NULLS[kind](rng) | {withheld: None}) > MAX_ALARMS


@pytest.mark.parametrize("index", ["entropy", "holes"])
def test_a_planted_ring_is_significant_and_the_correction_counts_the_views(index):
    table = planted("pipe", 1_000, 6, np.random.default_rng(0))[0]
    alone, first_of_three = (phystour.pursue(table, index, views=count)[0] for count in (1, 3))
    assert alone.p_value < 1e-4
    assert first_of_three.p_value == pytest.approx(3 * alone.p_value, rel=0.3)


@pytest.mark.parametrize("is_sorted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_planted_shapes_are_found_and_significant_in_any_order_of_rows(shape, is_sorted):
    table, plane = planted(shape, 1_000, 6, np.random.default_rng(0))
    [view] = phystour.pursue(table[np.argsort(table[:, 0])] if is_sorted else table)
    assert np.linalg.svd(np.linalg.qr(view.basis)[0].T @ plane)[1].min() > np.cos(np.radians(15))
    assert view.p_value <= SIGNIFICANCE_LEVEL
    assert view.test_rows > 250


@pytest.mark.parametrize("columns", [2, 3])
def test_a_ring_or_a_shell_is_not_explained_as_elliptical(columns):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(3_000, columns))
    points = rng.normal(points / np.linalg.norm(points, axis=1, keepdims=True), 0.02)
    assert fixed_plane_p_value(rng, points) <= SIGNIFICANCE_LEVEL


def test_structure_in_a_very_thin_direction_is_still_significant():
    rng = np.random.default_rng(0)
    table, plane = planted("spiral", 600, 6, rng)
    mixing = np.geomspace(1, 0.003, 6)[:, None] * np.linalg.qr(rng.normal(size=(6, 6)))[0]
    arguments = np.linalg.inv(mixing), plane, get_index("entropy"), None, 1, rng
    assert significance(table @ mixing, *arguments).p_value <= 0.01


def test_a_wave_between_two_columns_is_not_explained_away():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 300))
    table = np.column_stack([x, np.sin(x) + 0.01 * noise, rng.normal(size=300)])
    test = significance(table, np.eye(3), np.eye(3, 2), get_index("entropy"), None, 1, rng)
    assert test.p_value <= 0.01


def test_a_ring_in_coarsely_rounded_columns_is_still_significant():
    table = np.round(4 * planted("pipe", 1_000, 5, np.random.default_rng(0))[0])
    assert phystour.pursue(table, effort=0.3)[0].p_value <= 0.01


def test_two_clusters_along_one_column_are_nothing_beyond_that_column():
    rng = np.random.default_rng(0)
    tables = rng.normal(size=(8, 600, 4))
    tables[:, :, 0] += 8 * rng.integers(2, size=(8, 600))
    views = [phystour.pursue(table, effort=0.1)[0] for table in tables]
    assert min(phystour.score(table[:, :2], "entropy") for table in tables) > 0.4
    assert sum(view.p_value <= SIGNIFICANCE_LEVEL for view in views) <= 2


def test_runs_that_differ_are_told_apart():
    rng, runs = np.random.default_rng(0), np.repeat([0, 1], 10_000)
    table = np.vstack([metropolis(10_000, 4, rng), metropolis(10_000, 4, rng) + np.eye(4)[2]])
    [view] = phystour.pursue(table, "overlap", groups=runs, chains=runs, effort=0.2)
    assert view.p_value <= SIGNIFICANCE_LEVEL


def test_a_row_repeated_a_hundred_times_is_tested_at_most_once():
    chain = metropolis(4_000, 5, np.random.default_rng(0))
    chain[2_000:2_100] = chain[2_000]
    sampling = describe_sampling(chain, weight_kind="chain")
    splits = (hold_out(chain, sampling, None, 2_000, np.random.default_rng(n)) for n in range(20))
    assert max((chain[one.test_rows, 0] == chain[2_000, 0]).sum() for one in splits) == 1


def test_too_few_rows_give_no_evidence():
    assert phystour.pursue(planted("pipe", 20, 3, np.random.default_rng(0))[0])[0].p_value == 1


def test_copies_of_a_row_never_reach_both_the_search_and_the_test():
    table = NULLS["copies"](np.random.default_rng(0))["table"]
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
    null = GaussianCopula(table, rng).draw(rng)
    null[:, 2] = null[:, 2].round()
    assert (np.sort(null, axis=0) == np.sort(table, axis=0)).all()
    assert np.corrcoef(null.T)[0, 2] == pytest.approx(np.corrcoef(table.T)[0, 2], abs=0.05)
    standard = moments.standardise(null, np.ones(1_500))
    assert abs(np.corrcoef(standard[:, 0] ** 2, standard[:, 1])[0, 1]) < 0.1


def awkward_nulls(rng):
    """Tables that once looked structured, as arguments of `pursue`."""
    rows = rng.normal(size=(500, 8))
    pair = {"index": "lda", "groups": np.repeat([0, 1], 500)}
    walkers = np.stack([metropolis(150, 5, rng) for _ in range(24)], axis=1)
    return {
        "a table beside its shuffled self": pair | {"X": np.vstack([rows, rng.permutation(rows)])},
        "paired rows": pair | {"X": np.vstack([rows, rng.normal(rows, 0.05)])},
        "flattened walkers": {"X": walkers.reshape(-1, 5)},
        "copies of rounded pairs": {"X": rng.choice(rng.normal(size=(1_500, 2)).round(3), 4_000)},
        "a rounded sum": {"X": np.column_stack([rows[:, :4], rows[:, :2].sum(axis=1)]).round(4)},
    }


def test_pairing_rounding_and_walkers_are_no_discoveries():
    """This catches a kind that is mostly significant. By chance, three of five are 1 in 10,000."""
    small = {}
    for seed in range(5):
        for name, arguments in awkward_nulls(np.random.default_rng(seed)).items():
            [view] = phystour.pursue(**arguments, effort=0.1, seed=seed)
            small[name] = small.get(name, 0) + (view.p_value <= SIGNIFICANCE_LEVEL)
    assert max(small.values()) <= 2, small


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
