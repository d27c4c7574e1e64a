"""Tensions between simulated runs, against their exact values."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import phystour
from phystour.posterior.tension import Tensions, compare_runs
from phystour.posterior.tension.mixture import Mixture
from phystour.posterior.tension.samples import Samples
from phystour.posterior.tension.significance import fit_halves, sigma_of, significance
from phystour.present.figures.tension import plot
from phystour.present.sentences.tension import describe, summary_entries
from phystour.projection.tours.tour import Tours
from phystour.simulate.tension import Pair

ROWS = 4_000


def compared(first, second, **keys):
    runs = {"A": pd.DataFrame(first), "B": pd.DataFrame(second)}
    return compare_runs(phystour.load(runs, kind="posterior", **keys), 0)


def normal(rng, **means):
    return {name: rng.normal(mean, 1, ROWS) for name, mean in means.items()}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_exact_value_of_a_gaussian_pair_is_that_of_a_chi_square():
    exact = Pair(2, curved=False).sigma(np.array([3.0, 2.0]))
    assert exact == pytest.approx(sigma_of(np.exp(-13 / 1.49 / 2)), abs=0.01)


@pytest.mark.parametrize(
    ("parameters", "curved", "drawn"), [(10, False, "weighted"), (2, True, "chain")]
)
def test_a_known_tension_is_found(parameters, curved, drawn, rng):
    pair = Pair(parameters, curved)
    [found] = compared(*pair.samples(pair.shift_of(2.5, rng), 8_000, drawn, rng).values()).pairs
    assert found.sigma == pytest.approx(2.5, abs=0.25)
    assert not found.is_bound


def test_far_runs_get_a_bound_and_the_parameter_that_differs(rng):
    result = compared(normal(rng, x=0, y=0, z=0), normal(rng, x=0, y=20, z=0))
    [entry], [finding] = summary_entries(result)["tension"], describe(result)
    assert entry["is_bound"]
    assert 3.5 < entry["sigma"] < 6
    assert entry["terms"] == {"y": 1}
    assert "more than" in finding.sentence
    assert "independent" in finding.sentence


def test_equal_runs_are_said_to_be_consistent(rng):
    [finding] = describe(compared(normal(rng, x=0, y=0), normal(rng, x=0, y=0)))
    assert "are consistent" in finding.sentence
    assert "no parameter clearly changes" in finding.sentence


def test_a_narrow_run_at_the_bound_of_a_wide_one_is_a_shift_and_no_tension(rng):
    wide, narrow = ({"m": size * np.abs(rng.normal(size=ROWS))} for size in (1, 0.01))
    result = compared(wide | normal(rng, y=0), narrow | normal(rng, y=0))
    [finding] = describe(result)
    assert result.pairs[0].sigma < 0.7
    assert (finding.kind, finding.columns) == ("shift", ("m",))
    assert result.pairs[0].shifts[0].width_ratio == pytest.approx(0.01, rel=0.1)


def test_derived_and_unconstrained_columns_do_not_dilute_a_tension(rng):
    first, second = normal(rng, x=20, y=20), normal(rng, x=24, y=20)
    for run, flat in ((first, rng.uniform(0, 1, ROWS)), (second, rng.normal(0.1, 0.01, ROWS))):
        run |= {"product": run["x"] * run["y"], "flat": flat}
    [found] = compared(first, second).pairs
    assert len(found.columns) == 2
    assert found.left_out["flat"] == "not constrained by A"
    assert found.sigma == pytest.approx(sigma_of(np.exp(-4)), abs=0.2)


def test_an_offset_across_a_thin_degeneracy_is_a_tension(rng):
    runs = [normal(rng, x=0, y=offset) for offset in (0, 4.5)]
    [found] = compared(*({"x": r["x"], "y": r["x"] + 0.003 * r["y"]} for r in runs)).pairs
    assert found.sigma == pytest.approx(sigma_of(np.exp(-(4.5**2) / 4)), abs=0.25)
    assert abs(np.prod(list(found.combination.terms.values())) + 1) < 0.01


def test_an_angle_differs_the_short_way_round(rng):
    runs = [{"phi": rng.normal(mean, 0.1, ROWS) % (2 * np.pi)} for mean in (-0.2, 0.2)]
    result = compared(*runs, columns={"periodic": {"phi": 2 * np.pi}})
    [found], [told] = result.pairs, describe(result)
    assert ("phi is wrapped into" in told.sentence) == ("phi" in told.columns)
    assert found.sigma == pytest.approx(0.4 / np.hypot(0.1, 0.1), abs=0.25)
    assert found.shifts[0].shift == pytest.approx(2.83, abs=0.15)


def test_the_divergence_of_a_shifted_gaussian(rng):
    [found] = compared(normal(rng, x=0, y=0), normal(rng, x=1, y=0)).pairs
    moved, still = found.shifts
    assert moved.divergence == pytest.approx(0.1607, abs=0.025)
    assert (moved.has_changed, still.has_changed) == (True, False)


def test_of_three_runs_the_odd_one_is_named_drawn_and_toured_to(rng):
    means = {"A": 0, "B": 0, "odd": 5.5}
    runs = {name: pd.DataFrame(normal(rng, x=0, y=0, z=z)) for name, z in means.items()}
    analysis = phystour.analyse(runs, kind="posterior", pursue=False)._with("tours")
    findings = describe(analysis.result("tension", Tensions))
    assert ["odd" in finding.sentence for finding in findings] == [True, True, False]
    tour = analysis.result("tours", Tours).tours[0]
    across = analysis.sample_prepared @ tour.space @ tour.planes[-1][:, 0]
    z = analysis.dataset.values["z"].to_numpy()[analysis.sample.rows]
    assert abs(np.corrcoef(across, z)[0, 1]) > 0.99
    plot(axes := Figure().subplots(), analysis, runs=["odd", "A"])
    assert axes.get_ylabel() == "z"


def test_des_and_planck_differ_in_the_amplitude_of_lensing(shared_data, require):
    chains = shared_data.parent / "known" / "chains"
    require(chains.is_dir(), "the published chains in ../shared/known")
    dataset = phystour.load({"DES": chains / "DES", "Planck": chains / "Planck18TTTEEE"})
    [found] = compare_runs(dataset, 0).pairs
    assert 2.6 < found.sigma < 3.2
    assert set(found.combination.terms) == {"sigma8", "omegam"}


@pytest.mark.parametrize(("height", "is_bound"), [(9.0, True), (-3.5, False)])
def test_a_run_in_the_hollow_of_a_curve_gets_a_bound(height, is_bound, rng):
    """Two broad Gaussians stand for a fit that fills the hollow."""
    x, y, u, v = rng.standard_normal((4, 20_000))
    tables = np.column_stack([x, y + x**2]), np.column_stack([0.3 * u, height + 0.3 * v])
    runs = [Samples(one, np.ones(len(x)), np.arange(len(x)), len(x)) for one in tables]
    own = [list(fit_halves(run, 1, rng)) for run in runs]
    if is_bound:
        arms = np.array([[-1.0, 1.0], [1.0, 1.0]]), np.array([np.diag([0.4, 6.0])] * 2)
        own[0] = [(Mixture(np.full(2, 0.5), *arms), held) for _, held in own[0]]
    found = significance(list(zip(runs, own, strict=True)), rng)
    assert found.is_bound == is_bound
    assert 2 < found.sigma < 3.5


def test_the_combination_is_typeset_in_the_labels(rng):
    first, second = normal(rng, x1=0, y=0), normal(rng, x1=4, y=-4)
    quick = dict.fromkeys(("pursue", "clusters", "outliers", "relations", "density"), False)
    runs = {"A": pd.DataFrame(first), "B": pd.DataFrame(second)}
    labels = {"x1": r"$\Omega_{b }$", "y": r"$\tau$"}
    finding = phystour.analyse(
        runs, kind="posterior", columns={"labels": labels}, **quick
    ).findings[0]
    assert finding.formula in finding.sentence
    assert all(part in finding.latex for part in (r"\Omega_{b }", " - ", r"\tau"))
    assert finding.sentence.endswith(" Here x1 is Omega_b.")
