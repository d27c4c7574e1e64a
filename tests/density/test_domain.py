import numpy as np
import pytest

from phystour.core.sampling import describe_sampling
from phystour.density.domain import decades, largest_residue, observe
from phystour.density.support import Support


def left_out(x, cut=None):
    return observe(x, describe_sampling(x), "ln x", Support(), cut).excluded_by_reason


@pytest.mark.parametrize("unit", [1, 1e-27, 1e30])
def test_zeros_negatives_and_residues_are_counted(unit, rng):
    x = np.concatenate([rng.lognormal(0, 2, 500), np.zeros(70), [-1, -2], rng.random(30) * 1e-15])
    assert left_out(unit * x) == {"zero": 70, "negative": 2, "rounding residue": 30}


def test_a_cut_overrides_the_rule_for_residues(rng):
    x = np.append(1 + rng.random(100), [0, 1e-16, 0.5])
    assert left_out(x, cut=0) == {"zero": 1}
    assert left_out(x, cut=0.5) == {"zero": 1, "at or below the cut": 2}


@pytest.mark.parametrize("rows", [25, 100, 5000])
def test_a_column_that_spans_thirty_decades_loses_nothing(rows, rng):
    for _ in range(50):
        assert largest_residue(10 ** rng.uniform(-30, 0, rows)) == 0


def test_the_thin_tail_of_p_values_is_kept():
    powers = np.concatenate([np.linspace(0, 3, 200), [4, 5, 7, 9, 12, 16, 23]])
    assert largest_residue(10**-powers) == 0
    assert largest_residue(10 ** -np.append(powers[:200], 23)) == pytest.approx(1e-23, abs=0)


def test_only_columns_that_a_linear_histogram_hides_span_decades(rng):
    ones = np.ones(5000)
    assert decades(rng.lognormal(0, 2, 5000), ones) == pytest.approx(4.04, abs=0.3)
    for x in (rng.random(5000), rng.exponential(size=5000), rng.standard_cauchy(5000)):
        assert decades(x, ones) == 0
