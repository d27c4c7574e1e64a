"""Threads must not meet numba while it sets itself up: they then fail at random."""

import os
import subprocess
import sys

SCRIPT = """
import numpy as np
from numba.core.typing.typeof import typeof_impl
from phystour.core.threads import parallel
from phystour.projection.indexes.entropy import entropy

sizes = [len(typeof_impl.registry)]
with parallel(2) as mapper:
    sizes.append(len(typeof_impl.registry))
    list(mapper(lambda rows: entropy(np.eye(rows, 2), np.ones(rows)), [5, 6]))
    sizes.append(len(typeof_impl.registry))
print(*sizes)
"""


def test_numba_has_registered_its_types_before_the_threads_start():
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment)
    on_import, at_the_start, at_the_end = map(int, printed.split())
    assert on_import < at_the_start == at_the_end
