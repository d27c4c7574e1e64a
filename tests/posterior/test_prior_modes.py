"""Simulated posteriors whose gains over their priors are known, and published chains."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import phystour
from phystour.core.storage import from_plain, to_plain
from phystour.posterior.constrained import Constrained, compare_with_prior
from phystour.present.figures.constrained import plot
from phystour.present.sentences.constrained import describe, summary_entries

ROWS = 6_000


def compared(posterior, prior, **keys):
    dataset = phystour.load(posterior, kind="posterior", **keys)
    return compare_with_prior(replace(dataset, prior=phystour.load(prior)))


def narrowed(directions, gains, names="abcde", seed=0):
    """A standard normal prior, and a posterior with these gains along orthogonal directions."""
    posterior, prior = np.random.default_rng(seed).normal(size=(2, ROWS, len(names)))
    for direction, gain in zip(directions, gains, strict=True):
        unit = np.array(direction) / np.linalg.norm(direction)
        posterior -= np.outer(posterior @ unit, unit) * (1 - gain**-0.5)
    return pd.DataFrame(posterior, columns=list(names)), pd.DataFrame(prior, columns=list(names))


def test_gaussian_modes_are_counted_and_written_in_their_own_columns():
    result = compared(*narrowed([(1, -0.5, 0, 0, 0), (0, 0, 1, 0, 0)], [400, 5]))
    assert result.number == pytest.approx(1 - 1 / 400 + 1 - 1 / 5, abs=0.15)
    first, second = result.modes
    assert (first.form, first.terms) == ("linear", pytest.approx({"a": 1, "b": -0.5}, abs=0.02))
    assert second.terms == {"c": 1}
    assert [first.gain, second.gain] == pytest.approx([400, 5], rel=0.12)
    assert result.widths["c"].ratio == pytest.approx(5**-0.5, rel=0.06)
    assert result.prior_dominated == ["b", "d", "e"]
    assert from_plain(to_plain(result), Constrained) == result
    assert describe(result)[0].columns == ("a", "b")


def test_a_sum_of_many_columns_is_found():
    (mode,) = compared(*narrowed([[1] * 7 + [0]], [100], "abcdefgh")).modes
    assert mode.terms == pytest.approx(dict.fromkeys("abcdefg", 1), abs=0.06)


def test_the_printed_power_law_holds_when_evaluated():
    posterior, prior = (np.exp(0.3 * one) for one in narrowed([(1, 0.6372, 0, 0, 0)], [1e6]))
    (mode,) = compared(posterior, prior).modes
    assert (mode.form, mode.terms) == ("power", pytest.approx({"a": 1, "b": 0.6372}, abs=3e-4))
    values = posterior.eval(mode.formula.replace(" ", "*").replace("^", "**"))
    assert (values.mean(), values.std()) == pytest.approx((mode.value, mode.error), rel=1e-3)
    assert mode.gain == pytest.approx(1e6, rel=0.12)


def test_a_sum_of_positive_columns_stays_a_sum():
    prior = pd.DataFrame(np.random.default_rng(0).uniform(size=(5 * ROWS, 2)), columns=["x", "y"])
    (mode,) = compared(prior[abs(prior.x + prior.y - 1) < 0.03], prior).modes
    assert (mode.form, mode.terms) == ("linear", pytest.approx({"x": 1, "y": 1}, abs=0.03))


@pytest.mark.parametrize("shape", ["normal", "uniform", "lognormal", "standard_cauchy"])
def test_a_posterior_that_is_its_prior_has_no_finding(shape):
    draw = getattr(np.random.default_rng(1), shape)
    result = compared(*(pd.DataFrame(draw(size=(ROWS, 5)), columns=list("abcde")) for _ in "12"))
    assert result.number < 0.25
    assert result.prior_dominated == list("abcde")
    assert describe(result) == []


def test_functions_of_other_columns_and_nuisance_parameters_are_not_counted():
    posterior, prior = (one + 6 for one in narrowed(np.eye(5)[[0, 1, 4]], [100, 100, 100]))
    for table in (posterior, prior):
        table["f"] = table.a**2 * table.b
    result = compared(posterior, prior, columns={"roles": {"e": "nuisance"}})
    assert result.columns == list("abcd")
    assert result.number == pytest.approx(1.98, abs=0.15)
    assert max(mode.gain for mode in result.modes) < 130
    assert result.widths["e"].ratio == pytest.approx(0.1, rel=0.06)


def test_a_shifted_posterior_or_an_angle_at_the_wrap_is_not_prior_dominated():
    posterior, prior = narrowed([], [], "abc")
    posterior["a"] += 2
    posterior["b"], prior["b"] = 0.1 * posterior.b % 6, 100 * prior.b % 6
    result = compared(posterior, prior, columns={"periodic": {"b": 6}})
    assert result.prior_dominated == ["c"]
    assert result.widths["b"].ratio == pytest.approx(0.1 / 3**0.5, rel=0.06)


def test_an_unknown_prior_is_said_to_be_unknown():
    posterior, prior = narrowed([(1, 0, 0, 0, 0)], [100])
    result = compare_with_prior(phystour.load(posterior, kind="posterior"))
    assert summary_entries(result) == {"constrained": None}
    assert "unknown" in result.notes[0]
    partly = compared(posterior, prior[["a", "b"]])
    assert "c, d and e is unknown" in partly.notes[0]
    assert "of the 2 parameters whose prior is known" in describe(partly)[0].sentence


def test_the_plot_shows_the_posterior_inside_its_prior():
    posterior, prior = narrowed([(1, 1, 0, 0, 0)], [100])
    axes = Figure().subplots()
    plot(axes, phystour.analyse(posterior, prior=prior)._with("constrained"))
    spans = {one.get_label(): np.ptp(one.get_data().edges) for one in axes.patches}
    assert spans["prior"] / spans["posterior"] == pytest.approx(10, rel=0.15)


def test_des_constrains_three_parameters_and_the_lensing_amplitude_best(shared_data):
    chains = shared_data.parent / "known" / "chains"
    result = compare_with_prior(phystour.load(chains / "DES", prior=chains / "prior"))
    assert result.number == pytest.approx(3.3, abs=0.2)
    assert result.modes[0].terms == pytest.approx({"sigma8": 1, "omegam": 0.67}, abs=0.02)


def test_des_shear_leaves_the_baryons_and_the_expansion_rate_to_the_prior(shared_data):
    result = compare_with_prior(phystour.load(shared_data / "formats" / "cobaya" / "DES_shear"))
    assert {"omegab", "H0"} <= set(result.prior_dominated)
    assert not result.widths["omegam"].prior_dominated
    assert "sigma8" not in result.widths


def test_each_run_is_set_against_its_own_prior(shared_data):
    tables = [f"IMRPhenomPv2NRT_{spin}Spin_posterior" for spin in ("low", "high")]
    path = shared_data / "formats" / "gwtc" / "GW170817_GWTC-1.hdf5"
    low, high = compare_with_prior(phystour.load(path, table=tables)).runs.values()
    assert low.modes[0].terms == high.modes[0].terms == {"chirp_mass": 1}
    assert high.widths["chi_eff"].ratio < 0.2 < 0.5 < low.widths["chi_eff"].ratio
