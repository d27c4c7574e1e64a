import os
from pathlib import Path

import pytest
from hypothesis import settings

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
