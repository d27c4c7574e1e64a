"""phystour inspect, phystour init, and the workflow's reading stage."""

import json
import logging
import re
from hashlib import sha256

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from phystour import InputError, load
from phystour.analysis.analysis import Analysis
from phystour.analysis.dataset_files import read_dataset
from phystour.analysis.stages import analysis_stages
from phystour.cli import app
from phystour.jobs.config_file import is_config
from phystour.settings.config import Config, DatasetSettings


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def store_dataset(source, folder):
    Analysis(analysis_stages(DatasetSettings(source=source))).store("dataset", folder)


def load_config(text):
    Config.model_validate(config := yaml.safe_load(text))
    (dataset,) = config["datasets"].values()
    return load(dataset.pop("source"), **dataset)


@pytest.fixture
def mixed(frame):
    table = frame.assign(weight=frame.index % 3 + 1, chi2=frame["m1"] ** 2, kind=["a", "b"] * 100)
    return table.mask(table == table["m2"][4])


def test_inspect_says_what_was_read_and_left_out(save, mixed):
    output = command("inspect", save(mixed)).output
    whole = mixed.dropna()
    mean = (whole["m1"] * whole["weight"]).sum() / whole["weight"].sum()
    for line in (
        "Rows +200 read, 199 used",
        r"Left out +1 \(no value in m2\)",
        "Weights +from 1 to 3; kind: importance",
        "Groups +by kind: a and b",
        f"m1 +{mean:.6g} ",
        "chi2 +statistic +a likelihood",
    ):
        assert re.search(f"^{line}", output, re.MULTILINE), line


@pytest.mark.parametrize("name", ["inspect", "init"])
def test_a_bad_file_gets_one_message(save, name):
    result = command(name, save(b""))
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert "table.csv is empty" in result.output


def test_init_changes_nothing_and_each_example_works(save, mixed):
    path = save(mixed.assign(m1=mixed["m1"].abs()), "my run: #1/no.csv")
    text = command("init", path).output
    pd.testing.assert_frame_equal(load_config(text).values, load(path).values)
    examples = re.findall(r"^ +# [a-z_]+: .*", text, re.MULTILINE)
    assert len(examples) > 10
    for example in examples:
        assert load_config(text.replace(example, example.replace("# ", "", 1))).columns


def test_odd_names_cannot_add_settings_to_a_config(tmp_path, frame):
    names = ["a\n    where: m2 > 5", "b\u2028seed: 3", "null"]
    frame.set_axis(names, axis=1).to_parquet(tmp_path / "t.parquet")
    text = command("init", tmp_path / "t.parquet").output
    assert load_config(text).values.shape == (200, 3)
    assert yaml.safe_load(text)["seed"] == 0


def test_the_stage_stores_the_dataset_and_says_what_it_did(tmp_path, save, mixed, caplog):
    path = save(mixed)
    with caplog.at_level(logging.INFO, "phystour"):
        store_dataset(path, tmp_path / "out")
    stored, loaded = read_dataset(tmp_path / "out"), load(path)
    pd.testing.assert_frame_equal(stored.values, loaded.values)
    pd.testing.assert_frame_equal(stored.labels, loaded.labels)
    assert stored.account.files == {"table.csv": sha256(path.read_bytes()).hexdigest()}
    assert "chi2 (a likelihood" in caplog.text and "Left out: 1 row" in caplog.text
    before = (tmp_path / "out/dataset.json").read_text()
    assert str(tmp_path) not in before
    with pytest.raises(InputError):
        store_dataset(save(b""), tmp_path / "out")
    assert (tmp_path / "out/dataset.json").read_text() == before


@pytest.mark.parametrize(
    ("source", "word"),
    [({"simulate": "neutron_stars"}, "simulated"), ({"example": "iris"}, "iris")],
)
def test_a_built_in_table_says_where_it_is_from(tmp_path, source, word):
    store_dataset(source, tmp_path)
    stored = read_dataset(tmp_path)
    assert stored.columns == load(source).columns and word in stored.account.format


def test_a_table_can_be_chosen_on_the_command_line(tmp_path, frame):
    path = tmp_path / "two.json"
    tables = {"early": frame[:50], "late": frame[50:]}
    path.write_text(json.dumps({name: one.to_dict("list") for name, one in tables.items()}))
    assert "--table" in command("inspect", path).output
    assert "150 read" in command("inspect", path, "--table", "late").output
    assert len(load_config(command("init", path, "--table", "late").output).values) == 150
    both = command("inspect", path, "--table", "early", "--table", "late").output
    assert "by origin: early and late" in both
    assert "Did you mean 'late'" in command("inspect", path, "--table", "lat").output


def test_inspect_reads_each_dataset_of_a_config_as_a_run_would(save, frame):
    config = save(frame).with_name("config.yaml")
    cut = {"source": "table.csv", "where": "m1 > 0"}
    datasets = {"cut": cut, "made": {"source": {"simulate": "neutron_stars", "rows": 77}}}
    config.write_text(yaml.safe_dump({"datasets": datasets}))
    first, second = command("inspect", config).output.split("[made]")
    assert f"200 read, {(frame['m1'] > 0).sum()} used" in first and "77 read" in second
    assert "is a config already" in command("init", config).output
    assert "--table is for a data file" in command("inspect", config, "--table", "a").output
    config.write_text(yaml.safe_dump({"datasets": {"cut": cut | {"where": "m11 > 0"}}}))
    assert re.match(r"error: \[cut\] .*m11", command("inspect", config).output)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("a,b,c", ["a", "b", "c", "x4"]),
        ("a,x4,c", ["a", "x4", "c", "x4 (2)"]),
        ("a,b,c,d,e", ["a", "b", "c", "d"]),
        ("My scan,March", ["x1", "x2", "x3", "x4"]),
    ],
)
def test_init_keeps_the_names_of_a_header_that_does_not_fit(save, frame, header, names):
    rows = frame.assign(last=frame["m1"] ** 3).to_csv(header=False, index=False)
    text = command("init", save(f"{header}\n{rows}".encode())).output
    assert load_config(text).columns == names
    assert f"{names[0]} = {rows.partition(',')[0]}" in re.sub(r"\n +#", "", text)


@pytest.mark.parametrize("copies", [1, 2])
def test_one_of_a_thing_is_not_plural(frame, save, caplog, copies):
    table = pd.DataFrame({f"m{k}": frame["m1"] * k for k in range(1, copies + 1)})
    path = save(table.assign(weight=[1e-9] + [1.0] * 199))
    with caplog.at_level(logging.INFO, "phystour"):
        analysis = Analysis(analysis_stages(DatasetSettings(source=path)))
        notes = [analysis.output(one).result for one in ("preparation", "outliers")]
    said = f"{notes} {caplog.text}"
    said += command("inspect", path).output + command("init", path).output
    assert ("1 coordinate." if copies == 1 else "span only 1 dimension.") in said
    assert not re.findall(r"(?<![\w.,])1 [a-z]{2,}s\b", said)


def test_a_hepdata_table_in_yaml_is_not_taken_for_a_config(save):
    assert not is_config(save("dependent_variables:\n- header: {name: x}\n", "table1.yaml"))
    assert is_config(save("datasets: {a: a.csv}\n", "mine.yaml"))
