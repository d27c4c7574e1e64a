"""Objects in memory, made by their own libraries from simulated numbers."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.io.formats import format as formats

import phystour
from phystour import load
from phystour.core.dataset import ColumnMetadata
from phystour.core.errors import InputError
from phystour.read.objects import is_columns, is_table, table_of


@pytest.fixture
def anesthetic(monkeypatch):
    """Importing it replaces pandas' formatter and options, which other tests need as they were."""
    monkeypatch.setattr(formats, "DataFrameFormatter", formats.DataFrameFormatter)
    with pd.option_context("display.max_colwidth", 50, "plotting.backend", "matplotlib"):
        yield import_module("anesthetic")


def assert_moments(dataset, means, deviations):
    values, weights = dataset.values.to_numpy(), dataset.sampling.weights
    mean = np.average(values, axis=0, weights=weights)
    assert_allclose(mean, means, rtol=1e-9, atol=1e-12)
    variance = np.average((values - mean) ** 2, axis=0, weights=weights)
    assert_allclose(np.sqrt(variance), deviations, rtol=1e-9)


def assert_as_saved(data, path, **keys):
    ours, saved = load(data, **keys), phystour.load(path, **keys)
    pd.testing.assert_frame_equal(ours.values, saved.values, rtol=1e-7)
    assert_allclose(ours.sampling.weights, saved.sampling.weights, rtol=1e-7)
    assert_array_equal(ours.sampling.chains, saved.sampling.chains)
    assert ours.sampling.kind == saved.sampling.kind
    assert ours.metadata == saved.metadata
    assert ours.account.roles.items() <= saved.account.roles.items()
    return ours


def test_frame_with_every_kind_of_column_is_read_as_its_parquet_file(frame, rng, tmp_path):
    frame["count"] = pd.array([None, *rng.integers(0, 50, 199)], dtype="Int64")
    frame["flux"] = pd.array([1.5, None, *rng.normal(size=198)], dtype="Float32")
    frame["source_id"] = pd.array([*(2**60 + rng.permutation(199)), None], dtype="Int64")
    frame["good"] = pd.array(rng.choice([True, False, None], 200), dtype="boolean")
    frame["survey"] = pd.Categorical(rng.choice(["north", "south"], 200))
    frame["seen"] = pd.date_range("2020-01-01", periods=200)
    frame["boxed"] = pd.Series(rng.normal(size=200), dtype=object)
    frame["vector"] = list(rng.normal(size=(200, 2)))
    frame["weight"] = rng.uniform(size=200)
    frame.to_parquet(tmp_path / "a.parquet")
    data = assert_as_saved(frame, tmp_path / "a.parquet")
    assert list(data.values)[3:] == ["count", "flux", "boxed", "vector[0]", "vector[1]"]
    assert data.values.index[0] == 3
    assert data.labels["source_id"].iloc[0] == frame["source_id"][2]


def test_categories_are_labels_even_when_they_are_numbers(frame, rng):
    frame["ccd"] = rng.integers(1, 6, 200)
    assert "ccd" in load(frame).values
    frame["ccd"] = frame["ccd"].astype("category")
    frame["bin"] = pd.cut(frame["m1"], 3)
    data = load(frame)
    assert list(data.values) == ["m1", "m2", "spin"]
    assert list(data.labels["ccd"]) == list(frame["ccd"])
    assert list(data.labels["bin"]) == list(map(str, frame["bin"]))


def test_sparse_columns_are_read_and_complex_ones_named_as_unread(frame):
    data = load(frame.assign(m2=frame["m2"].astype("Sparse[float]"), snr=frame["m1"] * 1j))
    assert_array_equal(data.values, frame)
    assert any("Not read" in note and "snr" in note for note in data.account.notes)


def test_text_among_numbers_is_pointed_to(frame):
    frame["m2"] = frame["m2"].astype(object)
    frame.loc[6, "m2"] = "<0.3"
    with pytest.raises(InputError, match=r"Row 7 of the column m2 holds '<0\.3'"):
        load(frame)


@pytest.mark.parametrize(
    ("index", "labels"),
    [
        (pd.Index(np.arange(200)[::-1] // 2), []),
        (pd.Index([f"star {number}" for number in range(200)]), ["index"]),
        (pd.Index(np.linspace(0, 1, 200), name="time"), ["time"]),
        (pd.Index(np.linspace(0, 1, 200), name="m1"), ["m1 (2)"]),
        (pd.MultiIndex.from_product([["a", "b"], range(100)], names=["field", None]), ["field"]),
    ],
)
def test_an_index_labels_rows_that_are_numbered_by_position(frame, index, labels):
    data = load(frame.set_axis(index))
    pd.testing.assert_frame_equal(data.values, frame.set_axis(np.arange(1, 201)))
    assert list(data.labels) == labels
    for name in labels:
        assert list(data.labels[name]) == list(index.get_level_values(0))


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ([0, 1, 2.5], ["0.0", "1.0", "2.5"]),
        ([1, "1", "a"], ["1", "1 (2)", "a"]),
        (["a", "a", "b"], ["a", "a (2)", "b"]),
        (pd.MultiIndex.from_tuples([("g", "x"), ("g", "y"), ("z", "")]), ["g.x", "g.y", "z"]),
    ],
)
def test_every_column_gets_a_name_of_its_own(frame, header, names):
    data = load(frame.set_axis(header, axis=1))
    assert list(data.values) == names
    assert_array_equal(data.values, frame)


def test_one_column(frame):
    assert list(load(frame["m2"]).values) == ["m2"]
    for column in (frame["m2"].rename(None), frame["m2"].to_numpy(), pa.chunked_array([frame.m2])):
        assert_array_equal(load(column).values["x1"], frame["m2"])


def test_arrays_are_read_as_their_files(frame, tmp_path):
    for array in (frame.to_numpy(">f4"), frame.to_records(index=False)):
        np.save(tmp_path / "a.npy", array)
        assert_allclose(assert_as_saved(array, tmp_path / "a.npy").values, frame, rtol=1e-6)
    for data in (frame.to_numpy(object), frame.astype(">f8"), frame.astype(np.longdouble)):
        assert_array_equal(load(data).values, frame)


def test_masked_cells_are_gaps(frame):
    matrix = np.ma.array(frame.to_numpy(copy=True))
    matrix[4, 1] = np.ma.masked
    records = np.ma.array(frame.to_records(index=False))
    records["m2"][4] = np.ma.masked
    for masked in (matrix, matrix.astype(object), records, dict(zip("abc", matrix.T, strict=True))):
        assert_array_equal(load(masked).values, frame.drop(index=4))


def test_three_axes_are_walkers_whichever_comes_first(walk, tmp_path):
    chain = np.stack([walk(300) for _ in range(8)], axis=1)
    for array in (chain, chain.swapaxes(0, 1)):
        data = load(array, burn_in=0.2)
        assert_array_equal(np.sort(data.values, axis=0), np.sort(chain[60:].reshape(-1, 2), axis=0))
        assert len(set(data.sampling.chains)) == 8
    arrays = {"chain": chain, "log_prob": -(chain**2).sum(axis=2) / 2}
    np.savez(tmp_path / "a.npz", **arrays)
    assert_as_saved(arrays, tmp_path / "a.npz")


def test_dict_of_columns(frame):
    columns = {"m1": list(frame["m1"]), "m2": frame["m2"], 3: frame["spin"].to_numpy(), "logz": 2.0}
    columns["m1"][0] = None
    data = load(columns)
    assert list(data.values) == ["m1", "m2", "3"]
    assert_array_equal(data.values, frame[1:])
    with pytest.raises(InputError, match="b has 199 and a has 200"):
        load({"a": frame["m1"].to_numpy(), "b": frame["m2"].to_numpy()[1:]})
    with pytest.raises(InputError, match="different indexes"):
        load({"a": frame["m1"], "b": frame["m2"].sort_values()})


def test_columns_are_told_from_runs_and_sources(frame):
    matrix, column, records = frame.to_numpy(), frame["m1"], frame.to_records()
    assert is_columns({"a": column, "b": [1, 2]})
    assert is_columns({"samples": matrix, "weights": column.to_numpy()})
    assert is_columns({"url": ["a", "b"], "rows": [1, 2]})
    for other in (
        {},
        {"a": frame, "b": frame},
        {"a": matrix, "b": matrix.tolist()},
        {"a": records, "b": records},
        {"a_chain": matrix[None], "b_chain": matrix[None]},
        {"a": column, "b": "b.csv"},
        {"a": Path("a.csv")},
        {"a": {"x": column}, "b": {"x": column}},
        {"url": "https://example.org/a.csv", "sha256": "0" * 64},
        {"simulate": "ring", "rows": 100},
    ):
        assert not is_columns(other)
        assert not is_table(other)


def test_the_object_and_the_dataset_do_not_change_each_other(rng):
    matrix = np.asfortranarray(rng.uniform(1, 2, size=(200, 4)))
    matrix[5, 0] = -999
    names = ["a", "b", "weight", "chi2"]
    columns = dict(zip(names, matrix.T, strict=True))
    original = matrix.copy()
    objects = [columns, pd.DataFrame(matrix, columns=names, copy=False), pa.table(columns)]
    for data in objects:
        assert not any(np.shares_memory(one, matrix) for one in table_of(data).columns.values())
    datasets = list(map(load, objects))
    assert_array_equal(matrix, original)
    matrix[:] = 0
    for data in datasets:
        kept = np.delete(original, 5, axis=0)
        assert_array_equal(data.values, kept[:, :2])
        assert_array_equal(data.labels["chi2"], kept[:, 3])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({1, 2}, "type set. Give a path, a pandas.*emcee"),
        (None, "type NoneType"),
        (pd.DataFrame, "type type"),
        (np.zeros((2, 2, 2, 2)), r"shape \(2, 2, 2, 2\) is no table"),
        (np.array(3.0), r"shape \(\) is no table"),
        (np.ones((5, 2), complex), "no columns of real numbers"),
        (pd.DataFrame(), "DataFrame has no columns"),
        (pd.DataFrame({"a": []}), "DataFrame has no rows"),
    ],
)
def test_what_is_no_table_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        table_of(data)


def test_no_optional_library_is_imported():
    script = (
        "import sys, numpy; from phystour.read.objects import table_of;"
        "table_of({'a': numpy.ones(3)}); print(*sys.modules)"
    )
    folder = Path(phystour.__file__).parents[1]
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True).split()
    optional = {"anesthetic", "arviz", "astropy", "bilby", "emcee", "getdist", "polars", "xarray"}
    assert "phystour.read.objects" in modules
    assert not optional & set(modules)


@pytest.mark.parametrize("library", ["pyarrow", "polars"])
def test_arrow_tables(library, frame, rng, tmp_path):
    frame["name"] = [f"star {number}" for number in range(200)]
    frame["survey"] = pd.Categorical(rng.choice(["north", "south"], 200))
    frame.to_parquet(tmp_path / "a.parquet")
    table = pa.table(frame)
    if library == "polars":
        table = pytest.importorskip("polars").from_arrow(table)
    data = assert_as_saved(table, tmp_path / "a.parquet")
    assert_array_equal(data.labels, frame[["name", "survey"]])


@pytest.mark.parametrize("kind", ["Table", "QTable"])
def test_astropy_table(kind, rng, tmp_path):
    tables = pytest.importorskip("astropy.table")
    from astropy import coordinates, time, units

    ra, dec, flux = rng.uniform(10, 20, (3, 100))
    table = getattr(tables, kind)()
    table["flux"] = tables.MaskedColumn(flux, mask=np.arange(100) == 7, unit="mJy")
    table["sky"] = coordinates.SkyCoord(ra, dec, unit="deg")
    table["v"] = rng.normal(size=(100, 2)) * units.km / units.s
    table["seen"] = time.Time(rng.uniform(59000, 60000, 100), format="mjd")
    table["name"] = [f"star {number}" for number in range(100)]
    table.write(tmp_path / "a.ecsv")
    data = assert_as_saved(table, tmp_path / "a.ecsv")
    assert_array_equal(data.values.iloc[:, :3], np.delete(np.c_[flux, ra, dec], 7, axis=0))
    found = {name: metadata.unit for name, metadata in data.metadata.items()}
    speed = "km / s"
    assert found == {"flux": "mJy", "sky.ra": "deg", "sky.dec": "deg", "v[0]": speed, "v[1]": speed}
    assert isinstance(table["sky"], coordinates.SkyCoord)
    alone = load({"flux": table["flux"]})
    assert (len(alone.values), alone.metadata["flux"].unit) == (99, "mJy")


@pytest.fixture
def inference(walk, rng):
    arviz = pytest.importorskip("arviz")
    draws = np.stack([walk(300, 4) for _ in range(3)])
    return arviz.from_dict(
        posterior={"mu": draws[..., 0], "weight": draws[..., 1], "theta": draws[..., 2:]},
        sample_stats={"lp": -(draws**2).sum(axis=2) / 2},
        prior={"mu": rng.normal(0, 10, (1, 200))},
        observed_data={"y": rng.normal(size=5)},
        coords={"band": ["g", "r"]},
        dims={"theta": ["band"]},
    )


def test_arviz(inference, tmp_path):
    import arviz

    inference.to_netcdf(tmp_path / "a.nc")
    summary = arviz.summary(inference, kind="stats", round_to="none")
    for data in (inference, inference.to_datatree()):
        assert is_table(data) and not is_columns(data)
        dataset = assert_as_saved(data, tmp_path / "a.nc")
        assert list(dataset.values) == list(summary.index)
        assert_moments(dataset, summary["mean"], summary["sd"] * np.sqrt(899 / 900))
        assert_array_equal(dataset.labels["lp"], inference.sample_stats["lp"].values.ravel())
        assert len(assert_as_saved(data, tmp_path / "a.nc", table="prior").values) == 200


def test_parts_of_an_arviz_posterior(inference):
    import arviz

    whole, posterior = load(inference).values, inference.posterior
    assert not is_columns(posterior)
    for data in (posterior, posterior.transpose("band", "draw", "chain"), arviz.extract(inference)):
        dataset = load(data)
        pd.testing.assert_frame_equal(dataset.values, whole)
        assert len(set(dataset.sampling.chains)) == 3
    assert_array_equal(load(posterior["theta"]).values, whole[["theta[g]", "theta[r]"]])
    assert_array_equal(load(posterior.sel(chain=1)).values, whole[300:600])


def test_xarray_catalogue(frame):
    xarray = pytest.importorskip("xarray")
    stars = [f"star {number}" for number in range(200)]
    data = xarray.Dataset(
        {"m1": ("star", frame["m1"], {"units": "kg"}), "m2": ("star", frame["m2"])},
        {"star": stars, "spin": ("star", frame["spin"])},
    )
    dataset = load(data)
    assert_array_equal(dataset.values[list(frame)], frame)
    assert (list(dataset.labels["star"]), dataset.metadata["m1"].unit) == (stars, "kg")
    matrix = xarray.DataArray(frame.to_numpy(), {"name": list(frame)}, ("row", "name"))
    assert list(load(matrix).values) == ["x[m1]", "x[m2]", "x[spin]"]


@pytest.fixture
def getdist_samples(walk, rng):
    getdist = pytest.importorskip("getdist")
    chains = [np.c_[abs(walk(n, 1)), walk(n, 1) % 6, walk(n, 1)] for n in (400, 500, 600)]
    return lambda **options: getdist.MCSamples(
        samples=chains,
        weights=[rng.integers(1, 6, len(chain)).astype(float) for chain in chains],
        loglikes=[chain[:, 2] ** 2 / 2 for chain in chains],
        names=["tau", "phi", "H0*"],
        labels=[r"\tau", r"\phi", "H_0"],
        ranges={"tau": [0, None], "phi": [0, 6, "periodic"]},
        **options,
    )


def test_getdist(getdist_samples, tmp_path):
    samples = getdist_samples(ignore_rows=0.2)
    for number, chain in enumerate(samples.getSeparateChains()):
        chain.saveAsText(str(tmp_path / "run"), number)
    samples.saveTextMetadata(str(tmp_path / "run"))
    data = assert_as_saved(samples, tmp_path / "run")
    assert_moments(data, samples.getMeans(), np.sqrt(samples.getVars()))
    assert list(np.bincount(data.sampling.chains)) == [320, 400, 480]
    assert data.metadata["tau"] == ColumnMetadata(r"$\tau$", lower=0)
    assert data.metadata["phi"].period == 6
    assert_array_equal(data.labels["minuslogpost"], samples.loglikes)


@pytest.mark.parametrize(
    ("change", "chains"),
    [
        (lambda samples: samples.filter(samples["H0"] > -1), 3),
        (lambda samples: samples.reweightAddingLogLikes(samples["tau"]), 3),
        (lambda samples: samples.addDerived(samples["tau"] + 5, "weight"), 3),
        (lambda samples: samples.removeBurn(0.1), 1),
        (lambda samples: samples.thin(2), 1),
    ],
)
def test_getdist_samples_that_were_changed(getdist_samples, change, chains):
    samples = getdist_samples()
    change(samples)
    samples.updateBaseStatistics()
    data = load(samples)
    assert_moments(data, samples.getMeans(), np.sqrt(samples.getVars()))
    assert len(set(data.sampling.chains)) == chains


@pytest.mark.parametrize("sampler", ["nested", "uncorrelated"])
def test_getdist_samples_that_are_no_chain(sampler, rng):
    getdist = pytest.importorskip("getdist")
    values, weights = rng.normal(size=(500, 2)), rng.uniform(size=500)
    samples = getdist.MCSamples(samples=values, weights=weights, sampler=sampler)
    data = load(samples)
    assert_moments(data, samples.getMeans(), np.sqrt(samples.getVars()))
    assert data.sampling.kind == "importance"


def test_tempered_getdist_chains_are_cooled_once(getdist_samples):
    samples = getdist_samples(temperature=2)
    hot = load(samples)
    samples.cool()
    for data in (hot, load(samples)):
        assert_moments(data, samples.getMeans(), np.sqrt(samples.getVars()))


def assert_anesthetic_moments(data, samples):
    columns = [samples[name] for name in data.values]
    # Versions of anesthetic differ in whether std() has Bessel's correction.
    deviations = [np.sqrt(((one - one.mean()) ** 2).mean()) for one in columns]
    assert_moments(data, [one.mean() for one in columns], deviations)
    assert_allclose(deviations, [one.std() for one in columns], rtol=0.01)


@pytest.mark.filterwarnings("ignore::pandas.errors.PandasChangeWarning")
def test_anesthetic_nested_samples(rng, tmp_path, anesthetic):
    # Exact nested sampling of a Gaussian in the unit disc, as 50 runs of one live point.
    radii = np.sqrt(np.cumprod(rng.uniform(size=(50, 15)), axis=1))
    logs, angles = -((radii / 0.1) ** 2) / 2, rng.uniform(0, 2 * np.pi, radii.size)
    samples = anesthetic.NestedSamples(
        radii.reshape(-1, 1) * np.c_[np.cos(angles), np.sin(angles)],
        columns=["a", "b"],
        labels={"a": r"$\alpha$", "b": r"$\beta$"},
        logL=logs.ravel(),
        logL_birth=np.c_[np.full(50, -np.inf), logs[:, :-1]].ravel(),
    )
    samples.to_csv(tmp_path / "a.csv")
    data = assert_as_saved(samples, tmp_path / "a.csv")
    assert list(data.values) == ["a", "b"]
    assert (data.sampling.kind, data.metadata["a"].label) == ("importance", r"$\alpha$")
    assert_anesthetic_moments(data, samples)
    for part in (samples[["a", "b"]], {"a": samples["a"], "b": samples["b"]}):
        assert_anesthetic_moments(load(part), samples)
    assert_allclose(load(samples["a"]).sampling.weights, data.sampling.weights)


@pytest.mark.filterwarnings("ignore::pandas.errors.PandasChangeWarning")
def test_anesthetic_chains(walk, rng, tmp_path, anesthetic):
    values = np.vstack([walk(400), walk(400)])
    samples = anesthetic.MCMCSamples(
        values, columns=["a", "b"], weights=rng.integers(1, 6, 800), labels={"a": "$A$"}
    )
    samples["chain"] = np.repeat([1, 2], 400)
    samples.to_csv(tmp_path / "a.csv")
    assert_as_saved(samples, tmp_path / "a.csv")
    samples["logP"] = -(values**2).sum(axis=1) / 2
    samples["weight"] = rng.normal(size=800)
    data = load(samples)
    assert list(data.values) == ["a", "b", "weight"]
    assert list(np.bincount(data.sampling.chains)) == [400, 400]
    assert_anesthetic_moments(data, samples)


@pytest.mark.parametrize("extension", ["json", "hdf5"])
def test_bilby(extension, rng, tmp_path):
    core = pytest.importorskip("bilby").core
    priors = {
        "mass": core.prior.Uniform(np.float64(1), 3, latex_label="$m$", unit="kg"),
        "angle": core.prior.Uniform(0, 6, latex_label=r"$\phi$", boundary="periodic"),
        "weight": core.prior.Gaussian(2, 1, latex_label="$w$"),
    }
    posterior = pd.DataFrame(rng.uniform(1, 3, (300, 4)), columns=[*priors, "log_likelihood"])
    result = core.result.Result(
        "run", str(tmp_path), search_parameter_keys=list(priors), priors=priors, posterior=posterior
    )
    result.save_to_file(extension=extension)
    data = load(result)
    sampled = result.posterior[list(priors)]
    assert_moments(data, sampled.mean(), sampled.std(ddof=0))
    assert data.metadata["mass"] == ColumnMetadata("$m$", "kg", 1, 3)
    assert data.metadata["angle"].period == 6
    assert_as_saved(result, tmp_path / f"run_result.{extension}", columns={"use": list(priors)})
    with pytest.raises(InputError, match="Result holds no table"):
        load(core.result.Result())


def run_emcee(sampler, rng, steps):
    import emcee

    seeded = np.random.RandomState(0).get_state()
    start = rng.normal(8, 0.1, (sampler.nwalkers, sampler.ndim))
    sampler.run_mcmc(emcee.State(start, random_state=seeded), steps)
    return sampler


def test_emcee(rng):
    emcee = pytest.importorskip("emcee")
    sampler = emcee.EnsembleSampler(10, 2, lambda x: -x @ x / 2)
    with pytest.raises(InputError, match="no steps"):
        load(sampler)
    run_emcee(sampler, rng, 500)
    for data, discard in ((sampler, 0), (sampler.backend, 150)):
        flat = sampler.get_chain(flat=True, discard=discard)
        dataset = load(data, burn_in=discard / 500)
        assert_moments(dataset, flat.mean(axis=0), flat.std(axis=0))
        assert len(set(dataset.sampling.chains)) == 10
    discard = load(sampler).account.rows_left_out["burn-in"] // 10
    flat = sampler.get_chain(flat=True, discard=discard)
    assert_moments(load(sampler), flat.mean(axis=0), flat.std(axis=0))
    assert flat.max() < 6


def test_emcee_with_blobs_names_and_a_file(rng, tmp_path):
    emcee = pytest.importorskip("emcee")
    sampler = emcee.EnsembleSampler(
        8,
        3,
        lambda p: (-(p["weight"] ** 2 + p["v"] @ p["v"]) / 2, p["v"].sum()),
        parameter_names={"v": [0, 2], "weight": 1},
        blobs_dtype=[("total", float)],
        backend=emcee.backends.HDFBackend(tmp_path / "a.h5"),
    )
    run_emcee(sampler, rng, 40)
    keys = {"burn_in": 0, "keep_stray_chains": True}
    unnamed = assert_as_saved(sampler.backend, tmp_path / "a.h5", **keys)
    named = load(sampler, **keys)
    assert list(named.values) == ["v[0]", "weight", "v[1]"]
    assert_array_equal(named.values, unnamed.values)
    assert_allclose(named.labels["total"], named.values["v[0]"] + named.values["v[1]"])
