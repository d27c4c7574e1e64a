import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from phystour.jobs.layout import PROJECT

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """Skips a test whose prerequisite is missing, except in CI, where that is a failure."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def shared_data(require):
    require(SHARED_DATA.is_dir(), "the published files in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def case_files():
    return Path(__file__).parent / "cases" / "files"


@pytest.fixture(scope="session")
def patience_ms():
    """Only a failing test waits this long."""
    return 120_000


@pytest.fixture(scope="session")
def browser(require, patience_ms):
    """One for all tests, because a process can run only one Playwright."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=patience_ms)
    # WebGL 2 runs in software, but the page itself need not be composed by it. On a busy machine
    # the watchdog would take that for a hung GPU.
    flags = ["--enable-unsafe-swiftshader", "--disable-gpu-compositing", "--disable-gpu-watchdog"]
    # The coloured fringes of letters would be counted as points.
    flags.append("--disable-lcd-text")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def command():
    """Runs `phystour`, or another module, from this checkout as a user would."""

    def run(*arguments, cwd, module="phystour", wait=True, **variables):
        line = [sys.executable, "-m", module, *map(str, arguments)]
        env = os.environ | {"PYTHONPATH": str(PROJECT / "workflow")} | variables
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        if not wait:
            return subprocess.Popen(line, cwd=cwd, env=env, start_new_session=True, **pipes)
        return subprocess.run(line, cwd=cwd, env=env, check=False, **pipes)

    return run
