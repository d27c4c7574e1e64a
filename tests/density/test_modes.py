import numpy as np
import pytest
from scipy import stats

import phystour
from phystour.core.sampling import describe_sampling
from phystour.core.ties import find_ties
from phystour.density.column import column_of
from phystour.density.domain import observe
from phystour.density.modes import column_modes, find_modes
from phystour.density.support import Support

CIRCLE = Support(0, 2 * np.pi, periodic=True)


def modes(x, support=None, columns=1, **options):
    column = observe(
        x, describe_sampling(x, **options), "x", support or Support(), ties=find_ties(x)
    )
    return find_modes("x", column, columns)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-27, 0), (0.01, 1.1e9)])
def test_peaks_and_their_shares_are_found_in_any_unit(unit, offset, rng):
    x = rng.normal(rng.choice([0, 6, 12], 3000, p=[0.5, 0.2, 0.3]))
    found = modes(offset + unit * x)
    assert (np.array(found.peaks) - offset) / unit == pytest.approx([0, 6, 12], abs=0.3)
    assert found.shares == pytest.approx([0.5, 0.2, 0.3], abs=0.03)


def test_weights_make_and_unmake_modes(rng):
    flat = rng.uniform(-3, 3, 4000)
    assert modes(flat) is None
    assert modes(flat, weights=np.sin(flat) ** 2) is not None
    lumpy = np.append(flat, rng.uniform(1, 3, 4000) * rng.choice([-1, 1], 4000))
    assert modes(lumpy) is not None
    assert modes(lumpy, weights=np.where(np.abs(lumpy) > 1, 0.4, 1)) is None


@pytest.mark.parametrize(
    "simulate",
    [
        lambda rng: rng.poisson(3, 5000) * 1.0,
        lambda rng: rng.normal(size=5000).round(1),
        lambda rng: rng.normal(15, 0.5, 5000).round(1) - rng.normal(14, 0.5, 5000).round(1),
        lambda rng: rng.integers(2, size=5000) * 1.0,
        lambda rng: np.append(rng.normal(size=2500).round(1), rng.normal(size=2500).round(2)),
        lambda rng: rng.choice(rng.normal(size=50), 5000),
    ],
    ids=["counts", "rounded", "difference of rounded", "flag", "mixed precision", "resampled"],
)
def test_ties_are_no_modes(simulate, rng):
    assert modes(simulate(rng)) is None


def test_counts_can_have_two_modes(rng):
    assert modes(rng.poisson(rng.choice([4, 25], 3000)) * 1.0).peaks == pytest.approx(
        [4, 25], abs=1.5
    )


def test_mixed_precision_hides_no_mode(rng):
    x = rng.normal(rng.choice([0, 5], 5000))
    assert modes(np.append(x[:2500].round(1), x[2500:].round(2))).peaks == pytest.approx(
        [0, 5], abs=0.3
    )


def test_copied_rows_are_no_evidence(rng):
    assert sum(modes(np.tile(rng.random(500), 4)) is not None for _ in range(20)) <= 3


def test_a_slow_chain_on_a_flat_prior_has_one_mode(metropolis):
    x = metropolis(lambda y: 0 if abs(y) < 3 else -np.inf, 20_000, stride=0.1)
    assert modes(x, weight_kind="chain") is None
    assert modes(x) is not None


def test_an_angle_has_one_mode_across_the_seam(rng):
    angle = rng.vonmises(0, 2, 3000) % (2 * np.pi)
    assert modes(angle) is not None
    assert modes(angle, CIRCLE) is None
    assert modes(angle / 2 + rng.choice([0, np.pi], 3000), CIRCLE) is not None


def test_the_p_value_allows_for_the_number_of_columns(rng):
    x = rng.normal(rng.choice([0, 6], 1000))
    assert modes(x, columns=100).p_value == pytest.approx(100 * modes(x).p_value)
    assert modes(x, columns=10_000) is not None
    slight = stats.norm.ppf(np.linspace(0.005, 0.995, 100)) + np.array([[0], [4.2]])
    assert modes(slight.ravel()) is not None
    assert modes(slight.ravel(), columns=10_000) is None


def test_the_peaks_of_whole_numbers_are_among_them(rng):
    dataset = phystour.load({"spin": rng.choice([0, 1, 2], 5000, p=[0.35, 0.05, 0.6])})
    assert column_modes(dataset, column_of(dataset, "spin", {})).peaks == [0, 2]
