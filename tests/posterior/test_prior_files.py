"""Simulated runs in each sampler's layout, with the priors that their files define."""

import json

import numpy as np
import pandas as pd
import pytest

import phystour
from phystour.read.priors.bilby import bilby_prior, described

ROWS = 300
FLAT = 12**-0.5


def samples(count):
    values = np.random.default_rng(0).uniform(0.4, 0.6, (ROWS, count))
    values[:, 3:4] = 10 * values[:, :1]
    return values


def chain(path, count, header=""):
    likelihood = np.random.default_rng(1).normal(size=ROWS)
    np.savetxt(path, np.c_[np.ones(ROWS), likelihood, samples(count)], header=header)


def widths(source, **keys):
    prior = phystour.load(source, **keys).prior
    return None if prior is None else pytest.approx(prior.values.std().to_dict(), rel=0.03)


def cobaya(folder, more=""):
    chain(folder / "run.1.txt", 6, "weight minuslogpost a b c d e f")
    (folder / "run.updated.yaml").write_text(
        """params:
  a: {prior: {min: 0, max: 2}}
  b: {prior: {dist: norm, loc: 0.5, scale: 3}}
  c: {prior: {dist: expon, scale: 2}}
  d: {derived: 'lambda a, k: k * a'}
  e: {derived: 'lambda a: a + 1'}  # The rows contradict this.
  f: {prior: {min: 0, max: .inf}}
  k: 10
"""
        + more
    )
    return folder / "run"


def test_cobaya(tmp_path):
    run = cobaya(tmp_path)
    assert widths(run) == {"a": 2 * FLAT, "b": 3, "c": 2, "d": 20 * FLAT}
    renamed = widths(run, columns={"names": {"a": "x"}}, derive={"y": "2 * b"})
    assert renamed == {"x": 2 * FLAT, "b": 3, "c": 2, "d": 20 * FLAT, "y": 6}
    first, again = (phystour.load(run).prior.values for _ in "12")
    assert first.equals(again)


def test_an_external_function_makes_what_it_touches_unknown(tmp_path):
    assert widths(cobaya(tmp_path, "prior: {ring: 'lambda d: -d**2'}")) == {"b": 3, "c": 2}
    dataset = phystour.load(cobaya(tmp_path, "prior: {mine: \"import_module('mine').prior\"}"))
    assert dataset.prior is None
    assert any("external function mine" in note for note in dataset.account.notes)


def test_cosmomc(tmp_path):
    chain(tmp_path / "run_1.txt", 6)
    (tmp_path / "run.paramnames").write_text("a\nb\nc\nd*\ne\nchi2_prior*\n")
    (tmp_path / "run.ranges").write_text("a 0 1\nb -9 9\nc 0 N\nd 0 N\ne 0.5 1\n")
    assert widths(tmp_path / "run") is None
    (tmp_path / "run.inputparams").write_text("prior[b] = 0.5 0.2\n")
    assert widths(tmp_path / "run") == {"a": FLAT, "b": 0.2}


def test_montepython(tmp_path):
    chain(tmp_path / "2020_300__1.txt", 4)
    (tmp_path / "2020_300_.paramnames").write_text("a\nb\nc\nd\n")
    (tmp_path / "log.param").write_text(
        "data.parameters['a'] = [0.5, 0, 3, 0.1, 1e-9, 'cosmo']\n"
        "data.parameters['b'] = [0.5, -1, 1, 0.1, 1, 'cosmo']\n"
        "data.parameters['c'] = [0.5, 0, 1, 0.1, 1, 'nuisance']\n"
        "data.parameters['d'] = [0.5, 0, 1, 0, 1, 'derived']\n"
        "lensing.c_prior_center = 0.5\n"
    )
    assert widths(tmp_path) == {"a": 3 * FLAT}


def test_cosmosis(tmp_path):
    header = """cosmo--a\tcosmo--b\tcosmo--c\tCOSMO--D
sampler=multinest
# START_OF_VALUES_INI
# [cosmo]
# a = 0.0 0.5 4.0 ; a comment
# B = 0.0 0.5 99.0
# c = 0.0 0.5 1.0
# END_OF_VALUES_INI
# START_OF_PRIORS_INI
# [cosmo]
# b = gaussian 0.0 1.0
# c = tabulated mine.txt
# END_OF_PRIORS_INI"""
    np.savetxt(tmp_path / "run.txt", samples(4), delimiter="\t", header=header, comments="#")
    expected = {"cosmo--a": 4 * FLAT, "cosmo--b": (1 - 2 / np.pi) ** 0.5}
    assert widths(tmp_path / "run.txt") == expected


def bilby_result(folder, priors):
    frame = pd.DataFrame(samples(3), columns=["chirp_mass", "mass_ratio", "z"])
    content = {"__dataframe__": True, "content": frame.to_dict("list")}
    result = {"posterior": content, "search_parameter_keys": list(frame), "priors": priors}
    (folder / "result.json").write_text(json.dumps(result))
    return folder / "result.json"


def test_bilby_constraints_cut_the_prior_and_foreign_classes_are_unknown(tmp_path):
    flat = "Uniform(minimum=0.1, maximum=1)"
    priors = {"chirp_mass": flat, "mass_ratio": flat, "z": f"mine.{flat}"}
    cut = "Constraint(minimum=0, maximum=1.5)"
    prior = phystour.load(bilby_result(tmp_path, priors | {"mass_1": cut})).prior.values
    assert list(prior) == ["chirp_mass", "mass_ratio"]
    heavier = prior.chirp_mass * (1 + prior.mass_ratio) ** 0.2 / prior.mass_ratio**0.6
    assert 1.49 < heavier.max() <= 1.5
    assert widths(bilby_result(tmp_path, priors | {"radius": cut})) is None


def test_bilby_classes_agree_with_bilby():
    bilby = pytest.importorskip("bilby")
    core, gw = bilby.core.prior, bilby.gw.prior
    priors = [
        *(core.Uniform(1, 3), core.LogUniform(1, 99), core.PowerLaw(2, 1, 5), core.Sine()),
        *(core.Cosine(), core.Normal(1, 2), core.TruncatedNormal(1, 2, 2, 4), core.HalfNormal(2)),
        *(core.LogNormal(1, 0.5), core.Exponential(3), core.StudentT(4, 1, 2), core.Gamma(2, 3)),
        *(core.Beta(2, 3, 1, 4), core.Logistic(1, 2), core.Cauchy(1, 2), core.ChiSquared(3)),
        *(core.FermiDirac(2, mu=7), core.Triangular(1, 0, 4), gw.AlignedSpin()),
        *(gw.UniformInComponentsMassRatio(0.1, 1), gw.UniformInComponentsChirpMass(1, 3)),
    ]
    shares = np.array([0.1, 0.4, 0.8])
    for prior in priors:
        for form in (described(prior), repr(prior)):
            quantile = bilby_prior({"x": form}).marginals["x"]
            assert quantile(shares) == pytest.approx(prior.rescale(shares), abs=5e-3), prior


def test_pesummary_gives_samples_or_definitions(tmp_path):
    h5py = pytest.importorskip("h5py")
    with h5py.File(tmp_path / "pe.h5", "w") as file:
        for label in ("sampled", "defined"):
            file[f"{label}/posterior_samples"] = np.rec.fromarrays(samples(2).T, names="a,b")
        file["sampled/priors/samples/a"] = np.linspace(0, 5, 500)
        file["defined/priors/analytic/b"] = [b"Uniform(minimum=0, maximum=2, name='b')"]
    assert widths(tmp_path / "pe.h5", table="sampled") == {"a": 5 * FLAT}
    assert widths(tmp_path / "pe.h5", table="defined") == {"b": 2 * FLAT}


def test_arviz_gives_its_prior_group_from_a_file_and_from_memory(shared_data):
    path = shared_data / "formats" / "arviz" / "centered_eight.nc"
    saved = phystour.load(path).prior.values
    assert saved.shape == (500, 10)
    assert phystour.load(pytest.importorskip("arviz").from_netcdf(path)).prior.values.equals(saved)
