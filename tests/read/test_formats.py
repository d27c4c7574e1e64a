"""Each format, written by its own library where one is at hand."""

import json
import pickle
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rdata
import uproot
from astropy.table import MaskedColumn, Table
from astropy.time import Time

from phystour import InputError, load
from phystour.read.sources.files import input_files
from phystour.settings.reading import ReadSettings


def write_hdf5(path, **datasets):
    with h5py.File(path, "w") as file:
        file.update(datasets)


def write_root(frame, path):
    with uproot.recreate(path) as file:
        file.mktree("events", dict.fromkeys(frame, "float64")).extend(dict(frame.items()))


WRITERS = {
    "t.parquet": lambda f, path: f.to_parquet(path),
    "t.feather": lambda f, path: f.to_feather(path),
    "t.csv.gz": lambda f, path: f.to_csv(path, index=False),
    "t.csv.bz2": lambda f, path: f.to_csv(path, index=False),
    "t.csv.xz": lambda f, path: f.to_csv(path, index=False),
    "t.json.gz": lambda f, path: f.to_json(path),
    "records.json": lambda f, path: f.to_json(path, orient="records"),
    "split.json": lambda f, path: f.to_json(path, orient="split"),
    "lists.json": lambda f, path: path.write_text(json.dumps(f.to_dict("list"))),
    "t.jsonl": lambda f, path: f.to_json(path, orient="records", lines=True),
    "t.npy": lambda f, path: np.save(path, f.to_records(index=False)),
    "t.npz": lambda f, path: np.savez_compressed(path, **f),
    "t.fits": lambda f, path: Table.from_pandas(f).write(path),
    "t.ecsv": lambda f, path: Table.from_pandas(f).write(path),
    "t.vot": lambda f, path: Table.from_pandas(f).write(path, format="votable"),
    "records.h5": lambda f, path: write_hdf5(path, samples=f.to_records(index=False)),
    "columns.h5": lambda f, path: write_hdf5(path, **f),
    "t.root": write_root,
    "t.rds": lambda f, path: rdata.write_rds(path, f.set_axis(f.columns.astype(object), axis=1)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_round_trip(tmp_path, frame, name):
    WRITERS[name](frame, tmp_path / name)
    pd.testing.assert_frame_equal(load(tmp_path / name).values.reset_index(drop=True), frame)


@pytest.mark.parametrize("name", WRITERS)
def test_a_truncated_file_is_refused(tmp_path, frame, name):
    path = tmp_path / name
    WRITERS[name](frame, path)
    content = path.read_bytes()
    # A text file cut at the end of a line is a shorter table; cut it after a line's first field.
    end = content.index(b"\n", len(content) // 2) + 3 if name == "t.ecsv" else len(content) * 2 // 3
    path.write_bytes(content[:end])
    with pytest.raises(InputError, match=name):
        load(path)


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("t.fits", "astropy.io.fits", "astro"),
        ("columns.h5", "h5py", "hdf5"),
        ("t.root", "uproot", "root"),
        ("t.rds", "rdata", "r"),
    ],
)
def test_a_missing_library_names_its_extra(tmp_path, frame, monkeypatch, name, module, extra):
    WRITERS[name](frame, tmp_path / name)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"phystour\[{extra}\]"):
        load(tmp_path / name)


def test_parquet_vectors_and_nullable_identifiers(tmp_path, frame):
    columns = {
        "v": frame.to_numpy().tolist(),
        "ragged": [[1.0] * (row % 3) for row in range(200)],
        "objid": [None, *range(2**62 + 1, 2**62 + 200)],
    }
    pq.write_table(pa.table(columns), tmp_path / "t.parquet")
    data = load(tmp_path / "t.parquet")
    assert np.array_equal(data.values[["v[0]", "v[1]", "v[2]"]], frame)
    assert data.labels["objid"].iloc[1] == 2**62 + 1
    assert "ragged" in data.account.notes[0]


def test_a_fits_time_in_two_parts_is_one_column(tmp_path, frame):
    table = Table({"t": Time(59000 + frame["m1"], format="mjd"), "v": frame[["m2", "spin"]].values})
    table.write(tmp_path / "t.fits")
    data = load(tmp_path / "t.fits")
    assert data.columns == ["t", "v[0]", "v[1]"]
    assert np.allclose(data.values["t"] - 2459000.5, frame["m1"])
    assert data.metadata["t"].unit == "d"


def test_fits_null_values_are_gaps(tmp_path, frame):
    table = Table.from_pandas(frame, units={"m1": "solMass"})
    table["hits"] = MaskedColumn(np.arange(200) % 17, mask=np.arange(200) == 5, fill_value=-999)
    table.write(tmp_path / "t.fits")
    data = load(tmp_path / "t.fits")
    assert data.account.rows_left_out == {"no value in hits": 1}
    assert data.metadata["m1"].unit == "solMass"


@pytest.mark.parametrize(
    ("name", "options"), [("t.h5", {"serialize_meta": True}), ("t.parquet", {})]
)
def test_astropys_masks_are_gaps(tmp_path, frame, name, options):
    table = Table(Table.from_pandas(frame), masked=True)
    table["m1"].mask[:3] = True
    table.write(tmp_path / name, **options, **({"path": "data"} if options else {}))
    assert np.array_equal(load(tmp_path / name).values, frame[3:])


def test_r_classes_in_a_workspace_with_a_function():
    data = load(Path(__file__).with_name("classes.rda"))
    assert data.columns == ["mass", "scaled", "count"]
    assert data.values["count"].tolist() == [7, 3, 9, 4]
    assert data.labels.iloc[1].to_dict() == {
        "day": "2024-01-05",
        "time": "2024-01-01T12:00:01.500",
        "source_id": 5853498713190525697,
        "row name": "b",
    }
    assert data.labels.iloc[0].isna().tolist() == [True, True, True, False]


def test_pandas_hdf5_with_dates_and_weights_in_the_index(tmp_path, frame):
    days = np.arange(200).astype("datetime64[D]").astype("datetime64[s]").view(np.int64)
    weights = np.linspace(1, 2, 200)
    datasets = {
        **{"axis0": [*frame, "day"], "axis1": weights},
        **{"block0_items": list(frame), "block0_values": frame.to_numpy()},
        **{"block1_items": ["day"], "block1_values": days[:, None]},
    }
    with h5py.File(path := tmp_path / "t.h5", "w") as file:
        file.create_group("df").update(datasets)
        file["df"].attrs["pandas_type"] = np.bytes_("frame")
        file["df/axis1"].attrs["name"] = np.bytes_("weight")
        file["df/block1_values"].attrs["value_type"] = np.bytes_("datetime64[s]")
    data = load(path)
    assert np.array_equal(data.values, frame)
    assert np.array_equal(data.weights, weights)
    assert data.labels["day"].iloc[1] == "1970-01-02T00:00:00"


def test_pandas_table_format_is_refused_and_its_search_index_is_no_table(tmp_path, frame):
    with h5py.File(path := tmp_path / "t.h5", "w") as file:
        file["df/table"] = frame.to_records()
        file["df/_i_table/index/sortedLR"] = np.arange(99.0) ** 2
        file["df"].attrs["pandas_type"] = np.bytes_("frame_table")
    with pytest.raises(InputError, match=r"format='table'.*to_parquet"):
        load(path)


def test_numbers_that_json_holds_as_text(save, frame):
    columns = frame.to_dict("list") | {"m2": ["NaN", *frame["m2"][1:]]}
    data = load(save(json.dumps(columns), "t.json"))
    assert np.array_equal(data.values, frame[1:])


def test_priors_beside_posteriors_need_a_choice(tmp_path, frame):
    path, records = tmp_path / "t.h5", frame.to_records(index=False)
    write_hdf5(path, prior=records[:50], posterior=records)
    with pytest.raises(InputError, match=r"posterior and prior.*'table'"):
        load(path)
    with pytest.raises(InputError, match="Did you mean 'posterior'"):
        load(path, table="postrior")
    assert [len(load(path, table=name).values) for name in ("prior", "posterior")] == [50, 200]


def test_pesummary_analyses(tmp_path, frame):
    records = frame.to_records(index=False)
    analyses = {f"{name}/posterior_samples": records for name in ("C01:A", "C01:B")}
    write_hdf5(tmp_path / "t.h5", **analyses, **{"C01:A/priors/samples/m1": np.ones(9)})
    with pytest.raises(InputError, match="C01:A and C01:B"):
        load(tmp_path / "t.h5")
    data = load(tmp_path / "t.h5", table=["C01:A", "C01:B"])
    assert (data.groups.names, data.account.rows_used) == (["C01:A", "C01:B"], 400)


def test_lalinference_samples_are_a_released_posterior(save, rng):
    names = "m1 m2 theta_jn psi phi_jl logl logprior deltaloglh1 h1_optimal_snr"
    table = pd.DataFrame(rng.uniform(0, 3, (300, 9)), columns=names.split())
    table = table.assign(chain=np.arange(300) // 100, cycle=np.arange(300) % 100 * 500)
    data = load(save(table.to_csv(sep="\t", index=False), "posterior_samples.dat"))
    assert data.columns == [*names.split()[:5], "chirp_mass", "q"]
    assert (data.account.format, data.sampling.effective_rows) == ("LALInference posterior", 300)
    assert data.metadata["psi"].period == np.pi


@pytest.mark.parametrize("several", [True, False])
def test_projector_vectors_find_their_metadata(save, frame, several):
    vectors = save(frame.to_csv(sep="\t", header=False, index=False), "residual_RawData.tsv")
    labels = pd.DataFrame({"type": ["DIS", "jets"] * 100, "mu": [None, *frame["m1"][1:]]})
    text = labels.to_csv(sep="\t", index=False) if several else "\n".join(labels["type"])
    metadata = save(text, "metadata_RawData.tsv")
    data = load(vectors)
    assert np.array_equal(data.values, frame)
    assert np.array(data.groups.names)[data.groups.codes].tolist() == labels["type"].tolist()
    assert input_files(ReadSettings(source=vectors)) == [vectors, metadata]
    gappy = save("NaN\t1\t2\n" + vectors.read_text().partition("\n")[2], vectors.name)
    assert load(gappy).groups.names == ["DIS", "jets"]
    short = save("\n".join(text.splitlines()[:-1]), "short.tsv")
    with pytest.raises(InputError, match="describes 199 rows, but the vectors number 200"):
        load(vectors, metadata=short)


class Touch:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("name", ["t.pkl", "t.csv", "t.npy", "t.npz"])
def test_pickles_are_never_loaded(tmp_path, name):
    marker, path = tmp_path / "marker", tmp_path / name
    if name.startswith("t.np"):
        (np.save if name == "t.npy" else np.savez)(path, np.array([Touch(marker)] * 5))
    else:
        path.write_bytes(pickle.dumps(Touch(marker)))
    with pytest.raises(InputError, match="pickle"):
        load(path)
    assert not marker.exists()
    pickle.loads(pickle.dumps(Touch(marker))).close()
    assert marker.exists()


def test_modules_that_a_bilby_result_names_are_not_imported(save, frame, tmp_path, monkeypatch):
    save("", "own_priors.py")
    monkeypatch.syspath_prepend(tmp_path)
    keywords = {"minimum": -20, "maximum": 20, "latex_label": "$m_1$", "boundary": "periodic"}
    result = {
        "search_parameter_keys": ["m1"],
        "priors": {"m1": {"__prior__": True, "__module__": "own_priors", "kwargs": keywords}},
        "posterior": {"__dataframe__": True, "content": frame.to_dict("list")},
    }
    metadata = load(save(json.dumps(result), "result.json")).metadata["m1"]
    assert (metadata.label, metadata.period) == ("$m_1$", 40)
    assert "own_priors" not in sys.modules


def test_hdf5_links_to_other_files_are_not_followed(tmp_path, frame):
    write_hdf5(tmp_path / "other.h5", private=np.arange(200.0) ** 2)
    link = h5py.ExternalLink(tmp_path / "other.h5", "private")
    write_hdf5(tmp_path / "t.h5", **frame, linked=link)
    data = load(tmp_path / "t.h5")
    assert [*data.columns, *data.labels] == list(frame)


def test_the_decimal_setting_reaches_the_metadata(save, frame):
    vectors = save(frame.to_csv(sep="\t", header=False, index=False, decimal=","), "vectors.tsv")
    save("type\tmu\n" + "DIS\t1,250\n" * 200, "metadata.tsv")
    with pytest.raises(InputError, match="'decimal'"):
        load(vectors)
    assert load(vectors, decimal=",").labels["mu"].iloc[0] == 1.25
