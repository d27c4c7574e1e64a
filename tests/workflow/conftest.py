import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from phystour.runner.layout import PROJECT
from phystour.simulate.planted import planted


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


@pytest.fixture(scope="session")
def write_ring():
    def write(path, seed=0):
        table = planted("pipe", 300, 4, np.random.default_rng(seed))[0]
        pd.DataFrame(table, columns=["m 1", "m_2", "χ", "$x"]).to_csv(path, index=False)

    return write
