import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from phystour.core.sampling import describe_sampling
from phystour.core.ties import find_ties
from phystour.density.distribution import weighted_distribution
from phystour.density.domain import observe
from phystour.density.estimate import estimate_column
from phystour.density.kernel.bandwidth import choose_bandwidth
from phystour.density.kernel.kde import kde
from phystour.density.support import Support

CIRCLE = Support(-np.pi, np.pi, periodic=True)


def estimate(x, weights=None, support=None, measure="x", cut=None):
    column = observe(
        x, describe_sampling(x, weights), measure, support or Support(), cut, find_ties(x)
    )
    return estimate_column(column, None, None)


def total_variation(curve, density):
    return 1 - np.trapezoid(np.minimum(curve.density, density(curve.grid)), curve.grid)


def bandwidth(x):
    return choose_bandwidth(
        weighted_distribution(x, np.ones(len(x))), describe_sampling(x).effective_rows, Support()
    )


def test_agrees_with_scipy(rng):
    x, weights = rng.gamma(2, size=500), rng.random(500)
    peer = stats.gaussian_kde(x, 0.2, weights)
    grid = np.linspace(-1, 10, 300)
    exact = peer(grid)
    width = np.sqrt(peer.covariance.item())
    assert np.abs(kde(x, weights, width, Support()).at(grid) - exact).max() < 1e-3 * exact.max()
    assert (
        np.abs(kde(x, np.ones(500), width, Support()).at(grid) - exact).max() > 0.01 * exact.max()
    )


@pytest.mark.parametrize(
    ("target", "proposal", "support"),
    [
        (stats.halfnorm(), stats.halfnorm(scale=1.6), Support(0)),
        (stats.halfnorm(), stats.halfnorm(scale=1.6), Support()),
        (stats.uniform(), stats.truncexpon(2, scale=0.5), Support(0, 1)),
        (stats.uniform(), stats.truncexpon(2, scale=0.5), Support()),
        (stats.vonmises(2, loc=3), stats.uniform(-np.pi, 2 * np.pi), CIRCLE),
    ],
)
def test_weighted_samples_give_the_true_density(target, proposal, support, rng):
    x = proposal.rvs(21_000, random_state=rng)
    found = estimate(x, target.pdf(x) / proposal.pdf(x), support)
    assert found.effective_rows == pytest.approx(13_000, rel=0.5)
    assert total_variation(found.curve, target.pdf) < 0.03
    assert total_variation(estimate(x, None, support).curve, target.pdf) > 0.15


def test_a_pile_against_a_bound_keeps_its_height_and_spills_nothing(rng):
    x = rng.exponential(size=10_000)
    curve = estimate(x, support=Support(0)).curve
    assert curve.grid[0] == 0
    assert curve.at(np.array([-0.01, 0.0])) == pytest.approx([0, 1], abs=0.1)
    assert kde(x, np.ones(len(x)), curve.bandwidth, Support()).at(0.0) < 0.55


def test_rows_clipped_to_a_bound_take_no_more_than_their_share(rng):
    curve = estimate(rng.normal(size=20_000).clip(min=0), support=Support(0)).curve
    x = np.array([0.8, 1.2, 1.6])
    assert curve.at(x) == pytest.approx(stats.norm.pdf(x), rel=0.1)


def test_a_cut_is_a_bound(rng):
    found = estimate(rng.lognormal(size=20_000), measure="ln x", cut=1.0)
    assert found.curve.grid[0] == 0
    assert total_variation(found.curve, stats.halfnorm.pdf) < 0.03


def test_small_counts_draw_no_comb_in_their_logarithm(rng):
    counts = rng.lognormal(4, 2, 100_000).round()
    found = estimate(counts, measure="ln x")
    assert total_variation(found.curve, stats.norm(4, 2).pdf) < 0.03
    assert total_variation(estimate(np.log(counts[counts > 0])).curve, stats.norm(4, 2).pdf) > 0.05


def test_rounded_values_on_a_bound_draw_no_peak(rng):
    curve = estimate(rng.random(10_000).round(1), support=Support(0, 1)).curve
    assert curve.density == pytest.approx(1, abs=0.25)


def test_whole_hours_leave_no_bin_empty(rng):
    found = estimate(rng.integers(24, size=10_000) * 1.0, support=Support(0, 24, periodic=True))
    assert found.histogram.density == pytest.approx(1 / 24, rel=0.2)


def test_a_narrow_arc_of_a_circle_is_resolved(rng):
    curve = estimate(rng.normal(0, 1e-5, 5000), support=CIRCLE).curve
    assert total_variation(curve, stats.norm(0, 1e-5).pdf) < 0.03


@given(
    seed=st.integers(0, 1000),
    rows=st.integers(4, 400),
    tail=st.floats(0.1, 4),
    digits=st.integers(1, 12),
    measure=st.sampled_from(["x", "ln x"]),
    support=st.sampled_from([Support(), Support(0)]),
)
def test_every_density_integrates_to_one(seed, rows, tail, digits, measure, support):
    rng = np.random.default_rng(seed)
    x = np.append(rng.lognormal(0, tail, rows).round(digits), [1, 2, 3])
    found = estimate(x, 1 + rng.random(len(x)), support, measure)
    for curve in (found.curve, found.narrower, found.wider):
        assert curve.density.min() >= 0
        assert np.trapezoid(curve.density, curve.grid) == pytest.approx(1, abs=1e-3)
    for bins in (found.histogram, found.linear_histogram):
        assert bins.density @ np.diff(bins.edges) == pytest.approx(1, abs=1e-3)


def test_weight_three_equals_three_copies(rng):
    x, weights = rng.normal(size=300), rng.choice([1, 3], 300)
    copies = np.repeat(x, weights)
    weighted = kde(x, weights * 1.0, 0.3, Support())
    assert kde(copies, np.ones(len(copies)), 0.3, Support()).density == pytest.approx(
        weighted.density, abs=1e-12
    )


def test_the_bandwidth_follows_the_shape_not_the_unit(rng):
    x = rng.normal(size=5000)
    usual = bandwidth(x)
    assert usual == pytest.approx(1.06 * 5000**-0.2, rel=0.15)
    assert bandwidth(1e-27 * x) == pytest.approx(1e-27 * usual, rel=1e-3, abs=0)
    assert bandwidth(1.1e9 + 0.01 * x) == pytest.approx(0.01 * usual, rel=1e-2)
    assert bandwidth(x + rng.choice([0, 40], 5000)) < 1.5 * usual


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x.round(1),
        lambda x: np.tile(x[:1000], 5),
        lambda x: np.tile(x[:100], 50),
        lambda x: np.where(np.arange(len(x)) % 2, x, 0.5),
    ],
    ids=["rounding", "copies", "many copies", "spike"],
)
def test_ties_do_not_shrink_the_bandwidth(spoil, rng):
    x = rng.normal(size=5000)
    assert bandwidth(spoil(x)) > 0.6 * bandwidth(x)
