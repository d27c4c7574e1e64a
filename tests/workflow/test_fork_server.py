import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from phystour.jobs.fork_server import dismiss_fork_server, fork_server, run_in_fork

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Jobs are forked only on Linux.")

LAUNCHER = """\
import os, sys, time
from phystour.jobs.fork_server import SERVE, run_in_fork, serve

def job(arguments):
    print(os.getpid(), os.getcwd(), os.getenv("COLOUR"), "pandas" in sys.modules, flush=True)
    if arguments == ["die"]:
        os.kill(os.getpid(), 9)
    if arguments == ["wait"]:
        time.sleep(60)
    return int(arguments[0])

serve(job) if sys.argv[1:] == [SERVE] else sys.exit(run_in_fork(sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    path = tmp_path_factory.mktemp("server") / "launcher.py"
    path.write_text(LAUNCHER)
    return path


@pytest.fixture(scope="module")
def start(launcher):
    assert run_in_fork(["0"]) is None
    with fork_server(str(launcher)):
        yield lambda argument, **options: subprocess.Popen(
            [sys.executable, launcher, argument], stdout=subprocess.PIPE, text=True, **options
        )
    assert run_in_fork(["0"]) is None


def test_a_fork_has_the_libraries_and_the_jobs_folder_environment_and_status(start, tmp_path):
    first = start("3", cwd=tmp_path, env=os.environ | {"COLOUR": "red"})
    assert first.communicate()[0].split()[1:] == [str(tmp_path), "red", "True"]
    second = start("0")
    assert second.communicate()[0].split()[1:] == [str(Path.cwd()), "None", "True"]
    assert (first.returncode, second.returncode) == (3, 0)


def test_a_job_whose_fork_is_killed_fails(start):
    job = start("die")
    assert job.communicate()[0] and job.returncode == 1


def test_a_fork_ends_with_the_job_that_was_stopped(start):
    job = start("wait")
    fork = Path("/proc", job.stdout.readline().split()[0])
    assert fork.exists()
    job.kill()
    job.communicate(timeout=20)
    deadline = time.monotonic() + 20
    while fork.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not fork.exists()


def test_a_dismissed_server_takes_no_job(launcher, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with fork_server(str(launcher)):
        assert run_in_fork(["4"]) == 4
        dismiss_fork_server()
        assert run_in_fork(["4"]) is None
