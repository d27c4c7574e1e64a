"""Files that are easy to misread: each gives its known values, or a refusal that says why."""

import gzip
import json
import shutil

import awkward as ak
import h5py
import numpy as np
import pandas as pd
import pytest
import uproot
from astropy.coordinates import SkyCoord
from astropy.io import fits
from astropy.table import MaskedColumn, Table

from cases import simulated
from phystour import InputError, load


def means(data):
    return np.average(data.values, axis=0, weights=data.weights)


def deviations(data):
    return np.sqrt(np.average((data.values - means(data)) ** 2, axis=0, weights=data.weights))


def notes(data):
    return " ".join(data.account.notes)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def save(tmp_path):
    """Writes text, a DataFrame, or a dict of arrays in the format of the name's suffix."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content)
        elif isinstance(content, pd.DataFrame):
            content.to_csv(path, index=False)
        elif path.suffix == ".npz":
            np.savez(path, **content)
        elif path.suffix == ".json":
            path.write_text(json.dumps({key: one.tolist() for key, one in content.items()}))
        else:
            with h5py.File(path, "w") as file:
                file.update(content)
        return path

    return write


@pytest.mark.parametrize("given", ["", "chain", "chain_1.txt", "chain_3.txt"])
def test_cosmosis_under_mpi(case_files, given):
    data = load(case_files / "cosmosis_mpi" / given, burn_in=0)
    assert data.account.rows_used == 450
    assert means(data)[0] == pytest.approx(0.361283, abs=1e-6)
    assert "R-hat" in notes(data) and "not converged" in notes(data)


def test_numbered_cosmosis_files_that_are_no_chains_of_one_run(case_files, tmp_path):
    for number in (1, 2):
        shutil.copy(case_files / "cosmosis_grid.txt", tmp_path / f"grid_{number}.txt")
    assert load(tmp_path / "grid_1.txt").account.rows_read == 225
    listed = [case_files / f"cosmosis_mpi/chain_{number}.txt" for number in (1, 2)]
    assert load(listed, burn_in=0).account.rows_read == 300


def test_packed_cosmosis_chains(case_files, tmp_path):
    for path in (case_files / "cosmosis_mpi").iterdir():
        (tmp_path / f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert load(tmp_path / "chain_2.txt.gz", burn_in=0).account.rows_used == 450


@pytest.mark.parametrize(
    ("sampler", "column", "expected"),
    [
        ("grid", "post", [0.24001, 0.75001]),
        ("snake", "post", [0.24001, 0.75001]),
        ("grid", "like", [0.24001, 0.75001]),
        ("list", "post", [0.3, 0.9]),
    ],
)
def test_a_cosmosis_grid_is_weighted(case_files, save, sampler, column, expected):
    text = (case_files / "cosmosis_grid.txt").read_text()
    data = load(save(text.replace("=grid", f"={sampler}").replace("\tpost", f"\t{column}")))
    assert means(data) == pytest.approx(expected, abs=1e-5)


def test_cosmosis_importance_sampling_twice(case_files):
    data = load(case_files / "cosmosis_two_log_weights.txt")
    assert len(data.columns) == 2
    assert means(data)[0] == pytest.approx(0.322009, abs=1e-6)


def test_cosmosis_weights_that_are_written_twice_count_once(save, rng):
    a, b, weight = rng.uniform(size=(3, 100))
    table = pd.DataFrame({"#s--a": a, "s--b": b, "weight": weight, "log_weight": np.log(weight)})
    assert load(save(table.to_csv(sep="\t", index=False))).weights == pytest.approx(weight)


@pytest.mark.parametrize("given", ["", "chain", "chain.txt", "chain.paramnames"])
def test_cosmosis_beside_paramnames(case_files, given):
    data = load(case_files / "cosmosis_paramnames" / given)
    rows = np.loadtxt(case_files / "cosmosis_paramnames/chain.txt")[-1000:]
    assert data.account.format == "CosmoSIS output"
    assert means(data) == pytest.approx(np.average(rows[:, :2], axis=0, weights=rows[:, -1]))


@pytest.mark.parametrize(("lost", "cut"), [(0, 0), (3, 1), (15, 1)])
def test_a_cosmosis_chain_that_was_killed(case_files, save, lost, cut):
    text = (case_files / "cosmosis_mpi/chain_1.txt").read_text()
    account = load(save(text[: len(text) - lost], "chain.txt"), burn_in=0).account
    assert (account.rows_read, account.rows_used) == (150, 150 - cut)
    assert sum(account.rows_left_out.values()) == cut


def test_a_cosmosis_run_killed_while_it_wrote_a_new_set(case_files, save):
    path = case_files / "cosmosis_paramnames/chain.txt"
    again = "".join(path.read_text().splitlines(keepends=True)[3:400])
    assert means(load(save(path.read_text() + again))) == pytest.approx(means(load(path)))


def test_a_getdist_chain_that_was_killed(save, rng):
    rows = np.column_stack([rng.integers(1, 5, 200), rng.normal(size=(200, 3))])
    text = "\n".join(" ".join(f"{value:.6e}" for value in row) for row in rows)
    save("a\nb\n", "run.paramnames")
    used = [
        load(save(one, "run_1.txt"), burn_in=0).account.rows_used
        for one in (text, text[:-4], text[:-20])
    ]
    assert used == [200, 199, 199]


def test_montepython_starts_at_its_last_proposal_update(save, rng):
    rows = np.column_stack([rng.integers(1, 5, 900), rng.normal(size=(900, 3))])
    lines = [" ".join(map(str, row)) + "\n" for row in rows]
    lines.insert(600, "# After 600 accepted steps: jumping factor = 2.1\n")
    for step in (400, 100):
        lines.insert(step, f"# After {step} accepted steps: update proposal with max(R-1) = 1\n")
    save("a\nb\n", "2024-01-01_900_.paramnames")
    data = load(path := save("".join(lines), "2024-01-01_900__1.txt"))
    assert data.account.rows_left_out["warm-up"] == 400
    assert np.array_equal(data.values, rows[-len(data.values) :, 2:])
    assert load(path, burn_in=0).account.rows_used == 900


@pytest.fixture
def dead(rng):
    return simulated.dead_points(rng)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("name", ["logw", "lnw", "w", "wt"])
def test_dead_points_are_weighted(save, dead, name, shuffled):
    logs = dead.pop("logw")
    table = dead.assign(**{name: logs if name.startswith("l") else np.exp(logs)})
    data = load(save(table.sample(frac=1, random_state=0) if shuffled else table))
    assert data.columns == ["p0", "p1", "p2", "p3", "p4"]
    assert deviations(data) == pytest.approx(np.ones(5), abs=0.08)
    assert data.sampling.chains is None


@pytest.mark.parametrize("name", ["logw", "w"])
def test_dead_points_without_their_likelihood(save, dead, name):
    logs = dead.pop("logw")
    table = dead.drop(columns="logl").assign(**{name: logs if name == "logw" else np.exp(logs)})
    assert deviations(load(save(table))) == pytest.approx(np.ones(5), abs=0.08)


def test_a_chains_parameter_w_is_no_weight_for_hiding_its_burn_in(save, rng):
    steps = rng.normal(size=(1000, 3)) - 30 * np.exp(-np.arange(1000) / 10)[:, None]
    table = pd.DataFrame(steps + 40, columns=["w", "a", "b"]).assign(logl=-(steps**2).sum(1) / 2)
    assert "w" in load(save(table.loc[table.index.repeat(3)])).columns
    table = table.rename(columns={"w": "logw"})
    assert all("logw" in load(save(one)).columns for one in (table, table.drop(columns="logl")))


def test_dead_points_under_a_narrow_prior(save, dead):
    inner = dead[dead["logl"] > -6]
    weights = load(save(inner)).weights
    assert weights == pytest.approx(np.exp(inner["logw"] - inner["logw"].max()).to_numpy())


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t,
        lambda t: t.assign(w=t.pop("p0") + 20),
        lambda t: t.assign(logw=-np.arange(len(t)) / 400),
        lambda t: t.assign(chi2=-2 * t.pop("logl")),
        lambda t: t.assign(likelihood=np.exp(t.pop("logl"))),
        lambda t: pd.concat([t[::2], t[1::2]]),
        lambda t: t.to_csv(header=False, index=False),
    ],
    ids=["plain", "a parameter w", "prior volumes", "chi2", "linear", "two runs", "no names"],
)
def test_dead_points_without_weights_are_refused(save, dead, change):
    path = save(change(dead.drop(columns="logw")))
    with pytest.raises(InputError, match="dead points"):
        load(path)
    assert load(path, weight=False).account.rows_read == 7000


@pytest.mark.parametrize("step", [1, -1], ids=["worst first", "best first"])
@pytest.mark.parametrize("weights", [{}, {"weight": 1.0}, {"log_weight": -8.85}], ids=str)
def test_dead_points_of_equal_weight_are_refused_in_either_order(save, dead, step, weights):
    path = save(dead.drop(columns="logw").assign(**weights)[::step])
    with pytest.raises(InputError, match="dead points"):
        load(path)
    assert load(path, weight=False).account.rows_read == 7000


@pytest.mark.parametrize("power", [1, 2, 4])
@pytest.mark.parametrize("parameters", [1, 2, 5])
def test_a_scan_listed_best_first_is_no_dead_points(save, rng, parameters, power):
    scan = pd.DataFrame(rng.uniform(-30, 30, (2000, parameters))).add_prefix("p")
    scan["chi2"] = (scan.abs() ** power).sum(axis=1)
    assert load(save(scan.sort_values("chi2").assign(weight=1))).account.rows_read == 2000


@pytest.mark.parametrize(("parameters", "freedom"), [(1, 1e6), (2, 1e6), (30, 1e6), (5, 4)])
def test_equal_samples_in_order_of_likelihood_are_no_dead_points(save, rng, parameters, freedom):
    points = rng.normal(size=(3000, parameters))
    points /= np.sqrt(rng.chisquare(freedom, (3000, 1)) / freedom)
    logl = -(freedom + parameters) / 2 * np.log1p((points**2).sum(axis=1) / freedom)
    table = pd.DataFrame(points + 50).add_prefix("p").rename(columns={"p0": "w"})
    data = load(save(table.assign(logl=logl).sort_values("logl")))
    assert (len(data.columns), np.ptp(data.weights)) == (parameters, 0)


def test_catalogues_and_scans_are_no_dead_points(save, rng):
    width = rng.normal(2.4, 0.2, 500)
    galaxies = pd.DataFrame({"logw": width, "logl": rng.normal(4 * width, 0.1)})
    assert "logw" in load(save(galaxies.sort_values("logl"))).columns
    scan = pd.DataFrame(rng.uniform(-9, 9, (500, 2)), columns=["w", "b"]).eval("chi2 = w**2 + b**2")
    assert load(save(scan.sort_values("chi2"))).columns == ["w", "b"]
    time = np.linspace(0, 500, 500)
    decay = np.column_stack([time, rng.normal(size=(500, 2)) * np.exp(-time / 99)[:, None]])
    assert (
        load(save(pd.DataFrame(decay).to_csv(header=False, index=False))).account.rows_read == 500
    )


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("r.npz", None),
        ("r.npz", "samples"),
        ("r.h5", None),
        ("r.h5", "samples"),
        ("r.json", "samples"),
    ],
)
def test_dynestys_results(case_files, save, name, table):
    arrays = dict(np.load(case_files / "dynesty.npz"))
    data = load(save(arrays, name), **({"table": table} if table else {}))
    expected = np.average(arrays["samples"], axis=0, weights=np.exp(arrays["logwt"]))
    assert means(data) == pytest.approx(expected)


def test_ultranests_store_names_the_file_to_give(case_files, save, rng):
    with pytest.raises(InputError, match=r"UltraNest.*weighted_post\.txt"):
        load(case_files / "ultranest_points.hdf5")
    assert len(load(save({"points": rng.normal(size=(50, 7))}, "t.h5")).columns) == 7


def test_lalinferences_nested_samples(save, dead):
    table = dead.rename(columns={"logl": "logL"}).assign(logw=-np.arange(7000) / 400)
    group = "lalinference/lalinference_nest"
    path = save({f"{group}/nested_samples": table.to_records(index=False)}, "nest.hdf5")
    with pytest.raises(InputError, match="dead points"):
        load(path)
    with h5py.File(path, "a") as file:
        file[group].attrs["number_live_points"] = 400
    assert deviations(load(path)) == pytest.approx(np.ones(5), abs=0.08)


def test_zeus(case_files):
    data = load(case_files / "zeus.h5")
    assert means(data) == pytest.approx([1, -2, 5], abs=0.3)
    assert data.labels["walker"].nunique() == 8


@pytest.mark.parametrize("name", ["t.h5", "t.npz"])
@pytest.mark.parametrize("shape", [(200, 8), (40, 60)])
@pytest.mark.parametrize("axes", [(0, 1, 2), (1, 0, 2)])
def test_walkers_in_either_order(save, rng, name, shape, axes):
    steps = rng.normal(size=(1, shape[1], 3)) + rng.normal(0, 0.1, (*shape, 3)).cumsum(axis=0)
    chain = np.concatenate([steps, np.zeros_like(steps[:5])]).transpose(axes)
    path = save({"chain": chain, "lnprobability": -(chain**2).sum(axis=2)}, name)
    data = load(path, burn_in=0, keep_stray_chains=True)
    assert np.array_equal(data.values, steps.reshape(-1, 3))


def test_a_larger_array_is_not_passed_over(save, rng):
    cube = rng.normal(size=(4, 50, 8, 3))
    path = save({"tempered": cube, "swaps": cube[0, :, :, 0]}, "t.h5")
    with pytest.raises(InputError, match=r"Most of t\.h5 is tempered"):
        load(path)
    assert len(load(path, table="swaps").columns) == 8
    catalogue = {"stamps": cube[0], "a": cube[1, :, 0, 0], "b": cube[2, :, 0, 0]}
    assert load(save(catalogue, "t.h5")).columns == ["a", "b"]


@pytest.mark.parametrize("name", ["sWeight", "sweight", "sig_sWeight", "nsig_sw"])
def test_sweights_are_weights(case_files, save, name):
    table = pd.read_csv(case_files / "sweights.csv").rename(columns={"sWeight": name})
    with pytest.raises(InputError, match=f"weights in the column {name} are negative"):
        load(save(table))
    data = load(save(table), where=f"{name} > 0")
    assert data.weights == pytest.approx(table[name][table[name] > 0].to_numpy())
    assert "flux_sw" in load(save(table.rename(columns={name: "flux_sw"}))).columns


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("tscal_tnull.fits", "mag"),
        ("ascii_tnull.fits", "mag"),
        ("fill.nc", "T"),
        ("GaiaSource_null.csv.gz", "parallax"),
    ],
)
def test_declared_nulls_are_gaps(case_files, name, column):
    data = load(case_files / name, columns={"missing": False, "use": [column]})
    assert data.account.rows_left_out == {f"no value in {column}": 8}
    assert means(data) == pytest.approx([10.035], abs=1e-3)


def test_tnull_is_compared_before_the_offset(tmp_path):
    counts = np.array([65535, 32767, 5, 9, 40000], np.uint16)
    column = fits.Column("n", "I", null=32767, bzero=32768, array=counts)
    fits.BinTableHDU.from_columns([column]).writeto(tmp_path / "standard.fits")
    Table({"n": MaskedColumn(counts, mask=counts == 65535)}).write(tmp_path / "astropy.fits")
    for name in ("standard.fits", "astropy.fits"):
        data = load(tmp_path / name, columns={"missing": False})
        assert data.values["n"].tolist() == [32767, 5, 9, 40000]


def test_packed_netcdf_variables(save):
    path = save({"T": np.array([-32767, 100, 250, 7, 9000, -30], np.int16)}, "t.nc")
    assert len(load(path, columns={"missing": False}).values) == 6
    with h5py.File(path, "a") as file:
        file["T"].attrs.update(_FillValue=np.int16(-32767), scale_factor=0.01, add_offset=270.0)
        file["T"].attrs.update(valid_max=np.int16(5000), units="K")
    data = load(path)
    assert data.values["T"].tolist() == pytest.approx([271, 272.5, 270.07, 269.7])
    assert data.metadata["T"].unit == "K"


def test_a_posterior_saved_without_its_other_groups(case_files):
    data = load(case_files / "posterior_only.nc")
    with h5py.File(case_files / "posterior_only.nc") as file:
        assert np.array_equal(data.values["mu"], file["mu"][:].ravel())
    assert (len(data.columns), data.labels["chain"].nunique()) == (4, 4)


@pytest.mark.parametrize(
    ("name", "table", "column", "mean", "unit"),
    [
        ("ipac.tbl", None, "ra", 150.003918, "deg"),
        ("mrt.txt", None, "Mass", 1.14665, "solMass"),
        ("vizier_two_tables.tsv", "X/1/stars", "RA", 150.0039, "deg"),
        ("vizier_two_tables.tsv", "X_1_stars", "RA", 150.0039, "deg"),
    ],
)
def test_archives_text_tables(case_files, name, table, column, mean, unit):
    data = load({"path": str(case_files / name), "table": table}, columns={"use": [column]})
    assert (data.account.rows_used, data.metadata[column].unit) == (20, unit)
    assert means(data) == pytest.approx([mean], abs=5e-5)


def test_vizier_lists_its_tables(case_files):
    with pytest.raises(InputError, match="several tables: X/1/stars and X/1/refs"):
        load(case_files / "vizier_two_tables.tsv")


def test_a_cds_table_beside_its_readme(save):
    rule = "-" * 80
    columns = [
        *("  1-  2 I2 h RAh Hour", "  4-  5 I2 min RAm Minute", "      7 A1 --- DE- Sign"),
        *("  8-  9 I2 deg DEd Degree", " 11- 12 I2 arcmin DEm Minute"),
        " 13- 17 F5.2 mag Vmag ?=99.99 V",
    ]
    title = "Byte-by-byte Description of file: table[12].dat"
    head = [title, rule, " Bytes Format Units Label Explanations", rule, *columns, rule, "(End)"]
    readme = save("\n".join(["A simulated catalogue", *head]), "ReadMe")
    rows = "01 30 -00 3012.50\n02 00 +10 15 9.25\n03 00 -20 4511.00\n04 00 +05 0099.99\n"
    data = load(save(rows, "table1.dat"), columns={"use": ["RAdeg", "DEdeg", "Vmag"]})
    assert data.values.to_numpy().tolist() == [
        [22.5, -0.5, 12.5],
        [30, 10.25, 9.25],
        [45, -20.75, 11],
    ]
    assert load(save("a b\n1.5 2\n2.5 7\n4.5 3\n", "other.dat")).columns == ["a", "b"]
    with pytest.raises(InputError, match="only describes a catalogue"):
        load(readme)


def test_sextractors_names(case_files, save):
    data = load(case_files / "sextractor.cat")
    assert (data.columns, data.metadata["MAG_AUTO"].unit) == (["MAG_AUTO", "X_IMAGE"], "mag")
    numbered_remarks = "# 1 HST run\n# 2 nights\na b\n1.5 2\n2.5 7\n4.5 3\n"
    assert load(save(numbered_remarks)).columns == ["a", "b"]


def test_hepdata_blocks(case_files):
    data = load(case_files / "hepdata_blocks.csv")
    assert data.labels["channel"].tolist() == ["a"] * 8 + ["b"] * 8
    assert data.values["SIG [FB]"].iloc[[0, 8]].tolist() == [44.163, 34.208]


def test_hepdata_blocks_of_different_variables(save):
    blocks = [
        f"m,{name},sys +,sys -\n1,20,5%,-1\n2,30,2,-10%\n4,7,3,-2\n" for name in ("obs", "exp")
    ]
    path = save("#: name: Limits\n" + "\n".join(blocks))
    with pytest.raises(InputError, match="several tables: obs and exp"):
        load(path)
    data = load(path, table="exp", columns={"use": ["sys +", "sys -"]})
    assert data.values.to_numpy().tolist() == [[1, -1], [2, -3], [3, -2]]


def test_sky_coordinates(case_files, tmp_path, rng):
    data = load(case_files / "sky.ecsv")
    assert data.columns == ["pos.ra", "pos.dec", "m", "z"]
    assert data.values["pos.ra"].iloc[0] == 10.125730221093393
    assert data.metadata["pos.ra"].period is None
    ra, dec = rng.uniform(0, 360, 50), rng.uniform(-80, 80, 50)
    Table({"pos": SkyCoord(ra, dec, unit="deg")}).write(tmp_path / "t.fits")
    data = load(tmp_path / "t.fits")
    assert (data.values["pos.dec"].tolist(), data.metadata["pos.ra"].period) == (list(dec), 360)


def test_rntuple_records_and_a_field_that_cannot_be_read(tmp_path, rng, monkeypatch):
    x, y, z = rng.normal(size=(3, 30))
    jets = [[{"pt": 1.5}] * (row % 3) for row in range(30)]
    with uproot.recreate(path := tmp_path / "t.root") as file:
        file.mkrntuple("events", ak.Array({"p": ak.zip({"x": x, "y": y}), "z": z, "jets": jets}))
    data = load(path)
    assert (data.columns, data.values["p.y"].tolist()) == (["p.x", "p.y", "z"], list(y))
    assert "jets" in notes(data)

    field = uproot.models.RNTuple.RField
    read = field.array
    monkeypatch.setattr(
        field, "array", lambda self, **options: {}[0] if self.name == "z" else read(self, **options)
    )
    data = load(path)
    assert data.columns == ["p.x", "p.y"]
    assert "unknown to uproot: z" in notes(data)


def test_root_leaf_lists_and_truncated_floats(case_files):
    """Entry i holds i / 4, its square and its cube, written by ROOT itself."""
    data, x = load(case_files / "leaf_list.root"), np.arange(20) / 4
    assert data.columns == ["point.x", "point.y", "packed"]
    assert data.values.to_numpy() == pytest.approx(np.column_stack([x, x**2, x**3]), abs=1e-3)
