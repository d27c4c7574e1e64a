"""What a report must not give away, and configs that are refused before any job starts."""

import json
from html import unescape

import numpy as np
import pandas as pd
import pytest
import yaml

from phystour import InputError, load
from phystour.jobs.config_file import read_config_file
from phystour.jobs.shareable import shareable_config
from phystour.read.preflight import check_columns
from phystour.settings.config import Config, DatasetSettings
from phystour.settings.outliers import OutliersSettings
from phystour.settings.validation import validate
from report.planted import Run
from report.test_contents import payloads
from staged import drawn_figures, run_stage

SALARY = 7_654_321


def simulated(seed=0, rows=150):
    """Three coordinates with a far first row, beside whole numbers that are not to be shared."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["a", "b", "c"])
    table.loc[0, "a"] = 30.5
    return table.assign(salary=SALARY + 7 * np.arange(rows), weight=rng.uniform(0.5, 1, rows))


def save(table, path):
    path.parent.mkdir(exist_ok=True)
    table.to_csv(path, index=False)
    return str(path)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leaks")
    for seed, person in enumerate(["kovalevskaya", "noether"]):
        save(simulated(seed), folder / person / "samples.csv")
    off = ["embed", "pursue", "relations", "clusters", "density", "overview", "animate"]
    dataset = dict.fromkeys(off, False) | {
        "source": ["kovalevskaya/samples.csv", "noether/samples.csv"],
        "columns": {"use": ["a", "b", "c"], "drop": ["weight"]},
        "weight": "weight",
    }
    return Run({"datasets": {"both": dataset}}, folder).everything()


def all_that_is_sent(run):
    files = [*run.out.glob("both/figures/*.csv"), *run.out.glob("both/*.json")]
    return run.page() + json.dumps([*payloads(run.page())]) + "".join(f.read_text() for f in files)


def test_no_folder_names_a_source(run):
    sent = all_that_is_sent(run)
    assert "samples 1" in sent and "samples 2" in sent
    assert "kovalevskaya" not in sent and "noether" not in sent


def test_the_config_in_the_report_reproduces_the_run(run, tmp_path):
    shown = yaml.safe_load(unescape(run.page().partition("<pre>")[2].partition("</pre>")[0]))
    options = shown["datasets"]["both"]
    paths = [tmp_path / source["path"] for source in options.pop("source")]
    again = load([save(simulated(seed), path) for seed, path in enumerate(paths)], **options)
    first = run.results("both").dataset
    pd.testing.assert_frame_equal(again.values, first.values)
    assert again.groups.names == first.groups.names


def test_folders_are_numbered_across_datasets_and_side_tables(tmp_path):
    def paths(**datasets):
        text = json.dumps(shareable_config(validate(Config, {"datasets": datasets}), tmp_path))
        return [part.partition('"')[0] for part in text.split('"path": "')[1:]]

    (tmp_path / "ann").mkdir()
    for ending in ("_1.txt", ".paramnames"):
        (tmp_path / f"ann/chain{ending}").touch()
    second = {"source": "bob/t.csv", "lookup": {"name": "bob/../ann/t.csv"}}
    assert paths(x="ann/t.csv", y=second) == ["folder-1/t.csv", "folder-2/t.csv", "folder-1/t.csv"]
    assert paths(x="ann/t.csv", y="ann") == ["t.csv", "chain_1.txt"]


def test_a_column_that_use_omits_names_no_outlier(run):
    assert "row 1 (samples 1)" in run.page()
    assert str(SALARY) not in all_that_is_sent(run)


@pytest.mark.parametrize(
    ("labels", "name_by", "name"),
    [
        ([], [], "row 1"),
        (["salary"], [], f"row 1 (salary {SALARY})"),
        ([], ["salary"], f"row 1 (salary {SALARY})"),
        ([], ["a"], "row 1 (a 30.5)"),
    ],
)
def test_it_does_so_when_asked(labels, name_by, name):
    columns = {"use": ["a", "b", "c"], "labels": labels}
    results = run_stage("outliers", OutliersSettings(name_by=name_by), simulated(), columns=columns)
    stored = results.output("outliers").result
    assert stored["rankings"][0]["farthest"][0]["name"] == name


def test_the_page_says_that_it_holds_a_dropped_weight(run):
    [payload] = payloads(run.page())
    assert payload["weights"]["shape"] == [300]
    assert "the weights of these rows, even if their column is in" in run.page()
    assert "holds no values" not in run.page()


def test_users_columns_cannot_take_the_names_of_a_figures_own():
    names = ["group", "row", "weight", "weight (2)", "share of variance"]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 5)), columns=names)
    options = {"columns": {"use": names}, "weight": False, "group": "kind"}
    labelled = table.assign(kind=["x", "y"] * 30)
    results = run_stage("outliers", OutliersSettings(), labelled, **options)
    figures = drawn_figures(results, "overview.parallel") + drawn_figures(results, "overview.pca")
    assert all(captioned.numbers.columns.is_unique for captioned in figures)
    numbers = figures[0].numbers
    assert numbers[["row", "weight", "group"]].iloc[0].tolist() == [1, 1, "x"]
    assert np.array_equal(numbers[["group (2)", "row (2)", "weight (3)"]], table[names[:3]])


LAUGHS = "a0: &a0 {k: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{', '.join(9 * [f'*a{n}'])}]}}\n" for n in range(9)
)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.yaml", "datasets: " + 5000 * "[" + 5000 * "]", "nested more than 30 deep"),
        ("c.yaml", "datasets: " + 100 * "{a: " + 100 * "}", "nested more than 30 deep"),
        ("c.json", '{"datasets": ' + 50_000 * "[" + 50_000 * "]" + "}", "nested more than"),
        ("c.json", '{"datasets": ' + 500 * "[" + 500 * "]" + "}", "nested more than"),
        ("c.yaml", "datasets: &a {x: *a, y: *a}", "an anchor contains itself"),
        ("c.yaml", "datasets: &a {<<: *a}", "an anchor contains itself"),
        ("c.yaml", LAUGHS, "with its anchors written out"),
    ],
    ids=lambda value: value[:20],
)
def test_an_endless_config_gets_one_message(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_config_file(tmp_path / name)


def test_anchors_that_end_are_read(tmp_path):
    (tmp_path / "c.yaml").write_text("datasets: {a: &a {source: t.csv}, b: {<<: *a}, c: *a}")
    datasets = read_config_file(tmp_path / "c.yaml")["datasets"]
    assert list(datasets.values()) == 3 * [{"source": "t.csv"}]


def check(path, **options):
    settings = validate(DatasetSettings, {"source": path} | options)
    check_columns(settings, settings.columns_named_by_stages())


def stages_that_need(name):
    return [
        {"relations": {"ask": [{"target": name}]}},
        {"relations": {"ask": [{"target": "a", "from": [name]}]}},
        {"planes": {"mine": {"a": [1, 0], name: [0, 1]}}},
        {"tours": {"kinds": ["radial"], "axis": name}},
    ]


@pytest.mark.parametrize("stage", stages_that_need("c"))
def test_a_stages_column_must_be_a_coordinate(tmp_path, stage):
    path = save(simulated(), tmp_path / "t.csv")
    for columns in ({"use": ["a", "b"]}, {"use": ["a:b"]}, {"drop": ["c*"]}, {"labels": ["c"]}):
        with pytest.raises(InputError, match=r"column c\b.*'columns\.(use|drop)'"):
            check(path, columns=columns, **stage)
    with pytest.raises(InputError, match=r"not in 'columns\.use'"):
        check({"simulate": "neutron_stars"}, columns={"use": ["a", "b"]}, **stage)
    check(path, columns={"use": ["a:c"]}, **stage)
    check(path, columns={"use": ["a", "b"], "roles": {"c": "coordinate"}}, **stage)


def test_other_columns_that_a_stage_cannot_use_are_refused(tmp_path):
    path = save(simulated().assign(kind="x"), tmp_path / "t.csv")
    for stage in ({"density": ["c"]}, {"outliers": {"name_by": ["c"]}}):
        with pytest.raises(InputError, match=r"c is needed, but it is in 'columns\.drop'"):
            check(path, columns={"drop": ["c*"]}, **stage)
    with pytest.raises(InputError, match="'density' needs numbers, but kind is text"):
        check(path, density=["kind"])
    with pytest.raises(InputError, match="but it is a weight"):
        check(path, **stages_that_need("weight")[0])
    check(path, derive={"q": "a / b"}, **stages_that_need("q")[0])
    check(path, prepare={"components": 2}, **stages_that_need("PC2")[3])
    check(path, prepare={"rescale": "whiten"}, **stages_that_need("a (whitened)")[3])
