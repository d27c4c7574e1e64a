import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from phystour import InputError
from phystour.runner import code_digest, file_digests
from phystour.runner.layout import PACKAGE, PROJECT
from phystour.runner.plan import Plan

STEPS = ("read", "embed", "search", "density", "report")


def test_edited_code_changes_the_digest_of_only_the_steps_that_import_it(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "phystour", ignore=shutil.ignore_patterns("__pycache__"))
    code = "from phystour.runner.code_digest import code_digest as d\n"
    code += f"print(*(d('phystour.steps.' + step) for step in {STEPS}))"

    def changed_by_editing(file):
        def digests():
            return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split()

        before = digests()
        with (tmp_path / "phystour" / file).open("a") as source:
            source.write("\n")
        return [
            step for step, *pair in zip(STEPS, before, digests(), strict=True) if len(set(pair)) > 1
        ]

    assert changed_by_editing("embed/umap.py") == ["embed"]
    assert changed_by_editing("pursuit/ascent.py") == ["search"]
    assert changed_by_editing("report/player/lasso.js") == ["report"]


def test_a_new_version_of_a_library_changes_the_steps_that_use_it(monkeypatch):
    def digests():
        return {step: code_digest.code_digest(f"phystour.steps.{step}") for step in STEPS}

    before, installed = digests(), code_digest._version
    for library, step in (("scranpy", "embed"), ("h5py", "read")):
        monkeypatch.setattr(
            code_digest,
            "_version",
            lambda name, new=library: "99" if name == new else installed(name),
        )
        assert [name for name, digest in digests().items() if digest != before[name]] == [step]


def test_an_unchanged_input_is_not_hashed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(file_digests, "_SETTLED_SECONDS", -1)
    file, out = tmp_path / "table.csv", tmp_path / "out"
    file.write_text("1,2\n")
    first = file_digests.file_digest(file, out)
    with monkeypatch.context() as patch:
        patch.delattr(file_digests.hashlib, "file_digest")
        assert file_digests.file_digest(file, out) == first
    file.write_text("1,22\n")
    assert file_digests.file_digest(file, out) != first


def test_a_users_index_is_found_beside_the_config_and_watched(tmp_path, write_ring):
    def job():
        dataset = {"source": "ring.csv", "pursue": {"indexes": ["watched:index", "holes"]}}
        plan = Plan({"out": str(tmp_path / "out"), "datasets": {"a": dataset}}, tmp_path)
        return [
            json.loads(plan.job("a", name)) for name in ("search-watched-index", "search-holes")
        ]

    write_ring(tmp_path / "ring.csv")
    (tmp_path / "watched.py").write_text("from inner import index")
    (tmp_path / "inner.py").write_text("def index(xy): return 1.0")
    before = job()
    (tmp_path / "inner.py").write_text("def index(xy): return 2.0")
    assert [old == new for old, new in zip(before, job(), strict=True)] == [False, True]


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
    def jobs(columns):
        dataset = {"source": "ring.csv", "columns": columns}
        plan = Plan({"out": str(tmp_path / "out"), "datasets": {"a": dataset}}, tmp_path)
        return {(task.step, plan.job("a", name)) for name, task in plan.tasks["a"].items()}

    write_ring(tmp_path / "ring.csv", 0)
    outdated = {step for step, _ in jobs(columns) - jobs({})}
    assert (outdated == {"captions", "draw", "animate", "summarise"}) == only_drawn


def test_a_new_input_outdates_every_job_whatever_the_files_times(tmp_path, write_ring):
    def jobs(seed):
        write_ring(tmp_path / "ring.csv", seed)
        plan = Plan({"out": str(tmp_path / "out"), "datasets": {"a": "ring.csv"}}, tmp_path)
        return {plan.job("a", name) for name in plan.tasks["a"]}

    assert jobs(0) == jobs(0)
    assert not jobs(0) & jobs(1)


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
