"""A whole run beside a bare GetDist corner plot, and an idle run beside an empty Snakemake one.

python benchmarks/overhead.py PATH/TO/samples.csv        (needs getdist)
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import best_seconds
from usage import PHYSTOUR

CORNER_PLOT = """\
import sys, pandas
from getdist import MCSamples, plots
table = pandas.read_csv(sys.argv[1])
plotter = plots.get_subplot_plotter()
plotter.triangle_plot(MCSamples(samples=table.to_numpy(), names=list(table)), filled=True)
plotter.export("corner.png")
"""


def main(table):
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        def whole_run():
            shutil.rmtree(Path(folder, "results"), ignore_errors=True)
            run(*PHYSTOUR, "run", table)

        Path(folder, "Snakefile").write_text("rule all:\n    input: []\n")
        corner = best_seconds(lambda: run(sys.executable, "-c", CORNER_PLOT, table))
        whole = best_seconds(whole_run, repeats=2)
        empty = best_seconds(lambda: run(sys.executable, "-m", "snakemake", "--cores", "all"), 5)
        idle = best_seconds(lambda: run(*PHYSTOUR, "run", table), 5)
    print("| phystour | Seconds | Peer | Seconds | Ratio |\n|---|--:|---|--:|--:|")
    print(
        f"| whole run | {whole:.1f} | GetDist corner plot | {corner:.2f} | {whole / corner:.1f} |"
    )
    print(
        f"| nothing to do | {idle:.2f} | empty Snakemake run | {empty:.2f} | {idle / empty:.2f} |"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
