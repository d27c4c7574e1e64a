import numpy as np
import pytest
from scipy import stats
from sklearn.mixture import GaussianMixture

from phystour import InputError, fit_mixture
from phystour.core.sampling import describe_sampling
from phystour.density.distribution import weighted_distribution
from phystour.density.domain import observe
from phystour.density.mixtures.model import Model
from phystour.density.mixtures.points import compress
from phystour.density.populations import is_one_population
from phystour.density.support import Support

TRUTH = np.array([[0.6, 0.0, 0.5], [0.4, 2.0, 0.8]])
NOISE = {"family": "normal", "mean": 0}


def simulate(truth, rows, rng):
    members = rng.choice(len(truth), rows, p=truth[:, 0])
    return rng.lognormal(truth[members, 1], truth[members, 2])


def estimates(mixture):
    return np.array([[one.weight, one.mean, one.sd] for one in mixture.components])


def errors(mixture):
    return np.array([list(one.errors.values()) for one in mixture.components])


def test_quoted_errors_match_the_scatter_about_the_truth(rng):
    fits = [fit_mixture(simulate(TRUTH, 1500, rng), components=2) for _ in range(30)]
    pulls = np.array([(estimates(fit) - TRUTH) / errors(fit) for fit in fits])
    assert np.abs(pulls.mean(axis=0)).max() < 0.6
    assert pulls.std() == pytest.approx(1, abs=0.25)


def test_bic_finds_noise_in_x_beside_a_log_normal(rng):
    x = np.append(np.abs(rng.normal(0, 2, 3000)), rng.lognormal(3, 1, 2000))
    found = fit_mixture(x)
    assert [one.family for one in found.components] == ["normal", "lognormal"]
    assert np.all(np.abs(estimates(found) - [[0.6, 0, 2], [0.4, 3, 1]]) <= 3 * errors(found))
    assert found.bic < fit_mixture(x, components=2).bic - 50


def test_the_likelihood_is_per_ln_x_and_truncated_at_the_cut(rng):
    x = rng.lognormal(0.5, 1, 4000)
    fixed = [NOISE | {"sd": 1, "weight": 0.3}, {"mean": 0.5}]
    found, kept = fit_mixture(x, components=fixed, cut=1), x[x > 1]
    signal = stats.lognorm(found.components[1].sd, scale=np.exp(0.5))
    per_x = 0.3 * stats.norm.pdf(kept) / stats.norm.sf(1) + 0.7 * signal.pdf(kept) / signal.sf(1)
    assert found.bic == pytest.approx(np.log(len(kept)) - 2 * np.log(per_x * kept).sum())
    assert found.excluded == len(x) - len(kept)


def test_truncation_recovers_what_the_cut_hides():
    x = np.exp(stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000))
    assert estimates(fit_mixture(x, components=1, cut=1))[0] == pytest.approx([1, 0, 1], abs=0.01)
    assert fit_mixture(x[x > 1], components=1).components[0].mean > 0.7


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_reaches_the_likelihood_of_scikit_learn(count, rng):
    x = simulate(np.array([[0.4, 0, 1], [0.3, 1.5, 0.4], [0.2, 4, 2], [0.1, -3, 0.3]]), 1500, rng)
    y = np.log(x)[:, None]
    peer = GaussianMixture(count, n_init=2, tol=1e-6, max_iter=500, random_state=0).fit(y)
    assert fit_mixture(x, components=count).bic <= peer.bic(y) + 1e-3


def test_weight_three_equals_three_copies(rng):
    x = simulate(TRUTH, 700, rng)
    weights = rng.choice([1, 3], len(x))
    copied = fit_mixture(np.repeat(x, weights), components=2, weight_kind="counts")
    assert estimates(fit_mixture(x, weights, 2)) == pytest.approx(estimates(copied), abs=1e-5)
    assert fit_mixture(x, weights, 2, weight_kind="counts").bic == pytest.approx(copied.bic)
    assert estimates(fit_mixture(x, components=2)) != pytest.approx(estimates(copied), abs=1e-3)


def test_the_scale_of_importance_weights_is_irrelevant(rng):
    x, weights = simulate(TRUTH, 500, rng), rng.random(500)
    bics = [fit_mixture(x, scale * weights, 2).bic for scale in (1e-66, 6e3)]
    assert bics[0] == pytest.approx(bics[1])


def test_a_metropolis_chain_on_one_log_normal_selects_one_component(metropolis):
    x = np.exp(metropolis(lambda y: -y * y / 2, 10_000, stride=0.2))
    for options in ({"weight_kind": "chain"}, {}):
        found = fit_mixture(x, **options)
        assert [one.family for one in found.components] == ["lognormal"]
        assert found.effective_rows < 300
    as_independent = [fit_mixture(x, components=k, weight_kind="counts").bic for k in (1, 3)]
    assert as_independent[1] < as_independent[0]


def test_units_and_offsets_change_nothing(rng):
    x = simulate(TRUTH, 800, rng)
    usual = estimates(fit_mixture(x, components=2))
    tiny = estimates(fit_mixture(1e-27 * x, components=2)) - [0, np.log(1e-27), 0]
    late = estimates(fit_mixture(1.1e9 + 0.01 * np.log(x), components=2, domain="linear"))
    assert tiny == pytest.approx(usual, abs=1e-5)
    assert (late - [0, 1.1e9, 0]) / [1, 0.01, 0.01] == pytest.approx(usual, abs=2e-3)


def test_no_component_collapses_onto_a_repeated_value(rng):
    found = fit_mixture(np.append(rng.lognormal(size=1000), np.full(100, 2.5)))
    assert min(one.sd for one in found.components) > 0.02
    assert "2.5 holds 9%" in found.notes[-1]


def is_one_log_normal(mixture, mean, sd):
    close = np.abs(estimates(mixture) - [1, mean, sd]) <= 3 * errors(mixture) + 1e-9
    return [one.family for one in mixture.components] == ["lognormal"] and close.all()


@pytest.mark.parametrize(("step", "cut", "lower"), [(1, None, 0.5), (0.01, 0.03, 0.035)])
def test_rounding_near_zero_adds_no_component(step, cut, lower, rng):
    found = fit_mixture(step * rng.lognormal(2, 2, 200_000).round(), cut=cut)
    assert is_one_log_normal(found, 2 + np.log(step), 2)
    assert (found.lower, found.notes) == (pytest.approx(lower), [])


def test_counts_can_hold_two_populations(rng):
    found = fit_mixture(rng.lognormal(rng.choice([1, 5], 3000), 0.8).round(), components=2)
    assert estimates(found) == pytest.approx(np.array([[0.5, 1, 0.8], [0.5, 5, 0.8]]), abs=0.07)


def test_an_undeclared_flux_limit_truncates_and_adds_no_component(rng):
    x = rng.lognormal(0, 3, 2000)
    found = fit_mixture(x[x > 1])
    assert is_one_log_normal(found, 0, 3)
    assert (found.lower, found.upper) == (pytest.approx(1, abs=0.02), None)
    assert "stop abruptly" in found.notes[0]
    assert fit_mixture(x).lower == 0


def test_resampled_copies_count_once_and_rounded_ties_do_not(rng):
    found = fit_mixture(rng.choice(rng.lognormal(0, 2, 300), 3000))
    assert is_one_log_normal(found, 0, 2)
    assert found.effective_rows == pytest.approx(300, rel=0.2)
    assert fit_mixture(rng.lognormal(4, 0.3, 3000).round()).effective_rows == 3000


def test_a_few_heavy_rows_in_the_tails_add_no_component(rng):
    y = rng.normal(0, 0.75, 5000)
    found = fit_mixture(np.exp(y), stats.norm.pdf(y) / stats.norm.pdf(y, 0, 0.75))
    assert is_one_log_normal(found, 0, 1)
    assert min(one.bic for one in found.candidates) < found.bic
    assert "passed over" in found.notes[0]


def test_one_wild_value_does_not_bend_the_fit(rng):
    found = fit_mixture(np.append(rng.lognormal(size=1000), 1e20))
    assert estimates(found)[0] == pytest.approx([1, 0, 1], abs=0.1)
    assert found.components[1].weight == pytest.approx(1 / 1001, rel=0.01)


def test_the_likelihood_of_many_rows_survives_their_compression(rng):
    y = rng.normal(size=300_000)
    exact = stats.norm(y.mean(), y.std()).logpdf(y).sum()
    assert fit_mixture(np.exp(y), components=1).log_likelihood == pytest.approx(exact, abs=1e-4)


def test_derivatives_match_finite_differences(rng):
    model = Model(np.array([True, False]), np.full((2, 3), np.nan), Support(-1, 2))
    points = compress(weighted_distribution(rng.uniform(-1, 2, 50), np.ones(50)), 50)
    here = model.constrain(np.array([[[0.2, 0.5, 0.3], [0.0, 1.0, -0.2]]]))
    direction = rng.normal(size=(2, 3))
    # Means are measured in their component's standard deviations.
    step = 1e-4 * direction * np.exp(here[..., [2]] * [0, 1, 0])
    low, middle, high = (
        model.derivatives(model.constrain(here + sign * step), points) for sign in (-1, 0, 1)
    )
    along = direction.ravel()
    assert (high.value - low.value) / 2e-4 == pytest.approx(middle.gradient @ along, rel=1e-5)
    curvature = (high.value - 2 * middle.value + low.value) / 1e-8
    assert curvature == pytest.approx(along @ middle.hessian[0] @ along, rel=1e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"x": [0, -1, np.nan], "domain": "log"}, "No row is left"),
        ({"x": [2, 2, 2]}, "two different values"),
        ({"x": np.ones((4, 2))}, "one column"),
        ({"x": ["a", "b"]}, "numbers only"),
        ({"weights": [1, 1, -1, 1]}, "negative"),
        ({"weights": [1, 1e-9, 1e-9, 1e-9]}, "effective sample size"),
        ({"components": 0}, "1 to 20"),
        ({"components": 3}, "free parameters"),
        ({"components": ["gamma"]}, "lognormal"),
        ({"components": [{"sigma": 1}]}, "Unknown key 'sigma'"),
        ({"components": [{"weight": 0.7}, {"weight": 0.7}]}, "sum to 1.4"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        fit_mixture(**{"x": [1, 2, 3, 5]} | arguments)


@pytest.mark.parametrize(
    ("simulate_column", "domain"),
    [
        (lambda rng: rng.gamma(0.3, size=1500), "log"),
        (lambda rng: 10 ** rng.uniform(0, 6, 1500), "log"),
        (lambda rng: rng.standard_t(3, 1500), "linear"),
        (lambda rng: rng.lognormal(0, 1, 1500), "linear"),
    ],
    ids=["skewed", "log-uniform", "heavy tails", "log-normal in x"],
)
def test_one_population_is_told_from_two(simulate_column, domain, rng):
    def is_one(x):
        measure = "ln x" if domain == "log" else "x"
        return is_one_population(observe(x, describe_sampling(x), measure, Support()))

    x = simulate_column(rng)
    assert is_one(x)
    assert not is_one(
        np.append(x, rng.normal(np.quantile(x, 0.9), 0.02 * np.quantile(x, 0.9), 400))
    )
