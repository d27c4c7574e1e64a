"""Follows the manual as a reader would, on its simulated tables.

The README's commands run as they stand. The other pages' configs run in this process, which is
quicker and gives the same results, and without the slow stages that they do not ask for.
"""

import importlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
import yaml

import phystour
from manual.pages import DOCS, README, blocks, prose
from phystour.jobs.layout import PROJECT

PAGES = [page for page in DOCS if blocks(page) and page.name != "settings.md"]
SLOW_STAGES = dict.fromkeys(["embed", "animate", "tours", "pursue", "overview"], False)


def shell(script, folder):
    functions = f"""
        python() {{ "{sys.executable}" "$@"; }}
        phystour() {{ python -m phystour "$@"; }}
        make() {{ command make --directory "{PROJECT}" --dry-run "$@"; }}
    """
    if "slurm_account" in script:
        # checks/deployment.py runs this on a cluster.
        script = 'grep "executor: slurm" "$(phystour profile)/config.yaml"'
    outcome = subprocess.run(
        ["bash", "-ec", functions + script],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(PROJECT / "workflow")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome.stdout


class Reader:
    """Does what one page says in the current folder, with a method for each language."""

    def __init__(self, page, told):
        self.files = re.findall(r"`(results/([^/`]+)/[^`]+)`", prose(page))
        self.dataset = {"source": "samples.csv"}
        self.told = told
        self.names = {}

    def sh(self, script):
        self.told += shell(script, Path())

    def python(self, code):
        if module := re.match(r"# (\w+\.py)\n", code):
            Path(module[1]).write_text(code)
            importlib.invalidate_caches()
        else:
            exec(code, self.names)

    def yaml(self, text):
        """A fragment belongs under the first dataset of the page's last config."""
        config = yaml.safe_load(text)
        if "datasets" not in config:
            self._analyse(None, self.dataset | config)
            return
        datasets = {
            name: {"source": keys} if isinstance(keys, str) else keys
            for name, keys in config.pop("datasets").items()
        }
        assert not config
        self.dataset = next(iter(datasets.values()))
        for name, keys in datasets.items():
            self._analyse(name, keys)

    def text(self, quoted):
        for line in quoted.splitlines():
            assert line in self.told

    def snakemake(self, snakefile):
        Path("Snakefile").write_text(snakefile.replace("path/to/phystour", str(PROJECT)))
        assert "phystour_summarise" in shell("python -m snakemake -n tour/report.html 2>&1", Path())

    def _analyse(self, name, given):
        keys = SLOW_STAGES | {"overview": "contours" in given} | given
        result = phystour.analyse(keys.pop("source"), **keys)
        self.told += "\n".join(finding.sentence for finding in result.findings)
        if any(name == dataset for _, dataset in self.files):
            result.save("results", name)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    told = "".join(shell(script, folder) for _, script in blocks(README))
    return folder, told


def test_the_readme_finds_the_ring_and_then_has_nothing_to_do(first_run):
    folder, told = first_run
    assert "Nothing to be done" in told
    assert (folder / "results/report.html").stat().st_size > 100_000
    findings = json.loads((folder / "results/samples/summary.json").read_text())["findings"]
    told_of = {(finding["kind"], frozenset(finding["columns"])) for finding in findings}
    assert {("view", frozenset("abcde")), ("relation", frozenset({"mass", "radius"}))} <= told_of


def test_a_run_writes_the_files_and_keys_that_are_listed(first_run):
    results = first_run[0] / "results/samples"
    tables = prose(PROJECT / "docs/results.md").split("## `summary.json`")
    files, keys = (
        set(re.findall(r"`(.+?)`", "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE))))
        for table in tables
    )
    assert {name for name in files if not (results / name).exists()} == {"runs/"}
    of_other_kinds = {"constraints", "constrained", "runs", "tension", "scan", "residuals"}
    assert keys == json.loads((results / "summary.json").read_text()).keys() | of_other_kinds


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_does_what_it_says(page, first_run, monkeypatch):
    folder, told = first_run
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    reader = Reader(page, told)
    for language, content in blocks(page):
        getattr(reader, language)(content)
    plt.close("all")
    assert not [file for file, _ in reader.files if not Path(file).exists()]
