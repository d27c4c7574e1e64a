"""The examples' times: cold, with the kernels still to compile, and warm.

python benchmarks/examples.py [NAME ...]
"""

import os
import sys
import tempfile
from pathlib import Path

from phystour.jobs.layout import EXAMPLES
from usage import PHYSTOUR, measure


def main(names):
    print("| Example | Cold, s | Warm, s | Memory, GB | Report, MB |\n|---|--:|--:|--:|--:|")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"NUMBA_CACHE_DIR": f"{folder}/numba", "MPLCONFIGDIR": f"{folder}/fonts"}
            (cold, _), (warm, memory) = (
                measure(*PHYSTOUR, "run", EXAMPLES[name], "--out", Path(folder, out))
                for out in ("cold", "warm")
            )
            size = Path(folder, "warm", "report.html").stat().st_size / 1e6
        print(f"| {name} | {cold:.0f} | {warm:.0f} | {memory:.1f} | {size:.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(EXAMPLES))
