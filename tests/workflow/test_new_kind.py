"""Follows docs/architecture.md, in a copy of the project."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from phystour.jobs.layout import PROJECT

EXAMPLE = Path(__file__).with_name("new_kind")
OFF = ["overview", "embed", "pursue", "relations", "outliers", "clusters", "density", "tours"]
NOTEBOOK = """
import phystour
[finding] = phystour.open("results/a").findings
assert finding.plot().has_data()
"""


def test_a_new_kind_of_finding_reaches_the_summary_the_report_and_notebooks(tmp_path, command):
    workflow = shutil.copytree(PROJECT / "workflow", tmp_path / "workflow")
    package = workflow / "phystour"
    shutil.copy(PROJECT / "Snakefile", tmp_path)
    shutil.copytree(PROJECT / "envs", tmp_path / "envs")
    (package / "skew").mkdir()
    shutil.copy(EXAMPLE / "stage.py", package / "skew")
    shutil.copy(EXAMPLE / "sentence.py", package / "present" / "sentences" / "skew.py")
    shutil.copy(EXAMPLE / "figure.py", package / "present" / "figures" / "skew.py")
    stages, last = package / "analysis" / "stages.py", "    yield from _searches(dataset)\n"
    line = '    yield "skew", Stage("skew.stage:measure_skew", ("dataset",))\n'
    stages.write_text(stages.read_text().replace(last, last + line))
    with (workflow / "rules" / "findings.smk").open("a") as rules:
        rules.write((EXAMPLE / "rule.smk").read_text())

    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.normal(size=20_000), "b": rng.gamma(4, size=20_000)})
    table.to_csv(tmp_path / "a.csv", index=False)
    dataset = {"source": "a.csv"} | dict.fromkeys(OFF, False)
    (tmp_path / "config.json").write_text(json.dumps({"datasets": {"a": dataset}}))
    outcome = command("run", "config.json", cwd=tmp_path, PYTHONPATH=str(workflow))
    assert "b has the skewness 1.0." in outcome.stdout, outcome.stdout
    page = (tmp_path / "results" / "report.html").read_text()
    assert "b has the skewness 1.0." in page
    assert "Its weighted histogram." in page
    subprocess.run(
        [sys.executable, "-c", NOTEBOOK], cwd=tmp_path, env={"PYTHONPATH": workflow}, check=True
    )
