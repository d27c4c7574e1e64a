"""Runs a command, and measures its time and the memory of all its processes together."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

PHYSTOUR = [sys.executable, "-m", "phystour"]


def measure(*command, cwd=None):
    """Seconds on the clock, and the highest total of resident memory in GB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.1):
                raise SystemExit(f"{command} failed.")
            return time.perf_counter() - start, peak / 1e9
