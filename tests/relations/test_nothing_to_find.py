import numpy as np
import pytest
from scipy.spatial.distance import pdist

from nulls import NULLS
from phystour import find_relations
from staged import table


def with_placeholders(rng):
    values = rng.standard_normal((500, 5))
    values[rng.random(500) < 0.1, :3] = -9999
    return values


TABLES = {
    "Gaussian": lambda rng: rng.standard_normal((500, 6)),
    "log-normal": lambda rng: rng.lognormal(0, 2, (500, 6)),
    "Cauchy": lambda rng: rng.standard_cauchy((500, 6)),
    "counts": lambda rng: rng.poisson(0.3, (60, 6)),
    "more columns than rows": lambda rng: rng.random((20, 30)),
    "two rows": lambda rng: rng.random((2, 3)),
    "one column": lambda rng: rng.random((50, 1)),
    "placeholders": with_placeholders,
    "mostly zero": lambda rng: rng.lognormal(0, 0.5, (2000, 3)) * (rng.random((2000, 1)) < 0.03),
    "two clumps": lambda rng: rng.standard_normal((500, 4)) + 20 * rng.integers(2, size=(500, 1)),
}


@pytest.mark.parametrize("kind", TABLES)
def test_no_relation_is_invented(kind):
    for seed in range(2):
        assert find_relations(table(TABLES[kind](np.random.default_rng(seed)))) == []


def test_a_law_that_holds_within_the_clumps_is_kept():
    rng = np.random.default_rng(0)
    values = TABLES["two clumps"](rng)
    values[:, 3] = values[:, 0] + 0.1 * rng.standard_normal(500)
    assert [(law.target, *law.terms) for law in find_relations(table(values))] == [("v3", "v0")]


def test_independent_random_walks_are_unrelated_but_their_sum_is_found():
    walks = table(np.random.default_rng(0).standard_normal((1000, 8)).cumsum(axis=0))
    assert find_relations(walks, weight_kind="chain") == []
    summed = find_relations(walks.assign(both=walks.v0 + walks.v1), weight_kind="chain")
    assert [law.formula for law in summed] == ["both = v0 + v1"]


def test_a_few_heavy_weights_make_no_relation():
    rng = np.random.default_rng(0)
    frame = table(rng.random((400, 12)))
    assert find_relations(frame, np.where(np.arange(400) < 6, 1, 1e-66)) == []
    assert find_relations(frame, rng.lognormal(0, 4, 400)) == []


@pytest.mark.parametrize("kind", ["labelled chains", "slow chain", "flattened walkers"])
def test_chains_of_independent_columns_are_unrelated(kind):
    tables = (NULLS[kind](np.random.default_rng(seed)).values for seed in range(5))
    assert sum(bool(find_relations(table(values))) for values in tables) <= 1


def test_a_few_rows_copied_many_times_make_no_exact_law():
    rng = np.random.default_rng(0)
    assert find_relations(table(rng.choice(rng.random((25, 40)), 700))) == []


@pytest.mark.parametrize(("columns", "count"), [(2, 3), (3, 4), (5, 6), (5, 20)])
def test_no_curve_is_drawn_through_the_centres_of_clusters(columns, count):
    for seed in range(2):
        rng = np.random.default_rng(seed)
        centres = rng.standard_normal((count, columns))
        centres *= 8 / pdist(centres).min()
        assert find_relations(table(rng.normal(rng.choice(centres, 1000)))) == []


def test_a_curve_that_holds_within_the_clusters_is_kept():
    rng = np.random.default_rng(0)
    values = rng.normal(rng.choice([[0, 0, 0], [1, 12, 0], [-1, 6, 12]], 1000))
    arch = rng.normal(values[:, 0] ** 2, 0.5)
    (law,) = find_relations(table(values).assign(arch=arch))
    assert (law.target, law.form, *law.terms) == ("arch", "curve", "v0")
