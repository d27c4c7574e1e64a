"""Kinds of table that only their values give away. All are simulated."""

import emcee
import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.simulate.physics import fit_residuals


def kind(table, **keys):
    return phystour.load(table, **keys).kind


@pytest.fixture(scope="module")
def flat_chain():
    rng = np.random.default_rng(0)
    sampler = emcee.EnsembleSampler(12, 3, lambda x: -(x**2).sum(axis=1) / 2, vectorize=True)
    sampler.random_state = np.random.RandomState(0).get_state()
    sampler.run_mcmc(rng.normal(size=(12, 3)), 400)
    return pd.DataFrame(sampler.get_chain(flat=True), columns=["x", "sigma_x", "y"]).abs()


def test_a_flattened_chain_is_a_posterior_by_its_rejected_steps(flat_chain, walk):
    assert kind(flat_chain) == kind(flat_chain[::12].add_prefix("p_")) == "posterior"
    assert list(phystour.load({"one": flat_chain, "two": flat_chain + 1}).runs) == ["one", "two"]
    series = pd.DataFrame(walk(2000, 3), columns=list("abc"))
    assert kind(series) == kind(series.round(0) / 10) == "table"
    listed_twice = series.sample(frac=1, random_state=0).iloc[np.arange(2000).repeat(2)]
    assert kind(listed_twice) == "table"


def test_log_prob_names_a_posterior_unless_the_rows_are_something_else(frame):
    samples = frame.assign(log_prob=-(frame**2).sum(axis=1) / 200)
    assert kind(samples) == "posterior"
    assert kind(samples.assign(m1_err=0.1 * frame.m2.abs())) == "catalogue"


@pytest.mark.parametrize("name", ["log_prob", "logpost"])
def test_a_grid_of_the_log_posterior_is_no_sample_of_it(name):
    grid = pd.DataFrame(np.indices((20, 20)).reshape(2, -1).T / 10, columns=["a", "b"])
    table = grid.assign(**{name: -30 * ((grid - 1) ** 2).sum(axis=1)})
    assert kind(table) == "scan"
    assert kind(table.assign(weight=np.exp(table[name]))) == "posterior"


@pytest.mark.parametrize("rows", [300, 5000])
def test_random_points_with_a_chi2_are_a_scan(rng, rows):
    mass, coupling = rng.uniform(100, 900, rows), 10 ** rng.uniform(-3, 0, rows)
    table = pd.DataFrame({"mass": mass, "coupling": coupling, "shift": rng.normal(size=rows)})
    table = table.assign(rate=coupling**2 / mass, width=0.01 * mass)
    table["chi2"] = ((mass - 400) / 50) ** 2 + (np.log10(coupling) + 1) ** 2 / 0.04
    data = phystour.load(table)
    assert (data.kind, data.having_role("observable")) == ("scan", ["rate", "width"])
    assert kind(table.assign(chi2=rng.permutation(table.chi2))) == "table"
    assert kind(table.drop(columns="chi2")) == "table"


def test_samples_with_an_unconstrained_parameter_are_no_scan(rng):
    phase, mass = rng.uniform(0, 6, 3000), rng.normal(size=3000)
    table = pd.DataFrame({"phase": phase, "mass": mass})
    assert kind(table.assign(loglike=-(mass**2) / 2)) == "table"
    # Its slight preference is all that the likelihood knows of.
    assert kind(table.assign(loglike=0.05 * np.cos(phase))) == "table"


def test_a_tabulated_model_is_a_scan_of_its_first_column(rng):
    density = np.geomspace(1e-6, 0.1, 1500)
    table = pd.DataFrame({"n": density, "P": density**1.3, "Ye": 0.5 / (1 + 300 * density**0.5)})
    data = phystour.load(table.map(lambda value: float(f"{value:.4g}")))
    assert (data.kind, data.having_role("observable")) == ("scan", ["P", "Ye"])
    assert kind(table.assign(Ye=rng.normal(table.Ye, 0.02))) == "table"
    time = np.linspace(0, 300, 5000)
    assert kind(pd.DataFrame({"t": time, "x": np.cos(time), "v": np.sin(time)})) == "table"


def test_opposite_columns_are_residuals_and_their_kinematics_are_no_directions(rng):
    table = fit_residuals(600, rng)
    table = table.assign(pz=rng.normal(0, 500, 600), alpha_s=rng.permutation(table.e1_up))
    data = phystour.load(table)
    assert data.kind == "residuals"
    assert [name for name in data.columns if not name.startswith("e")] == ["alpha_s"]
    assert "x" in phystour.load(table, columns={"use": ["x", "e1_up:e12_down"]}).columns
    assert kind(table.filter(like="_up")) == "table"
    ends = table.filter(regex=r"^e\d").abs()
    assert kind(ends * np.resize([1, -1], ends.shape[1])) == "table"


@pytest.mark.parametrize(("correlation", "scale"), [(-0.85, 1), (-0.99, 3)])
def test_anticorrelated_parameters_are_no_residuals(correlation, scale, rng):
    def pairs(correlation, scale):
        first, noise = rng.standard_normal((2, 500, 4))
        second = scale * (correlation * first + np.sqrt(1 - correlation**2) * noise)
        return pd.DataFrame(np.dstack([first, second]).reshape(500, 8)).add_prefix("p")

    assert kind(pairs(correlation, scale)) == "table"
    assert kind(pairs(-0.99, 1)) == "residuals"


def test_objects_that_are_each_measured_at_every_epoch_are_no_scan(rng):
    number, epoch = np.indices((40, 12)).reshape(2, -1)
    table = pd.DataFrame({"number": number + 100, "epoch": 0.5 * epoch})
    assert kind(table.assign(flux=rng.normal(rng.normal(0, 5, 40)[number]))) == "table"
    assert kind(table.assign(flux=rng.normal(np.sqrt(number) + epoch, 0.2))) == "scan"
    assert kind(table.assign(flux=np.sqrt(epoch))) == "scan"
