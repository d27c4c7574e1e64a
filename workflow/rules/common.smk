import os
import re
import shlex
import sys
import time
from pathlib import Path

# In a clone the package lies beside the workflow, and goes before any installed copy.
HOME = Path(str(workflow.current_basedir)).resolve().parent
sys.path.insert(0, str(HOME))

from phystour import InputError
from phystour.jobs import resources as asks
from phystour.jobs.config_file import read_config_file
from phystour.jobs.fork_server import dismiss_fork_server
from phystour.jobs.layout import LAUNCHER, RATING, REPORT, STATE
from phystour.jobs.messages import exit_on_bad_input, tell_failures
from phystour.jobs.plan import Plan
from phystour.settings.pursue import DEFAULT_INDEXES

STARTED = time.time()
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
    if workflow.is_main_process:
        plan.write_requests()

OUT = "" if plan.out == Path() else f"{plan.out}/"
DATASET = f"{OUT}{{dataset}}/"
DEFAULT_SEARCHES = [f"searches/{index}" for index in DEFAULT_INDEXES]
DEFAULT_SEARCHERS = [
    re.escape(folder)
    for folder, dataset in plan.datasets.items()
    if dataset.pursue and not dataset.pursue.indexes
]
# An empty pattern would be no constraint, and this one matches nothing.
WITH_DEFAULT_INDEXES = "|".join(DEFAULT_SEARCHERS) or "(?!)"

ENVIRONMENT = str(HOME.parent / "envs" / "phystour.yaml")
USES_CONDA = any(
    method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
)
# Written into the command, these paths would rerun everything after a new installation.
os.environ.update(
    PHYSTOUR_PYTHON="python" if USES_CONDA else sys.executable,
    PHYSTOUR_LAUNCHER=str(LAUNCHER),
)
# By hand, this is: python -m phystour.jobs.launch OUT DATASET STAGE...
COMPUTE = f'"$PHYSTOUR_PYTHON" -P "$PHYSTOUR_LAUNCHER" {shlex.quote(str(plan.out))}'


wildcard_constraints:
    dataset="[^/]+",
    index="[^/]+",


def needs(*stages):
    """The stages' settings, and the results that phystour/analysis/stages.py says they read."""
    return lambda wildcards: plan.needs(
        wildcards.dataset, [stage.format(**wildcards) for stage in stages]
    )


def raw_files(wildcards):
    files = map(str, plan.inputs[wildcards.dataset].local)
    # Digests decide when a raw file has changed, unless another rule makes it.
    if IS_MODULE:
        return list(files)
    # Snakemake would take braces in a name for a wildcard.
    return [ancient(file) for file in files if not set("{}") & set(file)]


def threads_for(stage):
    return lambda wildcards: asks.threads(stage, plan, wildcards.dataset)


def memory(copies):
    """In MB, for a job that holds this many copies of its input."""
    return lambda wildcards, input, attempt: asks.memory(input.size_mb, copies, attempt)


def minutes(per_gigabyte):
    return lambda wildcards, input, attempt: asks.minutes(input.size_mb, per_gigabyte, attempt)
