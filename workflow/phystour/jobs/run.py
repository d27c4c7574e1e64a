"""Runs Snakemake on a config or a data file."""

import gc
import os
import sys
import threading
from contextlib import nullcontext, redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from phystour.core.caches import use_writable_cache
from phystour.jobs.config_file import is_config, read_config_file
from phystour.jobs.fork_server import fork_server
from phystour.jobs.layout import LAUNCHER, PROJECT, STATE
from phystour.jobs.messages import Refusal, say
from phystour.jobs.ownership import locked


@dataclass(frozen=True)
class Outcome:
    out: Path
    datasets: list[str]
    failed: bool
    finished: bool
    """The report was asked for and is up to date."""


def run_workflow(
    source: Path, out: Path | None, cores: int | None, extra: list[str], tables: list[str]
) -> Outcome:
    """With `extra` arguments for Snakemake, its output is shown; otherwise it goes to a log."""
    config = read_config_file(source) if is_config(source) else None
    out = (out or Path(str((config or {}).get("out", "results")))).expanduser().absolute()
    with locked(out):
        if config is None:
            config = _default_config(source, tables)
            source = out / STATE / "config.yaml"
            source.write_text(yaml.safe_dump(config), encoding="utf-8")
        arguments = [
            *("--snakefile", str(PROJECT / "Snakefile"), "--directory", str(out)),
            *("--configfile", str(source.absolute()), "--cores", str(cores or "all")),
            # The lock here ends with the process, so a killed run needs no unlocking.
            *("--nolock", "--rerun-incomplete", "--keep-going", "--scheduler", "greedy"),
            *("--workflow-profile", "none"),
            # Jobs take turns when memory is short. A cluster's, of course, is not this machine's.
            *(extra or ["--resources", f"mem_mb={_megabytes_installed()}"]),
        ]
        before = _written_at(out / "report.html")
        _set_environment(out, quiet=not extra)
        # Extra arguments may send the jobs to other machines or environments.
        with nullcontext() if extra else fork_server(str(LAUNCHER)):
            failed = _snakemake(arguments, out, quiet=not extra)
    is_new = _written_at(out / "report.html") != before
    if not (failed or extra or is_new):
        say("Nothing to be done: every result is up to date.", sys.stdout)
    names = list(map(str, config.get("datasets", ()))) if not failed else []
    return Outcome(out, names, failed, not failed and (is_new or not extra))


def _set_environment(out: Path, *, quiet: bool) -> None:
    # Snakemake works in the output folder, from where a relative path would mean another place.
    os.environ["PHYSTOUR_OUT"] = "."
    if data := os.environ.get("PHYSTOUR_DATA"):
        os.environ["PHYSTOUR_DATA"] = str(Path(data).expanduser().absolute())
    if quiet:
        # A profile meant for other workflows must not send these jobs to a cluster unasked.
        os.environ.pop("SNAKEMAKE_PROFILE", None)
    use_writable_cache(out / STATE / "cache")


def _snakemake(arguments: list[str], out: Path, *, quiet: bool) -> bool:
    """Whether it failed."""
    # Collecting garbage among the libraries' long-lived objects costs a fifth of their import.
    gc.set_threshold(100_000)
    from snakemake.cli import main

    log = out / STATE / "snakemake.log"
    try:
        with (
            log.open("w", encoding="utf-8") as file,
            redirect_stderr(file) if quiet else nullcontext(),
        ):
            main(arguments)
    except SystemExit as end:
        if end.code and quiet and not isinstance(end, Refusal):
            say(f"The run has not finished. Snakemake's log is {log}")
        return bool(end.code)
    finally:
        gc.freeze()
        # Snakemake leaves its rate limiter's timers running, which would delay the exit.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
    return False


def _written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _megabytes_installed() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 10**6


def _default_config(source: Path, tables: list[str]) -> dict[str, Any]:
    from phystour.read.sources.files import dataset_name

    name = dataset_name(source)
    dataset = {"source": str(source.parent.resolve() / source.name), "table": tables}
    return {"title": name, "datasets": {name: dataset}}
