"""Runs one job of the workflow: python -P launch.py RECEIPT LOG THREADS < job.json

It imports the package that it lies in, whatever other copy is installed.
"""

import gc
import importlib
import importlib.util
import json
import logging
import os
import resource
import sys
import time
import traceback
from pathlib import Path
from typing import Any, TextIO, get_type_hints

# BLAS sums in an order that depends on its threads, so steps run their own threads instead.
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR", "NUMBA")


def main(receipt: Path, log: Path, threads: int) -> int:
    text = sys.stdin.read()
    job = json.loads(text)
    os.environ |= {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD}
    os.environ |= {"VECLIB_MAXIMUM_THREADS": "1", "MPLBACKEND": "agg"}
    terminal = _redirect_output(log)
    _import_own_package()
    from phystour.errors import InputError
    from phystour.runner.messages import ERROR, say

    about = f"[{job['dataset']}] " if job["dataset"] else ""

    class Progress(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            print(record.getMessage(), flush=True)
            say(about + record.getMessage(), terminal)

    logging.getLogger("phystour").addHandler(Progress())
    logging.getLogger("phystour").setLevel(logging.INFO)
    start = time.perf_counter()
    try:
        _run_step(job, receipt.parents[1], threads)
    except Exception as error:
        cause = str(error)
        if not isinstance(error, InputError):
            traceback.print_exc()
            cause = f"The step '{receipt.name}' failed with {type(error).__name__}: {error}"
        for stream in (sys.stdout, terminal):
            say(f"{ERROR}{about}{cause}\nThe log is {log.resolve()}", stream)
        return 1
    from phystour.runner.receipts import write_receipt
    from phystour.storage import written

    write_receipt(receipt, text, written)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"Done in {seconds:.1f} s, with {time.process_time():.1f} s of CPU and {megabytes:.0f} MB."
    )
    return 0


def _redirect_output(log: Path) -> TextIO:
    """Whatever libraries print goes to the log. Returns the way to the user."""
    terminal = os.fdopen(os.dup(2), "w", encoding="utf-8", errors="replace")
    with log.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    return terminal


def _import_own_package() -> None:
    # Putting the package's parent on the path would bring a whole site-packages with it.
    start = Path(__file__).resolve().parents[1] / "__init__.py"
    spec = importlib.util.spec_from_file_location("phystour", start)
    assert spec is not None and spec.loader is not None
    sys.modules["phystour"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["phystour"])


def _run_step(job: dict[str, Any], folder: Path, threads: int) -> None:
    # Collecting garbage among the libraries' long-lived objects costs a fifth of their import.
    gc.set_threshold(100_000)
    from pydantic import TypeAdapter

    from phystour.steps.job import Job

    if "import_from" in job:
        sys.path.append(job["import_from"])
    run = importlib.import_module(f"phystour.steps.{job['step']}").run
    types = get_type_hints(run)
    arguments = {
        name: TypeAdapter(types[name]).validate_python(value)
        for name, value in job["arguments"].items()
    }
    run(Job(folder, job["seed"], threads, frozenset(job["stages"])), **arguments)
    gc.freeze()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])))
