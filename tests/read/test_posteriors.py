"""Kinds, roles, runs, priors and matched names. Samples are simulated unless a file is named."""

import numpy as np
import pandas as pd
import pytest

from phystour import load
from phystour.analysis.dataset_files import read_dataset, write_dataset
from phystour.core.errors import InputError
from phystour.read.sources.files import input_files
from phystour.settings.reading import ReadSettings
from phystour.settings.validation import validate


@pytest.fixture
def samples(rng):
    """Each column within about 1% of its mean."""

    def draw(means, rows=200):
        return pd.DataFrame({n: m * rng.normal(1, 0.01, rows) for n, m in means.items()})

    return draw


@pytest.fixture
def chains(save, samples):
    """Writes a run in GetDist's layout. A name may have a star, and a label after a space."""

    def write(root, means, ending="_1.txt"):
        rows = samples({"minuslogpost": 5.0} | means)
        rows.insert(0, "weight", 1 + np.arange(len(rows)) % 3)
        save("\n".join(means), f"{root}.paramnames")
        return save(rows.to_csv(sep=" ", header=False, index=False), root + ending)

    return write


def test_kind(samples, chains, rng):
    plain = samples({"x": 1, "y": 2})
    assert load(plain).kind == load(plain.assign(chi2=plain.x**2)).kind == "table"
    assert load(plain, kind="posterior").kind == load(plain, chain=True).kind == "posterior"
    assert load(plain.assign(log_posterior=-plain.x)).kind == "posterior"
    run = chains("run", {"x": 1, "y": 2})
    assert (load(run).kind, load(run, kind="table").kind) == ("posterior", "table")
    assert not load({"a": plain, "b": plain + 1}).runs

    q = rng.uniform(0.7, 1, 200)
    m1 = rng.normal(1.19, 0.001, 200) * (1 + q) ** 0.2 / q**0.6
    assert load({"m1": m1, "m2": q * m1}).kind == "posterior"
    assert load({"m1": m1, "m2": rng.permutation(q * m1)}).kind == "table"
    mergers = samples({"chi_eff": 0.1, "chi_p": 0.3, "luminosity_distance": 400})
    assert load(mergers).kind == "posterior"
    assert load(mergers.assign(chi_eff_lower=-mergers.chi_p)).kind == "table"


def test_roles_from_the_files_and_from_the_settings(chains):
    run = chains("run", {"ns": 1, "calPlanck": 1, "my_a": 1, "H0*": 70, "chi2_my*": 3})
    data = load(run, derive={"h": "H0 / 100"})
    assert data.having_role("coordinate") == ["ns", "my_a"]
    assert data.having_role("nuisance") == ["calPlanck"]
    assert data.having_role("derived") == ["H0", "h"]
    data = load(run, columns={"roles": {"*my*": "nuisance", "H0": "coordinate", "ns": "derived"}})
    assert data.having_role("nuisance") == ["calPlanck", "my_a"]
    assert (data.having_role("coordinate"), data.having_role("derived")) == (["H0"], ["ns"])


def test_montepython_states_roles_and_bounds(chains, save):
    run = chains("2020_100_", {"100theta_s": 1.04, "bias": 2, "age": 13}, "_1.txt")
    save(
        "data.parameters['100*theta_s'] = [1.04, 0.5, 2, 0.1, 1, 'cosmo']\n"
        "data.parameters['bias'] = [2, 0, None, 0.1, 1, 'nuisance']\n"
        "data.parameters['age'] = [0, None, None, 0, 1, 'derived']\n",
        "log.param",
    )
    data = load(run)
    assert [data.account.roles[n] for n in data.columns] == ["coordinate", "nuisance", "derived"]
    assert (data.metadata["100theta_s"].lower, data.metadata["100theta_s"].upper) == (0.5, 2)


def cosmosis_text(frame, varied, values=""):
    header = "#" + "\t".join(frame.columns) + f"\n#sampler=list\n#n_varied={varied}\n"
    inis = f"## START_OF_VALUES_INI\n{values}## END_OF_VALUES_INI\n"
    inis += "## START_OF_PRIORS_INI\n## END_OF_PRIORS_INI\n"
    return header + inis + frame.to_csv(sep="\t", header=False, index=False)


def test_cosmosis_states_roles_and_bounds(samples, save):
    names = [
        *("cosmological_parameters--omega_m", "intrinsic_alignment_parameters--a"),
        "COSMOLOGICAL_PARAMETERS--SIGMA_8",
    ]
    values = "## [cosmological_parameters]\n## omega_m = 0.1 0.3 0.9\n"
    data = load(save(cosmosis_text(samples(dict.fromkeys(names, 0.3)), 2, values), "chain.txt"))
    assert [data.account.roles[name] for name in names] == ["coordinate", "nuisance", "derived"]
    known = data.metadata[names[0]]
    assert (known.lower, known.upper) == pytest.approx((0.1, 0.9))


def test_each_run_is_what_it_would_be_alone(chains, tmp_path):
    first = chains("first", {"x": 1, "y": 2, "own": 3})
    second = chains("second", {"x": 1, "y*": 2})
    shared = {"derive": {"ratio": "x / y"}, "columns": {"bounds": {"x": [0, None]}}}
    own = {
        "derive": {"ratio": "x / y", "twice": "2 * own"},
        "where": "own > 3",
        "columns": {"bounds": {"x": [0, None]}, "log": ["own"], "use": ["own", "x", "ratio"]},
    }
    shared["columns"]["use"] = ["x", "ratio"]
    whole = load({"A/1": first, "b": second}, **own)
    write_dataset(tmp_path / "stored", whole)
    for data in (whole, read_dataset(tmp_path / "stored")):
        assert (data.kind, data.columns) == ("posterior", ["x", "ratio"])
        for run, alone in zip(
            data.runs.values(), (load(first, **own), load(second, **shared)), strict=True
        ):
            pd.testing.assert_frame_equal(run.values, alone.values)
            assert (run.account, run.metadata) == (alone.account, alone.metadata)
        assert len(data.values) == sum(len(run.values) for run in data.runs.values())
    assert len(whole.runs["A/1"].values) < len(whole.runs["b"].values)


def test_a_condition_may_leave_out_a_whole_run(chains):
    runs = {name: chains(name, {"x": 1, "y": 2}) for name in "abc"}
    assert list(load(runs, where="origin != 'b'").runs) == ["a", "c"]


def test_cosmological_names_are_matched_only_where_certain(chains, samples, save):
    cosmomc = chains("mc", {"omegabh2": 0.022, "omegam*": 0.3, "ns": 0.96, "H0*": 70})
    class_names = {r"omega_b 10^{-2}\omega_b": 2.2, "omega_m": 0.14, "n_s": 0.96, "h": 0.7}
    montepython = chains("2020_100_", class_names)
    means = {"omega_b": 0.05, "omega_m": 0.3, "n_s": 0.96, "h0": 0.7}
    frame = samples(means).add_prefix("cosmological_parameters--")
    cosmosis = save(cosmosis_text(frame, 4), "sis.txt")
    data = load({"mc": cosmomc, "mp": montepython, "sis": cosmosis})
    assert data.columns == ["ns", "H0"]
    assert data.runs["mp"].columns == ["omegabh2", "omega_m", "ns", "H0"]
    assert data.runs["mp"].values["omegabh2"].mean() == pytest.approx(0.022, rel=0.01)
    assert data.runs["sis"].columns == ["cosmological_parameters--omega_b", "omegam", "ns", "H0"]
    for run in data.runs.values():
        assert run.values["H0"].mean() == pytest.approx(70, rel=0.01)
    assert any("omega_b as omegabh2, n_s as ns and h as H0" in note for note in data.account.notes)
    assert any("Not matched" in note and "omega_m" in note for note in data.account.notes)

    # The first run sets the scale, for the prior too.
    data = load({"mp": montepython, "mc": cosmomc}, prior=cosmomc)
    for one in (data.runs["mc"], data.runs["mc"].prior, data.runs["mp"].prior):
        assert one.values["omega_b"].mean() == pytest.approx(2.2, rel=0.01)
        assert one.values["h"].mean() == pytest.approx(0.7, rel=0.01)


def test_numbered_columns_are_matched_by_their_labels(chains):
    cosmomc = chains("mc", {"omegabh2": 0.022, "logA": 3.0, "ns": 0.96, "theta": 1.04})
    labelled = {r"x0 10^{-2}\omega_{b }": 2.2, r"x2 100\theta_{s }": 1.04, "n_s n_{s }": 0.96}
    montepython = chains("2020_100_", labelled | {"x3 ln10^{10}A_{s }": 3.0})
    matched = load({"mc": cosmomc, "mp": montepython}).runs["mp"]
    assert matched.columns == ["omegabh2", "x2", "ns", "logA"]
    assert matched.values.mean().tolist() == pytest.approx([0.022, 1.04, 0.96, 3.0], rel=0.01)


def test_rename_matches_one_sources_column(chains):
    first, second = chains("a", {"x": 1, "slope": 2}), chains("b", {"x": 1, "m": 2})
    assert load([first, second]).columns == ["x"]
    assert load([first, {"path": str(second), "rename": {"m": "slope"}}]).columns == ["x", "slope"]
    for rename, message in (({"n": "slope"}, "'rename'.* n"), ({"m": "x"}, "two columns")):
        with pytest.raises(InputError, match=message):
            load([first, {"path": str(second), "rename": rename}])


def test_the_given_prior(chains, rng, tmp_path):
    run = chains("run", {"ns": 1, "sigma8": 0.8, "own": 3})
    prior = pd.DataFrame({"n_s": rng.uniform(0.5, 1.5, 2000), "sigma_8": rng.uniform(0, 2, 2000)})
    data = load(run, prior=prior, derive={"both": "ns * sigma8"}, where="ns > 0.9")
    write_dataset(tmp_path / "stored", data)
    kept = prior[prior.n_s > 0.9]
    for found in (data.prior, read_dataset(tmp_path / "stored").prior):
        assert found.columns == ["ns", "sigma8", "both"]
        np.testing.assert_allclose(found.values["both"], kept.n_s * kept.sigma_8)
    assert load({"a": data, "b": run}).runs["a"].prior.columns == data.prior.columns
    assert load(run, prior=prior.add_prefix("other")).prior is None
    file = chains("prior", {"ns": 1})
    assert file in input_files(validate(ReadSettings, {"source": run, "prior": file}))


@pytest.fixture
def merger(samples):
    means = {"mass_1": 2.0, "mass_2": 1.0, "a_1": 0.6, "a_2": 0.3, "lambda_1": 100, "lambda_2": 900}
    return samples(means | {"tilt_1": 0.01, "tilt_2": 3.0, "theta_jn": 1.0})


def test_combinations_of_a_merger(merger):
    data = load(merger)
    expected = {"chirp_mass": 1.2167, "q": 0.5, "chi_eff": 0.301, "lambda_tilde": 227.4}
    assert data.having_role("derived") == list(expected)
    assert data.values[list(expected)].mean().to_dict() == pytest.approx(expected, rel=0.01)
    assert (data.metadata["q"].lower, data.metadata["q"].upper) == (0, 1)
    assert "q" not in load(merger.assign(mass_ratio=merger.mass_2 / merger.mass_1)).columns
    assert load(merger, derive={"q": "mass_1 / mass_2"}).values["q"].min() > 1
    assert "q" not in load(merger, columns={"use": ["mass_1", "mass_2"]}).account.header
    assert load(merger, columns={"use": ["q", "a_1"]}).columns == ["q", "a_1"]
    assert not load(merger, columns={"drop": ["mass_2"]}).having_role("derived")


def test_frames_are_kept_apart(merger):
    def shared(pattern):
        other = merger.rename(columns={f"mass_{n}": pattern.format(n) for n in (1, 2)}) * 1.01
        return {"mass_1", "chirp_mass", "q"} & set(load({"a": merger, "b": other}).columns)

    assert shared("m{}_detector_frame_Msun") == {"mass_1", "chirp_mass", "q"}
    assert shared("m{}_source_frame_Msun") == {"q"}


def test_mass_ratio_of_gw170817(shared_data):
    tables = [f"IMRPhenomPv2NRT_{spin}Spin_posterior" for spin in ("low", "high")]
    runs = load(shared_data / "formats/gwtc/GW170817_GWTC-1.hdf5", table=tables).runs
    limits = [run.values["q"].quantile(0.05) for run in runs.values()]
    assert limits == pytest.approx([0.71, 0.51], abs=0.005)


def test_roles_of_des_shear(shared_data):
    data = load(shared_data / "formats/cobaya")
    assert data.having_role("coordinate") == ["A", "ns", "H0", "omegab", "omegam"]
    assert data.having_role("nuisance") == [name for name in data.columns if "DES" in name]


def test_row_numbers_count_the_warm_up(save, samples):
    head = "# stan_version_major = 2\n# model = m\n# num_warmup = 50\n# save_warmup = 1\n"
    frames = [samples({"stepsize__": 1, "x": 1, "y": 2}) for _ in range(2)]
    files = [save(head + one.to_csv(index=False), f"out_{n}.csv") for n, one in enumerate(frames)]
    values = load(files[0]).values
    assert len(values) == 300
    np.testing.assert_allclose(pd.concat(frames)["x"].iloc[values.index - 1], values["x"])


def test_anesthetics_log_posterior_is_no_coordinate(save, samples):
    rows = samples({"weights": 1, "x": 1, "y": 2, "logP": -3}).to_csv(header=False)
    assert load(save(",,x,y,logP\nlabels,,$x$,$y$,\n,weights,,,\n" + rows)).columns == ["x", "y"]
