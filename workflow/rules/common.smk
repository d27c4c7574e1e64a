import os
import sys
from pathlib import Path

# In a clone the package lies beside the workflow, and goes before any installed copy.
HOME = Path(str(workflow.current_basedir)).resolve().parent
sys.path.insert(0, str(HOME))

from phystour import InputError
from phystour.runner import resources as needs
from phystour.runner.config_file import read_config_file
from phystour.runner.layout import PACKAGE, RATING
from phystour.runner.messages import exit_on_bad_input
from phystour.runner.plan import REPORT, Plan

IS_MODULE = Path(str(workflow.main_snakefile)).resolve().parent not in (HOME, HOME.parent)
CONFIG_FILES = (
    [] if IS_MODULE else [Path(file).absolute() for file in workflow.overwrite_configfiles]
)
# Set by `phystour run`, whose --out goes before the config's.
COMMANDS_OUT = os.getenv("PHYSTOUR_OUT")

with exit_on_bad_input():
    for file in CONFIG_FILES:
        read_config_file(file)
    plan = Plan(
        config | ({"out": COMMANDS_OUT} if COMMANDS_OUT else {}),
        CONFIG_FILES[-1].parent.resolve() if CONFIG_FILES else Path(),
        upstream=IS_MODULE,
    )
    if set("{}") & set(str(plan.out)):
        raise InputError("Snakemake cannot write to an 'out' that has braces in its name.")
    if workflow.is_main_process and not workflow.output_settings.dryrun:
        plan.forget_outdated()

OUT = "" if plan.out == Path() else f"{plan.out}/"
DATASET = f"{OUT}{{dataset}}/"
TABLE = [
    f"{DATASET}{name}"
    for name in ("dataset.json", "table.parquet", "labels.parquet", "rows.parquet")
]
PREPARED = [*TABLE, f"{DATASET}preparation.json"]
SAMPLED = [*PREPARED, f"{DATASET}sample.parquet"]

ENVIRONMENT = str(HOME.parent / "envs" / "phystour.yaml")
USES_CONDA = any(
    method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
)
# Written into the command, these paths would rerun everything after a new installation.
os.environ.update(
    PHYSTOUR_PYTHON="python" if USES_CONDA else sys.executable,
    PHYSTOUR_LAUNCHER=str(PACKAGE / "runner" / "launch.py"),
)
# The job goes through a pipe, because a config can outgrow the limit on one argument.
STEP = (
    'printf %s {params.job:q} | "$PHYSTOUR_PYTHON" -P "$PHYSTOUR_LAUNCHER"'
    " {output.receipt:q} {log:q} {threads}"
)


wildcard_constraints:
    dataset="[^/]+",
    item="[^/]+",


def job(name):
    """One param holds a job's settings and the digests of its code and raw files."""
    return lambda wildcards: plan.job(wildcards.dataset, name.format(**wildcards))


def stage_results(name):
    """The results of those optional stages that are switched on and that the job reads."""

    def files(wildcards):
        task = plan.tasks[wildcards.dataset][name.format(**wildcards)]
        return [f"{OUT}{wildcards.dataset}/{stage}.json" for stage in task.stages]

    return files


def raw_files(wildcards):
    if "simulate" in plan.tasks[wildcards.dataset]:
        return f"{OUT}{wildcards.dataset}/source.parquet"
    files = map(str, plan.inputs[wildcards.dataset].local)
    # Digests decide when a raw file has changed, unless another rule makes it.
    if IS_MODULE:
        return list(files)
    # Snakemake would take braces in a name for a wildcard.
    return [ancient(file) for file in files if not set("{}") & set(file)]


def searches(wildcards):
    folder = wildcards.dataset
    return [f"{OUT}{folder}/searches/{item}.json" for item in plan.items(folder, "search")]


def drawn_from(wildcards):
    tables = [] if wildcards.dataset == RATING else SAMPLED
    return [file.format(**wildcards) for file in tables] + stage_results("draw-{item}")(wildcards)


def report_inputs():
    return [receipt for receipt in plan.receipts() if receipt != f"{OUT}receipts/report"]


def threads_for(step):
    return lambda wildcards: needs.threads(step, plan, wildcards.dataset)


def memory(copies):
    """In MB, for a job that holds this many copies of its input."""
    return lambda wildcards, input, attempt: needs.memory(input.size_mb, copies, attempt)


def minutes(per_gigabyte):
    return lambda wildcards, input, attempt: needs.minutes(input.size_mb, per_gigabyte, attempt)
