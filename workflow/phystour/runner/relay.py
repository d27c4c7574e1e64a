"""Runs Snakemake, and passes on what the user should see of its output."""

import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from phystour.runner.layout import STATE
from phystour.runner.messages import ERROR, PREFIX

UP_TO_DATE = "Nothing to be done: every result is up to date."
_FAILED_JOBS_LOG = re.compile(r" +log: (.*?logs/[^/]*\.log).*\(check log file")
_ALL_DONE = re.compile(r"Finished jobid: \d+ \(Rule: all\)")


def relay(
    command: list[str], out: Path, lock: int, everything: bool, show: Callable[[str], None]
) -> tuple[int, bool]:
    """The exit status, and whether the report is now up to date."""
    # Snakemake works in the output folder, from where a relative path would mean another place.
    environment = os.environ | {"PHYSTOUR_OUT": ".", "PYTHONIOENCODING": "utf-8"}
    if data := os.environ.get("PHYSTOUR_DATA"):
        environment["PHYSTOUR_DATA"] = str(Path(data).expanduser().absolute())
    if not everything:
        # A profile meant for other workflows must not send these jobs to a cluster unasked.
        environment.pop("SNAKEMAKE_PROFILE", None)
    log, finished = out / STATE / "snakemake.log", False
    told: set[str] = set()
    failed: dict[Path, None] = {}
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    # Snakemake shares the lock, so the folder stays taken if it outlives this process.
    pipes["pass_fds"] = [lock]
    with (
        log.open("w", encoding="utf-8", buffering=1) as record,
        subprocess.Popen(
            command, env=environment, encoding="utf-8", errors="replace", **pipes
        ) as process,
    ):
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        for line in process.stdout or ():
            record.write(line)
            finished |= bool(_ALL_DONE.match(line))
            if match := _FAILED_JOBS_LOG.match(line):
                failed[out / match[1]] = None
            if line.startswith(PREFIX) or everything:
                told.add(text := line.removeprefix(PREFIX).rstrip("\n"))
                show(text)
            elif line.startswith("Nothing to be done"):
                finished = True
                show(UP_TO_DATE)
    if process.returncode:
        causes = [line for path in failed for line in _cause(path) if line not in told]
        if not causes and not any(line.startswith(ERROR) for line in told):
            causes = [f"{ERROR}Snakemake failed. The log is {log}"]
        for line in causes:
            show(line)
    return process.returncode, finished and not process.returncode


def _cause(log: Path) -> Iterator[str]:
    """A job on another machine, or one that was killed, could not tell the user itself."""
    lines = log.read_text("utf-8", "replace").splitlines() if log.is_file() else []
    if said := [line.removeprefix(PREFIX) for line in lines if line.startswith(PREFIX)]:
        yield from said
    else:
        yield f"{ERROR}A job was stopped, perhaps for want of memory or time. The log is {log}"
