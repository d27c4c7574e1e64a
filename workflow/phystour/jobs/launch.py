"""Computes stages of one dataset from the stored results of earlier ones, and stores them.

    python -P launch.py OUT DATASET STAGE... [--threads N]

Progress goes to standard output, and all else to standard error, which is the job's log. It
imports the package that it lies in, whatever other copy is installed.
"""

import argparse
import gc
import importlib.util
import json
import logging
import os
import resource
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path

# BLAS sums in an order that depends on its threads, so stages run their own threads instead.
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR", "NUMBA")


def main(arguments: list[str]) -> int:
    os.environ |= {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD}
    os.environ |= {"VECLIB_MAXIMUM_THREADS": "1", "MPLBACKEND": "agg"}
    # Collecting garbage among the libraries' long-lived objects costs a fifth of their import.
    gc.set_threshold(100_000)
    _import_own_package()
    from phystour.jobs.fork_server import SERVE, run_in_fork, serve

    if arguments == [SERVE]:
        serve(_run_command)
        return 0
    status = run_in_fork(arguments)
    return _run_command(arguments) if status is None else status


def _run_command(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folder")
    parser.add_argument("names", nargs="+")
    parser.add_argument("--threads", type=int, default=1)
    return _run_job(**vars(parser.parse_args(arguments)))


def _run_job(out: Path, folder: str, names: list[str], threads: int) -> int:
    terminal = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)
    from phystour.core.errors import InputError
    from phystour.core.progress import LOGGER
    from phystour.jobs.layout import REPORT
    from phystour.jobs.messages import DONE, ERROR, say

    about = f"[{folder}] " * (folder != REPORT)

    class Progress(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            say(record.getMessage(), sys.stderr)
            say(about + record.getMessage(), terminal)

    LOGGER.addHandler(Progress())
    LOGGER.setLevel(logging.INFO)
    start = time.perf_counter()
    try:
        run_stages(out, folder, names, threads)
    except Exception as error:
        cause = str(error)
        if not isinstance(error, InputError):
            traceback.print_exc()
            cause = f"The stage '{names[0]}' failed with {type(error).__name__}: {error}"
        say(f"{ERROR}{about}{cause}", sys.stderr)
        return 1
    gc.freeze()
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{DONE}{seconds:.1f} s, with {time.process_time():.1f} s of CPU and {megabytes:.0f} MB.")
    return 0


def run_stages(out: Path, folder: str, names: list[str], threads: int = 1) -> None:
    from phystour.analysis.analysis import stored_analysis
    from phystour.analysis.stage import Stage
    from phystour.core.storage import written
    from phystour.jobs.requests import note_written, request_file

    requests = {name: json.loads(request_file(out, folder, name).read_bytes()) for name in names}
    sys.path += [one["import_from"] for one in requests.values() if "import_from" in one]
    stages = {name: Stage(**request["stage"]) for name, request in requests.items()}
    needs = {need: None for stage in stages.values() for need in stage.needs if need not in stages}
    earlier = stored_analysis(out / folder, needs, requests[names[0]]["seed"], threads)
    analysis = replace(earlier, stages={**earlier.stages, **stages})
    for name in names:
        written.clear()
        analysis.store(name, out / folder)
        note_written(out, folder, name, requests[name], written)


def _import_own_package() -> None:
    # Putting the package's parent on the path would bring a whole site-packages with it.
    start = Path(__file__).resolve().parents[1] / "__init__.py"
    spec = importlib.util.spec_from_file_location("phystour", start)
    assert spec is not None and spec.loader is not None
    sys.modules["phystour"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["phystour"])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
