"""Starts Snakemake on a config or a data file, and relays what the user should see."""

import fcntl
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from phystour.errors import InputError
from phystour.runner.config_file import read_config_file
from phystour.runner.layout import PROJECT, STATE
from phystour.runner.relay import UP_TO_DATE, relay

_LARGEST_JSON_CONFIG = 1_000_000


@dataclass(frozen=True)
class Outcome:
    out: Path
    datasets: list[str]
    status: int
    finished: bool
    """The report was asked for and is up to date."""


def run_workflow(
    source: Path, out: Path | None, cores: int | None, extra: list[str], show: Callable[[str], None]
) -> Outcome:
    """With `extra` arguments for Snakemake, all its output is shown; otherwise only ours."""
    config = read_config_file(source) if _is_config(source) else None
    out = (out or Path(str((config or {}).get("out", "results")))).expanduser().absolute()
    with _own(out) as lock:
        if config is None:
            config = _default_config(source)
            source = out / STATE / "config.yaml"
            source.write_text(yaml.safe_dump(config), encoding="utf-8")
        if not extra and _is_up_to_date(config, source, out):
            show(UP_TO_DATE)
            return Outcome(out, _dataset_names(config), 0, finished=True)
        command = [
            *(sys.executable, "-P", "-m", "snakemake"),
            *("--snakefile", str(PROJECT / "Snakefile"), "--directory", str(out)),
            *("--configfile", str(source.absolute()), "--cores", str(cores or "all")),
            # The lock here ends with the process, so a killed run needs no unlocking.
            *("--nolock", "--rerun-incomplete", "--keep-going", "--scheduler", "greedy"),
            *("--workflow-profile", "none"),
            # Jobs take turns when memory is short. A cluster's, of course, is not this machine's.
            *(extra or ["--resources", f"mem_mb={_megabytes_installed()}"]),
        ]
        status, finished = relay(command, out, lock, bool(extra), show)
    return Outcome(out, _dataset_names(config), status, finished)


def _dataset_names(config: dict[str, Any]) -> list[str]:
    datasets = config.get("datasets")
    return list(map(str, datasets)) if isinstance(datasets, dict) else []


def _is_up_to_date(config: dict[str, Any], file: Path, out: Path) -> bool:
    """The receipts tell that in less time than Snakemake takes to start."""
    if not (out / "report.html").exists():
        return False
    from phystour.runner.plan import Plan

    return Plan(config | {"out": str(out)}, file.parent.resolve()).is_done()


def _megabytes_installed() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 10**6


def _is_config(source: Path) -> bool:
    suffix = source.suffix.lower()
    if suffix == ".json" and source.is_file() and source.stat().st_size < _LARGEST_JSON_CONFIG:
        return b'"datasets"' in source.read_bytes()
    return suffix in (".yaml", ".yml") and not source.stem.endswith((".updated", ".input"))


def _default_config(source: Path) -> dict[str, Any]:
    from phystour.read.files import dataset_name

    name = dataset_name(source)
    return {
        "title": name,
        "datasets": {name: {"source": str(source.parent.resolve() / source.name)}},
    }


@contextmanager
def _own(out: Path) -> Iterator[int]:
    """The descriptor that holds the folder's lock."""
    try:
        (out / STATE).mkdir(parents=True, exist_ok=True)
        lock = (out / STATE / "lock").open("w")
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing to {out}; choose another --out.") from None
        yield lock.fileno()
