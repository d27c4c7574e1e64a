"""Runs a small analysis as it would be deployed, and compares its numbers with a plain run's.

python checks/deployment.py slurm   needs sbatch, and snakemake-executor-plugin-slurm
python checks/deployment.py conda   needs conda; builds envs/phystour.yaml
python checks/deployment.py module  uses the workflow from another Snakefile
python checks/deployment.py git     installs this repository's HEAD by its URL, in a new venv
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from phystour.jobs.layout import PROJECT
from phystour.simulate.planted import planted

CONFIG = """\
datasets:
  ring:
    source: ring.csv
    pursue: {views: 1}
    animate: {frames: 4}
"""
SNAKEFILE = """\
rule all:
    default_target: True
    input:
        "deployed/report.html",


rule make_table:
    output:
        "made.csv",
    shell:
        "cp ring.csv {{output}}"


module phystour:
    snakefile:
        "{project}/workflow/Snakefile"
    config:
        {config}


use rule * from phystour as phystour_*
"""
PHYSTOUR = [sys.executable, "-m", "phystour", "run", "config.yaml", "--out"]


def slurm():
    # Without an accounting database, only squeue notices that a job has failed.
    options = ["--profile", PROJECT / "workflow/profiles/slurm", "--slurm-status-command", "squeue"]
    options += ["--slurm-init-seconds-before-status-checks", "2", "--retries", "0"]
    options += ["--seconds-between-status-checks", "2"]
    run(*PHYSTOUR, "deployed", "--", *options)
    Path("ring.csv").write_text("a,b\n1,2\n3\n")
    failed = subprocess.run([*PHYSTOUR, "failed", "--", *options], capture_output=True, text=True)
    told = failed.stdout + failed.stderr
    assert failed.returncode and "error: [ring]" in told, told
    assert "read.log" in told
    print("A failed job is reported with its cause and its log.")


def conda():
    assert "Activating conda environment" in run(*PHYSTOUR, "deployed", "--", "--sdm", "conda")


def module():
    config = yaml.safe_load(CONFIG.replace("ring.csv", "made.csv")) | {"out": "deployed"}
    Path("Snakefile").write_text(SNAKEFILE.format(project=PROJECT, config=config))
    snakemake = sys.executable, "-m", "snakemake", "--cores", "all"
    run(*snakemake)
    assert "Nothing to be done" in run(*snakemake)


def git():
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", "--quiet", f"git+{PROJECT.as_uri()}")
    run("venv/bin/phystour", "run", "config.yaml", "--out", "deployed")


def run(*command):
    outcome = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert outcome.returncode == 0, outcome.stdout
    return outcome.stdout


def main_numbers(out):
    summary = json.loads(Path(out, "ring/summary.json").read_text())
    [view] = summary["views"]
    return [
        view["value"],
        view["p_value"],
        *summary["pca"]["explained"],
        *summary["means"].values(),
    ]


def main(name):
    with tempfile.TemporaryDirectory(prefix="phystour check " if name == "git" else "") as folder:
        os.chdir(folder)
        table = planted("pipe", 400, 4, np.random.default_rng(0))[0]
        pd.DataFrame(table, columns=list("abcd")).to_csv("ring.csv", index=False)
        Path("config.yaml").write_text(CONFIG)
        run(*PHYSTOUR, "plain")
        {"slurm": slurm, "conda": conda, "module": module, "git": git}[name]()
        assert Path("deployed/report.html").exists()
        tables = [*Path("plain/ring").glob("*.parquet"), Path("plain/ring/summary.json")]
        differing = [
            path.name
            for path in tables
            if path.read_bytes() != Path("deployed/ring", path.name).read_bytes()
        ]
        # Another environment has other builds of the libraries, which may round differently.
        assert name in ("conda", "git") or not differing, differing
        np.testing.assert_allclose(main_numbers("deployed"), main_numbers("plain"), 1e-4, 1e-12)
        print(f"{name}: the same numbers; {len(differing)} of {len(tables)} files differ at all.")


if __name__ == "__main__":
    main(sys.argv[1])
