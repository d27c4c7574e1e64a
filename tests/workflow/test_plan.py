import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from phystour import InputError
from phystour.core import versions
from phystour.jobs import inputs
from phystour.jobs.code_digest import code_digest
from phystour.jobs.launch import run_stages
from phystour.jobs.layout import PACKAGE, PROJECT
from phystour.jobs.plan import Plan
from phystour.jobs.requests import request_file
from phystour.read import stage as reading

DIGESTS = """
import json, sys
from pathlib import Path
from phystour.jobs.code_digest import code_digest
from phystour.jobs.plan import Plan
plan = Plan({"datasets": {"a": {"source": {"simulate": "cube_3"}}}}, Path())
print(json.dumps({n: code_digest(s) for all in plan.stages.values() for n, s in all.items()}))
"""


def plan_for(folder, **dataset):
    dataset = {"source": "ring.csv"} | dataset
    return Plan({"out": str(folder / "out"), "datasets": {"a": dataset}}, folder)


def requests(plan):
    return {name: plan.request("a", stage) for name, stage in plan.stages["a"].items()}


def changed(before, after):
    return {name for name in after if before.get(name) != after[name]}


def test_edited_code_changes_the_digest_of_only_the_stages_that_import_it(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "phystour", ignore=shutil.ignore_patterns("__pycache__"))

    def digests():
        return json.loads(subprocess.check_output([sys.executable, "-c", DIGESTS], cwd=tmp_path))

    def changed_by_editing(name):
        [file], before = tmp_path.rglob(name), digests()
        with file.open("a") as source:
            source.write("\n")
        return changed(before, digests())

    assert changed_by_editing("umap.py") == {"embed"}
    assert changed_by_editing("ascent.py") - {"views"} == {"searches/entropy", "searches/overlap"}
    assert changed_by_editing("lasso.js") == {"report"}


def test_a_new_version_of_a_library_changes_the_stages_that_use_it(tmp_path, monkeypatch):
    stages = plan_for(tmp_path, source={"simulate": "cube_3"}).stages["a"]

    def digests():
        return {name: code_digest(stage) for name, stage in stages.items()}

    before, installed = digests(), versions._version
    for library, stage in (("scranpy", "embed"), ("h5py", "dataset")):
        monkeypatch.setattr(
            versions, "_version", lambda name, new=library: "99" if name == new else installed(name)
        )
        assert changed(before, digests()) == {stage}


def test_an_unchanged_input_is_not_hashed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "_SETTLED_SECONDS", -1)
    file, out = tmp_path / "table.csv", tmp_path / "out"
    file.write_text("1,2\n")
    first = inputs.file_digest(file, out)
    with monkeypatch.context() as patch:
        patch.delattr(inputs, "sha256_of")
        assert inputs.file_digest(file, out) == first
    file.write_text("1,22\n")
    assert inputs.file_digest(file, out) != first


def test_a_users_index_is_found_beside_the_config_and_watched(tmp_path, write_ring):
    def asked():
        return requests(plan_for(tmp_path, pursue={"indexes": ["watched:index", "holes"]}))

    write_ring(tmp_path / "ring.csv")
    (tmp_path / "watched.py").write_text("from inner import index")
    (tmp_path / "inner.py").write_text("def index(xy): return 1.0")
    before = asked()
    (tmp_path / "inner.py").write_text("def index(xy): return 2.0")
    assert changed(before, asked()) == {"searches/watched-index", "views"}


def test_snakemake_in_a_clone_takes_the_default_config_or_the_users_alone(command, tmp_path):
    def datasets(*arguments):
        line = "--snakefile", PROJECT / "Snakefile", "--dry-run", "--cores", 1, *arguments
        text = command(*line, cwd=tmp_path, module="snakemake").stdout
        return {
            line.split("=")[1].split(",")[0] for line in text.splitlines() if "dataset=" in line
        }

    Path(tmp_path / "mine.yaml").write_text("datasets: {mine: {source: {simulate: cube_3}}}")
    assert datasets() == {"hidden_spiral", "neutron_stars", "fit_residuals", "excess_noise"}
    assert datasets("--configfile", "mine.yaml") == {"mine"}


@pytest.mark.parametrize(
    ("columns", "only_drawn"),
    [({"labels": {"a": "$a$"}, "units": {"b": "deg"}}, True), ({"labels": ["a"]}, False)],
)
def test_a_label_or_unit_outdates_only_what_shows_it(tmp_path, write_ring, columns, only_drawn):
    write_ring(tmp_path / "ring.csv", 0)
    outdated = changed(requests(plan_for(tmp_path)), requests(plan_for(tmp_path, columns=columns)))
    shown = {"captions", "findings", "summary", "constraint_table", "contents", "animate"}
    assert ({name for name in outdated if "figures/" not in name} == shown) == only_drawn


def test_results_belong_to_the_bytes_that_were_read(tmp_path, write_ring):
    def asked_anew():
        plan_for(tmp_path).write_requests()
        return request_file(tmp_path / "out", "a", "dataset").read_text() != asked

    write_ring(tmp_path / "ring.csv", seed=0)
    plan_for(tmp_path).write_requests()
    asked = request_file(tmp_path / "out", "a", "dataset").read_text()
    write_ring(tmp_path / "ring.csv", seed=1)
    run_stages(tmp_path / "out", "a", ["dataset"])
    assert not asked_anew()
    write_ring(tmp_path / "ring.csv", seed=0)
    assert asked_anew()


def test_a_stale_result_is_asked_for_anew_whatever_its_time(tmp_path, write_ring):
    """Snakemake goes by times, which `cp -r` resets. So each start must write the request again."""

    def rewritten(**keys):
        files = {name: request_file(tmp_path / "out", "a", name) for name in names}
        before = {name: file.read_text() for name, file in files.items()}
        plan_for(tmp_path, **keys).write_requests()
        return {name for name, file in files.items() if file.read_text() != before[name]}

    names, other = ["dataset", "preparation", "sample"], {"prepare": {"scale": "none"}}
    write_ring(tmp_path / "ring.csv")
    plan_for(tmp_path).write_requests()
    run_stages(tmp_path / "out", "a", names)
    assert rewritten() == set()
    assert rewritten(**other) == rewritten(**other) == {"preparation", "sample"}
    run_stages(tmp_path / "out", "a", ["preparation"])
    assert rewritten(**other) == {"sample"}
    run_stages(tmp_path / "out", "a", ["sample"])
    assert rewritten(**other) == set()


def test_a_file_that_changes_while_it_is_read_is_refused(tmp_path, write_ring, monkeypatch):
    def read_then_replace(*arguments, read=reading.load_dataset):
        dataset = read(*arguments)
        (tmp_path / "ring.csv").write_text("a,b\n1,2\n")
        return dataset

    write_ring(tmp_path / "ring.csv")
    plan_for(tmp_path).write_requests()
    monkeypatch.setattr(reading, "load_dataset", read_then_replace)
    with pytest.raises(InputError, match="changed while it was read"):
        run_stages(tmp_path / "out", "a", ["dataset"])
    assert not (tmp_path / "out" / "a" / "dataset.json").exists()


@pytest.mark.parametrize(
    ("theirs", "source", "message"),
    [
        ("out/a/table.csv", "out/a/table.csv", "lies where results are written"),
        ("out/a/summary.json", "ring.csv", "did not write"),
        ("out/report.html", "ring.csv", "not a report of phystour"),
    ],
)
def test_a_users_files_are_never_overwritten(tmp_path, write_ring, theirs, source, message):
    (tmp_path / "out" / "a").mkdir(parents=True)
    config = {"out": str(tmp_path / "out"), "datasets": {"a": "ring.csv"}}
    write_ring(tmp_path / "ring.csv")
    Plan(config, tmp_path)
    write_ring(tmp_path / theirs)
    with pytest.raises(InputError, match=message):
        Plan(config | {"datasets": {"a": source}}, tmp_path)


def test_the_rules_commands_are_whole_in_a_module(command, tmp_path):
    config = {"out": "tour", "datasets": {"a": {"source": {"simulate": "cube_3"}}}}
    lines = [
        f"module phystour:\n    snakefile: {str(PROJECT / 'workflow/Snakefile')!r}",
        f"    config: {config}",
        "use rule * from phystour as phystour_*\n",
    ]
    (tmp_path / "Snakefile").write_text("\n".join(lines))
    arguments = "--dry-run", "--printshellcmds", "--cores", 1, "tour/report.html"
    outcome = command(*arguments, cwd=tmp_path, module="snakemake")
    assert outcome.returncode == 0, outcome.stdout
    assert "tour a relations" in outcome.stdout
