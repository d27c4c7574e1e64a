import json
import subprocess
import sys

import jsonschema
import pytest

from phystour import InputError
from phystour.jobs.config_file import read_config_file
from phystour.jobs.layout import EXAMPLES, PROJECT, dataset_folders
from phystour.jobs.reference import generated_files
from phystour.jobs.shareable import shareable_config
from phystour.settings.config import Config
from phystour.settings.validation import validate


def config(**dataset):
    return validate(Config, {"datasets": {"a": {"source": "a.csv"} | dataset}})


def test_the_page_of_settings_and_the_schema_follow_the_code():
    for path, content in generated_files().items():
        assert (PROJECT / path).read_text(encoding="utf-8") == content, "run: make generated"
    rows = [line for line in generated_files()["docs/settings.md"].splitlines() if "| `" in line]
    assert len(rows) > 80
    assert not [row for row in rows if row.endswith("|  |")]


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_valid_and_fits_the_schema(name):
    given = read_config_file(EXAMPLES[name])
    assert validate(Config, given).datasets.keys() == given["datasets"].keys()
    schema = json.loads(generated_files()["workflow/schemas/config.schema.json"])
    jsonschema.validate(json.loads(json.dumps(given)), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"datasets": {"a": {"source": "a.csv", "persue": {}}}}, schema)


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        ({"persue": {}}, "Unknown key 'persue'. Did you mean 'pursue'"),
        ({"embed": {"tsne": {"perplexty": 5}}}, "embed.tsne: .* Did you mean 'perplexity'"),
        ({"pursue": {"indexes": ["spline"]}}, "Unknown index 'spline'. Did you mean 'splines'"),
        ({"prepare": {"sphere": True}}, "unit_rows.*whiten"),
        ({"prepare": {"components": 2.5}}, "whole number of components"),
    ],
)
def test_a_wrong_key_is_named_with_the_nearest_right_one(dataset, message):
    with pytest.raises(InputError, match=message):
        config(**dataset)


def test_a_stage_is_on_unless_it_is_false():
    assert config(embed=None).datasets["a"].embed.umap is not None
    assert config(embed={"tsne": {}}).datasets["a"].embed.umap is None
    assert config(embed=False).datasets["a"].embed is None


def test_a_key_given_twice_is_refused(tmp_path):
    (tmp_path / "c.yaml").write_text("datasets:\n  a: a.csv\n  a: b.csv\n")
    with pytest.raises(InputError, match="line 3: the key 'a' is given twice"):
        read_config_file(tmp_path / "c.yaml")


@pytest.mark.parametrize("latex", [r"$\tau$", r"$\Lambda$", r"$\omega$", r"$\xi$"])
def test_latex_in_double_quotes_is_refused_with_the_cure(tmp_path, latex):
    def label(quote):
        columns = f"{{labels: {{x: {quote}{latex}{quote}}}}}"
        (tmp_path / "c.yaml").write_text(f"datasets: {{a: {{source: a.csv, columns: {columns}}}}}")
        return validate(Config, read_config_file(tmp_path / "c.yaml")).datasets["a"].columns.labels

    assert label("'") == {"x": latex}
    with pytest.raises(InputError, match="single quotes"):
        label('"')


def test_a_datasets_name_cannot_lead_out_of_its_folder():
    assert list(dataset_folders(["../up", "run 1", "logs"])) == ["_._up", "run 1", "logs_"]
    with pytest.raises(InputError, match="share a folder"):
        dataset_folders(["A", "a"])


def test_the_config_in_the_report_holds_no_path_or_secret():
    url = {"url": "https://me:hunter2@example.org/d/t.csv?token=abc#x", "sha256": 64 * "0"}
    text = json.dumps(shareable_config(config(source=["/home/me/a.csv", url])))
    assert "https://example.org/d/t.csv" in text
    assert not any(secret in text for secret in ("hunter2", "token", "/home"))


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, phystour; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code], cwd=PROJECT / "workflow", text=True
    )
    assert "phystour.core.errors" in loaded
    assert not {"numpy", "pandas", "pydantic"} & set(loaded.split())


def test_a_datasets_name_stays_as_typed_or_is_refused(tmp_path):
    path = tmp_path / "c.yaml"
    path.write_text("title: 2024-01-05\ndatasets: {2018: a.csv, 2018-01-01: b.csv, '1.10': c.csv}")
    assert list(validate(Config, read_config_file(path)).datasets) == ["2018", "2018-01-01", "1.10"]
    path.write_text("datasets: {1.1: a.csv, 1.10: b.csv}")
    with pytest.raises(InputError, match=r"1\.10 needs quotes"):
        read_config_file(path)
