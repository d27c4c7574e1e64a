"""Several files as one dataset, and the check of names before any job starts."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from phystour import InputError, load
from phystour.read.preflight import check_columns
from phystour.read.sources.files import input_files
from phystour.settings.reading import ReadSettings


def test_files_are_joined_by_column_name_and_labelled_by_origin(save, frame):
    other = frame[["spin", "m2", "m1"]][:80].assign(extra=frame["m1"] ** 2)
    first, second = save(frame, "phenom.csv"), save(other, "seob.csv")
    data = load([first, second])
    assert np.array_equal(data.values, np.vstack([frame, frame[:80]]))
    assert (data.groups.names, np.bincount(data.groups.codes).tolist()) == (
        ["phenom", "seob"],
        [200, 80],
    )
    assert data.dropped["extra"] == "not in every source"
    assert load({"A": first, "B": second}, where="origin == 'B'").account.rows_used == 80


def test_files_of_one_name_are_numbered(save, frame):
    data = load([save(frame, f"{run}/samples.csv") for run in "ab"])
    assert data.groups.names == ["samples 1", "samples 2"]


def test_normalised_weights_do_not_vanish_beside_plain_rows(save, frame):
    data = load([save(frame.assign(weight=1 / 200), "a.csv"), save(frame, "b.csv")])
    assert np.bincount(data.groups.codes, data.weights) == pytest.approx([200, 200])
    assert data.sampling.effective_rows == pytest.approx(400)


def test_runs_that_differ_are_not_chains_that_disagree(save, walk):
    runs = [
        save(pd.DataFrame(walk(2000) + shift, columns=["a", "b"]), f"{shift}.csv")
        for shift in (0, 9)
    ]
    alone = sum(load(run, chain=True, burn_in=0).sampling.effective_rows for run in runs)
    assert load(runs, chain=True, burn_in=0).sampling.effective_rows == pytest.approx(
        alone, rel=0.1
    )


@pytest.mark.parametrize(
    ("options", "also"),
    [
        *(
            ({"columns": {key: ["spn"]}}, [])
            for key in ("use", "drop", "log", "periodic", "labels")
        ),
        ({"columns": {"names": {"spn": "chi"}}}, []),
        *(({key: "spn"}, []) for key in ("weight", "chain", "group")),
        *(({key: "spn > 0"}, []) for key in ("where", "group")),
        ({"derive": {"twice": "2 * spn"}}, []),
        ({}, ["spn"]),
    ],
)
def test_a_misspelt_column_gets_the_nearest_name(save, frame, options, also):
    with pytest.raises(InputError, match=r"Unknown column 'spn'. Did you mean 'spin'"):
        check_columns(ReadSettings(source=save(frame), **options), also)


def test_the_check_reads_only_the_first_rows_and_leaves_faults_to_the_read_step(save, frame):
    damaged = save(frame.to_csv(index=False) + "1,2\n")
    with pytest.raises(InputError, match="Unknown column"):
        check_columns(ReadSettings(source=damaged), ["spn"])
    check_columns(ReadSettings(source=damaged, derive={"q": "m2 / m1"}), ["q"])
    check_columns(ReadSettings(source=save(b"", "empty.csv")), ["spn"])
    with pytest.raises(InputError, match="Line 202"):
        load(damaged)


def test_listing_the_inputs_imports_nothing_heavy(save, frame):
    code = (
        "import sys; from phystour.read.sources import fetch, files;"
        "print(*files.input_files(files.ReadSettings(source=sys.argv[1])), *sys.modules)"
    )
    path = save(frame)
    words = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert str(path) in words
    assert not {"numpy", "pandas", "pyarrow", "pooch", "requests"} & set(words)


def test_side_tables_are_inputs_and_settings_survive_the_way_to_a_job(save, frame, tmp_path):
    files = [save(frame, name) for name in ("t.csv", "meta.tsv", "groups.csv", "names.csv")]
    settings = ReadSettings(
        source="t.csv",
        metadata="meta.tsv",
        group={"column": "ID", "names_from": "groups.csv", "names": {1: "DIS"}},
        lookup={"experiment": {"path": "names.csv", "key": "ID"}},
        columns={"periodic": ["ra"], "bounds": {"m1": [0, "inf"]}},
        **{"header": False, "weight": False, "chain": True, "separator": "tab"},
    ).resolved(tmp_path)
    assert input_files(settings) == files
    assert ReadSettings.model_validate(settings.model_dump(mode="json")) == settings
